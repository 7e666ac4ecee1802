import gzip
import json

import numpy as np
import pytest
from PIL import Image

from sketch.cli import evaluate
from sketch.cli.arguments import parse_arguments
from sketch.formats.inkml import InkGroup, write_inkml
from sketch.workbench.evaluation.samples import Sample, read_samples
from sketch.workbench.evaluation.scoring import build_folds
from tests.recognizer.library.helpers import draw_figure, train_library


def format_sample_line(label, figure, seed, writer=None):
    strokes = [np.c_[stroke.xy, stroke.t_ms].round(1).tolist() for stroke in draw_figure(figure, seed)]
    return json.dumps({"label": label, "writer": writer, "strokes": strokes})


@pytest.fixture
def evaluate_command(capsys):
    def run_evaluate(*arguments):
        assert evaluate.run_command(parse_arguments(["evaluate", *map(str, arguments)])) == 0
        return capsys.readouterr().out

    return run_evaluate


@pytest.fixture
def ink_path(tmp_path):
    """A JSONL file with two writers, whose last drawing is a ring labelled as a box."""
    rows = [
        format_sample_line(name, name, seed, f"writer {seed}")
        for seed in (1, 2)
        for name in ("box", "ring", "E")
    ]
    path = tmp_path / "ink.jsonl"
    path.write_text("\n".join([*rows, format_sample_line("box", "ring", 3, "writer 2")]))
    return path


def test_few_shot_evaluation_counts_mislabelled_drawing(evaluate_command, ink_path):
    report = json.loads(evaluate_command(ink_path, "--shots", 1, "--json"))
    assert (report["drawings"], report["wrong"]) == (7, 1)
    assert report["labels"]["box"]["mistaken_for"] == [{"name": "ring", "count": 1}]


def test_unknown_label_is_correct_when_declined(evaluate_command, ink_path, tmp_path):
    train_library("box", "ring").save(tmp_path / "shapes.json")
    table = evaluate_command(ink_path, "--library", tmp_path / "shapes.json")
    assert table.splitlines()[1].split() == ["E", "*", "2", "0", "0.0%"]
    assert "ring ×1" in table


def test_inkml_is_scored_against_builtin_symbols(evaluate_command, tmp_path):
    groups = [InkGroup(tuple(draw_figure("zigzag")), "spring"), InkGroup(tuple(draw_figure("ring")), "block")]
    write_inkml(tmp_path / "ink.inkml", [*groups, InkGroup(tuple(draw_figure("bar")))])
    labels = json.loads(evaluate_command(tmp_path / "ink.inkml", "--json"))["labels"]
    assert {label: row["wrong"] for label, row in labels.items()} == {"block": 1, "spring": 0}


def test_report_images_mark_errors_in_red(evaluate_command, ink_path, tmp_path):
    evaluate_command(ink_path, "--shots", 1, "--out", tmp_path / "new" / "directory")
    for name in ("confusion.png", "failures.png"):
        pixels = np.asarray(Image.open(tmp_path / "new" / "directory" / name).convert("RGB"), int)
        assert (pixels[..., 0] - pixels[..., 2] > 40).sum() > 30


def test_training_and_test_writers_are_disjoint(ink_path):
    samples = read_samples(ink_path)
    writer_by_drawing = {id(sample.drawing): sample.writer for sample in samples}
    for fold in build_folds(samples, 2):
        training_writers = {
            writer_by_drawing[id(drawing)]
            for drawings in fold.training_drawings.values()
            for drawing in drawings
        }
        assert training_writers.isdisjoint(sample.writer for sample in fold.test_samples)


def test_single_writer_trains_on_first_drawings_and_tests_on_remainder():
    samples = [Sample("box", None, draw_figure("box", seed)) for seed in range(5)]
    (fold,) = build_folds(samples, 2)
    assert fold.test_samples == samples[2:]
    with pytest.raises(ValueError, match="no drawing is left"):
        build_folds(samples, 5)


def test_gzip_bom_and_crlf_do_not_change_samples(ink_path, tmp_path):
    windows_text = "\ufeff" + ink_path.read_text().replace("\n", "\r\n\r\n")
    (tmp_path / "INK.JSONL.GZ").write_bytes(gzip.compress(windows_text.encode()))
    for expected, actual in zip(read_samples(ink_path), read_samples(tmp_path / "INK.JSONL.GZ"), strict=True):
        assert expected[:2] == actual[:2]
        assert np.array_equal(expected.drawing[0].xy, actual.drawing[0].xy)


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("a.jsonl", '{"label": "a", "strokes": []}\n{"label": "b"}', "line 2 is not"),
        ("a.jsonl", '{"label": "a", "strokes": [[1, 2]]}', "line 1 is not"),
        ("a.jsonl", '{"label": null, "strokes": []}', "line 1 has no label"),
        ("a.jsonl", "[1]", "line 1 is not"),
        ("a.jsonl.gz", "plain text", "not gzipped"),
        ("a.inkml", "<ink><trace>0 0, 5 5</trace></ink>", "no labelled ink"),
    ],
)
def test_invalid_file_error_names_file_and_cause(tmp_path, name, content, expected_message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=f"{name}.*{expected_message}"):
        read_samples(tmp_path / name)


@pytest.mark.parametrize("arguments", [["--shots", 0], ["--any-angle"], ["--shots", 1, "--library", "x"]])
def test_invalid_option_combinations_raise_value_error(evaluate_command, ink_path, arguments):
    with pytest.raises(ValueError, match="--shots"):
        evaluate_command(ink_path, *arguments)
