"""The qualitative constraints and their default relevance (the paper's section 3.2, with extensions).

Each term measures its *excess*: at most 0 if it is satisfied, and 1 or more if it is fully violated.
The margin between the two allows for drawing noise. A unary term fills the diagonal of its array.
"""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial, reduce

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import ComplexPoints
from recognizer.perceptual.figure import Figure, Mask
from recognizer.perceptual.shapes import ShapeKind

ANGLE_TOLERANCE_DEG, ANGLE_MARGIN_DEG = 12.0, 14.0
DIRECTION_TOLERANCE_DEG, DIRECTION_MARGIN_DEG = 14.0, 22.0  # "right" rather than "upper-right"
CENTRING_TOLERANCE, CENTRING_MARGIN = 0.07, 0.12  # of the larger shape, or of the distance between them
EQUAL_LOG_RATIO, LARGE_LOG_RATIO, LOG_RATIO_MARGIN = math.log(1.18), math.log(3.0), math.log(1.35)
ELONGATED_LOG_RATIO = math.log(1.5)
MIN_SEPARATION = 2.0  # in contact tolerances
CONCENTRIC_TOLERANCE = 0.3  # of the outer radius
MAX_SMOOTH_ANGLE_DEG = 30.0
MAX_SHALLOW_SWEEP_DEG, MIN_DEEP_SWEEP_DEG, SWEEP_MARGIN_DEG = 130.0, 230.0, 60.0


class TermFamily(Enum):
    """The category of a term, which determines how context adjusts its relevance."""

    UNARY = auto()  # on one shape
    CONTACT = auto()
    MUST_NOT = auto()
    POSITION = auto()
    ORIENTATION = auto()
    SIZE = auto()
    PATTERN = auto()  # on three or more shapes


@dataclass(frozen=True, eq=False)
class Term:
    """A constraint type on one or two shapes, with its default relevance `score`."""

    name: str
    score: float
    family: TermFamily
    phrase: str  # follows the first shape's label, and precedes the second's
    compute_mask: Callable[[Figure], Mask]
    compute_excess: Callable[[Figure], Floats]
    is_symmetric: bool = False  # (i, j) and (j, i) are equivalent, so only one is recorded


def _create_unary_filter(*kinds: ShapeKind) -> Callable[[Figure], Mask]:
    return lambda figure: figure.select_kinds(*kinds)


def _create_pair_filter(
    first_kinds: tuple[ShapeKind, ...], second_kinds: tuple[ShapeKind, ...]
) -> Callable[[Figure], Mask]:
    return lambda figure: figure.select_kinds(*first_kinds)[:, None] & figure.select_kinds(*second_kinds)


def _compute_deviation_deg(vectors: ComplexPoints, target_deg: float) -> Floats:
    """Return the angle of `vectors` from `target_deg`, which is anticlockwise from +x on screen."""
    return np.abs(np.angle(vectors * cmath.rect(1, math.radians(target_deg)), deg=True))


def _compute_slope_excess(vectors: ComplexPoints, target_deg: float) -> Floats:
    tolerance_deg = ANGLE_TOLERANCE_DEG if target_deg % 90 == 0 else 45 - ANGLE_TOLERANCE_DEG
    return (_compute_deviation_deg(vectors**2, 2 * target_deg) / 2 - tolerance_deg) / ANGLE_MARGIN_DEG


def _compute_direction_excess(figure: Figure, target_deg: float) -> Floats:
    tolerance_deg = DIRECTION_TOLERANCE_DEG if target_deg % 90 == 0 else 45 - DIRECTION_TOLERANCE_DEG
    return (_compute_deviation_deg(figure.offsets, target_deg) - tolerance_deg) / DIRECTION_MARGIN_DEG


def _compute_centring_excess(figure: Figure, direction: complex) -> Floats:
    local_offsets = figure.offsets / direction
    scale = np.maximum(np.maximum(figure.sizes[:, None], figure.sizes), local_offsets.real)
    return np.where(
        local_offsets.real > 0, (np.abs(local_offsets.imag) / scale - CENTRING_TOLERANCE) / CENTRING_MARGIN, 1
    )


def _compute_elongation_excess(figure: Figure) -> Floats:
    return (
        np.log((np.abs(figure.spans) + 1e-9) / (figure.widths + 1e-9)) - ELONGATED_LOG_RATIO
    ) / LOG_RATIO_MARGIN


