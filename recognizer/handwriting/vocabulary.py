"""The letters, units and words of labels, and the spellings of each unit."""

import re
from functools import cache
from itertools import product
from string import ascii_letters, digits

GREEK_LETTERS = "αβγδεηθλμπρστφψωΔ"
# The network's output classes; index 0 is the CTC blank. `_` starts a subscript, and `^` an exponent.
# A multiplication dot is `.`, and a multiplication cross is `x`.
ALPHABET = "\0" + digits + ascii_letters + GREEK_LETTERS + "=-+.,/()?°'_^"

WORDS = (
    *("smooth", "rough", "frictionless", "no friction", "no slip", "no slipping", "rolls", "rolling", "ice"),
    *("fixed", "free", "pinned", "rest", "at rest", "released", "equilibrium", "constant"),
    *("elastic", "inelastic", "plastic", "sticks", "rigid", "inextensible", "taut", "slack", "unstretched"),
    *("massless", "light", "heavy", "uniform", "solid", "hollow", "thin"),
    *("string", "rope", "cord", "cable", "wire", "chain", "belt", "spring", "damper", "peg", "nail", "pin"),
    *(
        "hinge",
        "pivot",
        "roller",
        "pulley",
        "gear",
        "rack",
        "cam",
        "drum",
        "wheel",
        "motor",
        "collar",
        "slot",
    ),
    *("rod", "bar", "beam", "plank", "ladder", "block", "box", "crate", "cart", "wedge", "plate", "ball"),
    *("disc", "disk", "hoop", "ring", "sphere", "cylinder", "wall", "floor", "ground", "table", "ramp"),
)
# Words that can stand before `=`.
QUANTITY_WORDS = (
    "mass",
    "weight",
    "length",
    "radius",
    "height",
    "speed",
    "force",
    "tension",
    "angle",
    "load",
)

_LENGTHS = ("m", "cm", "mm", "km", "ft", "in")
_FORCE_LENGTH_PAIRS = (*product(("N", "kN"), ("m", "cm", "mm")), *product(("lb", "kip"), ("ft", "in")))
# Canonical spellings.
UNITS = (
    *_LENGTHS,
    *("kg", "g", "Mg", "t", "slug", "oz", "N", "kN", "MN", "mN", "lb", "kip", "s", "min", "°", "rad", "rev"),
    *("J", "kJ", "kW", "hp", "Hz", "Pa", "kPa", "MPa", "GPa", "psi", "ksi", "rpm", "km/h", "mph", "μm"),
    *(f"{length}/s{power}" for length in _LENGTHS for power in ("", "²")),
    *("rad/s", "rad/s²", "rev/s", "rev/min", "°/s", "kg/s", "kg/m", "kg/m³", "N/kg", "MN/m", "N·s", "kg·m/s"),
    *(f"{force}/{length}" for force, length in _FORCE_LENGTH_PAIRS),
    *(f"{force}·{length}{per}" for force, length in _FORCE_LENGTH_PAIRS for per in ("", "/rad")),
    *(f"{force}·s/{length}" for force, length in _FORCE_LENGTH_PAIRS),
    *("ft·lb", "in·lb", "ft·kip", "N·m·s", "N·m·s/rad", "N·m²", "kN·m²", "m²", "cm²", "mm²", "in²"),
    *("kg·m²", "kg·cm²", "kg·mm²", "g·cm²", "slug·ft²", "lb·ft²", "lb·in²", "lb·ft·s²", "lb·in·s²"),
)
_SYMBOL_VARIANTS = {
    "kg": ("Kg", "KG"),
    "kN": ("KN",),
    "km": ("Km",),
    "kip": ("kips",),
    "lb": ("lbs", "lbf"),
    "slug": ("slugs",),
    "s": ("sec",),
    "h": ("hr",),
    "°": ("deg",),
    "rpm": ("RPM",),
}


@cache
def get_unit_spellings() -> dict[str, str]:
    """Return the canonical unit for each spelling, written without spaces and with `^` before exponents."""
    spellings: dict[str, str] = {}
    for unit in UNITS:
        spelling = unit.replace("²", "^2").replace("³", "^3")
        forms = [spelling]
        if quotient := re.fullmatch(r"(.+)/(\w+)(?:\^(\d))?", spelling):
            numerator, denominator, power = quotient.groups()
            forms.append(f"{numerator}·{denominator}^-{power or 1}")
        for form in forms:
            choices = [
                ("·", "", ".", "-") if token == "·" else (token, *_SYMBOL_VARIANTS.get(token, ()))
                for token in re.findall(r"[A-Za-z]+|.", form)
            ]
            for tokens in product(*choices):
                spellings.setdefault("".join(tokens), unit)
    return spellings
