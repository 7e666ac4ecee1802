"""The intensities of a tapered load that is divided among several bars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from recognizer.geometry.planar import to_complex
from sketch.mechanism.kinds import has_option
from sketch.mechanism.kinds.load import INTENSITY, START_INTENSITY
from sketch.mechanism.kinds.load import KIND as LOAD
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.marks import Mark


def sort_load_sections(sections: Sequence[Part]) -> list[Part]:
    """Return the `sections` of one distributed load, from its start to its end."""
    direction = to_complex(sections[0].points[1]) - to_complex(sections[0].points[0])
    return sorted(sections, key=lambda section: (to_complex(section.points[0]) / direction).real)


def interpolate_load_sections(mechanism: Mechanism, part_ids: Mapping[Mark, Sequence[int]]) -> Mechanism:
    """Return `mechanism` with each tapered load linear across the sections that `part_ids` gives its mark."""
    for ids in part_ids.values():
        parts = [mechanism.parts_by_id[part_id] for part_id in ids]
        if len(parts) < 2 or not all(has_option(part, "spread", "tapered") for part in parts):
            continue
        sections = sort_load_sections(parts)
        start, end = to_complex(sections[0].points[0]), to_complex(sections[-1].points[1])
        first, last = (
            LOAD.get_number(sections[0], START_INTENSITY.key),
            LOAD.get_number(sections[-1], INTENSITY.key),
        )
        for section in sections:
            intensities = {
                quantity.key: first + (last - first) * ((to_complex(point) - start) / (end - start)).real
                for quantity, point in zip((START_INTENSITY, INTENSITY), section.points, strict=False)
            }
            mechanism = mechanism.with_parts(replace(section, assumed={**section.assumed, **intensities}))
    return mechanism
