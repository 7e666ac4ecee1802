"""The velocities and accelerations of a linkage or a transmission, from the motion of its drivers."""

from collections.abc import Iterator, Sequence

import numpy as np

from sketch import physics
from sketch.explanation.expressions import ONE, Equation, Expression, Symbol
from sketch.explanation.kinematics import Kinematics, create_relation_step
from sketch.explanation.linkages import LinkageAnalysis, is_linkage
from sketch.explanation.loads import get_part_id
from sketch.explanation.mobility import (
    Mobility,
)
from sketch.explanation.working import (
    DraftStep,
    Result,
    Working,
    list_undetermined,
    select_independent,
)


def select_drivers(velocities: Kinematics, relations: Sequence[Equation]) -> Iterator[Symbol]:
    """Yield independent velocities, those of motors and launches first. The caller must give each a value."""
    symbols = []
    for element in sorted(velocities.partition.elements, key=lambda e: not isinstance(e, physics.Motor)):
        if isinstance(element, physics.Motor | physics.Launch):
            body = velocities.partition.find_owner(element.body, 0j)
            components = velocities.motions[body].components if body else ()
            is_spin = isinstance(element, physics.Motor) or element.spin_rad_s
            for component in filter(None, components[::-1] if is_spin else components):
                key = "speed_rad_s" if component.symbol.unit == "rad/s" else "speed_m_s"
                component.symbol.name = component.symbol.name or velocities.table.find_name(
                    get_part_id(element), key
                )
                symbols.append(component.symbol)
                part = velocities.table.mechanism.parts_by_id.get(get_part_id(element) or 0)
                is_motor = isinstance(element, physics.Motor)
                component.symbol.is_assumed = bool(
                    is_motor and part and key not in {**part.assumed, **part.typed}
                )
    symbols = list(dict.fromkeys((*symbols, *velocities.symbols)))
    while undetermined := list_undetermined(relations, [s for s in symbols if np.isnan(s.value)]):
        yield undetermined[0]


def derive_velocities(mobility: Mobility, working: Working) -> Kinematics:
    """Return the solved velocities, and add to `working` those that follow from the given ones."""
    velocities = Kinematics(mobility, "velocity")
    relations = dict(velocities.generate_relations())
    for symbol in select_drivers(velocities, list(relations)):
        symbol.value, symbol.is_unknown = symbol.expected or 0.0, False
    if not (selected := select_independent([], relations)):
        return velocities
    loops, formulas = velocities.eliminate_link_centres(selected)
    for symbol, formula in formulas.items():
        velocities.substitute_coordinate(symbol, formula)
    if loops:
        results = [Result(symbol) for symbol in working.solve_equations(loops)]
        linkage = LinkageAnalysis(velocities, working) if is_linkage(velocities.partition) else None
        results += linkage.derive_crank_speeds() if linkage else []
        working.steps.append(create_relation_step("Velocities", velocities, relations, loops))
        working.steps.append(
            DraftStep("Solve for the velocities", "Each is positive in the sense stated.", results)
        )
        if linkage:
            linkage.add_constructions()
    return velocities


def derive_accelerations(velocities: Kinematics, accelerations: Kinematics, working: Working) -> bool:
    """Add `accelerations` to `working` if the drivers alone determine them, and return whether they do."""
    relations = dict(accelerations.generate_relations(velocities))
    if list_undetermined(list(relations), accelerations.symbols):
        return False
    loops, formulas = accelerations.eliminate_link_centres(select_independent([], relations))
    results = [Result(symbol) for symbol in working.solve_equations(loops)]
    working.solve_equations([Equation.from_sides(Expression.from_symbol(s), f) for s, f in formulas.items()])
    results += [Result(symbol, (formula, ONE)) for symbol, formula in formulas.items()]
    if loops:
        working.steps.append(create_relation_step("Accelerations", accelerations, relations, loops))
    if results:
        sentence = "Each is positive in the sense stated." + " A link's is that of its centre." * bool(
            formulas
        )
        working.steps.append(DraftStep("Solve for the accelerations", sentence, results))
    return True
