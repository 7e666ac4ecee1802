"""The quantities of a linkage as charts against its crank angle."""

import math
from functools import partial

import numpy as np

from sketch.mechanism.parts import UnitSystem
from sketch.mechanism.units import format_value
from sketch.render.chart_sets import ChartReading, ChartSet
from sketch.render.stacked_charts import Chart, ChartNote
lazy from sketch.explanation.crank_sweep import LINKAGE_OWNER, CrankSweep, SweptQuantity

TICK_DEG = 90
MIN_RANGE = (
    1e-6  # relative to the greatest magnitude, or in SI units; a quantity that varies less is constant
)
PRINTED_COUNT = 2  # of the output's velocities and accelerations, in the handout


def create_crank_charts(sweep: CrankSweep, unit_system: UnitSystem) -> list[ChartSet]:
    """Return a chart for each quantity of `sweep` that varies, those of most interest first."""
    quantities = [
        quantity
        for quantity, values in sweep.series.items()
        if np.ptp(values) > MIN_RANGE * max(np.abs(values).max(), 1)
    ]
    outputs = [q for q in quantities if q.owner == sweep.output_title and q.unit.startswith(("rad/s", "m/s"))]
    outputs = list({q.unit: q for q in reversed(outputs)}.values())[::-1][:PRINTED_COUNT]
    printed = outputs + [quantity for quantity in quantities if quantity.owner == LINKAGE_OWNER]
    return [
        _create_chart_set(sweep, quantity, quantity in printed, unit_system)
        for quantity in dict.fromkeys(printed + quantities)
    ]


def _create_chart_set(
    sweep: CrankSweep, quantity: SweptQuantity, is_printed: bool, unit_system: UnitSystem
) -> ChartSet:
    values = dict(sorted(zip(sweep.angles_deg, sweep.series[quantity], strict=True)))
    angles_deg = list(values)
    ticks = range(
        TICK_DEG * math.ceil(angles_deg[0] / TICK_DEG - 1e-6), math.floor(angles_deg[-1] + 1e-6) + 1, TICK_DEG
    )
    # Samples miss an extreme by a little, so it has only the digits that are certain.
    notes = [
        ChartNote(angle, values[angle], "≈ " + format_value(values[angle], quantity.unit, unit_system, 3))
        for angle in (max(values, key=values.__getitem__), min(values, key=values.__getitem__))
        if values[angle]
    ]
    notes += [ChartNote(tick, 0.0, f"{tick % 360 or 360 * (tick > angles_deg[0] + 1)}°") for tick in ticks]
    title = quantity.label + f" of {quantity.owner}" * (quantity.owner != LINKAGE_OWNER)
    return ChartSet(
        (Chart(title, tuple(values.items()), tuple(notes), tuple(ticks), colour="blue"),),
        partial(_read_value, values, quantity.unit, unit_system),
        tuple(angles_deg),
        sweep.angles_deg[0],
        (quantity.owner.capitalize()[0] + quantity.owner[1:], quantity.label),
        is_printed,
    )


def _read_value(
    values: dict[float, float], unit: str, unit_system: UnitSystem, angle_deg: float
) -> tuple[ChartReading]:
    angle_text = format_value(round(angle_deg, 6) % 360, "°")
    text = f"{format_value(values[angle_deg], unit, unit_system)} at {angle_text}"
    return (ChartReading(text, (values[angle_deg],)),)
