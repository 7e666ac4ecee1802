"""What the answer to a figure with values may be wrong about. A sketch without values gets no warning."""

from collections.abc import Iterator, Mapping, Sequence

from sketch.mechanism.annotations import LabelTarget
from sketch.mechanism.connections import find_reachable_parts
from sketch.mechanism.kinds import get_family, get_kind, has_option, list_quantities
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.binding.statements import MAX_MULTIPLE
from sketch.reading.figure import Figure, Given
from sketch.reading.mark_geometry import (
    compute_mark_distance,
    compute_mark_size,
    estimate_text_height,
    get_outline,
)
from sketch.reading.marks import Mark

MIN_LABEL_CONFIDENCE = 0.9  # `benchmarks.fitting.label_threshold` measures its costs
MIN_NAME_CONFIDENCE = 0.8  # of a name that passes a listed value to the part that it stands by
MIN_POINT_RIVAL_PROBABILITY = 0.2  # of `1.2` against `12`, by the ink alone
# Distances are in text heights.
MIN_UNEXPLAINED_SIZE = 1.6
MAX_LABEL_DISTANCE = 1.5  # unread writing this near a part is probably a value
MAX_UNREAD_LABEL_SIZE = 8.0  # longer writing is prose
_HARD_TO_READ = "This was read as “{}”, but is hard to read."
_PRIMARY_KEYS = (
    "force_n",
    "torque_n_m",
    "speed_m_s",
    "speed_rad_s",
    "load_n_m",
    "stiffness_n_m",
    "stiffness_n_m_rad",
    "damping_n_s_m",
)

type MarkWarning = tuple[Mark, str]


def find_warnings(
    mechanism: Mechanism,
    figure: Figure,
    part_ids: Mapping[Mark, Sequence[int]],
    targets: Mapping[Given, Sequence[LabelTarget]],
    errors: Mapping[Given, str],
) -> list[MarkWarning]:
    """Return each doubtful mark of `figure` with a message, most serious first.

    `targets` are the settings of `mechanism` that each value went to, and `errors` the refused values.
    """
    unit = estimate_text_height(figure.annotations)
    warnings = [(given.label, message) for given, message in errors.items()]
    warnings += _check_labels(
        figure,
        targets,
        {
            mark
            for mark, ids in part_ids.items()
            if any(
                get_family(mechanism.parts_by_id[part_id]) != "fixed"
                and not has_option(mechanism.parts_by_id[part_id], "acts_as", "string")
                for part_id in ids
            )
        },
    )
    if warnings or any(given.value for given in targets):
        warnings += _check_ink(figure, part_ids, unit)
        warnings += _check_missing_values(mechanism, figure, part_ids, targets)
    return warnings


def _check_labels(
    figure: Figure, targets: Mapping[Given, Sequence[LabelTarget]], movable_marks: set[Mark]
) -> Iterator[MarkWarning]:
    for label, choice in figure.choices.items():
        reading, givens = choice.reading, [given for given in figure.givens if given.label is label]
        is_used = any(given in targets or given.measure == "acceleration" for given in givens)
        if not reading.number:
            passes_value = any(given.site is label and given.value for given in targets)
            if passes_value and choice.confidence < MIN_NAME_CONFIDENCE:
                yield label, _HARD_TO_READ.format(reading.text)
            continue
        if not is_used and not reading.reference and (reading.unit or reading.name):
            yield label, f"“{reading.text}” is not used: nothing here was found to have that value."
        elif not is_used and not reading.reference and reading.number > 9:
            yield label, f"“{reading.text}” has no unit, and is not used."
        elif (
            reading.reference
            and reading.number > MAX_MULTIPLE
            and not any(g.site is label for g in figure.givens)
        ):
            yield label, f"“{reading.text}” is not used: {reading.reference} has no value."
        elif is_used and (
            choice.confidence < MIN_LABEL_CONFIDENCE or _has_doubtful_point(label, reading.text)
        ):
            yield label, _HARD_TO_READ.format(reading.text)
        elif any(
            rival in movable_marks or rival.kind == "dimension" for given in givens for rival in given.rivals
        ):
            yield label, f"“{reading.text}” could belong to more than one part."


def _has_doubtful_point(label: Mark, text: str) -> bool:
    """Return whether `label` has a likely reading that differs from `text` only in a decimal point."""
    rival_probability = sum(
        probability
        for rival, probability in label.ranked
        if rival != text and rival.replace(".", "") == text.replace(".", "")
    )
    return not label.picked and rival_probability > MIN_POINT_RIVAL_PROBABILITY


