"""An index of the training examples, queried by histogram similarity."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from recognizer.appearance.histogram import (
    POSES,
    ROTATION_COUNT,
    compute_histogram,
    compute_pose_histograms,
    compute_pose_mask,
)
from recognizer.appearance.point_cloud import PointCloud, build_point_clouds
from recognizer.appearance.point_features import PointFeatures, extract_point_features
from recognizer.appearance.warp import compute_warp_bases
from recognizer.geometry import Drawing
from recognizer.geometry.vectors import Float32s
from recognizer.symbols import Example, Symbol

SHORTLIST_SIZE = 13
MAX_CANDIDATES_PER_SYMBOL = 4
MAX_POSES_PER_EXAMPLE = 2  # a nearly round or square outline fits in several poses; its details decide


@dataclass(frozen=True, eq=False)
class ShapeDescriptor:
    """A point cloud, with its lazily computed derived data."""

    cloud: PointCloud

    @cached_property
    def histogram(self) -> Float32s:
        """The orientation histogram of the cloud."""
        return compute_histogram(self.cloud)

    @cached_property
    def features(self) -> PointFeatures:
        """The point features of the cloud."""
        return extract_point_features(self.cloud)

    @cached_property
    def bases(self) -> Float32s:
        """The warp basis and its tangential derivative at each point."""
        return compute_warp_bases(self.features)


# Shared by all indexes, so that copying a library or adding a symbol recomputes nothing.
_DESCRIPTOR_CACHE: WeakKeyDictionary[Example, list[ShapeDescriptor]] = WeakKeyDictionary()


class Candidate(NamedTuple):
    """A shortlisted example, with the pose in which the drawing resembles it."""

    symbol: Symbol
    example: Example
    template: ShapeDescriptor
    query: ShapeDescriptor
    pose: Float32s  # rotates the query cloud into the template's orientation
    similarity: float


class TemplateIndex:
    """The histograms of all examples of a set of symbols."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self._rows = [
            (symbol, example, descriptor)
            for symbol in symbols
            for example in symbol.examples
            for descriptor in _get_descriptors(example)
        ]
        self._histograms = np.array([descriptor.histogram for _, _, descriptor in self._rows])
        pose_masks = [compute_pose_mask(symbol.any_angle, symbol.mirrored) for symbol, _, _ in self._rows]
        self._pose_mask = np.reshape(pose_masks, (-1, len(POSES)))

    def estimate_similarities(self, drawing: Drawing) -> dict[str, float]:
        """Return each symbol's histogram similarity to `drawing`, from 0 to 1, in descending order."""
        clouds = build_point_clouds(drawing)
        if not clouds or not self._rows:
            return {}
        similarity = self._compute_similarities(clouds).max((0, 2))
        similarity_by_name: dict[str, float] = {}
        for row in np.argsort(-similarity).tolist():
            similarity_by_name.setdefault(self._rows[row][0].name, float(similarity[row]))
        return similarity_by_name

    def find_candidates(self, drawing: Drawing, among: Collection[str] | None = None) -> list[Candidate]:
        """Return the examples most similar to `drawing`, each at a local maximum over rotations.

        If `among` is given, only symbols with those names are considered.
        """
        clouds = build_point_clouds(drawing)
        if not clouds or not self._rows:
            return []
        similarity, query_descriptors = (
            self._compute_similarities(clouds),
            [ShapeDescriptor(cloud) for cloud in clouds],
        )
        if among is not None:
            similarity[:, [symbol.name not in among for symbol, _, _ in self._rows]] = 0
        by_rotation = similarity.reshape(-1, ROTATION_COUNT)
        neighbour_max = np.maximum(
            by_rotation[:, np.arange(ROTATION_COUNT) - 1],
            by_rotation[:, np.arange(ROTATION_COUNT) - ROTATION_COUNT + 1],
        )
        peaks = np.flatnonzero((by_rotation >= neighbour_max) & (by_rotation > 0))
        peaks = peaks[np.argsort(-similarity.ravel()[peaks])]
        candidates: list[Candidate] = []
        counts: Counter[object] = Counter()
        for variant, row, pose in zip(*np.unravel_index(peaks, similarity.shape), strict=True):
            symbol, example, descriptor = self._rows[row]
            if counts[symbol] < MAX_CANDIDATES_PER_SYMBOL and counts[variant, row] < MAX_POSES_PER_EXAMPLE:
                counts[symbol] += 1
                counts[variant, row] += 1
                pose_similarity = float(similarity[variant, row, pose])
                candidates.append(
                    Candidate(
                        symbol, example, descriptor, query_descriptors[variant], POSES[pose], pose_similarity
                    )
                )
                if len(candidates) == SHORTLIST_SIZE:
                    break
        return candidates

    def _compute_similarities(self, clouds: list[PointCloud]) -> Float32s:
        """Return the histogram similarities, indexed by cloud, template and pose."""
        return (
            np.array([self._histograms @ compute_pose_histograms(cloud).T for cloud in clouds])
            * self._pose_mask
        )


def _get_descriptors(example: Example) -> list[ShapeDescriptor]:
    if example not in _DESCRIPTOR_CACHE:
        _DESCRIPTOR_CACHE[example] = [
            ShapeDescriptor(cloud) for cloud in build_point_clouds(example.strokes, is_template=True)
        ]
    return _DESCRIPTOR_CACHE[example]
