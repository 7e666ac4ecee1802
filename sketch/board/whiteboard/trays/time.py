"""The playback controls of a run: seek, single step and speed."""

from functools import partial

from sketch.board.toolkit.ui import Ui
from sketch.board.whiteboard.trays.tray import Tray

SPEED_LABELS = {1.0: "Real time", 0.25: "× 0.25", 0.05: "× 0.05"}


class TimeTray(Tray):
    """Shows and controls the simulation time."""

    has_close_button = False  # it is displayed throughout a run

    def build_layout(self, ui: Ui) -> None:
        """Add the playback controls to `ui`."""
        playback = self.whiteboard.playback
        frame, times_s = playback.frame, playback.recording.times_s
        if frame is None or not self.whiteboard.has_time_tray:
            return
        clock_box, slider_box, step_box, speeds_box = self.add_panel_rows(ui, 1100, 1)[0].split_columns(
            1.5, 3.2, 1.1, 3.1
        )
        time_text = f"{frame.time_s:.{1 if playback.is_playing else 3}f} s"
        is_slowed = frame.slowed and playback.is_playing
        ui.add_label(
            clock_box.with_inset(12, 0),
            f"{time_text}, slowed" if is_slowed else time_text,
            28,
            "red" if is_slowed else "ink",
            bold=True,
        )
        start_s, duration_s = times_s[0], times_s[-1] - times_s[0]
        fraction = (frame.time_s - start_s) / duration_s if duration_s else 1.0
        ui.add_slider(
            slider_box,
            "Time",
            fraction,
            lambda fraction, _: playback.seek_to_time(start_s + fraction * duration_s),
        )
        ui.add_button(step_box, "Step", playback.request_step, "step-forward", key=".")
        ui.add_options(speeds_box, SPEED_LABELS, playback.speed, partial(setattr, playback, "speed"))
