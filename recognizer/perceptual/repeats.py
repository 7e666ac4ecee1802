"""Detection of repeated elements whose count is not significant.

Many or small repeated elements are perceived as texture rather than form (Goldmeier). Each such run is
collapsed into one shape, so that one spring or hatching example matches every count.
"""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from recognizer.geometry.planar import compute_line_angle_deg, compute_principal_axis
from recognizer.graph import find_connected_components
from recognizer.perceptual.shapes import Shape, ShapeKind, compute_diameter, create_line_outline
from recognizer.signals import find_peak_indices

MIN_TEXTURE_COUNT = 5  # viewers do not count this many elements; E, W and Σ have fewer
MIN_SMALL_MARK_COUNT = 3  # this many marks are texture if they are small or slanted
MAX_SMALL_MARK_RATIO = 0.3  # of the drawing's size
MIN_SLANT_DEG = 22  # from perpendicular to their row
MAX_SIZE_RATIO = 2.3  # between the sizes of similar marks, and between their intervals
MAX_AMPLITUDE_RATIO = 3.0  # a zigzag's maximum amplitude over its median
MAX_MARK_ANGLE_DEG = 25
MAX_ROW_SPACING, MAX_FREE_ROW_SPACING = 2.0, 7.0  # between adjacent centres, in mark sizes
MAX_ROW_OFFSET = 0.3  # of a centre from the row's axis, in mark sizes
CONTACT_TOLERANCE_RATIO = 0.04  # of the drawing's size
MIN_PROMINENCE_RATIO = 0.18  # of the zigzag's width
MIN_LEG_COUNT = 3
MIN_LEG_AMPLITUDE_RATIO = 0.3  # a shape that spans less of the amplitude is a lead


def collapse_repeats(shapes: list[Shape], *, any_count: bool = False) -> list[Shape]:
    """Return `shapes` with each run of repeated elements replaced by one shape.

    A training example is collapsed only where the count is not significant. A drawing that is compared
    with such an example sets `any_count`, since any count matches, even two.
    """
    size = compute_diameter(np.concatenate([shape.outline for shape in shapes]))
    for chain in list(_find_chains(shapes, CONTACT_TOLERANCE_RATIO * size)):
        if zigzag := _detect_zigzag(chain, MIN_LEG_COUNT if any_count else MIN_TEXTURE_COUNT):
            shapes = _replace_shapes(shapes, *zigzag)
    rows = list(_detect_rows(shapes, size))
    for marks, row in rows:
        if _is_texture(marks, row, size) or (
            any_count and row.element_count == max(r.element_count for _, r in rows)
        ):
            shapes = _replace_shapes(shapes, marks, row)
    return shapes


def _replace_shapes(shapes: list[Shape], originals: list[Shape], replacement: Shape) -> list[Shape]:
    return [replacement if shape is originals[0] else shape for shape in shapes if shape not in originals[1:]]


def _is_texture(marks: list[Shape], row: Shape, size: float) -> bool:
    is_slanted = (
        bool(row.mark_direction)
        and MIN_SLANT_DEG < compute_line_angle_deg(row.mark_direction, row.span) < 90 - MIN_SLANT_DEG
    )
    is_small = max(abs(mark.span) for mark in marks) < MAX_SMALL_MARK_RATIO * size
    return row.element_count >= MIN_TEXTURE_COUNT or (
        row.element_count >= MIN_SMALL_MARK_COUNT and (is_slanted or is_small)
    )


def _find_chains(shapes: list[Shape], contact_tolerance: float) -> Iterator[list[Shape]]:
    """Yield the runs of `shapes` in which each starts where the previous one ends."""
    chain = shapes[:1]
    for previous_shape, shape in pairwise(shapes):
        if abs(shape.ink_points[0] - previous_shape.ink_points[-1]) > 2 * contact_tolerance:
            yield chain
            chain = []
        chain.append(shape)
    yield chain


def _detect_zigzag(chain: list[Shape], min_leg_count: int) -> tuple[list[Shape], Shape] | None:
    """Return the shapes of `chain` that oscillate laterally while advancing, and their zigzag; or None."""
    points = np.concatenate([shape.ink_points for shape in chain])
    if len(chain) < MIN_LEG_COUNT or points[-1] == points[0]:
        return None
    local_points = (points - points[0]) * abs(points[-1] - points[0]) / (points[-1] - points[0])
    peak_indices = find_peak_indices(local_points.imag, MIN_PROMINENCE_RATIO)
    if len(peak_indices) + 1 < min_leg_count:
        return None
    amplitudes = np.abs(np.diff(local_points.imag[peak_indices]))
    amplitude = float(np.median(amplitudes))
    is_advancing = all(np.all(np.diff(local_points.real[peak_indices[parity::2]]) > 0) for parity in (0, 1))
    full_leg_count = 2 + np.count_nonzero(amplitudes > amplitudes.max() / 2)  # excludes short serifs
    if (
        not is_advancing
        or amplitudes.max() > MAX_AMPLITUDE_RATIO * amplitude
        or full_leg_count < min_leg_count
    ):
        return None
    shape_indices = np.repeat(np.arange(len(chain)), [len(shape.ink_points) for shape in chain])
    first, last = shape_indices[peak_indices[0]], shape_indices[peak_indices[-1]]
    head, tail = slice(peak_indices[0] + 1), slice(peak_indices[-1], None)
    if (
        first > 0
        and np.ptp(local_points.imag[head][shape_indices[head] == first])
        < MIN_LEG_AMPLITUDE_RATIO * amplitude
    ):
        first -= 1
    if (
        last + 1 < len(chain)
        and np.ptp(local_points.imag[tail][shape_indices[tail] == last]) < MIN_LEG_AMPLITUDE_RATIO * amplitude
    ):
        last += 1
    legs = chain[first : last + 1]
    outline = create_line_outline(legs[0].ink_points[0], legs[-1].ink_points[-1])
    if outline[0] == outline[-1]:
        return None
    primitives = tuple(primitive for leg in legs for primitive in leg.primitives)
    return legs, Shape(
        ShapeKind.ZIGZAG, outline, primitives, width=amplitude, element_count=len(peak_indices) + 1
    )


