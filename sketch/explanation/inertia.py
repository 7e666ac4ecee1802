"""The moment of inertia of a free body, as a formula where it is uniform."""

import math
from fractions import Fraction

from sketch import physics
from sketch.explanation.expressions import ZERO, Expression
from sketch.explanation.free_bodies import FreeBody
from sketch.explanation.loads import LoadSet

UNIFORM_DISC_RATIOS = [Fraction(1, 2), Fraction(2, 5), Fraction(2, 3), Fraction(1)]  # I / (m r²)


def get_inertia(loads: LoadSet, body: FreeBody) -> Expression:
    """Return the moment of inertia of `body` about its origin, by the parallel-axis theorem."""
    table, partition, inertia = loads.table, loads.partition, ZERO
    for member in body.bodies:
        part_id, title = partition.get_part_id(member.id), partition.get_title(member.id)
        mass, part = loads.get_mass(member), table.mechanism.parts_by_id[part_id]
        distance_m = abs(partition.locate(member.id, member.centre) - body.origin)
        name, total = (
            table.find_name(part_id, "inertia_kg_m2", "IJ"),
            member.inertia_kg_m2 + member.mass_kg * distance_m**2,
        )
        written = {**part.assumed, **part.typed}.get("inertia_kg_m2")
        if isinstance(written, float | int) and total and math.isclose(written, total):
            inertia += table.get_setting(part_id, (), "I", "kg·m²", total, "moment of inertia", name)
            continue
        if member.inertia_kg_m2:
            uniform = None if written else _find_uniform_inertia(loads, member, mass)
            noun = "central moment of inertia"
            inertia += uniform or table.get_setting(
                part_id, (), "I", "kg·m²", member.inertia_kg_m2, noun, name
            )
        if mass:
            origin = table.find_point_name(body.origin) or f"the centre of {body.title}"
            length = table.dimensions.get_length(
                distance_m,
                f"distance from {origin} to the centre of {title}",
                whole=partition.get_bar_length(body.bodies[0]),
                span=(body.origin, partition.locate(member.id, member.centre)),
                owner="" if body.bar else body.title,
            )
            inertia += mass * length**2
    return inertia


def _find_uniform_inertia(loads: LoadSet, body: physics.Body, mass: Expression) -> Expression | None:
    """Return the central inertia of `body` as a formula if it is a uniform rod, disc, hoop or sphere."""
    match body.shape:
        case physics.Disc(radius_m=radius_m):
            ratios, title = UNIFORM_DISC_RATIOS, loads.partition.get_title(body.id)
            size = loads.table.dimensions.get_length(radius_m, f"radius of {title}", "r", owner=title)
            loads.table.mark_owner(size, loads.partition.get_part_id(body.id))
        case physics.Bar():
            ratios, size = [Fraction(1, 12)], loads.partition.get_bar_length(body)
        case _:
            return None
    inertias = (mass * size**2 * ratio for ratio in ratios)
    return next((i for i in inertias if math.isclose(body.inertia_kg_m2, i.value, rel_tol=1e-4)), None)
