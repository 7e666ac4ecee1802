"""The meanings that a text mark can have: one statement for each of its transcriptions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from recognizer.handwriting import LabelReading, parse_label
from sketch.mechanism.unit_conversion import find_conversion_factor
from sketch.physics import EARTH_GRAVITY_M_S2
from sketch.reading.binding.targets import MAX_BLOCK_SIZE
from sketch.reading.figure import Measure
from sketch.reading.mark_geometry import compute_mark_distance, compute_mark_size, encloses_point
from sketch.reading.marks import Mark

MIN_READING_PROBABILITY = 1e-3
MAX_MULTIPLE = 9  # a larger factor of a name, as in `300W`, suggests a misread unit
# For each SI unit, the measures that it can give.
_MEASURES_BY_UNIT: Mapping[str, tuple[Measure, ...]] = {
    "kg": ("mass",),
    "kg·m²": ("inertia",),
    "N": ("force",),
    "N·m": ("torque", "torsion_stiffness"),
    "N·m/rad": ("torsion_stiffness",),
    "N/m": ("stiffness", "load_intensity"),
    "N·s/m": ("damping",),
    "m/s": ("speed",),
    "rad/s": ("angular_speed",),
    "m/s²": ("acceleration",),
    "m": ("length", "radius", "compression"),
    "rad": ("angle",),
}
_WORD_VALUES: Mapping[str, tuple[Measure, float]] = {
    "smooth": ("friction", 0.0),
    "frictionless": ("friction", 0.0),
    "elastic": ("restitution", 1.0),
    "plastic": ("restitution", 0.0),
    "inelastic": ("restitution", 0.0),
}
_GYRATION_LETTERS = ("k", "K")
_FRICTION_LETTERS = ("μ", "u")  # a handwritten μ often lacks its tail
_MOTION_LETTERS = tuple("avxyzuωαθφds")  # a question with such a name is never an unknown load


@dataclass(frozen=True)
class Statement:
    """One transcription of a label, with its value in SI under each measure that it can be."""

    reading: LabelReading
    probability: float
    values: Mapping[Measure, float | None] = field(default_factory=dict)
    is_implied: bool = False  # completed from its context, rather than transcribed

    @property
    def name(self) -> str:
        """The name that it defines or asks for, or the bare name that it is; "" if it has none."""
        return self.reading.name or ""

    @property
    def reference(self) -> str:
        """The name that it stands for, as `M` or `2M` does; "" if it has a value of its own."""
        reading = self.reading
        return reading.reference or (self.name if reading.number is None and not reading.is_question else "")

    @property
    def has_number(self) -> bool:
        """Whether it states a value that an answer could depend on."""
        reading = self.reading
        return bool(reading.number and not reading.reference and (reading.unit or reading.name))

    def has_same_value(self, other: Statement) -> bool:
        """Return whether `other` gives a figure the same values, whatever it names them.

        Without values, the texts must agree apart from their case.
        """
        if self.values or other.values:
            return self.values == other.values
        return self.reading.text.lower() == other.reading.text.lower()


def list_statements(label: Mark) -> list[Statement]:
    """Return the statement of each plausible transcription of `label`, best first."""
    ranked = [(label.ranked[0][0], 1.0)] if label.picked and label.ranked else label.ranked
    return [
        statement
        for text, probability in ranked
        if probability >= MIN_READING_PROBABILITY and (statement := create_statement(text, probability))
    ]


def create_statement(text: str, probability: float, is_implied: bool = False) -> Statement | None:
    """Return the statement that `text` makes with `probability`, or None if it is no label."""
    reading = parse_label(text)
    return Statement(reading, probability, _convert_reading(reading), is_implied) if reading else None


def resolve_mass_multiples(
    statements: Mapping[Mark, list[Statement]], marks: Sequence[Mark]
) -> dict[Mark, list[Statement]]:
    """Return `statements` with `2m` at a body of `marks` as a multiple of m, if m names a mass.

    Masses that are multiples of a name without a value keep their ratio, with 1 kg for that name.
    """
    best = {label: alternatives[0] for label, alternatives in statements.items()}
    enclosed = [label for label in best if best[label].reading.unit == "m" and _labels_body(label, marks)]
    names = {statement.name.lower() for statement in best.values() if not statement.reading.is_question}
    for label in enclosed if "m" in names else ():
        reading = best[label].reading
        if reading.unit == "m" and not reading.name and reading.number and reading.number.is_integer():
            multiple = replace(reading, text=f"{reading.number:g}m", unit=None, reference="m")
            best[label] = Statement(multiple, best[label].probability)
    factors = {label: best[label].reading.number for label in best if best[label].reference.lower() == "m"}
    if any(factors.values()) and not any(
        entry.name.lower() == "m" and entry.values for entry in best.values()
    ):
        best |= {
            label: replace(best[label], values={"mass": factor or 1.0}) for label, factor in factors.items()
        }
    return {
        label: entries if best[label] is entries[0] else [best[label]]
        for label, entries in statements.items()
    }


def _labels_body(label: Mark, marks: Sequence[Mark]) -> bool:
    """Return whether `label` is inside an outline of `marks`, or its nearest mark is a small one."""
    others = [mark for mark in marks if mark.kind != "text"]
    nearest = min(others, key=lambda mark: compute_mark_distance(label.points[0], mark), default=None)
    return any(encloses_point(mark, label.points[0]) for mark in others) or bool(
        nearest
        and nearest.kind in ("circle", "polygon")
        and compute_mark_size(nearest) < MAX_BLOCK_SIZE * 2 * label.radius
    )


def _convert_reading(reading: LabelReading) -> dict[Measure, float | None]:
    letter, _, subscript = (reading.name or "").partition("_")
    if reading.word and reading.word in _WORD_VALUES:
        return dict([_WORD_VALUES[reading.word]])
    if reading.is_question:
        return {} if letter in _MOTION_LETTERS else {"force": None, "torque": None}
    if reading.number is None or reading.reference:
        return {}
    if not reading.unit:
        if letter in _FRICTION_LETTERS:
            return {"static_friction" if subscript.lower() == "s" else "friction": reading.number}
        if letter == "e" and reading.number <= 1:
            return {"restitution": reading.number}
        return {"angle": math.radians(reading.number)} if letter in ("θ", "φ", "α", "β") else {}
    values: dict[Measure, float | None] = {}
    for unit, measures in _MEASURES_BY_UNIT.items():
        if (factor := find_conversion_factor(reading.unit, unit)) is not None:
            values |= dict.fromkeys(measures, reading.number * factor)
    if letter in _GYRATION_LETTERS and "length" in values:
        values["gyration"] = values["length"]
    if force_n := values.get("force"):
        values["mass"] = force_n / EARTH_GRAVITY_M_S2  # a weight; pounds are pounds of force
    return values
