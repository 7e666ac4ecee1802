"""The primitive correspondence that a warp implies, and user-facing descriptions of the differences."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from recognizer.appearance.alignment import Alignment
from recognizer.geometry import Drawing, Floats, Line, Primitive
from recognizer.geometry.intersections import compute_line_angle_rad, compute_primitive_distance
from recognizer.geometry.vectors import compute_squared_distances
from recognizer.library.ports import MAX_PRIMITIVE_COUNT, compute_alignment_sizes
from recognizer.segmentation import segment_drawing
from recognizer.symbols import Explanation

SAMPLES_PER_PRIMITIVE = 16
MAX_VIOLATION_COUNT = 8
# As fractions of the drawing's size.
MAX_PAIR_DISTANCE, MAX_COVERED_DISTANCE = 0.15, 0.08
MAX_CONTACT_DISTANCE, MIN_SEPARATION_DISTANCE = 0.03, 0.1
SATISFIED_ANGLE_RAD, VIOLATED_ANGLE_RAD = math.radians(8), math.radians(22)
MAX_LENGTH_RATIO = 1.8
UNPAIRED_WEIGHT = 0.1

type IndexPairs = Sequence[tuple[int, int]]


def explain_alignment(drawing: Drawing, alignment: Alignment) -> Explanation:
    """Return the primitive pairs and violations between `drawing` and the example of `alignment`."""
    example = alignment.candidate.example
    query = tuple(segment_drawing(drawing)[:MAX_PRIMITIVE_COUNT])
    template = tuple(segment_drawing(example.strokes, example.cuts)[:MAX_PRIMITIVE_COUNT])
    if not query or not template:
        return Explanation(query, template, ())
    sizes = compute_alignment_sizes(alignment)
    query_points, template_points = (
        np.concatenate([primitive.sample_points(SAMPLES_PER_PRIMITIVE) for primitive in primitives])
        for primitives in (query, template)
    )
    warped_points = alignment.transform_points(template_points)
    distances = _compute_sample_distances(query_points, warped_points) / sizes[0]
    pairs = _pair_primitives((distances.min(3).mean(1) + distances.min(1).mean(2)) / 2)
    violations = [
        *_describe_unpaired_primitives(
            query,
            template,
            pairs,
            _compute_sample_distances(query_points, _fit_affine_points(template_points, warped_points, pairs))
            / sizes[0],
        ),
        *_describe_changed_primitives(query, template, pairs, sizes[0] / sizes[1]),
        *_describe_violated_relations(query, template, pairs, sizes),
    ]
    return Explanation(query, template, tuple(pairs), tuple(violations[:MAX_VIOLATION_COUNT]))


def _compute_sample_distances(query_points: Floats, template_points: Floats) -> Floats:
    """Return the distances, indexed by query primitive, its sample, template primitive and its sample."""
    return np.sqrt(compute_squared_distances(query_points, template_points)).reshape(
        len(query_points) // SAMPLES_PER_PRIMITIVE, SAMPLES_PER_PRIMITIVE, -1, SAMPLES_PER_PRIMITIVE
    )


def _fit_affine_points(template_points: Floats, warped_points: Floats, pairs: IndexPairs) -> Floats:
    """Return `template_points` under the affine map fitted to `warped_points`, weighting `pairs` most.

    Unlike the elastic warp, an affine map cannot collapse a missing primitive.
    """
    is_paired = np.isin(
        np.arange(len(template_points)) // SAMPLES_PER_PRIMITIVE,
        [template_index for _, template_index in pairs],
    )
    weights = np.where(is_paired, 1, UNPAIRED_WEIGHT)[:, None]
    design_matrix = np.column_stack(
        [template_points - template_points.mean(0), np.ones(len(template_points))]
    )
    return design_matrix @ np.linalg.lstsq(weights * design_matrix, weights * warped_points)[0]


def _pair_primitives(distances: Floats) -> IndexPairs:
    """Return a one-to-one pairing, chosen greedily by ascending `distances`."""
    pairs: dict[int, int] = {}
    for query_index, template_index in sorted(
        np.argwhere(distances < MAX_PAIR_DISTANCE).tolist(), key=lambda pair: distances[*pair]
    ):
        if query_index not in pairs and template_index not in pairs.values():
            pairs[query_index] = template_index
    return sorted(pairs.items())


def _describe_unpaired_primitives(
    query: Sequence[Primitive], template: Sequence[Primitive], pairs: IndexPairs, distances: Floats
) -> Iterator[str]:
    """Yield the missing and extra primitives. One that is covered by the other's ink is not reported."""
    for index in np.flatnonzero(distances.min((0, 1)).mean(1) > MAX_COVERED_DISTANCE).tolist():
        if all(index != template_index for _, template_index in pairs):
            yield f"{_format_primitive_label(template, index)} is missing"
    extra_indices = set(np.flatnonzero(distances.min((2, 3)).mean(1) > MAX_COVERED_DISTANCE).tolist()) - {
        query_index for query_index, _ in pairs
    }
    if len(extra_indices) > 1:
        yield f"there are {len(extra_indices)} extra pieces"
    elif extra_indices:
        yield f"there is an extra {_get_type_name(query[extra_indices.pop()])}"


