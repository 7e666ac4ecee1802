"""Statics and dynamics at one instant: free bodies, relations, compatibility and the solution."""

import math
from collections.abc import Iterator, Sequence

from sketch.explanation.balance import create_balance_step
from sketch.explanation.beams import create_beam_compatibility
from sketch.explanation.compatibility import (
    create_frame_compatibility,
    create_truss_compatibility,
    create_unloaded_steps,
)
from sketch.explanation.expressions import ONE, Equation, Symbol
from sketch.explanation.formulas import solve_in_symbols
from sketch.explanation.kinematics import Kinematics, create_relation_step
from sketch.explanation.loads import LoadSet
from sketch.explanation.steps import Line
from sketch.explanation.trusses import arrange_joint_steps, describe_member_force, is_truss, list_members
from sketch.explanation.working import (
    DraftStep,
    Result,
    Working,
    compute_null_basis,
    list_equations,
    list_undetermined,
    list_unknowns,
    select_independent,
)


def create_force_steps(
    loads: LoadSet, velocities: Kinematics | None, accelerations: Kinematics | None
) -> list[DraftStep]:
    """Return the steps whose equations determine the forces of `loads`, and its `accelerations` if any."""
    is_loaded = any(abs(complex(*f.force_n)) + abs(f.torque_n_m) > 1e-9 for f in loads.partition.forces)
    candidates = (
        create_balance_step(loads, body, velocities, accelerations)
        for body in loads.partition.free_bodies
        if is_loaded
    )
    steps = [step for step in candidates if step]
    steps = steps if accelerations else _order_steps(steps)
    if accelerations:
        relations = dict(accelerations.generate_relations(velocities))
        if selected := select_independent(list_equations(steps), relations):
            steps.append(create_relation_step("Relate the accelerations", accelerations, relations, selected))
    if friction_laws := select_independent(list_equations(steps), loads.friction_laws):
        sentence = "A contact that slips, or is about to, has its limiting friction."
        steps.append(DraftStep("Friction", sentence, friction_laws))
    if is_loaded and not accelerations and (determinacy := _create_determinacy_step(loads, steps)):
        steps.insert(0, determinacy)
    methods = (create_beam_compatibility, create_truss_compatibility, create_frame_compatibility)
    for create_steps in (*(() if accelerations else methods), create_unloaded_steps):
        equations = list_equations(steps)
        if list_undetermined(equations, list_unknowns(equations)):
            steps += create_steps(loads, equations)
    return steps


def _order_steps(steps: list[DraftStep]) -> list[DraftStep]:
    """Return `steps` so that each introduces as few unknowns as possible, as in the method of joints."""
    unknowns = [set(list_unknowns(list_equations([step]))) for step in steps]
    remaining, ordered, known = list(range(len(steps))), [], set[Symbol]()
    while remaining:
        index = min(remaining, key=lambda i: max(len(unknowns[i] - known) - len(steps[i].entries), 0))
        remaining.remove(index)
        ordered.append(steps[index])
        known |= unknowns[index]
    return ordered


def _create_determinacy_step(loads: LoadSet, steps: Sequence[DraftStep]) -> DraftStep | None:
    partition, equations = loads.partition, list_equations(steps)
    if not (partition.members or any(body.bar for body in partition.free_bodies)) or not equations:
        return None
    unknowns = list_unknowns(equations)
    degree = compute_null_basis(equations, unknowns).shape[1]
    verdict = f"statically indeterminate to degree {degree}" if degree else "statically determinate"
    counts = f"There are {len(unknowns)} unknowns and {len(unknowns) - degree} independent equations"
    if is_truss(loads):
        member_count, joint_count = len(partition.members), len(partition.free_bodies)
        counts = (
            f"With m = {member_count} members, r = {len(unknowns) - member_count} reactions and "
            f"j = {joint_count} "
            f"joints, there are m + r = {len(unknowns)} unknowns and 2j = {2 * joint_count} equations"
        )
    return DraftStep("Determinacy", f"{counts}, so it is {verdict}.")


def derive_forces(
    loads: LoadSet, velocities: Kinematics | None, accelerations: Kinematics | None, working: Working
) -> None:
    """Add to `working` the equations and the solution for the forces of `loads` and its `accelerations`."""
    steps = create_force_steps(loads, velocities, accelerations)
    if not (equations := list_equations(steps)):
        return
    independent_equations, members = select_independent([], equations), list_members(loads)
    unknowns = working.solve_equations(equations)
    formulas = solve_in_symbols(independent_equations, unknowns)
    results = [
        Result(
            symbol,
            formulas.get(symbol),
            describe_member_force(symbol.value)
            * (symbol in members and bool(symbol.value or not accelerations)),
        )
        for symbol in sorted(unknowns, key=lambda symbol: symbol.unit not in ("m/s²", "rad/s²"))
    ]
    heading, sentence = "Solve", "Solve the equations together."
    if is_truss(loads) and not accelerations and all(step.create_diagram for step in steps[1:]):
        steps[1:] = arrange_joint_steps(loads, steps[1:], working)
        heading, sentence = "All the forces", "Tension is positive."
    if any(symbol.value < 0 and symbol not in members for symbol in unknowns):
        sentence += " A negative value acts opposite to its arrow."
    entries: list[Result | Line] = [*results]
    if is_truss(loads) and (
        unloaded := sorted(m.title.split()[-1] for s, m in members.items() if not s.value)
    ):
        names = ", ".join(unloaded)
        entries.append(
            Line(rf"\text{{Zero-force members: {names}}}", f"Zero-force members: {names}", is_result=True)
        )
    working.steps += [*steps, DraftStep(heading, sentence, entries)]
    if consequences := list(_derive_consequences(loads, accelerations, working)):
        working.steps.append(DraftStep("It follows that", "Combine the results.", consequences))


def _derive_consequences(
    loads: LoadSet, accelerations: Kinematics | None, working: Working
) -> Iterator[Result]:
    """Yield the resultants of solved components, and the least coefficients of friction."""
    table = loads.table
    pairs = [(f"R_{letter}", "N", f"resultant force at {letter}", x, y) for letter, x, y in loads.force_pairs]
    for body, motion in accelerations.motions.items() if accelerations else ():
        pairs.append(
            (
                "a",
                "m/s²",
                f"magnitude of the acceleration of {table.find_point_name(body.origin) or body.title}",
                *motion.components[:2],
            )
        )
    for stem, unit, meaning, x, y in pairs:
        if abs(x.value) > 0 and abs(y.value) > 0:
            resultant = table.create_unknown(stem, unit, meaning)
            resultant.symbol.value = math.hypot(x.value, y.value)
            working.record_equations([Equation.from_sides(resultant**2, x**2 + y**2)], [])
            yield Result(resultant.symbol, (x**2 + y**2, ONE), is_root=True)
    for friction, normal in loads.stuck_contacts:
        if normal.value > 0 and friction.value > 0:
            coefficient = table.create_unknown(
                "μ_min", "", "least coefficient of friction that prevents slip"
            )
            working.solve_equations([Equation.from_sides(coefficient, friction / normal)])
            yield Result(coefficient.symbol, (friction, normal))
