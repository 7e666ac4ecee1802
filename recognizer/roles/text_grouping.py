"""Groups text strokes into labels by their link scores, and labels into lines by their positions."""

import heapq
from collections.abc import Iterable, Sequence

import numpy as np

from recognizer.geometry.stroke import Floats
from recognizer.graph import find_connected_components

MAX_LINE_GAP = 2.5  # between the labels of a line, in heights of the taller label
MIN_LINE_OVERLAP = 0.5  # vertical, in heights of the shorter label


def cluster_labels(indices: Sequence[int], links: Iterable[tuple[int, int, float]]) -> list[list[int]]:
    """Return the partition of `indices` by greedy additive contraction of (index, index, score) `links`.

    Two clusters merge while the scores between them have a positive sum, so one wrong link is outvoted.
    """
    members = {index: [index] for index in indices}
    scores: dict[int, dict[int, float]] = {index: {} for index in indices}
    for first, second, score in links:
        scores[first][second] = scores[second][first] = scores[first].get(second, 0) + score
    queue = [(-score, a, b) for a, row in scores.items() for b, score in row.items() if a < b and score > 0]
    heapq.heapify(queue)
    while queue:
        negated_score, first, second = heapq.heappop(queue)
        if first not in scores or scores[first].get(second) != -negated_score:
            continue  # an earlier merge changed this entry
        members[first] += members.pop(second)
        for other, score in scores.pop(second).items():
            del scores[other][second]
            if other != first:
                total = scores[first][other] = scores[other][first] = scores[first].get(other, 0) + score
                if total > 0:
                    heapq.heappush(queue, (-total, first, other))
    return sorted(map(sorted, members.values()))


def join_lines(labels: list[list[int]], boxes: Floats) -> list[list[int]]:
    """Return the stroke indices of each horizontal row of `labels`.

    `boxes` has a row of (left, top, right, bottom) for each stroke.
    """
    if not labels:
        return []
    left, top = np.array([boxes[label, :2].min(axis=0) for label in labels]).T
    right, bottom = np.array([boxes[label, 2:].max(axis=0) for label in labels]).T
    heights = bottom - top
    pairs = []
    for index, height in enumerate(heights):
        gaps = np.maximum(left - right[index], left[index] - right)
        overlaps = np.minimum(bottom, bottom[index]) - np.maximum(top, top[index])
        is_in_line = (
            (heights <= height) & (gaps < MAX_LINE_GAP * height) & (overlaps >= MIN_LINE_OVERLAP * heights)
        )
        pairs += [(index, int(other)) for other in np.flatnonzero(is_in_line)]
    rows = find_connected_components(range(len(labels)), pairs)
    return [sorted(stroke_index for index in row for stroke_index in labels[index]) for row in rows]
