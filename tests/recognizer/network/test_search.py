from itertools import permutations, product

import numpy as np
import pytest

from recognizer import Arc, Line
from recognizer.network import EXHAUSTIVE, Search, search
from recognizer.network.search import MatchingProblem, search_best_first
from recognizer.network.semantic import SemanticNetwork
from tests.recognizer.network.helpers import create_definition, create_lines


def generate_random_primitives(rng, count):
    return [
        Line(*map(tuple, rng.uniform(0, 100, (2, 2))))
        if rng.random() < 0.8
        else Arc(tuple(rng.uniform(0, 100, 2)), *rng.uniform([10, 0, 1], [50, 6, 6]))
        for _ in range(count)
    ]


def compute_brute_force_error(problem):
    expected_count, observed_count, missing_state = (
        len(problem.definition.primitives),
        len(problem.network.primitives),
        problem.network.missing_state,
    )
    slots = [(2 * k, 2 * k + 1) for k in range(observed_count)] + [(missing_state,)] * (
        expected_count - observed_count
    )
    return min(
        problem.evaluate_states(states).error
        for order in permutations(slots, expected_count)
        for states in product(*order)
    )


@pytest.mark.parametrize("seed", range(12))
def test_exhaustive_search_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    network = SemanticNetwork(generate_random_primitives(rng, rng.integers(2, 5)))
    problems = [
        MatchingProblem(create_definition(generate_random_primitives(rng, n), any_angle=seed % 2), network)
        for n in (3, 4, 4)
    ]
    assert next(search_best_first(problems, EXHAUSTIVE)).error == pytest.approx(
        min(map(compute_brute_force_error, problems))
    )


@pytest.mark.parametrize("orient_last", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_shuffled_and_reversed_primitives_are_assigned(seed, orient_last):
    rng = np.random.default_rng(seed)
    primitives = create_lines(*map(tuple, rng.uniform(0, 300, (8, 2))))
    order = rng.permutation(len(primitives))
    shuffled_primitives = [
        Line(primitives[k].end, primitives[k].start) if rng.random() < 0.5 else primitives[k] for k in order
    ]
    fit = next(
        search_best_first(
            [MatchingProblem(create_definition(primitives), SemanticNetwork(shuffled_primitives))],
            Search(orient_last=orient_last),
        )
    )
    assert [order[state // 2] for state in fit.states] == list(range(len(primitives)))
    assert fit.error == pytest.approx(0, abs=1e-9)


@pytest.fixture
def expansion_counter(monkeypatch):
    """A function that returns the number of nodes expanded in a search over random primitives."""
    calls, original_expand_node = [], search._SearchTree.expand_node
    monkeypatch.setattr(
        search._SearchTree, "expand_node", lambda *node: calls.append(1) or original_expand_node(*node)
    )

    def count_expansions(primitive_count, settings):
        rng = np.random.default_rng(0)
        calls.clear()
        problem = MatchingProblem(
            create_definition(generate_random_primitives(rng, primitive_count)),
            SemanticNetwork(generate_random_primitives(rng, primitive_count)),
        )
        assert len(set(next(search_best_first([problem], settings)).states)) == primitive_count
        return len(calls)

    return count_expansions


def test_higher_speculative_error_and_stricter_pruning_reduce_expansions(expansion_counter):
    assert expansion_counter(6, Search(0.15, 0.2, orient_last=False)) < expansion_counter(6, EXHAUSTIVE) / 4


def test_forty_primitives_stay_within_expansion_limit(expansion_counter):
    assert expansion_counter(40, Search(prune_above=1)) <= Search().max_expansions + 40
