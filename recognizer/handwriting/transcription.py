"""Transcribes the strokes of one label, or of a line of labels."""

import cmath
import math
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from recognizer.geometry.stroke import Drawing
from recognizer.handwriting.adaptation import Adaptation
from recognizer.handwriting.ctc import search_spellings
from recognizer.handwriting.features import Polyline
from recognizer.handwriting.grammar import parse_label
from recognizer.handwriting.network import NetworkOutput
from recognizer.handwriting.orientation import (
    run_distortions,
    run_orientations,
    run_without_bounces,
    to_polylines,
)
from recognizer.handwriting.ranking import score_readings
from recognizer.handwriting.readings import LabelReading, Transcription

MAX_READING_COUNT = 8
MIN_VALUE_CONFIDENCE = 0.2  # below this the ink is declined
MIN_ALTERNATIVE_CONFIDENCE = 0.0005
MAX_DOUBTFUL_CONFIDENCE = 0.98
DRAWING_WEIGHT = 0.3  # of the hypothesis that the ink is text at none of the angles tried

MAX_CUT_COUNT = 4  # candidate boundaries between labels that are tried in one line
MIN_LABEL_GAP = 0.45  # in capital heights, unless a comma precedes the gap
CUT_PENALTY = 0.3  # the factor on a line's probability for each boundary between labels
RANGE_CACHE_SIZE = 256


def transcribe(strokes: Drawing, adaptation: Adaptation | None = None) -> Transcription:
    """Return the ranked readings of `strokes` as one label; there are none if the ink is no label."""
    polylines, adaptation = to_polylines(strokes), adaptation or Adaptation()
    outputs = run_orientations(polylines)
    if not outputs:
        return Transcription()
    best = max(outputs, key=lambda oriented: oriented.weight)
    height, angle_rad = best.output.height, best.rotation_rad + best.output.angle_rad
    if corrected := parse_label(adaptation.get_corrected_text(strokes) or ""):
        return Transcription((corrected,), height, angle_rad)
    total_weight = DRAWING_WEIGHT * math.prod(1 - oriented.output.text_probability for oriented in outputs)
    total_weight += sum(oriented.weight for oriented in outputs)
    confidences: dict[LabelReading, float] = defaultdict(float)
    for oriented in outputs:
        if (probability := oriented.weight / total_weight) < MIN_ALTERNATIVE_CONFIDENCE:
            continue
        scores = [_score_output(oriented.output, adaptation)]
        if oriented is best:
            scores += [_score_output(output, adaptation) for output in run_without_bounces(polylines, best)]
        # Averaging over distortions corrects some errors, and lowers the confidence of others.
        if oriented is best and _is_doubtful(scores[0]):
            distorted_outputs = run_distortions(polylines, oriented)
            scores += [_score_output(output, adaptation) for output in distorted_outputs]
        for reading, confidence in chain.from_iterable(score.items() for score in scores):
            confidences[reading] += probability * confidence / len(scores)
    return Transcription(_rank_readings(confidences), height, angle_rad)


# A line is transcribed again after each new stroke, and most of its ranges are unchanged.
_transcribe_cached = lru_cache(RANGE_CACHE_SIZE)(transcribe)


def _score_output(output: NetworkOutput, adaptation: Adaptation) -> dict[LabelReading, float]:
    return score_readings(search_spellings(adaptation.adapt_probabilities(output)))


def _is_doubtful(confidences: dict[LabelReading, float]) -> bool:
    return (
        bool(confidences)
        and Transcription(_rank_readings(confidences)).value_confidence < MAX_DOUBTFUL_CONFIDENCE
    )


def _rank_readings(confidences: dict[LabelReading, float]) -> tuple[LabelReading, ...]:
    ranked = sorted(confidences.items(), key=lambda entry: -entry[1])[:MAX_READING_COUNT]
    readings = tuple(
        replace(reading, confidence=confidence)
        for reading, confidence in ranked
        if confidence >= MIN_ALTERNATIVE_CONFIDENCE
    )
    return readings if Transcription(readings).value_confidence >= MIN_VALUE_CONFIDENCE else ()


def transcribe_line(
    strokes: Drawing, adaptation: Adaptation | None = None
) -> list[tuple[list[int], Transcription]]:
    """Return the stroke indices and the transcription of each label in a line, in reading order.

    Every stroke belongs to one entry. A line that is not made of labels is one entry without readings.
    """
    whole = transcribe(strokes, adaptation)
    if whole.value_confidence > 0.8 or not whole.height:
        return [(list(range(len(strokes))), whole)] if strokes else []
    rotation = cmath.rect(1 / whole.height, -whole.angle_rad)
    order, cuts = _find_cuts([polyline * rotation for polyline in to_polylines(strokes)])

    def transcribe_range(start: int, end: int) -> Transcription:
        is_whole = end - start == len(strokes)
        range_strokes = tuple(strokes[index] for index in order[start:end])
        return whole if is_whole else _transcribe_cached(range_strokes, adaptation)

    # For each boundary: the probability of the best partition of the strokes before it, and its boundaries.
    partitions = {0: (1.0, [0])}
    for end in [*cuts, len(strokes)]:
        partitions[end] = max(
            (
                probability * CUT_PENALTY * _get_label_probability(transcribe_range(start, end)),
                [*boundaries, end],
            )
            for start, (probability, boundaries) in partitions.items()
            if start == 0 or probability > 0
        )
    probability, boundaries = partitions[len(strokes)]
    ranges = pairwise(boundaries if probability > 0 else [0, len(strokes)])
    return [(sorted(order[start:end]), transcribe_range(start, end)) for start, end in ranges]


def _get_label_probability(transcription: Transcription) -> float:
    return sum(reading.confidence for reading in transcription.readings)


def _find_cuts(polylines: list[Polyline]) -> tuple[list[int], list[int]]:
    """Return the strokes' indices from left to right, and the indices into those where a label may start.

    `polylines` are horizontal, in capital heights.
    """
    order = sorted(range(len(polylines)), key=lambda index: polylines[index].real.min())
    left, right, top, bottom = np.array(
        [
            (z.real.min(), z.real.max(), z.imag.min(), z.imag.max())
            for z in (polylines[index] for index in order)
        ]
    ).T
    gaps = left[1:] - np.maximum.accumulate(right)[:-1]
    is_comma = (top > np.median((top + bottom) / 2)) & (right - left < 0.5)
    scores = gaps + MIN_LABEL_GAP * (is_comma[:-1] & (gaps > 0.1))
    best_indices = np.argsort(-scores)[:MAX_CUT_COUNT].tolist()
    return order, sorted(index + 1 for index in best_indices if scores[index] > MIN_LABEL_GAP)
