from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Stroke
from sketch.pen import Began, Cancelled, Ended, Moved, Pen, PointerEvent
from sketch.pen.rate_statistics import PenMeter
from tests.pen.faults import (
    RATES_HZ,
    build_events,
    collect_actions,
    collect_strokes,
    draw_line,
    draw_stationary_contact,
    draw_tap,
    merge_events,
)
from tests.simulated_hand import SimulatedHand


def get_action_names(actions):
    return [type(action).__name__ for action in actions]


@pytest.mark.parametrize("rate_hz", RATES_HZ)
def test_pen_emits_normal_samples_without_latency(rate_hz):
    pen = Pen()
    down, *moves, _ = build_events(draw_line(SimulatedHand(rate_hz=rate_hz)))
    assert pen.feed(down) == [Began(1, down.x, down.y, down.t_ms)]
    for move in moves:
        assert pen.feed(move) == [Moved(1, ((move.x, move.y, move.t_ms),))]


@pytest.mark.parametrize("rate_hz", RATES_HZ)
@pytest.mark.parametrize("speed", [1.5, 4, 8])
def test_pen_preserves_fast_strokes(rate_hz, speed):
    hand = SimulatedHand(rate_hz=rate_hz, jitter=0.3)
    hand.speed = speed
    zigzag = hand.draw_polyline(*((300 + 25 * n, 300 + 120 * (n % 2)) for n in range(9)))
    for input_stroke in (hand.draw_polyline((100, 900), (1800, 200)), zigzag, hand.draw_arc((900, 500), 300)):
        (stroke,) = collect_strokes(build_events(input_stroke))
        assert np.array_equal(stroke.xy, input_stroke.xy)


def test_stroke_starting_at_previous_endpoint_keeps_its_first_sample():
    first = Stroke([(100 + 30 * n, 100) for n in range(9)], np.arange(9) * 25)
    second = Stroke([(340, 100 + 30 * n) for n in range(9)], 500 + np.arange(9) * 25)
    assert np.array_equal(collect_strokes(build_events(first) + build_events(second))[1].xy, second.xy)


def test_pen_preserves_undersampled_fast_stroke():
    fast_stroke = Stroke([(300, 300), (303, 303), (308, 308), (410, 412)], [0, 10, 20, 30])
    for input_stroke in (fast_stroke, Stroke(fast_stroke.xy[::-1], fast_stroke.t_ms)):
        assert np.array_equal(collect_strokes(build_events(input_stroke))[0].xy, input_stroke.xy)


def test_stale_down_emits_no_began_at_its_position():
    events = [
        *build_events(draw_tap((100, 900), 0)),
        *build_events(Stroke([(100, 900), (700, 900)], [900, 908])),
    ]
    assert [action.x for action in collect_actions(events) if isinstance(action, Began)] == [100, 700]


def test_button_press_ends_immediately_and_its_bounce_is_ignored():
    pen = Pen()
    down, _, up = build_events(draw_tap((100, 900), 0))
    pen.disable_debounce(pen.feed(down)[0].contact)
    assert get_action_names(pen.feed(up)) == ["Ended"]
    assert collect_actions(build_events(draw_tap((101, 900), 40)), pen) == []
    assert get_action_names(collect_actions(build_events(draw_tap((101, 900), 200)), pen)).count("Ended") == 1


def test_done_ends_lifted_contact_but_not_another_users_active_contact():
    hand, pen = SimulatedHand(), Pen()
    first_user_events, second_user_events = (
        build_events(draw_line(hand)),
        build_events(draw_line(hand, 800), 400, pointer=1),
    )
    events = merge_events(
        first_user_events, second_user_events, [PointerEvent(first_user_events[-1].t_ms + 1, "done")]
    )
    ended_contacts = [(e.type, a.contact) for e in events for a in pen.feed(e) if isinstance(a, Ended)]
    assert ended_contacts == [("done", 1)]
    assert len(pen.flush()[0].stroke) == len(second_user_events) - 1


