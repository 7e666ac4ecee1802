"""The dispatch of each element of a model to the function that adds its loads."""

from collections.abc import Sequence

from sketch import physics
from sketch.explanation.applied_loads import add_applied_load, add_distributed_load, add_weights
from sketch.explanation.connectors import add_members, add_mesh, add_rope, add_spring
from sketch.explanation.expressions import ZERO
from sketch.explanation.free_bodies import BodyPartition, Interaction
from sketch.explanation.loads import LoadSet
from sketch.explanation.supports import (
    add_contact,
    add_couple,
    add_guide,
    add_pin_force,
    add_pins,
    add_slider,
)


def create_load_set(partition: BodyPartition) -> LoadSet:
    """Return every load on the free bodies of `partition`."""
    load_set = LoadSet(partition)
    for element in partition.elements:
        _add_element(load_set, element)
    add_members(load_set)
    add_pins(load_set)
    add_weights(load_set)
    return load_set


def _add_element(load_set: LoadSet, element: physics.Element) -> None:
    match element:
        case physics.Force() | physics.Torque():
            add_applied_load(load_set, element)
        case physics.Load():
            add_distributed_load(load_set, element)
        case physics.Rope() | physics.Belt():
            add_rope(load_set, element)
        case physics.Spring():
            add_spring(load_set, element)
        case physics.TorsionSpring():
            twist_rad = load_set.snapshot.torsion_springs[element.id].twist_rad
            twist = load_set.table.create_given(
                "φ", "rad", twist_rad, f"twist of {load_set.get_title(element)}"
            )
            torque = load_set.get_coefficient(element, False) * twist if abs(twist_rad) > 1e-9 else ZERO
            spring = Interaction("spring", load_set.get_title(element), torque, element=element)
            load_set.springs.append(
                load_set.add_pair(
                    spring, (element.on, element.body), load_set.partition.locate(element.body, element.at)
                )
            )
        case physics.Contact():
            for patch in _merge_patches(load_set.snapshot.contact_patches):
                if patch.contact == element.id:
                    add_contact(load_set, element, patch)
        case physics.Slider():
            add_slider(load_set, element)
        case physics.Guide():
            add_guide(load_set, element)
        case physics.Weld(on=None) | physics.Hold():
            point = load_set.partition.locate(
                element.body,
                element.at
                if isinstance(element, physics.Weld)
                else load_set.partition.bodies[element.body].centre,
            )
            force, torque_n_m = load_set.sum_forces(element.id, element.body, "joint", "hand")
            add_pin_force(load_set, [load_set.partition.find_owner(element.body, point)], point, force)
            add_couple(load_set, element, None, point, torque_n_m)
        case physics.Motor():
            torque_n_m = load_set.sum_forces(element.id, element.body, "motor")[1]
            torque = load_set.table.create_unknown("M", "N·m", "torque of the motor", torque_n_m)
            point = load_set.partition.locate(element.body, load_set.partition.bodies[element.body].centre)
            load_set.constraints.append(
                load_set.add_pair(
                    Interaction("motor", "the motor", torque, element=element),
                    (element.body, element.on),
                    point,
                )
            )
        case physics.Mesh() | physics.Rack():
            add_mesh(load_set, element)


def _merge_patches(patches: Sequence[physics.ContactPatch]) -> list[physics.ContactPatch]:
    """Return `patches` with those that coincide summed, as where both faces of a corner touch a body."""
    merged: dict[tuple[float, ...], physics.ContactPatch] = {}
    for patch in patches:
        key = tuple(round(value, 6) for value in (*patch.at, *patch.normal))
        if other := merged.get(key):
            normal_n, friction_n = patch.normal_n + other.normal_n, patch.friction_n + other.friction_n
            merged[key] = patch._replace(normal_n=normal_n, friction_n=friction_n)
        else:
            merged[key] = patch
    return list(merged.values())
