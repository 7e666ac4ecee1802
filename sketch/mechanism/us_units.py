"""The US customary units in which values are displayed. Their sizes are exact, so pint is not needed."""

import re
from typing import NamedTuple

from sketch.physics import EARTH_GRAVITY_M_S2

FOOT_M = 0.3048
POUND_N = 4.4482216152605
_US_SYMBOL = re.compile(r"""lb|kip|slug|ft|mph|(?<!m)in|(?<=\d)\s*['"′″’”](?!\d{3})""", re.IGNORECASE)


class DisplayUnit(NamedTuple):
    """A unit, and its size in the SI unit that it replaces."""

    symbol: str
    size: float


# For each SI unit: the usual US unit, then its alternative for large or small values.
US_UNITS: dict[str, tuple[DisplayUnit, ...]] = {
    "m": (DisplayUnit("ft", FOOT_M), DisplayUnit("in", FOOT_M / 12)),
    "m/s": (DisplayUnit("ft/s", FOOT_M),),
    "m/s²": (DisplayUnit("ft/s²", FOOT_M),),
    "kg": (DisplayUnit("lb", POUND_N / EARTH_GRAVITY_M_S2),),  # a mass is shown as its weight
    "kg·m²": (DisplayUnit("slug·ft²", POUND_N * FOOT_M),),
    "J": (DisplayUnit("ft·lb", POUND_N * FOOT_M),),
    "W": (DisplayUnit("ft·lb/s", POUND_N * FOOT_M),),
} | {
    f"N{si_suffix}": (
        DisplayUnit(f"lb{suffix}", POUND_N * size),
        DisplayUnit(f"kip{suffix}", 1e3 * POUND_N * size),
    )
    for si_suffix, suffix, size in (
        ("", "", 1.0),
        ("/m", "/ft", 1 / FOOT_M),
        ("·s/m", "·s/ft", 1 / FOOT_M),
        ("·m", "·ft", FOOT_M),
        ("·m/rad", "·ft/rad", FOOT_M),
        ("·m·s/rad", "·ft·s/rad", FOOT_M),
        ("·m²", "·ft²", FOOT_M**2),
    )
}


def select_us_unit(value: float, si_unit: str) -> DisplayUnit:
    """Return the US unit for `value` in `si_unit`: inches below a foot, and kips from 1,000 lb.

    >>> select_us_unit(0.1, "m").symbol, select_us_unit(9e3, "N·m").symbol, select_us_unit(2, "s").symbol
    ('in', 'kip·ft', 's')
    """
    units = US_UNITS.get(si_unit, (DisplayUnit(si_unit, 1.0),))
    smallest, largest = min(units, key=lambda unit: unit.size), max(units, key=lambda unit: unit.size)
    if not value:
        return units[0]
    return largest if abs(value) >= largest.size * (1 - 1e-6) else smallest


def has_us_unit(text: str) -> bool:
    """Return whether the value or unit `text` is in US customary units.

    >>> has_us_unit("12 lb·ft"), has_us_unit("5'6"), has_us_unit("60 rev/min"), has_us_unit("12'000")
    (True, True, False, False)
    """
    return bool(_US_SYMBOL.search(text))
