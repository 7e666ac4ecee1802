"""The graphical analysis of a solved linkage: instant centres, the velocity polygon, transmission angles."""

import cmath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sketch import physics
from sketch.explanation.expressions import ONE, ZERO, Equation, Expression, Factor
from sketch.explanation.free_bodies import BodyPartition, FreeBody
from sketch.explanation.kinematics import Kinematics
from sketch.explanation.mobility import measure_motion
from sketch.explanation.notation import format_symbol
from sketch.explanation.steps import Construction, Segment
from sketch.explanation.working import MIN_VALUE, DraftStep, Result, Working
from sketch.physics import Id

MAX_CENTRE_DISTANCE = 2.5  # in sizes of the linkage; the guides to a farther instant centre are cut short
VECTOR_LENGTH = 0.3  # of the greatest velocity, in sizes of the linkage


class Transmission(NamedTuple):
    """A coupler from a driven crank to a follower. Points are those of the initial pose."""

    coupler_id: Id
    input_pin: complex
    output_pin: complex
    pivot: complex | None  # of a rocker; None for a slider
    normal: complex = 0j  # to the path of a slider

    def compute_angle_rad(self, snapshot: physics.Snapshot) -> float:
        """Return the transmission angle in `snapshot`, from 0 to π."""
        pose = snapshot.poses[self.coupler_id]
        start, end = (
            complex(*pose.transform_point((z.real, z.imag))) for z in (self.input_pin, self.output_pin)
        )
        return abs(cmath.phase((self.normal if self.pivot is None else self.pivot - end) / (start - end)))


def is_linkage(partition: BodyPartition) -> bool:
    """Return whether `partition` has several bodies, of which one is a pivoted bar or drives a bar."""
    bodies = partition.free_bodies
    return len(bodies) > 1 and any(body.is_pivoted for body in bodies) and any(body.bar for body in bodies)


def list_pins(partition: BodyPartition, body: FreeBody) -> list[complex]:
    """Return the moving pins of `body`."""
    return [point for point, bodies, is_fixed in partition.hinges if body in bodies and not is_fixed]


def find_transmissions(partition: BodyPartition) -> Iterator[Transmission]:
    """Yield the transmission from each driven crank of `partition`, which is in its initial pose."""
    drivers = [e for e in partition.elements if isinstance(e, physics.Motor | physics.Launch)]
    cranks = [partition.find_owner(driver.body, 0j) for driver in drivers]
    for coupler in (body for body in partition.free_bodies if body.bodies and not body.is_pivoted):
        neighbours = [
            (p, b)
            for p, bodies, _ in partition.hinges
            if coupler in bodies
            for b in bodies
            if b is not coupler
        ]
        inputs = [point for point, body in neighbours if body in cranks and body.is_pivoted]
        for point, follower in neighbours:
            if not inputs or partition.table.is_coincident(point, inputs[0]) or not follower.bodies:
                continue
            if follower.is_pivoted:
                yield Transmission(coupler.bodies[0].id, inputs[0], point, follower.origin)
            elif normal := _find_slide_normal(partition, follower):
                sign = 1 if ((inputs[0] - point) / normal).real >= 0 else -1
                yield Transmission(coupler.bodies[0].id, inputs[0], point, None, normal * sign)


def _find_slide_normal(partition: BodyPartition, body: FreeBody) -> complex:
    """Return the normal to the fixed, straight path of `body`, or zero if it has none."""
    for slide in (e for e in partition.elements if isinstance(e, physics.Slider | physics.Guide)):
        is_fixed = getattr(slide, "on", None) is None
        if is_fixed and slide.body == body.bodies[0].id and slide.axis_rad is not None and not body.bar:
            return 1j * cmath.rect(1, slide.axis_rad)
    forces = [
        f for f in partition.forces if f.body == body.bodies[0].id and f.kind == "normal" and any(f.force_n)
    ]
    return complex(*forces[0].force_n) / abs(complex(*forces[0].force_n)) if forces and not body.bar else 0j


