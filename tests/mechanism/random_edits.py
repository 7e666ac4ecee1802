"""Seeded random edits of every type, for fuzz tests."""

from contextlib import suppress

from sketch.mechanism import edits
from sketch.mechanism.kinds import list_choices


def apply_random_edit(mechanism, rng):
    """Return `mechanism` after one random edit, or unchanged if the edit raises ValueError."""
    with suppress(ValueError):
        return (
            rng.choice(EDIT_FUNCTIONS)(mechanism, rng.choice(mechanism.parts), rng)
            if mechanism.parts
            else mechanism
        )
    return mechanism


def _sample_offset(rng):
    return rng.gauss(0, 90), rng.gauss(0, 90)


def _set_random_quantity(mechanism, part, rng):
    available_fields = edits.fields(mechanism, part.id)
    quantity = rng.choice(available_fields)[0] if available_fields else None
    return (
        edits.set_value(mechanism, part.id, quantity.key, rng.uniform(*quantity.slider_range))
        if quantity
        else mechanism
    )


def _set_random_choice(mechanism, part, rng):
    choice = rng.choice(list_choices(part) or [None])
    return (
        edits.set_value(mechanism, part.id, choice.key, rng.choice(choice.options).key)
        if choice
        else mechanism
    )


def _edit_random_joint(mechanism, _, rng):
    if not mechanism.joints:
        return mechanism
    joint = rng.choice(mechanism.joints)
    dx, dy = _sample_offset(rng)
    return rng.choice(
        [
            lambda: edits.unjoin(mechanism, joint.id),
            lambda: edits.move_joint(mechanism, joint.id, (joint.at[0] + dx, joint.at[1] + dy)),
            lambda: edits.set_joint_kind(
                mechanism, joint.id, rng.choice(edits.list_joint_kinds(mechanism, joint.id))
            ),
        ]
    )()


def _join_random_parts(mechanism, part, rng):
    other = rng.choice(mechanism.parts)
    return edits.join(mechanism, part.id, other.id, rng.choice(other.points))


EDIT_FUNCTIONS = [
    *[_set_random_quantity, _set_random_choice, _edit_random_joint] * 2,
    _join_random_parts,
    lambda mechanism, part, rng: edits.move_part(mechanism, part.id, _sample_offset(rng)),
    lambda mechanism, part, rng: edits.remove(mechanism, [part.id]),
    lambda mechanism, part, rng: edits.translate(mechanism, [part.id], _sample_offset(rng)),
    lambda mechanism, part, rng: edits.duplicate(
        mechanism, [part.id, rng.choice(mechanism.parts).id], _sample_offset(rng)
    ),
    lambda mechanism, part, rng: edits.set_gravity(mechanism, not mechanism.gravity),
]
