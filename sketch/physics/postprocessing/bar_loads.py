"""Axial force, shear and moment along a bar, from the free body between its start and a section."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketch.physics.model import Bar, Id, Load
from sketch.physics.system.constraints import Array, BodyFrame, ConstraintRow
from sketch.physics.system.elements.loads import get_load_intensities
from sketch.physics.system.system import System

STATION_TOLERANCE = 1e-9  # fraction of the bar's length
COINCIDENCE_TOLERANCE = 1e-6  # fraction of the bar's length; above the error of solved dimensions
# Exact for a cubic moment times a linear arm.
GAUSS_POINTS, GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(3)


class DistributedLoad(NamedTuple):
    """A load of `intensity` + `slope` × (x − `start_m`) N/m, offset `height_m` from the bar's axis."""

    start_m: float
    end_m: float
    intensity: complex
    slope: complex
    height_m: float = 0.0


def compute_quadrature(stations: Array) -> tuple[Array, Array]:
    """Return the Gauss-Legendre points and weights for the intervals between the sorted `stations`."""
    half_widths = np.diff(stations)[:, None] / 2
    return (stations[:-1, None] + half_widths * (1 + GAUSS_POINTS)).ravel(), (
        half_widths * GAUSS_WEIGHTS
    ).ravel()


class LoadedBar:
    """A bar and its loads in the bar's frame, with x measured from its start.

    `rows`, by index in `jacobian`, and `loads` are those on the bar. Weight and inertia count as loads.
    """

    def __init__(
        self,
        system: System,
        body_index: int,
        rows: Mapping[int, ConstraintRow],
        loads: Sequence[Load],
        body_frames: dict[int, BodyFrame],
        jacobian: Array,
        acceleration: Array,
    ) -> None:
        self.body_index, self.body = body_index, system.model.bodies[body_index]
        assert isinstance(self.body.shape, Bar)
        self.bar = self.body.shape
        self._start, span_vector = complex(*self.bar.start), complex(*self.bar.end) - complex(*self.bar.start)
        self.length_m, self._initial_axis = abs(span_vector), span_vector / abs(span_vector)
        self.axis = self._initial_axis * body_frames[body_index][1]
        self.centre = (complex(*self.body.centre) - self._start) / self._initial_axis
        self.distributed_loads: list[DistributedLoad] = []
        distributed_keys = {(load.id, "applied") for load in loads if self._add_distributed_load(load)}
        self.row_indices = [
            i for i, row in rows.items() if (row.element_id, row.kind) not in distributed_keys
        ]
        points = [
            rows[i].compute_force_points(body_frames[rows[i].body_a], body_frames[rows[i].body_b])[
                rows[i].body_a != body_index
            ]
            for i in self.row_indices
        ]
        # The last row is the part of the weight and inertia that is not distributed.
        residual_body_load = self._add_inertial_load(
            system, acceleration[3 * body_index : 3 * body_index + 3], body_frames[body_index][4]
        )
        wrenches = np.vstack(
            (jacobian[self.row_indices, 3 * body_index : 3 * body_index + 3], residual_body_load)
        )
        local_points = (
            np.array([*points, body_frames[body_index][0]]) - body_frames[body_index][0]
        ) / self.axis + self.centre
        self._load_stations = self._merge_stations(self._snap_stations(local_points.real))
        self._force = (wrenches[:, 0] + 1j * wrenches[:, 1]) / self.axis
        self._moment_about_start = wrenches[:, 2] + (self.centre.conjugate() * self._force).imag
        self._is_nonzero = wrenches.any(axis=1)

    def _snap_stations(self, stations: Array) -> Array:
        return (
            np.clip(np.round(stations / self.length_m / STATION_TOLERANCE) * STATION_TOLERANCE, 0, 1)
            * self.length_m
        )

    def _merge_stations(self, stations: Array) -> Array:
        """Make coincident `stations` equal, so that a load over a support leaves no spike in the shear."""
        is_coincident = np.abs(stations[:, None] - stations) <= COINCIDENCE_TOLERANCE * self.length_m
        return stations[is_coincident.argmax(axis=1)]

    def _add_distributed_load(self, load: Load) -> bool:
        """Append `load` to `distributed_loads` unless its line is transverse to the bar.

        Return whether it was appended.
        """
        endpoints = [(complex(*point) - self._start) / self._initial_axis for point in (load.start, load.end)]
        (start, start_intensity), (end, end_intensity) = sorted(
            zip(endpoints, get_load_intensities(load), strict=True), key=lambda end: end[0].real
        )
        axial_length_m = (end - start).real
        if axial_length_m <= abs(end - start) / 2:
            return False  # the load's line is transverse to the bar, so it acts as a point load
        scale = abs(end - start) / axial_length_m / self.axis
        slope = (end_intensity - start_intensity) * scale / axial_length_m
        self.distributed_loads.append(
            DistributedLoad(start.real, end.real, start_intensity * scale, slope, (start + end).imag / 2)
        )
        return True

    def _add_inertial_load(
        self, system: System, acceleration: Array, spin: float
    ) -> tuple[float, float, float]:
        """Distribute the weight and inertia if the mass is centred.

        Return the remaining (force x, force y, couple).
        """
        # load per metre = m/L (g − a − (iα − ω²)(x − L/2))
        mass_kg, length_m, angular_acceleration = self.body.mass_kg, self.length_m, acceleration[2]
        effective_gravity = -1j * system.model.gravity_m_s2 - complex(*acceleration[:2])
        couple = -self.body.inertia_kg_m2 * angular_acceleration
        if not mass_kg or abs(self.centre - length_m / 2) > 1e3 * STATION_TOLERANCE * length_m:
            return mass_kg * effective_gravity.real, mass_kg * effective_gravity.imag, couple
        slope = mass_kg / length_m * (spin**2 - 1j * angular_acceleration)
        self.distributed_loads.append(
            DistributedLoad(
                0.0,
                length_m,
                mass_kg / length_m * effective_gravity / self.axis - slope * length_m / 2,
                slope,
            )
        )
        return 0.0, 0.0, couple + mass_kg * length_m**2 / 12 * angular_acceleration

    @cached_property
    def breakpoints(self) -> Array:
        """The stations, in metres, of the bar's ends, point loads and distributed-load limits."""
        load_limits = [
            load_limit for distributed_load in self.distributed_loads for load_limit in distributed_load[:2]
        ]
        return np.union1d(
            self._load_stations[self._is_nonzero],
            self._snap_stations(np.array([0.0, self.length_m, *load_limits])),
        )

    def compute_influence(self, x: Array, is_right_limit: Array | bool = True) -> tuple[Array, Array]:
        """Return the force on the free body and the sagging moment at the sections `x`.

        Each has a column for a unit force in each of `row_indices`, and a last column for all other loads.
        `is_right_limit` includes point loads exactly at a section.
        """
        section = x[:, None]
        is_on_free_body = (self._load_stations < section) | (
            (self._load_stations == section) & np.reshape(is_right_limit, (-1, 1))
        )
        force = is_on_free_body * self._force
        moment = is_on_free_body * (section * self._force.imag - self._moment_about_start)
        for start_m, end_m, intensity, slope, height_m in self.distributed_loads:
            loaded_length = np.clip(x - start_m, 0.0, end_m - start_m)
            resultant = loaded_length * (intensity + slope * loaded_length / 2)
            first_moment = loaded_length**2 * (intensity / 2 + slope * loaded_length / 3)
            force[:, -1] += resultant
            moment[:, -1] += (resultant * (x - start_m) - first_moment).imag + height_m * resultant.real
        return force, moment

    def get_load_factors(self, row_forces: Array) -> Array:
        """Return the factors, from `row_forces`, that multiply the columns of `compute_influence`."""
        return np.append(row_forces[self.row_indices], 1.0)

    def compute_strain_matrix(self) -> Array:
        """Return the matrix T for which the energy ∫ M²/2EI + N²/2EA is |T `get_load_factors`|² / 2."""
        x, weights = compute_quadrature(self.breakpoints)
        force, moment = self.compute_influence(x)
        return np.vstack(
            (
                moment * np.sqrt(weights / self.bar.bending_stiffness_n_m2)[:, None],
                force.real * np.sqrt(weights / self.bar.axial_stiffness_n)[:, None],
            )
        )


