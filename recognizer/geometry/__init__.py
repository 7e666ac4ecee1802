"""Strokes, and the lines and arcs that compose them. Coordinates are in pixels, with y down.

stroke           raw pen samples
primitives       lines and arcs
intersections    intersections, distances and angles of primitives
planar           points, segments, polylines and polygons as complex numbers
vectors          arrays of vectors, and their pairwise distances
bounding_boxes   proximity queries on bounding boxes
"""

from recognizer.geometry.primitives import Arc, Line, Primitive
from recognizer.geometry.stroke import Drawing, Floats, Indices, Point, Stroke

__all__ = ["Arc", "Drawing", "Floats", "Indices", "Line", "Point", "Primitive", "Stroke"]
