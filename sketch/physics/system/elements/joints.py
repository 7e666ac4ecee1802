"""The rows of joints, motors and launches."""

import cmath

from sketch.physics.model import (
    Guide,
    Hold,
    Joint,
    Launch,
    Motor,
    Pin,
    Slider,
    Weld,
)
from sketch.physics.system.constraints import (
    MAX_FRICTION,
    AxisRow,
    ConstraintRow,
    UnilateralConstraint,
)
from sketch.physics.system.reference import ReferenceConfiguration


def build_joint_rows(joint: Joint, reference: ReferenceConfiguration) -> list[AxisRow]:
    """Return the bilateral rows of `joint`. For a slider with friction, see also `build_slider_contacts`."""
    joint_id, body = joint.id, joint.body
    match joint:
        case Pin() | Weld():
            rows = [
                reference.build_axis_row(joint_id, "joint", body, joint.on, joint.at, axis)
                for axis in (1 + 0j, 1j)
            ]
            angle_row = reference.build_angle_row(joint_id, "joint", body, joint.on, joint.at)
            return rows if isinstance(joint, Pin) else [*rows, angle_row]
        case Slider():
            rows = (
                [] if joint.friction or joint.static_friction else [_build_slider_row(joint, reference, 1j)]
            )
            return (
                rows
                if joint.turns
                else [*rows, reference.build_angle_row(joint_id, "joint", body, joint.on, joint.at)]
            )
        case Guide():
            point = reference.get_centre(body)
            rows = [] if joint.turns else [reference.build_angle_row(joint_id, "guide", body, None, point)]
            if joint.axis_rad is not None:
                rows.append(
                    reference.build_axis_row(
                        joint_id, "guide", body, None, point, 1j * cmath.rect(1, joint.axis_rad)
                    )
                )
            return rows
        case Hold():
            # ẋ = ẏ = θ̇ = 0, at any position
            point = reference.get_centre(body)
            rows = [
                reference.build_axis_row(joint_id, "hand", body, None, point, axis) for axis in (1 + 0j, 1j)
            ]
            return [
                _set_rate(row, 0.0)
                for row in (*rows, reference.build_angle_row(joint_id, "hand", body, None, point))
            ]
        case Motor():
            # θ̇a − θ̇b = speed
            return [
                _set_rate(
                    reference.build_angle_row(joint_id, "motor", body, joint.on, reference.get_centre(body)),
                    joint.speed_rad_s,
                )
            ]


def _build_slider_row(slider: Slider, reference: ReferenceConfiguration, local_direction: complex) -> AxisRow:
    row = reference.build_axis_row(
        slider.id,
        "joint",
        slider.body,
        slider.on,
        slider.at,
        local_direction * cmath.rect(1, slider.axis_rad),
    )
    row.axis_rotates = slider.on is not None
    return row


def build_slider_contacts(slider: Slider, reference: ReferenceConfiguration) -> list[UnilateralConstraint]:
    """Return two opposed frictional constraints that keep `slider` on its axis; [] without friction."""
    return [
        UnilateralConstraint(
            _build_slider_row(slider, reference, normal),
            _set_rate(_build_slider_row(slider, reference, 1), 0.0),
            min(slider.friction, MAX_FRICTION),
            static_friction=min(slider.static_friction, MAX_FRICTION),
        )
        for normal in (1j, -1j)
        if slider.friction or slider.static_friction
    ]


def _set_rate(row: AxisRow, rate: float) -> AxisRow:
    row.rate = rate
    return row


def build_launch_rows(launch: Launch, reference: ReferenceConfiguration) -> list[ConstraintRow]:
    """Return the velocity constraints for the nonzero velocity and spin of `launch`."""
    # n·Ȧ = speed        θ̇ = spin
    speed, heading = cmath.polar(complex(*launch.velocity_m_s))
    linear_row = _set_rate(
        reference.build_axis_row(launch.id, "applied", launch.body, None, launch.at, cmath.rect(1, heading)),
        speed,
    )
    angular_row = _set_rate(
        reference.build_angle_row(launch.id, "applied", launch.body, None, launch.at), launch.spin_rad_s
    )
    return [row for row in (linear_row, angular_row) if row.rate]
