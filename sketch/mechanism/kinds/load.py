"""The load kind: a uniform or linearly varying load distributed along a bar."""

import math
from collections.abc import Mapping

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    normalize_vector,
    to_complex_list,
    to_y_up,
)
from sketch import physics
from sketch.mechanism.kind import CAPTION_MARGIN, CaptionAnchor, Geometry, Kind, Port, Ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part, Setting
from sketch.mechanism.posed_part import get_initial_points
from sketch.mechanism.schematic_geometry import Shape, create_arrow, create_polyline
from sketch.mechanism.settings import Choice, Option, Quantity

ARROW_SPACING = 55.0
ARROWHEAD_LENGTH = 17.0
MIN_ARROW_LENGTH = 12.0
INTENSITY = Quantity("load_n_m", "Load", "w", "N/m", 10.0, (-1e9, 1e9), (0, 100))
START_INTENSITY = Quantity(
    "start_load_n_m", "Load at other end", "w₀", "N/m", 0.0, (-1e9, 1e9), (0, 100), ("spread", ("tapered",))
)
DISTRIBUTION = Choice("spread", "Distribution", (Option("even", "Uniform"), Option("tapered", "Tapered")))
DIRECTION = Choice(
    "direction",
    "Acts",
    (
        Option("normal", "Perpendicular"),
        Option("vertical", "Vertically"),
        Option("horizontal", "Horizontally"),
        Option("drawn", "As drawn"),  # from the third point towards the first
    ),
)
BASIS = Choice(
    "per",
    "Per length of",
    (Option("length", "The bar"), Option("projection", "Its projection", "per projected length")),
    ("direction", ("vertical", "horizontal", "drawn")),
)
MAX_SNAP_ANGLE_RAD = math.radians(25)  # arrows this close to a named direction act in it
MIN_SLOPE_SIN = 0.1  # on a bar that is closer to an axis than this, the named directions coincide
MIN_INCIDENCE_COS = 0.1  # arrows that are closer to parallel with the loaded segment are shortened


