"""The rows of springs and dampers."""

import math

from sketch.physics.model import (
    Spring,
    TorsionSpring,
)
from sketch.physics.system.constraints import (
    DistanceRow,
    UnilateralConstraint,
)
from sketch.physics.system.force_set import ForceElement
from sketch.physics.system.reference import ReferenceConfiguration

SOLID_LENGTH_FRACTION = 0.05  # of a spring's initial or rest length, whichever is less


def build_spring_rows(
    spring: Spring, reference: ReferenceConfiguration
) -> tuple[ForceElement, UnilateralConstraint]:
    """Return the force element of `spring`, and the stop at its solid length."""
    # stretch = |B − A| − rest length        |B − A| ≥ solid length
    attachments = (
        *reference.get_attachment(spring.start.body, spring.start.at),
        *reference.get_attachment(spring.end.body, spring.end.at),
    )
    initial_length_m = math.dist(spring.start.at, spring.end.at)
    rest_length_m = initial_length_m if spring.rest_length_m is None else spring.rest_length_m
    extension_row = DistanceRow(spring.id, "spring", *attachments, offset=-rest_length_m)
    solid_length_row = DistanceRow(
        spring.id,
        "spring",
        *attachments,
        offset=-SOLID_LENGTH_FRACTION * min(initial_length_m, abs(rest_length_m)),
    )
    return ForceElement(
        extension_row, stiffness=spring.stiffness_n_m, damping=spring.damping_n_s_m
    ), UnilateralConstraint(solid_length_row)


def build_torsion_element(spring: TorsionSpring, reference: ReferenceConfiguration) -> ForceElement:
    """Return the force element of the torsion `spring`."""
    # twist = θa − θb + initial twist
    row = reference.build_angle_row(spring.id, "spring", spring.body, spring.on, spring.at)
    row.offset = spring.twist_rad
    return ForceElement(row, stiffness=spring.stiffness_n_m_rad, damping=spring.damping_n_m_s_rad)
