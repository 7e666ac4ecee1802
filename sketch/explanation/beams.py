"""Shear, moment and deflection along a straight beam, from singularity functions of its loads."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from sketch import physics
from sketch.explanation.expressions import ZERO, Equation, Expression, add_all
from sketch.explanation.free_bodies import FreeBody
from sketch.explanation.loads import LoadSet
from sketch.explanation.notation import DISPLAY_NOTATIONS, convert_to_latex, format_quantity
from sketch.explanation.steps import Line
from sketch.explanation.working import DraftStep, Working, check_agreement, select_independent
from sketch.mechanism.units import format_number, get_display_unit


class MomentTerm(NamedTuple):
    """The term `coefficient` ⟨x − `station_m`⟩^`order` / `order`! of the sagging moment."""

    coefficient: Expression
    station_m: float
    order: int


class Beam:
    """The free body `body`, whose only bar is measured from its left end."""

    def __init__(self, loads: LoadSet, body: FreeBody, bar: physics.Bar) -> None:
        self.loads, self.body, self.table = loads, body, loads.table
        self.start, end = sorted(
            (complex(*bar.start), complex(*bar.end)), key=lambda z: (round(z.real, 6), z.imag)
        )
        self.length_m = abs(end - self.start)
        self.axis = (end - self.start) / self.length_m
        self.terms = list(self._generate_terms())

    @staticmethod
    def from_free_body(loads: LoadSet, body: FreeBody) -> Beam | None:
        """Return `body` as a beam, or None unless it is one bar with no axial load off its axis."""
        if not (bar := body.bar) or sum(isinstance(member.shape, physics.Bar) for member in body.bodies) > 1:
            return None
        start, span = complex(*bar.start), complex(*bar.end) - complex(*bar.start)
        offsets = (
            ((load.point - start) / span).imag * (load.direction / span).real * abs(span) ** 2
            for load in body.loads
            if load.magnitude.value
        )
        return (
            Beam(loads, body, bar)
            if all(loads.table.is_coincident(offset, 0) for offset in offsets)
            else None
        )

    def get_station(self, point: complex) -> float:
        """Return the distance of `point` along the beam, in metres."""
        return round(((point - self.start) / self.axis).real, 6) + 0.0

    def _generate_terms(self) -> Iterator[MomentTerm]:
        member, table = self.body.bodies[0], self.table
        for load in self.body.loads:
            if load.couple_sign:
                yield MomentTerm(load.magnitude * -load.couple_sign, self.get_station(load.point), 0)
                continue
            component = table.dimensions.resolve_direction(load.direction, self.axis, load.name)[1]
            distribution = load.distribution
            if load.weight_of == member.id:
                intensity = load.magnitude / self.loads.partition.get_bar_length(member)
                distribution = self.start, self.start + self.length_m * self.axis, intensity, intensity
            if not distribution:
                yield MomentTerm(load.magnitude * component, self.get_station(load.point), 1)
                continue
            ends = zip(map(self.get_station, distribution[:2]), distribution[2:], strict=True)
            (left_m, left), (right_m, right) = sorted(ends, key=lambda entry: entry[0])
            slope = (right - left) * component / self.get_distance(left_m, right_m)
            yield from (MomentTerm(left * component, left_m, 2), MomentTerm(slope, left_m, 3))
            yield from (MomentTerm(-right * component, right_m, 2), MomentTerm(-slope, right_m, 3))

    def integrate_moment(self, station_m: float, count: int) -> Expression:
        """Return the moment, integrated `count` times from the left end to `station_m`."""
        return add_all(
            coefficient
            * self.get_distance(start_m, station_m) ** (order + count)
            / math.factorial(order + count)
            for coefficient, start_m, order in self.terms
            if coefficient and start_m < station_m
        )

    def get_distance(self, start_m: float, end_m: float) -> Expression:
        """Return the distance between two stations."""
        start, end = (
            self.table.find_point_name(self.start + station_m * self.axis) or fallback
            for station_m, fallback in (
                (start_m, "a load" if start_m else "the left end"),
                (end_m, "the support"),
            )
        )
        return self.table.dimensions.get_length(
            end_m - start_m,
            f"distance from {start} to {end}",
            whole=self.loads.partition.get_bar_length(self.body.bodies[0]),
            span=(self.start + start_m * self.axis, self.start + end_m * self.axis),
        )

    def generate_segments(self) -> Iterator[tuple[float, float, Polynomial]]:
        """Yield the ends of each segment between loads, in metres, and its moment M(x) in N·m."""
        stations = sorted(
            {
                0.0,
                self.length_m,
                *(min(max(t.station_m, 0.0), self.length_m) for t in self.terms if t.coefficient),
            }
        )
        for start_m, end_m in pairwise(stations):
            if not self.table.is_coincident(start_m, end_m):
                moment = Polynomial([0.0])
                for coefficient, station_m, order in self.terms:
                    if station_m < (start_m + end_m) / 2:
                        moment += (
                            coefficient.value * Polynomial([-station_m, 1.0]) ** order / math.factorial(order)
                        )
                yield start_m, end_m, moment


def create_beam_compatibility(loads: LoadSet, equations: Sequence[Equation]) -> list[DraftStep]:
    """Return the boundary conditions on the elastic curve of an indeterminate beam on rigid supports."""
    bodies, table = loads.partition.free_bodies, loads.table
    has_elastic_support = loads.springs or loads.partition.members
    if len(bodies) != 1 or has_elastic_support or not (beam := Beam.from_free_body(loads, bodies[0])):
        return []
    slope = table.create_unknown("C", "N·m²", "EI times the slope at the left end")
    deflection = table.create_unknown("C", "N·m³", "EI times the deflection at the left end")
    conditions: dict[tuple[float, bool], Equation] = {}
    for load in (load for constraint in loads.constraints for load in constraint.loads if load.magnitude):
        station_m, letter = beam.get_station(load.point), table.get_point_name(load.point)
        if load.couple_sign:
            residual, label = (
                beam.integrate_moment(station_m, 1) + slope,
                (rf"EI\,y'_{{{letter}}}", f"EI y'_{letter}"),
            )
        elif abs((load.direction / beam.axis).imag) > 1e-6:
            residual = (
                beam.integrate_moment(station_m, 2) + slope * beam.get_distance(0.0, station_m) + deflection
            )
            label = rf"EI\,y_{{{letter}}}", f"EI y_{letter}"
        else:
            continue
        conditions[round(station_m, 6), bool(load.couple_sign)] = Equation(((residual, None),), ZERO, label)
    ordered = [conditions[key] for key in sorted(conditions)]
    for constant in deflection, slope:  # a support at the left end makes it zero
        if any(not (condition.residual - constant) for condition in ordered):
            ordered = [
                Equation(((c.residual.substitute(constant.symbol, ZERO), None),), ZERO, c.label)
                for c in ordered
            ]
    constant_count = len({s for c in ordered for s in c.residual.symbols} & {slope.symbol, deflection.symbol})
    selected = select_independent(equations, ordered)
    sentence = (
        "Integrate EI y″ = M(x) from the left end. "
        "The deflection is zero at each support, and so is the slope at a fixed one."
    )
    return [DraftStep("Compatibility", sentence, selected)] if len(selected) > constant_count else []


def derive_internal_forces(
    loads: LoadSet, diagram: physics.Diagram, body: FreeBody, working: Working
) -> None:
    """Add V(x) and M(x) of the solved `body` to `working` if it is a beam, checked against `diagram`."""
    peak_n_m = max(map(abs, diagram.moment_n_m))
    if not (beam := Beam.from_free_body(loads, body)) or peak_n_m < loads.min_force_n * beam.length_m:
        return
    if abs(beam.axis.imag) > 1e-3 and not any(load.distribution for load in body.loads):
        return  # a ladder, a boom or a post
    segments, unit_system = list(beam.generate_segments()), loads.table.mechanism.unit_system
    length_unit, length_size = get_display_unit("m", unit_system)
    force_unit, force_size = get_display_unit("N", unit_system)
    if unit_system == "si" and peak_n_m >= 1e3:
        force_unit, force_size = "kN", 1e3
    lines, extreme_lines = [], []
    for start_m, end_m, moment in segments:
        interval = f"{format_number(start_m / length_size)} < x < {format_number(end_m / length_size)}"
        scaled = moment(Polynomial([0.0, length_size])) / (force_size * length_size)
        shear_text, moment_text = (
            format_polynomial(p, beam.length_m / length_size, peak_n_m / (force_size * length_size))
            for p in (scaled.deriv(), scaled)
        )
        for formula in f"V = {shear_text}", f"M = {moment_text}":
            lines.append(
                Line(
                    convert_to_latex(rf"{interval}:\quad {formula}"),
                    f"{interval}:  {formula}",
                    is_result=True,
                )
            )
    for order, letter, unit, values in (1, "V", "N", diagram.shear_n), (0, "M", "N·m", diagram.moment_n_m):
        samples = []
        for start_m, end_m, moment in segments:
            curve = moment.deriv(order)
            roots = map(complex, curve.deriv().trim(1e-9 * peak_n_m).roots())
            stations = (
                start_m,
                *(root.real for root in roots if abs(root.imag) < 1e-9 and start_m < root.real < end_m),
                end_m,
            )
            samples += [(float(curve(station_m)), float(station_m)) for station_m in stations]
        # Loads that coincide but for rounding leave a spike of no length in the solver's shear.
        intervals = zip(pairwise(diagram.station_m), pairwise(values), strict=True)
        peak = max(
            abs(value) for ends, pair in intervals if not loads.table.is_coincident(*ends) for value in pair
        )
        check_agreement(max(abs(value) for value, _ in samples), peak, peak)
        for subscript, sign in ("max", 1), ("min", -1):
            value, station_m = max(samples, key=lambda sample: round(sign * sample[0] / (peak or 1.0), 9))
            if sign * value > 1e-6 * peak + 1e-9:
                latex, text = (
                    [
                        format_quantity(value, unit, unit_system, n),
                        format_quantity(station_m, "m", unit_system, n),
                    ]
                    for n in DISPLAY_NOTATIONS
                )
                extreme_lines.append(
                    Line(
                        rf"{letter}_{{\{subscript}}} = {latex[0]}\quad\text{{at}}\ x = {latex[1]}",
                        f"{letter}_{subscript} = {text[0]} at x = {text[1]}",
                        is_result=True,
                    )
                )
    sentence = (
        f"Cut at a distance x (in {length_unit}) from the left end, and balance the part to the left. "
        f"V is in {force_unit}, and M in {force_unit}·{length_unit} with sagging positive."
    )
    working.steps.append(DraftStep(f"Shear and moment: {body.title}", sentence, lines))
    sentence = "M is extreme where V changes sign, at a couple, or at an end."
    working.steps.append(DraftStep(f"Extremes: {body.title}", sentence, extreme_lines))


def format_polynomial(polynomial: Polynomial, length: float, scale: float) -> str:
    """Return `polynomial` in x as text, without terms that are negligible beside `scale` up to `length`."""
    text = ""
    for power, coefficient in enumerate(np.asarray(polynomial.coef).tolist()):
        if abs(coefficient) * length**power > 1e-8 * scale:
            number = format_number(abs(coefficient))
            sign = (" − " if coefficient < 0 else " + ") if text else "−" * (coefficient < 0)
            text += sign + ("" if power and number == "1" else number) + ("", "x", "x²", "x³")[power]
    return text or "0"
