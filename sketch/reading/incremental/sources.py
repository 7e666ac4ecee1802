"""Conversion between sources and marks: the user's picks, and the grouping of a region's strokes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from recognizer.geometry import Stroke
from recognizer.geometry.bounding_boxes import compute_bounding_box
from recognizer.geometry.planar import compute_centroid
from recognizer.graph import find_connected_components
from sketch.mechanism.annotations import Label
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Part, Source
from sketch.reading.candidates import PartCandidate
from sketch.reading.incremental.change_detection import LOCKED_CHECKSUM, compute_checksum, get_part_ids
from sketch.reading.interpretation import Interpretation
from sketch.reading.marks import Mark

PROSE = "note"  # the `Source.seen` of writing
PIN_NAME = "pin"


def is_prose(source: Source) -> bool:
    """Return whether `source` was read as writing, or picked as a note."""
    return not source.name and not source.made and (source.seen == PROSE or source.picked)


def compute_ink_centre(strokes: Sequence[Stroke]) -> complex:
    """Return the centre of the bounding box of `strokes`."""
    return compute_centroid(compute_bounding_box(chain(*(stroke.bounding_box for stroke in strokes))))


def create_picks(sources: Sequence[Source], labels: Sequence[Label]) -> list[Mark]:
    """Return a picked mark for each of `sources` that the user classified, or whose label they chose."""
    picked_labels = {label.source: label for label in labels if label.picked}
    picks = []
    ranked: tuple[tuple[str, float], ...]
    for source in (source for source in sources if source.strokes):
        if source.picked and source.seen in KINDS and source.ports:
            ranked = ((source.name or source.seen, 1.0),)
            picks.append(
                Mark("symbol", (), 0.0, source.strokes, source.seen, source.ports, ranked, picked=True)
            )
        elif label := picked_labels.get(source.id):
            ranked = ((label.text, 1.0), *((text, 0.0) for text, _ in label.ranked if text != label.text))
            centre = compute_ink_centre(source.strokes)
            mark = Mark("text", (centre,), label.height / 2, source.strokes, ranked=ranked, picked=True)
            picks.append(replace(mark, angle_rad=label.angle_rad))
        elif source.picked:
            half_height = (
                max((stroke.bounding_box[1] - stroke.bounding_box[0]).imag for stroke in source.strokes) / 2
            )
            centre = compute_ink_centre(source.strokes)
            picks.append(Mark("text", (centre,), max(half_height, 1.0), source.strokes, picked=True))
    return picks


def group_sources(
    previous_sources: Sequence[Source],
    interpretation: Interpretation,
    id_counter: Iterator[int],
) -> list[Source]:
    """Return the strokes of `previous_sources` regrouped: one source for each part's ink, or other mark.

    Marks that share a stroke share a source. A source without new strokes keeps an id of `previous_sources`,
    in which new strokes have negative ids; any other gets one from `id_counter`.
    """
    owners = {stroke: source for source in previous_sources for stroke in source.strokes}
    stroke_lists: list[Sequence[Stroke]] = [candidate.strokes for candidate in interpretation.candidates]
    stroke_lists += [mark.strokes for mark in _list_marks(interpretation)]
    picked_ids = {source.id for source in previous_sources if source.picked}
    pairs = [
        (first, second)
        for strokes in stroke_lists
        for first, second in pairwise(strokes)
        if owners[first] is owners[second] or picked_ids.isdisjoint((owners[first].id, owners[second].id))
    ]
    indices = {stroke: index for index, stroke in enumerate(owners)}
    groups = [
        tuple(sorted(group, key=indices.__getitem__)) for group in find_connected_components(owners, pairs)
    ]
    previous_by_strokes = {frozenset(source.strokes): source for source in previous_sources if source.id >= 0}
    used_ids = {source.id for group in groups if (source := previous_by_strokes.get(frozenset(group)))}
    sources = []
    for strokes in sorted(groups, key=lambda strokes: indices[strokes[0]]):
        source = previous_by_strokes.get(frozenset(strokes))
        if source is None:
            owner_ids = [
                owner_id for owner_id, _ in Counter(owners[stroke].id for stroke in strokes).most_common()
            ]
            reusable_ids = [
                owner_id for owner_id in owner_ids if owner_id not in used_ids and min(owner_ids) >= 0
            ]
            source = Source(reusable_ids[0] if reusable_ids else next(id_counter), strokes, None)
            used_ids.add(source.id)
        sources.append(source)
    return sources


def _list_marks(interpretation: Interpretation) -> list[Mark]:
    part_marks = (mark for candidate in interpretation.candidates for mark in candidate.marks)
    return [*part_marks, *interpretation.figure.marks, *interpretation.figure.annotations]


def describe_sources(sources: list[Source], interpretation: Interpretation) -> list[Source]:
    """Return `sources`, each with the symbol that it was read as, if any."""
    first_marks = {stroke: mark for mark in reversed(_list_marks(interpretation)) for stroke in mark.strokes}
    return [
        source
        if source.picked
        else _describe_source(
            source, [first_marks[stroke] for stroke in source.strokes if stroke in first_marks]
        )
        for source in sources
    ]


def _describe_source(source: Source, marks: list[Mark]) -> Source:
    symbol = next((mark for mark in marks if mark.kind == "symbol"), None)
    if marks and all(mark.kind == "text" for mark in marks):
        return replace(source, ranked=(), seen=PROSE, ports={})
    ranked = symbol.ranked if symbol and symbol.ranked else source.ranked
    return replace(
        source,
        ranked=tuple((name, float(score)) for name, score in ranked),
        seen=symbol.name or None if symbol else None,
        ports={name: (float(x), float(y)) for name, (x, y) in symbol.ports.items()} if symbol else {},
    )


def name_sources(
    sources: list[Source], interpretation: Interpretation, parts: Mapping[PartCandidate, Part]
) -> list[Source]:
    """Return `sources`, each with the name of what it draws and the checksums of its `parts`."""
    source_ids = {stroke: source.id for source in sources for stroke in source.strokes}
    candidates_by_source: dict[int, list[PartCandidate]] = defaultdict(list)
    for candidate in parts:
        for source_id in {source_ids[stroke] for stroke in candidate.strokes}:
            candidates_by_source[source_id].append(candidate)
    pin_source_ids = {source_ids.get(stroke) for pin in interpretation.pin_circles for stroke in pin.strokes}
    named_sources = []
    for source in sources:
        candidates = candidates_by_source[source.id]
        name = (
            _choose_name(source, candidates)
            if candidates
            else PIN_NAME
            if source.id in pin_source_ids
            else None
        )
        checksums = tuple(
            (parts[candidate].id, compute_checksum(parts[candidate])) for candidate in candidates
        )
        named_sources.append(replace(source, name=name, made=checksums))
    return named_sources


def _choose_name(source: Source, candidates: list[PartCandidate]) -> str | None:
    """Return the picked or recognized symbol's name if it describes `candidates`, or else their main kind."""
    if source.picked:
        return source.name
    if source.seen == "cantilever" or any(candidate.kind == source.seen for candidate in candidates):
        return source.ranked[0][0] if source.ranked else source.seen
    return min(candidates, key=lambda candidate: candidate.kind in ("rod", "rope")).kind


def lock_source(source: Source, parts: Sequence[Part]) -> Source:
    """Return `source` with its parts marked as locked.

    A duplicated source still lists its original's parts, so the `parts` that it owns take precedence.
    """
    owned_ids, listed_ids = [part.id for part in parts if part.source == source.id], set(get_part_ids(source))
    checksums = tuple(
        (part_id, LOCKED_CHECKSUM)
        for part_id in owned_ids or [part.id for part in parts if part.id in listed_ids]
    )
    return source if checksums == source.made else replace(source, made=checksums)
