"""The schematic figure of a wheel: its rim and hubs, with teeth where they mesh."""

import cmath
import math

from recognizer.geometry.planar import to_complex
from sketch.mechanism.gear_teeth import ToothedCircle, get_toothed_circles
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.mechanism.schematic_geometry import (
    Role,
    Shape,
    create_circle,
    create_polygon,
    create_polyline,
    sample_arc,
)

AXLE_RADIUS = 5.0
RING_WIDTH = 24.0  # of a ring gear, outside its pitch circle


def create_rim_figure(part: Part, mechanism: Mechanism, role: Role) -> list[Shape]:
    """Return the rim and hubs of the wheel `part`, filled as `role`.

    A ring gear is an annulus. A circle outside a meshing hub is translucent, because the mate overlaps it.
    """
    centre, toothed_circles = to_complex(part.points[0]), get_toothed_circles(part, mechanism)
    shapes: list[Shape] = []
    for radius in (part.radius, *part.inner_radii):
        teeth = toothed_circles.get(radius)
        if teeth and teeth.circle.is_ring:
            shapes += _create_ring_figure(teeth)
            continue
        inner_teeth = [entry for entry in toothed_circles.values() if entry.circle.radius < radius]
        roles: tuple[Role, ...] = (role,)
        if inner_teeth:
            roles = (
                ("outline",) if any(entry.circle.is_ring for entry in inner_teeth) else ("earth", "outline")
            )
        shapes += [
            create_polygon(teeth.compute_outline(), shape_role)
            if teeth
            else create_circle(centre, radius, shape_role)
            for shape_role in roles
        ]
    return shapes


def create_wheel_figure(part: Part, mechanism: Mechanism, has_mass: bool, is_hoop: bool) -> list[Shape]:
    """Return a disc, or a ring if `is_hoop`, with its hubs and three spokes that show the rotation of `part`.

    A stepped wheel or a gear has no decorative inner ring, which would resemble a hub.
    """
    centre, toothed_circles = to_complex(part.points[0]), get_toothed_circles(part, mechanism)
    rim_shapes = create_rim_figure(part, mechanism, "body" if has_mass else "paper")
    if any(teeth.circle.is_ring for teeth in toothed_circles.values()):
        return rim_shapes
    is_plain = not (part.inner_radii or toothed_circles)
    smallest_radius = min((part.radius, *part.inner_radii))
    spoke_length = smallest_radius * (0.7 if smallest_radius in toothed_circles else 0.8 if is_plain else 1.0)
    spokes = [cmath.rect(spoke_length, get_rotation_rad(part) + math.tau * (n / 3 + 1 / 4)) for n in range(3)]
    return [
        *rim_shapes,
        *([create_circle(centre, spoke_length, "paper" if is_hoop else "thin")] if is_plain else []),
        *(create_polyline([centre, centre + spoke], "thin") for spoke in spokes),
        create_circle(centre, min(AXLE_RADIUS, part.radius / 4), "solid"),
    ]


def _create_ring_figure(teeth: ToothedCircle) -> list[Shape]:
    inner = teeth.compute_outline()
    inner.append(inner[0])
    centre = teeth.circle.centre
    outer = sample_arc(centre, teeth.circle.radius + RING_WIDTH, cmath.phase(inner[0] - centre), -math.tau)
    return [create_polygon([*inner, *outer], "earth"), create_polyline(inner), create_polyline(outer)]
