"""Compare the perceptual method with its paper's Figure 11 and section 4.

Usage: python -m benchmarks.accuracy.perceptual
"""

from collections import Counter

from tests.recognizer.perceptual.helpers import (
    FIGURE_11,
    convert_to_paper_vocabulary,
    format_constraints,
    train_figure_3_method,
)
from tests.recognizer.perceptual.variation_study import run_variation_study


def print_report() -> None:
    description = train_figure_3_method().get_description("signal")
    constraints = convert_to_paper_vocabulary(format_constraints(description))
    print(
        f"Figure 3: {description.candidate_count} candidate constraints, "
        f"{len(constraints)} relevant in the paper's vocabulary"
    )
    print(f"  {len(constraints & FIGURE_11)} of Figure 11's {len(FIGURE_11)}")
    print(f"  missing: {sorted(FIGURE_11 - constraints)}")
    print(f"  additional: {sorted(constraints - FIGURE_11)}")
    counts = Counter(
        (is_valid, is_accepted) for _, is_valid, is_accepted in run_variation_study(count_per_label=10)
    )
    print(f"Section 4: {counts[True, True]} accepted of {counts[True, True] + counts[True, False]} valid")
    print(f"  {counts[False, False]} rejected of {counts[False, False] + counts[False, True]} invalid")


if __name__ == "__main__":
    print_report()