class LinkageAnalysis:
    """Adds to `working` the constructions that follow from the solved `velocities`."""

    def __init__(self, velocities: Kinematics, working: Working) -> None:
        self._velocities, self._working = velocities, working
        self._partition, self._table = velocities.partition, velocities.table
        self._pins = {body: list_pins(self._partition, body) for body in self._partition.free_bodies}
        cranks = [
            b for b in self._pins if b.is_pivoted and not any(s.is_unknown for s in self._get_spin(b).symbols)
        ]
        for pins in self._pins.values():  # the motion passes on from the pins of the cranks
            pins.sort(
                key=lambda point: not any(point in list_pins(self._partition, crank) for crank in cranks)
            )
        self._couplers = [body for body, pins in self._pins.items() if len(pins) > 1 and not body.is_pivoted]
        points = [point for point, _, _ in self._partition.hinges]
        self._size_m = max((abs(first - second) for first in points for second in points), default=0.0)
        self._speeds: dict[complex, Expression] = {}
        for point in points:
            stem = f"v_{self._table.get_point_name(point)}"
            if symbol := next((symbol for symbol in velocities.symbols if symbol.stem == stem), None):
                self._speeds[point] = Expression.from_symbol(symbol)

    def derive_crank_speeds(self) -> Iterator[Result]:
        """Yield the speed of each pin of a pivoted body."""
        for body in sorted(
            self._pins, key=lambda body: any(s.is_unknown for s in self._get_spin(body).symbols)
        ):
            for point in self._pins[body] if body.is_pivoted and self._get_spin(body) else ():
                if point not in self._speeds:
                    formula = self._get_spin(body) * self._get_distance(body, body.origin, point)
                    letters = "".join(map(self._table.get_point_name, (body.origin, point)))
                    yield self._derive_speed(point, formula, f", at right angles to {letters}")

    def add_constructions(self) -> None:
        """Add the steps for the instant centres, the velocity polygon and the transmission angles."""
        for coupler in self._couplers:
            self._add_instant_centre(coupler)
        if self._couplers:
            self._add_velocity_polygon()
        for transmission in find_transmissions(self._partition):
            self._add_transmission_angle(transmission)

    def _get_spin(self, body: FreeBody) -> Expression:
        motion = self._velocities.motions[body]
        return motion.components[2] * motion.signs[2]

    def _measure_velocity(self, body: FreeBody, point: complex) -> complex:
        velocity, spin = measure_motion(self._velocities.loads, body, "velocity")
        return velocity + 1j * spin * (point - body.origin)

    def _get_distance(self, body: FreeBody, start: complex, end: complex) -> Expression:
        meaning = f"distance from {self._table.get_point_name(start)} to {self._table.get_point_name(end)}"
        whole = self._partition.get_bar_length(body.bodies[0]) if body.bodies else ZERO
        owner = "" if body.bar else body.title
        return self._table.dimensions.get_length(
            abs(end - start), meaning, whole=whole, span=(start, end), owner=owner
        )

    def _derive_speed(self, point: complex, formula: Expression, remark: str = "") -> Result:
        """Return the speed of the pin `point` as `formula`, checked against the solver."""
        letter = self._table.get_point_name(point)
        body = next(body for body, pins in self._pins.items() if point in pins)
        if point not in self._speeds:
            expected = abs(self._measure_velocity(body, point))
            self._speeds[point] = self._table.create_unknown(
                f"v_{letter}", "m/s", f"speed of {letter}{remark}", expected
            )
        self._working.solve_equations([Equation.from_sides(self._speeds[point], formula)])
        return Result(self._speeds[point].symbol, (formula, ONE))

    def _create_skeleton(self) -> tuple[list[Segment], list[tuple[str, complex]]]:
        """Return the links as lines between their pins, and the name and position of each pin."""
        to_page, segments = self._table.to_page, []
        for body, pins in self._pins.items():
            corners = [body.origin] * body.is_pivoted + pins
            segments += [
                Segment(to_page(a), to_page(b), "link") for i, a in enumerate(corners) for b in corners[:i]
            ]
        return segments, [
            (self._table.get_point_name(point), point) for point, _, _ in self._partition.hinges
        ]

    def _add_instant_centre(self, link: FreeBody) -> None:
        table, spin = self._table, self._get_spin(link)
        pins = sorted(self._pins[link], key=lambda point: point not in self._speeds)
        heading, velocity = f"Instant centre: {link.title}", self._measure_velocity(link, pins[0])
        if not spin:
            known = self._speeds.get(pins[0])
            results = [self._derive_speed(point, known) for point in pins[1:]] if known else []
            sentence = (
                "It does not turn at this instant, so its centre is at infinity and its points move alike."
            )
            self._working.steps.append(DraftStep(heading, sentence, results))
            return
        centre = pins[0] + 1j * velocity / measure_motion(self._velocities.loads, link, "velocity")[1]
        moving = [point for point in pins if not table.is_coincident(point, centre)]
        radii = [
            table.create_given(f"r_{letter}", "m", abs(point - centre), f"distance from I to {letter}")
            for point in moving
            if (letter := table.get_point_name(point))
        ]
        results = [Result(radius.symbol) for radius in radii]
        for index, (point, radius) in enumerate(zip(moving, radii, strict=True)):
            is_source = index == 0 and point in self._speeds and spin.symbol.is_unknown
            result = self._derive_speed(point, spin * radius)
            results.append(Result(spin.symbol, (self._speeds[point], radius)) if is_source else result)
        sentence = (
            "At this instant it turns about I, where the perpendiculars to the velocities of its pins meet."
        )
        self._working.steps.append(
            DraftStep(heading, sentence, results, partial(self._draw_centre, link, moving, centre))
        )

    def _draw_centre(self, link: FreeBody, pins: list[complex], centre: complex) -> Construction:
        to_page, (segments, points) = self._table.to_page, self._create_skeleton()
        max_speed = max(self._speeds[point].value for point in pins)
        is_near = abs(centre - pins[0]) < MAX_CENTRE_DISTANCE * self._size_m
        for point in pins:
            end = centre if is_near else point + (centre - point) / abs(centre - point) * self._size_m / 2
            tip = point + self._measure_velocity(link, point) / max_speed * VECTOR_LENGTH * self._size_m
            name = format_symbol(self._speeds[point].symbol.name, "latex")
            segments += [
                Segment(to_page(point), to_page(end), "guide", "" if is_near else r"\text{to}\ I"),
                Segment(to_page(point), to_page(tip), "vector", name),
            ]
        points += [("I", centre)] * is_near
        return Construction(tuple(segments), tuple((name, to_page(point)) for name, point in points))

    def _add_velocity_polygon(self) -> None:
        table, sides, results = self._table, [], []
        images = {
            point: self._measure_velocity(body, point)
            for body in self._couplers
            for point in self._pins[body]
        }
        for link in (link for link in self._couplers if self._get_spin(link)):
            first, *others = self._pins[link]
            for point in others:
                start, end = table.get_point_name(first), table.get_point_name(point)
                meaning = f"speed of {end} relative to {start}, at right angles to {start}{end}"
                speed = table.create_unknown(
                    f"v_{end}{start}", "m/s", meaning, abs(images[point] - images[first])
                )
                formula = self._get_spin(link) * self._get_distance(link, first, point)
                self._working.solve_equations([Equation.from_sides(speed, formula)])
                sides.append((images[first], images[point], speed))
                results.append(Result(speed.symbol, (formula, ONE)))
        images = {
            point: image
            for point, image in images.items()
            if point in self._speeds and abs(image) > MIN_VALUE
        }
        if not sides:
            return
        sides += [(0j, image, self._speeds[point]) for point, image in images.items()]
        corners = [
            ("o", 0j),
            *((table.get_point_name(point).lower(), image) for point, image in images.items()),
        ]

        def create_diagram() -> Construction:
            return Construction(
                tuple(
                    Segment(
                        table.to_page(start),
                        table.to_page(end),
                        "vector",
                        format_symbol(speed.symbol.name, "latex"),
                    )
                    for start, end, speed in sides
                ),
                tuple((name, table.to_page(point)) for name, point in corners),
            )

        sentence = (
            "Draw each pin's velocity from the pole o. "
            "The side between two pins of a link is their relative velocity."
        )
        self._working.steps.append(DraftStep("Velocity polygon", sentence, results, create_diagram))

    def _add_transmission_angle(self, transmission: Transmission) -> None:
        table, (coupler_id, start, end, pivot, normal) = self._table, transmission
        coupler, letter = self._partition.find_owner(coupler_id, start), table.get_point_name(end)
        assert coupler
        angle = table.create_unknown("γ", "rad", f"transmission angle at {letter}").symbol
        angle.value = transmission.compute_angle_rad(self._partition.snapshot)
        cosine, length = Expression.from_factor(Factor(angle, "cos")), self._get_distance(coupler, start, end)
        segments, points = self._create_skeleton()
        if pivot is None:
            meaning = f"distance from {table.get_point_name(start)} to the path of {letter}"
            offset = table.dimensions.get_length(((start - end) / normal).real, meaning, "h")
            equation, side = Equation.from_sides(length * cosine, offset), end + normal * length.value / 2
            segments.append(Segment(table.to_page(end), table.to_page(side), "guide"))
            sentence = "It lies between the coupler and the normal to the slider's path."
        else:
            rocker = next(
                b for b, pins in self._pins.items() if b.is_pivoted and b.origin == pivot and end in pins
            )
            radius, side = self._get_distance(rocker, pivot, end), pivot
            meaning = f"distance from {table.get_point_name(start)} to {table.get_point_name(pivot)}"
            diagonal = table.dimensions.get_length(abs(pivot - start), meaning, span=(start, pivot))
            equation = Equation.from_sides(diagonal**2, length**2 + radius**2 - length * radius * cosine * 2)
            segments.append(Segment(table.to_page(start), table.to_page(pivot), "guide"))
            sentence = "It lies between the coupler and the follower, and follows from the law of cosines."
        self._working.record_equations([equation], [])

        def create_diagram() -> Construction:
            mark = (
                format_symbol(angle.name, "latex"),
                table.to_page(end),
                table.to_page(start),
                table.to_page(side),
            )
            return Construction(
                tuple(segments), tuple((name, table.to_page(point)) for name, point in points), (mark,)
            )

        sentence += " Force is passed on best near 90°."
        self._working.steps.append(
            DraftStep("Transmission angle", sentence, [equation, Result(angle)], create_diagram)
        )
