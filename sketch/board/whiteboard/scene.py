"""The layers of the open page. Each is memoized until its inputs change."""

import re
from collections.abc import Iterator, Mapping
from itertools import batched

from sketch.board.toolkit.memoization import MemoizedFunction, MemoizedLayer
from sketch.board.whiteboard.chart_cards import ChartCards
from sketch.board.whiteboard.ink_layers import InkLayers, build_static_layer
from sketch.board.whiteboard.panel import exclude_toolbar
from sketch.board.whiteboard.state import WhiteboardState
from sketch.board.whiteboard.status import build_diagnostic_markers
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.view import DisplayMode
from sketch.mechanism.analysis import Analysis
from sketch.mechanism.figure_report import format_answers
from sketch.mechanism.frame import Frame
from sketch.mechanism.kinds import get_family
from sketch.mechanism.parts import Mechanism, Part
from sketch.render.annotations import LabelTypesetter, build_dimension_shapes
from sketch.render.box import Box, ViewTransform
from sketch.render.captions import CaptionLayout
from sketch.render.figure_text import FigureText
from sketch.render.overlays import compute_mode_pose, list_free_body_ids
from sketch.render.page import (
    build_background_shapes,
    build_body_label_ink,
    build_body_note_ink,
    build_heading,
    isolate_free_bodies,
)
from sketch.render.schematic import (
    build_joint_shapes,
    build_part_shapes,
    build_tinted_shapes,
    sort_by_z_order,
)
from sketch.render.shapes import Layer, Shape, Text
from sketch.render.spatial_index import BOUNDS_BATCH_SIZE

NAME_TAG_FONT_SIZE = 22
NO_ANSWERS: Mapping[int, str] = {}  # one object, so that an analysis without answers keeps the text layout


