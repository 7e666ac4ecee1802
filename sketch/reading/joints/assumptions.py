"""Implicit textbook assumptions: which supports roll, which bars are massless, which parts cannot rotate."""

from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
    compute_vector_angle_deg,
    normalize_vector,
)
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, JointCandidate, PartCandidate, contains_kind
from sketch.reading.contact_detection import is_supporting_normal
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import SMOOTH_WORDS, has_mass, has_value, states_any
from sketch.reading.joints.masses import assume_masses
from sketch.reading.joints.mobility import find_assemblies, find_static_bars
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BODY_KINDS,
    ELASTIC_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
)

PARALLEL_TOLERANCE_DEG = 6.0
UPRIGHT_TOLERANCE_DEG = 30.0
MAX_STRAIGHT_POINT_COUNT = 8  # a surface with more points is curved
MIN_TALL_RATIO = 1.4  # height / width of a block that may tip
MAX_DIMENSION_DISTANCE = 8 * JOIN_TOLERANCE  # from a block to a dimension line that measures it

# These are recomputed from the joints at each update; other assumptions come from the ink, and persist.
JOINT_DERIVED_KEYS = ("mass", "motion", "footing", "axle", "acts_as", "magnitude", "impact")


def apply_assumptions(interpretation: Interpretation) -> None:
    """Set the assumed "holds", "motion", "footing", "impact" and "mass" of each candidate."""
    static_bars = find_static_bars(interpretation)
    _assume_rollers(interpretation, static_bars)
    for candidate in (
        candidate for candidate in interpretation.candidates if candidate.is_drawn and not candidate.is_fixed
    ):
        if motion := _infer_motion(interpretation, candidate):
            candidate.assumed["motion"] = motion
        if candidate.is_bar and _needs_footing(interpretation, candidate):
            candidate.assumed["footing"] = "just_enough"
        if _is_bullet(interpretation, candidate):
            candidate.assumed["impact"] = "embed"
    assume_masses(interpretation, static_bars)


def _is_bullet(interpretation: Interpretation, body: PartCandidate) -> bool:
    """Return whether `body` flies freely at a written speed among other masses, with no restitution."""
    neighbours, givens = interpretation.get_neighbours(body), interpretation.figure.givens
    return (
        body.kind in BODY_KINDS
        and bool(neighbours)
        and all(has_value(interpretation, other, "speed") for other in neighbours)
        and sum(given.measure in ("mass", "inertia") for given in givens) > 1
        and not any(given.measure == "restitution" and given.value for given in givens)
    )


