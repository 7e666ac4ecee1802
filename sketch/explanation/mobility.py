"""The motions that free bodies can have, and those that the numeric solver finds."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry.planar import compute_cross_product
from sketch import physics
from sketch.explanation.dimensions import ANGLE_TOLERANCE_RAD, is_axis_aligned
from sketch.explanation.expressions import ZERO
from sketch.explanation.free_bodies import FreeBody, Interaction, Load
from sketch.explanation.loads import LoadSet
from sketch.explanation.working import (
    MIN_VALUE,
    compute_null_space,
)

type Level = Literal["displacement", "velocity", "acceleration"]

NOISE_RATIO = 2e-5  # of the typical velocity or acceleration


def measure_motion(loads: LoadSet, body: FreeBody, level: Level) -> tuple[complex, float]:
    """Return the solver's velocity or acceleration of the origin of `body`, and the angular one."""
    partition = loads.partition
    if body.bodies:
        body_id = body.bodies[0].id
    else:
        body_id = next(
            key
            for key, ends in partition.members.items()
            if any(partition.find_owner(key, end) is body for end in ends)
        )
    motion = loads.snapshot.motions[body_id]
    arm = body.origin - complex(*loads.snapshot.poses[body_id].centre)
    if level == "displacement":
        return 0j, 0.0
    if level == "velocity":
        return complex(*motion.velocity_m_s) + 1j * motion.spin_rad_s * arm, motion.spin_rad_s
    alpha = motion.angular_acceleration_rad_s2
    return complex(*motion.acceleration_m_s2) + (1j * alpha - motion.spin_rad_s**2) * arm, alpha


def compute_noise_level(loads: LoadSet, level: Level) -> float:
    """Return the size below which a velocity or acceleration of the solver is rounding error."""
    motions = [loads.snapshot.motions[body_id] for body_id in loads.partition.bodies]
    speed = max(abs(complex(*motion.velocity_m_s)) for motion in motions)
    return NOISE_RATIO * (speed + 0.1 if level == "velocity" else speed**2 + physics.EARTH_GRAVITY_M_S2)


def is_stationary(loads: LoadSet, level: Level) -> bool:
    """Return whether every velocity or every acceleration of the bodies of `loads` is zero."""
    motions = ((body, *measure_motion(loads, body, level)) for body in loads.partition.free_bodies)
    return all(
        abs(linear) + abs(angular) * can_turn(loads, body) < compute_noise_level(loads, level)
        for body, linear, angular in motions
    )


def can_turn(loads: LoadSet, body: FreeBody) -> bool:
    """Return whether the rotation of `body` enters its equations, unlike a particle's or a light pulley's."""
    if body.has_unknown_couple or not body.bodies:
        return False
    moments = (
        sum(_compute_moment(load) for load in interaction.loads if load.body is body)
        for interaction in (*loads.constraints, *loads.springs)
    )
    if any(abs(moment) > loads.table.length_tolerance_m for moment in moments) or body.bar:
        return True
    moment = sum(
        _compute_moment(load) * load.magnitude.value
        for load in body.loads
        if np.isfinite(load.magnitude.value)
    )
    return abs(moment) > loads.min_force_n or any(
        not loads.table.is_coincident(loads.partition.locate(member.id, member.centre), body.origin)
        for member in body.bodies
        if member.mass_kg
    )


def _compute_moment(load: Load) -> float:
    return load.couple_sign + compute_cross_product(load.point - load.body.origin, load.direction)


class Mobility:
    """The motions that `constraints` allow. It also sets each body's x axis."""

    def __init__(self, loads: LoadSet, constraints: Sequence[Interaction]) -> None:
        self.loads, self.constraints = loads, constraints
        bodies = loads.partition.free_bodies
        self._offsets = {body: 3 * index for index, body in enumerate(bodies)}
        rows = [self._create_row(c.loads) for c in constraints if c.kind != "motor"]
        for body in bodies:
            if not can_turn(loads, body):
                rows.append(self._create_row([Load(body, ZERO, body.origin, couple_sign=1)]))
            connectors = (*loads.constraints, *loads.springs)
            directions = [load.direction for c in connectors for load in c.loads if load.body is body]
            is_collinear = all(
                abs(compute_cross_product(d, directions[0])) < ANGLE_TOLERANCE_RAD for d in directions
            )
            if directions and is_collinear and not body.has_mass and not body.bar:
                rows.append(self._create_row([Load(body, ZERO, body.origin, 1j * directions[0])]))
        matrix = np.reshape(rows, (len(rows), 3 * len(bodies)))
        self._basis = compute_null_space(np.where(np.abs(matrix) > ANGLE_TOLERANCE_RAD, matrix, 0.0))
        for body in bodies:
            body.axis = self._choose_axis(body)

    @property
    def is_fully_driven(self) -> bool:
        """Whether there is a motor for each independent motion."""
        return sum(constraint.kind == "motor" for constraint in self.constraints) >= self._basis.shape[1]

    def _create_row(self, loads: Sequence[Load]) -> NDArray[np.float64]:
        row = np.zeros(3 * len(self._offsets))
        for load in loads:
            offset = self._offsets[load.body]
            row[offset : offset + 3] += load.direction.real, load.direction.imag, _compute_moment(load)
        return row

    def align_axes_with_surfaces(self) -> None:
        """Set each body's x axis along its only contact surface, else horizontal, as statics does."""
        for body in self._offsets:
            body.axis = _orient_axis(body, self._find_tangent(body))

    def _find_tangent(self, body: FreeBody) -> complex:
        contacts = (constraint for constraint in self.constraints if constraint.kind == "normal")
        normals = [load.direction for contact in contacts for load in contact.loads if load.body is body]
        return 1j * normals[0] if len(normals) == 1 else 1

    def _choose_axis(self, body: FreeBody) -> complex:
        offset = self._offsets[body]
        left, singular_values, _ = np.linalg.svd(np.pad(self._basis[offset : offset + 2], ((0, 0), (0, 2))))
        if singular_values[0] < MIN_VALUE:
            return _orient_axis(body, self._find_tangent(body))
        return _orient_axis(body, complex(*left[:, 0]) if singular_values[1] < MIN_VALUE else 1)

    def get_rates(self, body: FreeBody) -> list[NDArray[np.float64]]:
        """Return the x, y and angular motion of `body` in each of the independent motions."""
        x, y, rotation = self._basis[self._offsets[body] : self._offsets[body] + 3]
        local = (x + 1j * y) / body.axis
        return [local.real, local.imag, rotation]


def _orient_axis(body: FreeBody, direction: complex) -> complex:
    """Return the rightward sense of an oblique `direction`. Bars and joints keep a horizontal x axis."""
    if body.bar or not body.bodies or is_axis_aligned(direction):
        return 1
    return direction if direction.real > 0 else -direction
