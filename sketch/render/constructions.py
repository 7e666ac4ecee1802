"""A construction to scale, such as a velocity polygon, as a picture with labels that do not overlap."""

import cmath

import numpy as np

from recognizer.geometry.planar import compute_centroid, normalize_vector, to_complex, to_point, to_points
from sketch.explanation.steps import Construction
from sketch.render.arrow_layout import ARROW_COLOURS, ArrowLayout
from sketch.render.box import Box, ViewTransform
from sketch.render.free_bodies import Picture
from sketch.render.markers import build_arrow
from sketch.render.shapes import Circle, Path, Shape, compute_shape_bounds

CONSTRUCTION_BOX = Box(0, 0, 330, 270)  # in picture units
ANGLE_RADIUS = 44.0
VECTOR_COLOUR = ARROW_COLOURS["velocity"]


def draw_construction(construction: Construction, title: str) -> Picture:
    """Return the picture of `construction`, fitted to `CONSTRUCTION_BOX`."""
    corners = [point for segment in construction.segments for point in (segment.start, segment.end)]
    bounds = Box.from_points(corners)
    scale = 1 / max(bounds.width / CONSTRUCTION_BOX.width, bounds.height / CONSTRUCTION_BOX.height)
    view = ViewTransform(scale).with_anchor(bounds.centre, CONSTRUCTION_BOX.centre)
    middle = compute_centroid([to_complex(view.map_point(point)) for point in corners])
    shapes, labels = list[Shape](), list[tuple[str, complex, complex, str]]()
    for segment in construction.segments:
        start, end = view.map_point(segment.start), view.map_point(segment.end)
        if segment.kind == "vector":
            shapes += build_arrow(start, end, VECTOR_COLOUR, 4)
        else:
            is_link = segment.kind == "link"
            shapes.append(
                Path((start, end), "ink" if is_link else "muted", 5 if is_link else 2, dashed=not is_link)
            )
        if segment.latex:
            anchor = to_complex(start) + 0.6 * (to_complex(end) - to_complex(start))
            normal = 1j * normalize_vector(to_complex(end) - to_complex(start))
            normal *= 1 if ((anchor - middle) * normal.conjugate()).real >= 0 else -1
            labels.append(
                (segment.latex, anchor, normal, VECTOR_COLOUR if segment.kind == "vector" else "muted")
            )
    for latex, *points in construction.angles:
        vertex, first, second = (to_complex(view.map_point(point)) for point in points)
        sweep_rad = cmath.phase((second - vertex) / (first - vertex))
        arc = vertex + ANGLE_RADIUS * normalize_vector(first - vertex) * np.exp(
            1j * np.linspace(0, sweep_rad, 17)
        )
        shapes.append(Path(to_points(arc.tolist()), "orange", 3.5))
        labels.insert(0, (latex, complex(arc[8]), normalize_vector(complex(arc[8]) - vertex), "orange"))
    names: dict[tuple[int, int], tuple[complex, list[str]]] = {}
    for name, point in construction.points:  # points that coincide share a label
        position = to_complex(view.map_point(point))
        names.setdefault((round(position.real / 4), round(position.imag / 4)), (position, []))[1].append(name)
    for position, texts in names.values():
        shapes.append(Circle(to_point(position), 6, "ink", 2.5, "panel"))
        labels.append((", ".join(texts), position, normalize_vector(position - middle) or -1j, "ink"))
    layout = ArrowLayout(shapes)
    shapes += [layout.place_label(*label) for label in labels]
    return Picture(title, tuple(shapes), compute_shape_bounds(shapes), {}, ())
