"""`mechboard simulate`: the motion of a mechanism as CSV."""

import argparse
import sys

from recognizer.errors import InputError
from sketch.cli.progress import show_progress_bar
from sketch.formats.options import ignore_progress
from sketch.formats.runs import Frames, write_csv
from sketch.workbench.opening import open_file


def run_command(args: argparse.Namespace) -> int:
    """Print the simulation of page `args.page` of `args.file` as CSV, and return the exit status."""
    mechanism = open_file(args.file, args.page - 1).mechanism
    with show_progress_bar() as progress:
        # On a terminal, the printed rows already indicate progress.
        frames = Frames(
            mechanism, args.seconds, args.rate, ignore_progress if sys.stdout.isatty() else progress
        )
        write_csv(sys.stdout, frames)
    if frames.stopped:
        raise InputError(frames.stopped)
    return 0
