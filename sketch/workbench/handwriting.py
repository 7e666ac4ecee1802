"""The user's corrections of labels, which adapt the recognizer to their glyphs."""

from collections.abc import Iterator
from contextlib import suppress

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.page import Lesson
from sketch.lesson.store import Store
from sketch.workbench.worker import Worker
lazy from recognizer.handwriting import Adaptation

PREFERENCE_NAME = "handwriting"


class HandwritingCorrections:
    """Keeps the corrections in `store`, and gives them to `worker` for its next job."""

    def __init__(self, store: Store | None, worker: Worker) -> None:
        self._store, self._worker = store, worker
        if store and (text := store.get_preference(PREFERENCE_NAME)) and isinstance(text, str):
            with suppress(InputError):  # damaged corrections only cost accuracy
                worker.handwriting_json = Adaptation.from_json(text).to_json()

    def add_correction(self, strokes: tuple[Stroke, ...], text: str) -> None:
        """Record that `strokes` say `text`."""
        self._save_adaptation(self._load_adaptation().add_correction(strokes, text))

    def remove_undone_corrections(self, old_lesson: Lesson, new_lesson: Lesson) -> None:
        """Remove the correction of each label that is picked in `old_lesson` and not in `new_lesson`."""
        if self._worker.handwriting_json:
            for strokes in set(_list_picked_ink(old_lesson)) - set(_list_picked_ink(new_lesson)):
                self._save_adaptation(self._load_adaptation().remove_correction(strokes))

    def _load_adaptation(self) -> Adaptation:
        text = self._worker.handwriting_json
        return Adaptation.from_json(text) if text else Adaptation()

    def _save_adaptation(self, adaptation: Adaptation) -> None:
        self._worker.handwriting_json = adaptation.to_json() if adaptation.corrections else ""
        if self._store:
            self._store.set_preference(PREFERENCE_NAME, self._worker.handwriting_json)


def _list_picked_ink(lesson: Lesson) -> Iterator[tuple[Stroke, ...]]:
    for page in lesson.pages:
        source_ids = {label.source for label in page.mechanism.labels if label.picked}
        yield from (source.strokes for source in page.mechanism.sources if source.id in source_ids)
