"""End-to-end tests of the commands, each in a subprocess."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TESTS_DIRECTORY = Path(__file__).parents[1]
SPRING_MASS_PATH = TESTS_DIRECTORY / "fixtures" / "spring-mass.inkml"


def run_mechboard(*arguments, **environment):
    command = [sys.executable, TESTS_DIRECTORY.parent / "main.py", *arguments]
    headless_environment = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=headless_environment | environment, timeout=120
    )


def parse_json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_recognize_classifies_each_group():
    records = parse_json_lines(run_mechboard("recognize", SPRING_MASS_PATH, "--json"))
    assert [record["name"] for record in records] == ["ground", "spring", "block"]
    assert all(0.5 <= record["score"] <= 1 for record in records)


def test_solve_reports_each_file_and_fails_for_malformed_file(tmp_path):
    (tmp_path / "torn.inkml").write_text("<ink><trace>")
    result = run_mechboard("solve", tmp_path / "torn.inkml", SPRING_MASS_PATH, "--json")
    error_record, solution_record = parse_json_lines(result)
    assert result.returncode == 1
    assert "torn.inkml" in error_record["error"]
    assert (solution_record["symbols"], solution_record["dof"]) == (["ground", "spring", "block"], 1)
    assert solution_record["modes_rad_s"] == pytest.approx([50**0.5])
    assert solution_record["strokes"][-1] == {"lines": 4, "arcs": 0}


def test_solve_prints_utf8_text_in_any_locale():
    stdout = run_mechboard("solve", SPRING_MASS_PATH, PYTHONIOENCODING="ascii").stdout
    assert "7.071 rad/s" in stdout
    assert "9.81 m/s²" in stdout


@pytest.mark.parametrize("command", [[], ["recognize"], ["solve"], ["replay"]])
def test_missing_file_prints_one_error_line(command, tmp_path):
    result = run_mechboard(*command, tmp_path / "absent.inkml")
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "absent.inkml" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_missing_display_prints_one_error_line(tmp_path):
    result = run_mechboard(XDG_RUNTIME_DIR=str(tmp_path))
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "no display" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "forbidden_modules"),
    [
        (["describe", "--help"], {"numpy"}),
        (["recognize", SPRING_MASS_PATH], {"scipy", "skia", "pygame"}),
        (["simulate", SPRING_MASS_PATH, "--seconds", "0.1"], {"skia", "PIL", "pygame"}),
        (["solve", SPRING_MASS_PATH], {"skia", "PIL", "pygame"}),
    ],
    ids=["help", "recognize", "simulate", "solve"],
)
def test_command_imports_only_required_modules(arguments, forbidden_modules):
    result = run_mechboard(*arguments, PYTHONPROFILEIMPORTTIME="1")
    imported_modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "argparse" in imported_modules
    assert not imported_modules & forbidden_modules


def test_unknown_command_lists_valid_commands():
    result = run_mechboard("slove", SPRING_MASS_PATH)
    assert result.returncode == 2
    assert "'slove'" in result.stderr
    assert "solve" in result.stderr
