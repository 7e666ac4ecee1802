"""The geometry of mesh joints: which circle of each wheel meshes, and how. Lengths are in page units."""

from collections.abc import Mapping
from typing import NamedTuple

from recognizer.geometry.planar import (
    compute_dot_product,
    find_nearest_segment,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.parts import Joint, Mechanism, Part


class PitchCircle(NamedTuple):
    """The rim or hub of `wheel` that meshes."""

    wheel: Part
    radius: float
    is_ring: bool = False  # its teeth point inward

    @property
    def centre(self) -> complex:
        """The page position of the wheel's centre."""
        return to_complex(self.wheel.points[0])


class GearPair(NamedTuple):
    """Two meshing wheels. At most one is a ring."""

    joint: Joint
    gear: PitchCircle
    other: PitchCircle

    @property
    def is_internal(self) -> bool:
        """Whether one gear is inside the other."""
        return self.gear.is_ring or self.other.is_ring


class RackPair(NamedTuple):
    """A wheel that meshes with the side from `start` to `end` of `rack`: a bar, a polygon or ground."""

    joint: Joint
    gear: PitchCircle
    rack: Part
    start: complex
    end: complex

    @property
    def normal(self) -> complex:
        """The unit direction from the wheel's centre to the rack."""
        normal = 1j * normalize_vector(self.end - self.start)
        return normal if compute_dot_product(normal, self.start - self.gear.centre) > 0 else -normal


def is_wheel(part: Part) -> bool:
    """Return whether `part` is a circle: one point and a radius."""
    return len(part.points) == 1 and part.radius > 0


def resolve_mesh(joint: Joint, mechanism: Mechanism) -> GearPair | RackPair | None:
    """Return the geometry of the mesh `joint`, or None if its parts cannot mesh."""
    parts = sorted(get_joint_parts(joint, mechanism), key=is_wheel, reverse=True)
    if len(parts) != 2 or not is_wheel(parts[0]):
        return None
    pitch_point = to_complex(joint.at)
    gear, other_part = PitchCircle(parts[0], parts[0].find_nearest_radius(joint.at)), parts[1]
    if not is_wheel(other_part):
        outline = to_complex_list(other_part.points)
        start, end = find_nearest_segment(pitch_point, [*outline, outline[0]])
        return RackPair(joint, gear, other_part, start, end) if start != end else None
    other = PitchCircle(other_part, other_part.find_nearest_radius(joint.at))
    # The centres of an internal pair are on the same side of the pitch point.
    is_internal = compute_dot_product(gear.centre - pitch_point, other.centre - pitch_point) > 0
    if gear.centre == other.centre or (is_internal and gear.radius == other.radius):
        return None
    return GearPair(
        joint,
        gear._replace(is_ring=is_internal and gear.radius > other.radius),
        other._replace(is_ring=is_internal and other.radius > gear.radius),
    )


def list_meshes(mechanism: Mechanism) -> list[GearPair | RackPair]:
    """Return the geometry of every valid mesh joint of `mechanism`."""
    meshes = (resolve_mesh(joint, mechanism) for joint in mechanism.joints if joint.kind == "mesh")
    return [mesh for mesh in meshes if mesh]


def compute_pitch_point(mesh: GearPair | RackPair) -> complex:
    """Return the point at which the first gear of `mesh` faces its mate."""
    gear = mesh.gear
    if isinstance(mesh, RackPair):
        return gear.centre + gear.radius * mesh.normal
    direction = normalize_vector(mesh.other.centre - gear.centre)
    return gear.centre + gear.radius * (-direction if mesh.other.is_ring else direction)


def transfer_mesh(mesh: GearPair | RackPair, parts_by_id: Mapping[int, Part]) -> GearPair | RackPair:
    """Return `mesh` between the same circles and side of its parts in `parts_by_id`, moved or resized."""

    def transfer_circle(circle: PitchCircle) -> PitchCircle:
        wheel = parts_by_id[circle.wheel.id]
        return PitchCircle(wheel, transfer_radius(circle.radius, circle.wheel, wheel), circle.is_ring)

    if isinstance(mesh, GearPair):
        return GearPair(mesh.joint, transfer_circle(mesh.gear), transfer_circle(mesh.other))
    rack = parts_by_id[mesh.rack.id]
    new_points = dict(zip(to_complex_list(mesh.rack.points), to_complex_list(rack.points), strict=False))
    start, end = (new_points.get(point, point) for point in (mesh.start, mesh.end))
    return RackPair(mesh.joint, transfer_circle(mesh.gear), rack, start, end)


def transfer_radius(radius: float, old_wheel: Part, new_wheel: Part) -> float:
    """Return the radius of `new_wheel` that corresponds to the rim or hub of `old_wheel` with `radius`.

    It has the same index, or is the nearest in proportion if the number of hubs differs.
    """
    old_radii, new_radii = ((wheel.radius, *wheel.inner_radii) for wheel in (old_wheel, new_wheel))
    if len(old_radii) == len(new_radii):
        return min(zip(old_radii, new_radii, strict=True), key=lambda pair: abs(pair[0] - radius))[1]
    return min(new_radii, key=lambda entry: abs(entry * old_wheel.radius - radius * new_wheel.radius))
