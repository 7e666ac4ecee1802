"""The weights and applied loads on free bodies."""

import cmath
import math

from sketch import physics
from sketch.explanation.expressions import ZERO
from sketch.explanation.loads import LoadSet, get_part_id


def add_weights(load_set: LoadSet) -> None:
    """Add the weight of every body to `load_set`."""
    for body in load_set.partition.bodies.values():
        if body.mass_kg and load_set.partition.compiled_model.model.gravity_m_s2:
            point, name = (
                load_set.partition.locate(body.id, body.centre),
                f"the weight of {load_set.partition.get_title(body.id)}",
            )
            load_set.add_load(
                body.id,
                load_set.get_mass(body) * load_set.gravity,
                point,
                -1j,
                name=name,
                is_material=True,
                weight_of=body.id,
            )


def add_applied_load(load_set: LoadSet, load: physics.Force | physics.Torque) -> None:
    """Add the force or couple `load`, as an unknown if equilibrium gives its size."""
    is_force, part_id = isinstance(load, physics.Force), get_part_id(load)
    vector = complex(*load.force_n) if isinstance(load, physics.Force) else complex(load.torque_n_m)
    if load.frequency_rad_s or not vector:  # a sinusoidal load is zero at release
        return
    stem, unit, key = ("F", "N", "force_n") if is_force else ("M", "N·m", "torque_n_m")
    name, title = (
        load_set.table.find_name(part_id, key) or load_set.table.get_part_name(part_id),
        load_set.get_title(load),
    )
    unknown = next((u for u in load_set.partition.compiled_model.unknowns if part_id in u.parts), None)
    if unknown and unknown.value:
        vector *= math.copysign(1, unknown.value)
        group = f"{unknown.parts}"
        if group not in load_set.unknown_loads:
            load_set.unknown_loads[group] = load_set.table.create_unknown(
                stem, unit, "the load for equilibrium", unknown.value, name
            )
        magnitude = load_set.unknown_loads[group]
    else:
        magnitude = load_set.table.get_setting(part_id, (key,), stem, unit, abs(vector), "size", name)
        magnitude.symbol.meaning = f"applied {'force' if is_force else 'couple'}"
    point = load_set.partition.locate(load.body, load.at)
    if isinstance(load, physics.Force):
        load_set.add_load(
            load.body,
            magnitude,
            point + complex(*load.aside_m),
            vector / abs(vector),
            name=name or title.replace("arrow", "force") if title[-1].isdigit() or name else "the force",
        )
    else:
        load_set.add_load(load.body, magnitude, point, couple_sign=1 if vector.real > 0 else -1)


def add_distributed_load(load_set: LoadSet, load: physics.Load) -> None:
    """Add `load` as a uniform part and a triangular part."""
    ends = [
        (complex(*load.intensity_n_m), load_set.partition.locate(load.body, load.start)),
        (
            complex(*(load.end_intensity_n_m or load.intensity_n_m)),
            load_set.partition.locate(load.body, load.end),
        ),
    ]
    (low, start), (high, end) = sorted(ends, key=lambda entry: abs(entry[0]))
    title, part_id = load_set.get_title(load), get_part_id(load)
    length = load_set.table.dimensions.get_length(
        abs(end - start),
        f"length under {title}",
        whole=load_set.partition.get_bar_length(load_set.partition.bodies[load.body]),
        span=(start, end),
    )
    name = load_set.table.find_name(part_id, "load_n_m", "wqp")
    peak = load_set.table.get_setting(part_id, ("load_n_m",), "w", "N/m", abs(high), "intensity", name)
    base = (
        load_set.table.get_given(load.id, "w_0", "N/m", abs(low), f"least intensity of {title}")
        if low
        else ZERO
    )
    base = peak if cmath.isclose(low, high) else base * (1 if (low * high.conjugate()).real > 0 else -1)
    for resultant, fraction, intensities in (
        (base * length, 1 / 2, (base, base)),
        ((peak - base) * length / 2, 2 / 3, (ZERO, peak - base)),
    ):
        if resultant and high:
            load_set.add_load(
                load.body,
                resultant,
                start + fraction * (end - start),
                high / abs(high),
                name=f"the resultant of {title}",
                is_pushing=True,
                distribution=(start, end, *intensities),
            )
