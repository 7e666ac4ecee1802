"""Work and energy between release and a later instant, and momentum across an impact."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sketch import physics
from sketch.explanation.expressions import ZERO, DerivationError, Equation, Expression, add_all
from sketch.explanation.instants import Event
from sketch.explanation.kinematics import Kinematics, describe_direction
from sketch.explanation.loads import LoadSet
from sketch.explanation.mobility import (
    Mobility,
)
from sketch.explanation.quadratic_forms import compute_inertia_form
from sketch.explanation.velocities import select_drivers
from sketch.explanation.working import MISMATCH_MESSAGE, DraftStep, Result, Working, select_independent

MIN_DISTANCE_M = 1e-4
REST_SPEED_RATIO = 1e-3  # of the mean speed since release


class _WorkTerms:
    """The work of the loads of `initial` until the instant of `final`, and the distances that it involves."""

    def __init__(self, initial: LoadSet, final: LoadSet) -> None:
        self._initial, self._final, self._table = initial, final, initial.table
        self.distances: list[Expression] = []
        self.total = add_all((*self._generate_load_work(), *self._generate_spring_work()))

    def _get_distance(self, distance_m: float, stem: str, meaning: str) -> Expression:
        if abs(distance_m) < MIN_DISTANCE_M:
            return ZERO
        matches = (d for d in self.distances if math.isclose(d.value, abs(distance_m), rel_tol=1e-5))
        if not (distance := next(matches, ZERO)):
            distance = self._table.create_given(stem, "m", abs(distance_m), meaning)
            self.distances.append(distance)
        return distance if distance_m > 0 else -distance

    def _generate_load_work(self) -> Iterator[Expression]:
        initial, poses = self._initial, self._final.snapshot.poses
        workless = {load for entry in (*initial.constraints, *initial.springs) for load in entry.loads}
        for body in initial.partition.free_bodies:
            loads = [load for load in body.loads if load not in workless]
            for load in loads:
                if not (body.bodies and (load.is_material or load.weight_of)):
                    raise DerivationError("The work of a load on a rim or a joint is not derived.")
                pose = poses[body.bodies[0].id if load.weight_of is None else load.weight_of]
                shift = complex(*pose.transform_point((load.point.real, load.point.imag))) - load.point
                if all(other.weight_of is not None for other in loads):
                    verb = "rises" if shift.imag > 0 else "falls"
                    yield load.magnitude * self._get_distance(
                        -shift.imag, "h", f"height that {body.title} {verb}"
                    )
                elif distance := self._get_distance(abs(shift), "d", f"distance that {body.title} moves"):
                    axis = shift / abs(shift)
                    yield (
                        load.magnitude
                        * distance
                        * self._table.dimensions.resolve_direction(load.direction, axis, load.name)[0]
                    )

    def _generate_spring_work(self) -> Iterator[Expression]:
        elements = [spring.element for spring in self._initial.springs]
        struck = [replace(s, magnitude=ZERO) for s in self._final.springs if s.element not in elements]
        for spring in self._initial.springs + struck:
            element = spring.element
            assert isinstance(element, physics.Spring)
            stiffness, stretch_m = (
                self._initial.get_coefficient(element, False),
                self._final.snapshot.springs[element.id].stretch_m,
            )
            if spring.magnitude:
                yield spring.magnitude**2 / stiffness / 2
            meaning = f"final {'extension' if stretch_m > 0 else 'compression'} of {spring.title}"
            yield -stiffness * self._get_distance(stretch_m, "s", meaning) ** 2 / 2


def has_work_formula(loads: LoadSet) -> bool:
    """Return whether `loads` has no applied couple, damper or torsion spring."""
    return not any(
        isinstance(element, physics.Torque | physics.TorsionSpring)
        or (isinstance(element, physics.Spring) and element.damping_n_s_m)
        for element in loads.partition.elements
    )


def derive_energy(
    initial: LoadSet, initial_velocities: Kinematics | None, final: LoadSet, occasion: str, working: Working
) -> Kinematics | None:
    """Add to `working` the work-energy equation from `initial` to `final`, which `occasion` describes.

    Return the final velocities. If the bodies stop, return None: the unknown is then the distance.
    """
    if not (has_work_formula(initial) and has_work_formula(final)):
        raise DerivationError("The work of a couple, a damper or a torsion spring is not derived.")
    work = _WorkTerms(initial, final)
    if not (work.total and work.distances):
        raise DerivationError("No load does work.")
    supplied = (compute_inertia_form(initial_velocities) / 2 if initial_velocities else ZERO) + work.total
    sentence = f"From release until {occasion}, the kinetic energy changes by the work done."
    speed_m_s = max(abs(complex(*final.snapshot.motions[key].velocity_m_s)) for key in final.partition.bodies)
    if speed_m_s < REST_SPEED_RATIO * work.distances[0].value / final.snapshot.time_s:
        if len(work.distances) > 1:
            raise DerivationError("The stopping distance is derived only where there is one distance.")
        distance = work.distances[0].symbol
        distance.is_unknown = True
        working.record_equations([equation := Equation.from_sides(supplied)], [distance])
        working.steps.append(DraftStep("Work and energy", sentence, [equation, Result(distance)]))
        return None
    velocities = Kinematics(Mobility(final, final.constraints), "velocity")
    relations = list(dict(velocities.generate_relations()))
    drivers = []
    for driver in select_drivers(velocities, relations):
        driver.value = driver.expected or 0.0
        drivers.append(driver)
    if len(drivers) != 1 or supplied.value <= 0:
        raise DerivationError("One energy equation gives only one velocity.")
    relations = [replace(relation, label=None) for relation in select_independent([], relations)]
    working.solve_equations(relations)
    kinetic = compute_inertia_form(velocities) / 2
    ratio = math.sqrt(supplied.value / kinetic.value)
    for symbol in velocities.symbols:
        symbol.value *= ratio
        symbol.meaning = f"final {symbol.meaning}"
        if initial_velocities:
            symbol.stem, symbol.name = symbol.stem + ("f" if "_" in symbol.stem else "_f"), ""
    working.record_equations([equation := Equation.from_sides(supplied, kinetic)], velocities.symbols)
    working.steps.append(
        DraftStep("Work and energy", sentence, [equation, *relations, *map(Result, velocities.symbols)])
    )
    return velocities


def derive_impact(
    sides: Sequence[LoadSet], known_speeds: Sequence[Expression], event: Event, working: Working
) -> None:
    """Add to `working` the momentum and restitution equations for the impact `event` between two `sides`.

    A speed before the impact reuses the one of `known_speeds` that equals it.
    """
    table, model = sides[0].table, sides[0].partition.compiled_model.model
    bodies = [max(side.partition.bodies.values(), key=lambda body: body.mass_kg) for side in sides]
    before, after = ([complex(*state.motions[body.id].velocity_m_s) for body in bodies] for state in event)
    contacts = [
        element
        for element in model.elements
        if isinstance(element, physics.Contact)
        and all(
            element.body in side.partition.bodies or element.other in side.partition.bodies for side in sides
        )
    ]
    if not contacts:
        raise DerivationError(MISMATCH_MESSAGE)
    axis = (after[0] - before[0]) / abs(after[0] - before[0])
    axis *= 1 if (max(before, key=abs) / axis).real > 0 else -1
    direction = describe_direction(complex(round(axis.real, 2), round(axis.imag, 2)))
    masses = [add_all(map(side.get_mass, side.partition.bodies.values())) for side in sides]
    initial, final = [], []
    for side, body, first, last in zip(sides, bodies, before, after, strict=True):
        title, speed_m_s = side.partition.get_title(body.id), (first / axis).real
        speed = next((s for s in known_speeds if math.isclose(s.value, abs(speed_m_s), rel_tol=1e-4)), ZERO)
        if not speed and abs(speed_m_s) > 1e-4:
            speed = table.create_given("u", "m/s", abs(speed_m_s), f"speed of {title} at the impact")
        initial.append(speed if speed_m_s > 0 else -speed)
        final.append(table.create_unknown("v'", "m/s", f"velocity of {title} afterwards", (last / axis).real))
    restitution = ZERO
    if value := max(contacts, key=lambda c: {c.body, c.other} == {body.id for body in bodies}).restitution:
        restitution = table.create_given("e", "", value, "coefficient of restitution")
    momenta = [add_all(m * v for m, v in zip(masses, speeds, strict=True)) for speeds in (initial, final)]
    equations = [
        Equation.from_sides(*momenta),
        Equation.from_sides(final[1] - final[0], restitution * (initial[0] - initial[1])),
    ]
    unknowns = working.solve_equations(equations)
    sentence = f"Momentum is conserved across the impact; take {direction} as positive. "
    sentence += (
        "The bodies part at e times their closing speed." if restitution else "The bodies move on together."
    )
    working.steps.append(DraftStep("Impact", sentence, [*equations, *map(Result, unknowns)]))
