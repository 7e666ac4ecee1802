"""A builder of exact mechanisms, equivalent to recognized ones. Positions are x + yj in page units."""

from recognizer.geometry.planar import normalize_vector, to_complex, to_point, to_points
from sketch.mechanism.parts import Joint, Mechanism, Part


class MechanismBuilder:
    """Keyword arguments are settings: numbers are stored as typed values, and choices as assumed values."""

    def __init__(self, units_per_m=200.0, gravity=True, unit_system="si"):
        self.parts, self.joints, self.next_id = {}, [], 1
        self.units_per_m, self.gravity, self.unit_system = float(units_per_m), gravity, unit_system

    @property
    def mechanism(self):
        parts, joints = tuple(self.parts.values()), tuple(self.joints)
        return Mechanism(
            parts, joints, (), (), self.units_per_m, self.gravity, self.next_id, unit_system=self.unit_system
        )

    def add_part(self, kind, *positions, radius=0.0, **settings):
        assumed = {key: value for key, value in settings.items() if isinstance(value, str)}
        typed = {key: float(value) for key, value in settings.items() if key not in assumed}
        part = Part(self.next_id, kind, to_points(map(complex, positions)), float(radius), typed, assumed)
        self.parts[part.id] = part
        self.next_id += 1
        return part.id

    def add_joint(self, kind, position, *part_ids, axis_rad=0.0):
        self.joints.append(Joint(self.next_id, kind, part_ids, to_point(complex(position)), axis_rad))
        self.next_id += 1
        return self.joints[-1].id

    def add_pin(self, position, *part_ids):
        return self.add_joint("pin", position, *part_ids)

    def add_ceiling(self, centre, half_width=110):
        return self.add_part("ground", centre + half_width, centre - half_width)

    def add_support(self, position, *part_ids, kind="pivot", base_offset=60j, **settings):
        support = self.add_part(kind, position, position + base_offset, **settings)
        self.add_pin(position, support, *part_ids)
        return support

    def add_block(self, centre, width=110, height=90, direction=1, **settings):
        corners = (complex(x * width, y * height) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return self.add_part("block", *(centre + corner * direction for corner in corners), **settings)

    def add_resting_box(self, surface_id, foot, direction=1, width=110, height=90, **settings):
        """Add a box that rests on `surface_id`, with the midpoint of its bottom side at `foot`."""
        box = self.add_block(
            foot - 0.5j * height * direction, width, height, direction, motion="level", **settings
        )
        self.add_joint("rest", foot, box, surface_id)
        return box

    def add_hanging_block(self, top, *connector_ids, width=90, height=80, **settings):
        """Add a guided block with the midpoint of its top side at `top`, pinned there to `connector_ids`."""
        block = self.add_block(top + 0.5j * height, width, height, motion="guided", **settings)
        if connector_ids:
            self.add_pin(top, block, *connector_ids)
        return block

    def add_connector(self, kind, start, end, start_part_id=None, end_part_id=None, **settings):
        connector_id = self.add_part(
            kind, start, end, radius=0 if kind in ("rod", "rope") else 18, **settings
        )
        for position, part_id in (start, start_part_id), (end, end_part_id):
            if part_id:
                self.add_pin(position, connector_id, part_id)
        return connector_id

    def add_pulley(self, centre, radius, mount=None, **settings):
        pulley = self.add_part("pulley", centre, radius=radius, **settings)
        if mount:
            self.add_pin(centre, pulley, self.add_part("rod", mount, centre, acts_as="bracket"))
        return pulley

    def add_rope(self, start, wraps, end, **settings):
        """Add a rope. `wraps` lists each wheel id with the direction from its centre to the rope."""
        wheels = [(self.parts[wheel], rim_direction) for wheel, rim_direction in wraps]
        rim_points = [
            to_complex(wheel.points[0]) + normalize_vector(rim_direction) * wheel.radius
            for wheel, rim_direction in wheels
        ]
        rope = self.add_part("rope", start, *rim_points, end, **settings)
        for (wheel, _), rim_point in zip(wraps, rim_points, strict=True):
            self.add_joint("wrap", rim_point, rope, wheel)
        return rope

    def add_arrow(self, tail, tip, part_id, position=None, **settings):
        arrow = self.add_part("force", tail, tip, **settings)
        self.add_pin(tip if position is None else position, arrow, part_id)
        return arrow

    def add_curved_arrow(self, centre, part_id, radius=70, **settings):
        tail, tip = centre + radius * normalize_vector(1 - 1j), centre + radius * normalize_vector(-1 - 0.3j)
        arrow = self.add_part("torque", centre, tail, tip, radius=radius, **settings)
        self.add_pin(centre, arrow, part_id)
        return arrow
