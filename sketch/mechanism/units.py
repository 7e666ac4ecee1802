"""Formatting and parsing of numbers with units."""

import math
import re
import unicodedata
from decimal import ROUND_HALF_UP, Context
from functools import lru_cache

from recognizer.errors import InputError
from sketch.mechanism.parts import UnitSystem
from sketch.mechanism.settings import Quantity
from sketch.mechanism.unit_conversion import find_conversion_factor
from sketch.mechanism.us_units import US_UNITS, DisplayUnit, select_us_unit

MAX_INPUT_LENGTH = 40
GUARD_DIGITS = 3
_PREFIXES = (("G", 1e9), ("M", 1e6), ("k", 1e3))
_PREFIXABLE_UNITS = {"N", "N/m", "N·m", "N·s/m", "N·m²", "J", "W"}
_NUMBER_PATTERN = r"[0-9.,]*[0-9][.,]?(?:[eE][+-]?[0-9]+)?"
# A number with an optional exponent, optionally multiplied or divided by another, then the unit.
_VALUE_PATTERN = re.compile(
    rf"([+-]?)({_NUMBER_PATTERN})(?:\^([+-]?\d{{1,3}}))?(?:([*/])({_NUMBER_PATTERN})(?:\^([+-]?\d{{1,3}}))?)?(\D.*)?"
)
_FEET_AND_INCHES = re.compile(r"""([+-]?)(\d+)(?:'|ft)-?([0-9.,]*[0-9])(?:"|in)?""")
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_TO_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_POWER = f"[{_SUPERSCRIPTS}]+(?![0-9])"
_GROUPED_THOUSANDS = r"(?<![\d.,^eE])[1-9]\d{0,2}(?:[\s']\d{3})+(?!\d)"  # 12 000, or the Swiss 12'000
_ASCII_SIGNS = str.maketrans("−–×x·⋅÷′’‘”“", "--****/'''\"\"")


def format_number(value: float, digits: int = 4) -> str:
    """Return `value` to `digits` significant digits, with a Unicode minus sign and no trailing zeros.

    >>> format_number(-4.90500001), format_number(12345.6), format_number(2.5e-7)
    ('−4.905', '12350', '2.5×10⁻⁷')
    """
    rounded = _round_half_up(value, digits)
    if rounded == 0:
        return "0"
    if 1e-4 <= abs(rounded) < 1e7:
        return f"{rounded:.12f}"[:14].rstrip("0").rstrip(".").replace("-", "−")
    mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
    power = str(int(exponent)).translate(str.maketrans("-0123456789", _SUPERSCRIPTS))
    return f"{format_number(float(mantissa), digits)}×10{power}"


def _round_half_up(value: float, digits: int) -> float:
    """Round `value` to `digits` significant digits, with halves up.

    Solver noise beyond the guard digits is removed first, so that equal values round identically.
    """
    return float(Context(digits, ROUND_HALF_UP).create_decimal(f"{value:.{digits + GUARD_DIGITS}g}"))


@lru_cache(maxsize=1024)  # most captions are identical in consecutive frames
def format_value(value: float, unit: str, unit_system: UnitSystem = "si", digits: int = 4) -> str:
    """Return `value`, which is in the SI `unit`, as text in `unit_system`, with the conventional prefix.

    >>> format_value(12000, "N"), format_value(30, "°"), format_value(0.0042, "m"), format_value(0.3, "")
    ('12 kN', '30°', '4.2 mm', '0.3')
    """
    magnitude = abs(_round_half_up(value, digits))
    if unit_system == "us":
        unit, size = select_us_unit(value, unit)
        value /= size
    elif unit in _PREFIXABLE_UNITS and magnitude >= 1e3:
        prefix, factor = next(pair for pair in _PREFIXES if magnitude >= pair[1])
        value, unit = value / factor, prefix + unit
    elif unit == "m" and 1e-7 <= magnitude < 0.01:
        value, unit = value * 1e3, "mm"
    return format_number(value, digits) + (unit if unit in ("", "°") else f" {unit}")


def get_display_unit(unit: str, unit_system: UnitSystem) -> DisplayUnit:
    """Return the usual equivalent in `unit_system` of the SI `unit`, for axes and for typing."""
    return US_UNITS[unit][0] if unit_system == "us" and unit in US_UNITS else DisplayUnit(unit, 1.0)


def extract_unit(text: str) -> str:
    """Return what follows the number in the value `text`, or "" if it has no unit."""
    match = _VALUE_PATTERN.fullmatch(_normalize_text(text))
    return match.groups("")[-1] if match else ""


