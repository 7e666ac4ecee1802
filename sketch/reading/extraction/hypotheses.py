"""Mark hypotheses, and the weights with which they compete."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from recognizer.geometry.planar import to_point
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.marks import Mark

# An edge weighs BASE_WEIGHT + SCORE_WEIGHT * score + ROLE_WEIGHT * probability of its role.
BASE_WEIGHT, SCORE_WEIGHT, ROLE_WEIGHT = 0.3, 0.7, 0.5
MARK_COST = 0.3  # per mark, so that one large mark outweighs two small ones


@dataclass(frozen=True, eq=False)
class MarkHypothesis:
    """A possible `mark`, without its strokes.

    It needs all of `edges`, and at least `min_optional_count` of `optional_edges`, such as hatch marks that
    another surface may claim. `weight` covers `edges`; `optional_edges` maps to the weight that each adds.
    """

    mark: Mark
    edges: tuple[Edge, ...]
    weight: float
    optional_edges: Mapping[Edge, float] = field(default_factory=dict)
    min_optional_count: int = 0
    refit_mark: Callable[[Sequence[Edge]], Mark] | None = None  # for geometry that optional edges decide


def compute_edge_weight(ink: FigureInk, edge: Edge, score: float, *roles: str) -> float:
    """Return the weight of `edge` in a mark with `score`, in which it has one of `roles`."""
    probability = sum(ink.get_probability(edge, role) for role in roles)
    return BASE_WEIGHT + SCORE_WEIGHT * score + ROLE_WEIGHT * probability


def create_hypothesis(
    ink: FigureInk,
    mark: Mark,
    edges: Iterable[Edge],
    optional_edges: Mapping[Edge, float] | None = None,
    min_optional_count: int = 0,
    bonus: float = 0.0,
) -> MarkHypothesis:
    """Return the hypothesis that `edges` are the shape of `mark`, with `bonus` added to its weight."""
    edges = tuple(dict.fromkeys(edges))
    weight = sum(compute_edge_weight(ink, edge, mark.score, "shape") for edge in edges) - MARK_COST + bonus
    optional_edges = {edge: value for edge, value in (optional_edges or {}).items() if edge not in edges}
    return MarkHypothesis(mark, edges, weight, optional_edges, min_optional_count)


def create_symbol_mark(name: str, ports: Mapping[str, complex], score: float) -> Mark:
    """Return the mark of the built-in symbol `name`."""
    port_points = {port: to_point(point) for port, point in ports.items()}
    return Mark("symbol", (), name=name, ports=port_points, ranked=((name, float(score)),), score=score)
