"""The grammar of labels, shared by typed text and the hypotheses of the network.

label     = word | name | [name "="] ("?" | value)
value     = number [unit] | [number] reference ["/" digits]
number    = [sign] (decimal ["×10^" exponent] | "10^" exponent | fraction | [decimal] "π" ["/" digits])
"""

import math
import re
from dataclasses import replace
from functools import lru_cache

from recognizer.handwriting.readings import LabelReading
from recognizer.handwriting.vocabulary import QUANTITY_WORDS, WORDS, get_unit_spellings

MAX_TEXT_LENGTH = 40

_LETTER = "[A-Za-zα-ωΑ-Ω]"
_NAME = re.compile(rf"(Δ?{_LETTER})('?)(?:(_?)((?:{_LETTER}|\d){{1,5}}))?('?)")
_DECIMAL = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?![\d,])|\d*\.\d+|\d+,\d+|\d+"
_NUMBER = re.compile(
    rf"(?P<factor>{_DECIMAL})?π(?:/(?P<divisor>[1-9]\d?))?"
    r"|(?P<numerator>[1-9])/(?P<denominator>[1-9]\d?)"
    rf"|(?:(?P<mantissa>{_DECIMAL})[xX·.])?10\^(?P<exponent>-?\d\d?)"
    rf"|(?P<decimal>{_DECIMAL})"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_REFERENCE = re.compile(rf"((?:[mM](?:_\w)?g|[mM][LlRr]\^2|{_LETTER}(?:_\w)?))(?:/([1-9]\d?))?")
_WORDS_BY_SPELLING = {word.replace(" ", ""): word for word in WORDS}
_SUPERSCRIPTS, _SUBSCRIPTS, _SCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "₀₁₂₃₄₅₆₇₈₉", "0123456789-"
_TO_SUPERSCRIPT = str.maketrans(_SCRIPT_DIGITS, _SUPERSCRIPTS, "^")
_TO_ALPHABET = str.maketrans(
    _SUPERSCRIPTS + _SUBSCRIPTS + "−–×*⋅µϕº′", _SCRIPT_DIGITS + _SCRIPT_DIGITS[:10] + "--x··μφ°'", "{}"
)


def parse_label(text: str) -> LabelReading | None:
    """Return the reading of `text` with confidence 1, or None if it is no label.

    >>> parse_label("k1=2,5 KN/m").text
    'k_1 = 2.5 kN/m'
    >>> parse_label("1,200 kg").number
    1200.0
    """
    return parse_spelling(to_spelling(text))


def to_spelling(text: str) -> str:
    """Return `text` without spaces, with `^` before each exponent and `_` before each subscript."""
    text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0>", re.sub(f"[{_SUBSCRIPTS}]+", r"_\g<0>", text))
    text = re.sub(r"(?<=\d)·(?=\d)", ".", text)  # a raised decimal point
    return "".join(text.translate(_TO_ALPHABET).split())


@lru_cache(maxsize=4096)
def parse_spelling(spelling: str) -> LabelReading | None:
    """Return the reading of a result of `to_spelling`, or None. A final comma or full stop is ignored."""
    if len(spelling) > MAX_TEXT_LENGTH:
        return None
    spelling = re.sub(r"[,.]$", "", spelling)
    if spelling.startswith("(") and spelling.endswith(")"):
        spelling = spelling[1:-1]
    if word := _WORDS_BY_SPELLING.get(spelling.lower()):
        return LabelReading(word, word=word)
    left_side, equals_sign, right_side = spelling.partition("=")
    if not equals_sign:
        stem = spelling.removesuffix("(t)")  # a function of time
        if name := _parse_name(stem, is_assigned=False):
            return LabelReading(name + spelling[len(stem) :], name)
        return _parse_value(spelling)
    name, value = _parse_name(left_side, is_assigned=True), _parse_value(right_side)
    return replace(value, text=f"{name} = {value.text}", name=name) if name and value else None


def _parse_name(spelling: str, is_assigned: bool) -> str | None:
    """Return the canonical name. Before `=`, a subscript may be written on the baseline: `μk`."""
    if is_assigned and spelling.lower() in QUANTITY_WORDS:
        return spelling.lower()
    if not (match := _NAME.fullmatch(spelling)):
        return None
    letter, prime, marker, subscript, last_prime = match.groups()
    prime = prime or last_prime
    if not subscript:
        return letter + prime
    if not marker:
        if is_assigned and re.fullmatch("[A-Z]{2}", spelling):  # a segment, such as AB
            return spelling
        if len(subscript) > 1 or not (is_assigned or subscript.isdigit()):
            return None
    return f"{letter}_{subscript}{prime}"


def _parse_value(spelling: str) -> LabelReading | None:
    if spelling == "?":
        return LabelReading("?", is_question=True)
    sign = spelling[0] if spelling.startswith(("-", "+")) else ""
    spelling = spelling.removeprefix(sign)
    match = _NUMBER.match(spelling)
    number, number_text = _evaluate_number(match) if match else (1.0, "")
    suffix = spelling[match.end() :] if match else spelling
    if sign == "-":
        number, number_text = -number + 0.0, f"-{number_text}"
    if match and not suffix:
        return LabelReading(number_text, number=number)
    if match and (unit := get_unit_spellings().get(suffix)):
        separator = "" if unit.startswith("°") else " "
        return LabelReading(f"{number_text}{separator}{unit}", number=number, unit=unit)
    if multiple := _REFERENCE.fullmatch(suffix):
        reference, divisor = multiple[1].replace("^2", "²"), multiple[2]
        text = f"{number_text}{reference}" + (f"/{divisor}" if divisor else "")
        return LabelReading(text, number=number / int(divisor or 1), reference=reference)
    return None


def _evaluate_number(match: re.Match[str]) -> tuple[float, str]:
    """Return the value and the canonical text of a match of `_NUMBER`."""
    if match["decimal"]:
        text = _normalize_decimal(match["decimal"])
        return float(text), text
    if match["numerator"]:
        return int(match["numerator"]) / int(match["denominator"]), match[0]
    if match["exponent"]:
        mantissa = _normalize_decimal(match["mantissa"] or "1")
        power = "10" + match["exponent"].translate(_TO_SUPERSCRIPT)
        return float(f"{mantissa}e{match['exponent']}"), f"{mantissa}×{power}" if match["mantissa"] else power
    return float(_normalize_decimal(match["factor"] or "1")) * math.pi / int(match["divisor"] or 1), match[0]


def _normalize_decimal(spelling: str) -> str:
    """Return `spelling` with a decimal point and no thousands separators."""
    return spelling.replace(",", "" if _THOUSANDS.fullmatch(spelling) else ".")
