"""Generates labelled pages: figures with labels, half-drawn figures, symbols, prose and equations."""

import numpy as np

from benchmarks.fitting.roles.canvas import (
    SHAPE,
    TEXT,
    Canvas,
    LabelledStroke,
    LabelSite,
    Sampler,
    create_rotation,
)
from benchmarks.fitting.roles.figures import draw_figure
from benchmarks.fitting.roles.symbols import draw_symbol
from benchmarks.fitting.roles.texts import sample_label, sample_word
from benchmarks.fitting.roles.writing import GlyphSet, Ink, Writer, compute_bounds, fit_ink, transform_ink
from recognizer.geometry.planar import compute_polyline_length, resample_polyline

PAGE_WEIGHTS = {"figure": 44, "unlabelled": 8, "symbol": 32, "prose": 4, "equations": 9, "labels": 3}
PLACEMENT_ATTEMPT_COUNT = 5
MIN_LABEL_GAP = 1.0  # between labels side by side, in capital heights; a smaller gap is a space


def add_label(canvas: Canvas, ink: Ink) -> None:
    label_id = len(canvas.strokes)
    canvas.strokes += [LabelledStroke(stroke, TEXT, label_id) for stroke in ink]


def sample_obstacles(ink: Ink) -> np.ndarray:
    return np.concatenate(
        [resample_polyline(line, 2 + int(compute_polyline_length(line) / 7)) for line in ink]
    )


def write_labels(canvas: Canvas, writer: Writer, height: float) -> None:
    """Write a label with capitals about `height` high at each of the canvas's sites that has room for one."""
    rng = canvas.rng
    shape_points, text_points = (
        sample_obstacles([stroke.points for stroke in canvas.strokes]),
        np.zeros(0, complex),
    )
    follows_slopes, clearance = rng.sample_flag(0.3), rng.uniform(0.15, 0.7)
    for site in rng.sample(canvas.sites, len(canvas.sites)):
        baseline = np.sign(site.baseline) * (1 if site.baseline.real >= 0 else -1)
        if not follows_slopes or (abs(baseline.imag) > 0.85 and rng.sample_flag(0.7)):
            baseline = 1
        baseline *= create_rotation(rng.gauss(0, 3))
        may_touch = rng.sample_flag(0.12)
        for attempt in range(PLACEMENT_ATTEMPT_COUNT):
            if attempt % 2 == 0:
                ink = writer.write_text(sample_label(rng, site.kind))
                low, high = compute_bounds(ink)
            size = height * rng.uniform(0.7 if attempt else 0.85, 1.1)
            half = (high - low) * size / 2
            direction = site.direction * create_rotation(rng.gauss(0, 15 * attempt)) / baseline
            distance = abs(direction.real) * half.real + abs(direction.imag) * half.imag
            distance = distance * rng.uniform(0.85, 1) + size * (
                clearance + rng.uniform(0, 0.2 + 0.2 * attempt)
            )
            center = site.anchor + baseline * direction * distance + rng.sample_offset(4)
            shape_count = count_points_in_box((shape_points - center) / baseline, half + 1 + 1j)
            margin = size * complex(MIN_LABEL_GAP, 0.15)
            if shape_count <= 8 * may_touch and not count_points_in_box(
                (text_points - center) / baseline, half + margin
            ):
                ink = transform_ink(ink, size * baseline, center - (low + high) / 2 * size * baseline)
                add_label(canvas, ink)
                text_points = np.concatenate([text_points, *ink])
                break


def count_points_in_box(points: np.ndarray, half_size: complex) -> int:
    return np.count_nonzero((abs(points.real) < half_size.real) & (abs(points.imag) < half_size.imag))


def write_block(canvas: Canvas, writer: Writer, kind: str, origin: complex, height: float) -> None:
    """Write rows of `kind` (`prose`, `equations` or `labels`) downwards from `origin`."""
    rng, y, leading = canvas.rng, 0.0, canvas.rng.uniform(0.1, 0.9)
    rotation = height * create_rotation(rng.gauss(0, 2.5))
    for _ in range(rng.choice((1, 1, 1, 1, 1, 2)) if kind == "equations" else rng.randint(1, 4)):
        if kind == "prose":
            row = [writer.write_text(" ".join(sample_word(rng) for _ in range(rng.randint(1, 6))))]
        elif kind == "equations":
            row = [writer.write_expression(rng.choice((1, 2, 2, 2, 3, 3, 4)))]
        else:
            row = [
                writer.write_text(sample_label(rng, "assignment")) for _ in range(rng.choice((1, 1, 1, 2)))
            ]
        x, row_height = rng.gauss(0, 0.3), max(np.ptp(np.concatenate(ink).imag) for ink in row)
        for ink in row:
            ink = fit_ink(ink, 1, x, y + row_height / 2)
            low, high = compute_bounds(ink)
            x = high.real + rng.uniform(1.3, 4)
            if kind != "labels" and rng.sample_flag(0.25):  # partly erased or unfinished
                ink = [stroke for stroke in ink if rng.sample_flag(0.85)] or ink
            add_label(canvas, transform_ink(ink, rotation, origin))
        if kind != "prose" and rng.sample_flag(0.06):
            low, high = low - (0.4 + 0.3j), high + (0.4 + 0.3j)
            corners = (low, complex(high.real, low.imag), high, complex(low.real, high.imag))
            canvas.draw_polygon(*(origin + rotation * corner for corner in corners))
            y += 0.5
        y += row_height + leading


