"""Adapts the recognizer to one writer's glyphs, from the labels that she has corrected.

Each correction is aligned with its true text, which gives an embedding and a class for each of its glyphs.
Kernel logistic regression on these adds to the network's logits, so only similar glyphs are affected.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy import msgspec

from recognizer.errors import InputError
from recognizer.geometry.stroke import Drawing, Stroke
from recognizer.handwriting.ctc import align_classes, compute_softmax, search_spellings
from recognizer.handwriting.grammar import parse_label, parse_spelling, to_spelling
from recognizer.handwriting.network import Matrix, NetworkOutput, encode_spelling
from recognizer.handwriting.orientation import run_orientations, to_polylines

MAX_ACTIVE_CORRECTION_COUNT = 100  # the most recent ones; bounds the time of the fit
KERNEL_WIDTH = 0.15  # the cosine distance at which a glyph's influence falls to 1/e
REGULARIZATION = 0.01
FIT_STEP_COUNT = 60
# A text that is less probable than this describes other ink: the user changed the value, not its reading.
MIN_LOG_PROBABILITY = -16.0

type Points = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Correction:
    """The points of a label's strokes, and its true text in canonical spelling."""

    strokes: tuple[Points, ...]
    text: str


@dataclass(frozen=True)
class _GlyphSamples:
    embeddings: Matrix
    logits: Matrix  # without the blank
    classes: NDArray[np.int_]  # indices into the columns of `logits`


@dataclass(frozen=True)
class Adaptation:
    """An immutable set of one writer's corrections. It stores ink and text, so it outlives the weights."""

    corrections: tuple[Correction, ...] = ()  # oldest first

    def add_correction(self, strokes: Drawing, text: str) -> Self:
        """Return a copy in which `strokes` read as `text`. Raises `InputError` if `text` is no label."""
        if not (reading := parse_label(text)):
            raise InputError(f"the corrected text {text!r} is not a label such as 'm = 5 kg'")
        if not to_polylines(strokes):
            raise InputError(f"the {len(strokes)} corrected strokes cannot be a label")
        correction = Correction(_to_points(strokes), reading.text)
        return type(self)((*self.remove_correction(strokes).corrections, correction))

    def remove_correction(self, strokes: Drawing) -> Self:
        """Return a copy without the correction of `strokes`, if there is one."""
        points = _to_points(strokes)
        return type(self)(
            tuple(correction for correction in self.corrections if correction.strokes != points)
        )

    def get_corrected_text(self, strokes: Drawing) -> str | None:
        """Return the text to which exactly these `strokes` were corrected, or None."""
        points = _to_points(strokes)
        return next(
            (correction.text for correction in self.corrections if correction.strokes == points), None
        )

    def to_json(self) -> str:
        """Return the corrections as JSON."""
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Return the adaptation that `to_json` wrote as `text`. Raises `InputError` if it is malformed."""
        try:
            adaptation = msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"the handwriting adaptation is malformed: {error}") from error
        for index, correction in enumerate(adaptation.corrections):
            if not (correction.strokes and all(correction.strokes) and parse_label(correction.text)):
                raise InputError(f"the handwriting adaptation's correction {index} has no ink or no label")
        return adaptation

    def adapt_probabilities(self, output: NetworkOutput) -> Matrix:
        """Return the class probabilities of each frame of `output`, with that of the blank unchanged."""
        probabilities = compute_softmax(output.logits)
        if self._regression is not None:
            embeddings, coefficients = self._regression
            logits = output.logits[:, 1:] + _compute_kernel(output.embeddings, embeddings) @ coefficients
            probabilities[:, 1:] = compute_softmax(logits) * probabilities[:, 1:].sum(1, keepdims=True)
        return probabilities

    @cached_property
    def _regression(self) -> tuple[Matrix, Matrix] | None:
        """The embedding of each corrected glyph, and its coefficient for each class."""
        active_corrections = self.corrections[-MAX_ACTIVE_CORRECTION_COUNT:]
        samples = [sample for sample in map(_extract_glyphs, active_corrections) if sample]
        if not samples:
            return None
        embeddings = np.concatenate([sample.embeddings for sample in samples])
        logits = np.concatenate([sample.logits for sample in samples])
        classes = np.concatenate([sample.classes for sample in samples])
        targets = np.eye(logits.shape[1], dtype=np.float32)[classes]
        kernel = _compute_kernel(embeddings, embeddings)
        step_sizes = 2 / kernel.sum(1, keepdims=True)
        coefficients = np.zeros_like(logits)
        for _ in range(FIT_STEP_COUNT):
            residuals = targets - compute_softmax(logits + kernel @ coefficients)
            coefficients += step_sizes * (residuals - REGULARIZATION * coefficients)
        return embeddings, coefficients


def _to_points(strokes: Drawing) -> tuple[Points, ...]:
    """Return the points of `strokes`, rounded, in an order that does not depend on the order of writing."""
    return tuple(sorted(tuple((x, y) for x, y in stroke.xy.round(3).tolist()) for stroke in strokes))


def _compute_kernel(first: Matrix, second: Matrix) -> Matrix:
    return np.exp((first @ second.T - 1) / KERNEL_WIDTH)


@lru_cache(maxsize=2 * MAX_ACTIVE_CORRECTION_COUNT)
def _extract_glyphs(correction: Correction) -> _GlyphSamples | None:
    """Return the frames at which `correction` shows a glyph, or None if its text does not fit its ink."""
    outputs = run_orientations(to_polylines([Stroke(points) for points in correction.strokes]))
    if not outputs:
        return None
    output = max(outputs, key=lambda oriented: oriented.weight).output
    probabilities = compute_softmax(output.logits)
    # The ink may spell the text in another way, such as `2,5 Kg` for `2.5 kg`.
    reading = parse_label(correction.text)
    spellings = [
        spelling for spelling in search_spellings(probabilities) if parse_spelling(spelling) == reading
    ]
    classes = encode_spelling(spellings[0] if spellings else to_spelling(correction.text))
    if not classes or min(classes) <= 0:
        return None
    path, log_probability = align_classes(probabilities, classes)
    if log_probability < MIN_LOG_PROBABILITY:
        return None
    is_glyph = path > 0
    return _GlyphSamples(output.embeddings[is_glyph], output.logits[is_glyph, 1:], path[is_glyph] - 1)
