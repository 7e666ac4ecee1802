"""The stored form of a page view."""

from typing import Self

from msgspec import Struct

from recognizer.geometry import Point
from sketch.lesson.view import DiagramKind, DisplayMode, PageView, Plot, Rectangle, TracedPoint


class StoredPlot(Struct, kw_only=True):
    """The stored form of `Plot`."""

    part_id: int
    quantity: str
    box: Rectangle | None = None
    show_whole_run: bool = False

    @classmethod
    def from_runtime(cls, plot: Plot) -> Self:
        """Return the stored form of `plot`."""
        return cls(
            part_id=plot.part_id, quantity=plot.quantity, box=plot.box, show_whole_run=plot.show_whole_run
        )

    def to_runtime(self) -> Plot:
        """Return the equivalent `Plot`."""
        return Plot(
            part_id=self.part_id, quantity=self.quantity, box=self.box, show_whole_run=self.show_whole_run
        )


class StoredTracedPoint(Struct, kw_only=True):
    """The stored form of `TracedPoint`."""

    part_id: int
    local_position: Point

    @classmethod
    def from_runtime(cls, trace: TracedPoint) -> Self:
        """Return the stored form of `trace`."""
        return cls(part_id=trace.part_id, local_position=trace.local_position)

    def to_runtime(self) -> TracedPoint:
        """Return the equivalent `TracedPoint`."""
        return TracedPoint(part_id=self.part_id, local_position=self.local_position)


class StoredPageView(Struct, kw_only=True):
    """The stored form of `PageView`."""

    viewport: Rectangle | None = None
    display_mode: DisplayMode = "schematic"
    show_values: bool = True
    show_forces: bool = False
    show_velocity: bool = False
    show_acceleration: bool = False
    show_energy: bool = False
    diagram_kind: DiagramKind | None = None
    mode_number: int | None = None
    free_body_ids: tuple[int, ...] = ()
    traces: tuple[StoredTracedPoint, ...] = ()
    plots: tuple[StoredPlot, ...] = ()

    @classmethod
    def from_runtime(cls, view: PageView) -> Self:
        """Return the stored form of `view`."""
        return cls(
            viewport=view.viewport,
            display_mode=view.display_mode,
            show_values=view.show_values,
            show_forces=view.show_forces,
            show_velocity=view.show_velocity,
            show_acceleration=view.show_acceleration,
            show_energy=view.show_energy,
            diagram_kind=view.diagram_kind,
            mode_number=view.mode_number,
            free_body_ids=view.free_body_ids,
            traces=tuple(map(StoredTracedPoint.from_runtime, view.traces)),
            plots=tuple(map(StoredPlot.from_runtime, view.plots)),
        )

    def to_runtime(self) -> PageView:
        """Return the equivalent `PageView`."""
        return PageView(
            viewport=self.viewport,
            display_mode=self.display_mode,
            show_values=self.show_values,
            show_forces=self.show_forces,
            show_velocity=self.show_velocity,
            show_acceleration=self.show_acceleration,
            show_energy=self.show_energy,
            diagram_kind=self.diagram_kind,
            mode_number=self.mode_number,
            free_body_ids=self.free_body_ids,
            traces=tuple(map(StoredTracedPoint.to_runtime, self.traces)),
            plots=tuple(map(StoredPlot.to_runtime, self.plots)),
        )
