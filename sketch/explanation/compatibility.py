"""The equations that determine redundant forces, by the method of virtual work."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from sketch.explanation.beams import format_polynomial
from sketch.explanation.expressions import ZERO, Equation, Expression, Symbol, add_all
from sketch.explanation.loads import LoadSet
from sketch.explanation.notation import convert_to_latex
from sketch.explanation.steps import Line
from sketch.explanation.strain_energy import StrainEnergy
from sketch.explanation.trusses import is_truss, list_members
from sketch.explanation.working import (
    DraftStep,
    Result,
    compute_null_basis,
    compute_particular_solution,
    list_undetermined,
    list_unknowns,
    select_independent,
)
from sketch.mechanism.units import format_name, format_number, get_display_unit

MIN_FLEXIBILITY_RATIO = 1e-5  # of L³/EI; a redundant that bends nothing is left undetermined


def select_redundants(
    equations: Sequence[Equation], unknowns: Sequence[Symbol], candidates: Sequence[Symbol]
) -> tuple[list[int], NDArray[np.float64]]:
    """Return the indices in `unknowns` of the first sufficient `candidates`, and the unit state of each.

    A unit state is a column: the `unknowns` in equilibrium with that redundant at 1 and the others at 0.
    """
    basis, indices = compute_null_basis(equations, unknowns), list[int]()
    for index in map(unknowns.index, candidates):
        if basis.size and np.linalg.matrix_rank(basis[[*indices, index]], 1e-7) > len(indices):
            indices.append(index)
    return indices, basis @ np.linalg.inv(basis[indices])


def create_truss_compatibility(loads: LoadSet, equations: Sequence[Equation]) -> list[DraftStep]:
    """Return the step with Σ n F L = 0 for each redundant of a truss whose members have equal EA."""
    if not is_truss(loads):
        return []
    table, unknowns, members = loads.table, list_unknowns(equations), list_members(loads)
    indices, states = select_redundants(equations, unknowns, sorted(unknowns, key=lambda s: s not in members))
    factors, compatibility = list[Equation | Result](), []
    for index, forces in zip(indices, states.T.tolist(), strict=True):
        terms = []
        for symbol, unit_force in zip(unknowns, forces, strict=True):
            if (member := members.get(symbol)) and abs(unit_force) > 1e-7:
                factor = ZERO + round(unit_force)
                if not math.isclose(abs(unit_force), 1):
                    meaning = t"force in {member.title} per unit of {unknowns[index]}"
                    factor = table.create_given("n", "", unit_force, meaning)
                    factor.symbol.subscript = member.title.split()[-1]
                    factors.append(Result(factor.symbol))
                span = member.spans[0][2]
                length = table.dimensions.get_length(
                    abs(span[1] - span[0]), f"length of {member.title}", "L", span=span
                )
                length.symbol.subscript = length.symbol.subscript or member.title.split()[-1]
                terms.append(factor * member.magnitude * length)
        compatibility.append(Equation.from_sides(add_all(terms)))
    sentence = (
        "The members must still fit together. "
        "By virtual work, with the same EA for all, Σ n F L = 0 for each redundant."
    )
    return [DraftStep("Compatibility", sentence, factors + compatibility)]


def create_frame_compatibility(loads: LoadSet, equations: Sequence[Equation]) -> list[DraftStep]:
    """Return the steps of the force method for the redundants that bend the bars of `loads`."""
    table, unknowns = loads.table, list_unknowns(equations)
    if not any(body.bar for body in loads.partition.free_bodies):
        return []
    energy = StrainEnergy(loads, unknowns)
    springs = {symbol for spring in loads.springs for symbol in spring.magnitude.symbols}
    members = list_members(loads)
    candidates = sorted(unknowns, key=lambda s: (s not in springs, s not in members, -s.index))
    indices, states = select_redundants(equations, unknowns, candidates)
    particular = compute_particular_solution(equations, unknowns)
    # The columns are the primary structure under the loads, and then under each unit redundant.
    cases = np.column_stack(
        (np.append(particular - states @ particular[indices], 1.0), np.pad(states, ((0, 1), (0, 0))))
    )
    integrals = energy.bending_stiffnesses[0] * cases.T @ energy.matrix @ cases
    length_m = max(segment.interval_m[1] for segment in energy.segments)
    columns = [0] + [
        column
        for column, index in enumerate(indices, 1)
        if integrals[column, column]
        > MIN_FLEXIBILITY_RATIO * length_m ** (3 if unknowns[index].unit == "N" else 1)
    ]
    if not (redundants := [unknowns[indices[column - 1]] for column in columns[1:]]):
        return []
    integrals, cases = integrals[np.ix_(columns, columns)], cases[:, columns]
    coefficients: dict[tuple[int, int], Expression] = {}
    for i, j in combinations_with_replacement(range(len(columns)), 2):
        if j and abs(integrals[i, j]) > 1e-6 * math.sqrt(integrals[i, i] * integrals[j, j]):
            power = 1 + sum(index == 0 or redundants[index - 1].unit == "N" for index in (i, j))
            unit = "N·" * (i == 0) + ("m", "m²", "m³")[power - 1]
            meaning = t"EI times the displacement along {redundants[j - 1]}, "
            meaning += t"for a unit {redundants[i - 1]}" if i else t"under the loads"
            stem = f"f_{i}{j}" if i else f"Δ_{j}"
            coefficients[i, j] = coefficients[j, i] = table.create_given(
                stem, unit, float(integrals[i, j]), meaning
            )
    forces = [ZERO + 1, *map(Expression.from_symbol, redundants)]
    compatibility = [
        Equation.from_sides(add_all(coefficients.get((i, j), ZERO) * force for i, force in enumerate(forces)))
        for j in range(1, len(forces))
    ]
    sentence = t"Release "
    for index, symbol in enumerate(redundants):
        sentence += t"{', ' * bool(index)}{symbol}"
    length_unit, force_unit = (
        get_display_unit(unit, table.mechanism.unit_system).symbol for unit in ("m", "N")
    )
    sentence += (
        t" to leave a determinate structure. M is its bending moment under the loads, and m that for a unit "
        t"redundant, in {force_unit} and {length_unit}."
    )
    results = [Result(symbol) for symbol in dict.fromkeys(c.symbol for c in coefficients.values())]
    method = "By virtual work, Δ = ∫ M m dx and f = ∫ m m dx. The redundants must close each gap."
    if len(set(energy.bending_stiffnesses)) > 1:
        title = loads.partition.get_title(energy.segments[0].body_id)
        method += f" EI is that of {title}, and the other bars count in inverse proportion to theirs."
    method += " A spring adds EI/k times the product of its forces." * bool(springs)
    return [
        DraftStep(
            "Primary structure", sentence, list(_generate_moment_lines(loads, energy, cases, redundants))
        ),
        DraftStep("Compatibility", method, [*results, *compatibility]),
    ]


def _generate_moment_lines(
    loads: LoadSet, energy: StrainEnergy, cases: NDArray[np.float64], redundants: Sequence[Symbol]
) -> Iterator[Line]:
    """Yield the bending moment of each segment of `energy` in `cases`: the loads, then unit `redundants`."""
    unit_system = loads.table.mechanism.unit_system
    length_size, force_size = (get_display_unit(unit, unit_system).size for unit in ("m", "N"))
    moments = [segment.moments @ cases for segment in energy.segments]
    peaks = np.abs(np.vstack(moments)).max(axis=0)
    names = ["M", *(["m"] if cases.shape[1] == 2 else (f"m_{index}" for index in range(1, cases.shape[1])))]
    sizes = [force_size * length_size] + [length_size if symbol.unit == "N" else 1.0 for symbol in redundants]
    for segment, values in zip(energy.segments, moments, strict=True):
        low, high = (station_m / length_size for station_m in segment.interval_m)
        formulas = [
            (
                name,
                format_polynomial(
                    Polynomial.fit(segment.stations_m / length_size, column / size, 3).convert(),
                    high,
                    peak / size,
                ),
            )
            for name, column, size, peak in zip(names, values.T, sizes, peaks, strict=True)
        ]
        interval = f"{format_number(low)} < x < {format_number(high)}"
        remark = (
            f"{loads.partition.get_title(segment.body_id)}, from {loads.table.get_point_name(segment.start)}"
        )
        latex = ",\\quad ".join(f"{name} = {formula}" for name, formula in formulas)
        text = ",  ".join(f"{format_name(name)} = {formula}" for name, formula in formulas)
        yield Line(
            rf"{interval}:\quad {convert_to_latex(latex)}\quad\text{{({remark})}}",
            f"{interval}:  {text}  ({remark})",
        )


def create_unloaded_steps(loads: LoadSet, equations: Sequence[Equation]) -> list[DraftStep]:
    """Return the step that sets to zero the redundant forces that no load calls on."""
    candidates = [
        Equation.from_sides(Expression.from_symbol(symbol))
        for symbol in reversed(list_undetermined(equations, list_unknowns(equations)))
        if symbol.expected is not None and abs(symbol.expected) <= 1e3 * loads.min_force_n
    ]
    if not (selected := select_independent(equations, candidates)):
        return []
    if loads.unknown_loads:
        return [DraftStep("About to move", "A contact that is about to open carries no force.", selected)]
    sentence = "No load strains the structure along these redundant forces, so they are zero."
    return [DraftStep("Unloaded redundants", sentence, selected)]
