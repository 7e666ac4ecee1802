"""A classifier that maps an alignment's features to the log-odds that both drawings are the same symbol.

    activations = max(0, point features · hidden_weights + hidden_bias)
    log-odds = Σ weight · activations · output_weights  +  global features · global_weights  +  bias

`benchmarks.fitting.judge` fits the parameters in match_classifier.json, on synthetic symbols only.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from recognizer.appearance.match_features import MatchFeatures
from recognizer.geometry.vectors import Float32s


class MatchClassifier(NamedTuple):
    """The parameters of a network with one hidden layer.

    The field names are the keys of match_classifier.json.
    """

    hidden_weights: Float32s  # (point features, hidden units)
    hidden_bias: Float32s
    output_weights: Float32s  # (hidden units,)
    global_weights: Float32s
    bias: Float32s

    def compute_activations(self, features: MatchFeatures) -> Float32s:
        """Return the hidden activations for `features`, with shape (candidates, points, hidden units)."""
        return np.maximum(features.point_features @ self.hidden_weights + self.hidden_bias, 0)

    def compute_log_odds(self, features: MatchFeatures, activations: Float32s) -> Float32s:
        """Return the log-odds of each candidate, from its `features` and hidden `activations`."""
        point_term = (activations @ self.output_weights * features.weights).sum(-1)
        return point_term + features.global_features @ self.global_weights + self.bias


@cache
def load_match_classifier() -> MatchClassifier:
    """Return the classifier stored in match_classifier.json."""
    parameters = json.loads(files(__package__).joinpath("match_classifier.json").read_bytes())
    return MatchClassifier(**{name: np.array(values, "f4") for name, values in parameters.items()})
