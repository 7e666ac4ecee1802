"""Reports start-up failures. Eager imports are standard-library only, since any other may have failed."""

import io
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, suppress

lazy from sketch.board.sdl import show_error_dialog

_DEBIAN_PACKAGES = {
    "libEGL.so.1": "libegl1 libgl1",
    "libGL.so.1": "libegl1 libgl1",
    "libexpat.so.1": "libexpat1",
    "libstdc++.so.6": "libstdc++6",
}


def describe_import_error(error: ImportError) -> str:
    """Return one line with the cause of `error` and its remedy."""
    # numpy and others wrap the loader's message in paragraphs of advice. A failed lazy import has an extra
    # cause, which names only the import statement.
    while isinstance(cause := error.__cause__, ImportError) and not str(cause).startswith("lazy import of"):
        error = cause
    message = " ".join(str(error).split()).rstrip(".")
    if match := re.search(r"(\S+): cannot open shared object file", message):
        packages = _DEBIAN_PACKAGES.get(match[1])
        example = f" On Debian and Ubuntu: sudo apt install {packages}" if packages else ""
        return f"the system library {match[1]} is missing. Install the package that provides it.{example}"
    if message.startswith("DLL load failed"):
        return (
            f"{message}. The usual cause is a missing MSVCP140.dll. Install the Microsoft Visual C++ "
            "Redistributable: https://aka.ms/vs/17/release/vc_redist.x64.exe"
        )
    return (
        f"the installation in {sys.prefix} is incomplete or damaged ({message}). "
        "Delete the project's .venv and start with run.py, or repeat the install in docs/setup.md."
    )


def run_without_console(run_command: Callable[[], int]) -> int:
    """Return the exit status of `run_command`. If it fails, show its standard error in a dialog."""
    error_output, exit_status = io.StringIO(), 1
    with redirect_stderr(error_output):
        try:
            exit_status = run_command()
        except SystemExit as exit_request:  # argparse's usage errors and --help
            exit_status = exit_request.code if isinstance(exit_request.code, int) else 1
    if exit_status and error_output.getvalue():
        with suppress(ImportError):
            show_error_dialog(error_output.getvalue().strip())
    return exit_status
