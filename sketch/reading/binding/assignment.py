"""One optimal assignment of the values of labels to marks, in which names link a list to the figure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from sketch.reading.binding.statements import Statement
from sketch.reading.binding.targets import NEAR_DISTANCE, Target, TargetIndex
from sketch.reading.figure import Given, Measure
from sketch.reading.mark_geometry import encloses_point
from sketch.reading.marks import Mark

UNUSED_COST = 9.0  # of leaving a value without a mark
MAX_NAME_COST = 3.5  # a name farther from every target than this labels a point, and passes on no value
MAX_IN_PLACE_COST = 1.2  # a definition this close to a target binds there, even if its name is used elsewhere
AMBIGUITY_MARGIN = 0.35  # a rival target within this cost makes a binding ambiguous
MIN_LIST_DISTANCE, MAX_LIST_SPACING = 1.5, 3.5  # text heights from a part, and between the rows of a list
MIN_NAME_AGREEMENT = 0.08
CASE_CONFUSION_WEIGHT = 0.2
_SAME_SHAPE_CASES = frozenset("cfklmopsuvwxz")
_FRICTION_MEASURES = ("friction", "static_friction")
# The marks that take several values of one measure: a chord's members, a floor's stretches, a load's ends.
_CAPACITIES = {("line", "length"): 4, ("symbol", "load_intensity"): 2, ("polygon", "length"): 2}
_MULTIPLE_MEASURES = ("angle", *_FRICTION_MEASURES)


@dataclass(frozen=True, eq=False)
class _Request:
    """A value that needs a target near `site`, which is its own label or a use of its name."""

    label: Mark
    site: Mark
    statement: Statement
    factor: float = 1.0
    max_cost: float = UNUSED_COST


def assign_values(
    best: Mapping[Mark, Statement], alternatives: Mapping[Mark, Sequence[Statement]], index: TargetIndex
) -> list[Given]:
    """Return the values of the `best` statement of each label, bound to the marks of `index`.

    `alternatives` are all the statements of each label, any of which may match a name.
    """
    givens = [
        _create_given(*entry) for entry in _assign_targets(list(_create_requests(best, alternatives)), index)
    ]
    givens = [
        replace(given, mark=None) if _is_listed_coefficient(given, givens, index) else given
        for given in givens
    ]
    velocity_arrows = {given.mark for given in givens if given.measure in ("speed", "angular_speed")}
    return [
        given
        for given in givens
        if not (given.is_question and (given.mark in velocity_arrows or _asks_about_line(given, index)))
    ]


def _is_listed_coefficient(given: Given, givens: Sequence[Given], index: TargetIndex) -> bool:
    """Return whether `given` is a friction in a column of named values among `givens`, clear of its mark."""
    label = given.label
    if given.measure not in _FRICTION_MEASURES or given.via or not given.mark or given.site is not label:
        return False
    offsets = [
        (other.label.points[0] - label.points[0]) / (2 * label.radius)
        for other in givens
        if other.site is not other.label
    ]
    return index.get_distance(label, given.mark) > MIN_LIST_DISTANCE and any(
        max(abs(offset.real), abs(offset.imag)) < MAX_LIST_SPACING for offset in offsets
    )


def _asks_about_line(question: Given, index: TargetIndex) -> bool:
    """Return whether `question` asks for a tension, and stands much nearer to a line than to its arrow."""
    site, arrow = question.site, question.mark
    if not (question.name.startswith("T") and site and arrow):
        return False
    return any(
        index.get_distance(site, line) + 1 < index.get_distance(site, arrow)
        for line in index.get_marks("line")
    )


def list_statement_targets(site: Mark, statement: Statement, index: TargetIndex) -> Iterator[Target]:
    """Yield every target in `index` of the value of `statement`, if it is written at `site`."""
    for measure in statement.values:
        yield from index.list_targets(site, measure, statement.name, "force" in statement.values)


def _create_requests(
    best: Mapping[Mark, Statement], alternatives: Mapping[Mark, Sequence[Statement]]
) -> Iterator[_Request]:
    """Yield a request for each value at its own label, and at each use of its name."""
    definitions = [label for label, statement in best.items() if statement.name and statement.values]
    uses = [site for site, statement in best.items() if statement.reference and not statement.values]
    links = _link_names(uses, definitions, alternatives)
    used_definitions = set(links.values())
    for site, label in links.items():
        factor = (best[site].reading.number or 1.0) if best[site].reading.reference else 1.0
        yield _Request(label, site, best[label], factor, MAX_NAME_COST)
    for label, statement in best.items():
        # The A of `m_A` names the part that has the value.
        subscript = statement.name.partition("_")[2]
        sites = [
            site
            for site in best
            if subscript and not best[site].values and subscript.upper() == best[site].reading.text.upper()
        ]
        if sites and statement.values and label not in used_definitions:
            used_definitions.add(label)
            yield _Request(label, sites[0], statement, 1.0, MAX_NAME_COST)
        if statement.values:
            max_cost = MAX_IN_PLACE_COST if label in used_definitions else UNUSED_COST
            if statement.reading.is_question or not statement.has_number:
                max_cost = min(max_cost, MAX_NAME_COST)
            yield _Request(label, label, statement, 1.0, max_cost)


def _link_names(
    uses: Sequence[Mark], definitions: Sequence[Mark], alternatives: Mapping[Mark, Sequence[Statement]]
) -> dict[Mark, Mark]:
    """Return the one of `definitions` that each of `uses` refers to, preferring to leave none unused."""
    agreements = {
        (site, label): agreement
        for site, label in product(uses, definitions)
        if (agreement := _compute_name_agreement(alternatives[site], alternatives[label]))
        >= MIN_NAME_AGREEMENT
    }
    links = dict(sorted(agreements, key=agreements.__getitem__))
    for label in definitions:
        counts = Counter(links.values())
        ratios = {
            site: agreements[site, label] / agreements[site, linked]
            for site, linked in links.items()
            if (site, label) in agreements and counts[linked] > 1 and not counts[label]
        }
        if ratios:
            links[max(ratios, key=ratios.__getitem__)] = label
    return {site: links[site] for site in uses if site in links}


def _compute_name_agreement(uses: Sequence[Statement], definitions: Sequence[Statement]) -> float:
    """Return the probability that a label read as `uses` refers to the one read as `definitions`."""
    agreement = 0.0
    for use in uses:
        for definition in definitions:
            first, second = use.reference, definition.name
            is_confusable = first.lower() == second.lower() and (
                first[:1] == second[:1] or first[:1].lower() in _SAME_SHAPE_CASES
            )
            weight = 1.0 if first == second else CASE_CONFUSION_WEIGHT if is_confusable else 0.0
            agreement += bool(first) * weight * use.probability * definition.probability
    return agreement


def _assign_targets(
    requests: Sequence[_Request], index: TargetIndex
) -> list[tuple[_Request, Target, tuple[Mark, ...]]]:
    """Return the cheapest assignment of targets to `requests`, each with its close rivals."""
    best_targets: list[dict[tuple[Mark, Measure], Target]] = []
    for request in requests:
        ranked = sorted(
            list_statement_targets(request.site, request.statement, index), key=lambda target: -target.cost
        )
        best_targets.append({(t.mark, t.measure): t for t in ranked if t.cost < request.max_cost})
    slots = [
        (mark, measure)
        for mark, measure in dict.fromkeys(slot for targets in best_targets for slot in targets)
        for _ in range(
            3
            if measure in _MULTIPLE_MEASURES and mark.kind != "arc"
            else _CAPACITIES.get((mark.kind, measure), 1)
        )
    ]
    if not slots:
        return []
    costs = np.full((len(requests), len(slots) + len(requests)), 2 * UNUSED_COST)
    for row, (request, targets) in enumerate(zip(requests, best_targets, strict=True)):
        costs[row, len(slots) :] = request.max_cost
        costs[row, : len(slots)] = [
            targets[slot].cost if slot in targets else 2 * UNUSED_COST for slot in slots
        ]
    chosen = {
        row: slots[column]
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if column < len(slots)
    }
    assignment = []
    for row, slot in chosen.items():
        target = best_targets[row][slot]
        rivals = tuple(
            rival.mark
            for rival_slot, rival in best_targets[row].items()
            if rival.cost < target.cost + AMBIGUITY_MARGIN
            and rival_slot not in chosen.values()
            and not _is_weight_arrow(target, rival)
        )
        assignment.append((requests[row], target, rivals))
    # A definition whose name found no target is an ordinary value after all.
    bound_labels = {request.label for request, _, _ in assignment}
    retries = [
        replace(request, max_cost=UNUSED_COST)
        if request.site is request.label
        and request.statement.has_number
        and request.label not in bound_labels
        else request
        for request in requests
    ]
    if any(old.max_cost != new.max_cost for old, new in zip(requests, retries, strict=True)):
        return _assign_targets(retries, index)
    return assignment


def _is_weight_arrow(arrow: Target, body: Target) -> bool:
    """Return whether `arrow` starts in `body` and points down, so that either gives the body its weight."""
    if (arrow.mark.kind, body.measure) != ("arrow", "mass"):
        return False
    tail, tip = arrow.mark.points
    return encloses_point(body.mark, tail) and (tip - tail).imag > 5 * abs((tip - tail).real)


def _create_given(request: _Request, target: Target, rivals: tuple[Mark, ...]) -> Given:
    statement, measure = request.statement, target.measure
    if (value := statement.values[measure]) is not None:
        is_diameter = measure == "radius" and statement.name[:1] in ("d", "D") and not target.is_radial
        value *= request.factor / (2 if is_diameter else 1)
    # A coefficient in a list applies to every contact.
    is_listed = measure in _FRICTION_MEASURES and target.cost > NEAR_DISTANCE and not target.via
    return Given(
        measure,
        value,
        request.label,
        None if is_listed else target.mark,
        target.at,
        statement.name,
        statement.reading.is_question,
        request.site,
        target.via,
        () if measure in _FRICTION_MEASURES else rivals,
    )
