"""Hypotheses for triangles: a support, a wedge, a movable plate, or three bars."""

from collections.abc import Iterator
from itertools import combinations

from recognizer.geometry.planar import (
    compute_centroid,
    compute_line_angle_deg,
    compute_vector_angle_deg,
    project_onto_segment,
)
from sketch.reading.candidates import DOWN, PartCandidate, compute_outward_normal
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.features.stroke_features import collect_ink_points
from sketch.reading.kind_groups import BAR_KINDS, BODY_KINDS, CONNECTOR_KINDS, POLYGON_KINDS, ROUND_KINDS
from sketch.reading.selection.hypothesis import (
    AMBIGUITY_MARGIN,
    CERTAIN,
    DEFAULT,
    DISTINCTIVE,
    SUPPORTED,
    Hypothesis,
    Shape,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.load_paths import is_pushed
from sketch.reading.selection.scene import UNIT, Scene, compute_end_distance, exclude, is_on_axle
from sketch.reading.selection.shapes import get_corners
from sketch.reading.selection.tables import propose_solid

MAX_SUPPORT_SIZE = 10.5 * UNIT  # a larger triangle is a support only with its apex on a bar or an axle
MAX_OPEN_SUPPORT_SIZE = 5 * UNIT  # likewise, for two lines that stand on a surface
MIN_SLOPE_DEG = 2.0
MAX_UNDERSIDE_TILT_DEG = 12.0
MAX_APEX_GAP_RATIO = 0.2  # fraction of a support's height
APEX_ANGLE_RANGE_DEG = (12.0, 110.0)
MIN_LEG_LENGTH_RATIO = 0.65  # shorter / longer


def detect_triangles(scene: Scene) -> Iterator[Hypothesis]:
    """Yield what each triangle may be."""
    for triangle in scene.get_shapes("triangle"):
        if scene.has_mass(triangle):
            yield propose_part([triangle], "plate", CERTAIN)
        if _carries_body(scene, triangle):
            yield propose_solid(triangle, DISTINCTIVE)
            if is_pushed(scene, triangle) and find_supporting_contact(triangle, scene.context):
                yield propose_part([triangle], "plate", DISTINCTIVE + AMBIGUITY_MARGIN)
        apex = min(triangle.points, key=lambda corner: _rank_apex(scene, triangle, corner))
        is_small = max(abs(end - start) for start, end in triangle.get_faces()) < MAX_SUPPORT_SIZE
        if pin := find_pin_under_box(scene, triangle):
            foot = pin + DOWN * (max(corner.imag for corner in triangle.points) - pin.imag)
            yield propose_part([triangle], "pivot", DISTINCTIVE, points=[pin, foot], is_bare_triangle=True)
        elif is_small or _carries_at_apex(scene, apex, [triangle]):
            base_corners = [corner for corner in triangle.points if corner != apex]
            yield _propose_pivot(scene, [triangle], apex, base_corners, SUPPORTED)
        elif _is_empty_ramp(scene, triangle):
            yield propose_solid(triangle, SUPPORTED)
        members = [
            derive_candidate([triangle], "rod", points=list(face), is_truss_member=True)
            for face in triangle.get_faces()
        ]
        yield Hypothesis([triangle], members, DEFAULT)


def find_pin_under_box(scene: Scene, triangle: Shape) -> complex | None:
    """Return the point of a box's underside that the top of `triangle` nearly touches, or None.

    A rectangle fitted to a hand-drawn outline misses it by an amount in proportion to its size.
    """
    top = min(triangle.points, key=lambda corner: corner.imag)
    height = min(corner.imag for corner in triangle.points if corner != top) - top.imag
    # Where the sides cross and overshoot, the ink that reaches the box is the point of contact.
    ink = collect_ink_points(triangle.strokes).tolist() if triangle.strokes else []
    top = min([top, *(point for point in ink if abs(point - top) < 2.5 * UNIT)], key=lambda point: point.imag)
    for box in (
        scene.get_context(*POLYGON_KINDS) if height > 2 * UNIT and not scene.has_mass(triangle) else ()
    ):
        face = box.find_nearest_face(top)
        pin = project_onto_segment(top, *face)
        if (
            compute_vector_angle_deg(compute_outward_normal(face), DOWN) < MAX_UNDERSIDE_TILT_DEG
            and abs(pin - top) < UNIT + MAX_APEX_GAP_RATIO * height
            and min(abs(pin - end) for end in face) > UNIT
            and not _carries_body(scene, triangle)
        ):
            return pin
    return None


def detect_open_triangles(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a pivot, or a wedge with a mass, for each pair of lines that stand on one surface and meet."""
    legs = [
        (line, line.points[1 - index], line.points[index], ground)
        for line in scene.get_shapes("line")
        for index in (0, 1)
        for ground in scene.find_near(line.points[index], "ground")
        if ground.compute_distance(line.points[1 - index]) > UNIT
    ]
    for (first, first_top, first_foot, ground), (second, top, foot, other_ground) in combinations(legs, 2):
        apex, lines = (first_top + top) / 2, [first, second]
        shorter, longer = sorted(line.length for line in lines)
        apex_angle_deg = compute_vector_angle_deg(first_foot - apex, foot - apex)
        if ground is not other_ground or abs(first_top - top) > UNIT or abs(first_foot - foot) < UNIT:
            continue
        triangle = derive_candidate(lines, "triangle", points=[first_foot, apex, foot])
        if scene.has_mass(triangle) and _carries_body(scene, triangle):
            yield Hypothesis(lines, [derive_candidate([triangle], "plate")], DISTINCTIVE)
        is_isosceles = (
            longer < MAX_SUPPORT_SIZE
            and not scene.has_given(triangle)
            and shorter > MIN_LEG_LENGTH_RATIO * longer
            and APEX_ANGLE_RANGE_DEG[0] < apex_angle_deg < APEX_ANGLE_RANGE_DEG[1]
        )
        if is_isosceles and (longer < MAX_OPEN_SUPPORT_SIZE or _carries_at_apex(scene, apex, lines)):
            yield _propose_pivot(scene, lines, apex, [first_foot, foot], SUPPORTED)


def _propose_pivot(
    scene: Scene, shapes: list[Shape], apex: complex, base_corners: list[complex], score: float
) -> Hypothesis:
    foot = compute_centroid(base_corners)
    is_upright = foot.imag > apex.imag
    is_bare = is_upright or not scene.find_near(foot, "ground")
    return propose_part(shapes, "pivot", score, points=[apex, foot], is_bare_triangle=is_bare)


def _carries_body(scene: Scene, triangle: Shape) -> bool:
    """Return whether a body rests on a sloping face of `triangle`, clear of its corners."""
    contacts = [find_supporting_contact(body, [triangle]) for body in scene.get_context(*BODY_KINDS)]
    return any(
        compute_line_angle_deg(contact.normal, DOWN) > MIN_SLOPE_DEG
        and min(abs(contact.point - corner) for corner in get_corners(triangle)) > UNIT
        for contact in contacts
        if contact
    )


def _is_empty_ramp(scene: Scene, triangle: Shape) -> bool:
    """Return whether `triangle` lies on ground with a free top, in a figure that has a body to climb it."""
    top, *base_corners = sorted(triangle.points, key=lambda corner: corner.imag)
    return (
        bool(scene.get_context(*BODY_KINDS))
        and all(scene.find_near(point, "ground") for point in (*base_corners, compute_centroid(base_corners)))
        and all(
            other.kind == "ground" for other in exclude(scene.find_near(top, tolerance=2 * UNIT), triangle)
        )
        and not is_pushed(scene, triangle)
    )


def _carries_at_apex(scene: Scene, apex: complex, shapes: list[Shape]) -> bool:
    """Return whether `apex` is on an axle, a box, or a bar away from its ends."""
    return any(
        is_on_axle(apex, wheel) for wheel in scene.get_context(*ROUND_KINDS) if wheel.radius > UNIT
    ) or any(
        other.kind != "line" or compute_end_distance(apex, other) > 2 * UNIT
        for other in exclude(scene.find_near(apex, *BAR_KINDS, *POLYGON_KINDS), *shapes)
    )


def _rank_apex(scene: Scene, triangle: Shape, corner: complex) -> tuple[bool, bool, float]:
    """Return a sort key that is smallest for the `corner` of `triangle` most likely to be its apex.

    The apex is off the ground and has a part attached; failing that, it points up, or straight down.
    """
    base_corners = [other for other in triangle.points if other != corner]
    apex_to_base = compute_centroid(base_corners) - corner

    def is_attached(other: PartCandidate) -> bool:
        if other.kind in ROUND_KINDS and is_on_axle(corner, other):
            return True
        return min(map(other.compute_distance, base_corners)) > other.compute_distance(corner) + UNIT

    return (
        bool(scene.find_near(corner, "ground")),
        not any(
            map(
                is_attached,
                scene.find_near(corner, *BAR_KINDS, *POLYGON_KINDS, *ROUND_KINDS, *CONNECTOR_KINDS),
            )
        ),
        compute_line_angle_deg(apex_to_base, DOWN) + compute_vector_angle_deg(apex_to_base, DOWN) / 8,
    )