def _compute_clearance_excess(figure: Figure) -> Floats:
    """Return the excess of the constraint that neither shape ends on the other."""
    return 1.25 * (1 - np.minimum(figure.endpoint_to_shape_distances, figure.endpoint_to_shape_distances.T))


def _compute_containment_excess(figure: Figure) -> Floats:
    return (figure.normalized_radii.max(axis=1) - 1.05) / 0.35


def _compute_penetration_depth(figure: Figure) -> Floats:
    """Return how far two outlines penetrate each other, in contact tolerances."""
    depths = (
        np.minimum(1 - figure.normalized_radii.min(axis=1), figure.normalized_radii.max(axis=1) - 1)
        * figure.sizes
        / 2
    )
    return np.maximum(depths, depths.T) / figure.contact_tolerances


def _combine_excesses(*excesses: Floats) -> Floats:
    return reduce(np.maximum, excesses)


ALL_KINDS = tuple(ShapeKind)
OPEN_KINDS, ENDPOINT_KINDS = (
    (ShapeKind.LINE, ShapeKind.ARC),
    (ShapeKind.LINE, ShapeKind.ARC, ShapeKind.ZIGZAG),
)
LINE_KINDS, OVAL_KINDS, BASIC_KINDS = (
    (ShapeKind.LINE,),
    (ShapeKind.OVAL,),
    (ShapeKind.LINE, ShapeKind.ARC, ShapeKind.OVAL),
)
LINEAR_KINDS = (ShapeKind.LINE, ShapeKind.ZIGZAG, ShapeKind.ROW)


def _generate_unary_terms() -> Iterator[Term]:
    slopes = [
        ("horizontal", 0, 0.8, "level"),
        ("vertical", 90, 0.8, "upright"),
        ("pos-slope", 45, 0.7, "tilted like /"),
        ("neg-slope", -45, 0.7, "tilted like \\"),
    ]
    for name, target_deg, score, phrase in slopes:
        yield from _generate_slope_terms(name, target_deg, score, phrase)
    for direction, target_deg in {"right": 0, "up": 90, "left": 180, "down": -90}.items():
        yield _create_opening_term(direction, target_deg)
    family, oval_filter, arc_filter = (
        TermFamily.UNARY,
        _create_unary_filter(ShapeKind.OVAL),
        _create_unary_filter(ShapeKind.ARC),
    )
    yield Term(
        "elongated",
        0.6,
        family,
        "is long and narrow",
        oval_filter,
        lambda figure: -_compute_elongation_excess(figure),
    )
    yield Term("non-elongated", 0.6, family, "is round", oval_filter, _compute_elongation_excess)
    yield Term(
        "shallow",
        0.6,
        family,
        "is a gentle curve",
        arc_filter,
        lambda figure: _compute_sweep_excess(figure, 0, MAX_SHALLOW_SWEEP_DEG),
    )
    yield Term(
        "half-round",
        0.6,
        family,
        "is about half a circle",
        arc_filter,
        lambda figure: _compute_sweep_excess(figure, MAX_SHALLOW_SWEEP_DEG, MIN_DEEP_SWEEP_DEG),
    )
    yield Term(
        "deep",
        0.6,
        family,
        "is most of a circle",
        arc_filter,
        lambda figure: _compute_sweep_excess(figure, MIN_DEEP_SWEEP_DEG, 360),
    )


def _compute_sweep_excess(figure: Figure, min_deg: float, max_deg: float) -> Floats:
    return _combine_excesses(min_deg - figure.sweeps_deg, figure.sweeps_deg - max_deg) / SWEEP_MARGIN_DEG


def _generate_slope_terms(name: str, target_deg: float, score: float, phrase: str) -> Iterator[Term]:
    def compute_excess(figure: Figure) -> Floats:
        return _compute_slope_excess(figure.spans, target_deg)

    family = TermFamily.UNARY
    yield Term(name, score, family, f"is {phrase}", _create_unary_filter(*LINEAR_KINDS), compute_excess)
    if target_deg % 90 == 0:
        yield Term(
            name,
            0.6,
            family,
            f"is {phrase}",
            lambda figure: figure.is_oval & (_compute_elongation_excess(figure) > 0),
            compute_excess,
        )
    marks_phrase = f"has its marks {phrase}"
    yield Term(
        f"marks-{name}",
        score,
        family,
        marks_phrase,
        lambda figure: figure.mark_directions != 0,
        lambda figure: _compute_slope_excess(figure.mark_directions, target_deg),
    )


