"""Detection of distributed loads: a row of arrows with their tails on a line, sloped if the load tapers."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from math import prod

import numpy as np

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_vector_angle_deg,
    normalize_vector,
    simplify_polyline,
)
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.polylines import Polyline, StrokeIds, collect_stroke_ids
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.kind_groups import FIXED_KINDS

MIN_ARROW_SCORE = 0.2
MIN_ARROW_COUNT = 3  # two of them need detected heads
ANGLE_TOLERANCE_DEG = 20
MAX_TAIL_DISTANCE_RATIO = 0.3  # distance from the line / arrow length
MIN_ARROW_ANGLE_DEG = 30  # between the arrows and the line
MIN_COVERAGE = 0.45  # distance from the first arrow to the last / line length
MAX_OVERHANG = 45.0  # page units; a line that extends farther past the last arrow extends the load
MIN_UNIFORM_HEIGHT_RATIO = 0.66  # height of the lower end / height of the higher end
MIN_TAPER_HEIGHT = 28.0  # page units between those heights; less is drawing error
MAX_TRIANGULAR_HEIGHT_RATIO = 0.17  # below this height ratio, the lower end is a triangle's vertex
MAX_HEAD_WIDTH = 35.0  # page units; a wider outline among the arrows is a support or a body
CORNER_TOLERANCE_RATIO, CORNER_TOLERANCE_UNITS = 0.02, 10.0  # fraction of the stroke's size, plus page units
MAX_CORNER_COUNT = 6  # for a box with its overshoot
MIN_POINT_LOAD_SCORE = 0.5
CONTACT_TOLERANCE = 25.0  # page units

Endpoints = tuple[complex, complex]  # of a line; for an arrow, its tail and its tip


class LoadBand:
    """The area between a load's line and its arrows' tips, in coordinates along the tips and up from them."""

    def __init__(self, line: Endpoints, arrow_endpoints: Sequence[Endpoints]) -> None:
        tips = sorted((tip for _, tip in arrow_endpoints), key=lambda tip: (tip / (line[1] - line[0])).real)
        self.line_centre, self.origin, self.axis = (
            sum(line) / 2,
            tips[0],
            normalize_vector(tips[-1] - tips[0]),
        )
        self.up_sign = 1 if ((self.line_centre - self.origin) / self.axis).imag > 0 else -1
        self.tip_positions = [self.to_local(tip).real for tip in tips]
        # Arrows may be inclined, so the line's ends are projected onto the baseline along their direction.
        mean_direction = self.to_local(self.origin + sum(tip - tail for tail, tip in arrow_endpoints))
        self.shear = mean_direction.real / min(mean_direction.imag, -1)
        local_endpoints = sorted(map(self.to_local, line), key=lambda end: end.real)
        self.end_positions, self.heights = (
            [self._project_to_baseline(end) for end in local_endpoints],
            [end.imag for end in local_endpoints],
        )

    def to_local(self, point: complex) -> complex:
        """Return `point` as position + height * 1j, in page units."""
        rotated_point = (point - self.origin) / self.axis
        return complex(rotated_point.real, self.up_sign * rotated_point.imag)

    def to_page(self, position: float, height: float = 0) -> complex:
        """Return the page point at `position` along the baseline and `height` above it."""
        return self.origin + self.axis * complex(position, self.up_sign * height)

    def _compute_tail(self, position: float, height: float) -> complex:
        """Return the tail of an arrow of `height` whose tip is at `position` along the baseline."""
        return self.to_page(position + self.shear * height, height)

    def _project_to_baseline(self, local_point: complex) -> float:
        return local_point.real - self.shear * local_point.imag

    def _interpolate_height(self, position: float) -> float:
        return float(np.interp(position, self.end_positions, self.heights))

    def contains_stroke(self, polyline: Polyline) -> bool:
        """Return whether `polyline` lies within the band and is narrow enough to be part of an arrow."""
        height = sum(self.heights) / 2
        tolerance = MAX_TAIL_DISTANCE_RATIO * height

        def contains_point(point: complex) -> bool:
            position = self._project_to_baseline(local_point := self.to_local(point))
            is_within_height = (
                -tolerance / 2 < local_point.imag < self._interpolate_height(position) + tolerance / 2
            )
            return (
                is_within_height
                and self.end_positions[0] - tolerance < position < self.end_positions[1] + tolerance
            )

        return bool(np.ptp((polyline.points / self.axis).real) < height) and all(
            map(contains_point, polyline.points[::4].tolist())
        )

    def is_below(self, point: complex) -> bool:
        """Return whether the band's line is below `point` by more than the tail tolerance."""
        local_point = self.to_local(point)
        return local_point.imag > (1 + MAX_TAIL_DISTANCE_RATIO) * self._interpolate_height(
            self._project_to_baseline(local_point)
        )

    def has_corner_at(self, point: complex) -> bool:
        """Return whether `point` is within `MAX_OVERHANG` of one of the band's four corners."""
        local_point = self.to_local(point)
        unsheared_point = complex(self._project_to_baseline(local_point), local_point.imag)
        corners = [*self.end_positions, *map(complex, self.end_positions, self.heights, strict=True)]
        return min(abs(unsheared_point - corner) for corner in corners) < MAX_OVERHANG

    def add_shafts(self, polylines: list[Polyline]) -> None:
        """Add the tip positions of the `polylines` that are shafts of arrows with undetected heads."""
        shafts = [
            sorted(map(self.to_local, polyline.endpoints), key=lambda tip: tip.imag) for polyline in polylines
        ]
        self.tip_positions += [
            tip.real for tip, tail in shafts if (tail - tip).imag > self._interpolate_height(tip.real) / 2
        ]

    @property
    def is_covered(self) -> bool:
        """Whether the arrows span more than `MIN_COVERAGE` of the line."""
        return max(self.tip_positions) - min(self.tip_positions) > MIN_COVERAGE * (
            self.end_positions[1] - self.end_positions[0]
        )

    def compute_ports(self) -> dict[str, complex]:
        """Return the load's ports.

        A tapered load starts at its lower end, with `low` above that end and `tail` above the other.
        `first_tail` is the tail of a full-height arrow at `start`, which gives the arrows' direction.
        """
        start_position = (
            self.end_positions[0]
            if min(self.tip_positions) - self.end_positions[0] > MAX_OVERHANG
            else min(self.tip_positions)
        )
        end_position = (
            self.end_positions[1]
            if self.end_positions[1] - max(self.tip_positions) > MAX_OVERHANG
            else max(self.tip_positions)
        )
        low_position, high_position = sorted((start_position, end_position), key=self._interpolate_height)
        min_height, max_height = (
            self._interpolate_height(low_position),
            self._interpolate_height(high_position),
        )
        if min_height > MIN_UNIFORM_HEIGHT_RATIO * max_height or max_height - min_height < MIN_TAPER_HEIGHT:
            return {
                "start": self.to_page(start_position),
                "end": self.to_page(end_position),
                "tail": self.line_centre,
                "first_tail": self._compute_tail(start_position, self.to_local(self.line_centre).imag),
            }
        return {
            "start": self.to_page(low_position),
            "end": self.to_page(high_position),
            "tail": self.to_page(high_position, max_height),
            "first_tail": self._compute_tail(low_position, max_height),
            "low": self.to_page(
                low_position, min_height if min_height > MAX_TRIANGULAR_HEIGHT_RATIO * max_height else 0
            ),
        }


