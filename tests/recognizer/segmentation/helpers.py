import numpy as np

from recognizer import Arc
from recognizer.segmentation import segment

ZIGZAG = np.array([(-90, 0), (0, 0), *((20 + 40 * k, 50 * (-1) ** k) for k in range(5)), (200, 0), (290, 0)])


def sample_arc(centre, radius, start_deg, sweep_deg):
    return Arc(centre, radius, *np.radians([start_deg, sweep_deg])).sample_points(60)


def encode_primitive_types(primitives):
    """Return one character per primitive: "l" for a line and "a" for an arc."""
    return "".join("a" if isinstance(primitive, Arc) else "l" for primitive in primitives)


def segment_to_type_codes(stroke):
    return encode_primitive_types(segment(stroke))
