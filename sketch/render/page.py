"""The shapes of a page, shared by the screen, thumbnails and exports."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from recognizer import Stroke
from recognizer.geometry.planar import compute_centroid, to_complex_list, to_point
from sketch.cooperative import iterate_cooperatively
from sketch.lesson.backgrounds import Background
from sketch.lesson.body_notes import transform_stroke
from sketch.lesson.page import Note, Page
from sketch.lesson.view import DisplayMode
from sketch.mechanism.annotation_outlines import get_annotation_outlines
from sketch.mechanism.frame import Frame
from sketch.mechanism.kinds import compute_part_distance, get_kind
from sketch.mechanism.parts import Mechanism, Part, Source
from sketch.render.annotations import build_dimension_shapes
from sketch.render.box import PAGE_BOX, Box, ViewTransform, get_stroke_bounds
from sketch.render.figure_text import FigureText
from sketch.render.ink_index import InkIndex
from sketch.render.schematic import build_joint_shapes, build_part_shapes, sort_by_z_order
from sketch.render.shapes import Circle, Ink, Layer, Path, Picture, Rect, Shape, Text, compute_shape_bounds
from sketch.render.spatial_index import BoxIndex

BodyLabels = list[tuple[Source, Part]]
PAGE_MARGIN = 40
HEADING_HEIGHT = 76
LABEL_OVERHANG = 10
FADED_PERCENT = 18  # the opacity of the parts round a free body
SLIDE_TITLE_FRACTION = 0.16  # of a slide's height
HIGHLIGHT_COLOUR, HIGHLIGHT_WIDTH = "highlight/35", 30.0


class PageRenderer:
    """Builds the shapes of a whole page as a schematic, with `answers` to its questions by label id."""

    def __init__(self, page: Page, answers: Mapping[int, str] | None = None) -> None:
        self._page, self._labels = page, find_body_labels(page.mechanism)
        self._text = FigureText(page.mechanism, InkIndex(page.handwriting_strokes), answers or {})
        self._ink = build_static_ink(select_static_sources(page.mechanism, self._labels), page.notes)

    def build_shapes(
        self,
        frame: Frame | None = None,
        include_text: bool = True,
        include_captions: bool = True,
        free_body_ids: Sequence[int] = (),
    ) -> list[Shape]:
        """Return the shapes of the page, in the pose of `frame` if given.

        `include_text` adds the heading, the labels and, with `include_captions`, the captions. If there are
        `free_body_ids`, the other parts are faded.
        """
        pose, computed_captions = (frame.pose, frame.captions) if frame else (self._page.mechanism, {})
        if include_text:
            self._text.place_texts(pose, computed_captions, is_moving=bool(frame and frame.time_s))
        figure_shapes = [
            *(
                shape
                for part in iterate_cooperatively(sort_by_z_order(pose.parts))
                for shape in build_part_shapes(part, pose)
            ),
            *(
                shape
                for dimension in self._page.mechanism.dimensions
                for shape in build_dimension_shapes(dimension)
            ),
            *(shape for joint in pose.joints for shape in build_joint_shapes(joint, pose)),
        ]
        return [
            *build_background_shapes(self._page.backgrounds),
            *isolate_free_bodies(pose, free_body_ids, figure_shapes),
            *build_body_label_ink(self._labels, pose),
            *build_body_note_ink(self._page, pose),
            *(build_heading(self._page) if include_text else ()),
            *self._ink,
            *(
                text
                for part in iterate_cooperatively(pose.parts)
                if include_text and include_captions
                for text in self._text.captions.build_shapes(part, pose, computed_captions)
            ),
            *(self._text.typesetter.build_shapes(pose) if include_text else ()),
            *(self._text.typesetter.build_warning_shapes(pose) if include_text else ()),
            *map(Ink, self._page.pending),
        ]


def isolate_free_bodies(pose: Mechanism, body_ids: Sequence[int], shapes: Sequence[Shape]) -> list[Shape]:
    """Return `shapes`, faded and followed by the bodies `body_ids` in `pose` if there are any."""
    if not body_ids:
        return list(shapes)
    bodies = (pose.parts_by_id[body_id] for body_id in body_ids)
    return [*map(_fade_shape, shapes), *(shape for body in bodies for shape in build_part_shapes(body, pose))]


def _fade_shape(shape: Shape) -> Shape:
    def fade_colour(colour: str | None) -> str | None:
        return colour and f"{colour.partition('/')[0]}/{FADED_PERCENT}"

    assert isinstance(shape, Path | Circle | Rect)
    return replace(shape, colour=fade_colour(shape.colour), fill=fade_colour(shape.fill))


def compute_page_area(shapes: list[Shape]) -> Box:
    """Return the page's box or, if `shapes` extend beyond it, their bounding box with a margin."""
    content_bounds = compute_shape_bounds(shapes)
    return PAGE_BOX if PAGE_BOX.contains_box(content_bounds) else content_bounds.with_inset(-PAGE_MARGIN)


