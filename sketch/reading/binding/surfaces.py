"""Division of a surface into the faces that a written coefficient of friction tells apart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from recognizer.geometry.planar import compute_vector_angle_deg
from sketch.reading.figure import Given
from sketch.reading.mark_geometry import compute_mark_distance
from sketch.reading.marks import Mark

MIN_CORNER_ANGLE_DEG = 60.0  # as between a floor and a wall


def split_labelled_surfaces(marks: Sequence[Mark], givens: Sequence[Given]) -> tuple[list[Mark], list[Given]]:
    """Return `marks` with each ground that has a coefficient cut at its corners, and `givens` on them."""
    faces_by_mark = {
        given.mark: _split_at_corners(given.mark)
        for given in givens
        if given.measure in ("friction", "static_friction") and given.mark and given.mark.kind == "ground"
    }

    def move_to_face(given: Given) -> Given:
        faces = faces_by_mark.get(given.mark) if given.mark else None
        return (
            replace(given, mark=min(faces, key=lambda face: compute_mark_distance(given.at, face)))
            if faces
            else given
        )

    return [face for mark in marks for face in faces_by_mark.get(mark, [mark])], list(
        map(move_to_face, givens)
    )


def _split_at_corners(ground: Mark) -> list[Mark]:
    points = ground.points
    corner_indices = [
        index
        for index in range(1, len(points) - 1)
        if compute_vector_angle_deg(points[index] - points[index - 1], points[index + 1] - points[index])
        > MIN_CORNER_ANGLE_DEG
    ]
    if not corner_indices or points[0] == points[-1]:
        return [ground]
    return [
        replace(ground, points=points[start : end + 1])
        for start, end in pairwise([0, *corner_indices, len(points) - 1])
    ]
