"""Finds overlapping labels on a headless board, independently of the layout's own geometry."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from sketch.lesson.view import PageView, Plot
from sketch.mechanism.readings import MECHANISM_ID, iterate_readings
from sketch.render.ink_index import count_points_in_box
from sketch.render.schematic import build_part_shapes
from sketch.render.shapes import Circle, Path, Text

ALL_ARROWS = PageView(show_forces=True, show_velocity=True, show_acceleration=True)
TOUCH_TOLERANCE = 0.01  # lines and runs of one label share an edge
SAMPLE_SPACING = 4


def sample_lines(shapes):
    """Return points at most `SAMPLE_SPACING` apart on the lines of `shapes`."""
    samples = [np.empty(0)]
    for shape in shapes:
        if isinstance(shape, Circle):
            angles_rad = np.arange(0, 2 * np.pi, SAMPLE_SPACING / max(shape.radius, 1))
            samples.append(complex(*shape.centre) + shape.radius * np.exp(1j * angles_rad))
        elif isinstance(shape, Path) and shape.colour:
            vertices = np.array([complex(*point) for point in shape.points + shape.points[: shape.closed]])
            distances = np.append(0, np.cumsum(abs(np.diff(vertices))))
            samples.append(np.interp(np.arange(0, distances[-1], SAMPLE_SPACING), distances, vertices))
    points = np.concatenate(samples)
    return np.column_stack([points.real, points.imag])


def get_page_texts(board):
    shapes = board.board.whiteboard.page_scene.get_export_shapes()
    return [shape for shape in shapes if isinstance(shape, Text)]


def list_overlaps(board):
    """Return each label that is off screen, or overlaps a label, a panel or a part that it does not name."""
    scene, view, ui = board.board.whiteboard.page_scene, board.whiteboard.view, board.board.ui
    playback, texts = board.whiteboard.playback, get_page_texts(board)
    texts = [text for text in texts if (text.text, text.colour) != ("?", "paper")]  # the badge of a warning
    overlaps = [
        (first.text, second.text)
        for first, second in combinations(texts, 2)
        if first.box.with_inset(TOUCH_TOLERANCE).intersects_box(second.box)
    ]
    overlaps += [(text.text, "edge") for text in texts if not ui.area.contains_box(view.map_box(text.box))]
    panels = [("card", box) for box in scene.chart_cards.boxes.values()] + [("panel", b) for b in ui.panels]
    panels += [("status", shape.box) for shape in ui.shapes if isinstance(shape, Text) and shape.background]
    for name, box in panels:
        overlaps += [(text.text, name) for text in texts if view.map_box(text.box).intersects_box(box)]
    frame, pose = playback.frame or (playback.analysis and playback.analysis.release), playback.pose
    for part in pose.parts:
        own_texts = scene.captions.build_texts(part, pose, frame.captions if frame else {})
        points = sample_lines(build_part_shapes(part, pose))
        overlaps += [
            (text.text, part.kind)
            for text in texts
            if text not in own_texts and count_points_in_box(points, text.box)
        ]
    return overlaps


def list_overlay_views(analysis):
    """Return, by name, a view for each overlay that applies to the mechanism of `analysis`."""
    keys = [key for key, _ in iterate_readings(analysis.release)]
    plot_keys = [*[key for key in keys if key[0] != MECHANISM_ID][:1], *keys[-1:]]
    return {
        "values": PageView(),
        "forces": PageView(show_forces=True),
        "all arrows": ALL_ARROWS,
        **{
            kind: replace(ALL_ARROWS, diagram_kind=kind)
            for kind in ("shear", "moment", "deflection")
            if analysis.diagrams
        },
        **{f"free body {key}": PageView(free_body_ids=(key,)) for key in list(analysis.release.bodies)[:3]},
        "energy": replace(ALL_ARROWS, show_energy=True),
        "plots": replace(ALL_ARROWS, plots=tuple(Plot(*key) for key in dict.fromkeys(plot_keys))),
    }


def show_view(board, view):
    board.workbench.change_view(view)
    board.board.state.needs_layout = True
    board.advance_time(0)


def find_overlaps_by_overlay(board, run_duration_ms=0):
    """Return the result of `list_overlaps` for each overlay of the open page that has any, by name.

    The last overlay is also checked in a run that is paused after `run_duration_ms`, unless that is 0.
    """
    board.advance_time(0)
    overlaps_by_name = {}
    for name, view in list_overlay_views(board.whiteboard.playback.analysis).items():
        show_view(board, view)
        if overlaps := list_overlaps(board):
            overlaps_by_name[name] = overlaps
    if run_duration_ms:
        board.press_buttons("Play")
        board.advance_time(run_duration_ms)
        board.whiteboard.playback.pause_playback()
        board.advance_time(250)
        if overlaps := list_overlaps(board):
            overlaps_by_name["paused"] = overlaps
    return overlaps_by_name
