"""A drawing's shapes as arrays, with the measurements on which constraints are evaluated.

A pairwise measurement is an n × n array whose [i, j] describes shape i relative to shape j.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recognizer.geometry import Floats
from recognizer.geometry.planar import EPSILON, ComplexPoints, compute_segment_distances
from recognizer.perceptual.shapes import Shape, ShapeKind, compute_diameter

type Mask = NDArray[np.bool_]

MAX_SHAPE_COUNT = 40  # bounds the work on a scribble; the longest are kept
CONTACT_TOLERANCE_RATIO = 0.2  # of the smaller shape's size
CONTACT_TOLERANCE_RANGE = (0.03, 0.08)  # clamp limits, as fractions of the figure's size
ROW_PARALLEL_TOLERANCE_DEG = 30.0


class Figure:
    """Shapes in a normalized frame: centred on their ink, and scaled to unit diameter."""

    def __init__(self, shapes: Sequence[Shape], rotation: complex = 1, mirrored: bool = False) -> None:
        longest_shapes = sorted(shapes, key=lambda shape: -shape.length)[:MAX_SHAPE_COUNT]
        self.shapes = tuple(shape for shape in shapes if shape in longest_shapes)
        self.kinds = np.array([shape.kind for shape in self.shapes])
        ink_points = np.array([shape.sparse_ink_points for shape in self.shapes])
        outlines = np.array([shape.outline for shape in self.shapes])
        size = max(compute_diameter(np.concatenate([ink_points, outlines])), EPSILON)
        self.lengths = np.array([shape.length for shape in self.shapes]) / size + EPSILON
        self.widths = np.array([shape.width for shape in self.shapes]) / size
        self.is_repeat = self.select_kinds(ShapeKind.ZIGZAG, ShapeKind.ROW)
        self.is_oval = self.select_kinds(ShapeKind.OVAL)
        self.weights = self.lengths + 2 * self.widths * self.is_repeat  # the ink length of each shape
        centres = np.array([shape.centre for shape in self.shapes])
        origin = np.average(centres, weights=self.weights)

        def transform_vectors(vectors: ComplexPoints) -> ComplexPoints:
            return (vectors.conj() if mirrored else vectors) * rotation

        self.outlines = transform_vectors((outlines - origin) / size)
        self.centres = transform_vectors((centres - origin) / size)
        self.spans = transform_vectors(np.array([shape.span for shape in self.shapes]) / size)
        self.mark_directions = transform_vectors(np.array([shape.mark_direction for shape in self.shapes]))

    def __len__(self) -> int:
        return len(self.shapes)

    def select_kinds(self, *kinds: ShapeKind) -> Mask:
        """Return the mask of the shapes whose kind is in `kinds`."""
        return np.array([shape.kind in kinds for shape in self.shapes])

    @cached_property
    def labels(self) -> list[str]:
        """The labels L1, L2, O1 and so on, in drawing order."""
        letters = [shape.kind[0].upper() for shape in self.shapes]
        return [f"{letter}{letters[: index + 1].count(letter)}" for index, letter in enumerate(letters)]

    @cached_property
    def sizes(self) -> Floats:
        """The length of each line or arc, and the mean diameter of each oval."""
        return np.where(self.is_oval, self.lengths / np.pi, self.lengths)

    @cached_property
    def tangents(self) -> ComplexPoints:
        """The unit tangent at each point of each outline."""
        return np.exp(1j * np.angle(np.gradient(self.outlines, axis=1)))

    @cached_property
    def sagittas(self) -> ComplexPoints:
        """The vector from the midpoint of each shape's chord to the midpoint of its outline."""
        return self.outlines[:, self.outlines.shape[1] // 2] - self.outlines[:, [0, -1]].mean(axis=1)

    @cached_property
    def sweeps_deg(self) -> Floats:
        """The sweep angle of each shape, treated as a circular arc."""
        return np.degrees(4 * np.arctan2(2 * np.abs(self.sagittas), np.abs(self.spans)))

    @cached_property
    def offsets(self) -> ComplexPoints:
        """[i, j]: the vector from the centre of j to the centre of i."""
        return self.centres[:, None] - self.centres

    @cached_property
    def line_angles_deg(self) -> Floats:
        """[i, j]: the angle between the spans of i and j, from 0 to 90."""
        product = self.spans[:, None] * self.spans.conj()
        return np.degrees(np.arctan2(np.abs(product.imag), np.abs(product.real)))

    @cached_property
    def log_size_ratios(self) -> Floats:
        """[i, j]: the logarithm of the size of i over the size of j."""
        return np.log(self.sizes[:, None] / self.sizes)

    @cached_property
    def contact_tolerances(self) -> Floats:
        """[i, j]: the distance within which i and j touch.

        It is the unit of the public distance properties.
        """
        return np.clip(
            CONTACT_TOLERANCE_RATIO * np.minimum(self.sizes[:, None], self.sizes), *CONTACT_TOLERANCE_RANGE
        )

    @cached_property
    def _point_distances(self) -> Floats:
        """[i, point, j]: the distance from a point of outline i to outline j."""
        starts, ends = self.outlines[:, :-1], self.outlines[:, 1:]
        return compute_segment_distances(self.outlines[:, :, None, None], starts, ends).min(axis=3)

    @cached_property
    def distances(self) -> Floats:
        """[i, j]: the minimum distance between i and j, in contact tolerances."""
        min_distances = self._point_distances.min(axis=1)
        row_half_widths = self.widths * self.select_kinds(ShapeKind.ROW) / 2
        return (
            np.minimum(min_distances, min_distances.T) - row_half_widths[:, None] - row_half_widths
        ) / self.contact_tolerances

    @cached_property
    def endpoint_to_shape_distances(self) -> Floats:
        """[i, j]: the distance from the nearer endpoint of i to j, in contact tolerances.

        An oval has no endpoints. For a row it is the distance to a parallel shape or an oval.
        """
        endpoint_distances = np.where(
            self.is_oval[:, None],
            np.inf,
            self._point_distances[:, [0, -1]].min(axis=1) / self.contact_tolerances,
        )
        row_distances = np.where(
            self.is_oval | (self.line_angles_deg < ROW_PARALLEL_TOLERANCE_DEG), self.distances, np.inf
        )
        return np.where(self.select_kinds(ShapeKind.ROW)[:, None], row_distances, endpoint_distances)

    @cached_property
    def _endpoint_pair_distances(self) -> Floats:
        """[i, j, 2 × endpoint of i + endpoint of j]: the distance between those endpoints."""
        endpoints = self.outlines[:, [0, -1]]
        return np.abs(endpoints[:, None, :, None] - endpoints[None, :, None, :]).reshape(
            len(self), len(self), 4
        )

    @cached_property
    def endpoint_distances(self) -> Floats:
        """[i, j]: the distance between the nearest endpoints of i and j, in contact tolerances."""
        has_no_endpoints = self.select_kinds(ShapeKind.OVAL, ShapeKind.ROW)
        return np.where(
            has_no_endpoints[:, None] | has_no_endpoints,
            np.inf,
            self._endpoint_pair_distances.min(axis=2) / self.contact_tolerances,
        )

    @cached_property
    def junction_angles_deg(self) -> Floats:
        """[i, j]: the turning angle from i to j at their nearest endpoints."""
        outward_tangents = self.tangents[:, [0, -1]] * [-1, 1]
        first_endpoint, second_endpoint = np.divmod(self._endpoint_pair_distances.argmin(axis=2), 2)
        index = np.arange(len(self))
        return np.abs(
            np.angle(
                -outward_tangents[index[:, None], first_endpoint] / outward_tangents[index, second_endpoint],
                deg=True,
            )
        )

    @cached_property
    def tangency_errors(self) -> Floats:
        """[i, j]: the distance of the infinite line of i from tangency with j, in contact tolerances."""
        inverse_directions = np.exp(-1j * np.angle(self.spans))
        lateral_offsets = (
            (self.outlines[None] - self.centres[:, None, None]) * inverse_directions[:, None, None]
        ).imag
        return (
            np.minimum(np.abs(lateral_offsets.max(axis=2)), np.abs(lateral_offsets.min(axis=2)))
            / self.contact_tolerances
        )

    @cached_property
    def normalized_radii(self) -> Floats:
        """[i, point, j]: the distance from a point of outline i to the centre of oval j, in its radii."""
        local_points = (self.outlines[:, :, None] - self.centres) / (self.spans / 2 + EPSILON)
        aspect_ratios = np.where(self.is_oval, np.abs(self.spans) / (self.widths + EPSILON), 1)
        return np.hypot(local_points.real, local_points.imag * aspect_ratios)
