"""Measure the stroke role classifier on real ink, and on generated pages in other writers' glyphs.

Usage: python -m benchmarks.accuracy.roles INK_DIRECTORY
"""

from pathlib import Path

import numpy as np

from benchmarks.accuracy.labelled_ink import load_dataset, parse_ink_directory
from benchmarks.fitting.roles.canvas import TEXT
from benchmarks.fitting.roles.pages import generate_page
from benchmarks.fitting.roles.writing import load_glyphs
from recognizer import Stroke
from recognizer.geometry import Drawing
from recognizer.roles import classify_strokes

CAPITAL_HEIGHT = 60  # of the set `writing`
PAGE_SCALES = 0.5, 1, 2
GENERATED_PAGE_COUNT = 500
# The labels of each set that are mechanical drawings, rather than letters or signs.
DRAWING_LABELS = {
    "engineering": {
        "arrow", "beam", "cantilever", "dashpot", "ground", "link", "moment", "piston", "pivot", "pulley",
        "spring", "square", "triangle",
    },
    "statics": {"curved_arrow", "straight_arrow", "square"},
    "circuits": {"Resistor"},
    "trusses": {"truss"},
}  # fmt: skip


def get_text_indices(drawing: Drawing) -> set[int]:
    return {index for label in classify_strokes(drawing).labels for index in label}


def report_writing(ink_directory: Path) -> None:
    samples = load_dataset(ink_directory, "writing")
    for scale in PAGE_SCALES:
        largest_sizes = []
        for sample in samples:
            text_indices = get_text_indices([Stroke(stroke.xy * scale) for stroke in sample.drawing])
            sizes = [np.ptp(stroke.xy, axis=0).max() for stroke in sample.drawing]
            largest_sizes.append(
                max((size for index, size in enumerate(sizes) if index not in text_indices), default=-1)
            )
        print(
            f"writing, capitals of {CAPITAL_HEIGHT * scale:.0f}: of {len(samples)} pages, "
            f"{sum(size >= 0 for size in largest_sizes)} have a stroke called drawing, and "
            f"{sum(size > CAPITAL_HEIGHT / 2 for size in largest_sizes)} one larger than half a capital"
        )


def report_drawings(ink_directory: Path) -> None:
    for name, labels in DRAWING_LABELS.items():
        drawings = [sample.drawing for sample in load_dataset(ink_directory, name) if sample.label in labels]
        error_count = sum(bool(get_text_indices(drawing)) for drawing in drawings)
        print(f"{name}: {error_count} of {len(drawings)} drawings have a stroke called text")


def report_generated_pages(ink_directory: Path) -> None:
    glyphs, role_matches, text_matches = load_glyphs(ink_directory / "glyphs.jsonl.gz"), [], []
    for index in range(GENERATED_PAGE_COUNT):
        page = generate_page(10**9 + index, glyphs)  # beyond the training seeds
        strokes = [Stroke(np.c_[stroke.points.real, stroke.points.imag]) for stroke in page]
        actual, expected = (
            classify_strokes(strokes).probabilities.argmax(axis=1),
            np.array([stroke.role for stroke in page]),
        )
        role_matches += list(actual == expected)
        text_matches += list((actual == TEXT) == (expected == TEXT))
    print(
        f"generated pages: of {len(role_matches)} strokes, {np.mean(role_matches):.1%} get the correct role, "
        f"and {np.mean(text_matches):.1%} are correctly text or drawing"
    )


if __name__ == "__main__":
    directory = parse_ink_directory(__doc__)
    for report in report_writing, report_drawings, report_generated_pages:
        report(directory)
