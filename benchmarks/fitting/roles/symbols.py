"""Single symbols, as they are drawn on an empty page."""

import numpy as np

from benchmarks.fitting.roles import parts
from benchmarks.fitting.roles.canvas import Canvas


def draw_symbol(canvas: Canvas) -> None:
    """Draw one symbol, with the exaggerated details that it has when it is drawn alone."""
    rng = canvas.rng
    axis, length = rng.sample_direction(0.75), rng.uniform(70, 260)
    end, side = axis * length, 1j * axis
    canvas.barb_length *= rng.uniform(0.8, 1.7)
    canvas.hatch_length *= rng.uniform(0.8, 1.5)
    match rng.randrange(21):
        case 0 | 1:
            parts.draw_support(canvas, 0j, rng.choice((1j, axis)))
        case 2 | 16:
            parts.draw_spring(canvas, 0j, end)
        case 3 | 4:
            parts.draw_damper(canvas, 0j, end)
        case 5 | 17:
            parts.draw_link(canvas, 0j, end)
        case 6 | 18:
            parts.draw_arrow(canvas, 0j, end)
        case 7 | 19:
            parts.draw_curved_arrow(canvas, 0j, length / 3)
        case 8 | 20:
            parts.draw_plate(canvas, length)
        case 9:
            parts.draw_box(canvas, 0j, length, length * rng.uniform(0.2, 1.2), axis)
        case 10:
            parts.draw_wheel(canvas, 0j, length / 2)
        case 11 | 12:  # a short surface, alone or with a cantilever
            half = side * rng.uniform(25, 70)
            canvas.draw_stroke(-half, half)
            canvas.draw_hatching(np.array([-half, half]), rng.uniform(20, 45))
            if rng.sample_flag(0.5):
                half *= rng.uniform(0.2, 0.6)
                canvas.draw_polyline(half, half + end / 2, end / 2 - half, -half)
        case 13:  # a pulley with its rope and bracket
            radius = length * rng.uniform(0.2, 0.5)
            canvas.draw_circle(0j, radius)
            canvas.draw_stroke(0j, end)
            for sign in (-1, 1):
                canvas.draw_stroke(sign * side * radius, sign * side * radius - end * rng.uniform(0.6, 1))
        case 14:  # a beam or a cart
            height = length * rng.uniform(0.15, 0.6)
            size, is_cart = length * rng.uniform(0.18, 0.35), rng.sample_flag(0.5)
            parts.draw_box(canvas, -0.5j * height, length, height)
            for x in (-0.3 * length, 0.3 * length):
                if is_cart:
                    canvas.draw_circle(complex(x, size / 2), size / 2)
                else:
                    canvas.draw_polygon(x + 0j, x + size * (0.55 + 1j), x + size * (-0.55 + 1j))
        case _:  # a bar, alone or with a bob or an elbow
            canvas.draw_stroke(0j, end)
            if rng.sample_flag(0.4):
                canvas.draw_circle(end * 1.2, length * 0.2)
            elif rng.sample_flag(0.4):
                canvas.add_arrowhead(canvas.draw_stroke(end, end + side * length, side * length)[-1], -axis)
