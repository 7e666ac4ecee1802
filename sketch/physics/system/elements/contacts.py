"""The gap and slip rows of a pair of faces in contact."""

from sketch.physics.system.constraints import (
    MAX_FRICTION,
    AxisRow,
    ConstraintRow,
    DistanceRow,
    UnilateralConstraint,
)
from sketch.physics.system.elements.ropes import get_signed_radius
from sketch.physics.system.face_pairs import FacePair
from sketch.physics.system.reference import ReferenceConfiguration


def build_contact_constraint(
    pair: FacePair, pair_index: int, reference: ReferenceConfiguration
) -> UnilateralConstraint:
    """Return the constraint of `pair`, which has `pair_index` in `ContactPairs.pairs`."""
    gap, slip = (
        _build_flat_contact_rows(pair, pair.body_b != reference.index_by_id[None])
        if pair.face_b.is_flat
        else _build_circular_contact_rows(pair)
    )
    if conveyor := pair.contact.conveyor:
        # slip = t·A + r θa − the travel of the belt
        slip.body_b, slip.arm_b = reference.get_attachment(conveyor.body, conveyor.centre)
        slip.angle_coefficient_b = -get_signed_radius(conveyor)
    friction = min(pair.contact.friction, MAX_FRICTION)
    return UnilateralConstraint(
        gap,
        slip if friction or pair.contact.static_friction or pair.contact.is_adhesive else None,
        friction,
        pair.contact.restitution,
        pair_index,
        min(pair.contact.static_friction, MAX_FRICTION),
        pair.contact.is_adhesive,
    )


def _build_flat_contact_rows(pair: FacePair, axis_rotates: bool) -> tuple[ConstraintRow, ConstraintRow]:
    # gap = n·(A − B) − r        slip = t·(A − B) + r (θa − θb),  t = −i n
    attachments = (pair.body_a, pair.face_a.centre, pair.body_b, pair.face_b.centre)
    contact_id, normal, r = pair.contact.id, pair.face_b.normal, pair.face_a.radius_m
    return (
        AxisRow(
            contact_id,
            "normal",
            *attachments,
            offset=-r,
            axis=normal,
            axis_rotates=axis_rotates,
            force_offset=-r,
        ),
        AxisRow(
            contact_id,
            "friction",
            *attachments,
            0.0,
            r,
            -r,
            0.0,
            axis=-1j * normal,
            axis_rotates=axis_rotates,
            force_offset=-1j * r,
        ),
    )


def _build_circular_contact_rows(pair: FacePair) -> tuple[ConstraintRow, ConstraintRow]:
    # gap = ±|B − A| − (ra + rb)        slip = ra θa + rb θb − (ra + rb) φ
    attachments = (pair.body_a, pair.face_a.centre, pair.body_b, pair.face_b.centre)
    contact_id, ra, rb = pair.contact.id, pair.face_a.radius_m, pair.face_b.radius_m
    convexity_sign = -1.0 if rb < 0 else 1.0
    force_offset_a, force_offset_b = convexity_sign * ra, -convexity_sign * rb
    return (
        DistanceRow(
            contact_id,
            "normal",
            *attachments,
            offset=-ra - rb,
            length_coefficient=convexity_sign,
            force_offset_a=force_offset_a,
            force_offset_b=force_offset_b,
        ),
        DistanceRow(
            contact_id,
            "friction",
            *attachments,
            0.0,
            ra,
            rb,
            0.0,
            0.0,
            -ra - rb,
            force_offset_a=force_offset_a,
            force_offset_b=force_offset_b,
        ),
    )
