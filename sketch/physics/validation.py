"""Validates a model. Each error names the part and the invalid value."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import Any

from recognizer.errors import InputError
from sketch.physics.model import Bar, Belt, Body, Contact, Disc, Ground, Id, Mesh, Model, Polygon, Rack, Rim

MAX_BODY_COUNT = 400
MAX_MAGNITUDE = 1e15

_ID_FIELDS = {"id", "body", "on", "other"}
_NON_NEGATIVE_FIELDS = {
    *(
        "mass_kg",
        "inertia_kg_m2",
        "radius_m",
        "stiffness_n_m",
        "damping_n_s_m",
    ),
    *("stiffness_n_m_rad", "damping_n_m_s_rad"),
    *("slack_m", "friction", "static_friction", "restitution", "nook_radius_m"),
}
_POSITIVE_FIELDS = {"bending_stiffness_n_m2", "axial_stiffness_n"}
_get_contact_values = attrgetter(*(field.name for field in fields(Contact) if field.name not in _ID_FIELDS))


def validate_body_count(body_count: int) -> None:
    """Raise InputError if `body_count` exceeds MAX_BODY_COUNT."""
    if body_count > MAX_BODY_COUNT:
        raise InputError(f"The mechanism has {body_count:,} bodies; the limit is {MAX_BODY_COUNT}.")


def validate_model(model: Model) -> None:
    """Raise InputError for the first invalid value, id or shape in `model`."""
    validate_body_count(len(model.bodies))
    if not abs(model.gravity_m_s2) < MAX_MAGNITUDE:
        raise InputError(f"Gravity cannot be {model.gravity_m_s2}.")
    if not 0 <= model.seating_m < MAX_MAGNITUDE:
        raise InputError(f"The seating distance cannot be {model.seating_m}.")
    parts: list[Any] = [*model.bodies, *model.elements]
    for (type_name, part_id), count in Counter((type(part).__name__, part.id) for part in parts).items():
        if count > 1:
            raise InputError(f"{type_name} {part_id!r} is given {count} times.")
    bodies_by_id = {body.id: body for body in model.bodies}
    ground_ids = {part.id for part in parts if isinstance(part, Ground)}
    valid_contact_values = set()  # the many contacts of loose bodies differ only in their ids
    for part in parts:
        is_valid_contact = False
        if isinstance(part, Contact) and part.body in bodies_by_id:
            is_valid_contact = (values := _get_contact_values(part)) in valid_contact_values
            valid_contact_values.add(values)
        for error_message in (
            *(() if is_valid_contact else _find_value_errors(part, bodies_by_id)),
            *_find_geometry_errors(part, bodies_by_id, ground_ids),
        ):
            raise InputError(f"{type(part).__name__} {part.id!r} {error_message}.")


def _find_value_errors(value: Any, bodies_by_id: dict[Id, Body], field_name: str = "") -> Iterator[str]:
    if field_name in _ID_FIELDS and not isinstance(value, Rim):
        if field_name in ("body", "on") and value is not None and value not in bodies_by_id:
            yield f"names a body {value!r} that is not in the model"
    elif isinstance(value, float | int):
        is_too_large = not abs(value) < MAX_MAGNITUDE and (field_name, value) != ("friction", math.inf)
        is_too_small = (value < 0 and field_name in _NON_NEGATIVE_FIELDS) or (
            value <= 0 and field_name in _POSITIVE_FIELDS
        )
        if is_too_large or is_too_small or (field_name == "restitution" and value > 1):
            yield f"cannot have {value} for {field_name}"
    elif isinstance(value, tuple):
        for item in value:
            yield from _find_value_errors(item, bodies_by_id, field_name)
    elif is_dataclass(value):
        for child_name, item in vars(value).items():
            yield from _find_value_errors(item, bodies_by_id, child_name)


def _find_geometry_errors(part: object, bodies_by_id: dict[Id, Body], ground_ids: set[Id]) -> Iterator[str]:
    match part:
        case Contact():
            yield from _find_contact_errors(part, bodies_by_id, ground_ids)
        case Body(shape=Bar(start=start, end=end)) if start == end:
            yield "has a Bar of zero length"
        case Body(shape=Disc(radius_m=0)):
            yield "has a Disc of zero radius_m"
        case Body(shape=Polygon(corners=corners)) if len(set(corners)) < 3:
            yield "needs at least 3 distinct corners"
        case Belt(wraps=wraps) if len(wraps) < 2:
            yield f"needs at least 2 wraps, not {len(wraps)}"
        case Mesh(wheel=Rim(radius_m=0)) | Mesh(other=Rim(radius_m=0)) | Rack(wheel=Rim(radius_m=0)):
            yield "has a Rim of zero radius_m"
        case Ground(points=points) if len(set(points)) < 2:
            yield "needs at least 2 distinct points"
        case Ground(id=part_id) if part_id in bodies_by_id:
            yield "has the same id as a body"


def _find_contact_errors(
    contact: Contact, bodies_by_id: dict[Id, Body], ground_ids: set[Id]
) -> Iterator[str]:
    is_on_ground = contact.other in ground_ids
    for part_id in (contact.body,) if is_on_ground else (contact.body, contact.other):
        if part_id not in bodies_by_id or bodies_by_id[part_id].shape is None:
            yield f"needs a shape for {part_id!r}"
    if contact.is_head_on and is_on_ground:
        yield "has is_head_on set, which requires a body as `other`"
    if contact.body in bodies_by_id and contact.foot == bodies_by_id[contact.body].centre:
        yield "has its foot at the centre of its body"
