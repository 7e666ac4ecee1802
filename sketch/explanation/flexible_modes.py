"""The modes of masses on light, flexible bars, from the flexibility at each mass."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from sketch import physics
from sketch.explanation.balance import create_balance_step
from sketch.explanation.compatibility import select_redundants
from sketch.explanation.context import Context
from sketch.explanation.expressions import ONE, ZERO, DerivationError, Equation, Expression
from sketch.explanation.linearization import MAX_COORDINATE_COUNT
from sketch.explanation.loads import LoadSet
from sketch.explanation.modes import (
    create_frequencies,
    derive_characteristic_roots,
    derive_period,
    derive_single_frequency,
)
from sketch.explanation.strain_energy import StrainEnergy
from sketch.explanation.working import (
    MISMATCH_MESSAGE,
    DraftStep,
    Result,
    Working,
    list_equations,
    list_unknowns,
)
from sketch.physics import Id

MIN_AMPLITUDE = 0.02  # of the largest in a mode; a mass that moves less along an axis has no coordinate there
MAX_DENOMINATOR = 800  # of a tabulated deflection, such as 7 L³ / 768 EI


def derive_flexible_modes(
    context: Context, body_ids: Sequence[Id], modes: Sequence[physics.Mode], working: Working
) -> None:
    """Add to `working` the frequencies of the masses that the flexible bars of `body_ids` carry."""
    loads = context.create_loads(body_ids, modes[0].equilibrium)
    table, partition = loads.table, loads.partition
    coordinates = [
        (body, axis)
        for body in partition.bodies.values()
        for index, axis in enumerate((1 + 0j, 1j))
        if body.mass_kg and any(abs(mode.shape[body.id][index]) > MIN_AMPLITUDE for mode in modes)
    ]
    if not 0 < len(coordinates) <= MAX_COORDINATE_COUNT or any(
        isinstance(b.shape, physics.Bar) for b, _ in coordinates
    ):
        raise DerivationError(
            f"The modes of flexible bars are derived for 1 to {MAX_COORDINATE_COUNT} point masses."
        )
    flexibility = _compute_flexibility(loads, coordinates)
    masses = [loads.get_mass(body) for body, _ in coordinates]
    inverse_squares = np.sort(np.linalg.eigvals(flexibility * [mass.value for mass in masses]).real)[::-1]
    frequencies = create_frequencies(table, modes[: len(coordinates)])
    if inverse_squares[len(frequencies) - 1] <= 0:
        raise DerivationError(MISMATCH_MESSAGE)
    sentence = (
        "A unit force at a mass bends the light bars by m. By virtual work, the flexibility is ∫ m m dx / EI."
    )
    sentence += " The springs add theirs." * bool(loads.springs)
    if len(coordinates) == 1:
        results = _derive_stiffness(loads, float(flexibility[0, 0]), working)
        stiffness = Expression.from_symbol(results[-1].symbol)
        working.steps.append(DraftStep("Equivalent spring", sentence, results))
        results = [
            derive_single_frequency(frequencies[0], stiffness, masses[0], working),
            derive_period(table, frequencies[0], working),
        ]
        working.steps.append(DraftStep("Natural frequency", "The mass vibrates as on that spring.", results))
        return
    names = [
        f"{partition.get_title(body.id)} along {'x' if axis == 1 else 'y'}" for body, axis in coordinates
    ]
    entries = {
        (i, j): table.create_given(
            f"f_{i + 1}{j + 1}", "m/N", float(flexibility[i, j]), f"{names[i]}, per unit force on {names[j]}"
        )
        for i, j in combinations_with_replacement(range(len(coordinates)), 2)
    }
    working.steps.append(
        DraftStep("Flexibility matrix F", sentence, [Result(e.symbol) for e in entries.values()])
    )
    for frequency, inverse_square in zip(frequencies, inverse_squares.tolist(), strict=False):
        frequency.symbol.value = inverse_square**-0.5
    matrices = [
        [
            [
                (ONE if i == j else ZERO) - entries[min(i, j), max(i, j)] * mass * frequency**2
                for j, mass in enumerate(masses)
            ]
            for i in range(len(masses))
        ]
        for frequency in frequencies
    ]
    derive_characteristic_roots(frequencies, matrices, "det(I − ω²FM) = 0", working)


def _compute_flexibility(loads: LoadSet, coordinates: Sequence[tuple[physics.Body, complex]]) -> np.ndarray:
    """Return the displacement at each of `coordinates` under a unit force at each, in m/N."""
    probes = [loads.table.create_unknown("P", "N", "unit force") for _ in coordinates]
    for probe, (body, axis) in zip(probes, coordinates, strict=True):
        loads.add_load(body.id, probe, loads.partition.locate(body.id, body.centre), axis)
    steps = (create_balance_step(loads, body, None, None) for body in loads.partition.free_bodies)
    equations = list_equations([step for step in steps if step])
    unknowns, symbols, count = list_unknowns(equations), [probe.symbol for probe in probes], len(probes)
    indices, states = (
        select_redundants(equations, unknowns, symbols + unknowns)
        if {*symbols} <= {*unknowns}
        else ([], None)
    )
    if states is None or [unknowns[index] for index in indices[:count]] != symbols:
        raise DerivationError("The masses can move without bending the bars, so they have no flexibility.")
    integrals = states.T @ StrainEnergy(loads, unknowns).matrix[:-1, :-1] @ states
    coupling = integrals[count:, :count]  # the redundants take the values that minimize the energy
    return (
        integrals[:count, :count] - coupling.T @ np.linalg.pinv(integrals[count:, count:], 1e-10) @ coupling
    )


def _derive_stiffness(loads: LoadSet, flexibility_m_n: float, working: Working) -> list[Result]:
    """Return the lines that lead to the stiffness: a multiple of EI/L³ for one bar, where that is simple."""
    table, bars = (
        loads.table,
        [b for b in loads.partition.bodies.values() if isinstance(b.shape, physics.Bar)],
    )
    stiffness = table.create_unknown("k_eq", "N/m", "equivalent stiffness", 1 / flexibility_m_n)
    if len(bars) == 1 and not loads.springs and isinstance(bar := bars[0].shape, physics.Bar):
        part_id, length = loads.partition.get_part_id(bars[0].id), loads.partition.get_bar_length(bars[0])
        rigidity = table.get_setting(
            part_id, ("bending_n_m2",), "EI", "N·m²", bar.bending_stiffness_n_m2, "bending stiffness", ""
        )
        exact = flexibility_m_n * rigidity.value / length.value**3
        if math.isclose(ratio := Fraction(exact).limit_denominator(MAX_DENOMINATOR), exact, rel_tol=2e-6):
            formula = rigidity * ratio.denominator, length**3 * ratio.numerator
            working.solve_equations([Equation.from_sides(stiffness * formula[1], formula[0])])
            return [Result(stiffness.symbol, formula)]
    flexibility = table.create_given("f", "m/N", flexibility_m_n, "deflection of the mass per unit force")
    working.solve_equations([Equation.from_sides(stiffness * flexibility, ONE)])
    return [Result(flexibility.symbol), Result(stiffness.symbol, (ONE, flexibility))]
