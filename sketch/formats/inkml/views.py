"""Resolves `traceGroup` and `traceView` elements to ranges of trace points (W3C InkML, section 3.3)."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from recognizer.errors import InputError
from sketch.formats.inkml.contexts import ContextResolver
from sketch.lesson import limits
from sketch.lesson.limits import check_limit

INK_TAGS = ("trace", "traceGroup", "traceView")
MAX_NODES_PER_STROKE = 5  # bounds the expansion of views of views


class TraceRange(NamedTuple):
    """The points of `trace` with indices from `start` up to, but excluding, `stop`."""

    trace: Element
    start: int = 0
    stop: int = sys.maxsize


type InkTree = TraceRange | list[InkTree]


def list_groups(root: Element, contexts: ContextResolver) -> list[tuple[Element, list[TraceRange]]]:
    """Return each group of the document `root` as the element that annotates it and its own trace ranges.

    The last entry contains the points that are in no group. `contexts` resolves references.
    """
    resolver = _ViewResolver(root, contexts)
    groups, ungrouped_ranges = [], []
    for child in root:
        if child.tag == "traceGroup":
            groups += [(group, resolver.list_own_ranges(group)) for group in child.iter("traceGroup")]
        elif child.tag == "traceView" and isinstance(resolver.resolve_element(child), list):
            target = contexts.resolve_reference(child, "traceDataRef")
            annotated_element = child if target is None or child.find("annotation") is not None else target
            groups.append((annotated_element, resolver.list_ranges(child)))
        elif child.tag in INK_TAGS:
            ungrouped_ranges += resolver.list_ranges(child)
    check_limit(sum(len(ranges) for _, ranges in groups), limits.MAX_STROKES, "strokes")
    covered_intervals = defaultdict(list)
    for _, ranges in groups:
        for entry in ranges:
            covered_intervals[entry.trace].append((entry.start, entry.stop))
    # The root's annotations apply to the ungrouped traces only if no group has any.
    annotated_element = Element("traceGroup") if covered_intervals else root
    remainder = []
    for entry in dict.fromkeys(ungrouped_ranges):
        uncovered_ranges = list(_subtract_intervals(entry, covered_intervals[entry.trace]))
        covered_intervals[entry.trace] += [(section.start, section.stop) for section in uncovered_ranges]
        remainder += uncovered_ranges
    return [*groups, (annotated_element, remainder)]


class _ViewResolver:
    def __init__(self, root: Element, contexts: ContextResolver) -> None:
        self._contexts = contexts
        self._node_count = 0
        self._grouped_traces = set(root.iterfind("traceGroup//trace"))

    def list_own_ranges(self, group: Element) -> list[TraceRange]:
        """Return the ranges of the traces and views directly in `group`."""
        children = [child for child in group if child.tag in ("trace", "traceView")]
        return [entry for child in children for entry in self.list_ranges(child)]

    def list_ranges(self, element: Element) -> list[TraceRange]:
        """Return the ranges of `element`. A view of a group omits traces that a displayed group contains."""
        tree = self.resolve_element(element)
        if isinstance(tree, TraceRange):
            return [tree]
        return [entry for entry in _flatten_tree(tree) if entry.trace not in self._grouped_traces]

    def resolve_element(self, element: Element, depth: int = 0) -> InkTree:
        """Return the ink of a trace, group or view, with the views in it expanded."""
        self._node_count += 1
        check_limit(depth, limits.MAX_NESTING, "references in a chain")
        check_limit(self._node_count / MAX_NODES_PER_STROKE, limits.MAX_STROKES, "strokes")
        if element.tag == "trace":
            return TraceRange(element)
        target = self._contexts.resolve_reference(element, "traceDataRef")
        if target is None:
            return [self.resolve_element(child, depth + 1) for child in element if child.tag in INK_TAGS]
        tree = self.resolve_element(target, depth + 1)
        return _slice_tree(tree, _parse_index_path(element, "from"), _parse_index_path(element, "to"))


def _parse_index_path(view: Element, attribute: str) -> list[int]:
    text = view.get(attribute, "").strip()
    if text and not re.fullmatch(r"[1-9][0-9]{0,9}(:[1-9][0-9]{0,9})*", text):
        raise InputError(
            f"a traceView has {attribute} {text[:40]!r}, which is not indices from 1 such as 2:1"
        )
    return [int(index) for index in text.split(":") if index]


def _slice_tree(tree: InkTree, first: list[int], last: list[int]) -> InkTree:
    """Return `tree` between the inclusive, 1-based index paths `first` and `last`; empty means no bound."""
    start, stop = first[0] - 1 if first else 0, last[0] if last else sys.maxsize
    if isinstance(tree, TraceRange):
        return TraceRange(tree.trace, tree.start + start, min(tree.stop, tree.start + stop))
    return [
        _slice_tree(child, first[1:] if index == start else [], last[1:] if index == stop - 1 else [])
        for index, child in enumerate(tree[start:stop], start)
    ]


def _flatten_tree(tree: InkTree) -> Iterator[TraceRange]:
    if isinstance(tree, TraceRange):
        yield tree
    else:
        for child in tree:
            yield from _flatten_tree(child)


def _subtract_intervals(entry: TraceRange, intervals: list[tuple[int, int]]) -> Iterator[TraceRange]:
    start = entry.start
    for interval_start, interval_stop in [*sorted(intervals), (entry.stop, entry.stop)]:
        if start < (stop := min(interval_start, entry.stop)):
            yield TraceRange(entry.trace, start, stop)
        start = max(start, interval_stop)
