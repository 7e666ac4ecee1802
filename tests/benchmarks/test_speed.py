"""Smoke tests of the speed benchmarks. No timing is asserted."""

import shutil
from dataclasses import replace

import pytest

from benchmarks.__main__ import FIGURES_PATH
from benchmarks.speed import api, commands
from benchmarks.speed.table import Table

TABLE = Table("pen", ("Feature", "ms"), [("Mending", "0.2")])


@pytest.mark.parametrize("area", api.AREAS)
def test_every_benchmark_runs_at_typical_size(area):
    benchmarks = api.load_benchmarks(area)
    assert len({benchmark.feature for benchmark in benchmarks}) == len(benchmarks) > 0
    for benchmark in benchmarks:
        benchmark.prepare_workload(1, 0)()


def test_command_measurement_reports_child_memory_and_failure(tmp_path):
    input_directory = commands.write_inputs(tmp_path / "inputs", 1)
    input_names = {argument for command in commands.COMMANDS for argument in command.split()[1:2]}
    assert input_names == {path.name for path in input_directory.iterdir()}
    _, peak_mb = commands.measure_command("--help", input_directory)
    assert 1 < peak_mb < 40  # the test process uses several times as much
    with pytest.raises(RuntimeError, match="absent"):
        commands.measure_command("solve absent.inkml", input_directory)


@pytest.mark.parametrize("name", ["machine", *api.AREAS, "commands"])
def test_figures_page_has_marker_for_table(name, tmp_path):
    page = shutil.copyfile(FIGURES_PATH, tmp_path / "figures.md")
    assert replace(TABLE, name=name).replace_in_file(page)


def test_table_replaces_only_text_between_its_markers(tmp_path):
    other_section = "\n<!-- speed: board -->\nkept\n<!-- /speed -->\n"
    (page := tmp_path / "figures.md").write_text(
        f"Pens\n<!-- speed: pen -->\nold\n<!-- /speed -->{other_section}"
    )
    assert TABLE.replace_in_file(page)
    table = "| Feature | ms  |\n| ------- | --- |\n| Mending | 0.2 |"
    assert page.read_text() == f"Pens\n<!-- speed: pen -->\n\n{table}\n\n<!-- /speed -->{other_section}"


@pytest.mark.parametrize(
    "text", ["Pens", "<!-- speed: pen -->\nWords\n<!-- speed: board -->\n<!-- /speed -->"]
)
def test_page_without_marker_is_unchanged(tmp_path, text):
    (page := tmp_path / "figures.md").write_text(text)
    assert not TABLE.replace_in_file(page)
    assert page.read_text() == text
