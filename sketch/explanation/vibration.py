"""The choice of the mechanisms whose vibration is derived, and of the method for each."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sketch import physics
from sketch.explanation.context import Context
from sketch.explanation.expressions import DerivationError
from sketch.explanation.flexible_modes import derive_flexible_modes
from sketch.explanation.forced_response import derive_forced_response
from sketch.explanation.harmonic_response import list_excitations
from sketch.explanation.linearization import linearize_loads
from sketch.explanation.modes import derive_modes
from sketch.explanation.motion_equations import create_motion_steps
from sketch.explanation.working import MIN_VALUE, MISMATCH_MESSAGE, DraftStep, Working
from sketch.physics import Id

MAX_SAG_ERROR = 0.01  # relative, in a frequency
MAX_SAG_RAD = 0.15  # a lever that turns less than this to reach equilibrium is linearized as it is drawn


def derive_vibrations(context: Context, working: Working) -> None:
    """Add to `working` the modes of each mechanism that is elastic, or swings from one support."""
    if not context.modes:
        return
    release, equilibrium = context.release, context.modes[0].equilibrium
    for body_ids in context.group_bodies(equilibrium):
        modes = [
            mode
            for mode in context.modes
            if any(abs(value) > MIN_VALUE for key in body_ids for value in mode.shape.get(key, ()))
        ]
        forces = [f for f in release.forces if f.body in body_ids and f.kind not in ("weight", "guide")]
        kinds, supports = {f.kind for f in forces}, {f.element_id for f in forces if f.source_body is None}
        shapes = [body.shape for body in context.model.bodies if body.id in body_ids]
        derive = partial(_derive_rigid_vibration, context, body_ids, modes)
        if not modes:
            continue
        if any(isinstance(shape, physics.Bar) and shape.is_flexible for shape in shapes):
            derive_flexible = partial(derive_flexible_modes, context, body_ids, modes)
            if context.derive_subject(derive_flexible, working, "" if "spring" in kinds else "Vibration"):
                continue
        if "spring" in kinds:
            sag_rad = max(abs(equilibrium.poses[key].angle_rad) for key in body_ids)
            derive_as_drawn = partial(_derive_without_sag, context, body_ids, modes, sag_rad)
            if not (
                MIN_VALUE < sag_rad < MAX_SAG_RAD
                and (
                    context.derive_subject(partial(derive, release), working)
                    or context.derive_subject(derive_as_drawn, working)
                )
            ):
                context.derive_subject(partial(derive, equilibrium), working, "Vibration")
        elif len(supports) == 1 and not kinds & {"applied", "motor"}:
            context.derive_subject(partial(derive, equilibrium), working)


def _derive_without_sag(
    context: Context, body_ids: Sequence[Id], modes: Sequence[physics.Mode], sag_rad: float, working: Working
) -> None:
    """Add the vibration about the drawn pose to `working`, checked against the solver without gravity."""
    weightless_modes = physics.analyse(replace(context.model, gravity_m_s2=0.0)).modes
    if len(weightless_modes) != len(modes) or list_excitations(context.model):
        raise DerivationError(MISMATCH_MESSAGE)
    error = max(
        abs(a.frequency_rad_s / b.frequency_rad_s - 1) for a, b in zip(weightless_modes, modes, strict=True)
    )
    if error > MAX_SAG_ERROR:
        raise DerivationError(MISMATCH_MESSAGE)
    sentence = (
        f"Take the position as drawn for equilibrium. This neglects a sag of {math.degrees(sag_rad):.2g}°, "
        f"which changes the frequency by {100 * error:.1g}%."
    )
    working.steps.append(DraftStep("Small sag", sentence))
    _derive_rigid_vibration(context, body_ids, weightless_modes, context.release, working)


def _derive_rigid_vibration(
    context: Context,
    body_ids: Sequence[Id],
    modes: Sequence[physics.Mode],
    snapshot: physics.Snapshot,
    working: Working,
) -> None:
    system = linearize_loads(context.create_loads(body_ids, snapshot), working)
    working.steps += create_motion_steps(system)
    single_mode = derive_modes(system, modes, working)
    if system.forcing:
        derive = partial(derive_forced_response, system, system.forcing, single_mode)
        context.derive_subject(derive, working, "Steady response")
