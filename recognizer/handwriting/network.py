"""Inference in numpy: 1D convolutions, two bidirectional LSTM layers, and per-frame classes for CTC."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recognizer.handwriting.features import InkFeatures
from recognizer.handwriting.vocabulary import ALPHABET

type Matrix = NDArray[np.float32]

WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
FRAME_STRIDE = 3  # input points per output frame
END_PADDING = 2 * FRAME_STRIDE  # input points of zeros after the ink
CONVOLUTIONS = ((5, 1), (5, FRAME_STRIDE), (3, 1), (3, 1))  # kernel size and stride of each layer


@dataclass(frozen=True)
class NetworkOutput:
    """The network's view of one label."""

    logits: Matrix  # (frame count, len(ALPHABET))
    embeddings: Matrix  # a unit vector for each frame; similar glyphs have similar vectors
    text_probability: float  # that the ink is text, and is near horizontal
    height: float  # of a capital, in page units
    angle_rad: float  # of the baseline, clockwise


def encode_spelling(spelling: str) -> list[int]:
    """Return the class index of each character of `spelling`, or -1 for one that is not in `ALPHABET`."""
    return [ALPHABET.find(character) for character in spelling.replace("·", ".")]


@cache
def load_weights() -> dict[str, Matrix]:
    """Return the arrays of `WEIGHTS_PATH` by their names in torch, with matrices as (inputs, outputs)."""
    with np.load(WEIGHTS_PATH) as archive:
        weights = {name: np.ascontiguousarray(archive[name].T, np.float32) for name in archive}
    for layer in ("recurrences.0", "recurrences.1"):
        # Stack both directions. Halve the three sigmoid gates, as sigmoid(x) = (1 + tanh(x / 2)) / 2.
        factors = np.repeat(np.float32([0.5, 0.5, 1, 0.5]), len(weights[f"{layer}.weight_hh_l0"]))
        for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"):
            directions = [weights.pop(f"{layer}.{name}_l0{suffix}") for suffix in ("", "_reverse")]
            weights[f"{layer}.{name}"] = np.stack(directions) * factors
    return weights


def run_network(features: InkFeatures) -> NetworkOutput:
    """Return the network's output for `features`."""
    weights = load_weights()
    values = np.pad(features.values, ((0, END_PADDING), (0, 0)))
    for index, (kernel_size, stride) in enumerate(CONVOLUTIONS):
        padded = np.zeros((len(values) + kernel_size - 1, values.shape[1]), np.float32)
        padded[kernel_size // 2 :][: len(values)] = values
        windows = np.hstack([padded[offset:][: len(values) : stride] for offset in range(kernel_size)])
        output = _apply_linear(windows, f"convolutions.{index}", weights)
        output -= output.mean(1, keepdims=True)
        output = np.maximum(output, 0) / np.sqrt((output**2).mean(1, keepdims=True) + 1e-5)
        values = values + output if output.shape == values.shape else output
    first = _apply_lstm(values, "recurrences.0", weights)
    hidden = first + _apply_lstm(first, "recurrences.1", weights)
    text_logit, log_height, cosine, sine = _apply_linear(hidden.mean(0), "summary", weights).tolist()
    frame_count = len(features.values) // FRAME_STRIDE + 1
    return NetworkOutput(
        logits=_apply_linear(hidden[:frame_count], "characters", weights),
        embeddings=(hidden / np.linalg.norm(hidden, axis=1, keepdims=True))[:frame_count],
        text_probability=(1 + math.tanh(text_logit / 2)) / 2,
        height=features.scale * math.exp(log_height),
        angle_rad=math.atan2(sine, cosine),
    )


def _apply_linear(values: Matrix, layer: str, weights: dict[str, Matrix]) -> Matrix:
    return values @ weights[f"{layer}.weight"] + weights[f"{layer}.bias"]


def _apply_lstm(values: Matrix, layer: str, weights: dict[str, Matrix]) -> Matrix:
    """Return the forward and backward states side by side. Both directions advance in one loop."""
    recurrent_weights = weights[f"{layer}.weight_hh"]
    size = recurrent_weights.shape[1]
    biases = weights[f"{layer}.bias_ih"] + weights[f"{layer}.bias_hh"]
    inputs = np.stack([values, values[::-1]]) @ weights[f"{layer}.weight_ih"] + biases[:, None]
    states = np.zeros((len(values) + 1, 2, 1, size), np.float32)
    cell = np.zeros((2, 1, size), np.float32)
    for frame in range(len(values)):
        activations = np.tanh(states[frame] @ recurrent_weights + inputs[:, frame, None])
        gates = 0.5 * activations + 0.5
        cell = gates[..., size : 2 * size] * cell + gates[..., :size] * activations[..., 2 * size : 3 * size]
        np.multiply(gates[..., 3 * size :], np.tanh(cell), out=states[frame + 1])
    return np.hstack([states[1:, 0, 0], states[:0:-1, 1, 0]])
