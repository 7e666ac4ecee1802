"""Features of strokes and of the links between neighbors.

No feature depends on the page's scale or position, on time, or on the order of the strokes. Only `outlines`
depends on a stroke's direction, and the model reads it in both. Orientation is kept: writing is mostly level.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry.planar import ComplexPoints, resample_polyline
from recognizer.geometry.stroke import Floats, Indices
from recognizer.roles.neighbors import find_neighbors

type Floats32 = NDArray[np.float32]
type Points64 = NDArray[np.complex64]

SAMPLE_COUNT = 97  # per stroke; 96 intervals divide evenly, so subsamples are the same in both directions
OUTLINE_STEP, POLYLINE_STEP, PROBE_STEP = 3, 6, 16  # subsampling of the samples
MIN_RELATIVE_SIZE = 0.03  # a dot counts as this fraction of its neighbors' size
EPSILON = 1e-6  # in units of the median stroke size


class StrokeGraph(NamedTuple):
    """The model's input for n strokes with k neighbors each."""

    outlines: Floats32  # (n, points, 2): centered samples in units of the stroke's size
    stroke_features: Floats32  # (n, features)
    link_features: Floats32  # (n, k, features)
    neighbors: Indices  # (n, k)
    neighbor_mask: NDArray[np.bool_]  # (n, k)


def build_graph(polylines: Sequence[ComplexPoints]) -> StrokeGraph:
    """Return the features and neighbors of one or more strokes, given as `polylines`."""
    magnitude = np.abs(np.concatenate(polylines).view(float)).max() or 1  # dividing by it prevents overflow
    points = np.array([resample_polyline(polyline / magnitude, SAMPLE_COUNT) for polyline in polylines])
    centers = points.mean(axis=1)
    offsets = points - centers[:, None]
    sizes = 2 * np.abs(offsets).max(axis=1)
    is_extended = sizes > 1e-10  # a dot's size is rounding error
    unit = np.median(sizes[is_extended]) if is_extended.any() else np.abs(centers - centers.mean()).max() or 1
    offsets, sizes = offsets / unit, sizes / unit + EPSILON
    centers = (centers - centers.mean()) / unit
    neighbors, neighbor_mask = find_neighbors(centers[:, None] + offsets, sizes)

    context_sizes = np.median(sizes[neighbors], axis=1)
    sizes = np.maximum(sizes, MIN_RELATIVE_SIZE * context_sizes)
    context_sizes = np.maximum(context_sizes, MIN_RELATIVE_SIZE * sizes)
    outlines = offsets / sizes[:, None]
    stroke_features = [
        *_compute_shape_features(outlines),
        np.log(sizes / context_sizes) / 2,
        neighbor_mask.mean(axis=1),
    ]
    link_features = _compute_link_features(centers, offsets, sizes, context_sizes, neighbors)
    return StrokeGraph(
        (2 * outlines[:, ::OUTLINE_STEP, None]).astype(np.complex64).view(np.float32),
        np.stack(stroke_features, axis=-1, dtype=np.float32),
        np.stack(link_features, axis=-1, dtype=np.float32),
        neighbors,
        neighbor_mask,
    )


def _compute_elongations(offsets: ComplexPoints) -> ComplexPoints:
    """Return each row's second moment: its modulus is 1 for a line, and its angle is twice the axis's."""
    return (offsets**2).sum(axis=1) / ((np.abs(offsets) ** 2).sum(axis=1) + EPSILON**2)


def _compute_shape_features(outlines: ComplexPoints) -> list[Floats]:
    """Return direction-free features of `outlines`, which are centered and have a size of at most 1."""
    elongations = _compute_elongations(outlines)
    features = [
        elongations.real,
        elongations.imag,
        np.log(1.001 - np.abs(elongations)) / 3,
        np.ptp(outlines.real, axis=1),
        np.ptp(outlines.imag, axis=1),
        np.abs(outlines[:, 0] - outlines[:, -1]),
        4 * np.abs(outlines).std(axis=1),
    ]
    for step in (2, 8):
        edges = np.diff(outlines[:, ::step])
        lengths = np.abs(edges).sum(axis=1)
        turns = np.angle(edges[:, 1:] * edges[:, :-1].conj() + EPSILON)
        features += [np.log(lengths + 0.1), np.log1p(np.abs(turns).sum(axis=1)) / 2]
        features += [np.log1p(np.abs(np.sin(turns).sum(axis=1))) / 2, np.abs(turns).max(axis=1) / 2]
        # Harmonics of the direction histogram: a line has order 2, a box 4, a triangle 6.
        directions = edges / (np.abs(edges) + EPSILON)
        features += [np.abs((directions**order).mean(axis=1)) for order in (2, 4, 6)]
    return features


