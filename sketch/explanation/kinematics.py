"""The coordinates of free bodies, and the relations between them that the constraints impose.

A constraint does no virtual work, so its relation has the coefficients of its force in Newton's laws.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sketch import physics
from sketch.explanation.dimensions import ANGLE_TOLERANCE_RAD
from sketch.explanation.expressions import ZERO, Equation, Expression, Symbol, add_all
from sketch.explanation.free_bodies import FreeBody, Interaction, Load
from sketch.explanation.mobility import (
    NOISE_RATIO,
    Level,
    Mobility,
    can_turn,
    compute_noise_level,
    measure_motion,
)
from sketch.explanation.working import (
    MIN_VALUE,
    DraftStep,
    list_unknowns,
)

DISPLACEMENT_KEY = "travel_m"  # of a label that names a coordinate of vibration
# The stem, unit and reading of the linear and of the angular coordinate.
_NOTATION: dict[Level, tuple[tuple[str, str, str], tuple[str, str, str]]] = {
    "displacement": (("x", "m", DISPLACEMENT_KEY), ("φ", "rad", "")),
    "velocity": (("v", "m/s", "speed_m_s"), ("ω", "rad/s", "spin_rad_s")),
    "acceleration": (("a", "m/s²", "acceleration_m_s2"), ("α", "rad/s²", "alpha_rad_s2")),
}
_RELATION_SENTENCES = {
    "rope": "A taut rope keeps its length and does not slip on a wheel.",
    "member": "A rigid member keeps its length.",
    "pin": "Bodies move together where they are pinned.",
    "normal": "Surfaces in contact neither part nor overlap.",
    "friction": "A contact that grips does not slip.",
    "mesh": "Gears have the same speed at their pitch point.",
    "guide": "A guided body follows its guide.",
    "motor": "The motor turns steadily.",
}
_LOOP_SENTENCE = "Go from pin to pin along the links. Both ways round a loop must give the same motion."


@dataclass(frozen=True)
class BodyMotion:
    """The motion of a free body's origin along its x and y axes, and its anticlockwise rotation."""

    components: tuple[Expression, Expression, Expression]
    signs: tuple[int, int, int] = (1, 1, 1)  # the sense of each that is taken as positive


