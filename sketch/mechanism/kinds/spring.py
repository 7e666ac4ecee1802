"""The spring kind: a linear spring."""

import math
from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch import physics
from sketch.mechanism.kind import Geometry, Kind, Ports, create_endpoint_ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.spring_plates import add_plate, compute_plate_corners, find_plate_end
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import get_initial_points
from sketch.mechanism.schematic_geometry import Shape, create_polyline
from sketch.mechanism.settings import DAMPING, Choice, Option, Quantity

HALF_WIDTH = 18.0
COIL_PITCH = 28.0  # in the initial pose
COIL_COUNT_RANGE = (3, 14)
LEAD_FRACTION = 0.14  # of the initial length, at each end
MAX_LEAD_LENGTH = 36.0
POINTS_PER_COIL = 16


class Spring(Kind):
    """An elastic connector with stiffness, rest length and optional damping."""

    name, label = "spring", "Spring"
    family = "connector"
    shape = PartShape.SEGMENT
    is_elastic = True
    ports = create_endpoint_ports("spring")
    quantities = (
        Quantity("stiffness_n_m", "Stiffness", "k", "N/m", 50.0, (1e-3, 1e9), (5, 500)),
        Quantity(
            "rest_length_m",
            "Rest length",
            "L₀",
            "m",
            None,
            (0, 1e3),
            (0.1, 3),
            equivalent_key="compression_m",
        ),
        Quantity(
            "compression_m",
            "Compressed by",
            "x₀",
            "m",
            None,
            (-1e3, 1e3),
            (-0.5, 0.5),
            equivalent_key="rest_length_m",
        ),
        replace(DAMPING, default=0.0),
    )
    choices = (
        Choice("look", "Symbol", (Option("zigzag", "Zigzag"), Option("coil", "Coil")), is_advanced=True),
    )

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the endpoints, with a constant half width as the radius."""
        return (ports["start"], ports["end"]), HALF_WIDTH

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add a spring element to `builder`, with a plate at a free end that faces a body."""
        anchors, free_end_index = builder.resolve_end_anchors(part), find_plate_end(part, builder.mechanism)
        if free_end_index is not None and (base_anchor := anchors[1 - free_end_index]):
            anchors[free_end_index] = add_plate(part, free_end_index, base_anchor, builder)
        if end_anchors := builder.register_connector(part, *anchors):
            rest_length_m = None
            if self.get_setting(part, "compression_m") is not None:
                length_m = math.dist(end_anchors[0].at, end_anchors[1].at)
                rest_length_m = length_m + self.get_number(part, "compression_m")
            elif self.get_setting(part, "rest_length_m") is not None:
                # An endpoint on the rim of a point mass acts at its centre.
                length_correction_m = math.dist(end_anchors[0].at, end_anchors[1].at) - builder.to_metres(
                    math.dist(*part.points)
                )
                rest_length_m = max(0.0, self.get_number(part, "rest_length_m") + length_correction_m)
            coefficients = self.get_number(part, "stiffness_n_m"), self.get_number(part, "damping_n_s_m")
            builder.add_element(physics.Spring(part.id, *end_anchors, *coefficients, rest_length_m))

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a zigzag or coil with a constant coil count, and its plate, if any."""
        start, end = to_complex_list(part.points)
        initial_length, length = math.dist(*get_initial_points(part)), abs(end - start)
        lead_length = min(LEAD_FRACTION * initial_length, MAX_LEAD_LENGTH)
        coil_count = min(
            max(round((initial_length - 2 * lead_length) / COIL_PITCH), COIL_COUNT_RANGE[0]),
            COIL_COUNT_RANGE[1],
        )
        lead_length = min(lead_length, length / 4)
        sample_wire = _sample_coil if self.get_setting(part, "look") == "coil" else _sample_zigzag
        direction = normalize_vector(end - start)
        wire_points = sample_wire(coil_count, length - 2 * lead_length, part.radius or HALF_WIDTH)
        free_end_index = find_plate_end(part, mechanism)
        plate_shapes = (
            []
            if free_end_index is None
            else [create_polyline(compute_plate_corners(part, free_end_index)[:2])]
        )
        return [
            create_polyline(
                [start, *(start + direction * (lead_length + offset) for offset in wire_points), end]
            ),
            *plate_shapes,
        ]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the stiffness, and the damping and initial compression if they are nonzero."""
        damping = (
            [self.format_quantity(part, "damping_n_s_m", mechanism.unit_system)]
            if self.get_number(part, "damping_n_s_m")
            else []
        )
        lines = [self.format_quantity(part, "stiffness_n_m", mechanism.unit_system), *damping]
        if self.get_number(part, "compression_m"):
            lines.append(f"x₀ = {self.format_quantity(part, 'compression_m', mechanism.unit_system)}")
        return "\n".join(lines)


def _sample_zigzag(coil_count: int, length: float, radius: float) -> list[complex]:
    peaks = [
        complex(length * (n + 0.5) / (2 * coil_count), radius * (-1) ** n) for n in range(2 * coil_count)
    ]
    return [0j, *peaks, complex(length)]


def _sample_coil(coil_count: int, length: float, radius: float) -> list[complex]:
    """Return the points of a helix in oblique projection, so that its loops cross."""
    loop_radius = min(0.55 * radius, length / 4)
    step_count = POINTS_PER_COIL * coil_count + POINTS_PER_COIL // 2
    parameters = ((n / step_count, math.tau * n / POINTS_PER_COIL) for n in range(step_count + 1))
    return [
        complex(
            (length - 2 * loop_radius) * fraction + loop_radius * (1 - math.cos(angle_rad)),
            -radius * math.sin(angle_rad),
        )
        for fraction, angle_rad in parameters
    ]


KIND = Spring()
