"""Assignment of a drawing's shapes to a description's, and measurement of the resulting errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from recognizer.geometry import Floats, Indices
from recognizer.geometry.vectors import compute_squared_distances
from recognizer.perceptual.description import Constraint, Description
from recognizer.perceptual.figure import Figure
from recognizer.perceptual.patterns import Pattern
from recognizer.perceptual.poses import compute_coarse_vectors, compute_point_cloud
from recognizer.perceptual.shapes import ShapeKind
from recognizer.perceptual.vocabulary import TERMS, compute_excess_table

UNASSIGNED = -1
UNASSIGNED_VIOLATION = 0.5  # the violation of a constraint with an unassigned shape
MAX_ASSIGNMENT_COST = 0.4  # in figure sizes; shapes with a higher cost are not paired
CONSTRAINT_WEIGHT = 0.25  # relative to distance, in the assignment cost
KIND_WEIGHT = 0.15
MAX_ITERATIONS = 2
KIND_MISMATCH_COSTS = {
    frozenset({ShapeKind.LINE, ShapeKind.ARC}): 0.3,
    frozenset({ShapeKind.ARC, ShapeKind.OVAL}): 0.4,
}
KIND_MISMATCH_MATRIX = np.array(
    [[0 if a is b else KIND_MISMATCH_COSTS.get(frozenset({a, b}), 1) for a in ShapeKind] for b in ShapeKind]
)


class PreparedFigure:
    """A figure with the precomputed data that comparison needs."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.cloud = compute_point_cloud(figure)
        self.kind_indices = np.array([list(ShapeKind).index(shape.kind) for shape in figure.shapes])
        self.shape_weights = np.sqrt(figure.weights) / np.sqrt(figure.weights).sum()

    @cached_property
    def violations(self) -> Floats:
        """[term, i, j]: the violation from 0 to 1, with a last row and column for `UNASSIGNED`."""
        violations = np.full((len(TERMS), len(self.figure) + 1, len(self.figure) + 1), UNASSIGNED_VIOLATION)
        violations[:, :-1, :-1] = compute_excess_table(self.figure).clip(0, 1)
        return violations


