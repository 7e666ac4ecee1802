"""Device fault simulations. Each returns the faulty events and the expected strokes."""

from dataclasses import replace

import numpy as np

from recognizer import Stroke
from sketch.pen import Ended, Pen, PointerEvent
from tests.simulated_hand import SimulatedHand

RATES_HZ = (40, 60, 133, 240, 1000)
FAULT_SIMULATIONS = {}


def register_fault(simulate):
    FAULT_SIMULATIONS[simulate.__name__] = simulate
    return simulate


def build_events(stroke, start_ms=None, **fields):
    t_ms = stroke.t_ms if start_ms is None else stroke.t_ms - stroke.t_ms[0] + start_ms
    rows = zip(t_ms.tolist(), stroke.xy.tolist(), strict=True)
    moves = [PointerEvent(t, "move", x, y, **fields) for t, (x, y) in rows]
    return [replace(moves[0], type="down"), *moves[1:], replace(moves[-1], type="up")]


def merge_events(*streams):
    return sorted((event for stream in streams for event in stream), key=lambda event: event.t_ms)


def collect_actions(events, pen=None):
    pen = pen or Pen()
    return [action for event in events for action in pen.feed(event)] + pen.flush()


def collect_strokes(events, pen=None):
    return [action.stroke for action in collect_actions(events, pen) if isinstance(action, Ended)]


def build_fault_case(name, rate_hz, seed=0):
    return FAULT_SIMULATIONS[name](
        SimulatedHand(seed, jitter=0.4, rate_hz=rate_hz), np.random.default_rng(seed)
    )


def draw_line(hand, y=300):
    return hand.draw_polyline((300, y), (800, y + 60))


def draw_stationary_contact(hand, position, start_ms, end_ms, drift_amplitude=0.0):
    t_ms = np.arange(start_ms, end_ms, 1000 / hand.rate_hz)
    return Stroke(position + drift_amplitude * np.column_stack([np.sin(t_ms / 90), np.cos(t_ms / 230)]), t_ms)


def draw_tap(position, t_ms):
    return Stroke([position, position], [t_ms, t_ms + 30])


def delay_events(events, delay_ms):
    return [replace(event, t_ms=event.t_ms + delay_ms) for event in events]


@register_fault
def simulate_start_hook(hand, rng):
    events = build_events(expected := draw_line(hand))
    count, offset = rng.integers(1, 4), rng.uniform(5, 15)
    return [replace(e, y=e.y + offset) for e in events[:count]] + events[count:], [expected]


@register_fault
def simulate_end_hook(hand, rng):
    expected = draw_line(hand)
    steps = np.arange(1, rng.integers(3, 5))
    tail = expected.xy[-1] + np.outer(steps / steps[-1], (rng.uniform(-7, 5), -rng.uniform(7, 13)))
    t_ms = np.r_[expected.t_ms, expected.t_ms[-1] + steps * 1000 / hand.rate_hz]
    return build_events(Stroke(np.vstack([expected.xy, tail]), t_ms)), [expected]


