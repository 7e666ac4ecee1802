"""Attachment of arrows to the parts that they act on."""

from collections.abc import Iterator

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
    normalize_vector,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import KINDS
from sketch.reading.candidates import JOIN_TOLERANCE, JointCandidate, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.arrow_roles import (
    LABEL_TOLERANCE_DEG,
    TIP_TOLERANCE,
    accepts_label,
    classify_bar_label,
    classify_body_label,
    find_reaction_support,
    is_labelled_load,
    set_label,
)
from sketch.reading.joints.evidence import has_value, states_any
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BAR_KINDS,
    BODY_KINDS,
    DISTRIBUTED_LOAD_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    ROPE_KINDS,
    ROUND_KINDS,
)

MAX_DETACHED_DISTANCE = 3 * JOIN_TOLERANCE
TIP_GAP_RATIO = 0.4  # of half a bar's thickness, since gaps grow with the size of the drawing
ARC_DISTANCE_WEIGHT = 0.1  # of the distance from a curved arrow's ends to a part, relative to its centre's


def infer_arrow_joints(interpretation: Interpretation) -> Iterator[JointCandidate]:
    """Yield the joint of each unattached arrow. A force or a torque that touches nothing becomes a note."""
    for arrow in (arrow for arrow in interpretation.get_candidates(*ARROW_KINDS) if arrow.is_drawn):
        joint_candidate = {
            PartShape.ARROW: _attach_force,
            PartShape.CURVED_ARROW: _attach_torque,
            PartShape.ARROW_ROW: _attach_distributed_load,
        }[KINDS[arrow.kind].shape](interpretation, arrow)
        if interpretation.get_joints(arrow):
            continue
        is_note = arrow.get_setting("acts_as") == "note" and states_any(interpretation)
        if joint_candidate and not is_note:
            yield joint_candidate
        elif arrow.kind not in DISTRIBUTED_LOAD_KINDS:
            set_label(arrow, "note")


def _attach_force(interpretation: Interpretation, arrow: PartCandidate) -> JointCandidate | None:
    targets = [
        candidate
        for candidate in interpretation.candidates
        if candidate.is_bar
        or candidate.kind in BODY_KINDS
        or candidate.get_setting("axle") == "free"
        or (candidate.kind in PULLEY_KINDS and is_labelled_load(interpretation, arrow))
    ]
    if arrow.assumed.get("acts_as") == "velocity":
        return _attach_velocity(arrow, targets)
    if (
        arrow.get_setting("acts_as") in (None, "reaction", "note")
        and (support := find_reaction_support(interpretation, arrow))
        and accepts_label(interpretation, arrow, "reaction", support)
    ):
        set_label(arrow, "reaction")
        index = min((0, 1), key=lambda k: support.compute_distance(arrow.points[k]))
        return JointCandidate("pin", arrow.points[index], [(arrow, index)], [support])
    if is_labelled_load(interpretation, arrow) and _pull_rope(interpretation, arrow):
        return None
    touching_pairs = [
        (candidate, index)
        for candidate in targets
        for index in (0, 1)
        if _touches_target(interpretation, arrow, index, candidate)
    ]
    if not touching_pairs:
        if arrow.get_setting("acts_as") == "note" and states_any(interpretation):
            return None
        return _attach_to_connector(interpretation, arrow) or _attach_detached_arrow(
            interpretation, arrow, targets
        )
    # An arrow that starts inside a body acts on that body, even if it ends on the beam below.
    interior_pairs = [
        (candidate, k)
        for candidate, k in touching_pairs
        if k == 0 and candidate.kind in BODY_KINDS and not candidate.compute_distance(arrow.points[0])
    ]
    target, index = min(
        interior_pairs or touching_pairs, key=lambda pair: pair[0].compute_distance(arrow.points[pair[1]])
    )
    point = arrow.points[index]
    classify_label = classify_bar_label if target.kind in BAR_KINDS else classify_body_label
    label = classify_label(interpretation, arrow, target, index)
    if label and accepts_label(interpretation, arrow, label, target):
        set_label(arrow, label)
    elif target.kind in BAR_KINDS:
        for joint_candidate in sorted(
            interpretation.get_joints(target, "pin"),
            key=lambda joint_candidate: abs(joint_candidate.point - point),
        ):
            if abs(joint_candidate.point - point) < TIP_TOLERANCE and not joint_candidate.parents:
                return JointCandidate(
                    "pin", joint_candidate.point, [*joint_candidate.point_references, (arrow, index)]
                )
    return JointCandidate("pin", point, [(arrow, index)], [target])


