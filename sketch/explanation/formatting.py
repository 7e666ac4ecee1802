"""A finished derivation as an `Explanation`, and an `Explanation` as text, LaTeX and JSON data."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from string.templatelib import Template
from typing import Any

from sketch.explanation.expressions import Equation, Symbol
from sketch.explanation.notation import (
    Notation,
    assign_names,
    convert_to_latex,
    create_equation_line,
    format_equation,
    format_fraction,
    format_quantity,
    format_symbol,
)
from sketch.explanation.steps import Explanation, Line, Step
from sketch.explanation.working import DraftStep, Result, Working
from sketch.mechanism.parts import UnitSystem


def create_explanation(working: Working, sequel: Working, unit_system: UnitSystem) -> Explanation:
    """Return `working` and then `sequel` with their symbols named, after a step that lists the givens.

    `sequel` changes nothing before it: its symbols are named last, and its steps list their own givens.
    """
    used_names, named_symbols = set[str](), list[Symbol]()
    for stage in working, sequel:
        symbols = {s for equation in stage.equations for s in equation.residual.symbols}
        symbols = symbols.union(*map(_generate_symbols, stage.steps)).difference(named_symbols)
        assign_names(new_symbols := sorted(symbols, key=lambda symbol: symbol.index), used_names)
        named_symbols += new_symbols
    drafts, equations = working.steps + sequel.steps, working.equations + sequel.equations
    listed = {entry.symbol for draft in drafts for entry in draft.entries if isinstance(entry, Result)}

    def list_new_givens(steps: Sequence[DraftStep]) -> list[Result]:
        symbols = {s for step in steps for s in _generate_symbols(step, is_written=True)} - listed
        givens = [symbol for symbol in symbols if not symbol.is_unknown and symbol.name != "π"]
        listed.update(givens)
        return [
            Result(symbol, remark="assumed" * symbol.is_assumed) for symbol in sorted(givens, key=_rank_given)
        ]

    givens = list_new_givens(working.steps)
    sentence = "These come from the figure: its labels, its geometry and the settings of its parts."
    sentence += " The figure does not give those marked as assumed." * any(given.remark for given in givens)
    drafts = [DraftStep("Given", sentence, givens)] * bool(givens) + working.steps
    drafts += [replace(draft, entries=[*list_new_givens([draft]), *draft.entries]) for draft in sequel.steps]
    steps = [_create_step(draft, unit_system) for draft in drafts]
    for index in range(len(steps) - 1, 0, -1):  # a sentence is not repeated
        if steps[index].sentence == steps[index - 1].sentence:
            steps[index] = replace(steps[index], sentence="")
    solved = {symbol for equation in equations for symbol in equation.residual.symbols}
    values = [(symbol, format_symbol(symbol.name, "python")) for symbol in named_symbols]
    return Explanation(
        {
            name: s.value
            for s, name in values
            if not s.is_unknown and s.name != "π" and (s in listed or s in solved)
        },
        tuple(format_equation(equation, "python") for equation in equations),
        {name: s.value for s, name in values if s.is_unknown and s in solved},
        tuple(steps),
    )


def _rank_given(symbol: Symbol) -> tuple[bool, bool, int, str, str]:
    """Return a sort key that groups like quantities, with the geometry and then gravity last."""
    geometry_rank = {"kg": -1, "m": 1, "rad": 2}.get(symbol.unit, 0)
    return symbol.is_assumed, symbol.stem == "g", geometry_rank, symbol.unit, symbol.name


def _create_step(draft: DraftStep, unit_system: UnitSystem) -> Step:
    lines = []
    for entry in draft.entries:
        match entry:
            case Equation():
                lines.append(create_equation_line(entry))
            case Result():
                lines.append(_create_result_line(entry, unit_system))
            case _:
                lines.append(entry if isinstance(entry, Line) else entry())
    diagram = draft.create_diagram() if draft.create_diagram else None
    return Step(draft.heading, _format_sentence(draft.sentence), tuple(lines), diagram)


def _generate_symbols(step: DraftStep, is_written: bool = False) -> Iterator[Symbol]:
    """Yield the symbols of `step`. If `is_written`, omit those that only its diagram shows."""
    yield from step.symbols
    yield from () if is_written else step.diagram_symbols
    for entry in step.entries:
        if isinstance(entry, Equation):
            yield from (symbol for term, _ in entry.terms for symbol in term.symbols)
            yield from entry.right.symbols
        elif isinstance(entry, Result):
            sides = entry.formula if isinstance(entry.formula, tuple) else ()
            yield from (entry.symbol, *(symbol for side in sides for symbol in side.symbols))


def _format_sentence(sentence: str | Template) -> str:
    if isinstance(sentence, str):
        return sentence
    values = (piece if isinstance(piece, str) else piece.value for piece in sentence)
    return "".join(
        format_symbol(v.name, "text")
        if isinstance(v, Symbol)
        else _format_sentence(v)
        if isinstance(v, Template)
        else str(v)
        for v in values
    )


def _create_result_line(result: Result, unit_system: UnitSystem) -> Line:
    symbol = result.symbol

    def format_line(notation: Notation) -> str:
        sides = [format_symbol(symbol.name, notation)]
        if result.formula:
            formula = (
                result.formula(notation)
                if callable(result.formula)
                else format_fraction(*result.formula, notation)
            )
            root = rf"\sqrt{{{formula}}}" if notation == "latex" else f"√({formula})"
            sides.append(root if result.is_root else formula)
        return " = ".join([*sides, format_quantity(symbol.value, symbol.unit, unit_system, notation)])

    assert not math.isnan(symbol.value), f"{symbol.name} is unsolved"
    remark = ": ".join(filter(None, (_format_sentence(symbol.meaning), result.remark)))
    latex = rf"{format_line('latex')}\quad\text{{({remark})}}"
    return Line(latex, f"{format_line('text')}  ({remark})", is_result=symbol.is_unknown)


def format_text(explanation: Explanation) -> str:
    """Return `explanation` as numbered steps of plain text, or its reason if it has no steps."""
    paragraphs = []
    for number, step in enumerate(explanation.steps, 1):
        lines = [step.sentence] * bool(step.sentence) + [f"  {line.text}" for line in step.lines]
        paragraphs.append("\n   ".join([f"{number}. {step.heading}", *lines]))
    return explanation.reason or "\n\n".join(paragraphs)


def format_latex(explanation: Explanation) -> str:
    """Return `explanation` as a LaTeX fragment, which needs the amsmath package."""
    paragraphs = []
    for step in explanation.steps:
        rows = " \\\\\n".join(f"&{_escape_remarks(line.latex)}" for line in step.lines)
        display = f"\n\\begin{{align*}}\n{rows}\n\\end{{align*}}" if rows else ""
        paragraphs.append(
            f"\\paragraph{{{_escape_text(step.heading)}}}\n{_escape_text(step.sentence)}{display}"
        )
    return _escape_text(explanation.reason or "") or "\n\n".join(paragraphs)


def _escape_remarks(latex: str) -> str:
    mathematics, command, remark = latex.partition(r"\text{(")
    return mathematics + command + _escape_text(remark)


def _escape_text(text: str) -> str:
    """Return the sentence `text` with its symbols and other non-ASCII characters in math mode."""

    def convert_word(match: re.Match[str]) -> str:
        word = re.sub("[₀-₉]+", lambda digits: "_" + unicodedata.normalize("NFKC", digits[0]), match[0])
        return f"${format_symbol(convert_to_latex(word).replace('″', chr(39) * 2), 'latex')}$"

    return re.sub(r"\w*(?:_|[^\x00-\x7f])\w*", convert_word, text)


def serialize_explanation(explanation: Explanation) -> dict[str, Any]:
    """Return `explanation` as JSON data."""
    return asdict(explanation)
