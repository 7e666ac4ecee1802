"""The interface of the trays and the popup, and the area that the toolbar leaves for them."""

from collections.abc import Iterable

from recognizer.geometry import Point
from sketch.board.toolkit.ui import Ui
from sketch.render.box import Box

TOOLBAR_WIDTH, TOOLBAR_HEIGHT = 1416, 100
TIME_TRAY_HEIGHT = 104  # with its margins


def exclude_toolbar(area: Box) -> Box:
    """Return `area` without the strip that the toolbar covers."""
    return area._replace(height=area.height - TOOLBAR_HEIGHT)


class Panel:
    """A non-modal group of controls over the page."""

    def build_layout(self, ui: Ui) -> None:
        """Add the panel's controls to `ui`."""
        raise NotImplementedError

    def is_outdated(self) -> bool:
        """Return whether the panel's subject was removed from the page."""
        return False

    def get_highlighted_part_ids(self) -> Iterable[int]:
        """Return the ids of the parts to highlight while the panel is open."""
        return ()

    def list_name_tags(self) -> Iterable[tuple[str, Point]]:
        """Return the names to show while the panel is open, each with its anchor in page units."""
        return ()

    def handle_part_tap(self, part_id: int, position: Point) -> bool:
        """Return whether the panel consumed a tap on the part `part_id` at `position`, in page units."""
        return False
