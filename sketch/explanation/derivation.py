"""The entry point: chooses the subjects that apply to each mechanism on a page, and derives them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from recognizer.geometry import Point
from sketch import physics
from sketch.explanation.bare_names import bind_bare_names
from sketch.explanation.beams import derive_internal_forces
from sketch.explanation.context import Context, Release
from sketch.explanation.dimensions import Span
from sketch.explanation.forces import derive_forces
from sketch.explanation.formatting import create_explanation
from sketch.explanation.free_bodies import Interaction
from sketch.explanation.harmonic_response import list_excitations
from sketch.explanation.kinematics import Kinematics
from sketch.explanation.later_motion import can_collide, derive_later_motion
from sketch.explanation.linkages import is_linkage
from sketch.explanation.loads import LoadSet
from sketch.explanation.mobility import Mobility, is_stationary
from sketch.explanation.steps import Explanation
from sketch.explanation.trusses import derive_section, is_truss, list_cut_members
from sketch.explanation.velocities import derive_accelerations, derive_velocities
from sketch.explanation.vibration import derive_vibrations
from sketch.explanation.working import MIN_VALUE, Working
from sketch.mechanism.building.compiled_model import CompiledModel
from sketch.mechanism.parts import Mechanism
from sketch.physics import Id

MAX_PAGE_BODY_COUNT = 100


def explain_mechanism(
    mechanism: Mechanism, section: tuple[Point, Point] | None = None, is_preview: bool = False
) -> Explanation:
    """Return the worked solution of `mechanism`, or the reason why none can be given.

    Every value in it has been checked against the numeric solver. A subject that cannot be derived is
    replaced by a step that says why. `section` is a line through a truss, in page units, which adds a last
    step. `is_preview` omits the last subjects, which are slow, and changes no earlier step.
    """
    compiled_model = CompiledModel(bind_bare_names(mechanism))
    if not compiled_model.model.bodies:
        return Explanation(reason="There is no body to explain. Draw a mechanism and press Done.")
    if (body_count := len(compiled_model.model.bodies)) > MAX_PAGE_BODY_COUNT:
        return Explanation(
            reason=f"The page has {body_count} bodies; the limit for a working is {MAX_PAGE_BODY_COUNT}."
        )
    context = Context(compiled_model)
    unknown_load_errors = [entry for entry in compiled_model.diagnostics if entry.kind == "unknown"]
    if error := context.release.fault or next(iter(unknown_load_errors), None):
        return Explanation(reason=error.message)
    working, sequel, releases = Working(), Working(), list[Release]()
    _derive_releases(context, releases, working)
    if _is_about_modes(context, releases):
        at_release, working = working, Working()
        derive_vibrations(context, working)
        later_motion = Working()
        if not is_preview:
            derive_later_motion(context, releases, later_motion)
        if later_motion.equations or not working.equations or _has_steady_load(context):
            sequel.extend(at_release)
            sequel.steps[:] = [
                replace(step, heading=step.heading + ", at release" * bool(step.create_diagram))
                for step in sequel.steps
            ]
            sequel.extend(later_motion)
    elif not is_preview:
        if not derive_later_motion(context, releases, sequel):
            derive_vibrations(context, sequel)
        _derive_sections(context, releases, section, sequel)
    if not (working.equations or sequel.equations):
        default_reason = "Nothing here is loaded or accelerates, so there is nothing to derive."
        return Explanation(reason=next(iter(context.reasons), default_reason))
    return create_explanation(working, sequel, mechanism.unit_system)


def _derive_releases(context: Context, releases: list[Release], working: Working) -> None:
    """Add each mechanism at release to `releases` and `working`, and then its beams to `working`."""
    # A shaker's crank and yoke are not in the figure.
    shaken_ids = {e.body for e in list_excitations(context.model) if isinstance(e, physics.Motor)}
    for body_ids in context.group_bodies(context.release):
        if shaken_ids.isdisjoint(body_ids):
            context.derive_subject(partial(_derive_release, context, body_ids, releases), working, "Forces")
    for loads in (release.loads for release in releases if release.is_static and not release.velocities):
        for body in (body for body in loads.partition.free_bodies if body.bar):
            derive = partial(derive_internal_forces, loads, context.diagrams[body.bodies[0].id], body)
            context.derive_subject(derive, working, "Shear and moment")


def _derive_release(
    context: Context, body_ids: Sequence[Id], releases: list[Release], working: Working
) -> None:
    snapshot = context.release
    is_turning = any(abs(snapshot.motions[body_id].spin_rad_s) > MIN_VALUE for body_id in body_ids)
    loads = context.create_loads(body_ids, snapshot, has_members=not is_turning)
    mobility = Mobility(loads, loads.constraints)
    velocities = None if is_stationary(loads, "velocity") else derive_velocities(mobility, working)
    is_static = is_stationary(loads, "acceleration")
    if is_static and not velocities:
        mobility.align_axes_with_surfaces()
    accelerations = Kinematics(mobility, "acceleration") if is_turning or not is_static else None
    is_driven = (
        velocities
        and accelerations
        and mobility.is_fully_driven
        and is_linkage(loads.partition)
        and derive_accelerations(velocities, accelerations, working)
    )
    if not is_driven or _has_given_loads(loads):
        derive_forces(loads, velocities, accelerations, working)
    releases.append(release := Release(loads, velocities, is_static))
    release.add_speeds(velocities)


def _has_given_loads(loads: LoadSet) -> bool:
    """Return whether the figure gives a mass or a load of `loads`, so that its forces mean something."""
    partition = loads.partition
    masses = [symbol for body in partition.bodies.values() for symbol in loads.get_mass(body).symbols]
    return any(not symbol.is_assumed and symbol.stem != "g" for symbol in masses) or any(
        force.kind in ("applied", "spring") for force in partition.forces
    )


def _is_about_modes(context: Context, releases: Sequence[Release]) -> bool:
    """Return whether the figure is shaken, or has springs that are all relaxed and nothing to strike."""
    springs = [spring for release in releases for spring in release.loads.springs]
    is_relaxed = springs and not any(spring.magnitude for spring in springs)
    is_candidate = list_excitations(context.model) or (
        is_relaxed and not can_collide(context.model, releases)
    )
    return bool(is_candidate and context.modes)


def _has_steady_load(context: Context) -> bool:
    """Return whether a load is applied at release, and none is harmonic."""
    loads = [force for force in context.release.forces if force.kind == "applied"]
    return not list_excitations(context.model) and any(any(f.force_n) or f.torque_n_m for f in loads)


def _derive_sections(
    context: Context, releases: Sequence[Release], section: tuple[Point, Point] | None, working: Working
) -> None:
    """Add to `working` each section through a truss that the figure draws dashed, and then `section`."""
    lines = [(d.points, "") for d in context.table.mechanism.dimensions if d.kind == "construction"]
    for loads in (release.loads for release in releases if release.is_static and is_truss(release.loads)):
        cuts: dict[tuple[Interaction, ...], tuple[Span, str]] = {}
        for points, heading in lines + ([(section, "Section")] if section else []):
            start, end = (complex(*context.table.scale.to_world(complex(*point))) for point in points)
            if len(members := tuple(list_cut_members(loads, (start, end)))) > 1:
                cuts.pop(members, None)  # the same members are cut once, in the later position
                cuts[members] = (start, end), heading
        for cut, heading in cuts.values():
            context.derive_subject(partial(derive_section, loads, cut), working, heading)