def _create_opening_term(direction: str, target_deg: float) -> Term:
    def compute_excess(figure: Figure) -> Floats:
        return (_compute_deviation_deg(-figure.sagittas, target_deg) - 45) / 45

    return Term(
        f"opens-{direction}",
        0.8,
        TermFamily.UNARY,
        f"opens {direction}",
        _create_unary_filter(ShapeKind.ARC),
        compute_excess,
    )


def _generate_contact_terms() -> Iterator[Term]:
    def create_term(
        name: str,
        score: float,
        phrase: str,
        kinds: tuple[tuple[ShapeKind, ...], tuple[ShapeKind, ...]],
        compute_excess: Callable[[Figure], Floats],
        is_symmetric: bool = False,
    ) -> Term:
        return Term(
            name, score, TermFamily.CONTACT, phrase, _create_pair_filter(*kinds), compute_excess, is_symmetric
        )

    def compute_meets_excess(figure: Figure) -> Floats:
        return _combine_excesses(
            figure.endpoint_to_shape_distances - 1, 1.25 * (1 - figure.endpoint_distances)
        )

    def compute_intersects_excess(figure: Figure) -> Floats:
        return _combine_excesses(figure.distances - 1, _compute_clearance_excess(figure))

    def compute_tangent_excess(figure: Figure) -> Floats:
        return _combine_excesses(
            figure.distances - 1, figure.tangency_errors - 1, 1 - figure.endpoint_to_shape_distances.T
        )

    def compute_smoothness_excess(figure: Figure) -> Floats:
        return _combine_excesses(
            figure.endpoint_distances - 1, figure.junction_angles_deg / MAX_SMOOTH_ANGLE_DEG - 1
        )

    def compute_concentric_excess(figure: Figure) -> Floats:
        return _combine_excesses(
            _compute_containment_excess(figure),
            np.abs(figure.offsets) / (figure.sizes / 2) / CONCENTRIC_TOLERANCE - 1,
        )

    yield create_term(
        "connects",
        1.0,
        "is joined end to end with",
        (ENDPOINT_KINDS, ENDPOINT_KINDS),
        lambda figure: figure.endpoint_distances - 1,
        True,
    )
    yield create_term(
        "meets", 0.95, "ends on", ((*ENDPOINT_KINDS, ShapeKind.ROW), BASIC_KINDS), compute_meets_excess
    )
    yield create_term(
        "intersects", 0.95, "crosses", (BASIC_KINDS, BASIC_KINDS), compute_intersects_excess, True
    )
    yield create_term(
        "tangent",
        0.95,
        "is tangent to",
        (LINE_KINDS, (ShapeKind.ARC, ShapeKind.OVAL)),
        compute_tangent_excess,
    )
    yield create_term("inside", 0.95, "is inside", (ALL_KINDS, OVAL_KINDS), _compute_containment_excess)
    yield create_term(
        "inside-centered", 0.95, "is in the middle of", (ALL_KINDS, OVAL_KINDS), compute_concentric_excess
    )
    yield create_term(
        "touches",
        0.9,
        "touches",
        (OVAL_KINDS, OVAL_KINDS),
        lambda figure: _combine_excesses(figure.distances, _compute_penetration_depth(figure)) - 1,
        True,
    )
    yield create_term(
        "overlaps",
        0.9,
        "overlaps",
        (OVAL_KINDS, OVAL_KINDS),
        lambda figure: 1 - _compute_penetration_depth(figure),
        True,
    )
    yield create_term(
        "flows-into", 0.8, "runs smoothly into", (OPEN_KINDS, OPEN_KINDS), compute_smoothness_excess, True
    )
    yield Term(
        "apart",
        0.7,
        TermFamily.MUST_NOT,
        "is clear of",
        _create_pair_filter(ALL_KINDS, ALL_KINDS),
        lambda figure: (MIN_SEPARATION - figure.distances) / 1.4,
        True,
    )


DIRECTIONS = {
    "right": (0, "to the right of"),
    "upper-right": (45, "above and right of"),
    "above": (90, "above"),
    "upper-left": (135, "above and left of"),
    "left": (180, "to the left of"),
    "lower-left": (225, "below and left of"),
    "below": (270, "below"),
    "lower-right": (315, "below and right of"),
}


