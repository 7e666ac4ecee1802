"""Which lines carry only an axial force, and so may be ropes or ties rather than beams."""

from recognizer.geometry.planar import compute_line_angle_deg, normalize_vector, to_line_frame
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate
from sketch.reading.figure import STRING_NAMES
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_mass, has_name
from sketch.reading.kind_groups import ARROW_KINDS, DISTRIBUTED_LOAD_KINDS, POLYGON_KINDS, TORQUE_KINDS

END_ZONE = 1.7 * JOIN_TOLERANCE  # what acts this near to a bar's end acts at the end
MIN_TRANSVERSE_DEG = 18.0


def is_two_force_member(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` is a massless line that nothing loads between its ends, and no couple turns."""
    if bar.kind != "rod" or bar.slots or has_mass(interpretation, bar):
        return False
    if any(
        bar in joint.parents or joint.kind not in ("pin", "weld") for joint in interpretation.get_joints(bar)
    ):
        return False
    if any(other.kind == "torsion_spring" for other in interpretation.get_neighbours(bar)):
        return False
    arrows = [
        arrow
        for arrow in interpretation.get_candidates(*ARROW_KINDS)
        if arrow.get_setting("acts_as") != "note"
    ]
    return not any(_loads_interior(interpretation, arrow, bar) for arrow in arrows)


def _loads_interior(interpretation: Interpretation, arrow: PartCandidate, bar: PartCandidate) -> bool:
    if arrow.kind in TORQUE_KINDS:
        is_on_wheel = any(
            wheel.radius > JOIN_TOLERANCE
            for wheel in interpretation.find_candidates_near(arrow.points[0], "pulley", "ball", tolerance=0)
        )
        return (
            bar.compute_distance(arrow.points[0]) < max(arrow.radius / 2, JOIN_TOLERANCE) and not is_on_wheel
        )
    if arrow.kind in DISTRIBUTED_LOAD_KINDS:
        return bar.compute_distance((arrow.points[0] + arrow.points[1]) / 2) < END_ZONE
    if (
        arrow.get_setting("acts_as") == "velocity"
        or compute_line_angle_deg(arrow.direction_vector, bar.direction_vector) < MIN_TRANSVERSE_DEG
    ):
        return False
    return any(
        bar.compute_distance(point) < JOIN_TOLERANCE
        and END_ZONE < to_line_frame(point, *bar.endpoints).real < bar.length - END_ZONE
        and not interpretation.find_candidates_near(point, *POLYGON_KINDS, tolerance=0)
        for point in arrow.points
    )


def is_named_string(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` is a two-force member with `T` or a word such as "cable" beside it."""
    return has_name(interpretation, bar, *STRING_NAMES) and is_two_force_member(interpretation, bar)


def compute_direction_from(bar: PartCandidate, point: complex) -> complex:
    """Return the unit vector along `bar` that leads away from its end nearer to `point`."""
    near_end, far_end = bar.sort_endpoints(point)
    return normalize_vector(far_end - near_end)
