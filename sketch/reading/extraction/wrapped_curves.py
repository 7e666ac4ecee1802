"""Splitting of a rope that is drawn over its wheels in one stroke into lines and arcs."""

import cmath
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from recognizer.geometry.planar import (
    ComplexPoints,
    compute_polyline_distances,
    normalize_vector,
    to_complex_points,
)
from sketch.reading.marks import Mark

SAMPLE_COUNT = 240
RIM_GAP, RIM_GAP_RATIO = 7.0, 0.15  # summed; the ratio is of the radius
MIN_WHEEL_RADIUS, MIN_STRAND_LENGTH = 14.0, 16.0
MAX_STRAND_DEVIATION, STRAND_DEVIATION_RATIO = 5.0, 0.06  # summed; the ratio is of the strand's length
MIN_BEND_RAD = 0.45  # between the two halves of the ink along a rim
MIN_TANGENT_OFFSET_RATIO = 0.7  # of the radius, from the centre to a strand


def split_wrapped_curves(marks: Sequence[Mark]) -> list[Mark]:
    """Return `marks`, with each curve that is straight except on the rims of circles split at those rims."""
    wheels = [mark for mark in marks if mark.kind == "circle" and mark.radius > MIN_WHEEL_RADIUS]
    return [
        section
        for mark in marks
        for section in (_split_curve(mark, wheels) if mark.kind == "curve" and wheels else [mark])
    ]


def _split_curve(curve: Mark, wheels: list[Mark]) -> list[Mark]:
    points = to_complex_points(curve.strokes[0].sample_points(SAMPLE_COUNT))
    first, last = sorted(int(np.abs(points - end).argmin()) for end in (curve.points[0], curve.points[-1]))
    points = points[first : last + 1]
    gap_ratios = np.array(
        [
            np.abs(np.abs(points - wheel.points[0]) - wheel.radius) / (RIM_GAP + RIM_GAP_RATIO * wheel.radius)
            for wheel in wheels
        ]
    )
    wheel_indices = np.where(gap_ratios.min(axis=0) < 1, gap_ratios.argmin(axis=0), -1).tolist()
    runs = [
        (wheels[key] if key >= 0 else None, points[list(indices)])
        for key, indices in groupby(range(len(points)), wheel_indices.__getitem__)
    ]
    sections = []
    for index, (wheel, run) in enumerate(runs):
        if wheel:
            sections += _create_arc(wheel, run, curve)
        elif (length := abs(run[-1] - run[0])) > MIN_STRAND_LENGTH:
            if (
                compute_polyline_distances(run, run[[0, -1]]).max()
                > MAX_STRAND_DEVIATION + STRAND_DEVIATION_RATIO * length
            ):
                return [curve]
            neighbours = (
                runs[index - 1][0] if index else None,
                runs[index + 1][0] if index + 1 < len(runs) else None,
            )
            sections.append(_create_strand(run, neighbours, curve))
    return sections if {section.kind for section in sections} == {"line", "arc"} else [curve]


def _create_arc(wheel: Mark, run: ComplexPoints, curve: Mark) -> list[Mark]:
    """Return the arc of `wheel` that `run` follows, or nothing if `run` only passes or crosses the rim."""
    directions = [normalize_vector(complex(point) - wheel.points[0]) for point in run[[0, len(run) // 2, -1]]]
    bend_rad = abs(
        cmath.phase(
            normalize_vector(complex(run[-1] - run[len(run) // 2]))
            / normalize_vector(complex(run[len(run) // 2] - run[0]))
        )
    )
    if len(run) < 3 or bend_rad < MIN_BEND_RAD:
        return []
    points = (wheel.points[0], *(wheel.points[0] + wheel.radius * direction for direction in directions))
    return [Mark("arc", points, wheel.radius, curve.strokes)]


def _create_strand(run: ComplexPoints, wheels: tuple[Mark | None, Mark | None], curve: Mark) -> Mark:
    """Return the line along `run`, extended at each end to where it touches that end's wheel."""
    start, axis = complex(run[0]), normalize_vector(complex(run[-1] - run[0]))
    ends = []
    for end, wheel in zip(run[[0, -1]].tolist(), wheels, strict=True):
        foot = start + axis * ((wheel.points[0] - start) / axis).real if wheel else end
        is_tangent = (
            wheel is not None and abs(foot - wheel.points[0]) > MIN_TANGENT_OFFSET_RATIO * wheel.radius
        )
        ends.append(foot if is_tangent else end)
    return Mark("line", tuple(ends), strokes=curve.strokes)
