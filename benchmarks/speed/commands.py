"""Time and peak memory of every command as a whole process, including start-up."""

import compileall
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tqdm import tqdm

from benchmarks.speed import ink, large_scenes, process_timer
from benchmarks.speed.api.mechanics import build_large_truss
from benchmarks.speed.measurement import SCALES
from benchmarks.speed.table import Table, format_growth_cells, format_growth_headings
from benchmarks.speed.textbook_figures import TYPICAL_FIGURE_SIZE, draw_figures, draw_shading
from sketch.formats.inkml import InkGroup, write_inkml
from sketch.lesson.file import write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.pen import EventRecorder, PointerEvent

MAIN_PATH = Path(__file__).parents[2] / "main.py"
MAX_REPEAT_COUNT, BUDGET_S = 3, 2.0
TYPICAL_PAGE_COUNT, TYPICAL_EXAMPLE_COUNT, TYPICAL_LABELLED_COUNT = 5, 3, 10

# The arguments of each command, and the typical size of its input file.
COMMANDS = {
    "--help": "",
    "recognize sketch.inkml": "8 groups of ink",
    "solve sketch.inkml": ink.TYPICAL_SKETCH_SIZE,
    "solve figures.inkml": TYPICAL_FIGURE_SIZE,
    "solve shading.inkml": "20 passes",
    "solve lesson.mechboard": f"{TYPICAL_PAGE_COUNT} pages",
    "solve truss.mechboard": "31 bars",
    "solve heap.mechboard": "10 balls",
    "solve rods.mechboard": "20 loose rods",
    "explain heap.mechboard": "10 balls",
    "simulate gas.mechboard --seconds 1": "10 balls",
    "simulate damper.mechboard --seconds 5": "100 kN·s/m",
    "export rods.mechboard out.png": "20 loose rods",
    "explain sketch.inkml": ink.TYPICAL_SKETCH_SIZE,
    "explain figures.inkml": TYPICAL_FIGURE_SIZE,
    "replay pen.jsonl": ink.TYPICAL_SKETCH_SIZE,
    "replay board.jsonl": "a page of 3 mechanisms",
    "simulate sketch.inkml": f"{ink.TYPICAL_SKETCH_SIZE}, 10 s",
    "export sketch.inkml out.png": ink.TYPICAL_SKETCH_SIZE,
    "export sketch.inkml out.svg": ink.TYPICAL_SKETCH_SIZE,
    "export sketch.inkml out.gif --seconds 4": ink.TYPICAL_SKETCH_SIZE,
    "export sketch.inkml out.csv": f"{ink.TYPICAL_SKETCH_SIZE}, 10 s",
    "export sketch.inkml out.inkml": ink.TYPICAL_SKETCH_SIZE,
    "export sketch.inkml out.mechboard": ink.TYPICAL_SKETCH_SIZE,
    "export lesson.mechboard out.pdf": f"{TYPICAL_PAGE_COUNT} pages",
    "teach examples.inkml": f"{3 * TYPICAL_EXAMPLE_COUNT} examples",
    "describe sketch.inkml": "8 groups of ink",
    "evaluate labelled.inkml": f"{3 * TYPICAL_LABELLED_COUNT} drawings",
}
SCENE_BUILDERS = {
    "truss": build_large_truss,
    "heap": large_scenes.build_heap,
    "rods": large_scenes.build_loose_rods,
    "gas": large_scenes.build_gas,
    "damper": large_scenes.build_stiff_damper,
}
HEADINGS = ("Command", "Usual size", *format_growth_headings("s"), *format_growth_headings("MB"))


def generate_tables(name_filter: str = "") -> Iterator[Table]:
    selected_commands = [command for command in COMMANDS if name_filter.lower() in command]
    for package in ("recognizer", "sketch"):
        compileall.compile_dir(MAIN_PATH.with_name(package), quiet=1)  # as installation does
    with TemporaryDirectory() as root:
        directories = [write_inputs(Path(root, str(scale)), scale) for scale in SCALES]
        rows = [
            _measure_row(command, directories)
            for command in tqdm(selected_commands, "commands", leave=False, disable=None)
        ]
    yield Table("commands", HEADINGS, rows)


def write_inputs(directory: Path, scale: int) -> Path:
    directory.mkdir()
    groups = ink.generate_sketch(scale, 0)
    write_inkml(directory / "sketch.inkml", groups)
    write_inkml(directory / "figures.inkml", [InkGroup(tuple(figure)) for figure in draw_figures(scale, 0)])
    write_inkml(directory / "shading.inkml", [InkGroup((draw_shading(scale, 0),))])
    write_inkml(directory / "examples.inkml", ink.generate_labelled_groups(TYPICAL_EXAMPLE_COUNT * scale, 1))
    write_inkml(directory / "labelled.inkml", ink.generate_labelled_groups(TYPICAL_LABELLED_COUNT * scale, 2))
    write_lesson(directory / "lesson.mechboard", ink.build_lesson(page_count=TYPICAL_PAGE_COUNT * scale))
    for name, build_scene in SCENE_BUILDERS.items():
        write_lesson(directory / f"{name}.mechboard", Lesson(name, (Page(build_scene(scale, 0)),)))
    _write_events(directory / "pen.jsonl", ink.generate_events(group.strokes for group in groups))
    _write_events(directory / "board.jsonl", _generate_board_events(scale))
    return directory


def measure_command(command: str, directory: Path) -> tuple[float, float]:
    """Return the elapsed seconds and peak MB of `command` in `directory`, with no user-defined symbols."""
    with TemporaryDirectory() as user_directory:
        result = subprocess.run(
            [sys.executable, "-I", "-S", process_timer.__file__, sys.executable, MAIN_PATH, *command.split()],
            cwd=directory,
            env=os.environ | {"MECHBOARD_HOME": user_directory},
            capture_output=True,
            text=True,
        )
    if result.returncode:
        raise RuntimeError(f"mechboard {command} failed: {result.stderr}")
    elapsed_s, peak_mb = map(float, result.stdout.split())
    return elapsed_s, peak_mb


def _measure_row(command: str, directories: list[Path]) -> tuple[str, ...]:
    times_s, peaks_mb = zip(*(_measure_medians(command, directory) for directory in directories), strict=True)
    return f"`{command}`", COMMANDS[command], *format_growth_cells(*times_s), *format_growth_cells(*peaks_mb)


def _measure_medians(command: str, directory: Path) -> tuple[float, ...]:
    measurements: list[tuple[float, float]] = []
    while len(measurements) < MAX_REPEAT_COUNT and sum(elapsed_s for elapsed_s, _ in measurements) < BUDGET_S:
        measurements.append(measure_command(command, directory))
    return tuple(map(median, zip(*measurements, strict=True)))


def _generate_board_events(page_count: int) -> Iterator[PointerEvent]:
    """Yield events as `--record` writes them: a screen event first, and key events for Done and Clear."""
    yield PointerEvent(0.0, "screen", screen=(1920, 1080), preferences={})
    start_ms = 0.0
    for page_index in range(page_count):
        if page_index:
            yield PointerEvent(start_ms, "key", key="delete")
        for event in ink.generate_events(group.strokes for group in ink.generate_sketch(1, page_index)):
            t_ms = start_ms + event.t_ms
            yield (
                PointerEvent(t_ms, "key", key="return") if event.type == "done" else replace(event, t_ms=t_ms)
            )
        start_ms = t_ms + ink.PAUSE_MS


def _write_events(path: Path, events: Iterable[PointerEvent]) -> None:
    with EventRecorder(path) as recorder:
        for event in events:
            recorder.write_event(event)
