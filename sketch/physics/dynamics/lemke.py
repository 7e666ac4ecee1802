"""Lemke's algorithm with Coulomb friction, for contact problems on which the active-set search cycles."""

import numpy as np

from sketch.physics.system.constraints import Array

MAX_PIVOTS_PER_UNKNOWN = 10
MIN_PIVOT = 1e-11
REGULARIZATION = 1e-9  # relative; removes the degeneracy of redundant contacts
TIE_BREAK_PERTURBATION = 1e-10


def solve_lcp(matrix: Array, offset: Array) -> Array | None:
    """Return z ≥ 0 such that w = `matrix` z + `offset` ≥ 0 and z·w = 0, or None if Lemke's algorithm fails.

    >>> solve_lcp(np.array([[2.0, 1.0], [1.0, 2.0]]), np.array([-2.0, 1.0])).tolist()
    [1.0, 0.0]
    """
    unknown_count = len(offset)
    if offset.min() >= 0:
        return np.zeros(unknown_count)
    # The columns are w, z, the artificial variable z₀ and the right-hand side.
    tableau = np.column_stack((np.eye(unknown_count), -matrix, -np.ones(unknown_count), offset))
    basis, entering_index, row = np.arange(unknown_count), 2 * unknown_count, int(offset.argmin())
    for _ in range(MAX_PIVOTS_PER_UNKNOWN * unknown_count):
        pivot = tableau[row] / tableau[row, entering_index]
        tableau -= np.outer(tableau[:, entering_index], pivot)
        tableau[row] = pivot
        leaving_index, basis[row] = int(basis[row]), entering_index
        if leaving_index == 2 * unknown_count:
            values = np.zeros(2 * unknown_count)
            values[basis] = tableau[:, -1]
            return values[unknown_count:]
        entering_index = (leaving_index + unknown_count) % (2 * unknown_count)
        blocking_rows = np.flatnonzero(tableau[:, entering_index] > MIN_PIVOT)
        if not len(blocking_rows):
            break
        row = int(
            blocking_rows[(tableau[blocking_rows, -1] / tableau[blocking_rows, entering_index]).argmin()]
        )
    return None


def solve_contact_states(
    delassus_matrix: Array, free_motion: Array, friction: Array, slip_directions: Array
) -> tuple[int | None, ...] | None:
    """Return the state of each contact (None if open, else its slip direction), or None on failure.

    A slip direction of 0 means sticking. The motions of all gaps, then all slips, are
    `delassus_matrix` @ forces + `free_motion`. A contact with a nonzero entry in `slip_directions` is
    already sliding in that direction.
    """
    # 0 ≤ N ⊥ gap ≥ 0        0 ≤ F± ⊥ speed ± slip ≥ 0        0 ≤ speed ⊥ μN − F₊ − F₋ ≥ 0
    contact_count = len(slip_directions)
    stick_candidates = np.flatnonzero((slip_directions == 0) & (friction > 0))
    identity = np.eye(2 * contact_count)
    motion_map = np.vstack(
        (
            identity[:contact_count],
            identity[contact_count + stick_candidates],
            -identity[contact_count + stick_candidates],
        )
    )
    force_map = motion_map.copy()
    force_map[:contact_count] -= (slip_directions * friction)[:, None] * identity[contact_count:]
    scale = float(np.median(np.abs(delassus_matrix.diagonal()))) or 1.0
    coupling_matrix = motion_map @ delassus_matrix @ force_map.T / scale
    coupling_matrix += np.diag(REGULARIZATION * (1 + np.abs(coupling_matrix.diagonal())))
    slip_speed_columns = np.vstack(
        (
            np.zeros((contact_count, len(stick_candidates))),
            np.eye(len(stick_candidates)),
            np.eye(len(stick_candidates)),
        )
    )
    cone = -slip_speed_columns.T
    cone[range(len(stick_candidates)), stick_candidates] = friction[stick_candidates]
    matrix = np.block([[coupling_matrix, slip_speed_columns], [cone, np.zeros((len(stick_candidates),) * 2)]])
    offset = np.append(motion_map @ free_motion / np.abs(free_motion).max(), np.zeros(len(stick_candidates)))
    solution = solve_lcp(
        matrix, offset + TIE_BREAK_PERTURBATION * (1.5 + np.sin(np.arange(len(offset)) ** 2))
    )
    if solution is None:
        return None
    forward_friction, backward_friction, slip_speed = solution[contact_count:].reshape(3, -1)
    slip_directions = slip_directions.copy()
    slip_directions[stick_candidates] = np.sign(backward_friction - forward_friction) * (slip_speed > 0)
    return tuple(
        int(slip_direction) if normal_force > 0 else None
        for slip_direction, normal_force in zip(slip_directions, solution, strict=False)
    )