def test_contact_cancelled_as_palm_recovers_all_samples_when_it_moves():
    hand = SimulatedHand()
    input_stroke = draw_line(hand, 500)
    stationary_stroke = draw_stationary_contact(hand, input_stroke.xy[0], 0, 1500)
    full_stroke = Stroke(
        np.vstack([stationary_stroke.xy, input_stroke.xy]),
        np.r_[stationary_stroke.t_ms, input_stroke.t_ms + 1500],
    )
    actions = collect_actions(
        merge_events(build_events(full_stroke, pointer=1), build_events(draw_line(hand), 100))
    )
    assert get_action_names(actions).count("Cancelled") == 1
    assert np.array_equal(actions[-1].stroke.xy, full_stroke.xy)


def test_tap_is_accepted_during_palm_contact():
    palm = build_events(draw_stationary_contact(SimulatedHand(), (500, 1000), 0, 2000), pointer=1)
    (stroke,) = collect_strokes(merge_events(palm, build_events(draw_tap((400, 900), 1000))))
    assert tuple(stroke.xy[0]) == (400, 900)


def test_distant_taps_and_small_strokes_are_accepted_during_another_stroke():
    hand = SimulatedHand()
    long_stroke = build_events(hand.draw_box(100, 100, 700, 700))
    small_strokes = [
        build_events(draw_tap((1500, 400), 900), pointer=1),
        build_events(hand.draw_arc((1500, 600), 5), 1200, pointer=1),
    ]
    small_strokes.append(build_events(hand.draw_arc((1500, 800), 5, sweep_deg=1500), 1800, pointer=1))
    assert len(collect_strokes(merge_events(long_stroke, *small_strokes))) == 4


def test_drawing_finger_is_not_cancelled_by_nearby_pen():
    hand = SimulatedHand()
    events = merge_events(
        build_events(draw_line(hand), device="finger"), build_events(draw_line(hand, 400), 400, device="pen")
    )
    assert len(collect_strokes(events)) == 2


def test_right_click_emits_no_actions():
    assert collect_actions(build_events(draw_tap((400, 400), 0), button=3)) == []


coordinate_strategy = st.sampled_from([0.0, 3.0, 100.0, 104.0, 160.0, 900.0, -1e6, float("nan")])
event_strategy = st.builds(
    PointerEvent,
    t_ms=st.sampled_from([0.0, 1.0, 8.0, 30.0, 400.0, -50.0]),
    type=st.sampled_from(["down", "move", "move", "move", "up", "done", "screen"]),
    x=coordinate_strategy,
    y=coordinate_strategy,
    pointer=st.integers(0, 1),
    device=st.sampled_from(["unknown", "finger", "pen"]),
    button=st.sampled_from([1, 1, 3]),
    pressed=st.sampled_from([None, True, False]),
)


@given(st.lists(event_strategy, min_size=30, max_size=150))
def test_every_contact_begins_and_ends_once_for_arbitrary_events(events):
    timestamps_ms = np.cumsum([event.t_ms for event in events]).tolist()
    active_ids, used_ids = set(), set()
    for action in collect_actions(
        replace(event, t_ms=t) for event, t in zip(events, timestamps_ms, strict=True)
    ):
        if isinstance(action, Began):
            assert action.contact not in used_ids
            used_ids.add(action.contact)
            active_ids.add(action.contact)
        assert action.contact in active_ids
        if isinstance(action, Ended | Cancelled):
            active_ids.remove(action.contact)
    assert not active_ids


@pytest.mark.parametrize(("rate_hz", "noise"), [(60, 0.3), (200, 1.0), (1000, 0.1)])
def test_meter_estimates_sample_rate_and_jitter(rate_hz, noise):
    rng, meter = np.random.default_rng(0), PenMeter()
    assert meter.compute_statistics() is None
    t_ms = np.cumsum(rng.normal(1000 / rate_hz, 0.2, 400))
    circle = 500 + 200 * np.column_stack([np.cos(t_ms / 400), np.sin(t_ms / 400)])
    for event in build_events(Stroke(circle + rng.normal(0, noise, circle.shape), t_ms)):
        meter.add_event(event)
    statistics = meter.compute_statistics()
    assert statistics.rate_hz == pytest.approx(rate_hz, rel=0.03)
    assert statistics.timing_jitter_ms == pytest.approx(0.2, rel=0.15)
    assert statistics.position_jitter == pytest.approx(noise, rel=0.2)
