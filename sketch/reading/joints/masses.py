"""Which bars, wheels and sliders are massless."""

from sketch.reading.candidates import PartCandidate, contains_kind
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import LOAD_MEASURES, has_mass, is_applied_load, states_any
from sketch.reading.joints.mobility import find_assemblies, find_movable_bars
from sketch.reading.kind_groups import BAR_KINDS, BODY_KINDS, ELASTIC_KINDS, POLYGON_KINDS, PULLEY_KINDS


def assume_masses(interpretation: Interpretation, static_bars: set[PartCandidate]) -> None:
    """Set the assumed "mass" of bars and pulleys. Where masses or loads are written, all else is massless."""
    for wheel in (wheel for wheel in interpretation.get_candidates(*PULLEY_KINDS) if wheel.is_drawn):
        _assume_wheel_mass(interpretation, wheel)
    if not states_any(interpretation, "mass", "inertia", *LOAD_MEASURES):
        _assume_demonstration_masses(interpretation, static_bars)
        return
    for candidate in (candidate for candidate in interpretation.candidates if candidate.is_drawn):
        if has_mass(interpretation, candidate) or _has_weight_arrow(interpretation, candidate):
            continue
        if candidate.kind in BAR_KINDS or (
            candidate.kind in POLYGON_KINDS and _is_light_box(interpretation, candidate)
        ):
            candidate.assumed["mass"] = "light"


def _assume_wheel_mass(interpretation: Interpretation, wheel: PartCandidate) -> None:
    """Give `wheel` mass if one is written, or if nothing else could resist what turns it."""
    is_driven = interpretation.is_drum(wheel) or not contains_kind(
        interpretation.get_neighbours(wheel, "wrap"), "rope"
    )
    # A wheel that only stands on its bracket is a pulley whose rope is still to be drawn.
    neighbours = interpretation.get_neighbours(wheel)
    is_idle = bool(neighbours) and all(other.kind == "rod" and other.is_fixed for other in neighbours)
    is_statics = any(
        candidate.get_setting("magnitude") == "unknown" for candidate in interpretation.candidates
    )
    if has_mass(interpretation, wheel):
        wheel.assumed["mass"] = "uniform"
    elif states_any(interpretation, "mass", "inertia") or is_statics or _links_bodies(interpretation, wheel):
        wheel.assumed.pop("mass", None)
    elif is_driven and (not is_idle or wheel.is_locked):
        wheel.assumed["mass"] = "uniform"


def _links_bodies(interpretation: Interpretation, wheel: PartCandidate) -> bool:
    """Return whether several ropes on `wheel` end on bodies, as on a stepped pulley."""
    loaded_ropes = [
        rope
        for rope in interpretation.get_neighbours(wheel, "wrap")
        if wheel in rope.wound_ends.values()
        and any(
            other.kind in BODY_KINDS and other is not wheel
            for index in (0, -1)
            for other in interpretation.get_neighbours_at(rope, index)
        )
    ]
    return len(loaded_ropes) > 1


def _is_light_box(interpretation: Interpretation, box: PartCandidate) -> bool:
    """Return whether the unlabelled `box` is a slider, or a plate in a frame or on a spring's end."""
    neighbours = interpretation.get_neighbours(box, "pin")
    has_other_mass = states_any(interpretation, "mass", "inertia")
    is_loaded = any(box in rest.parents for rest in interpretation.get_joints(box, "rest"))
    if box.kind == "plate" and is_loaded and any(map(is_applied_load, neighbours)):
        return True  # a driven wedge
    if any(other.is_bar or other.is_fixed for other in neighbours):
        return bool(interpretation.get_joints(box, "slide", "slot")) or (
            not has_other_mass and len(neighbours) > 1
        )
    return has_other_mass and contains_kind(neighbours, *ELASTIC_KINDS) and not interpretation.get_names(box)


def _assume_demonstration_masses(interpretation: Interpretation, static_bars: set[PartCandidate]) -> None:
    """Mark bars as massless where a block or a ball provides the inertia, or a load acts on a structure."""
    # A slider gives its crank no inertia at the dead centres, so sliding bodies are excluded.
    bodies = [
        body
        for body in interpretation.get_candidates(*BODY_KINDS)
        if not body.is_cart_wheel and not interpretation.get_joints(body, "slide")
    ]
    bars_movable_without_bodies = find_movable_bars(interpretation, bodies) if bodies else set()
    bars_movable_when_tethered = (
        find_movable_bars(
            interpretation,
            bodies,
            [candidate for candidate in interpretation.candidates if candidate.is_connector],
        )
        if bars_movable_without_bodies
        else set()
    )
    for parts in find_assemblies(interpretation):
        has_body, is_loaded = (
            any(candidate in bodies for candidate in parts),
            any(map(is_applied_load, parts)),
        )
        for bar in (candidate for candidate in parts if candidate.kind in BAR_KINDS and candidate.is_drawn):
            is_lever = (
                bar not in bars_movable_when_tethered and len(interpretation.get_attached_connectors(bar)) > 1
            )
            is_plate = bar.get_setting("motion") == "guided" and (
                has_body or len(interpretation.get_attached_connectors(bar)) == 1
            )
            follows_body = is_plate or (has_body and (bar not in bars_movable_without_bodies or is_lever))
            has_negligible_mass = follows_body or (is_loaded and bar in static_bars)
            if bar.is_connector or (has_negligible_mass and not _has_explicit_weight(interpretation, bar)):
                bar.assumed["mass"] = "light"


def _has_weight_arrow(interpretation: Interpretation, body: PartCandidate) -> bool:
    return any(
        other.get_setting("acts_as") == "weight" for other in interpretation.get_neighbours(body, "pin")
    )


def _has_explicit_weight(interpretation: Interpretation, bar: PartCandidate) -> bool:
    """Return whether `bar` has a weight arrow or a bare `m`, or rests on a surface as a ladder does."""
    return (
        _has_weight_arrow(interpretation, bar)
        or has_mass(interpretation, bar)
        or bool(interpretation.get_resting_joints(bar))
    )
