"""Replacement of the loads whose size is unknown by those that hold the mechanism in equilibrium."""

import math
from collections import defaultdict
from dataclasses import replace

from sketch import physics
from sketch.mechanism.frame import Diagnostic, UnknownLoad
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Part


def resolve_unknown_loads(
    model: physics.Model, builder: ModelBuilder
) -> tuple[physics.Model, tuple[UnknownLoad, ...]]:
    """Return `model` with the unknown loads of `builder` at their values, and those values.

    Loads with the same name and unit share one value. A load without a definite value gets a diagnostic.
    """
    groups: dict[object, list[physics.Force | physics.Torque]] = defaultdict(list)
    for load in builder.unknown_loads:
        part = builder.unknown_loads[load]
        groups[builder.get_kind(part).get_name(part) or part.id, type(load)].append(load)
    if not groups:
        return model, ()
    ranges = physics.solve_unknown_loads(model, [[load.id for load in loads] for loads in groups.values()])
    scaled_loads: dict[physics.Element, physics.Element] = {}
    unknowns = []
    for loads, load_range in zip(groups.values(), ranges, strict=True):
        parts = tuple(dict.fromkeys(builder.unknown_loads[load].id for load in loads))
        part = builder.unknown_loads[loads[0]]
        name = builder.get_kind(part).get_load_name(part)
        unit = "N·m" if isinstance(loads[0], physics.Torque) else "N"
        scaled_loads |= {load: _scale_load(load, load_range.value if load_range else 0.0) for load in loads}
        if load_range and load_range.is_definite:
            unknowns.append(UnknownLoad(name, parts, unit, *load_range[:3]))
        else:
            unknowns.append(UnknownLoad(name, parts, unit, None, None, None))
            builder.diagnostics.append(_create_diagnostic(name, part, load_range))
    elements = tuple(scaled_loads.get(element, element) for element in model.elements)
    return replace(model, elements=elements), tuple(unknowns)


def _scale_load(load: physics.Force | physics.Torque, factor: float) -> physics.Element:
    if isinstance(load, physics.Torque):
        return replace(load, torque_n_m=load.torque_n_m * factor)
    return replace(load, force_n=(load.force_n[0] * factor, load.force_n[1] * factor))


def _create_diagnostic(name: str, part: Part, load_range: physics.LoadRange | None) -> Diagnostic:
    if load_range is None:
        message = f"No value of {name} holds this still as it is drawn."
    elif math.isinf(load_range.maximum) and load_range.minimum <= 0:
        message = f"This stays still however large {name} is, so statics does not give {name}."
    else:
        message = f"Many values of {name} hold this still. Give the size of another unknown load."
    return Diagnostic("unknown", message, part.points[0], (part.id,))
