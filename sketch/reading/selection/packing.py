"""The selection itself: every detector's hypotheses, and the best set of them that shares no shape."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from recognizer.grouping.set_packing import solve_set_packing
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism
from sketch.reading.candidates import PartCandidate
from sketch.reading.figure import Figure
from sketch.reading.kind_groups import CONNECTOR_KINDS
from sketch.reading.marks import Mark
from sketch.reading.selection.arrows import detect_arrows
from sketch.reading.selection.bars import (
    detect_bars,
    detect_continuous_bars,
    detect_curves,
    detect_open_beams,
)
from sketch.reading.selection.circles import detect_round_parts
from sketch.reading.selection.guides import detect_guide_rods, detect_hidden_guides, detect_slots
from sketch.reading.selection.hypothesis import (
    AMBIGUITY_MARGIN,
    CERTAIN,
    DEFAULT,
    DISTINCTIVE,
    Hypothesis,
    derive_candidate,
    propose_part,
)
from sketch.reading.selection.outlines import detect_outlines
from sketch.reading.selection.pins import detect_pins
from sketch.reading.selection.ropes import detect_ropes
from sketch.reading.selection.scene import Scene, exclude
from sketch.reading.selection.shapes import create_shapes
from sketch.reading.selection.stray_ink import (
    detect_angle_arrows,
    detect_capitals,
    detect_closed_letters,
    detect_cursive_words,
    detect_enclosed_writing,
    detect_slope_marks,
    detect_ticks,
)
from sketch.reading.selection.supports import detect_open_triangles, detect_triangles
from sketch.reading.selection.surfaces import detect_ground_gaps, detect_surfaces
from sketch.reading.selection.tables import detect_tables
from sketch.reading.selection.trusses import detect_trusses

type Detector = Callable[[Scene], Iterable[Hypothesis]]

DEFAULT_UNITS_PER_M = Mechanism().units_per_m
MAX_RUNNER_UP_COUNT = 3
# The kinds of shape that detectors interpret. A shape of any other part kind is that part.
INTERPRETED_KINDS = ("ball", "pulley", "block", "beam", "plate")


@dataclass(frozen=True)
class Selection:
    """One consistent set of part candidates for a figure."""

    candidates: list[PartCandidate]
    disputed_marks: tuple[Mark, ...] = ()  # those that the best selection interprets differently


def _detect_symbols(scene: Scene) -> Iterator[Hypothesis]:
    """Yield each shape that is already a part, such as a spring, a taught symbol or the user's pick."""
    for shape in scene.shapes:
        if shape.kind in KINDS and (shape.is_picked or shape.kind not in INTERPRETED_KINDS):
            yield propose_part([shape], shape.kind, DEFAULT)


def _detect_connected_rivals(scene: Scene) -> Iterator[Hypothesis]:
    """Yield a symbol's or an arrow's rival if it is a connector, and only it has a part at both ends."""
    for shape in scene.get_shapes("force", *CONNECTOR_KINDS):
        if scene.has_given(shape) or _is_connected(scene, shape, shape):
            continue
        for rival in (rival for marks in shape.marks[0].rivals for rival in create_shapes(marks)):
            if rival.kind in CONNECTOR_KINDS and _is_connected(scene, rival, shape):
                yield Hypothesis(
                    [shape], [derive_candidate([rival], rival.kind, marks=list(shape.marks))], DISTINCTIVE
                )


def _is_connected(scene: Scene, candidate: PartCandidate, shape: PartCandidate) -> bool:
    return all(exclude(scene.find_near(end), shape) for end in candidate.endpoints)


