"""Tests of `mechboard teach` and `mechboard describe`."""

import json
import sys

import pytest

from recognizer import Library
from sketch.cli import main
from sketch.formats.inkml import InkGroup, write_inkml
from tests.board.teaching.sample_symbols import draw_coil_box, draw_l_shape, draw_star

SPRING_ARGUMENTS = (
    "--name",
    "coil box",
    "--stands-for",
    "spring",
    "--port",
    "start=150,450",
    "--port",
    "end=810, 450",
)


@pytest.fixture
def mechboard(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    write_inkml("springs.inkml", [InkGroup(draw_coil_box(1)), InkGroup(draw_coil_box(2, x=300, y=200))])
    write_inkml(
        "labelled.inkml",
        [InkGroup(draw_star(1), "star"), InkGroup(draw_l_shape(), "ell"), InkGroup(draw_star(2), "star")],
    )
    write_inkml("star.inkml", [InkGroup(draw_star(3))])
    write_inkml("empty.inkml", [])

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["mechboard", *arguments])
        exit_status, (stdout, stderr) = main(), capsys.readouterr()
        assert bool(exit_status) == bool(stderr)
        return stderr or (
            [json.loads(line) for line in stdout.splitlines()] if "--json" in arguments else stdout
        )

    return run_command


def test_labelled_ink_is_taught_by_label_and_then_recognized(mechboard):
    results = mechboard("teach", "labelled.inkml", "--json")
    assert [(line["name"], line["examples"]) for line in results] == [("star", 2), ("ell", 1)]
    assert mechboard("recognize", "star.inkml", "--json")[0]["name"] == "star"


def test_teach_skips_duplicate_examples(mechboard):
    mechboard("teach", "labelled.inkml")
    assert "which has 2 examples" in mechboard("teach", "labelled.inkml")
    assert "which has 3 examples" in mechboard("teach", "star.inkml")


def test_ports_of_first_example_are_transferred_to_other_examples(mechboard):
    mechboard("teach", "springs.inkml", *SPRING_ARGUMENTS, "--any-angle", "--library", "own.json")
    symbol = Library.load("own.json").symbols["coil box"]
    assert symbol.any_angle and symbol.stands_for == "spring"
    assert sorted(symbol.examples[1].ports.values()) == [
        pytest.approx(p, abs=15) for p in [(300, 200), (960, 200)]
    ]
    assert "no symbol called" in mechboard("describe", "--symbol", "coil box")


def test_teach_warns_about_similar_symbol(mechboard):
    mechboard("teach", "labelled.inkml")
    assert "It resembles “star”" in mechboard("teach", "star.inkml", "--name", "sheriff")


def test_describe_prints_sentences_and_constraint_notation(mechboard):
    output = mechboard("describe", "labelled.inkml")
    assert "L1 is joined end to end with L2." in output and "connects: (L1 L2)" in output
    assert "any number of zigzags" in mechboard("describe", "--symbol", "spring")


@pytest.mark.parametrize("method", ["network", "network-ordered", "perceptual"])
def test_why_option_accepts_matching_shape_and_rejects_other(mechboard, method):
    mechboard("teach", "labelled.inkml")
    matching_result, other_result, _ = mechboard(
        "describe", "labelled.inkml", "--why", "star", "--method", method, "--json"
    )
    assert matching_result["standing"] == "accepted" and len(matching_result["pairs"]) == 5
    assert other_result["standing"] == "refused" and other_result["violations"]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["teach", "absent.inkml"], "absent.inkml"),
        (["teach", "empty.inkml"], "no ink"),
        (["teach", "springs.inkml", "--stands-for", "spring"], "attachment points: start, end"),
        (["teach", "springs.inkml", "--stands-for", "sprong"], "no part called"),
        (["teach", "springs.inkml", *SPRING_ARGUMENTS[:-1], "end=nan,3"], "NAME=X,Y"),
        (["teach", "springs.inkml", *SPRING_ARGUMENTS[:-1], "end=150,450"], "in the same place"),
        (["teach", "springs.inkml", *SPRING_ARGUMENTS[:-2]], "exactly these ports"),
        (["teach", "springs.inkml", "--name", "damper", *SPRING_ARGUMENTS[2:]], "built in"),
        (["teach", "labelled.inkml", "--stands-for", "ball"], "one symbol"),
        (["teach", "star.inkml", "--library", "star.inkml"], "not a Mechboard symbol library"),
        (["describe"], "an InkML file or --symbol"),
        (["describe", "star.inkml", "--why", "moon"], "no symbol called"),
    ],
)
def test_invalid_input_prints_one_line_error_and_saves_no_symbol(
    mechboard, user_directory, arguments, expected_message
):
    error = mechboard(*arguments)
    assert expected_message in error and error.count("\n") == 1
    assert not (user_directory / "mechboard.log").exists()
    assert "no symbol called" in mechboard("describe", "--symbol", "springs")
