"""The diagonal mass matrix and the weight of a model."""

import numpy as np

from sketch.physics.model import Model


class Inertia:
    """The mass properties of `model`, as arrays with one entry for each coordinate, including the world's."""

    def __init__(self, model: Model) -> None:
        body_masses = [(body.mass_kg, body.mass_kg, body.inertia_kg_m2) for body in model.bodies]
        self.mass = np.array([*body_masses, (0, 0, 0)], float).ravel()  # kg, or kg m² for an angle
        self.inverse_mass = np.divide(1, self.mass, out=np.zeros(len(self.mass)), where=self.mass > 0)
        self.is_massless = self.mass == 0
        self.is_massless[-3:] = False  # the world is fixed
        self.weight = np.zeros(len(self.mass))  # the generalized force of gravity, in newtons
        self.weight[1::3] = -model.gravity_m_s2 * self.mass[1::3]
