"""Correction of what a label says. `sketch.reading.settle` then binds the new text."""

from dataclasses import replace

import numpy as np

from recognizer.errors import InputError
from sketch.mechanism.annotations import Label
from sketch.mechanism.parts import Mechanism
lazy from recognizer.handwriting import parse_label

MAX_LABEL_LENGTH = 40


def set_label_text(mechanism: Mechanism, source_id: int, text: str) -> Mechanism:
    """Return `mechanism` with the ink of the source `source_id` fixed as the label `text`.

    A value that was typed over the label is removed. Raise InputError if `text` is no label.
    """
    source = next((source for source in mechanism.sources if source.id == source_id and source.strokes), None)
    if source is None:
        raise InputError(f"there is no writing numbered {source_id} on this page")
    reading = parse_label(text) if len(text) <= MAX_LABEL_LENGTH else None
    if reading is None:
        raise InputError(f"“{text[:MAX_LABEL_LENGTH]}” is not a name or a value, such as m = 4 kg")
    label = next((label for label in mechanism.labels if label.source == source_id), None)
    if label is None:
        points = np.vstack([stroke.xy for stroke in source.strokes])
        x, y = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        label = Label(
            mechanism.next_id, text, (x, y), max(1.0, float(np.ptp(points[:, 1]))), source=source_id
        )
        mechanism = replace(mechanism, labels=(*mechanism.labels, label), next_id=label.id + 1)
    corrected = replace(label, text=reading.text, picked=True)
    labels = tuple(corrected if entry is label else entry for entry in mechanism.labels)
    return remove_typed_values(replace(mechanism, labels=labels), label)


def remove_typed_values(mechanism: Mechanism, label: Label) -> Mechanism:
    """Return `mechanism` without the typed values of the part settings that `label` targets."""
    for target in label.targets:
        part = mechanism.parts_by_id.get(target.ids[0]) if len(target.ids) == 1 else None
        if part and target.key in part.typed:
            typed = {key: value for key, value in part.typed.items() if key != target.key}
            mechanism = mechanism.with_parts(replace(part, typed=typed))
    return mechanism
