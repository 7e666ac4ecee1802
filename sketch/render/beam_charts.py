"""The load, shear, moment and deflection of a beam as charts, with their extremes and zero crossings."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise

import numpy as np

from recognizer.geometry import Floats, Point
from sketch.mechanism.frame import Diagram
from sketch.mechanism.parts import UnitSystem
from sketch.mechanism.units import format_value, get_display_unit
from sketch.render.chart_sets import ChartReading, ChartSet, list_round_values
from sketch.render.markers import to_points
from sketch.render.stacked_charts import Chart, ChartArrow, ChartNote

RELATIVE_TOLERANCE = 1e-6  # of a curve's largest magnitude; less is zero
MIN_CURSOR_STEP_COUNT = 25
MAX_DEGREE, FIT_POINT_COUNT = 5, 8  # a deflection under a triangular load is a quintic

type Formatter = Callable[[float, str], str]  # of a value and its SI unit


def create_beam_chart_set(diagram: Diagram, unit_system: UnitSystem) -> ChartSet:
    """Return the charts of `diagram`, with a cursor that snaps to round positions and to the loads."""
    charts, size_m = create_beam_charts(diagram, unit_system), get_display_unit("m", unit_system).size
    grid = [x * size_m for x in list_round_values(diagram.station_m[-1] / size_m, MIN_CURSOR_STEP_COUNT)]
    load_xs = charts[0].guide_xs
    cursor_xs = (*load_xs, *(x for x in grid if all(abs(x - load_x) > grid[1] / 2 for load_x in load_xs)))
    reader = partial(read_section, diagram, unit_system)
    return ChartSet(tuple(charts), reader, cursor_xs, span=(diagram.start, diagram.end))


def join_diagrams(diagrams: Sequence[Diagram]) -> Diagram:
    """Return `diagrams`, of bars that meet end to end from left to right, as that of one beam."""
    offsets_m = accumulate((diagram.station_m[-1] for diagram in diagrams), initial=0.0)
    stations_m = tuple(
        x + offset_m for d, offset_m in zip(diagrams, offsets_m, strict=False) for x in d.station_m
    )
    columns = (tuple(chain.from_iterable(column)) for column in zip(*(d[3:] for d in diagrams), strict=True))
    return Diagram(diagrams[0].start, diagrams[-1].end, stations_m, *columns)


def read_section(diagram: Diagram, unit_system: UnitSystem, x_m: float) -> tuple[ChartReading, ...]:
    """Return `x_m`, and the shear, moment and deflection of `diagram` there: left, then right of a jump."""
    stations_m = np.array(diagram.station_m)
    tolerance_m = RELATIVE_TOLERANCE * stations_m[-1]
    segments = [
        segment
        for segment in _split_segments(stations_m)
        if len(segment) > 1
        and stations_m[segment[0]] - tolerance_m <= x_m <= stations_m[segment[-1]] + tolerance_m
    ]
    readings = [ChartReading(f"x = {format_value(x_m, 'm', unit_system)}")]
    curves = ("V", diagram.shear_n, "N"), ("M", diagram.moment_n_m, "N·m"), ("y", diagram.deflection_m, "m")
    for name, column, unit in curves:
        values, ys = np.array(column), dict[str, float]()
        for segment in segments:
            y = float(_fit_near(stations_m, values, segment, x_m)(x_m))
            y = y if abs(y) > RELATIVE_TOLERANCE * np.abs(values).max() else 0.0
            ys[format_value(y, unit, unit_system)] = y
        readings.append(ChartReading(f"{name} = {', then '.join(ys)}", tuple(ys.values())))
    return tuple(readings)


def _fit_near(
    stations_m: Floats, values: Floats, segment: np.ndarray, x_m: float
) -> np.polynomial.Polynomial:
    """Return the polynomial through the `values` of `segment` nearest to `x_m`, which is exact for a beam."""
    indices = segment[np.argsort(np.abs(stations_m[segment] - x_m))[:FIT_POINT_COUNT]]
    return np.polynomial.Polynomial.fit(
        stations_m[indices], values[indices], min(len(indices) - 1, MAX_DEGREE)
    )


def create_beam_charts(diagram: Diagram, unit_system: UnitSystem) -> list[Chart]:
    """Return the load, shear, moment and deflection charts of `diagram`, with values in `unit_system`."""

    def format_quantity(value: float, unit: str) -> str:
        return format_value(value, unit, unit_system)

    stations_m = np.array(diagram.station_m)
    shear_n, moment_n_m, deflection_m = (
        _remove_noise(np.array(values))
        for values in (diagram.shear_n, diagram.moment_n_m, diagram.deflection_m)
    )
    load_chart = _create_load_chart(stations_m, shear_n, moment_n_m, format_quantity)
    curves = (
        ("Shear V", shear_n, "N", "blue"),
        ("Moment M", moment_n_m, "N·m", "green"),
        ("Deflection", deflection_m, "m", "orange"),
    )
    return [
        load_chart,
        *(
            Chart(
                title,
                to_points(np.column_stack([stations_m, values])),
                _list_notes(stations_m, values, load_chart.guide_xs, unit, format_quantity),
                load_chart.guide_xs,
                colour=colour,
            )
            for title, values, unit, colour in curves
        ),
    ]


def find_extreme_indices(values: Floats) -> list[int]:
    """Return the indices of the positive maximum and the negative minimum of `values`, where they exist.

    On a plateau, it is the middle index of the first one.
    """
    indices = []
    for extremum in (max(values.max(), 0), min(values.min(), 0)):
        if abs(extremum) > RELATIVE_TOLERANCE * np.abs(values).max():
            matching_indices = np.flatnonzero(np.isclose(values, extremum, rtol=1e-9, atol=0))
            first_plateau = np.split(matching_indices, np.flatnonzero(np.diff(matching_indices) > 1) + 1)[0]
            indices.append(int(first_plateau[len(first_plateau) // 2]))
    return indices


def find_zero_crossings(stations_m: Floats, values: Floats) -> list[float]:
    """Return the positions where `values` changes sign continuously, in the unit of `stations_m`."""
    crossings = []
    for segment in _split_segments(stations_m):
        nonzero = segment[values[segment] != 0]
        for left, right in pairwise(nonzero):
            if values[left] * values[right] < 0:
                middle_m = (stations_m[left] + stations_m[right]) / 2
                polynomial = _fit_near(stations_m, values, segment, middle_m)
                roots = polynomial.trim(1e-9 * np.abs(polynomial.coef).max()).roots()
                crossings.append(float(roots[np.abs(roots - middle_m).argmin()].real))
    return crossings


def _list_notes(
    stations_m: Floats, values: Floats, break_xs: Sequence[float], unit: str, format_quantity: Formatter
) -> tuple[ChartNote, ...]:
    """Return the extremes of `values` and, unless it is a deflection, its zeros and its values at breaks."""
    notes = []
    for index in find_extreme_indices(values):
        x, y = float(stations_m[index]), float(values[index])
        is_peak = unit != "N" and 0 < x < stations_m[-1] and len(set(stations_m[values == y])) == 1
        notes.append(
            ChartNote(x, y, format_quantity(y, unit) + f" at {format_quantity(x, 'm')}" * bool(is_peak))
        )
    if unit == "m":
        return tuple(notes)
    notes += [
        ChartNote(x, 0.0, f"x = {format_quantity(x, 'm')}") for x in find_zero_crossings(stations_m, values)
    ]
    for segment in _split_segments(stations_m):
        for x, y in to_points(np.column_stack([stations_m, values])[segment[[0, -1]]]):
            if (
                y
                and x in break_xs
                and not any(np.isclose(y, note.y, rtol=RELATIVE_TOLERANCE, atol=0) for note in notes)
            ):
                notes.append(ChartNote(x, y, format_quantity(y, unit)))
    return tuple(notes)


def _remove_noise(values: Floats) -> Floats:
    return np.where(np.abs(values) > RELATIVE_TOLERANCE * np.abs(values).max(), values, 0.0)


def _split_segments(stations_m: Floats) -> list[np.ndarray]:
    """Return the indices of `stations_m` between each pair of discontinuities."""
    is_repeated = np.diff(stations_m) <= RELATIVE_TOLERANCE * stations_m[-1]
    return np.split(np.arange(len(stations_m)), np.flatnonzero(is_repeated) + 1)


def _create_load_chart(
    stations_m: Floats, shear_n: Floats, moment_n_m: Floats, format_quantity: Formatter
) -> Chart:
    """Return the loads and reactions: the jumps of `shear_n` and `moment_n_m`, and the slope of `shear_n`."""
    segments = _split_segments(stations_m)
    break_xs = (*(float(stations_m[segment[0]]) for segment in segments), float(stations_m[-1]))
    arrows = []
    for values, unit in ((shear_n, "N"), (moment_n_m, "N·m")):
        right_limits = [*(values[segment[0]] for segment in segments), 0.0]
        left_limits = [0.0, *(values[segment[-1]] for segment in segments)]
        arrows += [
            ChartArrow(x, jump > 0, format_quantity(abs(jump), unit), is_couple=unit != "N")
            for x, jump in zip(break_xs, np.subtract(right_limits, left_limits).tolist(), strict=True)
            if abs(jump) > RELATIVE_TOLERANCE * np.abs(values).max()
        ]
    points, notes = list[Point](), list[ChartNote]()
    for segment in (segment for segment in segments if len(segment) > 1):
        ends_m = stations_m[segment[[0, -1]]]
        shear = np.polynomial.Polynomial.fit(stations_m[segment], shear_n[segment], min(2, len(segment) - 1))
        intensities = -shear.deriv()(ends_m)  # N/m, positive downward
        intensities[np.abs(intensities) * stations_m[-1] <= RELATIVE_TOLERANCE * np.abs(shear_n).max()] = 0.0
        end_points = to_points(np.column_stack([ends_m, intensities]))
        points += end_points
        for x, y in [(ends_m.mean(), intensities[0])] if np.isclose(*intensities) else end_points:
            if y and not any(np.isclose(y, note.y) for note in notes):
                notes.append(ChartNote(x, y, format_quantity(abs(y), "N/m")))
    # The solver also breaks a bar where the load does not change, such as at its centre of mass.
    step_xs = [
        x
        for (x, left), (_, right) in zip(points[1:-1:2], points[2::2], strict=True)
        if not np.isclose(left, right)
    ]
    guide_xs = tuple(sorted({break_xs[0], break_xs[-1], *step_xs, *(arrow.x for arrow in arrows)}))
    return Chart("Net loads and reactions", tuple(points), tuple(notes), guide_xs, tuple(arrows), "purple")
