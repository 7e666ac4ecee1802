"""LaTeX math as filled outlines, which the screen, PNG, SVG and PDF show alike.

Typesetting a line takes about 10 ms, so it belongs in a worker. The results are small and picklable.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element

import skia
lazy import ziamath

from sketch.render.shapes import FORMULA_EM, MathOutline

_CONTEXT_SYMBOL = "x"  # typeset beside a run and then removed, so that its operators are spaced as in a line
_TOKEN_PATTERN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_PATH_COMMAND_PATTERN = re.compile(r"([MLQCZ])([^MLQCZ]*)")
# (pattern, replacement), where ziamath's spacing differs from a textbook's
_SPACING_RULES = (
    (r"(?<=[\w}])\s*(?=\\(?:sin|cos|tan)\b)", r"\\hspace{0.1em}"),  # before a function
    (r"(^|[=(&])\s*-", r"\1\\text{−}"),  # a unary minus
    (r":\\quad", r"\\text{:}\\hspace{0.6em}"),  # after the label of an equation
)
_OPENING_TOKENS, _CLOSING_TOKENS = ("{", "(", "[", r"\begin"), ("}", ")", "]", r"\end")
_RELATION_TOKENS = ("=", "<", ">", r"\approx", r"\le", r"\ge", r"\leq", r"\geq", r"\Rightarrow")
_SPACE_TOKENS = (r"\quad", r"\qquad")


def split_latex(latex: str) -> list[str]:
    r"""Return `latex` split where a line may break: before relations and signs that are outside all brackets.

    >>> split_latex(r"a = -\frac{b + c}{2} + (d - e)")
    ['a', '= -\\frac{b + c}{2}', '+ (d - e)']
    """
    runs, depth, previous_token = [""], 0, "="
    for token in _TOKEN_PATTERN.findall(latex):
        follows_operator = previous_token in (*_RELATION_TOKENS, *_SPACE_TOKENS, "^", "_", ",")
        is_operator = token in (*_RELATION_TOKENS, "+", "-") and not follows_operator
        if depth == 0 and (is_operator or (previous_token in _SPACE_TOKENS and not token.isspace())):
            runs.append("")
        runs[-1] += token
        depth += (token in _OPENING_TOKENS) - (token in _CLOSING_TOKENS)
        previous_token = previous_token if token.isspace() else token
    return [run.lstrip() if run.endswith("\\ ") else run.strip() for run in runs if run.strip()]


def typeset_runs(runs: Sequence[str]) -> list[MathOutline]:
    """Return the outline of each of the LaTeX `runs`. Set end to end, they are spaced as one line is."""
    return [
        typeset_math(
            run, index > 0 and not runs[index - 1].rstrip().endswith(_RELATION_TOKENS + _SPACE_TOKENS)
        )
        for index, run in enumerate(runs)
    ]


@lru_cache(4096)
def typeset_math(latex: str, follows_operand: bool = False) -> MathOutline:
    """Return the outline of `latex`. With `follows_operand`, a leading sign is a binary operator."""
    prefix = _CONTEXT_SYMBOL * follows_operand
    spaced_latex = f"{prefix} {latex}"
    for pattern, replacement in _SPACING_RULES:
        spaced_latex = re.sub(pattern, replacement, spaced_latex)
    *elements, last_element = _render_elements(f"{spaced_latex} {_CONTEXT_SYMBOL}")
    symbol_left, symbol_advance = _measure_context_symbol()
    start_x = symbol_advance * follows_operand
    path = skia.Path()
    for element in elements[follows_operand:]:
        path.addPath(_convert_element(element), -start_x, 0)
    bounds = path.computeTightBounds()
    advance = _convert_element(last_element).getBounds().left() - symbol_left - start_x
    return MathOutline(
        bytes(path.serialize()),
        max(advance, bounds.right()) / FORMULA_EM,
        -bounds.top() / FORMULA_EM,
        bounds.bottom() / FORMULA_EM,
        latex,
    )


def _render_elements(latex: str) -> list[Element]:
    ziamath.config.svg2 = False  # a path for each glyph, in place of references to symbols
    root = ziamath.Latex(latex, size=FORMULA_EM).svgxml()
    return [element for element in root.iter() if element.get("d") or element.tag == "rect"]


@lru_cache(1)
def _measure_context_symbol() -> tuple[float, float]:
    """Return the left bearing and the advance of `_CONTEXT_SYMBOL`."""
    first_left, second_left = (
        _convert_element(element).getBounds().left() for element in _render_elements(2 * _CONTEXT_SYMBOL)
    )
    return first_left, second_left - first_left


def _convert_element(element: Element) -> skia.Path:
    """Return the SVG `element`, a rectangle or a path with absolute coordinates, as a path to fill."""
    path = skia.Path()
    if element.tag == "rect":
        path.addRect(
            skia.Rect.MakeXYWH(*(float(element.attrib[key]) for key in ("x", "y", "width", "height")))
        )
    commands = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo, "C": path.cubicTo, "Z": path.close}
    for command, arguments in _PATH_COMMAND_PATTERN.findall(element.get("d", "")):
        commands[command](*map(float, arguments.replace(",", " ").split()))
    if line_width := element.get("stroke-width"):
        outline = skia.Path()
        skia.Paint(Style=skia.Paint.kStroke_Style, StrokeWidth=float(line_width)).getFillPath(path, outline)
        return outline
    return path
