"""Parsing of an InkML document into stroke groups."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.formats.inkml.contexts import WRITTEN_CONTEXTS, XML_ID, Context, ContextResolver
from sketch.formats.inkml.traces import decode_trace
from sketch.formats.inkml.views import TraceRange, list_groups
from sketch.lesson import limits
from sketch.lesson.limits import check_limit, read_bounded_file
from sketch.lesson.paths import add_path_to_errors

MAX_TIME_MS = 1e20  # a stroke with a greater time is read as untimed, since its differences could overflow
MAX_ELEMENT_COUNT = 5 * limits.MAX_STROKES


@dataclass(frozen=True)
class InkGroup:
    """The strokes of one `traceGroup`, with its annotations and brush colours."""

    strokes: tuple[Stroke, ...]
    label: str | None = None  # its `truth` annotation
    colours: tuple[str | None, ...] = ()  # a brush colour such as "#ED1C24" per stroke, or empty
    is_note: bool = False  # written with the plain pen or a highlighter, and excluded from recognition
    # The file states no unit and Mechboard did not write it, so its coordinates may be a device's.
    has_arbitrary_scale: bool = False


def read_inkml(path: Path | str) -> list[InkGroup]:
    """Return the stroke groups of the InkML file `path`, in page units and milliseconds.

    The groups are in document order, followed by one group of ungrouped traces and one of highlighter
    strokes. Raises InputError if the file is malformed.
    """
    with add_path_to_errors(Path(path)):
        return _DocumentReader(_parse_document(read_bounded_file(Path(path)))).read_groups()


def _parse_document(data: bytes) -> Element:
    """Return the `ink` element of the XML in `data`, with namespaces removed from all tags."""
    # Count in the raw bytes, so that an oversized document is rejected before it is parsed.
    check_limit(data.count(b"<") - data.count(b"</"), MAX_ELEMENT_COUNT, "XML elements")
    check_limit(data.count(b","), limits.MAX_POINTS, "points")
    depth = 0
    try:
        for event, element in iterparse(BytesIO(data.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            element.tag = element.tag.rpartition("}")[2]
            check_limit(depth, limits.MAX_NESTING, "levels of nesting")
    except (ParseError, LookupError) as error:
        raise InputError(f"it is not well-formed XML ({error})") from error
    except DefusedXmlException as error:
        raise InputError("it declares XML entities, which are never expanded") from error
    except InputError:
        raise
    except ValueError as error:  # expat supports only UTF-8, UTF-16 and single-byte encodings
        raise InputError(f"its declared encoding is not supported ({error}); save it as UTF-8") from error
    root = next(element.iter("ink"), None)
    if root is None:
        raise InputError(f"it is not InkML: it has <{element.tag[:40]}> in place of <ink>")
    return root


@dataclass
class _StrokeBuilder:
    """The sections of one stroke, which may be continued over several traces."""

    colour: str | None
    sections: list[Stroke]

    def build_stroke(self) -> Stroke:
        if len(self.sections) == 1:
            return self.sections[0]
        times = [section.t_ms for section in self.sections if section.t_ms is not None]
        t_ms = np.concatenate(times) if len(times) == len(self.sections) else None
        return Stroke(np.vstack([section.xy for section in self.sections]), t_ms)


class _DocumentReader:
    def __init__(self, root: Element) -> None:
        check_limit(sum(1 for _ in root.iter("trace")), limits.MAX_STROKES, "strokes")
        self._root = root
        self._contexts = ContextResolver(root)
        self._context_by_trace = dict(
            self._contexts.iterate_trace_contexts(root, Context())
        )  # in document order
        self._point_count = 0
        self._last_builder: _StrokeBuilder | None = None
        self._builder_by_trace: dict[Element, _StrokeBuilder] = {}

    def read_groups(self) -> list[InkGroup]:
        """Return the document's non-empty groups, in the order that `read_inkml` describes."""
        unbuilt_groups: list[tuple[list[_StrokeBuilder], str | None, bool]] = []
        highlighter_ranges: list[TraceRange] = []
        for element, ranges in list_groups(self._root, self._contexts):
            label = element.findtext("annotation[@type='truth']", "").strip() or None
            is_note = element.findtext("annotation[@type='pen']", "").strip() == "note"
            ranges = [entry for entry in ranges if entry.trace in self._context_by_trace]
            pen_ranges = [entry for entry in ranges if not self._is_highlighter(entry)]
            highlighter_ranges += filter(self._is_highlighter, ranges)
            unbuilt_groups.append((self._read_strokes(pen_ranges), label, is_note))
        unbuilt_groups.append((self._read_strokes(highlighter_ranges), None, True))
        groups = []
        context_ids = {context.get(XML_ID) for context in self._root.iterfind("definitions/context")}
        has_arbitrary_scale = context_ids != set(WRITTEN_CONTEXTS) and not any(
            context.has_length_unit for context in self._context_by_trace.values()
        )
        # Build the strokes last, since a later group may continue one.
        for builders, label, is_note in unbuilt_groups:
            strokes = tuple(builder.build_stroke() for builder in builders)
            colours = tuple(builder.colour for builder in builders)
            groups.append(
                InkGroup(strokes, label, colours if any(colours) else (), is_note, has_arbitrary_scale)
            )
        return [group for group in groups if group.strokes]

    def _is_highlighter(self, trace_range: TraceRange) -> bool:
        return self._context_by_trace[trace_range.trace].is_highlighter

    def _read_strokes(self, ranges: list[TraceRange]) -> list[_StrokeBuilder]:
        """Return the strokes that begin in `ranges`. A continuation extends its prior trace's stroke."""
        builders, self._last_builder = [], None
        for trace_range in ranges:
            trace = trace_range.trace
            try:
                section = self._decode_range(trace_range)
                builder = self._find_continued_stroke(trace) if trace_range.start == 0 else None
            except InputError as error:
                trace_number = list(self._context_by_trace).index(trace) + 1
                raise InputError(f"in trace {trace_number}, {error}") from error
            if builder is None and section is not None:
                builder = _StrokeBuilder(self._context_by_trace[trace].colour, [])
                builders.append(builder)
            if builder is not None:
                builder.sections += [] if section is None else [section]
                self._last_builder = self._builder_by_trace[trace] = builder
        return builders

    def _find_continued_stroke(self, trace: Element) -> _StrokeBuilder | None:
        if trace.get("continuation") not in ("middle", "end"):
            return None
        prior_trace = self._contexts.resolve_reference(trace, "priorRef")
        return self._last_builder if prior_trace is None else self._builder_by_trace.pop(prior_trace, None)

    def _decode_range(self, trace_range: TraceRange) -> Stroke | None:
        trace, context = trace_range.trace, self._context_by_trace[trace_range.trace]
        if trace.get("type") == "penUp":
            return None
        values = decode_trace(
            trace.text or "",
            len(context.channel_names),
            context.optional_channel_count,
            max(context.get_xy_indices()) + 1,
        )
        self._point_count += len(values)  # views can show one trace many times
        check_limit(self._point_count, limits.MAX_POINTS, "points")
        values = values[trace_range.start : trace_range.stop]
        if not len(values):
            return None
        with np.errstate(over="ignore", invalid="ignore"):  # the results are checked below
            xy, t_ms = context.compute_points(values), context.compute_times_ms(values)
            if t_ms is not None:
                t_ms = t_ms + self._contexts.compute_time_origin_ms(trace, context)
        stroke = Stroke(xy, t_ms if t_ms is not None and np.abs(t_ms).max() < MAX_TIME_MS else None)
        check_limit(np.abs(stroke.xy).max(), limits.MAX_COORDINATE, "page units in a coordinate")
        return stroke
