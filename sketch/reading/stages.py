"""The stages that turn the strokes of one region into connected part candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from recognizer.geometry import Drawing, Stroke
from recognizer.handwriting import transcribe_line
from recognizer.library import Library
from sketch.mechanism.parts import Mechanism
from sketch.reading.binding import bind_labels
from sketch.reading.candidates import PIN, PartCandidate
from sketch.reading.extraction import extract_marks
from sketch.reading.extraction.normalization import estimate_scale, transform_mark
from sketch.reading.figure import Figure
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.assumptions import apply_assumptions
from sketch.reading.joints.inference import infer_joints
from sketch.reading.joints.load_splitting import split_distributed_loads
from sketch.reading.joints.spring_leads import merge_spring_leads
from sketch.reading.joints.spring_plates import merge_spring_plates
from sketch.reading.marks import Mark
from sketch.reading.selection import rank_selections
from sketch.reading.snapping.snap import snap_geometry

# Within this factor of the standard size, gaps are the pen's error and do not depend on the figure's size.
MAX_UNSCALED_RATIO = 1.42
MIN_SCALED_STROKE_COUNT = 12  # fewer strokes do not show the size of the figure that they begin
MAX_RIVAL_COUNT = 4


def propose_interpretations(
    strokes: Drawing,
    library: Library,
    picks: list[Mark],
    locked_candidates: list[PartCandidate],
    locked_strokes: Drawing,
    units_per_m: float,
) -> Iterator[Interpretation]:
    """Yield the best interpretation of `strokes`, without joints, and then its close runners-up on demand.

    `locked_strokes`, the ink of `locked_candidates`, is context only. Locked parts allow no runner-up.
    """
    context = Mark("unexplained", (), strokes=tuple(locked_strokes), picked=True)
    marks = extract_marks(strokes, library, [*picks, context]) if strokes else []
    marks = [mark for mark in marks if mark is not context]
    scale = 1.0 if locked_candidates or not strokes else _choose_scale(strokes)
    locked_marks = [mark for candidate in locked_candidates for mark in candidate.marks]
    interpretations = _select_parts(
        bind_labels([*marks, *locked_marks]), locked_candidates, scale, units_per_m
    )
    yield from islice(interpretations, 1 if locked_candidates else None)
    for rival_marks in islice(_list_rival_marks(marks), 0 if locked_candidates else MAX_RIVAL_COUNT):
        yield next(_select_parts(bind_labels(rival_marks), [], scale, units_per_m))


def _choose_scale(strokes: Drawing) -> float:
    """Return the factor that brings `strokes` near the size that the tolerances assume."""
    scale = estimate_scale(strokes)
    if len(strokes) < MIN_SCALED_STROKE_COUNT or 1 / MAX_UNSCALED_RATIO < scale < MAX_UNSCALED_RATIO:
        return 1.0
    return scale / MAX_UNSCALED_RATIO if scale > 1 else scale


def _list_rival_marks(marks: Sequence[Mark]) -> Iterator[list[Mark]]:
    """Yield `marks` with one of them replaced by a rival, starting with the least certain."""
    for mark in sorted(marks, key=lambda mark: mark.score):
        for rival in mark.rivals:
            yield [*(other for other in marks if other is not mark), *rival]


def _select_parts(
    figure: Figure, locked_candidates: list[PartCandidate], scale: float, units_per_m: float
) -> Iterator[Interpretation]:
    """Yield an interpretation for each ranked selection from `figure`, with its candidates at `scale`."""
    locked_marks = {mark for candidate in locked_candidates for mark in candidate.marks}
    scaled_marks = {
        mark: mark
        if scale == 1
        else transform_mark(replace(mark, rivals=()), scale, lambda stroke: Stroke(stroke.xy * scale))
        for mark in (*figure.marks, *figure.annotations)
    }
    scaled_figure = replace(
        figure,
        marks=tuple(scaled_marks[mark] for mark in figure.marks if mark not in locked_marks),
        annotations=tuple(scaled_marks[mark] for mark in figure.annotations),
        givens=tuple(
            replace(given, mark=given.mark and scaled_marks.get(given.mark, given.mark), at=given.at * scale)
            for given in figure.givens
        ),
        names={scaled_marks.get(mark, mark): names for mark, names in figure.names.items()},
    )
    original_marks = {scaled_mark: mark for mark, scaled_mark in scaled_marks.items()}
    for selection in rank_selections(scaled_figure, locked_candidates, units_per_m * scale):
        for candidate in selection.candidates:
            candidate.marks = [original_marks.get(mark, mark) for mark in candidate.marks]
        interpretation = Interpretation(
            figure,
            [*locked_candidates, *(candidate for candidate in selection.candidates if candidate.kind != PIN)],
            pin_circles=[candidate for candidate in selection.candidates if candidate.kind == PIN],
            scale=scale,
        )
        merge_spring_leads(interpretation)
        merge_spring_plates(interpretation)
        split_distributed_loads(interpretation)
        yield interpretation


def connect_parts(interpretation: Interpretation, region: Mechanism) -> None:
    """Add joints and assumptions to `interpretation`, snap it, and convert it to page units.

    What the user set in `region` stands.
    """
    infer_joints(interpretation, region)
    snap_geometry(interpretation)
    apply_assumptions(interpretation)
    scale, interpretation.scale = interpretation.scale, 1.0
    for candidate in interpretation.candidates:
        candidate.points, candidate.radius = (
            [point / scale for point in candidate.points],
            candidate.radius / scale,
        )
        candidate.inner_radii = [radius / scale for radius in candidate.inner_radii]
    for joint_candidate in interpretation.joint_candidates:
        joint_candidate.point /= scale


def warm_up_labels() -> None:
    """Load the label recognizer, the units and the assignment solver before their first use."""
    transcribe_line([Stroke([(0, 0), (12, -14), (12, 30)])])
    label = Mark("text", (0j,), 15.0, ranked=(("1 g", 1.0),))
    bind_labels([label, Mark("circle", (0j,), 60.0)])
