"""The parts and annotations of mechanics figures. A block is about 150 units wide."""

import math

import numpy as np

from benchmarks.fitting.handwriting.glyphs import smooth_polyline
from benchmarks.fitting.roles.canvas import SHAPE, Canvas, create_arc, create_rotation
from recognizer.geometry.planar import resample_polyline


def add_side_site(
    canvas: Canvas, probability: float, start: complex, end: complex, offset: float = 0
) -> None:
    normal = 1j * np.sign(end - start) * canvas.rng.sample_sign()
    anchor = start + (end - start) * canvas.rng.uniform(0.3, 0.7) + offset * normal
    canvas.add_site(probability, anchor, normal, baseline=end - start)


def draw_bar(canvas: Canvas, start: complex, end: complex) -> None:
    canvas.draw_stroke(start, end)
    add_side_site(canvas, 0.35, start, end)


def draw_ground(canvas: Canvas, *vertices: complex) -> None:
    canvas.draw_polyline(*vertices)
    if canvas.rng.sample_flag(0.9):
        canvas.draw_hatching(np.array(vertices))
    add_side_site(canvas, 0.3, *vertices[:2], offset=canvas.rng.choice((0, canvas.hatch_length)))


def draw_wall(canvas: Canvas, point: complex, direction: complex) -> None:
    """Draw a short surface through `point`, hatched on the side that `direction` points to."""
    half = 1j * direction * canvas.rng.uniform(30, 130)
    draw_ground(canvas, point + half, point - half)


def draw_box(canvas: Canvas, center: complex, width: float, height: float, axis: complex = 1) -> None:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    canvas.draw_polygon(*(center + axis * complex(x * width, y * height) / 2 for x, y in corners))
    canvas.add_site(0.75, center, baseline=axis)
    canvas.add_site(0.2, center - 0.5j * axis * height, -1j * axis, baseline=axis)
    side = canvas.rng.sample_sign() * axis
    canvas.add_site(0.25, center + side * width / 2, side, canvas.rng.choice(("name", "any")))


def draw_wheel(canvas: Canvas, center: complex, radius: float) -> None:
    rng = canvas.rng
    canvas.draw_circle(center, radius)
    if radius > 22 and rng.sample_flag(0.6):
        canvas.draw_pin(center)
    if radius > 45 and rng.sample_flag(0.25):
        canvas.draw_circle(center, radius * rng.uniform(0.3, 0.7))
    direction = rng.sample_direction(0.4)
    if radius > 55 and rng.sample_flag(0.3):
        rng.choice((draw_arrow, draw_dashed_line))(canvas, center, center + radius * direction)
    elif rng.sample_flag(0.05):
        canvas.draw_hatching(create_arc(center, radius, 0, math.tau))
    canvas.add_site(0.4, center + rng.choice((0, radius / 2 * rng.sample_direction(0.8))))
    canvas.add_site(0.45, center - radius * direction, -direction)


def draw_support(canvas: Canvas, pin: complex, direction: complex) -> None:
    """Draw a pivot or a roller whose foot lies in `direction` from `pin`."""
    rng = canvas.rng
    size = rng.uniform(30, 80)
    foot, half = pin + direction * size, 1j * direction * size * rng.uniform(0.35, 0.8)
    style = rng.choices(("pivot", "roller", "ball", "lug", "bare"), (9, 5, 1, 1, 2))[0]
    if style == "ball":
        canvas.draw_circle((pin + foot) / 2, size / 2)
    elif style == "lug":
        cap = create_arc(pin, size / 3, np.angle(half), math.pi)
        canvas.draw_path(resample_polyline(np.r_[foot + 0.7 * half, cap, foot - 0.7 * half], 30))
    else:
        canvas.draw_polygon(pin, foot + half, foot - half)
    if style != "ball" and rng.sample_flag(canvas.pin_probability):
        radius = rng.uniform(5, 10) if rng.sample_flag(0.7) else size * rng.uniform(0.15, 0.4)
        canvas.draw_circle(pin - direction * radius * rng.choice((0, radius > 10, 1)), radius)
    if style == "roller":
        radius = rng.uniform(5, 11)
        for position in rng.choice(((-0.55, 0.55), (-0.6, 0.6), (-0.75, 0, 0.75))):
            canvas.draw_circle(foot + direction * radius + position * half, radius)
        foot += 2 * radius * direction
    if style != "bare":
        if style != "pivot" or rng.sample_flag(0.5):
            half *= rng.uniform(1.2, 2)
            canvas.draw_stroke(foot + half, foot - half)
        canvas.draw_hatching(np.array([foot + half, foot - half]), rng.uniform(12, 28))
    canvas.add_site(0.35, pin, direction * create_rotation(rng.uniform(70, 290)), "name")


