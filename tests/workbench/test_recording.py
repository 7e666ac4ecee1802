"""Tests of seeking in a recording, and of its memory limit."""

import pytest

from sketch.mechanism.readings import MECHANISM_ID
from sketch.mechanism.run import Run
from sketch.workbench import recording
from sketch.workbench.opening import load_example_lessons
from sketch.workbench.recording import Recording


@pytest.fixture(scope="module")
def frames():
    run = Run(load_example_lessons()[0].pages[0].mechanism)
    return [(run.advance(1 / 60), run.frame)[1] for _ in range(150)]


def record_frames(frames):
    frame_recording = Recording()
    for frame in frames:
        frame_recording.append_frame(frame)
    return frame_recording


def test_recorded_frame_round_trips(frames):
    restored_frame = record_frames(frames).get_frame_at(frames[70].time_s)
    assert (restored_frame.pose, restored_frame.readings, restored_frame.energy) == (
        frames[70].pose,
        frames[70].readings,
        frames[70].energy,
    )


def test_byte_limit_evicts_oldest_frames_and_keeps_series_aligned(frames, monkeypatch):
    monkeypatch.setattr(recording, "MAX_RECORDING_BYTES", 30_000)
    frame_recording = record_frames(frames)
    retained_frames = frames[-len(frame_recording.times_s) :]
    assert 10 < len(retained_frames) < 100
    assert frame_recording.get_frame_at(0).time_s == retained_frames[0].time_s
    assert frame_recording.get_series((MECHANISM_ID, "kinetic_j"), 0, 9)[1].tolist() == [
        frame.energy.kinetic_j for frame in retained_frames
    ]
