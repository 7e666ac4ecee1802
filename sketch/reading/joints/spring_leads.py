"""Merging of a plain line that continues a spring or a damper into it, as its lead."""

from itertools import product

from recognizer.geometry.planar import compute_vector_angle_deg
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.members import is_named_string, is_two_force_member
from sketch.reading.kind_groups import ELASTIC_KINDS

MAX_LEAD_ANGLE_DEG = 10.0


def merge_spring_leads(interpretation: Interpretation) -> None:
    """Extend each spring and damper over the massless lines that continue it and meet nothing else there."""
    springs = [
        spring
        for spring in interpretation.get_candidates(*ELASTIC_KINDS)
        if spring.is_reclassifiable and spring.kind != "torsion_spring"
    ]
    for spring, index in product(springs, (0, 1)):
        end = spring.points[index]
        others = [
            other
            for other in (*interpretation.candidates, *interpretation.pin_circles)
            if other is not spring and other.compute_distance(end) < JOIN_TOLERANCE
        ]
        if len(others) == 1 and _is_lead(interpretation, line := others[0], spring, index):
            spring.points[index] = line.sort_endpoints(end)[1]
            spring.marks = [*spring.marks, *line.marks]
            interpretation.candidates.remove(line)


def _is_lead(interpretation: Interpretation, line: PartCandidate, spring: PartCandidate, index: int) -> bool:
    near_end, far_end = line.sort_endpoints(spring.points[index])
    return (
        line.is_reclassifiable
        and not line.is_truss_member
        and abs(near_end - spring.points[index]) < JOIN_TOLERANCE
        and compute_vector_angle_deg(far_end - near_end, -spring.compute_end_span(index)) < MAX_LEAD_ANGLE_DEG
        and is_two_force_member(interpretation, line)
        and not is_named_string(interpretation, line)
        and all(
            min(abs(other.points[other_index] - end) for end in line.endpoints) < JOIN_TOLERANCE
            for other, other_index in interpretation.find_endpoints_on(line, "rod", "pivot", *ELASTIC_KINDS)
        )
    )
