"""The route of a rope or belt: the wheels that it wraps now, and the spans between them."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise

from recognizer.errors import InputError
from sketch.physics.model import Belt, Rim, Rope, Wrap
from sketch.physics.results import RouteState
from sketch.physics.system.constraints import (
    Array,
    BodyFrame,
    ConstraintRow,
    DistanceRow,
    UnilateralConstraint,
    compute_body_frames,
)
from sketch.physics.system.elements.capstans import MAX_WRAP_DRIFT_RAD, Capstan, build_span_constraint
from sketch.physics.system.elements.ropes import build_span, build_span_stops, get_signed_radius
from sketch.physics.system.reference import ReferenceConfiguration

Frames = Mapping[int, BodyFrame]  # by body index
RouteMargin = Callable[[Frames], float]  # positive while a route is valid

# In radians of wrap and in radii of overlap. An event is detected at this depth, and resolved from half.
ROUTE_TOLERANCE = 1e-7
MIN_INITIAL_WRAP_RAD = 1e-3  # a rope that starts with less passes right round its wheel


class RopeRoute:
    """The current `spans` and `stops` of `element`, starting in the configuration `reference`.

    Span i runs from waypoint i to waypoint i + 1. A rope's ends are waypoints of zero radius, and a belt's
    last waypoint is its first.
    """

    stops: list[UnilateralConstraint]
    span_constraints: list[UnilateralConstraint]  # of the spans whose ends are on different bodies

    def __init__(self, element: Rope | Belt, reference: ReferenceConfiguration) -> None:
        self.id, self._reference, self.is_closed = element.id, reference, isinstance(element, Belt)
        if isinstance(element, Belt):
            self._waypoints, self._slack_m, pegs = [*element.wraps, element.wraps[0]], 0.0, []
        else:
            start, end = (Wrap(anchor.body, anchor.at, 0.0, True) for anchor in (element.start, element.end))
            self._waypoints, self._slack_m = [start, *element.wraps, end], element.slack_m
            pegs = list(element.pegs)
        self._friction_by_peg = (
            {peg.body: peg for peg in element.frictions} if isinstance(element, Rope) else {}
        )
        self._rims = list(dict.fromkeys([*map(_to_rim, element.wraps), *pegs]))
        body_ids = [waypoint.body for waypoint in self._waypoints] + [peg.body for peg in pegs]
        self._body_indices = {reference.index_by_id[body_id] for body_id in body_ids}
        for first, second in pairwise(self._waypoints):
            if math.dist(first.centre, second.centre) <= abs(
                get_signed_radius(second) - get_signed_radius(first)
            ):
                name = f"{type(element).__name__} {self.id!r}"
                raise InputError(f"{name} has no free length between two of its ends and wheels.")
        frames = {index: (reference.centres[index], 1 + 0j, 0.0, 0j, 0.0) for index in self._body_indices}
        self.spans = [build_span(self.id, *pair, reference) for pair in pairwise(self._waypoints)]
        heading_rad = 0.0
        for span, waypoint in zip(self.spans, self._waypoints, strict=False):
            # Each initial wrap is between `MIN_INITIAL_WRAP_RAD` and one turn more.
            heading_rad += (math.pi + MIN_INITIAL_WRAP_RAD) * (1 if waypoint.counter_clockwise else -1)
            self._initialize_span(span, frames, heading_rad, self._slack_m / len(self.spans))
            heading_rad = span.heading
        self._index_route(frames)
        self.update_wraps(frames)

    @property
    def can_change(self) -> bool:
        """Whether the rope has a wheel that it can leave or meet, or a rough peg."""
        return bool(self._leavable_indices or self._unwrapped_rims or self._capstans)

    @property
    def end_wraps(self) -> list[Wrap | None]:
        """The wrap at the end of each span; None at the end of a rope."""
        return [*self._waypoints[1:-1], self._waypoints[-1] if self.is_closed else None]

    @property
    def state(self) -> RouteState:
        """The state that `restore_state` accepts."""
        span_slack_m = self._slack_m / len(self.spans)
        return RouteState(
            tuple(self._waypoints[1:-1]),
            tuple(span.heading for span in self.spans),
            tuple(span.offset - span_slack_m for span in self.spans),
        )

    def restore_state(self, state: RouteState, frames: Frames) -> None:
        """Adopt `state`, which was recorded with the bodies at `frames`."""
        has_changed = list(state.wraps) != self._waypoints[1:-1]
        if has_changed:
            self._waypoints[1:-1] = state.wraps
            self.spans = [build_span(self.id, *pair, self._reference) for pair in pairwise(self._waypoints)]
        for span, heading_rad, offset_m in zip(self.spans, state.headings_rad, state.offsets_m, strict=True):
            span.heading, span.offset = heading_rad, offset_m + self._slack_m / len(self.spans)
        if has_changed or self._capstans:
            self._index_route(frames)

    def compute_frames(self, q: Array) -> Frames:
        """Return the frames, at the coordinates `q`, of the bodies that the route can touch."""
        return compute_body_frames(q, q, self._body_indices)

    def update_headings(self, frames: Frames) -> None:
        """Unwrap the heading of each free span at `frames`, so that a rope can wind beyond π."""
        for span in self._free_spans:
            span.heading = _compute_heading(span, frames)

    def needs_change(self, frames: Frames) -> bool:
        """Return whether the rope must leave or meet a wheel at `frames`, or update its friction."""
        return self._find_change(frames) is not None or self._has_wrap_drifted(frames)

    def update_wraps(self, frames: Frames) -> bool:
        """Update the headings, and leave and meet wheels as `frames` requires. Return whether any changed."""
        self.update_headings(frames)
        for change_count in range(2 * len(self._rims)):
            if (change := self._find_change(frames)) is None:
                if has_drifted := self._has_wrap_drifted(frames):
                    self._build_span_constraints(frames)
                return change_count > 0 or has_drifted
            self._replace_spans(*change, frames)
        return bool(self._rims)

    def find_violated_margins(self, previous_frames: Frames, frames: Frames) -> list[RouteMargin]:
        """Return the margins that are negative at `frames`, for a motion from `previous_frames`."""
        functions: list[RouteMargin] = [
            partial(self._compute_wrap_margin, index) for index in self._leavable_indices
        ]
        functions += [partial(self._compute_drift_margin, index) for index in self._capstans]
        for span in self._free_spans:
            for rim in self._unwrapped_rims:
                side = math.copysign(1.0, self._locate_rim(span, rim, previous_frames)[0].imag)
                functions.append(partial(self._compute_clearance_margin, span, rim, side))
        return [function for function in functions if function(frames) < 0]

    def _compute_wrap_margin(self, index: int, frames: Frames) -> float:
        """Return the angle wrapped on the waypoint `index`, plus the tolerance."""
        turn_rad = _compute_heading(self.spans[index], frames) - _compute_heading(
            self.spans[index - 1], frames
        )
        return (turn_rad if self._waypoints[index].counter_clockwise else -turn_rad) + ROUTE_TOLERANCE

    def _compute_drift_margin(self, index: int, frames: Frames) -> float:
        """Return the angle by which the wrap of the capstan `index` may still change."""
        return MAX_WRAP_DRIFT_RAD - abs(
            self._compute_wrap_margin(index, frames) - self._capstans[index].wrap_rad
        )

    def _has_wrap_drifted(self, frames: Frames) -> bool:
        return any(
            self._compute_drift_margin(index, frames) < MAX_WRAP_DRIFT_RAD / 2 for index in self._capstans
        )

    def _compute_clearance_margin(self, span: DistanceRow, rim: Rim, side: float, frames: Frames) -> float:
        """Return the gap in radii from the line of `span` to `rim`, plus the tolerance. `side` 1 is left."""
        return side * self._locate_rim(span, rim, frames)[0].imag / rim.radius_m - 1 + ROUTE_TOLERANCE

    def _locate_rim(self, span: DistanceRow, rim: Rim, frames: Frames) -> tuple[complex, float]:
        """Return the centre of `rim` in axes along `span` from its start, and the length of `span`."""
        start_frame = frames[span.body_a]
        length_m, direction = span.compute_tangent(start_frame, frames[span.body_b])
        body_index, arm = self._reference.get_attachment(rim.body, rim.centre)
        offset = (
            frames[body_index][0] + arm * frames[body_index][1] - start_frame[0] - span.arm_a * start_frame[1]
        )
        return offset * direction.conjugate() - span.force_offset_a, length_m

    def _find_change(self, frames: Frames) -> tuple[int, int, list[Wrap]] | None:
        """Return the indices of two waypoints and the wraps that belong between them, or None if valid."""
        for index in self._leavable_indices:
            if self._compute_wrap_margin(index, frames) < ROUTE_TOLERANCE / 2:
                return index - 1, index + 1, []
        for index, span in enumerate(self.spans):
            for rim in self._unwrapped_rims if span.body_a != span.body_b else ():
                centre, length_m = self._locate_rim(span, rim, frames)
                if (
                    abs(centre.imag) < rim.radius_m * (1 - ROUTE_TOLERANCE / 2)
                    and 0 < centre.real < length_m
                    and min(abs(centre), abs(centre - length_m)) > rim.radius_m
                ):
                    return index, index + 1, [Wrap(rim.body, rim.centre, rim.radius_m, centre.imag > 0)]
        return None

    def _replace_spans(self, start_index: int, end_index: int, wraps: list[Wrap], frames: Frames) -> None:
        """Put `wraps` between the waypoints `start_index` and `end_index`, keeping the total slack."""
        old_spans = self.spans[start_index:end_index]
        slack_m = sum(span.compute_derivatives(*_get_span_frames(span, frames))[0] for span in old_spans)
        waypoints = [self._waypoints[start_index], *wraps, self._waypoints[end_index]]
        new_spans = [build_span(self.id, *pair, self._reference) for pair in pairwise(waypoints)]
        for span in new_spans:
            self._initialize_span(span, frames, old_spans[0].heading, slack_m / len(new_spans))
        self._waypoints[start_index : end_index + 1] = waypoints
        self.spans[start_index:end_index] = new_spans
        self._index_route(frames)

    def _initialize_span(self, span: DistanceRow, frames: Frames, heading_rad: float, slack_m: float) -> None:
        """Give `span` the heading nearest to `heading_rad`, and `slack_m` of slack at `frames`."""
        span.heading = heading_rad
        span.heading = _compute_heading(span, frames)
        span.offset += slack_m - span.compute_derivatives(*_get_span_frames(span, frames))[0]

    def _index_route(self, frames: Frames) -> None:
        """Derive the stops and the possible changes from the current spans, at `frames`."""
        self._free_spans = [span for span in self.spans if span.body_a != span.body_b]
        self._build_span_constraints(frames)
        self.stops = [UnilateralConstraint(row) for row in self._generate_stop_rows(frames)]
        # A rope that is wound on a drum has a stub from the drum to its end, and never runs out.
        self._leavable_indices = [
            index
            for index, pair in enumerate(pairwise(self.spans), 1)
            if not self.is_closed and all(span in self._free_spans for span in pair)
        ]
        wrapped_rims = set(map(_to_rim, self._waypoints))
        self._unwrapped_rims = [rim for rim in self._rims if rim not in wrapped_rims and rim.radius_m]

    def _build_span_constraints(self, frames: Frames) -> None:
        self._capstans = capstans = {
            index: Capstan(self._friction_by_peg[wrap.body], self._compute_wrap_margin(index, frames))
            for index, wrap in enumerate(self._waypoints[1:-1], 1)
            if wrap.body in self._friction_by_peg
        }
        self.span_constraints = [
            build_span_constraint(span, capstans.get(index), capstans.get(index + 1))
            for index, span in enumerate(self.spans)
            if span in self._free_spans
        ]

    def _generate_stop_rows(self, frames: Frames) -> Iterator[ConstraintRow]:
        for span in self._free_spans if len(self.spans) > 1 and not self.is_closed else ():
            yield from build_span_stops(span, *_get_span_frames(span, frames))


def _to_rim(wrap: Wrap) -> Rim:
    return Rim(wrap.body, wrap.centre, wrap.radius_m)


def _get_span_frames(span: DistanceRow, frames: Frames) -> tuple[BodyFrame, BodyFrame]:
    return frames[span.body_a], frames[span.body_b]


def _compute_heading(span: DistanceRow, frames: Frames) -> float:
    return span.unwrap_heading(span.compute_tangent(frames[span.body_a], frames[span.body_b])[1])
