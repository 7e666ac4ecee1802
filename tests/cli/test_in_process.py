"""Tests of the simulate, export, recognize and transcribe commands, called in the test process."""

import json
from dataclasses import replace

import pytest

from sketch.cli import main
from sketch.formats.export import export
from sketch.formats.inkml import InkGroup, write_inkml
from sketch.lesson.page import Lesson, Page
from tests.lesson.samples import create_sample_lesson
from tests.sketches import draw_spring_mass
from tests.stroke_font import write_label


@pytest.fixture
def mechboard(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("lesson.mechboard", "ink.inkml"):
        export(tmp_path / name, create_sample_lesson())

    def run_command(command_line):
        monkeypatch.setattr("sys.argv", ["mechboard", *command_line.split()])
        return main(), *capsys.readouterr()

    return run_command


def test_simulate_prints_one_row_per_step(mechboard):
    exit_status, stdout, _ = mechboard("simulate lesson.mechboard --seconds 0.5 --rate 10")
    assert exit_status == 0
    assert [row.split(",")[0] for row in stdout.splitlines()] == [
        "time_s",
        "0",
        "0.1",
        "0.2",
        "0.3",
        "0.4",
        "0.5",
    ]


def test_export_converts_inkml_to_pdf(mechboard, tmp_path):
    assert mechboard("export ink.inkml out.pdf")[0] == 0
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_simulate_recognizes_pending_strokes_on_selected_page(mechboard):
    pending_page = Page(pending=tuple(stroke for strokes in draw_spring_mass() for stroke in strokes))
    export("two.mechboard", Lesson(pages=(Page(), pending_page)))
    exit_status, stdout, _ = mechboard("simulate two.mechboard --page 2 --seconds 0.1")
    assert exit_status == 0
    assert "block_y_m" in stdout


def test_recognize_returns_no_symbol_for_note_group(mechboard):
    spring = InkGroup(tuple(draw_spring_mass()[1]))
    write_inkml("noted.inkml", [spring, replace(spring, is_note=True)])
    _, stdout, _ = mechboard("recognize noted.inkml --json")
    assert [json.loads(line)["name"] for line in stdout.splitlines()] == ["spring", None]


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("export ink.inkml ./ink.inkml", "would overwrite"),
        ("export missing.inkml out.png", "missing.inkml"),
        ("export lesson.mechboard out.png --page 0", "no page 0"),
        ("simulate lesson.mechboard --rate 0", "seconds times rate"),
    ],
)
def test_invalid_input_prints_one_error_line(mechboard, command_line, expected_message):
    exit_status, stdout, stderr = mechboard(command_line)
    assert (exit_status, stdout, stderr.count("\n")) == (1, "", 1)
    assert expected_message in stderr


def test_transcribe_prints_one_line_per_group(mechboard):
    write_inkml(
        "labels.inkml", [InkGroup(tuple(write_label("k = 2.5 kN/m"))), InkGroup(draw_spring_mass()[0])]
    )
    exit_status, stdout, _ = mechboard("transcribe labels.inkml --json")
    label, ground = map(json.loads, stdout.splitlines())
    fields = ("text", "name", "number", "unit", "accepted")
    assert exit_status == 0
    assert [label[field] for field in fields] == ["k = 2.5 kN/m", "k", 2.5, "kN/m", True]
    assert [ground[field] for field in fields] == [None, None, None, None, False]
    assert mechboard("transcribe labels.inkml")[1].endswith("\n2: no label\n")
