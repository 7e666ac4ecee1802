"""A solved truss presented by the method of joints, and by the method of sections."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from recognizer.geometry.planar import are_segments_crossing, compute_cross_product, intersect_lines
from sketch.explanation.diagrams import create_sum_equation, prepare_diagram
from sketch.explanation.dimensions import ANGLE_TOLERANCE_RAD, Span
from sketch.explanation.expressions import ZERO, DerivationError, Equation, Symbol
from sketch.explanation.free_bodies import FreeBody, Interaction, Load, find_groups
from sketch.explanation.loads import LoadSet
from sketch.explanation.working import DraftStep, Result, Working, list_equations


def is_truss(loads: LoadSet) -> bool:
    """Return whether `loads` act only on the joints of two-force members."""
    return not any(body.bodies for body in loads.partition.free_bodies)


def list_members(loads: LoadSet) -> dict[Symbol, Interaction]:
    """Return the two-force members of `loads`, by the symbol of their force."""
    return {c.magnitude.symbol: c for c in loads.constraints if c.kind == "member"}


def describe_member_force(tension_n: float) -> str:
    """Return the usual word for the axial force `tension_n`."""
    return "tension" if tension_n > 0 else "compression" if tension_n else "zero-force member"


def arrange_joint_steps(
    loads: LoadSet, joint_steps: Sequence[DraftStep], working: Working
) -> list[DraftStep]:
    """Return the solved `joint_steps` in an order that lets each be solved in turn, with its results.

    The whole truss comes first if that gives the reactions. Its equations are recorded in `working`.
    """
    members, remaining = list_members(loads), list(joint_steps)
    whole = _create_whole_step(loads)
    if _is_solvable(whole, _list_new_unknowns(whole, set())):
        working.record_equations(list_equations([whole]), [])
        remaining.insert(0, whole)
    steps, known = [], set[Symbol]()
    while remaining:
        candidates = [(step, _list_new_unknowns(step, known)) for step in remaining]
        step, unknowns = next((entry for entry in candidates if _is_solvable(*entry)), None) or min(
            candidates, key=lambda entry: (not entry[1], len(entry[1]))
        )
        remaining.remove(step)
        if _is_solvable(step, unknowns):
            known.update(unknowns)
            results = [Result(s, remark=describe_member_force(s.value) * (s in members)) for s in unknowns]
            step = replace(step, entries=[*step.entries, *results])
        elif not unknowns:
            step = replace(step, sentence="These forces are all known by now, so this is a check.")
        steps.append(step)
    return steps


def _list_new_unknowns(step: DraftStep, known: set[Symbol]) -> list[Symbol]:
    symbols = {symbol for equation in list_equations([step]) for symbol in equation.residual.symbols}
    return sorted(
        (symbol for symbol in symbols - known if symbol.is_unknown), key=lambda symbol: symbol.index
    )


def _is_solvable(step: DraftStep, unknowns: Sequence[Symbol]) -> bool:
    rows = [[e.residual.get_coefficient(symbol).value for symbol in unknowns] for e in list_equations([step])]
    return bool(unknowns) and np.linalg.matrix_rank(np.array(rows), rtol=1e-6) == len(unknowns)


class _TrussPart:
    """The `joints` of a truss and the members between them, as one free body."""

    def __init__(self, loads: LoadSet, joints: Collection[FreeBody], title: str) -> None:
        self._partition, self._table = loads.partition, loads.table
        self.body = FreeBody(title, [], next(iter(joints)).origin)
        internal_loads = {
            load
            for c in loads.constraints
            if sum(load.body in joints for load in c.loads) > 1
            for load in c.loads
        }
        self.body.loads += [
            replace(load, body=self.body)
            for joint in joints
            for load in joint.loads
            if load not in internal_loads
        ]
        self._part_ids = [
            self._partition.get_part_id(member_id)
            for member_id, ends in self._partition.members.items()
            if all(self._partition.find_owner(member_id, end) in joints for end in ends)
        ]
        self._points = {self._table.get_point_name(joint.origin): joint.origin for joint in joints}

    def sum_moments(self, centre: complex) -> Equation:
        """Return the balance of the anticlockwise moments about `centre`."""
        self._points[name := self._table.get_point_name(centre)] = centre
        terms = [load.magnitude * self._partition.compute_moment(load, centre) for load in self.body.loads]
        return create_sum_equation(self.body, terms, ZERO, "M", name)

    def sum_forces(self, direction: complex) -> Equation:
        """Return the balance of the forces along the unit `direction`."""
        is_vertical, is_horizontal = (abs(c) < ANGLE_TOLERANCE_RAD for c in (direction.real, direction.imag))
        axis, index = (1, int(is_vertical)) if is_vertical or is_horizontal else (direction, 0)
        terms = [
            load.magnitude
            * self._table.dimensions.resolve_direction(load.direction, axis, load.name, "n")[index]
            for load in self.body.loads
        ]
        return create_sum_equation(self.body, terms, ZERO, "F", "y" if is_vertical else "nx"[is_horizontal])

    def create_step(self, sentence: str, entries: Sequence[Equation | Result]) -> DraftStep:
        """Return the step that shows this free body with `entries`."""
        create_diagram = prepare_diagram(self._table, self.body, points=self._points, part_ids=self._part_ids)
        symbols = [symbol for load in self.body.loads for symbol in load.magnitude.symbols]
        return DraftStep(
            f"Free body: {self.body.title}", sentence, entries, create_diagram, diagram_symbols=symbols
        )


def _create_whole_step(loads: LoadSet) -> DraftStep:
    part = _TrussPart(loads, loads.partition.free_bodies, "whole truss")
    points = [load.point for load in part.body.loads if any(s.is_unknown for s in load.magnitude.symbols)]
    centre = max(points, key=points.count, default=part.body.origin)
    equations = [part.sum_moments(centre), part.sum_forces(1), part.sum_forces(1j)]
    sentence = "The whole truss gives the reactions. Moments are positive anticlockwise."
    return part.create_step(sentence, [equation for equation in equations if equation.terms])


def list_cut_members(loads: LoadSet, cut: Span) -> list[Interaction]:
    """Return the members of `loads` that the segment `cut` crosses."""
    return [
        member for member in list_members(loads).values() if are_segments_crossing(*member.spans[0][2], *cut)
    ]


def derive_section(loads: LoadSet, cut: Span, working: Working) -> None:
    """Add to `working` the equilibrium of one side of `cut` through the solved truss `loads`."""
    cut_members = list_cut_members(loads, cut)
    pairs = [(m.loads[0].body, m.loads[1].body) for m in list_members(loads).values() if m not in cut_members]
    sides = find_groups(loads.partition.free_bodies, pairs)
    if len(sides) != 2 or any(
        (m.loads[0].body in sides[0]) == (m.loads[1].body in sides[0]) for m in cut_members
    ):
        raise DerivationError("A section must cut the truss into two pieces. Draw it right through.")
    parts = [(_TrussPart(loads, side, "section"), side) for side in sides]
    part, side = min(parts, key=lambda entry: (len(entry[0].body.loads), len(entry[1])))
    forces = [load for member in cut_members for load in member.loads if load.body in side]
    joints = [joint.origin for joint in loads.partition.free_bodies]
    equations: dict[Load, Equation] = {}
    for force in forces:
        if equation := _isolate_force(loads, part, force, [f for f in forces if f is not force], joints):
            equations[force] = equation
    unsolved = [force for force in forces if force not in equations]
    if len(unsolved) == 1:
        direction = unsolved[0].direction
        equations[unsolved[0]] = part.sum_forces(1 if abs(direction.real) > 0.95 else 1j)
    elif len(forces) == 3:
        for force in unsolved:
            others = [other for other in forces if other is not force]
            if equation := _isolate_force(loads, part, force, others, _list_intersections(*others)):
                equations[force] = equation
    names = ", ".join(member.title.split()[-1] for member in cut_members)
    if not equations:
        raise DerivationError(f"No equation isolates one of {names}. Cut three members that do not all meet.")
    working.record_equations(list(equations.values()), [])
    entries: list[Equation | Result] = []
    for force, equation in equations.items():
        entries += [
            equation,
            Result(force.magnitude.symbol, remark=describe_member_force(force.magnitude.value)),
        ]
    sentence = (
        f"Cut {names}, and assume tension in each. Choose each equation to leave one unknown. "
        "Moments are positive anticlockwise."
    )
    working.steps.append(part.create_step(sentence, entries))


def _list_intersections(first: Load, second: Load) -> list[complex]:
    if abs(compute_cross_product(first.direction, second.direction)) < ANGLE_TOLERANCE_RAD:
        return []
    return [
        intersect_lines(
            (first.point, first.point + first.direction), (second.point, second.point + second.direction)
        )
    ]


def _isolate_force(
    loads: LoadSet, part: _TrussPart, force: Load, others: Sequence[Load], centres: Sequence[complex]
) -> Equation | None:
    """Return the equation of `part` that has `force` and none of `others`, with moments about `centres`."""

    def is_parallel(load: Load, direction: complex) -> bool:
        return abs(compute_cross_product(load.direction, direction)) < ANGLE_TOLERANCE_RAD

    def has_moment(load: Load, centre: complex) -> bool:
        return (
            abs(compute_cross_product(load.point - centre, load.direction)) > loads.table.length_tolerance_m
        )

    direction = others[0].direction if others else 1j * force.direction
    if all(is_parallel(other, direction) for other in others) and not is_parallel(force, direction):
        return part.sum_forces(1j * direction)
    for centre in centres:
        if has_moment(force, centre) and not any(has_moment(other, centre) for other in others):
            return part.sum_moments(centre)
    return None
