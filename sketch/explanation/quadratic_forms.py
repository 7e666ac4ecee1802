"""Kinetic energy, potential energy and dissipation, as quadratic forms in the coordinates."""

import cmath

from sketch import physics
from sketch.explanation.dimensions import ANGLE_TOLERANCE_RAD
from sketch.explanation.expressions import (
    ZERO,
    Expression,
    add_all,
)
from sketch.explanation.free_bodies import Interaction, Load
from sketch.explanation.inertia import get_inertia
from sketch.explanation.kinematics import Kinematics
from sketch.physics.system.collision_shapes import build_faces


def compute_inertia_form(kinematics: Kinematics) -> Expression:
    """Return Σ m v² + I ω², which is twice the kinetic energy, in the coordinates of `kinematics`."""
    loads, form = kinematics.loads, ZERO
    for body, motion in kinematics.motions.items():
        x, y, rotation = motion.components
        form += rotation**2 * get_inertia(loads, body) if rotation else ZERO
        for member in (member for member in body.bodies if member.mass_kg and (x or y)):
            mass = Load(
                body,
                loads.get_mass(member),
                kinematics.partition.locate(member.id, member.centre),
                name="the centre of mass",
            )
            form += mass.magnitude * (x**2 + y**2)
            for component, direction in (x, body.axis), (y, 1j * body.axis):
                if component and rotation:
                    arm = kinematics.partition.compute_projection(mass, body.origin, -1j * direction)
                    form += mass.magnitude * component * rotation * arm * 2
    return form


def compute_stiffness_form(displacements: Kinematics) -> Expression:
    """Return twice the potential energy to second order: that of the springs, and of the steady loads."""
    loads = displacements.loads
    form = compute_spring_form(displacements, is_damping=False)
    interactions = (*displacements.mobility.constraints, *loads.springs)
    for interaction in interactions:
        sizes = [abs(s.value if s.expected is None else s.expected) for s in interaction.magnitude.symbols]
        if not any(size <= loads.min_force_n for size in sizes) and sizes:
            form -= interaction.magnitude * displacements.compute_quadratic_terms(interaction)
            form += interaction.magnitude * _compute_track_rise(displacements, interaction)
    internal_loads = {
        load for interaction in (*loads.constraints, *loads.springs) for load in interaction.loads
    }
    for load in (load for body in displacements.motions for load in body.loads if load not in internal_loads):
        form -= load.magnitude * displacements.compute_centripetal_term(load)
    return form


def _compute_track_rise(displacements: Kinematics, contact: Interaction) -> Expression:
    """Return x²/ρ if `contact` keeps a body on a fixed, concave track, its negative if convex, else zero."""
    if (
        contact.kind != "normal"
        or len(contact.loads) != 1
        or not isinstance(contact.element, physics.Contact)
    ):
        return ZERO
    (load,), elements = contact.loads, displacements.partition.compiled_model.model.elements
    tracks = [e for e in elements if isinstance(e, physics.Ground) and e.id == contact.element.other]
    centres = [
        (face.centre - load.body.origin) / load.direction
        for track in tracks
        for face in build_faces(track)
        if face.radius_m
        and displacements.table.is_coincident(face.centre + face.radius_m * load.direction, load.point)
        and abs(cmath.phase(load.direction / face.normal)) <= face.half_width + ANGLE_TOLERANCE_RAD
    ]
    if not centres or load.body.bar:
        return ZERO
    travel = displacements.project_motion(Load(load.body, ZERO, load.body.origin, 1j * load.direction))
    meaning = f"radius of the path of {load.body.title}"
    return travel**2 / displacements.table.dimensions.get_length(centres[0].real, meaning, "ρ")


def compute_spring_form(displacements: Kinematics, is_damping: bool) -> Expression:
    """Return Σ k e², or Σ c e² if `is_damping`, where e is the extension of each spring."""
    return add_all(
        displacements.loads.get_coefficient(spring.element, is_damping)
        * displacements.project_interaction(spring) ** 2
        for spring in displacements.loads.springs
        if isinstance(spring.element, physics.Spring | physics.TorsionSpring)
    )
