"""Symbols, expressions and values as LaTeX, as plain text and as Python."""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count
from typing import Literal

from sketch.explanation.expressions import ONE, Equation, Expression, Factor, Monomial, Symbol
from sketch.explanation.steps import Line, Term
from sketch.mechanism.parts import UnitSystem
from sketch.mechanism.units import format_name, format_value
from sketch.mechanism.us_units import FOOT_M, POUND_N

type Notation = Literal["latex", "text", "python"]

DISPLAY_NOTATIONS: tuple[Notation, Notation] = ("latex", "text")
# The order of the factors of a product, by unit: μ m g L α sin θ.
_UNIT_ORDER = ("", "N/m", "N·m/rad", "N·s/m", "N·m·s/rad", "kg", "kg·m²", "g", "N", "N·m", "m")
_DERIVATIVE_ACCENTS = {"dot": "\u0307", "ddot": "\u0308"}
_LATEX_GREEK_CAPITALS = "ΓΔΘΛΞΠΣΦΨΩ"
_FROM_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_TO_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def assign_names(symbols: Sequence[Symbol], used_names: set[str]) -> None:
    """Give each of `symbols` a name that is not in `used_names`, and add it to them.

    It is the figure's own, else the symbol's stem. A shared stem takes its part's subscript, else a number.
    """
    name_counts = Counter(symbol.name for symbol in symbols if symbol.name)
    for symbol in symbols:
        if symbol.name and (name_counts[symbol.name] > 1 or symbol.name in used_names):
            symbol.stem, symbol.name = symbol.name, ""
        used_names.add(symbol.name)
    unnamed = [symbol for symbol in symbols if not symbol.name]
    stem_counts = Counter(symbol.stem for symbol in unnamed)
    for stem in stem_counts:  # the initial of a kind is dropped unless it tells two kinds apart
        group = [symbol for symbol in unnamed if symbol.stem == stem and symbol.subscript]
        if len({s.subscript[0] for s in group}) == 1 and all(
            re.fullmatch(r"[a-z]\d+", s.subscript) for s in group
        ):
            for symbol in group:
                symbol.subscript = symbol.subscript[1:]
    owner_counts = Counter((symbol.stem, symbol.subscript) for symbol in unnamed)
    subscripted_stems = {name.partition("_")[0] for name in used_names if "_" in name}
    for symbol in sorted(unnamed, key=lambda s: not s.subscript or owner_counts[s.stem, s.subscript] > 1):
        letter, _, subscript = symbol.stem.partition("_")
        is_unique = stem_counts[symbol.stem] == 1 and not (
            symbol.subscript and symbol.stem in subscripted_stems
        )
        has_own_subscript = symbol.subscript and owner_counts[symbol.stem, symbol.subscript] == 1
        suffixes = chain([symbol.subscript] if has_own_subscript else [], count(1))
        candidates = chain(
            [symbol.stem] * is_unique, (f"{letter}_{subscript}{suffix}" for suffix in suffixes)
        )
        symbol.name = next(name for name in candidates if name not in used_names)
        used_names.add(symbol.name)


def format_symbol(name: str, notation: Notation) -> str:
    """Return the symbol `name` in `notation`.

    >>> format_symbol("θ_1", "python"), format_symbol("μ_k", "text"), format_symbol("F_AB", "latex")
    ('theta_1', 'μ_k', 'F_{AB}')
    """
    if notation == "text":
        return format_name(name) if re.fullmatch(r".+_\d+", name) else name
    spelled = re.sub("[α-ωΑ-Ω]", lambda match: _spell_greek_letter(match[0], notation), name)
    if notation == "python":
        spelled = spelled.replace("'", "_prime")
        return f"{spelled}_" if keyword.iskeyword(spelled) else spelled
    letter, _, subscript = spelled.partition("_")
    return f"{letter.strip()}_{{{subscript.strip()}}}" if subscript else letter.strip()


