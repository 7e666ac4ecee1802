"""Every quantity of a motor-driven linkage over one turn of its crank, from the numeric solver."""

import cmath
import math
import time
from collections import defaultdict
from typing import NamedTuple

from sketch import physics
from sketch.explanation.free_bodies import BodyPartition
from sketch.explanation.linkages import find_transmissions, list_pins
from sketch.explanation.symbol_table import SymbolTable
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.postprocessing.frames import create_frame

STEP_DEG = 5
STEP_BUDGET_S, TIMEOUT_S = 2.0, 4.0  # of computation; the sweep ends at a step that exceeds either
MIN_SAMPLE_COUNT = 4
LINKAGE_OWNER = "linkage"


class SweptQuantity(NamedTuple):
    """The quantity `label` of the part called `owner`, in `unit`."""

    owner: str
    label: str
    unit: str


class CrankSweep(NamedTuple):
    """The `series` of each quantity at the crank's `angles_deg`, which are in order of time and unwrapped."""

    crank_title: str
    output_title: str  # of the follower, or of another moving body
    angles_deg: list[float]
    series: dict[SweptQuantity, list[float]]

    @property
    def is_complete(self) -> bool:
        """Whether the crank makes a whole turn."""
        return math.isclose(abs(self.angles_deg[-1] - self.angles_deg[0]), 360)


def sweep_crank(compiled_model: CompiledModel) -> CrankSweep | None:
    """Return the sweep of `compiled_model`, or None unless one motor drives a linkage from a fixed pivot."""
    model = compiled_model.model
    motors = [element for element in model.elements if isinstance(element, physics.Motor)]
    if len(motors) != 1 or not any(isinstance(body.shape, physics.Bar) for body in model.bodies):
        return None
    motor, simulation = motors[0], physics.Simulation(model)
    if not (motor.is_dof and motor.speed_rad_s) or (snapshot := simulation.measure()).fault:
        return None
    table = SymbolTable(compiled_model.mechanism)
    partition = BodyPartition(compiled_model, snapshot, [body.id for body in model.bodies], table, False)
    crank = partition.find_owner(motor.body, 0j)
    others = [body for body in partition.free_bodies if body is not crank and body.bodies]
    if not (crank and crank.is_pivoted and others):
        return None
    ends = [complex(*crank.bar.start), complex(*crank.bar.end)] if crank.bar else []
    arms = [point - crank.origin for point in list_pins(partition, crank) or ends]
    transmissions = list(find_transmissions(partition))
    sign, start_deg = (
        math.copysign(1, motor.speed_rad_s),
        math.degrees(cmath.phase(max(arms, key=abs, default=1))) % 360,
    )
    first_index = math.floor(sign * start_deg / STEP_DEG + 0.1) + 1
    targets = [sign * STEP_DEG * (first_index + index) for index in range(360 // STEP_DEG)]
    targets = [angle for angle in targets if abs(angle - start_deg) < 360 - STEP_DEG / 10]
    deadline = time.thread_time() + TIMEOUT_S
    angles_deg, series = list[float](), defaultdict[SweptQuantity, list[float]](list)
    for angle_deg in (start_deg, *targets, start_deg + 360 * sign):
        duration_s = math.radians(angle_deg - start_deg) / motor.speed_rad_s - simulation.time_s
        if duration_s > 0 and simulation.advance(duration_s, STEP_BUDGET_S) < 0.999 * duration_s:
            break
        if time.thread_time() > deadline or (snapshot := simulation.measure()).fault:
            break
        angles_deg.append(angle_deg)
        for number, transmission in enumerate(transmissions, 1):
            label = "Transmission angle" + f" {number}" * (len(transmissions) > 1)
            series[SweptQuantity(LINKAGE_OWNER, label, "°")].append(
                math.degrees(transmission.compute_angle_rad(snapshot))
            )
        for part_id, readings in create_frame(compiled_model, snapshot).readings.items():
            for label, unit, value in readings.values():
                series[SweptQuantity(table.titles[part_id].text, label, unit)].append(value)
    if len(angles_deg) < MIN_SAMPLE_COUNT:
        return None
    output = max(others, key=lambda body: body.is_pivoted or not body.bar)
    complete_series = {key: values for key, values in series.items() if len(values) == len(angles_deg)}
    return CrankSweep(crank.title, partition.get_title(output.bodies[0].id), angles_deg, complete_series)
