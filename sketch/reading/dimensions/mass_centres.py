"""A dot labelled G as the centre of mass of the body that it is drawn on."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from recognizer.geometry.planar import is_inside_polygon, to_complex, to_complex_list, to_point
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import compute_part_distance, get_family, get_kind, get_shape, is_bar
from sketch.mechanism.mass_properties import CENTRE_X, CENTRE_Y
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.dimensions.attachments import MIDPOINT_RANK, keep_on_edge
from sketch.reading.dimensions.lengths import Feature
from sketch.reading.dimensions.skeleton import Skeleton
from sketch.reading.dimensions.solver import Expression, Priority, Values
from sketch.reading.figure import Figure
from sketch.reading.mark_geometry import compute_label_distance

CENTRE_NAMES = ("G", "CG", "cg", "CM", "cm")
MIN_NAME_PROBABILITY = 0.02  # the dot is evidence for reading a G that resembles a 6 or a C
MAX_LABEL_DISTANCE = 2.5  # text heights
MAX_BODY_DISTANCE = 16.0  # page units
ALIGNMENT_TOLERANCE = 12.0  # page units; a smaller offset from a pin or the centroid is drawing error


def find_mass_centres(mechanism: Mechanism, figure: Figure) -> dict[int, complex]:
    """Return the drawn position of each dot labelled G in `figure`, by the id of the body under it."""
    bodies = [
        part
        for part in mechanism.parts
        if get_family(part) == "body"
        and (quantity := get_kind(part).setting_specs.get(CENTRE_X.key))
        and get_kind(part).is_applicable(part, quantity)
    ]
    centres = {}
    for dot in _list_labelled_dots(figure):
        distances = {body.id: _compute_body_distance(body, mechanism, dot) for body in bodies}
        body_id = min(distances, key=distances.__getitem__, default=None)
        if body_id is not None and distances[body_id] < MAX_BODY_DISTANCE:
            centres[body_id] = dot
    return centres


def attach_mass_centre(skeleton: Skeleton, body: Part, drawn: complex) -> Feature:
    """Return a feature of `skeleton` for the centre of mass of `body`, which is at `drawn` in the ink."""
    problem = skeleton.problem
    point = problem.add_variable(drawn)
    if is_bar(body):
        keep_on_edge(skeleton, point, drawn, skeleton.edges[body.id][0], lambda _: 0.0)
        return Feature(drawn, point, body, 0.0)
    follower = _follow_body(skeleton, body, drawn)
    problem.require(Priority.PRIOR, lambda values: point(values) - follower(values))
    centroid = get_kind(body).compute_centroid(body)
    references = [
        (to_complex(joint.at), skeleton.joint_points[joint.id])
        for joint in skeleton.mechanism.get_joints(body.id)
        if joint.kind == "pin"
    ]
    for drawn_reference, reference in ((centroid, _follow_body(skeleton, body, centroid)), *references):
        for axis in 1, 1j:
            if abs(((drawn - drawn_reference) / axis).real) < ALIGNMENT_TOLERANCE:
                problem.require(Priority.CONVENTION, _measure_offset(point, reference, axis), MIDPOINT_RANK)
    return Feature(drawn, point, body, 0.0)


def set_mass_centres(mechanism: Mechanism, centres: Mapping[int, complex], tolerance: float) -> Mechanism:
    """Return `mechanism` with each body's centre of mass at its page position in `centres`.

    A horizontal or vertical offset from the centroid below `tolerance`, in page units, is zero.
    """
    for body_id, centre in centres.items():
        body = mechanism.parts_by_id[body_id]
        offset = centre - get_kind(body).compute_centroid(body)
        settings = {
            quantity.key: component / mechanism.units_per_m if abs(component) > tolerance else 0.0
            for quantity, component in ((CENTRE_X, offset.real), (CENTRE_Y, -offset.imag))
        }
        mechanism = mechanism.with_parts(replace(body, assumed={**body.assumed, **settings}))
    return mechanism


def _list_labelled_dots(figure: Figure) -> Iterator[complex]:
    dots = [mark.points[0] for mark in figure.marks if mark.kind == "dot"]
    circle_centres = [
        mark.points[0] for mark in figure.marks if mark.kind == "circle" and mark.radius > MAX_BODY_DISTANCE
    ]
    for label in figure.annotations if dots else ():
        readings = label.ranked[:1] if label.picked else label.ranked
        if any(text in CENTRE_NAMES and probability > MIN_NAME_PROBABILITY for text, probability in readings):
            distances = {dot: compute_label_distance(label, dot) for dot in dots}
            dot = min(distances, key=distances.__getitem__)
            is_central = any(abs(dot - centre) < ALIGNMENT_TOLERANCE for centre in circle_centres)
            if distances[dot] < MAX_LABEL_DISTANCE * 2 * label.radius and not is_central:
                yield dot


def _compute_body_distance(body: Part, mechanism: Mechanism, point: complex) -> float:
    if get_shape(body).is_polygon and is_inside_polygon(point, to_complex_list(body.points)):
        return 0.0
    return compute_part_distance(body, mechanism, to_point(point))


def _follow_body(skeleton: Skeleton, body: Part, drawn: complex) -> Expression:
    """Return the point that keeps the relative position of `drawn` in the disc or polygon `body`."""
    if get_shape(body) is PartShape.DISC:
        return skeleton.follow_disc(body, drawn)
    offsets = np.array(to_complex_list(body.points)) - drawn
    weights = np.linalg.lstsq(np.array([offsets.real, offsets.imag, np.ones(len(offsets))]), [0, 0, 1])[0]

    def compute_position(values: Values) -> Values:
        corners = zip(weights, skeleton.points[body.id], strict=True)
        return np.asarray(sum(weight * corner(values) for weight, corner in corners))

    return compute_position


def _measure_offset(point: Expression, reference: Expression, axis: complex) -> Expression:
    return lambda values: ((point(values) - reference(values)) / axis).real
