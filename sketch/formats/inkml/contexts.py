"""The context of an InkML trace: its channels, their units and transform, its brush and its timestamp."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

import numpy as np

from recognizer.errors import InputError
from recognizer.geometry import Floats
from sketch.lesson.limits import MAX_NESTING, check_limit

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
WRITTEN_CONTEXTS = {"timed": "XYT", "untimed": "XY"}  # the ids and channels in a file that Mechboard writes

UNITS_PER_INCH = 144.0  # a widescreen slide, 13⅓ inches across, fills the page
_LENGTH_UNITS_PER_INCH = {"in": 1, "m": 0.0254, "cm": 2.54, "mm": 25.4, "himetric": 2540, "pt": 72, "pc": 6}
_MS_PER_TIME_UNIT = {"s": 1000.0, "ms": 1.0, "us": 0.001}
_MAX_UNDECLARED_CHANNEL_COUNT = 64  # files that declare no format often append time or pressure
_COLOUR_PATTERN = re.compile("#[0-9a-fA-F]{6}")
_BRUSH_PROPERTIES = ("color", "rasterOp", "tip", "transparency")
_CONTEXT_CHILD_TAGS = (
    "context",
    "inkSource",
    "traceFormat",
    "canvas",
    "canvasTransform",
    "brush",
    "timestamp",
)

# One row for X and one for Y, each with a coefficient per channel and then a translation.
type AffineMatrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Context:
    """The declarations that determine how the channel values of a trace are interpreted."""

    channel_names: tuple[str, ...] = ("X", "Y")
    scales: tuple[float, ...] = (1.0, 1.0)  # to page units and milliseconds
    optional_channel_count: int = _MAX_UNDECLARED_CHANNEL_COUNT
    canvas_transform: AffineMatrix | None = None
    canvas_scales: tuple[float, ...] | None = None  # of X and Y, where the canvas has units of its own
    brush: tuple[tuple[str, str], ...] = ()  # the names and values of its properties
    timestamp: Element | None = None  # the origin of a trace's `timeOffset`
    time_channel: Element | None = None  # its `respectTo` may name the origin of the T values

    @property
    def colour(self) -> str | None:
        """The brush colour as "#RRGGBB", or None if it is absent or malformed."""
        colour = dict(self.brush).get("color", "")
        return colour if _COLOUR_PATTERN.fullmatch(colour) else None

    @property
    def has_length_unit(self) -> bool:
        """Whether X and Y are converted to page units from a unit that the file states."""
        return self.canvas_scales not in (None, (1.0, 1.0)) or any(
            name in ("X", "Y") and scale != 1
            for name, scale in zip(self.channel_names, self.scales, strict=True)
        )

    @property
    def is_highlighter(self) -> bool:
        """Whether the brush is a highlighter: a mask pen, or a translucent rectangular tip."""
        brush = dict(self.brush)
        is_translucent_chisel = brush.get("tip") == "rectangle" and brush.get("transparency", "0") != "0"
        return is_translucent_chisel or brush.get("rasterOp") == "maskPen"

    def compute_points(self, values: Floats) -> Floats:
        """Return the points in page units for `values`, which has one row of channel values per point."""
        xy_indices = self.get_xy_indices()
        scales = np.take(self.scales, xy_indices)
        if self.canvas_transform is None:
            return values[:, xy_indices] * scales
        coefficients, translation = np.hsplit(np.array(self.canvas_transform), [-1])
        if coefficients.shape[1] not in (2, len(self.channel_names)):
            raise InputError(
                f"the canvas transform has {coefficients.shape[1]} coefficients per row, but there are "
                f"{len(self.channel_names)} channels"
            )
        input_values = values if coefficients.shape[1] == len(self.channel_names) else values[:, xy_indices]
        return (input_values @ coefficients.T + translation.T) * (self.canvas_scales or scales)

    def compute_times_ms(self, values: Floats) -> Floats | None:
        """Return the time in ms of each row of `values`, or None if the T channel is absent or not finite."""
        if "T" not in self.channel_names:
            return None
        column = self.channel_names.index("T")
        return values[:, column] * self.scales[column] if np.isfinite(values[:, column]).all() else None

    def get_xy_indices(self) -> list[int]:
        """Return the indices of the X and Y channels. Raises InputError if either is missing."""
        if not {"X", "Y"} <= set(self.channel_names):
            raise InputError("the format has no X and Y channels")
        return [self.channel_names.index("X"), self.channel_names.index("Y")]


class ContextResolver:
    """Resolves the references of the document `root` to contexts, formats, transforms and brushes."""

    def __init__(self, root: Element) -> None:
        entries = ((element.get(XML_ID) or element.get("id"), element) for element in root.iter())
        self._elements_by_id = {element_id: element for element_id, element in entries if element_id}
        self._first_timestamp = next(root.iter("timestamp"), None)
        self._context_cache: dict[tuple[Element, Context], Context] = {}

    def resolve_reference(self, element: Element, attribute: str) -> Element | None:
        """Return the element that `attribute` of `element` refers to, or None for a default."""
        target_id = element.get(attribute, "").removeprefix("#")
        if target_id in self._elements_by_id:
            return self._elements_by_id[target_id]
        if target_id and not target_id.startswith("Default"):
            raise InputError(f"its {attribute} {target_id[:40]!r} refers to nothing in the file")
        return None

    def iterate_trace_contexts(self, parent: Element, context: Context) -> Iterator[tuple[Element, Context]]:
        """Yield each trace under `parent` with its context, starting from the inherited `context`.

        A context element among the traces applies to all the following siblings.
        """
        for child in parent:
            if child.tag == "trace":
                yield child, self._resolve_context(child, context)
            elif child.tag in ("traceGroup", "definitions"):
                yield from self.iterate_trace_contexts(child, self._resolve_context(child, context))
            elif child.tag in ("context", "traceFormat", "inkSource") and parent.tag != "definitions":
                context = self._resolve_context(child, context)

    def compute_time_origin_ms(self, trace: Element, context: Context) -> float:
        """Return the time from which the T values of `trace` count, in ms since the first timestamp."""
        timestamp = (
            None
            if context.time_channel is None
            else self.resolve_reference(context.time_channel, "respectTo")
        )
        offset_ms = 0.0
        if timestamp is None:
            timestamp, offset_ms = context.timestamp, parse_number_attribute(trace, "timeOffset")
        if timestamp is None:
            return offset_ms
        return (
            self._resolve_timestamp_ms(timestamp)
            - self._resolve_timestamp_ms(self._first_timestamp)
            + offset_ms
        )

    def _resolve_timestamp_ms(self, timestamp: Element | None, depth: int = 0) -> float:
        check_limit(depth, MAX_NESTING, "references in a chain")
        if timestamp is None:
            return 0.0
        if "time" in timestamp.attrib:
            time_ms = parse_number_attribute(timestamp, "time")
        elif "timeString" in timestamp.attrib:
            time_ms = _parse_date_ms(timestamp.attrib["timeString"])
        else:
            time_ms = self._resolve_timestamp_ms(self.resolve_reference(timestamp, "timestampRef"), depth + 1)
        return time_ms + parse_number_attribute(timestamp, "timeOffset")

    def _resolve_context(self, element: Element, context: Context, depth: int = 0) -> Context:
        """Return `context` updated by the dependencies of `element`, and then by `element` itself."""
        check_limit(depth, MAX_NESTING, "references in a chain")
        key = (element, context)
        if key not in self._context_cache:
            if element.get("contextRef") == "#DefaultContext":
                context = Context()
            if element.tag == "timestamp":
                return replace(context, timestamp=element)
            if element.tag == "brush" or element.get("brushRef") == "#DefaultBrush":
                context = replace(context, brush=())
            for dependency in self._iterate_dependencies(element):
                context = self._resolve_context(dependency, context, depth + 1)
            self._context_cache[key] = _apply_element(element, context)
        return self._context_cache[key]

    def _iterate_dependencies(self, element: Element) -> Iterator[Element]:
        for tag in _CONTEXT_CHILD_TAGS:
            if (target := self.resolve_reference(element, tag + "Ref")) is not None:
                yield target
            if element.tag == "context":
                yield from element.findall(tag)


def _apply_element(element: Element, context: Context) -> Context:
    """Return `context` updated by the declarations of `element`, ignoring its references."""
    trace_format = element.find("traceFormat")
    match element.tag:
        case "traceFormat":
            return _apply_trace_format(context, element, None)
        case "inkSource" if trace_format is not None:
            return _apply_trace_format(context, trace_format, element)
        case "canvas" if trace_format is not None:
            canvas = _apply_trace_format(context, trace_format, None)
            return replace(
                context, canvas_scales=tuple(canvas.scales[axis] for axis in canvas.get_xy_indices())
            )
        case "canvasTransform":
            return replace(context, canvas_transform=_parse_affine_matrix(element.find("mapping")))
        case "brush":
            values = {child.get("name"): child.get("value", "") for child in element.findall("brushProperty")}
            brush = dict(context.brush) | {name: values[name] for name in _BRUSH_PROPERTIES if name in values}
            return replace(context, brush=tuple(brush.items()))
    return context


def _parse_date_ms(text: str) -> float:
    try:
        date = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"the timeString {text[:40]!r} is not a date and time") from None
    return 1000 * date.replace(tzinfo=date.tzinfo or UTC).timestamp()


def _parse_affine_matrix(mapping: Element | None) -> AffineMatrix | None:
    if mapping is None or mapping.get("type", "unknown") in ("identity", "unknown"):
        return None
    try:
        rows = mapping.findtext("affine", "").split(",")[:2]
        x_row, y_row = (tuple(map(float, row.split())) for row in rows)
    except ValueError:
        x_row = y_row = ()
    if not x_row or len(x_row) != len(y_row):
        raise InputError("its canvas transform is not an affine matrix, the only supported mapping")
    return x_row, y_row


def _apply_trace_format(context: Context, trace_format: Element, ink_source: Element | None) -> Context:
    channels = trace_format.findall("channel")
    names = tuple(channel.get("name", "").upper() for channel in channels)
    scales = tuple(_compute_channel_scale(channel, ink_source) for channel in channels)
    optional_channel_count = len(trace_format.findall("intermittentChannels/channel"))
    time_channel = dict(zip(names, channels, strict=True)).get("T")
    return replace(
        context,
        channel_names=names,
        scales=scales,
        optional_channel_count=optional_channel_count,
        time_channel=time_channel,
    )


def _compute_channel_scale(channel: Element, ink_source: Element | None) -> float:
    name, units = channel.get("name", "").upper(), channel.get("units", "")
    if name not in ("X", "Y", "T"):
        return 1.0
    counts_per_unit = 1.0
    if ink_source is not None and channel.get("type") == "integer":
        counts_per_unit, units = _parse_resolution(name, ink_source) or (counts_per_unit, units)
    if name == "T":
        return _MS_PER_TIME_UNIT.get(units, 1.0) / counts_per_unit
    sign = -1.0 if channel.get("orientation") == "-ve" else 1.0
    return sign * (
        UNITS_PER_INCH / _LENGTH_UNITS_PER_INCH[units] / counts_per_unit
        if units in _LENGTH_UNITS_PER_INCH
        else 1.0
    )


def _parse_resolution(channel_name: str, ink_source: Element) -> tuple[float, str] | None:
    """Return the counts per unit of `channel_name` and that unit, or None if `ink_source` has none.

    A resolution is written either as counts per unit (100 in `1/mm`) or as one count's size (0.01 in `mm`).
    """
    resolution = ink_source.find(f".//channelProperty[@channel='{channel_name}'][@name='resolution']")
    known_units = _MS_PER_TIME_UNIT if channel_name == "T" else _LENGTH_UNITS_PER_INCH
    if resolution is None or (units := resolution.get("units", "").removeprefix("1/")) not in known_units:
        return None
    if channel_name != "T" and ink_source.get(XML_ID, "").startswith("inkSrc"):
        # Microsoft's programs declare the digitizer's resolution, but always write units of 0.01 mm.
        return 1.0, "himetric"
    value = parse_number_attribute(resolution, "value")
    if not 0 < value < math.inf:
        return None
    return (value if resolution.get("units", "").startswith("1/") else 1 / value), units


def parse_number_attribute(element: Element, attribute: str) -> float:
    """Return the number in `attribute` of `element`, or 0 if it is absent."""
    text = element.get(attribute, "0")
    try:
        return float(text)
    except ValueError:
        raise InputError(f"the {attribute} {text[:40]!r} of a <{element.tag}> is not a number") from None
