"""How unlike a textbook figure an interpretation is, for choosing among close alternatives."""

from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_value, is_applied_load, states_any
from sketch.reading.joints.mobility import find_static_bars
from sketch.reading.kind_groups import ARROW_KINDS, ELASTIC_KINDS, SUPPORT_KINDS


def count_defects(interpretation: Interpretation) -> int:
    """Return the number of unused values, floating parts, loose ends and ill-posed bars in `interpretation`.

    A figure without values has none, since it may be unfinished.
    """
    if not states_any(interpretation):
        return 0
    candidates, figure = interpretation.candidates, interpretation.figure
    used_marks = {
        mark for candidate in (*candidates, *interpretation.pin_circles) for mark in candidate.marks
    }
    bound_labels = {given.label for given in figure.givens}
    unused_values = [
        *(given for given in figure.givens if given.mark in figure.marks and given.mark not in used_marks),
        *(
            label
            for label, choice in figure.choices.items()
            if choice.reading.unit and label not in bound_labels
        ),
        *(
            arrow
            for arrow in interpretation.get_candidates(*ARROW_KINDS)
            if arrow.get_setting("acts_as") == "note" and has_value(interpretation, arrow)
        ),
    ]
    floating_parts = [
        candidate
        for candidate in candidates
        if not interpretation.get_joints(candidate)
        and candidate.kind not in ARROW_KINDS
        and (candidate.kind in SUPPORT_KINDS or not candidate.is_fixed)
    ]
    loose_springs = [
        spring
        for spring in interpretation.get_candidates(*ELASTIC_KINDS)
        if len(interpretation.get_joints(spring)) == 1
    ]
    unexplained_marks = [
        mark for mark in figure.marks if mark not in used_marks and mark.kind not in ("dot", "text")
    ]
    return (
        len(unused_values)
        + len(floating_parts)
        + len(loose_springs)
        + len(unexplained_marks)
        + _is_ill_posed(interpretation)
    )


def _is_ill_posed(interpretation: Interpretation) -> bool:
    """Return whether a motor drives bars that are locked, or a load acts on massless bars that can move."""
    bars = {candidate for candidate in interpretation.candidates if candidate.is_bar}
    if not bars:
        return False
    is_static = find_static_bars(interpretation) == bars
    if any(candidate.get_setting("acts_as") == "motor" for candidate in interpretation.candidates):
        return is_static
    is_resisted = states_any(interpretation, "mass", "inertia", "stiffness", "torsion_stiffness") or any(
        candidate.get_setting("magnitude") == "unknown" for candidate in interpretation.candidates
    )
    return not is_static and not is_resisted and any(map(is_applied_load, interpretation.candidates))
