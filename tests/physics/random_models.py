"""Seeded random models, including physically meaningless ones."""

import math
import random

from sketch.physics import (
    Anchor,
    Body,
    Contact,
    Force,
    Ground,
    Guide,
    Hold,
    Launch,
    Load,
    Model,
    Motor,
    Pin,
    Rope,
    Slider,
    Spring,
    Torque,
    Weld,
    Wrap,
)
from tests.physics.scenes import create_bar, create_box, create_disc

ENCLOSURE = Ground("room", ((-4, 6), (-4, -1), (-2, -2), (4, -2), (4, 6), (-4, 6)))


def generate_random_mechanism(seed):
    """Return randomly connected bodies.

    Points lie on a grid, so singularities and exact contacts are common.
    """
    rng = random.Random(seed)
    grid_points = rng.sample([(x / 2, y / 2) for x in range(-4, 5) for y in range(-3, 4)], 8)
    bodies = [_generate_body(rng, name, grid_points) for name in range(rng.randint(1, 4))]
    elements = [_generate_element(rng, name, bodies, grid_points) for name in range(rng.randint(0, 6))]
    friction, restitution = rng.choice([0, 0.3, 1.2, math.inf]), rng.choice([0, 0, 0.5, 1])
    contacts = [Contact(body.id, body.id, "room", friction, restitution) for body in bodies if body.shape]
    return Model(tuple(bodies), (ENCLOSURE, *elements, *contacts), rng.choice([9.81, 9.81, 9.81, 0]))


def _generate_body(rng, body_id, grid_points):
    mass, point = rng.choice([0.0, 0.2, 1.0, 1.0, 20.0]), grid_points[body_id]
    return rng.choice(
        [
            create_bar(body_id, point, grid_points[body_id + 1], mass),
            create_box(body_id, point, mass=mass),
            create_disc(body_id, point, 0.2, mass),
            Body(body_id, point, mass),
        ]
    )


def _generate_element(rng, element_id, bodies, grid_points):
    body = rng.choice(bodies)
    other = rng.choice([None, *(candidate.id for candidate in bodies if candidate is not body)])
    point = rng.choice([body.centre, grid_points[body.id], grid_points[body.id + 1]])
    anchors, axis = (Anchor(body.id, point), Anchor(other, grid_points[6])), rng.choice([0, math.pi / 2, 1.0])
    wheel = rng.choice(bodies)
    wraps = (Wrap(wheel.id, wheel.centre, 0.2, rng.random() < 0.5),)
    return rng.choice(
        [
            *[Pin(element_id, body.id, other, point)] * 4,
            Weld(element_id, body.id, other, point),
            Slider(element_id, body.id, other, point, axis, rng.random() < 0.5),
            Guide(element_id, body.id, rng.choice([None, axis])),
            Hold(element_id, body.id),
            Motor(element_id, body.id, other, 2.0),
            *[Spring(element_id, *anchors, rng.choice([0, 50, 500]), rng.choice([0, 2]))] * 3,
            Rope(element_id, *anchors, slack_m=rng.choice([0, 0.5])),
            Rope(
                element_id,
                *anchors,
                wraps if min(math.dist(wheel.centre, anchor.at) for anchor in anchors) > 0.2 else (),
            ),
            Force(element_id, body.id, point, (rng.choice([0, 10]), -10), rng.choice([0, 3])),
            Torque(element_id, body.id, point, 0.5),
            Load(element_id, body.id, grid_points[body.id], grid_points[body.id + 1], (0, -10)),
            Launch(element_id, body.id, point, (2, 1)),
        ]
    )


def generate_colliding_bodies(seed):
    """Return boxes, discs and bars in an enclosure, with a contact between every pair."""
    rng = random.Random(seed)
    bodies = []
    for body_id in range(rng.randint(2, 4)):
        x, y = rng.uniform(-0.5, 0.5), body_id - 1.0
        angle_rad = rng.choice([0, rng.uniform(0, 3)])
        half_extent = (0.45 * math.cos(angle_rad), 0.45 * math.sin(angle_rad))
        rod = create_bar(
            body_id,
            (x - half_extent[0], y - half_extent[1]),
            (x + half_extent[0], y + half_extent[1]),
            1.0,
            radius_m=rng.choice([0, 0.03]),
        )
        bodies.append(
            rng.choice(
                [
                    create_box(body_id, (x, y), 0.6, angle_rad=angle_rad),
                    create_disc(body_id, (x, y), 0.3, velocity_m_s=(-2, 0)),
                    rod,
                ]
            )
        )
    friction, restitution = rng.choice([0, 0.3, 0.8]), rng.choice([0, 0.5])
    pairs = [(body.id, other) for body in bodies for other in ("room", *range(body.id))]
    return Model(tuple(bodies), (ENCLOSURE, *(Contact(pair, *pair, friction, restitution) for pair in pairs)))
