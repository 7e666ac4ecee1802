"""The settings of joints and contacts, and the coefficients that result from them.

The most specific value applies: a joint's, else its contact's, else its parts'. See `friction`.
A rest joint's friction is that of the one face that it is on, such as a ladder's floor or its wall.
"""

from collections.abc import Mapping
from dataclasses import replace

from sketch.mechanism.friction import Friction, find_contact_friction, find_joint_friction
from sketch.mechanism.kinds import get_family, get_kind, is_support
from sketch.mechanism.parts import Joint, JointKind, Mechanism, Part
from sketch.mechanism.rope_path import is_belt
from sketch.mechanism.setting_table import SettingTable
from sketch.mechanism.settings import BOUNCE, FRICTION, STATIC_FRICTION, Quantity

# A default of None means that the value is inherited.
_INHERITED_FRICTIONS = replace(FRICTION, default=None), replace(STATIC_FRICTION, default=None)
_INHERITED_BOUNCE = replace(BOUNCE, default=None)


class ConnectionTable(SettingTable):
    """The settings of a contact or of one kind of joint."""

    def __init__(self, label: str, *quantities: Quantity) -> None:
        self.label, self.quantities = label, quantities


CONTACT_TABLE = ConnectionTable("A contact", *_INHERITED_FRICTIONS, _INHERITED_BOUNCE)
JOINT_TABLES: Mapping[JointKind, ConnectionTable] = {
    "pin": ConnectionTable("A pin joint"),
    "weld": ConnectionTable("A weld joint"),
    "slide": ConnectionTable("A slide joint", *_INHERITED_FRICTIONS),
    "slot": ConnectionTable("A slot joint", *_INHERITED_FRICTIONS),
    "rest": ConnectionTable("A rest joint", *_INHERITED_FRICTIONS),
    "wrap": ConnectionTable("A wrap joint"),
    "mesh": ConnectionTable("A mesh joint"),
}


def can_have_contact(first: Part, second: Part) -> bool:
    """Return whether `first` and `second` are a body and another body, a fixed surface or a belt."""
    families = {"fixed" if is_belt(part) else get_family(part) for part in (first, second)}
    return (
        first.id != second.id
        and families in ({"body"}, {"body", "fixed"})
        and not (is_support(first) or is_support(second))
    )


def resolve_contact_value(mechanism: Mechanism, first: Part, second: Part, key: str) -> float:
    """Return the effective quantity `key` of the contact between `first` and `second`."""
    if key != BOUNCE.key:
        return _select_coefficient(find_contact_friction(mechanism, first, second), key)
    if (value := CONTACT_TABLE.get_setting(mechanism.get_contact(first.id, second.id), key)) is not None:
        return float(value)
    parts = [part for part in (first, second) if key in get_kind(part).setting_specs]
    return max((get_kind(part).get_number(part, key) for part in parts), default=0.0)


def resolve_joint_value(mechanism: Mechanism, joint: Joint, key: str) -> float:
    """Return the effective friction coefficient `key` of `joint`."""
    return _select_coefficient(find_joint_friction(mechanism, joint), key)


def _select_coefficient(friction: Friction | None, key: str) -> float:
    kinetic, static = friction or Friction()
    return static if key == STATIC_FRICTION.key else kinetic
