"""Seeded malformed input for each parser. It raises only InputError, and what it accepts must be usable.

Each target takes a random generator and a scratch directory, and returns whether its input was accepted.
"""

import json
import math
import random
import re
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.speed.textbook_figures import FIGURE_DRAWERS, draw_figures
from recognizer.errors import InputError
from recognizer.handwriting import parse_label
from sketch import reading
from sketch.formats.export import export
from sketch.formats.inkml import read_inkml
from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.report import report
from sketch.mechanism.run import Run
from sketch.mechanism.units import parse_quantity
from sketch.reading.symbols import builtin_library
from sketch.resources import ASSET_DIRECTORY
from sketch.workbench.opening import load_example_lessons, read_file

NUMBERS = [
    *("0", "1", "2", "35", "90", "180", "360", "-1", "-0", "0.5", "2,5", "1,200", ".001", "1e308", "1e-320"),
    *(
        "1e999",
        "9" * 20,
        "10^99",
        "10^-99",
        "3×10⁸",
        "1/0",
        "2/3",
        "½",
        "π",
        "0π",
        "nan",
        "inf",
        "٣",
        "9^9^9",
    ),
]
NAMES = [*"mμkcavωθFPLeIgrMw", "m_1", "μs", "μk", "AB", "Δx", "T'"]
UNITS = [
    *"gNms°L%'\"",
    *(
        "kg",
        "kN",
        "N/m",
        "N·m",
        "N·s/m",
        "kg·m²",
        "mm",
        "ft",
        "in",
        "lb",
        "m/s",
        "m/s²",
        "rad/s",
        "rpm",
        "mg",
    ),
]
PUNCTUATION = [*"=?+-−×·*/^_.,(){}[]<>&\\ \t\n\0", "**", "\u202e", "\ud800", "😀", "e", "x"]
JSON_VALUES = [
    *(None, True, "", "x" * 300, "ball", "weld", "light", "\0", [], {}, [[]], [[0, 0]], [0, 0], [[0, 0]] * 4),
    *(0, -1, 1, 2, 3, 0.5, 1e-300, 1e-9, 9e6, -9e6, 1e300, 2**31, 2**63, 10**400, math.nan, math.inf),
]
INKML = """<ink xmlns="http://www.w3.org/2003/InkML"><definitions>
<timestamp xml:id="t0" time="1000"/><timestamp xml:id="t1" timestampRef="#t0" timeOffset="5"/>
<brush xml:id="b"><brushProperty name="color" value="#FF0000"/><brushProperty name="transparency" value="0"/>
</brush><context xml:id="c" brushRef="#b" timestampRef="#t1"><inkSource xml:id="s"><traceFormat xml:id="f">
<channel name="X" type="integer" max="9000" units="mm"/>
<channel name="Y" type="decimal" units="mm" orientation="-ve"/><channel name="T" type="integer" units="ms"/>
<intermittentChannels><channel name="F" type="integer"/></intermittentChannels></traceFormat>
<channelProperties><channelProperty channel="X" name="resolution" value="10" units="1/mm"/>
</channelProperties></inkSource><canvasTransform><mapping type="affine">
<affine>1 0 0 2, 0 1 0 3, 0 0 1 0</affine></mapping></canvasTransform>
</context><context xml:id="d" contextRef="#c"/>
<trace xml:id="u" contextRef="#d">0 0 0, 400 0 9, 400 30 18 7, 0 30 27, 0 0 36</trace></definitions>
<traceGroup xml:id="g" contextRef="#c"><annotation type="truth">block</annotation>
<trace xml:id="v" timeOffset="4" continuation="begin">9 9 0, '5 '-3 '4, "1 "2 "0, * * *, !#1F !9 !30</trace>
<trace continuation="end" priorRef="#v">90 20 40, 300 50 50</trace><trace type="penUp">1 1 1</trace>
<traceView traceDataRef="#u" from="2" to="4"/></traceGroup>
<traceView xml:id="w"><traceView traceDataRef="#g" from="1:1" to="2:2"/></traceView>
<trace>5 5, 80 90, 200 10</trace></ink>"""
INKML_TOKENS = [
    *re.findall(r"<[^>]*>", INKML),
    *re.findall(r'"[^"<>]*"', INKML),
    *(f'"{text}"' for text in (*NUMBERS, "#w", "#g", "#t1", "#d", "", "2024-13-45T99:00:00", "1:" * 40)),
    *("<!DOCTYPE ink [<!ENTITY e 'x'>]>", "&e;", "&#0;", "?", "T", "'", ",,"),
]


