"""Tests that incremental repainting gives the same pixels as a full repaint."""

from contextvars import copy_context

import numpy as np
import pytest
import skia
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Stroke
from sketch.cooperative import poll_callback
from sketch.render.box import ViewTransform
from sketch.render.display import Display
from sketch.render.shapes import Circle, Ink, Layer, Path, Text
from sketch.render.theme import LIGHT_THEME

SURFACE_SIZE_PX = 300
points = st.tuples(st.integers(-40, SURFACE_SIZE_PX + 40), st.integers(-40, SURFACE_SIZE_PX + 40))
shapes = st.one_of(
    st.builds(Path, st.tuples(points, points), width=st.just(4)),
    st.builds(Circle, points, st.integers(1, 60), st.just("ink")),
    st.builds(Text, st.sampled_from(["mg", "Å 50 N/m"]), points),
)
VIEWS = [ViewTransform(), ViewTransform(0.5, 30, 10), ViewTransform(2, -100, 0)]
views = st.sampled_from(VIEWS)
layers = st.builds(Layer, st.lists(shapes, max_size=4, unique=True).map(tuple), views)


def paint_frames(*frames):
    pixels = np.zeros((SURFACE_SIZE_PX, SURFACE_SIZE_PX, 4), np.uint8)
    display = Display(skia.Surface(pixels))
    rects = [display.paint_layers(frame, 1.0, LIGHT_THEME) for frame in frames]
    return pixels.astype(int), rects[-1]


@given(layers, layers, layers)
def test_incremental_repaint_matches_full_repaint(constant_layer, old_layer, new_layer):
    incremental_pixels, _ = paint_frames([constant_layer, old_layer], [constant_layer, new_layer])
    expected_pixels, _ = paint_frames([constant_layer, new_layer])
    # Clipping changes anti-aliasing slightly; a stale or missing line would differ by over 200.
    assert np.abs(incremental_pixels - expected_pixels).max() < 100


def test_damage_is_empty_for_equal_shapes_and_small_for_added_dot():
    ring, dot = Circle((60, 60), 40), Circle((220, 220), 3)
    assert paint_frames([Layer((ring,))], [Layer((Circle((60, 60), 40),))])[1] == []
    assert paint_frames([Layer((ring,))], [Layer((ring, dot))])[1] == [(212, 212, 16, 16)]


@given(
    st.lists(shapes, max_size=8, unique=True),
    st.lists(st.tuples(st.sets(st.integers(0, 7)), views), max_size=4),
    layers,
)
def test_cached_layer_matches_full_repaint_after_edits_and_pans(shape_pool, edits, dynamic_layer):
    frames = [
        (tuple(shape_pool[k] for k in sorted(indices) if k < len(shape_pool)), view)
        for indices, view in [((), ViewTransform()), *edits]
    ]
    tiled_pixels, _ = paint_frames(*([dynamic_layer, Layer(*frame, cache_key="ink")] for frame in frames))
    expected_pixels, _ = paint_frames([dynamic_layer, Layer(*frames[-1], cache_key="ink")])
    assert np.abs(tiled_pixels - expected_pixels).max() < 100


@pytest.mark.parametrize("view", VIEWS)
def test_cached_layer_matches_uncached_layer_across_tiles(view):
    ink = (
        Path(((-20, 290), (330, 200)), width=4),
        Circle((180, 120), 60, "ink"),
        Text("Å 50 N/m", (240, 140)),
    )
    tiled_pixels, uncached_pixels = (
        paint_frames([Layer(ink, view, cache_key)])[0] for cache_key in ("ink", None)
    )
    assert np.abs(tiled_pixels - uncached_pixels).max() < 100


