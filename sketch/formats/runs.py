"""A simulation as evenly spaced frames, and as CSV."""

import csv
from collections.abc import Iterator
from typing import TextIO

from recognizer.errors import InputError
from sketch.formats.options import DEFAULT_CSV_RATE_HZ, DEFAULT_DURATION_S, ProgressCallback, ignore_progress
from sketch.mechanism.frame import Frame
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.report import assign_part_names
from sketch.mechanism.run import Run

MAX_ROW_COUNT = 1_000_000  # within the row limit of spreadsheet programs
MAX_DURATION_S = 3_600.0
SIGNIFICANT_DIGITS = 10


class Frames:
    """The frames of `mechanism` from time 0 to `seconds`, at `rate_hz`.

    Iteration ends early if the simulation fails, and `stopped` is then the reason. `progress` is called with
    the completed fraction.
    """

    def __init__(
        self,
        mechanism: Mechanism,
        seconds: float = DEFAULT_DURATION_S,
        rate_hz: float = DEFAULT_CSV_RATE_HZ,
        progress: ProgressCallback = ignore_progress,
    ) -> None:
        if not 0 < seconds <= MAX_DURATION_S:
            raise InputError(f"a run lasts more than 0 and at most {MAX_DURATION_S:,.0f} seconds")
        if not 1 <= seconds * rate_hz <= MAX_ROW_COUNT:
            raise InputError(f"seconds times rate must give between 1 and {MAX_ROW_COUNT:,} steps")
        if not mechanism.parts:
            raise InputError("there is no mechanism on the page to run")
        self.mechanism, self.stopped = mechanism, ""
        self._step_count, self._rate_hz, self._progress = round(seconds * rate_hz), rate_hz, progress
        self._run = Run(mechanism)
        if fault := self._run.frame.fault:
            raise InputError(f"the mechanism cannot run: {fault.message}")

    def __iter__(self) -> Iterator[Frame]:
        if self._run.frame.time_s:  # a previous iteration advanced the simulation
            self._run = Run(self.mechanism)
        yield self._run.frame
        for step_number in range(1, self._step_count + 1):
            frame = self._run.advance(step_number / self._rate_hz - self._run.frame.time_s)
            if frame.fault:
                self.stopped = f"The run stopped after {frame.time_s:.3g} s. {frame.fault.message}"
                return
            yield frame
            self._progress(step_number / self._step_count)


def write_csv(file: TextIO, frames: Frames) -> None:
    """Write one row per frame of `frames` to `file`.

    Column names end in their unit, and contain no user text.
    """
    column_prefixes = {
        part_id: name.lower().replace(" ", "_")
        for part_id, name in assign_part_names(frames.mechanism).items()
    }
    writer = None
    for frame in frames:
        row = {"time_s": frame.time_s}
        for part_id, readings in frame.readings.items():
            row |= {f"{column_prefixes[part_id]}_{key}": reading.value for key, reading in readings.items()}
        row |= frame.energy._asdict()
        if writer is None:
            writer = csv.DictWriter(file, list(row), extrasaction="ignore", lineterminator="\n")
            writer.writeheader()
        writer.writerow({name: f"{value + 0.0:.{SIGNIFICANT_DIGITS}g}" for name, value in row.items()})
