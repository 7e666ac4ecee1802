"""Benchmarks of saving and opening lessons, and of converting a page to shapes."""

from dataclasses import replace
from functools import cache, partial

from benchmarks.speed.lessons import build_handwritten_lesson, generate_handwriting
from benchmarks.speed.measurement import Benchmark, get_temporary_path
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Lesson, Note, generate_id
from sketch.lesson.store import Store
from sketch.render.page import PageRenderer

PAGE_COUNT, STROKES_PER_PAGE = 5, 200
LESSON_SIZE_LABEL, PAGE_SIZE_LABEL = (
    f"{PAGE_COUNT} pages of {STROKES_PER_PAGE} strokes",
    f"{STROKES_PER_PAGE} strokes",
)


@cache
def _build_lesson(scale):
    return build_handwritten_lesson(PAGE_COUNT * scale, STROKES_PER_PAGE)


@cache
def _get_store():
    return Store(get_temporary_path("store"))


def _save_lesson(lesson):
    _get_store().save_lesson(lesson)
    assert _get_store().flush()
    return lesson


def prepare_file_write(scale, _seed):
    return partial(write_lesson, get_temporary_path("written.mechboard"), _build_lesson(scale))


def prepare_file_read(scale, _seed):
    write_lesson(path := get_temporary_path("read.mechboard"), _build_lesson(scale))
    return partial(read_lesson, path)


def prepare_store_save(scale, _seed):
    return partial(_save_lesson, replace(_build_lesson(scale), id=generate_id()))


def prepare_store_open(scale, seed):
    return partial(_get_store().open_lesson, prepare_store_save(scale, seed)().id)


def prepare_stroke_save(scale, seed):
    (page,) = build_handwritten_lesson(1, STROKES_PER_PAGE * scale, seed).pages
    lesson = _save_lesson(Lesson(pages=(page,)))
    notes = (*page.notes, Note(generate_handwriting(1, seed)[0]))
    return partial(_save_lesson, replace(lesson, pages=(replace(page, notes=notes),)))


def prepare_page_shapes(scale, seed):
    (page,) = build_handwritten_lesson(1, STROKES_PER_PAGE * scale, seed).pages
    return lambda: PageRenderer(page).build_shapes()


BENCHMARKS = [
    Benchmark("Write a lesson file", LESSON_SIZE_LABEL, prepare_file_write),
    Benchmark("Read a lesson file", LESSON_SIZE_LABEL, prepare_file_read),
    Benchmark("Put a lesson in the store", LESSON_SIZE_LABEL, prepare_store_save),
    Benchmark("Open it from the store", LESSON_SIZE_LABEL, prepare_store_open),
    Benchmark("Save one more stroke", f"a page of {PAGE_SIZE_LABEL}", prepare_stroke_save),
    Benchmark("A page as shapes", PAGE_SIZE_LABEL, prepare_page_shapes),
]
