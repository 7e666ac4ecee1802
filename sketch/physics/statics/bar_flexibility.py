"""The flexibility that massless, flexible bars add at the coordinates of the masses that they carry."""

import numpy as np

from sketch.physics.dynamics.decomposition import RANK_TOLERANCE, compute_null_space
from sketch.physics.model import Bar
from sketch.physics.postprocessing.bar_loads import assemble_strain_matrix, create_loaded_bars
from sketch.physics.statics.equilibrium import LocalPotential
from sketch.physics.system.constraints import Array, compute_body_frames

ANGLE_ROW_WEIGHT = 1e-3  # a bent bar is shown straight, so it keeps its pins and gives up its welded angles


def compute_bar_flexibility(equilibrium: LocalPotential, rigid_basis: Array) -> Array:
    """Return the columns B for which the flexible bars at `equilibrium` add B Bᵀ to the flexibility matrix.

    `rigid_basis` is the same for rigid bars. There are no columns if a flexible bar has mass.
    """
    system, layout, q = equilibrium.phase.system, equilibrium.phase.layout, equilibrium.q
    jacobian, bodies = equilibrium.jacobian, system.model.bodies
    indices = [i for i, body in enumerate(bodies) if isinstance(body.shape, Bar) and body.shape.is_flexible]
    if not indices or any(bodies[i].mass_kg or bodies[i].inertia_kg_m2 for i in indices):
        return rigid_basis[:, :0]
    zeros = np.zeros(len(q))
    frames = compute_body_frames(q, zeros, range(len(bodies) + 1))
    bars = create_loaded_bars(system, layout.batch.rows, frames, jacobian, zeros)
    strain_matrix = assemble_strain_matrix([bar for bar in bars if bar.bar.is_flexible], len(jacobian))
    spring_indices = np.flatnonzero(system.forces.stiffness)
    spring_rows, stiffness = (
        layout.force_slice.start + spring_indices,
        system.forces.stiffness[spring_indices],
    )
    rows = np.append(np.arange(layout.constraint_count), spring_rows)

    # The forces of the rigid mechanism, with a column for a unit load at each coordinate that has mass.
    loads = np.diag(1.0 * (system.inertia.mass > 0))
    displacements = rigid_basis @ (rigid_basis.T @ loads)
    net_loads = loads - equilibrium.stiffness_matrix @ displacements
    constraint_jacobian = jacobian[: layout.constraint_count]
    constraint_forces = np.linalg.lstsq(constraint_jacobian[:, :-3].T, -net_loads[:-3], rcond=RANK_TOLERANCE)[
        0
    ]
    forces = np.vstack((constraint_forces, -stiffness[:, None] * jacobian[spring_rows] @ displacements))

    # Self-stresses then minimize the complementary energy of the bars and of the springs' force changes.
    spring_strain = np.pad(np.diag(stiffness**-0.5), ((0, 0), (layout.constraint_count, 0)))
    strains = np.pad(strain_matrix[:, rows] @ forces, ((0, len(stiffness)), (0, 0)))
    self_strains = np.vstack((strain_matrix[:, rows], spring_strain)) @ compute_null_space(
        jacobian[rows, :-3].T
    )
    tolerance = RANK_TOLERANCE * np.abs(strain_matrix[:, rows]).max(initial=0.0)
    left, singular_values, _ = np.linalg.svd(self_strains, full_matrices=False)
    self_strain_basis = left[:, singular_values > tolerance]
    basis = (strains - self_strain_basis @ (self_strain_basis.T @ strains)).T

    # Move the massless bodies so that they stay nearest to their joints.
    is_angle_row = np.array(
        [bool(row.angle_coefficient_a) for row in layout.batch.rows[: layout.constraint_count]]
    )
    weighted_jacobian = constraint_jacobian * np.where(is_angle_row, ANGLE_ROW_WEIGHT, 1.0)[:, None]
    is_massless = system.inertia.is_massless
    basis[is_massless] = np.linalg.lstsq(weighted_jacobian[:, is_massless], -weighted_jacobian @ basis)[0]
    return basis