def detect_loads(stroke_index: StrokeIndex, hypotheses: list[Hypothesis]) -> Iterator[Hypothesis]:
    """Yield the distributed loads formed by the forces among `hypotheses`."""
    forces = [
        hypothesis
        for hypothesis in hypotheses
        if hypothesis.name == "force" and hypothesis.score > MIN_ARROW_SCORE
    ]
    body_ids = _get_body_ids(stroke_index)
    forces = [force for force in forces if not any(stroke_ids < force.stroke_ids for stroke_ids in body_ids)]
    if len(forces) < 2:
        return
    tails = np.array([force.ports["tail"] for force in forces])
    tolerances = MAX_TAIL_DISTANCE_RATIO * np.abs([_compute_force_vector(force) for force in forces])
    for stroke in stroke_index.detectable_polylines:
        if (
            stroke.stroke_ids & stroke_index.zigzag_ids
            or (stroke.compute_distances(tails) < tolerances).sum() < 2
        ):
            continue
        for line, corners in _generate_top_lines(stroke):
            attached_forces = compress(forces, line.compute_distances(tails) < tolerances)
            row = _select_arrow_row(
                line,
                [
                    attached_force
                    for attached_force in attached_forces
                    if compute_line_angle_deg(_compute_force_vector(attached_force), line.axis)
                    > MIN_ARROW_ANGLE_DEG
                ],
            )
            if len(row) > 1 and (load := _create_load(stroke_index, hypotheses, line, corners, row)):
                yield load
                break


def _generate_top_lines(stroke: Polyline) -> Iterator[tuple[Polyline, list[complex]]]:
    """Yield each edge of `stroke` with its other corners, and then `stroke` itself if it is straight."""
    vertex_indices = simplify_polyline(
        stroke.points, CORNER_TOLERANCE_RATIO * stroke.size + CORNER_TOLERANCE_UNITS
    )
    # Simplification may put a box's first vertex in the middle of an edge.
    for k in range(len(vertex_indices) - 2, 0, -1):
        previous_corner, corner, next_corner = stroke.points[vertex_indices[k - 1 : k + 2]].tolist()
        if compute_vector_angle_deg(corner - previous_corner, next_corner - corner) < ANGLE_TOLERANCE_DEG:
            del vertex_indices[k]
    for first, last in pairwise(vertex_indices) if 2 < len(vertex_indices) <= MAX_CORNER_COUNT else ():
        other_corners = [complex(stroke.points[k]) for k in vertex_indices if k not in (first, last)]
        yield Polyline(stroke.points[first : last + 1], stroke.stroke_ids), other_corners
    if stroke.is_straight:
        yield stroke, []


