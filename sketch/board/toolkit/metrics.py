"""The size of the board, in pixels and in board units."""

from sketch.render.box import Box

MIN_BOARD_WIDTH, MIN_BOARD_HEIGHT = 1440, 1080  # board units


class DisplayMetrics:
    """The window's `size_px`, its `area` in board units, and the number of connected monitors."""

    def __init__(self, size_px: tuple[int, int]) -> None:
        self.monitor_count = 1
        self.set_size(size_px)

    def set_size(self, size_px: tuple[int, int]) -> None:
        """Set the window size to `size_px`, and recompute `scale` and `area`."""
        self.size_px = size_px
        self.scale = min(size_px[0] / MIN_BOARD_WIDTH, size_px[1] / MIN_BOARD_HEIGHT)  # pixels per board unit
        self.area = Box(0, 0, size_px[0] / self.scale, size_px[1] / self.scale)
