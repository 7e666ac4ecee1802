"""Queries of a solution report."""

import numpy as np
from pytest import approx

G = 9.81


def get_values(solution, field, key):
    return [row[key] for row in solution[field] if row.get(key) is not None]


def get_reactions(solution):
    """Return the (fx, fy) of each reaction, from left to right."""
    return [(row["fx_n"], row["fy_n"]) for row in sorted(solution["reactions"], key=lambda row: row["x_m"])]


def get_axial_forces(solution):
    return [*solution["tensions_n"], *get_values(solution, "members", "axial_n")]


def assert_contains(values, expected, tolerance=0.005):
    """Assert that one of `values` has the magnitude `expected`."""
    assert approx(expected, rel=tolerance) in [float(np.max(np.abs(value))) for value in values]


def assert_reactions(solution, *expected):
    scale = np.abs(expected).max()
    assert np.array(get_reactions(solution)) == approx(np.array(expected), abs=0.005 * scale)
