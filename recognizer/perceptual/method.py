"""Recognition by perceptual descriptions: one is learned from each example and matched with drawings."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import accumulate, zip_longest

import numpy as np

from recognizer.geometry import Drawing
from recognizer.perceptual.description import Description, describe_figure
from recognizer.perceptual.figure import Figure
from recognizer.perceptual.formatting import format_violations
from recognizer.perceptual.matching import (
    UNASSIGNED,
    Comparison,
    Model,
    PreparedFigure,
    compare_figures,
    compute_residual_rotation,
)
from recognizer.perceptual.poses import PoseEstimator
from recognizer.perceptual.repeats import collapse_repeats
from recognizer.perceptual.shapes import Shape, extract_shapes
from recognizer.symbols import Example, Explanation, Match, Symbol

# One per entry of `Comparison.errors`; fitted by `benchmarks.fitting.perceptual`.
ERROR_WEIGHTS = np.array([0.24, 0.49, 0.72, 6.73])
ACCEPTANCE_SCORE, HIGH_CONFIDENCE_SCORE = 0.5, 0.55
SHORTLIST_SIZE = 8  # symbols
MAX_POSES_PER_SYMBOL = 3
# A pose is evaluated if its distance is within this factor of the symbol's best.
MAX_POSE_DISTANCE_RATIO = 1.6
MAX_VALIDATION_EXAMPLES = 3  # other examples that can remove a constraint from a description


class PerceptualMethod:
    """The descriptions of Veselova and Davis (2004), with a matcher for recognition."""

    def __init__(self) -> None:
        self._symbols: dict[str, Symbol] = {}
        self._models: dict[str, list[Model]] = {}

    def learn_symbol(self, symbol: Symbol) -> None:
        """Learn a description from each example of `symbol`, replacing any symbol with the same name."""
        known_symbols = {
            name: models[0].description for name, models in self._models.items() if name != symbol.name
        }
        prepared_examples = [
            prepared_example
            for example in symbol.examples
            if (prepared_example := _PreparedDrawing(example)).shapes
        ]
        models = []
        for prepared_example in prepared_examples:
            others = [other for other in prepared_examples if other is not prepared_example][
                :MAX_VALIDATION_EXAMPLES
            ]
            model = Model(describe_figure(Figure(collapse_repeats(prepared_example.shapes)), known_symbols))
            models.append(_remove_violated_constraints(model, others, symbol))
            if model.repeat_kinds:
                # Fallback for drawings whose repeats are too irregular to be detected.
                models.append(
                    Model(
                        describe_figure(Figure(prepared_example.shapes), known_symbols),
                        expanded_kinds=model.repeat_kinds,
                    )
                )
        self.remove_symbol(symbol.name)
        if models:
            self._symbols[symbol.name], self._models[symbol.name] = symbol, models

    def remove_symbol(self, name: str) -> None:
        """Remove the symbol called `name`, if there is one."""
        self._symbols.pop(name, None)
        self._models.pop(name, None)

    def copy(self) -> PerceptualMethod:
        """Return a copy that can be trained independently."""
        clone = PerceptualMethod()
        clone._symbols, clone._models = dict(self._symbols), dict(self._models)
        return clone

    def get_description(self, name: str) -> Description | None:
        """Return the description of the first example of the symbol called `name`.

        It omits the constraints that other examples violate. Return None if the symbol has only dots.
        """
        return self._models[name][0].description if name in self._models else None

    def rank_symbols(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Match]:
        """Return the matches for `drawing`, best first, restricted to the names in `among` if it is given."""
        matches = []
        for name, comparison in self.compare_with_symbols(drawing, among).items():
            score, explainer = (
                float(np.exp(-_compute_cost(comparison))),
                partial(self.explain_match, drawing, name),
            )
            matches.append(
                Match(name, score, questionable=score < HIGH_CONFIDENCE_SCORE, explainer=explainer)
            )
        return sorted(matches, key=lambda match: -match.score)

    def compare_with_symbols(
        self, drawing: Drawing, among: Collection[str] | None = None
    ) -> dict[str, Comparison]:
        """Return the comparison of `drawing` with each shortlisted symbol, keyed by name.

        If `among` is given, only symbols with those names are considered.
        """
        prepared_drawing = _PreparedDrawing(Example(tuple(drawing)))
        if not prepared_drawing.shapes:
            return {}
        names = [name for name in self._models if among is None or name in among]
        poses = {name: prepared_drawing.find_poses(self._models[name], self._symbols[name]) for name in names}
        shortlist = sorted(poses, key=lambda name: poses[name][0][0])[:SHORTLIST_SIZE]
        return {
            name: prepared_drawing.find_best_comparison(poses[name], self._symbols[name].any_angle)
            for name in shortlist
        }

    def is_accepted(self, match: Match) -> bool:
        """Return whether the score of `match` reaches `ACCEPTANCE_SCORE`."""
        return match.score >= ACCEPTANCE_SCORE

    def explain_match(self, drawing: Drawing, name: str) -> Explanation:
        """Return how `drawing` corresponds to, and differs from, the symbol called `name`."""
        prepared_drawing = _PreparedDrawing(Example(tuple(drawing)))
        if not prepared_drawing.shapes or name not in self._models:
            return Explanation((), (), (), ("There are no lines or arcs to compare.",))
        symbol = self._symbols[name]
        # If both have the same kinds of repeat, a different repeat count is not a violation.
        kinds = {shape.kind for shape in prepared_drawing.collapsed_shapes}
        models = [
            model for model in self._models[name] if not model.expanded_kinds or model.expanded_kinds - kinds
        ]
        return _explain_comparison(
            prepared_drawing.find_best_comparison(
                prepared_drawing.find_poses(models, symbol), symbol.any_angle
            )
        )


type Pose = tuple[float, Model, complex, bool]  # distance, model, rotation, is flipped


class _PreparedDrawing:
    """A drawing's shapes, cached with repeats collapsed or expanded, in each pose that a model requests."""

    def __init__(self, example: Example) -> None:
        self.shapes = extract_shapes(example)
        self._figure_cache: dict[tuple[bool, complex, bool], PreparedFigure] = {}
        self._pose_estimators: dict[bool, PoseEstimator] = {}

    @cached_property
    def collapsed_shapes(self) -> list[Shape]:
        return collapse_repeats(self.shapes, any_count=True)

    def _get_figure(
        self, is_collapsed: bool, rotation: complex = 1, mirrored: bool = False
    ) -> PreparedFigure:
        key = is_collapsed and self.collapsed_shapes != self.shapes, rotation, mirrored
        if key not in self._figure_cache:
            self._figure_cache[key] = PreparedFigure(
                Figure(self.collapsed_shapes if is_collapsed else self.shapes, rotation, mirrored)
            )
        return self._figure_cache[key]

    def find_poses(self, models: Iterable[Model], symbol: Symbol) -> list[Pose]:
        """Return the poses to evaluate against `models`, by ascending coarse distance."""
        poses: list[Pose] = []
        for model in models:
            is_collapsed = bool(model.repeat_kinds)
            if is_collapsed not in self._pose_estimators:
                self._pose_estimators[is_collapsed] = PoseEstimator(self._get_figure(is_collapsed).figure)
            model_poses = self._pose_estimators[is_collapsed].find_best_poses(
                model.coarse_vectors, symbol.any_angle, symbol.mirrored
            )
            poses += [(distance, model, rotation, mirrored) for distance, rotation, mirrored in model_poses]
        poses.sort(key=lambda pose: pose[0])
        return [
            pose
            for pose in poses[:MAX_POSES_PER_SYMBOL]
            if not symbol.any_angle or pose[0] <= MAX_POSE_DISTANCE_RATIO * poses[0][0]
        ]

    def find_best_comparison(self, poses: Sequence[Pose], any_angle: bool) -> Comparison:
        trials = [
            (
                compare_figures(model, self._get_figure(bool(model.repeat_kinds), rotation, is_flipped)),
                rotation,
                is_flipped,
            )
            for _, model, rotation, is_flipped in poses
        ]
        best_comparison, rotation, is_flipped = min(trials, key=lambda row: _compute_cost(row[0]))
        if not any_angle:
            return best_comparison
        aligned_figure = self._get_figure(
            bool(best_comparison.model.repeat_kinds),
            rotation * compute_residual_rotation(best_comparison),
            is_flipped,
        )
        return min(best_comparison, compare_figures(best_comparison.model, aligned_figure), key=_compute_cost)


