"""The force elements of applied forces, torques and distributed loads."""

import math

from sketch.physics.model import (
    Force,
    Load,
    Torque,
)
from sketch.physics.system.constraints import (
    to_vec,
)
from sketch.physics.system.force_set import ForceElement
from sketch.physics.system.reference import ReferenceConfiguration


def build_load_elements(load: Force | Torque | Load, reference: ReferenceConfiguration) -> list[ForceElement]:
    """Return the force elements equivalent to `load`."""
    if isinstance(load, Torque):
        row = reference.build_angle_row(load.id, "applied", load.body, None, load.at)
        return [ForceElement(row, load.torque_n_m, load.frequency_rad_s)]
    if isinstance(load, Force):
        return [_build_force_element(load, reference)] if any(load.force_n) else []
    return [
        _build_force_element(Force(load.id, load.body, to_vec(point), to_vec(force)), reference)
        for point, force in _compute_resultants(load)
        if force
    ]


def _build_force_element(force: Force, reference: ReferenceConfiguration) -> ForceElement:
    magnitude_n = math.hypot(*force.force_n)
    row = reference.build_axis_row(
        force.id, "applied", force.body, None, force.at, complex(*force.force_n) / magnitude_n
    )
    row.force_offset = complex(*force.aside_m) / row.axis
    row.angle_coefficient_a = -row.force_offset.imag
    return ForceElement(row, magnitude_n, force.frequency_rad_s)


def get_load_intensities(load: Load) -> tuple[complex, complex]:
    """Return the intensities of `load` at its start and end, as complex vectors in N/m."""
    return complex(*load.intensity_n_m), complex(*(load.end_intensity_n_m or load.intensity_n_m))


def _compute_resultants(load: Load) -> list[tuple[complex, complex]]:
    """Return the (point, force) resultants of `load`: one if it is uniform, else one per triangular half."""
    start, span_vector = complex(*load.start), complex(*load.end) - complex(*load.start)
    start_intensity, end_intensity = get_load_intensities(load)
    if start_intensity == end_intensity:
        return [(start + span_vector / 2, start_intensity * abs(span_vector))]
    return [
        (start + span_vector / 3, start_intensity * abs(span_vector) / 2),
        (start + 2 * span_vector / 3, end_intensity * abs(span_vector) / 2),
    ]