def _check_ink(figure: Figure, part_ids: Mapping[Mark, Sequence[int]], unit: float) -> Iterator[MarkWarning]:
    drawn_marks = [mark for mark in figure.marks if part_ids.get(mark)]
    measured_marks = {given.mark for given in figure.givens}

    def is_near(mark: Mark, others: Sequence[Mark]) -> bool:
        return any(
            compute_mark_distance(get_outline(mark), other) < MAX_LABEL_DISTANCE * unit for other in others
        )

    for mark in figure.marks:
        is_shape = mark.kind in ("unexplained", "polygon", "symbol", "circle", "line", "curve", "spiral")
        is_large = compute_mark_size(mark) > MIN_UNEXPLAINED_SIZE * unit * (2 if mark.kind == "line" else 1)
        if (
            is_shape
            and is_large
            and not part_ids.get(mark)
            and not mark.picked
            and is_near(mark, drawn_marks)
        ):
            yield mark, "This ink was not understood, and is left out of the answer."
    names = [label for label, choice in figure.choices.items() if not choice.reading.number]
    for mark in figure.annotations:
        if mark.kind == "text" and mark not in figure.choices and not mark.picked:
            is_label_sized = 0.8 * unit < compute_mark_size(mark) < MAX_UNREAD_LABEL_SIZE * unit
            if is_label_sized and is_near(
                mark, [*drawn_marks, *(m for m in figure.annotations if m.kind in ("dimension", "arc"))]
            ):
                yield mark, "This writing could not be read, and is not used."
        elif mark.kind in ("dimension", "arc") and mark not in measured_marks and not is_near(mark, names):
            yield mark, "This dimension has no value, so it is taken from the drawing."


def _check_missing_values(
    mechanism: Mechanism,
    figure: Figure,
    part_ids: Mapping[Mark, Sequence[int]],
    targets: Mapping[Given, Sequence[LabelTarget]],
) -> Iterator[MarkWarning]:
    """Yield the parts whose default value enters the answer."""
    written = {(target.ids[0], target.key) for entries in targets.values() for target in entries}
    bodies = [part for part in mechanism.parts if _has_mass(part)]
    measures = {given.measure for given in targets}
    # The mass of a lone body cancels, unless a force or a spring acts.
    # No velocity depends on mass under a motor, or in one linkage whose only value is a speed.
    is_kinematic = "angular_speed" in measures or (
        measures - {"length", "radius", "angle"} == {"speed"} and _are_linked(mechanism, bodies)
    )
    is_mass_relevant = not is_kinematic and (
        len(bodies) > 1
        or bool(measures & {"force", "torque", "stiffness", "torsion_stiffness", "load_intensity"})
    )
    for mark in figure.marks:
        for part in (mechanism.parts_by_id[part_id] for part_id in part_ids.get(mark, ())):
            if (
                any((part.id, key) in written for key in (*_PRIMARY_KEYS, "mass_kg", "inertia_kg_m2"))
                or part.typed
            ):
                continue
            keys = ["mass_kg"] if part in bodies and is_mass_relevant else _list_load_keys(part)
            for quantity in list_quantities(part):
                if quantity.key in keys:
                    value = get_kind(part).format_quantity(part, quantity.key, mechanism.unit_system)
                    name, title = quantity.label.lower(), get_kind(part).get_title(part).lower()
                    yield mark, f"No {name} is written for this {title}, so {value} is assumed."


def _are_linked(mechanism: Mechanism, bodies: Sequence[Part]) -> bool:
    """Return whether joints connect all `bodies` without passing through a fixed part."""
    linked_ids = find_reachable_parts(
        mechanism, [body.id for body in bodies[:1]], lambda _, other: get_family(other) != "fixed"
    )
    return all(body.id in linked_ids for body in bodies)


def _has_mass(part: Part) -> bool:
    is_light = (
        has_option(part, "mass", "light") or has_option(part, "acts_as", "wheel") or get_kind(part).is_slider
    )
    return get_family(part) == "body" and not is_light and get_kind(part).get_number(part, "mass_kg") > 0


def _list_load_keys(part: Part) -> list[str]:
    """Return the key of the one value that a load, spring or damper needs; none for any other part."""
    if get_family(part) == "body" or has_option(part, "magnitude", "unknown"):
        return []
    return [quantity.key for quantity in list_quantities(part) if quantity.key in _PRIMARY_KEYS][:1]
