"""The group hierarchy: connected components, and instances of known symbols inside them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats, Indices
from recognizer.graph import find_connected_components
from recognizer.perceptual.figure import Figure

MAX_SYMBOL_EXCESS = 0.6  # a known symbol is detected if no constraint's excess is above this
MAX_SEARCH_STEPS = 60  # per known symbol


class ConstraintTemplate(NamedTuple):
    """A description as arrays: the shape kinds, and each constraint's index in `TERMS` and two shapes."""

    kinds: NDArray[np.str_]
    term_indices: Indices
    first_indices: Indices
    second_indices: Indices


@dataclass(frozen=True)
class ShapeGroup:
    """A node of the group hierarchy."""

    shape_indices: tuple[int, ...]  # for a known symbol, in the order of that symbol's shapes
    symbol: str | None = None
    children: tuple[ShapeGroup, ...] = ()


def build_hierarchy(
    figure: Figure, excesses: Floats, known_symbols: Mapping[str, ConstraintTemplate]
) -> tuple[ShapeGroup, ...]:
    """Return one group per connected component of `figure`, with instances of `known_symbols` as children."""
    symbol_groups = _find_symbol_groups(figure, excesses <= MAX_SYMBOL_EXCESS, known_symbols)
    adjacency = figure.distances <= 1
    for group in symbol_groups:
        adjacency[np.ix_(group.shape_indices, group.shape_indices)] = True
    connected_components = map(
        tuple, find_connected_components(range(len(figure)), zip(*adjacency.nonzero(), strict=True))
    )
    return tuple(
        _build_component_group(
            shape_indices, [group for group in symbol_groups if group.shape_indices[0] in shape_indices]
        )
        for shape_indices in connected_components
    )


def _build_component_group(shape_indices: tuple[int, ...], symbol_groups: list[ShapeGroup]) -> ShapeGroup:
    ungrouped_indices = tuple(
        shape_index
        for shape_index in shape_indices
        if not any(shape_index in group.shape_indices for group in symbol_groups)
    )
    if not ungrouped_indices and len(symbol_groups) == 1:
        return symbol_groups[0]
    return ShapeGroup(
        shape_indices,
        children=(
            *symbol_groups,
            *([ShapeGroup(ungrouped_indices)] if ungrouped_indices and symbol_groups else []),
        ),
    )


def _find_symbol_groups(
    figure: Figure, is_satisfied: NDArray[np.bool_], known_symbols: Mapping[str, ConstraintTemplate]
) -> list[ShapeGroup]:
    """Return disjoint instances of `known_symbols` that are proper subsets of `figure`, largest first."""
    groups, is_unassigned = [], np.ones(len(figure), bool)
    for name, template in sorted(known_symbols.items(), key=lambda item: -len(item[1].kinds)):
        while 1 < len(template.kinds) < len(figure):
            domains = (template.kinds[:, None] == figure.kinds) & is_unassigned
            if not (shape_indices := _match_template(template, is_satisfied, domains)):
                break
            groups.append(ShapeGroup(shape_indices, name))
            is_unassigned[list(shape_indices)] = False
    return groups


def _match_template(
    template: ConstraintTemplate, is_satisfied: NDArray[np.bool_], domains: NDArray[np.bool_]
) -> tuple[int, ...] | None:
    """Return one shape per shape of `template` that satisfies its constraints, by backtracking search."""
    stack = [domains]
    for _ in range(MAX_SEARCH_STEPS):
        if not stack:
            break
        domains = _prune_domains(template, is_satisfied, stack.pop())
        domain_sizes = domains.sum(axis=1)
        if domain_sizes.min() == 0:
            continue
        if domain_sizes.max() == 1:
            if domains.sum(axis=0).max() == 1:
                return tuple(domains.argmax(axis=1).tolist())
            continue
        row = int(np.where(domain_sizes > 1, domain_sizes, np.inf).argmin())
        for shape_index in np.flatnonzero(domains[row])[::-1]:
            child_domains = domains.copy()
            child_domains[row] = child_domains[:, shape_index] = False
            child_domains[row, shape_index] = True
            stack.append(child_domains)
    return None


def _prune_domains(
    template: ConstraintTemplate, is_satisfied: NDArray[np.bool_], domains: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Return `domains` without the values for which a constraint of `template` cannot be satisfied."""
    while domains.any(axis=1).all():
        is_supported = (
            is_satisfied[template.term_indices]
            & domains[template.first_indices, :, None]
            & domains[template.second_indices, None]
        )
        pruned_domains = domains.copy()
        np.logical_and.at(pruned_domains, template.first_indices, is_supported.any(axis=2))
        np.logical_and.at(pruned_domains, template.second_indices, is_supported.any(axis=1))
        if (pruned_domains == domains).all():
            break
        domains = pruned_domains
    return domains
