import json

import numpy as np
import pytest

from sketch.pen import Calibration, Pen
from tests.pen.faults import build_events, collect_actions, draw_tap
from tests.simulated_hand import SimulatedHand

SCREEN_CENTRE = np.array([960, 540])
TARGETS = np.array([(x, y) for y in np.linspace(130, 950, 4) for x in np.linspace(130, 1790, 4)])
DISTORTIONS = {
    "shifted": lambda xy: xy + np.array([25, -12]),
    "stretched": lambda xy: SCREEN_CENTRE + (xy - SCREEN_CENTRE) * (1.05, 0.96),
    "keystoned": lambda xy: SCREEN_CENTRE + (xy - SCREEN_CENTRE) / (1 + 6e-5 * (xy[:, 1:] - 540)),
    "true only in the middle": lambda xy: (
        xy + (xy - SCREEN_CENTRE) * 4e-8 * ((xy - SCREEN_CENTRE) ** 2).sum(1)[:, None]
    ),
}


@pytest.mark.parametrize("board", DISTORTIONS)
def test_calibration_corrects_distortion_across_the_screen(board):
    rng, distort = np.random.default_rng(0), DISTORTIONS[board]
    serialized_calibration = json.dumps(
        Calibration.from_taps(distort(TARGETS) + rng.normal(0, 1.5, TARGETS.shape), TARGETS).to_data()
    )
    calibration = Calibration.from_data(json.loads(serialized_calibration))
    positions = rng.uniform((60, 60), (1860, 1020), (40, 2))
    assert np.hypot(*(distort(positions) - positions).T).max() > 20
    for position, reported_position in zip(positions, distort(positions), strict=True):
        began, *_, ended = collect_actions(build_events(draw_tap(reported_position, 0)), Pen(calibration))
        assert np.hypot(began.x - position[0], began.y - position[1]) < 6
        assert ended.stroke.xy[0] == pytest.approx((began.x, began.y))


def test_calibration_applies_equally_to_moved_samples_and_ended_stroke():
    pen = Pen(Calibration.from_taps(DISTORTIONS["stretched"](TARGETS), TARGETS))
    _, *moves, ended = collect_actions(
        build_events(SimulatedHand().draw_polyline((100, 100), (900, 300))), pen
    )
    assert np.allclose([move.samples[0][:2] for move in moves], ended.stroke.xy[1:])


def test_calibration_accepts_typical_tap_noise():
    rng = np.random.default_rng(0)
    for _ in range(50):
        calibration = Calibration.from_taps(TARGETS + rng.normal(0, 4, TARGETS.shape), TARGETS)
        assert calibration.correct_position(*SCREEN_CENTRE) == pytest.approx(SCREEN_CENTRE, abs=8)


@pytest.mark.parametrize("target", [0, 5, 7])
def test_calibration_rejects_an_outlier_tap(target):
    tap_positions = TARGETS.copy()
    tap_positions[target] += (90, 60)
    with pytest.raises(ValueError, match="too far"):
        Calibration.from_taps(tap_positions, TARGETS)


@pytest.mark.parametrize("data", [None, "x", [], [[0, 0], [0, 0], [1], [1]], [[0, 0], [1, 1], ["nan"], [1]]])
def test_from_data_returns_none_for_invalid_data(data):
    assert Calibration.from_data(data) is None
