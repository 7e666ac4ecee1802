"""Random label texts for training. `_` starts a subscript and `^` an exponent; a space ends either."""

import re
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from recognizer.handwriting.vocabulary import GREEK_LETTERS, QUANTITY_WORDS, UNITS, WORDS

# Each entry has a weight, the usual letters of a quantity, and its usual units.
QUANTITIES = (
    (16, "mmM", ["kg"] * 10 + ["g", "lb"]),
    (18, "LLlrrRRhdxabyk", ["m"] * 5 + ["cm", "cm", "mm", "mm", "ft", "in"]),
    (14, "FFFPPTWWwNfRQ", ["N"] * 4 + ["kN", "kN", "lb", "kip"]),
    (9, "θθαβφ", ["°"]),
    (7, "kkkkwq", ["N/m", "N/m", "kN/m", "kN/m", "lb/in", "lb/ft", "N/cm", "N/mm"]),
    (6, "vvuVag", ["m/s", "m/s", "m/s²", "km/h", "ft/s"]),
    (3, "ωωα", ["rad/s", "rad/s", "rpm", "rad/s²"]),
    (3, "MτT", ["N·m", "N·m", "kN·m", "lb·ft", "ft·lb"]),
    (4, "IIIIJ", ["kg·m²"]),
    (2, "cb", ["N·s/m", "N·s/m", "kg/s"]),
    (9, "μμμμe", [""]),
    (11, ascii_letters, UNITS),
    (22, ascii_lowercase * 2 + ascii_uppercase + GREEK_LETTERS, [""]),
)
SUBSCRIPT_WORDS = ("max", "min", "net", "eq", "AB", "BC", "AC", "CD", "cm", "12", "tot", "app", "Ax", "By")
SUBSCRIPTED_LETTERS = "mMFTNPRWkvuaxyzrhdfABLθωα"  # the rest take a subscript less often
COMMON_WORDS = ("smooth", "rough", "fixed", "elastic", "string", "peg", "massless", "light", "at rest")


def sample_text(rng: Random) -> str:
    """Return a label, a line of two labels, or letters that are no label."""
    draw = rng.random()
    if draw < 0.025:
        return sample_label(rng) + rng.choice([", ", ", ", "   "]) + sample_label(rng)
    if draw < 0.06:
        letters = rng.choice([ascii_lowercase + "aeioutnrs" * 2] * 2 + [ascii_letters + digits + "+-()=/"])
        return " ".join("".join(rng.choices(letters, k=rng.randint(2, 6))) for _ in range(rng.randint(1, 2)))
    if draw < 0.065:
        return f"({sample_label(rng)})"
    return sample_label(rng) + ("," if draw < 0.085 else "")


def sample_label(rng: Random) -> str:
    _, letters, units = rng.choices(QUANTITIES, [quantity[0] for quantity in QUANTITIES])[0]
    draw = rng.random()
    if draw < 0.06:
        word = rng.choice(rng.choice([WORDS, WORDS, COMMON_WORDS]))
        return rng.choices([word, word.capitalize(), word.upper()], [8, 2, 1])[0]
    if draw < 0.18:
        return sample_name(
            rng, rng.choice([letters, letters, letters, "ABCDEGO", "ABCDEGO", ascii_uppercase])
        )
    name = rng.choice(QUANTITY_WORDS) if rng.random() < 0.015 else sample_name(rng, letters)
    if draw < 0.22:
        return f"{name} = ?"
    if draw < 0.255:
        reference = rng.choice(["m", "M", "M", "mg", "Mg", "m_1", "mR^2", *"kLlRrFPWadTvg"])
        value = rng.choice([f"{rng.randint(2, 6)}{reference}"] * 3 + [f"{reference}/{rng.randint(2, 4)}"])
        value = reference if rng.random() < 0.2 else value
    else:
        unit = sample_unit_spelling(rng, rng.choice(units))
        is_coefficient = letters.startswith("μ") and rng.random() < 0.93
        number = f"0{rng.choice('....,')}{rng.randint(1, rng.choice([9, 9, 99, 99, 999]))}"
        number = number.replace(".", ".0") if rng.random() < 0.06 else number
        value = (number if is_coefficient else sample_number(rng)) + ("" if unit == "°" else " ") + unit
    has_name = rng.random() < (0.85 if letters.startswith("μ") else 0.42)
    return (f"{name} = {value}" if has_name else value).strip()


