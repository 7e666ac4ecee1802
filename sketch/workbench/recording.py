"""The history of a simulation: its frames for seeking, and a time series of each quantity for plotting."""

import math
import pickle
import zlib
from array import array
from bisect import bisect_left

import numpy as np

from recognizer.geometry import Floats
from sketch.mechanism.frame import Frame
from sketch.mechanism.readings import QuantityKey, iterate_readings

MAX_RECORDING_BYTES = 25_000_000  # about 5 minutes of a typical run; then the oldest frames are evicted


def _compute_peaks(frame: Frame) -> dict[str, float]:
    """Return the maximum speed ("v"), acceleration ("a"), reaction ("R") and energy ("E") in `frame`."""
    bodies = frame.bodies.values()
    return {
        "v": max((math.hypot(*body.velocity_m_s) for body in bodies), default=0.0),
        "a": max((math.hypot(*body.acceleration_m_s2) for body in bodies), default=0.0),
        "R": max((math.hypot(*reaction.force_n) for reaction in frame.reactions), default=0.0),
        "E": max(map(abs, frame.energy)),
    }


class Recording:
    """The compressed frames and per-quantity time series of one run, limited to `MAX_RECORDING_BYTES`."""

    def __init__(self) -> None:
        self.times_s = array("d")
        self.peaks: dict[str, float] = {}  # scale factors for arrows and energy bars
        self._series: dict[QuantityKey, array[float]] = {}
        # Stored as bytes: thousands of live frame objects would cause visible garbage collection pauses.
        self._compressed_frames: list[bytes] = []
        self._compression_dictionary = b""  # zlib dictionary: the first frame, which later frames resemble
        self._byte_count = 0

    def append_frame(self, frame: Frame) -> None:
        """Append `frame`, first discarding everything recorded at or after its time."""
        if self.times_s and frame.time_s <= self.times_s[-1]:
            self._delete_range(slice(bisect_left(self.times_s, frame.time_s), None))
        elif (
            self._byte_count + self.times_s.itemsize * len(self.times_s) * len(self._series)
            > MAX_RECORDING_BYTES
        ):
            self._delete_range(slice(len(self.times_s) // 4))
        for quantity_key, reading in iterate_readings(frame):
            series = self._series.setdefault(quantity_key, array("d"))
            series.extend([*[np.nan] * (len(self.times_s) - len(series)), reading.value])
        self.peaks = {
            symbol: max(peak, self.peaks.get(symbol, 0.0)) for symbol, peak in _compute_peaks(frame).items()
        }
        self.times_s.append(frame.time_s)
        pickled_frame = pickle.dumps(frame)
        self._compression_dictionary = self._compression_dictionary or pickled_frame
        compressor = zlib.compressobj(1, zdict=self._compression_dictionary)
        self._compressed_frames.append(compressor.compress(pickled_frame) + compressor.flush())
        self._byte_count += len(self._compressed_frames[-1])

    def get_frame_at(self, time_s: float) -> Frame:
        """Return the first frame at or after `time_s`, or the last frame if there is none."""
        compressed_frame = self._compressed_frames[
            min(bisect_left(self.times_s, time_s), len(self._compressed_frames) - 1)
        ]
        return pickle.loads(
            zlib.decompressobj(zdict=self._compression_dictionary).decompress(compressed_frame)
        )

    def discard_frames(self) -> None:
        """Free the frames of a finished run.

        Its series can still be plotted, but seeking is no longer possible.
        """
        self._compressed_frames, self._byte_count = [], 0

    def get_series(self, quantity_key: QuantityKey, start_s: float, end_s: float) -> tuple[Floats, Floats]:
        """Return the times in s and the finite values of `quantity_key`, from `start_s` to `end_s`."""
        values = self._series.get(quantity_key, array("d"))
        index_range = slice(
            bisect_left(self.times_s, start_s), min(bisect_left(self.times_s, end_s + 1e-9), len(values))
        )
        times_s, range_values = np.array(self.times_s[index_range]), np.array(values[index_range])
        return times_s[np.isfinite(range_values)], range_values[np.isfinite(range_values)]

    def _delete_range(self, index_range: slice) -> None:
        self._byte_count -= sum(map(len, self._compressed_frames[index_range]))
        del self._compressed_frames[index_range]
        for sequence in (self.times_s, *self._series.values()):
            del sequence[index_range]