def _generate_position_terms() -> Iterator[Term]:
    def select_distinct_pairs(figure: Figure) -> Mask:
        return np.abs(figure.offsets) > figure.contact_tolerances

    def select_ordered_pairs(figure: Figure) -> Mask:
        """Return the distinct pairs with the later shape first, since each direction has a converse."""
        return np.tril(select_distinct_pairs(figure))

    family = TermFamily.POSITION
    yield Term(
        "above-centered",
        0.7,
        family,
        "is centred above",
        select_distinct_pairs,
        partial(_compute_centring_excess, direction=-1j),
    )
    yield Term(
        "right-centered",
        0.7,
        family,
        "is centred to the right of",
        select_distinct_pairs,
        partial(_compute_centring_excess, direction=1),
    )
    for name, (target_deg, phrase) in DIRECTIONS.items():
        yield Term(
            name,
            0.7,
            family,
            f"is {phrase}",
            select_ordered_pairs,
            partial(_compute_direction_excess, target_deg=target_deg),
        )


def _generate_comparison_terms() -> Iterator[Term]:
    line_filter, family = _create_pair_filter(LINE_KINDS, LINE_KINDS), TermFamily.ORIENTATION

    def create_angle_excess(target_deg: float) -> Callable[[Figure], Floats]:
        return lambda figure: (
            (np.abs(figure.line_angles_deg - target_deg) - ANGLE_TOLERANCE_DEG) / ANGLE_MARGIN_DEG
        )

    def compute_equal_excess(figure: Figure) -> Floats:
        return (np.abs(figure.log_size_ratios) - EQUAL_LOG_RATIO) / LOG_RATIO_MARGIN

    def compute_greater_excess(figure: Figure) -> Floats:
        return (
            _combine_excesses(
                EQUAL_LOG_RATIO - figure.log_size_ratios,
                figure.log_size_ratios - LARGE_LOG_RATIO - LOG_RATIO_MARGIN,
            )
            / LOG_RATIO_MARGIN
        )

    def compute_much_greater_excess(figure: Figure) -> Floats:
        return (LARGE_LOG_RATIO - figure.log_size_ratios) / (1.5 * LOG_RATIO_MARGIN)

    yield Term("parallel", 0.7, family, "is parallel to", line_filter, create_angle_excess(0), True)
    yield Term("perpendicular", 0.7, family, "is square to", line_filter, create_angle_excess(90), True)
    for kinds, measure, equal, greater in (
        (OPEN_KINDS, "length", "long", "longer"),
        (OVAL_KINDS, "size", "large", "larger"),
    ):
        pair_filter = _create_pair_filter(kinds, kinds)
        yield Term(
            f"same-{measure}",
            0.6,
            TermFamily.SIZE,
            f"is as {equal} as",
            pair_filter,
            compute_equal_excess,
            True,
        )
        yield Term(
            f"much-{greater}",
            0.6,
            TermFamily.SIZE,
            f"is much {greater} than",
            pair_filter,
            compute_much_greater_excess,
        )
        yield Term(greater, 0.55, TermFamily.SIZE, f"is {greater} than", pair_filter, compute_greater_excess)


TERMS = (
    *_generate_unary_terms(),
    *_generate_contact_terms(),
    *_generate_position_terms(),
    *_generate_comparison_terms(),
)

# If a pair satisfies the key, the listed terms are redundant or spurious, and are not recorded.
OVERRIDES = {
    "inside-centered": ("inside", "intersects", "touches", "overlaps"),
    "inside": ("intersects", "touches", "overlaps"),
    "tangent": ("intersects", "meets"),
    "touches": ("intersects",),
    "overlaps": ("intersects",),
    "above-centered": tuple(DIRECTIONS),
    "right-centered": tuple(DIRECTIONS),
    "much-longer": ("longer",),
    "much-larger": ("larger",),
}


def compute_excess_table(figure: Figure) -> Floats:
    """Return [term, i, j]: the excess in `figure` of every term in `TERMS`."""
    table = np.empty((len(TERMS), len(figure), len(figure)))
    for row, term in zip(table, TERMS, strict=True):
        excess = term.compute_excess(figure)
        row[:] = excess[:, None] if term.family is TermFamily.UNARY else excess
    return table
