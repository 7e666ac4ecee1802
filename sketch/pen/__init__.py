"""Converts pointer events into filtered strokes. `Pen` passes each event through these stages, in order.

events          device events, and their recording files
false_touches   detection of presses that are bounces, duplicates or palms
contact         outlier rejection for the samples of one contact
dequantization  smoothing of pixel quantization, at pen-up
gap_repair      repair of sampling stalls, at pen-up
calibration     mapping from reported to true positions
actions         the output types

Outside this pipeline, `scratch_out` detects the erase gesture and `rate_statistics` measures a device.
"""

from sketch.pen.actions import Action, Began, Cancelled, Ended, Moved, Sample
from sketch.pen.calibration import Calibration
from sketch.pen.events import EventRecorder, PointerEvent, read_events
from sketch.pen.pen import Pen

__all__ = [
    "Action",
    "Began",
    "Calibration",
    "Cancelled",
    "Ended",
    "EventRecorder",
    "Moved",
    "Pen",
    "PointerEvent",
    "Sample",
    "read_events",
]
