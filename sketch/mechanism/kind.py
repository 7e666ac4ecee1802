"""The interface that every kind of part implements: its ports, physics model, figure and caption."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from recognizer.geometry import Point
from recognizer.geometry.planar import compute_centroid, normalize_vector, to_complex_list
from sketch.mechanism.kind_traits import KindTraits
from sketch.mechanism.mass_properties import (
    CENTRE_X,
    CENTRE_Y,
    GYRATION,
    INERTIA,
    NON_UNIFORM_KEYS,
    WEIGHT,
    get_given_number,
)
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part, UnitSystem
from sketch.mechanism.posed_part import get_initial_points, get_rotation_rad
from sketch.mechanism.schematic_geometry import (
    Shape,
    compute_figure_distance,
    create_circle,
    create_polygon,
    sample_arc,
)
from sketch.mechanism.setting_table import SettingOwner
from sketch.mechanism.settings import MASS

Ports = Mapping[str, Point]
CaptionAnchor = tuple[complex, complex]  # a point, and the direction in which a caption is offset from it
Geometry = tuple[tuple[Point, ...], float]  # a part's points and radius

CAPTION_MARGIN = 16.0
MASS_CENTRE_RADIUS = 12.0
_CAPTION_DIRECTIONS = [
    normalize_vector(direction) for direction in (1 + 0j, -1 + 0j, -1j, 1j, 1 - 1j, -1 - 1j, 1 + 1j, -1 + 1j)
]


@dataclass(frozen=True)
class Port:
    """A named point that the ink of a symbol supplies."""

    name: str
    prompt: str  # completes the sentence "Tap ..."


@dataclass(frozen=True)
class Caption:
    """Text on the schematic, offset from `position` along `direction`; a direction of (0, 0) centres it."""

    text: str
    position: Point
    direction: Point = field(default=(0.0, 0.0))


class Kind(KindTraits):
    """The base class of part kinds. A module of `sketch.mechanism.kinds` registers an instance as `KIND`."""

    ports: tuple[Port, ...]
    layer = 2  # z-order: figures are painted in ascending order
    # Label and symbol of an elastic connector's force; None uses a spring's.
    force_name: tuple[str, str] | None = None
    merges_equal_captions = False  # many parts with the same caption, as in a truss, display it once

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the points and radius of a part whose ports are at `ports`."""
        return tuple(ports[port.name] for port in self.ports), 0.0

    def get_layer(self, part: Part) -> int:
        """Return the z-order of `part`: `layer`, unless its geometry calls for another."""
        return self.layer

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add `part` to the model in `builder`. Its joints, guides and contacts are added separately."""

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the shapes that depict `part`, which belongs to `mechanism`."""
        raise NotImplementedError

    def compute_centroid(self, part: Part) -> complex:
        """Return the centre of mass that the body `part` would have if it were uniform, in page units."""
        return compute_centroid(to_complex_list(part.points))

    def create_mass_centre_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the quartered circle at the centre of mass of `part` if that is offset, else no shapes."""
        dx_m, dy_m = (get_given_number(self, part, quantity) or 0.0 for quantity in (CENTRE_X, CENTRE_Y))
        if not (dx_m or dy_m):
            return []
        rotation_rad = get_rotation_rad(part)
        centre = self.compute_centroid(part) + complex(dx_m, -dy_m) * cmath.rect(
            mechanism.units_per_m, rotation_rad
        )
        quadrants = (
            sample_arc(centre, MASS_CENTRE_RADIUS, rotation_rad + start, math.pi / 2)
            for start in (0, math.pi)
        )
        return [
            create_circle(centre, MASS_CENTRE_RADIUS, "paper"),
            *(create_polygon([centre, *arc], "solid") for arc in quadrants),
        ]

    def compute_distance(self, part: Part, mechanism: Mechanism, point: Point) -> float:
        """Return the distance from `point` to the figure of `part`, in page units."""
        return compute_figure_distance(self.create_figure(part, mechanism), point)

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the caption text of `part`, or "" if it has none."""
        return ""

    def has_force_caption(self, part: Part, mechanism: Mechanism) -> bool:
        """Return whether the caption of `part` is a computed force, which each frame supplies."""
        return False

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return the candidate caption anchors of `part`, best first.

        By default they are beside its first segment, preferring above or right in the initial pose.
        """
        start, end = to_complex_list(part.points[:2])
        initial_start, initial_end = to_complex_list(get_initial_points(part)[:2])
        initial_normal = 1j * normalize_vector(initial_end - initial_start)
        normal = (
            1j
            * normalize_vector(end - start)
            * (1 if 0.8 * initial_normal.real > initial_normal.imag else -1)
        )
        return [
            (start + (end - start) * fraction + direction * (part.radius + CAPTION_MARGIN), direction)
            for fraction in (0.5, 0.3, 0.7, 0.1, 0.9)
            for direction in (normal, -normal)
        ]

    def get_mass_kg(self, part: Part) -> float:
        """Return the mass of the body `part`, which is 0 if its choices make it massless."""
        has_mass = self.is_applicable(part, self.get_setting_spec(MASS.key))
        return self.get_number(part, MASS.key) if has_mass else 0.0

    def list_assumptions(self, owner: SettingOwner) -> list[tuple[str, str]]:
        """Return the key and description of each assumed choice, except a uniformity that values override."""
        assumptions = super().list_assumptions(owner)
        if any(key in owner.typed or key in owner.assumed for key in NON_UNIFORM_KEYS):
            return [(key, description) for key, description in assumptions if "uniform" not in description]
        return assumptions

    def format_mass_properties(self, part: Part, unit_system: UnitSystem) -> list[str]:
        """Return the mass or weight of the body `part`, unless it is massless, and any given inertia."""
        mass_key = MASS.key if get_given_number(self, part, WEIGHT) is None else WEIGHT.key
        return [self.format_quantity(part, mass_key, unit_system)] * bool(self.get_mass_kg(part)) + [
            f"{quantity.symbol} = {self.format_quantity(part, quantity.key, unit_system)}"
            for quantity in (INERTIA, GYRATION)
            if get_given_number(self, part, quantity) is not None
        ]

    def format_surface_coefficients(self, part: Part) -> list[str]:
        """Return the nonzero friction and restitution coefficients of `part` as text."""
        has_static = "static_friction" in self.setting_specs and self.get_number(part, "static_friction")
        frictions = [("μs", "static_friction"), ("μk", "friction")] if has_static else [("μ", "friction")]
        symbols_and_keys = [*frictions, ("e", "bounce")]
        return [
            f"{symbol} = {self.format_quantity(part, key)}"
            for symbol, key in symbols_and_keys
            if key in self.setting_specs and self.get_number(part, key)
        ]


def create_endpoint_ports(part_name: str) -> tuple[Port, Port]:
    """Return the "start" and "end" ports, with prompts that mention `part_name`."""
    return Port("start", f"one end of the {part_name}"), Port("end", "its other end")


def compute_box_anchors(centre: complex, half_width: float, half_height: float) -> list[CaptionAnchor]:
    """Return caption anchors on all sides of the box at `centre` with `half_width` and `half_height`."""
    x_offset, y_offset = half_width + CAPTION_MARGIN, (half_height + CAPTION_MARGIN) * 1j
    return [
        (centre + direction.real * x_offset + direction.imag * y_offset, direction)
        for direction in _CAPTION_DIRECTIONS
    ]
