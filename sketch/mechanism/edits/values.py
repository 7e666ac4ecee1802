"""Editing of the settings of parts, joints and contacts."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from recognizer.errors import InputError
from sketch.mechanism.connection_settings import (
    CONTACT_TABLE,
    JOINT_TABLES,
    can_have_contact,
    resolve_contact_value,
    resolve_joint_value,
)
from sketch.mechanism.edits.annotation_motion import move_annotations_with_parts
from sketch.mechanism.edits.dimensions import list_dimensions, set_dimension
from sketch.mechanism.edits.wheel_sizes import resize_wheel
from sketch.mechanism.friction import Friction, read_friction
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import KINDS, get_kind, get_number, get_shape, list_quantities, setting
from sketch.mechanism.mass_properties import GYRATION, INERTIA, WEIGHT, compute_axis_inertia
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import (
    MAX_INNER_RADII,
    ContactSettings,
    Joint,
    Mechanism,
    Part,
    Setting,
    UnitSystem,
)
from sketch.mechanism.setting_table import SettingTable
from sketch.mechanism.settings import FRICTION, MASS, STATIC_FRICTION, Choice, Quantity, Text
from sketch.mechanism.units import extract_unit, parse_quantity, validate_range
from sketch.mechanism.us_units import has_us_unit
from sketch.physics import EARTH_GRAVITY_M_S2


def fields(mechanism: Mechanism, part_id: int) -> list[tuple[Quantity, float]]:
    """Return each numeric quantity that can be set on the part `part_id`, with its current value."""
    part = mechanism.parts_by_id[part_id]
    stored_fields = [(q, _compute_effective_value(mechanism, part, q)) for q in list_quantities(part)]
    # The editor opens on the first field.
    leading_count = 0 if stored_fields and stored_fields[0][0].key == FRICTION.key else 1
    return [*stored_fields[:leading_count], *list_dimensions(mechanism, part), *stored_fields[leading_count:]]


def set_value(mechanism: Mechanism, part_id: int, key: str, value: Setting) -> Mechanism:
    """Return `mechanism` with `key` of the part `part_id` set to `value`: an option, a number or text.

    A quantity in a US unit also selects that unit system for display, and a mass in pounds is a weight.
    """
    part = mechanism.parts_by_id[part_id]
    kind = get_kind(part)
    if (
        isinstance(value, str)
        and not isinstance(kind.setting_specs.get(key), Choice | Text)
        and has_us_unit(value)
    ):
        mechanism = set_unit_system(mechanism, "us")
        key = WEIGHT.key if key == MASS.key and extract_unit(value).lower().startswith("lb") else key
    dimensions = (
        {}
        if key in kind.setting_specs
        else {quantity.key: quantity for quantity, _ in list_dimensions(mechanism, part)}
    )
    if key in dimensions:
        reshaped = set_dimension(mechanism, part, dimensions[key], _parse_number(value, dimensions[key]))
        return move_annotations_with_parts(mechanism, reshaped)
    return mechanism.with_parts(_set_typed_value(part, kind, key, value))


def list_joint_fields(mechanism: Mechanism, joint_id: int) -> list[tuple[Quantity, float]]:
    """Return each quantity that can be set on the joint `joint_id`, with its effective value."""
    joint = mechanism.joints_by_id[joint_id]
    quantities = JOINT_TABLES[joint.kind].quantities
    return [(quantity, resolve_joint_value(mechanism, joint, quantity.key)) for quantity in quantities]


def set_joint_value(mechanism: Mechanism, joint_id: int, key: str, value: Setting | None) -> Mechanism:
    """Return `mechanism` with `key` of the joint `joint_id` set to `value`. None clears the typed value."""
    joint = mechanism.joints_by_id[joint_id]
    return mechanism.with_joint(_set_typed_value(joint, JOINT_TABLES[joint.kind], key, value))


def list_contact_fields(mechanism: Mechanism, first_id: int, second_id: int) -> list[tuple[Quantity, float]]:
    """Return each quantity of the contact between `first_id` and `second_id`, with its effective value."""
    first, second = mechanism.parts_by_id[first_id], mechanism.parts_by_id[second_id]
    quantities = CONTACT_TABLE.quantities if can_have_contact(first, second) else ()
    return [
        (quantity, resolve_contact_value(mechanism, first, second, quantity.key)) for quantity in quantities
    ]


def set_contact_value(
    mechanism: Mechanism, first_id: int, second_id: int, key: str, value: Setting | None
) -> Mechanism:
    """Return `mechanism` with `key` of the contact between `first_id` and `second_id` set to `value`.

    None clears the typed value.
    """
    first, second = mechanism.parts_by_id[first_id], mechanism.parts_by_id[second_id]
    if not can_have_contact(first, second):
        first_name, second_name = (get_kind(part).get_title(part) for part in (first, second))
        raise InputError(f"{first_name} {first_id} cannot be in contact with {second_name} {second_id}")
    contact = mechanism.get_contact(first_id, second_id)
    return mechanism.with_contact(_set_typed_value(contact, CONTACT_TABLE, key, value))


def set_hub_radii(mechanism: Mechanism, part_id: int, radii_m: Iterable[float]) -> Mechanism:
    """Return `mechanism` with hubs of `radii_m`, in any order, as the only hubs of the wheel `part_id`."""
    wheel = mechanism.parts_by_id[part_id]
    if get_shape(wheel) is not PartShape.DISC:
        raise InputError(f"{get_kind(wheel).get_title(wheel)} {part_id} is not a wheel, so it has no hubs")
    radii_m, wheel_radius_m = sorted(set(radii_m), reverse=True), wheel.radius / mechanism.units_per_m
    if len(radii_m) > MAX_INNER_RADII:
        raise InputError(f"A wheel has at most {MAX_INNER_RADII} hubs, not {len(radii_m)}")
    for radius_m in radii_m:
        if not 0 < radius_m < wheel_radius_m:
            raise InputError(
                f"A hub radius of {radius_m:g} m is not between 0 and the wheel's {wheel_radius_m:g} m"
            )
    inner_radii = tuple(radius_m * mechanism.units_per_m for radius_m in radii_m)
    return resize_wheel(mechanism, replace(wheel, inner_radii=inner_radii))


def set_gravity(mechanism: Mechanism, on: bool) -> Mechanism:
    """Return `mechanism` with gravity enabled if `on`, and disabled otherwise."""
    return replace(mechanism, gravity=on)


def set_unit_system(mechanism: Mechanism, unit_system: UnitSystem) -> Mechanism:
    """Return `mechanism` with its values displayed in `unit_system`: "si" or "us"."""
    if unit_system not in get_args(UnitSystem):
        raise InputError(f"unit_system must be one of {get_args(UnitSystem)}, not {unit_system!r}")
    return replace(mechanism, unit_system=unit_system)


def _compute_effective_value(mechanism: Mechanism, part: Part, quantity: Quantity) -> float:
    """Return `quantity` of `part`: its setting, or the value that the geometry and other settings imply."""
    if quantity.key in (FRICTION.key, STATIC_FRICTION.key):
        friction = read_friction([part]) or Friction()
        return friction.kinetic if quantity.key == FRICTION.key else friction.static
    if setting(part, quantity.key) is not None:
        return get_number(part, quantity.key)
    length_m = math.dist(part.points[0], part.points[-1]) / mechanism.units_per_m
    match quantity.key:
        case "rest_length_m":
            return length_m + get_number(part, "compression_m")
        case "compression_m" if setting(part, "rest_length_m") is not None:
            return get_number(part, "rest_length_m") - length_m
        case WEIGHT.key:
            return get_number(part, MASS.key) * EARTH_GRAVITY_M_S2
        case INERTIA.key | GYRATION.key:
            builder = ModelBuilder(mechanism, KINDS)
            get_kind(part).add_to_model(part, builder)
            body = builder.bodies[part.id]
            inertia_kg_m2 = compute_axis_inertia(body, part, get_kind(part), builder.list_pivots(part))
            return inertia_kg_m2 if quantity.key == INERTIA.key else math.sqrt(inertia_kg_m2 / body.mass_kg)
    return 0.0


def _set_typed_value[Owner: (Part, Joint, ContactSettings)](
    owner: Owner, table: SettingTable, key: str, value: Setting | None
) -> Owner:
    """Return `owner` with `value`, validated by `table`, as its typed `key`; or without one for None."""
    setting_spec, typed_values = table.get_setting_spec(key), dict(owner.typed)
    if value is None:
        typed_values.pop(key, None)
    elif isinstance(setting_spec, Choice):
        typed_values[key] = setting_spec.get_option(value).key
    elif isinstance(setting_spec, Text):
        typed_values[key] = setting_spec.validate_value(value)
    else:
        typed_values[key] = _parse_number(value, setting_spec)
        typed_values.pop(setting_spec.equivalent_key, None)
        # Make the quantity applicable: setting the mass of a massless bar makes the bar uniform.
        while setting_spec.condition and not table.is_applicable(owner, setting_spec):
            choice_key, option_keys = setting_spec.condition
            if table.get_setting(owner, choice_key) not in option_keys:
                typed_values[choice_key] = option_keys[0]
            setting_spec = table.get_setting_spec(choice_key)
    return replace(owner, typed=typed_values)


def _parse_number(value: Setting, quantity: Quantity) -> float:
    return parse_quantity(value, quantity) if isinstance(value, str) else validate_range(value, quantity)
