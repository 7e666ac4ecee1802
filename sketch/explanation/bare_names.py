"""The binding of labels that are only a name, such as `m_1` or `θ`, to the quantities that they stand by."""

import cmath
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from recognizer.geometry.planar import compute_segment_distance, to_complex, to_complex_list, to_points
from sketch.explanation.dimensions import is_axis_aligned
from sketch.explanation.kinematics import DISPLACEMENT_KEY
from sketch.explanation.symbol_table import NAME_PATTERN
from sketch.mechanism.annotations import Dimension, Label, LabelTarget
from sketch.mechanism.friction import read_friction
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import compute_part_distance, get_family, get_shape, list_quantities
from sketch.mechanism.parts import Mechanism, Part, Setting
from sketch.mechanism.settings import ANGLE, FRICTION, LENGTH, MASS, NAME

MAX_DISTANCE = 4.0  # text heights from a name to what it names
ASSUMED_FRICTION = 0.2
# The first letters of the usual names of each setting.
SETTING_LETTERS = {
    MASS.key: "mMW",
    "stiffness_n_m": "kK",
    "stiffness_n_m_rad": "kKκ",
    "damping_n_s_m": "cb",
    "force_n": "FPQW",
    "torque_n_m": "MTτ",
    "load_n_m": "wqp",
    "speed_rad_s": "ωΩ",
    FRICTION.key: "μ",
}
LENGTH_LETTERS, ANGLE_LETTERS = "abcdhlLrR", "θαβγφ"
UNAMBIGUOUS_LETTERS = "mMkrRlL"  # such a name may stand anywhere if only one quantity can bear it
_LABEL_PATTERN = re.compile(rf"([2-9]?)({NAME_PATTERN.pattern})")


class _Candidate(NamedTuple):
    distance: float  # page units
    owner: Part | Dimension
    key: str


def bind_bare_names(mechanism: Mechanism) -> Mechanism:
    """Return `mechanism` with each unused name as the label of the nearest quantity that has no value.

    Masses with different names are assumed to differ, and a named friction to be nonzero, because the
    defaults would make terms vanish from the working.
    """
    labels, dimensions, bound = (
        list(mechanism.labels),
        list(mechanism.dimensions),
        list[tuple[str, int, _Candidate]](),
    )
    used_targets = {target for label in labels for target in label.targets}
    for index, label in enumerate(labels):
        if label.targets or not (match := _LABEL_PATTERN.fullmatch(label.text)):
            continue
        candidates = list(_generate_candidates(mechanism, label, match[2][0], mechanism.next_id + index))
        is_unambiguous = len(candidates) == 1 and match[2][0] in UNAMBIGUOUS_LETTERS
        candidates = [
            candidate
            for candidate in candidates
            if (is_unambiguous or candidate.distance < MAX_DISTANCE * label.height)
            and LabelTarget((candidate.owner.id,), candidate.key) not in used_targets
            and (candidate.key == MASS.key or not match[1])
        ]
        if best := min(candidates, key=lambda candidate: candidate.distance, default=None):
            used_targets.add(target := LabelTarget((best.owner.id,), best.key))
            labels[index] = replace(label, targets=(target,))
            dimensions += (
                [best.owner] if isinstance(best.owner, Dimension) and best.owner not in dimensions else []
            )
            bound.append((match[2], int(match[1] or 1), best))
    if not bound:
        return mechanism
    mechanism = replace(mechanism, labels=tuple(labels), dimensions=tuple(dimensions))
    mass_names = sorted({name for name, _, candidate in bound if candidate.key == MASS.key})
    for name, multiple, (_, owner, key) in bound:
        if key in (MASS.key, FRICTION.key):
            part, factor = mechanism.parts_by_id[owner.id], len(mass_names) - [*mass_names, name].index(name)
            settings: dict[str, Setting] = (
                {key: 1.0 * multiple * factor, NAME.key: name} if key == MASS.key else {key: ASSUMED_FRICTION}
            )
            mechanism = mechanism.with_parts(replace(part, assumed={**part.assumed, **settings}))
    return mechanism


def _generate_candidates(
    mechanism: Mechanism, label: Label, letter: str, free_id: int
) -> Iterator[_Candidate]:
    """Yield what `label` could name, given its first `letter`. A new angle mark gets the id `free_id`."""
    position = to_complex(label.at)
    for dimension in mechanism.dimensions:
        first, *others = to_complex_list(dimension.points)
        if dimension.kind == "length" and letter in LENGTH_LETTERS:
            yield _Candidate(abs((first + others[0]) / 2 - position), dimension, LENGTH.key)
        elif dimension.kind == "angle" and letter in ANGLE_LETTERS:
            yield _Candidate(abs(sum(others) / len(others) - position) / 2, dimension, ANGLE.key)
    has_friction = bool(read_friction([*mechanism.parts, *mechanism.joints, *mechanism.contacts]))
    for part in mechanism.parts:
        distance, shape = compute_part_distance(part, mechanism, label.at), get_shape(part)
        for quantity in list_quantities(part):
            is_set = any(
                key in part.typed or key in part.assumed for key in (quantity.key, quantity.equivalent_key)
            )
            is_set |= quantity.key == FRICTION.key and (has_friction or not mechanism.get_joints(part.id))
            has_effect = quantity.default or quantity.key == FRICTION.key  # unlike a spring's own damping
            if letter in SETTING_LETTERS.get(quantity.key, "") and has_effect and not is_set:
                yield _Candidate(distance, part, quantity.key)
        if get_family(part) == "body" and re.match("[xyz]_", label.text):  # it stands beyond its arrow
            yield _Candidate(distance / 2, part, DISPLACEMENT_KEY)
        if shape is PartShape.DISC and letter in "rR":
            yield _Candidate(distance, part, "radius_m")
        if shape in (PartShape.BAR, PartShape.PATH) and len(part.points) == 2 and letter in "lL":
            yield _Candidate(distance + label.height, part, LENGTH.key)
        if (
            shape in (PartShape.BAR, PartShape.PATH, PartShape.SURFACE, PartShape.ARROW)
            and letter in ANGLE_LETTERS
        ):
            for edge in pairwise(to_complex_list(part.points)):
                if edge[0] != edge[1] and not is_axis_aligned((edge[1] - edge[0]) / abs(edge[1] - edge[0])):
                    mark = _create_angle_mark(edge, position, free_id)
                    yield _Candidate(compute_segment_distance(position, edge), mark, ANGLE.key)


def _create_angle_mark(edge: tuple[complex, complex], position: complex, mark_id: int) -> Dimension:
    """Return the angle at the end of `edge` nearest to `position`, to the axis on that side of it."""
    vertex, end = sorted(edge, key=lambda point: abs(point - position))
    side, offset = end - vertex, position - vertex
    is_below = cmath.phase(complex(abs(offset.real), abs(offset.imag))) < math.atan2(
        abs(side.imag), abs(side.real)
    )
    return Dimension(
        mark_id, "angle", to_points((vertex, end, vertex + (side.real if is_below else 1j * side.imag)))
    )