@given(st.lists(shapes, min_size=1, max_size=8, unique=True).map(tuple), views, views, st.booleans())
def test_cached_layer_is_rerendered_after_zoom(ink, old_view, new_view, is_edited):
    final_ink = ink[is_edited:]
    zoom_layers = [Layer(layer_shapes, new_view, "ink", is_moving=True) for layer_shapes in (ink, final_ink)]
    tiled_pixels, _ = paint_frames(
        [Layer(ink, old_view, "ink")], zoom_layers[:1], zoom_layers[1:], [Layer(final_ink, new_view, "ink")]
    )
    assert np.array_equal(tiled_pixels, paint_frames([Layer(final_ink, new_view, "ink")])[0])


def test_cached_layer_is_stretched_to_new_view_during_zoom():
    ink, view = (Circle((150, 150), 30, fill="ink"),), ViewTransform(2, -200, -120)
    stretched_pixels, _ = paint_frames(
        [Layer(ink, cache_key="ink")], [Layer(ink, view, "ink", is_moving=True)]
    )
    expected_pixels, _ = paint_frames([Layer(ink, view)])
    # Only at the circle's edge.
    assert 0 < np.mean(np.abs(stretched_pixels - expected_pixels).max(axis=2) > 20) < 0.02


@given(layers, layers, st.lists(points, max_size=4))
def test_scrolled_pixels_match_full_repaint(page_layer, control_layer, offsets):
    frames = [
        [
            page_layer.with_options(view=page_layer.view._replace(x=x - 130.3, y=y - 130), is_moving=True),
            control_layer,
        ]
        for x, y in [(130, 130), *offsets]
    ]
    assert np.abs(paint_frames(*frames)[0] - paint_frames(frames[-1])[0]).max() < 100


@pytest.mark.parametrize("is_edited", [False, True])
def test_prefetched_layer_matches_rendered_layer(is_edited):
    ink = (Path(((-20, 290), (330, 200)), width=4), Circle((180, 120), 60, "accent"))
    pixels = np.zeros((SURFACE_SIZE_PX, SURFACE_SIZE_PX, 4), np.uint8)
    display, layer = Display(skia.Surface(pixels)), Layer(ink[is_edited:], cache_key="next")
    assert list(display.prefetch_layers([Layer(ink, cache_key="next")], 1.0, LIGHT_THEME))
    assert not pixels.any()
    display.paint_layers([layer], 1.0, LIGHT_THEME)
    assert np.array_equal(pixels, paint_frames([layer])[0])


def test_diagonal_line_damage_is_smaller_than_bounding_box():
    _, rects = paint_frames([], [Layer((Path(((0, 0), (SURFACE_SIZE_PX, SURFACE_SIZE_PX))),))])
    assert sum(width * height for *_, width, height in rects) < 0.6 * SURFACE_SIZE_PX**2


def test_partial_repaint_of_long_stroke_is_continuous():
    angles_rad = np.linspace(0, 30, 900)
    spiral = Layer(
        (
            Ink(
                Stroke(
                    150
                    + 4.5 * angles_rad[:, None] * np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
                )
            ),
        )
    )
    incremental_pixels, _ = paint_frames([spiral, Layer((Circle((200, 200), 30),))], [spiral])
    assert np.abs(incremental_pixels - paint_frames([spiral])[0]).max() < 100


def test_reentrant_paint_is_not_overwritten_by_outer_repaint():
    pixels = np.zeros((SURFACE_SIZE_PX, SURFACE_SIZE_PX, 4), np.uint8)
    display, ring = Display(skia.Surface(pixels)), Layer((Circle((150, 150), 140, fill="body"),))
    layers_with_ink = [ring, Layer((Path(((20, 20), (280, 280))),))]
    reentrant_rects = []

    def draw_ink():
        if not display.is_busy and not reentrant_rects:
            reentrant_rects.append(None)
            reentrant_rects[:] = display.paint_layers(layers_with_ink, 1.0, LIGHT_THEME)

    context = copy_context()
    context.run(poll_callback.set, draw_ink)
    context.run(display.paint_layers, [ring], 1.0, LIGHT_THEME)
    assert reentrant_rects
    assert np.abs(pixels - paint_frames(layers_with_ink)[0]).max() < 100
