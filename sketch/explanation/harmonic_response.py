"""The numeric solver's steady response to a harmonic load or a shaken base, for checks and for charts."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sketch import physics
from sketch.physics import Id
from sketch.physics.frequency_response import HarmonicSystem, linearize_forced_model

type Excitation = physics.Force | physics.Torque | physics.Motor

CRANK_STIFFNESS_RATIO = 1e3  # of the spring that holds a shaker's crank, to the torque of the total weight


def list_excitations(model: physics.Model) -> list[Excitation]:
    """Return the harmonic loads of `model`, and the motors of its shakers."""
    return [
        element
        for element in model.elements
        if (isinstance(element, physics.Force | physics.Torque) and element.frequency_rad_s)
        or (isinstance(element, physics.Motor) and not element.is_dof)
    ]


def find_yoke(model: physics.Model, motor: physics.Motor) -> tuple[physics.Slider, complex]:
    """Return the slider through which the shaker `motor` moves its base, and the base's peak displacement."""
    slider = next(e for e in model.elements if isinstance(e, physics.Slider) and e.body == motor.body)
    crank = next(body for body in model.bodies if body.id == motor.body)
    return slider, 1j * (complex(*slider.at) - complex(*crank.centre))


@dataclass(frozen=True, eq=False)
class HarmonicResponse:
    """The linear `system` of the bodies `body_ids` under `excitation`."""

    excitation: Excitation
    system: HarmonicSystem
    body_ids: tuple[Id, ...]

    @staticmethod
    def from_model(model: physics.Model) -> HarmonicResponse | None:
        """Return the response of `model`, or None unless it has one excitation and a frictionless rest."""
        if len(excitations := list_excitations(model)) != 1:
            return None
        if isinstance(motor := excitations[0], physics.Motor):
            # A torque drives the crank against a spring, and the response is scaled to one radian of it.
            slider, stroke = find_yoke(model, motor)
            weight_n = physics.EARTH_GRAVITY_M_S2 * sum(body.mass_kg for body in model.bodies)
            stiffness = CRANK_STIFFNESS_RATIO * weight_n * abs(stroke)
            drive = (
                physics.TorsionSpring(motor.id, motor.body, None, slider.at, stiffness),
                physics.Torque(motor.id, motor.body, slider.at, stiffness, motor.speed_rad_s),
            )
            model = replace(model, elements=(*(e for e in model.elements if e is not motor), *drive))
        if not (system := linearize_forced_model(model)):
            return None
        return HarmonicResponse(excitations[0], system, tuple(body.id for body in model.bodies))

    @property
    def frequency_rad_s(self) -> float:
        """The frequency of the excitation."""
        return self.system.load.frequency_rad_s

    def compute_motions(self, frequencies_rad_s: NDArray[np.float64]) -> dict[Id, NDArray[np.complex128]]:
        """Return each body's phasors of x, y and rotation, with a row for each of `frequencies_rad_s`.

        The real part is in phase with the excitation.
        """
        system = self.system
        coordinates = system.compute_coordinates(frequencies_rad_s)
        phasors = (coordinates @ system.basis.T).reshape(len(frequencies_rad_s), -1, 3)
        if isinstance(self.excitation, physics.Motor):
            rotations = phasors[:, self.body_ids.index(self.excitation.body), 2]
            phasors = phasors / np.where(rotations == 0, 1, rotations)[:, None, None]
        return {body_id: phasors[:, index] for index, body_id in enumerate(self.body_ids)}


def compute_damping_ratio(model: physics.Model, mode: physics.Mode) -> float | None:
    """Return the solver's damping ratio of `mode` of `model`, or None if `model` has no linear form."""
    if not list_excitations(model):
        body = max(model.bodies, key=lambda body: body.mass_kg)
        probe = physics.Force("probe", body.id, body.centre, (1.0, 0.0), mode.frequency_rad_s)
        model = replace(model, elements=(*model.elements, probe))
    if not (response := HarmonicResponse.from_model(model)):
        return None
    system = response.system
    shape = np.array([mode.shape.get(body_id, (0.0, 0.0, 0.0)) for body_id in response.body_ids]).ravel()
    vector = np.linalg.lstsq(system.basis[: len(shape)], shape)[0]
    damping, mass = (vector @ matrix @ vector for matrix in (system.damping_matrix, system.mass_matrix))
    return float(damping / (2 * mode.frequency_rad_s * mass))
