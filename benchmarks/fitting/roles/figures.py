"""Whole figures, composed at random from `parts`."""

import math
from itertools import pairwise

import numpy as np

from benchmarks.fitting.handwriting.glyphs import smooth_polyline
from benchmarks.fitting.roles import parts
from benchmarks.fitting.roles.canvas import Canvas, create_arc, create_rotation
from recognizer.geometry.planar import resample_polyline


def annotate_point(canvas: Canvas, point: complex, direction: complex) -> None:
    """Draw a force, a torque or a leader on the side of `point` that `direction` points to."""
    rng = canvas.rng
    if rng.sample_flag(0.17):
        parts.draw_curved_arrow(canvas, point, rng.uniform(35, 110))
        return
    if rng.sample_flag(0.35):
        direction *= create_rotation(rng.uniform(-65, 65))
        if rng.sample_flag(0.6):
            parts.draw_inclination(canvas, point, direction)
    near = point + direction * rng.choice((0, 0, rng.uniform(5, 50)))
    far = near + direction * rng.uniform(55, 220)
    if rng.sample_flag(0.07):
        canvas.draw_stroke(near, far)
        canvas.add_site(1, far, direction)
    else:
        parts.draw_arrow(canvas, *rng.choice(((near, far), (far, near))))


def attach_chain(canvas: Canvas, point: complex, direction: complex, depth: int = 0) -> None:
    """Draw a connector from `point` in `direction`, and whatever it ends on."""
    rng = canvas.rng
    end = point + direction * rng.uniform(110, 340)
    connectors = (parts.draw_bar, parts.draw_spring, parts.draw_damper)
    connector = rng.choices(connectors, (6, 3, 1))[0]
    ending = rng.choices(
        ("wall", "box", "ball", "pulley", "support", "arrow"), (4, 4, 2, 4 * (depth < 3), 1, 1)
    )[0]
    if ending in ("wall", "box") and rng.sample_flag(0.2):
        for side in (1j, -1j):
            offset = side * direction * rng.uniform(35, 60)
            rng.choice(connectors[1:])(canvas, point + offset, end + offset)
    else:
        connector(canvas, *rng.choice(((point, end), (end, point))))
    if ending == "wall":
        parts.draw_wall(canvas, end, direction)
    elif ending == "support":
        parts.draw_support(canvas, end, direction)
    elif ending == "arrow":
        parts.draw_arrow(canvas, end, end + direction * rng.uniform(60, 150))
    elif ending == "ball":
        radius = rng.uniform(15, 70)
        parts.draw_wheel(canvas, end + direction * radius, radius)
    elif ending == "box":
        length = rng.uniform(60, 200)
        parts.draw_box(canvas, end + direction * length / 2, length, rng.uniform(70, 210), direction)
        if depth < 2 and rng.sample_flag(0.3):
            attach_chain(canvas, end + direction * length, direction, depth + 1)
    else:
        radius, side = rng.uniform(28, 100), rng.sample_sign()
        center, turn = (
            end + side * 1j * direction * radius,
            side * rng.choice((90, 180, 180, rng.uniform(60, 180))),
        )
        parts.draw_wheel(canvas, center, radius)
        if rng.sample_flag(0.3):
            canvas.draw_path(create_arc(center, radius + 4, np.angle(end - center), math.radians(turn)))
        if rng.sample_flag(0.6):
            outward = np.sign(end - center) * create_rotation(turn / 2)
            canvas.draw_stroke(center, anchor := center + outward * (radius + rng.uniform(30, 110)))
            parts.draw_wall(canvas, anchor, outward)
        rotation = create_rotation(turn)
        attach_chain(canvas, center + (end - center) * rotation, direction * rotation, depth + 1)


