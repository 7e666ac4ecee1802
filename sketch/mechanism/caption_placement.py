"""Selection of each caption's anchor, to minimize its overlap with figures and other captions."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from recognizer.geometry.planar import to_complex, to_complex_list
from sketch.mechanism.kind import Kind
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import Circle, Polygon, Shape, sample_arc

# Approximate size of one character, as width + height·j in page units.
VALUE_CHARACTER_SIZE, ASSUMPTION_CHARACTER_SIZE = 14 + 32j, 10.5 + 25j
SAMPLE_FORCE_CAPTION, SAMPLE_FRICTION_CAPTION = "N = 8.496 N", "needs μ ≥ 0.289"
SAMPLE_SPACING = 12.0
MARGIN = 3.0
_GRID_X, _GRID_Y = np.repeat(np.linspace(-1, 1, 9), 3), np.tile((-1j, 0, 1j), 9)  # sample grid of a caption
_UNIT_CIRCLE = np.array(sample_arc(0j, 1.0, 0, 6.2)[::2])


def select_caption_anchors(mechanism: Mechanism, kinds: Mapping[str, Kind]) -> dict[int, int]:
    """Return, by part id, the index of the least overlapped caption anchor. The lowest wins ties."""
    shapes = [shape for part in mechanism.parts for shape in kinds[part.kind].create_figure(part, mechanism)]
    outline_samples = [
        *(sample for shape in shapes for sample in _sample_outline(shape)),
        *(to_complex(joint.at) for joint in mechanism.joints),
    ]
    # figure_samples is sorted by x.
    figure_samples, caption_samples = np.sort(np.array(outline_samples, complex)), np.zeros(0, complex)
    anchor_indices = {}
    for part in sorted(mechanism.parts, key=lambda part: -kinds[part.kind].layer):
        kind = kinds[part.kind]
        half_size = _estimate_caption_size(kind, part, mechanism) / 2
        if not half_size:
            continue
        centres = np.array(
            [
                position + _compute_centre_offset(direction, half_size)
                for position, direction in kind.compute_caption_anchors(part, mechanism)
            ]
        )
        half_width, half_height, xs = half_size.real + MARGIN, half_size.imag + MARGIN, centres.real.tolist()
        left, right = min(xs) - half_width, max(xs) + half_width
        start_index, end_index = figure_samples.searchsorted((left, right))
        samples = np.concatenate(
            (
                figure_samples[start_index:end_index],
                caption_samples[(caption_samples.real > left) & (caption_samples.real < right)],
            )
        )
        offsets = samples - centres[:, None]
        is_covered = (abs(offsets.real) < half_width) & (abs(offsets.imag) < half_height)
        anchor_indices[part.id] = anchor_index = int(is_covered.sum(axis=1).argmin())
        caption_samples = np.concatenate(
            (caption_samples, centres[anchor_index] + _GRID_X * half_size.real + _GRID_Y * half_size.imag)
        )
    return anchor_indices


def _compute_centre_offset(direction: complex, half_size: complex) -> complex:
    """Return the offset from a caption's anchor to its centre."""
    x_factor, y_factor = (min(max(2.5 * component, -1), 1) for component in (direction.real, direction.imag))
    return complex(x_factor * half_size.real, y_factor * half_size.imag)


def _estimate_caption_size(kind: Kind, part: Part, mechanism: Mechanism) -> complex:
    caption = (
        SAMPLE_FORCE_CAPTION
        if kind.has_force_caption(part, mechanism)
        else kind.format_caption(part, mechanism)
    )
    if kind.has_option(part, "footing", "just_enough"):
        caption += f"\n{SAMPLE_FRICTION_CAPTION}"
    lines = [(text, VALUE_CHARACTER_SIZE) for text in caption.splitlines()]
    lines += [(description, ASSUMPTION_CHARACTER_SIZE) for _, description in kind.list_assumptions(part)]
    width = max((len(text) * character_size.real for text, character_size in lines), default=0)
    return complex(width, sum(character_size.imag for _, character_size in lines))


def _sample_outline(shape: Shape) -> list[complex]:
    """Return points along the outline of `shape`."""
    if isinstance(shape, Circle):
        return (to_complex(shape.centre) + shape.radius * _UNIT_CIRCLE).tolist()
    polyline = to_complex_list(
        shape.points + shape.points[:1] if isinstance(shape, Polygon) else shape.points
    )
    samples = polyline[-1:]
    for start, end in pairwise(polyline):
        step_count = 1 + min(int(abs(end - start) / SAMPLE_SPACING), 200)
        samples += [start + (end - start) * n / step_count for n in range(step_count)]
    return samples
