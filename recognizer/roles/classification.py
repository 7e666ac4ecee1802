"""Stroke roles and text groups for a page of strokes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry.planar import to_complex_points
from recognizer.geometry.stroke import Drawing, Floats, Indices
from recognizer.roles.features import build_graph
from recognizer.roles.model import compute_logits
from recognizer.roles.text_grouping import cluster_labels, join_lines

ROLES = ("text", "hatching", "arrowhead", "dash", "shape")
MIN_TEXT_PROBABILITY = 0.5


@dataclass(frozen=True, eq=False)
class StrokeRoles:
    """The roles of n strokes. A label or a line is a sorted list of stroke indices."""

    probabilities: Floats  # (n, 5), in the order of ROLES
    labels: list[list[int]]  # runs of writing, such as `m = 5 kg`, a line of prose or an equation
    lines: list[list[int]]  # unions of labels that are side by side
    links: Indices = field(repr=False)  # (m, 2): each stroke with each of its neighbors
    link_scores: Floats = field(repr=False)  # (m,) from -1 to 1: positive if text strokes share a label
    boxes: Floats = field(repr=False)  # (n, 4): left, top, right, bottom


def classify_strokes(strokes: Drawing) -> StrokeRoles:
    """Return the role probabilities of `strokes`, and the labels and lines of those that are probably text.

    Pass all the strokes of a figure together: a stroke's role depends on its neighbors.
    """
    if not strokes:
        return StrokeRoles(
            np.zeros((0, len(ROLES))), [], [], np.zeros((0, 2), np.intp), np.zeros(0), np.zeros((0, 4))
        )
    graph = build_graph([to_complex_points(stroke.xy) for stroke in strokes])
    role_logits, link_logits = compute_logits(graph)
    odds = np.exp(role_logits - role_logits.max(axis=1, keepdims=True), dtype=float)
    roles = StrokeRoles(
        probabilities=odds / odds.sum(axis=1, keepdims=True),
        labels=[],
        lines=[],
        links=np.c_[np.nonzero(graph.neighbor_mask)[0], graph.neighbors[graph.neighbor_mask]],
        link_scores=np.tanh(link_logits[graph.neighbor_mask] / 2, dtype=float),
        boxes=np.array([stroke.bounding_box for stroke in strokes], complex).view(float),
    )
    return group_text(roles, np.flatnonzero(roles.probabilities[:, 0] > MIN_TEXT_PROBABILITY))


def group_text(roles: StrokeRoles, text_indices: Iterable[int]) -> StrokeRoles:
    """Return `roles` with `labels` and `lines` that partition exactly the strokes at `text_indices`."""
    indices = sorted({int(index) for index in text_indices})
    if invalid_indices := [index for index in indices if not 0 <= index < len(roles.boxes)]:
        raise InputError(f"text_indices {invalid_indices} are out of range for {len(roles.boxes)} strokes")
    is_text_link = np.isin(roles.links, indices).all(axis=1)
    sources, targets = roles.links[is_text_link].T.tolist()
    labels = cluster_labels(
        indices, zip(sources, targets, roles.link_scores[is_text_link].tolist(), strict=True)
    )
    return replace(roles, labels=labels, lines=join_lines(labels, roles.boxes))
