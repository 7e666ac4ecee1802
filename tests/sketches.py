"""Seeded drawings of whole mechanisms, as one list of strokes for each Done."""

from tests.simulated_hand import SimulatedHand


def draw_spring_mass(seed=1, x=900):
    """Return a block on a spring from a ceiling, with its centre at (`x`, 530)."""
    hand = SimulatedHand(seed)
    ceiling = [hand.draw_polyline((x - 200, 200), (x + 200, 200))]
    ceiling += [hand.draw_polyline((left, 200), (left + 30, 165)) for left in range(x - 180, x + 190, 60)]
    zigzag = [(x + (-1) ** k * 28, 255 + k * 22) for k in range(8)]
    spring = hand.draw_polyline((x, 200), (x, 240), *zigzag, (x, 425), (x, 470))
    return [ceiling, [spring], [hand.draw_box(x - 70, 470, x + 70, 590)]]


def draw_pendulum(seed=1):
    """Return a 2 m pendulum pinned at (900, 250), with its bob at (1140, 570)."""
    hand = SimulatedHand(seed)
    pivot = [hand.draw_polyline((900, 250), (855, 175), (945, 175), (900, 250))]
    return [pivot, [hand.draw_polyline((900, 250), (1119, 542))], [hand.draw_arc((1140, 570), 35)]]


def draw_loaded_beam(seed=1):
    """Return a beam on supports at x = 600 and 1200, with 10 N at a quarter of the span."""
    hand = SimulatedHand(seed)
    supports = [hand.draw_polyline((x, 440), (x - 40, 510), (x + 40, 510), (x, 440)) for x in (600, 1200)]
    arrow = [
        hand.draw_polyline((750, 220), (750, 400)),
        hand.draw_polyline((728, 365), (750, 400), (772, 365)),
    ]
    return [[hand.draw_box(540, 400, 1260, 440), *supports], arrow]
