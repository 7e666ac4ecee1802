"""The set of symbolic loads on a mechanism, and the symbols of its masses and springs."""

from collections.abc import Sequence
from typing import Any

from recognizer.geometry.planar import normalize_vector
from sketch import physics
from sketch.explanation.expressions import ZERO, Equation, Expression
from sketch.explanation.free_bodies import BodyPartition, Interaction, Load
from sketch.physics import Id

FORCE_TOLERANCE = 1e-7  # of the largest force
MASS_KEYS = ("mass_kg", "weight_n")


class LoadSet:
    """The loads on the free bodies of `partition`, with their constraints and friction laws."""

    def __init__(self, partition: BodyPartition) -> None:
        self.partition, self.table, self.snapshot = partition, partition.table, partition.snapshot
        self.constraints: list[Interaction] = []
        self.springs: list[Interaction] = []
        self.friction_laws: list[Equation] = []
        self.stuck_contacts: list[tuple[Expression, Expression]] = []  # friction and normal force
        self.force_pairs: list[tuple[str, Expression, Expression]] = []  # each pin's letter and components
        self.unknown_loads: dict[str, Expression] = {}
        sizes = (abs(complex(*force.force_n)) + abs(force.torque_n_m) for force in partition.forces)
        self.min_force_n = FORCE_TOLERANCE * max(sizes, default=0.0) + 1e-12

    def get_mass(self, body: physics.Body) -> Expression:
        """Return the mass of `body`, as W/g if the figure gives its weight."""
        if not body.mass_kg:
            return ZERO
        table, part_id = self.table, self.partition.get_part_id(body.id)
        name, part = table.find_name(part_id, "mass_kg", "mM"), table.mechanism.parts_by_id[part_id]
        weight_name = table.find_name(part_id, "weight_n", "wW") or name * name.startswith(("w", "W"))
        text = table.find_label_text(part_id, MASS_KEYS)
        is_in_pounds = table.mechanism.unit_system == "us" and not name and "slug" not in text
        if weight_name or "weight_n" in {**part.assumed, **part.typed} or is_in_pounds or text.endswith("N"):
            weight_n = body.mass_kg * self.gravity.value
            return (
                table.get_setting(part_id, MASS_KEYS, "W", "N", weight_n, "weight", weight_name)
                / self.gravity
            )
        if multiple := table.find_multiple(part_id, name):
            return table.get_setting(None, (), "m", "kg", body.mass_kg / multiple, "mass", name) * multiple
        return table.get_setting(part_id, MASS_KEYS, "m", "kg", body.mass_kg, "mass", name)

    @property
    def gravity(self) -> Expression:
        """The acceleration of gravity."""
        return self.table.get_given("g", "g", "m/s²", physics.EARTH_GRAVITY_M_S2, "gravity")

    def get_coefficient(self, spring: physics.Spring | physics.TorsionSpring, is_damping: bool) -> Expression:
        """Return the stiffness or the damping coefficient of `spring`."""
        if isinstance(spring, physics.Spring):
            key, unit = ("damping_n_s_m", "N·s/m") if is_damping else ("stiffness_n_m", "N/m")
        else:
            key, unit = ("damping_n_m_s_rad", "N·m·s/rad") if is_damping else ("stiffness_n_m_rad", "N·m/rad")
        if not (value := getattr(spring, key)):
            return ZERO
        stem = ("c" if is_damping else "k") + "_t" * isinstance(spring, physics.TorsionSpring)
        name = self.table.find_name(get_part_id(spring), key, "cb" if is_damping else "kKκ")
        noun = "damping" if is_damping else "stiffness"
        return self.table.get_setting(get_part_id(spring), (key,), stem, unit, value, noun, name)

    def get_title(self, element: physics.Element) -> str:
        """Return the lower-case display name of the part that added `element`."""
        title = self.table.titles.get(get_part_id(element) or 0)
        return title.text if title else "the connector"

    def sum_forces(self, element_id: Id, body_id: Id, *kinds: str) -> tuple[complex, float]:
        """Return the solver's force and couple of the given `kinds` that `element_id` exerts on `body_id`."""
        forces = [
            f
            for f in self.partition.forces
            if (f.element_id, f.body) == (element_id, body_id) and f.kind in kinds
        ]
        return sum((complex(*f.force_n) for f in forces), 0j), sum(f.torque_n_m for f in forces)

    def add_load(
        self,
        body_id: Id | None,
        magnitude: Expression,
        point: complex,
        direction: complex = 0j,
        **options: Any,
    ) -> Load | None:
        """Add a load at `point` of `body_id`, and return it; None for the world. `options` are its fields."""
        if (body := self.partition.find_owner(body_id, point)) is None:
            return None
        options.setdefault("is_material", not self._is_tangent_to_rim(body_id, point, direction))
        load = Load(body, magnitude, point, direction, **options)
        if magnitude:
            body.loads.append(load)
        return load

    def _is_tangent_to_rim(self, body_id: Id, point: complex, direction: complex) -> bool:
        if not (direction and isinstance(shape := self.partition.bodies[body_id].shape, physics.Disc)):
            return False
        part = self.table.mechanism.parts_by_id[self.partition.get_part_id(body_id)]
        radii_m = (shape.radius_m, *(radius / self.table.scale.units_per_m for radius in part.inner_radii))
        arm = (point - self.partition.locate(body_id, shape.centre)) / direction
        return any(self.table.is_coincident(complex(arm.real, abs(arm.imag)), 1j * r) for r in radii_m)

    def add_pair(
        self,
        interaction: Interaction,
        body_ids: Sequence[Id | None],
        point: complex,
        direction: complex = 0j,
        **options: Any,
    ) -> Interaction:
        """Add the load of `interaction` to the first of `body_ids`, and its reaction to the second."""
        for body_id, sign in zip(body_ids, (1, -1), strict=True):
            couple_sign = 0 if direction else sign
            load = self.add_load(
                body_id,
                interaction.magnitude,
                point,
                sign * direction,
                couple_sign=couple_sign,
                name=interaction.title,
                **options,
            )
            interaction.loads += [load] if load else []
        return interaction

    def add_span(
        self, interaction: Interaction, body_ids: Sequence[Id | None], start: complex, end: complex
    ) -> None:
        """Add the pull of `interaction` between `start` and `end`, on the two `body_ids`."""
        direction = normalize_vector(end - start)
        first = self.add_load(body_ids[0], interaction.magnitude, start, direction, name=interaction.title)
        second = self.add_load(body_ids[1], interaction.magnitude, end, -direction, name=interaction.title)
        interaction.loads += [load for load in (first, second) if load]
        interaction.spans.append((first, second, (start, end)))


def get_part_id(element: physics.Element) -> int | None:
    """Return the id of the part that added `element`: its id, or the first integer within it."""
    entries = element.id if isinstance(element.id, tuple) else (element.id,)
    return next((entry for entry in entries if isinstance(entry, int)), None)
