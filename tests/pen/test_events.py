import pytest

from sketch.pen import EventRecorder, PointerEvent, read_events

DOWN_EVENT_LINE = '{"t_ms": 0, "type": "down", "x": 1, "y": 2, "pointer": 0}\n'


def read_events_from_text(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "pen.jsonl"
    path.write_text(text, encoding=encoding)
    return list(read_events(path))


def test_recorder_flushes_each_event(tmp_path):
    events = [
        PointerEvent(0, "screen", screen=(3840, 2160), preferences={"dock": "left"}),
        PointerEvent(0, "key", key="w", text="ω"),
        PointerEvent(0.25, "down", 1.5, 2, pointer=4, device="finger"),
        PointerEvent(8, "move", 3, 4, device="mouse", button=3, pressed=False),
        PointerEvent(9, "done"),
    ]
    with EventRecorder(tmp_path / "pen.jsonl") as recorder:
        for count, event in enumerate(events, 1):
            recorder.write_event(event)
            assert list(read_events(tmp_path / "pen.jsonl")) == events[:count]


@pytest.mark.parametrize(
    "trailing_text", [DOWN_EVENT_LINE[:20], "\0\0\0", "\n\n", '{"t_ms": 1, "type": "tilt", "angle": 3}']
)
def test_read_events_skips_truncated_last_line_and_unknown_type(tmp_path, trailing_text):
    assert read_events_from_text(tmp_path, DOWN_EVENT_LINE + trailing_text, "utf-8-sig") == [
        PointerEvent(0, "down", 1, 2)
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "is not a JSON event"),
        ("[1]", "is not an event"),
        ('{"t_ms": 1, "type": "move", "x": NaN, "y": 0}', 'needs a number for "x"'),
        ('{"t_ms": 1, "type": "move", "x": 1}', 'needs a number for "y"'),
        ("[" * 20_000, "is longer than the limit"),
    ],
    ids=["broken", "list", "nan", "missing", "long"],
)
def test_read_events_reports_number_of_invalid_line(tmp_path, line, cause):
    with pytest.raises(ValueError, match=f"pen.jsonl: line 2 {cause}"):
        read_events_from_text(tmp_path, f"{DOWN_EVENT_LINE}{line}\n{DOWN_EVENT_LINE}")


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no pointer events"), (DOWN_EVENT_LINE + '{"type": "up",}\n', "line 2")]
)
def test_read_events_rejects_empty_file_and_complete_invalid_last_line(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_events_from_text(tmp_path, text)


def test_recorder_overwrites_a_recording_but_not_a_lesson(tmp_path):
    (recording_path := tmp_path / "pen.jsonl").write_text(DOWN_EVENT_LINE)
    (lesson_path := tmp_path / "week.mechboard").write_text('{"format": "mechboard-lesson"}')
    EventRecorder(recording_path).close()
    with pytest.raises(ValueError, match="would overwrite"):
        EventRecorder(lesson_path)
    assert (recording_path.read_text(), lesson_path.read_text()) == ("", '{"format": "mechboard-lesson"}')
