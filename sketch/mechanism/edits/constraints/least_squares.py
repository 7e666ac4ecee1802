"""Lexicographic least squares: each constraint is solved in the null space of all higher priorities."""

from collections.abc import Hashable, Iterable, Mapping
from enum import IntEnum, auto
from itertools import groupby
from typing import NamedTuple

import numpy as np

Terms = tuple[tuple[Hashable, complex], ...]
MIN_HARD_SINGULAR_VALUE = 1e-7
MIN_SOFT_SINGULAR_VALUE = 0.02  # a soft constraint is ignored if it needs a step of 50 times its residual


class Priority(IntEnum):
    """Constraint priorities, highest first."""

    REQUIRED = auto()
    SUPPORT_BASE = auto()  # supports stay on their bases
    DRAG_TARGET = auto()
    FRAME_JOINT = auto()  # the other joints of a dragged frame
    ALIGNMENT = auto()  # horizontal, vertical and parallel edges
    DRAGGED_ALIGNMENT = auto()  # the same, for an edge that is being dragged
    HORIZONTAL_LENGTH = auto()  # of a horizontal bar
    VERTICAL_LENGTH = auto()  # of a vertical bar
    AXIS_ALIGNED_ANCHOR = auto()  # the anchors of horizontal and vertical bars
    ANCHOR = auto()
    STRONG_DIRECTION = auto()  # directions that take precedence over lengths
    LENGTH = auto()
    SLIDING_POSITION = auto()
    WEAK_DIRECTION = auto()
    INITIAL_POSITION = auto()


class SoftConstraint(NamedTuple):
    """A linearized constraint: the sum of direction · step over `terms` equals `residual`, in page units."""

    priority: Priority
    terms: Terms
    residual: float


def solve_steps(
    constraints: Iterable[SoftConstraint], column_indices: Mapping[Hashable, int]
) -> list[complex]:
    """Return the step for each node of `column_indices` that best satisfies `constraints`.

    Other nodes are fixed.
    """
    sorted_constraints = sorted(constraints, key=lambda constraint: constraint.priority)
    jacobian = build_jacobian([constraint.terms for constraint in sorted_constraints], column_indices)
    residuals = np.array([constraint.residual for constraint in sorted_constraints])
    steps, null_space, start_row = np.zeros(2 * len(column_indices)), np.eye(2 * len(column_indices)), 0
    for priority, group in groupby(constraint.priority for constraint in sorted_constraints):
        if not null_space.size:
            break
        end_row = start_row + len(list(group))
        left_vectors, singular_values, right_vectors = np.linalg.svd(jacobian[start_row:end_row] @ null_space)
        matrix_rank = int(
            (
                singular_values
                > (MIN_HARD_SINGULAR_VALUE if priority == Priority.REQUIRED else MIN_SOFT_SINGULAR_VALUE)
            ).sum()
        )
        remaining_residuals = residuals[start_row:end_row] - jacobian[start_row:end_row] @ steps
        steps += null_space @ (
            right_vectors[:matrix_rank].T
            @ (remaining_residuals @ left_vectors[:, :matrix_rank] / singular_values[:matrix_rank])
        )
        null_space, start_row = null_space @ right_vectors[matrix_rank:].T, end_row
    return list(steps.view(complex).tolist())


def find_unconstrained(
    query_terms: list[Terms], constrained_terms: list[Terms], column_indices: Mapping[Hashable, int]
) -> list[bool]:
    """Return, for each of `query_terms`, whether it can change while all `constrained_terms` are constant."""
    _, singular_values, right_vectors = np.linalg.svd(
        build_jacobian([(), *constrained_terms], column_indices)
    )
    null_space = right_vectors[int((singular_values > MIN_HARD_SINGULAR_VALUE).sum()) :].T
    return list(
        (
            np.linalg.norm(build_jacobian(query_terms, column_indices) @ null_space, axis=1)
            > MIN_SOFT_SINGULAR_VALUE
        ).tolist()
    )


def build_jacobian(row_terms: list[Terms], column_indices: Mapping[Hashable, int]) -> np.ndarray:
    """Return a real matrix with a row for each of `row_terms`, and x and y columns for each node."""
    rows = np.zeros((len(row_terms), len(column_indices)), complex)
    for row, terms in zip(rows, row_terms, strict=True):
        for node, direction in terms:
            if node in column_indices:
                row[column_indices[node]] += direction
    return rows.view(float)