class Load(Kind):
    """A distributed load, defined by its first and last arrow tips and a point on the line of tails."""

    name, label, layer = "load", "Distributed load", 5
    family = "load"
    shape = PartShape.ARROW_ROW
    ports = (
        Port("start", "the first arrow's tip"),
        Port("end", "the last arrow's tip"),
        Port("tail", "the line over the arrows"),
    )
    quantities = (INTENSITY, START_INTENSITY)
    choices = (DISTRIBUTION, DIRECTION, BASIS)

    def create_taper_settings(self, height_ratio: float) -> dict[str, Setting]:
        """Return the settings of a load whose height at its start is `height_ratio` times that at its end."""
        return {
            DISTRIBUTION.key: "tapered",
            START_INTENSITY.key: round(height_ratio * (INTENSITY.default or 0)),
        }

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the first and last tips, and the optional "first_tail" port, else the "tail" port."""
        return (ports["start"], ports["end"], ports.get("first_tail", ports["tail"])), 0.0

    def create_direction_settings(self, ports: Mapping[str, complex]) -> dict[str, Setting]:
        """Return the direction of a load with `ports`; empty if it is normal or "first_tail" is missing."""
        if "first_tail" not in ports:
            return {}
        shaft = normalize_vector(ports["first_tail"] - ports["start"])
        axes = _compute_named_axes(ports["start"], ports["end"])
        key = max(axes, key=lambda key: abs(compute_dot_product(axes[key], shaft)))
        if abs(compute_dot_product(axes[key], shaft)) < math.cos(MAX_SNAP_ANGLE_RAD):
            return {DIRECTION.key: "drawn"}
        is_normal = abs(compute_cross_product(axes[key], axes["normal"])) < MIN_SLOPE_SIN
        return {} if is_normal else {DIRECTION.key: key}

    def _compute_tail_offset(self, part: Part) -> complex:
        """Return the vector from an arrow's tip to its tail, which is on the line of tails of `part`."""
        start, end, tail = to_complex_list(part.points)
        axes = _compute_named_axes(start, end)
        axis = axes.get(str(self.get_setting(part, DIRECTION.key)))
        if axis is None:
            return tail - start
        incidence_cos = compute_dot_product(axis, axes["normal"])
        incidence_cos = math.copysign(max(abs(incidence_cos), MIN_INCIDENCE_COS), incidence_cos)
        return axis * compute_dot_product(tail - start, axes["normal"]) / incidence_cos

    def _get_intensities(self, part: Part) -> tuple[float, float]:
        """Return the intensity of `part` at its start and at its end, in N/m."""
        is_tapered = self.has_option(part, DISTRIBUTION.key, "tapered")
        return self.get_number(part, (START_INTENSITY if is_tapered else INTENSITY).key), self.get_number(
            part, INTENSITY.key
        )

    def _compute_tail_offsets(self, part: Part) -> list[complex]:
        """Return the tip-to-tail vectors at both ends of `part`. The larger has the original height."""
        magnitudes = [abs(intensity) for intensity in self._get_intensities(part)]
        return [
            self._compute_tail_offset(part) * (magnitude / max(magnitudes) if max(magnitudes) else 1)
            for magnitude in magnitudes
        ]

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the distributed load to `builder`, projected onto the centre line of its bar."""
        anchor = builder.attach_load(part, is_required=True, needs_rotation=True)
        if anchor is None or anchor.body is None:
            return
        start, end, _ = to_complex_list(part.points)
        direction = -normalize_vector(self._compute_tail_offset(part))
        if self.has_option(part, BASIS.key, "projection"):
            direction *= abs(compute_cross_product(direction, normalize_vector(end - start)))
        start_intensity, end_intensity = (
            to_y_up(direction * intensity) for intensity in self._get_intensities(part)
        )
        start, end = (
            builder.project_onto_axis(anchor.body, position, direction) for position in (start, end)
        )
        if start != end:
            endpoints = builder.to_world(start), builder.to_world(end)
            builder.add_element(
                physics.Load(
                    part.id,
                    anchor.body,
                    *endpoints,
                    start_intensity,
                    None if end_intensity == start_intensity else end_intensity,
                )
            )
        builder.parent_body_ids[part.id] = anchor.body

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a row of arrows and the line that joins their tails."""
        start, end, _ = to_complex_list(part.points)
        start_offset, end_offset = self._compute_tail_offsets(part)
        interval_count = max(2, round(abs(end - start) / ARROW_SPACING))
        shapes: list[Shape] = [create_polyline([start + start_offset, end + end_offset], "arrow")]
        for n in range(interval_count + 1):
            tip, tail_offset = (
                start + (end - start) * n / interval_count,
                start_offset + (end_offset - start_offset) * n / interval_count,
            )
            shapes += (
                create_arrow([tip + tail_offset, tip], head_length=ARROWHEAD_LENGTH)
                if abs(tail_offset) > MIN_ARROW_LENGTH
                else []
            )
        return shapes

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the intensity, or both end intensities from left to right if tapered."""
        if not self.has_option(part, DISTRIBUTION.key, "tapered"):
            return self.format_quantity(part, INTENSITY.key, mechanism.unit_system)
        start, end, _ = to_complex_list(get_initial_points(part))
        keys = [START_INTENSITY.key, INTENSITY.key][:: 1 if start.real <= end.real else -1]
        return " to ".join(self.format_quantity(part, key, mechanism.unit_system) for key in keys)

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors beyond the line that joins the arrow tails."""
        start, end, _ = to_complex_list(part.points)
        start_offset, end_offset = self._compute_tail_offsets(part)
        normal = 1j * normalize_vector(end + end_offset - start - start_offset)
        normal *= 1 if compute_dot_product(normal, self._compute_tail_offset(part)) > 0 else -1
        return [
            (
                start
                + start_offset
                + (end + end_offset - start - start_offset) * fraction
                + normal * CAPTION_MARGIN,
                normal,
            )
            for fraction in (0.5, 0.2, 0.8)
        ]


def _compute_named_axes(start: complex, end: complex) -> dict[str, complex]:
    """Return the unit axis of each named direction of a load from `start` to `end`."""
    return {"normal": 1j * normalize_vector(end - start), "vertical": 1j, "horizontal": 1 + 0j}


KIND = Load()
