"""Count the real trusses, each read in one Done, that get the expected joints and members.

    python -m benchmarks.accuracy.trusses INK_DIRECTORY

The ink is from Mechanix, Texas A&M. A model labelled the counts from its images, in file order; diagonals
that only cross have no joint.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.accuracy.labelled_ink import Sample, load_dataset
from recognizer import Stroke
from sketch.mechanism.parts import Mechanism
from sketch.reading import read
from sketch.reading.symbols import builtin_library

TARGET_CORRECT_COUNT = 27
SCALES = (0.7, 1, 1.5, 2, 3)  # the originals are 300 to 700 units wide; drawing errors scale too
EXPECTED_JOINT_COUNTS = (
    5, 9, 6, 5, 7, 6, 5, 6, 6, 6, 10, 5, 5, 7, 6, 5, 9, 6, 5, 7, 6, 5, 6, 6, 6, 8, 5, 5, 7, 6,
)  # fmt: skip
EXPECTED_MEMBER_COUNTS = (
    7, 16, 10, 7, 11, 9, 7, 9, 9, 9, 17, 7, 7, 11, 9, 7, 16, 10, 7, 11, 9, 7, 9, 9, 9, 13, 7, 7, 11, 9,
)  # fmt: skip


def is_truss(mechanism: Mechanism) -> bool:
    """Return whether `mechanism` has only rods, each pinned at both ends and nowhere else."""
    pinned_flags = (
        sorted(joint.at for joint in mechanism.get_joints(part.id)) == sorted(part.points)
        for part in mechanism.parts
    )
    return all(part.kind == "rod" for part in mechanism.parts) and all(pinned_flags)


def count_correct(samples: list[Sample], scale: float) -> int:
    library, correct_count = builtin_library(), 0
    for index, (sample, *expected_counts) in enumerate(
        zip(samples, EXPECTED_JOINT_COUNTS, EXPECTED_MEMBER_COUNTS, strict=True)
    ):
        mechanism = read(Mechanism(), [Stroke(s.xy * scale, s.t_ms) for s in sample.drawing], library)
        actual_counts = [len(mechanism.joints), len(mechanism.parts)]
        if actual_counts == expected_counts and is_truss(mechanism):
            correct_count += 1
        else:
            print(f"  truss {index}: {actual_counts} joints and parts, not a truss of {expected_counts}")
    print(f"× {scale:g}: {correct_count} of {len(samples)} trusses correct (target {TARGET_CORRECT_COUNT})")
    return correct_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ink", type=Path)
    samples = load_dataset(parser.parse_args().ink, "trusses")
    return 0 if min([count_correct(samples, scale) for scale in SCALES]) >= TARGET_CORRECT_COUNT else 1


if __name__ == "__main__":
    sys.exit(main())