def draw_surface_figure(canvas: Canvas) -> None:
    """Draw blocks, carts and wheels on a floor, a slope or a wedge."""
    rng = canvas.rng
    axis = create_rotation(rng.choice((0, rng.sample_sign() * rng.uniform(12, 55))))
    end, up = axis * rng.uniform(400, 1100), -1j * axis
    if axis.imag:
        low, high = (0j, end) if axis.imag < 0 else (end, 0j)
        corner = complex(high.real, low.imag)
        if rng.sample_flag(0.6):
            canvas.draw_polygon(low, high, corner)
            parts.add_side_site(canvas, 0.5, low, high)
            if rng.sample_flag(0.5):
                parts.draw_ground(canvas, complex(-80, low.imag), complex(end.real + 80, low.imag))
        else:
            parts.draw_ground(canvas, 0j, end)
            parts.draw_dashed_line(canvas, low, (low + corner) / 2)
        parts.draw_angle(canvas, low, corner - low, high - low)
    else:
        parts.draw_ground(canvas, *rng.choice(((0j, end), (-250j, 0j, end), (0j, end, end + 300j))))
    for fraction in rng.choice(((0.5,), (0.35,), (0.7,), (0.25, 0.75))):
        base, width, height = end * fraction, rng.uniform(80, 240), rng.uniform(60, 160)
        if rng.sample_flag(0.25):
            width = height = rng.uniform(50, 240)
            parts.draw_wheel(canvas, base + up * height / 2, height / 2)
        else:
            if rng.sample_flag(0.25):
                radius = rng.uniform(9, 26)
                for side in (-0.3, 0.3):
                    parts.draw_wheel(canvas, base + side * width * axis + up * radius, radius)
                base += 2 * radius * up
            parts.draw_box(canvas, base + up * height / 2, width, height, axis)
            if rng.sample_flag(0.15):
                parts.draw_box(canvas, base + up * (height + 40), 0.7 * width, 80, axis)
        for side in (-1, 1):
            if rng.sample_flag(0.55):
                attach = rng.choice((attach_chain, annotate_point))
                attach(canvas, base + up * height / 2 + side * axis * width / 2, side * axis)
        if rng.sample_flag(0.35):
            annotate_point(canvas, base + up * (height + 30), rng.choice((up, axis, -axis)))


def draw_beam_figure(canvas: Canvas) -> None:
    rng = canvas.rng
    axis = 1 + 0j if rng.sample_flag(0.75) else rng.sample_direction(0.3)
    end, down, half = axis * rng.uniform(400, 1200), 1j * axis, rng.choice((0, rng.uniform(8, 25)))
    if half:
        parts.draw_box(canvas, end / 2, abs(end), 2 * half, axis)
    else:
        parts.draw_bar(canvas, 0j, end)
    for point, outward in (0j, -axis), (end * rng.choice((1, rng.uniform(0.6, 1))), axis):
        style = rng.choices(("support", "wall", "chain", "spiral", "free"), (11, 3, 3, 1, 2))[0]
        if style == "support":
            parts.draw_support(canvas, point + down * half, rng.choice((down, 1j, 1j, outward)))
        elif style == "wall":
            parts.draw_wall(canvas, point, outward)
        elif style == "chain":
            attach_chain(canvas, point, rng.sample_direction(0.6), 2)
        elif style == "spiral":
            parts.draw_spiral(canvas, point, point + outward * 110)
            parts.draw_wall(canvas, point + outward * 110, outward)
    if rng.sample_flag(0.4):
        parts.draw_load(
            canvas, end * rng.choice((0, 0.3)) - down * half, end * rng.choice((0.6, 1)) - down * half
        )
    for _ in range(rng.randint(0, 3)):
        point = end * rng.random()
        if rng.sample_flag(0.2):
            canvas.draw_pin(point)
            canvas.add_site(0.7, point, down * rng.sample_sign(), "name")
        else:
            annotate_point(canvas, point - down * half, -down)
    if rng.sample_flag(0.8):
        offset = down * rng.choice((1, 1, -1)) * rng.uniform(50, 190)
        parts.draw_dimensions(canvas, offset, end + offset, down * rng.sample_sign())


