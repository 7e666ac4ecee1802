"""What was read from a figure's labels, and what the answer may be wrong about."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recognizer.geometry import Point
from recognizer.geometry.planar import compute_centroid, to_complex_list, to_point
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.annotations import CYCLE_FREQUENCY_KEY, FREQUENCY_KEY, PERIOD_KEY, Label, LabelTarget
from sketch.mechanism.parts import Mechanism, Source
from sketch.mechanism.units import format_value

ANSWER_DIGITS = 3


@dataclass(frozen=True)
class ReadingWarning:
    """A doubt about the ink of `source`, and the position of what the page shows for it, in page units."""

    message: str
    at: Point
    source: int
    label: int | None = None
    part: int | None = None


def list_warnings(mechanism: Mechanism) -> list[ReadingWarning]:
    """Return the warnings of `mechanism`, in drawing order."""
    return [_create_warning(mechanism, source) for source in mechanism.sources if source.warning]


def list_answers(mechanism: Mechanism, analysis: Analysis) -> Iterator[tuple[Label, float, str]]:
    """Yield each distinct magnitude that answers a question among the labels, with its SI unit.

    A question that stands by no part has an answer for each part that it could mean.
    """
    for label in mechanism.labels:
        answers = [
            answer
            for target in label.targets
            if label.is_question
            for answer in _read_target(target, analysis)
        ]
        distinct_answers = {f"{value:.6g}": (value, unit) for value, unit in answers}
        if len(distinct_answers) > 1:
            distinct_answers.pop("0", None)  # a part at rest is not what was asked about
        yield from ((label, value, unit) for value, unit in distinct_answers.values())


def format_answers(mechanism: Mechanism, analysis: Analysis) -> dict[int, str]:
    """Return the answers to each question among the labels, with their units, by label id."""
    texts: dict[int, list[str]] = {}
    for label, value, unit in list_answers(mechanism, analysis):
        texts.setdefault(label.id, []).append(format_value(value, unit, mechanism.unit_system, ANSWER_DIGITS))
    return {label_id: ", ".join(entries) for label_id, entries in texts.items()}


def _read_target(target: LabelTarget, analysis: Analysis) -> Iterator[tuple[float, str]]:
    part_id = target.ids[0]
    if unknown := next((entry for entry in analysis.unknowns if part_id in entry.parts), None):
        if unknown.value is not None:
            yield unknown.value, unknown.unit
    elif target.key == FREQUENCY_KEY:
        yield from ((mode.frequency_rad_s, "rad/s") for mode in analysis.modes)
    elif target.key in (CYCLE_FREQUENCY_KEY, PERIOD_KEY):
        for frequency_hz in (
            mode.frequency_rad_s / math.tau for mode in analysis.modes if mode.frequency_rad_s
        ):
            yield (1 / frequency_hz, "s") if target.key == PERIOD_KEY else (frequency_hz, "Hz")
    else:
        for key, reading in analysis.release.readings.get(part_id, {}).items():
            if re.sub(r"_\d+", "", key) == target.key or key == target.key:  # a rope numbers its spans
                yield abs(reading.value), reading.unit


def _create_warning(mechanism: Mechanism, source: Source) -> ReadingWarning:
    if label := next((label for label in mechanism.labels if label.source == source.id), None):
        return ReadingWarning(source.warning, label.at, source.id, label=label.id)
    part = next((part for part in mechanism.parts if part.source == source.id), None)
    owner = part or next((entry for entry in mechanism.dimensions if entry.source == source.id), None)
    if owner:
        at = to_point(compute_centroid(to_complex_list(owner.points)))
    else:
        x, y = np.vstack([stroke.xy for stroke in source.strokes] or [np.zeros(2)]).mean(axis=0).tolist()
        at = x, y
    return ReadingWarning(source.warning, at, source.id, part=part.id if part else None)
