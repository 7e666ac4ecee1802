"""Discovery of part kinds. Each module in this package that defines `KIND` registers one."""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

from sketch.mechanism.kind import Kind
from sketch.mechanism.parts import Part

KINDS: dict[str, Kind] = {}  # by name


def register_kinds() -> None:
    """Import every module of this package, and add each one's `KIND` to `KINDS`."""
    for module_info in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = importlib.import_module(f"{__package__}.{module_info.name}")
        if kind := getattr(module, "KIND", None):
            # A subclass that inherited its name would otherwise replace its base kind silently.
            if kind.name != module_info.name:
                raise ValueError(f"{module.__name__}.KIND.name is {kind.name!r}, not {module_info.name!r}")
            KINDS[kind.name] = kind


def get_kind(part: Part) -> Kind:
    """Return the kind of `part`."""
    return KINDS[part.kind]


def find_kind_names(predicate: Callable[[Kind], bool]) -> tuple[str, ...]:
    """Return the names of the kinds that satisfy `predicate`, in alphabetical order."""
    return tuple(name for name, kind in KINDS.items() if predicate(kind))
