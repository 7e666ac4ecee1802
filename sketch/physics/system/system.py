"""The numerical form of a model: its inertia, constraints, forces and scales, in one set of coordinates."""

from collections.abc import Sequence

import numpy as np

from sketch.physics.model import Bar, Hold, Model
from sketch.physics.results import Finding, FindingKind
from sketch.physics.system.constraint_set import ConstraintSet
from sketch.physics.system.constraints import Array, ConstraintRow
from sketch.physics.system.contact_pairs import ContactPairs
from sketch.physics.system.elements.dispatch import collect_element_rows
from sketch.physics.system.force_set import DragHandle, DragSpring, ForceSet
from sketch.physics.system.inertia import Inertia
from sketch.physics.system.reference import ReferenceConfiguration
from sketch.physics.system.row_batch import RowBatch
from sketch.physics.system.scales import Scales


class UnsolvableError(Exception):
    """The equations have no solution. `finding` describes the cause for the user."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


class System:
    """The `inertia`, `constraints`, `forces` and `scales` of `model`, with an optional drag spring."""

    def __init__(self, model: Model, drag_handle: DragHandle | None = None) -> None:
        self.model, self.drag_handle = model, drag_handle
        self.reference = reference = ReferenceConfiguration(model)
        self.coordinate_count = 3 * len(reference.body_ids)
        self.initial_q = np.array([(centre.real, centre.imag, 0.0) for centre in reference.centres]).ravel()
        self.inertia = Inertia(model)
        self.has_flexible_bars = any(isinstance(b.shape, Bar) and b.shape.is_flexible for b in model.bodies)
        # Dragging a body releases its hold.
        elements = [
            element
            for element in model.elements
            if not (drag_handle and isinstance(element, Hold) and element.body == drag_handle.body)
        ]
        rows = collect_element_rows(elements, reference)
        force_rows = [element.row for element in rows.force_elements]
        spans = [span for route in rows.routes for span in route.spans]
        self.scales = scales = Scales(model, reference, [*rows.joint_rows, *spans, *force_rows])
        contacts = ContactPairs(model, reference, scales.size_m)
        self.constraints = ConstraintSet(rows, contacts, self.coordinate_count, scales.contact_tolerance_m)
        drag_spring = DragSpring(drag_handle, model, reference, scales) if drag_handle else None
        self.forces = ForceSet(rows.force_elements, self.coordinate_count, drag_spring)

    def build_batch(self, rows: Sequence[ConstraintRow]) -> RowBatch:
        """Return a batch that evaluates `rows` in this system's coordinates."""
        return RowBatch(rows, self.coordinate_count)

    def compute_applied_force(self, time_s: float, q: Array, v: Array) -> Array:
        """Return the generalized force of gravity and the force elements at `time_s`, `q` and `v`."""
        value, gradients, _ = self.forces.batch.compute_derivatives(q, v)
        return (
            self.inertia.weight + self.forces.compute_element_forces(time_s, value, gradients @ v) @ gradients
        )

    def compute_energies(
        self, q: Array, v: Array, stretch: Array | None = None
    ) -> tuple[float, float, float]:
        """Return the kinetic, gravitational and spring energies at `q` and `v`, in joules.

        `stretch` may give the values of `forces.batch`, to avoid evaluating them.
        """
        stretch = self.forces.batch.compute_derivatives(q, v)[0] if stretch is None else stretch
        spring_j = float(self.forces.stiffness.dot(stretch * stretch)) / 2
        return float(self.inertia.mass.dot(v * v)) / 2, -float(self.inertia.weight.dot(q)), spring_j

    def compute_total_energy(self, y: Array) -> float:
        """Return the stored energy plus losses minus work of `y` = (q, v, lost energy, work), in joules."""
        count = self.coordinate_count
        return float(sum(self.compute_energies(y[:count], y[count:-2])) + y[-2] - y[-1])

    def create_finding(self, kind: FindingKind, message: str, q: Array, motion: Array) -> Finding:
        """Return a finding with `kind` and `message` for the bodies that move most in `motion`.

        Its position is that of the first such body at the coordinates `q`.
        """
        participation = (
            np.abs(np.nan_to_num(motion) * self.scales.coordinate_scale).reshape(-1, 3)[:-1].max(axis=1)
        )
        body_indices = [
            int(body)
            for body in np.argsort(-participation)
            if participation[body] >= participation.max() / 10
        ]
        position = (float(q[3 * body_indices[0]]), float(q[3 * body_indices[0] + 1]))
        return Finding(kind, message, tuple(self.reference.body_ids[body] for body in body_indices), position)
