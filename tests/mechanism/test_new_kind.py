"""Adding a connector, a body or a support requires only one module and one asset."""

import json
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from sketch.mechanism.parts import UNITS_PER_M

PROJECT_ROOT, NEW_KIND_DIRECTORY = Path(__file__).parents[2], Path(__file__).with_name("new_kind")
GRAVITY_M_S2 = 9.81


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Return the output of `scenarios.py` in a copy of the project to which the new kinds are added."""
    project_copy = tmp_path_factory.mktemp("project")
    for package in "sketch", "assets":
        shutil.copytree(PROJECT_ROOT / package, project_copy / package)
    for name in "strut", "gusset", "rocker":
        shutil.copy(NEW_KIND_DIRECTORY / f"{name}.py", project_copy / "sketch/mechanism/kinds")
        shutil.copy(NEW_KIND_DIRECTORY / f"{name}.toml", project_copy / "assets/symbols/parts")
    process = subprocess.run(
        [sys.executable, NEW_KIND_DIRECTORY / "scenarios.py"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (project_copy, PROJECT_ROOT)))},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def summarize_report(report):
    return report["symbols"], report["dof"], report["findings"]


def test_new_connector_is_recognized_joined_edited_saved_and_simulated(results):
    result = results["block_on_strut"]
    assert summarize_report(result["report"]) == (["ground", "strut", "block"], 1, [])
    assert (result["caption"], result["forces"]) == ("12 N", ["mg", "Fg"])
    assert result["report"]["release"][0]["ay_m_s2"] == approx(12 - GRAVITY_M_S2)
    assert result["report"]["modes_rad_s"] == approx([(12 / 5) ** 0.5])


def test_new_body_slides_on_its_base_with_friction(results):
    result = results["sliding_gusset"]
    assert summarize_report(result["report"]) == (["ground", "gusset"], 1, [])
    assert result["joints"] == ["rest ground gusset"]
    assert (result["caption"], result["forces"]) == ("0.5 kg\nμ = 0.2", ["mg", "N", "f"])
    assert [y for _, y in result["points"][1:]] == approx([result["joint_points"][0][1]] * 2)
    assert result["velocity_m_s"] == approx([2 - 0.2 * GRAVITY_M_S2 * 0.1, 0])


def test_new_body_swings_with_its_own_moment_of_inertia(results):
    result = results["hanging_gusset"]
    assert summarize_report(result["report"]) == (["pivot", "gusset"], 1, [])
    assert result["joints"] == ["pin gusset pivot"]
    centre = [sum(coordinates) / 3 for coordinates in zip(*result["points"], strict=True)]
    gyration_m2 = sum(math.dist(vertex, centre) ** 2 for vertex in result["points"]) / 12 / UNITS_PER_M**2
    arm_m = math.dist(result["joint_points"][0], centre) / UNITS_PER_M
    assert result["report"]["modes_rad_s"] == approx(
        [(GRAVITY_M_S2 * arm_m / (gyration_m2 + arm_m**2)) ** 0.5]
    )


def test_new_support_carries_its_fraction_of_a_beam(results):
    result = results["beam_on_rocker"]
    report = result["report"]
    assert summarize_report(report) == (["beam", "pivot", "rocker"], 0, [])
    assert (result["joints"], result["forces"]) == (["pin beam pivot", "pin beam rocker"], ["mg", "R", "R"])
    assert report["parts"][2]["settings"] == {"state": "rolling"}
    (pivot, rocker), centre_m = report["reactions"], report["release"][0]["x_m"]
    left_end_m = centre_m - report["diagrams"][0]["station_m"][-1] / 2
    assert rocker["x_m"] - left_end_m == approx(2.5)
    load_fraction = (centre_m - pivot["x_m"]) / (rocker["x_m"] - pivot["x_m"])
    assert rocker["fy_n"] == approx(10 * GRAVITY_M_S2 * load_fraction)
