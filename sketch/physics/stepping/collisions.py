"""Detects the contact events on a path: two faces collide, or an active contact leaves its face."""

import math
from functools import partial

import numpy as np

from sketch.physics.dynamics.phase import Phase
from sketch.physics.stepping.root_finding import (
    MAX_SAMPLE_COUNT,
    MIN_SAMPLE_COUNT,
    Trajectory,
    find_first_violation,
    find_zero_crossing,
)
from sketch.physics.system.constraints import Array
from sketch.physics.system.contact_pairs import EDGE_TOLERANCE

SAMPLES_PER_MODEL_SIZE = 4  # of travel along a path


class CollisionDetector:
    """Detects the contact events that end `phase`."""

    def __init__(self, phase: Phase) -> None:
        self._scales, self._contacts = phase.system.scales, phase.system.constraints.contacts
        active_pairs = [c.pair_index for c in phase.active_set if c.pair_index is not None]
        self._active_pairs = np.array(active_pairs, int)
        self._excluded_pairs = np.array(
            active_pairs + self._contacts.find_other_strands(phase.active_set), int
        )

    def compute_clearances(self, configurations: Array) -> list[Array]:
        """Return the nearby gaps and the active contacts' margins at `configurations`, in tolerances."""
        contacts = self._contacts
        pairs = contacts.select_nearby_pairs(configurations, self._excluded_pairs)
        if not contacts.pairs:
            return []
        return [
            contacts.compute_gaps(configurations, pairs) / self._scales.penetration_tolerance_m,
            contacts.compute_margins(configurations, self._active_pairs) / EDGE_TOLERANCE,
        ]

    def find_first_event(self, position_path: Trajectory, times: Array, configurations: Array) -> float:
        """Return the time of the first contact event within the evenly spaced `times`, or inf.

        `configurations` holds the values of `position_path` at `times`.
        """
        contacts = self._contacts
        displacements = np.abs((configurations[1:] - configurations[:-1]) * self._scales.coordinate_scale)
        travel_m = 2 * displacements.max(axis=1).sum()
        sample_count = min(
            MAX_SAMPLE_COUNT, math.ceil(SAMPLES_PER_MODEL_SIZE * travel_m / self._scales.size_m)
        )
        if sample_count > MIN_SAMPLE_COUNT:
            times = np.linspace(times[0], times[-1], sample_count + 1)
            configurations = position_path(times)
        sample_spacing_m, event_time = travel_m / (len(times) - 1), math.inf
        if len(pairs := contacts.select_nearby_pairs(configurations, self._excluded_pairs)):
            times, configurations, gaps = self._refine_samples(
                position_path, times, configurations, pairs, sample_spacing_m
            )
            event_time = self._find_first_collision(
                position_path, times, configurations, pairs, gaps, sample_spacing_m
            )
        if not len(self._active_pairs):
            return event_time
        compute_margins = partial(contacts.compute_margins, selection=self._active_pairs)
        exit_time = find_first_violation(
            lambda time: compute_margins(position_path(time)),
            times,
            compute_margins(configurations),
            -EDGE_TOLERANCE / 2,
        )
        return min(event_time, exit_time)

    def _refine_samples(
        self, position_path: Trajectory, times: Array, configurations: Array, pairs: Array, spacing_m: float
    ) -> tuple[Array, Array, Array]:
        """Return `times` and `configurations` with a sample in each brief overlap, then the gaps."""
        contacts = self._contacts
        if len(overlap_indices := contacts.find_grazing_overlaps(configurations, pairs)):
            times = np.union1d(times, np.interp(overlap_indices, range(len(times)), times)[:MAX_SAMPLE_COUNT])
            configurations = position_path(times)
        # A low trajectory may be in front of a face only briefly, as it passes that face's end.
        gaps = contacts.compute_gaps(configurations, pairs)
        if crossings := contacts.find_end_crossings(
            configurations, pairs, gaps, self._active_pairs, spacing_m
        ):
            crossing_times = [
                self._find_end_crossing_time(position_path, end_index, pair_index, *times[i : i + 2])
                for end_index, i, pair_index in crossings
            ]
            times = np.union1d(times, crossing_times)
            configurations = position_path(times)
            gaps = contacts.compute_gaps(configurations, pairs)
        return times, configurations, gaps

    def _find_end_crossing_time(
        self, position_path: Trajectory, end_index: int, pair_index: int, start_time: float, end_time: float
    ) -> float:
        def compute_offset(time: float) -> float:
            return float(self._contacts.compute_end_offsets(position_path(time), [pair_index])[end_index, 0])

        sign = math.copysign(1.0, compute_offset(start_time))
        return find_zero_crossing(lambda time: sign * compute_offset(time), start_time, end_time)

    def _find_first_collision(
        self,
        position_path: Trajectory,
        times: Array,
        configurations: Array,
        pairs: Array,
        gaps: Array,
        sample_spacing_m: float,
    ) -> float:
        """Return the first time at which one of the `gaps` of `pairs` closes inside both faces, or inf."""
        contacts = self._contacts
        thresholds = (
            np.where(gaps[0] > -self._scales.contact_tolerance_m, np.minimum(gaps[0], 0.0), 0.0)
            - self._scales.penetration_tolerance_m
        )
        is_closing = (gaps[:-1] >= thresholds) & (gaps[1:] < thresholds)
        for i in np.flatnonzero(is_closing.any(axis=1)):
            columns = np.flatnonzero(is_closing[i])
            margins = contacts.compute_margins(configurations[i : i + 2], pairs[columns])
            scales_m = contacts.get_margin_scales_m(pairs[columns])
            columns = columns[
                margins.max(axis=0) + np.ptp(margins, axis=0) + 2 * sample_spacing_m / scales_m > 0
            ]
            # Try the gaps in order of their estimated closure, so that most need no root finding.
            start_gaps, end_gaps = gaps[i : i + 2, columns] - thresholds[columns]
            first_time = math.inf
            for column in columns[np.argsort(start_gaps / (start_gaps - end_gaps))]:
                compute_gap = partial(
                    self._compute_excess_gap, position_path, pairs[column], thresholds[column]
                )
                if first_time < math.inf and compute_gap(first_time) >= 0:
                    continue
                time = find_zero_crossing(compute_gap, times[i], min(times[i + 1], first_time))
                if contacts.compute_margins(position_path(time), [pairs[column]])[0] > 0:
                    first_time = time
            if first_time < math.inf:
                return first_time
        return math.inf

    def _compute_excess_gap(
        self, position_path: Trajectory, pair_index: int, threshold_m: float, time: float
    ) -> float:
        return float(self._contacts.compute_gaps(position_path(time), [pair_index])[0] - threshold_m)