def _compute_cost(comparison: Comparison) -> float:
    return float(ERROR_WEIGHTS @ comparison.errors)


def _remove_violated_constraints(
    model: Model, other_examples: Sequence[_PreparedDrawing], symbol: Symbol
) -> Model:
    """Return `model` without the constraints that `other_examples` fully violate."""
    comparisons = [
        other.find_best_comparison(other.find_poses([model], symbol), symbol.any_angle)
        for other in other_examples
    ]
    complete_comparisons = [c for c in comparisons if UNASSIGNED not in c.assignment and not c.extra_indices]
    violated_constraints = [
        constraint for comparison in complete_comparisons for constraint in comparison.violated_constraints
    ]
    return (
        Model(model.description.exclude_constraints(violated_constraints)) if violated_constraints else model
    )


def _explain_comparison(comparison: Comparison) -> Explanation:
    query_shapes, template_shapes = comparison.query.figure.shapes, comparison.model.description.figure.shapes
    query_offsets, template_offsets = (
        [0, *accumulate(len(s.primitives) for s in shapes)] for shapes in (query_shapes, template_shapes)
    )
    pairs: list[tuple[int, int]] = []
    for index, query_index in enumerate(comparison.assignment.tolist()):
        if query_index != UNASSIGNED:
            query_range, template_range = (
                range(*query_offsets[query_index : query_index + 2]),
                range(*template_offsets[index : index + 2]),
            )
            pairs += zip_longest(
                query_range, template_range, fillvalue=min(query_range, template_range, key=len)[-1]
            )
    return Explanation(
        tuple(primitive for shape in query_shapes for primitive in shape.primitives),
        tuple(primitive for shape in template_shapes for primitive in shape.primitives),
        tuple(pairs),
        format_violations(comparison),
    )