def draw_spring(canvas: Canvas, start: complex, end: complex) -> None:
    rng, length, axis = canvas.rng, abs(end - start), np.sign(end - start)
    amplitude = rng.uniform(10, 34) if rng.sample_flag(0.85) else length * rng.uniform(0.1, 0.4)
    low, high = length * rng.uniform(0.03, 0.33), length * rng.uniform(0.67, 0.97)
    if rng.sample_flag(0.6):
        count, skew = rng.randint(4, 14), rng.gauss(0, 0.2)
        peaks = [
            low + (high - low) * (index + rng.gauss(0.5, 0.15)) / count
            + (1j + skew) * amplitude * (-1) ** index * rng.uniform(0.65, 1.2)
            for index in range(count)
        ]  # fmt: skip
        body = smooth_polyline(resample_polyline(np.array([low, *peaks, high]), 7 * count), rng.randrange(4))
    else:
        count = rng.randint(3, 9)
        angles = np.linspace(0, (2 * count + 1) * math.pi, 16 * count)
        radius = (high - low) / count * rng.uniform(0.15, 0.6)
        heights = amplitude * (1 + 0.15 * np.sin(angles / rng.uniform(2, 7))) * np.sin(angles)
        body = (
            low
            + radius * (1 - np.cos(angles))
            + (high - low - 2 * radius) * angles / angles[-1]
            + 1j * heights
        )
    body = body.conj() if rng.sample_flag(0.5) else body
    if rng.sample_flag(0.75):
        body = np.r_[np.linspace(0, low, 10), body, np.linspace(high, length, 10)]
    elif rng.sample_flag(0.5):
        canvas.draw_stroke(start, start + axis * low)
        canvas.draw_stroke(start + axis * high, end)
    canvas.draw_path(start + axis * body)
    add_side_site(canvas, 0.7, start, end, amplitude)


def draw_damper(canvas: Canvas, start: complex, end: complex) -> None:
    rng, span = canvas.rng, end - start
    half_width = rng.uniform(16, 40) if rng.sample_flag(0.7) else abs(span) * rng.uniform(0.2, 0.7)
    half, fraction = 1j * np.sign(span) * half_width, rng.uniform(0.2, 0.45)
    base, depth = start + span * fraction, span * rng.uniform(0.12, 0.45)
    piston, piston_half = base + depth * rng.uniform(0.3, 1), half * rng.uniform(0.3, 0.85)
    if rng.sample_flag(0.9):
        canvas.draw_stroke(start, base)
    canvas.draw_polyline(base + depth + half, base + half, base - half, base + depth - half)
    canvas.draw_stroke(piston + piston_half, piston - piston_half)
    canvas.draw_stroke(piston, end)
    add_side_site(canvas, 0.6, start, end, half_width)


