"""Generators of the drawing variants of each symbol, in random proportions, with ground-truth ports."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recognizer import Stroke


@dataclass
class LabelledFigure:
    name: str
    strokes: list
    ports: dict

    def apply_transform(self, offset=0j, rotation=1, mirrored=False):
        def transform_points(xy):
            z = np.asarray(xy, float) @ [1, -1j if mirrored else 1j] * rotation + offset
            return np.stack([z.real, z.imag], axis=-1)

        strokes = [Stroke(transform_points(stroke.xy), stroke.t_ms) for stroke in self.strokes]
        return LabelledFigure(
            self.name, strokes, {port: transform_points(point) for port, point in self.ports.items()}
        )

    def randomize_presentation(self, rng):
        """Return a copy with a random rotation, reflection, stroke order and stroke directions."""
        figure = self.apply_transform(900 + 500j, np.exp(2j * np.pi * rng.random()), rng.random() < 0.5)
        strokes = [Stroke(stroke.xy[::-1]) if rng.random() < 0.5 else stroke for stroke in figure.strokes]
        return LabelledFigure(self.name, [strokes[k] for k in rng.permutation(len(strokes))], figure.ports)


def draw_hatching(hand, left, right, y, mark_count, depth=26):
    xs = np.linspace(left, right, mark_count + 2)[1:-1] + depth / 3
    return [hand.draw_polyline((x, y), (x - 0.8 * depth, y + depth)) for x in xs]


def draw_ground(hand, length=None):
    length = length or hand.rng.uniform(150, 600)
    strokes = [
        hand.draw_polyline((0, 0), (length, 0)),
        *draw_hatching(hand, 0, length, 0, int(length / 45) + 1),
    ]
    return LabelledFigure("ground", strokes, {"start": (0, 0), "end": (length, 0)})


def draw_long_ground(hand):
    return draw_ground(hand, 1500)


def draw_scribbled_ground(hand):
    teeth = [(15 + 18 * k - 14 * (k % 2), 2 + 28 * (k % 2)) for k in range(hand.rng.integers(14, 17))]
    return LabelledFigure(
        "ground",
        [hand.draw_polyline((0, 0), (300, 0)), hand.draw_polyline(*teeth)],
        {"start": (0, 0), "end": (300, 0)},
    )


def draw_corner_ground(hand):
    wall = [hand.draw_polyline((0, y), (-24, y + 22)) for y in range(-280, -20, 45)]
    strokes = [hand.draw_polyline((0, -300), (0, 0), (500, 0)), *wall, *draw_hatching(hand, 0, 500, 0, 10)]
    return LabelledFigure("ground", strokes, {"start": (0, -300), "end": (500, 0)})


def draw_curved_ground(hand):
    mark_starts = 300 * np.exp(1j * np.radians(np.linspace(40, 140, 11)))
    marks = [hand.draw_polyline((z.real, z.imag), (z.real - 14, z.imag + 27)) for z in mark_starts]
    return LabelledFigure(
        "ground", [hand.draw_arc((0, 0), 300, 30, 120), *marks], {"start": (260, 150), "end": (-260, 150)}
    )


def draw_bare_pivot(hand):
    half_width = hand.rng.uniform(25, 38)
    return LabelledFigure(
        "pivot", [hand.draw_polyline((0, 0), (-half_width, 110), (half_width, 110), (0, 0))], {"pin": (0, 0)}
    )


def draw_pinned_pivot(hand):
    radius = hand.rng.uniform(7, 18)
    edges = [hand.draw_polyline((-42, 85), (0, radius), (42, 85)), hand.draw_polyline((-42, 85), (42, 85))]
    strokes = [hand.draw_arc((0, 0), radius), *edges, *draw_hatching(hand, -50, 50, 85, 4, 20)]
    return LabelledFigure("pivot", strokes, {"pin": (0, 0), "foot": (0, 85)})


def draw_pivot_on_line(hand):
    strokes = [hand.draw_polyline((-35, 60), (0, 0), (35, 60)), hand.draw_polyline((-70, 60), (70, 60))]
    return LabelledFigure(
        "pivot", strokes + draw_hatching(hand, -70, 70, 60, 5, 20), {"pin": (0, 0), "foot": (0, 60)}
    )


def draw_roller_on_wheels(hand):
    wheels = [hand.draw_arc((x, 82), 11) for x in np.linspace(-28, 28, hand.rng.integers(2, 4))]
    floor = [hand.draw_polyline((-70, 94), (70, 94)), *draw_hatching(hand, -70, 70, 94, 5, 20)][
        : hand.rng.choice([0, 1, 6])
    ]
    return LabelledFigure(
        "roller", [hand.draw_polyline((0, 0), (-45, 70), (45, 70), (0, 0)), *wheels, *floor], {"pin": (0, 0)}
    )


def draw_roller_over_line(hand):
    strokes = [
        hand.draw_polyline((0, 0), (-42, 70), (42, 70), (0, 0)),
        hand.draw_polyline((-55, 88), (55, 88)),
    ]
    return LabelledFigure("roller", strokes, {"pin": (0, 0), "foot": (0, 70)})


def draw_rod(hand):
    length = 40 * 35 ** hand.rng.random()
    return LabelledFigure(
        "rod", [hand.draw_polyline((0, 0), (length, 0))], {"start": (0, 0), "end": (length, 0)}
    )


def draw_link(hand):
    length, half_width = hand.rng.uniform(130, 600), hand.rng.uniform(24, 38)
    cap = half_width * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 16))
    z = np.concatenate([-cap, length + cap, -cap[:1]])
    strokes = [
        hand.draw_sections(np.column_stack([z.real, z.imag])),
        *(hand.draw_arc((x, 0), 9) for x in (0, length)),
    ]
    return LabelledFigure("link", strokes, {"start": (0, 0), "end": (length, 0)})


def draw_thin_beam(hand):
    length = hand.rng.uniform(250, 1200)
    return LabelledFigure("beam", [hand.draw_box(0, -16, length, 16)], {"start": (0, 0), "end": (length, 0)})


def draw_multi_stroke_beam(hand):
    length = hand.rng.uniform(250, 900)
    corners = [(0, -18), (length, -18), (length, 18), (0, 18), (0, -18)]
    split_indices = [0, *sorted(hand.rng.choice([1, 2, 3], hand.rng.integers(1, 4), replace=False)), 4]
    strokes = [hand.draw_polyline(*corners[first : last + 1]) for first, last in pairwise(split_indices)]
    return LabelledFigure("beam", strokes, {"start": (0, 0), "end": (length, 0)})


def draw_supported_beam(hand):
    length = hand.rng.uniform(300, 1000)
    xs = length * hand.rng.uniform(0, 0.2), length * hand.rng.uniform(0.6, 1)
    supports = [hand.draw_polyline((x, 18), (x - 28, 66), (x + 28, 66), (x, 18)) for x in xs]
    ports = {"support_1": (xs[0], 18), "support_2": (xs[1], 18)}
    return LabelledFigure("beam", [hand.draw_box(0, -18, length, 18), *supports], ports)


def draw_cantilever(hand):
    length = hand.rng.uniform(180, 900)
    bar = hand.draw_polyline((-17, 0), (-17, -length), (17, -length), (17, 0))
    strokes = [hand.draw_polyline((-80, 0), (80, 0)), *draw_hatching(hand, -80, 80, 0, 5), bar]
    return LabelledFigure("cantilever", strokes, {"start": (0, 0), "end": (0, -length)})


def draw_block(hand):
    width, height = hand.rng.uniform(80, 200), hand.rng.uniform(70, 130)
    ports = {"corner_1": (0, 0), "corner_2": (width, 0), "corner_3": (width, height), "corner_4": (0, height)}
    return LabelledFigure("block", [hand.draw_box(0, 0, width, height)], ports)


def draw_block_with_crossing_edges(hand):
    overshoot = hand.rng.uniform(-5, 14)
    edges = [hand.draw_polyline((-overshoot, y), (150 + overshoot, y)) for y in (0, 110)]
    edges += [hand.draw_polyline((x, -overshoot), (x, 110 + overshoot)) for x in (0, 150)]
    return LabelledFigure("block", edges, {"corner_1": (0, 0), "corner_3": (150, 110)})


def draw_overtraced_block(hand):
    return LabelledFigure(
        "block", [hand.draw_box(0, 0, 160, 120), hand.draw_polyline((10, 0), (150, 1))], {"corner_1": (0, 0)}
    )


def draw_ball(hand):
    circle = hand.draw_arc((0, 0), 12 * 12 ** hand.rng.random(), sweep_deg=hand.rng.uniform(345, 420))
    return LabelledFigure("ball", [circle], {"centre": (0, 0)})


def draw_zigzag(hand, lead_length=None):
    peak_count, step, amplitude = hand.rng.integers(4, 41), hand.rng.uniform(10, 26), hand.rng.uniform(14, 35)
    lead_length = hand.rng.choice([1, 30, 120]) if lead_length is None else lead_length
    teeth = [((k + 0.5) * step, amplitude * (-1) ** k) for k in range(peak_count)]
    endpoints = (-lead_length, 0), (peak_count * step + lead_length, 0)
    stroke = hand.draw_polyline(endpoints[0], (0, 0), *teeth, (peak_count * step, 0), endpoints[1])
    return LabelledFigure("spring", [stroke], dict(zip(("start", "end"), endpoints, strict=True)))


def draw_zigzag_with_separate_leads(hand):
    body = draw_zigzag(hand, 1)
    right = body.ports["end"][0]
    strokes = [
        hand.draw_polyline((-40, 0), (0, 0)),
        *body.strokes,
        hand.draw_polyline((right, 0), (right + 40, 0)),
    ]
    return LabelledFigure("spring", strokes, {"start": (-40, 0), "end": (right + 40, 0)})


def draw_coil(hand):
    turn_count, pitch = hand.rng.integers(3, 14), hand.rng.uniform(20, 36)
    angle = np.linspace(0, 2 * np.pi * (turn_count + 0.5), 24 * turn_count)
    loops = np.column_stack([pitch * angle / (2 * np.pi) + 14 * (1 - np.cos(angle)), -26 * np.sin(angle)])
    end = (loops[-1, 0] + 45, 0)
    return LabelledFigure(
        "spring",
        [hand.draw_sections([(-45, 0), (0, 0)], loops, [loops[-1], end])],
        {"start": (-45, 0), "end": end},
    )


def draw_damper(hand):
    lead_length, half_width = hand.rng.uniform(35, 200), hand.rng.uniform(22, 40)
    cylinder = hand.draw_polyline((80, -half_width), (0, -half_width), (0, half_width), (80, half_width))
    plate = (40, -0.7 * half_width), (40, 0.7 * half_width)
    piston = [hand.draw_polyline(*plate), hand.draw_polyline((40, 0), (80 + lead_length, 0))]
    if hand.rng.random() < 0.3:
        piston = [hand.draw_polyline(*plate, (40, 0), (80 + lead_length, 0))]
    return LabelledFigure(
        "damper",
        [hand.draw_polyline((-lead_length, 0), (0, 0)), cylinder, *piston],
        {"start": (-lead_length, 0), "end": (80 + lead_length, 0)},
    )


def draw_pulley_with_axle(hand):
    axle = hand.draw_arc((0, 0), hand.rng.uniform(1, 8))
    return LabelledFigure(
        "pulley", [hand.draw_arc((0, 0), hand.rng.uniform(35, 80)), axle], {"centre": (0, 0)}
    )


def draw_pulley_with_ropes(hand):
    left, right = hand.rng.uniform(110, 500, 2)
    ropes = [hand.draw_polyline((-45, 0), (-45, left)), hand.draw_polyline((45, 0), (45, right))]
    ports = {"centre": (0, 0), "mount": (0, -110), "rope_1": (-45, left), "rope_2": (45, right)}
    return LabelledFigure(
        "pulley", [hand.draw_arc((0, 0), 45), hand.draw_polyline((0, 0), (0, -110)), *ropes], ports
    )


def draw_slack_rope(hand):
    x = np.linspace(-1, 1, 40)
    half_width, sag = hand.rng.uniform(120, 400), hand.rng.uniform(0.35, 1)
    stroke = hand.draw_sections(half_width * np.column_stack([x, sag * (1 - x**2)]))
    return LabelledFigure("rope", [stroke], {"start": (-half_width, 0), "end": (half_width, 0)})


def draw_arrow_strokes(hand, shaft, head_size):
    """Return `shaft` with an open or closed head of `head_size`, in one, two or three strokes."""
    tip, previous_point = (complex(*point) for point in shaft[[-1, -2]])
    barb_axis = head_size * (previous_point - tip) / abs(previous_point - tip)
    left, apex, right = (
        (z.real, z.imag) for z in (tip + barb_axis * (1 + 0.55j), tip, tip + barb_axis * (1 - 0.55j))
    )
    return [
        lambda: [hand.draw_sections(shaft), hand.draw_polyline(left, apex, right)],
        lambda: [hand.draw_sections(shaft), hand.draw_polyline(apex, left), hand.draw_polyline(apex, right)],
        lambda: [hand.draw_sections(shaft), hand.draw_polyline(apex, left, right, apex)],
        lambda: [hand.draw_sections(shaft, [apex, left], [left, apex], [apex, right])],
        lambda: [hand.draw_sections(shaft, [apex, left], [left, right], [right, apex])],
    ][hand.rng.integers(5)]()


def draw_force(hand):
    length = 70 * 9 ** hand.rng.random()
    strokes = draw_arrow_strokes(hand, np.array([(0, 0), (length, 0)]), hand.rng.uniform(16, 28))
    return LabelledFigure("force", strokes, {"tail": (0, 0), "tip": (length, 0)})


def draw_torque(hand):
    z = hand.rng.uniform(45, 110) * np.exp(1j * np.radians(np.linspace(0, hand.rng.uniform(110, 300), 40)))
    shaft = np.column_stack([z.real, z.imag])
    return LabelledFigure("torque", draw_arrow_strokes(hand, shaft, 20), {"tail": shaft[0], "tip": shaft[-1]})


def draw_load(hand):
    xs = np.arange(hand.rng.integers(3, 15)) * hand.rng.uniform(45, 80)
    arrows = [stroke for x in xs for stroke in draw_arrow_strokes(hand, np.array([(x, 0), (x, 75)]), 17)]
    return LabelledFigure(
        "load", [hand.draw_polyline((0, 0), (xs[-1], 0)), *arrows], {"start": (0, 75), "end": (xs[-1], 75)}
    )


def draw_slider_between_guides(hand):
    overhang = hand.rng.uniform(60, 250)
    guides = [hand.draw_polyline((-overhang, y), (120 + overhang, y)) for y in (-8, 78)]
    ports = {"corner_1": (0, 0), "guide_start": (-overhang, 35), "guide_end": (120 + overhang, 35)}
    return LabelledFigure("slider", [hand.draw_box(0, 0, 120, 70), *guides], ports)


def draw_slider_on_rod(hand):
    endpoints = (-hand.rng.uniform(50, 400), 30), (100 + hand.rng.uniform(50, 400), 30)
    ports = {"guide_start": endpoints[0], "guide_end": endpoints[1]}
    return LabelledFigure("slider", [hand.draw_box(0, 0, 100, 60), hand.draw_polyline(*endpoints)], ports)


FIGURE_GENERATORS = [
    *(draw_ground, draw_long_ground, draw_scribbled_ground, draw_corner_ground, draw_curved_ground),
    *(draw_bare_pivot, draw_pinned_pivot, draw_pivot_on_line, draw_roller_on_wheels, draw_roller_over_line),
    *(draw_rod, draw_link, draw_thin_beam, draw_multi_stroke_beam, draw_supported_beam, draw_cantilever),
    *(draw_block, draw_block_with_crossing_edges, draw_overtraced_block, draw_ball),
    *(
        draw_zigzag,
        draw_zigzag_with_separate_leads,
        draw_coil,
        draw_damper,
        draw_pulley_with_axle,
        draw_pulley_with_ropes,
        draw_slack_rope,
    ),
    *(draw_force, draw_torque, draw_load, draw_slider_between_guides, draw_slider_on_rod),
]


def compute_max_port_error(figure, ports):
    """Return the maximum distance from a true port of `figure` to its match in `ports`.

    Endpoints and corners match in any order.
    """

    def get_port_group(port):
        is_symmetric_end = port in ("start", "end") and figure.name not in ("damper", "cantilever")
        return "end" if is_symmetric_end else port.split("_")[0]

    return max(
        min(
            (
                np.hypot(*np.subtract(ports[detected_port], point))
                for detected_port in ports
                if get_port_group(detected_port) == get_port_group(port)
            ),
            default=np.inf,
        )
        for port, point in figure.ports.items()
    )


def draw_page(hand, symbol_count):
    """Return `symbol_count` well separated symbols of typical size, in rows."""
    generators = [
        draw_ground,
        draw_pinned_pivot,
        draw_zigzag,
        draw_block,
        draw_damper,
        draw_force,
        draw_ball,
        draw_pulley_with_ropes,
        draw_link,
        draw_torque,
    ]
    return [
        generators[k % len(generators)](hand).apply_transform(1400 * (k % 5) + 700j * (k // 5))
        for k in range(symbol_count)
    ]
