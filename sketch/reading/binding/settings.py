"""Bound values as the assumed settings of parts and contacts. A typed setting still takes precedence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from recognizer.errors import InputError
from recognizer.geometry.planar import (
    compute_segment_distance,
    find_nearest_segment,
    is_inside_polygon,
    to_complex,
    to_complex_list,
    to_point,
)
from sketch.mechanism.annotations import LabelTarget
from sketch.mechanism.connection_settings import can_have_contact
from sketch.mechanism.connections import get_joint_parts
from sketch.mechanism.kinds import (
    compute_part_distance,
    get_family,
    get_kind,
    get_shape,
    has_option,
    is_surface,
)
from sketch.mechanism.kinds.load import INTENSITY, START_INTENSITY
from sketch.mechanism.kinds.load import KIND as LOAD
from sketch.mechanism.mass_properties import DISTRIBUTION, INERTIA_AXIS
from sketch.mechanism.parts import Joint, Mechanism, Part, Setting
from sketch.mechanism.settings import Quantity
from sketch.mechanism.units import validate_range
from sketch.physics import EARTH_GRAVITY_M_S2
from sketch.reading.binding.load_sections import sort_load_sections
from sketch.reading.binding.targets import NEAR_DISTANCE, SYMBOL_UNITS
from sketch.reading.figure import Figure, Given, Measure
from sketch.reading.mark_geometry import compute_label_distance
from sketch.reading.marks import Mark

MAX_POINTED_END_RATIO = 0.2  # a distributed load that is this low at one end falls to zero there
MAX_COEFFICIENT_PAIR_DISTANCE = 12.0  # text heights between a μ_s and the μ_k of the same contact
MAX_FACE_DISTANCE = 4.0  # page units, from a contact to its face
MAX_PHRASE_LENGTH = 8.0  # text heights between the centres of two words of one phrase
# For each word, the mass distribution that it means alone, and after "hollow".
_DISTRIBUTIONS = {
    "hoop": ("hoop", "hoop"),
    "ring": ("hoop", "hoop"),
    "cylinder": ("disc", "hoop"),
    "sphere": ("sphere", "shell"),
}
_KEYS: Mapping[Measure, str] = {
    "mass": "mass_kg",
    "inertia": "inertia_kg_m2",
    "gyration": "gyration_m",
    "force": "force_n",
    "torque": "torque_n_m",
    "stiffness": "stiffness_n_m",
    "torsion_stiffness": "stiffness_n_m_rad",
    "damping": "damping_n_s_m",
    "load_intensity": "load_n_m",
    "speed": "speed_m_s",
    "angular_speed": "speed_rad_s",
    "friction": "friction",
    "static_friction": "static_friction",
    "restitution": "bounce",
    "compression": "compression_m",
}


class SettingWriter:
    """Applies the values of `figure` to `mechanism`, and records where each went."""

    def __init__(self, mechanism: Mechanism, figure: Figure, part_ids: Mapping[Mark, Sequence[int]]) -> None:
        self.mechanism, self._figure, self._part_ids = mechanism, figure, part_ids
        self.targets: dict[Given, list[LabelTarget]] = {}
        self.errors: dict[Given, str] = {}
        # Values for the whole figure go first, so that those beside a part replace them.
        for given in sorted(figure.givens, key=lambda given: given.mark is not None):
            try:
                self._apply_given(given)
            except InputError as error:
                self.errors[given] = f"{error}."
        self._apply_distributions()

    def _apply_given(self, given: Given) -> None:
        if given.measure == "restitution":
            self._apply_restitution(given)
        elif given.measure in ("friction", "static_friction"):
            self._apply_friction(given)
        elif given.measure in _KEYS and (found := self._find_setting(given)):
            part, key = found
            if given.name:
                self._set_part_value(part.id, "name", given.name)
            if given.value is None:
                self._apply_unknown(given, part)
            elif given.measure == "load_intensity":
                self._apply_load(given, given.value)
            elif has_option(part, "acts_as", "weight"):
                for body in self._list_joined_bodies(part):
                    self._set_quantity(given, body, "mass_kg", given.value / EARTH_GRAVITY_M_S2)
            else:
                self._set_quantity(given, part, key, given.value)
            if given.measure in ("inertia", "gyration") and self._is_about_pivot(given, part):
                self._set_part_value(part.id, INERTIA_AXIS.key, "pivot")

    def _is_about_pivot(self, given: Given, body: Part) -> bool:
        """Return whether the subscript of `given`, as in `I_A`, names a fixed pin of `body`."""
        subscript = given.name.partition("_")[2].upper().replace("0", "O")
        pins = [
            to_complex(joint.at)
            for joint in self.mechanism.get_joints(body.id)
            if joint.kind == "pin"
            and any(get_family(other) == "fixed" for other in get_joint_parts(joint, self.mechanism))
        ]
        if not pins or subscript in ("", "G"):
            return False
        return subscript == "O" or any(
            choice.reading.text.upper() == subscript
            and compute_label_distance(label, pins[0]) < NEAR_DISTANCE * 2 * label.radius
            for label, choice in self._figure.choices.items()
        )

    def _apply_distributions(self) -> None:
        """Set the mass distribution of each round body from a word such as "hoop" that is nearest to it."""
        wheels = [part for part in self.mechanism.parts if DISTRIBUTION.key in get_kind(part).setting_specs]
        words = {label: choice.reading.word or "" for label, choice in self._figure.choices.items()}
        for label, word in words.items():
            if wheels and word in _DISTRIBUTIONS:
                wheel = min(wheels, key=lambda part: abs(to_complex(part.points[0]) - label.points[0]))
                is_hollow = any(
                    other_word == "hollow"
                    and abs(other.points[0] - label.points[0]) < MAX_PHRASE_LENGTH * 2 * label.radius
                    for other, other_word in words.items()
                )
                self._set_part_value(wheel.id, DISTRIBUTION.key, _DISTRIBUTIONS[word][is_hollow])

    def _list_parts(self, mark: Mark | None) -> list[Part]:
        return (
            [self.mechanism.parts_by_id[part_id] for part_id in self._part_ids.get(mark, ())] if mark else []
        )

    def _find_setting(self, given: Given) -> tuple[Part, str] | None:
        """Return the part of the mark of `given` that is nearest to it and has its measure, and the key."""
        options = []
        for part in self._list_parts(given.mark):
            quantities = get_kind(part).quantities
            keys = [quantity.key for quantity in quantities if quantity.key == _KEYS[given.measure]]
            keys += [
                quantity.key for quantity in quantities if quantity.unit == SYMBOL_UNITS.get(given.measure)
            ]
            if keys and (given.measure != "mass" or get_family(part) == "body"):
                options.append(
                    (compute_part_distance(part, self.mechanism, to_point(given.at)), part.id, keys[0])
                )
        if not options:
            return None
        _, part_id, key = min(options)
        return self.mechanism.parts_by_id[part_id], key

    def _list_joined_bodies(self, part: Part) -> list[Part]:
        joints = self.mechanism.get_joints(part.id)
        others = [other for joint in joints for other in get_joint_parts(joint, self.mechanism)]
        return [other for other in others if get_family(other) == "body"][:1]

    def _set_part_value(self, part_id: int, key: str, value: Setting) -> None:
        part = self.mechanism.parts_by_id[part_id]
        if key in get_kind(part).setting_specs:
            self.mechanism = self.mechanism.with_parts(replace(part, assumed={**part.assumed, key: value}))

    def _set_quantity(self, given: Given, part: Part, key: str, value: float) -> None:
        """Set the quantity `key` of `part`, with the choice that makes it apply."""
        kind = get_kind(part)
        if not isinstance(quantity := kind.setting_specs.get(key), Quantity):
            return
        target = LabelTarget((part.id,), key)
        for other, targets in self.targets.items():
            if (
                target in targets
                and other.mark
                and not other.is_shared
                and other.value != given.value
                and other.measure == given.measure
            ):
                self.errors[other] = "Another value is written for the same part, so this one is not used."
        self._set_part_value(part.id, key, validate_range(value, quantity))
        condition = quantity.condition
        while condition and not kind.is_applicable(self.mechanism.parts_by_id[part.id], quantity):
            choice_key, options = condition
            if kind.get_setting(self.mechanism.parts_by_id[part.id], choice_key) not in options:
                self._set_part_value(part.id, choice_key, options[0])
            condition = kind.get_setting_spec(choice_key).condition
        self.targets.setdefault(given, []).append(target)

    def _apply_unknown(self, given: Given, part: Part) -> None:
        if "magnitude" in get_kind(part).setting_specs and not has_option(part, "acts_as", "note"):
            self._set_part_value(part.id, "magnitude", "unknown")
            self.targets[given] = [LabelTarget((part.id,), _KEYS[given.measure])]

    def _apply_load(self, given: Given, value: float) -> None:
        """Set a distributed load's intensity at the end that `given` is at, or throughout if alone."""
        sections = sort_load_sections(self._list_parts(given.mark))
        start, end = to_complex(sections[0].points[0]), to_complex(sections[-1].points[1])
        siblings = self._figure.get_givens(given.mark, "load_intensity") if given.mark else []
        first = min(siblings, key=lambda sibling: ((sibling.at - start) / (end - start)).real)
        key = START_INTENSITY.key if len(siblings) > 1 and given is first else INTENSITY.key
        ratio = LOAD.get_number(sections[0], START_INTENSITY.key) / (
            LOAD.get_number(sections[-1], INTENSITY.key) or 1.0
        )
        for section in sections:
            self._set_quantity(given, section, key, value)
            if len(siblings) == 1 and has_option(section, "spread", "tapered"):
                self._set_part_value(
                    section.id, START_INTENSITY.key, ratio * value * (ratio > MAX_POINTED_END_RATIO)
                )
                if ratio > MAX_POINTED_END_RATIO:
                    self.errors[given] = (
                        "Only one end of this load has a value, so the other is taken from the drawing."
                    )

    def _apply_restitution(self, given: Given) -> None:
        """Set the restitution between bodies, or against surfaces too if there is only one body."""
        bodies = [
            part
            for part in self.mechanism.parts
            if get_kind(part).is_compact_body and not has_option(part, "acts_as", "wheel")
        ]
        pairs = [(a.id, b.id) for a in bodies for b in bodies if a.id < b.id and can_have_contact(a, b)]
        for pair in pairs:
            self._set_contact_value(given, pair, "bounce")
        if not pairs:
            for part in self.mechanism.parts:
                if get_family(part) == "body" and not has_option(part, "acts_as", "wheel"):
                    self._set_quantity(given, part, "bounce", given.value or 0.0)

    def _set_contact_value(self, given: Given, part_ids: tuple[int, int], key: str) -> None:
        contact = self.mechanism.get_contact(*part_ids)
        self.mechanism = self.mechanism.with_contact(
            replace(contact, assumed={**contact.assumed, key: given.value or 0.0})
        )
        self.targets.setdefault(given, []).append(LabelTarget(contact.parts, key))

    def _apply_friction(self, given: Given) -> None:
        kinetic_givens = [
            other for other in self._figure.givens if other.measure == "friction" and other.name
        ]
        keys, anchor = [_KEYS[given.measure]], given
        if given.measure == "static_friction":
            distances = {
                other: abs(other.label.points[0] - given.label.points[0]) for other in kinetic_givens
            }
            partner = min(distances, key=distances.__getitem__, default=None)
            if partner and distances[partner] < MAX_COEFFICIENT_PAIR_DISTANCE * 2 * given.label.radius:
                anchor = partner
            else:
                keys.append("friction")  # a lone coefficient is both
        elif (
            "_" not in given.name
            and given.mark
            and any(other.measure == "static_friction" and not other.mark for other in self._figure.givens)
        ):
            keys.append("static_friction")  # which would otherwise keep the listed value
        for owner in self._find_friction_owners(anchor):
            for key in keys:
                if isinstance(owner, Part):
                    self._set_quantity(given, owner, key, given.value or 0.0)
                else:
                    self._set_contact_value(given, owner, key)

    def _find_friction_owners(self, given: Given) -> Iterator[Part | tuple[int, int]]:
        """Yield the surfaces, bodies or contacts that the coefficient `given` applies to."""
        joints = [
            joint for joint in self.mechanism.joints if joint.kind in ("rest", "slide") and joint.parts[1:]
        ]
        if given.mark is None:
            surfaces = [part for part in self.mechanism.parts if is_surface(part)]
            yield from surfaces or (part for part in self.mechanism.parts if get_kind(part).is_peg)
            parts_by_id = self.mechanism.parts_by_id
            yield from {
                (joint.parts[0], joint.parts[1])
                for joint in joints
                if not is_surface(parts_by_id[joint.parts[1]]) and not _are_side_by_side(joint, joints)
            }
            return
        parts = self._list_parts(given.mark)
        if not parts:
            return
        part = min(parts, key=lambda part: compute_part_distance(part, self.mechanism, to_point(given.at)))
        joints = [joint for joint in joints if part.id in joint.parts]
        has_rivals = len(self._figure.get_givens(given.mark, given.measure)) > 1 and len(parts) == 1
        is_slender_body = get_family(part) == "body" and not get_kind(part).is_compact_body
        if joints and (has_rivals or is_slender_body):
            joint = min(joints, key=lambda joint: abs(to_complex(joint.at) - given.at))
            yield joint.parts[0], joint.parts[1]
        elif face_joints := _find_face_joints(given, part, joints):
            yield from ((joint.parts[0], joint.parts[1]) for joint in face_joints)
        else:
            yield part


def _are_side_by_side(joint: Joint, joints: Sequence[Joint]) -> bool:
    """Return whether, by `joints`, both parts of `joint` stand on the same part, and so do not slide."""
    first, second = (
        {other.parts[1] for other in joints if other.parts[0] == part_id} for part_id in joint.parts[:2]
    )
    return not first.isdisjoint(second)


def _find_face_joints(given: Given, body: Part, joints: Sequence[Joint]) -> list[Joint]:
    """Return those `joints` that rest on the face of `body` that `given` stands by or points to."""
    corners = to_complex_list(body.points)
    if not get_shape(body).is_polygon or (given.site and is_inside_polygon(given.site.points[0], corners)):
        return []
    face = find_nearest_segment(given.at, [*corners, corners[0]])
    return [
        joint
        for joint in joints
        if joint.parts[1] == body.id
        and compute_segment_distance(to_complex(joint.at), face) < MAX_FACE_DISTANCE
    ]
