"""Tests of the steady response to a harmonic load, against closed-form solutions."""

import numpy as np
import pytest

from sketch.physics import Anchor, Body, Force, Guide, Model, Spring
from sketch.physics.frequency_response import linearize_forced_model

FREQUENCIES_RAD_S = np.array([0.0, 3.0, 7.0, 25.0])
MASS = (Body(1, (1, 0), 2.0, 0.1),)
OSCILLATOR = (Guide(1, 1, 0.0), Spring(2, Anchor(None, (0, 0)), Anchor(1, (1, 0)), 200.0, 6.0))
LOAD = Force(3, 1, (1, 0), (-5.0, 0.0), 4.0)


def test_damped_oscillator_matches_its_receptance():
    system = linearize_forced_model(Model(MASS, (*OSCILLATOR, LOAD)))
    expected = 5 / (200 - 2 * FREQUENCIES_RAD_S**2 + 6j * FREQUENCIES_RAD_S)
    assert system.compute_response(FREQUENCIES_RAD_S) == pytest.approx(expected)
    assert system.has_natural_frequencies([10.0])
    assert not system.has_natural_frequencies([10.0, 11.0])


def test_tuned_absorber_stops_the_loaded_mass():
    absorber = (Guide(4, 4, 0.0), Spring(5, Anchor(1, (1, 0)), Anchor(4, (2, 0)), 24.5))
    system = linearize_forced_model(Model((*MASS, Body(4, (2, 0), 0.5, 0.1)), (*OSCILLATOR, *absorber, LOAD)))
    assert system.compute_response(np.array([0.0, 7.0])) == pytest.approx([5 / 200, 0], abs=1e-9)


def test_a_model_without_a_harmonic_load_has_no_response():
    assert linearize_forced_model(Model(MASS, OSCILLATOR)) is None