@register_fault
def simulate_mid_stroke_bounce(hand, rng):
    events = build_events(expected := draw_line(hand))
    up = replace(events[len(events) // 2], type="up")
    resume_ms = up.t_ms + rng.uniform(2, 20)
    down, *remaining_events = (replace(e, pointer=1) for e in events if e.t_ms > resume_ms)
    return [*events[: len(events) // 2], up, replace(down, type="down"), *remaining_events], [expected]


@register_fault
def simulate_double_tap(hand, rng):
    taps = [draw_tap((400, 400), 0), draw_tap((400 + rng.uniform(8, 12), 400), rng.uniform(75, 120))]
    return merge_events(*map(build_events, taps)), taps


@register_fault
def simulate_fast_hatching(hand, rng):
    strokes, events = [], []
    for n in range(8):
        endpoints = [(300 + 7 * n, 500), (280 + 7 * n, 530)]
        strokes.append(hand.draw_polyline(*endpoints[:: (-1) ** n]))
        events += build_events(strokes[-1], events[-1].t_ms + rng.uniform(40, 60) if events else 0)
    return events, strokes


@register_fault
def simulate_delayed_first_move(hand, rng):
    events = build_events(expected := draw_line(hand))
    resume_index = int(np.searchsorted(expected.arc_lengths, rng.uniform(25, 45)))
    return [
        events[0],
        *delay_events(events[resume_index:], rng.uniform(100, 250) - events[resume_index].t_ms),
    ], [expected]


def _choose_stall_interval(expected, rng):
    from_ms = expected.t_ms[-1] * rng.uniform(0.3, 0.5)
    return build_events(expected), from_ms, from_ms + rng.uniform(120, 260)


@register_fault
def simulate_lost_arc_samples(hand, rng):
    events, from_ms, to_ms = _choose_stall_interval(expected := hand.draw_arc((600, 500), 140), rng)
    return [e for e in events if not from_ms < e.t_ms < to_ms], [expected]


@register_fault
def simulate_lost_corner_samples(hand, rng):
    events = build_events(expected := hand.draw_polyline((300, 300), (300, 600), (600, 600)))
    return [e for e in events if abs(e.t_ms - expected.t_ms[-1] / 2) > rng.uniform(99, 100)], [expected]


@register_fault
def simulate_stall_with_burst(hand, rng):
    events, from_ms, to_ms = _choose_stall_interval(expected := draw_line(hand), rng)
    return [replace(e, t_ms=to_ms) if from_ms < e.t_ms < to_ms else e for e in events], [expected]


@register_fault
def simulate_stall_with_delay(hand, rng):
    events, from_ms, to_ms = _choose_stall_interval(expected := draw_line(hand), rng)
    return [replace(e, t_ms=e.t_ms + to_ms - from_ms) if e.t_ms > from_ms else e for e in events], [expected]


@register_fault
def simulate_stale_down_position(hand, rng):
    first = draw_line(hand)
    second = hand.draw_polyline((800, 360 + rng.choice([45, 90, 400])), (1200, 420))
    down, *moves = build_events(second)
    stale_down = replace(down, t_ms=down.t_ms - 1000 / hand.rate_hz, x=first.xy[-1, 0], y=first.xy[-1, 1])
    return [*build_events(first), stale_down, replace(down, type="move"), *moves], [first, second]


@register_fault
def simulate_mid_stroke_outliers(hand, rng):
    events = build_events(expected := draw_line(hand))
    first_index, offset = len(events) // 2, rng.choice([100, -250, 700])
    for index in range(first_index, first_index + rng.integers(1, 3)):
        events[index] = replace(events[index], y=events[index].y + offset)
    return events, [expected]


@register_fault
def simulate_origin_sample_before_up(hand, rng):
    *events, up = build_events(expected := draw_line(hand))
    origin_event = replace(up, t_ms=up.t_ms + 1000 / hand.rate_hz, x=0, y=0)
    return [*events, replace(origin_event, type="move"), origin_event if rng.random() < 0.5 else up], [
        expected
    ]


@register_fault
def simulate_lost_up_then_down(hand, rng):
    expected = [draw_line(hand), draw_line(hand, 500)]
    return build_events(expected[0])[:-1] + build_events(expected[1]), expected


@register_fault
def simulate_lost_up_then_hover(hand, rng):
    expected = draw_line(hand)
    hover = build_events(hand.draw_polyline(expected.xy[-1], (500, 700)), pressed=False)[1:-1]
    return build_events(expected, pressed=True)[:-1] + hover, [expected]


@register_fault
def simulate_palm_before_pen(hand, rng):
    expected, lead_ms = draw_line(hand), rng.uniform(40, 900)
    palm = draw_stationary_contact(
        hand, (420, 450), 0, lead_ms + expected.t_ms[-1] + 100, drift_amplitude=rng.uniform(0, 4)
    )
    return merge_events(build_events(palm, pointer=1), build_events(expected, lead_ms)), [expected]


@register_fault
def simulate_distant_drifting_palm(hand, rng):
    expected = draw_line(hand)
    palm = draw_stationary_contact(hand, (1300, 800), 0, 2500, drift_amplitude=2)
    palm = Stroke(palm.xy + np.outer(palm.t_ms, rng.uniform(0.004, 0.007, 2)), palm.t_ms)
    return merge_events(build_events(palm, pointer=1), build_events(expected, 1200)), [expected]


@register_fault
def simulate_palm_during_short_stroke(hand, rng):
    hand.speed = 2
    expected = hand.draw_polyline((300, 300), (450, 330))
    palm = draw_stationary_contact(hand, (420, 450), 0, rng.uniform(220, 290), drift_amplitude=2)
    return merge_events(build_events(palm, pointer=1), build_events(expected, 10)), [expected]


@register_fault
def simulate_palm_moving_with_pen(hand, rng):
    expected = draw_line(hand)
    palm = build_events(Stroke(expected.xy + np.array([90, 130]), expected.t_ms), device="finger")
    return merge_events(palm, build_events(expected, 20, device="pen")), [expected]


@register_fault
def simulate_stationary_second_finger(hand, rng):
    expected = draw_line(hand)
    finger = draw_stationary_contact(hand, (560, 420), 200, 200 + rng.uniform(80, 600), drift_amplitude=2)
    return merge_events(
        build_events(expected, device="finger"), build_events(finger, device="finger", pointer=7)
    ), [expected]


@register_fault
def simulate_pointer_discontinuity(hand, rng):
    expected = [draw_line(hand), draw_line(hand, 700)]
    second_events = build_events(expected[1], expected[0].t_ms[-1] + 1000 / hand.rate_hz)
    return [
        *build_events(expected[0])[:-1],
        replace(second_events[0], type="move"),
        *second_events[1:],
    ], expected


@register_fault
def simulate_concurrent_users(hand, rng):
    expected = [draw_line(hand), draw_line(hand, rng.choice([450, 900]))]
    return merge_events(
        build_events(expected[0]), build_events(expected[1], rng.uniform(1, 400), pointer=1)
    ), expected


@register_fault
def simulate_emulated_mouse_click(hand, rng):
    expected = draw_tap((400, 400), 0)
    click = build_events(expected, rng.choice([0, 5, 31, 250]), device="mouse")
    return merge_events(build_events(expected, device="finger", pointer=3), click), [expected]


@register_fault
def simulate_duplicate_pointer(hand, rng):
    expected = draw_line(hand)
    return merge_events(build_events(expected), build_events(expected, rng.uniform(0, 9), pointer=1)), [
        expected
    ]


@register_fault
def simulate_right_click_during_pause(hand, rng):
    events = build_events(expected := hand.draw_polyline((300, 300), (300, 600), (600, 600)))
    middle_index = len(events) // 2
    pause_event = replace(events[middle_index - 1], t_ms=events[middle_index - 1].t_ms + 1000)
    click = [replace(pause_event, type="down", button=3), replace(pause_event, type="up", button=3)]
    if rng.random() < 0.5:  # some systems release the left button during the right click
        click = [replace(pause_event, type="up"), *click, replace(pause_event, type="down")]
    return events[:middle_index] + click + delay_events(events[middle_index:], 1000), [expected]


@register_fault
def simulate_pixel_quantization(hand, rng):
    t_ms = np.arange(0, 4000, 1000 / hand.rate_hz)
    expected = Stroke(300 + np.outer(t_ms * 0.06, (1, np.tan(np.radians(rng.uniform(2, 5))))), t_ms)
    return build_events(Stroke(expected.xy.round(), t_ms)), [expected]
