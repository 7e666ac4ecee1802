"""Constraints that make nearly centred, balanced, collinear or equal geometry exact, where joints allow."""

from itertools import combinations, pairwise, product

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    compute_line_angle_deg,
    normalize_vector,
)
from sketch.reading.candidates import JOIN_TOLERANCE, JointCandidate, PartCandidate, contains_kind
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.mobility import find_assemblies
from sketch.reading.kind_groups import (
    BALL_KINDS,
    BAR_KINDS,
    BOX_KINDS,
    DISTRIBUTED_LOAD_KINDS,
    ELASTIC_KINDS,
    FORCE_KINDS,
    POLYGON_KINDS,
    ROLLER_KINDS,
    SUPPORT_KINDS,
    THIN_BAR_KINDS,
    TORQUE_KINDS,
)
from sketch.reading.snapping.directions import snap_to_axis, snap_to_slope
from sketch.reading.snapping.solver import SnapSolver, Terms, get_centre_terms

MAX_DISPLACEMENT = 1.5 * JOIN_TOLERANCE  # page units
BALL_CONTACT_TOLERANCE = 8.0
CENTRING_TOLERANCE_RATIO = 0.22  # fraction of a box's edge
BALANCE_TOLERANCE_RATIO = 0.06  # difference between a lever's arms / their sum
# The same ratio, for a load between two supports or a pivot between a bar's ends.
MIDSPAN_TOLERANCE_RATIO = 0.04
MAX_BALANCE_JOINT_COUNT = 8  # on one bar; with more joints, some would balance by chance
EQUAL_LENGTH_TOLERANCE_RATIO = 0.045  # fraction of a bar's length
EQUAL_RADIUS_TOLERANCE_RATIO = 0.12
PIVOT_ALIGNMENT_RATIO = 0.035  # fraction of the distance between two pivots
PARALLELOGRAM_TOLERANCE_RATIO = 0.08  # difference between two cranks as vectors / their length
COLLINEAR_TOLERANCE_DEG = 7.0  # between two members of a truss
SLOPE_DISPLACEMENT_RATIO = 0.06
NEWTON_ITERATION_COUNT = 3  # length and collinearity constraints are nonlinear in the positions


def add_regularity_constraints(
    interpretation: Interpretation, solver: SnapSolver, inclined_bars: list[PartCandidate]
) -> None:
    """Add the regularity constraints of `interpretation` to `solver`.

    `inclined_bars` are the bars that may be snapped to 30°, 45° or 60°.
    """
    groups = find_assemblies(interpretation)
    for slide in (
        joint_candidate
        for joint_candidate in interpretation.joint_candidates
        if joint_candidate.kind == "slide" and joint_candidate.parents
    ):
        _align_slider_with_crank(interpretation, solver, slide, groups)
    for box in interpretation.get_candidates(*BOX_KINDS):
        _centre_connectors(interpretation, solver, box)
    for first, second in combinations(interpretation.get_candidates(*BALL_KINDS), 2):
        _constrain_ball_contact(solver, first, second)
    for bar in (candidate for candidate in interpretation.candidates if candidate.is_bar):
        _balance_bar(interpretation, solver, bar)
    for parts in groups:
        _square_linkage(interpretation, solver, parts)
    slopes = {
        bar: direction
        for bar in inclined_bars
        if not bar.angled_directions and (direction := snap_to_slope(bar.direction_vector))
    }
    collinear_pairs = [
        pair for pair in _find_collinear_members(interpretation) if set(pair) & set(inclined_bars)
    ]
    equal_length_pairs = [pair for parts in groups for pair in _find_equal_length_pairs(solver, parts)]
    if any(given.measure in ("length", "angle") for given in interpretation.figure.givens):
        # Written dimensions decide these, and must still line up with the points that they refer to.
        slopes, equal_length_pairs = {}, []
    base_constraint_count = solver.constraint_count
    for _ in range(NEWTON_ITERATION_COUNT if collinear_pairs or equal_length_pairs else 1):
        solver.constraint_count = base_constraint_count
        for first, second in collinear_pairs:
            _constrain_collinear(solver, first, second)
        for bar, direction in slopes.items():
            solver.constrain_direction(
                (bar, 0), (bar, 1), direction, max_displacement_ratio=SLOPE_DISPLACEMENT_RATIO
            )
        for first, second in equal_length_pairs:
            _equalize_lengths(solver, first, second)


def equalize_wheels(interpretation: Interpretation) -> None:
    """Give one radius to nearly equal wheels that share a belt, as a conveyor's do, or carry one plank."""
    groups = [[wheel for wheel, _ in belt.wheels] for belt in interpretation.get_candidates("belt")]
    groups += [
        [
            parent
            for joint in interpretation.get_resting_joints(body)
            for parent in joint.parents
            if parent.kind in BALL_KINDS
        ]
        for body in interpretation.get_candidates(*BAR_KINDS, *POLYGON_KINDS)
    ]
    for wheels in groups:
        radii = [wheel.radius for wheel in wheels]
        if (
            wheels
            and not any(wheel.is_locked or wheel.inner_radii for wheel in wheels)
            and max(radii) / min(radii) - 1 < EQUAL_RADIUS_TOLERANCE_RATIO
        ):
            for wheel in wheels:
                wheel.radius = sum(radii) / len(radii)


