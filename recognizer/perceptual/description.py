"""A symbol's description: its shapes, their groups, and the perceptually relevant constraints."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recognizer.geometry import Floats
from recognizer.perceptual.figure import Figure, Mask
from recognizer.perceptual.groups import ConstraintTemplate, ShapeGroup, build_hierarchy
from recognizer.perceptual.patterns import Pattern, find_patterns
from recognizer.perceptual.relevance import RELEVANCE_THRESHOLD, RelevanceModel
from recognizer.perceptual.vocabulary import OVERRIDES, TERMS, Term, TermFamily, compute_excess_table

TERM_INDICES: dict[Term | Pattern, int] = {term: number for number, term in enumerate(TERMS)}


@dataclass(frozen=True)
class Constraint:
    """A term or pattern applied to specific shapes, with its relevance."""

    term: Term | Pattern
    shape_indices: tuple[int, ...]
    relevance: float
    source: str | None = None  # the known symbol from whose description it is inherited


@dataclass(frozen=True, eq=False)
class Description:
    """The figure, group hierarchy and relevant constraints of one example."""

    figure: Figure
    groups: tuple[ShapeGroup, ...]  # one per connected component
    constraints: tuple[Constraint, ...]
    candidate_count: int  # non-inherited constraints before the relevance threshold is applied

    @cached_property
    def pairwise_constraints(self) -> list[Constraint]:
        """The constraints on one or two shapes."""
        return [constraint for constraint in self.constraints if isinstance(constraint.term, Term)]

    @cached_property
    def template(self) -> ConstraintTemplate:
        """The shape kinds and pairwise constraints, as arrays."""
        rows = [
            (TERM_INDICES[c.term], c.shape_indices[0], c.shape_indices[-1]) for c in self.pairwise_constraints
        ]
        return ConstraintTemplate(self.figure.kinds, *np.array(rows, int).reshape(-1, 3).T)

    @property
    def symbol_groups(self) -> list[ShapeGroup]:
        """The groups that are instances of known symbols."""
        return [leaf for leaf in _get_leaf_groups(self.groups) if leaf.symbol]

    def exclude_constraints(self, constraints: Iterable[Constraint]) -> Description:
        """Return a copy of this description without `constraints`."""
        excluded_constraints = set(constraints)
        return replace(self, constraints=tuple(c for c in self.constraints if c not in excluded_constraints))


def describe_figure(figure: Figure, known_symbols: Mapping[str, Description]) -> Description:
    """Return the description of `figure`, in which each instance of `known_symbols` forms a group."""
    excess_table = compute_excess_table(figure)
    groups = build_hierarchy(
        figure, excess_table, {name: description.template for name, description in known_symbols.items()}
    )
    leaves = _get_leaf_groups(groups)
    relevance = RelevanceModel(figure, [leaf.shape_indices for leaf in leaves])
    is_own_pair = np.ones((len(figure), len(figure)), bool)
    inherited_constraints = []
    for leaf in leaves:
        if leaf.symbol is not None:
            is_own_pair[np.ix_(leaf.shape_indices, leaf.shape_indices)] = False
            inherited_constraints += [
                Constraint(
                    constraint.term,
                    tuple(leaf.shape_indices[k] for k in constraint.shape_indices),
                    constraint.relevance,
                    leaf.symbol,
                )
                for constraint in known_symbols[leaf.symbol].constraints
            ]
    relevant_constraints, candidate_count = [], 0
    for term, is_satisfied in _find_satisfied_terms(figure, excess_table):
        scores = relevance.compute_scores(term)
        candidate_count += int((is_satisfied & is_own_pair).sum())
        for first, second in np.argwhere(
            is_satisfied & is_own_pair & (scores > RELEVANCE_THRESHOLD)
        ).tolist():
            shape_indices = (first,) if first == second else (first, second)
            relevant_constraints.append(Constraint(term, shape_indices, float(scores[first, second])))
    shape_sets = dict.fromkeys(
        [tuple(range(len(figure))), *(group.shape_indices for group in groups if group.symbol is None)]
    )
    patterns = [
        Constraint(pattern, shape_indices, pattern.score)
        for pattern, shape_indices in find_patterns(figure, list(shape_sets))
    ]
    return Description(
        figure,
        groups,
        (*relevant_constraints, *patterns, *inherited_constraints),
        candidate_count + len(patterns),
    )


def _get_leaf_groups(groups: Iterable[ShapeGroup]) -> list[ShapeGroup]:
    return [leaf for group in groups for leaf in group.children or (group,)]


def _find_satisfied_terms(figure: Figure, excess_table: Floats) -> Iterator[tuple[Term, Mask]]:
    """Yield each term with the mask of shape pairs that satisfy it and for which no other term implies it."""
    diagonal = np.eye(len(figure), dtype=bool)
    masks_by_term = {
        term: (excess <= 0)
        & term.compute_mask(figure)
        & (diagonal if term.family is TermFamily.UNARY else ~diagonal)
        for term, excess in zip(TERMS, excess_table, strict=True)
    }
    masks_by_name = {term.name: np.zeros_like(diagonal) for term in TERMS}
    for term, is_satisfied in masks_by_term.items():
        masks_by_name[term.name] |= is_satisfied | is_satisfied.T
    is_axis_aligned = (masks_by_name["horizontal"] | masks_by_name["vertical"]).diagonal()
    for term, is_satisfied in masks_by_term.items():
        for name, overridden_names in OVERRIDES.items():
            if term.name in overridden_names:
                is_satisfied &= ~masks_by_name[name]
        if term.family is TermFamily.ORIENTATION:
            is_satisfied &= ~(is_axis_aligned[:, None] & is_axis_aligned)
        yield term, np.triu(is_satisfied) if term.is_symmetric else is_satisfied
