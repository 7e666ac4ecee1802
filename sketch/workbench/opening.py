"""Loading of lesson, InkML, PDF and picture files into a workbench."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from recognizer import Stroke
from recognizer.errors import InputError
from recognizer.symbols import Symbol
from sketch.formats.export import get_page
from sketch.formats.inkml import read_inkml
from sketch.formats.page_ink import extract_notes, fit_groups_to_page
from sketch.lesson.backgrounds import Background
from sketch.lesson.file import LESSON_SUFFIX, read_lesson
from sketch.lesson.page import Lesson, Page
from sketch.lesson.store import Store
from sketch.resources import ASSET_DIRECTORY
from sketch.workbench.workbench import Workbench
from sketch.workbench.worker_state import WorkerState
lazy from sketch.formats.backgrounds import read_backgrounds

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
BACKGROUND_SUFFIXES = (".pdf", *PICTURE_SUFFIXES)
SUPPORTED_SUFFIXES = (LESSON_SUFFIX, ".inkml", ".xml", *BACKGROUND_SUFFIXES)


@dataclass(frozen=True)
class LoadedFile:
    """The contents of a file that can be opened."""

    lesson: Lesson
    symbols: Sequence[Symbol] = ()
    unread_strokes: Sequence[Stroke] = ()  # of page 0; they are recognized together, however they are grouped


def read_file(path: Path) -> LoadedFile:
    """Return the contents of `path`: a lesson, PDF or picture according to its suffix, otherwise InkML."""
    if path.suffix.lower() == LESSON_SUFFIX:
        return LoadedFile(*read_lesson(path))
    title = path.stem.encode(errors="replace").decode()  # a file name may contain undecodable bytes
    if path.suffix.lower() in BACKGROUND_SUFFIXES:
        pages = tuple(Page(backgrounds=(background,)) for background in read_backgrounds(path))
        return LoadedFile(Lesson(title, pages))
    ink_groups = fit_groups_to_page(read_inkml(path))
    strokes = tuple(stroke for group in ink_groups if not group.is_note for stroke in group.strokes)
    page = Page(
        pending=strokes,
        notes=tuple(extract_notes(ink_groups)),
    )
    return LoadedFile(Lesson(title, (page,)), unread_strokes=strokes)


def read_file_in_worker(worker_state: WorkerState, path: Path) -> LoadedFile:
    """Return `read_file(path)`. This has the signature of a worker job."""
    return read_file(path)


def read_backgrounds_in_worker(worker_state: WorkerState, path: Path) -> list[Background]:
    """Return `read_backgrounds(path)`. This has the signature of a worker job."""
    return read_backgrounds(path)


@cache
def load_example_lessons() -> tuple[Lesson, ...]:
    """Return the bundled example lessons, in order of file name."""
    directory = ASSET_DIRECTORY / "lessons"
    return tuple(read_lesson(path)[0] for path in sorted(directory.glob(f"*{LESSON_SUFFIX}")))


def open_loaded_file(workbench: Workbench, loaded_file: LoadedFile) -> None:
    """Open `loaded_file` in `workbench`, and queue recognition of its unread strokes.

    A symbol from the file never replaces a user-defined symbol of the same name.
    """
    workbench.open_lesson(loaded_file.lesson)
    taught_names = {symbol.name for symbol in workbench.taught}
    if new_symbols := [symbol for symbol in loaded_file.symbols if symbol.name not in taught_names]:
        workbench.set_taught_symbols([*workbench.taught, *new_symbols])
    workbench.read_pending_strokes(loaded_file.unread_strokes, gesture=loaded_file.lesson.id)


def create_command_workbench() -> Workbench:
    """Return a workbench for commands: it has the user-defined symbols, and no store."""
    workbench = Workbench()
    workbench.worker.taught_symbols = load_taught_symbols()
    return workbench


def load_taught_symbols() -> tuple[Symbol, ...]:
    """Return the user-defined symbols from the default store."""
    with Store() as store:
        return tuple(store.load_symbols())


def finish(workbench: Workbench) -> None:
    """Recognize all pending strokes and wait for the result.

    Raises InputError with the first notice if `workbench` has any.
    """
    workbench.read_pending_strokes()
    workbench.wait_until_idle()
    if workbench.notices:
        notice = workbench.notices[0]
        workbench.notices.clear()
        raise InputError(notice)


def open_file(path: Path | str, page_index: int = 0) -> Workbench:
    """Return a workbench without a store, with `path` open at `page_index` and that page's ink recognized."""
    loaded_file, workbench = read_file(Path(path)), create_command_workbench()
    get_page(loaded_file.lesson, page_index)  # raises InputError if page_index is out of range
    open_loaded_file(workbench, loaded_file)
    workbench.select_page(page_index)
    finish(workbench)
    return workbench
