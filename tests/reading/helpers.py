"""Helpers that build mechanisms from strokes and query them."""

from functools import cache

from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism
from sketch.reading import read
from sketch.reading.symbols import builtin_library

get_library = cache(builtin_library)


def read_sketch(*symbols, mechanism=None):
    """Return `mechanism`, by default empty, after one `read` for each of `symbols`."""
    mechanism = mechanism or Mechanism()
    for strokes in symbols:
        mechanism = read(mechanism, strokes, get_library())
    return mechanism


def flatten_strokes(symbols):
    return [stroke for strokes in symbols for stroke in strokes]


def get_part_kinds(mechanism):
    return sorted(part.kind for part in mechanism.parts)


def get_parts(mechanism, kind):
    return [part for part in mechanism.parts if part.kind == kind]


def get_only_part(mechanism, kind):
    (part,) = get_parts(mechanism, kind)
    return part


def summarize_joints(mechanism):
    """Return each joint of `mechanism` as its kind followed by the kinds of its parts, sorted."""
    return sorted(
        (joint.kind, *sorted(mechanism.parts_by_id[part_id].kind for part_id in joint.parts))
        for joint in mechanism.joints
    )


def list_drawable_kinds():
    """Return the kinds that have a symbol of their own. The others come from context, such as a peg."""
    return [name for name in KINDS if name in get_library().symbols]
