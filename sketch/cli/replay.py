"""`mechboard replay`: replays recorded pointer events through the board's code."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from sketch.cli.solve import format_solution
from sketch.lesson.store import Store
from sketch.mechanism.parts import PAGE_SIZE
from sketch.pen import Action, Ended, Pen, PointerEvent, read_events
from sketch.workbench import Workbench
from sketch.workbench.opening import create_command_workbench, finish, load_taught_symbols
lazy from sketch.board.board import Board
lazy from sketch.board.preferences import Preferences

FRAME_MS = 1000 / 60


def run_command(args: argparse.Namespace) -> int:
    """Replay `args.events`, print the solution of the resulting page, and return the exit status."""
    events = read_events(args.events)
    first_event = next(events)
    if first_event.preferences is None:
        _replay_through_pen(chain([first_event], events), workbench := create_command_workbench())
    else:
        with _open_temporary_workbench() as workbench:
            _replay_through_board(first_event, events, workbench)
    strokes = sorted(workbench.page.strokes, key=lambda stroke: 0 if stroke.t_ms is None else stroke.t_ms[0])
    print(format_solution(workbench.mechanism, strokes, args.json))
    return 0


@contextmanager
def _open_temporary_workbench() -> Iterator[Workbench]:
    """Yield a workbench whose store and exports are in a temporary directory.

    Some controls require a store.
    """
    with TemporaryDirectory() as directory, Store(Path(directory)) as store:
        workbench = Workbench(store)
        workbench.export_directory = Path(directory)
        workbench.set_taught_symbols(load_taught_symbols())
        yield workbench


def _replay_through_pen(events: Iterable[PointerEvent], workbench: Workbench) -> None:
    """Replay `events` that have no screen header: there are no controls, so every contact draws."""
    pen = Pen()

    def draw_finished_strokes(actions: list[Action]) -> None:
        if strokes := [
            action.stroke for action in actions if isinstance(action, Ended) and not action.is_eraser
        ]:
            workbench.draw(*strokes)

    for event in events:
        draw_finished_strokes(pen.feed(event))
        if event.type == "done":
            workbench.read_pending_strokes()
            workbench.wait_until_idle()
    draw_finished_strokes(pen.flush())
    finish(workbench)


def _replay_through_board(
    screen_event: PointerEvent, events: Iterable[PointerEvent], workbench: Workbench
) -> None:
    """Replay `events` on a headless board at its normal frame rate, including taps on controls and keys."""
    board = Board(
        workbench, screen_event.screen or PAGE_SIZE, Preferences.from_data(screen_event.preferences)
    )
    last_frame_ms = screen_event.t_ms
    for event in events:
        board.poll_updates(event.t_ms)
        if board.state.needs_layout or abs(event.t_ms - last_frame_ms) >= FRAME_MS:
            last_frame_ms = event.t_ms
            board.update_frame()
        if event.type == "screen":
            board.set_size(event.screen or board.state.metrics.size_px)
        elif event.type == "done":
            board.whiteboard.state.recognition.recognize_pending_ink()
        else:
            x, y = board.whiteboard.state.view.map_point((event.x, event.y))
            board.handle_event(replace(event, x=x, y=y))
        if workbench.is_busy:
            workbench.wait_until_idle()
            board.state.invalidate_layout()
    board.dispatcher.flush_contacts()
    workbench.wait_until_idle()
    workbench.notices.clear()  # the board displayed these and continued
    finish(workbench)
