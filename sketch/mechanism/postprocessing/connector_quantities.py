"""The measurements of springs, dampers, ropes and belts in a physics snapshot."""

import cmath
import math

from recognizer.geometry.planar import (
    normalize_vector,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import Measurement
from sketch.mechanism.parts import Part
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.postprocessing.forces import denoise_scalar
from sketch.mechanism.postprocessing.quantities import ANGLE_LABELS, MOTION_EPSILON, Measurements
from sketch.physics import Snapshot


def measure_connector(
    compiled_model: CompiledModel, snapshot: Snapshot, part: Part, noise_floor_n: float
) -> Measurements:
    """Return the swing, the length or slack, and the tensions above `noise_floor_n` of `part`."""
    measurements = {}
    if part.id in compiled_model.initial_angles and isinstance(part, PosedPart):
        (start, end), (initial_start, initial_end) = (
            to_complex_list(part.points),
            to_complex_list(part.initial_points),
        )
        if part.wraps:  # the angle is that of the span between the last peg and the bob
            spans = rope_path.compute_spans(rope_path.compute_waypoints(part, compiled_model.mechanism))
            is_bob_at_start = compiled_model.connector_anchors[part.id][1].body is None
            start, end = spans[0 if is_bob_at_start else -1]
        swing_rad = math.remainder(
            compiled_model.initial_angles[part.id][1]
            - cmath.phase(normalize_vector(end - start) / normalize_vector(initial_end - initial_start)),
            math.tau,
        )
        measurements["swing_deg"] = Measurement(
            ANGLE_LABELS["swing_deg"], "°", math.degrees(denoise_scalar(swing_rad, MOTION_EPSILON))
        )
    if part.id in snapshot.springs:
        spring = snapshot.springs[part.id]
        measurements["extension_m"] = Measurement(
            "Extension", "m", denoise_scalar(spring.stretch_m, MOTION_EPSILON)
        )
        measurements["length_m"] = Measurement("Length", "m", spring.length_m)
        tensions_n = [spring.tension_n]
    else:
        free_spans = compiled_model.get_free_spans(part.id, snapshot)
        measurements["slack_m"] = Measurement(
            "Slack", "m", denoise_scalar(sum(span.slack_m for span in free_spans), MOTION_EPSILON)
        )
        tensions_n = _list_drawn_span_tensions(compiled_model, snapshot, part.id)
    return measurements if snapshot.fault else measurements | _measure_tensions(tensions_n, noise_floor_n)


def _list_drawn_span_tensions(compiled_model: CompiledModel, snapshot: Snapshot, rope_id: int) -> list[float]:
    """Return one tension for each free span of `rope_id` as drawn, whichever wheels it wraps now."""
    spans, wraps = snapshot.spans.get(rope_id), compiled_model.wraps[rope_id]
    if not spans:
        return []
    wheel_ids = [span.wrap and compiled_model.owner_part_ids[span.wrap.body] for span in spans]
    span_indices = [0]
    for wheel_id, _ in wraps:
        index = span_indices[-1]
        span_indices.append(wheel_ids.index(wheel_id, index) + 1 if wheel_id in wheel_ids[index:] else index)
    if wraps:
        start, end = compiled_model.connector_anchors[rope_id]
        span_indices = span_indices[start.body == wraps[0][0] : len(wraps) + (end.body != wraps[-1][0])]
    return [spans[index].tension_n for index in span_indices]


def measure_belt(snapshot: Snapshot, belt: Part, noise_floor_n: float) -> Measurements:
    """Return the speed of `belt` in `snapshot`, and its tensions above `noise_floor_n`."""
    spans = snapshot.spans[belt.id]
    wrap = next(span.wrap for span in spans if span.wrap)
    speed_m_s = denoise_scalar(abs(snapshot.motions[wrap.body].spin_rad_s) * wrap.radius_m, MOTION_EPSILON)
    tensions = _measure_tensions([span.tension_n for span in spans], noise_floor_n)
    return {"speed_m_s": Measurement("Speed", "m/s", speed_m_s), **tensions}


def measure_torsion_spring(torsion: physics.TorsionMeasurement, noise_floor_n: float) -> Measurements:
    """Return the twist of `torsion`, and its torque if above `noise_floor_n`."""
    return {
        "twist_deg": Measurement(
            "Twist", "°", math.degrees(denoise_scalar(torsion.twist_rad, MOTION_EPSILON))
        ),
        "torque_n_m": Measurement("Torque", "N·m", denoise_scalar(torsion.torque_n_m, noise_floor_n)),
    }


def _measure_tensions(tensions_n: list[float], noise_floor_n: float) -> Measurements:
    measurements = {}
    for span_number, tension_n in enumerate(tensions_n, 1):
        key, label = (
            ("tension_n", "Tension")
            if len(tensions_n) == 1
            else (f"tension_{span_number}_n", f"Tension {span_number}")
        )
        measurements[key] = Measurement(label, "N", denoise_scalar(tension_n, noise_floor_n))
    return measurements
