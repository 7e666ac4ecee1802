"""Finds the loads that hold a model in equilibrium in its initial configuration, by linear programming.

The variables are the forces of all rows. Joints carry any force, ropes and contacts only a positive one, and
friction stays within its cone, so the values of an unknown load that give equilibrium form an interval.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from scipy.optimize import linprog

from recognizer.graph import find_connected_components
from sketch.physics.model import Id, Model
from sketch.physics.results import LoadRange
from sketch.physics.stepping.transitions import compute_launch_velocities, compute_seated_positions
from sketch.physics.system.constraints import MAX_FRICTION, Array, ConstraintRow, UnilateralConstraint
from sketch.physics.system.system import System
from sketch.physics.validation import validate_model

MAX_IMBALANCE_RATIO = 0.005  # of the largest given load; a smaller net force is inaccuracy of the drawing
IMBALANCE_WEIGHT = 100.0  # the cost of a net force relative to that of a force in a guide
RANGE_TOLERANCE = 1e-7  # relative to the largest given load
_UNBOUNDED_STATUS = 3  # of `linprog`

type Interval = tuple[float, float]


def solve_unknown_loads(model: Model, groups: Sequence[Collection[Id]]) -> list[LoadRange | None]:
    """Return the factors on each of `groups` that hold `model` in equilibrium; None where there are none.

    A group holds the ids of `Force` and `Torque` elements that share one factor. A contact that slides
    initially keeps sliding, so the equilibrium is then motion at constant speed.
    """
    validate_model(model)
    system = System(model)
    with np.errstate(all="ignore"):
        q = compute_seated_positions(system)
        v = compute_launch_velocities(system, q)[0]
    closed_constraints = system.constraints.find_closed_constraints(q)
    load_rows = [
        [row for row in system.forces.batch.rows if row.kind == "applied" and row.element_id in group]
        for group in groups
    ]
    ranges: list[LoadRange | None] = [None] * len(groups)
    for bodies in _find_rigid_components(system, closed_constraints, load_rows):
        indices = [index for index, rows in enumerate(load_rows) if rows and rows[0].body_a in bodies]
        if not indices:
            continue
        constraints = [c for c in closed_constraints if c.gap.body_a in bodies or c.gap.body_b in bodies]
        program = EquilibriumProgram(system, q, v, bodies, constraints, [load_rows[i] for i in indices])
        for index, load_range in zip(indices, program.solve_ranges(), strict=False):
            ranges[index] = load_range
    return ranges


def _find_rigid_components(
    system: System, constraints: Sequence[UnilateralConstraint], load_rows: Sequence[Sequence[ConstraintRow]]
) -> list[list[int]]:
    """Return the sets of body indices that a joint, one of `constraints` or a shared unknown couples."""
    world = system.reference.index_by_id[None]
    rows = [*system.constraints.joint_rows, *(constraint.gap for constraint in constraints)]
    edges = [(row.body_a, row.body_b) for row in rows if world not in (row.body_a, row.body_b)]
    edges += [(group[0].body_a, row.body_a) for group in load_rows for row in group]
    return find_connected_components(range(world), edges)


class EquilibriumProgram:
    """The equilibrium of `bodies` at `q` and `v` as a linear program, in units of the largest given load.

    The variables are the unknown factors, then the forces of joints, gaps and slips, then the soft forces:
    the positive and negative parts of each guide's lateral force and of each net force.
    """

    def __init__(
        self,
        system: System,
        q: Array,
        v: Array,
        bodies: Sequence[int],
        constraints: Sequence[UnilateralConstraint],
        load_rows: Sequence[Sequence[ConstraintRow]],
    ) -> None:
        coordinates = [3 * body + axis for body in bodies for axis in range(3)]

        def compute_columns(rows: Sequence[ConstraintRow]) -> Array:
            jacobian = system.build_batch(rows).compute_derivatives(q, v)[1]
            return (jacobian / system.scales.coordinate_scale)[:, coordinates].T

        force_rows = system.forces.batch.rows
        value, jacobian, _ = system.forces.batch.compute_derivatives(q, v)
        loads = compute_columns(force_rows) * system.forces.compute_element_forces(0.0, value, jacobian @ v)
        is_in_group = np.array([[row in group for group in load_rows] for row in force_rows])
        given_loads = np.column_stack(
            (loads[:, ~is_in_group.any(axis=1)], system.inertia.weight[coordinates])
        )
        self._load_scale_n = float(np.abs(given_loads).max()) or 1.0
        self._target = -given_loads.sum(axis=1) / self._load_scale_n

        joint_rows: list[ConstraintRow] = []
        guide_rows: list[ConstraintRow] = []
        for row in system.constraints.joint_rows:
            is_lateral_guide = row.kind == "guide" and not row.angle_coefficient_a
            if row.body_a in bodies or row.body_b in bodies:
                (guide_rows if is_lateral_guide else joint_rows).append(row)
        self._constraints, self._unknown_count = constraints, len(load_rows)
        self._gap_start = self._unknown_count + len(joint_rows)
        slip_rows = [constraint.slip for constraint in constraints if constraint.slip]
        hard_rows = [*joint_rows, *(constraint.gap for constraint in constraints), *slip_rows]
        soft_columns = np.column_stack((compute_columns(guide_rows), np.eye(len(coordinates))))
        self._matrix = np.column_stack(
            (loads @ is_in_group, compute_columns(hard_rows), soft_columns, -soft_columns)
        )
        self._soft_start = self._unknown_count + len(hard_rows)
        soft_costs = [1.0] * len(guide_rows) + [IMBALANCE_WEIGHT] * len(coordinates)
        self._soft_cost = np.array([0.0] * self._soft_start + soft_costs * 2)
        self._bounds = np.array(
            [(-np.inf, np.inf)] * self._gap_start
            + [(0.0, np.inf)] * len(constraints)
            + [(-np.inf, np.inf)] * len(slip_rows)
            + [(0.0, np.inf)] * 2 * len(soft_costs)
        )
        slip_speeds = system.build_batch(slip_rows).compute_derivatives(q, v)[1] @ v
        is_sliding = np.abs(slip_speeds) > system.scales.velocity_tolerance_m_s
        self._cones = self._build_friction_cones(np.sign(slip_speeds) * is_sliding)

    def _build_friction_cones(self, slip_directions: Array) -> Array:
        """Return the rows A of the conditions A x ≤ 0 on the friction forces, two for each slip row."""
        cones = np.zeros((len(slip_directions), 2, len(self._bounds)))
        frictional = [(i, c) for i, c in enumerate(self._constraints, self._gap_start) if c.slip]
        for slip_index, (gap_column, constraint) in enumerate(frictional):
            cones[slip_index, :, self._gap_start + len(self._constraints) + slip_index] = 1, -1
            if direction := slip_directions[slip_index]:  # friction = −μ N × slip direction
                cones[slip_index, :, gap_column] = np.array((1, -1)) * constraint.friction * direction
            else:  # |friction| ≤ μ N
                cones[slip_index, :, gap_column] = -constraint.max_friction
        return cones.reshape(-1, len(self._bounds))

    def solve_ranges(self) -> list[LoadRange]:
        """Return the range of each unknown, or [] if there is no equilibrium.

        The `value` of each unknown is fixed before the next one's is chosen.
        """
        if (bounds := self._fix_soft_forces(self._bounds)) is None:
            return []
        intervals = [self._compute_interval(index, bounds) for index in range(self._unknown_count)]
        if self._unknown_count == 1:
            intervals = [self._limit_to_lift_off(intervals[0])]
        ranges = []
        for index, (minimum, maximum) in enumerate(intervals):
            value = _select_value(self._compute_interval(index, bounds) if index else (minimum, maximum))
            is_unique = math.isclose(minimum, maximum, rel_tol=RANGE_TOLERANCE, abs_tol=RANGE_TOLERANCE)
            minimum, maximum = (value, value) if is_unique else (minimum, maximum)
            is_limit = math.isfinite(value) and self._unknown_count == 1
            bounds[index] = value = value if math.isfinite(value) else 0.0
            scale = self._load_scale_n
            ranges.append(LoadRange(value * scale, minimum * scale, maximum * scale, is_unique or is_limit))
        return ranges

    def _minimize_cost(self, cost: Array, bounds: Array) -> tuple[Array | None, bool]:
        """Return the variables within `bounds` that minimize `cost`, if any, and whether it is unbounded."""
        result = linprog(
            cost,
            self._cones,
            np.zeros(len(self._cones)),
            self._matrix,
            self._target,
            bounds,
            options={"presolve": False},  # presolve cannot distinguish unbounded from infeasible
        )
        return result.x, result.status == _UNBOUNDED_STATUS

    def _fix_soft_forces(self, bounds: Array) -> Array | None:
        """Return `bounds` with the soft forces fixed at their least, or None if a net force remains."""
        forces, _ = self._minimize_cost(self._soft_cost, bounds)
        if forces is None or forces[self._soft_cost == IMBALANCE_WEIGHT].sum() > MAX_IMBALANCE_RATIO:
            return None
        bounds = bounds.copy()
        bounds[self._soft_start :] = forces[self._soft_start :, None]
        return bounds

    def _compute_interval(self, index: int, bounds: Array) -> Interval:
        """Return the least and greatest value of the variable `index` within `bounds`."""
        limits = []
        for sign in 1, -1:
            forces, is_unbounded = self._minimize_cost(sign * np.eye(1, len(bounds), index)[0], bounds)
            limit = -sign * math.inf if forces is None or is_unbounded else float(forces[index])
            limits.append(limit if abs(limit) > RANGE_TOLERANCE else 0.0)
        return limits[0], limits[1]

    def _limit_to_lift_off(self, interval: Interval) -> Interval:
        """Return `interval` limited to the loads at which a wheel leaves one of its two no-slip contacts.

        Unlimited friction could wedge a wheel against a step, but a contact that opens has no friction.
        """
        columns = [
            (column, constraint.gap)
            for column, constraint in enumerate(self._constraints, self._gap_start)
            if constraint.friction >= MAX_FRICTION
        ]
        contact_counts = Counter(chain.from_iterable({gap.body_a, gap.body_b} for _, gap in columns))
        lift_off_loads = []
        for column, gap in columns:
            if min(contact_counts[gap.body_a], contact_counts[gap.body_b]) < 2:
                continue
            bounds = self._bounds.copy()
            bounds[column] = 0.0
            if (fixed_bounds := self._fix_soft_forces(bounds)) is not None:
                minimum, maximum = self._compute_interval(0, fixed_bounds)
                lift_off_loads += [minimum] if maximum - minimum <= RANGE_TOLERANCE else []
        if len(lift_off_loads) > 1:
            return min(lift_off_loads), max(lift_off_loads)
        for load in lift_off_loads:
            return (interval[0], load) if load > 0 else (load, interval[1])
        return interval


def _select_value(interval: Interval) -> float:
    """Return the end of `interval` that is nearest to zero, or its maximum if it contains zero."""
    return interval[0] if interval[0] > 0 else interval[1]
