"""Fuzzes the parsers of labels, typed values, InkML and lessons, under a cap on time and memory.

python -m benchmarks.stress.parsers [TARGET ...] [--seconds SECONDS] [--first-seed SEED]

It needs Unix resource limits. A failure is repeated by its seed, with `--seconds 0`.
"""

import argparse
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path

import psutil

from tests.parser_fuzzer import TARGETS, run_target

MAX_INPUT_CPU_S = 3.0
MAX_ADDED_MEMORY_BYTES = 400_000_000  # of address space, beyond that after the warm-up
WARM_UP_SEEDS = range(20)


class CpuLimitExceeded(BaseException):
    """One input took longer than MAX_INPUT_CPU_S. No handler in the product catches this."""


def raise_cpu_limit(*_: object) -> None:
    raise CpuLimitExceeded


def fuzz_target(target_name: str, first_seed: int, duration_s: float, directory: Path) -> int:
    """Fuzz `target_name` for `duration_s` of CPU time, print the distinct failures, and return a count."""
    failure_counts: Counter[tuple[str, str, int | None]] = Counter()
    accepted_count, max_cpu_s, deadline_s = 0, 0.0, time.process_time() + duration_s
    for seed in count(first_seed):
        start_s = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, MAX_INPUT_CPU_S)
        try:
            accepted_count += run_target(target_name, seed, directory)
        except (Exception, CpuLimitExceeded) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            failure_counts[key := (type(error).__name__, frame.filename, frame.lineno)] += 1
            if failure_counts[key] == 1:
                print(f"{target_name} fails for seed {seed}:", *traceback.format_exception(error, limit=-4))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        max_cpu_s = max(max_cpu_s, time.process_time() - start_s)
        if time.process_time() >= deadline_s:
            break
    print(
        f"{target_name}: {seed - first_seed + 1:,} inputs, {accepted_count:,} accepted, "
        f"{failure_counts.total()} failed; the slowest took {1000 * max_cpu_s:.0f} ms"
    )
    return failure_counts.total()


def main(target_names: list[str], first_seed: int, duration_s: float) -> int:
    with tempfile.TemporaryDirectory() as directory:
        for target_name in target_names:  # loads the libraries, which the caps do not cover
            for seed in WARM_UP_SEEDS:
                run_target(target_name, seed, Path(directory))
        max_bytes = psutil.Process().memory_info().vms + MAX_ADDED_MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, resource.getrlimit(resource.RLIMIT_AS)[1]))
        signal.signal(signal.SIGPROF, raise_cpu_limit)
        failure_counts = [fuzz_target(name, first_seed, duration_s, Path(directory)) for name in target_names]
    return int(any(failure_counts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", metavar="TARGET", nargs="*", choices=TARGETS, help="one of %(choices)s")
    parser.add_argument("--seconds", type=float, default=30.0, help="of CPU time for each target")
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()
    sys.exit(main(args.targets or list(TARGETS), args.first_seed, args.seconds))
