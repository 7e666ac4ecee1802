"""Detection of springs, dampers and links by their structure, and of taught symbols by template."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from recognizer.geometry import Stroke
from recognizer.geometry.bounding_boxes import compute_bounding_box, compute_box_size
from recognizer.geometry.planar import compute_vector_angle_deg, to_line_frame
from recognizer.grouping.symbol_scoring import SymbolScorer
from recognizer.symbols import Match
from sketch.cooperative import iterate_cooperatively
from sketch.mechanism.kinds import KINDS
from sketch.reading.detectors.bodies import detect_links
from sketch.reading.detectors.connectors import detect_springs
from sketch.reading.detectors.dampers import detect_dampers
from sketch.reading.extraction.edges import Edge
from sketch.reading.extraction.figure_ink import FigureInk
from sketch.reading.extraction.hypotheses import MarkHypothesis, create_hypothesis, create_symbol_mark
from sketch.reading.marks import Mark

# Added to the weight, since ink seldom has so specific a structure by chance.
BONUS_BY_SYMBOL = {"spring": 0.5, "damper": 1.5, "link": 0.0}
MAX_LINK_ASPECT_RATIO = 12.0  # a more slender outline is a beam, and its holes are pins
MAX_PIN_HOLE_SIZE = 42.0  # outside a link, a larger hole would be read as a wheel
MAX_DAMPER_WIDTH = 260.0
CLOSED_DAMPER_COST = 1.0  # a closed cylinder is more often a box with other ink in it
MIN_WEB_LENGTH, MIN_WEB_ANGLE_DEG = 100.0, 35.0
MAX_EXTRA_STROKE_COUNT = 3  # relative to the example with the most strokes
MAX_ESTIMATE_COUNT, MAX_RANK_COUNT = 400, 14  # stroke sets per figure
MAX_GAP_RATIO = 0.6  # from a symbol's bounding box to its next stroke, over the box's size
MIN_TAUGHT_SIZE, MAX_LETTER_SIZE = 30.0, 70.0
INTERIOR_MARGIN_RATIO, INTERIOR_EDGE_WEIGHT = (
    0.15,
    0.95,
)  # for extra ink within a symbol; the ratio is of its size
TAUGHT_EDGE_WEIGHT = 1.35  # nearly that of a well-formed built-in mark, so that the score decides
TAUGHT_SCORE_WEIGHT, MIN_TAUGHT_SCORE = 4.0, 0.4
# A match that the library declines still outweighs loose lines and curves, if its histogram is this similar.
MIN_FALLBACK_SIMILARITY, FALLBACK_EDGE_WEIGHT = 0.87, 0.85
MAX_OPENING_RATIO = 0.6  # of a lone curve's size; a more open one is a rope or an arc
RANKED_MATCH_COUNT = 3


def detect_structured_symbols(ink: FigureInk, scorer: SymbolScorer) -> Iterator[MarkHypothesis]:
    """Yield the springs, dampers and links of `ink` that the library of `scorer` contains."""
    for detector in detect_springs, detect_dampers, detect_links:
        for symbol in detector(ink.stroke_index):
            is_isolated = len(symbol.stroke_ids) == len(ink.indexed_strokes)
            if (symbol.requires_isolation and not is_isolated) or symbol.name not in scorer.builtin_names:
                continue
            edges, ports = ink.get_edges(symbol.stroke_ids), symbol.ports
            if not ink.truss_members.isdisjoint(edges) or (symbol.name == "spring" and _is_truss_web(edges)):
                continue
            half_width = abs(to_line_frame(ports["edge"], ports["start"], ports["end"]).imag)
            if symbol.name == "damper" and 2 * half_width > MAX_DAMPER_WIDTH and not is_isolated:
                continue
            is_slender = abs(ports["end"] - ports["start"]) > MAX_LINK_ASPECT_RATIO * 2 * half_width
            if symbol.name == "link" and (_is_pinned_polygon(edges) or is_slender):
                continue
            mark = create_symbol_mark(symbol.name, ports, symbol.score)
            conflict = max(
                ink.get_probability(edge, "hatching") + ink.get_probability(edge, "arrowhead")
                for edge in edges
            )
            bonus = BONUS_BY_SYMBOL[symbol.name] * symbol.score * (1 - conflict)
            boxes = [
                loop
                for loop in (ink.stroke_index.loops if symbol.name == "damper" else ())
                if loop.box_score > 0.5 and loop.stroke_ids <= symbol.stroke_ids
            ]
            if any(ink.has_text_in(box.quadrilateral_corners) for box in boxes):
                continue  # a box with a label in it is a body
            if boxes:
                bonus = -CLOSED_DAMPER_COST * (1 + 2 * conflict)
            yield create_hypothesis(ink, mark, edges, bonus=bonus)


def _is_pinned_polygon(edges: Sequence[Edge]) -> bool:
    """Return whether the outline among `edges` has only straight sides, and a hole small enough for a pin."""
    hole_sizes = [edge.size for edge in edges if edge.shape == "other"]
    if len(hole_sizes) > 1 and min(hole_sizes) > MAX_PIN_HOLE_SIZE:
        return False
    size = max(edge.size for edge in edges)
    sides = [edge for edge in edges if edge.shape == "line"]
    return len(sides) > 3 and all(edge.shape == "line" for edge in edges if edge.size > size / 2)


def _is_truss_web(edges: Sequence[Edge]) -> bool:
    """Return whether `edges` are all long, and meet at wider angles than the teeth of a large spring."""
    return (
        len(edges) > 1
        and all(edge.size > MIN_WEB_LENGTH for edge in edges)
        and all(
            compute_vector_angle_deg(a.direction, -b.direction) > MIN_WEB_ANGLE_DEG
            for a, b in pairwise(edges)
        )
    )


def detect_taught_symbols(ink: FigureInk, scorer: SymbolScorer) -> Iterator[MarkHypothesis]:
    """Yield the matches in `ink` of the examples that the user taught."""
    names, library = scorer.user_defined_names, scorer.library
    if not names:
        return
    stroke_counts = [len(example.strokes) for name in names for example in library.symbols[name].examples]
    stroke_sets = _generate_compact_sets(
        list(ink.edges_by_stroke), max(stroke_counts) + MAX_EXTRA_STROKE_COUNT
    )
    plausible_sets = (
        strokes
        for strokes in stroke_sets
        if any(
            ink.roles[s]["shape"] > 0.001 or compute_box_size(s.bounding_box) > MAX_LETTER_SIZE
            for s in strokes
        )
    )
    similarities = {}
    for strokes in iterate_cooperatively(islice(plausible_sets, MAX_ESTIMATE_COUNT)):
        estimates = library.glance(strokes)
        similarities[strokes] = max(estimates.get(name, 0) for name in names)
    for strokes in iterate_cooperatively(
        sorted(similarities, key=lambda s: -similarities[s])[:MAX_RANK_COUNT]
    ):
        matches = library.rank(strokes)
        edges = tuple(edge for stroke in strokes for edge in ink.edges_by_stroke[stroke])
        if matches and scorer.is_user_defined(matches[0]) and library.accepts(matches[0]):
            example = matches[0].example
            completeness = min(len(strokes) / len(example.strokes), 1) if example else 1
            bonus = TAUGHT_SCORE_WEIGHT * (matches[0].score - MIN_TAUGHT_SCORE) * completeness**2
            weight = TAUGHT_EDGE_WEIGHT * len(edges) + bonus
        elif similarities[strokes] > MIN_FALLBACK_SIMILARITY and _is_irregular(ink, edges):
            matches = [match for match in library.rank(strokes, names) if scorer.is_user_defined(match)]
            weight = (FALLBACK_EDGE_WEIGHT + matches[0].score / 2) * len(edges) if matches else 0
        else:
            continue
        if matches:
            interior = dict.fromkeys(_find_interior_edges(ink, strokes), INTERIOR_EDGE_WEIGHT)
            yield MarkHypothesis(_create_taught_mark(scorer, matches, strokes), edges, weight, interior)


def _find_interior_edges(ink: FigureInk, strokes: Sequence[Stroke]) -> list[Edge]:
    """Return the edges of the other strokes of `ink` that lie within the bounds of `strokes`."""
    corners = [corner for stroke in strokes for corner in stroke.bounding_box]
    box = compute_bounding_box(
        corners, INTERIOR_MARGIN_RATIO * compute_box_size(compute_bounding_box(corners))
    )
    return [
        edge
        for edge in ink.edges
        if edge.stroke not in strokes and compute_bounding_box([*box, *edge.stroke.bounding_box]) == box
    ]


def _is_irregular(ink: FigureInk, edges: Sequence[Edge]) -> bool:
    """Return whether `edges` are several or nearly closed, with a large curve, and few are certain text."""
    return (
        (len(edges) > 1 or abs(edges[0].end - edges[0].start) < MAX_OPENING_RATIO * edges[0].size)
        and any(edge.shape == "curve" and edge.size > MIN_TAUGHT_SIZE for edge in edges)
        and not any(edge.stroke in ink.text_strokes and edge.size > MIN_TAUGHT_SIZE for edge in edges)
    )


def _create_taught_mark(scorer: SymbolScorer, matches: list[Match], strokes: tuple[Stroke, ...]) -> Mark:
    """Return the mark of the first of `matches`, which has no name unless it has the ports of a part."""
    best = matches[0]
    ranked = tuple((match.name, float(match.score)) for match in matches[:RANKED_MATCH_COUNT])
    kind = scorer.library.symbols[best.name].stands_for
    if kind not in KINDS or not {port.name for port in KINDS[kind].ports} <= {*best.ports, "edge"}:
        centre = np.concatenate([stroke.xy for stroke in strokes]).mean(axis=0)
        return Mark("symbol", (complex(*centre),), ranked=ranked)
    return Mark("symbol", (), name=kind, ports=dict(best.ports), ranked=ranked, score=best.score)


def _generate_compact_sets(strokes: list[Stroke], max_count: int) -> Iterator[tuple[Stroke, ...]]:
    """Yield the distinct sets that grow from each stroke by the stroke that least enlarges their bounds."""
    bounds = np.array([[*stroke.xy.min(axis=0), *stroke.xy.max(axis=0)] for stroke in strokes]).reshape(-1, 4)
    lows, highs = bounds[:, :2], bounds[:, 2:]
    seen: set[frozenset[int]] = set()
    for seed in np.argsort(-(highs - lows).max(axis=1), kind="stable").tolist():
        members, low, high = [seed], lows[seed], highs[seed]
        while len(members) <= max_count and frozenset(members) not in seen:
            seen.add(frozenset(members))
            size = float((high - low).max())
            if size > MIN_TAUGHT_SIZE:
                yield tuple(strokes[index] for index in sorted(members))
            growth = (np.maximum(highs, high) - np.minimum(lows, low)).sum(axis=1)
            gaps = np.maximum(lows - high, low - highs).max(axis=1)
            growth[gaps > MAX_GAP_RATIO * max(size, MIN_TAUGHT_SIZE)] = np.inf
            growth[members] = np.inf
            if growth[best := int(growth.argmin())] == np.inf:
                break
            members.append(best)
            low, high = np.minimum(low, lows[best]), np.maximum(high, highs[best])