def _spell_greek_letter(letter: str, notation: Notation) -> str:
    word = unicodedata.name(letter, "x").split()[-1].lower().replace("lamda", "lambda")
    word = word.capitalize() if letter.isupper() else word
    if notation == "python":
        return word
    return f"\\{word} " if letter.islower() or letter in _LATEX_GREEK_CAPITALS else letter


def _get_factor_rank(entry: tuple[Factor, int]) -> tuple[bool, int, int, str]:
    symbol, function = entry[0]
    unit = "g" if symbol.stem == "g" else symbol.unit
    rank = _UNIT_ORDER.index(unit) if unit in _UNIT_ORDER else len(_UNIT_ORDER)
    return bool(function), rank, symbol.index, function


def _format_power(factor: Factor, power: int, notation: Notation) -> str:
    name = format_symbol(factor.symbol.name, notation)
    if factor.function in _DERIVATIVE_ACCENTS:
        letter, mark, subscript = name.partition("_")
        if notation == "latex":
            name = f"\\{factor.function}{{{letter}}}{mark}{subscript}"
        else:
            name = name[0] + _DERIVATIVE_ACCENTS[factor.function] + name[1:]
        factor = Factor(factor.symbol)
    if factor.function == "wave":
        factor, name = Factor(factor.symbol, "sin"), f"{name} t" if notation == "latex" else f"{name}t"
    if notation == "python":
        return (f"{factor.function}({name})" if factor.function else name) + f"**{power}" * (power > 1)
    exponent = f"^{{{power}}}" if notation == "latex" else str(power).translate(_TO_SUPERSCRIPTS)
    exponent *= power > 1
    if factor.function:
        return "\\" * (notation == "latex") + f"{factor.function}{exponent} {name}"
    return name + exponent


def _format_term(monomial: Monomial, number: Fraction, notation: Notation) -> str:
    """Return the magnitude of `number` times `monomial` in `notation`."""
    factors = sorted(monomial, key=_get_factor_rank)
    upper = [_format_power(factor, power, notation) for factor, power in factors if power > 0]
    lower = [_format_power(factor, -power, notation) for factor, power in factors if power < 0]
    numerator, denominator = abs(number.numerator), number.denominator
    if notation == "latex" and denominator > 1 and not lower:
        return " ".join([rf"\frac{{{numerator}}}{{{denominator}}}", *upper])
    upper = [str(numerator)] * (numerator > 1 or not upper) + upper
    lower = [str(denominator)] * (denominator > 1) + lower
    separator = "*" if notation == "python" else " "
    top, bottom = separator.join(upper), separator.join(lower)
    if not lower:
        return top
    if notation == "latex":
        return rf"\frac{{{top}}}{{{bottom}}}"
    return f"{top}/({bottom})" if len(lower) > 1 else f"{top}/{bottom}"


def format_expression(expression: Expression, notation: Notation, is_leading: bool = True) -> str:
    """Return `expression` in `notation`. Unless `is_leading`, its first term has an explicit sign."""
    minus, pieces = "−" if notation == "text" else "-", list[str]()
    for monomial, number in expression.terms.items():
        sign = minus * (number < 0) if is_leading and not pieces else f"{minus if number < 0 else '+'} "
        pieces.append(sign + _format_term(monomial, number, notation))
    return " ".join(pieces) or "0"


def format_factor(expression: Expression, notation: Notation) -> str:
    """Return `expression` in `notation`, in parentheses if it is a sum or has a slash."""
    text = format_expression(expression, notation)
    return f"({text})" if len(expression.terms) > 1 or "/" in text else text


def format_factored(expression: Expression, notation: Notation) -> str:
    """Return `expression` with its positive terms first and its common factors outside parentheses."""
    expression = Expression(dict(sorted(expression.terms.items(), key=lambda term: term[1] < 0)))
    common = frozenset.intersection(*expression.terms or [frozenset()])
    if len(expression.terms) < 2 or not common:
        return format_expression(expression, notation)
    numbers = expression.terms.values()
    ratio = Fraction(math.gcd(*(n.numerator for n in numbers)), math.gcd(*(n.denominator for n in numbers)))
    factor = Expression({common: ratio})
    return f"{format_factor(factor, notation)} {format_factor(expression / factor, notation)}"


