"""Seeded mechanisms that are many-bodied or stiff, for the API and command benchmarks."""

import math
from dataclasses import replace

import numpy as np

from sketch.mechanism.parts import Mechanism
from tests.mechanism.mechanism_builder import MechanismBuilder

BALL_SPACING = 110


def build_balls(scale: int, seed: int, bounce: float) -> Mechanism:
    """Return `10 * scale` moving balls in a closed box, at the same density for every `scale`."""
    builder, rng, ball_count = MechanismBuilder(), np.random.default_rng(seed), 10 * scale
    column_count = math.ceil(math.sqrt(1.8 * ball_count))
    size = BALL_SPACING * complex(column_count + 1, math.ceil(ball_count / column_count) + 1)
    builder.add_part("ground", 0j, 1j * size.imag, size, size.real + 0j, 0j)
    for index in range(ball_count):
        centre = BALL_SPACING * complex(1 + index % column_count, 1 + index // column_count)
        vx_m_s, vy_m_s = rng.normal(0, 2, 2).tolist()
        builder.add_part("ball", centre, radius=22, bounce=bounce, vx_m_s=vx_m_s, vy_m_s=vy_m_s)
    return builder.mechanism


def build_gas(scale: int, seed: int) -> Mechanism:
    """Return elastic balls without gravity."""
    return replace(build_balls(scale, seed, bounce=1.0), gravity=False)


def build_heap(scale: int, seed: int) -> Mechanism:
    """Return inelastic balls that fall into a heap."""
    return build_balls(scale, seed, bounce=0.0)


def build_loose_rods(scale: int, seed: int) -> Mechanism:
    """Return `20 * scale` unjoined rods, close enough to collide."""
    builder, length = MechanismBuilder(), np.random.default_rng(seed).uniform(18, 22)
    for index in range(20 * scale):
        start = complex(38 * (index % 50), 25 * (index // 50))
        builder.add_part("rod", start, start + length)
    return builder.mechanism


def build_hanging_mass(seed: int, **spring_settings: float) -> Mechanism:
    builder, mass_kg = MechanismBuilder(), np.random.default_rng(seed).uniform(1, 2)
    block = builder.add_hanging_block(900 + 500j, mass_kg=mass_kg)
    ceiling = builder.add_ceiling(900 + 200j)
    builder.add_connector("spring", 900 + 200j, 900 + 500j, ceiling, block, **spring_settings)
    return builder.mechanism


def build_stiff_spring(scale: int, seed: int) -> Mechanism:
    return build_hanging_mass(seed, stiffness_n_m=1e8 * scale)


def build_stiff_damper(scale: int, seed: int) -> Mechanism:
    return build_hanging_mass(seed, damping_n_s_m=1e5 * scale)
