"""Hypotheses for circles with no rope: a roller, a cart's wheel, a peg, a track, a gear or a ball."""

import cmath
import math
from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_line_angle_deg,
    normalize_vector,
)
from sketch.reading.candidates import DOWN, PartCandidate
from sketch.reading.contact_detection import find_contacts, find_supporting_contact
from sketch.reading.kind_groups import (
    BAR_KINDS,
    BODY_KINDS,
    CONNECTOR_KINDS,
    POLYGON_KINDS,
    ROUND_KINDS,
    THIN_BAR_KINDS,
)
from sketch.reading.selection.axles import is_on_fixed_axle, is_resting
from sketch.reading.selection.hypothesis import (
    CERTAIN,
    DEFAULT,
    DISTINCTIVE,
    SUPPORTED,
    Hypothesis,
    Shape,
    propose_part,
)
from sketch.reading.selection.pins import MAX_ROLLER_RADIUS, find_radial_bars, is_directly_below
from sketch.reading.selection.scene import (
    AXIS_TOLERANCE_DEG,
    TOUCH_DISTANCE,
    UNIT,
    Scene,
    exclude,
    is_on_axle,
)
from sketch.reading.selection.shapes import (
    MAX_PIN_RADIUS,
    MIN_BEAM_ASPECT_RATIO,
    compute_aspect_ratio,
)

PEG_NAMES = ("peg", "nail", "post", "fixed")
DOT_PART_RADIUS = 0.4 * UNIT  # of a peg or a point mass that is drawn as a dot
MIN_TRACK_RADIUS = 5 * UNIT
RIM_POINT_COUNT = 120  # of a circle that is a surface


def detect_round_parts(scene: Scene) -> Iterator[Hypothesis]:
    """Yield what each circle or dot may be, if no rope runs on it."""
    for dot in scene.get_shapes("dot"):
        if scene.has_name(dot, *PEG_NAMES):
            yield propose_part([dot], "peg", CERTAIN, points=[dot.centre], radius=DOT_PART_RADIUS)
        elif (
            scene.has_mass(dot)
            and not scene.has_name(dot, "G")
            and scene.find_near(dot.centre, *BAR_KINDS, *CONNECTOR_KINDS)
            and not scene.find_near(dot.centre, *POLYGON_KINDS, *ROUND_KINDS, tolerance=0)
        ):
            yield propose_part([dot], "ball", SUPPORTED, points=[dot.centre], radius=DOT_PART_RADIUS)
    for hatched_circle in scene.get_shapes("peg"):
        if hatched_circle.radius > MAX_ROLLER_RADIUS:
            yield _propose_circular_ground(scene, hatched_circle, SUPPORTED)
    for circle in scene.get_shapes("ball", "pulley"):
        yield propose_part([circle], "ball", DEFAULT)
        if _is_track(scene, circle):
            yield _propose_circular_ground(scene, circle, DISTINCTIVE)
        elif scene.has_name(circle, *PEG_NAMES) and not circle.has_axle_dot and not scene.has_mass(circle):
            yield propose_part([circle], "peg", CERTAIN)
        elif _is_peg_under_pendulum(scene, circle):
            yield propose_part([circle], "peg", SUPPORTED)
        elif is_on_fixed_axle(scene, circle):
            yield propose_part([circle], "pulley", SUPPORTED, assumed={"axle": "fixed"})
        elif not scene.has_mass(circle):
            yield from _propose_rollers(scene, circle)


def _is_track(scene: Scene, circle: Shape) -> bool:
    """Return whether `circle` is large, has no mass or axle, and carries a body or is a loop in a track."""
    if circle.radius < MIN_TRACK_RADIUS or scene.has_mass(circle) or scene.is_on_support(circle):
        return False
    small_bodies = [
        body
        for body in exclude(scene.get_context(*BODY_KINDS), circle)
        if abs(body.bounding_box[1] - body.bounding_box[0]) < circle.radius
        and not body.has_axle_dot
        and (scene.has_mass(body) or body.kind in POLYGON_KINDS)
        and not scene.find_ends_on(body, "line", tolerance=UNIT / 2)
    ]
    is_loop = is_resting(scene, circle) and any(
        find_supporting_contact(body, [track])
        for track in scene.get_context("curve", "ground", "line")
        for body in small_bodies
        if scene.has_mass(body) and body.centre.imag < circle.centre.imag
    )
    return is_loop or any(
        body.compute_distance(circle.centre + circle.radius * normalize_vector(body.centre - circle.centre))
        < TOUCH_DISTANCE
        and (
            circle.compute_distance(body.centre) == 0
            or body.centre.imag < circle.centre.imag - circle.radius / 2
        )
        for body in small_bodies
    )


