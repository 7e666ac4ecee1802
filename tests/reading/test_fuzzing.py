"""Random overlapping symbols, with random reclassifications and edits, always leave a valid mechanism."""

import math
import random

import pytest
from pytest import approx

from recognizer import Stroke
from sketch.lesson.page import Page
from sketch.lesson.validation import validate_page
from sketch.mechanism.edits import duplicate, remove, translate
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism
from sketch.reading import reread, settle
from tests.reading.helpers import flatten_strokes, get_library, list_drawable_kinds, read_sketch
from tests.reading.symbol_drawer import SymbolDrawer, create_direction


def draw_random_symbol(drawer, rng):
    """Return a random symbol on a coarse grid, so that symbols touch, cross and coincide."""
    start, end, third = (complex(600 + 70 * rng.randrange(7), 300 + 70 * rng.randrange(7)) for _ in range(3))
    end += 70 * (end == start)
    return rng.choice(
        [
            lambda: drawer.draw_line(start, end),
            lambda: drawer.draw_line(start, end),
            lambda: drawer.draw_line(start, end, third),
            lambda: drawer.draw_line(start, end, third, start),
            lambda: drawer.draw_box(start, rng.choice([70, 140, 420]), rng.choice([40, 140])),
            lambda: drawer.draw_arc(start, rng.choice([10, 35, 70])),
            lambda: drawer.draw_arc(start, 70) + drawer.draw_dot(start),
            lambda: drawer.draw_arc(start, 140, rng.randrange(360), rng.randrange(30, 200)),
            lambda: drawer.draw_ground(start, end),
            lambda: drawer.draw_spring(start, end),
            lambda: drawer.draw_arrow(start, end),
            lambda: drawer.draw_curved_arrow(start, 70, 0, 200),
            lambda: drawer.draw_triangle(start, create_direction(90 * rng.randrange(4))),
            lambda: drawer.draw_pivot(start),
            lambda: drawer.draw_roller(start),
            lambda: drawer.draw_text(rng.choice("mθFA"), start),
            lambda: drawer.draw_dashes(start, start + 280j),
            lambda: [Stroke([(start.real, start.imag)] * rng.choice([1, 5]))],
        ]
    )()


def apply_random_edit(mechanism, rng):
    if not mechanism.parts:
        return mechanism
    part, offset = rng.choice(mechanism.parts), (70 * rng.randrange(-1, 2), 70)
    return rng.choice(
        [
            lambda: (
                reread(mechanism, part.source, rng.choice([None, *list_drawable_kinds()]), get_library())
                if part.source
                else mechanism
            ),
            lambda: settle(remove(mechanism, [part.id])),
            lambda: settle(translate(mechanism, [part.id], offset)),
            lambda: settle(duplicate(mechanism, [part.id], offset)),
        ]
    )()


def assert_valid_mechanism(mechanism):
    validate_page(Page(mechanism))
    ids = [entity.id for entity in (*mechanism.parts, *mechanism.joints, *mechanism.sources)]
    assert len(set(ids)) == len(ids)
    assert max(ids, default=0) < mechanism.next_id
    sources = {source.id: source for source in mechanism.sources}
    for part in mechanism.parts:
        assert part.source is None or sources[part.source].name
        assert all(math.isfinite(number) for point in part.points for number in point)
        assert all(KINDS[part.kind].get_setting_spec(key) for key in part.assumed)
        assert len(set(part.points)) > 1 or part.radius > 0
    for joint in mechanism.joints:
        assert len(set(joint.parts) & mechanism.parts_by_id.keys()) == len(joint.parts)
        assert len(joint.parts) > 1 or joint.kind in ("slide", "slot")


def compute_total_length(mechanism):
    return sum(stroke.length for source in mechanism.sources for stroke in source.strokes)


@pytest.mark.parametrize("seed", [*range(12), 27, 68])  # 27 and 68 draw onto a joint of moved parts
def test_random_input_preserves_ink_and_invariants(seed):
    drawer, rng, mechanism = SymbolDrawer(seed), random.Random(seed), Mechanism()
    for _ in range(10):
        strokes = flatten_strokes(draw_random_symbol(drawer, rng) for _ in range(rng.choice([1, 1, 1, 3])))
        extended_mechanism = read_sketch(strokes, mechanism=mechanism)
        assert_valid_mechanism(extended_mechanism)
        assert compute_total_length(extended_mechanism) == approx(
            compute_total_length(mechanism) + sum(stroke.length for stroke in strokes)
        )
        assert settle(extended_mechanism) == extended_mechanism
        mechanism = apply_random_edit(extended_mechanism, rng) if rng.random() < 0.25 else extended_mechanism
        assert_valid_mechanism(mechanism)


def test_read_without_strokes_changes_nothing():
    assert read_sketch([]) == Mechanism()
