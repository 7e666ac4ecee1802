"""Small motions about equilibrium: the independent coordinates, and M, C and K from the energies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketch import physics
from sketch.explanation.expressions import ZERO, DerivationError, Equation, Expression, Symbol, add_all
from sketch.explanation.forces import create_force_steps
from sketch.explanation.formulas import solve_in_symbols
from sketch.explanation.free_bodies import Load
from sketch.explanation.harmonic_response import Excitation, find_yoke, list_excitations
from sketch.explanation.kinematics import Kinematics, describe_direction
from sketch.explanation.loads import LoadSet, get_part_id
from sketch.explanation.mobility import Mobility
from sketch.explanation.quadratic_forms import (
    compute_inertia_form,
    compute_spring_form,
    compute_stiffness_form,
)
from sketch.explanation.working import (
    DraftStep,
    Result,
    Working,
    list_equations,
    list_undetermined,
    select_independent,
)

type Matrix = list[list[Expression]]

MAX_COORDINATE_COUNT = 4


@dataclass(frozen=True)
class Forcing:
    """The excitation `amplitude` × sin(`frequency` t), which is a `load` or the motion of a `base`."""

    excitation: Excitation
    amplitude: Expression
    frequency: Expression
    load: Load | None = None
    base: Symbol | None = None


@dataclass(frozen=True)
class LinearSystem:
    """M q̈ + C q̇ + K q = `forces` × sin ωt in the `coordinates` q.

    If `forcing` has a base, each matrix has one more column, for that base's displacement.
    """

    displacements: Kinematics
    coordinates: list[Symbol]
    mass: Matrix
    damping: Matrix
    stiffness: Matrix
    forcing: Forcing | None
    forces: list[Expression]
    relation_steps: list[DraftStep]  # that give the other displacements in the coordinates

    @property
    def columns(self) -> list[Symbol]:
        """The coordinates, and then the displacement of the base if it is shaken."""
        return (
            [*self.coordinates, self.forcing.base] if self.forcing and self.forcing.base else self.coordinates
        )

    def get_square_matrices(self) -> list[Matrix]:
        """Return copies of M, C and K without the column of the base."""
        return [
            [row[: len(matrix)] for row in matrix] for matrix in (self.mass, self.damping, self.stiffness)
        ]


def linearize_loads(loads: LoadSet, working: Working) -> LinearSystem:
    """Return the equations of small motions of `loads`, and add the steps that prepare them to `working`."""
    model = loads.partition.compiled_model.model
    excitations = [e for e in list_excitations(model) if e.body in loads.partition.bodies]
    if len(excitations) > 1:
        raise DerivationError("The response is derived for one harmonic load, and this has several.")
    constraints = [
        constraint
        for constraint in loads.constraints
        if constraint.kind != "friction"
        or any(isinstance(b.shape, physics.Disc) for load in constraint.loads for b in load.body.bodies)
    ]
    sense: tuple[complex, float] = 0j, 0.0
    match excitation := next(iter(excitations), None):
        case physics.Motor():  # the yoke is not in the figure, so the base moves freely
            slider, stroke = find_yoke(model, excitation)
            constraints = [c for c in constraints if c.element not in (excitation, slider)]
            sense = stroke / (abs(stroke) or 1.0), 0.0
        case physics.Force(force_n=force_n):
            sense = complex(*force_n), 0.0
        case physics.Torque(torque_n_m=torque_n_m):
            sense = 0j, torque_n_m
    displacements = Kinematics(Mobility(loads, constraints), "displacement", sense)
    forcing = _create_forcing(displacements, excitation) if excitation else None
    forms = (
        compute_inertia_form(displacements),
        compute_spring_form(displacements, True),
        _resolve_steady_forces(loads, compute_stiffness_form(displacements), working),
    )
    bases = [forcing.base] if forcing and forcing.base else []
    swings = [
        symbol
        for body, motion in displacements.motions.items()
        if body.bar and any(body in bodies for _, bodies, _ in loads.partition.hinges)
        for symbol in motion.components[2].symbols
    ]
    ratios, relation_steps = _express_coordinates(displacements, bases + swings)
    symbols = list(ratios)
    mass, damping, stiffness = (_extract_matrix(form, ratios) for form in forms)
    rows = [
        i for i, symbol in enumerate(symbols) if symbol not in bases and (any(stiffness[i]) or any(mass[i]))
    ]
    rows = [i for i in rows if any(stiffness[i]) or any(mass[i][j] for j in rows if j != i)]
    if not 0 < len(rows) <= MAX_COORDINATE_COUNT:
        raise DerivationError(
            f"The modes are derived for 1 to {MAX_COORDINATE_COUNT} rigid-body coordinates, "
            f"and this has {len(rows)}."
        )
    columns = rows + [symbols.index(base) for base in bases]
    mass, damping, stiffness = (
        [[m[i][j] for j in columns] for i in rows] for m in (mass, damping, stiffness)
    )
    work = (
        forcing.amplitude * displacements.project_motion(forcing.load) if forcing and forcing.load else ZERO
    )
    forces = [
        add_all(work.get_coefficient(s) * ratio for s, ratio in ratios[symbols[i]].items()) for i in rows
    ]
    return LinearSystem(
        displacements, [symbols[i] for i in rows], mass, damping, stiffness, forcing, forces, relation_steps
    )


def _create_forcing(displacements: Kinematics, excitation: Excitation) -> Forcing:
    table, partition, part_id = displacements.table, displacements.partition, get_part_id(excitation)
    rate = excitation.speed_rad_s if isinstance(excitation, physics.Motor) else excitation.frequency_rad_s
    name = table.find_name(part_id, "frequency_rad_s")
    frequency = table.get_setting(part_id, ("frequency_rad_s",), "ω", "rad/s", rate, "frequency", name)
    frequency.symbol.meaning, frequency.symbol.stem = "forcing frequency", "ω_f" if name else "ω"
    frequency.symbol.name = name or "ω"
    if isinstance(excitation, physics.Motor):
        slider, stroke = find_yoke(partition.compiled_model.model, excitation)
        amplitude = table.get_setting(part_id, ("amplitude_m",), "Y", "m", abs(stroke), "amplitude", "")
        body = partition.find_owner(slider.on, 0j)
        if not (body and stroke and (components := [c for c in displacements.motions[body].components if c])):
            raise DerivationError("The shaker does not move anything.")
        base, amplitude.symbol.meaning = components[0].symbol, "amplitude of the base"
        base.stem, base.meaning = "y", f"displacement of the base, {describe_direction(stroke / abs(stroke))}"
        return Forcing(excitation, amplitude, frequency, base=base)
    point = partition.locate(excitation.body, excitation.at)
    body = partition.find_owner(excitation.body, point)
    assert body
    if isinstance(excitation, physics.Force):
        vector, stem, unit, key = complex(*excitation.force_n), "F_0", "N", "force_n"
        load = Load(body, ZERO, point + complex(*excitation.aside_m), vector / (abs(vector) or 1.0))
    else:
        vector, stem, unit, key = complex(excitation.torque_n_m), "M_0", "N·m", "torque_n_m"
        load = Load(body, ZERO, point, couple_sign=1 if vector.real > 0 else -1)
    name = table.find_name(part_id, key, "FPM")
    amplitude = table.get_setting(part_id, (key,), stem, unit, abs(vector), "amplitude", name)
    amplitude.symbol.meaning = "amplitude of the load"
    return Forcing(excitation, amplitude, frequency, replace(load, magnitude=amplitude))


def _resolve_steady_forces(loads: LoadSet, form: Expression, working: Working) -> Expression:
    """Return `form` with formulas for its unsolved forces. If those are long, solve them in `working`."""
    if not (forces := [symbol for symbol in form.symbols if symbol.unit == "N" and math.isnan(symbol.value)]):
        return form
    equations, equilibrium = list_equations(create_force_steps(loads, None, None)), Working()
    independent_equations = select_independent([], equations)
    formulas = solve_in_symbols(independent_equations, equilibrium.solve_equations(equations))
    if all(force in formulas and len(formulas[force][1].terms) == 1 for force in forces):
        for force in forces:
            form = form.substitute(force, formulas[force][0] / formulas[force][1])
        return form
    shown = [Equation(tuple((term, None) for term, _ in e.terms), e.right) for e in equations]
    sentence = "The steady forces resist small displacements, so find them first."
    equilibrium.steps.append(DraftStep("At equilibrium", sentence, [*shown, *map(Result, forces)]))
    working.extend(equilibrium)
    return form


def _express_coordinates(
    displacements: Kinematics, preferred: Sequence[Symbol]
) -> tuple[dict[Symbol, dict[Symbol, Expression]], list[DraftStep]]:
    """Return, for each independent coordinate, the ratio to it of every coordinate, and any step for that."""
    relations = dict(displacements.generate_relations())
    symbols = [
        c.symbol
        for body, motion in sorted(displacements.motions.items(), key=lambda entry: not entry[0].has_mass)
        for c in motion.components
        if c
    ]
    symbols, independent = list(dict.fromkeys((*preferred, *symbols))), list[Symbol]()
    residuals = [equation.residual for equation in select_independent([], relations)]
    while undetermined := list_undetermined(
        [*relations, *(Equation.from_sides(Expression.from_symbol(s)) for s in independent)], symbols
    ):
        independent.append(undetermined[0])
    values = {symbol: Expression.from_symbol(symbol) for symbol in symbols}
    while pivot := next(
        (
            (r, s)
            for r in residuals
            for s in symbols
            if s not in independent and len(r.get_coefficient(s).terms) == 1
        ),
        None,
    ):
        residual, symbol = pivot
        solution = Expression.from_symbol(symbol) - residual / residual.get_coefficient(symbol)
        residuals = [other.substitute(symbol, solution) for other in residuals if other is not residual]
        values = {key: value.substitute(symbol, solution) for key, value in values.items()}
    if any(residuals):
        raise DerivationError("The links' displacements have no short formula in one coordinate.")
    dependent = [symbol for symbol in symbols if symbol not in independent and values[symbol]]
    equations = [Equation.from_sides(Expression.from_symbol(symbol), values[symbol]) for symbol in dependent]
    step = DraftStep(
        "Small displacements", " ".join(dict.fromkeys(relations.values())), equations, symbols=dependent
    )
    ratios = {q: {symbol: value.get_coefficient(q) for symbol, value in values.items()} for q in independent}
    return ratios, [step] * bool(dependent)


def _extract_matrix(form: Expression, ratios: dict[Symbol, dict[Symbol, Expression]]) -> Matrix:
    """Return the symmetric matrix of the quadratic `form` in the independent coordinates of `ratios`."""
    columns = list(ratios.values())
    matrix = [[ZERO] * len(columns) for _ in columns]
    for term in form.list_terms():
        (monomial,) = term.terms
        pair = [f.symbol for f, power in monomial if columns and f.symbol in columns[0] for _ in range(power)]
        if len(pair) == 2:
            coefficient = term / (Expression.from_symbol(pair[0]) * Expression.from_symbol(pair[1]) * 2)
            for i, j in np.ndindex(len(columns), len(columns)):
                matrix[i][j] += coefficient * (
                    columns[i][pair[0]] * columns[j][pair[1]] + columns[i][pair[1]] * columns[j][pair[0]]
                )
    return matrix
