"""The rows of gear meshes and racks."""

import cmath
import math
from dataclasses import dataclass

from recognizer.errors import InputError
from sketch.physics.model import Mesh, Rack
from sketch.physics.system.constraints import BodyFrame, ConstraintRow, Derivatives, DistanceRow
from sketch.physics.system.reference import ReferenceConfiguration


@dataclass(slots=True, eq=False)
class MeshRow(DistanceRow):
    """g = ra θa + rb θb − (ra + rb) φ + offset, where φ is the heading of the line of centres.

    A planet's carrier needs no term, because φ is its angle. φ is unwrapped to the branch nearest to g = 0.
    """

    def compute_derivatives(self, a: BodyFrame, b: BodyFrame) -> Derivatives:
        """Return g, its gradient and the bias J̇v, for the body frames `a` and `b`."""
        value, gradient, bias = super().compute_derivatives(a, b)
        return math.remainder(value, math.tau * self.heading_coefficient), gradient, bias


def build_mesh_rows(mesh: Mesh, reference: ReferenceConfiguration) -> list[ConstraintRow]:
    """Return the rolling row of `mesh`, and the row that keeps its centre distance if it has one."""
    wheel, other = mesh.wheel, mesh.other
    attachments = (
        *reference.get_attachment(wheel.body, wheel.centre),
        *reference.get_attachment(other.body, other.centre),
    )
    distance_m, heading = cmath.polar(complex(*other.centre) - complex(*wheel.centre))
    # An internal gear, which is the larger one, has a negative radius.
    ra, rb = (
        -circle.radius_m
        if mesh.is_internal and circle.radius_m == max(wheel.radius_m, other.radius_m)
        else circle.radius_m
        for circle in (wheel, other)
    )
    if not distance_m or (mesh.is_internal and ra == rb):
        raise InputError(f"Mesh {mesh.id!r} needs distinct centres, and distinct radii if it is internal.")
    sign = math.copysign(1.0, ra + rb)
    rows: list[ConstraintRow] = [
        MeshRow(
            mesh.id,
            "mesh",
            *attachments,
            (ra + rb) * heading,
            ra,
            rb,
            length_coefficient=0.0,
            heading_coefficient=-ra - rb,
            force_offset_a=sign * ra,
            force_offset_b=-sign * rb,
        )
    ]
    if mesh.keeps_distance:
        rows.append(
            DistanceRow(
                mesh.id,
                "guide",
                *attachments,
                -distance_m,
                force_offset_a=sign * ra,
                force_offset_b=-sign * rb,
            )
        )
    return rows


def build_rack_rows(rack: Rack, reference: ReferenceConfiguration) -> list[ConstraintRow]:
    """Return the rolling row of `rack`, and the row that keeps the wheel on it if it has one."""
    # t·(A − B) + r (θa − θb) = 0        n·(A − B) = 0, with n from the wheel towards the rack and t = i n
    wheel, normal = rack.wheel, cmath.rect(1, rack.normal_rad)
    rolling_row, distance_row = (
        reference.build_axis_row(rack.id, "mesh", wheel.body, rack.on, wheel.centre, 1j * normal),
        reference.build_axis_row(rack.id, "guide", wheel.body, rack.on, wheel.centre, normal),
    )
    rolling_row.angle_coefficient_a, rolling_row.angle_coefficient_b = wheel.radius_m, -wheel.radius_m
    rolling_row.force_offset, distance_row.force_offset = -1j * wheel.radius_m, wheel.radius_m
    rolling_row.axis_rotates = distance_row.axis_rotates = rack.on is not None
    return [rolling_row, distance_row] if rack.keeps_distance else [rolling_row]
