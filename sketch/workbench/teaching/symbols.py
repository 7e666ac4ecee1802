"""Undoable edits of the user-defined symbols: adding, renaming and deleting."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import count

from recognizer.errors import InputError
from recognizer.geometry import Stroke
from recognizer.storage import validate_symbol
from recognizer.symbols import Symbol
from sketch.workbench.teaching.draft import are_strokes_equal
from sketch.workbench.teaching.validation import (
    create_correction,
    validate_builtin_name,
    validate_symbol_limits,
)
from sketch.workbench.workbench import SymbolChanges, Workbench


class SymbolEditor:
    """An editor of a workbench's user-defined symbols.

    It has its own undo stack, and never changes the lesson.
    """

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._undo_stack = workbench.teaching_undo_stack

    @property
    def symbols(self) -> dict[str, Symbol]:
        """The user-defined symbols by name."""
        return {symbol.name: symbol for symbol in self._workbench.taught}

    @property
    def can_undo(self) -> bool:
        """Whether there is an edit to undo."""
        return bool(self._undo_stack)

    def undo_edit(self) -> str:
        """Undo the last edit, and return its description."""
        description, previous_symbols = self._undo_stack.pop()
        self._apply_changes(previous_symbols)
        return description

    def save_symbol(self, symbol: Symbol, replaced_name: str | None = None) -> None:
        """Save `symbol`, a result of `complete_symbol`, as a new symbol or in place of `replaced_name`."""
        self.validate_name(symbol, replaced_name)
        deletions = {} if replaced_name is None else {replaced_name: None}
        self._commit_changes(f"saving “{symbol.name}”", {**deletions, symbol.name: symbol})

    def validate_name(self, symbol: Symbol, replaced_name: str | None = None) -> None:
        """Raise InputError if the name of `symbol` is in use or misuses a built-in name.

        The name `replaced_name` counts as unused.
        """
        if symbol.name != replaced_name and symbol.name in self.symbols:
            raise InputError(f"“{symbol.name}” is already one of your symbols")
        validate_builtin_name(symbol)

    def rename_symbol(self, name: str, new_name: str) -> None:
        """Rename the symbol `name` to `new_name`."""
        renamed_symbol = validate_symbol(replace(self.symbols[name], name=new_name))
        self.validate_name(renamed_symbol, name)
        self._commit_changes(f"renaming “{name}”", {name: None, new_name: renamed_symbol})

    def delete_symbol(self, name: str) -> None:
        """Delete the symbol `name`."""
        self._commit_changes(f"deleting “{name}”", {name: None})

    def delete_example(self, name: str, example_index: int) -> None:
        """Delete example `example_index` of the symbol `name`, and the symbol if no example remains."""
        self._commit_changes(
            f"deleting an example of “{name}”", {name: _remove_example(self.symbols[name], example_index)}
        )

    def move_example(self, name: str, example_index: int, new_name: str) -> None:
        """Move example `example_index` of the symbol `name` to the symbol `new_name`.

        Both must stand for the same part kind, so that the ports remain valid.
        """
        symbol = self.symbols[name]
        moved_symbol = validate_symbol(
            replace(symbol, name=new_name, examples=(symbol.examples[example_index],))
        )
        self.validate_name(moved_symbol, new_name)
        if new_name != name:
            changes = {
                name: _remove_example(symbol, example_index),
                new_name: merge_examples(self.symbols.get(new_name), moved_symbol),
            }
            self._commit_changes(f"moving an example of “{name}”", changes)

    def merge_symbols(self, symbols: Iterable[Symbol], description: str) -> int:
        """Merge completed `symbols` into those of the same name, and return the count of new examples.

        A symbol that stands for a different part kind than the existing one is saved under a numbered name.
        `description` labels the undo step.
        """
        symbols_by_name, initial_example_count = self.symbols, _count_examples(self.symbols)
        for symbol in symbols:
            candidate_names = (
                symbol.name if number == 1 else f"{symbol.name} {number}" for number in count(1)
            )
            name = next(
                candidate
                for candidate in candidate_names
                if candidate not in symbols_by_name
                or symbols_by_name[candidate].stands_for == symbol.stands_for
            )
            symbols_by_name[name] = merge_examples(symbols_by_name.get(name), replace(symbol, name=name))
        if added_count := _count_examples(symbols_by_name) - initial_example_count:
            self._commit_changes(
                description,
                {
                    name: symbol
                    for name, symbol in symbols_by_name.items()
                    if symbol is not self.symbols.get(name)
                },
            )
        return added_count

    def find_example_index(self, name: str, strokes: tuple[Stroke, ...]) -> int | None:
        """Return the index of the example of the symbol `name` that equals `strokes`, or None."""
        examples = self.symbols[name].examples if name in self.symbols else ()
        return next(
            (index for index, example in enumerate(examples) if are_strokes_equal(example.strokes, strokes)),
            None,
        )

    def teach_correction(
        self, name: str, strokes: tuple[Stroke, ...], on_success: Callable[[], object]
    ) -> None:
        """Add misrecognized `strokes` as an example of the symbol `name`, then call `on_success`."""

        def handle_result(symbol: Symbol) -> None:
            self.merge_symbols([symbol], f"teaching “{name}”")
            on_success()

        self._workbench.submit_job(create_correction, name, strokes, on_success=handle_result)

    def _commit_changes(self, description: str, changes: SymbolChanges) -> None:
        self._undo_stack.append((description, {name: self.symbols.get(name) for name in changes}))
        self._apply_changes(changes)

    def _apply_changes(self, changes: SymbolChanges) -> None:
        self._workbench.set_taught_symbols(filter(None, {**self.symbols, **changes}.values()))


def merge_examples(existing_symbol: Symbol | None, new_symbol: Symbol) -> Symbol:
    """Return `existing_symbol` with the new examples of `new_symbol`, or `new_symbol` if there is none."""
    if existing_symbol is None:
        return new_symbol
    if existing_symbol.stands_for != new_symbol.stands_for:
        raise InputError(
            f"“{existing_symbol.name}” already stands for {existing_symbol.stands_for or 'no part'}"
        )
    new_examples = tuple(
        example
        for example in new_symbol.examples
        if not any(
            are_strokes_equal(example.strokes, existing_example.strokes)
            for existing_example in existing_symbol.examples
        )
    )
    return (
        validate_symbol_limits(replace(existing_symbol, examples=existing_symbol.examples + new_examples))
        if new_examples
        else existing_symbol
    )


def _remove_example(symbol: Symbol, example_index: int) -> Symbol | None:
    examples = symbol.examples[:example_index] + symbol.examples[example_index + 1 :]
    return replace(symbol, examples=examples) if examples else None


def _count_examples(symbols: Mapping[str, Symbol]) -> int:
    return sum(len(symbol.examples) for symbol in symbols.values())
