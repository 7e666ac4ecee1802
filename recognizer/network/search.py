"""Assignment of drawn primitives to a definition: in drawing order, or by best-first search."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from recognizer.network.attributes import compute_count_error
from recognizer.network.definition import Definition, create_identity_states
from recognizer.network.semantic import SemanticNetwork, States
from recognizer.network.tables import ErrorTable


@dataclass(frozen=True)
class Search:
    """The settings of the best-first search."""

    speculative_error: float = 0.05  # per attribute whose primitives are not yet assigned
    prune_above: float = 0.3
    max_expansions: float = 1500
    orient_last: bool = True  # ignore directions during the search, and optimize them afterwards


EXHAUSTIVE = Search(speculative_error=0, prune_above=math.inf, max_expansions=math.inf, orient_last=False)


@dataclass(frozen=True)
class DefinitionFit:
    """A complete assignment of a network's states to a definition's primitives, and its error."""

    definition: Definition
    network: SemanticNetwork
    states: States
    error: float  # Equation 2


@dataclass(frozen=True, eq=False)
class MatchingProblem:
    """One definition, to be matched with one segmentation of a drawing."""

    definition: Definition
    network: SemanticNetwork
    segmentation_error: float = 0.0  # penalty for a suboptimal segmentation

    @cached_property
    def base_error(self) -> float:
        """The error that is independent of the assignment."""
        return self.segmentation_error + compute_count_error(
            self.network.primitive_counts, self.definition.primitive_counts
        )

    def evaluate_states(self, states: States) -> DefinitionFit:
        """Return the fit for the assignment `states`."""
        errors = self.definition.compute_errors(self.network, states)
        return DefinitionFit(
            self.definition, self.network, states, min(float(errors.mean()) + self.base_error, 1.0)
        )

    def evaluate_drawing_order(self) -> DefinitionFit:
        """Return the fit that assigns the primitives in drawing order and direction."""
        return self.evaluate_states(create_identity_states(self.network, len(self.definition.primitives)))


class _SearchTree:
    """The partial assignments of one problem. A node is the tuple of assigned states, in search order."""

    def __init__(self, problem: MatchingProblem, settings: Search) -> None:
        self.problem, self.settings = problem, settings
        self.depth = len(problem.definition.primitives)

    @cached_property
    def table(self) -> ErrorTable:
        return ErrorTable(self.problem.definition.layout, self.problem.network)

    @cached_property
    def heuristic_errors(self) -> list[float]:
        return self.table.estimate_remaining_errors(self.settings.speculative_error)

    def expand_node(self, node: States, error: float) -> list[tuple[float, int]]:
        """Return (accumulated error, state) for each state that the next primitive can take after `node`."""
        depth, missing_state = len(node), self.problem.network.missing_state
        matrices, step = (
            (self.table.undirected_matrices, 2) if self.settings.orient_last else (self.table.matrices, 1)
        )
        matrix_indices = self.table.matrix_indices[depth]
        relation_errors = matrices[matrix_indices[:depth], :, [state // step for state in node]].sum(
            axis=0, dtype=float
        )
        errors = (relation_errors + matrices[matrix_indices[depth]].diagonal() + error).tolist()
        assigned_indices = {state // 2 for state in node}
        available_states = [
            state for state in range(0, missing_state, step) if state // 2 not in assigned_indices
        ]
        if node.count(missing_state) < self.depth - missing_state // 2:
            available_states.append(missing_state)
        return [(errors[state // step], state) for state in available_states]

    def expand_and_prune_node(self, node: States, error: float) -> list[tuple[float, int]]:
        """Return the unpruned children of `node`, whose accumulated error is `error`, worst first.

        A complete assignment is never pruned.
        """
        depth = len(node) + 1
        max_error = (
            self.settings.prune_above - self.heuristic_errors[depth] if depth < self.depth else math.inf
        )
        children = [child for child in self.expand_node(node, error) if child[0] <= max_error]
        return sorted(children, key=lambda child: -child[0])

    def complete_assignment(self, node: States, error: float) -> DefinitionFit:
        """Return the fit obtained by extending `node` greedily until every primitive is assigned."""
        while len(node) < self.depth:
            error, state = min(self.expand_node(node, error))
            node = (*node, state)
        if self.settings.orient_last:
            node = self.table.optimize_directions(node)
        indexed_states = sorted(zip(self.problem.definition.search_order, node, strict=True))
        return self.problem.evaluate_states(tuple(state for _, state in indexed_states))


class _QueueEntry(NamedTuple):
    """A node in the priority queue. Its next sibling is enqueued when it is dequeued."""

    estimated_error: float  # heuristic estimate of the final error
    sequence_number: int  # breaks ties, newest first
    tree: _SearchTree
    node: States
    error: float
    siblings: list[tuple[float, int]]  # by descending error
    fit: DefinitionFit | None = None


def search_best_first(problems: Sequence[MatchingProblem], settings: Search) -> Iterator[DefinitionFit]:
    """Yield the best fit of all `problems`, then a greedy fit for each other problem, most promising first.

    If every node is pruned or `settings.max_expansions` is reached, all fits are greedy.
    """
    trees = [_SearchTree(problem, settings) for problem in problems]
    sequence_numbers = count(0, -1)
    queue = [
        _QueueEntry(tree.problem.base_error, next(sequence_numbers), tree, (), 0.0, []) for tree in trees
    ]
    heapq.heapify(queue)

    def enqueue_best_child(
        tree: _SearchTree, parent: States, children: list[tuple[float, int]], sequence_number: int
    ) -> None:
        if children:
            error, state = children.pop()
            estimated_error = error + tree.heuristic_errors[len(parent) + 1] + tree.problem.base_error
            heapq.heappush(
                queue, _QueueEntry(estimated_error, sequence_number, tree, (*parent, state), error, children)
            )

    expansion_count = 0
    while queue and not queue[0].fit and expansion_count < settings.max_expansions:
        _, sequence_number, tree, node, error, siblings, _ = heapq.heappop(queue)
        expansion_count += 1
        enqueue_best_child(tree, node[:-1], siblings, sequence_number)
        if len(node) == tree.depth:
            fit = tree.complete_assignment(node, error)
            heapq.heappush(queue, _QueueEntry(fit.error, next(sequence_numbers), tree, node, error, [], fit))
        else:
            enqueue_best_child(tree, node, tree.expand_and_prune_node(node, error), next(sequence_numbers))
    best_by_tree: dict[_SearchTree, _QueueEntry] = {}
    for entry in sorted(queue):
        best_by_tree.setdefault(entry.tree, entry)
    yield from (
        best.fit or tree.complete_assignment(best.node, best.error) for tree, best in best_by_tree.items()
    )
    yield from (tree.complete_assignment((), 0.0) for tree in trees if tree not in best_by_tree)
