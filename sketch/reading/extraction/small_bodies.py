"""Balls and boxes of a letter's size, such as a bullet or a peg, which only context shows to be parts."""

from collections.abc import Sequence

from recognizer.geometry import Drawing
from recognizer.geometry.planar import (
    compute_polyline_distance,
    compute_polyline_distances,
    to_complex,
    to_complex_points,
)
from recognizer.grouping.outlines import Outline
from recognizer.grouping.polylines import Polyline
from recognizer.handwriting import parse_label
from sketch.reading.marks import Mark

MASS_UNITS = ("kg", "g", "lb", "slug")
MAX_LABEL_GAP, MIN_CLEARANCE = 2.0, 1.5  # in capital heights: to the mass; to a part that a letter could name
MIN_CIRCLE_SCORE, MIN_OUTLINE_SCORE = 0.5, 0.8
NAMEABLE_KINDS = ("line", "curve", "arc", "circle", "dot", "polygon", "symbol", "spiral")
MAX_PEG_DISTANCE, MIN_PEG_CLEARANCE = 2.0, 5.0  # in radii, from the centre
INK_POINT_COUNT = 24


def is_small_body(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Return whether `mark` is a box or a circle that stands alone beside a mass among `marks`."""
    is_outline = mark.kind == "circle" or (mark.kind == "polygon" and len(mark.points) == 4)
    return is_outline and mark.score > MIN_OUTLINE_SCORE and _has_own_mass(mark, marks)


def convert_small_ball(mark: Mark, marks: Sequence[Mark]) -> Mark:
    """Return `mark`, or its circle if it is a ring read as text, which `marks` show to be a ball or a peg."""
    if mark.kind != "text" or len(mark.strokes) != 1 or mark.strokes[0].length < mark.radius:
        return mark
    outline = Outline.from_polyline(Polyline.from_stroke(mark.strokes[0], 0))
    if outline.circle_score < MIN_CIRCLE_SCORE or not (_is_peg(outline, marks) or _has_own_mass(mark, marks)):
        return mark
    return Mark("circle", (outline.centre,), outline.radius, mark.strokes, rivals=((mark,),))


def _is_peg(ring: Outline, marks: Sequence[Mark]) -> bool:
    """Return whether `ring` lies against a line of `marks`, with no point near it that an O could name."""
    points = [
        point
        for mark in marks
        if mark.kind in (*NAMEABLE_KINDS, "arrow")
        for point in (*mark.points, *map(to_complex, mark.ports.values()))
    ]
    return all(abs(point - ring.centre) > MIN_PEG_CLEARANCE * ring.radius for point in points) and any(
        compute_polyline_distance(ring.centre, mark.points) < MAX_PEG_DISTANCE * ring.radius
        for mark in marks
        if mark.kind == "line"
    )


def _has_own_mass(body: Mark, marks: Sequence[Mark]) -> bool:
    for label in marks:
        reading = parse_label(label.ranked[0][0]) if label.kind == "text" and label.ranked else None
        if reading and reading.unit in MASS_UNITS and label is not body:
            height = 2 * label.radius
            if _compute_gap(body.strokes, label.strokes) < MAX_LABEL_GAP * height and all(
                _compute_gap(body.strokes, other.strokes) > MIN_CLEARANCE * height
                for other in marks
                if other.kind in NAMEABLE_KINDS and other is not body
            ):
                return True
    return False


def _compute_gap(small_ink: Drawing, other_ink: Drawing) -> float:
    """Return the distance between the strokes `small_ink` and `other_ink`."""
    first, second = (
        [to_complex_points(stroke.sample_points(INK_POINT_COUNT)) for stroke in ink]
        for ink in (small_ink, other_ink)
    )
    return min(float(compute_polyline_distances(a, b).min()) for a in first for b in second)
