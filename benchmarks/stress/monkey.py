"""Fuzzes every screen with seeded random pointer events, and reports each exception with its seed.

python -m benchmarks.stress.monkey [--events COUNT] [--first-seed SEED]
"""

import argparse
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tqdm import trange

from tests.board.fuzzer import BoardFuzzer

EVENTS_PER_SEED = 5000


def main(event_count: int, first_seed: int) -> int:
    visit_counts: Counter[str] = Counter()
    sent_count = failure_count = 0
    for seed in trange(first_seed, first_seed + event_count // EVENTS_PER_SEED, disable=None):
        with tempfile.TemporaryDirectory() as directory:
            fuzzer = BoardFuzzer(seed, Path(directory))
            try:
                fuzzer.run_events(EVENTS_PER_SEED)
            except Exception as error:
                print(
                    f"Seed {seed} fails after {fuzzer.event_count} events:",
                    *traceback.format_exception(error),
                )
                failure_count += 1
            visit_counts += fuzzer.visit_counts
            sent_count += fuzzer.event_count
    print(f"{sent_count:,} events raised {failure_count} exceptions.")
    print("Actions on each screen or feature:", dict(visit_counts.most_common()))
    return int(failure_count > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--first-seed", type=int, default=100)
    args = parser.parse_args()
    sys.exit(main(args.events, args.first_seed))
