"""The trays that select the quantities to plot, and edit a plot."""

import math
from functools import partial

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.chart_cards import WINDOW_S
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.tray import Tray
from sketch.mechanism.readings import MECHANISM_ID, QuantityKey, iterate_readings
from sketch.mechanism.report import assign_part_names


class PlotTray(Tray):
    """Lists the quantities of the part `part_id`, or of the whole mechanism, to plot against time."""

    def __init__(self, whiteboard: WhiteboardState, part_id: int) -> None:
        super().__init__(whiteboard)
        self._part_id = part_id

    def is_outdated(self) -> bool:
        """Return whether the part no longer exists."""
        return self._part_id != MECHANISM_ID and self._part_id not in self.workbench.mechanism.parts_by_id

    def build_layout(self, ui: Ui) -> None:
        """Add a toggle button for each quantity to `ui`."""
        playback = self.whiteboard.playback
        frame = playback.frame or (playback.latest_analysis and playback.latest_analysis.release)
        readings = (
            [entry for entry in iterate_readings(frame) if entry[0][0] == self._part_id] if frame else []
        )
        rows = self.add_panel_rows(ui, 1416, min(3, math.ceil((len(readings) + 1) / 5)))
        heading_box, *cells = (cell for row in rows for cell in row.split_grid(5, 1))
        owner_name = assign_part_names(self.workbench.mechanism).get(self._part_id, "everything")
        ui.add_label(heading_box.with_inset(12, 0), f"Plot for {owner_name.lower()}", bold=True)
        for cell, (quantity, reading) in zip(cells, readings, strict=False):
            ui.add_button(
                cell,
                reading.label,
                partial(self.whiteboard.toggle_plot, quantity),
                selected=self.whiteboard.find_plot(quantity) is not None,
            )


class PlotCardTray(Tray):
    """Edits the plot of `quantity`."""

    def __init__(self, whiteboard: WhiteboardState, quantity: QuantityKey) -> None:
        super().__init__(whiteboard)
        self._quantity = quantity

    def is_outdated(self) -> bool:
        """Return whether the plot was removed."""
        return self.whiteboard.find_plot(self._quantity) is None

    def build_layout(self, ui: Ui) -> None:
        """Add the time range options and the commands to `ui`."""
        plot = self.whiteboard.find_plot(self._quantity)
        assert plot is not None
        update_plot = partial(self.whiteboard.update_plot, self._quantity)
        range_box, position_box, remove_box = self.add_panel_rows(ui, 900, 1)[0].split_columns(1.6, 1.2, 0.9)
        ui.add_options(
            range_box,
            {False: f"Last {WINDOW_S:g} s", True: "Whole run"},
            plot.show_whole_run,
            lambda show_whole_run: update_plot(show_whole_run=show_whole_run),
        )
        ui.add_button(
            position_box, "Auto position", partial(update_plot, box=None) if plot.box else None, "scan"
        )
        ui.add_button(
            remove_box,
            "Remove",
            partial(self.whiteboard.toggle_plot, self._quantity),
            "trash-2",
            style="danger",
        )