def draw_link(canvas: Canvas, start: complex, end: complex) -> None:
    """Draw a thick bar with square or round ends, and a hole at each."""
    rng, axis, radius = canvas.rng, np.sign(end - start), canvas.rng.uniform(12, 45)
    if rng.sample_flag(0.4):
        draw_box(canvas, (start + end) / 2, abs(end - start) + 2 * radius, 2 * radius, axis)
    else:
        caps = [
            create_arc(point, radius, np.angle(side * axis), math.pi)
            for point, side in ((start, 1j), (end, -1j))
        ]
        outline = np.roll(resample_polyline(np.r_[caps[0], caps[1], caps[0][0]], 60), rng.randrange(60))
        canvas.draw_path(smooth_polyline(outline, rng.randrange(9)))
    for point in start, end:
        canvas.draw_circle(point, radius * rng.uniform(0.15, 0.55))


def draw_spiral(canvas: Canvas, center: complex, end: complex) -> None:
    rng, fractions = canvas.rng, np.linspace(0.03, 1, 90)
    turns = np.exp(1j * rng.sample_sign() * rng.uniform(9, 22) * (fractions - 1))
    radius = min(rng.uniform(25, 70), abs(end - center))
    canvas.draw_path(np.append(center + np.sign(end - center) * radius * fractions * turns, end))
    add_side_site(canvas, 0.7, center, end, radius)


def draw_arrow(canvas: Canvas, tail: complex, tip: complex) -> None:
    rng, axis = canvas.rng, np.sign(tip - tail)
    canvas.add_arrowhead(canvas.draw_stroke(tail, tip)[-1], axis)
    if rng.sample_flag(0.3):
        add_side_site(canvas, 0.9, tail, tip)
    else:
        canvas.add_site(0.9, *rng.choice(((tail, -axis), (tail, -axis), (tip, axis))))


def draw_curved_arrow(canvas: Canvas, center: complex, radius: float) -> None:
    rng = canvas.rng
    path = canvas.draw_path(
        create_arc(center, radius, rng.uniform(0, 7), rng.sample_sign() * rng.uniform(0.9, 5))
    )
    canvas.add_arrowhead(path[-1], path[-1] - path[-3], rng.uniform(0.7, 1.1))
    anchor = rng.choice(path)
    canvas.add_site(0.85, anchor, np.sign(anchor - center))


def draw_dashed_line(canvas: Canvas, start: complex, end: complex) -> None:
    canvas.draw_dashes(np.array([start, end]))
    add_side_site(canvas, 0.25, start, end)


def draw_load(canvas: Canvas, start: complex, end: complex) -> None:
    rng, normal = canvas.rng, -1j * np.sign(end - start)
    height = rng.uniform(45, 140)
    first, last = rng.choice(((1, 1), (1, 1), (0, 1), (1, 0), (0.5, 1)))
    canvas.draw_stroke(start + normal * height * first, end + normal * height * last)
    for fraction in np.linspace(0, 1, rng.randint(3, 9)):
        tip = start + fraction * (end - start)
        if (length := height * (first + fraction * (last - first))) > 20:
            canvas.add_arrowhead(canvas.draw_stroke(tip + normal * length, tip)[-1], -normal, 0.7)
    canvas.add_site(0.9, start + (end - start) * rng.random() + normal * height, normal)


def draw_dimensions(canvas: Canvas, start: complex, end: complex, normal: complex) -> None:
    """Draw a chain of dimension lines from `start` to `end`, with their labels towards `normal`."""
    rng, axis = canvas.rng, np.sign(end - start)
    count = rng.randint(1, max(1, min(5, int(abs(end - start) / 130))))
    stops = [start + (end - start) * (index + rng.uniform(-0.2, 0.2)) / count for index in range(count + 1)]
    has_arrowheads, repeats_ticks, is_broken = (
        rng.sample_flag(0.55),
        rng.sample_flag(0.5),
        rng.sample_flag(0.15),
    )
    has_ticks = not has_arrowheads or rng.sample_flag(0.8)
    tick = normal * rng.uniform(9, 22) * create_rotation(rng.choice((0, 0, 0, 0, 45)))
    extension = rng.choice((1, 1, 1, rng.uniform(1, 5)))
    for index in range(count):
        first, last = stops[index : index + 2]
        middle, gap = (first + last) / 2, axis * rng.uniform(30, 65)
        if is_broken and abs(last - first) > 200:
            canvas.draw_stroke(first, middle - gap)
            canvas.draw_stroke(middle + gap, last)
            canvas.add_site(1, middle, kind="length")
        else:
            canvas.draw_stroke(first, last)
            canvas.add_site(1, middle, normal, "length", axis)
        for tip, direction in (first, -axis), (last, axis):
            if has_ticks and (repeats_ticks or index == 0 or tip == last):
                canvas.draw_stroke(tip + tick, tip - tick * extension)
            if has_arrowheads:
                canvas.add_arrowhead(tip, direction, 0.7, is_attached=False)


