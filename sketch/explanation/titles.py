"""What the working calls each part, and the subscript that marks its quantities."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from recognizer.geometry.planar import compute_centroid, to_complex_list
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import compute_part_distance, get_family, get_kind, get_shape, has_option
from sketch.mechanism.parts import Mechanism, Part

MAX_POINT_LABEL_DISTANCE = 4.0  # text heights from a letter to the point that it names
MAX_BODY_LABEL_DISTANCE = 2.5  # text heights from a letter to the outline of the body that it names
MAX_COLUMN_ASPECT = 0.2  # width over height of a set of parts that is numbered downward


class Title(NamedTuple):
    """The lower-case name of a part, such as "block 2" or "rod AB", and its subscript, such as "2"."""

    text: str
    subscript: str


def assign_titles(mechanism: Mechanism) -> dict[int, Title]:
    """Return a title by part id: in the figure's letters, else numbered in reading order within its kind."""
    kinds: dict[str, list[Part]] = defaultdict(list)
    for part in mechanism.parts:
        kind = "motor" if has_option(part, "acts_as", "motor") else get_kind(part).get_title(part).lower()
        kinds[kind].append(part)
    body_kinds = [kind for kind, parts in kinds.items() if get_family(parts[0]) == "body"]
    massive_counts = {
        kind: sum(not has_option(p, "mass", "light") for p in kinds[kind]) for kind in body_kinds
    }
    main_kind = max(
        body_kinds,
        key=lambda kind: (massive_counts[kind] > 1, len(kinds[kind]) > 1, kind == "block"),
        default="",
    )
    titles = {}
    for kind, parts in kinds.items():
        marks = {part.id: _find_written_mark(part, mechanism) for part in _sort_in_reading_order(parts)}
        mark_counts = Counter(marks.values())
        numbers = (str(number) for number in range(1, 2 * len(parts) + 1) if str(number) not in mark_counts)
        for part_id, mark in marks.items():
            if not mark or mark_counts[mark] > 1:
                mark = next(numbers) if len(parts) > 1 else ""
            needs_initial = not mark or (mark.isdigit() and kind in body_kinds and kind != main_kind)
            titles[part_id] = Title(f"{kind} {mark}".strip(), kind[0] * needs_initial + mark)
    return titles


def _sort_in_reading_order(parts: Sequence[Part]) -> list[Part]:
    centres = {part.id: compute_centroid(to_complex_list(part.points)) for part in parts}
    xs, ys = [centre.real for centre in centres.values()], [centre.imag for centre in centres.values()]
    is_column = max(xs) - min(xs) < MAX_COLUMN_ASPECT * (max(ys) - min(ys))
    return sorted(parts, key=lambda p: (0 if is_column else round(centres[p.id].real), centres[p.id].imag))


def _find_written_mark(part: Part, mechanism: Mechanism) -> str:
    """Return the subscript of the mass of `part`, the letters at its ends, or its own letter; else ""."""
    if get_family(part) != "body":
        return ""
    names = [str({**part.assumed, **part.typed}.get("name", ""))]
    names += [label.text for label in mechanism.labels if any(part.id in t.ids for t in label.targets)]
    for name in names:
        if match := re.match(r"(?:[mMW]_(\w)\b|([A-E])$)", name):
            return match[1] or match[2]
    letters = [label for label in mechanism.labels if re.fullmatch("[A-Z]", label.text) and not label.targets]
    if not letters:
        return ""
    if get_shape(part) is PartShape.BAR:
        nearest = [min(letters, key=lambda label: math.dist(label.at, end)) for end in part.points]
        texts = {
            label.text
            for label, end in zip(nearest, part.points, strict=True)
            if math.dist(label.at, end) < MAX_POINT_LABEL_DISTANCE * label.height
        }
        return "".join(sorted(texts)) if len(texts) == 2 else ""
    texts = {
        label.text
        for label in letters
        if compute_part_distance(part, mechanism, label.at) < MAX_BODY_LABEL_DISTANCE * label.height
    }
    return texts.pop() if len(texts) == 1 and get_kind(part).is_compact_body else ""
