"""Conversion between units as people write them, such as `kNm`, `ft·lb` or `KG`.

A spelling is split into known symbols here, and pint supplies their sizes and dimensions. User text never
reaches pint's expression parser.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache

lazy import pint

MAX_FACTOR_COUNT = 3  # symbols above or below the fraction bar
_PINT_SYMBOLS = "kg g t slug m cm mm km in ft s min h N mN kN MN GN lbf kip rad deg rpm mph J kJ W kW"
# The pint units that each symbol can mean; the target's dimension decides between them.
_UNITS_BY_SYMBOL: dict[str, tuple[str, ...]] = {symbol: (symbol,) for symbol in _PINT_SYMBOLS.split()} | {
    "lb": ("pound", "force_pound"),
    "lbs": ("pound", "force_pound"),
    "kips": ("kip",),
    "°": ("degree",),
    "degrees": ("degree",),
    "rev": ("revolution",),
    "Hz": ("revolutions_per_second",),
    "%": ("percent",),
}
_ABBREVIATIONS = {"k": "kN", "o": "°", "'": "ft", '"': "in"}  # valid only as a whole unit
_EXPONENT = re.compile(r"-?[1-4]")
_POWER_SIGNS = str.maketrans("⁻¹²³⁴·⋅", "-1234**")

type _Factors = tuple[tuple[str, int], ...]  # pint unit names and their exponents


@lru_cache(1024)
def find_conversion_factor(unit: str, target_unit: str) -> float | None:
    """Return the size of one `unit` in `target_unit`; None if it is unknown, ambiguous or incompatible.

    Letter case is ignored where the exact spelling does not fit. An angle counts as a dimension.

    >>> find_conversion_factor("kN mm", "N·m"), find_conversion_factor("kg", "N")
    (1.0, None)
    """
    unit, target_unit = _normalize_spelling(unit), _normalize_spelling(target_unit)
    if unit == target_unit:
        return 1.0
    target_factors = next(_parse_unit(target_unit, is_case_sensitive=True), None)
    if target_factors is None:
        return None
    target_size, target_base = _convert_to_base_units(target_factors)
    for is_case_sensitive in True, False:
        readings = map(_convert_to_base_units, _parse_unit(unit, is_case_sensitive))
        if ratios := [size / target_size for size, base in readings if base == target_base]:
            return float(f"{ratios[0]:.15g}") if math.isclose(min(ratios), max(ratios)) else None
    return None


@cache
def load_unit_registry() -> pint.UnitRegistry:
    """Return pint's registry. The first call takes about a third of a second."""
    return pint.UnitRegistry()


def _normalize_spelling(unit: str) -> str:
    """Return `unit` without spaces and signs of products and powers. A stray sign stays."""
    unit = "".join(unit.translate(_POWER_SIGNS).split())
    unit = re.sub(r"(?<=[A-Za-z\d])(?:[*.-](?=[A-Za-z])|\^(?=-?\d))", "", unit)
    return _ABBREVIATIONS.get(unit.lower(), unit)


def _parse_unit(unit: str, is_case_sensitive: bool) -> Iterator[_Factors]:
    """Yield every reading of `unit` as a product of symbols over another, longest symbols first."""
    numerator, fraction_bar, denominator = unit.partition("/")
    if fraction_bar and not (numerator and denominator):
        return
    for upper in _parse_product(numerator, is_case_sensitive):
        for lower in _parse_product(denominator, is_case_sensitive):
            yield *upper, *((name, -exponent) for name, exponent in lower)


def _parse_product(text: str, is_case_sensitive: bool, prefix: _Factors = ()) -> Iterator[_Factors]:
    if not text:
        yield prefix
    if not text or len(prefix) == MAX_FACTOR_COUNT:
        return
    for symbol in sorted(_UNITS_BY_SYMBOL, key=len, reverse=True):
        if text.startswith(symbol) if is_case_sensitive else text.lower().startswith(symbol.lower()):
            exponent = _EXPONENT.match(text, len(symbol))
            remainder = text[exponent.end() if exponent else len(symbol) :]
            for name in _UNITS_BY_SYMBOL[symbol]:
                if name not in dict(prefix):  # mm is never m·m
                    factor = name, int(exponent[0]) if exponent else 1
                    yield from _parse_product(remainder, is_case_sensitive, (*prefix, factor))


def _convert_to_base_units(factors: _Factors) -> tuple[float, object]:
    registry = load_unit_registry()
    units = (registry.Unit(name) ** exponent for name, exponent in factors)
    size, base_unit = registry.get_root_units(math.prod(units, start=registry.Unit("")))
    return complex(size).real, base_unit
