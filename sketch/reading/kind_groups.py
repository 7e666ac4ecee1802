"""The names of the part kinds that have each shape or capability, derived from the registry.

Besides the part kinds, unclassified ink has three intermediate kinds: line, curve and triangle.
"""

from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.registry import find_kind_names
from sketch.mechanism.parts import Part


def _find_names_by_shape(shape: PartShape) -> tuple[str, ...]:
    return find_kind_names(lambda kind: kind.shape is shape)


SURFACE_KINDS = _find_names_by_shape(PartShape.SURFACE)
SUPPORT_KINDS = _find_names_by_shape(PartShape.SUPPORT)
ROLLER_KINDS = find_kind_names(lambda kind: kind.is_roller(Part(0, kind.name, ())))  # with default settings
FIXED_KINDS = find_kind_names(lambda kind: kind.family == "fixed")

BAR_KINDS = ("line", *_find_names_by_shape(PartShape.BAR))
THIN_BAR_KINDS = ("line", *find_kind_names(lambda kind: kind.shape is PartShape.BAR and not kind.is_beam))
CLAMPED_KINDS = find_kind_names(lambda kind: kind.is_clamped)

BODY_KINDS = find_kind_names(lambda kind: kind.is_compact_body)
POLYGON_KINDS = find_kind_names(lambda kind: kind.shape.is_polygon)
BOX_KINDS = _find_names_by_shape(PartShape.BOX)  # the polygons that are rectangles
SLIDER_KINDS = find_kind_names(lambda kind: kind.is_slider)
ROUND_KINDS = _find_names_by_shape(PartShape.DISC)
BALL_KINDS = find_kind_names(lambda kind: kind.is_ball)
PULLEY_KINDS = find_kind_names(lambda kind: kind.is_pulley)

CONNECTOR_KINDS = find_kind_names(lambda kind: kind.family == "connector")
ELASTIC_KINDS = find_kind_names(lambda kind: kind.is_elastic)
ROPE_KINDS = _find_names_by_shape(PartShape.PATH)

ARROW_KINDS = find_kind_names(lambda kind: kind.family == "load")
FORCE_KINDS = _find_names_by_shape(PartShape.ARROW)
TORQUE_KINDS = _find_names_by_shape(PartShape.CURVED_ARROW)
DISTRIBUTED_LOAD_KINDS = _find_names_by_shape(PartShape.ARROW_ROW)
