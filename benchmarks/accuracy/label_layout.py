"""Measure how many textbook figures have no overlapping label on the board, with each overlay on.

Usage: python -m benchmarks.accuracy.label_layout SHARED_DIRECTORY [--seed SEED]
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sketch.workbench.opening import open_loaded_file, read_file
from tests.board_driver import BoardDriver
from tests.label_overlaps import find_overlaps_by_overlay

SIZES_PX = (1024, 768), (3840, 2160)
MIN_CLEAN_FRACTION = 0.95


def has_overlap(board: BoardDriver, path: Path) -> bool:
    """Return whether the figure in the InkML file `path` has an overlap at any of `SIZES_PX`."""
    open_loaded_file(board.workbench, read_file(path))
    board.advance_time(0)
    board.whiteboard.popup = None
    for size_px in SIZES_PX:
        board.board.set_size(size_px)
        if overlaps_by_overlay := find_overlaps_by_overlay(board):
            overlay_name, overlaps = next(iter(overlaps_by_overlay.items()))
            print(f"{path.stem} at {size_px}, {overlay_name}: {overlaps}", flush=True)
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the directory that has bench/textbook.py")
    parser.add_argument("--seed", default="0", help="selects the handwriting")
    args = parser.parse_args()
    with TemporaryDirectory() as directory:
        script = args.shared / "bench" / "textbook.py"
        options = "--write", directory, "--hands", "1", "--seed", args.seed
        subprocess.run([sys.executable, script, *options], check=True)
        board, paths = BoardDriver(), sorted(Path(directory).glob("*.inkml"))
        clean_fraction = 1 - sum(has_overlap(board, path) for path in paths) / len(paths)
    print(f"{clean_fraction:.1%} of {len(paths)} figures have no overlap (target {MIN_CLEAN_FRACTION:.0%})")
    sys.exit(clean_fraction < MIN_CLEAN_FRACTION)


if __name__ == "__main__":
    main()
