"""Recognition of handwritten labels, such as `k_1 = 2.5 kN/m`. Each module imports only those above it.

readings, vocabulary  the result types; the alphabet, units and words
grammar               text to `LabelReading`
features, network     strokes to a sequence of points; that to class probabilities for each frame
orientation           the network's output at each plausible baseline angle
ctc, ranking          frames to spellings; spellings to calibrated readings
adaptation            one writer's corrections
transcription         `transcribe` and `transcribe_line`
"""

from recognizer.handwriting.grammar import parse_label
from recognizer.handwriting.readings import ACCEPTANCE_THRESHOLD, LabelReading, Transcription
lazy from recognizer.handwriting.adaptation import Adaptation
lazy from recognizer.handwriting.transcription import transcribe, transcribe_line

__all__ = [
    "ACCEPTANCE_THRESHOLD",
    "Adaptation",
    "LabelReading",
    "Transcription",
    "parse_label",
    "transcribe",
    "transcribe_line",
]
