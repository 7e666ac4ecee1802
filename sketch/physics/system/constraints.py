"""Scalar functions of the body coordinates, with exact first and second derivatives.

Every joint, rope, contact, spring and load consists of a few such rows. The generalized force of a row is a
scalar times its gradient. The coordinates are (x, y, θ) for each body, followed by those of the world, which
stay zero. Planar vectors are complex numbers: u·w is (ū w).real and u × w is (ū w).imag.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from sketch.physics.model import Id, Vec
from sketch.physics.results import ForceKind

Array = NDArray[Any]
BodyFrame = tuple[complex, complex, float, complex, float]  # centre, e^iθ, θ, velocity, angular velocity
Derivatives = tuple[float, tuple[float, ...], float]  # value g, gradient for a then b, bias J̇v
# Vectors u and w over the coordinates of a then b, for u wᵀ + w uᵀ; then the terms at (θa, θa) and (θb, θb).
HessianTerms = tuple[Sequence[float], Sequence[float], float, float]

MAX_FRICTION = 1e3  # replaces μ = ∞, for which a contact about to separate has no consistent state
MIN_LENGTH_M = 1e-12  # keeps the direction defined when two points coincide


def to_vec(point: complex) -> Vec:
    """Return the complex `point` as an (x, y) tuple of floats."""
    return (float(point.real), float(point.imag))


@dataclass(slots=True, eq=False)
class ConstraintRow:
    """A scalar function g of point A on `body_a` and point B on `body_b`.

    `arm_a` and `arm_b` are the offsets of the points from the body centres, in the initial configuration.
    """

    element_id: Id
    kind: ForceKind
    body_a: int
    arm_a: complex
    body_b: int
    arm_b: complex
    offset: float = 0.0
    angle_coefficient_a: float = 0.0  # coefficient of θa
    angle_coefficient_b: float = 0.0
    rate: float | None = None  # if set, the row constrains ġ to this value instead of constraining g

    def compute_derivatives(self, a: BodyFrame, b: BodyFrame) -> Derivatives:
        """Return g, its gradient and the bias J̇v, for the body frames `a` and `b`."""
        raise NotImplementedError

    def compute_hessian_terms(self, a: BodyFrame, b: BodyFrame, weight: float) -> HessianTerms:
        """Return the second derivatives of g times `weight`, for the body frames `a` and `b`."""
        raise NotImplementedError

    def compute_force_points(self, a: BodyFrame, b: BodyFrame) -> tuple[complex, complex]:
        """Return the world points at which the force acts on the bodies with frames `a` and `b`."""
        raise NotImplementedError


@dataclass(slots=True, eq=False)
class AxisRow(ConstraintRow):
    """A projection on an axis: g = n·(A − B) + angle_coefficient_a θa + angle_coefficient_b θb + offset."""

    axis: complex = 0j  # n
    axis_rotates: bool = False  # n rotates with body b
    force_offset: complex = 0j  # the force acts at A + force_offset n

    def compute_derivatives(self, a: BodyFrame, b: BodyFrame) -> Derivatives:
        """Return g, its gradient and J̇v for an axis that rotates with `b`.

        `RowBatch` vectorizes fixed axes.
        """
        centre_a, rotation_a, angle_a, velocity_a, spin_a = a
        centre_b, rotation_b, angle_b, velocity_b, spin_b = b
        axis = self.axis * rotation_b
        inverse_rotation = axis.conjugate()
        arm = self.arm_a * rotation_a * inverse_rotation
        separation = (centre_a - centre_b) * inverse_rotation + arm
        lateral_velocity = ((velocity_a - velocity_b) * inverse_rotation).imag + spin_a * arm.real
        value = separation.real - (self.arm_b * self.axis.conjugate()).real + self.offset
        x, y = axis.real, axis.imag
        return (
            value + self.angle_coefficient_a * angle_a + self.angle_coefficient_b * angle_b,
            (x, y, self.angle_coefficient_a - arm.imag, -x, -y, self.angle_coefficient_b + separation.imag),
            spin_b * (2 * lateral_velocity - spin_b * separation.real) - spin_a * spin_a * arm.real,
        )

    def compute_hessian_terms(self, a: BodyFrame, b: BodyFrame, weight: float) -> HessianTerms:
        """Return the second derivatives of g times `weight`, for an axis that rotates with `b`."""
        inverse_rotation = (self.axis * b[1]).conjugate()
        arm = self.arm_a * a[1] * inverse_rotation
        lateral_gradient = (
            inverse_rotation.imag,
            inverse_rotation.real,
            arm.real,
            -inverse_rotation.imag,
            -inverse_rotation.real,
            0.0,
        )
        separation = (a[0] - b[0]) * inverse_rotation + arm
        return (
            lateral_gradient,
            (0.0, 0.0, 0.0, 0.0, 0.0, weight),
            -weight * arm.real,
            -weight * separation.real,
        )

    def compute_force_points(self, a: BodyFrame, b: BodyFrame) -> tuple[complex, complex]:
        """Return the point A + force_offset n, at which the force acts on both bodies."""
        point = a[0] + self.arm_a * a[1] + self.force_offset * self.axis * (b[1] if self.axis_rotates else 1)
        return point, point


@dataclass(slots=True, eq=False)
class DistanceRow(ConstraintRow):
    """A function of the common tangent of two circles centred at A and B, whose signed radii differ by ρ.

    With B − A = (L + iρ) e^iφ, the tangent has length L and heading φ. For ρ = 0, which a nonzero
    `heading_coefficient` requires, they are the distance and heading from A to B.

    g = length_coefficient (L − ρ φ) + heading_coefficient φ + angle_coefficient_a θa + angle_coefficient_b θb
    + offset
    """

    length_coefficient: float = 1.0
    heading_coefficient: float = 0.0
    radius_difference: float = 0.0  # ρ
    force_offset_a: complex = 0j  # the force acts at A + force_offset_a e^iφ
    force_offset_b: complex = 0j
    world_offset: complex = 0j  # added to B − A; fixed in the world frame
    heading: float = 0.0  # a recent φ, for angle unwrapping

    def compute_tangent(self, a: BodyFrame, b: BodyFrame) -> tuple[float, complex]:
        """Return the tangent's length L and unit direction e^iφ, for the body frames `a` and `b`."""
        separation = b[0] + self.arm_b * b[1] - a[0] - self.arm_a * a[1] + self.world_offset
        squared_length = (
            separation.real * separation.real
            + separation.imag * separation.imag
            - self.radius_difference * self.radius_difference
        )
        if squared_length > MIN_LENGTH_M * MIN_LENGTH_M:
            length = math.sqrt(squared_length)
            return length, separation / (length + 1j * self.radius_difference)
        return MIN_LENGTH_M, cmath.rect(
            1.0, cmath.phase(separation * complex(MIN_LENGTH_M, -self.radius_difference))
        )

    def unwrap_heading(self, direction: complex) -> float:
        """Return the angle φ of `direction` that is nearest to `heading`, counting whole revolutions."""
        return self.heading + math.remainder(cmath.phase(direction) - self.heading, math.tau)

    def compute_derivatives(self, a: BodyFrame, b: BodyFrame) -> Derivatives:
        """Return g, its gradient and the bias J̇v, for the body frames `a` and `b`."""
        _, rotation_a, angle_a, velocity_a, spin_a = a
        _, rotation_b, angle_b, velocity_b, spin_b = b
        length, direction = self.compute_tangent(a, b)
        inverse_rotation = direction.conjugate()
        arm_a, arm_b = self.arm_a * rotation_a * inverse_rotation, self.arm_b * rotation_b * inverse_rotation
        # The gradient at B, in the tangent's frame.
        local_gradient = complex(self.length_coefficient, self.heading_coefficient / length)
        conjugate_gradient, world_gradient = local_gradient.conjugate(), local_gradient * direction
        relative_velocity = (velocity_b - velocity_a) * inverse_rotation + 1j * (
            spin_b * arm_b - spin_a * arm_a
        )
        centripetal_acceleration = spin_a * spin_a * arm_a - spin_b * spin_b * arm_b
        value = self.length_coefficient * length + self.offset
        if self.radius_difference or self.heading_coefficient:
            value += (
                self.heading_coefficient - self.length_coefficient * self.radius_difference
            ) * self.unwrap_heading(direction)
        torque_a = self.angle_coefficient_a + (conjugate_gradient * arm_a).imag
        torque_b = self.angle_coefficient_b - (conjugate_gradient * arm_b).imag
        return (
            value + self.angle_coefficient_a * angle_a + self.angle_coefficient_b * angle_b,
            (
                -world_gradient.real,
                -world_gradient.imag,
                torque_a,
                world_gradient.real,
                world_gradient.imag,
                torque_b,
            ),
            (conjugate_gradient * centripetal_acceleration).real
            + relative_velocity.imag
            * (
                local_gradient.real * relative_velocity.imag
                - 2 * local_gradient.imag * relative_velocity.real
            )
            / length,
        )

    def compute_hessian_terms(self, a: BodyFrame, b: BodyFrame, weight: float) -> HessianTerms:
        """Return the second derivatives of g times `weight`, for the body frames `a` and `b`."""
        length, direction = self.compute_tangent(a, b)
        inverse_rotation = direction.conjugate()
        arm_a, arm_b = self.arm_a * a[1] * inverse_rotation, self.arm_b * b[1] * inverse_rotation
        conjugate_gradient = weight * complex(self.length_coefficient, -self.heading_coefficient / length)
        partials = (
            -inverse_rotation,
            -1j * inverse_rotation,
            -1j * arm_a,
            inverse_rotation,
            1j * inverse_rotation,
            1j * arm_b,
        )
        half_axial_weight, lateral_weight = conjugate_gradient.real / 2, conjugate_gradient.imag
        return (
            [partial.imag / length for partial in partials],
            [half_axial_weight * partial.imag + lateral_weight * partial.real for partial in partials],
            (conjugate_gradient * arm_a).real,
            -(conjugate_gradient * arm_b).real,
        )

    def compute_force_points(self, a: BodyFrame, b: BodyFrame) -> tuple[complex, complex]:
        """Return the world points at which the force acts on the bodies with frames `a` and `b`."""
        direction = self.compute_tangent(a, b)[1]
        return (
            a[0] + self.arm_a * a[1] + self.force_offset_a * direction,
            b[0] + self.arm_b * b[1] + self.force_offset_b * direction,
        )