class Scene:
    """Builds the layers that the whiteboard draws below its controls."""

    def __init__(self, whiteboard: WhiteboardState) -> None:
        self._whiteboard, self._workbench = whiteboard, whiteboard.workbench
        self.ink_layers = InkLayers(self._workbench)
        self.chart_cards = ChartCards(whiteboard)
        self._highlight_layer, self._part_layer = (
            MemoizedLayer(self._build_highlight_shapes),
            MemoizedLayer(self._build_schematic_shapes),
        )
        self._text_layer, self._overlay_layer = (
            MemoizedLayer(self._build_text_shapes),
            MemoizedLayer(self._build_overlay_shapes),
        )
        self._card_layer = MemoizedLayer(self.chart_cards.build_shapes)
        self._get_answers = MemoizedFunction(_format_answers)
        self._get_figure_text = MemoizedFunction(FigureText)
        self._background_layer = MemoizedLayer(build_background_shapes)
        self._get_moving_layer = MemoizedFunction(
            lambda layer, is_moving: layer.with_options(is_moving=is_moving)
        )
        self._layout_token = object()
        self._display_mode: DisplayMode = "schematic"
        self._part_shape_cache: dict[int, tuple[Part, list[Shape]]] = {}

    @property
    def captions(self) -> CaptionLayout:
        """The caption layout of the open page."""
        return self._figure_text.captions

    @property
    def typesetter(self) -> LabelTypesetter:
        """The typesetter of the open page's labels."""
        return self._figure_text.typesetter

    @property
    def _figure_text(self) -> FigureText:
        mechanism = self._workbench.mechanism
        answers = self._get_answers(mechanism, self._whiteboard.playback.analysis)
        return self._get_figure_text(mechanism, self.ink_layers.handwriting_index, answers)

    def invalidate_overlays(self) -> None:
        """Make the next frame rebuild the highlights, captions, overlays and charts. Call at every layout."""
        self._layout_token = object()

    def get_text_boxes(self) -> list[Box]:
        """Return the boxes of the displayed labels and captions, in page units."""
        return [text.box for text in self._text_layer.layer.shapes if isinstance(text, Text)]

    def get_export_shapes(self) -> list[Shape]:
        """Return the shapes of the page with its current arrows, diagrams and traces."""
        ink = self.ink_layers.build_export_shapes(self._display_mode)
        return [
            *build_background_shapes(self._workbench.page.backgrounds),
            *self._part_layer.layer.shapes,
            *ink,
            *self._text_layer.layer.shapes,
            *self._overlay_layer.layer.shapes,
        ]

    def get_layers(self) -> list[Layer]:
        """Return the layers for the current frame, from back to front."""
        whiteboard = self._whiteboard
        overlay_options, playback, view = whiteboard.overlay_options, whiteboard.playback, whiteboard.view
        analysis = playback.analysis
        mode_pose = compute_mode_pose(overlay_options.mode_number, analysis, whiteboard.board.now_ms)
        frame = playback.frame or (analysis.release if analysis else None)
        if mode_pose and analysis:
            frame = None if overlay_options.mode_number else analysis.equilibrium
        pose = mode_pose or playback.pose
        display_mode = self._display_mode = (
            "schematic" if mode_pose or playback.frame else overlay_options.display_mode
        )
        layout_token, is_moving = self._layout_token, whiteboard.viewport.is_changing
        backgrounds = () if whiteboard.is_explaining else self._workbench.page.backgrounds
        return [
            self._get_moving_layer(self._background_layer(view, backgrounds), is_moving),
            self._highlight_layer(view, pose, dependencies=(layout_token,)),
            self._part_layer(
                view,
                pose,
                display_mode,
                frame if overlay_options.free_body_ids else None,
                dependencies=(
                    overlay_options.free_body_ids,
                    whiteboard.hide_results,
                    self._workbench.page.notes,
                ),
            ),
            self.ink_layers.get_static_layer(view, display_mode, is_moving),
            text_layer := self._text_layer(
                view, pose, frame, display_mode, dependencies=(analysis, layout_token)
            ),
            self._overlay_layer(view, frame, text_layer, dependencies=(analysis, layout_token)),
            *self.ink_layers.get_dynamic_layers(view, display_mode, whiteboard.board.now_ms),
            self._card_layer(ViewTransform(), frame, dependencies=(layout_token,)),
        ]

    def iterate_adjacent_layers(self) -> Iterator[Layer]:
        """Yield the backgrounds and static ink of the next page, then of the previous one, in small steps.

        An empty layer is yielded after each step that completes none.
        """
        pages, index = self._workbench.lesson.pages, self._workbench.page_index
        for page in (*pages[index + 1 : index + 2], *pages[max(index - 1, 0) : index]):
            for strokes in batched(page.strokes, BOUNDS_BATCH_SIZE, strict=False):
                Box.from_strokes(strokes)  # each stroke caches its bounds
                yield Layer()
            view = self._whiteboard.viewport.get_page_view(page)
            yield Layer(tuple(build_background_shapes(page.backgrounds)), view)
            yield build_static_layer(page, view)

    def _build_highlight_shapes(self, pose: Mechanism) -> list[Shape]:
        highlighted_parts = [
            pose.parts_by_id[part_id]
            for part_id in self._whiteboard.get_highlighted_part_ids()
            if part_id in pose.parts_by_id
        ]
        return [
            shape for part in highlighted_parts for shape in build_tinted_shapes(part, pose, "accent/30", 14)
        ]

    def _build_schematic_shapes(
        self, pose: Mechanism, display_mode: DisplayMode, frame: Frame | None
    ) -> list[Shape]:
        previous_cache, self._part_shape_cache = self._part_shape_cache, {}
        visible_parts = (part for part in pose.parts if display_mode == "schematic" or part.source is None)
        for part in iterate_cooperatively(sort_by_z_order(visible_parts)):
            cache_entry = previous_cache.get(part.id)
            # A connector's shapes also depend on its wheels and on the parts at its ends.
            is_unchanged = cache_entry and cache_entry[0] == part and get_family(part) != "connector"
            self._part_shape_cache[part.id] = (
                cache_entry if cache_entry and is_unchanged else (part, build_part_shapes(part, pose))
            )
        joints = [
            shape for joint in iterate_cooperatively(pose.joints) for shape in build_joint_shapes(joint, pose)
        ]
        labels = (
            build_body_label_ink(self.ink_layers.body_labels, pose) if display_mode == "schematic" else []
        )
        is_moving = pose is not self._workbench.mechanism
        dimensions = [
            shape
            for dimension in (self._workbench.mechanism.dimensions if display_mode == "schematic" else ())
            for shape in build_dimension_shapes(dimension, "faint" if is_moving else "muted")
        ]
        parts = [shape for _, shapes in self._part_shape_cache.values() for shape in shapes]
        shapes, whiteboard = parts + dimensions + joints, self._whiteboard
        body_ids = () if whiteboard.hide_results else list_free_body_ids(whiteboard.overlay_options, frame)
        return (
            isolate_free_bodies(pose, body_ids, shapes)
            + labels
            + build_body_note_ink(self._workbench.page, pose)
        )

    def _build_text_shapes(
        self, pose: Mechanism, frame: Frame | None, display_mode: DisplayMode
    ) -> list[Shape]:
        overlay_options, hide_results = self._whiteboard.overlay_options, self._whiteboard.hide_results
        # A page's caption may state the answer, and is wider than the figure's area beside the working.
        hide_heading = hide_results or self._whiteboard.is_explaining
        heading_shapes = [] if hide_heading else build_heading(self._workbench.page)
        if display_mode == "schematic":
            is_moving = self._whiteboard.playback.is_playing or bool(overlay_options.mode_number)
            self._figure_text.place_texts(pose, frame.captions if frame else {}, is_moving)
            heading_shapes += self.typesetter.build_shapes(pose, show_answers=not hide_results)
            heading_shapes += self.typesetter.build_warning_shapes(pose)
        if (
            display_mode != "schematic"
            or not overlay_options.show_values
            or list_free_body_ids(overlay_options, frame)
        ):
            return heading_shapes
        captions, computed_captions = self.captions, frame.captions if frame else {}
        if hide_results:
            computed_captions = {part_id: _mask_values(text) for part_id, text in computed_captions.items()}
        return heading_shapes + [
            text
            for part in iterate_cooperatively(pose.parts)
            for text in captions.build_shapes(part, pose, computed_captions)
        ]

    def _build_overlay_shapes(self, frame: Frame | None, text_layer: Layer) -> list[Shape]:
        if frame is None:
            return []
        whiteboard = self._whiteboard
        overlay_options, playback, board = whiteboard.overlay_options, whiteboard.playback, whiteboard.board
        occupied_boxes = [text.box for text in text_layer.shapes if isinstance(text, Text)]
        covered_boxes = *self.chart_cards.boxes.values(), *whiteboard.control_boxes
        occupied_boxes += map(whiteboard.view.unmap_box, covered_boxes)
        builder = whiteboard.overlay_builder
        visible_area = whiteboard.view.unmap_box(exclude_toolbar(board.metrics.area))
        builder.labels.begin_frame(
            self._workbench.mechanism,
            frame.pose,
            self.ink_layers.handwriting_index,
            occupied_boxes,
            visible_area,
            playback.is_playing,
        )
        shapes: list[Shape] = []
        if not whiteboard.hide_results:
            shapes = builder.extend_traces(overlay_options, frame) + builder.build_shapes(
                overlay_options,
                frame,
                playback.analysis,
                playback.frame is not None,
                playback.recording.peaks,
                board.preferences.sagging_positive,
            )
        for index, (name, anchor) in enumerate(whiteboard.popup.list_name_tags() if whiteboard.popup else ()):
            builder.labels.add_label(
                ("name", index), name, complex(*anchor), -1, "accent", NAME_TAG_FONT_SIZE
            )
        shapes += builder.labels.place_labels(shapes)
        return shapes + (build_diagnostic_markers(playback) if playback.frame else [])


def _format_answers(mechanism: Mechanism, analysis: Analysis | None) -> Mapping[int, str]:
    return (format_answers(mechanism, analysis) if analysis else None) or NO_ANSWERS


def _mask_values(caption: str) -> str:
    r"""Return the computed `caption` with "?" in place of each value and range.

    >>> _mask_values("P = 40 N\nor more")
    'P = ?'
    """
    return re.sub(r"([=≥]) .*", r"\1 ?", caption, flags=re.DOTALL)
