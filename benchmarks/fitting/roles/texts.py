"""Random strings of the kinds that are written on a mechanics whiteboard. `_` and `^` mark scripts."""
# ruff: noqa: SIM905

import string

from benchmarks.fitting.roles.canvas import Sampler

LENGTH_UNITS = "m m m m cm mm ft ft in in".split()
UNITS = (
    "kg kg kg kg g N N N kN kN lb lb kip m/s m/s m/s^2 N/m N/m kN/m lb/ft lb/in N·m kN·m ft·lb N·s/m kg·m^2 "
    "rad/s rpm N·m/rad slug Hz J s km/h"
).split()
NAMES = "mmmMMFFPTTWwkkcvvaaINRrLlhxefgdμμμθωωαβφτ"
WORDS = (
    "smooth rough fixed elastic string rope rest frictionless light rod cable peg mg Mg 2m 2M 3m 2k "
    "the the of and to in is it a I that for with was he find force mass block when then if so we will all "
    "acceleration energy little people minimum number tension spring equilibrium moment about you look"
).split()


def sample_number(rng: Sampler) -> str:
    digit = rng.choice("1112234556789")
    forms = (digit, f"{digit}0", f"{digit}00", str(rng.randint(10, 999)), f"{digit}.0", f"0.{digit}")
    forms += (
        f"{rng.uniform(0, 12):.1f}",
        f"{rng.uniform(0, 2):.2f}",
        f"{digit}0,000",
        f"-{digit}",
        f"1/{digit}",
    )
    return rng.choices(forms, (18, 10, 7, 9, 6, 7, 7, 7, 1, 1, 0.5))[0]


def sample_name(rng: Sampler) -> str:
    name = rng.choice(NAMES if rng.sample_flag(0.85) else string.ascii_letters)
    return f"{name}_{rng.choice('112230ABksxyt')}" if rng.sample_flag(0.3) else name


def sample_label(rng: Sampler, kind: str) -> str:
    """Return a label of `kind`: `digit`, `axis`, `name`, `angle`, `length`, `assignment` or `any`."""
    if kind == "any":
        kinds = ("value", "assignment", "variable", "name", "length", "word")
        kind = rng.choices(kinds, (8, 7, 3, 2, 2, 1))[0]
    space = rng.choice(("", " ", " ", " "))
    match kind:
        case "digit":
            return rng.choice(("3", "4", "5", "12", "1", "2"))
        case "axis":
            return rng.choice("xy")
        case "name":
            return rng.choice("AAABBBCCCDDEEFGGHOOP" if rng.sample_flag(0.93) else string.ascii_uppercase)
        case "angle":
            degrees = f"{rng.choice((30, 45, 60, rng.randint(5, 89)))}°"
            return rng.choices((degrees, rng.choice("θθαβφ"), f"θ{space}={space}{degrees}"), (7, 2, 1))[0]
        case "length" if rng.sample_flag(0.88):
            return sample_number(rng) + space + rng.choice(LENGTH_UNITS)
        case "length" | "variable":
            return sample_name(rng)
        case "word":
            return " ".join(rng.choices(WORDS[:25], k=rng.choice((1, 1, 1, 2))))
        case "value":
            return sample_number(rng) + space + rng.choice(UNITS)
    value = rng.choices((sample_label(rng, "value"), sample_number(rng), "?"), (6, 2, 2))[0]
    suffix = f", {sample_label(rng, 'assignment')}" if rng.sample_flag(0.06) else ""
    return f"{sample_name(rng)}{space}={space}{value}{suffix}"


def sample_word(rng: Sampler) -> str:
    letters = rng.choices("eeeeettttaaaooooiiinnnssshhrrddllcumwfgypbvk", k=rng.randint(1, 9))
    word = rng.choice(WORDS) if rng.sample_flag(0.5) else "".join(letters)
    word = rng.choices((word, word.capitalize(), word.upper()), (20, 4, 1))[0]
    return rng.choices(("{}", "{}.", "{},", "{}'s", "''{}", "{}?", "{} -", "{}:"), (40, 4, 4, 2, 1, 1, 1, 1))[
        0
    ].format(word)


def sample_term(rng: Sampler) -> str:
    variable = rng.choice(("x", "x", "y", "n", "a", "b", "z", "i", "π", sample_name(rng)))
    forms = (variable, str(rng.randint(0, 9)), "1", sample_number(rng), f"{rng.randint(2, 9)}{variable}")
    forms += (
        f"{variable}^{rng.choice('223n')}",
        f"{rng.choice(('sin', 'cos', 'tan', 'log', 'lim', 'd'))} {variable}",
    )
    return rng.choice((*forms, f"{rng.choice('fgFP')}({variable})", variable + sample_name(rng)))