def _negate_terms(terms: Terms, scale: float = 1.0) -> Terms:
    return [(-scale * weight, point_reference) for weight, point_reference in terms]


def _compute_bar_vector(solver: SnapSolver, bar: PartCandidate) -> complex:
    return solver.get_position((bar, 1)) - solver.get_position((bar, 0))


def _constrain_if_near_zero(solver: SnapSolver, direction: complex, terms: Terms, tolerance: float) -> None:
    if abs(compute_dot_product(solver.evaluate_terms(terms), direction)) < tolerance:
        solver.constrain_projection(direction, terms, max_displacement=MAX_DISPLACEMENT)


def _align_slider_with_crank(
    interpretation: Interpretation,
    solver: SnapSolver,
    slide: JointCandidate,
    groups: list[list[PartCandidate]],
) -> None:
    box = slide.point_references[0][0]
    parts = [candidate for group in groups if box in group for candidate in group]
    pivots = [
        pivot
        for pivot in interpretation.get_candidates(*SUPPORT_KINDS)
        if pivot.kind not in ROLLER_KINDS
        and any(candidate in parts for candidate in interpretation.get_neighbours_at(pivot, 0))
    ]
    for pin in (
        joint_candidate.point_references[0]
        for joint_candidate in interpretation.get_joints(box, "pin")
        if joint_candidate.point_references[0][0].is_bar
    ):
        for pivot in pivots:
            _constrain_if_near_zero(solver, slide.normal, [(1, pin), (-1, (pivot, 0))], MAX_DISPLACEMENT)


def _square_linkage(interpretation: Interpretation, solver: SnapSolver, parts: list[PartCandidate]) -> None:
    """Align the nearly level or plumb pivots of the cranks in `parts`, and make a parallelogram exact."""
    cranks = [
        (bar, index)
        for bar in parts
        if bar.kind in THIN_BAR_KINDS and not bar.is_truss_member
        for index in (0, 1)
        if contains_kind(interpretation.get_neighbours_at(bar, index), *SUPPORT_KINDS)
    ]
    for (first, first_index), (second, second_index) in combinations(cranks, 2):
        pivot_terms: Terms = [(1, (first, first_index)), (-1, (second, second_index))]
        for axis in 1, 1j:
            _constrain_if_near_zero(
                solver,
                axis,
                pivot_terms,
                min(PIVOT_ALIGNMENT_RATIO * abs(solver.evaluate_terms(pivot_terms)), JOIN_TOLERANCE),
            )
        terms: Terms = [
            (1, (first, 1 - first_index)),
            (-1, (second, 1 - second_index)),
            *_negate_terms(pivot_terms),
        ]
        if (
            first is not second
            and abs(solver.evaluate_terms(terms)) < PARALLELOGRAM_TOLERANCE_RATIO * first.length
        ):
            for axis in 1, 1j:
                solver.constrain_projection(axis, terms, max_displacement=MAX_DISPLACEMENT)


def _centre_connectors(interpretation: Interpretation, solver: SnapSolver, box: PartCandidate) -> None:
    """Snap pins near the midpoint of an edge of `box`, or near its centre, and keep the others within it."""
    pins = [
        joint_candidate.point_references[0]
        for joint_candidate in interpretation.get_joints(box, "pin")
        if box in joint_candidate.parents
    ]
    for edge, (candidate, index) in product(
        (box.points[1] - box.points[0], box.points[3] - box.points[0]), pins
    ):
        direction, terms = (
            normalize_vector(edge),
            [(1, (candidate, index)), *_negate_terms(get_centre_terms(box))],
        )
        initial_offset, current_offset = (
            compute_dot_product(candidate.points[index] - box.centre, direction),
            compute_dot_product(solver.evaluate_terms(terms), direction),
        )
        if min(abs(initial_offset), abs(current_offset)) < CENTRING_TOLERANCE_RATIO * abs(edge):
            solver.constrain_projection(
                direction, terms, max_displacement=MAX_DISPLACEMENT + abs(current_offset - initial_offset)
            )
        elif abs(current_offset) > max(abs(edge) / 2, abs(initial_offset)) + 1:
            solver.constrain_projection(direction, terms, initial_offset)


def _constrain_ball_contact(solver: SnapSolver, first: PartCandidate, second: PartCandidate) -> None:
    """Make two nearly touching balls touch exactly, and align them if nearly horizontal or vertical."""
    terms: Terms = [(1, (second, 0)), (-1, (first, 0))]
    centre_vector, contact_distance = solver.evaluate_terms(terms), first.radius + second.radius
    if abs(abs(centre_vector) - contact_distance) < BALL_CONTACT_TOLERANCE:
        direction = snap_to_axis(centre_vector) or normalize_vector(centre_vector)
        solver.constrain_projection(1j * direction, terms, max_displacement=MAX_DISPLACEMENT)
        solver.constrain_projection(direction, terms, contact_distance, MAX_DISPLACEMENT)


