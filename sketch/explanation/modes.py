"""The natural frequencies, amplitude ratios and damping ratios of a linear system."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from sketch import physics
from sketch.explanation.expressions import ONE, ZERO, DerivationError, Equation, Expression, Symbol, add_all
from sketch.explanation.formulas import reduce_fraction
from sketch.explanation.harmonic_response import compute_damping_ratio
from sketch.explanation.linearization import LinearSystem, Matrix
from sketch.explanation.loads import LoadSet
from sketch.explanation.notation import Notation, format_expression
from sketch.explanation.symbol_table import SymbolTable
from sketch.explanation.working import (
    MISMATCH_MESSAGE,
    DraftStep,
    Result,
    Working,
    list_undetermined,
    list_unknowns,
    select_independent,
)

MAX_INLINE_TERM_COUNT = 8  # a longer characteristic equation is written in named matrix entries
CRITICAL_DAMPING_TOLERANCE = 1e-4


def derive_modes(system: LinearSystem, modes: Sequence[physics.Mode], working: Working) -> list[Expression]:
    """Add the modes of `system` to `working`, checked against `modes`.

    Return the natural frequency and the damping ratio if it has one coordinate, else nothing.
    """
    loads, (mass, damping, stiffness) = system.displacements.loads, system.get_square_matrices()
    frequencies = create_frequencies(loads.table, modes)
    for frequency, value in zip(
        frequencies, _compute_frequencies(mass, stiffness, [m.frequency_rad_s for m in modes]), strict=True
    ):
        frequency.symbol.value = value
    if len(mass) == 1:
        results = [
            derive_single_frequency(frequencies[0], stiffness[0][0], mass[0][0], working),
            derive_period(loads.table, frequencies[0], working),
        ]
        ratio = _create_damping_ratio(loads, modes[0]) if damping[0][0] else ZERO
        if ratio:
            results.append(
                _solve_damping_ratio(ratio, damping[0][0], mass[0][0] * frequencies[0] * 2, working)
            )
        if 0 < ratio.value < 1 - CRITICAL_DAMPING_TOLERANCE:
            damped = loads.table.create_unknown("ω_d", "rad/s", "damped frequency")
            square = frequencies[0] ** 2 * (ONE - ratio**2)
            damped.symbol.value = math.sqrt(square.value)
            working.record_equations([Equation.from_sides(damped**2, square)], [])
            results.append(Result(damped.symbol, partial(_format_damped_frequency, frequencies[0], ratio)))
        heading = "Frequency and damping" if ratio else "Natural frequency"
        working.steps.append(
            DraftStep(heading, "Compare with the standard form of a single oscillator.", results)
        )
        return [frequencies[0], ratio]
    if (
        len(compute_determinant(create_dynamic_stiffness(mass, stiffness, frequencies[0])).terms)
        > MAX_INLINE_TERM_COUNT
    ):
        _name_entries(loads, (mass, stiffness), system.coordinates, working)
    matrices = [create_dynamic_stiffness(mass, stiffness, frequency) for frequency in frequencies]
    derive_characteristic_roots(frequencies, matrices, "det(K − ω²M) = 0", working)
    if any(matrices[0][i][j] for i in range(len(mass)) for j in range(i)):
        shapes = _derive_shapes(loads.table, system.coordinates, frequencies, matrices, working)
        if any(map(any, damping)) and len(shapes) == len(mass):
            results = []
            for mode, frequency, shape in zip(modes, frequencies, shapes, strict=True):
                top, bottom = (
                    add_all(
                        entry * shape[i] * shape[j]
                        for i, row in enumerate(matrix)
                        for j, entry in enumerate(row)
                    )
                    for matrix in (damping, mass)
                )
                ratio = _create_damping_ratio(loads, mode)
                ratio.symbol.meaning = t"damping ratio at {frequency.symbol}"
                results.append(_solve_damping_ratio(ratio, top, bottom * frequency * 2, working))
            sentence = "Project C and M onto each mode. This neglects any coupling of the modes by damping."
            working.steps.append(DraftStep("Damping ratios", sentence, results))
    return []


def _format_damped_frequency(frequency: Expression, ratio: Expression, notation: Notation) -> str:
    name, square = format_expression(frequency, notation), format_expression(ONE - ratio**2, notation)
    return rf"{name} \sqrt{{{square}}}" if notation == "latex" else f"{name} √({square})"


def create_frequencies(table: SymbolTable, modes: Sequence[physics.Mode]) -> list[Expression]:
    """Return an unknown for the frequency of each of `modes`."""
    names = ["ω_n"] if len(modes) == 1 else [f"ω_{number}" for number in range(1, len(modes) + 1)]
    return [
        table.create_unknown(name, "rad/s", "natural frequency", mode.frequency_rad_s)
        for name, mode in zip(names, modes, strict=True)
    ]


def create_dynamic_stiffness(mass: Matrix, stiffness: Matrix, frequency: Expression) -> Matrix:
    """Return K − ω²M at `frequency`."""
    return [
        [k - m * frequency**2 for k, m in zip(*rows, strict=True)]
        for rows in zip(stiffness, mass, strict=True)
    ]


def derive_single_frequency(
    frequency: Expression, stiffness: Expression, mass: Expression, working: Working
) -> Result:
    """Return `frequency` as √(`stiffness` / `mass`), checked against the solver and recorded in `working`."""
    frequency.symbol.value = math.sqrt(stiffness.value / mass.value)
    working.record_equations([Equation.from_sides(mass * frequency**2, stiffness)], [frequency.symbol])
    return Result(frequency.symbol, reduce_fraction(stiffness, mass), is_root=True)


def derive_period(table: SymbolTable, frequency: Expression, working: Working) -> Result:
    """Return the period at the solved `frequency`, recorded in `working`."""
    period, turn = (
        table.create_unknown("τ", "s", "undamped period"),
        table.get_given("π", "π", "", math.pi, "", "π") * 2,
    )
    working.solve_equations([Equation.from_sides(period * frequency, turn)])
    return Result(period.symbol, (turn, frequency))


def derive_characteristic_roots(
    frequencies: Sequence[Expression], matrices: Sequence[Matrix], condition: str, working: Working
) -> None:
    """Add the step for `condition`: each of `matrices` is singular at its one of `frequencies`."""
    equations = [Equation.from_sides(compute_determinant(matrix)) for matrix in matrices]
    working.record_equations(equations, [frequency.symbol for frequency in frequencies])
    sentence = f"A free harmonic motion needs {condition}." + " Each frequency is a root." * (
        len(frequencies) > 1
    )
    results, residual = [Result(frequency.symbol) for frequency in frequencies], equations[0].residual
    if len(frequencies) == 1:
        constant = add_all(term for term in residual.list_terms() if results[0].symbol not in term.symbols)
        if results[0].symbol not in (inertia := (constant - residual) / frequencies[0] ** 2).symbols:
            results = [Result(results[0].symbol, reduce_fraction(constant, inertia), is_root=True)]
    heading = "Natural frequencies" if len(frequencies) > 1 else "Natural frequency"
    working.steps.append(DraftStep(heading, sentence, [equations[0], *results]))


def _create_damping_ratio(loads: LoadSet, mode: physics.Mode) -> Expression:
    expected = compute_damping_ratio(loads.partition.compiled_model.model, mode)
    return loads.table.create_unknown("ζ", "", "damping ratio", expected)


def _solve_damping_ratio(
    ratio: Expression, numerator: Expression, denominator: Expression, working: Working
) -> Result:
    working.solve_equations([Equation.from_sides(ratio * denominator, numerator)])
    remark = "underdamped" if ratio.value < 1 else "overdamped"
    remark = "critically damped" if abs(ratio.value - 1) < CRITICAL_DAMPING_TOLERANCE else remark
    return Result(ratio.symbol, reduce_fraction(numerator, denominator), remark)


def _derive_shapes(
    table: SymbolTable,
    coordinates: Sequence[Symbol],
    frequencies: Sequence[Expression],
    matrices: Sequence[Matrix],
    working: Working,
) -> list[list[Expression]]:
    """Add each mode's amplitude ratios to `working`, and return its shape if the first coordinate moves."""
    entries, shapes = list[Equation | Result](), []
    for number, (frequency, matrix) in enumerate(zip(frequencies, matrices, strict=True), 1):
        shape = [ONE]
        for index, coordinate in enumerate(coordinates[1:], 2):
            unit = {("m", "rad"): "rad/m", ("rad", "m"): "m/rad"}.get(
                (coordinates[0].unit, coordinate.unit), ""
            )
            stem = f"u_{number}" if len(coordinates) == 2 else f"u_{index}{number}"
            shape.append(
                table.create_unknown(stem, unit, t"{coordinate}/{coordinates[0]} at {frequency.symbol}")
            )
        rows = [
            Equation.from_sides(add_all(e * u for e, u in zip(row, shape, strict=True))) for row in matrix
        ]
        selected = select_independent([], rows)
        if not list_undetermined(selected, list_unknowns(rows)):
            try:
                unknowns = Working().solve_equations(selected)
                Working().record_equations(rows, [])
            except DerivationError:  # the first coordinate is a node of this mode
                continue
            working.record_equations(selected, [])
            entries += [*selected * (number == 1 or len(coordinates) == 2), *map(Result, unknowns)]
            shapes.append(shape)
    if entries:
        sentence = (
            "Put each frequency back into the equations of motion to find the ratios of the amplitudes."
        )
        working.steps.append(DraftStep("Mode shapes", sentence, entries))
    return shapes


