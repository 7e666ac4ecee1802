"""The circular part of a curved track, which a written radius makes exact."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognizer.geometry.planar import to_complex_list, to_points
from recognizer.signals import find_peak_indices
from sketch.mechanism.parts import Part

MAX_ARC_SEGMENT_RATIO = 2.5  # of the median segment; a longer one is a straight run
MIN_HILL_HEIGHT_RATIO = 0.08  # of a track's height
MIN_ARC_POINT_COUNT = 6
MAX_RADIAL_ERROR_RATIO = 0.05  # of the radius


def fit_track_circle(polyline: Sequence[complex]) -> tuple[complex, float]:
    """Return the centre and radius of the curved part of a track's `polyline`, in page units."""
    points = np.array(polyline)
    lengths = np.abs(np.diff(points))
    is_short = lengths < MAX_ARC_SEGMENT_RATIO * np.median(lengths)
    arc = points[1:-1][is_short[1:] & is_short[:-1]]
    arc = arc if len(arc) >= MIN_ARC_POINT_COUNT else points
    x, y, _ = np.linalg.lstsq(np.c_[2 * arc.real, 2 * arc.imag, np.ones(len(arc))], np.abs(arc) ** 2)[0]
    return complex(x, y), float(np.abs(arc - complex(x, y)).mean())


def make_track_circular(track: Part) -> Part:
    """Return `track` with all its points on its fitted circle, or unchanged if it is more than one arc."""
    centre, radius = fit_track_circle(to_complex_list(track.points))
    offsets = np.array(to_complex_list(track.points)) - centre
    if np.abs(np.abs(offsets) / radius - 1).max() > MAX_RADIAL_ERROR_RATIO:
        return track
    return replace(track, points=to_points((centre + radius * np.sign(offsets)).tolist()))


def find_extreme_indices(polyline: Sequence[complex]) -> list[int]:
    """Return the indices of the tops of the hills and the bottoms of the valleys of `polyline`, in order."""
    return find_peak_indices(np.imag(polyline), MIN_HILL_HEIGHT_RATIO)


def find_straight_end_indices(polyline: Sequence[complex]) -> list[int]:
    """Return the indices of the points of `polyline` at which a straight run starts or ends."""
    lengths = np.abs(np.diff(polyline))
    return [
        int(index + end)
        for index in np.flatnonzero(lengths > MAX_ARC_SEGMENT_RATIO * np.median(lengths))
        for end in (0, 1)
    ]
