"""The graph of joints at which roughly drawn lines meet, and its triangulated edges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from statistics import median

import numpy as np

from recognizer.geometry.bounding_boxes import find_nearby_pairs
from recognizer.geometry.planar import (
    Segment,
    compute_centroid,
    compute_line_angle_deg,
    normalize_vector,
    to_line_frame,
)
from recognizer.graph import merge_clusters

MIN_MEMBER_LENGTH = 55.0
MIN_LINE_COUNT = 4  # the minimum that can form two triangles
TOLERANCE_RATIO, MAX_DEFAULT_TOLERANCE = 0.17, 42.0  # fraction of the median line length; page units
MIN_TOLERANCE = 22.0
WIDE_TOLERANCE_RATIOS = (0.14, 0.22)  # fractions of a member's length, used if the truss scores higher
MIN_WIDE_MEMBER_COUNT = 7
MIN_LINE_LENGTH_RATIO = 1.3  # multiple of the tolerance; a shorter line is not a member
MAX_LINE_OFFSET_RATIO, MAX_JOINT_DIAMETER_RATIO = 0.8, 1.6  # multiples of the tolerance
MIN_TRIANGLE_ANGLE_DEG = 13.0  # a thinner triangle is a retraced line, or a spring's tooth
# In a joint's position: the weight of the endpoints, relative to the lines' intersection.
ENDPOINT_WEIGHT = 0.15

Edge = frozenset[int]


@dataclass
class LineGraph:
    """A graph whose nodes are `joints` and whose edges are the sections of lines between them."""

    joints: list[complex]
    line_joint_indices: list[list[int]]  # for each line, the indices of the joints along it, in order

    def get_edges(self, line_index: int) -> list[Edge]:
        """Return the edges along line `line_index`, in order."""
        return [frozenset(pair) for pair in pairwise(self.line_joint_indices[line_index])]

    def compute_length(self, edge: Edge) -> float:
        """Return the length of `edge`, in page units."""
        first, second = edge
        return abs(self.joints[first] - self.joints[second])

    def compute_truss_score(self) -> float:
        """Return the total triangulated edge length, less one mean length per missing or extra edge."""
        rigid_edges = self.triangulated_edges
        joints = {joint for edge in rigid_edges for joint in edge}
        edges = {
            edge for line_index in range(len(self.line_joint_indices)) for edge in self.get_edges(line_index)
        }
        defect_count = sum(edge <= joints for edge in edges - rigid_edges) + max(
            0, 2 * len(joints) - 3 - len(rigid_edges)
        )
        return (
            sum(map(self.compute_length, rigid_edges)) * (1 - defect_count / len(rigid_edges))
            if rigid_edges
            else 0.0
        )

    @cached_property
    def triangulated_edges(self) -> set[Edge]:
        """The edges of the triangles that share an edge with another triangle."""
        adjacency: dict[int, set[int]] = {joint: set() for joint in range(len(self.joints))}
        for joint_indices in self.line_joint_indices:
            for first, second in pairwise(joint_indices):
                adjacency[first].add(second)
                adjacency[second].add(first)
        vertex_triples = [
            (a, b, c)
            for a in adjacency
            for b in adjacency[a]
            for c in adjacency[a] & adjacency[b]
            if a < b < c
        ]
        triangles = [
            [frozenset(pair) for pair in combinations(triple, 2)]
            for triple in vertex_triples
            if self._is_nondegenerate(triple)
        ]
        triangle_counts = Counter(edge for triangle in triangles for edge in triangle)
        return {
            edge
            for triangle in triangles
            if any(triangle_counts[edge] > 1 for edge in triangle)
            for edge in triangle
        }

    def _is_nondegenerate(self, corners: tuple[int, int, int]) -> bool:
        a, b, c = (self.joints[corner] for corner in corners)
        return (
            min(compute_line_angle_deg(p, q) for p, q in combinations((b - a, c - b, a - c), 2))
            > MIN_TRIANGLE_ANGLE_DEG
        )


def build_line_graph(lines: Sequence[Segment]) -> LineGraph:
    """Return the graph of the joints at which `lines` meet.

    A large truss is drawn with wider gaps, but a wide tolerance is accepted only if it produces a truss.
    """
    if len(lines) < MIN_LINE_COUNT:
        return LineGraph([], [[] for _ in lines])
    default_tolerance = TOLERANCE_RATIO * median(abs(end - start) for start, end in lines)
    best_graph = _connect_lines(lines, min(max(default_tolerance, MIN_TOLERANCE), MAX_DEFAULT_TOLERANCE))
    edge_lengths = np.sort(
        [
            best_graph.compute_length(edge)
            for line_index in range(len(lines))
            for edge in best_graph.get_edges(line_index)
        ]
    )
    member_length = edge_lengths[np.searchsorted(edge_lengths.cumsum(), edge_lengths.sum() / 2)]
    for tolerance in (
        ratio * member_length
        for ratio in WIDE_TOLERANCE_RATIOS
        if ratio * member_length > MAX_DEFAULT_TOLERANCE
    ):
        long_line_indices = [
            index
            for index, (start, end) in enumerate(lines)
            if abs(end - start) > MIN_LINE_LENGTH_RATIO * tolerance
        ]
        wide_graph = _connect_lines([lines[index] for index in long_line_indices], tolerance)
        joint_indices = dict(zip(long_line_indices, wide_graph.line_joint_indices, strict=True))
        wide_graph.line_joint_indices = [joint_indices.get(index, []) for index in range(len(lines))]
        if (
            len(wide_graph.triangulated_edges) >= MIN_WIDE_MEMBER_COUNT
            and wide_graph.compute_truss_score() > best_graph.compute_truss_score() + member_length / 2
        ):
            best_graph = wide_graph
    return best_graph


def _connect_lines(lines: Sequence[Segment], tolerance: float) -> LineGraph:
    """Merge endpoints within `tolerance` into joints, and split each line at the joints it passes through."""
    endpoints = [end for line in lines for end in line]
    clusters = _cluster_endpoints(endpoints, tolerance)
    joint_by_endpoint = {end: joint for joint, cluster in enumerate(clusters) for end in cluster}
    centroids = np.array([compute_centroid([endpoints[end] for end in cluster]) for cluster in clusters])
    line_joint_indices, incident_lines = [], [[lines[end // 2] for end in cluster] for cluster in clusters]
    for index, (start, end) in enumerate(lines):
        end_joints = joint_by_endpoint[2 * index], joint_by_endpoint[2 * index + 1]
        local_points = (centroids - start) / normalize_vector(end - start)
        is_on_line = (
            (abs(local_points.imag) < MAX_LINE_OFFSET_RATIO * tolerance)
            & (local_points.real > 0)
            & (local_points.real < abs(end - start))
        )
        interior_joints = sorted(
            set(np.flatnonzero(is_on_line).tolist()) - set(end_joints),
            key=lambda joint: local_points[joint].real,
        )
        line_joint_indices.append([end_joints[0], *interior_joints, end_joints[1]])
        for joint in interior_joints:
            incident_lines[joint].append((start, end))
    return LineGraph(
        list(map(_fit_intersection, incident_lines, centroids.tolist(), strict=True)), line_joint_indices
    )


def _cluster_endpoints(endpoints: list[complex], tolerance: float) -> list[list[int]]:
    """Return clusters of indices into `endpoints`, merged nearest first, never with both ends of one line."""

    def compute_pair_distance(pair: tuple[int, int]) -> float:
        return abs(endpoints[pair[0]] - endpoints[pair[1]])

    def is_single_joint(cluster: list[int]) -> bool:
        is_compact = (
            max(map(compute_pair_distance, combinations(cluster, 2))) < MAX_JOINT_DIAMETER_RATIO * tolerance
        )
        return is_compact and len({endpoint_index // 2 for endpoint_index in cluster}) == len(cluster)

    nearby_pairs = find_nearby_pairs(range(len(endpoints)), [(end, end) for end in endpoints], tolerance)
    return merge_clusters(
        range(len(endpoints)),
        sorted(
            (index_pair for index_pair in nearby_pairs if compute_pair_distance(index_pair) < tolerance),
            key=compute_pair_distance,
        ),
        is_single_joint,
    )


def _fit_intersection(lines: list[Segment], initial_point: complex) -> complex:
    """Return the least-squares intersection of `lines`, regularized towards `initial_point`."""
    if len(lines) == 1:
        return initial_point
    normals = [1j * normalize_vector(end - start) for start, end in lines]
    rows = [(normal.real, normal.imag) for normal in normals] + [
        (ENDPOINT_WEIGHT**0.5, 0),
        (0, ENDPOINT_WEIGHT**0.5),
    ]
    offsets = [-to_line_frame(initial_point, *line).imag for line in lines] + [0, 0]
    return initial_point + complex(*np.linalg.lstsq(rows, offsets)[0])
