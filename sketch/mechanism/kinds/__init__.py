"""The kinds of part, one in each module, and queries that dispatch on a part's kind. See `registry`."""

from collections.abc import Mapping

from recognizer.geometry import Point
from recognizer.geometry.planar import to_point
from sketch.mechanism.caption_placement import select_caption_anchors
from sketch.mechanism.gear_teeth import get_gear_teeth
from sketch.mechanism.kind import Caption
from sketch.mechanism.kind_traits import Family, PartShape
from sketch.mechanism.kinds.registry import KINDS, get_kind, register_kinds
from sketch.mechanism.parts import Mechanism, Part, Setting
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.schematic_geometry import Shape
from sketch.mechanism.settings import Choice, Quantity

register_kinds()


def setting(part: Part, key: str) -> Setting | None:
    """Return the setting `key` of `part`: its typed value, else its assumed value, else the default.

    None means that the value is derived from the geometry.
    """
    return get_kind(part).get_setting(part, key)


def get_number(part: Part, key: str) -> float:
    """Return the quantity `key` of `part`, or 0 if its value is derived from the geometry."""
    return get_kind(part).get_number(part, key)


def has_option(part: Part, key: str, option: str) -> bool:
    """Return whether the choice `key` applies to `part` and is set to `option`."""
    return get_kind(part).has_option(part, key, option)


def get_family(part: Part) -> Family:
    """Return whether `part` is fixed, a body, a connector or a load."""
    return get_kind(part).get_family(part)


def get_shape(part: Part) -> PartShape:
    """Return the shape of `part`, which defines the meaning of its points and radius."""
    return get_kind(part).shape


def is_surface(part: Part) -> bool:
    """Return whether `part` is a fixed polyline, such as a floor, a wall or an incline."""
    return get_shape(part) is PartShape.SURFACE


def is_distributed_load(part: Part) -> bool:
    """Return whether `part` is a load that extends along its body."""
    return get_shape(part) is PartShape.ARROW_ROW


def compute_outline(part: Part) -> list[complex]:
    """Return the polyline of `part` on which other parts can rest; for a disc, its bounding square."""
    return get_kind(part).compute_outline(part)


def is_bar(part: Part) -> bool:
    """Return whether `part` is a body that extends between its two points."""
    return get_kind(part).is_bar(part)


def is_point_mass(part: Part) -> bool:
    """Return whether `part` is a body with no rotational inertia."""
    return get_kind(part).is_point_mass(part)


def is_support(part: Part) -> bool:
    """Return whether `part` is a fixed part that carries one pin."""
    return get_shape(part) is PartShape.SUPPORT


def list_quantities(part: Part) -> list[Quantity]:
    """Return the quantities that apply to `part`, given its choices."""
    kind = get_kind(part)
    return [quantity for quantity in kind.quantities if kind.is_applicable(part, quantity)]


def list_choices(part: Part) -> list[Choice]:
    """Return the choices that apply to `part`, given its other choices."""
    kind = get_kind(part)
    return [choice for choice in kind.choices if kind.is_applicable(part, choice)]


def figure(part: Part, mechanism: Mechanism) -> list[Shape]:
    """Return the shapes that depict `part`. `mechanism` contains `part`, in the initial or a later pose."""
    rack_teeth = get_gear_teeth(mechanism).rack_figures.get(part.id, ())
    kind = get_kind(part)
    return [
        *rack_teeth,
        *kind.create_figure(part, mechanism),
        *kind.create_mass_centre_figure(part, mechanism),
    ]


def create_caption(part: Part, mechanism: Mechanism) -> Caption:
    """Return the text and placement of the caption of `part`."""
    kind = get_kind(part)
    anchor_index = (
        part.caption_anchor_index
        if isinstance(part, PosedPart)
        else get_caption_anchor_indices(mechanism).get(part.id, 0)
    )
    position, direction = kind.compute_caption_anchors(part, mechanism)[anchor_index]
    return Caption(kind.format_caption(part, mechanism), to_point(position), to_point(direction))


def get_caption_anchor_indices(mechanism: Mechanism) -> Mapping[int, int]:
    """Return the caption anchor index by part id, cached on `mechanism` like a cached property."""
    cache = vars(mechanism)
    if "caption_anchor_indices" not in cache:
        cache["caption_anchor_indices"] = select_caption_anchors(mechanism, KINDS)
    return cache["caption_anchor_indices"]


def list_assumptions(part: Part) -> list[tuple[str, str]]:
    """Return the key and description of each choice of `part` that is assumed and not typed."""
    return get_kind(part).list_assumptions(part)


def compute_part_distance(part: Part, mechanism: Mechanism, point: Point) -> float:
    """Return the distance from `point` to the figure of `part`, in page units."""
    return get_kind(part).compute_distance(part, mechanism, point)


def find_part_at(mechanism: Mechanism, point: Point, max_distance: float) -> Part | None:
    """Return the part nearest to `point` within `max_distance`, or None. The topmost part wins ties."""
    candidates = [
        (compute_part_distance(part, mechanism, point), -get_kind(part).get_layer(part), -part.id)
        for part in mechanism.parts
    ]
    nearest = min(candidates, default=None)
    return mechanism.parts_by_id[-nearest[2]] if nearest and nearest[0] <= max_distance else None
