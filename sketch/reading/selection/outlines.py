"""Hypotheses for closed outlines: a block, a beam, a plate, a bob, or a frame of bars."""

from collections.abc import Iterator
from itertools import pairwise
from math import pi, sqrt

from recognizer.geometry.planar import compute_cross_product, compute_line_angle_deg, normalize_vector
from sketch.reading.candidates import DOWN, PIN, PartCandidate, compute_outward_normal
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.kind_groups import BODY_KINDS, CONNECTOR_KINDS, SUPPORT_KINDS, THIN_BAR_KINDS
from sketch.reading.selection.hypothesis import (
    DEFAULT,
    DISTINCTIVE,
    SUPPORTED,
    Hypothesis,
    Shape,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.scene import AXIS_TOLERANCE_DEG, TOUCH_DISTANCE, UNIT, Scene, exclude
from sketch.reading.selection.shapes import (
    MIN_BEAM_ASPECT_RATIO,
    MIN_OVAL_VERTEX_COUNT,
    MIN_STRUCTURAL_ASPECT_RATIO,
    compute_aspect_ratio,
    compute_axis,
    fit_rectangle,
    get_corners,
)

MIN_TEXT_FRAME_ASPECT_RATIO = 2.0  # length / thickness
MIN_SKEWED_BEAM_ASPECT_RATIO = 2.0
MAX_BOB_DIAMETER = 9 * UNIT
MIN_FRAME_SIDE, MIN_PORTAL_SIDE = 7 * UNIT, 12 * UNIT
WALL_THICKNESS, SLIT_WIDTH = 0.5 * UNIT, 0.1 * UNIT  # of a container
MIN_WEDGE_ANGLE_DEG = 7.0
MIN_PINNED_CORNER_COUNT = 3


def detect_outlines(scene: Scene) -> Iterator[Hypothesis]:
    """Yield what each closed outline other than a triangle may be, if it is not ground."""
    for outline in scene.get_shapes("block", "beam", "plate"):
        if _is_text_frame(scene, outline):
            yield Hypothesis([outline], [], SUPPORTED)
        elif outline.kind == "block" and _is_container(scene, outline):
            yield propose_part([outline], "plate", DISTINCTIVE, points=_create_walls(outline))
        elif outline.kind == "beam" and _is_carried_like_block(scene, outline):
            yield propose_part([outline], "block", SUPPORTED, points=get_corners(outline), radius=0.0)
        elif outline.kind == "block" and _is_supported_like_beam(scene, outline):
            points, radius = compute_axis(outline)
            yield propose_part([outline], "beam", SUPPORTED, points=points, radius=radius)
        elif outline.kind == "block" and _is_cut_to_slope(scene, outline):
            yield propose_part([outline], "plate", SUPPORTED, points=list(outline.marks[0].points))
        elif outline.kind == "plate" and _is_oval_bob(scene, outline):
            area = abs(sum(compute_cross_product(*face) for face in outline.get_faces())) / 2
            yield propose_part([outline], "ball", SUPPORTED, points=[outline.centre], radius=sqrt(area / pi))
        elif outline.kind == "plate" and (beam_axis := _fit_skewed_beam(scene, outline)):
            yield propose_part([outline], "beam", SUPPORTED, points=beam_axis[0], radius=beam_axis[1])
        elif outline.kind == "plate" and _is_hanging_weight(scene, outline):
            yield propose_part([outline], "block", SUPPORTED, points=fit_rectangle(outline.points))
        if outline.kind != "beam" and _is_frame_of_bars(scene, outline):
            corners = get_corners(outline)
            edges = [
                edge
                for edge in pairwise([*corners, corners[0]])
                if not scene.find_near(sum(edge) / 2, "ground", tolerance=UNIT / 2)
            ]
            bars = [derive_candidate([outline], "rod", points=list(edge)) for edge in edges]
            yield Hypothesis([outline], bars, DISTINCTIVE)
        if outline.kind != "plate" or scene.has_mass(outline) or _find_neighbours(scene, outline):
            yield propose_part([outline], outline.kind, DEFAULT)


def _find_neighbours(scene: Scene, outline: Shape) -> list[PartCandidate]:
    return [
        other
        for other in exclude(scene.context, outline)
        if any(outline.compute_distance(point) < UNIT + other.radius for point in other.points)
        or any(other.compute_distance(corner) < UNIT for corner in get_corners(outline))
    ]


def _is_container(scene: Scene, box: Shape) -> bool:
    """Return whether `box` has a mass, and a smaller body with a mass stands inside it, as in an elevator."""
    floor = max(box.get_faces(), key=lambda face: compute_outward_normal(face).imag)
    inner_floor = PartCandidate("ground", [floor[1], floor[0]])
    return scene.has_mass(box) and any(
        scene.has_mass(body)
        and box.compute_distance(body.centre) == 0
        and find_supporting_contact(body, [inner_floor])
        for body in exclude(scene.get_context(*BODY_KINDS), box)
    )


def _create_walls(box: Shape) -> list[complex]:
    """Return one outline of thin walls around `box`, which a slit at its first corner opens."""
    corners = get_corners(box)
    corners = min(
        (corners[index:] + corners[:index] for index in range(4)),
        key=lambda order: order[0].real + order[0].imag,
    )
    along, down = (normalize_vector(corner - corners[0]) for corner in (corners[1], corners[3]))
    outer = [
        corner + WALL_THICKNESS * (x * along + y * down)
        for corner, (x, y) in zip(corners, ((-1, -1), (1, -1), (1, 1), (-1, 1)), strict=True)
    ]
    slit = SLIT_WIDTH * down
    return [
        *outer,
        outer[0] + WALL_THICKNESS * down + slit,
        corners[0] + slit,
        *corners[:0:-1],
        corners[0],
        outer[0] + WALL_THICKNESS * down,
    ]


def _is_cut_to_slope(scene: Scene, box: Shape) -> bool:
    """Return whether `box` is upright on a slope, with only its base inclined, like the load on a wedge."""
    contact = find_supporting_contact(box, scene.get_context("ground", "triangle", "plate"))
    corners = box.marks[0].points
    if contact is None or len(corners) != 4:
        return False
    slope_deg = compute_line_angle_deg(contact.normal, DOWN)
    *skews_deg, base_skew_deg = sorted(
        min(compute_line_angle_deg(end - start, axis) for axis in (1, DOWN))
        for start, end in pairwise([*corners, corners[0]])
    )
    return slope_deg > MIN_WEDGE_ANGLE_DEG and max(skews_deg) < slope_deg / 2 < base_skew_deg


def _fit_skewed_beam(scene: Scene, outline: Shape) -> tuple[list[complex], float] | None:
    """Return the axis and half thickness of `outline` if it is a long, unlabelled box on supports."""
    if len(outline.points) != 4 or scene.has_given(outline) or scene.states_any("length"):
        return None
    box = derive_candidate([outline], "block", points=fit_rectangle(outline.points))
    is_long = compute_aspect_ratio(box) > MIN_SKEWED_BEAM_ASPECT_RATIO
    return compute_axis(box) if is_long and _is_supported_like_beam(scene, box) else None


def _is_hanging_weight(scene: Scene, outline: Shape) -> bool:
    """Return whether `outline` is a skewed box: it has four corners, no label, and only hangs."""
    ties = scene.find_ends_on(outline, "line", *CONNECTOR_KINDS)
    upper_ties = [tie for tie, index in ties if tie.points[index].imag < outline.centre.imag]
    return (
        len(outline.points) == 4
        and not scene.has_mass(outline)
        and (len(upper_ties) == 1 or any(tie.kind in CONNECTOR_KINDS for tie in upper_ties))
        and not scene.find_near(outline.centre, PIN, "dot", tolerance=abs(outline.points[0] - outline.centre))
        and not scene.is_on_support(outline)
        and not find_supporting_contact(outline, scene.context)
    )


def _is_text_frame(scene: Scene, outline: Shape) -> bool:
    """Return whether `outline` is wide, touches nothing, and encloses writing that gives it no mass."""
    return (
        (outline.kind == "plate" or compute_aspect_ratio(outline) > MIN_TEXT_FRAME_ASPECT_RATIO)
        and not scene.has_mass(outline)
        and any(
            mark.kind in ("text", "line", "unexplained")
            and not any(map(outline.compute_distance, mark.points))
            for mark in (*scene.figure.annotations, *scene.figure.marks)
        )
        and not _find_neighbours(scene, outline)
    )


def _is_supported_like_beam(scene: Scene, box: Shape) -> bool:
    ends, _ = compute_axis(box)
    if compute_aspect_ratio(box) < MIN_STRUCTURAL_ASPECT_RATIO:
        supports_below = [
            support
            for support in scene.get_context(*SUPPORT_KINDS)
            if support.direction_vector.imag > 0
            and box.compute_distance(support.points[0]) < UNIT
            and support.points[0].imag > box.centre.imag
        ]
        is_level = compute_line_angle_deg(ends[1] - ends[0], 1) < 45
        return bool(supports_below) and is_level and not scene.has_mass(box)
    is_built_in = not find_supporting_contact(box, scene.context) and any(
        compute_line_angle_deg(compute_outward_normal(ground.find_nearest_face(end)), ends[1] - ends[0])
        < AXIS_TOLERANCE_DEG
        for end in ends
        for ground in scene.find_near(end, "ground", tolerance=UNIT / 2)
    )
    is_under_load = any(box.compute_distance(load.points[0]) < UNIT for load in scene.get_context("load"))
    return scene.is_on_support(box) or is_built_in or is_under_load or _is_rack(scene, box)


def _is_rack(scene: Scene, box: Shape) -> bool:
    return any(
        abs(box.compute_distance(wheel.centre) - wheel.radius) < TOUCH_DISTANCE
        and wheel.assumed.get("axle") == "fixed"
        for wheel in scene.get_context("pulley")
    )


def _is_carried_like_block(scene: Scene, beam: Shape) -> bool:
    """Return whether `beam` lies flat on a floor or on wheels, or is short and hangs or is tethered."""
    if scene.is_on_support(beam) or any(
        beam.compute_distance(pin.centre) == 0 for pin in scene.get_context(PIN)
    ):
        return False
    if any(
        wheel.is_cart_wheel
        and beam.compute_distance(wheel.centre) < wheel.radius + UNIT
        and wheel.centre.imag > beam.centre.imag + beam.radius
        for wheel in scene.get_context("ball")
    ):
        return True
    if _is_rack(scene, beam):
        return False
    is_short = compute_aspect_ratio(beam) < MIN_BEAM_ASPECT_RATIO
    if contact := find_supporting_contact(beam, scene.get_context("ground", "line")):
        return is_short or (
            scene.has_mass(beam)
            and all(contact.surface.compute_distance(end) < beam.radius + UNIT for end in beam.points)
        )
    ends_on_ground = any(scene.find_near(end, "ground", tolerance=UNIT / 2) for end in beam.points)
    return is_short and not ends_on_ground and bool(scene.find_ends_on(beam, "line", *CONNECTOR_KINDS))


def _is_oval_bob(scene: Scene, outline: Shape) -> bool:
    min_corner, max_corner = outline.bounding_box
    return (
        len(outline.points) >= MIN_OVAL_VERTEX_COUNT
        and abs(max_corner - min_corner) < MAX_BOB_DIAMETER
        and len(scene.find_ends_on(outline, *THIN_BAR_KINDS, *CONNECTOR_KINDS)) == 1
    )


def _is_portal(scene: Scene, outline: Shape) -> bool:
    """Return whether `outline` is too large for a block and stands on ground, with no mass stated."""
    return (
        min(abs(end - start) for start, end in outline.get_faces()) > MIN_PORTAL_SIDE
        and scene.states_any("force")
        and not scene.states_any("mass", "friction", "static_friction")
        and find_supporting_contact(outline, scene.get_context("ground")) is not None
    )


def _is_frame_of_bars(scene: Scene, outline: Shape) -> bool:
    """Return whether `outline` is large and massless, and is pinned at most corners or is a loaded portal."""
    corners = get_corners(outline)
    if (
        scene.has_mass(outline)
        or min(abs(end - start) for start, end in outline.get_faces()) < MIN_FRAME_SIDE
    ):
        return False
    pins = scene.support_pins + [pin.centre for pin in scene.get_context(PIN)]
    pinned_count = sum(any(abs(pin - corner) < UNIT for pin in pins) for corner in corners)
    is_under_load = any(outline.compute_distance(load.points[0]) < UNIT for load in scene.get_context("load"))
    supported_count = sum(any(abs(pin - corner) < UNIT for pin in scene.support_pins) for corner in corners)
    return (
        pinned_count >= MIN_PINNED_CORNER_COUNT
        or supported_count > 1
        or is_under_load
        or _is_portal(scene, outline)
    )
