"""The entry point for all exports. The file suffix selects the format."""

from collections.abc import Iterable
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from recognizer.atomic_file import open_atomic
from recognizer.errors import InputError
from recognizer.symbols import Symbol
from sketch.formats.inkml import write_inkml
from sketch.formats.options import DEFAULT_DURATION_S, ProgressCallback, ignore_progress
from sketch.formats.page_ink import build_ink_groups
from sketch.formats.runs import Frames, write_csv
from sketch.formats.sanitization import sanitize_file_stem
from sketch.lesson.file import LESSON_SUFFIX, write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.lesson.paths import find_unused_path
lazy from sketch.formats import still_images
lazy from sketch.formats.animation import write_gif
lazy from sketch.formats.page_results import build_result_shapes
lazy from sketch.render.shapes import Shape

LESSON_SUFFIXES = (".pdf", LESSON_SUFFIX)
PAGE_SUFFIXES = (".png", ".svg", ".inkml", ".gif", ".csv")


class ExportResult(NamedTuple):
    """The file that an export wrote, and the reason if its simulation ended early."""

    path: Path
    stopped: str = ""  # the reason why the simulation ended early, if it did


def export_to_directory(
    output_directory: Path,
    suffix: str,
    lesson: Lesson,
    page_index: int = 0,
    taught_symbols: Iterable[Symbol] = (),
    progress: ProgressCallback = ignore_progress,
    displayed_shapes: list[Shape] | None = None,
    include_working: bool = False,
    sagging_positive: bool = True,
) -> ExportResult:
    """Export as `export` does, to a new file in `output_directory` that is named after `lesson`."""
    stem = sanitize_file_stem(lesson.title)
    if suffix in PAGE_SUFFIXES and len(lesson.pages) > 1:
        stem += f", page {page_index + 1}"
    return export(
        find_unused_path(output_directory, stem, suffix),
        lesson,
        page_index,
        taught_symbols,
        progress,
        as_seen=displayed_shapes,
        include_working=include_working,
        sagging_positive=sagging_positive,
    )


def export(
    path: Path | str,
    lesson: Lesson,
    page_index: int = 0,
    taught: Iterable[Symbol] = (),
    progress: ProgressCallback = ignore_progress,
    seconds: float = DEFAULT_DURATION_S,
    as_seen: list[Shape] | None = None,
    include_working: bool = False,
    sagging_positive: bool = True,
) -> ExportResult:
    """Write `lesson`, or its page at `page_index`, to `path` atomically, in the format of the suffix.

    `taught` supplies the user-defined symbols for a lesson file. `progress` is called with the completed
    fraction. `seconds` is the duration of a CSV or GIF. `as_seen` is the page's shapes as displayed, for
    still images; without it, pages are rendered in their initial pose, with the results that their views
    enable. `include_working` adds each page's worked solution to a PDF. `sagging_positive` is the sign
    convention of beam diagrams.
    """
    path = Path(path)
    suffix, page, stop_reason = validate_suffix(path), get_page(lesson, page_index), ""
    if include_working and suffix != ".pdf":
        raise InputError(f"cannot include the working in {path}: only a .pdf handout holds it")
    if suffix == LESSON_SUFFIX:
        write_lesson(path, lesson, taught)
    elif suffix == ".inkml":
        if not page.strokes:
            raise InputError("there is no ink on the page to export")
        write_inkml(path, build_ink_groups(page))
    elif suffix == ".csv":
        stop_reason = _export_csv(path, Frames(page.mechanism, seconds, progress=progress))
    elif suffix == ".gif":
        stop_reason = _export_gif(path, page, seconds, progress)
    else:
        _export_still_image(path, lesson, page, progress, as_seen, include_working, sagging_positive)
    progress(1.0)
    return ExportResult(path, stop_reason)


def validate_suffix(path: Path) -> str:
    """Return the lower-case suffix of `path`, or raise InputError if it is not an export format."""
    suffixes = (*PAGE_SUFFIXES, *LESSON_SUFFIXES)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot export to {path}: its name must end in one of {', '.join(suffixes)}")
    return path.suffix.lower()


def get_page(lesson: Lesson, page_index: int) -> Page:
    """Return the page of `lesson` at `page_index`, or raise InputError if the index is out of range."""
    if not 0 <= page_index < len(lesson.pages):
        raise InputError(f"there is no page {page_index + 1}: the last is page {len(lesson.pages)}")
    return lesson.pages[page_index]


def _export_csv(path: Path, frames: Frames) -> str:
    with open_atomic(path) as file:
        write_csv(text_file := TextIOWrapper(file, "utf-8", newline=""), frames)
        text_file.detach()
    return frames.stopped


def _export_gif(path: Path, page: Page, duration_s: float, progress: ProgressCallback) -> str:
    with open_atomic(path) as file:
        return write_gif(file, page, duration_s, progress)


def _export_still_image(
    path: Path,
    lesson: Lesson,
    page: Page,
    progress: ProgressCallback,
    displayed_shapes: list[Shape] | None,
    include_working: bool,
    sagging_positive: bool,
) -> None:
    def get_page_shapes(rendered_page: Page) -> list[Shape]:
        return build_result_shapes(
            rendered_page, sagging_positive, displayed_shapes if rendered_page is page else None
        )

    suffix = validate_suffix(path)
    with open_atomic(path) as file:
        if suffix == ".pdf":
            file.write(still_images.render_pdf(lesson, get_page_shapes, progress, include_working))
        else:
            file.write(
                (still_images.render_png if suffix == ".png" else still_images.render_svg)(
                    get_page_shapes(page)
                )
            )
