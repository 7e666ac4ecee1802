"""Notes that are written in a body, and move with it."""

from dataclasses import replace

import numpy as np

from recognizer import Stroke
from recognizer.geometry.planar import compute_centroid, normalize_vector, to_complex_list
from sketch.lesson.page import Note, Page
from sketch.mechanism.kinds import compute_part_distance, get_family
from sketch.mechanism.parts import Mechanism, Part

MAX_OVERHANG = 10.0  # page units by which a note may extend beyond its body
SAMPLE_COUNT = 9


def create_note(
    stroke: Stroke, colour: str, is_highlight: bool, mechanism: Mechanism, pose: Mechanism
) -> Note:
    """Return the note of `stroke`, which was written while `mechanism` was displayed in `pose`.

    A note in a body is attached to it, and stored where it lies in the body's initial pose.
    """
    body = find_enclosing_body(pose, stroke)
    if body is None or body.id not in mechanism.parts_by_id:
        return Note(stroke, colour, is_highlight)
    return Note(transform_stroke(stroke, body, mechanism.parts_by_id[body.id]), colour, is_highlight, body.id)


def find_enclosing_body(mechanism: Mechanism, stroke: Stroke) -> Part | None:
    """Return the last body of `mechanism` that contains `stroke`, within `MAX_OVERHANG`, or None."""
    points = stroke.interpolate_points(np.linspace(0, stroke.length, SAMPLE_COUNT)).tolist()
    centre_x, centre_y = np.mean(points, axis=0).tolist()
    return next(
        (
            part
            for part in reversed(mechanism.parts)
            if get_family(part) == "body"
            and not compute_part_distance(part, mechanism, (centre_x, centre_y))
            and all(compute_part_distance(part, mechanism, (x, y)) <= MAX_OVERHANG for x, y in points)
        ),
        None,
    )


def transform_stroke(stroke: Stroke, old_body: Part, new_body: Part) -> Stroke:
    """Return `stroke` after the rigid motion from `old_body` to `new_body`. In a disc it stays upright."""
    if old_body.points == new_body.points:
        return stroke
    old_points, new_points = to_complex_list(old_body.points), to_complex_list(new_body.points)
    old_axis, new_axis = ((points * 2)[1] - points[0] for points in (old_points, new_points))
    rotation = normalize_vector(new_axis / old_axis) if old_axis and new_axis else 1
    points = compute_centroid(new_points) + rotation * (stroke.xy @ (1, 1j) - compute_centroid(old_points))
    return Stroke(np.column_stack([points.real, points.imag]), stroke.t_ms)


def update_body_notes(old_page: Page, page: Page) -> Page:
    """Return `page`, an edit of `old_page`, with each attached note moved with its body.

    A note that was itself moved, or whose body was deleted, is attached to the body that now contains it.
    """
    if all(note.part_id is None for note in page.notes):
        return page
    old_identities = set(map(id, old_page.notes))

    def update_note(note: Note) -> Note:
        if note.part_id is None:
            return note
        old_body, body = (entry.mechanism.parts_by_id.get(note.part_id) for entry in (old_page, page))
        if old_body and body and id(note) in old_identities:
            stroke = transform_stroke(note.stroke, old_body, body)
            return note if stroke is note.stroke else replace(note, stroke=stroke)
        if body and find_enclosing_body(replace(page.mechanism, parts=(body,), joints=()), note.stroke):
            return note
        body = find_enclosing_body(page.mechanism, note.stroke)
        return replace(note, part_id=body.id if body else None)

    notes = tuple(map(update_note, page.notes))
    return page if notes == page.notes else replace(page, notes=notes)
