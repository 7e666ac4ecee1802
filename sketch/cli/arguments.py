"""Command-line argument definitions."""

import argparse
from collections.abc import Callable
from pathlib import Path

from recognizer.method_names import METHOD_NAMES
from sketch.formats.options import DEFAULT_CSV_RATE_HZ, DEFAULT_DURATION_S

AddArgument = Callable[..., object]  # the `add_argument` method of a command's parser


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    """Return the parsed `arguments`, which exclude the program name. The default command is `board`."""
    parser = argparse.ArgumentParser(
        prog="mechboard",
        usage="mechboard [FILE] [--windowed] [--kiosk] [--record EVENTS]\n       mechboard COMMAND ...",
        description="Draw a mechanism, press Done, watch it move. With no command, opens the board.",
    )
    subparsers = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog="mechboard")
    for name, (summary, declare_arguments) in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        declare_arguments(subparser.add_argument)
    return parser.parse_args(
        arguments if arguments and _is_command_argument(arguments[0]) else ["board", *arguments]
    )


def _is_command_argument(argument: str) -> bool:
    """Return whether `argument` is a command or help flag.

    A word that names no file is a mistyped command.
    """
    return argument in (*COMMANDS, "-h", "--help") or (argument.isalpha() and not Path(argument).exists())


def _add_json_option(add_argument: AddArgument) -> None:
    add_argument("--json", action="store_true", help="print JSON lines")


def _add_method_option(add_argument: AddArgument) -> None:
    add_argument("--method", choices=METHOD_NAMES, help="one paper's method alone")


def _add_page_run_arguments(add_argument: AddArgument) -> None:
    add_argument("file", metavar="FILE", type=Path, help="a lesson, InkML, PDF, PNG or JPEG file")
    add_argument("--page", metavar="N", type=int, default=1, help="the lesson's page (default 1)")
    add_argument(
        "--seconds",
        metavar="S",
        type=float,
        default=DEFAULT_DURATION_S,
        help="of the run (default %(default)g)",
    )


def _add_board_arguments(add_argument: AddArgument) -> None:
    add_argument("file", metavar="FILE", type=Path, nargs="?", help="a lesson, InkML, PDF, PNG or JPEG file")
    add_argument("--windowed", action="store_true", help="in a window, not fullscreen")
    add_argument("--kiosk", action="store_true", help="students cannot quit or change what is saved")
    add_argument("--record", metavar="EVENTS", type=Path, help="write every pointer event to this file")


def _add_ink_file_arguments(add_argument: AddArgument) -> None:
    add_argument("file", metavar="FILE", type=Path, help="an InkML file")
    _add_json_option(add_argument)


def _add_solve_arguments(add_argument: AddArgument) -> None:
    add_argument("files", metavar="FILE", type=Path, nargs="+", help="lesson or InkML files")
    _add_json_option(add_argument)


def _add_explain_arguments(add_argument: AddArgument) -> None:
    add_argument("file", metavar="FILE", type=Path, help="a lesson or InkML file")
    add_argument("--page", metavar="N", type=int, default=1, help="the lesson's page (default 1)")
    add_argument("--latex", action="store_true", help="print a LaTeX fragment")
    _add_json_option(add_argument)


def _add_replay_arguments(add_argument: AddArgument) -> None:
    add_argument("events", metavar="EVENTS", type=Path, help="a file from --record")
    _add_json_option(add_argument)


def _add_simulate_arguments(add_argument: AddArgument) -> None:
    _add_page_run_arguments(add_argument)
    add_argument(
        "--rate",
        metavar="HZ",
        type=float,
        default=DEFAULT_CSV_RATE_HZ,
        help="rows a second (default %(default)g)",
    )


def _add_export_arguments(add_argument: AddArgument) -> None:
    _add_page_run_arguments(add_argument)
    add_argument(
        "out", metavar="OUT", type=Path, help="ends in .png, .svg, .pdf, .gif, .csv, .inkml or .mechboard"
    )
    add_argument("--working", action="store_true", help="add each page's worked solution to a PDF")


def _add_teach_arguments(add_argument: AddArgument) -> None:
    add_argument("files", metavar="FILE", type=Path, nargs="+", help="each group of ink is one example")
    add_argument("--name", help="the symbol's name (default: each group's truth annotation)")
    add_argument("--any-angle", action="store_true", help="it may turn")
    add_argument("--mirrored", action="store_true", help="its mirror image is the same symbol")
    add_argument("--stands-for", metavar="PART", help="the part that it becomes, such as spring")
    add_argument(
        "--port", metavar="NAME=X,Y", dest="ports", action="append", default=[], help="on the first example"
    )
    add_argument("--library", metavar="FILE", type=Path, help="teach into this file, not the board")
    _add_json_option(add_argument)


def _add_describe_arguments(add_argument: AddArgument) -> None:
    add_argument("file", metavar="FILE", type=Path, nargs="?", help="an InkML file")
    add_argument("--symbol", metavar="NAME", help="a known symbol, in place of a file")
    add_argument("--library", metavar="FILE", type=Path, help="look for symbols in this file")
    add_argument("--why", metavar="NAME", help="explain how the ink matches this symbol")
    _add_method_option(add_argument)
    _add_json_option(add_argument)


def _add_evaluate_arguments(add_argument: AddArgument) -> None:
    add_argument("files", metavar="FILE", type=Path, nargs="+", help="InkML, .jsonl or .jsonl.gz")
    add_argument("--library", metavar="FILE", type=Path, help="symbols to use, not the built-in ones")
    add_argument("--shots", metavar="N", type=int, help="teach from N drawings of each label")
    add_argument("--any-angle", action="store_true", help="what is taught may turn")
    add_argument("--out", metavar="FOLDER", type=Path, help="for confusion.png and failures.png")
    _add_method_option(add_argument)
    _add_json_option(add_argument)


COMMANDS = {
    "board": ("open the whiteboard", _add_board_arguments),
    "recognize": ("name each group of ink as one symbol", _add_ink_file_arguments),
    "transcribe": ("read each group of ink as one handwritten label", _add_ink_file_arguments),
    "solve": ("give the freedoms, forces and frequencies of sketches", _add_solve_arguments),
    "explain": ("print the worked solution of a sketch", _add_explain_arguments),
    "replay": ("run recorded pointer events through the board, then solve", _add_replay_arguments),
    "simulate": ("print a run's quantities over time as CSV", _add_simulate_arguments),
    "export": ("write a picture, handout, animation or table", _add_export_arguments),
    "teach": ("teach symbols from InkML", _add_teach_arguments),
    "describe": ("say what is learned from ink, or was learned of a symbol", _add_describe_arguments),
    "evaluate": ("score recognition on labelled ink", _add_evaluate_arguments),
}
