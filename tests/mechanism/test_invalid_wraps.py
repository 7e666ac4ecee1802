"""A wrap joint that does not match its rope is ignored or refused."""

from dataclasses import replace

import pytest

from recognizer.errors import InputError
from sketch.mechanism.analysis import analyse
from sketch.workbench.opening import load_example_lessons


@pytest.fixture
def mechanism():
    lesson = next(lesson for lesson in load_example_lessons() if lesson.title == "Movable pulley")
    return lesson.pages[0].mechanism


def test_wrap_without_a_rim_point_is_ignored(mechanism):
    rope = next(part for part in mechanism.parts if part.kind == "rope" and len(part.points) > 2)
    straight_rope = replace(rope, points=(rope.points[0], rope.points[-1]))
    assert len(analyse(mechanism.with_parts(straight_rope)).tensions) < len(analyse(mechanism).tensions)


def test_wrap_on_the_ground_is_refused(mechanism):
    ground = next(part for part in mechanism.parts if part.kind == "ground")
    wrap = next(joint for joint in mechanism.joints if joint.kind == "wrap")
    with pytest.raises(InputError, match="not in the model"):
        analyse(mechanism.with_joint(replace(wrap, parts=(wrap.parts[0], ground.id))))
