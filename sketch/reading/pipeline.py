"""Entry points that update a mechanism after new ink, a corrected classification or an edit."""

from dataclasses import replace
from functools import cache

from recognizer.errors import InputError
from recognizer.geometry import Drawing
from recognizer.library import Library
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism, Source
from sketch.reading.incremental.change_detection import get_part_ids
from sketch.reading.incremental.update import update_regions
from sketch.reading.symbols import builtin_library, read_as

_get_builtin_library = cache(builtin_library)


def read(mechanism: Mechanism, strokes: Drawing, library: Library) -> Mechanism:
    """Return `mechanism` with `strokes`, the ink of one Done, recognized with `library` and interpreted.

    The ink already near `strokes` is regrouped with them. Every stroke is assigned to a source.
    """
    # These sources last only until their region is regrouped, so they use no id from the counter.
    new_sources = [Source(-index, (stroke,), None) for index, stroke in enumerate(dict.fromkeys(strokes), 1)]
    if not new_sources:
        return mechanism
    extended_mechanism = replace(mechanism, sources=(*mechanism.sources, *new_sources))
    return update_regions(extended_mechanism, {source.id for source in new_sources}, library)


def reread(mechanism: Mechanism, source_id: int, name: str | None, library: Library) -> Mechanism:
    """Return `mechanism` with source `source_id` reclassified as the symbol `name`, or as a note for None.

    No later reading changes that classification. Raise InputError if `source_id` is unknown, if `name` is
    not in `library`, or if the ink is only a dot.
    """
    source = next((source for source in mechanism.sources if source.id == source_id), None)
    if source is None:
        raise InputError(f"there is no symbol numbered {source_id} on this page")
    siblings = {sibling.id: sibling for sibling in _find_sibling_sources(mechanism, source)}
    strokes = tuple(stroke for sibling in siblings.values() for stroke in sibling.strokes)
    picked_source = Source(source_id, strokes, name, source.ranked, picked=True, made=source.made)
    if name is not None:
        if name not in library.symbols:
            raise InputError(f"there is no symbol called {name!r}")
        if (match := read_as(library, strokes, name)) is None:
            raise InputError(f"a dot is too little ink to make a {name} of")
        kind = library.symbols[name].stands_for
        if kind in KINDS and {port.name for port in KINDS[kind].ports} <= {*match.ports, "edge"}:
            ports = {port_name: (float(x), float(y)) for port_name, (x, y) in match.ports.items()}
            picked_source = replace(picked_source, seen=kind, ports=ports)
    sources = tuple(
        picked_source if other_source is source else other_source
        for other_source in mechanism.sources
        if other_source is source or other_source.id not in siblings
    )
    parts = tuple(
        replace(part, source=source_id) if part.source in siblings else part for part in mechanism.parts
    )
    return update_regions(replace(mechanism, sources=sources, parts=parts), {source_id}, library)


def settle(mechanism: Mechanism, library: Library | None = None) -> Mechanism:
    """Return `mechanism` with its joints, assumptions and labelled values updated after an edit.

    `library` is the one that read it; None selects the built-in symbols.
    """
    return update_regions(mechanism, set(), library or _get_builtin_library())


def _find_sibling_sources(mechanism: Mechanism, source: Source) -> list[Source]:
    """Return `source` and the sources that produced exactly the same parts, such as a box's other edges."""
    part_ids = set(get_part_ids(source))
    return [
        other
        for other in mechanism.sources
        if other is source or (part_ids and set(get_part_ids(other)) == part_ids)
    ]
