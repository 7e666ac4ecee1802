"""Rigid translation of stored objects. Each `translation` is x + yj in page units."""

from dataclasses import replace

from recognizer import Stroke
from recognizer.geometry.planar import to_complex, to_complex_list, to_point, to_points
from sketch.mechanism.annotations import Dimension, Label
from sketch.mechanism.parts import Joint, Part, Source


def translate_source(source: Source, translation: complex) -> Source:
    """Return `source` with its strokes and ports moved by `translation`."""
    strokes = tuple(Stroke(stroke.xy + to_point(translation), stroke.t_ms) for stroke in source.strokes)
    return replace(
        source,
        strokes=strokes,
        ports={name: to_point(to_complex(position) + translation) for name, position in source.ports.items()},
    )


def translate_points[Owner: (Part, Dimension)](owner: Owner, translation: complex) -> Owner:
    """Return the part or dimension `owner` with its points moved by `translation`."""
    return replace(owner, points=to_points(point + translation for point in to_complex_list(owner.points)))


def translate_position[Owner: (Joint, Label)](owner: Owner, translation: complex) -> Owner:
    """Return the joint or label `owner` with its position moved by `translation`."""
    return replace(owner, at=to_point(to_complex(owner.at) + translation))