def _touches_target(
    interpretation: Interpretation, arrow: PartCandidate, index: int, candidate: PartCandidate
) -> bool:
    """Return whether end `index` of `arrow` touches `candidate`, without running beside it or its surface."""
    point = arrow.points[index]
    tip_tolerance = max(TIP_TOLERANCE, TIP_GAP_RATIO * candidate.radius if candidate.is_bar else 0)
    if candidate.compute_distance(point) > (tip_tolerance if index else JOIN_TOLERANCE):
        return False
    if candidate.kind in BAR_KINDS:
        return (
            compute_line_angle_deg(arrow.direction_vector, candidate.direction_vector) > LABEL_TOLERANCE_DEG
            or abs(candidate.sort_endpoints(point)[0] - point) < TIP_TOLERANCE
        )
    for resting_joint in interpretation.get_resting_joints(candidate):
        is_along_surface = (
            compute_line_angle_deg(arrow.direction_vector, resting_joint.normal) > 90 - LABEL_TOLERANCE_DEG
        )
        if (
            is_along_surface
            and not has_value(interpretation, arrow, "force")
            and abs(compute_dot_product(point - resting_joint.point, resting_joint.normal))
            < JOIN_TOLERANCE / 2
        ):
            return False
    step_vector = normalize_vector(arrow.direction_vector) * (1 if index else -1) * JOIN_TOLERANCE / 2
    return (
        min(candidate.compute_distance(point + step * step_vector) for step in range(6)) < JOIN_TOLERANCE / 4
    )


def _attach_to_connector(interpretation: Interpretation, arrow: PartCandidate) -> JointCandidate | None:
    """Return the joint of `arrow` on a free end of a connector, such as a spring or a movable pulley's hook.

    A rope gets no joint: its free end is marked as pulled instead.
    """
    free_ends = [
        (connector, k)
        for connector in interpretation.candidates
        if connector.is_connector
        for k in (0, len(connector.points) - 1)
        if not interpretation.get_neighbours_at(connector, k)
    ]
    for connector, end_index in free_ends:
        index = min((0, 1), key=lambda k: abs(arrow.points[k] - connector.points[end_index]))
        if abs(arrow.points[index] - connector.points[end_index]) < TIP_TOLERANCE:
            if connector.kind not in ROPE_KINDS:
                return JointCandidate(
                    "pin", connector.points[end_index], [(connector, end_index), (arrow, index)]
                )
            connector.assumed["bare_end"] = "pulled"
    knots = [
        (abs(joint.point - arrow.points[index]), index, joint)
        for joint in interpretation.joint_candidates
        if joint.kind == "pin" and all(other.is_connector for other in joint.candidates)
        for index in (0, 1)
    ]
    distance, index, knot = min(knots, key=lambda entry: entry[0], default=(TIP_TOLERANCE, 0, None))
    if knot and distance < TIP_TOLERANCE:
        return JointCandidate("pin", knot.point, [*knot.point_references, (arrow, index)])
    return None


def _pull_rope(interpretation: Interpretation, arrow: PartCandidate) -> bool:
    """Merge `arrow` into the rope whose free end it pulls, and return whether there is such a rope."""
    for rope in interpretation.get_candidates(*ROPE_KINDS):
        for end_index in (0, -1):
            is_free = not interpretation.get_neighbours_at(rope, end_index)
            if (
                is_free
                and min(abs(point - rope.points[end_index]) for point in arrow.points) < TIP_TOLERANCE
                and not arrow.is_locked
            ):
                rope.assumed |= {"bare_end": "pulled"} | {
                    key: value for key, value in arrow.assumed.items() if key == "magnitude"
                }
                rope.marks = list(dict.fromkeys([*rope.marks, *arrow.marks]))
                interpretation.candidates.remove(arrow)
                return True
    return False


