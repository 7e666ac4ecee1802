"""`mechboard export`: writes a lesson or sketch as an image, PDF, GIF, CSV, InkML or lesson file."""

import argparse

from recognizer.errors import InputError
from sketch.cli.progress import show_progress_bar
from sketch.formats.export import export, validate_suffix
from sketch.workbench.opening import open_file


def run_command(args: argparse.Namespace) -> int:
    """Export `args.file` to `args.out`, and return the exit status."""
    validate_suffix(args.out)
    if args.out.exists() and args.out.samefile(args.file):
        raise InputError(f"exporting to {args.out} would overwrite the file being read")
    workbench = open_file(args.file, args.page - 1)
    with show_progress_bar() as progress:
        export_result = export(
            args.out,
            workbench.lesson,
            workbench.page_index,
            workbench.taught,
            progress,
            args.seconds,
            include_working=args.working,
        )
    if export_result.stopped:
        raise InputError(f"{args.out} is cut short. {export_result.stopped}")
    return 0
