"""Hypotheses that triangulated lines are truss members, which meet exactly at joints."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from recognizer.geometry.planar import Segment
from sketch.reading.contact_detection import find_supporting_contact
from sketch.reading.features.line_graph import Edge, LineGraph, build_line_graph
from sketch.reading.kind_groups import BAR_KINDS, BODY_KINDS, SUPPORT_KINDS
from sketch.reading.selection.hypothesis import DISTINCTIVE, Hypothesis, Shape, derive_candidate
from sketch.reading.selection.scene import UNIT, Scene, exclude
from sketch.reading.selection.shapes import get_corners
from sketch.reading.selection.supports import find_pin_under_box

MIN_MEMBER_LENGTH = 2.5 * UNIT
MIN_OUTLINE_EDGE = 5 * UNIT  # a smaller triangle is a support
MAX_OVERSHOOT_RATIO = 0.3  # fraction of the adjacent member's length


def detect_trusses(scene: Scene) -> Iterator[Hypothesis]:
    """Yield the hypothesis that the triangulated lines and outlines are one member per pair of joints."""
    segments = _collect_segments(scene)
    graph = build_line_graph([segment for _, segment in segments])
    if not (rigid_edges := graph.triangulated_edges):
        return
    line_counts = Counter(index for joint_indices in graph.line_joint_indices for index in joint_indices)
    shapes = list(
        dict.fromkeys(
            shape
            for index, (shape, _) in enumerate(segments)
            if rigid_edges.intersection(graph.get_edges(index))
        )
    )
    shapes_by_edge: dict[Edge, list[Shape]] = {}
    for (shape, _), all_indices in zip(segments, graph.line_joint_indices, strict=True):
        if shape not in shapes or not all_indices:
            continue
        joint_indices = _trim_overshoot(scene, graph, all_indices, line_counts)
        end_indices = joint_indices[0], joint_indices[-1]
        has_overhang = any(
            line_counts[index] == 1
            and not exclude(
                scene.find_near(graph.joints[index], "ground", "triangle", *SUPPORT_KINDS, *BAR_KINDS), shape
            )
            for index in end_indices
        )
        # An overhang needs one rigid bar.
        for pair in pairwise(end_indices if has_overhang else joint_indices):
            shapes_by_edge.setdefault(frozenset(pair), []).append(shape)
    members = [
        derive_candidate(
            edge_shapes, "rod", points=[graph.joints[index] for index in sorted(edge)], is_truss_member=True
        )
        for edge, edge_shapes in shapes_by_edge.items()
        if len(edge) == 2
    ]
    yield Hypothesis(shapes, members, DISTINCTIVE)


def _collect_segments(scene: Scene) -> list[tuple[Shape, Segment]]:
    """Return the lines and the edges of outlines that may be members, each with its shape."""
    segments = [
        (line, line.endpoints) for line in scene.get_shapes("line") if line.length >= MIN_MEMBER_LENGTH
    ]
    for outline in scene.get_shapes("triangle", "block", "plate"):
        corners = get_corners(outline)
        edges = list(pairwise([*corners, corners[0]]))
        if (
            min(abs(end - start) for start, end in edges) >= MIN_OUTLINE_EDGE
            and outline.marks[0].kind == "polygon"
            and not scene.has_mass(outline)
            and not (outline.kind == "triangle" and find_pin_under_box(scene, outline))
            and not any(
                find_supporting_contact(body, [outline])
                for body in scene.get_context(*BODY_KINDS)
                if body.radius > UNIT or body.kind == "block"
            )
        ):
            segments += [(outline, edge) for edge in edges]
    return segments


def _trim_overshoot(
    scene: Scene, graph: LineGraph, joint_indices: list[int], line_counts: Counter[int]
) -> list[int]:
    """Return `joint_indices` without a short, unattached section at either end, which is pen overshoot."""
    for _ in range(2):
        end, *inner_points = (graph.joints[index] for index in joint_indices[:3])
        is_short = len(inner_points) == 2 and abs(inner_points[0] - end) < MAX_OVERSHOOT_RATIO * abs(
            inner_points[1] - inner_points[0]
        )
        if (
            is_short
            and line_counts[joint_indices[0]] == 1
            and all(other.kind == "line" for other in scene.find_near(end))
        ):
            joint_indices = joint_indices[1:]
        joint_indices = joint_indices[::-1]
    return joint_indices