def _attach_velocity(arrow: PartCandidate, targets: list[PartCandidate]) -> JointCandidate | None:
    """Return a joint to the nearest of `targets`, preferring a block or a ball to the bar that holds it."""

    def compute_cost(target: PartCandidate) -> float:
        distances = [target.compute_distance(point) for point in (*arrow.points, arrow.centre)]
        return (
            min(distances)
            + distances[0] / 4
            + MAX_DETACHED_DISTANCE * (target.is_bar or target.is_cart_wheel)
        )

    target = min(targets, key=compute_cost, default=None)
    if target and target.is_bar:
        index = min((0, 1), key=lambda k: target.compute_distance(arrow.points[k]))
        return JointCandidate("pin", arrow.points[index], [(arrow, index)], [target])
    return JointCandidate("pin", target.centre, [(arrow, 0)], [target], is_detached=True) if target else None


def _attach_detached_arrow(
    interpretation: Interpretation, arrow: PartCandidate, targets: list[PartCandidate]
) -> JointCandidate | None:
    """Return a joint to the nearest of `targets` if a label or the user makes `arrow` act."""
    target_distances = [
        (target.compute_distance(point), target)
        for target in targets
        for point in (*arrow.points, arrow.centre)
    ]
    distance, target = min(target_distances, key=lambda pair: pair[0], default=(MAX_DETACHED_DISTANCE, None))
    is_labelled = is_labelled_load(interpretation, arrow)
    is_acting = is_labelled or arrow.get_setting("acts_as") in ("force", "velocity")
    if target is None or distance >= MAX_DETACHED_DISTANCE * (1 + is_labelled) or not is_acting:
        return None
    if is_labelled and (
        target.is_bar or target.kind in PULLEY_KINDS or interpretation.get_fixed_pins(target)
    ):
        index = min((0, 1), key=lambda k: target.compute_distance(arrow.points[k]))
        return JointCandidate("pin", arrow.points[index], [(arrow, index)], [target])
    return JointCandidate("pin", target.centre, [(arrow, 0)], [target], is_detached=True)


def _attach_torque(interpretation: Interpretation, arrow: PartCandidate) -> JointCandidate | None:
    """Return a joint to the bar or wheel whose pivot `arrow` encircles, or else to the nearest in range."""
    centre, is_labelled = arrow.points[0], is_labelled_load(interpretation, arrow)
    rotatable_candidates = [
        candidate
        for candidate in interpretation.candidates
        if candidate.is_bar
        or (
            candidate.kind in ROUND_KINDS
            and candidate.kind != "peg"
            and candidate.get_setting("acts_as") != "point"
        )
        or (
            candidate.kind in POLYGON_KINDS
            and is_labelled
            and not interpretation.get_resting_joints(candidate)
        )
    ]

    def compute_cost(candidate: PartCandidate) -> float:
        pins = [joint_candidate.point for joint_candidate in interpretation.get_fixed_pins(candidate)]
        pins += [candidate.centre] * (candidate.kind in ROUND_KINDS)
        # A couple between a bar's ends acts there, even if its arc reaches a support.
        pin_costs = [
            abs(pin - centre) - 2 * arrow.radius
            for pin in pins
            if abs(pin - centre) < arrow.radius + JOIN_TOLERANCE
        ]
        arc_distance = min(map(candidate.compute_distance, arrow.points[1:]))
        return min([candidate.compute_distance(centre), *pin_costs]) + ARC_DISTANCE_WEIGHT * arc_distance

    max_distance = arrow.radius + JOIN_TOLERANCE + MAX_DETACHED_DISTANCE * is_labelled
    target = min(
        (
            candidate
            for candidate in rotatable_candidates
            if candidate.compute_distance(centre) < max_distance
        ),
        key=compute_cost,
        default=None,
    )
    return JointCandidate("pin", centre, [(arrow, 0)], [target]) if target else None


def _attach_distributed_load(interpretation: Interpretation, load: PartCandidate) -> JointCandidate | None:
    midpoint = (load.points[0] + load.points[1]) / 2
    targets = [
        candidate
        for candidate in interpretation.candidates
        if (candidate.is_bar or candidate.kind in POLYGON_KINDS)
        and candidate.compute_distance(midpoint) < TIP_TOLERANCE
    ]
    target = min(
        targets, key=lambda candidate: max(map(candidate.compute_distance, load.points[:2])), default=None
    )
    return JointCandidate("pin", midpoint, [(load, 0)], [target]) if target else None
