"""The screens that manage taught symbols and their examples, and the command that teaches a correction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from recognizer.symbols import Example, Symbol
from sketch.board.screens.carousel import CarouselItem, CarouselScreen, Command
from sketch.board.screens.file_picker import FilePickerScreen
from sketch.board.screens.keyboard import KeyboardScreen
from sketch.board.teaching.annotations import build_port_markers
from sketch.board.teaching.symbol_editor import SymbolEditorScreen
from sketch.board.toolkit.context import BoardContext
from sketch.board.toolkit.thumbnails import build_thumbnail
from sketch.board.toolkit.ui import ControlAction
from sketch.mechanism.parts import Source
from sketch.render.box import Box
from sketch.workbench.teaching.import_export import SUPPORTED_SUFFIXES, export_symbols, import_symbols
from sketch.workbench.teaching.symbols import SymbolEditor
from sketch.workbench.teaching.validation import is_builtin_name

PREVIEW_BOX, THUMBNAIL_BOX = Box(0, 0, 560, 380), Box(0, 0, 400, 250)


@lru_cache(64)
def _create_example_item(label: str, example: Example) -> CarouselItem:
    preview_layer = build_thumbnail(example.strokes, PREVIEW_BOX, width=3.5)
    thumbnail_layer = build_thumbnail(example.strokes, THUMBNAIL_BOX, width=6)
    return CarouselItem(
        label, (preview_layer, *build_port_markers(example.ports, preview_layer.view)), (thumbnail_layer,)
    )


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class _SymbolCarouselScreen(CarouselScreen):
    """The commands that the symbol and example carousels share."""

    def __init__(self, board: BoardContext) -> None:
        super().__init__(board)
        self.editor = SymbolEditor(board.workbench)

    def create_command(
        self, label: str, action: ControlAction, icon: str, is_enabled: bool = True
    ) -> Command:
        """Return a command for `action`, which is disabled in kiosk mode or if `is_enabled` is false."""
        is_allowed = is_enabled and self.board.kiosk_code is None
        return Command(
            label, action if is_allowed else None, icon, "danger" if label == "Delete" else "plain"
        )

    def create_undo_command(self) -> Command:
        return self.create_command(
            "Undo",
            lambda: self.board.show_notice(f"Undid {self.editor.undo_edit()}."),
            "undo-2",
            self.editor.can_undo,
        )

    def prompt_for_name(self, prompt: str, on_submit: Callable[[str], object], name: str) -> None:
        self.board.open_screen(KeyboardScreen(self.board, prompt, on_submit, name))

    def import_file(self, target_symbol: Symbol | None = None) -> None:
        def load_file(path: Path) -> None:
            def add_symbols(symbols: list[Symbol]) -> None:
                added_count = self.editor.merge_symbols(symbols, f"importing {path.name}")
                self.board.show_notice(
                    f"Imported {_format_count(added_count, 'example')}."
                    if added_count
                    else f"{path.name} has nothing new."
                )

            self.board.workbench.submit_background_job(
                import_symbols, path, target_symbol, on_success=add_symbols
            )

        self.board.open_screen(
            FilePickerScreen(
                self.board,
                "Import examples" if target_symbol else "Import symbols",
                SUPPORTED_SUFFIXES,
                load_file,
            )
        )

    def start_export(self, symbols: Sequence[Symbol], title: str) -> None:
        workbench = self.board.workbench
        workbench.submit_background_job(
            export_symbols,
            symbols,
            workbench.export_directory,
            title,
            on_success=lambda path: self.board.show_notice(f"Saved as {path}"),
        )


class GalleryScreen(_SymbolCarouselScreen):
    """A carousel of the taught symbols, sorted by name."""

    empty_message = "No symbols of your own yet. Tap New to teach one."

    @property
    def _symbols(self) -> list[Symbol]:
        return sorted(self.board.workbench.taught, key=lambda symbol: symbol.name.casefold())

    def count_items(self) -> int:
        """Return the number of taught symbols."""
        return len(self.board.workbench.taught)

    def get_item(self, index: int) -> CarouselItem:
        """Return the item for the first example of the symbol at `index`."""
        symbol = self._symbols[index]
        return _create_example_item(symbol.name, symbol.examples[0])

    def get_heading(self) -> tuple[str, str]:
        """Return the title, and a summary of the selected symbol."""
        return "My symbols", _format_summary(self._symbols[self.selected_index]) if self.count_items() else ""

    def get_commands(self) -> Sequence[Command]:
        """Return the commands for the selected symbol and the library."""
        symbols = self._symbols
        selected_symbols = symbols[self.selected_index : self.selected_index + 1]
        name, has_selection = selected_symbols[0].name if selected_symbols else "", bool(selected_symbols)
        return [
            Command(
                "Examples",
                partial(self.board.open_screen, SymbolExamplesScreen(self.board, name))
                if selected_symbols
                else None,
                "images",
            ),
            self.create_command(
                "New", lambda: self.board.open_screen(SymbolEditorScreen(self.board)), "plus"
            ),
            self.create_command(
                "Rename",
                partial(self.prompt_for_name, "Its new name", partial(self._rename_symbol, name), name),
                "pencil",
                has_selection,
            ),
            self.create_command("Delete", partial(self._delete_symbol, name), "trash-2", has_selection),
            self.create_undo_command(),
            self.create_command("Import", self.import_file, "folder-input"),
            self.create_command(
                "Export", partial(self.start_export, selected_symbols, name), "share", has_selection
            ),
            self.create_command(
                "Export all", partial(self.start_export, symbols, "My symbols"), "package", has_selection
            ),
        ]

    def _rename_symbol(self, name: str, new_name: str) -> None:
        self.editor.rename_symbol(name, new_name)
        self.selected_index = [symbol.name for symbol in self._symbols].index(new_name)

    def _delete_symbol(self, name: str) -> None:
        self.editor.delete_symbol(name)
        self.board.show_notice(f"Deleted “{name}”. Undo brings it back.")


class SymbolExamplesScreen(_SymbolCarouselScreen):
    """A carousel of the examples of the taught symbol `name`."""

    empty_message = "It has no examples left. Undo brings them back."

    def __init__(self, board: BoardContext, name: str) -> None:
        super().__init__(board)
        self._name = name

    @property
    def _symbol(self) -> Symbol:
        return self.editor.symbols.get(self._name, Symbol(self._name, ()))

    def count_items(self) -> int:
        """Return the number of examples."""
        return len(self._symbol.examples)

    def get_item(self, index: int) -> CarouselItem:
        """Return the item of the example at `index`."""
        return _create_example_item(f"Example {index + 1}", self._symbol.examples[index])

    def get_heading(self) -> tuple[str, str]:
        """Return the title, and a summary of the symbol."""
        return f"Examples of “{self._name}”", _format_summary(self._symbol) if self.count_items() else ""

    def get_commands(self) -> Sequence[Command]:
        """Return the commands for the selected example."""
        symbol, index, has_examples = self._symbol, self.selected_index, bool(self.count_items())
        single_example_symbol = replace(symbol, examples=symbol.examples[index : index + 1])
        move_example = partial(self.editor.move_example, symbol.name, index)
        return [
            self.create_command("Edit", partial(self._edit_example, symbol, index), "pen-line", has_examples),
            self.create_command(
                "Rename",
                partial(self.prompt_for_name, "The symbol that it belongs to", move_example, symbol.name),
                "pencil",
                has_examples,
            ),
            self.create_command(
                "Delete", partial(self.editor.delete_example, symbol.name, index), "trash-2", has_examples
            ),
            self.create_undo_command(),
            self.create_command("Import", partial(self.import_file, symbol), "folder-input", has_examples),
            self.create_command(
                "Export",
                partial(self.start_export, [single_example_symbol], f"{symbol.name} example {index + 1}"),
                "share",
                has_examples,
            ),
        ]

    def _edit_example(self, symbol: Symbol, index: int) -> None:
        self.close_screen()  # the edit may rename the symbol
        self.board.open_screen(SymbolEditorScreen(self.board, symbol, index))


def _format_summary(symbol: Symbol) -> str:
    details = [_format_count(len(symbol.examples), "example")]
    if is_builtin_name(symbol.name):
        details.append("added to the built-in symbol")
    else:
        details += ["may turn" if symbol.any_angle else "upright only", *["may mirror"] * symbol.mirrored]
        if symbol.stands_for:
            details.append(f"stands for: {symbol.stands_for}")
    return f"{symbol.name}: {' · '.join(details)}"


def create_correction_command(board: BoardContext, source: Source) -> Command | None:
    """Return the command that teaches the ink of `source` as an example of its name, or removes that example.

    Return None in kiosk mode, or if the name is not a known symbol.
    """
    editor, name = SymbolEditor(board.workbench), source.name
    if name is None or board.kiosk_code is not None or not (name in editor.symbols or is_builtin_name(name)):
        return None
    index = editor.find_example_index(name, source.strokes)
    if index is not None:
        return Command("Unteach", partial(editor.delete_example, name, index), "undo-2")
    on_success = partial(board.show_notice, f"Learned: ink like this is “{name}”.")
    return Command(
        "Teach this", partial(editor.teach_correction, name, source.strokes, on_success), "graduation-cap"
    )
