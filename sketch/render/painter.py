"""Draws shapes on a skia canvas: the screen, an image, an SVG or a PDF page."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import skia

from recognizer.errors import InputError
from recognizer.geometry import Point, Stroke
from sketch.cooperative import iterate_cooperatively
from sketch.render import fonts
from sketch.render.box import Box, ViewTransform
from sketch.render.pictures import AsyncPicturePainter, PicturePainter
from sketch.render.shapes import (
    FORMULA_EM,
    Circle,
    Formula,
    Icon,
    Ink,
    Layer,
    Path,
    Picture,
    Rect,
    Shape,
    Text,
)
from sketch.render.smoothing import RESAMPLE_SPACING, smooth_stroke
from sketch.render.theme import LIGHT_THEME, Theme

MIN_LINE_WIDTH_PX = 0.999  # keeps lines visible in thumbnails; skia has a fast path below 1 px
LOW_DETAIL_SIZE_PX, LOW_DETAIL_POINT_COUNT = 10, 8  # a stroke below this size is decimated
ANTIALIAS_MARGIN_PX = 2  # around every shape
INK_CHUNK_POINT_COUNT = 40
FORMULA_LINE_WIDTH = 0.014 * FORMULA_EM  # thickens the hairlines of math, which a projector would lose
HALF_CAP_HEIGHT = 0.364  # as a fraction of the font size


class Painter:
    """Draws shapes on `canvas` in the colours of `theme`, and backgrounds with `picture_painter`."""

    def __init__(
        self, canvas: skia.Canvas, theme: Theme = LIGHT_THEME, picture_painter: PicturePainter | None = None
    ) -> None:
        self._picture_painter = picture_painter or PicturePainter()
        self.canvas, self.theme = canvas, theme
        self._scale = 1.0

    def clear_canvas(self) -> None:
        """Fill the canvas with the theme's paper colour."""
        self.canvas.clear(self.theme.resolve_argb("paper"))

    def paint_region(self, area: Box, layer: Layer, view: ViewTransform) -> None:
        """Paint only the shapes of `layer` that `view` maps into `area` of the canvas."""
        if shapes := layer.spatial_index.find_intersecting_items(
            view.unmap_box(area.with_inset(-ANTIALIAS_MARGIN_PX / self._scale))
        ):
            self.paint_shapes(shapes, view)

    def paint_shapes(self, shapes: Iterable[Shape], view: ViewTransform) -> None:
        """Paint `shapes` in order, transformed by `view`."""
        outer_scale = self._scale
        self._scale *= view.scale
        with skia.AutoCanvasRestore(self.canvas):
            self.canvas.translate(view.x, view.y)
            self.canvas.scale(view.scale, view.scale)
            for shape in iterate_cooperatively(shapes):
                self._draw_shape(shape)
        self._scale = outer_scale

    def _draw_shape(self, shape: Shape) -> None:
        canvas = self.canvas
        match shape:
            case Path():
                path = _get_cached_path(shape.points, shape.closed)
                for paint in self._get_paints(shape.fill, shape.colour, shape.width, shape.dashed):
                    canvas.drawPath(path, paint)
            case Circle():
                for paint in self._get_paints(shape.fill, shape.colour, shape.width):
                    canvas.drawCircle(*shape.centre, shape.radius, paint)
            case Rect():
                for paint in self._get_paints(shape.fill, shape.colour, shape.width):
                    canvas.drawRoundRect(
                        skia.Rect.MakeXYWH(*shape.box), shape.corner_radius, shape.corner_radius, paint
                    )
            case Ink():
                canvas.drawPath(
                    self._build_visible_ink_path(shape), *self._get_paints(None, shape.colour, shape.width)
                )
            case Text():
                if shape.background:
                    self._draw_shape(
                        Rect(
                            shape.box.with_inset(-0.2 * shape.size, 0), fill=shape.background, corner_radius=6
                        )
                    )
                font = fonts.load_font(
                    fonts.BOLD_FONT_FILE if shape.bold else fonts.TEXT_FONT_FILE, shape.size
                )
                baseline = shape.position[1] + HALF_CAP_HEIGHT * shape.size
                if fonts.needs_fallback(shape.text):
                    paragraph = fonts.get_paragraph(
                        shape.text, shape.size, shape.bold, self.theme.resolve_argb(shape.colour)
                    )
                    paragraph.paint(canvas, shape.box.left, baseline - paragraph.AlphabeticBaseline)
                else:
                    paint = _create_fill_paint(self.theme, shape.colour)
                    canvas.drawString(shape.text, shape.box.left, baseline, font, paint)
            case Formula():
                with skia.AutoCanvasRestore(canvas):
                    canvas.translate(*shape.position)
                    canvas.scale(shape.size / FORMULA_EM, shape.size / FORMULA_EM)
                    path = _deserialize_path(shape.outline.path_data)
                    canvas.drawPath(path, _create_fill_paint(self.theme, shape.colour))
                    canvas.drawPath(
                        path, _create_line_paint(self.theme, shape.colour, FORMULA_LINE_WIDTH, False)
                    )
            case Icon():
                glyph, font = (
                    chr(fonts.load_icon_codes()[shape.name]),
                    fonts.load_font(fonts.ICON_FONT_FILE, shape.size),
                )
                x, y = shape.position[0] - shape.size / 2, shape.position[1] + shape.size / 2
                canvas.drawString(glyph, x, y, font, _create_fill_paint(self.theme, shape.colour))
            case Picture():
                self._draw_picture(shape)
            case Layer():
                clip = canvas.getLocalClipBounds()
                self.paint_region(Box(clip.x(), clip.y(), clip.width(), clip.height()), shape, shape.view)

    def _draw_picture(self, picture: Picture) -> None:
        """Draw `picture`. If it cannot be decoded, the screen shows the cause, and an export fails."""
        box = picture.bounds
        try:
            self._picture_painter.paint_background(self.canvas, picture.background, self.theme)
        except InputError as error:
            if not isinstance(self._picture_painter, AsyncPicturePainter):
                raise
            size = min(box.width / 45, box.height / 2)
            self._draw_shape(Rect(box, fill="button"))
            self._draw_shape(Text(f"Cannot be shown: {error}", box.centre, size, "red"))

    def _build_visible_ink_path(self, ink: Ink) -> skia.Path:
        """Return the chunks of `ink` inside the clip.

        Otherwise skia outlines a whole stroke to paint part of it.
        """
        if self._scale * (max(ink.bounds[2:]) - 2 * ink.width) < LOW_DETAIL_SIZE_PX:
            return _build_polyline_path(
                ink.stroke.xy[:: 1 + len(ink.stroke) // LOW_DETAIL_POINT_COUNT].tolist()
                + ink.stroke.xy[-1:].tolist()
            )
        chunks = _build_ink_chunks(
            ink.stroke, min(RESAMPLE_SPACING, round(3 * RESAMPLE_SPACING / self._scale, 1) + 0.1)
        )
        if len(chunks) == 1:
            return chunks[0]
        path, margin = skia.Path(), ink.width + ANTIALIAS_MARGIN_PX / self._scale
        clip = self.canvas.getLocalClipBounds().makeOutset(margin, margin)
        for chunk in chunks:
            if clip.intersects(chunk.getBounds().makeOutset(1, 1)):
                path.addPath(chunk)
        return path

    def _get_paints(
        self, fill_colour: str | None, line_colour: str | None, width: float, dashed: bool = False
    ) -> list[skia.Paint]:
        paints = [_create_fill_paint(self.theme, fill_colour)] if fill_colour else []
        if line_colour:
            width = max(width * self.theme.line_width_scale, MIN_LINE_WIDTH_PX / self._scale)
            paints.append(_create_line_paint(self.theme, line_colour, width, dashed))
        return paints


def render_image(
    shapes: Iterable[Shape], area: Box, scale: float = 1.0, theme: Theme = LIGHT_THEME
) -> skia.Image:
    """Return an image of `shapes` within `area`, at `scale` pixels per unit.

    On the result, `.save(path)` writes a PNG and `.toarray()` returns the pixels.
    """
    surface = skia.Surface(round(area.width * scale), round(area.height * scale))
    painter = Painter(surface.getCanvas(), theme)
    painter.clear_canvas()
    painter.paint_shapes(shapes, ViewTransform(scale).with_anchor(area[:2], (0, 0)))
    return surface.makeImageSnapshot()


@lru_cache(256)
def _create_fill_paint(theme: Theme, colour: str) -> skia.Paint:
    return skia.Paint(Color=theme.resolve_argb(colour), AntiAlias=True)


@lru_cache(512)
def _create_line_paint(theme: Theme, colour: str, width: float, dashed: bool) -> skia.Paint:
    paint = skia.Paint(_create_fill_paint(theme, colour))
    paint.setStyle(skia.Paint.kStroke_Style)
    paint.setStrokeWidth(width)
    paint.setStrokeCap(skia.Paint.kRound_Cap)
    paint.setStrokeJoin(skia.Paint.kRound_Join)
    if dashed:
        paint.setPathEffect(skia.DashPathEffect.Make([3 * width + 3, 3 * width + 3], 0))
    return paint


@lru_cache(4096)
def _get_cached_path(points: tuple[Point, ...], closed: bool) -> skia.Path:
    path = _build_polyline_path(points)
    if closed:
        path.close()
    return path


@lru_cache(1024)
def _deserialize_path(path_data: bytes) -> skia.Path:
    path = skia.Path()
    path.readFromMemory(path_data)
    return path


@lru_cache(8192)
def _build_ink_chunks(stroke: Stroke, spacing: float) -> list[skia.Path]:
    smoothed_points = smooth_stroke(stroke, spacing)
    points = [*smoothed_points[:-1:2].tolist(), smoothed_points[-1].tolist()]
    start_indices = range(0, max(1, len(points) - 1), INK_CHUNK_POINT_COUNT)
    return [
        _build_polyline_path(points[start : start + INK_CHUNK_POINT_COUNT + 1]) for start in start_indices
    ]


def _build_polyline_path(points: Sequence[Point]) -> skia.Path:
    path = skia.Path()
    path.moveTo(*points[0])
    for x, y in points[1:] or points:  # a single point becomes a dot, because caps are round
        path.lineTo(x, y)
    return path
