"""`mechboard`: the whiteboard."""

import argparse
from contextlib import ExitStack

from sketch.board import gc_tuning
from sketch.board.board import Board
from sketch.board.loop import EventLoop
from sketch.board.preferences import Preferences
from sketch.board.screens.kiosk import enter_kiosk_mode
from sketch.board.window import Window, open_display
from sketch.lesson.store import Store
from sketch.pen import EventRecorder
from sketch.workbench import Workbench
from sketch.workbench.opening import open_loaded_file, read_file


def run_command(args: argparse.Namespace) -> int:
    """Run the whiteboard on `args.file`, or on the last lesson, until the user quits.

    Return the exit status.
    """
    gc_tuning.enable_incremental_collection()
    gc_tuning.limit_retained_memory()
    loaded_file = read_file(args.file) if args.file else None
    open_display()
    with ExitStack() as stack:
        recorder = stack.enter_context(EventRecorder(args.record)) if args.record else None
        store = Store()
        workbench = Workbench(store, processes=True)
        stack.callback(workbench.close)
        if loaded_file:
            open_loaded_file(workbench, loaded_file)
        else:
            workbench.open_lesson(*store.open_last_lesson())
        preferences = Preferences.from_data(store.get_preference("board"))
        window = Window(args.windowed, preferences.monitor)
        board = Board(workbench, window.size_px, preferences, recorder)
        if args.kiosk:
            enter_kiosk_mode(board.state, code="")
        if not board.state.preferences.toured and workbench.lesson.is_blank and not recorder:
            board.start_tour()
        EventLoop(board, window).run_until_quit()
        if not store.flush():
            raise OSError(f"the last changes are not saved: {store.error_message}")
    return 0
