"""Kills the board at random times, and reports what was lost.

python -m benchmarks.stress.kills [SCENARIO ...] [--kills COUNT] [--seed SEED]
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tqdm import trange

from tests.lesson.kill_harness import has_whole_slides, kill_board_while_drawing
from tests.lesson.migration_kills import create_large_store, kill_during_migration
from tests.sample_backgrounds import write_slides

MAX_UNSAVED_AGE_S = 0.25
KILLS_PER_STORE = 10
MAX_DRAWING_DELAY_S, MAX_IMPORT_DELAY_S = 1.5, 0.5
SLIDE_COUNT, PHOTO_SIZE_PX = 20, (1200, 800)  # 16 MB
PADDING_ROW_COUNT = 200  # 20 MB


def report_strokes(strokes: list[tuple[float, bool]]) -> bool:
    """Print the losses among `strokes`, each an age and whether it was saved. Return whether they pass."""
    lost_ages_s = [age_s for age_s, is_saved in strokes if not is_saved]
    violation_count = sum(age_s > MAX_UNSAVED_AGE_S for age_s in lost_ages_s)
    print(f"Every store opened. Of {len(strokes)} finished strokes, {len(lost_ages_s)} were lost")
    print(f"The oldest stroke lost had been finished for {1000 * max(lost_ages_s, default=0):.0f} ms")
    print(f"{violation_count} lost that had been finished for more than {1000 * MAX_UNSAVED_AGE_S:.0f} ms")
    return not violation_count


def kill_while_drawing(kill_count: int, rng: random.Random, directory: Path) -> bool:
    strokes: list[tuple[float, bool]] = []
    for run_index in trange(kill_count, disable=None):
        store_directory = directory / str(run_index // KILLS_PER_STORE)
        if run_index % KILLS_PER_STORE == 0:  # one extra kill, during start-up and store creation
            delay_s = rng.uniform(0.2, 0.8)
            kill_board_while_drawing(store_directory, kill_count + run_index, delay_s, from_launch=True)
        strokes += kill_board_while_drawing(store_directory, run_index, rng.uniform(0, MAX_DRAWING_DELAY_S))[
            0
        ]
    return report_strokes(strokes)


def kill_while_importing(kill_count: int, rng: random.Random, directory: Path) -> bool:
    slides_path = write_slides(directory / "slides.pdf", SLIDE_COUNT, PHOTO_SIZE_PX)
    strokes: list[tuple[float, bool]] = []
    imported_count, store_directory = 0, directory / "store"
    for _ in trange(kill_count, disable=None):
        delay_s = MAX_IMPORT_DELAY_S * rng.random() ** 2  # most fall within the write
        new_strokes, lesson = kill_board_while_drawing(store_directory, 0, delay_s, slides_path=slides_path)
        strokes += new_strokes
        imported_count += has_whole_slides(lesson, slides_path, SLIDE_COUNT)
        shutil.rmtree(store_directory)
    print(f"{imported_count} stores had every slide, and {kill_count - imported_count} had none")
    return report_strokes(strokes)


def kill_while_migrating(kill_count: int, rng: random.Random, directory: Path) -> bool:
    original_path = create_large_store(directory / "original.sqlite", PADDING_ROW_COUNT)
    _, duration_s = kill_during_migration(original_path, directory / "complete", None)
    stage_counts: Counter[str] = Counter()
    for _ in trange(kill_count, disable=None):
        stage, _ = kill_during_migration(original_path, directory / "store", rng.uniform(0, 1.2 * duration_s))
        stage_counts[stage] += 1
        shutil.rmtree(directory / "store")
    print("Every store and backup had every row. The kills came:", dict(stage_counts))
    return True


SCENARIOS = {"drawing": kill_while_drawing, "import": kill_while_importing, "migration": kill_while_migrating}


def main(scenario_names: list[str], kill_count: int, seed: int) -> int:
    results = []
    for name in scenario_names:
        print(f"{kill_count} kills during {name}", flush=True)
        with tempfile.TemporaryDirectory() as directory:
            results.append(SCENARIOS[name](kill_count, random.Random(seed), Path(directory)))
    return int(not all(results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", choices=SCENARIOS, help="of %(choices)s")
    parser.add_argument("--kills", type=int, default=100, help="in each scenario")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    sys.exit(main(args.scenarios or list(SCENARIOS), args.kills, args.seed))
