"""Joining of strokes end to end into one polyline, since a box may be drawn in one to four strokes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from recognizer.geometry.planar import compute_vector_angle_deg, resample_polyline
from recognizer.grouping.polylines import CACHE_SIZE, Polyline, collect_stroke_ids, find_junction_indices

MAX_CHAIN_STROKE_COUNT = 4
MAX_CHAINS_PER_STROKE = 6  # bounds the work on dense ink
MAX_SUCCESSOR_COUNT = 3  # per endpoint, nearest first
LONGER_STROKE_RATIO, SHORTER_STROKE_RATIO, MAX_JOIN_DISTANCE_RATIO = 0.12, 0.24, 0.6  # of the strokes' sizes
MAX_REVERSAL_ANGLE_DEG = 165  # so that adjacent hatch marks do not form a chain
MIN_EDGE_LENGTH = 12.0  # page units: a line with this much excess length may be two edges of a thin bar
# A stroke whose endpoints are within this fraction of its width is a closed loop.
MAX_CLOSED_OPENING_RATIO = 0.25
MAX_OVERSHOOT_FRACTION = 0.25  # of a stroke's points
MIN_CHAIN_POINT_COUNT = 96


def find_chains(polylines: Sequence[Polyline]) -> list[Polyline]:
    """Return the polylines formed by joining two to four of `polylines` end to end, one per stroke set."""
    open_polylines = [
        polyline
        for polyline in polylines
        if abs(polyline.end - polyline.start)
        > MAX_CLOSED_OPENING_RATIO * polyline.width_ratio * polyline.size
    ]
    if len(open_polylines) < 2:
        return []
    # Endpoint 2k is the start of stroke k, and 2k + 1 its end. A chain lists each stroke's entry endpoint.
    successors = _find_successors(open_polylines)
    best_by_members: dict[frozenset[int], tuple[float, list[int]]] = {}
    for entry in range(len(successors)):
        for total_distance, chain in _extend_chain([entry], 0, successors):
            members = frozenset(end // 2 for end in chain)
            best_by_members[members] = min(
                best_by_members.get(members, (total_distance, chain)), (total_distance, chain)
            )
        if len(best_by_members) > MAX_CHAINS_PER_STROKE * len(polylines):
            break
    return [
        _join_polylines(*((open_polylines[end // 2], bool(end % 2)) for end in chain))
        for _, chain in best_by_members.values()
    ]


def _find_successors(polylines: Sequence[Polyline]) -> list[list[tuple[float, int]]]:
    """Return, per endpoint, (distance, endpoint index) for each endpoint that may follow it."""
    endpoints = [end for polyline in polylines for end in (polyline.start, polyline.end)]
    sizes = np.repeat([polyline.size for polyline in polylines], 2)
    shorter, longer = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
    distances = np.abs(np.subtract.outer(endpoints, endpoints))
    max_distances = np.minimum(
        LONGER_STROKE_RATIO * longer + SHORTER_STROKE_RATIO * shorter, MAX_JOIN_DISTANCE_RATIO * shorter
    )
    is_line = [
        polyline.is_straight and polyline.length < polyline.size + MIN_EDGE_LENGTH for polyline in polylines
    ]
    successors: list[list[tuple[float, int]]] = [[] for _ in endpoints]
    for end, other in np.argwhere(distances < max_distances).tolist():
        if end // 2 == other // 2:
            continue
        angle_deg = compute_vector_angle_deg(
            endpoints[end] - endpoints[end ^ 1], endpoints[other ^ 1] - endpoints[other]
        )
        are_both_lines = is_line[end // 2] and is_line[other // 2]
        if not (are_both_lines and angle_deg > MAX_REVERSAL_ANGLE_DEG):
            successors[end].append((float(distances[end, other]), other))
    return [sorted(candidates)[:MAX_SUCCESSOR_COUNT] for candidates in successors]


def _extend_chain(
    chain: list[int], total_distance: float, successors: list[list[tuple[float, int]]]
) -> Iterator[tuple[float, list[int]]]:
    for distance, entry in successors[chain[-1] ^ 1]:
        if entry not in chain and entry ^ 1 not in chain:
            yield total_distance + distance, [*chain, entry]
            if len(chain) + 1 < MAX_CHAIN_STROKE_COUNT:
                yield from _extend_chain([*chain, entry], total_distance + distance, successors)


@lru_cache(CACHE_SIZE)
def _join_polylines(*chain: tuple[Polyline, bool]) -> Polyline:
    """Return the polyline that joins `chain`, whose entries are (polyline, whether it is reversed)."""
    members = [polyline for polyline, _ in chain]
    point_arrays = [
        polyline.points[::-1] if is_reversed else polyline.points for polyline, is_reversed in chain
    ]
    is_closed = abs(point_arrays[-1][-1] - point_arrays[0][0]) < MAX_JOIN_DISTANCE_RATIO * min(
        polyline.size for polyline in members
    )
    for k in range(0 if is_closed else 1, len(point_arrays)):  # trim overshoot at corners
        last, first = find_junction_indices(point_arrays[k - 1], point_arrays[k], MAX_OVERSHOOT_FRACTION)
        point_arrays[k - 1], point_arrays[k] = point_arrays[k - 1][: last + 1], point_arrays[k][first:]
    bridged_length = sum(abs(after[0] - before[-1]) for before, after in pairwise(point_arrays))
    points = np.concatenate(point_arrays)
    return Polyline(
        resample_polyline(points, max(MIN_CHAIN_POINT_COUNT, len(points))),
        collect_stroke_ids(members),
        bridged_length,
    )