def decorate_joints(canvas: Canvas, joints: list[complex], supported_joints: list[complex]) -> None:
    """Draw pins, names, loads and overall dimensions for the `joints` of a truss or a linkage."""
    rng, center = canvas.rng, sum(joints) / len(joints)
    name_probability = rng.choice((0, 0.5, 1))
    for joint in joints:
        if rng.sample_flag(canvas.pin_probability):
            canvas.draw_pin(joint)
        outward = np.sign(joint - center + rng.sample_offset(60))
        canvas.add_site(name_probability, joint, outward, "name")
        if joint in supported_joints:
            parts.draw_support(canvas, joint, rng.choice((1j, 1j, 1j, rng.sample_direction(0.9))))
        elif rng.sample_flag(0.3):
            annotate_point(
                canvas, joint, rng.choice((1j * np.sign(outward.imag), np.sign(outward.real) + 0j))
            )
    xs, ys = np.real(joints), np.imag(joints)
    if rng.sample_flag(0.6) and np.ptp(xs) > 80:
        y = ys.max() + rng.uniform(70, 180)
        parts.draw_dimensions(canvas, complex(xs.min(), y), complex(xs.max(), y), 1j * rng.sample_sign())
    if rng.sample_flag(0.5) and np.ptp(ys) > 80:
        x, side = rng.choice(((xs.min(), -1), (xs.max(), 1)))
        x += side * rng.uniform(60, 160)
        parts.draw_dimensions(canvas, complex(x, ys.min()), complex(x, ys.max()), side + 0j)


def draw_truss_figure(canvas: Canvas) -> None:
    rng = canvas.rng
    count, width, height = rng.randint(1, 5), rng.uniform(130, 330), rng.uniform(110, 320)
    lower, shift = [complex(index * width) for index in range(count + 1)], rng.choice((0.5, 0.5, 1, 0))
    upper = [point + shift * width - 1j * height for point in lower[:-1]]
    chains = [
        lower,
        upper,
        [*(point for pair in zip(lower, upper, strict=False) for point in pair), lower[-1]],
    ]
    for chain in chains:
        if len(chain) > 1 and rng.sample_flag(0.6):
            canvas.draw_polyline(*chain)
        else:
            for start, end in pairwise(chain):
                canvas.draw_stroke(start, end)
    if rng.sample_flag(0.3):
        parts.draw_angle(canvas, 0j, 1, upper[0])
    parts.add_side_site(canvas, 0.4, *lower[:2])
    decorate_joints(canvas, lower + upper, [lower[0], lower[-1]] * rng.sample_flag(0.85))


def draw_linkage_figure(canvas: Canvas) -> None:
    rng, joints = canvas.rng, [0j]
    direction, draw_member = (
        rng.sample_direction(0.4),
        rng.choices((parts.draw_bar, parts.draw_link), (5, 1))[0],
    )
    for _ in range(rng.randint(1, 4)):
        joints.append(joints[-1] + direction * rng.uniform(130, 450))
        draw_member(canvas, *joints[-2:])
        if rng.sample_flag(0.3):
            parts.draw_inclination(canvas, joints[-2], direction)
        direction *= create_rotation(rng.choice((90, rng.uniform(30, 130))))
    ending = rng.choice(("support", "slider", "chain", "wheel"))
    if ending == "slider":
        parts.draw_box(canvas, joints[-1], rng.uniform(70, 150), height := rng.uniform(40, 90))
        for side in rng.choice(((1,), (1, -1))):
            parts.draw_ground(canvas, *(joints[-1] + side * complex(x, height / 2 + 4) for x in (-170, 170)))
    elif ending == "chain":
        attach_chain(canvas, joints[-1], rng.sample_direction(0.8), 1)
    elif ending == "wheel":
        parts.draw_wheel(canvas, joints[-1], rng.uniform(18, 90))
    decorate_joints(canvas, joints, [0j, joints[-1]] if ending == "support" else [0j])


