"""Loaders for the bundled example lessons, and helpers that simulate them."""

from functools import cache

import numpy as np

from sketch.lesson.file import read_lesson
from sketch.mechanism.run import Run
from sketch.resources import ASSET_DIRECTORY

LESSON_PATHS = sorted(path for path in (ASSET_DIRECTORY / "lessons").iterdir() if path.suffix == ".mechboard")


@cache
def load_lesson(lesson_number):
    (path,) = (path for path in LESSON_PATHS if path.name.startswith(f"{lesson_number:02}-"))
    return read_lesson(path)[0]


def load_example(lesson_number, page_number=1):
    return load_lesson(lesson_number).pages[page_number - 1].mechanism


def load_all_examples():
    return {
        page.id: page.mechanism
        for path in LESSON_PATHS
        for page in load_lesson(int(path.name.partition("-")[0])).pages
    }


def find_part_ids(mechanism, kind):
    return [part.id for part in mechanism.parts if part.kind == kind]


def simulate_frames(mechanism, duration_s, step_s=1 / 60):
    run = Run(mechanism)
    return [run.frame, *(run.advance(step_s) for _ in range(round(duration_s / step_s)))]


def extract_series(frames, part_id, key):
    return [frame.time_s for frame in frames], np.array(
        [frame.readings[part_id][key].value for frame in frames]
    )


def simulate_until(mechanism, time_s):
    return Run(mechanism).advance(time_s)
