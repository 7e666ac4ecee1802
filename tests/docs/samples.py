"""The input files that the manual's examples refer to."""

import gzip
import json
import shutil

import numpy as np

from recognizer import Library
from sketch.formats.inkml import InkGroup, write_inkml
from sketch.lesson.file import write_lesson
from sketch.lesson.page import Lesson
from sketch.pen import EventRecorder, PointerEvent
from sketch.workbench.opening import load_example_lessons
from tests.board.teaching.sample_symbols import draw_coil_box, draw_star
from tests.docs.markdown_pages import PROJECT_ROOT
from tests.sketches import draw_spring_mass
from tests.stroke_font import write_label


def write_sample_files(directory):
    for relative_path in ("assets/lessons", "tests/fixtures"):
        shutil.copytree(PROJECT_ROOT / relative_path, directory / relative_path)
    shutil.copy(PROJECT_ROOT / "tests/fixtures/spring-mass.inkml", directory / "sketch.inkml")

    first_pages = {lesson.title: lesson.pages[0] for lesson in load_example_lessons()}
    pages = first_pages["Simple pendulum"], first_pages["Mass on a spring"]
    write_lesson(directory / "lesson.mechboard", Lesson("Vibrations", pages))

    write_inkml(directory / "stars.inkml", [InkGroup(draw_star(seed)) for seed in range(2)])
    write_inkml(directory / "coils.inkml", [InkGroup(draw_coil_box(seed)) for seed in range(2)])
    label_groups = [InkGroup(tuple(write_label(text))) for text in ("k = 2.5 kN/m", "μ_k = 0.3")]
    write_inkml(directory / "labels.inkml", label_groups)
    _write_labelled_ink(directory)
    _write_events(directory / "events.jsonl")


def _write_labelled_ink(directory):
    labelled_groups = [
        InkGroup(tuple(strokes), label)
        for seed in range(5)
        for label, strokes in zip(("ground", "spring", "block"), draw_spring_mass(seed), strict=True)
    ]
    write_inkml(directory / "ink.inkml", labelled_groups)
    with gzip.open(directory / "ink.jsonl.gz", "wt") as file:
        for group in labelled_groups:
            strokes = [np.column_stack([stroke.xy, stroke.t_ms]).tolist() for stroke in group.strokes]
            print(json.dumps({"label": group.label, "strokes": strokes}), file=file)
    library = Library()
    for group in labelled_groups[:3]:
        library.teach(group.label, [group.strokes])
    library.save(directory / "mine.json")


def _write_events(path):
    with EventRecorder(path) as recorder:
        for symbol in draw_spring_mass():
            for stroke in symbol:
                event_types = ["down", *["move"] * (len(stroke) - 2), "up"]
                for t_ms, event_type, xy in zip(
                    stroke.t_ms.tolist(), event_types, stroke.xy.tolist(), strict=True
                ):
                    recorder.write_event(PointerEvent(t_ms, event_type, *xy))
            recorder.write_event(PointerEvent(t_ms + 100, "done"))
