"""Maximum-weight set packing of hypotheses that compete for strokes."""

from collections.abc import Sequence

from recognizer.graph import find_connected_components
from recognizer.grouping.polylines import StrokeIds

MAX_EVALUATION_COUNT = 20_000  # per connected component; then the search returns its best solution so far


def solve_set_packing(hypotheses: Sequence[tuple[StrokeIds, float]]) -> list[int]:
    """Return the indices of the stroke-disjoint `hypotheses` that maximize the total weight.

    Each hypothesis is (stroke ids, weight).
    """
    order = sorted(
        (k for k, (_, weight) in enumerate(hypotheses) if weight > 0), key=lambda k: -hypotheses[k][1]
    )
    best_index_by_set = {hypotheses[k][0]: k for k in reversed(order)}
    order = [k for k in order if best_index_by_set[hypotheses[k][0]] == k]
    selected_indices: list[int] = []
    for component in merge_overlapping_sets([hypotheses[k][0] for k in order]):
        selected_indices += _search_component(hypotheses, [k for k in order if hypotheses[k][0] <= component])
    return selected_indices


def merge_overlapping_sets(sets: Sequence[StrokeIds]) -> list[StrokeIds]:
    """Return the unions of the connected components of overlapping `sets`."""
    first_set_by_stroke: dict[int, int] = {}
    overlaps = [
        (k, first_set_by_stroke.setdefault(stroke_id, k))
        for k, stroke_ids in enumerate(sets)
        for stroke_id in stroke_ids
    ]
    set_components = sorted(find_connected_components(range(len(sets)), overlaps), key=max)
    return [StrokeIds().union(*(sets[k] for k in members)) for members in set_components]


def _search_component(
    hypotheses: Sequence[tuple[StrokeIds, float]], candidate_indices: list[int]
) -> list[int]:
    """Return the best of `candidate_indices` by branch and bound.

    The first complete solution is the greedy one.
    """
    best_weight, best_indices, evaluation_count = 0.0, [], 0
    stack: list[tuple[float, list[int], list[int]]] = [(0.0, [], candidate_indices)]
    while stack:
        weight, selected_indices, remaining_indices = stack.pop()
        if weight > best_weight:
            best_weight, best_indices = weight, selected_indices
        evaluation_count += len(remaining_indices)
        if not remaining_indices and evaluation_count > MAX_EVALUATION_COUNT:
            break
        if remaining_indices and (
            evaluation_count > MAX_EVALUATION_COUNT
            or weight + _compute_upper_bound(hypotheses, remaining_indices) > best_weight
        ):
            stroke_ids, gain = hypotheses[remaining_indices[0]]
            stack.append((weight, selected_indices, remaining_indices[1:]))
            stack.append(
                (
                    weight + gain,
                    [*selected_indices, remaining_indices[0]],
                    [k for k in remaining_indices if not hypotheses[k][0] & stroke_ids],
                )
            )
    return best_indices


def _compute_upper_bound(
    hypotheses: Sequence[tuple[StrokeIds, float]], remaining_indices: list[int]
) -> float:
    max_weight_by_stroke: dict[int, float] = {}
    for stroke_ids, weight in (hypotheses[k] for k in remaining_indices):
        for stroke_id in stroke_ids:
            max_weight_by_stroke[stroke_id] = max(
                max_weight_by_stroke.get(stroke_id, 0), weight / len(stroke_ids)
            )
    return sum(max_weight_by_stroke.values())