class Kinematics:
    """The symbolic displacement, velocity or acceleration of every free body.

    Coordinates that the constraints make equal share a symbol. Velocities and accelerations are positive
    as the solver finds them, and displacements along the direction and the rotation in `sense`.
    """

    def __init__(self, mobility: Mobility, level: Level, sense: tuple[complex, float] = (0j, 0.0)) -> None:
        self._sense = sense
        self.mobility, self.loads, self.level = mobility, mobility.loads, level
        self.partition, self.table = self.loads.partition, self.loads.table
        self._coordinates: list[tuple[Expression, NDArray[np.float64]]] = []
        self.has_shared_symbols = False
        bodies = sorted(self.partition.free_bodies, key=lambda body: not (body.has_mass or body.bar))
        self.motions = {body: self._create_motion(body) for body in bodies}

    @property
    def symbols(self) -> list[Symbol]:
        """The distinct coordinates."""
        return [coordinate.symbol for coordinate, _ in self._coordinates]

    def _create_motion(self, body: FreeBody) -> BodyMotion:
        linear, angular = measure_motion(self.loads, body, self.level)
        local, rates = linear / body.axis, self.mobility.get_rates(body)
        noise_level = compute_noise_level(self.loads, self.level)
        values = [
            value * (abs(value) > noise_level)
            for value in (local.real, local.imag, angular * can_turn(self.loads, body))
        ]
        is_present = [
            np.abs(rate).max(initial=0.0) > MIN_VALUE
            if self.level == "displacement"
            else abs(value) > MIN_VALUE
            for value, rate in zip(values, rates, strict=True)
        ]
        local = self._sense[0] / body.axis
        senses = (local.real, local.imag, self._sense[1]) if self.level == "displacement" else values
        signs = [-1 if value < -MIN_VALUE else 1 for value in senses]
        x, y, rotation = (
            self._get_coordinate(
                body,
                index,
                abs(values[index]),
                rates[index] * signs[index],
                signs[index],
                all(is_present[:2]),
            )
            if is_present[index]
            else ZERO
            for index in range(3)
        )
        return BodyMotion((x, y, rotation), (signs[0], signs[1], signs[2]))

    def _get_coordinate(
        self,
        body: FreeBody,
        index: int,
        value: float,
        rates: NDArray[np.float64],
        sign: int,
        is_component: bool,
    ) -> Expression:
        stem, unit, key = _NOTATION[self.level][index == 2]
        for coordinate, other_rates in self._coordinates:
            symbol = coordinate.symbol
            is_equal = symbol.unit == unit and abs((symbol.expected or 0.0) - value) <= NOISE_RATIO * value
            is_equal &= not (body.bar and index == 2)  # links may agree at this instant only
            if (
                is_equal
                and np.abs(rates).max(initial=0.0) > MIN_VALUE
                and np.allclose(rates, other_rates, atol=1e-6)
            ):
                self.has_shared_symbols = True
                return coordinate * sign
        name = self.table.find_name(self.partition.get_part_id(body.bodies[0].id), key) if body.bodies else ""
        if index == 2:
            meaning = f"angular {self.level} of {body.title}, {'anticlockwise' if sign > 0 else 'clockwise'}"
        else:
            letter = self.table.find_point_name(body.origin) if body.bar or not body.bodies else ""
            pins = [
                p for p, bodies, _ in self.partition.hinges if body in bodies and any(b.bar for b in bodies)
            ]
            if len(pins) == 1 and not body.bar and not can_turn(self.loads, body):  # the slider of a linkage
                letter = self.table.get_point_name(pins[0])
            direction = describe_direction(body.axis * 1j**index * sign)
            meaning = f"{self.level} of {letter or body.title}, {direction}"
            if subscript := letter + "xy"[index] * is_component:
                stem, name = f"{stem}_{subscript}", name * (not is_component and not body.bar)
        coordinate = self.table.create_unknown(stem, unit, meaning, value, name)
        if body.bodies:
            self.table.mark_owner(coordinate, self.partition.get_part_id(body.bodies[0].id))
        self._coordinates.append((coordinate, rates))
        return coordinate * sign

    def project_motion(self, load: Load) -> Expression:
        """Return the motion of the point of `load` along its direction, without the centripetal term."""
        body = load.body
        x, y, rotation = self.motions[body].components
        motion = ZERO
        if load.direction and (x or y):
            along_x, along_y = self.table.dimensions.resolve_direction(load.direction, body.axis, load.name)
            motion = x * along_x + y * along_y
        return motion + (rotation * self.partition.compute_moment(load, body.origin) if rotation else ZERO)

    def project_interaction(self, interaction: Interaction) -> Expression:
        """Return the motion through which the loads of `interaction` act, per unit of their magnitude."""
        return add_all(map(self.project_motion, interaction.loads))

    def compute_centripetal_term(self, load: Load) -> Expression:
        """Return the centripetal acceleration along `load` of its point, for these velocities."""
        spin = self.motions[load.body].components[2]
        if not (spin and load.direction):
            return ZERO
        return -(spin**2) * self.partition.compute_projection(load, load.body.origin, load.direction)

    def _project_transverse_motion(self, loads: Sequence[Load | None]) -> Expression:
        motion = ZERO
        for load in (load for load in loads if load and load.direction):
            self.project_motion(load)  # so that its angle is measured to the force, and not to its normal
            motion += self.project_motion(
                Load(load.body, ZERO, load.point, -1j * load.direction, name=load.name)
            )
        return motion

    def eliminate_link_centres(
        self, relations: Sequence[Equation]
    ) -> tuple[list[Equation], dict[Symbol, Expression]]:
        """Return `relations` without the unsolved motions of the links' centres, and the formula of each."""
        residuals, formulas = (
            {equation: equation.residual for equation in relations},
            dict[Symbol, Expression](),
        )
        links = [motion for body, motion in self.motions.items() if body.bar and motion.components[2]]
        for symbol in (c.symbol for motion in links for c in motion.components[:2] if math.isnan(c.value)):
            pivots = [e for e, r in residuals.items() if [*r.get_coefficient(symbol).terms] == [frozenset()]]
            if pivots:
                residual = residuals.pop(
                    min(pivots, key=lambda e: len(list_unknowns([Equation.from_sides(residuals[e])])))
                )
                formula = Expression.from_symbol(symbol) - residual / residual.get_coefficient(symbol)
                residuals = {key: value.substitute(symbol, formula) for key, value in residuals.items()}
                formulas = {key: value.substitute(symbol, formula) for key, value in formulas.items()} | {
                    symbol: formula
                }
        if not formulas:
            return list(relations), {}
        return [
            replace(Equation.from_residual(r), label=e.label) for e, r in residuals.items() if r
        ], formulas

    def substitute_coordinate(self, symbol: Symbol, formula: Expression) -> None:
        """Replace the coordinate `symbol` by `formula` in every motion."""
        self._coordinates = [entry for entry in self._coordinates if entry[0].symbol is not symbol]
        for body, motion in self.motions.items():
            x, y, rotation = (component.substitute(symbol, formula) for component in motion.components)
            self.motions[body] = BodyMotion((x, y, rotation), motion.signs)

    def compute_quadratic_terms(self, interaction: Interaction) -> Expression:
        """Return the terms of the acceleration relation of `interaction` that these velocities produce."""
        element, loads = interaction.element, interaction.loads
        if isinstance(element, physics.Contact):
            loads = [
                load for load in loads if not any(isinstance(b.shape, physics.Disc) for b in load.body.bodies)
            ]
        terms = add_all(map(self.compute_centripetal_term, loads))
        for start, end, span in interaction.spans:
            if transverse := self._project_transverse_motion((start, end)):
                terms -= transverse**2 / self.table.dimensions.get_length(
                    abs(span[1] - span[0]), f"length of {interaction.title}", "L", span=span
                )
        if (
            isinstance(element, physics.Slider) and interaction.kind == "normal" and len(loads) == 2
        ):  # Coriolis
            terms -= self.motions[loads[1].body].components[2] * self._project_transverse_motion(loads) * 2
        return terms

    def generate_relations(self, velocities: Kinematics | None = None) -> Iterator[tuple[Equation, str]]:
        """Yield each constraint's relation and its sentence. Accelerations need the solved `velocities`."""
        for constraint in self.mobility.constraints:
            if constraint.kind == "motor" and self.level == "velocity":
                continue
            residual = self.project_interaction(constraint)
            if velocities:
                residual += velocities.compute_quadratic_terms(constraint)
                residual -= self._compute_track_term(constraint, residual, velocities)
            if residual:
                equation = Equation.from_residual(residual)
                if constraint.kind == "pin":
                    letter, axis = constraint.magnitude.symbol.stem.split("_")
                    equation = replace(
                        equation, label=(rf"\text{{at}}\ {letter},\ {axis}", f"at {letter}, {axis}")
                    )
                yield equation, _RELATION_SENTENCES[constraint.kind]

    def _compute_track_term(
        self, constraint: Interaction, residual: Expression, velocities: Kinematics
    ) -> Expression:
        """Return v²/ρ if `constraint` keeps a body on a curved, fixed track."""
        if (
            constraint.kind != "normal"
            or len(constraint.loads) != 1
            or not isinstance(constraint.element, physics.Contact)
        ):
            return ZERO
        (load,) = constraint.loads
        speed = velocities.project_motion(Load(load.body, ZERO, load.body.origin, 1j * load.direction))
        acceleration = (measure_motion(self.loads, load.body, "acceleration")[0] / load.direction).real
        if not (speed and residual) or abs(acceleration) < MIN_VALUE or load.body.bar:
            return ZERO
        meaning = f"radius of the path of {load.body.title}"
        return speed**2 / self.table.dimensions.get_length(speed.value**2 / acceleration, meaning, "ρ")


def describe_direction(direction: complex) -> str:
    """Return the unit `direction` in words, such as "down and to the left"."""
    words = [
        positive if component > 0 else negative
        for component, positive, negative in (
            (direction.imag, "up", "down"),
            (direction.real, "to the right", "to the left"),
        )
        if abs(component) > ANGLE_TOLERANCE_RAD
    ]
    return " and ".join(words)


def create_relation_step(
    heading: str, kinematics: Kinematics, relations: dict[Equation, str], selected: Sequence[Equation]
) -> DraftStep:
    """Return the step that shows the `selected` ones of `relations`, with the sentence of each."""
    sentences = list(dict.fromkeys(relations.get(equation, _LOOP_SENTENCE) for equation in selected))
    if kinematics.has_shared_symbols:
        sentences.append(f"Bodies that move together share one {kinematics.level}.")
    return DraftStep(heading, " ".join(sentences), selected)
