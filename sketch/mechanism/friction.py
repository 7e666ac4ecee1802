"""The friction of a contact, from the settings of the contact and of its two parts.

A joint's or contact's setting applies first. A coefficient on a body means the contact beneath that body,
and one on a surface means every contact with it.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from recognizer.geometry.planar import (
    compute_dot_product,
    find_nearest_segment,
    normalize_vector,
    to_complex,
)
from sketch import physics
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import compute_outline, get_family, get_kind, get_shape
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.setting_table import SettingOwner
from sketch.mechanism.settings import FRICTION, STATIC_FRICTION

STACKING_TOLERANCE = 10.0  # page units by which a body may extend below the top of one that it is above


class Friction(NamedTuple):
    """A pair of Coulomb coefficients. `static` is never less than `kinetic`."""

    kinetic: float = 0.0
    static: float = 0.0


def read_friction(owners: Iterable[SettingOwner]) -> Friction | None:
    """Return the typed or assumed coefficients of `owners`, or None if they have none.

    The first owner that has a coefficient supplies it. A lone coefficient is both kinetic and static.
    """
    values = {
        key: float(value)
        for owner in reversed(list(owners))
        for key, value in {**owner.assumed, **owner.typed}.items()
        if key in (FRICTION.key, STATIC_FRICTION.key)
    }
    if not values:
        return None
    return Friction(values.get(FRICTION.key, max(values.values())), max(values.values()))


def find_contact_friction(mechanism: Mechanism, first: Part, second: Part) -> Friction | None:
    """Return the friction that is set for the contact between `first` and `second`, or None if none is."""
    ranked_parts = sorted(
        (rank, part.id)
        for part, other in ((first, second), (second, first))
        if read_friction([part]) and (rank := _rank_part(mechanism, part, other)) is not None
    )
    parts = [mechanism.parts_by_id[part_id] for _, part_id in ranked_parts]
    return read_friction([mechanism.get_contact(first.id, second.id)]) or read_friction(parts)


def find_joint_friction(mechanism: Mechanism, joint: Joint) -> Friction | None:
    """Return the friction that is set for `joint`, else for its contact or its parts; None if none is."""
    parts = [mechanism.parts_by_id[part_id] for part_id in joint.parts]
    return read_friction([joint]) or (
        find_contact_friction(mechanism, *parts) if len(parts) == 2 else read_friction(parts)
    )


def list_rest_frictions(mechanism: Mechanism, body: Part, other: Part) -> list[tuple[complex, Friction]]:
    """Return the position and friction of each rest joint of `body` on `other` that has its own."""
    return [
        (to_complex(joint.at), friction)
        for joint in mechanism.get_joints(body.id)
        if joint.kind == "rest"
        and joint.parts == (body.id, other.id)
        and (friction := read_friction([joint]))
    ]


def _rank_part(mechanism: Mechanism, part: Part, other: Part) -> int | None:
    """Return the precedence of the friction of `part` in its contact with `other`, lowest first.

    Return None if it does not apply to that contact.
    """
    kind = get_kind(part)
    if FRICTION.key in kind.setting_specs and not kind.is_applicable(part, kind.setting_specs[FRICTION.key]):
        return None
    support_ids = _find_support_ids(mechanism, part)
    if other.id in support_ids:
        return 0
    if get_family(part) != "body" or not support_ids:  # a surface, or a body with nothing beneath it
        return 1
    touches_as_drawn = any(other.id in joint.parts for joint in mechanism.get_joints(part.id))
    lands_on_other = get_family(other) == "fixed" or _is_above(part, other)
    return 2 if lands_on_other and not touches_as_drawn else None


def _find_support_ids(mechanism: Mechanism, body: Part) -> set[int]:
    """Return the ids of the parts beneath `body`. A wall counts only if `body` has no other support."""
    joints = _list_support_joints(mechanism, body.id)
    resting_ids = {joint.parts[-1] for joint in joints}
    lower_joints = [
        joint
        for joint in joints
        if joint.kind != "rest"
        or not (
            _is_on_wall(joint, mechanism.parts_by_id[joint.parts[1]])
            # A neighbour in a row stands on the same surface.
            or any(j.parts[-1] in resting_ids for j in _list_support_joints(mechanism, joint.parts[1]))
        )
    ]
    return {joint.parts[-1] for joint in lower_joints or joints}


def _list_support_joints(mechanism: Mechanism, part_id: int) -> list[Joint]:
    return [
        joint
        for joint in mechanism.get_joints(part_id)
        if joint.kind in ("rest", "slide", "slot") and joint.parts[0] == part_id
    ]


def _is_on_wall(joint: Joint, support: Part) -> bool:
    """Return whether the face of `support` at `joint` is too steep to be a ramp."""
    position, outline = to_complex(joint.at), compute_outline(support)
    if get_shape(support) is PartShape.DISC or len(outline) < 2:
        tangent = 1j * (position - to_complex(support.points[0]))
    else:
        start, end = find_nearest_segment(position, outline)
        tangent = end - start
    return abs(compute_dot_product(normalize_vector(tangent), 1)) < math.cos(physics.MAX_RAMP_ANGLE_RAD)


def _is_above(part: Part, other: Part) -> bool:
    bottom = max(vertex.imag for vertex in compute_outline(part))
    return bottom < min(vertex.imag for vertex in compute_outline(other)) + STACKING_TOLERANCE