def _balance_bar(interpretation: Interpretation, solver: SnapSolver, bar: PartCandidate) -> None:
    """Centre a pivot on `bar` or between two loads, and a load between two supports, where nearly so."""
    joint_candidates = [
        joint_candidate
        for joint_candidate in interpretation.get_joints(bar)
        if not contains_kind(joint_candidate.candidates, *DISTRIBUTED_LOAD_KINDS, *TORQUE_KINDS)
    ]
    if len(joint_candidates) > MAX_BALANCE_JOINT_COUNT or not any(
        bar in joint_candidate.parents or contains_kind(joint_candidate.candidates, *FORCE_KINDS)
        for joint_candidate in joint_candidates
    ):
        return
    support_terms: list[Terms] = []
    load_terms: list[Terms] = []
    for joint_candidate in joint_candidates:
        point_reference = joint_candidate.point_references[0]
        position_terms = (
            [(1.0, point_reference)]
            if joint_candidate.kind == "pin" or point_reference[0] is bar
            else get_centre_terms(point_reference[0])
        )
        (
            support_terms
            if contains_kind(joint_candidate.candidates, *SUPPORT_KINDS, *ELASTIC_KINDS)
            else load_terms
        ).append(position_terms)
    endpoint_terms: list[Terms] = [[(1, (bar, 0))], [(1, (bar, 1))]]
    direction = normalize_vector(_compute_bar_vector(solver, bar))
    rules = (
        (support_terms, endpoint_terms, MIDSPAN_TOLERANCE_RATIO),
        (support_terms, load_terms, BALANCE_TOLERANCE_RATIO),
        (load_terms, support_terms, MIDSPAN_TOLERANCE_RATIO),
        (load_terms, endpoint_terms, MIDSPAN_TOLERANCE_RATIO),
    )
    for inner_positions, outer_positions, tolerance_ratio in rules:
        for first, second in combinations(outer_positions, 2):
            half_span = (
                abs(compute_dot_product(solver.evaluate_terms([*first, *_negate_terms(second)]), direction))
                / 2
            )
            for inner_position in inner_positions:
                _constrain_if_near_zero(
                    solver,
                    direction,
                    [*inner_position, *_negate_terms(first, 0.5), *_negate_terms(second, 0.5)],
                    tolerance_ratio * half_span,
                )


def _find_collinear_members(interpretation: Interpretation) -> list[tuple[PartCandidate, PartCandidate]]:
    """Return the nearly collinear pairs of joined truss members. A bend would load zero-force members."""
    pairs_by_joint = (
        combinations(
            [candidate for candidate, _ in joint_candidate.point_references if candidate.is_truss_member], 2
        )
        for joint_candidate in interpretation.joint_candidates
    )
    return [
        (a, b)
        for pairs in pairs_by_joint
        for a, b in pairs
        if compute_line_angle_deg(a.direction_vector, b.direction_vector) < COLLINEAR_TOLERANCE_DEG
    ]


def _find_equal_length_pairs(
    solver: SnapSolver, parts: list[PartCandidate]
) -> list[tuple[PartCandidate, PartCandidate]]:
    lengths = {bar: abs(_compute_bar_vector(solver, bar)) for bar in parts if bar.kind in THIN_BAR_KINDS}
    pairs, min_length = [], 0.0
    for previous_bar, bar in pairwise(sorted(lengths, key=lengths.__getitem__)):
        min_length = min_length or lengths[previous_bar]
        if lengths[bar] < (1 + EQUAL_LENGTH_TOLERANCE_RATIO) * min_length:
            pairs.append((previous_bar, bar))
        else:
            min_length = 0.0
    return pairs


def _constrain_bar_vectors(
    solver: SnapSolver, directions: dict[PartCandidate, complex], change: float
) -> None:
    terms = [
        term
        for bar, direction in directions.items()
        for term in ((direction, (bar, 1)), (-direction, (bar, 0)))
    ]
    solver.add_constraint(terms, change, JOIN_TOLERANCE)


def _equalize_lengths(solver: SnapSolver, first: PartCandidate, second: PartCandidate) -> None:
    a, b = _compute_bar_vector(solver, first), _compute_bar_vector(solver, second)
    _constrain_bar_vectors(
        solver, {first: normalize_vector(a), second: -normalize_vector(b)}, abs(b) - abs(a)
    )


def _constrain_collinear(solver: SnapSolver, first: PartCandidate, second: PartCandidate) -> None:
    """Constrain the cross product of the vectors of `first` and `second`, scaled to page units, to 0."""
    a, b = _compute_bar_vector(solver, first), _compute_bar_vector(solver, second)
    scale = abs(a) + abs(b)
    _constrain_bar_vectors(
        solver, {first: -1j * b / scale, second: 1j * a / scale}, -compute_cross_product(a, b) / scale
    )
