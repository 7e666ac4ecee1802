"""Selection of the hypotheses that best explain a set of strokes, splitting strokes where that helps."""

from functools import cached_property

from recognizer.geometry import Drawing, Stroke
from recognizer.geometry.planar import compute_vector_angle_deg
from recognizer.grouping.hypothesis import Detector, Hypothesis
from recognizer.grouping.polylines import StrokeIds
from recognizer.grouping.set_packing import solve_set_packing
from recognizer.grouping.split_points import find_split_indices, has_many_intersections, split_stroke
from recognizer.grouping.stroke_index import StrokeIndex

# A stroke in a hypothesis with score 1 has weight 1, so a symbol outweighs its strokes as lines.
MIN_STROKE_WEIGHT = 0.25
UNCLASSIFIED_WEIGHT = 0.3
SYMBOL_COST = 0.2
CONSECUTIVE_BONUS = 0.1  # per pair of its strokes that were drawn consecutively
MIN_HYPOTHESIS_SCORE = 0.1
HIGH_CONFIDENCE_SCORE = 0.75
MIN_SPLIT_SIZE = 70.0  # page units: smaller strokes are not split
MIN_SPLIT_LENGTH_RATIO = 1.1  # length over size: a straight line contains no second symbol
SPLIT_PRIORITY_MARGIN = 0.15
COLLINEAR_TOLERANCE_DEG, DIRECTION_POINT_COUNT = 30, 5
MAX_SPLIT_TRIALS = 24
MAX_NEIGHBOUR_COUNT = 8


def compute_hypothesis_weight(hypothesis: Hypothesis) -> float:
    """Return the set-packing weight of `hypothesis`, or 0 if it must not be selected."""
    if hypothesis.requires_isolation or hypothesis.score < MIN_HYPOTHESIS_SCORE:
        return 0
    if hypothesis.is_unclassified:
        return UNCLASSIFIED_WEIGHT * (1 + hypothesis.score) / 2
    stroke_weight = MIN_STROKE_WEIGHT + (1 - MIN_STROKE_WEIGHT) * hypothesis.score
    consecutive_count = sum(index + 1 in hypothesis.stroke_ids for index in hypothesis.stroke_ids)
    return len(hypothesis.stroke_ids) * stroke_weight + CONSECUTIVE_BONUS * consecutive_count - SYMBOL_COST


class HypothesisSelection:
    """The hypotheses detected in a set of strokes, and their best stroke-disjoint subset."""

    def __init__(self, strokes: Drawing, detector: Detector) -> None:
        self.strokes = tuple(strokes)
        self.stroke_index = StrokeIndex(strokes)
        self.hypotheses = detector(self.stroke_index)

    @cached_property
    def selected_hypotheses(self) -> list[Hypothesis]:
        """The stroke-disjoint hypotheses with the maximum total weight."""
        return [
            self.hypotheses[k]
            for k in solve_set_packing(
                [
                    (hypothesis.stroke_ids, compute_hypothesis_weight(hypothesis))
                    for hypothesis in self.hypotheses
                ]
            )
        ]

    @cached_property
    def hypothesis_by_stroke(self) -> dict[int, Hypothesis]:
        """The selected hypothesis that covers each stroke, keyed by stroke id."""
        return {
            index: hypothesis for hypothesis in self.selected_hypotheses for index in hypothesis.stroke_ids
        }

    @property
    def total_weight(self) -> float:
        """The total weight of the selected hypotheses."""
        return sum(map(compute_hypothesis_weight, self.selected_hypotheses))

    def find_covering_hypotheses(self) -> list[Hypothesis]:
        """Return the hypotheses that cover all strokes except taps and overtraces."""
        all_ids = StrokeIds(range(len(self.strokes)))
        return [
            hypothesis
            for hypothesis in self.hypotheses
            if self.stroke_index.are_taps_or_overtraces(
                all_ids - hypothesis.stroke_ids, hypothesis.stroke_ids
            )
        ]

    def has_high_confidence(self, stroke_id: int) -> bool:
        """Return whether a selected hypothesis with at least `HIGH_CONFIDENCE_SCORE` covers `stroke_id`."""
        return (
            stroke_id in self.hypothesis_by_stroke
            and self.hypothesis_by_stroke[stroke_id].score >= HIGH_CONFIDENCE_SCORE
        )

    def find_split_candidates(self, stroke_id: int) -> list[int]:
        """Return the sample indices at which to try splitting the stroke `stroke_id`."""
        polyline = self.stroke_index.polylines[stroke_id]
        if polyline.length < MIN_SPLIT_LENGTH_RATIO * polyline.size or polyline.size < MIN_SPLIT_SIZE:
            return []
        return find_split_indices(
            self.strokes[stroke_id], include_corners=not self.has_high_confidence(stroke_id)
        )


