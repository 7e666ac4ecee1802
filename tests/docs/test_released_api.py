"""Tests that every name and keyword in released_api.toml still exists."""

import inspect
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

ENTRIES = [
    f"{module_name}:{entry}"
    for module_name, entries in tomllib.loads(
        Path(__file__).with_name("released_api.toml").read_text()
    ).items()
    for entry in entries
]


def has_member(owner, name):
    """Return whether `name` is an attribute of `owner` or, for a class, of its instances."""
    return hasattr(owner, name) or any(
        name in (*getattr(base, "__static_attributes__", ()), *getattr(base, "__dataclass_fields__", ()))
        for base in getattr(owner, "__mro__", ())
    )


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if "(" not in entry])
def test_released_name_exists(entry):
    owner_name, member_names = re.fullmatch(r"(.+)[.:]([\w ]+)", entry).groups()
    owner = resolve_name(owner_name)
    assert [name for name in member_names.split() if not has_member(owner, name)] == []


@pytest.mark.parametrize("entry", [entry for entry in ENTRIES if "(" in entry])
def test_released_parameters_exist(entry):
    function_name, _, parameter_text = entry.partition("(")
    positional_names, keyword_names = (
        re.findall(r"\w+", text) for text in parameter_text.partition("*")[::2]
    )
    parameter_names = list(inspect.signature(resolve_name(function_name)).parameters)
    assert parameter_names[: len(positional_names)] == positional_names
    assert set(keyword_names) <= set(parameter_names)
