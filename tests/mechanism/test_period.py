import numpy as np
import pytest

from sketch.mechanism.period import measured_period
from tests.mechanism.examples import extract_series, find_part_ids, load_example, simulate_frames

TIMES_S = np.arange(0, 10, 1 / 60)
PHASE = 2 * np.pi * TIMES_S / 1.2345


@pytest.mark.parametrize(
    ("values", "tolerance"),
    [
        (np.sin(PHASE), 1e-7),
        (1e4 + np.exp(-TIMES_S / 2) * np.sin(PHASE), 1e-5),
        (np.exp(TIMES_S / 4) * np.sin(PHASE), 1e-7),
        (np.sin(PHASE) + 0.9 * np.sin(2 * PHASE + 1), 1e-6),
        (np.abs(np.sin(PHASE / 2)), 1e-6),
        (np.clip(np.sin(PHASE), 0, None), 1e-6),
    ],
    ids=["sine", "damped with offset", "growing", "two peaks per cycle", "cusps", "half-wave rectified"],
)
def test_periodic_series_returns_period(values, tolerance):
    assert measured_period(TIMES_S, values) == pytest.approx(1.2345, rel=tolerance)


def test_period_is_measured_from_nonuniform_samples():
    times = np.cumsum(np.random.default_rng(0).uniform(0.008, 0.03, 400))
    assert measured_period(times, np.cos(5 * times)) == pytest.approx(2 * np.pi / 5, rel=1e-6)


def test_period_uses_only_latest_cycles():
    assert measured_period(
        TIMES_S, np.sin(np.where(TIMES_S < 5, 4 * TIMES_S, 8 * TIMES_S - 20))
    ) == pytest.approx(np.pi / 4, rel=1e-6)


@pytest.mark.parametrize(
    "values",
    [
        0 * TIMES_S,
        TIMES_S**2,
        np.sin(TIMES_S / 2),
        9.81 + 1e-13 * np.sin(9 * TIMES_S),
        np.random.default_rng(1).normal(size=len(TIMES_S)),
    ],
    ids=["constant", "quadratic", "under one cycle", "rounding error", "noise"],
)
def test_aperiodic_series_returns_none(values):
    assert measured_period(TIMES_S, values) is None


def test_empty_series_returns_none():
    assert measured_period([], []) is None


def test_chaotic_pendulum_has_no_period():
    mechanism = load_example(9, 3)
    times, values = extract_series(
        simulate_frames(mechanism, 15, step_s=1 / 30), find_part_ids(mechanism, "ball")[1], "y_m"
    )
    assert [measured_period(times[:n], values[:n]) for n in range(120, len(times), 30)] == [None] * 12
