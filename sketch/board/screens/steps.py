"""The screen that reveals a prepared page one step at a time."""

from functools import partial

from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.screen import Screen
from sketch.board.toolkit.ui import Ui
from sketch.render.box import ViewTransform
from sketch.render.page import PageRenderer
from sketch.render.shapes import Layer
from sketch.workbench.pages import count_steps, truncate_to_steps


class StepsScreen(Screen):
    """Shows the open page up to a selected step, transformed by `view`."""

    def __init__(self, board: BoardContext, view: ViewTransform) -> None:
        super().__init__(board)
        self._page, self._view = board.workbench.page, view
        self._step_count = count_steps(self._page)
        self._show_steps(1)

    def get_scene_layers(self) -> list[Layer]:
        """Return the layer of the visible steps."""
        return [self._layer]

    def build_layout(self, ui: Ui) -> None:
        """Add the navigation buttons to `ui`."""
        back_box, previous_box, label_box, next_box = ui.add_panel(ui.get_docked_box(860, 100)).split_columns(
            1, 1.1, 1.1, 1.2
        )
        ui.add_button(back_box, "Back", self.close_screen, "arrow-left")
        previous_action = (
            partial(self._show_steps, self.visible_step_count - 1) if self.visible_step_count else None
        )
        ui.add_button(previous_box, "Previous", previous_action, "chevron-left", key="left")
        ui.add_label(
            label_box, f"Step {self.visible_step_count} of {self._step_count}", colour="muted", align="centre"
        )
        if self.visible_step_count < self._step_count:
            ui.add_button(
                next_box,
                "Next",
                partial(self._show_steps, self.visible_step_count + 1),
                "chevron-right",
                style="primary",
                key="right",
            )
        else:
            ui.add_button(next_box, "Finish", self.close_screen, "check", style="primary", key="right")

    def _show_steps(self, visible_step_count: int) -> None:
        self.visible_step_count = visible_step_count
        self._layer = Layer(
            tuple(PageRenderer(truncate_to_steps(self._page, visible_step_count)).build_shapes()),
            self._view,
        )