# The order within a tier is irrelevant. A tier's evidence includes the best parts of the tiers before it:
# supports and pins tell a wheel from a bob, and ropes tell a table from a bar.
DETECTOR_TIERS: tuple[tuple[Detector, ...], ...] = (
    (
        detect_triangles,
        detect_open_triangles,
        detect_trusses,
        detect_open_beams,
        detect_enclosed_writing,
        detect_capitals,
        detect_slope_marks,
        detect_ticks,
        detect_cursive_words,
        detect_angle_arrows,
    ),
    (detect_pins,),
    (detect_ropes, detect_round_parts, detect_closed_letters),
    (
        detect_surfaces,
        detect_ground_gaps,
        detect_tables,
        detect_outlines,
        detect_bars,
        detect_guide_rods,
        detect_hidden_guides,
        detect_continuous_bars,
        detect_slots,
        detect_curves,
        detect_arrows,
        _detect_symbols,
        _detect_connected_rivals,
    ),
)


def select_parts(
    figure: Figure, locked: Sequence[PartCandidate] = (), units_per_m: float = DEFAULT_UNITS_PER_M
) -> list[PartCandidate]:
    """Return the part candidates that the marks of `figure` depict, and its pin circles with the kind `PIN`.

    The `locked` candidates are context: they are neither changed nor returned. `units_per_m` scales a rope's
    slack. A mark that depicts no part is in no candidate's `marks`.
    """
    return next(rank_selections(figure, locked, units_per_m)).candidates


def rank_selections(
    figure: Figure, locked: Sequence[PartCandidate] = (), units_per_m: float = DEFAULT_UNITS_PER_M
) -> Iterator[Selection]:
    """Yield the selection that `select_parts` returns, then its close runners-up, each computed on demand.

    No two selections share a candidate, so the caller may modify them.
    """
    shapes = create_shapes(figure.marks)
    scene = Scene(figure, shapes, [*locked, *shapes], units_per_m)
    hypotheses, selected = _pack_tiers(scene, None)
    yield Selection(_collect_candidates(selected))
    scores = {shape: hypothesis.score for hypothesis in selected for shape in hypothesis.shapes}
    rivals = [
        (tier_index, hypothesis)
        for tier_index, hypothesis in hypotheses
        if hypothesis not in selected
        and all(
            0 < scores.get(shape, 0) - hypothesis.score < AMBIGUITY_MARGIN * 1.01
            for shape in hypothesis.shapes
        )
    ]
    for rival in rivals[:MAX_RUNNER_UP_COUNT]:
        marks = tuple(dict.fromkeys(mark for shape in rival[1].shapes for mark in shape.marks))
        yield Selection(_collect_candidates(_pack_tiers(scene, rival)[1]), marks)


def _pack_tiers(
    scene: Scene, required: tuple[int, Hypothesis] | None
) -> tuple[list[tuple[int, Hypothesis]], list[Hypothesis]]:
    """Return all hypotheses with their tier indices, and the best packing, with `required` in it if given."""
    hypotheses: list[tuple[int, Hypothesis]] = []
    selected: list[Hypothesis] = []
    for tier_index, detectors in enumerate(DETECTOR_TIERS):
        conditioned_scene = scene.condition_on(selected)
        hypotheses += [
            (tier_index, hypothesis) for detect in detectors for hypothesis in detect(conditioned_scene)
        ]
        if required and required[0] == tier_index:
            hypotheses.append(
                (tier_index, Hypothesis(required[1].shapes, required[1].candidates, 2 * CERTAIN))
            )
        selected = _pack(scene, [hypothesis for _, hypothesis in hypotheses])
    return hypotheses, selected


def _pack(scene: Scene, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    shape_indices = {shape: index for index, shape in enumerate(scene.shapes)}
    weighted_sets = [
        (frozenset(shape_indices[shape] for shape in hypothesis.shapes), hypothesis.weight)
        for hypothesis in hypotheses
    ]
    selected_indices = sorted(
        solve_set_packing(weighted_sets), key=lambda index: min(weighted_sets[index][0])
    )
    return [hypotheses[index] for index in selected_indices]


def _collect_candidates(hypotheses: Sequence[Hypothesis]) -> list[PartCandidate]:
    return [candidate for hypothesis in hypotheses for candidate in hypothesis.candidates]
