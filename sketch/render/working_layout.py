"""Typeset working as rows of a given width, and its pictures side by side, for the board and the handout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from recognizer.geometry import Point
from sketch.cooperative import iterate_cooperatively
from sketch.render.annotations import SUBSCRIPT_DROP, SUBSCRIPT_SCALE
from sketch.render.box import Box, ViewTransform
from sketch.render.chart_sets import ChartSet, build_cursor_shapes
from sketch.render.fonts import measure_text_width, truncate_text, wrap_text
from sketch.render.free_bodies import Picture
from sketch.render.shapes import Circle, Formula, Layer, MathOutline, Rect, Shape, Text
from sketch.render.stacked_charts import CHART_HEIGHT, build_chart_shapes
from sketch.render.working import TypesetLine, TypesetStep, Working

HEADING_SIZE, SENTENCE_SIZE, MATH_SIZE, TITLE_SIZE = 31, 27, 42, 24
INDENT, CONTINUATION_INDENT = 54.0, 44.0
HEADING_HEIGHT, SENTENCE_HEIGHT, STEP_GAP, MATH_PADDING = 44.0, 36.0, 22.0, 9.0
MIN_ASCENT, MIN_DESCENT = 0.76, 0.26  # of a row of math, in ems
TERM_SHIFT = 0.1  # ems; centres the box of a signed term, whose outline starts with a space
REMARK_SIZE, REMARK_GAP = 25, 30.0
MIN_MATH_SIZE = 26
MIN_UNBROKEN_SCALE = 0.85  # a line that fits at this fraction of `MATH_SIZE` is not broken
TITLE_HEIGHT, PICTURE_GAP = 40.0, 36.0
MIN_PICTURE_SCALE, MAX_PICTURE_SCALE = 0.72, 1.25
CHOICE_SIZE, CHOICE_HEIGHT, CHOICE_GAP = 22, 48.0, 7.0


@dataclass(frozen=True, eq=False)
class Row:
    """One unbreakable strip of a step, with its top left corner at the origin."""

    step_index: int
    height: float
    shapes: tuple[Shape, ...]
    terms: tuple[tuple[Box, str], ...] = ()  # (box, arrow id)
    choices: tuple[tuple[Box, int], ...] = ()  # (box, index in the step's chart sets)
    chart_set: ChartSet | None = None  # of which it is one chart


def lay_out_rows(
    working: Working, width: float, hide_results: bool = False, chart_index: int | None = None
) -> list[Row]:
    """Return the steps of `working` as rows of `width`. `hide_results` puts "?" in place of each answer.

    On the board, `chart_index` selects among a step's chart sets. Without it, the rows are for print.
    """
    rows: list[Row] = []
    for index, step in enumerate(iterate_cooperatively(working.steps)):
        rows += _lay_out_text(index, step, width)
        if chart_index is not None:
            rows += _lay_out_sentence(index, step.hint, width, "accent")
        for line in step.lines:
            rows += _lay_out_line(index, line, width, hide_results)
        chart_sets, height = (
            [chart_set for chart_set in step.chart_sets if chart_set.is_printed],
            CHART_HEIGHT,
        )
        if chart_index is not None and len(step.chart_sets) > 1:
            chart_sets = [step.chart_sets[chart_index if chart_index < len(step.chart_sets) else 0]]
            height = 2 * CHART_HEIGHT
        for chart_set in chart_sets:
            is_short = chart_index is not None and len(chart_set.charts) == 2
            rows += _lay_out_charts(
                index,
                chart_set,
                Box(0, 0, width, height * (1.4 if is_short else 1)),
                hide_results,
                chart_index is None,
            )
        if chart_index is not None and len(step.chart_sets) > 1:
            rows += _lay_out_choices(index, step.chart_sets, chart_sets[0], width)
    return rows


def _lay_out_charts(
    index: int, chart_set: ChartSet, box: Box, hide_results: bool, is_printed: bool
) -> Iterator[Row]:
    """Yield a row the size of `box` for each chart of `chart_set`, with its cursor if it `is_printed`."""
    x = chart_set.initial_x if is_printed else None
    for chart_index, chart in enumerate(chart_set.charts):
        shapes = build_chart_shapes(chart, box, hide_results)
        if x is not None:
            shapes += build_cursor_shapes(chart_set, chart_index, box, x, hide_results)
        yield Row(index, box.height, tuple(shapes), chart_set=chart_set)


def _lay_out_choices(
    index: int, chart_sets: Sequence[ChartSet], chosen: ChartSet, width: float
) -> Iterator[Row]:
    """Yield rows of buttons: for each owner of `chart_sets`, then each quantity of the `chosen` one."""
    owners = {entry.name[0]: choice for choice, entry in reversed(list(enumerate(chart_sets)))}
    owners |= {
        entry.name[0]: choice for choice, entry in enumerate(chart_sets) if entry.name[1] == chosen.name[1]
    }
    quantities = {
        entry.name[1]: choice for choice, entry in enumerate(chart_sets) if entry.name[0] == chosen.name[0]
    }
    for options, chosen_text in (dict(sorted(owners.items())), chosen.name[0]), (quantities, chosen.name[1]):
        shapes, choices, x, top = list[Shape](), list[tuple[Box, int]](), 0.0, CHOICE_GAP * 2
        for text, choice in options.items():
            button_width = measure_text_width(text, CHOICE_SIZE) + 4 * CHOICE_GAP
            if x and x + button_width > width:
                x, top = 0.0, top + CHOICE_HEIGHT + CHOICE_GAP
            box, is_chosen = Box(x, top, button_width, CHOICE_HEIGHT), text == chosen_text
            shapes.append(Rect(box, fill="accent" if is_chosen else "accent/12", corner_radius=12))
            shapes.append(Text(text, box.centre, CHOICE_SIZE, "on_accent" if is_chosen else "ink"))
            choices.append((box, choice))
            x = box.right + CHOICE_GAP
        yield Row(index, top + CHOICE_HEIGHT + CHOICE_GAP, tuple(shapes), choices=tuple(choices))


def group_pictures(working: Working, width: float, height: float) -> list[list[Picture]]:
    """Return the pictures of consecutive steps in groups that are legible in `width` by `height`."""
    groups: list[list[Picture]] = []
    for previous, picture in pairwise([None, *(step.picture for step in working.steps)]):
        group = [*groups[-1], picture] if previous and picture else []
        if group and _compute_width_scale(group, width) >= min(
            MIN_PICTURE_SCALE, _compute_height_scale(group, height)
        ):
            groups[-1] = group
        elif picture:
            groups.append([picture])
    return groups


def place_pictures(pictures: Sequence[Picture], box: Box) -> list[tuple[Box, ViewTransform]]:
    """Return the cell and the transform of each of `pictures`, side by side in `box` at one scale."""
    scale = min(
        _compute_width_scale(pictures, box.width),
        _compute_height_scale(pictures, box.height),
        MAX_PICTURE_SCALE,
    )
    cells = box.split_columns(*map(_compute_cell_width, pictures), gap=0)
    return [
        (
            cell,
            ViewTransform(scale).with_anchor(
                picture.bounds.centre, (cell.centre[0], cell.centre[1] + TITLE_HEIGHT / 2)
            ),
        )
        for picture, cell in zip(pictures, cells, strict=True)
    ]


def build_picture_shapes(
    picture: Picture, cell: Box, view: ViewTransform, colour: str = "muted"
) -> list[Shape]:
    """Return `picture` transformed by `view`, under its title in `colour` at the top of `cell`."""
    title = truncate_text(picture.title, TITLE_SIZE, cell.width - 12, bold=True)
    position = cell.centre[0], cell.top + TITLE_HEIGHT / 2
    return [Text(title, position, TITLE_SIZE, colour, bold=True), Layer(picture.shapes, view)]


def _compute_width_scale(pictures: Sequence[Picture], width: float) -> float:
    return width / sum(map(_compute_cell_width, pictures))


def _compute_cell_width(picture: Picture) -> float:
    """Return the width for `picture` at full scale, which leaves room for its title at the least scale."""
    title_width = measure_text_width(picture.title, TITLE_SIZE, True) / MIN_PICTURE_SCALE
    return max(picture.bounds.width + PICTURE_GAP, title_width + PICTURE_GAP / 2)


def _compute_height_scale(pictures: Sequence[Picture], height: float) -> float:
    return (height - TITLE_HEIGHT) / max(picture.bounds.height for picture in pictures)


def _lay_out_text(index: int, step: TypesetStep, width: float) -> Iterator[Row]:
    first_line, *other_lines = wrap_text(step.heading, HEADING_SIZE, 0.96 * (width - INDENT))
    y = STEP_GAP + HEADING_HEIGHT / 2
    yield Row(
        index,
        STEP_GAP + HEADING_HEIGHT,
        (
            Circle((20, y), 20, None, fill="accent"),
            Text(str(index + 1), (20, y), 23, "on_accent", bold=True),
            Text(first_line, (INDENT, y), HEADING_SIZE, align="left", bold=True),
        ),
    )
    for line in other_lines:
        text = Text(line, (INDENT, HEADING_HEIGHT / 2), HEADING_SIZE, align="left", bold=True)
        yield Row(index, HEADING_HEIGHT, (text,))
    yield from _lay_out_sentence(index, step.sentence, width, "muted")


def _lay_out_sentence(index: int, sentence: str, width: float, colour: str) -> Iterator[Row]:
    sentence = sentence.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    for line in wrap_text(sentence, SENTENCE_SIZE, width - INDENT) if sentence else ():
        yield Row(
            index, SENTENCE_HEIGHT, _build_prose(line, (INDENT, SENTENCE_HEIGHT / 2), SENTENCE_SIZE, colour)
        )


def _build_prose(text: str, position: Point, size: float, colour: str = "muted") -> tuple[Text, ...]:
    """Return `text` from `position` rightward, with the letters after each underscore as a subscript."""
    texts, (x, y) = [], position
    for index, run in enumerate(re.split(r"_([^\W_]+)", text)):
        scale, drop = (SUBSCRIPT_SCALE, SUBSCRIPT_DROP) if index % 2 else (1.0, 0.0)
        texts += [Text(run, (x, y + drop * size), scale * size, colour, "left")] * bool(run)
        x += measure_text_width(run, scale * size)
    return tuple(texts)


def _lay_out_line(index: int, line: TypesetLine, width: float, hide_results: bool) -> Iterator[Row]:
    is_hidden = hide_results and bool(line.question)
    runs = [(outline, None) for outline in line.question] if is_hidden else line.runs
    equals_indices = [index for index, (outline, _) in enumerate(runs) if outline.latex.startswith("=")]
    if len(equals_indices) > 1 and any(
        MIN_MATH_SIZE * outline.width > width - INDENT - CONTINUATION_INDENT for outline, _ in runs
    ):
        runs = [*runs[: equals_indices[0]], *runs[equals_indices[-1] :]]  # a = (an illegible fraction) = 3
    widths_em = [outline.width for outline, _ in runs]
    if not any(widths_em):
        return
    size = min(MATH_SIZE, (width - INDENT - 1) / sum(widths_em))
    if is_broken := size < MIN_UNBROKEN_SCALE * MATH_SIZE:
        size = min(MIN_UNBROKEN_SCALE * MATH_SIZE, (width - INDENT - CONTINUATION_INDENT) / max(widths_em))
    row_runs: list[list[tuple[float, MathOutline, str | None]]] = [[]]
    x, remark = INDENT, "" if is_hidden else line.remark  # a remark may say "compression"
    for outline, arrow_id in runs:
        # A line that must break does so after its label, such as "ΣF = ma:", to keep the equation whole.
        follows_label = is_broken and len(row_runs[0]) == 1 and runs[0][0].latex.endswith(r"\quad")
        if row_runs[-1] and (x + size * outline.width > width or (follows_label and len(row_runs) == 1)):
            row_runs.append([])
            x = INDENT + CONTINUATION_INDENT
        row_runs[-1].append((x, outline, arrow_id))
        x += size * outline.width
    for placed_runs in row_runs:
        baseline = MATH_PADDING + size * max(MIN_ASCENT, *(outline.ascent for _, outline, _ in placed_runs))
        height = baseline + MATH_PADDING + size * max(MIN_DESCENT, *(run[1].descent for run in placed_runs))
        shapes: list[Shape] = [Formula(outline, (x, baseline), size) for x, outline, _ in placed_runs]
        left = placed_runs[0][0]
        right = left + size * sum(outline.width for _, outline, _ in placed_runs)
        if remark and placed_runs is row_runs[-1]:
            texts = _build_prose(remark, (right + REMARK_GAP, baseline - 0.27 * size), REMARK_SIZE)
            if texts[-1].box.right <= width:
                shapes += texts
                remark = ""
        if line.question:
            box = Box(left, 0, right - left, height).with_inset(-10, 3)
            shapes.insert(0, Rect(box, fill="green/12", corner_radius=10))
        terms = tuple(
            (
                Box(
                    x + size * TERM_SHIFT * (outline.latex[:2] in ("+ ", "- ")),
                    0,
                    size * outline.width,
                    height,
                ),
                arrow_id,
            )
            for x, outline, arrow_id in placed_runs
            if arrow_id
        )
        yield Row(index, height, tuple(shapes), terms)
    left = INDENT + CONTINUATION_INDENT
    for remark_line in wrap_text(remark, REMARK_SIZE, width - left) if remark else ():
        yield Row(index, SENTENCE_HEIGHT, _build_prose(remark_line, (left, 14), REMARK_SIZE))
