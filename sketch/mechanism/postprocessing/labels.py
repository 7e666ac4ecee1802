"""Computed captions for label arrows, unknown loads, hands and ladders."""

import math
from typing import NamedTuple

from recognizer.geometry.planar import (
    compute_dot_product,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_y_up,
)
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.frame import ContactState, PointForce, UnknownLoad
from sketch.mechanism.kinds import get_family, get_kind, setting
from sketch.mechanism.parts import Part, UnitSystem
from sketch.mechanism.postprocessing.forces import ANGULAR_TOLERANCE_RAD, denoise_scalar
from sketch.mechanism.units import format_name, format_number, format_value
from sketch.physics import Snapshot

MIN_NORMAL_ALIGNMENT_COS = 0.7
MIN_RESULTANT_COS = 1 - 5e-5  # a component this close to its resultant formats identically


class ForceLabel(NamedTuple):
    """The symbol and value of a computed force."""

    symbol: str
    value_n: float


def compute_arrow_direction(arrow: Part) -> complex:
    """Return the unit direction of `arrow` from tail to tip, with y up."""
    tail, tip = to_complex_list(arrow.points)
    return to_complex(to_y_up(normalize_vector(tip - tail)))


def compute_force_label(
    compiled_model: CompiledModel,
    arrow: Part,
    reactions: tuple[PointForce, ...],
    contacts: tuple[ContactState, ...],
) -> ForceLabel | None:
    """Return the computed force that `arrow` represents, or None if it is not a label arrow."""
    if not (
        get_family(arrow) == "load" and get_kind(arrow).has_force_caption(arrow, compiled_model.mechanism)
    ):
        return None
    if setting(arrow, "acts_as") == "reaction":
        return _compute_reaction_label(arrow, reactions) if reactions else None
    anchor = compiled_model.translation_anchors.get(arrow.id)
    if anchor is None or (body_id := anchor.body) is None:
        return None
    if setting(arrow, "acts_as") == "weight":
        return ForceLabel("mg", compiled_model.bodies[body_id].mass_kg * compiled_model.model.gravity_m_s2)
    normal_forces = [
        to_complex(contact.normal) * contact.normal_n * (1 if contact.part == body_id else -1)
        for contact in contacts
        if body_id in (contact.part, contact.other)
    ]
    arrow_direction = compute_arrow_direction(arrow)
    return ForceLabel(
        "N",
        sum(
            abs(normal_force)
            for normal_force in normal_forces
            if compute_dot_product(normalize_vector(normal_force), arrow_direction) > MIN_NORMAL_ALIGNMENT_COS
        ),
    )


def _compute_reaction_label(arrow: Part, reactions: tuple[PointForce, ...]) -> ForceLabel:
    """Return the component along `arrow` of the nearest of `reactions`, named "R" if it is the resultant."""
    endpoints, arrow_direction = to_complex_list(arrow.points), compute_arrow_direction(arrow)
    force = to_complex(
        min(
            reactions,
            key=lambda reaction: min(abs(to_complex(reaction.position) - endpoint) for endpoint in endpoints),
        ).force_n
    )
    value_n = denoise_scalar(compute_dot_product(force, arrow_direction), ANGULAR_TOLERANCE_RAD * abs(force))
    if abs(value_n) >= MIN_RESULTANT_COS * abs(force):
        return ForceLabel("R", value_n)
    axes = ("Rx", arrow_direction.real), ("Ry", arrow_direction.imag)
    return ForceLabel(
        next((name for name, cos in axes if abs(cos) >= MIN_RESULTANT_COS), "R along the arrow"), value_n
    )


def format_unknown_load(unknown: UnknownLoad, unit_system: UnitSystem) -> str:
    """Return the name and value of `unknown`, with a second line for its range if it has one."""
    name, _, unit, value, minimum, maximum = unknown
    if value is None or minimum is None or maximum is None:
        return f"{format_name(name)} = ?"
    lines = [f"{format_name(name)} = {format_value(value, unit, unit_system)}"]
    if math.isinf(minimum) or math.isinf(maximum):
        lines.append("or more" if math.isinf(maximum) else "or less")
    elif minimum < maximum:
        direction, limit = ("up", maximum) if value == minimum else ("down", minimum)
        lines.append(f"holds {direction} to {format_value(limit, unit, unit_system)}")
    return "\n".join(lines)


def format_hand_caption(
    compiled_model: CompiledModel, rope: Part, snapshot: Snapshot, noise_floor_n: float
) -> str:
    """Return the force of the hand at the free end of `rope` as text, or "" if there is no hand."""
    if snapshot.fault or not get_kind(rope).has_force_caption(rope, compiled_model.mechanism):
        return ""
    span = snapshot.spans[rope.id][0 if find_end_joints(rope, compiled_model.mechanism)[1] else -1]
    size = format_value(
        denoise_scalar(span.tension_n, noise_floor_n), "N", compiled_model.mechanism.unit_system
    )
    return f"{format_name(get_kind(rope).get_load_name(rope))} = {size}"


def format_ladder_caption(
    compiled_model: CompiledModel, ladder: Part, contacts: tuple[ContactState, ...]
) -> str:
    """Return the caption of `ladder` with the minimum μ for no slip, or "" if no contact sticks."""
    required_coefficients = [
        contact.friction_needed
        for contact in contacts
        if contact.part == ladder.id and contact.friction_needed is not None
    ]
    if not required_coefficients:
        return ""
    base_caption = get_kind(ladder).format_caption(ladder, compiled_model.mechanism)
    return f"{base_caption}\nneeds μ ≥ {format_number(max(required_coefficients), 3)}".lstrip()
