"""Seeded sketches as strokes, pointer events and lessons. Scale 1 is a typical page of three mechanisms."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from recognizer import Stroke
from sketch.formats.inkml import InkGroup
from sketch.lesson.page import Lesson, Page, generate_id
from sketch.pen import PointerEvent
from sketch.workbench import Workbench
from tests.sketches import draw_loaded_beam, draw_pendulum, draw_spring_mass

TYPICAL_SKETCH_SIZE = "3 mechanisms"
MECHANISM_X_OFFSETS = ((draw_spring_mass, -660), (draw_pendulum, -330), (draw_loaded_beam, 400))
PAGE_WIDTH, ROW_HEIGHT, PAGE_COLUMN_COUNT = 1920, 700, 3
PAUSE_MS = 200.0


def generate_sketch(scale: int, seed: int) -> list[InkGroup]:
    """Return one stroke group per Done for `scale` pages. Each mechanism has its own random seed."""
    groups = []
    for copy_index in range(scale):
        row, column = divmod(copy_index, PAGE_COLUMN_COUNT)
        for draw_mechanism, x_offset in MECHANISM_X_OFFSETS:
            offset = x_offset + PAGE_WIDTH * column, ROW_HEIGHT * row
            for strokes in draw_mechanism(1000 * (seed + 1) + len(groups)):
                start_ms = 60_000 * len(groups)
                groups.append(InkGroup(tuple(Stroke(s.xy + offset, s.t_ms + start_ms) for s in strokes)))
    return groups


def generate_labelled_groups(example_count: int, seed: int) -> list[InkGroup]:
    """Return `example_count` labelled drawings each of a ground, a spring and a block."""
    return [
        InkGroup(tuple(strokes), label)
        for example_index in range(example_count)
        for strokes, label in zip(
            draw_spring_mass(1000 * seed + example_index), ("ground", "spring", "block"), strict=True
        )
    ]


def generate_events(drawings: Iterable[Iterable[Stroke]]) -> Iterator[PointerEvent]:
    """Yield the events of `drawings` with their original timing.

    A pause of `PAUSE_MS` follows each stroke, and a Done event follows each drawing.
    """
    clock_ms = 0.0
    for drawing in drawings:
        for stroke in drawing:
            times_ms = (stroke.t_ms - stroke.t_ms[0] + clock_ms).tolist()
            for sample_index, (t_ms, (x, y)) in enumerate(zip(times_ms, stroke.xy.tolist(), strict=True)):
                yield PointerEvent(t_ms, "move" if sample_index else "down", x, y)
            yield PointerEvent(t_ms, "up", x, y)
            clock_ms = max(times_ms) + PAUSE_MS
        yield PointerEvent(clock_ms, "done")


@cache
def _recognize_page(scale: int) -> Page:
    workbench = Workbench()
    for group in generate_sketch(scale, 0):
        workbench.draw(*group.strokes)
        workbench.read_pending_strokes()
        workbench.wait_until_idle()
    return workbench.page


def build_lesson(scale: int = 1, page_count: int = 1) -> Lesson:
    """Return a lesson of `page_count` pages, each with the recognized sketch of `scale`."""
    return Lesson(
        "Benchmark", tuple(replace(_recognize_page(scale), id=generate_id()) for _ in range(page_count))
    )
