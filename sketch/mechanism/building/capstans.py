"""The friction between each rope and the rough pegs that it can touch."""

from collections.abc import Iterator
from dataclasses import replace

from sketch import physics
from sketch.mechanism.friction import read_friction
from sketch.mechanism.model_builder import ModelBuilder


def add_capstans(builder: ModelBuilder) -> None:
    """Give each rope of `builder` the coefficients of its pegs."""
    for index, element in enumerate(builder.elements):
        if isinstance(element, physics.Rope):
            builder.elements[index] = replace(element, frictions=tuple(_generate_frictions(element, builder)))


def _generate_frictions(rope: physics.Rope, builder: ModelBuilder) -> Iterator[physics.PegFriction]:
    for body_id in dict.fromkeys([wrap.body for wrap in rope.wraps] + [peg.body for peg in rope.pegs]):
        if body_id not in builder.bodies:  # validation refuses the rope
            continue
        wheel = builder.mechanism.parts_by_id[builder.owner_part_ids[body_id]]
        if builder.get_kind(wheel).is_peg and (friction := read_friction([wheel])) and friction.static:
            yield physics.PegFriction(body_id, *friction)
