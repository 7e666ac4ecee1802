"""Measure energy conservation, compared with pymunk.

Usage: python -m benchmarks.accuracy.energy
"""

import time
from collections.abc import Iterator

import numpy as np
import pymunk

from sketch.lesson.file import read_lesson
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.physics import Model, Pin, Simulation
from sketch.resources import ASSET_DIRECTORY
from tests.physics.scenes import build_chain

FRAME_S = 1 / 60
FRAME_COUNT = 600
PYMUNK_SUBSTEPS = (1, 100)


def generate_scenes() -> Iterator[tuple[str, Model]]:
    for entry in sorted((ASSET_DIRECTORY / "lessons").iterdir(), key=lambda entry: entry.name):
        for page_number, page in enumerate(read_lesson(entry)[0].pages, 1):
            yield f"{entry.stem} {page_number}", CompiledModel(page.mechanism).model
    for length_m in (0.25, 0.1):  # the full page width, and the shortest drawable bars
        yield f"chain of 30 bars of {length_m} m", build_chain(30, length_m)


def run_simulation(model: Model) -> tuple[float, float]:
    """Return the milliseconds per frame, and the range of the total energy / the peak kinetic energy."""
    simulation = Simulation(model)
    energies, cpu_time_s = [simulation.measure().energy], 0.0
    for _ in range(FRAME_COUNT):
        start_s = time.process_time()
        simulation.advance(FRAME_S)
        cpu_time_s += time.process_time() - start_s
        energies.append(simulation.measure().energy)
    if simulation.fault:
        raise RuntimeError(simulation.fault.message)
    error = np.ptp([energy.total_j for energy in energies]) / max(
        1.0, *(energy.kinetic_j for energy in energies)
    )
    return 1e3 * cpu_time_s / FRAME_COUNT, error


def is_pymunk_compatible(model: Model) -> bool:
    """Return whether `model` has only pinned bodies with mass and inertia, which map directly to pymunk."""
    unsupported_types = {type(element).__name__ for element in model.elements} - {"Pin", "Launch"}
    return not unsupported_types and all(body.mass_kg and body.inertia_kg_m2 for body in model.bodies)


def build_pymunk_space(model: Model) -> pymunk.Space:
    space, motions = pymunk.Space(), Simulation(model).measure().motions
    space.gravity = (0, -model.gravity_m_s2)
    bodies = {None: space.static_body} | {b.id: pymunk.Body(b.mass_kg, b.inertia_kg_m2) for b in model.bodies}
    for body in model.bodies:
        pymunk_body, motion = bodies[body.id], motions[body.id]
        pymunk_body.position, pymunk_body.velocity, pymunk_body.angular_velocity = (
            body.centre,
            motion.velocity_m_s,
            motion.spin_rad_s,
        )
        space.add(pymunk_body)
    pins = [element for element in model.elements if isinstance(element, Pin)]
    space.add(*(pymunk.PivotJoint(bodies[pin.body], bodies[pin.on], pin.at) for pin in pins))
    return space


def run_pymunk(model: Model, substep_count: int) -> tuple[float, float]:
    space, cpu_time_s, energies = build_pymunk_space(model), 0.0, []
    for _ in range(FRAME_COUNT):
        kinetic_j = (
            sum(b.mass * b.velocity.length_squared + b.moment * b.angular_velocity**2 for b in space.bodies)
            / 2
        )
        energies.append(
            (kinetic_j, kinetic_j + sum(b.mass * model.gravity_m_s2 * b.position.y for b in space.bodies))
        )
        start_s = time.process_time()
        for _ in range(substep_count):
            space.step(FRAME_S / substep_count)
        cpu_time_s += time.process_time() - start_s
    kinetic_energies, total_energies = np.array(energies).T
    return 1e3 * cpu_time_s / FRAME_COUNT, np.ptp(total_energies) / kinetic_energies.max()


def main() -> None:
    Simulation(build_chain(1)).advance(FRAME_S)  # imports scipy
    print(f"CPU time per frame and energy error, over {FRAME_COUNT} frames at 60 Hz")
    print(f"{'scene':34}ours; pymunk at 60 Hz; pymunk at 6 kHz")
    for name, model in generate_scenes():
        pymunk_results = [
            run_pymunk(model, substep_count)
            for substep_count in PYMUNK_SUBSTEPS
            if is_pymunk_compatible(model)
        ]
        print(
            f"{name:34}"
            + "; ".join(
                f"{frame_ms:.3f} ms, {error:.0e}"
                for frame_ms, error in (run_simulation(model), *pymunk_results)
            )
        )


if __name__ == "__main__":
    main()
