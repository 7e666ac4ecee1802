"""The quantities of a frame that can be plotted."""

from collections.abc import Iterator

from sketch.mechanism.frame import Frame, Measurement

MECHANISM_ID = 0  # used as the part id of quantities of the whole mechanism

QuantityKey = tuple[int, str]  # (part id, key of one of its readings)


def iterate_readings(frame: Frame) -> Iterator[tuple[QuantityKey, Measurement]]:
    """Yield the key and reading of each part quantity in `frame`, then of the mechanism's energies."""
    for part_id, readings in frame.readings.items():
        for key, reading in readings.items():
            yield (part_id, key), reading
    energy = frame.energy
    yield (MECHANISM_ID, "kinetic_j"), Measurement("Kinetic energy", "J", energy.kinetic_j)
    yield (
        (MECHANISM_ID, "potential_j"),
        Measurement("Potential energy", "J", energy.gravity_j + energy.spring_j),
    )
    yield (MECHANISM_ID, "lost_j"), Measurement("Energy lost", "J", energy.lost_j)