def generate_text(rng: random.Random) -> str:
    """Return a label or value with a few random tokens inserted, deleted or repeated."""
    tokens = [rng.choice(NAMES), "="] * rng.randrange(2) + [rng.choice([*NUMBERS, "?"])]
    tokens += [rng.choice(UNITS)] * (rng.random() < 0.7)
    for _ in range(rng.choice([0, 0, 1, 2, 6])):
        index = rng.randint(0, len(tokens))
        token = rng.choice(rng.choice([NUMBERS, NAMES, UNITS, PUNCTUATION]))
        tokens[index : index + rng.randrange(2)] = [token] * rng.choice([0, 1, 1, 1, 1, 1, 12, 5000])
    return rng.choice(["", " "]).join(tokens)


def corrupt_bytes(rng: random.Random, data: bytes) -> bytes:
    start = rng.randrange(len(data))
    end = start + rng.choice([1, 1, 20, len(data)])
    return data[:start] + rng.choice([b"", rng.randbytes(1), data[start:end] * 3]) + data[end:]


def mutate_json(rng: random.Random, root: dict) -> None:
    """Replace, scale, delete or duplicate one value in `root`."""
    slots, containers = [], [root]
    for container in containers:
        keys = list(container) if isinstance(container, dict) else range(len(container))
        slots += [(container, key) for key in keys]
        containers += [container[key] for key in keys if isinstance(container[key], dict | list)]
    (container, key), (donor, donor_key) = rng.choice(slots), rng.choice(slots)
    value, choice = container[key], rng.randrange(6)
    if choice == 0:
        del container[key]
    elif choice == 1 and isinstance(container, list):
        container.insert(key, json.loads(json.dumps(value)))
    elif choice in (2, 3) and isinstance(value, float):
        container[key] = value * rng.choice([0, -1, 1e-6, 0.5, 1e3])
    else:
        container[key] = json.loads(json.dumps(donor[donor_key] if choice == 4 else rng.choice(JSON_VALUES)))


def check_mechanism_is_usable(mechanism) -> None:
    json.dumps(report(mechanism, analyse(mechanism)), allow_nan=False)
    Run(mechanism).advance(0.02, budget_s=0.05)


def fuzz_label(rng: random.Random, directory: Path) -> bool:
    if (label := parse_label(generate_text(rng))) is None:
        return False
    assert label.number is None or math.isfinite(label.number)
    reparsed = parse_label(label.text) or label  # the canonical text may exceed the length limit
    assert (reparsed.text, reparsed.unit) == (label.text, label.unit)
    assert reparsed.number == label.number or reparsed.name == label.text  # `+a` becomes the name `a`
    return True


@cache
def _read_labelled_figure(index):
    return reading.read(Mechanism(), draw_figures(1, index)[0], builtin_library())


def fuzz_label_edit(rng: random.Random, directory: Path) -> bool:
    mechanism = _read_labelled_figure(rng.randrange(len(FIGURE_DRAWERS)))
    mechanism = edits.set_label_text(mechanism, rng.choice(mechanism.labels).source, generate_text(rng))
    mechanism = reading.settle(mechanism, builtin_library())
    check_mechanism_is_usable(mechanism)
    try:
        write_lesson(directory / "edited.mechboard", Lesson("Edited", (Page(mechanism),)))
    except InputError as error:
        raise AssertionError("the edit cannot be saved") from error
    return True