def add_stray_taps(canvas: Canvas) -> None:
    """Add accidental taps, which are text on a page of nothing else."""
    rng = canvas.rng
    role = TEXT if all(stroke.role == TEXT for stroke in canvas.strokes) else SHAPE
    anchors = [stroke for stroke in canvas.strokes if (stroke.role == TEXT) == (role == TEXT)]
    for anchor in rng.choices(anchors, k=rng.randint(1, 3)):
        point = rng.choice(anchor.points) + rng.sample_offset(rng.choice((4, 40)))
        tap = point + np.array([0, rng.sample_offset(rng.choice((0, 1.5)))])
        canvas.strokes.append(LabelledStroke(tap, role, anchor.label_id))


def digitize_strokes(rng: Sampler, strokes: list[LabelledStroke], distortion: float) -> list[LabelledStroke]:
    """Return `strokes` through one digitizer, so that sampling does not tell glyphs from generated shapes."""
    noise = np.random.default_rng(rng.getrandbits(32))
    spacing, sigma, grid = rng.uniform(1, 5), rng.choice((0, 0.1, 0.3)), rng.choice((0.01, 0.01, 0.5, 1))
    shear, rotation = rng.sample_offset(distortion), create_rotation(rng.gauss(0, 2))
    digitized = []
    for stroke in strokes:
        points = stroke.points * rotation + shear * stroke.points.conj()
        if (length := compute_polyline_length(points)) > 4:
            points = resample_polyline(points, min(200, 8 + int(length / spacing)))
            points += sigma * noise.standard_normal(2 * len(points)).view(complex)
        digitized.append(stroke._replace(points=np.round(points / grid) * grid))
    return digitized


def generate_page(seed: int, glyphs: GlyphSet) -> list[LabelledStroke]:
    """Return the strokes of the page numbered `seed`, written with `glyphs`."""
    rng = Sampler(seed)
    canvas, kind = Canvas(rng), rng.choices(list(PAGE_WEIGHTS), list(PAGE_WEIGHTS.values()))[0]
    join_probability = rng.choice((0, 0.4, 0.8, 0.95) if kind == "prose" else (0, 0, 0, 0.3, 0.9))
    writer = Writer(rng, glyphs, join_probability)
    height = rng.uniform(24, 44) if rng.sample_flag(0.8) else rng.sample_log_uniform(16, 80)
    if kind in ("prose", "equations"):
        write_block(canvas, writer, kind, 0j, height)
    elif kind == "labels":
        add_label(canvas, transform_ink(writer.write_text(sample_label(rng, "any")), height))
    else:
        (draw_symbol if kind == "symbol" else draw_figure)(canvas)
        if kind == "unlabelled" and rng.sample_flag(0.7):
            del canvas.strokes[rng.randint(1, min(len(canvas.strokes), rng.choice((6, 99)))) :]
        elif kind == "figure" or (kind == "symbol" and rng.sample_flag(0.2)):
            annotate_figure(canvas, writer, height)
    if rng.sample_flag(0.1):
        add_stray_taps(canvas)
    return digitize_strokes(rng, canvas.strokes, 0.08 if kind == "symbol" else 0.025)


def annotate_figure(canvas: Canvas, writer: Writer, height: float) -> None:
    """Write labels at the canvas's sites and near random strokes, and sometimes a block of text beside it."""
    rng = canvas.rng
    for stroke in rng.choices(canvas.strokes, k=rng.randint(0, 3)):
        canvas.sites.append(LabelSite(rng.choice(stroke.points), rng.sample_direction(0.5)))
    if rng.sample_flag(0.15):
        canvas.sites = rng.sample(canvas.sites, min(len(canvas.sites), rng.randint(1, 2)))
    write_labels(canvas, writer, height)
    if rng.sample_flag(0.3):
        low, high = compute_bounds([stroke.points for stroke in canvas.strokes])
        beside = complex(high.real + rng.uniform(50, 200), rng.uniform(low.imag, high.imag))
        below = complex(rng.uniform(low.real, high.real), high.imag + rng.uniform(25, 120))
        kind = rng.choices(("labels", "equations", "prose"), (4, 1, 1))[0]
        write_block(canvas, writer, kind, rng.choice((beside, below)), height)
