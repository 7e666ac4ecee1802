"""The amplitude and phase of a forced vibration as charts against the forcing frequency."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.geometry import Floats
from sketch import physics
from sketch.mechanism.parts import UnitSystem
from sketch.mechanism.settings import FREQUENCY
from sketch.mechanism.units import format_value
from sketch.render.chart_sets import ChartReading, ChartSet, list_round_values
from sketch.render.markers import to_points
from sketch.render.stacked_charts import Chart, ChartNote
lazy from sketch.explanation.harmonic_response import HarmonicResponse, find_yoke

SAMPLE_COUNT = 400
MIN_CURSOR_STEP_COUNT = 40
FREQUENCY_RANGE_FACTOR = 2.2  # times the highest natural frequency
# Of a peak to the median; a higher one is cut off, as an undamped one is unbounded.
MAX_UNDAMPED_RATIO, MAX_DAMPED_RATIO = 12.0, 60.0
RESONANCE_TOLERANCE = 1e-6  # relative; an undamped system has no steady state this near a natural frequency


@dataclass(frozen=True)
class ResponseReader:
    """Evaluates `response` where its load acts or, if it is shaken, at `body_id` along `stroke`."""

    response: HarmonicResponse
    natural_frequencies_rad_s: tuple[float, ...]
    unit_system: UnitSystem
    body_id: physics.Id = None
    stroke: complex = 0j

    @staticmethod
    def from_model(
        model: physics.Model, natural_frequencies_rad_s: Sequence[float], unit_system: UnitSystem
    ) -> ResponseReader | None:
        """Return the reader for `model`, or None unless it has a linear response with those frequencies."""
        if not (response := HarmonicResponse.from_model(model)):
            return None
        arguments = response, tuple(natural_frequencies_rad_s), unit_system
        if not isinstance(motor := response.excitation, physics.Motor):
            # The linearization has rigid bars, so it must account for every mode of the analysis.
            return (
                ResponseReader(*arguments) if response.system.has_natural_frequencies(arguments[1]) else None
            )
        stroke = find_yoke(model, motor)[1]
        if not stroke or any(isinstance(b.shape, physics.Bar) and b.shape.is_flexible for b in model.bodies):
            return None
        return ResponseReader(
            *arguments, max(model.bodies, key=lambda body: body.mass_kg).id, stroke / abs(stroke)
        )

    def compute_curves(self, frequencies_rad_s: Floats) -> tuple[Floats, Floats]:
        """Return the amplitude, and the phase lag from 0° to 360°, at each of `frequencies_rad_s`."""
        if self.stroke:
            motions = self.response.compute_motions(frequencies_rad_s)[self.body_id]
            phasors = motions[:, 0] * self.stroke.real + motions[:, 1] * self.stroke.imag
        else:
            phasors = self.response.system.compute_response(frequencies_rad_s)
        return np.abs(phasors), np.round(-np.angle(phasors, deg=True), 6) % 360

    def read_values(self, frequency_rad_s: float) -> tuple[ChartReading, ...]:
        """Return the amplitude and the phase lag at `frequency_rad_s`."""
        suffix = f" at {format_value(frequency_rad_s, 'rad/s')}"
        is_resonant = any(
            math.isclose(f, frequency_rad_s, rel_tol=RESONANCE_TOLERANCE)
            for f in self.natural_frequencies_rad_s
        )
        if is_resonant and not self.response.system.damping_matrix.any():
            return ChartReading(f"Unbounded{suffix}", (math.inf,)), ChartReading("")
        amplitude, lag_deg = (float(curve[0]) for curve in self.compute_curves(np.array([frequency_rad_s])))
        unit = "rad" if isinstance(self.response.excitation, physics.Torque) else "m"
        return (
            ChartReading(format_value(amplitude, unit, self.unit_system) + suffix, (amplitude,)),
            ChartReading(format_value(lag_deg, "°"), (lag_deg,)),
        )


def create_response_charts(reader: ResponseReader, driver_id: int | None) -> ChartSet:
    """Return the amplitude and the phase lag of `reader`, with a cursor that sets the part `driver_id`."""
    natural_rad_s, forcing_rad_s = reader.natural_frequencies_rad_s, reader.response.frequency_rad_s
    # The range does not change while the cursor is dragged within it.
    max_rad_s = max(FREQUENCY_RANGE_FACTOR * max(natural_rad_s), forcing_rad_s)
    frequencies_rad_s = np.linspace(0, max_rad_s, SAMPLE_COUNT)
    amplitudes, lags_deg = reader.compute_curves(frequencies_rad_s)
    max_ratio = MAX_DAMPED_RATIO if reader.response.system.damping_matrix.any() else MAX_UNDAMPED_RATIO
    ticks = tuple(ChartNote(f, 0.0, format_value(f, "rad/s")) for f in (*natural_rad_s, 0.0, max_rad_s))
    curves = (
        ("Amplitude", np.minimum(amplitudes, max_ratio * np.median(amplitudes)), (), "blue"),
        ("Phase lag", lags_deg, ticks, "green"),
    )
    charts = tuple(
        Chart(
            title,
            to_points(np.column_stack([frequencies_rad_s, values])),
            notes,
            natural_rad_s,
            colour=colour,
        )
        for title, values, notes, colour in curves
    )
    grid = [f for f in list_round_values(max_rad_s, MIN_CURSOR_STEP_COUNT) if f]
    cursor_xs = (*natural_rad_s, *(f for f in grid if all(abs(f - n) > grid[0] / 2 for n in natural_rad_s)))
    minimum, maximum = FREQUENCY.allowed_range
    cursor_xs = tuple(f for f in cursor_xs if minimum <= f <= maximum) or (forcing_rad_s,)
    return ChartSet(charts, reader.read_values, cursor_xs, forcing_rad_s, driver_id=driver_id)
