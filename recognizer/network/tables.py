"""Precomputed tables of all errors between one definition and one network."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np

from recognizer.geometry.vectors import Float32s
from recognizer.network.attributes import Attribute, AttributeArrays
from recognizer.network.semantic import SemanticNetwork, States

ROUNDING_TOLERANCE = 1e-7


class AttributeLayout:
    """A definition's attributes, grouped by primitive pair. Primitives are indexed by search depth.

    `matrix_indices[j, k]`, for j ≥ k, identifies the pair's attribute set. Pairs with equal sets share an
    index, so the many pairs that are only APART add no cost.
    """

    def __init__(self, attributes: Sequence[Attribute], search_order: Sequence[int]) -> None:
        depths = np.argsort(search_order).tolist()
        attributes_by_pair = defaultdict(list)
        for kind, first, second, mean in attributes:
            j, k = depths[first], depths[second]
            # Within an error matrix, primitive 0 is the deeper one.
            attributes_by_pair[max(j, k), min(j, k)].append(Attribute(kind, int(j < k), int(j >= k), mean))
        attribute_sets = [
            *sorted(dict.fromkeys(map(tuple, attributes_by_pair.values())), key=len, reverse=True),
            (),
        ]
        index_by_set = {attribute_set: index for index, attribute_set in enumerate(attribute_sets)}
        self.matrix_indices = np.full((len(depths), len(depths)), index_by_set[()])
        for pair, attribute_set in attributes_by_pair.items():
            self.matrix_indices[pair] = index_by_set[tuple(attribute_set)]
        self.attribute_count = len(attributes)
        self.attribute_fractions = np.array(list(map(len, attribute_sets))) / len(attributes)
        # Batch n has the nth attribute of every set, so each batch updates a shorter prefix of the matrices.
        self.batches = [
            AttributeArrays.from_attributes(list(filter(None, batch)))
            for batch in zip_longest(*attribute_sets)
        ]


class ErrorTable:
    """The error matrices of all primitive pairs.

    `matrices[matrix_indices[j, k], s, t]` is the error with primitives j and k in states s and t.
    Errors are normalized as in Equation 2. They only guide the search, so single precision is sufficient.
    """

    def __init__(self, layout: AttributeLayout, network: SemanticNetwork) -> None:
        self.matrix_indices, self._attribute_fractions, self._missing_state = (
            layout.matrix_indices,
            layout.attribute_fractions,
            network.missing_state,
        )
        self.matrices = np.zeros((len(layout.attribute_fractions), *network.values.shape[1:]), np.float32)
        for batch in layout.batches:
            observed_values = network.values_and_transpose[batch.first_indices, batch.kinds]
            self.matrices[: len(observed_values)] += batch.compute_errors(observed_values)
        self.matrices /= layout.attribute_count

    @cached_property
    def undirected_matrices(self) -> Float32s:
        """The matrices indexed by drawn primitive instead of by state, minimized over directions."""
        rows = self.matrices[:, ::2].copy()
        np.minimum(rows[:, :-1], self.matrices[:, 1::2], out=rows[:, :-1])
        matrices = rows[..., ::2].copy()
        np.minimum(matrices[..., :-1], rows[..., 1::2], out=matrices[..., :-1])
        return matrices

    def estimate_remaining_errors(self, speculative_error: float) -> list[float]:
        """Return the estimated remaining error at each depth.

        A pair contributes the greater of `speculative_error` per attribute and its minimum possible error.
        """
        pair_errors = np.maximum(
            self.undirected_matrices.min(axis=(1, 2)), speculative_error * self._attribute_fractions
        )
        return [*np.cumsum(pair_errors[self.matrix_indices].sum(axis=1)[::-1])[::-1].tolist(), 0.0]

    def optimize_directions(self, node: States) -> States:
        """Return `node` at a local minimum of the error, by reversing one or two primitives at a time."""
        states, lower_triangle = np.array(node), np.tri(len(node), k=-1)
        while True:
            reversed_states = states ^ (states != self._missing_state)
            state_options = np.array([states, reversed_states])
            errors = (
                self.matrices[self.matrix_indices, state_options[:, None, :, None], state_options[:, None, :]]
                * lower_triangle
            )
            (neither, second), (first, both) = errors
            single_deltas = (first - neither).sum(axis=1) + (second - neither).sum(axis=0)
            deltas = (
                single_deltas[:, None] + single_deltas + both + neither - first - second
            ) * lower_triangle + np.diag(single_deltas)
            if deltas.min() > -ROUNDING_TOLERANCE:
                return tuple(states.tolist())
            best_indices = list(divmod(int(deltas.argmin()), len(states)))
            states[best_indices] = reversed_states[best_indices]