def sample_name(rng: Random, letters: str) -> str:
    name = rng.choice(rng.choices([letters, ascii_letters, GREEK_LETTERS], [94, 4, 2])[0])
    draw = rng.random()
    if draw < 0.01:
        return "Δ" + rng.choice("xhtLyv")
    if draw < 0.02:
        return name + "'"
    if name == "μ" and draw < 0.6:
        return name + "_" + rng.choice("sksksk12d")
    if draw < (0.3 if name in SUBSCRIPTED_LETTERS else 0.08):
        subscripts = rng.choices(
            ["001112223", "AABBCDGOxyskift", ascii_letters + digits, SUBSCRIPT_WORDS], [10, 8, 1.5, 1]
        )
        return name + "_" + rng.choice(subscripts[0])
    return name


def sample_number(rng: Random) -> str:
    def sample_digits(count: int) -> str:
        return "".join(rng.choices(digits + "05", k=count))

    leading_digit, draw = rng.choice("111112223344556789123456789" + "0" * (rng.random() < 0.1)), rng.random()
    if draw < 0.47:
        number = leading_digit + sample_digits(rng.choices(range(6), [25, 42, 22, 7, 3, 1])[0])
    elif draw < 0.56:
        number = leading_digit + rng.choice(["0", "00", "00", "000", "50", "500", "200"])
    elif draw < 0.58:
        number = "0"
    elif draw < 0.94:
        whole = leading_digit + sample_digits(rng.choices(range(5), [62, 24, 10, 3, 1])[0])
        whole = rng.choices([whole, "0", ""], [70, 28, 2])[0]
        separator = rng.choice("........,,·") if whole else "."
        decimals = sample_digits(rng.choices(range(1, 7), [52, 33, 10, 3, 1, 1])[0])
        number = whole + separator + (rng.choice(["0", "00"]) if rng.random() < 0.12 else decimals)
    elif draw < 0.96:
        thousands = rng.choice(["000", sample_digits(1) + "00", sample_digits(3)])
        number = leading_digit + sample_digits(rng.randint(0, 2)) + rng.choice(",, ") + thousands
    elif draw < 0.975:
        number = f"{rng.randint(1, 5)}/{rng.choice([2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 12])}"
    elif draw < 0.995:
        mantissa = rng.choice(
            ["", f"{leading_digit}×", f"{leading_digit}.{sample_digits(1)}×", f"{leading_digit}·"]
        )
        number = f"{mantissa}10^{rng.choice(['', '', '-'])}{rng.randint(2, 9)}"
    else:
        number = rng.choice([f"{rng.randint(2, 20)}π", f"π/{rng.randint(2, 6)}"])
    return rng.choices(["", "-", "+"], [94, 5.5, 0.5])[0] + number


def sample_unit_spelling(rng: Random, unit: str) -> str:
    unit = (
        unit.replace("²", "^2")
        .replace("³", "^3")
        .replace("·", rng.choice(["·"] * 6 + ["", "", " ", ".", "-"]))
    )
    if rng.random() < 0.08 and (quotient := re.fullmatch(r"(.+)/(\w+)(?:\^(\d))?", unit)):
        unit = f"{quotient[1]} {quotient[2]}^-{quotient[3] or 1}"
    if rng.random() < 0.04:
        unit = {"lb": "lbs", "kip": "kips", "°": "deg", "s": "sec", "m/s": "m/sec", "rpm": "RPM"}.get(
            unit, unit
        )
    return unit
