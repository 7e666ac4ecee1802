"""Tests of run.py, on a copy with its own .venv, and of start-up error messages."""

import ast
import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pygame
import pytest

PROJECT_ROOT = Path(__file__).parents[2]
POSIX_ONLY = pytest.mark.skipif(os.name == "nt", reason="Windows environments have no symlinks")


@pytest.fixture
def launcher(tmp_path):
    """run.py as a module, in an empty project."""
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(PROJECT_ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def pip_calls(monkeypatch):
    """The install commands. Environments are real, except that pip is an empty file."""
    create, calls = venv.create, []

    def create_without_pip(directory, with_pip, **options):
        create(directory, **options)
        (directory / ("Scripts/pip.exe" if os.name == "nt" else "bin/pip")).touch()

    monkeypatch.setattr(venv, "create", create_without_pip)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command) or 0)
    return calls


def run_cli(setup_code, *arguments, **environment):
    script = f"import sys\n{setup_code}\nfrom sketch.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=PROJECT_ROOT, env=os.environ | environment
    )


def test_every_file_requires_the_same_python(launcher):
    version = "{}.{}".format(*launcher.REQUIRED_VERSION)
    assert (PROJECT_ROOT / ".python-version").read_text().strip() == version
    assert (
        tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
        == f">={version}"
    )
    for name in ("README.md", "docs/setup.md"):
        assert f"{version} or later" in (PROJECT_ROOT / name).read_text(encoding="utf-8")


def test_old_python_exits_with_required_version_and_creates_no_environment(launcher, monkeypatch):
    ast.parse((PROJECT_ROOT / "run.py").read_text(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as exit_info:
        patch.setattr(sys, "version_info", (3, 11, 2))
        launcher.main([])
    exit_info.match(r"needs Python 3\.15 or later.* is Python 3\.11\..*3\.15 run\.py")
    assert not launcher.ENVIRONMENT.exists()


def test_new_environment_imports_pyexpat_after_skia(launcher, pip_calls):
    launcher.install("")
    environment = os.environ | {"PYTHONPATH": str(Path(pygame.__file__).parents[1])}
    assert subprocess.run([launcher.PYTHON, "-c", "import skia, pyexpat"], env=environment).returncode == 0


def test_packages_are_installed_again_only_when_they_change(launcher, pip_calls):
    for extras in ("[test]", "[test]", ""):
        launcher.install(extras)
    assert len(pip_calls) == 1
    (launcher.ROOT / "pyproject.toml").write_text("changed")
    launcher.install("")
    assert len(pip_calls) == 2


@POSIX_ONLY
@pytest.mark.parametrize(
    "defect", ["copy", "other interpreter", "dangling", "version", "no pip", "no config"]
)
def test_unusable_environment_is_rebuilt(launcher, pip_calls, defect):
    launcher.install("")
    python, config = launcher.PYTHON, launcher.ENVIRONMENT / "pyvenv.cfg"
    interpreter = python.resolve()
    (old_package := launcher.ENVIRONMENT / "old-package").touch()
    if defect in ("copy", "other interpreter", "dangling"):
        python.unlink()
    match defect:
        case "copy":
            shutil.copy(interpreter, python)
        case "other interpreter":
            python.symlink_to(shutil.copy(interpreter, launcher.ROOT / "python"))
        case "dangling":
            python.symlink_to(launcher.ROOT / "removed")
        case "version":
            config.write_text(config.read_text().replace("version = 3.", "version = 3.11."))
        case "no pip":
            python.with_name("pip").unlink()
        case "no config":
            config.unlink()
    launcher.install("")
    assert not old_package.exists()
    assert python.resolve() == interpreter
    assert len(pip_calls) == 2


@POSIX_ONLY
def test_target_of_a_symlinked_environment_is_not_deleted(launcher, pip_calls):
    (target := launcher.ROOT / "shared").mkdir()
    (target / "package").touch()
    launcher.ENVIRONMENT.symlink_to(target)
    launcher.install("")
    assert (target / "package").exists()
    assert launcher.is_environment_reusable()


@pytest.mark.parametrize("module", ["venv", "ensurepip"])
def test_missing_venv_module_error_names_its_package(launcher, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SystemExit, match=rf"no {module} module.*apt install python3\.\d+-venv"):
        launcher.install("")


def test_failed_install_is_retried_at_the_next_start(launcher, pip_calls, monkeypatch):
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 1)
    for _ in range(2):
        with pytest.raises(SystemExit, match="network"):
            launcher.install("")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("libEGL.so.1: cannot open shared object file: No such file or directory", "install libegl1"),
        ("libGL.so.1: cannot open shared object file: No such file or directory", "libgl1"),
        ("libother.so.2: cannot open shared object file: No such file", "libother.so.2 is missing"),
        ("DLL load failed while importing skia: The specified module could not be found.", "MSVCP140.dll"),
        ("No module named 'skia'", "Delete the project's .venv"),
    ],
)
def test_import_error_prints_one_line_with_remedy(tmp_path, message, expected):
    (tmp_path / "skia.py").write_text(f"raise ImportError({message!r})")
    result = run_cli("", PYTHONPATH=str(tmp_path))
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert expected in result.stderr


def test_lazy_import_error_names_missing_library(tmp_path):
    (tmp_path / "skia.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    arguments = "export", "tests/fixtures/spring-mass.inkml", tmp_path / "page.png"
    assert "install libegl1" in run_cli("", *arguments, PYTHONPATH=str(tmp_path)).stderr


def test_unavailable_video_driver_error_names_remedy():
    result = run_cli("", SDL_VIDEODRIVER="absent")
    assert result.returncode == 1
    assert "Unset SDL_VIDEODRIVER=absent" in result.stderr


WITHOUT_CONSOLE = """
import pygame
pygame.display.message_box = lambda title, message, **_: print("dialog:", message, file=sys.__stdout__)
pygame.event.get = lambda: [pygame.Event(pygame.QUIT)]
sys.stdout = sys.stderr = None
"""


@pytest.mark.parametrize(
    "arguments", [[], ["simulate", "tests/fixtures/spring-mass.inkml", "--seconds", "0.1"]]
)
def test_commands_run_without_standard_streams(arguments):
    result = run_cli(WITHOUT_CONSOLE, *arguments, SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(("argument", "expected_status"), [("absent.mechboard", 1), ("--absent", 2)])
def test_failure_without_standard_streams_opens_a_dialog(argument, expected_status):
    result = run_cli(WITHOUT_CONSOLE, argument, SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    assert result.returncode == expected_status
    assert result.stdout.startswith("dialog:")
    assert argument in result.stdout
