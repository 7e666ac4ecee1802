"""A node graph with translated nodes, and the resulting mechanism."""

import cmath
from collections.abc import Mapping
from dataclasses import replace

from recognizer.geometry.planar import (
    compute_centroid,
    is_inside_polygon,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_points,
)
from sketch.mechanism.edits.constraints.node_graph import Attachment, Edge, Node, NodeGraph, is_axis_aligned
from sketch.mechanism.edits.translation import translate_source
from sketch.mechanism.edits.wheel_joints import update_wheel_joints
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_kind, get_shape, has_option, is_distributed_load, is_support
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.settings import ANGLE

DISPLACEMENT_EPSILON = 1e-7


class Displacement:
    """Translations of the nodes of a graph. A node attached to a rotating edge also rotates with it."""

    def __init__(self, graph: NodeGraph, translations: Mapping[Node, complex]) -> None:
        self.graph = graph
        self.translations = {
            node: translation
            for node, translation in translations.items()
            if abs(translation) > DISPLACEMENT_EPSILON
        }
        self._rotations: dict[Node, tuple[Attachment, complex]] = {}
        rotating_attachments = [
            attachment for attachment in graph.attachments if _should_rotate_with_parent(attachment)
        ]
        # For stacks.
        for _ in range(
            1
            + sum(
                attachment.parent_edge.nodes[0] == attachment.parent_edge.nodes[1]
                for attachment in rotating_attachments
            )
        ):
            for attachment in rotating_attachments:
                if (
                    abs((rotation := self.compute_rotation(attachment.parent_edge)) - 1)
                    > DISPLACEMENT_EPSILON
                ):
                    self._rotations[attachment.node] = attachment, rotation

    def transform_point(self, node: Node, position: complex) -> complex:
        """Return the displaced location of the initial `position`, which belongs to `node`."""
        if node in self._rotations:
            attachment, rotation = self._rotations[node]
            position = attachment.position + (position - attachment.position) * rotation
        return position + self.translations.get(node, 0)

    def compute_endpoints(self, edge: Edge) -> tuple[complex, complex]:
        """Return the displaced start and end of `edge`."""
        return edge.compute_span(
            self.transform_point(edge.nodes[0], edge.start), self.transform_point(edge.nodes[1], edge.end)
        )

    def compute_vector(self, edge: Edge) -> complex:
        """Return the displaced vector from the start to the end of `edge`."""
        start, end = self.compute_endpoints(edge)
        return end - start

    def compute_rotation(self, edge: Edge) -> complex:
        """Return the rotation of `edge` as a unit complex number."""
        return normalize_vector(self.compute_vector(edge)) / normalize_vector(edge.vector)

    def to_mechanism(self) -> Mechanism:
        """Return the mechanism with its parts, joints and ink displaced."""
        old_mechanism = self.graph.mechanism
        sliding_attachments = {
            attachment.joint.id: attachment
            for attachment in self.graph.attachments
            if attachment.joint and attachment.can_slide
        }
        joints = tuple(
            self._transform_joint(joint, sliding_attachments.get(joint.id)) for joint in old_mechanism.joints
        )
        new_mechanism = replace(
            old_mechanism, parts=tuple(map(self._transform_part, old_mechanism.parts)), joints=joints
        )
        return _translate_sources(old_mechanism, update_wheel_joints(old_mechanism, new_mechanism))

    def _transform_part(self, part: Part) -> Part:
        positions = self.graph.compute_positions(part)
        new_positions = [
            self.transform_point(self.graph.find_node(part.id, n), position)
            for n, position in enumerate(positions)
        ]
        if get_shape(part) is PartShape.ARROW and self._has_fixed_direction(part):
            application_point = next(
                (to_complex(joint.at) for joint in self.graph.mechanism.get_joints(part.id)), positions[0]
            )
            new_positions = [
                position
                - application_point
                + self.transform_point(self.graph.find_node(part.id), application_point)
                for position in positions
            ]
        return part if new_positions == positions else replace(part, points=to_points(new_positions))

    def _has_fixed_direction(self, arrow: Part) -> bool:
        """Return whether `arrow` keeps its direction when its body rotates.

        That applies to a weight, a typed angle, and a horizontal or vertical force on a slope.
        """
        if (node := self.graph.find_node(arrow.id)) not in self._rotations:
            return False
        tail, tip = to_complex_list(arrow.points)
        is_page_aligned = is_axis_aligned(tip - tail) and not is_axis_aligned(
            self._rotations[node][0].parent_edge.vector
        )
        return is_page_aligned or ANGLE.key in arrow.typed or has_option(arrow, "acts_as", "weight")

    def _transform_joint(self, joint: Joint, sliding_attachment: Attachment | None) -> Joint:
        node, old_position = self.graph.find_node(joint.id), self.graph.locate_joint(joint)
        new_position, axis_rad = self.transform_point(node, old_position), joint.axis_rad
        if (
            sliding_attachment
            and abs((rotation := self.compute_rotation(sliding_attachment.parent_edge)) - 1)
            > DISPLACEMENT_EPSILON
        ):
            new_position = (
                self.transform_point(node, sliding_attachment.position)
                + (old_position - sliding_attachment.position) * rotation
            )
            axis_rad += cmath.phase(rotation) * (joint.kind in ("slide", "slot"))
        elif sliding_attachment:
            new_position = old_position + (
                self.transform_point(node, sliding_attachment.position) - sliding_attachment.position
            )
        return (
            joint
            if (new_position, axis_rad) == (old_position, joint.axis_rad)
            else replace(joint, at=to_point(new_position), axis_rad=axis_rad)
        )


def _should_rotate_with_parent(attachment: Attachment) -> bool:
    if attachment.joint is None:
        return is_support(attachment.parts[0])
    return attachment.joint.kind not in ("pin", "slot") or any(
        is_distributed_load(part) for part in attachment.parts
    )


def _translate_sources(old_mechanism: Mechanism, new_mechanism: Mechanism) -> Mechanism:
    """Return `new_mechanism` with each source moved by the mean translation of its parts.

    Handwriting inside a box moves with the box.
    """
    translations: dict[int | None, list[complex]] = {}
    for part in new_mechanism.parts:
        pairs = zip(part.points, old_mechanism.parts_by_id[part.id].points, strict=True)
        translations.setdefault(part.source, []).extend(
            to_complex(new) - to_complex(old) for new, old in pairs
        )
    boxes = [
        part
        for part in old_mechanism.parts
        if get_kind(part).is_block and new_mechanism.parts_by_id[part.id] is not part
    ]
    for label in (
        source for source in new_mechanism.sources if boxes and source.name is None and source.strokes
    ):
        label_centre = compute_centroid([complex(*stroke.xy.mean(axis=0)) for stroke in label.strokes])
        for box in (box for box in boxes if is_inside_polygon(label_centre, to_complex_list(box.points))):
            translations[label.id] = [
                compute_centroid(to_complex_list(new_mechanism.parts_by_id[box.id].points))
                - compute_centroid(to_complex_list(box.points))
            ]
    sources = (
        translate_source(s, compute_centroid(translations[s.id])) if any(translations.get(s.id, ())) else s
        for s in new_mechanism.sources
    )
    return replace(new_mechanism, sources=tuple(sources))
