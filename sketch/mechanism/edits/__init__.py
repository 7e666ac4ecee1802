"""User edits. Each takes a mechanism and returns a new one, or raises InputError."""

from sketch.mechanism.edits.joining import join, list_joint_kinds, set_joint_kind, unjoin
from sketch.mechanism.edits.label_text import set_label_text
from sketch.mechanism.edits.moving import move_joint, move_part
from sketch.mechanism.edits.selections import duplicate, remove, resolve_selection, translate
from sketch.mechanism.edits.values import (
    fields,
    list_contact_fields,
    list_joint_fields,
    set_contact_value,
    set_gravity,
    set_hub_radii,
    set_joint_value,
    set_unit_system,
    set_value,
)

__all__ = [
    "duplicate",
    "fields",
    "join",
    "list_contact_fields",
    "list_joint_fields",
    "list_joint_kinds",
    "move_joint",
    "move_part",
    "remove",
    "resolve_selection",
    "set_contact_value",
    "set_gravity",
    "set_hub_radii",
    "set_joint_kind",
    "set_joint_value",
    "set_label_text",
    "set_unit_system",
    "set_value",
    "translate",
    "unjoin",
]
