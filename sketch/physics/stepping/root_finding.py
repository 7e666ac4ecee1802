"""Finds the time at which a sampled function of a path first becomes negative."""

import math
from collections.abc import Callable

lazy from scipy.optimize import brentq  # slow to import, and most analyses do not need it

from sketch.physics.system.constraints import Array

Trajectory = Callable[[float | Array], Array]  # maps a time, or times, to states (rows) that start with q

MIN_SAMPLE_COUNT, MAX_SAMPLE_COUNT = 4, 64  # intervals of a path
ROOT_TOLERANCE = 1e-13


def find_zero_crossing(function: Callable[[float], float], start_time: float, end_time: float) -> float:
    """Return the time between `start_time` and `end_time` at which `function` decreases through zero."""
    if function(start_time) <= 0:
        return start_time
    return (
        end_time
        if function(end_time) >= 0
        else brentq(function, start_time, end_time, xtol=ROOT_TOLERANCE, disp=False)
    )


def find_first_violation(
    function: Callable[[float], Array], times: Array, sampled_values: Array, threshold: Array | float
) -> float:
    """Return the first time at which a component of `function` is below `threshold`, or inf.

    `sampled_values` holds the values of `function` at `times`.
    """
    is_violated = sampled_values < threshold
    if not is_violated.any():
        return math.inf
    end_index = max(1, int(is_violated.any(axis=1).argmax()))
    violation_mask = is_violated[end_index]
    return find_zero_crossing(
        lambda t: (function(t) - threshold)[violation_mask].min(initial=math.inf),
        times[end_index - 1],
        times[end_index],
    )
