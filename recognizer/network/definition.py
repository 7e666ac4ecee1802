"""A symbol's definition: the attributes on which its examples agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import isnan

import numpy as np

from recognizer.geometry import Arc, Floats, Line, Primitive
from recognizer.geometry.primitives import PrimitiveCounts, count_primitives
from recognizer.network.attributes import Attribute, AttributeArrays, AttributeKind, wrap_slope_deg
from recognizer.network.semantic import SemanticNetwork, States
from recognizer.network.tables import AttributeLayout

# A relation is kept if it occurs in at least this fraction of the examples.
MIN_FREQUENCIES = {
    AttributeKind.INTERSECTION: 0.7,
    AttributeKind.DOUBLE_INTERSECTION: 0.7,
    AttributeKind.PARALLEL: 0.5,
    AttributeKind.APART: 1.0,
}
MAX_DEVIATION = 5.0  # a value is kept if its standard deviation is below this, in its own unit


@dataclass(frozen=True, eq=False)
class Definition:
    """The learned attributes of one variant of a symbol."""

    name: str
    primitives: tuple[Primitive, ...]  # of the reference example, which sets order and directions
    attributes: tuple[Attribute, ...]

    @cached_property
    def attribute_arrays(self) -> AttributeArrays:
        """The attributes as parallel arrays."""
        return AttributeArrays.from_attributes(self.attributes)

    @cached_property
    def primitive_counts(self) -> PrimitiveCounts:
        """The number of lines and the number of arcs."""
        return count_primitives(self.primitives)

    @cached_property
    def layout(self) -> AttributeLayout:
        """The attributes grouped by primitive pair, in search order."""
        return AttributeLayout(self.attributes, self.search_order)

    @cached_property
    def search_order(self) -> list[int]:
        """The primitive indices, each the most related to its predecessors, so that errors appear early."""
        _, first, second, *_ = self.attribute_arrays
        relation_counts = np.zeros((len(self.primitives),) * 2)
        np.add.at(relation_counts, (first, second), 1)
        relation_counts += relation_counts.T
        order: list[int] = []
        priorities = relation_counts.sum(axis=1) / relation_counts.sum()  # below 1, so it only breaks ties
        for _ in self.primitives:
            order.append(int(priorities.argmax()))
            priorities += relation_counts[order[-1]]
            priorities[order[-1]] = -np.inf
        return order

    def compute_errors(self, network: SemanticNetwork, states: States) -> Floats:
        """Return the error of each attribute when `states` assigns the primitives of `network`."""
        return self.attribute_arrays.compute_errors(self.get_observed_values(network, states))

    def get_observed_values(self, network: SemanticNetwork, states: States) -> Floats:
        """Return the value of each attribute in `network` under the assignment `states`."""
        kinds, first, second, *_ = self.attribute_arrays
        return network.values[kinds, np.take(states, first), np.take(states, second)]

    def mirror_horizontally(self) -> Definition:
        """Return the left-right reflection of this definition. Slope is the only attribute that changes."""
        attributes = (
            attribute._replace(mean=-attribute.mean % 180)
            if attribute.kind == AttributeKind.SLOPE
            else attribute
            for attribute in self.attributes
        )
        return replace(
            self, primitives=tuple(map(mirror_primitive, self.primitives)), attributes=tuple(attributes)
        )


def mirror_primitive(primitive: Primitive) -> Primitive:
    """Return `primitive` reflected about the y axis."""
    if isinstance(primitive, Line):
        return Line((-primitive.start[0], primitive.start[1]), (-primitive.end[0], primitive.end[1]))
    return Arc(
        (-primitive.centre[0], primitive.centre[1]),
        primitive.radius,
        np.pi - primitive.start_rad,
        -primitive.sweep_rad,
    )


def create_identity_states(network: SemanticNetwork, primitive_count: int) -> States:
    """Return the states of the first `primitive_count` primitives of `network`, as they were drawn."""
    return tuple(min(2 * k, network.missing_state) for k in range(primitive_count))


def build_definition(
    name: str, examples: Sequence[tuple[SemanticNetwork, States]], any_angle: bool
) -> Definition:
    """Return the definition learned from `examples`, which are networks with aligned states.

    The first example is in drawing order, and provides the primitives. If `any_angle` is true, slope is
    omitted.
    """
    primitives = examples[0][0].primitives
    values = np.array([network.values.take(states, 1).take(states, 2) for network, states in examples])
    means = _compute_consensus_values(values).tolist()

    def select_attributes(*keys: tuple[AttributeKind, int, int]) -> list[Attribute]:
        return [
            Attribute(kind, j, k, means[kind][j][k]) for kind, j, k in keys if not isnan(means[kind][j][k])
        ]

    indices = range(len(primitives))
    attributes = [Attribute(AttributeKind.TYPE, k, k, float(isinstance(primitives[k], Arc))) for k in indices]
    attributes += select_attributes(*((AttributeKind.RELATIVE_LENGTH, k, k) for k in indices))
    if not any_angle:
        attributes += select_attributes(
            *((AttributeKind.SLOPE, k, k) for k in indices if isinstance(primitives[k], Line))
        )
    # Absolute size is learned only if several examples agree on every length; short ones agree by chance.
    observation_counts = np.isfinite(values[:, AttributeKind.LENGTH]).sum(axis=0).diagonal()
    length_attributes = select_attributes(
        *((AttributeKind.LENGTH, k, k) for k in indices if observation_counts[k] > 1)
    )
    if len(length_attributes) == len(primitives):
        attributes += length_attributes + select_attributes(
            *((AttributeKind.RADIUS, k, k) for k in indices if isinstance(primitives[k], Arc))
        )
    for j, k in combinations(indices, 2):
        if intersection := select_attributes((AttributeKind.INTERSECTION, j, k)):
            attributes += intersection + select_attributes(
                (AttributeKind.LOCATION, j, k), (AttributeKind.LOCATION, k, j), (AttributeKind.ANGLE, j, k)
            )
            if double_intersection := select_attributes((AttributeKind.DOUBLE_INTERSECTION, j, k)):
                attributes += double_intersection + select_attributes(
                    (AttributeKind.SECOND_LOCATION, j, k), (AttributeKind.SECOND_LOCATION, k, j)
                )
        else:
            attributes += select_attributes((AttributeKind.PARALLEL, j, k), (AttributeKind.APART, j, k))
    return Definition(name, primitives, tuple(attributes))


def _compute_consensus_values(values: Floats) -> Floats:
    """Return the means of `values` over the first axis; NaN where the examples disagree or have no value."""
    is_observed = np.isfinite(values)
    slopes = values[:, AttributeKind.SLOPE]
    slopes[:] = slopes[0] + wrap_slope_deg(slopes - slopes[0])
    counts = np.where(is_observed.any(axis=0), is_observed.sum(axis=0), np.nan)
    means = np.nansum(values, axis=0) / counts
    variances = np.nansum((values - means) ** 2, axis=0) / counts
    consensus = np.where(variances < MAX_DEVIATION**2, means, np.nan)
    for kind, min_frequency in MIN_FREQUENCIES.items():
        consensus[kind] = np.where(means[kind] >= min_frequency, 1, np.nan)
    return consensus
