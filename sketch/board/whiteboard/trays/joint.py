"""The tray that edits a joint."""

import math
from collections.abc import Iterable
from functools import partial

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.tray import Tray
from sketch.board.whiteboard.trays.values import ValuesTray
from sketch.lesson.view import TracedPoint
from sketch.mechanism import edits
from sketch.mechanism.kinds import get_family
from sketch.mechanism.parts import Joint, Mechanism
from sketch.mechanism.report import assign_part_names
from sketch.render.trace import create_traced_point

JOINT_LABELS = {
    "pin": "Pin",
    "weld": "Weld",
    "slide": "Slide",
    "slot": "Slot",
    "rest": "Rest on",
    "wrap": "Run over",
    "mesh": "Gear",
}


class JointTray(Tray):
    """Changes the kind of the joint `joint_id`, traces it or removes it."""

    def __init__(self, whiteboard: WhiteboardState, joint_id: int) -> None:
        super().__init__(whiteboard)
        self._joint_id = joint_id

    @property
    def _joint(self) -> Joint | None:
        return self.workbench.mechanism.joints_by_id.get(self._joint_id)

    def is_outdated(self) -> bool:
        """Return whether the joint no longer exists."""
        return self._joint is None

    def get_highlighted_part_ids(self) -> Iterable[int]:
        """Return the ids of the joint's parts."""
        return self._joint.parts if self._joint else ()

    def build_layout(self, ui: Ui) -> None:
        """Add the joint's parts, its possible kinds and the commands to `ui`."""
        whiteboard, mechanism, joint = self.whiteboard, self.workbench.mechanism, self._joint
        assert joint is not None
        parts_row, command_row = self.add_panel_rows(ui, 1100, 2)
        heading_box, *cells = parts_row.split_grid(6, 1)
        ui.add_label(heading_box.with_inset(12, 0), "Joint of", 28, bold=True)
        for cell, part_id in zip(cells, joint.parts, strict=False):
            action = partial(whiteboard.open_tray, ValuesTray, part_id, joint.at)
            ui.add_button(cell, assign_part_names(mechanism)[part_id], action)
        kinds_box, trace_box, unjoin_box = command_row.split_columns(4, 1, 1.3)
        labels = {kind: JOINT_LABELS[kind] for kind in edits.list_joint_kinds(mechanism, joint.id)}
        ui.add_options(
            kinds_box,
            labels,
            joint.kind,
            lambda kind: whiteboard.editor.apply_mechanism_edit(
                edits.set_joint_kind(mechanism, joint.id, kind)
            ),
        )
        ui.add_button(
            unjoin_box,
            "Take apart",
            lambda: whiteboard.editor.apply_mechanism_edit(edits.unjoin(mechanism, joint.id)),
            "unlink",
        )
        point = _find_traced_point(mechanism, joint)
        ui.add_button(
            trace_box,
            "Trace",
            partial(whiteboard.toggle_trace, point) if point else None,
            "spline",
            selected=point in whiteboard.overlay_options.traces,
        )


def _find_traced_point(mechanism: Mechanism, joint: Joint) -> TracedPoint | None:
    """Return the position of `joint` on a body that it joins, or None if it joins no body.

    The body with the nearest defining point is used, since a slot's pin moves along the other body.
    """
    parts = (mechanism.parts_by_id[part_id] for part_id in joint.parts)
    body = min(
        (part for part in parts if get_family(part) == "body"),
        key=lambda part: min(math.dist(point, joint.at) for point in part.points),
        default=None,
    )
    return create_traced_point(mechanism, body.id, joint.at) if body else None
