import json
from argparse import Namespace

import pytest

from recognizer import Arc, Line, segment
from sketch.cli import replay
from sketch.lesson.store import Store
from sketch.pen import EventRecorder
from tests.board_driver import BoardDriver
from tests.pen.faults import FAULT_SIMULATIONS, build_fault_case
from tests.sketches import draw_spring_mass


@pytest.mark.parametrize("name", FAULT_SIMULATIONS)
def test_replay_of_recorded_fault_reports_expected_primitives(name, tmp_path, capsys):
    events, expected_strokes = build_fault_case(name, rate_hz=100)
    with EventRecorder(path := tmp_path / "fault.jsonl") as recorder:
        for event in events:
            recorder.write_event(event)
    assert replay.run_command(Namespace(events=path, json=True)) == 0
    primitive_types = [[type(primitive) for primitive in segment(stroke)] for stroke in expected_strokes]
    expected = [{"lines": stroke.count(Line), "arcs": stroke.count(Arc)} for stroke in primitive_types]
    assert json.loads(capsys.readouterr().out)["strokes"] == expected


def test_replay_of_recorded_export_writes_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sketch.workbench.workbench.user_documents_path", lambda: tmp_path)
    with Store() as store, EventRecorder(path := tmp_path / "lesson.jsonl") as recorder:
        driver = BoardDriver(store=store)
        driver.board.recording.recorder = recorder
        driver.board.recording.record_screen_event()
        driver.draw_symbols(draw_spring_mass()).press_buttons("More", "Export", "Page as SVG")
    assert replay.run_command(Namespace(events=path, json=True)) == 0
    assert json.loads(capsys.readouterr().out)["symbols"] == ["ground", "spring", "block"]
    assert len(list(tmp_path.glob("Mechboard/*.svg"))) == 1
