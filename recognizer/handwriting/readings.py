"""The results of label recognition."""

from dataclasses import dataclass

# A value whose `Transcription.value_confidence` reaches this needs no confirmation by the user.
ACCEPTANCE_THRESHOLD = 0.93


@dataclass(frozen=True, slots=True)
class LabelReading:
    """One interpretation of a label. A field that the label lacks is None.

    Ink does not distinguish `2 m` from `2m`, so a symbol that is a unit is always reported as `unit`.
    """

    text: str  # in canonical spelling: "k_1 = 2.5 kN/m"
    name: str | None = None  # "k_1"
    number: float | None = None  # as written, not converted; the factor of `reference` if there is one
    unit: str | None = None  # "kN/m"
    confidence: float = 1.0  # the probability that all fields are correct
    reference: str | None = None  # "M" in `2M` and `m_B = 2M`; "L" in `L/2`; "mg" in `mg`
    is_question: bool = False  # `a = ?`
    word: str | None = None  # one of `vocabulary.WORDS`, in lower case

    @property
    def value_key(self) -> object:
        """A key that is equal for readings that state the same value, whatever they name it."""
        if self.number is None and not self.is_question:
            return self.text
        return self.number, self.unit, self.reference


@dataclass(frozen=True, slots=True)
class Transcription:
    """The ranked readings of one label. `readings` is empty if the ink is no label."""

    readings: tuple[LabelReading, ...] = ()  # best first
    height: float = 0.0  # of a capital, in the units of the strokes
    angle_rad: float = 0.0  # of the baseline, clockwise on the page

    @property
    def value_confidence(self) -> float:
        """The probability that the best reading's number, unit and reference are correct."""
        return sum((r.confidence for r in self.readings if r.value_key == self.readings[0].value_key), 0.0)

    @property
    def is_accepted(self) -> bool:
        """Whether `value_confidence` reaches `ACCEPTANCE_THRESHOLD`."""
        return self.value_confidence >= ACCEPTANCE_THRESHOLD