class Model:
    """A description with precomputed matching data.

    `expanded_kinds` are the repeat kinds left uncollapsed.
    """

    def __init__(self, description: Description, expanded_kinds: frozenset[ShapeKind] = frozenset()) -> None:
        self.description, self.expanded_kinds = description, expanded_kinds
        self.repeat_kinds = frozenset(shape.kind for shape in description.figure.shapes) & {
            ShapeKind.ZIGZAG,
            ShapeKind.ROW,
        }
        self.prepared_figure = PreparedFigure(description.figure)
        self.coarse_vectors = compute_coarse_vectors(description.figure)
        self.patterns = [c for c in description.constraints if isinstance(c.term, Pattern)]
        self.constraints = description.pairwise_constraints + self.patterns
        # Constraints on short shapes are the most likely to be accidental, so they get less weight.
        shape_weights = self.prepared_figure.shape_weights
        weights = np.array(
            [c.relevance * shape_weights[list(c.shape_indices)].min() for c in self.constraints]
        )
        self.weights = weights / max(weights.sum(), 1e-9)
        _, _, first_indices, second_indices = description.template
        shape_indices = np.arange(len(shape_weights))[:, None]
        pairwise_weights = weights[: len(first_indices)]
        weight_totals = np.maximum(
            ((shape_indices == first_indices) | (shape_indices == second_indices)) @ pairwise_weights, 1e-9
        )[:, None]
        self.first_shape_weights = (shape_indices == first_indices) * pairwise_weights / weight_totals
        self.second_shape_weights = (
            ((shape_indices == second_indices) & (first_indices != second_indices))
            * pairwise_weights
            / weight_totals
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of matching a drawing with a model."""

    model: Model
    query: PreparedFigure
    assignment: Indices  # per model shape, the index of a query shape, or UNASSIGNED
    violations: Floats  # per model constraint, 0 to 1
    errors: Floats  # see `compare_figures`

    @property
    def violated_constraints(self) -> list[Constraint]:
        """The fully violated constraints, by descending weight."""
        order = np.argsort(-self.model.weights, kind="stable")
        return [self.model.constraints[k] for k in order if self.violations[k] >= 1]

    @property
    def extra_indices(self) -> list[int]:
        """The indices of the query shapes that are assigned to no model shape."""
        return [index for index in range(len(self.query.figure)) if index not in self.assignment]


def compare_figures(model: Model, query: PreparedFigure) -> Comparison:
    """Return the comparison of `query` with `model`.

    Its errors are the weighted fractions of violated constraints, of shapes of the wrong kind and of
    unassigned shapes, then the mean chamfer distance, which tolerates a line that was segmented in two.
    """
    template = model.prepared_figure
    squared_distances = compute_squared_distances(template.cloud.reshape(-1, 4), query.cloud.reshape(-1, 4))
    squared_distances = squared_distances.reshape(*template.cloud.shape[:2], *query.cloud.shape[:2])
    forward_distances, reverse_distances = (
        np.sqrt(squared_distances.min(axis=3)),
        np.sqrt(squared_distances.min(axis=1)),
    )
    kind_costs = KIND_MISMATCH_MATRIX[template.kind_indices[:, None], query.kind_indices]
    distances = (forward_distances.mean(axis=1) + reverse_distances.mean(axis=2)) / 2
    assignment = _assign_shapes(model, query, distances + KIND_WEIGHT * kind_costs)
    violations = _compute_violations(model, query, assignment)
    assigned_indices = np.flatnonzero(assignment != UNASSIGNED)
    pairs = assigned_indices, assignment[assigned_indices]
    pair_weights = (template.shape_weights[assigned_indices] + query.shape_weights[pairs[1]]) / 2
    forward_chamfer = template.shape_weights @ forward_distances.min(axis=2).mean(axis=1)
    reverse_chamfer = query.shape_weights @ reverse_distances.min(axis=0).mean(axis=1)
    errors = [
        model.weights @ violations,
        pair_weights @ kind_costs[pairs],
        1 - pair_weights.sum(),
        (forward_chamfer + reverse_chamfer) / 2,
    ]
    return Comparison(model, query, assignment, violations, np.array(errors))


def _assign_shapes(model: Model, query: PreparedFigure, distances: Floats) -> Indices:
    """Return the assignment by `distances`, refined by each pair's violations given the other pairs."""
    _, term_indices, first_indices, second_indices = model.description.template
    assignment = _solve_assignment(distances)
    for _ in range(MAX_ITERATIONS):
        violation_costs = (
            model.first_shape_weights @ query.violations[term_indices, :-1, assignment[second_indices]]
        )
        violation_costs += (
            model.second_shape_weights @ query.violations[term_indices, assignment[first_indices], :-1]
        )
        assignment, previous_assignment = (
            _solve_assignment(distances + CONSTRAINT_WEIGHT * violation_costs),
            assignment,
        )
        if (assignment == previous_assignment).all():
            break
    return assignment


def _solve_assignment(costs: Floats) -> Indices:
    rows, columns = linear_sum_assignment(np.minimum(costs, MAX_ASSIGNMENT_COST))
    assignment = np.full(len(costs), UNASSIGNED)
    assignment[rows] = np.where(costs[rows, columns] < MAX_ASSIGNMENT_COST, columns, UNASSIGNED)
    return assignment


def _compute_violations(model: Model, query: PreparedFigure, assignment: Indices) -> Floats:
    _, term_indices, first_indices, second_indices = model.description.template
    pairwise_violations = query.violations[
        term_indices, assignment[first_indices], assignment[second_indices]
    ]
    pattern_violations = []
    for constraint in model.patterns:
        assert isinstance(constraint.term, Pattern)
        shape_indices = assignment[list(constraint.shape_indices)].tolist()
        pattern_violations.append(
            UNASSIGNED_VIOLATION
            if UNASSIGNED in shape_indices
            else constraint.term.compute_excess(query.figure, shape_indices)
        )
    return np.concatenate([pairwise_violations, np.clip(pattern_violations, 0, 1)])


def compute_residual_rotation(comparison: Comparison) -> complex:
    """Return the small rotation that best aligns the query shapes of `comparison` with their model shapes."""
    assigned_indices = np.flatnonzero(comparison.assignment != UNASSIGNED)
    template, query = comparison.model.prepared_figure.figure, comparison.query.figure
    assignment = comparison.assignment[assigned_indices]
    template_vectors = np.concatenate(
        [
            template.spans[assigned_indices] * ~template.is_oval[assigned_indices],
            template.centres[assigned_indices],
        ]
    )
    rotations = template_vectors * np.concatenate([query.spans[assignment], query.centres[assignment]]).conj()
    return complex(np.exp(1j * np.angle((rotations * np.sign(rotations.real)).sum() + 1e-9)))
