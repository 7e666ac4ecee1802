"""How a page is displayed: its viewport, overlays, plots, traces and free-body diagrams.

A view may refer to parts that have since been deleted. Those entries are not displayed.
"""

from dataclasses import dataclass
from typing import Literal

from recognizer.geometry import Point

Rectangle = tuple[float, float, float, float]  # (x, y, width, height), with y down
DisplayMode = Literal["schematic", "fit", "ink"]
DiagramKind = Literal["shear", "moment", "deflection"]


@dataclass(frozen=True)
class Plot:
    """A plot of the reading `quantity` of the part `part_id` against time."""

    part_id: int
    quantity: str
    box: Rectangle | None = None  # in fractions of the board's size; None for automatic layout
    show_whole_run: bool = False

    @property
    def key(self) -> tuple[int, str]:
        """The part id and the quantity, which identify the plot on its page."""
        return self.part_id, self.quantity


@dataclass(frozen=True)
class TracedPoint:
    """A point of the part `part_id` whose trajectory is drawn."""

    part_id: int
    local_position: Point  # (0, 0) is the part's first point and (1, 0) its second


@dataclass(frozen=True)
class PageView:
    """The display state of one page."""

    viewport: Rectangle | None = None  # the visible region in page units; None fits the page
    display_mode: DisplayMode = "schematic"
    show_values: bool = True
    show_forces: bool = False
    show_velocity: bool = False
    show_acceleration: bool = False
    show_energy: bool = False
    diagram_kind: DiagramKind | None = None
    mode_number: int | None = None  # None: off; 0: the equilibrium pose; n: the nth mode
    free_body_ids: tuple[int, ...] = ()
    traces: tuple[TracedPoint, ...] = ()
    plots: tuple[Plot, ...] = ()
