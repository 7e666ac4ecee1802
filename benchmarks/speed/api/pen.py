"""Benchmarks of pointer event processing, event recording, and scratch-out detection."""

from functools import partial

import numpy as np

from benchmarks.speed import ink
from benchmarks.speed.measurement import Benchmark, Workload, get_temporary_path
from recognizer import Stroke
from sketch.pen import Action, Calibration, EventRecorder, Pen, PointerEvent, read_events
from sketch.pen.rate_statistics import PenMeter
from sketch.pen.scratch_out import find_scratched_out_strokes
from tests.simulated_hand import SimulatedHand

RATE_HZ = 200
EVENT_COUNT = 2_000
CALIBRATION_TARGETS = [(x, y) for x in np.linspace(100, 1820, 4) for y in np.linspace(100, 980, 4)]


def _generate_sketch_events(scale: int, seed: int) -> list[PointerEvent]:
    return list(ink.generate_events(group.strokes for group in ink.generate_sketch(2 * scale, seed)))[
        : EVENT_COUNT * scale
    ]


def _generate_slow_loop_events(duration_s: int, seed: int) -> list[PointerEvent]:
    """Return the events of a slow loop quantized to whole pixels, which triggers dequantization at pen-up."""
    t_ms = np.arange(duration_s * RATE_HZ) * 1000 / RATE_HZ
    angle = seed + t_ms / 1500
    xy = np.rint([960, 540] + 300 * np.column_stack([np.cos(angle), np.sin(1.1 * angle)]))
    return list(ink.generate_events([[Stroke(xy, t_ms)]]))


def _feed_events(pen: Pen, events: list[PointerEvent]) -> list[Action]:
    return [action for event in events for action in pen.feed(event)] + pen.flush()


def _write_events(events: list[PointerEvent]) -> None:
    with EventRecorder(get_temporary_path("events.jsonl")) as recorder:
        for event in events:
            recorder.write_event(event)


def prepare_calibrated_input(scale: int, seed: int) -> Workload:
    calibration = Calibration.from_taps(np.multiply(CALIBRATION_TARGETS, 0.98) + 12, CALIBRATION_TARGETS)
    return partial(_feed_events, Pen(calibration), _generate_sketch_events(scale, seed))


def prepare_pen_up(scale: int, seed: int) -> Workload:
    pen = Pen()
    for event in _generate_slow_loop_events(3 * scale, seed)[:-1]:
        pen.feed(event)
    return pen.flush


def prepare_palm_rejection(scale: int, seed: int) -> Workload:
    palm_event = PointerEvent(-500, "down", 1000, 700, pointer=1)
    return partial(_feed_events, Pen(), [palm_event, *_generate_slow_loop_events(10 * scale, seed)])


def prepare_idle_polls(scale: int, _: int) -> Workload:
    pen = Pen()

    def poll_pen() -> None:
        for t_ms in range(1000 * scale):
            pen.tick(t_ms)

    return poll_pen


def prepare_event_read(scale: int, seed: int) -> Workload:
    _write_events(_generate_sketch_events(scale, seed))
    return lambda: sum(1 for _ in read_events(get_temporary_path("events.jsonl")))


def prepare_scratch_out(scale: int, seed: int) -> Workload:
    page_strokes = [stroke for group in ink.generate_sketch(10 * scale, seed) for stroke in group.strokes]
    scribble = SimulatedHand(seed).draw_polyline(*((150 + 180 * (k % 2), 450 + 10 * k) for k in range(17)))
    return partial(find_scratched_out_strokes, scribble, page_strokes)


def prepare_pen_check(scale: int, seed: int) -> Workload:
    meter, events = PenMeter(), _generate_slow_loop_events(3 * scale, seed)

    def compute_statistics() -> object:
        for event in events:
            meter.add_event(event)
        return meter.compute_statistics()

    return compute_statistics


BENCHMARKS = [
    Benchmark(
        "Events into strokes",
        "2,000 events",
        lambda *size: partial(_feed_events, Pen(), _generate_sketch_events(*size)),
    ),
    Benchmark("The same, calibrated", "2,000 events", prepare_calibrated_input),
    Benchmark("Beside a resting palm", "2,000 events", prepare_palm_rejection),
    Benchmark("Mending a stroke at pen-up", "3 s at 200 Hz", prepare_pen_up),
    Benchmark("Polls with no pen", "1,000 polls", prepare_idle_polls),
    Benchmark(
        "Recording events",
        "2,000 events",
        lambda *size: partial(_write_events, _generate_sketch_events(*size)),
    ),
    Benchmark("Reading recorded events", "2,000 events", prepare_event_read),
    Benchmark("Scratching out", "among 180 strokes", prepare_scratch_out),
    Benchmark("Pen check", "3 s at 200 Hz", prepare_pen_check),
]
