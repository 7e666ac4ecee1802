"""Port transfer: an example's ports are warped onto a drawing, then snapped to landmarks of the same kind."""

import math
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from recognizer.appearance.alignment import Alignment
from recognizer.geometry import Arc, Drawing, Floats, Line, Point, Primitive
from recognizer.geometry.intersections import compute_distance_to_point, find_nearest_point
from recognizer.segmentation import segment, segment_drawing
from recognizer.symbols import Ports

# All as fractions of the drawing's size.
MAX_LANDMARK_DISTANCE = 0.06  # an example's port within this distance of a landmark is bound to it
MAX_CORNER_DISTANCE = 0.06  # an endpoint this near another primitive is a corner
MAX_DOT_SIZE = 0.07  # a stroke smaller than this is a dot
# Search radius around the warped port, by landmark kind. Spring and damper leads vary most.
SEARCH_RADII = {"end": 0.5, "centre": 0.35, "corner": 0.25, "middle": 0.17, "ink": 0.15}
KIND_MISMATCH_COST = 0.15  # for matching an end with a corner, or the reverse
LENGTH_COST = 0.08  # per unit of log length ratio between the query and template primitives
# These make a port near a corner bind to the corner, not to adjacent ink or a short line's midpoint.
KIND_COSTS = {"middle": 0.02, "ink": 0.04}
MAX_CORNER_LENGTH_RATIO = 0.25  # of the primitive's length: a barb's end is near the shaft, but free
MAX_PRIMITIVE_COUNT = 80  # bounds the work on a scribble
SAMPLES_PER_STROKE = 400
MIN_RING_SWEEP_RAD = math.radians(150)


class Landmark(NamedTuple):
    """A point that a port can be bound to. `kind` is a key of `SEARCH_RADII`."""

    kind: str
    point: Point
    length: float  # of its primitive


def locate_ports(drawing: Drawing, alignment: Alignment) -> Ports:
    """Return the positions in `drawing` of the ports of the example in `alignment`."""
    example = alignment.candidate.example
    if not example.ports:
        return {}
    query_size, template_size = compute_alignment_sizes(alignment)
    template = _LandmarkIndex(example.strokes, segment_drawing(example.strokes, example.cuts), template_size)
    query = _LandmarkIndex(drawing, segment_drawing(drawing), query_size)
    warped_ports = alignment.transform_points(np.array(list(example.ports.values()), float))
    return {
        name: query.snap_port((x, y), template.find_landmark(port), query.size / template.size)
        for (name, port), (x, y) in zip(example.ports.items(), warped_ports.tolist(), strict=True)
    }


def compute_alignment_sizes(alignment: Alignment) -> tuple[float, float]:
    """Return the sizes of the drawing and the example in `alignment`, excluding dropped outlier strokes."""
    query, template = alignment.candidate.query.cloud, alignment.candidate.template.cloud
    query_size, template_size = (
        _estimate_diameter(cloud.to_page(cloud.paths.xy)) or 1 for cloud in (query, template)
    )
    return query_size, template_size


def _estimate_diameter(xy: Floats) -> float:
    """Return the approximate diameter of the points `xy`, which is nearly rotation invariant."""
    farthest_point = xy[np.hypot(*(xy - xy[0]).T).argmax()]
    return float(np.hypot(*(xy - farthest_point).T).max())


class _LandmarkIndex:
    def __init__(self, drawing: Drawing, primitives: Sequence[Primitive], size: float) -> None:
        self.size = size
        self.primitives = nlargest(MAX_PRIMITIVE_COUNT, primitives, lambda primitive: primitive.length)
        drawing = nlargest(MAX_PRIMITIVE_COUNT, drawing, lambda stroke: stroke.length)
        self.ink_points = np.concatenate([stroke.sample_points(SAMPLES_PER_STROKE) for stroke in drawing])
        self.landmarks = [*self._find_primitive_landmarks(), *self._find_centre_landmarks(drawing)]

    def find_landmark(self, port: Point) -> Landmark | None:
        """Return the landmark that `port` is bound to, or None if none is near enough."""
        ink_landmarks = [
            Landmark("ink", find_nearest_point(primitive, port), primitive.length)
            for primitive in self.primitives
        ]
        costs = [
            (math.dist(port, landmark.point) / self.size + KIND_COSTS.get(landmark.kind, 0), landmark)
            for landmark in self.landmarks + ink_landmarks
        ]
        cost, landmark = min(costs, default=(math.inf, None))
        return landmark if cost <= MAX_LANDMARK_DISTANCE else None

    def snap_port(self, estimate: Point, template_landmark: Landmark | None, scale: float) -> Point:
        """Return the best point near `estimate` for a port that is bound to `template_landmark`."""
        if template_landmark is None:
            return estimate
        kind, dot_size = template_landmark.kind, MAX_DOT_SIZE * self.size
        length_cost = 0 if kind == "corner" else LENGTH_COST  # a corner has several primitives
        costs = [
            (
                math.dist(estimate, point) / self.size
                + KIND_MISMATCH_COST * (other_kind != kind)
                + length_cost
                * abs(math.log((length + dot_size) / (scale * template_landmark.length + dot_size))),
                point,
            )
            for other_kind, point, length in self.landmarks
            if other_kind == kind or {other_kind, kind} == {"end", "corner"}
        ]
        cost, point = min(costs, default=(math.inf, estimate))
        if cost <= SEARCH_RADII[kind]:
            return float(point[0]), float(point[1])
        nearest_points = [
            find_nearest_point(primitive, estimate) for primitive in self.primitives if kind != "centre"
        ]
        point = min(nearest_points, key=lambda point: math.dist(estimate, point), default=estimate)
        return point if math.dist(estimate, point) <= SEARCH_RADII["ink"] * self.size else estimate

    def _find_primitive_landmarks(self) -> Iterator[Landmark]:
        for primitive in self.primitives:
            if isinstance(primitive, Line):
                yield Landmark("middle", primitive.interpolate_point(0.5), primitive.length)
            elif (
                math.dist(primitive.start, primitive.end) < primitive.radius
                and abs(primitive.sweep_rad) > math.pi
            ):
                continue  # the start point of a circle is arbitrary
            others = [other for other in self.primitives if other is not primitive]
            corner_tolerance = min(
                MAX_CORNER_DISTANCE * self.size, MAX_CORNER_LENGTH_RATIO * primitive.length
            )
            for endpoint in (primitive.start, primitive.end):
                is_corner = any(
                    compute_distance_to_point(other, endpoint) < corner_tolerance for other in others
                )
                # A fitted endpoint may be slightly off the ink, which is what other parts connect to.
                x, y = self.ink_points[np.hypot(*(self.ink_points - endpoint).T).argmin()]
                yield Landmark("corner" if is_corner else "end", (x, y), primitive.length)

    def _find_centre_landmarks(self, drawing: Drawing) -> Iterator[Landmark]:
        """Yield the centres of arcs, of dots, and of closed strokes that are too irregular to be one arc."""
        for stroke in drawing:
            rings = [
                p for p in segment(stroke) if isinstance(p, Arc) and abs(p.sweep_rad) > MIN_RING_SWEEP_RAD
            ]
            yield from (Landmark("centre", ring.centre, ring.length) for ring in rings)
            size = _estimate_diameter(stroke.xy)
            is_closed = math.dist(stroke.xy[0], stroke.xy[-1]) < size / 2
            if not rings and (is_closed or size < MAX_DOT_SIZE * self.size):
                x, y = stroke.sample_points(32).mean(0)
                yield Landmark("centre", (x, y), stroke.length)
