"""The UI process draws and edits parts, so it must not pay the import time of the solvers."""

import subprocess
import sys

PROGRAM = """
import importlib, pkgutil, sys
import sketch.mechanism
for module in pkgutil.walk_packages(sketch.mechanism.__path__, "sketch.mechanism."):
    importlib.import_module(module.name)
print(*sorted(name for name in sys.modules if name.startswith(("scipy", "sketch.physics."))))
"""


def test_mechanism_package_imports_no_solver():
    process = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert process.stdout.split() == ["sketch.physics.model", "sketch.physics.results"]
