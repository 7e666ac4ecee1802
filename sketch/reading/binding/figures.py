"""Construction of a figure from its marks: the annotations, the bound values and the names."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sketch.physics import EARTH_GRAVITY_M_S2
from sketch.reading.binding.annotations import (
    find_axis_arrows,
    find_datum_lines,
    find_radius_marks,
    is_angle_arc,
)
from sketch.reading.binding.choices import MIN_NAME_CONFIDENCE, add_implied_statements, choose_statements
from sketch.reading.binding.mark_correction import bend_angle_lines, convert_round_letters, straighten_arrows
from sketch.reading.binding.slopes import find_slope_triangles
from sketch.reading.binding.statements import Statement, list_statements, resolve_mass_multiples
from sketch.reading.binding.surfaces import split_labelled_surfaces
from sketch.reading.binding.targets import MAX_BLOCK_SIZE, NEAR_DISTANCE, TargetIndex
from sketch.reading.figure import Figure, Given, LabelChoice
from sketch.reading.mark_geometry import compute_mark_size, encloses_point, estimate_text_height
from sketch.reading.marks import Mark

MAX_LARGE_OUTLINE_COST = 1.5  # a name inside a wedge may label an arrow that is nearer than this
_SHARED_MEASURES = ("stiffness", "damping", "radius", "load_intensity")


@dataclass(frozen=True)
class SortedMarks:
    """The marks of a figure, sorted by what their geometry alone shows, before any value is bound."""

    marks: Sequence[Mark]
    annotations: Sequence[Mark]
    statements: Mapping[Mark, Sequence[Statement]]  # of each label other than a slope triangle's numbers
    index: TargetIndex
    slope_givens: Sequence[Given]
    slope_choices: Mapping[Mark, LabelChoice]


def bind_labels(marks: Sequence[Mark]) -> Figure:
    """Return the figure of `marks`, with its annotations separated and each label bound to a mark."""
    sorted_marks = sort_marks(marks)
    choices = choose_statements(sorted_marks.statements, sorted_marks.index)
    annotations = dict.fromkeys(sorted_marks.annotations)
    for given in choices.givens:
        is_angle_mark = given.mark and given.measure == "angle" and given.mark.kind in ("arc", "curved_arrow")
        if mark := given.via or (is_angle_mark and given.mark):
            annotations[mark] = None
    marks, givens = split_labelled_surfaces(
        sorted_marks.marks, [*sorted_marks.slope_givens, *choices.givens, *_list_global_givens(choices.best)]
    )
    part_marks = tuple(mark for mark in marks if mark not in annotations)
    givens = _order_concentric_radii(givens)
    givens += _share_values(givens, part_marks)
    label_choices = {
        label: LabelChoice(statement.reading, choices.confidences[label])
        for label, statement in choices.best.items()
    }
    confident_statements = {
        label: statement
        for label, statement in choices.best.items()
        if choices.confidences[label] > MIN_NAME_CONFIDENCE
    }
    return Figure(
        part_marks,
        tuple(annotations),
        tuple(givens),
        _bind_names(confident_statements, part_marks, sorted_marks.index),
        {**sorted_marks.slope_choices, **label_choices},
    )


def sort_marks(marks: Sequence[Mark]) -> SortedMarks:
    """Return `marks` with their annotations, the statements of their labels, and the index of targets."""
    unit = estimate_text_height(marks)
    statements = {mark: found for mark in marks if mark.kind == "text" and (found := list_statements(mark))}
    statements = resolve_mass_multiples(statements, marks)
    marks = convert_round_letters(
        bend_angle_lines(straighten_arrows(marks), statements, unit), statements, unit
    )
    statements = {label: readings for label, readings in statements.items() if label in marks}
    annotations = {mark: None for mark in marks if mark.kind in ("text", "dimension", "dashed_line")}
    annotations |= dict.fromkeys(mark for mark in marks if is_angle_arc(mark, marks, unit))
    names = {label: readings[0].name for label, readings in statements.items()}
    annotations |= dict.fromkeys(
        [*find_axis_arrows(marks, names, unit), *find_datum_lines(marks, names, unit)]
    )
    givens, choices = [], {}
    for triangle in find_slope_triangles(marks, statements, unit):
        slope = Mark(
            "slope", triangle.points, strokes=tuple(s for mark in triangle.marks for s in mark.strokes)
        )
        marks = [*(mark for mark in marks if mark not in triangle.marks), slope]
        annotations[slope] = None
        for label, statement in triangle.labels.items():
            statements.pop(label, None)
            choices[label] = LabelChoice(statement.reading, statement.probability)
            givens.append(Given("angle", triangle.angle_rad, label, slope, triangle.points[1]))

    radius_marks = find_radius_marks(marks, unit)
    drawn_marks = [mark for mark in marks if mark not in annotations or mark.kind in ("dimension", "arc")]
    # An arrow from an axle to the rim is a force if a force is written by it.
    plain_index = TargetIndex(drawn_marks, {}, unit)
    for label, readings in statements.items():
        if readings[0].values.get("force") and not any(
            encloses_point(mark, label.points[0]) for mark in marks
        ):
            target = min(
                plain_index.list_targets(label, "force", "", False), key=lambda t: t.cost, default=None
            )
            if target and target.cost < 1:
                radius_marks.pop(target.mark, None)
    annotations |= dict.fromkeys(radius_marks)
    index = TargetIndex(drawn_marks, radius_marks, unit)

    statements = add_implied_statements(statements, index)
    return SortedMarks(marks, list(annotations), statements, index, givens, choices)


def _list_global_givens(statements: Mapping[Mark, Statement]) -> Iterator[Given]:
    """Yield the values that belong to no mark: restitution, and the standard acceleration of gravity."""
    for label, statement in statements.items():
        if (value := statement.values.get("restitution")) is not None:
            yield Given("restitution", value, label, None, label.points[0], statement.name)
        if (value := statement.values.get("acceleration")) and math.isclose(
            value, EARTH_GRAVITY_M_S2, rel_tol=0.003
        ):
            yield Given("acceleration", value, label, None, label.points[0], statement.name)


def _order_concentric_radii(givens: Sequence[Given]) -> list[Given]:
    """Return `givens` with the radii of each stepped wheel in the order of its drawn circles."""
    ordered = list(givens)
    rows = [
        row
        for row, given in enumerate(givens)
        if given.measure == "radius" and given.mark and given.mark.radius
    ]
    for row in rows:
        for other_row in rows:
            first, second = ordered[row], ordered[other_row]
            if not (first.mark and second.mark and first.value and second.value):
                continue
            is_concentric = abs(first.mark.points[0] - second.mark.points[0]) < 0.3 * first.mark.radius
            if is_concentric and row != other_row:
                if first.mark.radius < second.mark.radius and first.value > second.value:
                    first, second = replace(first, mark=second.mark), replace(second, mark=first.mark)
                ordered[row], ordered[other_row] = (replace(given, rivals=()) for given in (first, second))
    return ordered


def _share_values(givens: Sequence[Given], marks: Sequence[Mark]) -> list[Given]:
    """Return copies of `givens` for unlabelled marks like theirs, where all the labelled ones agree."""
    shared = []
    for measure in _SHARED_MEASURES:
        sources = [given for given in givens if given.measure == measure and given.mark]
        for mark in marks:
            alike = [
                given
                for given in sources
                if given.mark
                and (given.mark.kind, given.mark.name) == (mark.kind, mark.name)
                and mark.kind in ("symbol", "circle")
                and math.isclose(given.mark.radius, mark.radius, rel_tol=0.12)
            ]
            if len({given.value for given in alike}) == 1 and all(
                given.mark is not mark for given in sources
            ):
                shared.append(replace(alike[0], mark=mark, via=None, rivals=(), is_shared=True))
    return shared


def _bind_names(
    statements: Mapping[Mark, Statement], marks: Sequence[Mark], index: TargetIndex
) -> dict[Mark, tuple[str, ...]]:
    """Return the names and words beside each mark, including the names that are asked for."""
    names: dict[Mark, tuple[str, ...]] = defaultdict(tuple)
    for label, statement in statements.items():
        if statement.has_number or not (
            name := statement.reading.word or statement.name or statement.reference
        ):
            continue
        costs = {
            mark: _compute_name_cost(label, statement, mark, index)
            for mark in marks
            if mark.kind != "unexplained"
        }
        costs |= {
            mark: -1.0
            for mark in costs
            if name == "G" and mark.kind == "dot" and index.get_distance(label, mark) < 1
        }
        if costs and costs[mark := min(costs, key=costs.__getitem__)] < NEAR_DISTANCE:
            names[mark] += (name,)
    return dict(names)


def _compute_name_cost(label: Mark, statement: Statement, mark: Mark, index: TargetIndex) -> float:
    distance = index.get_distance(label, mark)
    if not encloses_point(mark, label.points[0]):
        return distance - 0.3 * (mark.kind in ("arrow", "curved_arrow", "dot"))
    if statement.reading.word or compute_mark_size(mark) < MAX_BLOCK_SIZE * 2 * label.radius:
        return -1 / (1 + distance)
    return min(MAX_LARGE_OUTLINE_COST, distance)
