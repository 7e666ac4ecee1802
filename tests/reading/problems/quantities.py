"""Accessors for the quantities that textbook problems ask for."""

import math

GRAVITY_M_S2 = 9.81


def get_accelerations(analysis):
    return [math.hypot(*body.acceleration_m_s2) for body in analysis.release.bodies.values()]


def get_tensions(analysis):
    return [span.tension_n for span in analysis.tensions]


def get_frequencies(analysis):
    return [mode.frequency_rad_s for mode in analysis.modes]


def get_vertical_reactions(analysis):
    return [
        reaction.force_n[1]
        for reaction in sorted(analysis.reactions, key=lambda reaction: reaction.position[0])
    ]


def compute_length_m(mechanism, part):
    return math.dist(*part.points) / mechanism.units_per_m
