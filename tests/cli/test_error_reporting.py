"""Tests that commands report bad input by its cause, and log every other exception."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from recognizer.errors import InputError
from sketch.cli import main
from sketch.workbench.worker_state import WorkerState

SPRING_MASS_PATH = Path(__file__).parents[1] / "fixtures" / "spring-mass.inkml"
SAMPLE_LINE = '{"label": "rod", "strokes": [[[0, 0], [300, 0]]]}\n'


@pytest.fixture
def mechboard(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["mechboard", *map(str, arguments)])
        return main(), *capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("error", "is_internal"),
    [(InputError("the cause"), False), (OSError("the cause"), False), (ValueError("the cause"), True)],
)
@pytest.mark.parametrize(
    ("owner", "function_name"), [(WorkerState, "read_strokes"), (Path, "stat")], ids=["job", "command"]
)
def test_only_input_and_os_errors_are_shown_and_others_are_logged(
    mechboard, monkeypatch, user_directory, error, is_internal, owner, function_name
):
    def raise_error(*_, **__):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(owner, function_name, raise_error)
        exit_status, _, stderr = mechboard("simulate", SPRING_MASS_PATH)
    log_path = user_directory / "mechboard.log"
    assert exit_status == 1
    assert ("Something went wrong" in stderr, "the cause" in stderr) == (is_internal, not is_internal)
    assert log_path.exists() == is_internal
    if is_internal:
        assert "ValueError: the cause" in log_path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "file_name", "content", "expected_message"),
    [
        ("solve", "a.inkml", b'<?xml version="1.0" encoding="shift_jis"?><ink/>', "declared encoding"),
        ("evaluate", "a.jsonl", b'{"label": "ressort \xe0 boudin"}', "byte 20 is not utf-8"),
        ("evaluate", "a.jsonl", SAMPLE_LINE.replace("rod", r"\ud800").encode(), "line 1 is not"),
        ("replay", "a.jsonl", b'{"t_ms": %s}\n' % (b"9" * 5000), "line 1 is not a JSON event"),
    ],
    ids=["xml encoding", "text encoding", "lone surrogate", "long integer"],
)
def test_damaged_file_error_names_file_and_cause(mechboard, command, file_name, content, expected_message):
    Path(file_name).write_bytes(content)
    exit_status, _, stderr = mechboard(command, file_name)
    assert exit_status == 1
    assert file_name in stderr
    assert expected_message in stderr


def test_undecodable_symbol_name_is_rejected(mechboard):
    assert "not valid Unicode" in mechboard("teach", SPRING_MASS_PATH, "--name", "caf\udce9")[2]


def test_utf16_json_lines_are_read(mechboard):
    Path("a.jsonl").write_text(SAMPLE_LINE, "utf-16")
    assert json.loads(mechboard("evaluate", "a.jsonl", "--json")[1])["drawings"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems require Unicode file names")
def test_file_with_undecodable_name_is_solved_and_exported(mechboard):
    path = shutil.copy(SPRING_MASS_PATH, "caf\udce9.inkml")
    assert "7.071 rad/s" in mechboard("solve", path, path)[1]
    assert [mechboard("export", path, name)[0] for name in ("a.pdf", "a.mechboard")] == [0, 0]
