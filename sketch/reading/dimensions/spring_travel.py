"""The length that a spring needs for its compression. A length that is not written must not limit it."""

import math

import numpy as np

from recognizer.geometry.planar import compute_dot_product, normalize_vector, to_complex, to_complex_list
from sketch.mechanism.connections import find_end_joints, get_joint_parts
from sketch.mechanism.kinds import get_family, get_kind, has_option
from sketch.mechanism.kinds.spring_plates import find_plate_end
from sketch.mechanism.parts import Mechanism, Part
from sketch.physics import EARTH_GRAVITY_M_S2
from sketch.reading.dimensions.conventions import SYMMETRY_RANK
from sketch.reading.dimensions.skeleton import Skeleton
from sketch.reading.dimensions.solver import Expression, Priority, Values
from sketch.reading.figure import Figure

LENGTH_MARGIN = 1.3  # a spring's length over its estimated compression
MAX_LENGTH_RATIO = 20.0  # of its drawn length; more suggests a misread value
LENGTH_RANK = SYMMETRY_RANK + 2


def find_short_springs(mechanism: Mechanism, figure: Figure) -> dict[int, tuple[int, float]]:
    """Return, by id, each spring too short for its compression: its moving end's index, and its length in m.

    Only springs with a written stiffness and one fixed end are considered.
    """
    if not any(given.measure == "stiffness" and given.value for given in figure.givens):
        return {}
    short_springs = {}
    for spring in (part for part in mechanism.parts if part.kind == "spring"):
        are_fixed = [
            bool(joint and any(get_family(part) == "fixed" for part in get_joint_parts(joint, mechanism)))
            for joint in find_end_joints(spring, mechanism)
        ]
        if sum(are_fixed) == 1:
            end_index = are_fixed.index(False)
            length_m = LENGTH_MARGIN * _estimate_compression_m(spring, end_index, mechanism)
            if 1 < length_m * mechanism.units_per_m / math.dist(*spring.points) < MAX_LENGTH_RATIO:
                short_springs[spring.id] = end_index, length_m
    return short_springs


def require_spring_length(skeleton: Skeleton, spring_id: int, end_index: int, length: Expression) -> None:
    """Lengthen the spring `spring_id` to `length` at its fixed end, unless dimensions decide its length."""
    (edge,) = skeleton.edges[spring_id]
    problem, moving_end = skeleton.problem, skeleton.points[spring_id][end_index]
    problem.require(
        Priority.CONVENTION, lambda values: np.abs(edge.compute_vector(values)) - length(values), LENGTH_RANK
    )
    for body in _list_compact_bodies(skeleton.mechanism):
        corner = skeleton.points[body.id][0]
        drawn_gap = problem.evaluate_initial(moving_end) - to_complex(body.points[0])

        def measure_gap(values: Values, corner: Expression = corner, gap: complex = drawn_gap) -> Values:
            return 3 * ((moving_end(values) - corner(values) - gap) / np.sign(edge.drawn_vector)).real

        problem.require(Priority.PRIOR, measure_gap)


def _list_compact_bodies(mechanism: Mechanism) -> list[Part]:
    return [part for part in mechanism.parts if get_kind(part).is_compact_body]


def _estimate_compression_m(spring: Part, end_index: int, mechanism: Mechanism) -> float:
    """Return the greatest compression of `spring` by a body that starts on it or hits it plastically."""
    ends, joint = to_complex_list(spring.points), find_end_joints(spring, mechanism)[end_index]
    attached = (
        [part for part in get_joint_parts(joint, mechanism) if get_family(part) == "body"] if joint else []
    )
    axis = normalize_vector(ends[1 - end_index] - ends[end_index])
    stiffness_n_m, compressions_m = get_kind(spring).get_number(spring, "stiffness_n_m"), [0.0]
    is_struck = bool(attached) or find_plate_end(spring, mechanism) is not None
    for body in _list_compact_bodies(mechanism) if is_struck else ():
        offset = ends[end_index] - get_kind(body).compute_centroid(body)
        is_hanging = any(
            get_family(other) == "connector" and other is not spring
            for body_joint in mechanism.get_joints(body.id)
            for other in get_joint_parts(body_joint, mechanism)
        )
        mass_kg = _get_mass_kg(body)
        total_mass_kg = mass_kg + sum(_get_mass_kg(part) for part in attached if part is not body)
        if is_hanging or not mass_kg or (compute_dot_product(offset, axis) < 0 and body not in attached):
            continue
        drop_m = 0.0 if body in attached else max(offset.imag, 0.0) / mechanism.units_per_m
        speed_squared = _get_speed_m_s(body, mechanism) ** 2 + 2 * EARTH_GRAVITY_M_S2 * drop_m
        static_m = total_mass_kg * EARTH_GRAVITY_M_S2 * max(axis.imag, 0.0) / stiffness_n_m
        dynamic_m2 = mass_kg**2 * speed_squared / (total_mass_kg * stiffness_n_m)
        compressions_m.append(static_m + math.sqrt(static_m**2 + dynamic_m2))
    return max(compressions_m)


def _get_mass_kg(body: Part) -> float:
    return 0.0 if has_option(body, "mass", "light") else get_kind(body).get_number(body, "mass_kg")


def _get_speed_m_s(body: Part, mechanism: Mechanism) -> float:
    return sum(
        get_kind(arrow).get_number(arrow, "speed_m_s")
        for joint in mechanism.get_joints(body.id)
        for arrow in get_joint_parts(joint, mechanism)
        if has_option(arrow, "acts_as", "velocity")
    )
