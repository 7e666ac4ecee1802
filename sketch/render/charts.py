"""The chart cards of a simulation run: a time series plot, and the energy bars."""

import math

import numpy as np

from recognizer.geometry import Floats
from sketch.mechanism.frame import Measurement
from sketch.mechanism.parts import Mechanism, UnitSystem
from sketch.mechanism.report import assign_part_names
from sketch.mechanism.units import format_number, format_value, get_display_unit
from sketch.physics import Energy
from sketch.render.box import Box
from sketch.render.fonts import measure_text_width, truncate_text
from sketch.render.markers import to_points
from sketch.render.shapes import Path, Rect, Shape, Text

Series = tuple[Floats, Floats]  # times and values
CHUNK_POINT_COUNT = 24  # a curve is split into chunks, so that only the last is repainted
MAX_POINT_COUNT = 1000  # of one curve
ENERGY_TOLERANCE_J = 1e-5
VALUE_WIDTH = 170
_ENERGY_BARS = (
    ("kinetic_j", "Kinetic", "green"),
    ("gravity_j", "Gravity", "blue"),
    ("spring_j", "Spring", "purple"),
    ("lost_j", "Lost", "red"),
    ("work_j", "Work in", "orange"),
)


def round_up_axis_limit(value: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `value`, or 0 if `value` <= 0.

    >>> round_up_axis_limit(0.0981), round_up_axis_limit(31)
    (0.1, 50)
    """
    if value <= 0:
        return 0.0
    power = 10 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-9))


def format_plot_title(mechanism: Mechanism, part_id: int, reading: Measurement) -> str:
    """Return the title, with its unit, of a plot of `reading` of the part `part_id` or of `mechanism`."""
    part_name = assign_part_names(mechanism).get(part_id)
    title = f"{part_name}: {reading.label.lower()}" if part_name else reading.label
    return f"{title} ({get_display_unit(reading.unit, mechanism.unit_system)[0]})"


def build_plot_card(
    box: Box,
    title: str,
    value: str,
    note: str,
    window_s: tuple[float, float],
    current_series: Series,
    previous_series: Series,
) -> list[Shape]:
    """Return the shapes of a plot in `box` over the time range `window_s`.

    `previous_series`, from the previous run, is drawn faintly under `current_series`.
    """
    area = Box(box.left + 84, box.top + 92, box.width - 132, box.height - 130)
    values = np.concatenate([current_series[1], previous_series[1], [0.0]])
    min_value, max_value = -round_up_axis_limit(-values.min()), round_up_axis_limit(values.max())
    max_value = max_value if max_value > min_value else 1.0

    def compute_y(value: Floats | float) -> Floats | float:
        return area.bottom - area.height * (value - min_value) / (max_value - min_value)

    shapes = _build_card_frame(box, title, value)
    shapes.append(
        Text(truncate_text(note, 24, box.width - 40), (box.left + 20, box.top + 60), 24, "muted", "left")
    )
    for tick_value in dict.fromkeys((min_value, max_value, 0.0)):
        y = float(compute_y(tick_value))
        shapes.append(Path(((area.left, y), (area.right, y)), "muted" if tick_value == 0 else "faint", 1.2))
        if tick_value in (min_value, max_value) or area.top + 20 < y < area.bottom - 20:
            shapes.append(Text(format_number(tick_value), (area.left - 10, y), 21, "muted", "right"))
    for fraction in (0, 0.5, 1):
        time_s = window_s[0] + fraction * (window_s[1] - window_s[0])
        shapes.append(
            Text(f"{time_s:g} s", (area.left + fraction * area.width - 6, area.bottom + 20), 21, "muted")
        )
    for (times, series), colour, width in (
        (previous_series, "muted/45", 2.0),
        (current_series, "accent", 3.0),
    ):
        times, series = _decimate_series(times, series)
        x = area.left + area.width * (times - window_s[0]) / (window_s[1] - window_s[0])
        shapes += split_polyline(to_points(np.column_stack([x, compute_y(series)])), colour, width)
    return shapes


def _decimate_series(times: Floats, values: Floats) -> Series:
    """Return about `MAX_POINT_COUNT` samples at most: the minimum and the maximum of each interval."""
    if len(times) <= MAX_POINT_COUNT:
        return times, values
    size = 2 ** math.ceil(math.log2(2 * len(times) / MAX_POINT_COUNT))
    intervals = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    starts = size * np.arange(len(intervals))
    indices = np.union1d(starts + intervals.argmin(axis=1), starts + intervals.argmax(axis=1))
    return times[indices], values[indices]


def split_polyline(points: tuple[tuple[float, float], ...], colour: str, width: float) -> list[Shape]:
    """Return the polyline `points` as paths of at most `CHUNK_POINT_COUNT` segments each."""
    return [
        Path(points[k : k + CHUNK_POINT_COUNT + 1], colour, width)
        for k in range(0, len(points) - 1, CHUNK_POINT_COUNT)
    ]


def build_energy_card(box: Box, energy: Energy, max_energy_j: float, unit_system: UnitSystem) -> list[Shape]:
    """Return the shapes of a bar chart of `energy` in `box`, with `max_energy_j` as full scale.

    Bars start at the centre, because gravitational energy is zero in the initial pose and can be negative.
    """
    shapes = _build_card_frame(box, "Energy")
    rows = Box(box.left + 20, box.top + 50, box.width - 40, box.height - 64).split_rows(
        *[1] * len(_ENERGY_BARS), gap=6
    )
    for row, (field_name, name, colour) in zip(rows, _ENERGY_BARS, strict=True):
        label_box, bar_box, value_box = row.split_columns(1, 2.6, 1.25)
        value_j = getattr(energy, field_name)
        value_j = 0.0 if abs(value_j) < max(1e-5 * max_energy_j, ENERGY_TOLERANCE_J) else value_j
        (zero_x, y), bar_length = bar_box.centre, round(bar_box.width / 2 * value_j / (max_energy_j or 1), 1)
        shapes += [
            Text(name, (label_box.left, y), 22, align="left"),
            Rect(
                Box(min(zero_x, zero_x + bar_length), bar_box.top + 2, abs(bar_length), bar_box.height - 4),
                fill=colour,
                corner_radius=3,
            ),
            Path(((zero_x, bar_box.top - 2), (zero_x, bar_box.bottom + 2)), "muted", 1.5),
            Text(format_value(value_j, "J", unit_system, 3), (value_box.right, y), 22, align="right"),
        ]
    return shapes


def _build_card_frame(box: Box, title: str, value: str = "") -> list[Shape]:
    y, title_width = box.top + 28, box.width - 40 - VALUE_WIDTH * bool(value)
    size = next((size for size in (24, 21) if measure_text_width(title, size, True) <= title_width), 18)
    return [
        Rect(box, "faint", fill="panel", corner_radius=16),
        Text(
            truncate_text(title, size, title_width, True), (box.left + 20, y), size, align="left", bold=True
        ),
        Text(value, (box.right - 20, y), 24, "accent", "right", bold=True),
    ]
