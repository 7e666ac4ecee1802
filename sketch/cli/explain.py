"""`mechboard explain`: prints the worked solution of a sketch."""

import argparse
import json

from recognizer.errors import InputError
from sketch.explanation.derivation import explain_mechanism
from sketch.explanation.formatting import format_latex, format_text, serialize_explanation
from sketch.workbench.opening import open_file


def run_command(args: argparse.Namespace) -> int:
    """Print the explanation of page `args.page` of `args.file`, and return the exit status."""
    explanation = explain_mechanism(open_file(args.file, args.page - 1).mechanism)
    if args.json:
        print(json.dumps(serialize_explanation(explanation), allow_nan=False))
    if explanation.reason:
        raise InputError(explanation.reason)
    if not args.json:
        print(format_latex(explanation) if args.latex else format_text(explanation))
    return 0
