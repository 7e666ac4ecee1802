"""Detects events on a path: a gap closes, a contact leaves its face, or a force reaches its limit.

A rope that meets or leaves a wheel is an event too.
"""

import math
from functools import partial

import numpy as np

from sketch.physics.dynamics.phase import Phase
from sketch.physics.stepping.collisions import CollisionDetector
from sketch.physics.stepping.root_finding import (
    MAX_SAMPLE_COUNT,
    MIN_SAMPLE_COUNT,
    Trajectory,
    find_first_violation,
    find_zero_crossing,
)
from sketch.physics.system.constraints import Array, ConstraintRow, DistanceRow
from sketch.physics.system.elements.rope_route import RopeRoute, RouteMargin

VIOLATION_THRESHOLD = 3.0  # in tolerances; an active set is accepted within 1
_SAMPLE_FRACTIONS = np.linspace(0, 1, MIN_SAMPLE_COUNT + 1)


def _find_route_change(
    route: RopeRoute, position_path: Trajectory, times: Array, configurations: Array
) -> float:
    """Return the first time at which `route` leaves or meets a wheel, or inf.

    `configurations` holds the values of `position_path` at `times`.
    """

    def compute_margin(margin: RouteMargin, time: float) -> float:
        return margin(route.compute_frames(position_path(time)))

    frames = [route.compute_frames(q) for q in configurations]
    for index in range(1, len(times)):
        change_times = []
        for margin in route.find_violated_margins(frames[index - 1], frames[index]):
            time = find_zero_crossing(partial(compute_margin, margin), times[index - 1], times[index])
            # The line of a span may cross a peg beyond the span's ends.
            change_times += [
                candidate_time
                for candidate_time in (time, times[index])
                if route.needs_change(route.compute_frames(position_path(candidate_time)))
            ]
        if change_times:
            return min(change_times)
    return math.inf


def _is_distance_stop(row: ConstraintRow) -> bool:
    return isinstance(row, DistanceRow) and row.kind != "rope"


class EventDetector:
    """Detects the events that end `phase`."""

    def __init__(self, phase: Phase) -> None:
        self._phase, self._system = phase, phase.system
        self._coordinate_count = phase.system.coordinate_count
        inactive_rows = [
            constraint.gap
            for constraint in phase.system.constraints.non_contact_constraints
            if constraint not in phase.active_set
        ]
        self._changeable_routes = [route for route in phase.system.constraints.routes if route.can_change]
        self._inactive_rows = phase.system.build_batch(inactive_rows)
        self._overshoot_limits = np.array(
            [-row.offset / 2 if _is_distance_stop(row) else np.inf for row in inactive_rows]
        )
        self._collision_detector = (
            CollisionDetector(phase) if phase.system.constraints.contacts.contacts else None
        )
        self._cached_margins: Array | None = None  # at the end of the last step

    def clear_cached_margins(self) -> None:
        """Discard the margins from the last step, after the applied forces have changed."""
        self._cached_margins = None

    def compute_clearances(self, times_s: Array, states: Array) -> Array:
        """Return, for each of `states` at `times_s`, a row of the distances to events, in tolerances."""
        scales, count = self._system.scales, self._coordinate_count
        configurations = states[:, :count]
        gaps_m = np.array([self._inactive_rows.compute_derivatives(q, q)[0] for q in configurations])
        clearances = [gaps_m / scales.penetration_tolerance_m]
        if self._collision_detector:
            clearances += self._collision_detector.compute_clearances(configurations)
        if self._phase.active_set:
            tolerance_n = scales.compute_force_tolerance(self._system.inertia.weight)
            margins = [
                self._phase.compute_margins(time_s, y[:count], y[count:-2], tolerance_n)
                for time_s, y in zip(times_s, states, strict=True)
            ]
            clearances.append(np.array(margins))
        return np.hstack(clearances)

    def find_first_event(self, path: Trajectory, start: float, end: float) -> float:
        """Return the time of the first force or geometric event on `path` from `start` to `end`, or inf."""
        event_time = self.find_first_geometric_event(path, start, end)
        if not self._phase.active_set:
            return event_time

        def compute_margins(time_s: float) -> Array:
            y = path(time_s)
            return self._phase.compute_margins(
                time_s, y[: self._coordinate_count], y[self._coordinate_count : -2]
            )

        times = np.array((start, (start + min(end, event_time)) / 2, min(end, event_time)))
        initial_margins = compute_margins(start) if self._cached_margins is None else self._cached_margins
        sampled_margins = np.array([initial_margins, compute_margins(times[1]), compute_margins(times[2])])
        self._cached_margins = sampled_margins[-1]
        # Already violated: reselect the active set, but only after some progress.
        is_violated = initial_margins < -VIOLATION_THRESHOLD
        event_time = (
            min(event_time, end)
            if (is_violated & (sampled_margins[-1] < -VIOLATION_THRESHOLD)).any()
            else event_time
        )
        return min(
            event_time,
            find_first_violation(
                compute_margins, times, sampled_margins, initial_margins * is_violated - VIOLATION_THRESHOLD
            ),
        )

    def find_first_geometric_event(self, path: Trajectory, start: float, end: float) -> float:
        """Return the time of the first geometric event on `path` from `start` to `end`, or inf."""
        if not (self._inactive_rows.rows or self._collision_detector or self._changeable_routes):
            return math.inf

        def get_positions(time: float | Array) -> Array:
            return path(time)[..., : self._coordinate_count]

        times = start * (1 - _SAMPLE_FRACTIONS) + end * _SAMPLE_FRACTIONS
        configurations = get_positions(times)
        event_time = (
            self._find_first_gap_closure(get_positions, times, configurations)
            if self._inactive_rows.rows
            else math.inf
        )
        for route in self._changeable_routes:
            event_time = min(event_time, _find_route_change(route, get_positions, times, configurations))
        if self._collision_detector:
            return min(
                event_time, self._collision_detector.find_first_event(get_positions, times, configurations)
            )
        return event_time

    def _find_first_gap_closure(
        self, position_path: Trajectory, times: Array, configurations: Array
    ) -> float:
        def compute_gaps(time: float) -> Array:
            q = position_path(time)
            return self._inactive_rows.compute_derivatives(q, q)[0]

        # A small stop could be passed between two samples, so bisect where the gradient predicts a crossing.
        samples = [
            (time, q, *self._inactive_rows.compute_derivatives(q, q)[:2])
            for time, q in zip(times, configurations, strict=True)
        ]
        threshold, i = np.minimum(samples[0][2], 0.0) - self._system.scales.penetration_tolerance_m, 1
        while i < len(samples) and not (samples[i][2] < threshold).any():
            start_time, q, gap, jacobian = samples[i - 1]
            if (
                len(samples) < MAX_SAMPLE_COUNT
                and (gap + jacobian.dot(samples[i][1] - q) < -self._overshoot_limits).any()
            ):
                middle_time = (start_time + samples[i][0]) / 2
                q = position_path(middle_time)
                samples.insert(i, (middle_time, q, *self._inactive_rows.compute_derivatives(q, q)[:2]))
            else:
                i += 1
        if i == len(samples):
            return math.inf
        is_closed = samples[i][2] < threshold
        return find_zero_crossing(
            lambda time: (compute_gaps(time) - threshold)[is_closed].min(), samples[i - 1][0], samples[i][0]
        )
