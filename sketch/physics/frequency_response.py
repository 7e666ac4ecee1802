"""The steady response of small vibrations to a harmonic load: (K − ω² M + i ω C) X = F."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketch.physics.model import Contact, Force, Model, Motor, Torque
from sketch.physics.statics.equilibrium import find_equilibrium
from sketch.physics.stepping.transitions import compute_seated_positions
from sketch.physics.system.constraints import Array
from sketch.physics.system.system import System, UnsolvableError

SINGULARITY_TOLERANCE = 1e-4  # relative to the inertial term


@dataclass(frozen=True, eq=False)
class HarmonicSystem:
    """A model linearized about its equilibrium, with its one harmonic `load`."""

    load: Force | Torque
    mass_matrix: Array
    damping_matrix: Array
    stiffness_matrix: Array
    load_direction: Array  # the displacement along `load`, for a unit of each coordinate
    load_amplitude: float  # in N, or N·m for a torque
    basis: Array  # the x, y and θ of every body, for a unit of each coordinate

    def has_natural_frequencies(self, frequencies_rad_s: Sequence[float]) -> bool:
        """Return whether K − ω² M is singular at each of `frequencies_rad_s`."""
        if not self.stiffness_matrix.size:
            return False
        return all(
            np.abs(np.linalg.eigvalsh(self.stiffness_matrix - omega**2 * self.mass_matrix)).min()
            <= SINGULARITY_TOLERANCE * omega**2 * self.mass_matrix.max()
            for omega in frequencies_rad_s
        )

    def compute_coordinates(self, frequencies_rad_s: Array) -> np.ndarray:
        """Return the complex amplitude of each coordinate, with a row for each of `frequencies_rad_s`."""
        omega = frequencies_rad_s[:, None, None]
        impedance = self.stiffness_matrix - omega**2 * self.mass_matrix + 1j * omega * self.damping_matrix
        return self.load_amplitude * (np.linalg.pinv(impedance) @ self.load_direction)

    def compute_response(self, frequencies_rad_s: Array) -> np.ndarray:
        """Return the complex amplitude along `load` at each of `frequencies_rad_s`, in m or rad."""
        return self.compute_coordinates(frequencies_rad_s) @ self.load_direction


def linearize_forced_model(model: Model) -> HarmonicSystem | None:
    """Return `model` linearized, or None unless it has one harmonic load and a stable, frictionless rest."""
    loads = [e for e in model.elements if isinstance(e, Force | Torque) and e.frequency_rad_s]
    is_nonlinear = any(
        isinstance(e, Motor) or (isinstance(e, Contact) and (e.friction or e.static_friction or e.is_rolling))
        for e in model.elements
    )
    if len(loads) != 1 or is_nonlinear:
        return None
    system = System(model)
    try:
        with np.errstate(all="ignore"):
            potential = find_equilibrium(system, compute_seated_positions(system)).equilibrium
    except UnsolvableError:
        return None
    if potential is None or not potential.is_stable or not system.forces.has_harmonic_forcing:
        return None
    basis = potential.directions
    element_rows = potential.jacobian[potential.phase.layout.force_slice] @ basis
    amplitudes = system.forces.compute_forcing_rates(0.0) / loads[0].frequency_rad_s
    load_amplitude = float(np.linalg.norm(amplitudes))
    return HarmonicSystem(
        loads[0],
        basis.T @ (system.inertia.mass[:, None] * basis),
        element_rows.T @ (system.forces.damping[:, None] * element_rows),
        np.diag(potential.stiffness),
        amplitudes @ element_rows / load_amplitude,
        load_amplitude,
        basis,
    )
