"""The bilateral and unilateral constraints of a model."""

from collections.abc import Mapping

from sketch.physics.model import Id
from sketch.physics.results import RouteState
from sketch.physics.system.constraints import Array, UnilateralConstraint
from sketch.physics.system.contact_pairs import ContactPairs
from sketch.physics.system.elements.dispatch import ElementRows
from sketch.physics.system.row_batch import RowBatch


class ConstraintSet:
    """The joints, rope spans and stops of `rows`, and the collision pairs `contacts`."""

    def __init__(
        self, rows: ElementRows, contacts: ContactPairs, coordinate_count: int, contact_tolerance_m: float
    ) -> None:
        self.joint_rows, self.routes = rows.joint_rows, rows.routes
        self.contacts, self._contact_tolerance_m = contacts, contact_tolerance_m
        self._rows, self._coordinate_count = rows, coordinate_count
        self._collect_unilateral_constraints()

    def _collect_unilateral_constraints(self) -> None:
        self.spans = [span for route in self.routes for span in route.spans]
        self.stops = [*self._rows.stops, *(stop for route in self.routes for stop in route.stops)]
        # A span with both ends on one body, such as a rope fixed to its drum, has constant length.
        self.free_spans = [span for span in self.spans if span.body_a != span.body_b]
        # The unilateral constraints that need no collision detection, starting with the free spans.
        self.non_contact_constraints = [
            *(constraint for route in self.routes for constraint in route.span_constraints),
            *self.stops,
            *self._rows.slider_contacts,
        ]
        self.non_contact_rows = RowBatch(
            [constraint.gap for constraint in self.non_contact_constraints], self._coordinate_count
        )

    def find_closed_constraints(self, q: Array) -> list[UnilateralConstraint]:
        """Return the unilateral constraints whose gap at `q` is within the contact tolerance."""
        gaps = self.non_contact_rows.compute_derivatives(q, q)[0]
        closed_constraints = [
            constraint
            for constraint, gap in zip(self.non_contact_constraints, gaps, strict=True)
            if gap < self._contact_tolerance_m
        ]
        return closed_constraints + self.contacts.find_contacts(q, self._contact_tolerance_m)

    def update_span_headings(self, q: Array) -> None:
        """Update the unwrapped heading of each span for `q`.

        Call after each step, so that ropes can wind beyond π.
        """
        for route in self.routes:
            route.update_headings(route.compute_frames(q))

    def update_routes(self, q: Array) -> None:
        """Update the span headings, and make each rope leave and meet wheels as `q` requires.

        The spans and stops of a changed rope are new constraints, so call this only between phases.
        """
        have_changed = [route.update_wraps(route.compute_frames(q)) for route in self.routes]
        if any(have_changed):
            self._collect_unilateral_constraints()

    def restore_routes(self, states: Mapping[Id, RouteState], q: Array) -> None:
        """Give each rope and belt its state from `states`, which was recorded at `q`."""
        for route in self.routes:
            if route.id in states:
                route.restore_state(states[route.id], route.compute_frames(q))
        self._collect_unilateral_constraints()
