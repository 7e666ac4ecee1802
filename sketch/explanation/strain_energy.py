"""The bending moments of a frame, and its strain energy, as functions of its unknown forces."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import NDArray

from recognizer.geometry.planar import compute_cross_product, compute_segment_distance
from sketch import physics
from sketch.explanation.dimensions import Span
from sketch.explanation.expressions import ZERO, DerivationError, Expression, Symbol
from sketch.explanation.free_bodies import FreeBody, Load, find_groups
from sketch.explanation.loads import LoadSet
from sketch.physics import Id

GAUSS_NODES, GAUSS_WEIGHTS = leggauss(4)  # four samples determine a cubic moment, and integrate M m exactly


class BendingSegment(NamedTuple):
    """A stretch of the bar `body_id` between loads, with stations measured from the bar's `start`."""

    body_id: Id
    start: complex
    interval_m: tuple[float, float]
    stations_m: NDArray[np.float64]
    moments: NDArray[np.float64]  # a row for each station; a column for each unknown, and one for the loads


class StrainEnergy:
    """The energy ½ uᵀ `matrix` u of the structure `loads`, where u lists `unknowns` and then 1."""

    def __init__(self, loads: LoadSet, unknowns: Sequence[Symbol]) -> None:
        self._loads, self._partition, self._unknowns = loads, loads.partition, unknowns
        self.segments: list[BendingSegment] = []
        self.matrix = np.zeros((len(unknowns) + 1, len(unknowns) + 1))
        self.bending_stiffnesses: list[float] = []  # of each bar in bending, in N·m²
        for body in loads.partition.free_bodies:
            self._add_bending(body)
        for member in (constraint for constraint in loads.constraints if constraint.kind == "member"):
            start, end = member.spans[0][2]
            member_id = next(key for key, ends in self._partition.members.items() if ends == (start, end))
            if isinstance(bar := self._partition.bodies[member_id].shape, physics.Bar):
                self._add_axial(member.magnitude, abs(end - start) / bar.axial_stiffness_n)
        for spring in loads.springs:
            if isinstance(spring.element, physics.Spring) and spring.element.stiffness_n_m:
                self._add_axial(spring.magnitude, 1 / spring.element.stiffness_n_m)

    def _list_coefficients(self, magnitude: Expression) -> NDArray[np.float64]:
        constant = magnitude
        for symbol in set(magnitude.symbols) & set(self._unknowns):
            constant = constant.substitute(symbol, ZERO)
        return np.array(
            [*(magnitude.get_coefficient(symbol).value for symbol in self._unknowns), constant.value]
        )

    def _add_axial(self, force: Expression, flexibility_m_n: float) -> None:
        coefficients = self._list_coefficients(force)
        self.matrix += flexibility_m_n * np.outer(coefficients, coefficients)

    def _add_bending(self, body: FreeBody) -> None:
        locate = self._partition.locate
        bars = {member.id: member.shape for member in body.bodies if isinstance(member.shape, physics.Bar)}
        if not (bars and body.loads):
            return
        spans = {key: (locate(key, bar.start), locate(key, bar.end)) for key, bar in bars.items()}
        welds = [
            e
            for e in self._partition.elements
            if isinstance(e, physics.Weld) and {e.body, e.on} <= bars.keys()
        ]
        if len(welds) >= len(bars):
            raise DerivationError(
                "The members form a closed ring, whose internal redundants are not derived."
            )
        owners = [
            min(spans, key=lambda key: compute_segment_distance(load.point, spans[key]))
            for load in body.loads
        ]
        coefficients = np.array([self._list_coefficients(load.magnitude) for load in body.loads])
        for key, span in spans.items():
            pairs = [(weld.body, weld.on) for weld in welds if key not in (weld.body, weld.on)]
            junctions = {
                other: locate(weld.body, weld.at)
                for branch in find_groups(bars, pairs)
                for weld in welds
                if key in (weld.body, weld.on) and key not in branch and {weld.body, weld.on} & {*branch}
                for other in branch
            }
            entries = [(load, junctions.get(owner)) for load, owner in zip(body.loads, owners, strict=True)]
            self.bending_stiffnesses.append(stiffness := bars[key].bending_stiffness_n_m2)
            for interval_m, stations_m, influences in self._generate_influences(key, span, entries):
                moments = influences @ coefficients
                self.segments.append(BendingSegment(key, span[0], interval_m, stations_m, moments))
                weights = GAUSS_WEIGHTS * (interval_m[1] - interval_m[0]) / 2 / stiffness
                self.matrix += moments.T @ (weights[:, None] * moments)

    def _generate_influences(
        self, body_id: Id, span: Span, entries: Sequence[tuple[Load, complex | None]]
    ) -> Iterator[tuple[tuple[float, float], NDArray[np.float64], NDArray[np.float64]]]:
        """Yield each segment of the bar `span`, its stations, and the sagging moment per unit of each load.

        `entries` pairs each load with the weld through which it reaches the bar, or None if it is on it.
        """
        start, length_m = span[0], abs(span[1] - span[0])
        axis = (span[1] - start) / length_m
        extents = []  # the first and last station of each load, and its relative intensity at each
        for load, junction in entries:
            ends = [(load.point if junction is None else junction, 1.0)] * 2
            if junction is None and load.distribution:
                ends = list(zip(load.distribution[:2], (i.value for i in load.distribution[2:]), strict=True))
            elif load.weight_of == body_id:
                ends = [(span[0], 1.0), (span[1], 1.0)]
            extents.append(sorted((((point - start) / axis).real, intensity) for point, intensity in ends))
        breaks = {0.0, length_m, *(min(max(end[0], 0.0), length_m) for extent in extents for end in extent)}
        for low_m, high_m in pairwise(sorted(breaks)):
            if self._loads.table.is_coincident(low_m, high_m):
                continue
            stations_m = low_m + (GAUSS_NODES + 1) * (high_m - low_m) / 2
            influences = [
                [
                    _compute_moment(load, extent, start + station_m * axis, station_m, axis)
                    for (load, _), extent in zip(entries, extents, strict=True)
                ]
                for station_m in stations_m.tolist()
            ]
            yield (low_m, high_m), stations_m, np.array(influences)


def _compute_moment(
    load: Load, extent: Sequence[tuple[float, float]], cut: complex, station_m: float, axis: complex
) -> float:
    """Return the clockwise moment about `cut` of the part of a unit `load` that lies before `station_m`."""
    (first_m, first), (last_m, last) = extent
    if last_m <= station_m:
        return -load.couple_sign - compute_cross_product(load.point - cut, load.direction)
    if first_m >= station_m or math.isclose(first, -last):
        return 0.0
    reach_m, slope = station_m - first_m, (last - first) / (last_m - first_m)
    first_moment = first * reach_m**2 / 2 + slope * reach_m**3 / 6
    return (
        compute_cross_product(axis, load.direction) * first_moment / ((first + last) * (last_m - first_m) / 2)
    )
