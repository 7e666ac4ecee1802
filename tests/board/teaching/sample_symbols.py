"""Strokes of symbols that are not built in."""

from tests.simulated_hand import SimulatedHand


def draw_coil_box(seed=0, x=150, y=450):
    """Return a custom spring symbol, 660 units long from (`x`, `y`): two leads and a box with a diagonal."""
    hand = SimulatedHand(seed)
    return (
        hand.draw_polyline((x, y), (x + 180, y)),
        hand.draw_box(x + 180, y - 60, x + 480, y + 60),
        hand.draw_polyline((x + 180, y + 60), (x + 480, y - 60)),
        hand.draw_polyline((x + 480, y), (x + 660, y)),
    )


def draw_star(seed=0):
    return (
        SimulatedHand(seed).draw_polyline(
            (400, 250), (520, 620), (210, 390), (590, 390), (280, 620), (400, 250)
        ),
    )


def draw_l_shape(seed=0):
    return (SimulatedHand(seed).draw_polyline((300, 250), (300, 600), (600, 600)),)
