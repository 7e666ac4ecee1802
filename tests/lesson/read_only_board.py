"""Run as a module, this uses a board whose store is read-only, and prints what it observed as JSON."""

import json
import os

from sketch.lesson.paths import get_user_directory
from sketch.lesson.store import Store
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand


def observe_board():
    paths = [get_user_directory(), *get_user_directory().rglob("*")]
    observed = {"is_writable": all(os.access(path, os.W_OK) for path in paths)}
    original_bytes = (get_user_directory() / "store.sqlite").read_bytes()
    with Store() as store:
        driver = BoardDriver(store=store)
        observed["start_text"] = driver.get_visible_text()
        observed["titles"] = [entry.title for entry in store.list_lessons()]
        driver.press_buttons("More", "Lessons", "Open")
        observed["opened"] = driver.workbench.lesson.title, driver.get_part_kinds()
        driver.draw_strokes(SimulatedHand().draw_polyline((1200, 300), (1500, 300)))
        observed["is_saved_while_read_only"] = store.flush()
        observed["error_message"] = store.error_message
        observed["is_file_unchanged"] = (get_user_directory() / "store.sqlite").read_bytes() == original_bytes
        for path in paths:
            path.chmod(0o700)
        observed["is_saved_once_writable"] = store.flush()
    return observed


if __name__ == "__main__":
    print(json.dumps(observe_board()))
