"""The shapes of a page with the results that its view enables, for still images and the handout."""

from collections.abc import Iterator

import numpy as np

from recognizer.errors import InputError
from sketch.formats.runs import Frames
from sketch.lesson.page import Page
from sketch.lesson.view import PageView
from sketch.mechanism.analysis import analyse
from sketch.mechanism.figure_report import format_answers
from sketch.mechanism.frame import Frame, Measurement
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.readings import QuantityKey, iterate_readings
from sketch.mechanism.run import Run
from sketch.mechanism.units import get_display_unit
from sketch.render.box import Box
from sketch.render.charts import build_plot_card, format_plot_title
from sketch.render.ink_index import InkIndex
from sketch.render.overlays import OverlayBuilder, list_free_body_ids
from sketch.render.page import PageRenderer, compute_page_area
from sketch.render.shapes import Shape, Text, compute_shape_bounds

RUN_DURATION_S, RUN_RATE_HZ = 10.0, 60.0  # of the run that traces and plots show
CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 560, 340, 30
LABEL_MARGIN = 300  # page units beyond the page in which labels may be placed


def build_result_shapes(
    page: Page, sagging_positive: bool = True, displayed_shapes: list[Shape] | None = None
) -> list[Shape]:
    """Return the shapes of `page` at release with its overlays, and its traces and plots over a run.

    `displayed_shapes` replaces everything but the plots.
    """
    view, builder = page.view, OverlayBuilder()
    trace_shapes: list[Shape] = []
    series: dict[QuantityKey, list[tuple[float, Measurement]]] = {plot.key: [] for plot in view.plots}
    if view.plots or (view.traces and not displayed_shapes):
        for frame in _iterate_frames(page.mechanism):
            trace_shapes = builder.extend_traces(view, frame, show_position=False)
            for key, reading in iterate_readings(frame):
                if key in series and np.isfinite(reading.value):
                    series[key].append((frame.time_s, reading))
    shapes = list(displayed_shapes or _build_release_shapes(page, builder, sagging_positive) + trace_shapes)
    if series := {key: samples for key, samples in series.items() if samples}:
        bounds = compute_shape_bounds(shapes)
        box = Box(bounds.right + CARD_GAP, bounds.top, CARD_WIDTH, CARD_HEIGHT)
        for (part_id, _), samples in series.items():
            shapes += _build_plot(box, page.mechanism, part_id, samples)
            box = box._replace(top=box.bottom + CARD_GAP)
    return shapes


def _iterate_frames(mechanism: Mechanism) -> Iterator[Frame]:
    """Yield the frames of a run of `mechanism`, or none if it cannot run."""
    try:
        frames = Frames(mechanism, RUN_DURATION_S, RUN_RATE_HZ)
    except InputError:
        return
    yield from frames


def _build_release_shapes(page: Page, builder: OverlayBuilder, sagging_positive: bool) -> list[Shape]:
    mechanism, view = page.mechanism, page.view
    has_question = any(label.is_question for label in mechanism.labels)
    if not has_question and (not mechanism.parts or view == PageView(viewport=view.viewport)):
        return PageRenderer(page).build_shapes(Run(mechanism).frame if mechanism.parts else None)
    analysis = analyse(mechanism)
    frame = analysis.release
    body_ids = list_free_body_ids(view, frame)
    shapes = PageRenderer(page, format_answers(mechanism, analysis)).build_shapes(
        frame, include_captions=view.show_values and not body_ids, free_body_ids=body_ids
    )
    builder.labels.begin_frame(
        mechanism,
        frame.pose,
        InkIndex(page.handwriting_strokes),
        [shape.box for shape in shapes if isinstance(shape, Text)],
        compute_page_area(shapes).with_inset(-LABEL_MARGIN),
        is_playing=False,
    )
    return shapes + builder.build_shapes(view, frame, analysis, False, {}, sagging_positive)


def _build_plot(
    box: Box, mechanism: Mechanism, part_id: int, samples: list[tuple[float, Measurement]]
) -> list[Shape]:
    """Return the card in `box` of `samples`, which are (time in s, reading) of the part `part_id`."""
    first_reading = samples[0][1]
    _, unit_size = get_display_unit(first_reading.unit, mechanism.unit_system)
    times_s, values = np.array([(time_s, reading.value / unit_size) for time_s, reading in samples]).T
    title, no_series = format_plot_title(mechanism, part_id, first_reading), (np.empty(0), np.empty(0))
    return build_plot_card(box, title, "", "", (0.0, RUN_DURATION_S), (times_s, values), no_series)
