"""Measures the sample rate and jitter of a device from its raw events."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from sketch.pen.actions import Sample
from sketch.pen.events import PointerEvent

WINDOW_SAMPLE_COUNT = 400  # only the most recent samples are used
MIN_SAMPLE_COUNT = 12
MAX_INTERVAL_MS = 100.0  # a longer interval is a pause by the user, not the device's sample period

# A third difference cancels smooth motion, and amplifies white noise by √20.
_THIRD_DIFFERENCE_GAIN = 20**0.5


@dataclass(frozen=True)
class PenStatistics:
    """The sample rate and jitter of a device."""

    rate_hz: float
    timing_jitter_ms: float  # standard deviation of the sample interval
    position_jitter: float  # page units, root mean square along each axis


class PenMeter:
    """Collects the samples of the pointer with the most recent down event."""

    def __init__(self) -> None:
        self.device = "unknown"
        self._pointer: int | None = None
        self._samples: deque[Sample] = deque(maxlen=WINDOW_SAMPLE_COUNT)

    def add_event(self, event: PointerEvent) -> None:
        """Record the sample of `event` if it is a move of the tracked pointer.

        A down event resets the window.
        """
        if event.type == "down":
            self._samples.clear()
            self.device, self._pointer = event.device, event.pointer
        elif (event.device, event.pointer) == (self.device, self._pointer):
            if event.type == "move" and event.pressed is not False:
                self._samples.append(event.sample)
            else:
                self._pointer = None

    def compute_statistics(self) -> PenStatistics | None:
        """Return the statistics of the window, or None with fewer than MIN_SAMPLE_COUNT valid intervals."""
        samples = np.array(self._samples).reshape(-1, 3)
        intervals_ms = np.diff(samples[:, 2])
        intervals_ms = intervals_ms[(intervals_ms >= 0) & (intervals_ms < MAX_INTERVAL_MS)]
        if len(intervals_ms) < MIN_SAMPLE_COUNT or not intervals_ms.any():
            return None
        # The largest 5% are discarded, since corners in the stroke cause them.
        squared_differences = np.sort(np.mean(np.diff(samples[:, :2], 3, axis=0) ** 2, axis=1))
        noise = (
            np.sqrt(squared_differences[: len(squared_differences) * 19 // 20].mean())
            / _THIRD_DIFFERENCE_GAIN
        )
        return PenStatistics(float(1000 / intervals_ms.mean()), float(intervals_ms.std()), float(noise))