def draw_angle(canvas: Canvas, vertex: complex, first: complex, second: complex) -> None:
    """Draw the arc of the angle at `vertex` between the directions `first` and `second`."""
    rng, sweep = canvas.rng, float(np.angle(second / first))
    arc = create_arc(vertex, rng.uniform(35, 150), np.angle(first), sweep)
    if abs(sweep) > 0.1:
        canvas.draw_path(arc, SHAPE)
        if rng.sample_flag(0.1):
            canvas.add_arrowhead(arc[-1], arc[-1] - arc[-2], 0.6)
        canvas.add_site(1, arc[len(arc) // 2], np.sign(arc[len(arc) // 2] - vertex), "angle")


def draw_extra(canvas: Canvas, point: complex) -> None:
    """Draw a peg, coordinate axes, a reference line or a lone arrow at `point`."""
    rng, direction = canvas.rng, canvas.rng.sample_direction(0.8)
    match rng.randrange(5):
        case 0 | 1:
            canvas.draw_circle(point, rng.uniform(6, 20)) if rng.sample_flag(0.7) else canvas.draw_dot(point)
            canvas.add_site(0.8, point + direction * rng.uniform(20, 60), direction)
        case 2:
            for axis in (1, -1j):
                tip = point + axis * rng.uniform(70, 140)
                canvas.add_arrowhead(canvas.draw_stroke(point, tip)[-1], axis)
                canvas.add_site(1, tip, axis, "axis")
        case 3:
            draw_dashed_line(canvas, point, point + direction * rng.uniform(80, 400))
        case _:
            draw_arrow(canvas, point, point + direction * rng.uniform(50, 160))


def draw_inclination(canvas: Canvas, vertex: complex, direction: complex) -> None:
    """Annotate the slope of the line from `vertex` in `direction`, by an angle or a slope triangle."""
    rng = canvas.rng
    reference = rng.choice((math.copysign(1, direction.real), 1j * math.copysign(1, direction.imag)))
    if min(abs(direction.real), abs(direction.imag)) < 0.15:
        return
    if rng.sample_flag(0.65):
        draw_dashed_line(canvas, vertex, vertex + reference * rng.uniform(90, 240))
        draw_angle(canvas, vertex, reference, direction)
        return
    start, hypotenuse = vertex + direction * rng.uniform(30, 80), direction * rng.uniform(50, 130)
    corner = start + hypotenuse.real
    canvas.draw_polyline(start, corner, start + hypotenuse)
    canvas.add_site(1, (start + corner) / 2, -1j * np.sign(direction.imag), "digit")
    canvas.add_site(1, corner + 0.5j * hypotenuse.imag, np.sign(direction.real), "digit")


def draw_plate(canvas: Canvas, radius: float) -> None:
    rng, count = canvas.rng, canvas.rng.choice((3, 3, 3, 4, 4, 5, 6))
    phase = rng.choice((-0.25, rng.random()))
    corners = [
        radius * create_rotation(360 * (phase + (index + rng.gauss(0, 0.1)) / count))
        for index in range(count)
    ]
    if rng.sample_flag(0.85):
        canvas.draw_polygon(*corners)
    else:
        canvas.draw_path(smooth_polyline(resample_polyline(np.array([*corners, corners[0]]), 40), 10))
    canvas.add_site(0.7, 0j)