def build_background_shapes(backgrounds: Sequence[Background]) -> list[Shape]:
    """Return the shapes of `backgrounds`. A PDF page has an outline, since it may match the board."""
    shapes: list[Shape] = []
    for background in backgrounds:
        shapes.append(Picture(background))
        if background.attachment.media_type == "application/pdf":
            shapes.append(Rect(Box(*background.box), "faint", 1.5))
    return shapes


def list_title_boxes(page: Page) -> list[Box]:
    """Return the band at the top of each slide of `page`, where its title is assumed to be."""
    return [
        Box(*background.box[:3], SLIDE_TITLE_FRACTION * background.box[3])
        for background in page.backgrounds
        if background.attachment.media_type == "application/pdf"
    ]


def build_heading(page: Page) -> list[Shape]:
    """Return the text shape of the caption of `page`, if it has one."""
    return (
        [Text(page.caption, (PAGE_BOX.centre[0], 0.6 * HEADING_HEIGHT), 30, "muted")] if page.caption else []
    )


def select_static_sources(
    mechanism: Mechanism, labels: BodyLabels, display_mode: DisplayMode = "schematic"
) -> tuple[Source, ...]:
    """Return the sources of `mechanism` that are drawn as static ink.

    In the schematic `display_mode`, these exclude `labels` and the sources that a symbol replaces.
    """
    if display_mode != "schematic":
        return mechanism.sources
    excluded_ids = {part.source for part in mechanism.parts} | {label.id for label, _ in labels}
    excluded_ids.update(get_annotation_outlines(mechanism).values())
    return tuple(
        source for source in mechanism.sources if source.name is None and source.id not in excluded_ids
    )


def build_static_ink(
    sources: Sequence[Source], notes: Sequence[Note], display_mode: DisplayMode = "schematic"
) -> list[Shape]:
    """Return the ink shapes of `sources`, and of the `notes` that are not attached to a body.

    In the fit `display_mode`, those of `sources` are faint.
    """
    style = ("faint", 6.0) if display_mode == "fit" else ()
    source_ink: list[Shape] = [Ink(stroke, *style) for source in sources for stroke in source.strokes]
    free_notes = [note for note in notes if note.part_id is None]
    return [
        *(_build_note_ink(note, note.stroke) for note in free_notes if note.is_highlight),
        *source_ink,
        *(_build_note_ink(note, note.stroke) for note in free_notes if not note.is_highlight),
    ]


def build_body_note_ink(page: Page, pose: Mechanism) -> list[Shape]:
    """Return the ink of the notes of `page` that are attached to a body, moved with it to `pose`."""
    shapes: list[Shape] = []
    for note in page.notes:
        if note.part_id is not None:
            body, moved_body = (
                page.mechanism.parts_by_id.get(note.part_id),
                pose.parts_by_id.get(note.part_id),
            )
            stroke = transform_stroke(note.stroke, body, moved_body) if body and moved_body else note.stroke
            shapes.append(_build_note_ink(note, stroke))
    return shapes


def _build_note_ink(note: Note, stroke: Stroke) -> Ink:
    return Ink(stroke, HIGHLIGHT_COLOUR, HIGHLIGHT_WIDTH) if note.is_highlight else Ink(stroke, note.colour)


def find_body_labels(mechanism: Mechanism) -> BodyLabels:
    """Return (label, body) for each unread label inside a compact body of `mechanism`."""
    typeset_ids = set(get_annotation_outlines(mechanism).values())
    text_sources = [
        source
        for source in mechanism.sources
        if source.name is None and source.strokes and source.id not in typeset_ids
    ]
    label_index = BoxIndex(text_sources, lambda label: get_stroke_bounds(label.strokes[0]))
    pairs_by_label_id: dict[int, tuple[Source, Part]] = {}
    for body in iterate_cooperatively(part for part in mechanism.parts if get_kind(part).is_compact_body):
        body_bounds = Box.from_points(body.points).with_inset(-body.radius - LABEL_OVERHANG)
        for label in label_index.find_intersecting_items(body_bounds):
            label_bounds = Box.from_strokes(label.strokes)
            if body_bounds.contains_box(label_bounds) and not compute_part_distance(
                body, mechanism, label_bounds.centre
            ):
                pairs_by_label_id.setdefault(label.id, (label, body))
    return list(pairs_by_label_id.values())


def build_body_label_ink(labels: BodyLabels, pose: Mechanism) -> list[Shape]:
    """Return the ink of `labels`, translated with their bodies to `pose` but not rotated."""
    shapes: list[Shape] = []
    for label, body in labels:
        offset = compute_centroid(
            to_complex_list(pose.parts_by_id.get(body.id, body).points)
        ) - compute_centroid(to_complex_list(body.points))
        ink = tuple(map(Ink, label.strokes))
        shapes += [Layer(ink, ViewTransform(1, *to_point(offset)))] if offset else ink
    return shapes
