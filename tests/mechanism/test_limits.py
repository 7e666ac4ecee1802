"""Very large mechanisms are refused for a stated limit, or handled at a bounded cost."""

import pytest

from recognizer.errors import InputError
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.parts import ContactSettings, Mechanism, Part
from sketch.mechanism.schematic_geometry import MAX_HATCH_COUNT, create_hatched_surface


def build_loose_balls(ball_count, **settings):
    parts = [
        Part(n, "ball", ((60 * (n % 30), 60 * (n // 30)),), 20, settings) for n in range(1, ball_count + 1)
    ]
    return Mechanism(tuple(parts), next_id=ball_count + 1)


@pytest.mark.parametrize(
    ("ball_count", "message"),
    [(401, "401 bodies; the limit is 400"), (246, "30,135 pairs .* limit is 30,000")],
)
def test_too_many_loose_bodies_are_refused(ball_count, message):
    with pytest.raises(InputError, match=message):
        CompiledModel(build_loose_balls(ball_count))


def test_contact_settings_apply_to_one_pair_among_equal_bodies():
    mechanism = build_loose_balls(4, bounce=0.5).with_contact(ContactSettings((2, 3), {"bounce": 1.0}))
    contacts = [e for e in CompiledModel(mechanism).model.elements if isinstance(e, physics.Contact)]
    assert {(e.body, e.other): e.restitution for e in contacts} == {
        **dict.fromkeys([(1, 2), (1, 3), (1, 4), (2, 4), (3, 4)], 0.5),
        (2, 3): 1.0,
    }


def test_very_long_surface_has_a_bounded_number_of_hatch_marks():
    assert len(create_hatched_surface([0j, 1e7 + 0j])) <= MAX_HATCH_COUNT + 1
