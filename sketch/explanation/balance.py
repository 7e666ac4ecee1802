"""Newton's laws, or the equations of equilibrium, for one free body, with its diagram."""

import math

from recognizer.geometry.planar import compute_cross_product
from sketch import physics
from sketch.explanation.diagrams import AT_REST, create_sum_equation, prepare_diagram
from sketch.explanation.expressions import ZERO, add_all
from sketch.explanation.free_bodies import FreeBody, Load
from sketch.explanation.inertia import get_inertia
from sketch.explanation.kinematics import Kinematics
from sketch.explanation.loads import LoadSet
from sketch.explanation.mobility import (
    can_turn,
)
from sketch.explanation.working import DraftStep, list_unknowns


def _choose_moment_centre(loads: LoadSet, body: FreeBody) -> complex:
    """Return the point of `body` through which the most unknown forces pass."""
    unknown_loads = [load for load in body.loads if load.direction and math.isnan(load.magnitude.value)]

    def count_eliminated(point: complex) -> int:
        arms = (compute_cross_product(load.point - point, load.direction) for load in unknown_loads)
        return sum(abs(arm) < loads.table.length_tolerance_m for arm in arms)

    points = sorted((load.point for load in unknown_loads), key=lambda point: point.real)
    return max([*points, body.origin] if body.bar else [body.origin, *points], key=count_eliminated)


def is_axle_wheel(loads: LoadSet, body: FreeBody) -> bool:
    """Return whether `body` is a wheel on a fixed central axle, whose reaction is of no interest."""
    return (
        body.is_pivoted
        and all(
            isinstance(member.shape, physics.Disc)
            and loads.table.is_coincident(complex(*member.centre), body.origin)
            for member in body.bodies
        )
        and bool(body.bodies)
    )


def create_balance_step(
    loads: LoadSet, body: FreeBody, velocities: Kinematics | None, accelerations: Kinematics | None
) -> DraftStep | None:
    """Return the free body and equations of `body`, or None if they say nothing about an unknown."""
    table, partition = loads.table, loads.partition
    if accelerations and body.is_pivoted and not body.bodies and len(body.loads) == 3:
        return None  # the fixed end of one member, whose reaction is that member's force
    motion = accelerations.motions[body] if accelerations else AT_REST
    is_whirling = bool(velocities and velocities.motions[body].components[2] and body.bar)
    is_moving = body.has_mass and (any(motion.components) or is_whirling)
    masses = [
        Load(
            body,
            loads.get_mass(member),
            partition.locate(member.id, member.centre),
            name=f"the centre of {partition.get_title(member.id)}",
        )
        for member in body.bodies
        if member.mass_kg and accelerations
    ]
    equations, centre, centre_name = [], body.origin, ""
    if can_turn(loads, body):
        centre = body.origin if is_moving else _choose_moment_centre(loads, body)
        is_centre_of_mass = centre == body.origin and not body.is_pivoted and body.has_mass
        centre_name = "G" if is_centre_of_mass else table.get_point_name(centre)
        sign, (x, y, alpha) = motion.signs[2], motion.components
        right = alpha * get_inertia(loads, body) if alpha else ZERO
        for mass in masses:
            for component, direction in (x, body.axis), (y, 1j * body.axis):
                if component:
                    right += (
                        mass.magnitude
                        * component
                        * partition.compute_projection(mass, centre, -1j * direction)
                    )
        terms = [load.magnitude * partition.compute_moment(load, centre) * sign for load in body.loads]
        equations.append(create_sum_equation(body, terms, right * sign, "M", centre_name))
    for index in () if is_axle_wheel(loads, body) else (0, 1):
        sign, right = motion.signs[index], ZERO
        for mass in masses:
            probe = Load(body, ZERO, mass.point, body.axis * 1j**index, name=mass.name)
            acceleration = add_all(k.project_motion(probe) for k in (accelerations,) if k)
            right += mass.magnitude * (
                acceleration + (velocities.compute_centripetal_term(probe) if velocities else ZERO)
            )
        terms = [
            load.magnitude
            * table.dimensions.resolve_direction(load.direction, body.axis, load.name)[index]
            * sign
            if load.direction
            else ZERO
            for load in body.loads
        ]
        equations.insert(index, create_sum_equation(body, terms, right * sign, "F", "xy"[index]))
    if not (equations := [equation for equation in equations if list_unknowns([equation])]):
        return None
    if is_moving or any(equation.right for equation in equations):
        sentence = "Apply Newton's second law, with the positive senses along the acceleration."
    else:
        sentence = (
            "It has no mass, so its loads balance." if any(motion.components) else "It is in equilibrium."
        )
    if not body.bodies:
        sentence = "The forces on the pin balance. Each member is assumed to be in tension."
    if any(load.body is body for spring in loads.springs if not spring.magnitude for load in spring.loads):
        sentence += " A relaxed spring, or a damper at rest, exerts no force."
    if not any(equation.label and equation.label[1].startswith("ΣM") for equation in equations):
        centre_name = ""
    if centre_name:
        sense = "anticlockwise" if motion.signs[2] > 0 else "clockwise"
        sentence += f" Take moments about {centre_name}, {sense} positive."
    create_diagram = prepare_diagram(table, body, motion, {centre_name: centre})
    symbols = [
        s for e in (*(load.magnitude for load in body.loads), *motion.components[:2]) for s in e.symbols
    ]
    return DraftStep(f"Free body: {body.title}", sentence, equations, create_diagram, diagram_symbols=symbols)
