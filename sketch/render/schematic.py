"""Parts and joints as textbook symbols."""

import cmath
import math
from collections.abc import Iterable

from recognizer.geometry.planar import to_complex, to_points
from sketch.mechanism import schematic_geometry
from sketch.mechanism.kinds import KINDS, figure, get_family
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.render.box import Box
from sketch.render.shapes import Circle, Path, Rect, Shape

SLOT_HALF_LENGTH, SLOT_HALF_WIDTH = 40.0, 12.0
# role: (line colour, line width, fill of a closed shape)
ROLE_STYLES: dict[str, tuple[str | None, float, str | None]] = {
    "outline": ("ink", 3.5, None),
    "bar": ("ink", 7, None),
    "rope": ("ink", 2.5, None),
    "thin": ("ink", 2, None),
    "hatching": ("muted", 2, None),
    "arrow": ("red", 4.5, "red"),
    "label": ("muted", 3, "muted"),
    "body": ("ink", 3.5, "body"),
    "paper": ("ink", 3, "paper"),
    "solid": ("ink", 1, "ink"),
    "earth": (None, 0, "faint/35"),
}


def build_part_shapes(part: Part, mechanism: Mechanism) -> list[Shape]:
    """Return the styled shapes of `part` in `mechanism`."""
    return [_apply_style(shape, *ROLE_STYLES[shape.role]) for shape in figure(part, mechanism)]


def build_tinted_shapes(
    part: Part, mechanism: Mechanism, colour: str, extra_width: float = 0.0
) -> list[Shape]:
    """Return the lines of `part` in `colour`: a drag preview or, with `extra_width`, a highlight."""
    lines = [shape for shape in figure(part, mechanism) if shape.role not in ("hatching", "earth")]
    return [_apply_style(shape, colour, ROLE_STYLES[shape.role][1] + extra_width, None) for shape in lines]


def sort_by_z_order(parts: Iterable[Part]) -> list[Part]:
    """Return `parts` sorted from back to front."""
    return sorted(parts, key=lambda part: KINDS[part.kind].get_layer(part))


def build_joint_shapes(joint: Joint, mechanism: Mechanism) -> list[Shape]:
    """Return the shapes of `joint`: a ring for a pin, a dot for a connector's end, a square for a weld."""
    parts = [mechanism.parts_by_id[part_id] for part_id in joint.parts]
    families = [get_family(part) for part in parts]
    non_load_count = len(parts) - families.count("load")
    if joint.kind == "weld":
        return [Rect(Box.from_centre(joint.at, 14, 14), fill="ink", corner_radius=2)]
    if joint.kind == "slot":
        return _build_slot_shapes(joint, parts[1] if len(parts) > 1 else None)
    if joint.kind != "pin" or non_load_count < 2:
        return []
    if non_load_count - families.count("connector") < 2:
        return [Circle(joint.at, 6, "paper", 1.5, "accent")]
    return [_build_pin_ring(joint)]


def _build_pin_ring(joint: Joint) -> Shape:
    return Circle(joint.at, schematic_geometry.PIN_RADIUS + 0.5, "accent", 3.5, "paper")


def _build_slot_shapes(joint: Joint, parent: Part | None) -> list[Shape]:
    """Return the pin of the slot `joint`, inside a length of slot on `parent` or on the page."""
    axis_rad = joint.axis_rad + (get_rotation_rad(parent) if parent else 0.0)
    half_axis = cmath.rect(SLOT_HALF_LENGTH, axis_rad)
    outline = [
        vertex
        for sign in (1, -1)
        for vertex in schematic_geometry.sample_arc(
            to_complex(joint.at) + sign * half_axis, SLOT_HALF_WIDTH, axis_rad - sign * math.pi / 2, math.pi
        )
    ]
    return [Path(to_points(outline), "ink", 2, "paper", True), _build_pin_ring(joint)]


def _apply_style(
    shape: schematic_geometry.Shape, colour: str | None, width: float, fill: str | None
) -> Shape:
    if isinstance(shape, schematic_geometry.Circle):
        return Circle(shape.centre, shape.radius, colour, width, fill)
    closed = isinstance(shape, schematic_geometry.Polygon)
    return Path(
        shape.points,
        colour,
        min(width, 1) if closed and fill == colour else width,
        fill if closed else None,
        closed,
    )
