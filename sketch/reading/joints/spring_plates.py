"""Merging of a massless plate that is drawn across a spring's end into that spring."""

from itertools import product

from recognizer.geometry.planar import normalize_vector
from sketch.reading.candidates import JOIN_TOLERANCE, TOUCH_TOLERANCE, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.evidence import has_mass, states_any
from sketch.reading.kind_groups import BAR_KINDS, BODY_KINDS, CONNECTOR_KINDS, FORCE_KINDS, SUPPORT_KINDS

MAX_PLATE_LENGTH, MAX_PLATE_THICKNESS = 12 * JOIN_TOLERANCE, 1.5 * JOIN_TOLERANCE
MAX_OFFSET_RATIO = 0.25  # fraction of a plate's length, from its middle to the spring's axis


def merge_spring_plates(interpretation: Interpretation) -> None:
    """Replace each plate that faces a block or a ball by a free end of its spring, which pushes that body."""
    springs = interpretation.get_candidates("spring") if states_any(interpretation) else []
    for spring, index in product((spring for spring in springs if spring.is_reclassifiable), (0, 1)):
        end, outward = spring.points[index], -normalize_vector(spring.compute_end_span(index))
        plates = [
            other
            for other in interpretation.get_candidates(*BAR_KINDS, "block")
            if _is_plate(interpretation, other, spring, index)
        ]
        is_facing_body = any(
            body not in plates and ((body.centre - end) / outward).real > 0
            for body in interpretation.get_candidates(*BODY_KINDS)
        )
        if len(plates) == 1 and is_facing_body:
            face = max(((point - end) / outward).real for point in plates[0].points) + plates[0].radius
            spring.points[index] = end + outward * face
            spring.marks, spring.plate_index = [*spring.marks, *plates[0].marks], index
            interpretation.candidates.remove(plates[0])


def _is_plate(
    interpretation: Interpretation, plate: PartCandidate, spring: PartCandidate, index: int
) -> bool:
    """Return whether `plate` is thin, massless, and joined only to end `index` of `spring`, at its middle."""
    end, axis = spring.points[index], normalize_vector(spring.direction_vector)
    offsets = [(point - end) / axis for point in plate.points]
    thickness = 2 * plate.radius + max(o.real for o in offsets) - min(o.real for o in offsets)
    length = max(o.imag for o in offsets) - min(o.imag for o in offsets)
    attached = interpretation.find_endpoints_on(
        plate, *BAR_KINDS, *CONNECTOR_KINDS, *SUPPORT_KINDS, *FORCE_KINDS, tolerance=TOUCH_TOLERANCE
    )
    return (
        plate.is_reclassifiable
        and plate.compute_distance(end) < JOIN_TOLERANCE
        and thickness < MAX_PLATE_THICKNESS
        and 2 * thickness < length < MAX_PLATE_LENGTH
        and abs(((plate.centre - end) / axis).imag) < max(MAX_OFFSET_RATIO * length, TOUCH_TOLERANCE)
        and all(other is spring for other, _ in attached)
        and not has_mass(interpretation, plate)
    )
