"""What each arrow does: applies a load, gives a velocity, labels a computed force, or is a note."""

from recognizer.geometry.planar import (
    compute_dot_product,
    compute_line_angle_deg,
    compute_vector_angle_deg,
    to_line_frame,
)
from sketch.reading.candidates import DOWN, JOIN_TOLERANCE, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_mass, has_name, has_value, list_names, states_any
from sketch.reading.kind_groups import (
    FORCE_KINDS,
    PULLEY_KINDS,
    ROLLER_KINDS,
    SUPPORT_KINDS,
    TORQUE_KINDS,
)

LABEL_TOLERANCE_DEG = 18.0  # between an arrow and the force that it labels
MAX_PRESSING_DEG = 70.0  # between an arrow and a support's axis
BODY_CENTRE_RATIO = 0.55  # fraction of a body's half width
BAR_CENTRE_RATIO = 0.08  # fraction of a bar's length
TIP_TOLERANCE = 1.7 * JOIN_TOLERANCE  # an arrow often stops short of its target
KINEMATIC_NAMES = ("a", "v", "x", "y", "α", "θ")
WEIGHT_NAMES = ("W", "w", "mg", "G")
COMPUTED_FORCE_NAMES = ("N", "n", "R", "f")
SUPPORT_TOLERANCE_RATIO = 0.15  # fraction of a support's height, added for its width and hatching


def assign_arrow_roles(interpretation: Interpretation) -> None:
    """Set the assumed "acts_as" and "magnitude" that labels give to straight and curved arrows.

    In a figure with values, an arrow without one adds no load.
    """
    for arrow in (
        arrow for arrow in interpretation.get_candidates(*FORCE_KINDS, *TORQUE_KINDS) if arrow.is_drawn
    ):
        is_curved = arrow.kind in TORQUE_KINDS
        load_givens = interpretation.get_givens(arrow, "torque" if is_curved else "force")
        if has_value(interpretation, arrow, "angular_speed" if is_curved else "speed"):
            # A written speed is that of all that is tied or geared to its body.
            arrow.assumed |= {"acts_as": "motor"} if is_curved else {"acts_as": "velocity", "start": "steady"}
        elif any(given.value is not None for given in load_givens):
            continue
        elif any(given.is_question for given in load_givens):
            arrow.assumed["magnitude"] = "unknown"
        elif (
            (states_any(interpretation) or has_name(interpretation, arrow, *KINEMATIC_NAMES))
            and not arrow.is_picked
            and not _has_typed_magnitude(arrow)
        ):
            arrow.assumed["acts_as"] = "note"


def _has_typed_magnitude(arrow: PartCandidate) -> bool:
    return bool(arrow.part and arrow.part.typed)


def is_labelled_load(interpretation: Interpretation, arrow: PartCandidate) -> bool:
    """Return whether `arrow` has a written value or is the unknown, so that it must act on something."""
    return (
        has_value(interpretation, arrow, "force", "torque", "speed", "angular_speed")
        or "magnitude" in arrow.assumed
    )


def accepts_label(
    interpretation: Interpretation, arrow: PartCandidate, label: str, target: PartCandidate
) -> bool:
    """Return whether `arrow` only labels the force `label` on `target`, as its position suggests."""
    if has_value(interpretation, arrow, "force"):
        is_unweighed = not has_mass(interpretation, target) and not target.get_setting("mass_kg")
        is_named_weight = has_name(interpretation, arrow, *WEIGHT_NAMES)
        return (
            label == "weight"
            and is_unweighed
            and (is_named_weight or not (target.is_bar or interpretation.get_joints(target, "slide")))
        )
    if "magnitude" in arrow.assumed:
        return label != "weight" and any(
            name.partition("_")[0] in COMPUTED_FORCE_NAMES
            or (label == "reaction" and name[0] not in "FP")
            or (label == "note" and name[0] == "T")
            for name in list_names(interpretation, arrow)
        )
    return True


def set_label(arrow: PartCandidate, label: str) -> None:
    """Make `arrow` a label of the kind `label`, which adds no load."""
    arrow.assumed["acts_as"] = label
    arrow.assumed.pop("magnitude", None)


def _resembles_weight(arrow: PartCandidate, index: int) -> bool:
    return index == 0 and compute_vector_angle_deg(arrow.direction_vector, DOWN) < LABEL_TOLERANCE_DEG


def classify_bar_label(
    interpretation: Interpretation, arrow: PartCandidate, bar: PartCandidate, index: int
) -> str | None:
    """Return the computed force that `arrow`, with end `index` on `bar`, is positioned to label, or None."""
    is_central = abs(arrow.points[0] - bar.centre) < BAR_CENTRE_RATIO * bar.length + bar.radius
    if _resembles_weight(arrow, index) and is_central and not bar.is_truss_member:
        return "weight"
    resting_joints = [
        resting_joint
        for resting_joint in interpretation.get_resting_joints(bar)
        if abs(resting_joint.point - arrow.points[index]) < TIP_TOLERANCE
    ]
    if any(
        compute_vector_angle_deg(arrow.direction_vector, resting_joint.normal) < LABEL_TOLERANCE_DEG
        for resting_joint in resting_joints
    ):
        return "normal"
    return "note" if resting_joints else None  # the friction force at the base of a ladder


def classify_body_label(
    interpretation: Interpretation, arrow: PartCandidate, body: PartCandidate, index: int
) -> str | None:
    """Return the computed force that `arrow`, with end `index` on `body`, is positioned to label, or None."""
    half_width = body.radius or max(abs((corner - body.centre).real) for corner in body.points)
    is_central = abs(to_line_frame(body.centre, *arrow.endpoints).imag) < BODY_CENTRE_RATIO * half_width
    if _resembles_weight(arrow, index) and is_central and body.kind not in PULLEY_KINDS:
        return "weight"
    if any(
        compute_vector_angle_deg(arrow.direction_vector, resting_joint.normal) < LABEL_TOLERANCE_DEG
        for resting_joint in interpretation.get_resting_joints(body)
    ):
        return "normal"
    for connector, end_index in interpretation.get_attached_connectors(body) if index == 0 else []:
        if (
            compute_vector_angle_deg(arrow.direction_vector, connector.compute_end_span(end_index))
            < LABEL_TOLERANCE_DEG
            and connector.compute_distance(arrow.points[1]) < TIP_TOLERANCE
        ):
            return "note"  # the tension, drawn along its string
    return None


def find_reaction_support(interpretation: Interpretation, arrow: PartCandidate) -> PartCandidate | None:
    """Return the support whose reaction `arrow` labels, or None.

    An arrow that points down, presses on the support or points along a roller's surface is not a reaction.
    """
    if compute_vector_angle_deg(arrow.direction_vector, DOWN) < LABEL_TOLERANCE_DEG:
        return None
    for support in sorted(
        interpretation.get_candidates(*SUPPORT_KINDS),
        key=lambda candidate: min(map(candidate.compute_distance, arrow.points)),
    ):
        is_near = (
            min(map(support.compute_distance, arrow.points))
            < TIP_TOLERANCE + SUPPORT_TOLERANCE_RATIO * support.length
        )
        is_above = compute_dot_product(arrow.centre - support.points[0], support.direction_vector) < 0
        is_pressing = (
            is_above
            and compute_vector_angle_deg(arrow.direction_vector, support.direction_vector) < MAX_PRESSING_DEG
        )
        is_along_roller = (
            support.kind in ROLLER_KINDS
            and compute_line_angle_deg(arrow.direction_vector, support.direction_vector) > 45
        )
        if is_near and not is_pressing and not is_along_roller:
            return support
    return None
