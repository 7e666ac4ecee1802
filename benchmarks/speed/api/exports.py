"""Benchmarks of InkML input and output, and of every export format."""

from functools import partial

from benchmarks.speed import ink
from benchmarks.speed.measurement import Benchmark, Workload, get_temporary_path
from sketch.formats.export import export
from sketch.formats.inkml import read_inkml, write_inkml


def prepare_inkml_write(scale: int, seed: int) -> Workload:
    return partial(write_inkml, get_temporary_path("sketch.inkml"), ink.generate_sketch(scale, seed))


def prepare_inkml_read(scale: int, seed: int) -> Workload:
    prepare_inkml_write(scale, seed)()
    return partial(read_inkml, get_temporary_path("sketch.inkml"))


def prepare_difference_coded_read(scale: int, seed: int) -> Workload:
    """Prepare to read integer coordinates coded as second differences, as Office writes them."""
    traces = []
    for stroke in (stroke for group in ink.generate_sketch(scale, seed) for stroke in group.strokes):
        xy = (20 * stroke.xy).astype(int)
        differences = xy[1:] - xy[:-1]
        points = ["{} {}".format(*xy[0]), "'{}'{}".format(*differences[0])]
        points += [
            '"{}"{}'.format(*second_difference) for second_difference in differences[1:] - differences[:-1]
        ]
        traces.append(f"<trace>{','.join(points)}</trace>")
    get_temporary_path("office.xml").write_text(f"<ink>{''.join(traces)}</ink>")
    return partial(read_inkml, get_temporary_path("office.xml"))


def prepare_image_export(suffix: str, scale: int, _: int) -> Workload:
    return partial(export, get_temporary_path(f"page{suffix}"), ink.build_lesson(scale))


def prepare_pdf_export(scale: int, _: int) -> Workload:
    return partial(export, get_temporary_path("handout.pdf"), ink.build_lesson(page_count=5 * scale))


def prepare_simulation_export(suffix: str, duration_s: float, scale: int, _: int) -> Workload:
    return partial(export, get_temporary_path(f"run{suffix}"), ink.build_lesson(), seconds=duration_s * scale)


BENCHMARKS = [
    Benchmark("Reading InkML", ink.TYPICAL_SKETCH_SIZE, prepare_inkml_read),
    Benchmark("Reading InkML as Office codes it", ink.TYPICAL_SKETCH_SIZE, prepare_difference_coded_read),
    Benchmark("Writing InkML", ink.TYPICAL_SKETCH_SIZE, prepare_inkml_write),
    Benchmark("PNG", ink.TYPICAL_SKETCH_SIZE, partial(prepare_image_export, ".png")),
    Benchmark("SVG", ink.TYPICAL_SKETCH_SIZE, partial(prepare_image_export, ".svg")),
    Benchmark("PDF handout", "5 pages", prepare_pdf_export),
    Benchmark(
        "CSV of a run", f"{ink.TYPICAL_SKETCH_SIZE}, 1 s", partial(prepare_simulation_export, ".csv", 1)
    ),
    Benchmark(
        "GIF of a run", f"{ink.TYPICAL_SKETCH_SIZE}, 1 s", partial(prepare_simulation_export, ".gif", 1)
    ),
]
