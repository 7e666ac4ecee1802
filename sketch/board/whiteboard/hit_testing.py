"""Hit testing of parts, joints, ink and captions. Points are in page units."""

import math

from recognizer.geometry import Point
from recognizer.geometry.planar import is_inside_polygon, to_complex, to_complex_list
from sketch.lesson.page import Page
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import find_part_at, get_shape, is_distributed_load, list_assumptions
from sketch.mechanism.parts import Joint, Mechanism, Part, Source
from sketch.render.captions import CaptionLayout
from sketch.render.ink_index import InkIndex
from sketch.render.schematic import build_joint_shapes
from sketch.workbench.selection import Selection

PART_HIT_TOLERANCE, JOINT_HIT_TOLERANCE = 18.0, 14.0


def find_joint_at(mechanism: Mechanism, point: Point) -> Joint | None:
    """Return the nearest visible joint within `JOINT_HIT_TOLERANCE` of `point`, or None."""
    nearby_joints = [joint for joint in mechanism.joints if math.dist(joint.at, point) <= JOINT_HIT_TOLERANCE]
    visible_joints = [joint for joint in nearby_joints if build_joint_shapes(joint, mechanism)]
    return min(visible_joints, key=lambda joint: math.dist(joint.at, point), default=None)


def find_wheel_at_joint(mechanism: Mechanism, joint: Joint) -> Part | None:
    """Return the ball or pulley that is centred on `joint`, or None."""
    parts = (mechanism.parts_by_id[part_id] for part_id in joint.parts)
    return next(
        (p for p in parts if get_shape(p) is PartShape.DISC and math.dist(p.points[0], joint.at) < 1), None
    )


def find_enclosing_part(mechanism: Mechanism, point: Point) -> Part | None:
    """Return the wedge or distributed load that contains `point`, or None."""
    for part in mechanism.parts:
        corners = to_complex_list(part.points)
        if is_distributed_load(part):
            start, end, tail = corners
            normal_offset = 1j * (end - start) * ((tail - start) / (end - start or 1)).imag
            corners = [start, end, end + normal_offset, start + normal_offset, start]
        if len(corners) > 3 and corners[0] == corners[-1] and is_inside_polygon(to_complex(point), corners):
            return part
    return None


def find_unrecognized_source(mechanism: Mechanism, point: Point) -> Source | None:
    """Return the source at `point` that was recognized as no symbol, or None."""
    typeset_ids = set(get_annotation_outlines(mechanism).values())
    sources = (source for source in mechanism.sources if source.name is None and source.id not in typeset_ids)
    source_by_stroke = {stroke: source for source in sources for stroke in source.strokes}
    return next(
        map(
            source_by_stroke.get,
            InkIndex(list(source_by_stroke)).find_strokes_near(point, PART_HIT_TOLERANCE),
        ),
        None,
    )


def find_selection_at(page: Page, point: Point) -> Selection:
    """Return a selection of the unassigned ink at `point` or, if there is none, of the part there."""
    strokes = frozenset(InkIndex(page.freehand_strokes).find_strokes_near(point, PART_HIT_TOLERANCE))
    part = None if strokes else find_part_at(page.mechanism, point, PART_HIT_TOLERANCE)
    return Selection(frozenset([part.id] if part else []), strokes)


def find_caption_at(
    captions: CaptionLayout, mechanism: Mechanism, point: Point
) -> tuple[int, str | None] | None:
    """Return (part id, assumption key) for the caption line at `point`, or None if there is none.

    The key is None if the line shows no assumption.
    """
    for part in mechanism.parts:
        for text in captions.build_texts(part, mechanism):
            if text.box.contains_point(point):
                return part.id, next(
                    (
                        key
                        for key, assumption_text in list_assumptions(part)
                        if assumption_text == text.text.partition(" (all ")[0]
                    ),
                    None,
                )
    return None
