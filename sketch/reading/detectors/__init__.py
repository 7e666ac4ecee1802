"""Structural detectors for the built-in symbols, at any length and with any number of repeated elements.

Each module detects one family in a stroke index, and measures its ports on the ink itself. A `SCORE_RANGE`
constant is a pair: the value of a measure that scores 1, and the value that scores 0.
"""

from collections.abc import Iterator
from dataclasses import replace

from recognizer.grouping.hypothesis import Hypothesis
from recognizer.grouping.hypothesis_selection import HIGH_CONFIDENCE_SCORE
from recognizer.grouping.polylines import StrokeIds
from recognizer.grouping.set_packing import merge_overlapping_sets
from recognizer.grouping.stroke_index import StrokeIndex
from sketch.reading.detectors.arrows import detect_arrows
from sketch.reading.detectors.bodies import detect_boxes, detect_links
from sketch.reading.detectors.connectors import detect_rods, detect_ropes, detect_springs
from sketch.reading.detectors.dampers import detect_dampers
from sketch.reading.detectors.grounds import detect_grounds
from sketch.reading.detectors.hatching import MIN_MARK_COUNT
from sketch.reading.detectors.loads import detect_loads
from sketch.reading.detectors.supports import detect_supports
from sketch.reading.detectors.wheels import detect_wheels

SYMBOLS_BY_DETECTOR = {
    detect_grounds: ("ground", "cantilever"),
    detect_supports: ("pivot", "roller"),
    detect_boxes: ("block", "beam", "slider"),
    detect_links: ("link",),
    detect_wheels: ("ball", "pulley"),
    detect_springs: ("spring",),
    detect_dampers: ("damper",),
    detect_arrows: ("force", "torque"),
    detect_rods: ("rod",),
    detect_ropes: ("rope",),
}
DETECTABLE_SYMBOLS = {"load"}.union(*SYMBOLS_BY_DETECTOR.values())  # loads are detected from the arrows
MAX_CEDED_MARK_COUNT = 2  # per competing hypothesis
MIN_ARROW_SCORE, MIN_ARROW_STROKE_FRACTION = 0.5, 0.4  # for arrows to overrule hatching


def detect_symbols(stroke_index: StrokeIndex) -> list[Hypothesis]:
    """Return a hypothesis for every built-in symbol detected in `stroke_index`. They may share strokes."""
    hypotheses = [hypothesis for detector in SYMBOLS_BY_DETECTOR for hypothesis in detector(stroke_index)]
    load_hypotheses = list(detect_loads(stroke_index, hypotheses))
    arrow_hypotheses = [
        hypothesis
        for hypothesis in hypotheses + load_hypotheses
        if hypothesis.name in ("force", "load") and not hypothesis.requires_isolation
    ]
    arrow_hypotheses = [hypothesis for hypothesis in arrow_hypotheses if hypothesis.score > MIN_ARROW_SCORE]
    two_stroke_arrows = [
        hypothesis.stroke_ids
        for hypothesis in arrow_hypotheses
        if len(hypothesis.stroke_ids) == 2 and hypothesis.score > HIGH_CONFIDENCE_SCORE
    ]
    valid_hypotheses = [
        hypothesis
        for hypothesis in hypotheses
        if not _is_hatched_with_arrows(hypothesis, arrow_hypotheses)
        and not _splits_arrow(hypothesis, two_stroke_arrows)
    ]
    return (
        valid_hypotheses
        + load_hypotheses
        + list(_generate_reduced_grounds(stroke_index, valid_hypotheses + load_hypotheses))
    )


def _generate_reduced_grounds(
    stroke_index: StrokeIndex, hypotheses: list[Hypothesis]
) -> Iterator[Hypothesis]:
    """Yield each ground without the marks that other `hypotheses` use, so that adjacent grounds coexist."""
    confident_hypotheses = [
        hypothesis
        for hypothesis in hypotheses
        if hypothesis.score > HIGH_CONFIDENCE_SCORE
        and not (hypothesis.is_unclassified or hypothesis.requires_isolation)
    ]
    for ground in (hypothesis for hypothesis in hypotheses if hypothesis.name == "ground"):
        line_id = max(ground.stroke_ids, key=lambda index: stroke_index.polylines[index].size)
        competitor_ids = (
            hypothesis.stroke_ids
            for hypothesis in confident_hypotheses
            if line_id not in hypothesis.stroke_ids
        )
        remaining_ids = ground.stroke_ids.difference(
            *(
                stroke_ids
                for stroke_ids in competitor_ids
                if len(stroke_ids & ground.stroke_ids) <= MAX_CEDED_MARK_COUNT
            )
        )
        if MIN_MARK_COUNT < len(remaining_ids) < len(ground.stroke_ids):
            yield replace(ground, stroke_ids=remaining_ids)


def _splits_arrow(hypothesis: Hypothesis, arrow_stroke_ids: list[StrokeIds]) -> bool:
    """Return whether `hypothesis` uses one stroke of a two-stroke arrow as a pulley's rope or in a spring."""
    uses_lines = "rope_1" in hypothesis.ports or (
        hypothesis.name == "spring" and len(hypothesis.stroke_ids) > 1
    )
    return uses_lines and any(len(stroke_ids & hypothesis.stroke_ids) == 1 for stroke_ids in arrow_stroke_ids)


def _is_hatched_with_arrows(hypothesis: Hypothesis, arrow_hypotheses: list[Hypothesis]) -> bool:
    """Return whether the hatch marks of `hypothesis` are strokes of `arrow_hypotheses`."""
    if hypothesis.name not in ("ground", "cantilever"):
        return False
    overlapping_arrows = [arrow for arrow in arrow_hypotheses if arrow.stroke_ids & hypothesis.stroke_ids]
    has_several_arrows = (
        any(arrow.name == "load" for arrow in overlapping_arrows)
        or len(merge_overlapping_sets([a.stroke_ids for a in overlapping_arrows])) > 1
    )
    return has_several_arrows and len(
        hypothesis.stroke_ids & StrokeIds().union(*(a.stroke_ids for a in overlapping_arrows))
    ) > MIN_ARROW_STROKE_FRACTION * len(hypothesis.stroke_ids)
