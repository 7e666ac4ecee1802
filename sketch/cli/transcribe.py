"""`mechboard transcribe`: reads each stroke group as one handwritten label."""

import argparse
import json

from recognizer.handwriting import LabelReading, Transcription, transcribe
from sketch.formats.inkml import read_inkml

ALTERNATIVE_COUNT = 2


def run_command(args: argparse.Namespace) -> int:
    """Print the readings of each group in `args.file`, and return the exit status."""
    for group_number, group in enumerate(read_inkml(args.file), 1):
        transcription = transcribe(group.strokes)
        if args.json:
            print(json.dumps(_serialize_transcription(transcription)))
        else:
            readings = transcription.readings[: 1 if transcription.is_accepted else 1 + ALTERNATIVE_COUNT]
            summary = ", or ".join(f"{reading.text} ({reading.confidence:.0%})" for reading in readings)
            print(f"{group_number}: {summary or 'no label'}")
    return 0


def _serialize_transcription(transcription: Transcription) -> dict[str, object]:
    best, *alternatives = transcription.readings or [LabelReading("", confidence=0.0)]
    return {
        **_serialize_reading(best),
        "accepted": transcription.is_accepted,
        "alternatives": [_serialize_reading(reading) for reading in alternatives[:ALTERNATIVE_COUNT]],
    }


def _serialize_reading(reading: LabelReading) -> dict[str, object]:
    return {
        "text": reading.text or None,
        "name": reading.name,
        "number": reading.number,
        "unit": reading.unit or reading.reference,
        "reference": reading.reference,
        "confidence": round(reading.confidence, 4),
    }
