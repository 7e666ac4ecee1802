"""Invalid or incomplete sketches produce a diagnostic with a position, and no spurious values."""

import json
import math
import random

import pytest
from pytest import approx

from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import create_caption, figure
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.report import report, report_text
from sketch.mechanism.run import Run
from tests.mechanism.examples import find_part_ids, load_all_examples, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder
from tests.mechanism.random_edits import apply_random_edit


def find_diagnostics(mechanism, kind):
    return [diagnostic for diagnostic in analyse(mechanism).findings if diagnostic.kind == kind]


def test_empty_mechanism_can_be_analysed_and_run():
    assert report(Mechanism(), analyse(Mechanism()))["dof"] == 0
    assert Run(Mechanism()).advance(1).parts == ()


def test_free_block_is_reported_unsupported():
    builder = MechanismBuilder()
    block = builder.add_block(700 + 300j)
    (diagnostic,) = find_diagnostics(builder.mechanism, "unsupported")
    assert (diagnostic.parts, diagnostic.position) == ((block,), approx((700, 300)))


def test_bar_near_pivot_is_reported_as_near_miss():
    builder = MechanismBuilder()
    pivot, rod = (
        builder.add_part("pivot", 700 + 300j, 700 + 240j),
        builder.add_part("rod", 730 + 300j, 1000 + 500j),
    )
    assert [
        (diagnostic.parts, diagnostic.position) for diagnostic in find_diagnostics(builder.mechanism, "loose")
    ] == [((pivot, rod), (715, 300))]


def test_unattached_spring_and_arrow_are_reported():
    builder = MechanismBuilder()
    spring = builder.add_connector("spring", 700 + 200j, 700 + 400j, builder.add_ceiling(700 + 200j))
    arrow = builder.add_part("force", 1000 + 200j, 1000 + 400j)
    assert [
        (diagnostic.parts, diagnostic.position) for diagnostic in analyse(builder.mechanism).findings
    ] == [
        ((spring,), (700, 400)),
        ((arrow,), (1000, 300)),
    ]


def test_truss_without_bottom_chord_reports_no_forces():
    analysis = analyse(edits.remove(load_example(13), find_part_ids(load_example(13), "rod")[2:]))
    assert analysis.dof == 1 and analysis.findings
    assert (analysis.reactions, analysis.axial_n, analysis.equilibrium) == ((), {}, None)


def test_motor_on_rigid_frame_is_reported_locked():
    coupler_joint = next(
        joint
        for joint in load_example(14).joints
        if set(joint.parts) == set(find_part_ids(load_example(14), "link")[1:])
    )
    assert find_diagnostics(edits.set_joint_kind(load_example(14), coupler_joint.id, "weld"), "locked")


def test_inverted_pendulum_is_reported_unstable():
    assert find_diagnostics(
        edits.set_value(load_example(1), *find_part_ids(load_example(1), "rod"), "angle_deg", 180), "unstable"
    )


def test_loaded_guide_is_reported():
    builder = MechanismBuilder()
    block = builder.add_hanging_block(700 + 400j)
    builder.add_connector("spring", 700 + 200j, 700 + 400j, builder.add_ceiling(700 + 200j), block)
    builder.add_arrow(500 + 440j, 655 + 440j, block)
    (diagnostic,) = find_diagnostics(builder.mechanism, "guided")
    assert "10 N" in diagnostic.message


def test_rope_endpoint_inside_wheel_is_reported():
    (rope,) = find_part_ids(load_example(3), "rope")
    end_joint = next(joint for joint in load_example(3).get_joints(rope) if joint.kind == "pin")
    assert find_diagnostics(edits.move_joint(load_example(3), end_joint.id, (930, 230)), "loose")[
        0
    ].parts == (rope,)


def test_spring_mode_is_unaffected_by_falling_body():
    mechanism = edits.duplicate(load_example(7), find_part_ids(load_example(7), "block"), (500, 0))
    analysis = analyse(mechanism)
    assert analysis.equilibrium is None
    assert [mode.frequency_rad_s for mode in analysis.modes] == approx([10])
    assert len(analysis.modes[0].compute_pose(1).parts) == len(mechanism.parts)


def test_beam_report_has_symbols_reactions_and_moment():
    analysis = analyse(load_example(11))
    data = json.loads(json.dumps(report(load_example(11), analysis)))
    assert data["symbols"] == ["beam", "pivot", "roller", "force"]
    assert data["reactions"][0] == approx({"x_m": 1.8, "y_m": 3.24, "fx_n": 0, "fy_n": 8e3, "moment_n_m": 0})
    assert "moment 16 kN·m at 2 m" in report_text(load_example(11), analysis)


@pytest.mark.parametrize("seed", range(60))
def test_randomly_edited_mechanism_can_be_drawn_solved_and_run(seed):
    rng = random.Random(seed)
    mechanism = rng.choice(list(load_all_examples().values()))
    run = Run(mechanism)
    for _ in range(3):
        run.advance(0.05)
        mechanism = apply_random_edit(mechanism, rng)
        run.retune(mechanism)
    json.dumps(report(mechanism, analyse(mechanism)), allow_nan=False)
    pose = run.advance(0.05).pose
    assert all(
        figure(part, pose) and math.isfinite(sum(create_caption(part, pose).position)) for part in pose.parts
    )
