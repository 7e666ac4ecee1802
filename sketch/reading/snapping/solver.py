"""A sequential solver for the minimum displacement of points that satisfies linear constraints.

A constraint is skipped if earlier ones already determine it, or if it would move a point too far.
"""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from recognizer.geometry.planar import compute_dot_product
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate, PointReference

MIN_COMPLIANCE = 1e-7  # a constraint with less remaining compliance is redundant
MAX_DISPLACEMENT_RATIO = 0.25  # of a line's length, plus `JOIN_TOLERANCE`, when its direction is constrained

Terms = Sequence[tuple[float, PointReference]]


class SnapSolver:
    """The accumulated displacements of candidate points under a sequence of linear constraints."""

    def __init__(
        self, point_groups: Iterable[list[PointReference]], compliances: Mapping[PartCandidate, float]
    ) -> None:
        """Treat each of `point_groups` as rigid, with the minimum of its candidates' `compliances`."""
        groups = list(point_groups)
        self._columns = {
            point_reference: 2 * index for index, group in enumerate(groups) for point_reference in group
        }
        self._displacements = np.zeros(2 * len(groups))
        self._compliances = np.repeat(
            [min(compliances[candidate] for candidate, _ in group) for group in groups], 2
        )
        # The remaining compliance matrix is diag(compliances) minus the outer product of each used row.
        self._constraint_rows = np.zeros((2 * len(groups) + 1, 2 * len(groups)))
        self.constraint_count = 0  # decrease it to release the later constraints; the points do not move

    def get_position(self, point_reference: PointReference) -> complex:
        """Return the position of `point_reference`, including its displacement so far."""
        column = self._columns[point_reference]
        return point_reference[0].points[point_reference[1]] + complex(
            self._displacements[column], self._displacements[column + 1]
        )

    def evaluate_terms(self, terms: Terms) -> complex:
        """Return the weighted sum of the current positions in `terms`."""
        return sum(weight * self.get_position(point_reference) for weight, point_reference in terms)

    def constrain_direction(
        self,
        start: PointReference,
        end: PointReference,
        direction: complex,
        lateral_offset: float = 0.0,
        max_displacement_ratio: float = MAX_DISPLACEMENT_RATIO,
    ) -> None:
        """Constrain `end` to the line from `start` along `direction`, or `lateral_offset` to the right of it.

        No point may move more than `max_displacement_ratio` of their distance, plus `JOIN_TOLERANCE`.
        """
        terms = [(1.0, end), (-1.0, start)]
        self.constrain_projection(
            1j * direction,
            terms,
            lateral_offset,
            max_displacement_ratio * abs(self.evaluate_terms(terms)) + JOIN_TOLERANCE,
        )

    def constrain_projection(
        self, direction: complex, terms: Terms, value: float = 0.0, max_displacement: float = math.inf
    ) -> None:
        """Constrain the weighted sum `terms`, projected onto `direction`, to equal `value`.

        The constraint is skipped if it would move a coordinate more than `max_displacement` page units.
        """
        vector_terms = [(weight * direction, point_reference) for weight, point_reference in terms]
        self.add_constraint(
            vector_terms, value - compute_dot_product(direction, self.evaluate_terms(terms)), max_displacement
        )

    def add_constraint(
        self, terms: Sequence[tuple[complex, PointReference]], change: float, max_displacement: float
    ) -> None:
        """Change the sum of the displacements along the vectors in `terms` by `change`, and fix that sum.

        The constraint is skipped if it is redundant, or would move a coordinate more than `max_displacement`.
        """
        row = np.zeros(len(self._displacements))
        for gradient, point_reference in terms:
            row[self._columns[point_reference]] += gradient.real
            row[self._columns[point_reference] + 1] += gradient.imag
        nonzero_columns, previous_rows = np.flatnonzero(row), self._constraint_rows[: self.constraint_count]
        gain = (
            self._compliances * row
            - (previous_rows[:, nonzero_columns] @ row[nonzero_columns]) @ previous_rows
        )
        if (compliance := float(gain @ row)) < MIN_COMPLIANCE or self.constraint_count == len(
            self._constraint_rows
        ):
            return
        if np.abs(gain).max() * abs(change) / compliance <= max_displacement:
            self._displacements += gain * change / compliance
            self._constraint_rows[self.constraint_count] = gain / math.sqrt(compliance)
            self.constraint_count += 1

    def apply_displacements(self) -> None:
        """Write the current positions to the unlocked candidates, and reset the displacements."""
        for (candidate, index), position in [
            (point_reference, self.get_position(point_reference)) for point_reference in self._columns
        ]:
            if not candidate.is_locked:
                candidate.points[index] = position
        self._displacements[:] = 0


def get_centre_terms(candidate: PartCandidate) -> Terms:
    """Return the terms whose sum is the mean of the points of `candidate`."""
    return [(1 / len(candidate.points), (candidate, index)) for index in range(len(candidate.points))]
