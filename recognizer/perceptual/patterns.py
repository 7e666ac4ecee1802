"""Constraints on three or more shapes: symmetry, alignment and equal intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from recognizer.geometry.planar import ComplexPoints, compute_principal_axis
from recognizer.perceptual.figure import Figure
from recognizer.perceptual.vocabulary import ANGLE_TOLERANCE_DEG, ELONGATED_LOG_RATIO, TermFamily

SYMMETRY_TOLERANCE, SYMMETRY_MARGIN = 0.06, 0.12  # maximum reflection error, as a fraction of size
ALIGNMENT_TOLERANCE, ALIGNMENT_MARGIN = 0.05, 0.08  # of the row's length
SPACING_TOLERANCE, SPACING_MARGIN = 0.25, 0.35  # log of the largest interval over the smallest
MIN_CENTRE_DISTANCE = 0.05  # between centres in a row, in figure sizes


@dataclass(frozen=True, eq=False)
class Pattern:
    """A constraint type on a set of shapes, with its default relevance `score`."""

    name: str
    score: float
    phrase: str  # follows the shapes' labels
    compute_excess: Callable[[Figure, Sequence[int]], float]
    family: TermFamily = TermFamily.PATTERN


def _compute_symmetry_excess(outlines: ComplexPoints) -> float:
    """Return the excess of mirror symmetry of `outlines` about their central vertical axis."""
    points = np.concatenate([outlines, (outlines[:, 1:] + outlines[:, :-1]) / 2], axis=1).ravel()
    axis, size = (points.real.max() + points.real.min()) / 2, (np.ptp(points.real) + np.ptp(points.imag)) / 2
    distances = np.abs(outlines[:, ::3, None] + points.conj() - 2 * axis).min(axis=2)
    return float(distances.max() / (size + 1e-9) - SYMMETRY_TOLERANCE) / SYMMETRY_MARGIN


def _compute_row_coordinates(figure: Figure, shape_indices: Sequence[int]) -> ComplexPoints:
    centres = figure.centres[list(shape_indices)]
    return (centres - centres.mean()) / compute_principal_axis(centres)


def _compute_alignment_excess(figure: Figure, shape_indices: Sequence[int]) -> float:
    local_centres = _compute_row_coordinates(figure, shape_indices)
    return (
        float(np.ptp(local_centres.imag) / (np.ptp(local_centres.real) + 1e-9) - ALIGNMENT_TOLERANCE)
        / ALIGNMENT_MARGIN
    )


def _compute_spacing_excess(figure: Figure, shape_indices: Sequence[int]) -> float:
    intervals = np.diff(np.sort(_compute_row_coordinates(figure, shape_indices).real)) + 1e-9
    return float(np.log(intervals.max() / intervals.min()) - SPACING_TOLERANCE) / SPACING_MARGIN


# Goldmeier found symmetry about a vertical axis more salient than about a horizontal one.
SYMMETRIES = (
    Pattern(
        "symmetric-left-right",
        0.9,
        "mirror left to right",
        lambda figure, shape_indices: _compute_symmetry_excess(figure.outlines[list(shape_indices)]),
    ),
    Pattern(
        "symmetric-top-bottom",
        0.7,
        "mirror top to bottom",
        lambda figure, shape_indices: _compute_symmetry_excess(1j * figure.outlines[list(shape_indices)]),
    ),
)
ALIGNED = Pattern("aligned", 0.8, "lie in a row", _compute_alignment_excess)
EVENLY_SPACED = Pattern("equal-intervals", 0.7, "are evenly spaced", _compute_spacing_excess)


def find_patterns(
    figure: Figure, shape_sets: Sequence[tuple[int, ...]]
) -> Iterator[tuple[Pattern, tuple[int, ...]]]:
    """Yield (pattern, shape indices) for the symmetries of `shape_sets`, then the rows of `figure`."""
    for shape_indices in shape_sets:
        outlines = figure.outlines[list(shape_indices)]
        # A figure with no width or no height is trivially symmetric.
        is_degenerate = min(np.ptp(outlines.real), np.ptp(outlines.imag)) < 2 * SYMMETRY_TOLERANCE
        if len(shape_indices) > 1 and not is_degenerate and not figure.is_repeat[list(shape_indices)].any():
            yield from (
                (pattern, shape_indices)
                for pattern in SYMMETRIES
                if pattern.compute_excess(figure, shape_indices) <= 0
            )
    for row in find_rows(figure):
        yield ALIGNED, row
        if EVENLY_SPACED.compute_excess(figure, row) <= 0:
            yield EVENLY_SPACED, row


def find_rows(figure: Figure) -> list[tuple[int, ...]]:
    """Return the sets of three or more similar shapes in `figure` whose centres are collinear."""
    is_similar = (figure.kinds[:, None] == figure.kinds) & (
        np.abs(figure.log_size_ratios) < ELONGATED_LOG_RATIO
    )
    is_similar &= (figure.is_oval | (figure.line_angles_deg < ANGLE_TOLERANCE_DEG)) & (
        np.abs(figure.offsets) > MIN_CENTRE_DISTANCE
    )
    rows: list[tuple[int, ...]] = []
    pairs_by_distance = sorted(
        combinations(range(len(figure)), 2), key=lambda pair: -abs(figure.offsets[pair])
    )
    for first, last in pairs_by_distance:
        if is_similar[first, last] and not any(first in row and last in row for row in rows):
            local_centres = figure.offsets[:, first] / figure.offsets[last, first]
            is_between = (np.abs(local_centres.imag) < ALIGNMENT_TOLERANCE) & (
                np.abs(local_centres.real - 0.5) < 0.5
            )
            inner_indices = sorted(
                np.flatnonzero(is_between & is_similar[first] & is_similar[last]),
                key=lambda k: local_centres[k].real,
            )
            row = (first, *map(int, inner_indices), last)
            if inner_indices and _compute_alignment_excess(figure, row) <= 0:
                rows.append(row)
    return rows