def fuzz_typed_value(rng: random.Random, directory: Path) -> bool:
    quantity = rng.choice([quantity for kind in KINDS.values() for quantity in kind.quantities])
    value = parse_quantity(generate_text(rng).rpartition("=")[2], quantity)
    assert quantity.allowed_range[0] <= value <= quantity.allowed_range[1]
    return True


def fuzz_value_edit(rng: random.Random, directory: Path) -> bool:
    mechanism = rng.choice(rng.choice(load_example_lessons()).pages).mechanism
    for _ in range(rng.randint(1, 2)):
        part = rng.choice(mechanism.parts)
        if fields := edits.fields(mechanism, part.id):
            quantity, value = rng.choice(fields)
            text = repr(rng.choice([*quantity.allowed_range, 0, value * 10 ** rng.uniform(-4, 4)]))
            mechanism = edits.set_value(mechanism, part.id, quantity.key, parse_quantity(text, quantity))
    check_mechanism_is_usable(mechanism)
    return True


def fuzz_inkml(rng: random.Random, directory: Path) -> bool:
    text = INKML
    for _ in range(rng.choice([1, 1, 2, 5])):
        pattern, tokens = rng.choice(
            [(r"<[^>]*>", INKML_TOKENS), (r'"[^"<>]*"', INKML_TOKENS), (r"\d+", NUMBERS)]
        )
        match = rng.choice(list(re.finditer(pattern, text)))
        token = rng.choice(
            [t for t in tokens if pattern == r"\d+" or t[0] == match[0][0] or rng.random() < 0.1]
        )
        text = text[: match.start()] + token + text[match.end() :]
    path = directory / "input.inkml"
    path.write_bytes(corrupt_bytes(rng, text.encode()) if rng.random() < 0.1 else text.encode())
    for stroke in (stroke for group in read_inkml(path) for stroke in group.strokes):
        assert np.isfinite(stroke.xy).all() and (stroke.t_ms is None or np.isfinite(stroke.t_ms).all())
    loaded_file = read_file(path)
    write_lesson(directory / "imported.mechboard", loaded_file.lesson)
    if rng.random() < 0.1:
        reading.read(Mechanism(), loaded_file.unread_strokes, builtin_library())
    return True


def fuzz_lesson(rng: random.Random, directory: Path) -> bool:
    versioned_paths = sorted(Path(__file__).parent.glob("lesson/version_*/lesson.mechboard"))
    example_paths = sorted((ASSET_DIRECTORY / "lessons").glob("*.mechboard"))
    contents = json.loads(rng.choice(rng.choice([versioned_paths, example_paths])).read_bytes())
    contents["pages"] = [rng.choice(contents["pages"])]
    for _ in range(rng.choice([1, 1, 2, 4])):
        mutate_json(rng, contents)
    path, data = directory / "input.mechboard", json.dumps(contents).encode()
    path.write_bytes(corrupt_bytes(rng, data) if rng.random() < 0.1 else data)
    lesson, symbols = read_lesson(path)
    write_lesson(directory / "copy.mechboard", lesson, symbols)
    export(directory / "page.svg", lesson)
    check_mechanism_is_usable(lesson.pages[0].mechanism)
    return True


TARGETS = {
    "label": fuzz_label,
    "label_edit": fuzz_label_edit,
    "typed_value": fuzz_typed_value,
    "value_edit": fuzz_value_edit,
    "inkml": fuzz_inkml,
    "lesson": fuzz_lesson,
}


def run_target(target_name: str, seed: int, directory: Path) -> bool:
    """Return whether the input `seed` of `target_name` was accepted. A refusal must state its cause."""
    try:
        return TARGETS[target_name](random.Random(seed), directory)
    except InputError as error:
        assert str(error)
        return False
