"""The analytic derivatives and the banded solver agree with finite differences and the dense solver."""

import numpy as np
import pytest
from pytest import approx

from sketch.physics.dynamics.band_matrix import BandStructure
from sketch.physics.dynamics.linear_solver import KktSystem, get_regularization
from sketch.physics.system.constraints import AxisRow, DistanceRow
from sketch.physics.system.row_batch import RowBatch
from sketch.physics.system.system import System
from tests.physics.scenes import build_chain

ATTACHMENTS = 0, 0.2 + 0.1j, 1, -0.3 + 0.4j


@pytest.mark.parametrize(
    "row",
    [
        AxisRow("slot", "joint", *ATTACHMENTS, axis=0.6 + 0.8j, axis_rotates=True),
        DistanceRow("spring", "spring", *ATTACHMENTS),
        DistanceRow(
            "span",
            "rope",
            *ATTACHMENTS,
            angle_coefficient_a=0.1,
            angle_coefficient_b=-0.3,
            length_coefficient=-1.0,
            radius_difference=0.2,
        ),
        DistanceRow(
            "rolling",
            "friction",
            *ATTACHMENTS,
            angle_coefficient_a=0.1,
            angle_coefficient_b=0.3,
            length_coefficient=0.0,
            heading_coefficient=-0.4,
        ),
    ],
    ids=lambda row: row.element_id,
)
def test_hessian_matches_finite_differences(row):
    batch, q = RowBatch([row], 9), np.array([0.1, 0.2, 0.3, 2.0, 1.0, -0.7, 0, 0, 0])
    finite_differences = [
        (batch.compute_derivatives(q + dq, q)[1] - batch.compute_derivatives(q - dq, q)[1])[0] / 2e-6
        for dq in 1e-6 * np.eye(9)
    ]
    assert batch.compute_hessian(q, np.array([3.0])) == approx(3 * np.array(finite_differences), abs=1e-7)


def test_banded_solution_matches_dense_solution():
    system, rng = System(build_chain(12)), np.random.default_rng(1)
    batch, q = system.build_batch(system.constraints.joint_rows), rng.normal(size=system.coordinate_count)
    jacobian, band = (
        batch.compute_derivatives(q, q)[1],
        BandStructure.from_sparsity(batch.sparsity, system.inertia.inverse_mass),
    )
    assert len(band.compute_diagonals(jacobian)) == 4
    target, massless_indices = rng.normal(size=len(jacobian)), np.zeros(0, int)
    dense_solution, banded_solution = (
        KktSystem(
            system,
            jacobian,
            jacobian,
            get_regularization(system.constraints.joint_rows),
            massless_indices,
            band=band_option,
        ).solve_system(q, target)
        for band_option in (None, band)
    )
    assert np.concatenate(banded_solution) == approx(np.concatenate(dense_solution))
