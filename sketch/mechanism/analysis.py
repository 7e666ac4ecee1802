"""Static and modal analysis of a mechanism, without time integration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sketch import physics
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.frame import (
    ContactState,
    Diagnostic,
    Diagram,
    Frame,
    PinForce,
    PointForce,
    Tension,
    UnknownLoad,
)
from sketch.mechanism.kinds.beam import BENDING_STIFFNESS
from sketch.mechanism.parts import Mechanism
from sketch.mechanism.postprocessing.bending import compute_bending_diagrams
from sketch.mechanism.postprocessing.diagnostics import find_loaded_guides, find_near_misses
from sketch.mechanism.postprocessing.frames import convert_diagnostic, create_frame
from sketch.mechanism.postprocessing.joint_forces import compute_pin_forces, compute_sliding_contacts
from sketch.mechanism.postprocessing.modes import Mode, convert_mode
from sketch.mechanism.postprocessing.quantities import MOTION_EPSILON
from sketch.mechanism.units import format_value

INDETERMINATE_NOTE = (
    "Statics alone does not fix these forces: they rest on how stiff the members are, "
    "which is taken to be the same for all unless it is set."
)


@dataclass(frozen=True)
class Analysis:
    """The results of `analyse`. Forces are those at release."""

    dof: int
    modes: tuple[Mode, ...]  # undamped, about the stable equilibrium, lowest frequency first
    release: Frame
    equilibrium: Frame | None  # None: there is no stable equilibrium
    axial_n: Mapping[int, float]  # at the midpoint of each bar; tension is positive
    diagrams: Mapping[int, Diagram]  # for each bar in bending
    findings: tuple[Diagnostic, ...]
    stiffness_note: str | None  # set if the forces depend on the members' stiffness
    deflection_note: str | None  # set if deflections depend on a default stiffness
    rest_note: str | None  # why there is no equilibrium, where that is not an error
    unknowns: tuple[UnknownLoad, ...] = ()
    pins: tuple[PinForce, ...] = ()
    sliding_contacts: tuple[ContactState, ...] = ()  # of rollers, slides and slots
    is_indeterminate: bool = False  # some constraint is redundant, even if these loads do not stress it

    @property
    def notes(self) -> tuple[str, ...]:
        """The stiffness, deflection and equilibrium notes that are set."""
        return tuple(note for note in (self.stiffness_note, self.deflection_note, self.rest_note) if note)

    @property
    def reactions(self) -> tuple[PointForce, ...]:
        """The reactions at release."""
        return self.release.reactions

    @property
    def tensions(self) -> tuple[Tension, ...]:
        """The tension in each rope span at release."""
        return self.release.tensions

    @property
    def touches(self) -> tuple[ContactState, ...]:
        """The contacts at release."""
        return self.release.touches


def analyse(mechanism: Mechanism) -> Analysis:
    """Return the degrees of freedom, modes, forces at release and diagnostics of `mechanism`."""
    compiled_model = CompiledModel(mechanism)
    solution = physics.analyse(compiled_model.model)
    release, equilibrium = create_frame(compiled_model, solution.release), solution.equilibrium
    diagrams = compute_bending_diagrams(compiled_model, solution.diagrams, solution.release)
    problems = [
        diagnostic
        for diagnostic in solution.findings
        if _is_reportable(compiled_model, diagnostic, solution.release)
    ]
    diagnostics = [
        convert_diagnostic(compiled_model, diagnostic, solution.release) for diagnostic in problems
    ]
    rest_messages = [
        f.message for f in solution.findings if f.kind in ("no_equilibrium", "unstable") and f not in problems
    ]
    return Analysis(
        dof=solution.dof,
        modes=tuple(convert_mode(compiled_model, mode, solution.release) for mode in solution.modes),
        release=replace(release, diagrams=diagrams),
        equilibrium=create_frame(compiled_model, equilibrium) if equilibrium else None,
        axial_n={
            bar: measurements["axial_n"].value
            for bar, measurements in release.readings.items()
            if "axial_n" in measurements
        },
        diagrams=diagrams,
        findings=(
            *find_near_misses(mechanism),
            *compiled_model.diagnostics,
            *diagnostics,
            *find_loaded_guides(mechanism, release),
        ),
        stiffness_note=INDETERMINATE_NOTE if solution.release.assumed_stiffness else None,
        deflection_note=_format_deflection_note(compiled_model, diagrams),
        rest_note=rest_messages[0] if rest_messages else None,
        is_indeterminate=solution.release.assumed_stiffness or solution.release.has_self_stress,
        unknowns=compiled_model.unknowns,
        pins=tuple(compute_pin_forces(compiled_model, solution.release)),
        sliding_contacts=tuple(compute_sliding_contacts(compiled_model, solution.release)),
    )


def _is_reportable(
    compiled_model: CompiledModel, diagnostic: physics.Finding, release: physics.Snapshot
) -> bool:
    """Return whether `diagnostic` indicates a problem.

    A mechanism may keep moving, a launched or hoisted body needs no support, and loads that balance as drawn
    answer a statics problem whether or not the balance is stable.
    """
    launched_ids = {
        body for body, motion in release.motions.items() if math.hypot(*motion.velocity_m_s) > MOTION_EPSILON
    }
    loads = [force for force in release.forces if force.kind in ("applied", "weight")]
    match diagnostic.kind:
        case "unstable":
            return not launched_ids and not compiled_model.unknowns and len(loads) <= 1
        case "loose":  # the junction of two springs may sway with no effect
            return not compiled_model.mechanism.parts_by_id.keys().isdisjoint(diagnostic.bodies) and not any(
                force.body in diagnostic.bodies and any(force.force_n) for force in release.forces
            )
        case "unsupported":
            is_lifted = any(
                force.kind == "applied"
                and force.body in diagnostic.bodies
                and force.force_n[1] > abs(force.force_n[0])
                for force in release.forces
            )
            return launched_ids.isdisjoint(diagnostic.bodies) and not is_lifted
    return diagnostic.kind != "no_equilibrium"


def _format_deflection_note(compiled_model: CompiledModel, diagrams: Mapping[int, Diagram]) -> str | None:
    if all(BENDING_STIFFNESS.key in compiled_model.mechanism.parts_by_id[bar].typed for bar in diagrams):
        return None
    stiffness = format_value(
        BENDING_STIFFNESS.default or 0, BENDING_STIFFNESS.unit, compiled_model.mechanism.unit_system
    )
    return f"Deflections rest on an assumed bending stiffness, EI = {stiffness}."
