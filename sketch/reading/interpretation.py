"""The candidates of one region, with queries of how they are labelled and joined."""

from collections import defaultdict
from dataclasses import dataclass, field

from sketch.mechanism.parts import JointKind
from sketch.reading.candidates import JOIN_TOLERANCE, JointCandidate, PartCandidate, PointReference
from sketch.reading.figure import Figure, Given, Measure
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    PULLEY_KINDS,
    SUPPORT_KINDS,
)


@dataclass
class Interpretation:
    """The part and joint candidates of one region of a page."""

    figure: Figure
    candidates: list[PartCandidate]
    joint_candidates: list[JointCandidate] = field(default_factory=list)
    pin_circles: list[PartCandidate] = field(default_factory=list)  # circles that only mark a joint
    scale: float = 1.0  # the coordinates of the candidates divided by those of `figure`, which are page units
    _joints_by_candidate: dict[PartCandidate, list[JointCandidate]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def get_candidates(self, *kinds: str) -> list[PartCandidate]:
        """Return the part candidates whose kind is in `kinds`."""
        return [candidate for candidate in self.candidates if candidate.kind in kinds]

    def get_givens(self, candidate: PartCandidate, *measures: Measure) -> list[Given]:
        """Return what labels say of `candidate`: the values that are one of `measures`, or all of them."""
        return [given for mark in candidate.marks for given in self.figure.get_givens(mark, *measures)]

    def get_names(self, candidate: PartCandidate) -> list[str]:
        """Return the bare names and words beside `candidate`."""
        return [name for mark in candidate.marks for name in self.figure.names.get(mark, ())]

    def find_candidates_near(
        self, point: complex, *kinds: str, tolerance: float = JOIN_TOLERANCE
    ) -> list[PartCandidate]:
        """Return the candidates of `kinds` within `tolerance` page units of `point`."""
        return [
            candidate
            for candidate in self.get_candidates(*kinds)
            if candidate.compute_distance(point) <= tolerance
        ]

    def find_endpoints_on(
        self, candidate: PartCandidate, *kinds: str, tolerance: float = JOIN_TOLERANCE
    ) -> list[PointReference]:
        """Return the endpoints of other candidates of `kinds` within `tolerance` of `candidate`."""
        endpoints = (
            (other, index)
            for other in self.get_candidates(*kinds)
            if other is not candidate
            for index in (0, len(other.points) - 1)
        )
        return [
            (other, index)
            for other, index in endpoints
            if candidate.compute_distance(other.points[index]) <= tolerance
        ]

    def get_support_pins(self) -> list[complex]:
        """Return the pin position of every pivot and roller."""
        return [support.points[0] for support in self.get_candidates(*SUPPORT_KINDS)]

    def add_joint(self, joint_candidate: JointCandidate) -> None:
        """Add `joint_candidate`, or update the index with the parts added to it since the last call."""
        if not any(
            joint_candidate in self._joints_by_candidate[candidate]
            for candidate in joint_candidate.candidates
        ):
            self.joint_candidates.append(joint_candidate)
        for candidate in joint_candidate.candidates:
            if joint_candidate not in self._joints_by_candidate[candidate]:
                self._joints_by_candidate[candidate].append(joint_candidate)

    def remove_joint(self, joint_candidate: JointCandidate) -> None:
        """Remove `joint_candidate` and its entries in the index."""
        self.joint_candidates.remove(joint_candidate)
        for candidate in joint_candidate.candidates:
            self._joints_by_candidate[candidate].remove(joint_candidate)

    def get_joints(self, candidate: PartCandidate, *kinds: JointKind) -> list[JointCandidate]:
        """Return the joint candidates of `candidate`, restricted to `kinds` if any are given."""
        return [
            joint_candidate
            for joint_candidate in self._joints_by_candidate[candidate]
            if not kinds or joint_candidate.kind in kinds
        ]

    def get_neighbours(self, candidate: PartCandidate, *kinds: JointKind) -> list[PartCandidate]:
        """Return the candidates joined to `candidate`, by joints of `kinds` if any are given."""
        return [
            other
            for joint_candidate in self.get_joints(candidate, *kinds)
            for other in joint_candidate.candidates
            if other is not candidate
        ]

    def get_fixed_pins(self, candidate: PartCandidate) -> list[JointCandidate]:
        """Return the pin joints of `candidate` that include a fixed candidate."""
        return [
            joint_candidate
            for joint_candidate in self.get_joints(candidate, "pin")
            if any(
                other.is_fixed and (other.kind not in PULLEY_KINDS or other not in joint_candidate.parents)
                for other in joint_candidate.candidates
            )
        ]

    def get_attached_connectors(self, candidate: PartCandidate) -> list[PointReference]:
        """Return the endpoints of the springs, dampers, ropes and strings pinned to `candidate`."""
        point_references = [
            point_reference
            for joint_candidate in self.get_joints(candidate, "pin")
            for point_reference in joint_candidate.point_references
        ]
        return [
            (connector, index)
            for connector, index in point_references
            if connector.is_connector and connector is not candidate
        ]

    def get_resting_joints(self, candidate: PartCandidate) -> list[JointCandidate]:
        """Return the joints at which `candidate` rests or slides on another candidate."""
        return [
            joint_candidate
            for joint_candidate in self.get_joints(candidate, "rest", "slide")
            if candidate not in joint_candidate.parents
        ]

    def get_neighbours_at(self, candidate: PartCandidate, index: int) -> list[PartCandidate]:
        """Return the candidates pinned or welded to point `index` of `candidate`, excluding arrows."""
        point_reference = (candidate, index % len(candidate.points))
        joint_candidates = [
            joint_candidate
            for joint_candidate in self.get_joints(candidate, "pin", "weld")
            if point_reference in joint_candidate.point_references
        ]
        return [
            other
            for joint_candidate in joint_candidates
            for other in joint_candidate.candidates
            if other is not candidate and other.kind not in ARROW_KINDS
        ]

    def get_opposite_neighbours(self, candidate: PartCandidate, index: int) -> list[PartCandidate]:
        """Return the candidates joined to the endpoint of `candidate` opposite to point `index`."""
        return self.get_neighbours_at(candidate, -1 if index == 0 else 0)

    def is_drum(self, wheel: PartCandidate) -> bool:
        """Return whether a rope's end is wound on `wheel`."""
        return any(wheel in rope.wound_ends.values() for rope in self.get_neighbours(wheel, "wrap"))

    def is_anchored(self, candidate: PartCandidate) -> bool:
        """Return whether either endpoint of `candidate` is joined to a fixed candidate."""
        return any(other.is_fixed for index in (0, -1) for other in self.get_neighbours_at(candidate, index))
