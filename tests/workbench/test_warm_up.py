"""Tests that the workers' warm-up resolves every lazy import of Done, Play and analysis."""

import subprocess
import sys

import pytest

SCRIPT_TEMPLATE = """
import sys
from sketch.formats.inkml import read_inkml
from sketch.mechanism.parts import Mechanism
from sketch.workbench.opening import load_example_lessons
from sketch.workbench.worker_state import StepRequest, WorkerState

state = WorkerState()
strokes = [stroke for group in read_inkml("tests/fixtures/spring-mass.inkml") for stroke in group.strokes]
mechanisms = [lesson.pages[0].mechanism for lesson in load_example_lessons()]
state.{warm_up_method}()
loaded_modules = set(sys.modules)
{workload}
print(*sorted(sys.modules.keys() - loaded_modules))
"""
INTERACTIVE_WORKLOAD = """
state.settle_mechanism(state.read_strokes(Mechanism(), strokes))
for mechanism in mechanisms:
    state.advance_simulation(StepRequest(0.02, (mechanism, None), include_diagrams=True))
"""
BACKGROUND_WORKLOAD = "list(map(state.analyse_mechanism, mechanisms))"


@pytest.mark.parametrize(
    ("warm_up_method", "workload"),
    [("warm_up_caches", INTERACTIVE_WORKLOAD), ("warm_up_solvers", BACKGROUND_WORKLOAD)],
    ids=["interactive", "background"],
)
def test_workload_imports_no_module_after_warm_up(warm_up_method, workload, pytestconfig):
    script = SCRIPT_TEMPLATE.format(warm_up_method=warm_up_method, workload=workload)
    output = subprocess.check_output([sys.executable, "-c", script], cwd=pytestconfig.rootpath, text=True)
    assert output.split() == []
