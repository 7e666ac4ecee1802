"""Force, velocity and acceleration arrows, with their value labels."""

import cmath
import math
from collections.abc import Iterable, Mapping, Sequence

from recognizer.geometry import Arc, Point
from recognizer.geometry.planar import to_point
from sketch.mechanism.frame import ContactState, Frame, PointForce
from sketch.mechanism.kinds import get_family, get_kind, get_shape
from sketch.mechanism.parts import Mechanism, UnitSystem
from sketch.mechanism.units import format_value
from sketch.render.labels import LabelLayout
from sketch.render.markers import build_arrow, to_points
from sketch.render.shapes import Path, Shape

MAX_ARROW_LENGTH, MAX_REACTION_LENGTH, MIN_ARROW_LENGTH = 150.0, 100.0, 40.0
MIN_MAGNITUDE_RATIO = 3e-4  # relative to the maximum; smaller vectors are not drawn
MIN_MAGNITUDE = 1e-9  # in SI units; anything smaller is rounding error
ARROW_WIDTH = 5.0
COLLINEAR_OFFSET = 22.0  # separates two arrows on one line of action
COUPLE_RADIUS = 46.0
HATCH_CLEARANCE = 22.0
LATERAL_OFFSETS = (48.0, -48.0, 100.0, -100.0, 150.0, -150.0)  # of a reaction whose line of action is covered
MAX_LABEL_DISTANCE = 150.0
MAX_POINT_NAME_DISTANCE = 110.0
OPEN_HEAD_LENGTH = 18.0
PERPENDICULAR_COSINE, ALIGNED_COSINE = 0.05, 0.5  # between a reaction and its support's outward direction
FORCE_COLOUR, VELOCITY_COLOUR, ACCELERATION_COLOUR = "purple", "green", "orange"