def _propose_circular_ground(scene: Scene, circle: Shape, score: float) -> Hypothesis:
    """Return `circle` as ground, which is hollow if a body is inside it or it is a loop on a surface."""
    is_hollow = (circle.kind != "peg" and is_resting(scene, circle)) or any(
        circle.compute_distance(body.centre) == 0 for body in exclude(scene.get_context(*BODY_KINDS), circle)
    )
    step_rad = (-1 if is_hollow else 1) * math.tau / RIM_POINT_COUNT
    rim = [circle.centre + cmath.rect(circle.radius, index * step_rad) for index in range(RIM_POINT_COUNT)]
    return propose_part([circle], "ground", score, points=[*rim, rim[0]], radius=0.0, inner_radii=[])


def _is_peg_under_pendulum(scene: Scene, circle: Shape) -> bool:
    """Return whether `circle` is pin-sized, touches nothing, and is within the swing of a bob's string."""
    if (
        circle.radius > MAX_PIN_RADIUS
        or scene.has_mass(circle)
        or exclude(scene.find_near(circle.centre, tolerance=circle.radius + UNIT), circle)
    ):
        return False
    return any(
        abs(circle.centre - line.points[1 - index]) < line.length
        for bob in scene.get_context("ball")
        if bob.radius > circle.radius
        for line, index in scene.find_ends_on(bob, "line")
    )


def _propose_rollers(scene: Scene, circle: Shape) -> Iterator[Hypothesis]:
    """Yield `circle` as a cart's wheel, as a roller against a bar, or as a wheel on the end of one."""
    uppers = [
        upper
        for upper in scene.get_context(*POLYGON_KINDS, *BAR_KINDS)
        if is_directly_below(scene, circle, upper)
    ]
    for upper in uppers:
        circle_count = sum(is_directly_below(scene, other, upper) for other in scene.get_context("ball"))
        is_box = upper.kind in POLYGON_KINDS or (
            upper.kind == "beam"
            and (compute_aspect_ratio(upper) < MIN_BEAM_ASPECT_RATIO or scene.has_mass(upper))
        )
        if circle_count > 1 and is_box and not scene.is_on_support(upper):
            yield propose_part([circle], "ball", SUPPORTED, assumed={"acts_as": "wheel"})
        elif scene.has_given(circle, "radius") and not scene.is_on_support(upper):
            continue  # a wheel that rolls between a plank and the floor
        elif _is_supported_bar(scene, upper, circle, circle_count):
            if find_supporting_contact(
                circle, [bar for bar in scene.get_context(*BAR_KINDS) if scene.is_on_support(bar)]
            ):
                yield propose_part([circle], "ball", SUPPORTED, assumed={"acts_as": "wheel"})
                continue
            contact = find_supporting_contact(circle, scene.get_context("ground"))
            offset = (-contact.normal if contact else DOWN) * circle.radius
            points = [circle.centre - offset, circle.centre + offset]
            yield propose_part(
                [circle], "roller", SUPPORTED, points=points, radius=0.0, assumed={"look": "circle"}
            )
    for wall in find_contacts(circle, scene.get_context("ground")) if not uppers else ():
        points = [circle.centre + sign * wall.normal * circle.radius for sign in (1, -1)]
        pivoted_parts = [
            part
            for part in scene.find_near(points[0], *POLYGON_KINDS, *BAR_KINDS)
            if scene.is_on_support(part) or part.is_truss_member
        ]
        if (
            scene.figure.givens
            and circle.radius < MAX_ROLLER_RADIUS
            and any(part.compute_distance(circle.centre) > circle.radius / 2 for part in pivoted_parts)
        ):
            yield propose_part(
                [circle], "roller", SUPPORTED, points=points, radius=0.0, assumed={"look": "circle"}
            )
    is_on_bar_end = any(
        is_on_axle(bar.points[index], circle)
        or (not uppers and bar in find_radial_bars(scene, circle) and scene.has_mass(bar))
        for bar, index in scene.find_ends_on(circle, *BAR_KINDS)
    )
    is_statics = scene.states_any("mass", "force", "torque", "load_intensity")
    if (
        is_on_bar_end
        and is_statics
        and (circle.radius < MAX_ROLLER_RADIUS or circle.has_axle_dot)
        and find_contacts(circle, scene.get_context("ground"))
    ):
        yield propose_part([circle], "ball", SUPPORTED, assumed={"acts_as": "wheel"})


def _is_supported_bar(scene: Scene, upper: PartCandidate, circle: Shape, circle_count: int) -> bool:
    """Return whether `upper` is a beam. A line needs a support besides `circle`, or it may be a rope."""
    if scene.is_on_support(upper):
        return True
    if upper.kind not in THIN_BAR_KINDS:
        return upper.kind in BAR_KINDS
    floor_contact = find_supporting_contact(circle, scene.context)
    ends_on_ground = any(scene.find_near(end, "ground") for end in upper.points)
    is_loaded = (
        scene.states_any("force", "torque", "load_intensity") and not scene.find_ends_on(circle, "line")[1:]
    )
    return floor_contact is not None and (
        circle_count > 1
        or (is_loaded and circle.radius < MAX_ROLLER_RADIUS)
        or (ends_on_ground and compute_line_angle_deg(floor_contact.normal, DOWN) < AXIS_TOLERANCE_DEG)
    )
