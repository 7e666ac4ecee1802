"""Beam search and forced alignment over the frames of connectionist temporal classification (CTC)."""

import heapq
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from recognizer.handwriting.network import Matrix
from recognizer.handwriting.vocabulary import ALPHABET

BEAM_WIDTH = 20
MIN_CLASS_PROBABILITY = 3e-4  # a less probable class does not extend a hypothesis


def compute_softmax(logits: Matrix) -> Matrix:
    """Return the probabilities for each row of `logits`."""
    exponentials = np.exp(logits - logits.max(1, keepdims=True))
    return exponentials / exponentials.sum(1, keepdims=True)


def search_spellings(probabilities: Matrix) -> dict[str, float]:
    """Return the most probable spellings, best first, each with its probability summed over alignments."""
    # For each prefix: the probability of the paths that end in a blank, and of those that do not.
    beam = {"": [1.0, 0.0]}
    candidates: list[list[tuple[str, float]]] = [[] for _ in probabilities]
    for frame, index in np.argwhere(probabilities[:, 1:] > MIN_CLASS_PROBABILITY).tolist():
        candidates[frame].append((ALPHABET[index + 1], float(probabilities[frame, index + 1])))
    for blank_probability, characters in zip(probabilities[:, 0].tolist(), candidates, strict=True):
        if not characters:
            beam = {
                prefix: [(parts[0] + parts[1]) * blank_probability, 0.0] for prefix, parts in beam.items()
            }
            continue
        extended: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        min_probability = sum(next(iter(beam.values()))) * MIN_CLASS_PROBABILITY / 10
        for prefix, (after_blank, after_character) in beam.items():
            total = after_blank + after_character
            extended[prefix][0] += total * blank_probability
            for character, probability in characters:
                if prefix.endswith(character):
                    extended[prefix][1] += after_character * probability
                    extended[prefix + character][1] += after_blank * probability
                elif total * probability > min_probability:
                    extended[prefix + character][1] += total * probability
        beam = dict(heapq.nlargest(BEAM_WIDTH, extended.items(), key=lambda entry: entry[1][0] + entry[1][1]))
    return {spelling: sum(parts) for spelling, parts in beam.items()}


def align_classes(probabilities: Matrix, classes: list[int]) -> tuple[NDArray[np.int_], float]:
    """Return the class of each frame on the best path that spells `classes`, and its log probability.

    The log probability is -inf if there are too few frames.
    """
    states = np.zeros(2 * len(classes) + 1, int)
    states[1::2] = classes
    skip_penalties = np.where(states[2:] != states[:-2], 0, -np.inf)
    scores = np.where(np.arange(len(states)) == 0, 0, -np.inf)
    options, moves = np.full((3, len(states)), -np.inf), []
    for log_probabilities in np.log(probabilities[:, states] + 1e-30):
        options[0], options[1, 1:], options[2, 2:] = scores, scores[:-1], scores[:-2] + skip_penalties
        moves.append(options.argmax(0))
        scores = options.max(0) + log_probabilities
    state = len(states) - 2 + int(scores[-2:].argmax())
    log_probability, path = float(scores[state]), []
    for move in reversed(moves):
        path.append(states[state])
        state -= move[state]
    return np.array(path[::-1]), log_probability
