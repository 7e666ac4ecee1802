"""The steps of charts that follow a derivation: of beams, of a forced vibration, and of a linkage."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from sketch.explanation.titles import assign_titles
from sketch.mechanism.analysis import Analysis, analyse
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import Diagram
from sketch.mechanism.kinds.beam import BENDING_STIFFNESS
from sketch.mechanism.units import format_value
from sketch.render.beam_charts import create_beam_chart_set, join_diagrams
from sketch.render.chart_sets import ChartSet
from sketch.render.crank_charts import create_crank_charts
from sketch.render.response_charts import ResponseReader, create_response_charts
lazy from sketch.explanation.crank_sweep import sweep_crank
lazy from sketch.explanation.derivation import MAX_PAGE_BODY_COUNT
lazy from sketch.explanation.loads import get_part_id

MAX_END_OFFSET = 1.0  # page units, between the heights of a level beam's ends, or the ends of two hinged ones


class ChartStep(NamedTuple):
    """A step that shows one of `chart_sets` at a time. `hint` says what the pen can do with them."""

    heading: str
    sentence: str
    hint: str
    chart_sets: tuple[ChartSet, ...]


def generate_chart_steps(compiled_model: CompiledModel) -> Iterator[ChartStep]:
    """Yield the steps of charts that apply to `compiled_model`."""
    mechanism = compiled_model.mechanism
    if len(compiled_model.model.bodies) > MAX_PAGE_BODY_COUNT:
        return
    analysis = analyse(mechanism)
    frequencies_rad_s = [mode.frequency_rad_s for mode in analysis.modes]
    if frequencies_rad_s and (
        reader := ResponseReader.from_model(compiled_model.model, frequencies_rad_s, mechanism.unit_system)
    ):
        subject = "where the load acts"
        if reader.stroke:
            subject = f"of {assign_titles(mechanism)[compiled_model.owner_part_ids[reader.body_id]].text}"
        yield ChartStep(
            "Frequency response",
            f"The steady motion {subject}. Dashes mark the natural frequencies.",
            "Drag the marker to drive the run.",
            (create_response_charts(reader, get_part_id(reader.response.excitation)),),
        )
    elif sweep := sweep_crank(compiled_model):
        sentence = f"The angle of {sweep.crank_title} is anticlockwise from the horizontal."
        sentence += " It does not complete a turn." * (not sweep.is_complete)
        if chart_sets := tuple(create_crank_charts(sweep, mechanism.unit_system)):
            yield ChartStep(
                "Against crank angle", sentence, "Choose a quantity, and tap its chart.", chart_sets
            )
    elif not any(any(b.velocity_m_s) or any(b.acceleration_m_s2) for b in analysis.release.bodies.values()):
        yield from _generate_beam_steps(compiled_model, analysis)


def _generate_beam_steps(compiled_model: CompiledModel, analysis: Analysis) -> Iterator[ChartStep]:
    """Yield a step for each horizontal bar in bending, or for each row of them that meet end to end."""
    mechanism, rows = compiled_model.mechanism, list[dict[int, Diagram]]()
    for part_id, diagram in sorted(analysis.diagrams.items(), key=lambda entry: entry[1].start):
        if abs(diagram.start[1] - diagram.end[1]) < MAX_END_OFFSET:
            ends = ((row, [*row.values()][-1].end) for row in rows)
            if not (
                row := next((row for row, end in ends if math.dist(end, diagram.start) < MAX_END_OFFSET), {})
            ):
                rows.append(row)
            row[part_id] = diagram
    titles = assign_titles(mechanism)
    stiffness = format_value(BENDING_STIFFNESS.default or 0, BENDING_STIFFNESS.unit, mechanism.unit_system)
    for row in rows:
        yield ChartStep(
            "Diagrams: " + " and ".join(titles[part_id].text for part_id in row),
            f"EI = {stiffness} is assumed." if analysis.deflection_note else "Sagging is positive.",
            "Tap a section for its values.",
            (create_beam_chart_set(join_diagrams(list(row.values())), mechanism.unit_system),),
        )
