"""The steps of a derivation while it is built, and the checked numeric solution of its equations.

Names are assigned last, when all the symbols are known, so a step holds expressions rather than text.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from string.templatelib import Template

import numpy as np
from numpy.typing import NDArray

from sketch.explanation.expressions import DerivationError, Equation, Expression, Symbol
from sketch.explanation.notation import Notation
from sketch.explanation.steps import Construction, FreeBodyDiagram, Line

SOLVER_TOLERANCE = 5e-4  # relative to the largest value of the same unit
RANK_TOLERANCE = 1e-7
MIN_VALUE = 1e-6  # in SI units; a smaller difference from the solver is rounding error
MISMATCH_MESSAGE = "The textbook equations for this arrangement do not reproduce the simulation."


@dataclass(frozen=True)
class Result:
    """The value of a solved unknown, with its formula if that is short, and a remark such as "tension"."""

    symbol: Symbol
    # A numerator and a denominator, or a function that writes the formula.
    formula: tuple[Expression, Expression] | Callable[[Notation], str] | None = None
    remark: str = ""
    is_root: bool = False  # the value is the square root of `formula`


@dataclass(frozen=True, eq=False)
class DraftStep:
    """A step whose lines and diagram are formatted once the symbols have names."""

    heading: str
    sentence: str | Template
    entries: Sequence[Equation | Result | Line | Callable[[], Line]] = ()
    create_diagram: Callable[[], FreeBodyDiagram | Construction] | None = None
    symbols: Sequence[Symbol] = ()  # those that only a callable entry or the sentence shows
    diagram_symbols: Sequence[Symbol] = ()


@dataclass
class Working:
    """The steps and the solved equations of a derivation."""

    steps: list[DraftStep] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)

    def extend(self, other: Working) -> None:
        """Append the steps and equations of `other`."""
        self.steps += other.steps
        self.equations += other.equations

    def solve_equations(self, equations: Sequence[Equation]) -> list[Symbol]:
        """Solve and record the linear `equations`, and return their unknowns.

        Raise DerivationError unless the solution is unique and agrees with the numeric solver.
        """
        unknowns = list_unknowns(equations)
        if undetermined_count := compute_null_basis(equations, unknowns).shape[1]:
            raise DerivationError(
                f"This is statically indeterminate to degree {undetermined_count}: "
                "its forces depend on how its members deform."
            )
        if unknowns:
            for symbol, value in zip(
                unknowns, compute_particular_solution(equations, unknowns).tolist(), strict=True
            ):
                symbol.value = value
        self.record_equations(equations, unknowns)
        return unknowns

    def record_equations(self, equations: Sequence[Equation], unknowns: Sequence[Symbol]) -> None:
        """Record `equations`. Raise DerivationError unless they hold and `unknowns` match the solver."""
        residuals = [equation.residual for equation in equations]
        scales: dict[str, float] = defaultdict(float)
        for symbol in unknowns:
            scales[symbol.unit] = max(scales[symbol.unit], abs(symbol.value))
        for equation in equations:
            if equation.label and equation.label[1].startswith("ΣF"):
                scales["N"] = max(scales["N"], abs(equation.right.value))
        for symbol in unknowns:
            if symbol.expected is not None:
                check_agreement(symbol.value, symbol.expected, scales[symbol.unit])
        for residual in residuals:
            terms = [term.value for term in residual.list_terms()]
            check_agreement(math.fsum(terms), 0.0, max(map(abs, terms), default=0.0))
        self.equations += equations


def list_equations(steps: Sequence[DraftStep]) -> list[Equation]:
    """Return the equations that `steps` show."""
    return [entry for step in steps for entry in step.entries if isinstance(entry, Equation)]


def check_agreement(value: float, expected: float, scale: float) -> None:
    """Raise DerivationError unless `value` equals `expected`, within the tolerance for values of `scale`."""
    if not abs(value - expected) <= SOLVER_TOLERANCE * abs(scale) + MIN_VALUE:
        raise DerivationError(MISMATCH_MESSAGE)


def list_unknowns(equations: Iterable[Equation]) -> list[Symbol]:
    """Return the unsolved symbols of `equations`, in order of creation."""
    symbols = {symbol for equation in equations for symbol in equation.residual.symbols}
    return sorted((symbol for symbol in symbols if math.isnan(symbol.value)), key=lambda s: s.index)


def _build_system(
    equations: Sequence[Equation], unknowns: Sequence[Symbol]
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Return the equilibrated matrix and constants of `equations`, and the scale of each column."""
    columns = {symbol: index for index, symbol in enumerate(unknowns)}
    system, sizes = np.zeros((2, len(equations), len(unknowns) + 1))
    for row, equation in enumerate(equations):
        for monomial, number in equation.residual.terms.items():
            column, value = -1, float(number)
            for factor, power in monomial:
                if factor.symbol in columns:
                    column = columns[factor.symbol]
                else:
                    value *= factor.value**power
            system[row, column] += value
            sizes[row, column] += abs(value)
    system[np.abs(system) < RANK_TOLERANCE * sizes] = 0.0
    row_scales = np.abs(system[:, :-1]).max(axis=1, initial=0.0)
    system /= np.where(row_scales > 0, row_scales, 1.0)[:, None]
    column_scales = np.abs(system[:, :-1]).max(axis=0, initial=0.0)
    column_scales[column_scales == 0] = 1.0
    return system[:, :-1] / column_scales, system[:, -1], column_scales


def compute_particular_solution(
    equations: Sequence[Equation], unknowns: Sequence[Symbol]
) -> NDArray[np.float64]:
    """Return values of `unknowns` that satisfy the linear `equations`."""
    matrix, constants, column_scales = _build_system(equations, unknowns)
    values = np.linalg.lstsq(matrix, -constants, RANK_TOLERANCE)[0]
    values[np.abs(values) < 1e-11 * np.abs(values).max()] = 0.0
    return values / column_scales


def compute_null_space(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return an orthonormal basis, as columns, of the null space of the well-scaled `matrix`."""
    _, singular_values, right = np.linalg.svd(np.vstack((matrix, np.zeros(matrix.shape[1]))))
    return right[np.count_nonzero(singular_values > RANK_TOLERANCE) :].T


def compute_null_basis(equations: Sequence[Equation], unknowns: Sequence[Symbol]) -> NDArray[np.float64]:
    """Return, as columns, the changes to `unknowns` that leave `equations` satisfied."""
    if not unknowns:
        return np.zeros((0, 0))
    matrix, _, column_scales = _build_system(equations, unknowns)
    basis = compute_null_space(matrix)
    return np.where(np.abs(basis) > RANK_TOLERANCE, basis, 0.0) / column_scales[:, None]


def list_undetermined(equations: Sequence[Equation], unknowns: Sequence[Symbol]) -> list[Symbol]:
    """Return those of `unknowns` that `equations` do not determine."""
    basis = compute_null_basis(equations, unknowns)
    return [symbol for symbol, row in zip(unknowns, basis, strict=True) if row.any()]


def select_independent(equations: Sequence[Equation], candidates: Iterable[Equation]) -> list[Equation]:
    """Return those of `candidates` that add information to `equations` and to the earlier candidates."""
    candidates, selected = list(candidates), list[Equation]()
    unknowns = list_unknowns([*equations, *candidates])
    nullity = compute_null_basis(equations, unknowns).shape[1]
    for candidate in candidates:
        if compute_null_basis([*equations, *selected, candidate], unknowns).shape[1] < nullity:
            selected.append(candidate)
            nullity -= 1
    return selected
