"""The tray that selects the display mode and the overlays."""

from functools import partial

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.trays.plot import PlotTray
from sketch.board.whiteboard.trays.tray import Tray
from sketch.lesson.view import DiagramKind, DisplayMode
from sketch.mechanism import edits
from sketch.mechanism.readings import MECHANISM_ID
from sketch.render.box import Box

DISPLAY_MODE_LABELS: dict[DisplayMode, str] = {"schematic": "Schematic", "fit": "Fit", "ink": "Ink"}
TOGGLE_LABELS = {
    "show_values": "Values",
    "show_forces": "Forces",
    "show_velocity": "Velocity",
    "show_acceleration": "Acceleration",
    "show_energy": "Energy",
}
DIAGRAM_LABELS: dict[DiagramKind, str] = {"shear": "Shear", "moment": "Moment", "deflection": "Deflection"}
SIGN_CONVENTION_LABELS = {True: "Sagging +", False: "Hogging +"}


def add_results_button(ui: Ui, box: Box, whiteboard: WhiteboardState) -> None:
    """Add the button at `box` that hides the results of `whiteboard`, or reveals them."""
    label, icon = ("Reveal", "eye") if whiteboard.hide_results else ("Hide results", "eye-off")
    ui.add_button(box, label, whiteboard.toggle_results, icon, selected=whiteboard.hide_results)


class ShowTray(Tray):
    """Edits the overlay options, the gravity setting and the unit system."""

    def build_layout(self, ui: Ui) -> None:
        """Add the overlay, beam and page controls to `ui`."""
        overlay_options, mechanism = self.whiteboard.overlay_options, self.workbench.mechanism
        overlay_row, beam_row, page_row = (
            row.split_columns(1, 9.5) for row in self.add_panel_rows(ui, 1416, 3)
        )
        for (heading_box, _), heading_text in zip(
            (overlay_row, beam_row, page_row), ("Show", "Beams", "Page"), strict=True
        ):
            ui.add_label(heading_box.with_inset(10, 0), heading_text, colour="muted")
        *toggle_boxes, plot_box, hide_box = overlay_row[1].split_columns(0.8, 0.8, 0.9, 1.15, 0.8, 1.3, 1.3)
        has_part_overlays = overlay_options.plots or overlay_options.traces or overlay_options.free_body_ids
        ui.add_button(
            hide_box,
            "Hide extras",
            self.whiteboard.clear_part_overlays if has_part_overlays else None,
            "eye-off",
        )
        for box, (field_name, label) in zip(toggle_boxes, TOGGLE_LABELS.items(), strict=True):
            is_enabled = getattr(overlay_options, field_name)
            ui.add_button(
                box,
                label,
                partial(self.whiteboard.update_page_view, **{field_name: not is_enabled}),
                selected=is_enabled,
            )
        plot_action = partial(self.whiteboard.open_tray, PlotTray, MECHANISM_ID)
        ui.add_button(plot_box, "Plot energy", plot_action if mechanism.parts else None, "chart-spline")
        beam_box, _, results_box = beam_row[1].split_columns(5.3, 0.45, 1.3)
        self._add_beam_controls(ui, beam_box)
        add_results_button(ui, results_box, self.whiteboard)
        display_mode_box, gravity_box, units_box, equilibrium_box, modes_box = page_row[1].split_columns(
            2.5, 0.8, 0.9, 1.1, 1.3
        )
        ui.add_options(
            display_mode_box, DISPLAY_MODE_LABELS, overlay_options.display_mode, self._set_display_mode
        )
        ui.add_button(gravity_box, "Gravity", self._toggle_gravity, selected=mechanism.gravity)
        ui.add_button(units_box, "US units", self._toggle_units, selected=mechanism.unit_system == "us")
        self._add_mode_controls(ui, equilibrium_box, modes_box)

    def _add_beam_controls(self, ui: Ui, row: Box) -> None:
        overlay_options, analysis = self.whiteboard.overlay_options, self.whiteboard.playback.latest_analysis
        *boxes, _, sign_box = row.split_columns(1, 1, 1, 0.2, 2.05)
        for box, (kind, label) in zip(boxes, DIAGRAM_LABELS.items(), strict=True):
            is_selected = overlay_options.diagram_kind == kind
            action = partial(self._show_diagram, None if is_selected else kind)
            ui.add_button(
                box,
                label,
                action if is_selected or (analysis and analysis.diagrams) else None,
                selected=is_selected,
            )
        board = self.board
        ui.add_options(
            sign_box,
            SIGN_CONVENTION_LABELS,
            board.preferences.sagging_positive,
            lambda sign: board.update_preferences(sagging_positive=sign),
        )

    def _add_mode_controls(self, ui: Ui, equilibrium_box: Box, modes_box: Box) -> None:
        mode_number, analysis = (
            self.whiteboard.overlay_options.mode_number,
            self.whiteboard.playback.latest_analysis,
        )
        mode_count = len(analysis.modes) if analysis else 0
        equilibrium_action = (
            partial(self._set_mode_number, None if mode_number == 0 else 0)
            if analysis and analysis.equilibrium
            else None
        )
        if analysis and analysis.rest_note and not equilibrium_action:
            equilibrium_action = partial(self.board.show_notice, analysis.rest_note)
        ui.add_button(equilibrium_box, "Equilibrium", equilibrium_action, selected=mode_number == 0)
        next_mode_number = None if mode_number and mode_number >= mode_count else (mode_number or 0) + 1
        label = f"Mode {mode_number} of {mode_count}" if mode_number else "Mode shapes"
        ui.add_button(
            modes_box,
            label,
            partial(self._set_mode_number, next_mode_number) if mode_count else None,
            selected=bool(mode_number),
        )

    def _show_diagram(self, kind: DiagramKind | None) -> None:
        self.whiteboard.update_page_view(diagram_kind=kind)
        if kind:
            self.close_tray()  # the tray would cover a diagram below the beam

    def _toggle_gravity(self) -> None:
        mechanism = self.workbench.mechanism
        self.workbench.change(edits.set_gravity(mechanism, not mechanism.gravity))

    def _toggle_units(self) -> None:
        mechanism = self.workbench.mechanism
        self.workbench.change(
            edits.set_unit_system(mechanism, "si" if mechanism.unit_system == "us" else "us")
        )

    def _set_display_mode(self, display_mode: DisplayMode) -> None:
        self.whiteboard.reset_playback()
        self.whiteboard.update_page_view(display_mode=display_mode)

    def _set_mode_number(self, mode_number: int | None) -> None:
        self.whiteboard.reset_playback()
        self.whiteboard.update_page_view(mode_number=mode_number)
