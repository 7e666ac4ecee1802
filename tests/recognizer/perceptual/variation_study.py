"""The user study of the paper's section 4, with the matcher in the role of the participants.

A variation is labelled from its exact geometry, with a known shape correspondence. The matcher receives it
as noisy strokes in another order and direction, and must compute the correspondence and the label.
"""

import numpy as np

from recognizer.perceptual.description import TERM_INDICES
from recognizer.perceptual.vocabulary import compute_excess_table
from tests.recognizer.perceptual.helpers import (
    STUDY_FIGURES,
    Oval,
    draw_exact_figure,
    draw_noisy_figure,
    train_method,
)
from tests.simulated_hand import SimulatedHand

SMALL_STEP, LARGE_STEP = 20, 90  # units, on figures about 300 across
MIN_VIOLATION_EXCESS = 1.5  # a negative variation must violate the description by more than the drawing noise


def generate_variation(figure, rng):
    """Return `figure` with a small or large change to its proportions, one corner, or one element."""
    step = rng.choice([SMALL_STEP, LARGE_STEP]) * np.exp(1j * np.pi / 4 * rng.integers(8))
    step = np.array([step.real, step.imag])
    variation_type, selected_element = rng.integers(4), figure[rng.integers(len(figure))]
    anchor = np.array(
        selected_element[:2]
        if isinstance(selected_element, Oval)
        else selected_element[rng.integers(len(selected_element))]
    )
    scale = 1 + step / 300

    def transform_point(element, point):
        if variation_type == 0:
            return point * scale
        if variation_type == 1:
            return point + step * np.array_equal(point, anchor)
        if element is not selected_element:
            return point
        return point + step if variation_type == 2 else anchor + (point - anchor) * scale

    return [
        Oval(
            *transform_point(element, np.array(element[:2])),
            *element[2:]
            * scale ** (variation_type == 0 or (variation_type == 3 and element is selected_element)),
        )
        if isinstance(element, Oval)
        else [tuple(transform_point(element, np.array(point))) for point in element]
        for element in figure
    ]


def compute_max_excess(description, figure):
    """Return the maximum excess of `figure` under `description`, or None if their shapes differ."""
    query_figure = train_method(symbol=draw_exact_figure(figure)).get_description("symbol").figure
    if query_figure.labels != description.figure.labels:
        return None
    excess_table = compute_excess_table(query_figure)
    return max(
        excess_table[TERM_INDICES[c.term], c.shape_indices[0], c.shape_indices[-1]]
        if c.term in TERM_INDICES
        else c.term.compute_excess(query_figure, c.shape_indices)
        for c in description.constraints
    )


def run_variation_study(count_per_label, seed=0):
    """Yield (symbol name, whether a variation satisfies the description, whether it is accepted)."""
    rng = np.random.default_rng(seed)
    for name, figure in STUDY_FIGURES.items():
        method = train_method(symbol=draw_exact_figure(figure))
        remaining_counts = {True: count_per_label, False: count_per_label}
        while any(remaining_counts.values()):
            variation = generate_variation(figure, rng)
            excess = compute_max_excess(method.get_description("symbol"), variation)
            if (
                excess is None
                or 0 < excess < MIN_VIOLATION_EXCESS
                or variation == figure
                or not remaining_counts[excess <= 0]
            ):
                continue
            remaining_counts[excess <= 0] -= 1
            elements = [variation[k] for k in rng.permutation(len(variation))]
            elements = [
                element if isinstance(element, Oval) or rng.random() < 0.5 else element[::-1]
                for element in elements
            ]
            drawing = draw_noisy_figure(elements, SimulatedHand(rng.integers(1000)))
            yield name, bool(excess <= 0), not method.explain_match(drawing, "symbol").violations
