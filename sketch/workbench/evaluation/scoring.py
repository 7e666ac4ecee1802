"""Classification of labelled drawings, and error counts per label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recognizer import Library, Match
from recognizer.errors import InputError
from recognizer.geometry import Drawing
from sketch.reading.symbols import read_symbol
from sketch.workbench.evaluation.samples import Sample

REJECTED_LABEL = "(none)"  # displayed when no symbol is predicted


class Prediction(NamedTuple):
    """The recognition result for one sample."""

    sample: Sample
    expected_label: str | None  # None if the label is not in the library, so that rejection is correct
    predicted_label: str | None
    score: float

    @property
    def is_error(self) -> bool:
        """Whether `predicted_label` differs from `expected_label`."""
        return self.predicted_label != self.expected_label


class LabelSummary(NamedTuple):
    """The error counts for the drawings of one label."""

    label: str
    is_symbol: bool
    drawing_count: int
    error_count: int
    confusion_counts: dict[str | None, int]  # most frequent first; None means rejected


class Fold(NamedTuple):
    """One split of the samples into training drawings, by label, and test samples."""

    training_drawings: dict[str, list[Drawing]]
    test_samples: list[Sample]


def evaluate_library(library: Library, samples: Iterable[Sample]) -> Iterator[Prediction]:
    """Yield a prediction for each of `samples`, by `library.method` if set, otherwise by `read_symbol`."""
    for sample in samples:
        if library.method:
            best_match = library.recognize(sample.drawing)
        else:
            best_match = next(iter(read_symbol(library, sample.drawing)), None)
        yield _create_prediction(
            sample, sample.label if sample.label in library.symbols else None, best_match
        )


def build_folds(samples: Sequence[Sample], shot_count: int) -> list[Fold]:
    """Return one fold per writer, trained on `shot_count` drawings per label by the following writers.

    With a single writer, that writer's first drawings are the training set.
    """
    if shot_count < 1:
        raise InputError(f"--shots must be 1 or more, not {shot_count}")
    samples_by_writer: dict[str | None, list[Sample]] = defaultdict(list)
    for sample in samples:
        samples_by_writer[sample.writer].append(sample)
    writer_groups = list(samples_by_writer.values())
    folds = []
    for writer_index, writer_samples in enumerate(writer_groups):
        other_samples = [
            sample
            for writer_group in writer_groups[writer_index + 1 :] + writer_groups[:writer_index]
            for sample in writer_group
        ]
        training_drawings = _select_training_drawings(other_samples or writer_samples, shot_count)
        test_samples = [
            sample
            for sample in writer_samples
            if sample.label in training_drawings and sample.drawing not in training_drawings[sample.label]
        ]
        folds += [Fold(training_drawings, test_samples)] if test_samples else []
    if not folds:
        raise InputError(f"no drawing is left to ask once {shot_count} of each label are taught")
    return folds


def evaluate_few_shot(folds: Iterable[Fold], any_angle: bool, method: str | None) -> Iterator[Prediction]:
    """Yield a prediction for each test sample in `folds`.

    Every test label is in the training set, so the top-ranked symbol is used without rejection.
    """
    for training_drawings, test_samples in folds:
        library = Library(method=method)
        for label, drawings in training_drawings.items():
            library.teach(label, drawings, any_angle=any_angle)
        for sample in test_samples:
            yield _create_prediction(sample, sample.label, next(iter(library.rank(sample.drawing)), None))


def summarize_by_label(predictions: Iterable[Prediction]) -> list[LabelSummary]:
    """Return a summary of `predictions` for each true label, sorted by label."""
    predictions_by_label: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        predictions_by_label[prediction.sample.label].append(prediction)
    summaries = []
    for label, label_predictions in sorted(predictions_by_label.items()):
        confusion_counts = Counter(
            prediction.predicted_label for prediction in label_predictions if prediction.is_error
        )
        summaries.append(
            LabelSummary(
                label,
                label_predictions[0].expected_label is not None,
                len(label_predictions),
                confusion_counts.total(),
                dict(confusion_counts.most_common()),
            )
        )
    return summaries


def _select_training_drawings(samples: Iterable[Sample], shot_count: int) -> dict[str, list[Drawing]]:
    drawings_by_label: dict[str, list[Drawing]] = {}
    for label, _, drawing in samples:
        if len(drawings_by_label.get(label, ())) < shot_count and any(stroke.length for stroke in drawing):
            drawings_by_label.setdefault(label, []).append(drawing)
    return drawings_by_label


def _create_prediction(sample: Sample, expected_label: str | None, best_match: Match | None) -> Prediction:
    return Prediction(
        sample,
        expected_label,
        best_match.name if best_match else None,
        best_match.score if best_match else 0.0,
    )