def create_loaded_bars(
    system: System,
    rows: Sequence[ConstraintRow],
    body_frames: dict[int, BodyFrame],
    jacobian: Array,
    acceleration: Array,
) -> list[LoadedBar]:
    """Return each bar of `system`, loaded by `rows` with gradients `jacobian`, and by its `acceleration`."""
    rows_by_body: dict[int, dict[int, ConstraintRow]] = defaultdict(dict)
    for index, row in enumerate(rows):
        rows_by_body[row.body_a][index] = rows_by_body[row.body_b][index] = row
    loads_by_body: dict[Id, list[Load]] = defaultdict(list)
    for element in system.model.elements:
        if isinstance(element, Load):
            loads_by_body[element.body].append(element)
    return [
        LoadedBar(system, i, rows_by_body[i], loads_by_body[body.id], body_frames, jacobian, acceleration)
        for i, body in enumerate(system.model.bodies)
        if isinstance(body.shape, Bar)
    ]


def assemble_strain_matrix(bars: Sequence[LoadedBar], row_count: int) -> Array:
    """Return the T for which the strain energy of `bars` is |T (forces of `row_count` rows, 1)|² / 2."""
    blocks = [bar.compute_strain_matrix() for bar in bars]
    strain_matrix, start = np.zeros((sum(map(len, blocks)), row_count + 1)), 0
    for bar, block in zip(bars, blocks, strict=True):
        strain_matrix[start : start + len(block), [*bar.row_indices, -1]] = block
        start += len(block)
    return strain_matrix