def format_fraction(top: Expression, bottom: Expression, notation: Notation) -> str:
    """Return `top` over `bottom` in `notation`, each with its common factors taken out."""
    numerator, denominator = format_factored(top, notation), format_factored(bottom, notation)
    if denominator == "1":
        return numerator
    if notation == "latex":
        return rf"\frac{{{numerator}}}{{{denominator}}}"
    is_sum = len(top.terms) > 1 and not numerator.endswith(")")
    return (f"({numerator})" if is_sum else numerator) + (
        f"/({denominator})" if " " in re.sub("(sin|cos)²? ", "", denominator) else f"/{denominator}"
    )


def _format_arrow_term(term: Expression, notation: Notation, is_leading: bool) -> str:
    """Return the signed `term` of one arrow, with its common factors outside parentheses if it is a sum."""
    sign = 1 if next(iter(term.terms.values())) > 0 else -1
    if notation == "python" or not (text := format_factored(term * sign, notation)).endswith(")"):
        return format_expression(term, notation, is_leading)
    return format_expression(ONE * sign, notation, is_leading).removesuffix("1") + text


def _list_terms(equation: Equation, notation: Notation) -> list[tuple[str, str | None]]:
    terms = [entry for entry in equation.terms if entry[0]]
    left = [
        ((_format_arrow_term if arrow_id else format_expression)(term, notation, not index), arrow_id)
        for index, (term, arrow_id) in enumerate(terms)
    ]
    return [*(left or [("0", None)]), (f"= {format_expression(equation.right, notation)}", None)]


def format_equation(equation: Equation, notation: Notation) -> str:
    """Return `equation` in `notation`, without its label."""
    return " ".join(text for text, _ in _list_terms(equation, notation))


def create_equation_line(equation: Equation) -> Line:
    """Return `equation` as a line whose terms refer to their arrows."""
    terms = [Term(*entry) for entry in _list_terms(equation, "latex")]
    text = format_equation(equation, "text")
    if equation.label:
        terms.insert(0, Term(rf"{equation.label[0]}:\quad"))
        text = f"{equation.label[1]}:  {text}"
    return Line(" ".join(term.latex for term in terms), text, tuple(terms))


def format_quantity(value: float, unit: str, unit_system: UnitSystem, notation: Notation) -> str:
    """Return `value`, in the SI `unit`, with its display unit in `unit_system`. Angles are in degrees."""
    if unit == "rad":
        value, unit = math.degrees(value), "°"
    if unit == "kg" and unit_system == "us":  # captions show a mass as its weight, but equations need slugs
        value, unit = value * FOOT_M / POUND_N, "slug"
    elif unit_system == "us" and (match := re.fullmatch("(N·)?m([²³])", unit)):
        value /= (POUND_N if match[1] else 1) * FOOT_M ** (2 if match[2] == "²" else 3)
        unit = "lb·" * bool(match[1]) + f"ft{match[2]}"
    text = format_value(value, unit, unit_system)
    if notation != "latex":
        return text
    number, _, display_unit = text.partition(" ")
    return convert_to_latex(number) + rf"\ \mathrm{{{convert_to_latex(display_unit)}}}" * bool(display_unit)


def convert_to_latex(text: str) -> str:
    """Return the number, unit or numeric polynomial `text` as LaTeX."""
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: f"^{{{match[0].translate(_FROM_SUPERSCRIPTS)}}}", text)
    for character, latex in (
        ("−", "-"),
        ("∫", r"\int "),
        ("×", r"\times "),
        ("·", r"{\cdot}"),
        ("°", r"^{\circ}"),
    ):
        text = text.replace(character, latex)
    return text