def _describe_changed_primitives(
    query: Sequence[Primitive], template: Sequence[Primitive], pairs: IndexPairs, scale: float
) -> Iterator[str]:
    for query_index, template_index in pairs:
        name, expected_length = (
            _format_primitive_label(template, template_index),
            scale * template[template_index].length,
        )
        if _get_type_name(query[query_index]) != _get_type_name(template[template_index]):
            yield f"{name} is drawn {'straight' if isinstance(query[query_index], Line) else 'curved'}"
        elif query[query_index].length > MAX_LENGTH_RATIO * expected_length:
            yield f"{name} is drawn much longer"
        elif query[query_index].length * MAX_LENGTH_RATIO < expected_length:
            yield f"{name} is drawn much shorter"


def _describe_violated_relations(
    query: Sequence[Primitive], template: Sequence[Primitive], pairs: IndexPairs, sizes: tuple[float, float]
) -> Iterator[str]:
    for (first_query, first), (second_query, second) in combinations(
        sorted(pairs, key=lambda pair: pair[1]), 2
    ):
        pair_label = (
            f"{_format_primitive_label(template, first)} and {_format_primitive_label(template, second)}"
        )
        query_pair, template_pair = (
            (query[first_query], query[second_query]),
            (template[first], template[second]),
        )
        if compute_primitive_distance(*template_pair) > MAX_CONTACT_DISTANCE * sizes[1]:
            expected_angle_rad, relation = 0.0, "parallel"
        elif compute_primitive_distance(*query_pair) > MIN_SEPARATION_DISTANCE * sizes[0]:
            yield f"{pair_label} should meet"
            continue
        else:
            expected_angle_rad, relation = math.pi / 2, "at right angles"
        if (
            _compute_angle_error(template_pair, expected_angle_rad) < SATISFIED_ANGLE_RAD
            and _compute_angle_error(query_pair, expected_angle_rad) > VIOLATED_ANGLE_RAD
        ):
            yield f"{pair_label} should be {relation}"


def _compute_angle_error(primitives: tuple[Primitive, Primitive], angle_rad: float) -> float:
    """Return the difference between the angle of two line `primitives` and `angle_rad`, in radians.

    The result is NaN if either is an arc, so that every comparison with it is false.
    """
    first, second = primitives
    if isinstance(first, Line) and isinstance(second, Line):
        return abs(compute_line_angle_rad(first, second) - angle_rad)
    return math.nan


def _get_type_name(primitive: Primitive) -> str:
    return "line" if isinstance(primitive, Line) else "arc"


def _format_primitive_label(primitives: Sequence[Primitive], index: int) -> str:
    return f"{_get_type_name(primitives[index])} {index + 1}"