def split_ambiguous_strokes(
    selection: HypothesisSelection, detector: Detector
) -> tuple[HypothesisSelection, dict[Stroke, Stroke]]:
    """Return `selection` with low-confidence strokes split, and the original stroke of each substroke."""
    original_by_substroke: dict[Stroke, Stroke] = {}
    pending_strokes, trial_count = list(selection.strokes), 0
    while pending_strokes and trial_count < MAX_SPLIT_TRIALS:
        index = selection.strokes.index(stroke := pending_strokes.pop(0))
        split_indices = selection.find_split_candidates(index)
        trial_count += len(split_indices)
        if substrokes := _find_best_split(selection, index, split_indices, detector):
            selection = HypothesisSelection(
                [*selection.strokes[:index], *substrokes, *selection.strokes[index + 1 :]], detector
            )
            original_by_substroke |= dict.fromkeys(substrokes, original_by_substroke.get(stroke, stroke))
            pending_strokes += substrokes
    # Revert a split that leaves a substroke uncovered: the symbol that it exposed is spurious.
    uncovered_strokes = (
        stroke
        for index, stroke in enumerate(selection.strokes)
        if index not in selection.hypothesis_by_stroke
    )
    reverted_strokes = {
        original_by_substroke[stroke] for stroke in uncovered_strokes if stroke in original_by_substroke
    }
    if reverted_strokes:
        replacements = {
            substroke: stroke
            for substroke, stroke in original_by_substroke.items()
            if stroke in reverted_strokes
        }
        selection = HypothesisSelection(
            list(dict.fromkeys(replacements.get(stroke, stroke) for stroke in selection.strokes)), detector
        )
    return selection, {
        substroke: stroke
        for substroke, stroke in original_by_substroke.items()
        if stroke not in reverted_strokes
    }


def _find_best_split(
    selection: HypothesisSelection, index: int, split_indices: list[int], detector: Detector
) -> list[Stroke]:
    """Return the substrokes of the stroke at `index`, split at the best of `split_indices`.

    The result is empty unless a split exposes a high-confidence symbol.
    """
    stroke_index, stroke = selection.stroke_index, selection.strokes[index]
    trials = [
        substrokes
        for substrokes in (split_stroke(stroke, split_index) for split_index in split_indices)
        if not has_many_intersections(*substrokes)
    ]
    if not trials:
        return []
    polyline = stroke_index.polylines[index]
    neighbours = stroke_index.find_nearby_polylines(polyline.midpoint, polyline.size, polyline.stroke_ids)
    neighbours.sort(key=lambda other: polyline.compute_distances(other.points).min())
    neighbour_ids = StrokeIds().union(*(other.stroke_ids for other in neighbours[:MAX_NEIGHBOUR_COUNT]))
    neighbour_ids = (
        neighbour_ids.union(
            *(
                selection.hypothesis_by_stroke[k].stroke_ids
                for k in neighbour_ids
                if k in selection.hypothesis_by_stroke
            )
        )
        - polyline.stroke_ids
    )
    context_strokes = [selection.strokes[k] for k in sorted(neighbour_ids)]
    # An additional stroke adds weight by itself, so the threshold offsets that.
    best_substrokes, best_weight = (
        [],
        HypothesisSelection([stroke, *context_strokes], detector).total_weight + 2 * UNCLASSIFIED_WEIGHT,
    )
    for substrokes in trials:
        trial = HypothesisSelection([*substrokes, *context_strokes], detector)
        if trial.total_weight > best_weight and _is_split_justified(trial):
            best_substrokes, best_weight = substrokes, trial.total_weight + SPLIT_PRIORITY_MARGIN
    return best_substrokes


def _is_split_justified(trial: HypothesisSelection) -> bool:
    """Return whether splitting into the first two strokes of `trial` exposes a symbol.

    Two substrokes with the same symbol name must be collinear, since half of a zigzag is also a zigzag.
    """
    first, second = trial.hypothesis_by_stroke.get(0), trial.hypothesis_by_stroke.get(1)
    if first and second and first is not second and first.name == second.name:
        first_points, second_points = (polyline.points for polyline in trial.stroke_index.polylines[:2])
        if (
            compute_vector_angle_deg(
                second_points[DIRECTION_POINT_COUNT] - first_points[-DIRECTION_POINT_COUNT],
                second_points[-1] - first_points[0],
            )
            > COLLINEAR_TOLERANCE_DEG
        ):
            return False
    return any(
        trial.has_high_confidence(k) and not trial.hypothesis_by_stroke[k].is_unclassified for k in (0, 1)
    )
