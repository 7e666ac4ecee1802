"""Serialization of stroke groups as an InkML document."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np

from recognizer.atomic_file import open_atomic
from sketch.formats.inkml.contexts import WRITTEN_CONTEXTS, XML_ID
from sketch.formats.inkml.reading import InkGroup
from sketch.formats.sanitization import sanitize_xml_text

INKML_NAMESPACE = "http://www.w3.org/2003/InkML"


def write_inkml(path: Path | str, groups: Iterable[InkGroup]) -> None:
    """Write `groups` to `path` atomically, in page units and milliseconds, rounded to three decimals."""
    groups = list(groups)
    root = Element("ink", xmlns=INKML_NAMESPACE)
    definitions = SubElement(root, "definitions")
    for context_id, channels in WRITTEN_CONTEXTS.items():
        trace_format = SubElement(SubElement(definitions, "context", {XML_ID: context_id}), "traceFormat")
        trace_format.extend(Element("channel", name=channel, type="decimal") for channel in channels)
    colours = sorted({colour for group in groups for colour in group.colours if colour})
    for brush_index, colour in enumerate(colours):
        brush = SubElement(definitions, "brush", {XML_ID: f"brush{brush_index}"})
        SubElement(brush, "brushProperty", name="color", value=colour)
    root.extend(_create_group_element(group, colours) for group in groups)
    indent(root)
    with open_atomic(Path(path)) as file:
        ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def _create_group_element(group: InkGroup, brush_colours: list[str]) -> Element:
    element = Element("traceGroup")
    if group.label:
        SubElement(element, "annotation", type="truth").text = sanitize_xml_text(group.label)
    if group.is_note:
        SubElement(element, "annotation", type="pen").text = "note"
    for stroke, colour in zip(group.strokes, group.colours or [None] * len(group.strokes), strict=True):
        t_ms = stroke.t_ms if stroke.t_ms is not None and np.isfinite(stroke.t_ms).all() else None
        trace = SubElement(element, "trace", contextRef="#untimed" if t_ms is None else "#timed")
        if colour:
            trace.set("brushRef", f"#brush{brush_colours.index(colour)}")
        rows = stroke.xy if t_ms is None else np.column_stack([stroke.xy, t_ms])
        trace.text = ", ".join(" ".join(map(repr, row)) for row in rows.round(3).tolist())
    return element