def compute_body_frames(q: Array, v: Array, body_indices: Iterable[int]) -> dict[int, BodyFrame]:
    """Return the frame of each of `body_indices`, for coordinates `q` and velocities `v`."""
    positions, velocities = q.tolist(), v.tolist()
    body_frames = {}
    for body in body_indices:
        i = 3 * body
        angle = positions[i + 2]
        body_frames[body] = (
            complex(positions[i], positions[i + 1]),
            cmath.rect(1.0, angle),
            angle,
            complex(velocities[i], velocities[i + 1]),
            velocities[i + 2],
        )
    return body_frames


@dataclass(frozen=True, eq=False)
class UnilateralConstraint:
    """The constraint gap ≥ 0: a rope span, a travel stop or a contact point."""

    gap: ConstraintRow
    slip: ConstraintRow | None = None  # None without friction
    friction: float = 0.0
    restitution: float = 0.0
    pair_index: int | None = None  # index in ContactPairs.pairs; None if it is not a contact
    static_friction: float = 0.0  # applies instead of `friction`, if greater, until the contact slips
    is_adhesive: bool = False  # while closed, both rows are equalities, with forces of either sign

    @property
    def max_friction(self) -> float:
        """The friction coefficient that limits sticking."""
        return max(self.friction, self.static_friction)