def _project_probes(probes: Points64, polylines: Points64) -> Points64:
    """Return the vector from each of `probes` (n, k, p) to the nearest point of `polylines` (n, k, q)."""
    edges = np.diff(polylines)[..., None, :]
    vectors = polylines[..., None, :-1] - probes[..., None]
    fractions = (vectors * (-edges.conj() / (np.abs(edges) ** 2 + EPSILON**2))).real
    vectors += fractions.clip(0, 1) * edges
    return np.take_along_axis(vectors, np.abs(vectors).argmin(axis=-1)[..., None], axis=-1)[..., 0]


def _compute_link_features(
    centers: ComplexPoints, offsets: ComplexPoints, sizes: Floats, context_sizes: Floats, neighbors: Indices
) -> list[NDArray[np.floating]]:
    """Return (n, k) features of each stroke's position, contact and alignment with its `neighbors`."""
    own_sizes, other_sizes = sizes[:, None], sizes[neighbors]
    min_sizes, max_sizes = np.minimum(own_sizes, other_sizes), np.maximum(own_sizes, other_sizes)
    displacements = centers[neighbors] - centers[:, None]
    polylines = offsets[:, ::POLYLINE_STEP].astype(np.complex64)
    probes = offsets[:, ::PROBE_STEP].astype(np.complex64)
    shifts = displacements[..., None].astype(np.complex64)
    other_polylines, other_probes = polylines[neighbors] + shifts, probes[neighbors] + shifts
    outgoing = _project_probes(probes[:, None], other_polylines)
    incoming = _project_probes(other_probes, polylines[:, None])
    gaps = np.minimum(np.abs(outgoing).min(axis=-1), np.abs(incoming).min(axis=-1))
    endpoint_gaps = np.abs(other_probes[..., [0, -1], None] - probes[:, None, None, [0, -1]]).min(axis=(2, 3))

    features: list[NDArray[np.floating]] = [np.log(other_sizes / own_sizes) / 2]
    features += [np.log(gaps / scale + 0.03) / 2 for scale in (min_sizes, max_sizes, context_sizes[:, None])]
    features.append(np.log(endpoint_gaps / min_sizes + 0.03) / 2)
    for vectors in outgoing, incoming:
        distances = np.abs(vectors) / min_sizes[..., None]
        first, last = distances[..., 0], distances[..., -1]
        for distance in (
            np.minimum(first, last),
            np.maximum(first, last),
            distances[..., distances.shape[-1] // 2],
        ):
            features.append(np.log(distance + 0.03) / 2)
        mean_direction = (vectors / (np.abs(vectors) + 0.05 * min_sizes[..., None])).mean(axis=-1)
        features += [mean_direction.real, mean_direction.imag]

    # The winding number of the neighbor about the stroke's center tells whether it encloses the stroke.
    windings = np.angle(other_polylines[..., 1:] * other_polylines[..., :-1].conj() + EPSILON).sum(axis=-1)
    elongations = _compute_elongations(offsets)
    alignments = elongations[neighbors] * elongations[:, None].conj()
    features += [np.abs(windings) / np.pi, alignments.real, alignments.imag]
    bearings = (displacements / (np.abs(displacements) + 0.01 * min_sizes)) ** 2
    for elongation in elongations[:, None], elongations[neighbors]:
        relative_bearings = bearings * elongation.conj()
        features += [relative_bearings.real, relative_bearings.imag]

    for coordinates, shift in (offsets.real, displacements.real), (offsets.imag, displacements.imag):
        low, high = coordinates.min(axis=1), coordinates.max(axis=1)
        other_low, other_high = low[neighbors] + shift, high[neighbors] + shift
        box_gaps = np.maximum(other_low - high[:, None], low[:, None] - other_high)
        for difference in other_low - low[:, None], other_high - high[:, None], box_gaps:
            features.append(np.arcsinh(2 * difference / max_sizes))
        features += [np.arcsinh(difference / context_sizes[:, None]) for difference in (shift, box_gaps)]
    return features