def _create_load(
    stroke_index: StrokeIndex,
    hypotheses: list[Hypothesis],
    line: Polyline,
    corners: list[complex],
    row: list[Hypothesis],
) -> Hypothesis | None:
    stroke_ids = line.stroke_ids.union(*(force.stroke_ids for force in row))
    band = LoadBand(line.endpoints, [(force.ports["tail"], force.ports["tip"]) for force in row])
    if not all(map(band.has_corner_at, corners)):
        return None
    band.add_shafts(extra_polylines := _find_strokes_in_band(stroke_index, hypotheses, band, stroke_ids))
    has_too_few_arrows = len(band.tip_positions) < MIN_ARROW_COUNT
    stroke_ids |= StrokeIds() if has_too_few_arrows else collect_stroke_ids(extra_polylines)
    if not band.is_covered or _is_supported_beam(stroke_index, line, band, stroke_ids, hypotheses):
        return None
    score = 1 - prod(1 - force.score for force in row)  # noisy-OR: each arrow is evidence for the others
    return Hypothesis(
        "load",
        stroke_ids,
        score,
        band.compute_ports(),
        requires_isolation=has_too_few_arrows,
        rests_on_line=True,
    )


def _find_strokes_in_band(
    stroke_index: StrokeIndex, hypotheses: list[Hypothesis], band: LoadBand, stroke_ids: StrokeIds
) -> list[Polyline]:
    """Return the other strokes in `band` that count as arrows: those with no other confident match."""
    excluded_ids = _get_body_ids(stroke_index)
    for hypothesis in (hypothesis for hypothesis in hypotheses if not hypothesis.stroke_ids & stroke_ids):
        is_point_load = (
            hypothesis.name == "force"
            and band.is_below(hypothesis.ports["tail"])
            and hypothesis.score > MIN_POINT_LOAD_SCORE
        )
        excluded_ids += [hypothesis.stroke_ids] if is_point_load or hypothesis.name == "ground" else []
    search_radius = (band.end_positions[1] - band.end_positions[0]) / 2 + max(band.heights)
    return [
        polyline
        for polyline in stroke_index.find_nearby_polylines(
            band.line_centre, search_radius, stroke_ids.union(*excluded_ids)
        )
        if band.contains_stroke(polyline)
    ]


def _get_body_ids(stroke_index: StrokeIndex) -> list[StrokeIds]:
    return [
        loop.stroke_ids
        for loop in stroke_index.loops
        if loop.closure_score == 1 and loop.width > MAX_HEAD_WIDTH
    ]


def _compute_force_vector(force: Hypothesis) -> complex:
    return force.ports["tip"] - force.ports["tail"]


def _select_arrow_row(line: Polyline, forces: list[Hypothesis]) -> list[Hypothesis]:
    """Return the highest-scoring stroke-disjoint `forces` that point in the median direction."""
    directions = [normalize_vector(_compute_force_vector(force)) for force in forces]
    median_direction = min(
        directions, key=lambda direction: sum(abs(direction - other) for other in directions), default=1j
    )
    row, stroke_ids = [], line.stroke_ids
    for force in sorted(forces, key=lambda force: -force.score * len(force.stroke_ids)):
        if (
            not force.stroke_ids & stroke_ids
            and compute_vector_angle_deg(_compute_force_vector(force), median_direction) < ANGLE_TOLERANCE_DEG
        ):
            row.append(force)
            stroke_ids |= force.stroke_ids
    return row


def _is_supported_beam(
    stroke_index: StrokeIndex,
    line: Polyline,
    band: LoadBand,
    stroke_ids: StrokeIds,
    hypotheses: list[Hypothesis],
) -> bool:
    """Return whether `line` is a beam with hanging forces: it touches a support, and the tips are free."""
    baseline_centre = band.to_page((min(band.tip_positions) + max(band.tip_positions)) / 2)
    if any(
        polyline.compute_distance(baseline_centre) < CONTACT_TOLERANCE
        for polyline in stroke_index.find_nearby_polylines(baseline_centre, CONTACT_TOLERANCE, stroke_ids)
    ):
        return False
    support_hypotheses = [
        hypothesis
        for hypothesis in hypotheses
        if hypothesis.name in FIXED_KINDS and not hypothesis.stroke_ids & stroke_ids
    ]
    support_ids = StrokeIds().union(*(hypothesis.stroke_ids for hypothesis in support_hypotheses))
    return any(
        line.compute_distances(stroke_index.polylines[index].points).min() < CONTACT_TOLERANCE
        for index in support_ids
    )
