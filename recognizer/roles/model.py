"""The message-passing network. `benchmarks.fitting.roles` trains the same layers in PyTorch."""

from functools import cache
from pathlib import Path

import numpy as np

from recognizer.roles.features import Floats32, StrokeGraph

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
ROUND_COUNT = 4
MASKED_LINK = -1e4  # makes a message zero after rectification
TANGENT_GAIN = 8  # brings the differences of outline points to about unit length


@cache
def _load_weights() -> dict[str, Floats32]:
    with np.load(WEIGHTS_PATH) as archive:
        return {name: np.ascontiguousarray(archive[name].T, np.float32) for name in archive.files}


def _apply_linear(name: str, inputs: Floats32) -> Floats32:
    weights = _load_weights()
    outputs = inputs.reshape(-1, inputs.shape[-1]) @ weights[f"{name}.weight"]
    outputs += weights[f"{name}.bias"]
    return outputs.reshape(*inputs.shape[:-1], -1)


def _apply_perceptron(name: str, inputs: Floats32) -> Floats32:
    return _apply_linear(f"{name}.2", np.maximum(_apply_linear(f"{name}.0", inputs), 0))


def _normalize_rows(states: Floats32) -> Floats32:
    return states / np.sqrt((states**2).mean(axis=-1, keepdims=True) + 1e-5)


def compute_logits(graph: StrokeGraph) -> tuple[Floats32, Floats32]:
    """Return the (n, roles) role logits, and the (n, k) logits that two text strokes share a label."""
    outlines = np.stack([graph.outlines, graph.outlines[:, ::-1]])
    tangents = np.tanh(TANGENT_GAIN * np.diff(outlines, axis=2))
    shapes = np.concatenate([outlines, tangents], axis=2).reshape(2, len(graph.outlines), -1)
    states = _apply_perceptron("outline", shapes).max(axis=0)
    states += _apply_perceptron("stroke", graph.stroke_features)
    links = _apply_perceptron("link", graph.link_features)
    links[~graph.neighbor_mask] = MASKED_LINK

    def compute_messages(index: int, normalized_states: Floats32) -> Floats32:
        own, other = np.split(_apply_linear(f"endpoints.{index}", normalized_states), 2, axis=-1)
        return np.maximum(links + own[:, None] + other[graph.neighbors], 0)

    for index in range(ROUND_COUNT):
        normalized_states = _normalize_rows(states)
        messages = compute_messages(index, normalized_states)
        pooled = np.concatenate([normalized_states, messages.mean(axis=1), messages.max(axis=1)], axis=-1)
        states += _apply_perceptron(f"updates.{index}", pooled)
    states = _normalize_rows(states)
    link_logits = _apply_perceptron("same_label", compute_messages(ROUND_COUNT, states))
    return _apply_linear("role", states), link_logits[..., 0]