def _needs_footing(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` leans like a ladder, and only a friction that is not written can hold it."""
    rests = interpretation.get_resting_joints(bar)
    if len(rests) != 2 or compute_vector_angle_deg(rests[0].normal, rests[1].normal) < UPRIGHT_TOLERANCE_DEG:
        return False
    if not states_any(interpretation):
        return True
    is_held = any(
        other.is_connector or other.is_bar or other.get_setting("magnitude") == "unknown"
        for other in interpretation.get_neighbours(bar, "pin")
    )
    floor = min(rests, key=lambda rest: rest.normal.imag)
    is_smooth_floor = any(
        choice.reading.word in SMOOTH_WORDS
        and min(rests, key=lambda rest: abs(rest.point - label.points[0] * interpretation.scale)) is floor
        for label, choice in interpretation.figure.choices.items()
    )
    return not (is_held or is_smooth_floor or states_any(interpretation, "friction", "static_friction"))


def infer_bounce_guides(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield a slot on the page for each body on parallel springs that moves along them and also turns.

    That is a bar with mass, or a block whose inertia is written.
    """
    for body in interpretation.candidates:
        can_turn = (
            has_mass(interpretation, body) if body.is_bar else interpretation.get_givens(body, "inertia")
        )
        connectors = interpretation.get_attached_connectors(body)
        if (
            can_turn
            and (body.is_bar or body.kind in POLYGON_KINDS)
            and len(connectors) > 1
            and any(connector.kind in ELASTIC_KINDS for connector, _ in connectors)
            and all(
                other.is_connector or other.kind in ARROW_KINDS
                for other in interpretation.get_neighbours(body)
            )
        ):
            for axis in (axis for axis in (DOWN, 1) if _are_connectors_parallel(interpretation, body, axis)):
                yield JointCandidate("slot", body.centre, [(body, 0)], [], -1j * axis)


def _assume_rollers(interpretation: Interpretation, static_bars: set[PartCandidate]) -> None:
    """Make each bare pivot but the leftmost a roller, unless an arch or a linkage needs it pinned."""
    bare_pivots = [
        support
        for support in interpretation.get_candidates("pivot")
        if support.is_bare_triangle
        and compute_vector_angle_deg(support.direction_vector, DOWN) < UPRIGHT_TOLERANCE_DEG
    ]
    for parts in find_assemblies(interpretation) if len(bare_pivots) > 1 else []:
        assembly_pivots = [
            support
            for support in bare_pivots
            if static_bars.intersection(parts, interpretation.get_neighbours_at(support, 0))
        ]
        for support in sorted(assembly_pivots, key=lambda support: support.points[0].real)[1:]:
            support.assumed["holds"] = "roller"
            if find_static_bars(interpretation) != static_bars:
                del support.assumed["holds"]


def _infer_motion(interpretation: Interpretation, candidate: PartCandidate) -> str | None:
    """Return "guided" for motion along the connectors, "level" if only rotation is locked, or None."""
    constraining_parts = [
        other
        for other in interpretation.get_neighbours(candidate, "pin", "weld", "slide")
        if other.is_bar or other.is_fixed
    ]
    if interpretation.get_joints(candidate, "slot", "mesh"):
        return None
    if candidate.kind in PULLEY_KINDS:
        return None if constraining_parts else "guided"
    if candidate.is_bar:
        return (
            "guided"
            if not constraining_parts
            and not interpretation.get_resting_joints(candidate)
            and not interpretation.get_joints(candidate, "slide")
            and _is_crossbar(interpretation, candidate)
            else None
        )
    if (
        candidate.kind not in BODY_KINDS
        or interpretation.get_joints(candidate, "slide", "weld")
        or any(other.is_fixed for other in constraining_parts)
    ):
        return None
    pin_count = sum(
        any(other.is_bar for other in joint.candidates)
        for joint in interpretation.get_joints(candidate, "pin")
    )
    if pin_count > 1 or (candidate.kind in POLYGON_KINDS and interpretation.get_givens(candidate, "inertia")):
        return None
    is_supported = interpretation.get_resting_joints(candidate) or any(
        other.is_cart_wheel for other in interpretation.get_neighbours(candidate, "pin")
    )
    if not is_supported and not constraining_parts and _is_guided(interpretation, candidate):
        return "guided"
    if is_supported and candidate.kind in POLYGON_KINDS and _is_particle(interpretation, candidate):
        return "particle"
    upward_directions = [
        connector.compute_end_span(end_index)
        for connector, end_index in interpretation.get_attached_connectors(candidate)
        if connector.compute_end_span(end_index).imag < 0
    ]
    hangs_vertically = len(upward_directions) > 1 and all(
        compute_line_angle_deg(direction, DOWN) < PARALLEL_TOLERANCE_DEG for direction in upward_directions
    )
    return "level" if candidate.kind in POLYGON_KINDS and (is_supported or not hangs_vertically) else None


def _is_particle(interpretation: Interpretation, block: PartCandidate) -> bool:
    """Return whether the size of the resting `block` does not count in a figure with values.

    It counts if the block is dimensioned, plainly tall, overhangs an edge, or lies on a bar.
    """
    rests = [rest for rest in interpretation.get_resting_joints(block) if rest.parents]
    if not states_any(interpretation) or interpretation.get_givens(block, "length") or block.kind == "plate":
        return False

    def measure_span(direction: complex) -> tuple[float, float]:
        positions = [compute_dot_product(corner, direction) for corner in block.points]
        return min(positions), max(positions)

    for rest in [rest for rest in rests if is_supporting_normal(rest.normal)] or rests[:1]:
        (bottom, top), (left, right) = measure_span(rest.normal), measure_span(1j * rest.normal)
        surface = rest.parents[0]
        feet = [rest.point + sign * 0.5j * rest.normal * (right - left) for sign in (1, -1)]
        has_overhang = (
            len(surface.points) <= MAX_STRAIGHT_POINT_COUNT
            and max(map(surface.compute_distance, feet)) > 1.5 * JOIN_TOLERANCE
        )
        if top - bottom > MIN_TALL_RATIO * (right - left) or has_overhang or surface.is_bar:
            return False
    for mark in (mark for mark in interpretation.figure.annotations if mark.kind == "dimension"):
        direction = normalize_vector(mark.points[1] - mark.points[0])
        low, high = measure_span(direction)
        if all(
            low - JOIN_TOLERANCE < compute_dot_product(end, direction) < high + JOIN_TOLERANCE
            and block.compute_distance(end) < MAX_DIMENSION_DISTANCE
            for end in (point * interpretation.scale for point in mark.points)
        ):
            return False
    return True


def _are_connectors_parallel(
    interpretation: Interpretation, candidate: PartCandidate, direction: complex
) -> bool:
    return all(
        compute_line_angle_deg(connector.compute_end_span(end_index), direction) < PARALLEL_TOLERANCE_DEG
        for connector, end_index in interpretation.get_attached_connectors(candidate)
    )


def _is_crossbar(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` spans several vertical springs, or is a plate perpendicular to one spring."""
    springs = [
        connector
        for connector, _ in interpretation.get_attached_connectors(bar)
        if connector.kind in ELASTIC_KINDS
    ]
    if len(springs) > 1:
        return _are_connectors_parallel(interpretation, bar, DOWN)
    has_interior_spring = any(
        bar in joint_candidate.parents and contains_kind(joint_candidate.candidates, *ELASTIC_KINDS)
        for joint_candidate in interpretation.get_joints(bar, "pin")
    )
    return has_interior_spring and _are_connectors_parallel(interpretation, bar, 1j * bar.direction_vector)


def _is_guided(interpretation: Interpretation, body: PartCandidate) -> bool:
    if _are_connectors_parallel(interpretation, body, 1) and contains_kind(
        (connector for connector, _ in interpretation.get_attached_connectors(body)), *ELASTIC_KINDS
    ):
        return True
    return _are_connectors_parallel(interpretation, body, DOWN) and _is_suspended_in_line(
        interpretation, body, set()
    )


def _is_suspended_in_line(
    interpretation: Interpretation, candidate: PartCandidate, visited_candidates: set[PartCandidate]
) -> bool:
    """Return whether `candidate` connects to a spring, a damper or a pulley. Strings form a pendulum."""
    visited_candidates.add(candidate)
    if candidate.kind in (*ELASTIC_KINDS, *PULLEY_KINDS) or candidate.wheels:
        return True
    if candidate.is_bar:
        return _is_crossbar(interpretation, candidate)
    neighbours = [
        other
        for other in interpretation.get_neighbours(candidate, "pin")
        if other.kind in PULLEY_KINDS or not other.is_fixed
    ]
    return any(
        other not in visited_candidates and _is_suspended_in_line(interpretation, other, visited_candidates)
        for other in neighbours
    )