def format_name(name: str) -> str:
    """Return `name` with numeric subscripts as Unicode subscripts.

    >>> format_name("m_1"), format_name("F_A")
    ('m₁', 'F_A')
    """
    return re.sub(r"_([0-9]+)", lambda match: match[1].translate(_TO_SUBSCRIPTS), name)


def parse_quantity(text: str, quantity: Quantity) -> float:
    """Return the value of `text` in the unit of `quantity`. Raise InputError with the reason if invalid.

    >>> from sketch.mechanism.settings import FORCE, MASS
    >>> parse_quantity("2,5", MASS), parse_quantity("500 g", MASS), parse_quantity("12 kN", FORCE)
    (2.5, 0.5, 12000.0)
    """
    if len(text) > MAX_INPUT_LENGTH:
        raise InputError(f"A value has at most {MAX_INPUT_LENGTH} characters")
    plain = _normalize_text(text)
    if feet_and_inches := _FEET_AND_INCHES.fullmatch(plain):
        sign, feet, inches = feet_and_inches.groups()
        length_ft = _parse_number(feet) + _parse_number(inches) / 12
        return validate_range(
            (-length_ft if sign == "-" else length_ft) * _get_conversion_factor("ft", quantity), quantity
        )
    match = _VALUE_PATTERN.fullmatch(plain)
    if not match:
        raise InputError(f"“{text.strip()}” is not a number" if text.strip() else "Type a number")
    if re.fullmatch(r"\d+·\d+\D*", text.strip()):
        decimal, product = text.strip().replace("·", "."), text.strip().replace("·", "×")
        raise InputError(f"“{text.strip()}” can mean two things: type {decimal} or {product}")
    sign, first, power, operator, second, second_power, unit = match.groups("")
    try:
        value, operand = (
            _parse_number(first) ** int(power or 1),
            _parse_number(second or "1") ** int(second_power or 1),
        )
        value = value / operand if operator == "/" else value * operand
    except ZeroDivisionError:
        raise InputError("A number cannot be divided by zero") from None
    except OverflowError:
        value = math.inf
    return validate_range(
        (-value if sign == "-" else value) * _get_conversion_factor(unit, quantity),
        quantity,
    )


def validate_range(value: float, quantity: Quantity) -> float:
    """Return `value` as a float. Raise InputError if it is outside the allowed range of `quantity`."""
    minimum, maximum = quantity.allowed_range
    if not minimum <= value <= maximum:
        limits = f"{format_value(minimum, quantity.unit)} and {format_value(maximum, quantity.unit)}"
        raise InputError(f"{quantity.label} must be between {limits}")
    return float(value)


def _normalize_text(text: str) -> str:
    """Return `text` with ASCII operators and no whitespace."""
    typed = text.strip()
    text = re.sub(r"(?<![\d.,])(?:(\d+)\s*)?([¼-¾⅐-⅞])(?![\d.,])", _expand_fraction, typed)
    if any(character.isnumeric() and not character.isdecimal() for character in re.sub(_POWER, "", text)):
        raise InputError(f"“{typed}” is not a number")  # NFKC would make a plain digit of ₂ or ②
    text = unicodedata.normalize("NFKC", re.sub(_POWER, r"^\g<0>", text)).translate(_ASCII_SIGNS)
    text = re.sub(_GROUPED_THOUSANDS, lambda match: re.sub(r"\D", "", match[0]), text.replace("''", '"'))
    if re.search(r"\d[.,]?\s+[.,]?\d", text):
        raise InputError(f"“{typed}” is more than one number")
    return re.sub(r"\s", "", text)


def _expand_fraction(match: re.Match[str]) -> str:
    return repr(int(match[1] or 0) + unicodedata.numeric(match[2]))


def _parse_number(digits: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        as_integer, as_decimal = digits.replace(",", ""), digits.replace(",", ".").rstrip("0").rstrip(".")
        raise InputError(f"“{digits}” can mean two things: type {as_integer} or {as_decimal}")
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d*|\d{1,3}(,\d{3}){2,}", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"\d{1,3}(\.\d{3})+,\d*|\d{1,3}(\.\d{3}){2,}", digits):
        digits = digits.replace(".", "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        raise InputError(f"“{digits}” is not a number") from None


def _get_conversion_factor(unit: str, quantity: Quantity) -> float:
    if (factor := find_conversion_factor(unit or quantity.unit, quantity.unit)) is not None:
        return factor
    unit_description = f"is measured in {quantity.unit}" if quantity.unit else "has no unit"
    raise InputError(f"{quantity.label} {unit_description}, so “{unit}” does not fit")
