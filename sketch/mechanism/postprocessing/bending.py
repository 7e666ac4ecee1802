"""Shear, moment and deflection along bars in bending."""

from collections.abc import Mapping

from recognizer.geometry.planar import to_point
from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import Diagram
from sketch.mechanism.postprocessing.forces import RELATIVE_NOISE, compute_noise_floor_n, denoise_scalar


def compute_bending_diagrams(
    compiled_model: CompiledModel, diagrams: Mapping[physics.Id, physics.Diagram], snapshot: physics.Snapshot
) -> dict[int, Diagram]:
    """Return the denoised `diagrams` that have a nonzero moment, by part id, positioned as in `snapshot`."""
    diagrams_by_part, noise_floor_n = {}, 100 * compute_noise_floor_n(snapshot)
    for body_id, diagram in diagrams.items():
        bar = compiled_model.bodies[body_id].shape
        axial, shear, moment = (
            tuple(denoise_scalar(value, noise_floor_n) for value in values)
            for values in (diagram.axial_n, diagram.shear_n, diagram.moment_n_m)
        )
        if isinstance(bar, physics.Bar) and any(moment):
            noise_floor_m = 100 * RELATIVE_NOISE * max(map(abs, diagram.deflection_m))
            deflection = tuple(denoise_scalar(value, noise_floor_m) for value in diagram.deflection_m)
            start, end = (
                to_point(compiled_model.scale.to_page(snapshot.poses[body_id].transform_point(endpoint)))
                for endpoint in (bar.start, bar.end)
            )
            diagrams_by_part[compiled_model.owner_part_ids[body_id]] = Diagram(
                start, end, diagram.station_m, axial, shear, moment, deflection
            )
    return diagrams_by_part
