"""Kiosk mode: students draw on a copy of the lesson, and cannot quit or change saved data."""

import re
from dataclasses import replace
from functools import partial
from itertools import count

from recognizer.errors import InputError
from sketch.board.screens.keypad import KeypadScreen
from sketch.board.toolkit.context import BoardContext
from sketch.lesson.page import generate_id

COPY_SUFFIX_PATTERN = re.compile(r" \(class copy( \d+)?\)$")
MIN_CODE_LENGTH = 3


def enter_kiosk_mode(board: BoardContext, code: str) -> None:
    """Switch `board` to a copy of its lesson, locked by `code`.

    An empty `code` disables the on-screen exit.
    """
    workbench = board.workbench
    workbench.wait_until_idle()
    lesson, store = workbench.lesson, workbench.store
    title = _choose_copy_title(
        lesson.title, {entry.title for entry in store.list_lessons()} if store else set()
    )
    class_copy = store.copy_lesson(lesson, title) if store else replace(lesson, title=title, id=generate_id())
    workbench.open_lesson(class_copy, workbench.page_index)
    board.kiosk_code = code


def prompt_for_lock_code(board: BoardContext) -> None:
    """Open a keypad that sets a code and enters kiosk mode."""
    board.open_screen(
        KeypadScreen(board, "Choose a code for leaving kiosk mode", partial(_submit_lock_code, board))
    )


def prompt_for_unlock_code(board: BoardContext) -> None:
    """Open a keypad that leaves kiosk mode on the correct code."""
    board.open_screen(
        KeypadScreen(board, "The code for leaving kiosk mode", partial(_submit_unlock_code, board))
    )


def _choose_copy_title(title: str, used_titles: set[str]) -> str:
    """Return `title` with the first suffix "(class copy)", "(class copy 2)", ... not in `used_titles`."""
    stem = COPY_SUFFIX_PATTERN.sub("", title)
    candidates = (f"{stem} (class copy{f' {number}' if number > 1 else ''})" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in used_titles)


def _submit_lock_code(board: BoardContext, code: str) -> None:
    if len(code) < MIN_CODE_LENGTH:
        raise InputError(f"The code needs at least {MIN_CODE_LENGTH} digits")
    enter_kiosk_mode(board, code)
    board.show_notice("Kiosk mode is on. Students work on a copy of this lesson.")


def _submit_unlock_code(board: BoardContext, code: str) -> None:
    if code != board.kiosk_code:
        raise InputError("That is not the code")
    board.kiosk_code = None
