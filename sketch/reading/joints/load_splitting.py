"""Division of a distributed load that spans several bars, such as a hinged beam, into one load for each."""

from dataclasses import replace
from itertools import pairwise

from recognizer.geometry.planar import to_line_frame
from sketch.mechanism.kinds.load import INTENSITY, START_INTENSITY
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import BAR_KINDS, DISTRIBUTED_LOAD_KINDS

MIN_OVERLAP = 2 * JOIN_TOLERANCE  # of a load and a bar that carries it


def split_distributed_loads(interpretation: Interpretation) -> None:
    """Replace each distributed load of `interpretation` that lies along several bars by one for each."""
    for load in interpretation.get_candidates(*DISTRIBUTED_LOAD_KINDS):
        if load.is_reclassifiable and (fractions := _find_bar_boundaries(interpretation, load)):
            index = interpretation.candidates.index(load)
            interpretation.candidates[index : index + 1] = [
                _create_section(load, *interval) for interval in pairwise([0.0, *fractions, 1.0])
            ]


def _find_bar_boundaries(interpretation: Interpretation, load: PartCandidate) -> list[float]:
    """Return the fractions of the length of `load` at which one bar under it ends and the next begins."""
    start, end = load.points[:2]
    length, intervals = abs(end - start), []
    for bar in interpretation.get_candidates(*BAR_KINDS):
        ends = [to_line_frame(point, start, end) for point in bar.endpoints]
        low, high = sorted(point.real for point in ends)
        is_along_tips = all(abs(point.imag) < bar.radius + 1.5 * JOIN_TOLERANCE for point in ends)
        if is_along_tips and min(high, length) - max(low, 0) > MIN_OVERLAP:
            intervals.append((low, high))
    return [
        (high + low) / 2 / length
        for (_, high), (low, _) in pairwise(sorted(intervals))
        if abs(low - high) < MIN_OVERLAP
    ]


def _create_section(load: PartCandidate, low: float, high: float) -> PartCandidate:
    """Return the part of `load` between the fractions `low` and `high` of its length."""
    start, end, tail = load.points
    points = [start + low * (end - start), start + high * (end - start), tail + low * (end - start)]
    assumed = dict(load.assumed)
    if START_INTENSITY.key in assumed:
        first, last = float(assumed[START_INTENSITY.key]), INTENSITY.default or 0.0
        assumed[START_INTENSITY.key], assumed[INTENSITY.key] = (
            first + fraction * (last - first) for fraction in (low, high)
        )
        points[2] = points[0] + (tail - start) * float(assumed[INTENSITY.key]) / last
    return replace(load, points=points, assumed=assumed, marks=list(load.marks))
