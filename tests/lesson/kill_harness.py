"""Kills a board process during drawing and importing. Run as a module, this file is that process."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from sketch.lesson.store import Store

POINTS_PER_STROKE, SAMPLE_INTERVAL_S, STROKE_INTERVAL_S = 12, 0.005, 0.06
STROKES_PER_RUN = 1000
IMPORT_DELAY_S, IMPORT_MARKER = 0.5, b"import\n"


def kill_board_while_drawing(store_directory, run_index, delay_s, from_launch=False, slides_path=None):
    """Kill a board process `delay_s` after its first stroke, or after its launch with `from_launch`.

    With `slides_path`, the board imports that PDF, and the delay starts when its pages are added.
    Returns (age at the kill in seconds, whether it was saved) for each finished stroke,
    and the stored lesson.
    """
    environment = {
        "MECHBOARD_HOME": str(store_directory),
        "SDL_VIDEODRIVER": "dummy",
        "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    }
    with subprocess.Popen(
        [sys.executable, "-m", __spec__.name, str(run_index * STROKES_PER_RUN), *filter(None, [slides_path])],
        cwd=Path(__file__).parents[2],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        lines = [] if from_launch else [process.stdout.readline()]
        while slides_path and lines[-1] not in (IMPORT_MARKER, b""):
            lines.append(process.stdout.readline())
        time.sleep(delay_s)
        assert process.poll() is None, f"the board process exited with returncode={process.returncode}"
        kill_time_s = time.time()
        os.killpg(process.pid, signal.SIGKILL)
        lines += process.stdout.readlines()
    with Store(store_directory) as store:
        lesson = store.open_last_lesson()[0]
        assert store.pop_notices() == []
    strokes = [stroke for page in lesson.pages for stroke in page.strokes]
    saved_endpoints = {
        (*stroke.xy[0].round().tolist(), *stroke.xy[-1].round().tolist()) for stroke in strokes
    }
    rows = [tuple(map(float, line.split())) for line in lines if line != IMPORT_MARKER]
    return [
        (kill_time_s - finish_time_s, tuple(endpoints) in saved_endpoints)
        for finish_time_s, *endpoints in rows
    ], lesson


def has_whole_slides(lesson, slides_path, page_count):
    """Return whether `lesson` has the `page_count` slides of `slides_path`. It must have all or none."""
    backgrounds = [background for page in lesson.pages for background in page.backgrounds]
    assert [background.page_index for background in backgrounds] in ([], list(range(page_count)))
    assert [attachment.data for attachment in lesson.attachments] in ([], [slides_path.read_bytes()])
    return bool(backgrounds)


def write_line(line):
    os.write(sys.stdout.fileno(), line)  # one system call, so that two threads' lines cannot mix


def schedule_import(board, slides_path):
    """Make `board` add the slides after `IMPORT_DELAY_S` of drawing, and then write `IMPORT_MARKER`.

    They are read here, since the worker that usually reads them never touches the store.
    """
    from sketch.formats.backgrounds import read_backgrounds
    from sketch.workbench.backgrounds import add_backgrounds

    backgrounds, update_frame = read_backgrounds(Path(slides_path)), board.update_frame
    import_time_s = time.time() + IMPORT_DELAY_S

    def import_and_update_frame():
        if time.time() > import_time_s:
            board.update_frame = update_frame
            add_backgrounds(board.workbench, backgrounds)
            write_line(IMPORT_MARKER)
        return update_frame()

    board.update_frame = import_and_update_frame


def draw_strokes_forever(stroke_index, board):
    import pygame

    def post_event(event_type, position, **attributes):
        pygame.event.post(
            pygame.Event(
                event_type,
                pos=[
                    value * board.state.metrics.scale
                    for value in board.whiteboard.state.view.map_point(position)
                ],
                **attributes,
            )
        )
        time.sleep(SAMPLE_INTERVAL_S)

    while True:
        # Each stroke has a distinct start point, away from the controls.
        x, y = (
            400 + stroke_index % STROKES_PER_RUN * 7 % 1000,
            100 + stroke_index // STROKES_PER_RUN * 3 % 400,
        )
        points = [(x + 4 * k, y + 2 * k) for k in range(POINTS_PER_STROKE)]
        post_event(pygame.MOUSEBUTTONDOWN, points[0], button=1)
        for point in points[1:]:
            post_event(pygame.MOUSEMOTION, point, buttons=(1, 0, 0))
        write_line(" ".join(map(str, (time.time(), *points[0], *points[-1]))).encode() + b"\n")
        post_event(pygame.MOUSEBUTTONUP, points[-1], button=1)
        time.sleep(STROKE_INTERVAL_S)
        stroke_index += 1


def run_board(first_stroke_index, slides_path=None):
    from sketch.board.loop import EventLoop
    from sketch.cli import main

    original_run = EventLoop.run_until_quit

    def run_with_drawing_thread(loop):
        for screen in loop.board.state.screens[:0:-1]:
            screen.close_screen()
        if slides_path:
            schedule_import(loop.board, slides_path)
        threading.Thread(
            target=draw_strokes_forever, args=(first_stroke_index, loop.board), daemon=True
        ).start()
        original_run(loop)

    EventLoop.run_until_quit = run_with_drawing_thread
    sys.argv[1:] = []
    return main()


if __name__ == "__main__":
    sys.exit(run_board(int(sys.argv[1]), *sys.argv[2:]))