class ArrowBuilder:
    """Builds vector arrows.

    Each kind has one scale that never increases, so lengths are comparable over a run.
    """

    def __init__(self, labels: LabelLayout) -> None:
        self._labels = labels
        self._max_magnitudes: dict[str, float] = {}

    def update_scales(self, peaks: Mapping[str, float]) -> None:
        """Update the arrow scales from `peaks`, the maximum "v", "a" and "R" over all frames of the run."""
        self._max_magnitudes |= {
            kind: max(peak, self._max_magnitudes.get(kind, 0.0)) for kind, peak in peaks.items()
        }

    def build_motion_arrows(
        self, frame: Frame, use_acceleration: bool, is_offset: bool = False
    ) -> list[Shape]:
        """Return velocity arrows, or acceleration arrows if `use_acceleration`.

        They are for the blocks, sliders and balls of `frame` or, if it has none, for every body. With
        `is_offset`, each is beside its line of action, so that it does not hide an arrow of the other kind.
        """
        symbol, unit, colour = (
            ("a", "m/s²", ACCELERATION_COLOUR) if use_acceleration else ("v", "m/s", VELOCITY_COLOUR)
        )
        body_ids = [body for body in frame.bodies if get_kind(frame.pose.parts_by_id[body]).is_compact_body]
        bodies = {body: frame.bodies[body] for body in body_ids or frame.bodies}
        vectors = [
            body.acceleration_m_s2 if use_acceleration else body.velocity_m_s for body in bodies.values()
        ]
        shapes: list[Shape] = []
        for (body_id, body), vector, arrow_vector in zip(
            bodies.items(), vectors, self._scale_vectors(symbol, vectors), strict=True
        ):
            if arrow_vector:
                tail = self._labels.compute_exit_point(complex(*body.centre), arrow_vector)
                tail += 1j * COLLINEAR_OFFSET * is_offset * arrow_vector / abs(arrow_vector)
                text = f"{symbol} = {format_value(math.hypot(*vector), unit, frame.pose.unit_system)}"
                shapes += _build_motion_arrow(tail, tail + arrow_vector, colour)
                self._labels.add_label((symbol, body_id), text, tail + arrow_vector, arrow_vector, colour)
        return shapes

    def build_reaction_arrows(self, frame: Frame, show_components: bool) -> list[Shape]:
        """Return an arrow just outside its support for each reaction in `frame`, and the rope tension labels.

        `show_components` adds the x and y components to the label of an inclined reaction.
        """
        shapes: list[Shape] = []
        forces = [
            p
            for p in frame.reactions
            if all(math.dist(p.position, contact.position) > 1 for contact in frame.touches)
        ]
        forces += (force for contact in frame.touches for force in _split_contact_force(contact))
        arrow_vectors = self._scale_vectors("R", [force.force_n for force in forces], MAX_REACTION_LENGTH)
        for index, (force, arrow_vector) in enumerate(zip(forces, arrow_vectors, strict=True)):
            point_name = _find_point_name(force.position, self._labels.mechanism)
            if arrow_vector and not _has_drawn_arrow(force, frame):
                candidates = _list_reaction_endpoints(force.position, arrow_vector, frame)
                # A displaced arrow is understood only beside a visible support.
                can_move = force.symbol == "R" and self._labels.is_point_visible(force.position)
                tail, tip = self._labels.choose_arrow(("R", index), candidates) if can_move else candidates[0]
                shapes += build_arrow(to_point(tail), to_point(tip), FORCE_COLOUR, ARROW_WIDTH)
                text = format_reaction(force, point_name, show_components, frame.pose.unit_system)
                self._labels.add_label(("R", index), text, (tail + tip) / 2, arrow_vector * 1j, FORCE_COLOUR)
            shapes += self._build_couple_arrow(force, index, frame.pose.unit_system, point_name)
        for index, span in enumerate(frame.tensions):
            text = f"T = {format_value(span.tension_n, 'N', frame.pose.unit_system)}"
            self._labels.add_label(("T", index), text, complex(*span.position), -1, FORCE_COLOUR)
        return shapes

    def build_free_body_arrows(self, forces: Sequence[PointForce], unit_system: UnitSystem) -> list[Shape]:
        """Return an arrow for each of `forces`, starting at its point of application."""
        shapes: list[Shape] = []
        segments: list[tuple[complex, complex]] = []
        for index, (force, arrow_vector) in enumerate(
            zip(forces, self._scale_vectors("F", [p.force_n for p in forces]), strict=True)
        ):
            if arrow_vector:
                tail = self._labels.compute_exit_point(complex(*force.position), arrow_vector)
                if any(_is_overlapping(tail, arrow_vector, *segment) for segment in segments):
                    tail += 1j * COLLINEAR_OFFSET * arrow_vector / abs(arrow_vector)
                tip = tail + arrow_vector
                segments.append((tail, tip))
                shapes += build_arrow(to_point(tail), to_point(tip), FORCE_COLOUR, ARROW_WIDTH)
                self._labels.add_label(
                    ("F", index), _format_force(force, unit_system), tip, arrow_vector, FORCE_COLOUR
                )
            shapes += self._build_couple_arrow(force, index, unit_system)
        return shapes

    def _scale_vectors(
        self, kind: str, vectors: Sequence[Point], max_length: float = MAX_ARROW_LENGTH
    ) -> Iterable[complex]:
        """Yield `vectors` in page units: at least `MIN_ARROW_LENGTH` long, or zero if negligible."""
        self._max_magnitudes[kind] = max_magnitude = max(
            [self._max_magnitudes.get(kind, 0.0), *(math.hypot(*v) for v in vectors)]
        )
        for x, y in vectors:
            ratio = math.hypot(x, y) / (max_magnitude or 1)
            yield (
                cmath.rect(max(ratio * max_length, MIN_ARROW_LENGTH), math.atan2(-y, x))
                if ratio > MIN_MAGNITUDE_RATIO and math.hypot(x, y) > MIN_MAGNITUDE
                else 0j
            )

    def _build_couple_arrow(
        self, force: PointForce, index: int, unit_system: UnitSystem, point_name: str = ""
    ) -> list[Shape]:
        if abs(force.torque_n_m) <= MIN_MAGNITUDE:
            return []
        sign = -math.copysign(1, force.torque_n_m)  # anticlockwise is a decreasing angle on the page
        points = to_points(
            Arc(force.position, COUPLE_RADIUS, -math.pi / 2 - 2 * sign, 4 * sign).sample_points(24)
        )
        text = (
            f"{_add_subscript('M', point_name)} = {format_value(abs(force.torque_n_m), 'N·m', unit_system)}"
        )
        self._labels.add_label(
            ("M", index), text, complex(*force.position) - 1j * COUPLE_RADIUS, -1j, FORCE_COLOUR
        )
        return [
            Path(points[:-3], FORCE_COLOUR, ARROW_WIDTH),
            *build_arrow(points[-5], points[-1], FORCE_COLOUR, ARROW_WIDTH),
        ]


def format_reaction(
    force: PointForce, point_name: str, show_components: bool, unit_system: UnitSystem
) -> str:
    """Return the label of `force` at the point `point_name`, which may be empty. "_" starts a subscript.

    A component, such as A_y, is positive to the right or upward. Any other value is a magnitude.
    """
    magnitude_line = _format_force(
        force._replace(symbol=_add_subscript(force.symbol, point_name)), unit_system
    )
    if force.symbol != "R":
        return magnitude_line
    component_lines = [
        f"{point_name or 'R'}_{axis} = {format_value(component, 'N', unit_system)}"
        for axis, component in zip("xy", force.force_n, strict=True)
        if component
    ]
    if len(component_lines) == 1:
        return component_lines[0] if point_name and sum(force.force_n) > 0 else magnitude_line
    return "\n".join([magnitude_line, *(component_lines if show_components else ())])