def draw_hanging_figure(canvas: Canvas) -> None:
    rng = canvas.rng
    half_width = rng.uniform(70, 400)
    parts.draw_ground(canvas, half_width + 0j, -half_width + 0j)
    for x in rng.choice(((0,), (0,), (-0.6, 0.6))):
        direction = 1j * create_rotation(rng.choice((0, 0, rng.uniform(-55, 55))))
        attach_chain(canvas, x * half_width + 0j, direction)
        parts.draw_inclination(canvas, x * half_width + 0j, direction)


def draw_gear_figure(canvas: Canvas) -> None:
    rng, center, radius = canvas.rng, 0j, canvas.rng.uniform(50, 170)
    for index in range(count := rng.randint(1, 3)):
        parts.draw_wheel(canvas, center, radius)
        if rng.sample_flag(0.5):
            parts.draw_curved_arrow(canvas, center, radius * rng.choice((0.6, 1.3)))
        if rng.sample_flag(0.3):
            attach_chain(canvas, center + rng.sample_sign() * radius, 1j, 3)
        if rng.sample_flag(0.2):
            parts.draw_support(canvas, center, 1j)
        next_radius, axis, gap = rng.uniform(40, 170), create_rotation(rng.gauss(0, 20)), rng.choice((0, 220))
        next_center = center + axis * (radius + next_radius + gap)
        for side in (1j, -1j) if gap and index < count - 1 else ():
            parts.draw_bar(canvas, center + side * axis * radius, next_center + side * axis * next_radius)
        center, radius = next_center, next_radius


def draw_track_figure(canvas: Canvas) -> None:
    rng = canvas.rng
    knots = np.array([complex(230 * index, rng.uniform(0, 420)) for index in range(rng.randint(3, 6))])
    track = smooth_polyline(resample_polyline(knots, 50), 25)
    if rng.sample_flag(0.4):
        track = create_arc(0, rng.uniform(130, 350), math.pi, -rng.uniform(1.5, 6))
        parts.draw_dashed_line(canvas, 0j, rng.choice(track))
    canvas.draw_path(track)
    if rng.sample_flag(0.7):
        canvas.draw_hatching(track)
    radius, normal = rng.uniform(18, 50), -1j * np.sign(track[4] - track[3])
    parts.draw_wheel(canvas, track[3] + normal * radius, radius)
    if rng.sample_flag(0.3):
        canvas.draw_dashes(create_arc(track[3], rng.uniform(60, 300), rng.uniform(0, 7), rng.uniform(1, 6)))
    decorate_joints(canvas, [track[0], track[len(track) // 2], track[-1]], [])


def draw_free_body(canvas: Canvas) -> None:
    rng = canvas.rng
    radius = rng.choice((0, rng.uniform(40, 110), rng.uniform(40, 110)))
    if not radius:
        canvas.draw_dot(0j)
    elif rng.sample_flag(0.5):
        parts.draw_box(canvas, 0j, 2 * radius, 2 * radius)
    else:
        parts.draw_plate(canvas, 1.5 * radius)
    for direction in rng.sample((1, -1, 1j, -1j), rng.randint(1, 4)):
        annotate_point(canvas, direction * radius + 0j, direction + 0j)


FIGURE_WEIGHTS = {
    draw_surface_figure: 6,
    draw_beam_figure: 5,
    draw_truss_figure: 2,
    draw_linkage_figure: 4,
    draw_hanging_figure: 3,
    draw_gear_figure: 2,
    draw_track_figure: 1,
    draw_free_body: 1,
}


def draw_figure(canvas: Canvas) -> None:
    canvas.rng.choices(list(FIGURE_WEIGHTS), list(FIGURE_WEIGHTS.values()))[0](canvas)
    for stroke in canvas.rng.choices(canvas.strokes, k=canvas.rng.choice((0, 0, 0, 1, 1, 2))):
        parts.draw_extra(canvas, canvas.rng.choice(stroke.points) + canvas.rng.sample_offset(130))
