"""Context-dependent adjustment of the relevance of a constraint on two shapes (section 3.3)."""

from collections.abc import Sequence

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import EPSILON, ComplexPoints
from recognizer.perceptual.figure import Figure, Mask
from recognizer.perceptual.patterns import find_rows
from recognizer.perceptual.vocabulary import Term, TermFamily

OBSTRUCTION_LOSS = 0.15
TENSION_GAIN = 0.5
GROUPING_LOSS = 0.4
RELEVANCE_THRESHOLD = 0.5
TENSION_TOLERANCE = 0.05  # of the figure's size
OBSTRUCTION_END_MARGIN = 0.05  # of the line between centres; a shape through either centre does not obstruct
RELATIVE_FAMILIES = (TermFamily.POSITION, TermFamily.ORIENTATION, TermFamily.SIZE)


class RelevanceModel:
    """The obstruction, tension lines and grouping of every pair of shapes in a figure."""

    def __init__(self, figure: Figure, groups: Sequence[Sequence[int]]) -> None:
        """Measure `figure`. `groups` are the leaf groups, which partition its shapes."""
        self.obstruction_counts = count_obstructions(figure)
        self.tension_counts, self.centre_line_counts = count_tension_lines(figure)
        group_by_shape = {shape: group_index for group_index, group in enumerate(groups) for shape in group}
        group_indices = np.array([group_by_shape[shape] for shape in range(len(figure))])
        self.is_cross_group = group_indices[:, None] != group_indices

    def compute_scores(self, term: Term) -> Floats:
        """Return [i, j]: the relevance of `term`, adjusted for obstruction, tension lines, then grouping."""
        score = np.full(self.obstruction_counts.shape, term.score)
        if term.family in (*RELATIVE_FAMILIES, TermFamily.MUST_NOT):
            score *= np.maximum(0, 1 - OBSTRUCTION_LOSS * self.obstruction_counts)
        if term.family in RELATIVE_FAMILIES:
            score = 1 - (1 - score) * (1 - TENSION_GAIN) ** self._count_dependent_lines(term)
            score *= 1 - GROUPING_LOSS * self.is_cross_group
        return score

    def _count_dependent_lines(self, term: Term) -> Floats:
        """Return [i, j]: the number of tension lines that violating `term` would break."""
        if term.name.endswith("-centered"):
            return np.maximum(self.tension_counts, self.centre_line_counts)
        if term.family is TermFamily.POSITION:
            return self.tension_counts
        # A shape with only one aligned point can still scale or rotate.
        return np.where(self.tension_counts > 1, self.tension_counts, 0)


def count_obstructions(figure: Figure) -> Floats:
    """Return [i, j]: the number of other shapes that cross the segment between the two centres."""
    shape_count = len(figure)
    first, second = np.triu_indices(shape_count, 1)
    centre_offsets = figure.offsets[second, first] + EPSILON
    local_points = (figure.outlines[None] - figure.centres[first, None, None]) / centre_offsets[:, None, None]
    start, end = local_points[..., :-1], local_points[..., 1:]
    is_crossing = (start.imag > 0) != (end.imag > 0)
    crossing_positions = start.real + (end.real - start.real) * start.imag / np.where(
        is_crossing, start.imag - end.imag, 1
    )
    is_obstructing = (is_crossing & (np.abs(crossing_positions - 0.5) < 0.5 - OBSTRUCTION_END_MARGIN)).any(
        axis=2
    )
    pair_indices = np.arange(len(first))
    is_obstructing[pair_indices, first] = is_obstructing[pair_indices, second] = False
    counts = np.zeros((shape_count, shape_count))
    counts[first, second] = is_obstructing.sum(axis=1)
    return counts + counts.T


def count_tension_lines(figure: Figure) -> tuple[Floats, Floats]:
    """Return two [i, j] arrays: the shared tension lines, and the other shapes on their line of centres.

    Endpoints in `figure` align with endpoints and centres with centres, vertically or horizontally. A row
    of similar shapes may be diagonal.
    """
    endpoints = figure.outlines[:, [0, -1]]
    anchor_points = np.where(figure.is_oval[:, None], figure.centres[:, None], endpoints)
    centre_lines = _find_axis_aligned_lines(figure.centres[:, None])
    lines = [*_find_axis_aligned_lines(anchor_points) * ~figure.is_oval, *centre_lines]
    for row in find_rows(figure):
        row_vector = figure.offsets[row[0], row[-1]]
        if min(abs(row_vector.real), abs(row_vector.imag)) > TENSION_TOLERANCE:
            lines.append(np.isin(np.arange(len(figure)), row))
    incidence = np.array(lines, float)
    return incidence.T @ incidence, (centre_lines.T * (centre_lines.sum(axis=1) - 1.0)) @ centre_lines


def _find_axis_aligned_lines(points: ComplexPoints) -> Mask:
    """Return the [line, shape] incidence of the vertical and horizontal lines through `points`.

    `points` has one row per shape.
    """
    lines: list[Mask] = []
    for coordinates in points.real, points.imag:
        start = -np.inf
        for index in np.argsort(coordinates, axis=None):
            if coordinates.flat[index] > start + TENSION_TOLERANCE:
                start = coordinates.flat[index]
                lines.append(np.zeros(len(points), bool))
            lines[-1][index // points.shape[1]] = True
    return np.array(lines)
