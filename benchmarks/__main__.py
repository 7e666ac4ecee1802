"""Times every feature at its usual size and at ten times that, and prints the figures as markdown."""

import argparse
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.speed import api
from benchmarks.speed.machine import build_machine_table
from benchmarks.speed.table import Table

AREAS = (*api.AREAS, "recognizing", "commands", "board")
FIGURES_PATH = Path(__file__).parents[1] / "docs" / "figures.md"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "area", metavar="AREA", nargs="?", choices=AREAS, help="one of %(choices)s (default: all)"
    )
    parser.add_argument("word", metavar="WORD", nargs="?", default="", help="only features named with it")
    parser.add_argument("--write", action="store_true", help="also replace the tables in docs/figures.md")
    args = parser.parse_args()
    if args.write and args.word:
        parser.error("--write needs whole tables, so it cannot go with a WORD")
    return args


def generate_tables(areas: tuple[str, ...], name_filter: str) -> Iterator[Table]:
    yield build_machine_table()
    for area in areas:
        if area in api.AREAS:
            yield api.measure_area(area, name_filter)
        else:
            yield from import_module(f"benchmarks.speed.{area}").generate_tables(name_filter)


def main() -> None:
    args = parse_arguments()
    for variable_name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable_name, "1")  # as `sketch.cli.main` does
    missing_markers = []
    for table in generate_tables((args.area,) if args.area else AREAS, args.word):
        print(f"## {table.name}\n\n{table.to_markdown()}\n", flush=True)
        if args.write and not table.replace_in_file(FIGURES_PATH):
            missing_markers.append(table.marker)
    if missing_markers:
        sys.exit(f"{FIGURES_PATH} lacks the markers {', '.join(missing_markers)}")


if __name__ == "__main__":
    main()
