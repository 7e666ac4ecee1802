"""Measure the label recognizer on writers that it was not trained on, and print the tables as markdown.

INK holds values.jsonl.gz (whole strings), glyphs.jsonl.gz (single characters) and engineering.jsonl.gz.
Writers are divided into two halves by a hash of their names. Only the first half may be used for tuning.
"""

import argparse
import cmath
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.fitting.handwriting.glyphs import Glyph, GlyphSet, read_rows, to_glyph
from benchmarks.fitting.handwriting.synthesis import synthesize_text
from benchmarks.fitting.handwriting.texts import sample_label
from recognizer import Stroke
from recognizer.handwriting import Adaptation, LabelReading, Transcription, parse_label, transcribe

type Label = tuple[LabelReading, list[Stroke]]

HALVES = ("tuning", "held-out")
SYNTHESIZED_COUNT = 600
MIN_CHARACTER_COUNT = 62  # of a writer for whom adaptation is measured: all digits and Latin letters


def get_half(writer: str) -> str:
    return HALVES[zlib.crc32(writer.encode()) % 2]


def read_half(path: Path, half: str) -> list[dict]:
    return [row for row in read_rows(path) if get_half(row["writer"]) == half]


def to_strokes(glyph: Glyph, angle_rad: float = 0) -> list[Stroke]:
    return [Stroke((stroke * cmath.rect(40, angle_rad)).view(float).reshape(-1, 2)) for stroke in glyph]


def load_real_labels(
    ink_directory: Path, half: str, sample_angle: Callable[[], float] = float
) -> list[Label]:
    rows = read_half(ink_directory / "values.jsonl.gz", half)
    return [(parse_label(row["label"]), to_strokes(to_glyph(row), sample_angle())) for row in rows]


def synthesize_labels(glyphs: GlyphSet, count: int, rng: Random) -> list[Label]:
    labels = []
    while len(labels) < count:
        text = sample_label(rng)
        if reading := parse_label(text):
            labels.append((reading, to_strokes(synthesize_text(text, glyphs, rng))))
    return labels


def is_value_correct(expected: LabelReading, transcription: Transcription) -> bool:
    return any(best.value_key == expected.value_key for best in transcription.readings[:1])


def print_label_row(title: str, labels: list[Label]) -> None:
    outcomes, durations_ms = [], []
    for expected, strokes in labels:
        start_time = time.process_time()
        transcription = transcribe(strokes)
        durations_ms.append(1000 * (time.process_time() - start_time))
        is_exact = [reading.text for reading in transcription.readings[:1]] == [expected.text]
        is_listed = any(reading.value_key == expected.value_key for reading in transcription.readings[:3])
        outcomes.append(
            (is_value_correct(expected, transcription), is_listed, is_exact, transcription.is_accepted)
        )
    is_correct, _, _, is_accepted = np.array(outcomes).T
    percentages = " | ".join(f"{fraction:.1%}" for fraction in np.mean(outcomes, axis=0))
    errors = f"{(is_accepted & ~is_correct).sum()} of {is_accepted.sum()}"
    print(f"| {title} | {len(labels)} | {percentages} | {errors} | {np.percentile(durations_ms, 95):.1f} |")


def measure_adaptation(rows: list[dict]) -> tuple[int, int, int]:
    """Return the number of queries, and of misreadings without and with each writer's corrections.

    A writer's first sample of each digit and letter is corrected if it is misread. The second is a query.
    """
    query_count, error_counts = 0, [0, 0]
    for characters in GlyphSet(rows).by_writer.values():
        repeated = {key: samples for key, samples in characters.items() if key.isalnum() and len(samples) > 1}
        if len(repeated) < MIN_CHARACTER_COUNT:
            continue
        adaptation = Adaptation()
        for character, samples in repeated.items():
            if not is_read_exactly(character, to_strokes(samples[0]), None):
                adaptation = adaptation.add_correction(to_strokes(samples[0]), character)
        query_count += len(repeated)
        for character, samples in repeated.items():
            for index, option in enumerate([None, adaptation]):
                error_counts[index] += not is_read_exactly(character, to_strokes(samples[1]), option)
    return query_count, *error_counts


def is_read_exactly(expected_text: str, strokes: list[Stroke], adaptation: Adaptation | None) -> bool:
    return [reading.text for reading in transcribe(strokes, adaptation).readings[:1]] == [expected_text]


def print_report(ink_directory: Path, half: str) -> None:
    rng = Random(0)
    glyph_rows = read_half(ink_directory / "glyphs.jsonl.gz", half)
    # One half has too few writers of these characters, so both halves share them.
    glyph_rows += [row for row in read_rows(ink_directory / "glyphs.jsonl.gz") if row["label"] in "ωτ"]
    synthesized = synthesize_labels(GlyphSet(glyph_rows), SYNTHESIZED_COUNT, rng)
    print(f"| Ink ({half}) | Labels | Value | In top 3 | Whole text | Accepted | Of those, wrong | p95 ms |")
    print("|---" * 8 + "|")
    print_label_row("Real strings", load_real_labels(ink_directory, half))
    print_label_row(
        "Real strings, rotated up to 60°",
        load_real_labels(ink_directory, half, lambda: rng.uniform(-1.05, 1.05)),
    )
    print_label_row("Synthesized values", [label for label in synthesized if label[0].number is not None])
    print_label_row(
        "Synthesized names and words", [label for label in synthesized if label[0].number is None]
    )
    drawings = [
        transcribe(to_strokes(to_glyph(row)))
        for row in read_half(ink_directory / "engineering.jsonl.gz", half)[::3]
    ]
    declined_count = sum(not drawing.readings for drawing in drawings)
    accepted_count = sum(
        drawing.is_accepted and drawing.readings[0].number is not None for drawing in drawings
    )
    print(
        f"\nOf {len(drawings)} symbols, {declined_count} are declined and {accepted_count} accepted values."
    )
    print(
        "Of {} characters, {} are misread without corrections and {} with them.".format(
            *measure_adaptation(glyph_rows)
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ink", metavar="INK", type=Path)
    parser.add_argument("half", choices=HALVES)
    args = parser.parse_args()
    print_report(args.ink, args.half)
