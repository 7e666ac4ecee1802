"""Gauss-Newton solution of geometric constraints, weighted by priority. Residuals are in page units."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.linalg import lstsq

# A row for each variable, and a column for each of several trial solutions. Scalars use the real part.
type Values = NDArray[np.complex128]
type Expression = Callable[[Values], Any]

DIFFERENCE_STEP = 1e-5
MAX_ITERATIONS = 40
MAX_STEP = 150.0  # page units; longer steps could carry an angle or a length past zero
CONVERGED_STEP = 1e-2
MIN_INDEPENDENT_FRACTION = 0.02  # of a convention's gradient that lies outside the constraints before it
SATISFIED_RESIDUAL = 0.05
MAX_RELAXATION_COUNT = 5
POSITION_RANK = 2.0  # conventions of a lower rank concern directions
POSITION_WEIGHT = 0.01  # keeps every variable determined


class Priority(Enum):
    """The weight of a constraint."""

    JOINT = 3e4
    WRITTEN = 1e4
    CONVENTION = 2e3  # holds exactly, unless the constraints before it already decide the matter
    PRIOR = 1.0


@dataclass(frozen=True, eq=False)
class Constraint:
    """A real or complex `residual` that should be zero. Conventions are tried in order of `rank`."""

    residual: Expression
    priority: Priority
    rank: float = 0.0
    owner: Hashable = None


class Problem:
    """Variables with their drawn values, and constraints on them."""

    def __init__(self) -> None:
        self._initial_values: list[complex] = []
        self.constraints: list[Constraint] = []

    def add_variable(self, value: complex) -> Expression:
        """Return a new variable that starts at `value`."""
        self._initial_values.append(value)
        return itemgetter(len(self._initial_values) - 1)

    def add_scalar(self, value: float) -> Expression:
        """Return a new real variable that starts at `value`."""
        variable = self.add_variable(value)
        return lambda values: variable(values).real

    def require(
        self, priority: Priority, residual: Expression, rank: float = 0.0, owner: Hashable = None
    ) -> None:
        """Add the constraint that `residual` is zero."""
        self.constraints.append(Constraint(residual, priority, rank, owner))

    def evaluate_initial(self, expression: Expression) -> complex:
        """Return `expression` as drawn."""
        return evaluate_expression(expression, np.array(self._initial_values, complex))

    def solve_constraints(self) -> Values:
        """Return the variables that meet the hard constraints and every convention that they allow."""
        initial = np.array(self._initial_values, complex)
        constraints = [entry for entry in self.constraints if entry.priority is not Priority.CONVENTION]
        values = _minimize(constraints, initial, initial)
        conventions = [entry for entry in self.constraints if entry.priority is Priority.CONVENTION]
        # Directions go first: whether an alignment is already decided shows only once lines are horizontal.
        for _, tier in groupby(
            sorted(conventions, key=attrgetter("rank")), lambda entry: entry.rank < POSITION_RANK
        ):
            selected = _select_independent(constraints, list(tier), values)
            for _ in range(MAX_RELAXATION_COUNT if selected else 0):
                trial = _minimize([*constraints, *selected], values, initial)
                errors = [abs(evaluate_expression(entry.residual, trial)) for entry in selected]
                if max(errors, default=0.0) < SATISFIED_RESIDUAL:
                    constraints, values = [*constraints, *selected], trial
                    break
                # Of the conventions that conflict, the least certain is dropped.
                conflicts = [index for index, error in enumerate(errors) if not error < 0.2 * max(errors)]
                del selected[conflicts[-1]]
        return values


def evaluate_expression(expression: Expression, values: Values) -> complex:
    """Return `expression` for the one solution `values`."""
    return complex(expression(values))


def _linearize_constraints(
    constraints: Sequence[Constraint], values: Values
) -> tuple[NDArray, NDArray, list[int]]:
    """Return the residuals at `values`, their Jacobian, and the index of the constraint of each row."""
    identity = DIFFERENCE_STEP * np.eye(len(values))
    trials = values[:, None] + np.hstack([np.zeros((len(values), 1)), identity, 1j * identity])
    rows: list[NDArray[np.float64]] = []
    indices: list[int] = []
    for index, constraint in enumerate(constraints):
        residual = constraint.residual(trials)
        components = (residual.real, residual.imag) if residual.dtype.kind == "c" else (residual,)
        rows += components
        indices += [index] * len(components)
    table = np.array(rows).reshape(-1, trials.shape[1])
    return table[:, 0], (table[:, 1:] - table[:, :1]) / DIFFERENCE_STEP, indices


def _minimize(constraints: Sequence[Constraint], values: Values, initial: Values) -> Values:
    weights = np.array([constraint.priority.value for constraint in constraints])
    regularizer = POSITION_WEIGHT * np.eye(2 * len(values))
    for _ in range(MAX_ITERATIONS):
        residuals, jacobian, indices = _linearize_constraints(constraints, values)
        offsets = POSITION_WEIGHT * (values - initial)
        matrix = np.vstack([jacobian * weights[indices, None], regularizer])
        right_side = -np.concatenate([residuals * weights[indices], offsets.real, offsets.imag])
        if not (np.isfinite(matrix).all() and np.isfinite(right_side).all()):
            break
        step = lstsq(matrix, right_side, lapack_driver="gelsy", check_finite=False)[0]
        step_size = np.abs(step).max()
        step *= MAX_STEP / max(step_size, MAX_STEP)
        values = values + step[: len(values)] + 1j * step[len(values) :]
        if step_size < CONVERGED_STEP:
            break
    return values


def _select_independent(
    constraints: Sequence[Constraint], conventions: Sequence[Constraint], values: Values
) -> list[Constraint]:
    """Return those of `conventions` that the hard `constraints` and the earlier ones leave undecided."""
    hard = [constraint for constraint in constraints if constraint.priority is not Priority.PRIOR]
    _, jacobian, indices = _linearize_constraints([*hard, *conventions], values)
    basis = np.zeros((0, jacobian.shape[1]))
    selected: dict[Constraint, None] = {}
    for row, index in zip(jacobian, indices, strict=True):
        remainder = row - basis.T @ (basis @ row)
        min_fraction = MIN_INDEPENDENT_FRACTION if index >= len(hard) else 1e-4
        if (norm := np.linalg.norm(remainder)) > min_fraction * np.linalg.norm(row):
            basis = np.vstack([basis, remainder / norm])
            if index >= len(hard):
                selected[conventions[index - len(hard)]] = None
    return list(selected)


def create_constant(value: complex) -> Expression:
    """Return the expression that equals `value` for all values of the variables."""
    return lambda _: value


def create_normal(vector: Expression) -> Expression:
    """Return the expression of `vector` rotated by 90°."""
    return lambda values: 1j * vector(values)
