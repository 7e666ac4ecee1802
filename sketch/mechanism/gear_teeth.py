"""The teeth of gears and racks in a schematic. They are only drawn: the pitch radii set the ratios.

Each gear's teeth are placed from those of the gear that it meshes with, so they interlock in every pose.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from recognizer.geometry.planar import compute_dot_product
from sketch.mechanism.meshes import GearPair, PitchCircle, RackPair, list_meshes
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.mechanism.schematic_geometry import Shape, create_polygon

TOOTH_PITCH = 10 * math.pi  # so that a radius in multiples of 5 has a whole number of teeth
ADDENDUM = 7.0  # the height of a tooth above the pitch line
MIN_TOOTH_COUNT, MAX_TOOTH_COUNT = 6, 200
# One tooth: distance from its middle in pitches, and height in addenda.
_TOOTH_PROFILE = ((-0.33, -1.25), (-0.13, 1), (0.13, 1), (0.33, -1.25))

type _GearKey = tuple[int, float]  # wheel id and pitch radius


class ToothedCircle(NamedTuple):
    """The teeth on `circle`. One is centred at the page angle `phase_rad`."""

    circle: PitchCircle
    tooth_count: int
    phase_rad: float
    meets_rack: bool  # the teeth then end at the pitch circle, because a rack's stand on its side

    def count_pitches(self, direction: complex) -> float:
        """Return the number of pitches from the reference tooth to `direction`, clockwise on the page."""
        return (cmath.phase(direction) - self.phase_rad) * self.tooth_count / math.tau

    def compute_outline(self) -> list[complex]:
        """Return the vertices of the toothed polygon."""
        centre, radius = self.circle.centre, self.circle.radius
        addendum = min(ADDENDUM, radius / 4) * (-1 if self.circle.is_ring else 1)
        pitch_rad = math.tau / self.tooth_count
        first_tooth = [
            cmath.rect(radius + (height - self.meets_rack) * addendum, self.phase_rad + offset * pitch_rad)
            for offset, height in _TOOTH_PROFILE
        ]
        rotations = (cmath.rect(1, index * pitch_rad) for index in range(self.tooth_count))
        return [centre + vertex * rotation for rotation in rotations for vertex in first_tooth]


class GearTeeth(NamedTuple):
    """The toothed circles of each wheel by part id and radius, and the figure of each rack by part id."""

    circles: Mapping[int, Mapping[float, ToothedCircle]]
    rack_figures: Mapping[int, Sequence[Shape]]


def get_gear_teeth(mechanism: Mechanism) -> GearTeeth:
    """Return the teeth of all gears and racks, cached on `mechanism` like a cached property."""
    cache = vars(mechanism)
    if "gear_teeth" not in cache:
        cache["gear_teeth"] = _lay_out_teeth(list_meshes(mechanism))
    return cache["gear_teeth"]


def get_toothed_circles(wheel: Part, mechanism: Mechanism) -> Mapping[float, ToothedCircle]:
    """Return the toothed circles of `wheel` by pitch radius; empty if it is no gear."""
    return get_gear_teeth(mechanism).circles.get(wheel.id, {})


def _get_key(circle: PitchCircle) -> _GearKey:
    return circle.wheel.id, circle.radius


def _lay_out_teeth(meshes: Sequence[GearPair | RackPair]) -> GearTeeth:
    racks = [mesh for mesh in meshes if isinstance(mesh, RackPair)]
    pinion_keys = {_get_key(rack.gear) for rack in racks}
    mates: dict[_GearKey, list[PitchCircle]] = defaultdict(list)
    for pair in (mesh for mesh in meshes if isinstance(mesh, GearPair)):
        mates[_get_key(pair.gear)].append(pair.other)
        mates[_get_key(pair.other)].append(pair.gear)

    def create_teeth(circle: PitchCircle) -> ToothedCircle:
        count = min(max(round(math.tau * circle.radius / TOOTH_PITCH), MIN_TOOTH_COUNT), MAX_TOOTH_COUNT)
        return ToothedCircle(circle, count, get_rotation_rad(circle.wheel), _get_key(circle) in pinion_keys)

    circles: dict[int, dict[float, ToothedCircle]] = defaultdict(dict)
    # A fixed gear is the root of its train, so that its teeth stay still.
    roots = [mesh.gear for mesh in meshes] + [mesh.other for mesh in meshes if isinstance(mesh, GearPair)]
    for root in sorted(roots, key=lambda circle: abs(get_rotation_rad(circle.wheel)) > 1e-6):
        if root.radius in circles[root.wheel.id]:
            continue
        queue = [circles[root.wheel.id].setdefault(root.radius, create_teeth(root))]
        for teeth in queue:
            for mate in mates[_get_key(teeth.circle)]:
                if mate.radius not in circles[mate.wheel.id]:
                    queue.append(_interlock_teeth(create_teeth(mate), teeth))
                    circles[mate.wheel.id][mate.radius] = queue[-1]
    rack_figures: dict[int, list[Shape]] = defaultdict(list)
    for rack in racks:
        rack_figures[rack.rack.id] += _create_rack_teeth(rack, circles[rack.gear.wheel.id][rack.gear.radius])
    return GearTeeth(circles, rack_figures)


def _interlock_teeth(teeth: ToothedCircle, mate: ToothedCircle) -> ToothedCircle:
    """Return `teeth` turned so that a gap faces each tooth of `mate` at the pitch point."""
    # The directions from each centre to the pitch point.
    direction = (mate.circle.centre - teeth.circle.centre) * (-1 if mate.circle.is_ring else 1)
    sign = 1 if mate.circle.is_ring or teeth.circle.is_ring else -1
    pitch_count = 0.5 + sign * mate.count_pitches(sign * direction)
    return teeth._replace(phase_rad=cmath.phase(direction) - pitch_count * math.tau / teeth.tooth_count)


def _create_rack_teeth(rack: RackPair, teeth: ToothedCircle) -> Iterator[Shape]:
    normal = rack.normal
    tangent, pitch = 1j * normal, math.tau * rack.gear.radius / teeth.tooth_count
    foot = rack.start + tangent * compute_dot_product(rack.gear.centre - rack.start, tangent)
    foot -= normal * rack.rack.radius
    first_tooth = foot + tangent * pitch * (0.5 - teeth.count_pitches(normal))
    low, high = sorted(
        compute_dot_product(end - first_tooth, tangent) / pitch for end in (rack.start, rack.end)
    )
    for index in range(math.ceil(low + 0.5), math.floor(high - 0.5) + 1)[:MAX_TOOTH_COUNT]:
        yield create_polygon(
            first_tooth + tangent * pitch * (index + offset) - normal * ADDENDUM * (height + 1)
            for offset, height in _TOOTH_PROFILE
        )
