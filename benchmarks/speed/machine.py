"""The hardware and software on which the benchmarks run."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.table import Table

CPU_INFO_PATH = Path("/proc/cpuinfo")


def build_machine_table() -> Table:
    properties = {
        "Processor": _get_processor_name(),
        "Cores": str(os.cpu_count()),
        "System": f"{platform.system()} {platform.machine()}",
        "Python": platform.python_version(),
        "numpy": version("numpy"),
        "scipy": version("scipy"),
    }
    return Table("machine", list(properties), [list(properties.values())])


def _get_processor_name() -> str:
    """Return the processor model. On Linux, `platform` does not report it."""
    model_match = CPU_INFO_PATH.exists() and re.search(r"model name\s*: (.*)", CPU_INFO_PATH.read_text())
    return model_match[1] if model_match else platform.processor()
