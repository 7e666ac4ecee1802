"""The initial configuration of a model, in which its rows are defined."""

from collections.abc import Mapping

from sketch.physics.model import (
    Id,
    Model,
    Vec,
)
from sketch.physics.results import ForceKind
from sketch.physics.system.constraints import (
    AxisRow,
)


class ReferenceConfiguration:
    """Converts initial world points of `model` into body indices and offsets from the body centres."""

    def __init__(self, model: Model) -> None:
        self.body_ids: list[Id] = [*(body.id for body in model.bodies), None]
        self.index_by_id: Mapping[Id, int] = {
            body_id: body_index for body_index, body_id in enumerate(self.body_ids)
        }
        self.centres = [*(complex(*body.centre) for body in model.bodies), 0j]

    def get_attachment(self, body: Id, point: Vec | complex) -> tuple[int, complex]:
        """Return the index of `body`, and the offset of `point` from its centre in metres."""
        body_index = self.index_by_id[body]
        return body_index, (complex(*point) if isinstance(point, tuple) else point) - self.centres[body_index]

    def build_axis_row(
        self, element_id: Id, kind: ForceKind, body: Id, other_body: Id, point: Vec | complex, axis: complex
    ) -> AxisRow:
        """Return the row for the displacement of `body` from `other_body` at `point`, along unit `axis`."""
        # n·(A − B) = 0
        return AxisRow(
            element_id,
            kind,
            *self.get_attachment(body, point),
            *self.get_attachment(other_body, point),
            axis=axis,
        )

    def build_angle_row(
        self, element_id: Id, kind: ForceKind, body: Id, other_body: Id, point: Vec | complex
    ) -> AxisRow:
        """Return the row for the rotation of `body` relative to `other_body`, with its couple at `point`."""
        # θa − θb = 0
        return AxisRow(
            element_id,
            kind,
            *self.get_attachment(body, point),
            *self.get_attachment(other_body, point),
            angle_coefficient_a=1.0,
            angle_coefficient_b=-1.0,
        )

    def get_centre(self, body: Id) -> complex:
        """Return the initial centre of `body`, in metres."""
        return self.centres[self.index_by_id[body]]