def _detect_rows(shapes: list[Shape], size: float) -> Iterator[tuple[list[Shape], Shape]]:
    """Yield each set of similar adjacent marks, and its row shape.

    Below `MIN_TEXTURE_COUNT`, each mark needs a free endpoint, so that the edges of a box are not a row.
    """
    remaining_shapes = [
        shape for shape in shapes if shape.kind in (ShapeKind.LINE, ShapeKind.ARC, ShapeKind.OVAL)
    ]
    for min_count, max_spacing in (MIN_TEXTURE_COUNT, MAX_ROW_SPACING), (2, MAX_FREE_ROW_SPACING):
        if min_count < MIN_TEXTURE_COUNT:
            remaining_shapes = [
                shape
                for shape in remaining_shapes
                if _has_free_endpoint(shape, shapes, CONTACT_TOLERANCE_RATIO * size)
            ]
        for marks in _cluster_similar_marks(remaining_shapes, max_spacing):
            if len(marks) >= min_count and (row := _fit_row(marks)):
                remaining_shapes = [shape for shape in remaining_shapes if shape not in marks]
                yield marks, row


def _has_free_endpoint(mark: Shape, shapes: list[Shape], contact_tolerance: float) -> bool:
    other_outlines = [shape.outline for shape in shapes if shape is not mark]
    if not other_outlines or mark.kind is ShapeKind.OVAL:
        return True
    distances = np.abs(mark.outline[[0, -1], None] - np.concatenate(other_outlines)).min(axis=1)
    return bool(distances.max() > min(2 * contact_tolerance, mark.length / 5))


def _cluster_similar_marks(marks: list[Shape], max_spacing: float) -> list[list[Shape]]:
    return find_connected_components(
        marks, (pair for pair in combinations(marks, 2) if _are_similar_neighbours(*pair, max_spacing))
    )


def _are_similar_neighbours(first: Shape, second: Shape, max_spacing: float) -> bool:
    smaller_size, larger_size = sorted((abs(first.span), abs(second.span)))
    return (
        first.kind is second.kind
        and larger_size < MAX_SIZE_RATIO * smaller_size
        and abs(first.centre - second.centre) < max_spacing * larger_size
        and (
            first.kind is ShapeKind.OVAL
            or compute_line_angle_deg(first.span, second.span) < MAX_MARK_ANGLE_DEG
        )
    )


def _fit_row(marks: list[Shape]) -> Shape | None:
    centres = np.array([mark.centre for mark in marks])
    axis, centroid = compute_principal_axis(centres), centres.mean()
    local_points = (centres - centroid) / axis
    intervals = np.diff(np.sort(local_points.real))
    mark_size = np.mean([abs(mark.span) for mark in marks])
    is_uniform = intervals.max() / MAX_SIZE_RATIO < np.median(intervals) < intervals.min() * MAX_SIZE_RATIO**2
    is_collinear = (
        marks[0].kind is ShapeKind.LINE and compute_line_angle_deg(marks[0].span, axis) < MIN_SLANT_DEG
    )
    # Two collinear lines, or collinear lines that overlap, are leads such as a spring's.
    are_leads = is_collinear and (len(marks) < MIN_SMALL_MARK_COUNT or intervals.min() < mark_size)
    if not is_uniform or are_leads or np.abs(local_points.imag).max() > MAX_ROW_OFFSET * mark_size:
        return None
    outline = create_line_outline(
        centroid + axis * local_points.real.min(), centroid + axis * local_points.real.max()
    )
    width = float(np.mean([np.ptp((mark.outline / axis).imag) for mark in marks]))
    spans = np.array([mark.span for mark in marks])
    mark_direction = (
        compute_principal_axis(np.concatenate([spans, -spans])) if marks[0].kind is ShapeKind.LINE else 0j
    )
    primitives = tuple(primitive for mark in marks for primitive in mark.primitives)
    return Shape(ShapeKind.ROW, outline, primitives, width, mark_direction, len(marks))
