"""The settings that give a body's weight, moment of inertia and centre of mass."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sketch.mechanism.parts import Part
from sketch.mechanism.setting_table import SettingTable
from sketch.mechanism.settings import Choice, Condition, Option, Quantity
from sketch.physics import Body, Vec

MASS_DISTRIBUTION = Choice(
    "mass", "Weight", (Option("uniform", "Uniform", "uniform"), Option("light", "Massless", "massless"))
)
HAS_MASS: Condition = (MASS_DISTRIBUTION.key, ("uniform",))
WEIGHT = Quantity(
    "weight_n",
    "Weight as a force",
    "W",
    "N",
    None,
    (1e-3, 1e7),
    (1, 100),
    is_advanced=True,
    equivalent_key="mass_kg",
)
INERTIA = Quantity(
    "inertia_kg_m2",
    "Moment of inertia",
    "I",
    "kg·m²",
    None,
    (0, 1e9),
    (0.01, 10),
    is_advanced=True,
    equivalent_key="gyration_m",
)
GYRATION = Quantity(
    "gyration_m",
    "Radius of gyration",
    "k",
    "m",
    None,
    (1e-4, 1e3),
    (0.05, 2),
    is_advanced=True,
    equivalent_key="inertia_kg_m2",
)
# The offset of the centre of mass from the centroid, in the initial pose.
CENTRE_X = Quantity("cx_m", "Centre of mass, right", "x̄", "m", 0.0, (-1e3, 1e3), (-1, 1), is_advanced=True)
CENTRE_Y = replace(CENTRE_X, key="cy_m", label="Centre of mass, up", symbol="ȳ")
INERTIA_AXIS = Choice(
    "inertia_about",
    "Inertia about",
    (Option("centre", "Centre"), Option("pivot", "Pivot", "inertia about the pivot")),
    is_advanced=True,
)
DISTRIBUTION = Choice(
    "distribution",
    "Shape",
    (
        Option("disc", "Disc"),
        Option("hoop", "Hoop", "hoop"),
        Option("sphere", "Sphere", "solid sphere"),
        Option("shell", "Hollow sphere", "hollow sphere"),
    ),
)
NON_UNIFORM_KEYS = (INERTIA.key, GYRATION.key, CENTRE_X.key, CENTRE_Y.key, DISTRIBUTION.key)
INERTIA_FACTORS = {"disc": 1 / 2, "hoop": 1.0, "sphere": 2 / 5, "shell": 2 / 3}  # I / (m r²)


def create_mass_quantities(
    has_mass: Condition | None = None,
    has_extent: Condition | None = None,
    has_inertia: Condition | None = None,
) -> tuple[Quantity, ...]:
    """Return the quantities of this module, with their conditions.

    `has_mass` applies to the weight, `has_inertia` to the moment of inertia, and `has_extent` to the others.
    """
    return (
        replace(WEIGHT, condition=has_mass),
        replace(INERTIA, condition=has_inertia),
        replace(GYRATION, condition=has_extent),
        replace(CENTRE_X, condition=has_extent),
        replace(CENTRE_Y, condition=has_extent),
    )


def get_given_number(table: SettingTable, part: Part, quantity: Quantity) -> float | None:
    """Return `quantity` of `part` if it is typed or assumed, applies, and is not overridden; else None."""
    key = quantity.key
    is_given = key in part.typed or (key in part.assumed and quantity.equivalent_key not in part.typed)
    if is_given and key in table.setting_specs and table.is_applicable(part, table.setting_specs[key]):
        return table.get_number(part, key)
    return None


def apply_mass_settings(body: Body, part: Part, table: SettingTable, pivots: Sequence[Vec]) -> Body:
    """Return `body` with the centre of mass and the moment of inertia that are given for `part`.

    An inertia about the pivot refers to the first of `pivots`, in world coordinates. The result's
    inertia is negative if the given one is less than the mass alone accounts for.
    """
    dx, dy = (get_given_number(table, part, quantity) or 0.0 for quantity in (CENTRE_X, CENTRE_Y))
    body = replace(body, centre=(body.centre[0] + dx, body.centre[1] + dy))
    inertia_kg_m2 = get_given_number(table, part, INERTIA)
    if inertia_kg_m2 is None and (gyration_m := get_given_number(table, part, GYRATION)):
        inertia_kg_m2 = body.mass_kg * gyration_m**2
    if inertia_kg_m2 is None:
        return body
    parallel_axis_kg_m2 = compute_axis_inertia(replace(body, inertia_kg_m2=0.0), part, table, pivots)
    return replace(body, inertia_kg_m2=inertia_kg_m2 - parallel_axis_kg_m2)


def compute_axis_inertia(body: Body, part: Part, table: SettingTable, pivots: Sequence[Vec]) -> float:
    """Return the moment of inertia of `body` about the axis that `part` selects, in kg·m²."""
    is_about_pivot = pivots and table.has_option(part, INERTIA_AXIS.key, "pivot")
    return body.inertia_kg_m2 + (
        body.mass_kg * math.dist(body.centre, pivots[0]) ** 2 if is_about_pivot else 0
    )
