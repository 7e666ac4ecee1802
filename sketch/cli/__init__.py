"""The command-line interface. Each command is a module with `run_command(args)`, imported on demand.

`arguments` declares the arguments of all commands, without importing numpy. `progress` displays progress
bars. `startup` reports start-up failures.
"""

import atexit
import gc
import importlib
import io
import os
import sys
from pathlib import Path
from types import ModuleType

from sketch.cli.arguments import parse_arguments
from sketch.cli.startup import describe_import_error, run_without_console
lazy from sketch.workbench.errors import format_error


def main() -> int:
    """Run the command in `sys.argv`, and return its exit status."""
    # The standard streams are None under pythonw, which runs `mechboard-gui` on Windows.
    if sys.stdout is None:
        sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115  open until exit
    return run_without_console(_run_command) if sys.stderr is None else _run_command()


def _run_command() -> int:
    # The matrices are small, so a BLAS thread pool would only compete with input handling for the CPU.
    for variable_name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable_name, "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe's code page lacks the unit symbols, and a file name may contain undecodable bytes.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # skips the final garbage collection, 10% of a short command's time
    args = parse_arguments(sys.argv[1:])
    try:
        exit_status = _import_command(args.command).run_command(args)
        print(end="", flush=True)  # raises here, not at exit, for a closed pipe or a full disk
        return exit_status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the consumer, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except ImportError as error:
        print(f"mechboard: {describe_import_error(error)}", file=sys.stderr)
        return 1
    except Exception as error:
        print(f"mechboard: {format_error(error)}", file=sys.stderr)
        return 1


def _import_command(command: str) -> ModuleType:
    gc.disable()  # imports create no garbage, and repeated collections slow start-up
    try:
        return importlib.import_module(f"sketch.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()