def compute_determinant(matrix: Matrix) -> Expression:
    """Return the determinant of `matrix`, by cofactors."""
    if not matrix:
        return ONE
    return add_all(
        entry * compute_determinant([row[:index] + row[index + 1 :] for row in matrix[1:]]) * (-1) ** index
        for index, entry in enumerate(matrix[0])
        if entry
    )


def _name_entries(
    loads: LoadSet, matrices: Sequence[Matrix], coordinates: Sequence[Symbol], working: Working
) -> None:
    """Replace each entry of M and K that has several terms by a solved unknown."""
    results = []
    for matrix, letter, units in zip(
        matrices, "mk", (("kg", "kg·m", "kg·m²"), ("N/m", "N", "N·m/rad")), strict=True
    ):
        for i, j in combinations_with_replacement(range(len(matrix)), 2):
            if len(matrix[i][j].terms) > 1:
                unit = units[(coordinates[i].unit == "rad") + (coordinates[j].unit == "rad")]
                entry = loads.table.create_unknown(
                    f"{letter}_{i + 1}{j + 1}", unit, f"entry of {letter.upper()}"
                )
                working.solve_equations([Equation.from_sides(entry, matrix[i][j])])
                results.append(Result(entry.symbol, (matrix[i][j], ONE)))
                matrix[i][j] = matrix[j][i] = entry
    if results:
        working.steps.append(DraftStep("Matrix entries", "Evaluate the longer entries first.", results))


def _compute_frequencies(mass: Matrix, stiffness: Matrix, expected_rad_s: Sequence[float]) -> list[float]:
    """Return the nonzero natural frequencies. Raise DerivationError unless there are as many as expected."""
    m, k = (np.array([[entry.value for entry in row] for row in matrix]) for matrix in (mass, stiffness))
    shift = expected_rad_s[0] ** 2  # makes the pencil invertible where M or K is singular
    try:
        inverses = np.linalg.eigvals(np.linalg.solve(k + shift * m, m)).real * shift
    except np.linalg.LinAlgError:
        raise DerivationError(MISMATCH_MESSAGE) from None
    frequencies = sorted(
        math.sqrt(shift * (1 / inverse - 1)) for inverse in inverses.tolist() if 1e-12 < inverse < 1 - 1e-7
    )
    if len(frequencies) != len(expected_rad_s):
        raise DerivationError(MISMATCH_MESSAGE)
    return frequencies
