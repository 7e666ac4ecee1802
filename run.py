"""Sets up a private environment on first use, then starts the board or runs the tests.

python run.py [ARGUMENTS]        the board, or any `mechboard` command
python run.py test [ARGUMENTS]   the tests; arguments go to pytest

This file keeps to the syntax of Python 3.6, so that an old interpreter reaches the version check.
"""

import configparser
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

REQUIRED_VERSION = (3, 15)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def check_python_version() -> None:
    """Exit with the remedy if this interpreter is older than `REQUIRED_VERSION`."""
    if sys.version_info < REQUIRED_VERSION:
        required, actual = ("{}.{}".format(*version) for version in (REQUIRED_VERSION, sys.version_info))
        launcher = f"py -{required}" if os.name == "nt" else f"python{required}"
        sys.exit(
            f"Mechboard needs Python {required} or later, but {sys.executable} is Python {actual}. "
            f"Install it from https://www.python.org/downloads/ and run: {launcher} run.py"
        )


def is_environment_reusable() -> bool:
    """Return whether `ENVIRONMENT` has pip and runs this interpreter, at this minor version."""
    interpreter = Path(getattr(sys, "_base_executable", sys.executable))
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string("[venv]\n" + (ENVIRONMENT / "pyvenv.cfg").read_text(encoding="utf-8"))
        version, home = parser.get("venv", "version"), parser.get("venv", "home")
        if os.name == "nt":
            is_same_interpreter = PYTHON.exists() and interpreter.parent.samefile(home)
        else:
            # A copy is not the same file. It loses its relative library path, and then pyexpat fails to load.
            is_same_interpreter = PYTHON.samefile(interpreter)
    except (OSError, UnicodeError, configparser.Error):
        return False
    is_same_version = version.startswith("{}.{}.".format(*sys.version_info))
    return is_same_interpreter and is_same_version and PYTHON.with_name("pip" + PYTHON.suffix).exists()


def create_environment() -> None:
    """Replace `ENVIRONMENT` with one that holds only pip, or exit with the cause and its remedy."""
    try:
        import ensurepip  # noqa: F401  Debian packages it apart from the interpreter
        import venv
    except ImportError as error:
        package = "python{}.{}-venv".format(*sys.version_info)
        sys.exit(f"This Python has no {error.name} module. On Debian and Ubuntu: sudo apt install {package}")
    try:
        if ENVIRONMENT.is_symlink():
            ENVIRONMENT.unlink()  # its target may belong to another project
        elif ENVIRONMENT.exists():
            shutil.rmtree(ENVIRONMENT)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"Cannot create {ENVIRONMENT}: {error}. "
            "Close any running Mechboard, or move the project to a writable directory with 500 MB free."
        )


def get_stamp_path(extras: str) -> Path:
    """Return the file that marks the current pyproject.toml as installed with `extras`, such as "[test]"."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    return ENVIRONMENT / f"installed-{digest[:16]}"


def install(extras: str) -> None:
    """Only when the dependencies or the interpreter have changed, so that a classroom needs no network."""
    is_reusable = is_environment_reusable()
    if is_reusable and get_stamp_path(extras).exists():
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    if not is_reusable:
        create_environment()
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"]
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(
            "The packages could not be installed; pip gives the reason above. "
            "Check the network connection, or see 'Without a network' in docs/setup.md."
        )
    get_stamp_path(extras).touch()
    get_stamp_path("").touch()  # every extra includes the base dependencies


def main(words: "list[str]") -> int:
    """Run the board, a command or the tests as `words` selects, and return the exit status."""
    check_python_version()
    if words[:1] == ["test"]:
        install("[test]")
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", *words[1:]], cwd=ROOT)
    install("")
    command = [str(PYTHON), str(ROOT / "main.py"), *words]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals sent to this process reach the board
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
