"""Selection of the hypotheses that explain each edge at most once, with the maximum total weight."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
lazy from scipy.optimize import LinearConstraint, milp
lazy from scipy.sparse import coo_array

from recognizer.grouping.set_packing import solve_set_packing
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.hypotheses import MarkHypothesis

MAX_NODE_COUNT = 200  # of the branch-and-bound search, which then returns its best solution


def select_hypotheses(hypotheses: Sequence[MarkHypothesis]) -> list[MarkHypothesis]:
    """Return the best edge-disjoint `hypotheses`, each with the optional edges that it won in its `edges`.

    The best hypothesis of a single edge is that edge's default, and stays out of the integer program.
    """
    defaults: dict[Edge, MarkHypothesis] = {}
    compound_hypotheses = []
    for hypothesis in hypotheses:
        if len(hypothesis.edges) != 1 or hypothesis.optional_edges:
            compound_hypotheses.append(hypothesis)
        elif hypothesis.weight > defaults.setdefault(hypothesis.edges[0], hypothesis).weight:
            defaults[hypothesis.edges[0]] = hypothesis
    default_weights = {edge: hypothesis.weight for edge, hypothesis in defaults.items()}
    selected_hypotheses = _solve_program(list(_subtract_defaults(compound_hypotheses, default_weights)))
    used_edges = {edge for hypothesis in selected_hypotheses for edge in hypothesis.edges}
    return selected_hypotheses + [default for edge, default in defaults.items() if edge not in used_edges]


def _subtract_defaults(
    hypotheses: Sequence[MarkHypothesis], default_weights: dict[Edge, float]
) -> Iterator[MarkHypothesis]:
    """Yield the `hypotheses` that can outweigh their edges' defaults, with those weights subtracted."""
    for hypothesis in hypotheses:
        gain = hypothesis.weight - sum(default_weights.get(edge, 0) for edge in hypothesis.edges)
        optional_gains = {
            edge: optional_gain
            for edge, weight in hypothesis.optional_edges.items()
            if (optional_gain := weight - default_weights.get(edge, 0)) > 0
        }
        if len(optional_gains) >= hypothesis.min_optional_count and gain + sum(optional_gains.values()) > 0:
            yield replace(hypothesis, weight=gain, optional_edges=optional_gains)


def _solve_program(hypotheses: list[MarkHypothesis]) -> list[MarkHypothesis]:
    """Return the optimum of a program with one variable per hypothesis, and one per optional edge of each."""
    if not hypotheses:
        return []
    weights = [hypothesis.weight for hypothesis in hypotheses]
    rows: dict[object, dict[int, int]] = {}  # coefficient by variable; an edge's row is at most 1, others 0
    optional_variables: list[dict[Edge, int]] = []
    for index, hypothesis in enumerate(hypotheses):
        variables = {edge: variable for variable, edge in enumerate(hypothesis.optional_edges, len(weights))}
        optional_variables.append(variables)
        weights += hypothesis.optional_edges.values()
        for edge, variable in (dict.fromkeys(hypothesis.edges, index) | variables).items():
            rows.setdefault(edge, {})[variable] = 1
        rows |= {variable: {variable: 1, index: -1} for variable in variables.values()}
        if hypothesis.min_optional_count:
            rows[hypothesis] = {index: hypothesis.min_optional_count, **dict.fromkeys(variables.values(), -1)}
    entries = [(row, *entry) for row, terms in enumerate(rows.values()) for entry in terms.items()]
    row_indices, column_indices, coefficients = np.array(entries).T
    matrix = coo_array((coefficients, (row_indices, column_indices)), (len(rows), len(weights)), dtype=float)
    constraint = LinearConstraint(matrix, ub=[isinstance(key, Edge) for key in rows])
    # The linear relaxation is usually integral, and several times faster.
    solution = milp(-np.array(weights), bounds=(0, 1), constraints=constraint).x
    if solution is None or np.abs(solution - solution.round()).max() > 1e-6:
        solution = milp(
            -np.array(weights),
            integrality=1,
            bounds=(0, 1),
            constraints=constraint,
            options={"node_limit": MAX_NODE_COUNT},
        ).x
    if solution is None:
        return _pack_without_sharing(hypotheses)
    return [
        replace(
            hypothesis,
            edges=hypothesis.edges
            + tuple(edge for edge, column in variables.items() if solution[column] > 0.5),
        )
        for hypothesis, variables, value in zip(hypotheses, optional_variables, solution, strict=False)
        if value > 0.5
    ]


def _pack_without_sharing(hypotheses: list[MarkHypothesis]) -> list[MarkHypothesis]:
    """Return a packing of `hypotheses` in which each takes all its optional edges."""
    complete = [replace(entry, edges=(*entry.edges, *entry.optional_edges)) for entry in hypotheses]
    weighted_sets = [
        (frozenset(map(id, entry.edges)), entry.weight + sum(entry.optional_edges.values()))
        for entry in complete
    ]
    return [complete[index] for index in solve_set_packing(weighted_sets)]
