"""Detection of ground: a straight or bent line with hatching along one side."""

from collections.abc import Iterator

import numpy as np

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    compute_polyline_distances,
    normalize_vector,
    simplify_polyline,
)
from recognizer.grouping.bends import fit_v_shape
from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.polylines import Polyline
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.detectors.cantilevers import detect_cantilevers
from sketch.reading.detectors.hatching import MIN_MARK_COUNT, Hatching, detect_hatching

MIN_BENT_MARK_COUNT = 5
MIN_CURVED_WIDTH_RATIO = 0.2
SURFACE_TOLERANCE_RATIO = 0.025  # fraction of the surface's size
SURFACE_TOLERANCE_UNITS = 4.0  # page units, added to that fraction
MAX_SURFACE_LENGTH_RATIO = 4.2
MIN_CLOSED_GROUND_SIZE = 200.0  # page units; a smaller outline with marks under it is a support or a body
COLLINEAR_TOLERANCE_DEG = 12  # two strokes at a larger angle are two surfaces, or a surface and a mark
MAX_COLLINEAR_OFFSET = 18.0  # page units; the lateral offset between the two strokes
# Page units from the chord; residual / offset, which is 0.25 for an arc.
MIN_VERTEX_OFFSET, MAX_VERTEX_RESIDUAL_RATIO = 25.0, 0.22


def detect_grounds(stroke_index: StrokeIndex) -> Iterator[Hypothesis]:
    """Yield the ground hypotheses in `stroke_index`, and the cantilevers that project from them."""
    if len(stroke_index.detectable_polylines) < 2:
        return
    excluded_ids = {zigzag.polyline.stroke_ids for zigzag in stroke_index.zigzag_fits}
    excluded_ids |= {
        loop.stroke_ids
        for loop in stroke_index.loops
        if loop.closure_score == 1 and loop.size < MIN_CLOSED_GROUND_SIZE
    }
    walls = []
    for path in stroke_index.paths:
        is_single_line = len(path.stroke_ids) == 1 or _is_collinear_pair(stroke_index, path)
        if (
            not is_single_line
            or path.stroke_ids in excluded_ids
            or path.length > MAX_SURFACE_LENGTH_RATIO * path.size
        ):
            continue
        min_mark_count = MIN_MARK_COUNT if path.width_ratio < MIN_CURVED_WIDTH_RATIO else MIN_BENT_MARK_COUNT
        if surface_hatching := detect_hatching(stroke_index, path.points, path.stroke_ids, min_mark_count):
            yield Hypothesis(
                "ground",
                path.stroke_ids | surface_hatching.stroke_ids,
                surface_hatching.score,
                _compute_surface_ports(path, surface_hatching),
            )
            walls += [(path, surface_hatching)] if path.is_straight else []
    yield from detect_cantilevers(stroke_index, walls)


def _is_collinear_pair(stroke_index: StrokeIndex, path: Polyline) -> bool:
    """Return whether `path` is one straight line drawn in two strokes."""
    first, *others = (stroke_index.polylines[index] for index in path.stroke_ids)
    if len(others) != 1 or not path.is_straight:
        return False
    offset = min((a - b for a in first.endpoints for b in others[0].endpoints), key=abs) / path.axis
    return (
        compute_line_angle_deg(first.axis, others[0].axis) < COLLINEAR_TOLERANCE_DEG
        and abs(offset.imag) < MAX_COLLINEAR_OFFSET
    )


def _find_vertices(path: Polyline) -> list[complex]:
    """Return the vertices of `path`.

    A short floor at the end of a long ramp is nearly straight, but has a sharp vertex, unlike a sagging line.
    """
    if not path.is_straight:
        return list(
            path.points[
                simplify_polyline(path.points, SURFACE_TOLERANCE_RATIO * path.size + SURFACE_TOLERANCE_UNITS)
            ].tolist()
        )
    vertices = fit_v_shape(path).corners
    vertex_offset = compute_polyline_distances(np.array(vertices[1:2]), path.endpoints)[0]
    is_sharp = (
        vertex_offset > MIN_VERTEX_OFFSET
        and compute_polyline_distances(path.points, vertices).max()
        < MAX_VERTEX_RESIDUAL_RATIO * vertex_offset
    )
    return vertices if is_sharp else list(path.endpoints)


def _compute_surface_ports(path: Polyline, surface_hatching: Hatching) -> dict[str, complex]:
    corners = _find_vertices(path)
    via_ports = {f"via_{k}": corner for k, corner in enumerate(corners[1:-1], 1)}
    inward_normal = 1j * surface_hatching.side * normalize_vector(corners[1] - corners[0])
    interior_point = (corners[0] + corners[1] + inward_normal * surface_hatching.depth) / 2
    return {"start": corners[0], **via_ports, "end": corners[-1], "inside": interior_point}