def _add_subscript(symbol: str, subscript: str) -> str:
    return f"{symbol}_{subscript}" if subscript else symbol


def _find_point_name(position: Point, mechanism: Mechanism) -> str:
    """Return the capital letter that names the point at `position`, or "" if there is none.

    A letter that is bound to a part, or is nearer to another joint, names that instead.
    """
    candidates = [
        (distance, label.text)
        for label in mechanism.labels
        if len(label.text) == 1
        and "A" <= label.text <= "Z"
        and not label.targets
        and (distance := math.dist(label.at, position)) < MAX_POINT_NAME_DISTANCE
        and all(math.dist(label.at, joint.at) > distance - HATCH_CLEARANCE for joint in mechanism.joints)
    ]
    return min(candidates, default=(0.0, ""))[1]


def _build_motion_arrow(tail: complex, tip: complex, colour: str) -> list[Shape]:
    """Return an arrow with an open head, which distinguishes a velocity or acceleration from a force."""
    head = cmath.rect(OPEN_HEAD_LENGTH, cmath.phase(tip - tail))
    corners = (tip - head * (1 + 0.55j), tip, tip - head * (1 - 0.55j))
    return [Path(tuple(map(to_point, points)), colour, ARROW_WIDTH - 1) for points in ((tail, tip), corners)]


def _is_overlapping(tail: complex, vector: complex, other_tail: complex, other_tip: complex) -> bool:
    """Return whether the arrow `vector` from `tail` shares a stretch of its line with the other arrow."""
    ends = [(end - tail) * abs(vector) / vector for end in (other_tail, other_tip)]
    min_x, max_x = sorted(end.real for end in ends)
    is_collinear = all(abs(end.imag) < ARROW_WIDTH for end in ends)
    return is_collinear and min(max_x, abs(vector)) - max(min_x, 0.0) > ARROW_WIDTH


def _has_drawn_arrow(force: PointForce, frame: Frame) -> bool:
    """Return whether an arrow that the user drew already shows `force`."""
    arrows = (
        frame.pose.parts_by_id[part_id]
        for part_id, text in frame.captions.items()
        if text == _format_force(force, frame.pose.unit_system)
    )
    return any(
        math.dist(end, force.position) < MAX_LABEL_DISTANCE for arrow in arrows for end in arrow.points
    )


def _split_contact_force(contact: ContactState) -> tuple[PointForce, PointForce]:
    x, y = contact.normal
    return (
        PointForce(
            "normal", "Normal force", "N", contact.position, (x * contact.normal_n, y * contact.normal_n)
        ),
        PointForce(
            "friction", "Friction", "f", contact.position, (y * contact.friction_n, -x * contact.friction_n)
        ),
    )


def _list_reaction_endpoints(
    position: Point, arrow_vector: complex, frame: Frame
) -> list[tuple[complex, complex]]:
    """Return (tail, tip) for a reaction's arrow in order of preference.

    The first is on its line of action and outside its support. The others are beside that line.
    """
    outward = _compute_outward_offset(position, frame)
    cosine = math.cos(cmath.phase(arrow_vector / outward))
    outward_vector = arrow_vector if cosine > PERPENDICULAR_COSINE else -arrow_vector
    near_end = complex(*position) + outward_vector / abs(outward_vector) * (
        abs(outward) if abs(cosine) > ALIGNED_COSINE else HATCH_CLEARANCE
    )
    tail = near_end if outward_vector == arrow_vector else near_end + outward_vector
    base = near_end - HATCH_CLEARANCE * outward_vector / abs(outward_vector)
    inward_tail = base - arrow_vector * (outward_vector == arrow_vector)
    normal = 1j * arrow_vector / abs(arrow_vector)
    tails = [tail, *(start + offset * normal for offset in LATERAL_OFFSETS for start in (tail, inward_tail))]
    return [(start, start + arrow_vector) for start in tails]


def _compute_outward_offset(position: Point, frame: Frame) -> complex:
    """Return the offset from `position` past the far end of its support, or else away from the bodies."""
    origin = complex(*position)
    for part in frame.parts:
        if get_shape(part).is_linear and get_family(part) == "fixed":
            near_offset, far_offset = sorted((complex(*point) - origin for point in part.points), key=abs)
            if abs(near_offset) < 1:
                return cmath.rect(abs(far_offset) + HATCH_CLEARANCE, cmath.phase(far_offset))
    inward = min((complex(*body.centre) - origin for body in frame.bodies.values()), key=abs, default=0j)
    return -cmath.rect(HATCH_CLEARANCE, cmath.phase(inward))


def _format_force(force: PointForce, unit_system: UnitSystem) -> str:
    return f"{force.symbol} = {format_value(math.hypot(*force.force_n), 'N', unit_system)}"
