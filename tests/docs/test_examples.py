"""Tests that every example in the manual runs and prints the documented output.

A page's code blocks run in order, in one namespace and one directory of sample files. In expected output,
`...` matches any text.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.markdown_pages import PAGE_PATHS, PROJECT_ROOT, find_nodes, get_relative_path
from tests.docs.samples import write_sample_files

DOCTEST_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MECHBOARD_COMMAND = f'"{sys.executable}" "{Path(__file__).with_name("headless_cli.py")}"'
SKIPPED_LANGUAGES = {"text", "ini", "toml"}


@pytest.fixture(scope="module")
def sample_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("samples")
    write_sample_files(directory)
    return directory


def run_command(line, expected_output=None):
    """Run `line` if it is a mechboard command, and check `expected_output`.

    Other programs, such as pip, are skipped.
    """
    if line.split()[:1] != ["mechboard"]:
        return
    result = subprocess.run(
        line.replace("mechboard", MECHBOARD_COMMAND, 1),
        shell=True,
        env=os.environ | {"PYTHONPATH": str(PROJECT_ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if expected_output:
        assert doctest.OutputChecker().check_output(expected_output, result.stdout, DOCTEST_FLAGS), (
            f"$ {line}\n{result.stdout}"
        )
    else:
        assert result.returncode == 0, f"$ {line}\n{result.stdout}"


def run_code_block(language, code, namespace):
    if code.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(code, namespace, "example", None, 0)
        assert not doctest.DocTestRunner(optionflags=DOCTEST_FLAGS).run(session, clear_globs=False).failed
        namespace.update(session.globs)
    elif language == "python":
        exec(code, namespace)
    elif language == "sh":
        for line in code.splitlines():
            run_command(line)
    elif language == "console":
        for transcript in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
            run_command(*transcript.split("\n", 1))
    elif language == "json":
        json.loads(code)
    else:
        assert language in SKIPPED_LANGUAGES, (
            f"code block with language={language!r} has no test runner:\n{code}"
        )


@pytest.mark.parametrize(
    "page", [page for page in PAGE_PATHS if find_nodes(page, "fence")], ids=get_relative_path
)
def test_page_examples_produce_documented_output(page, sample_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(sample_directory, tmp_path / "samples"))
    namespace = {"__name__": "__main__"}
    for block in find_nodes(page, "fence"):
        run_code_block(block.info, block.content.replace("\\\n", ""), namespace)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("pycon", ">>> 1 + 1\n3\n"),
        ("sh", "mechboard solve missing.inkml\n"),
        ("console", "$ mechboard --help\nsomething else\n"),
        ("", "mechboard --help\n"),
    ],
)
def test_incorrect_or_untagged_example_fails(language, code):
    with pytest.raises(AssertionError):
        run_code_block(language, code, {})
