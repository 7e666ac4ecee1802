"""The lines, arrows and springs that end tangent to a wheel's rim or to one of its hubs."""

from collections.abc import Sequence
from dataclasses import dataclass

from recognizer.geometry.planar import compute_dot_product, normalize_vector, to_line_frame
from sketch.reading.candidates import PIN, PartCandidate, PointReference
from sketch.reading.selection.scene import TOUCH_DISTANCE, UNIT, Scene, is_on_axle

# Multiples of the radius.
MAX_RIM_OFFSET_RATIO = 0.45  # between the rim and a rope's line
OVERSHOOT_RANGE = (-0.6, 1.2)  # from the tangent point to the line's end
MAX_RIM_OFFSET = 1.5 * UNIT  # limits the ratio on a large wheel
OVERSHOOT_WEIGHT = 1 / 3  # in the residual, relative to the offset
MIN_KNOT_COSINE = 0.5  # between a string and the outward radius through its end


@dataclass(frozen=True, eq=False)
class Tangent:
    """A line's `end` on `wheel`, and the `sense` in which a rope that arrives along it would wrap."""

    end: PointReference
    wheel: PartCandidate
    hub_index: int | None  # into the wheel's `inner_radii`; None for its rim
    radius: float
    sense: int
    residual: float  # page units

    @property
    def line(self) -> PartCandidate:
        """The shape whose end it is."""
        return self.end[0]

    @property
    def point(self) -> complex:
        """The end on the wheel."""
        return self.line.points[self.end[1]]

    @property
    def far_point(self) -> complex:
        """The other end of the line."""
        return self.line.points[1 - self.end[1]]

    @property
    def direction(self) -> complex:
        """The unit vector along the line, away from the wheel."""
        return normalize_vector(self.far_point - self.point)


def find_tangents(
    scene: Scene, ends: Sequence[PointReference], wheels: Sequence[PartCandidate]
) -> list[Tangent]:
    """Return the best tangent to `wheels` of each of `ends`. An end on a pin or an axle has none."""
    tangents = []
    for end in ends:
        point = end[0].points[end[1]]
        fits = [
            tangent
            for wheel in wheels
            for hub_index in (None, *range(len(wheel.inner_radii)))
            if (tangent := _fit_tangent(end, wheel, hub_index))
        ]
        if fits and not scene.find_near(point, PIN, tolerance=UNIT / 4):
            best_fit = min(fits, key=lambda tangent: tangent.residual)
            if not any(is_on_axle(point, wheel) for wheel in wheels if wheel is not best_fit.wheel):
                tangents.append(best_fit)
    return [tangent for tangent in tangents if not _is_knotted(tangent, tangents)]


def _is_knotted(tangent: Tangent, tangents: Sequence[Tangent]) -> bool:
    """Return whether `tangent` meets another of `tangents` on the rim, and both lead away from the wheel."""
    outward = normalize_vector(tangent.point - tangent.wheel.points[0])
    return any(
        other is not tangent
        and abs(other.point - tangent.point) < UNIT / 2
        and all(compute_dot_product(end.direction, outward) > MIN_KNOT_COSINE for end in (tangent, other))
        for other in tangents
    )


def _fit_tangent(end: PointReference, wheel: PartCandidate, hub_index: int | None) -> Tangent | None:
    line, index = end
    near_end, far_end, centre = line.points[index], line.points[1 - index], wheel.points[0]
    radius = wheel.radius if hub_index is None else wheel.inner_radii[hub_index]
    # The origin is the line's end, and x runs along its extension.
    local_centre = to_line_frame(centre, near_end, 2 * near_end - far_end)
    rim_offset, max_offset = (
        abs(local_centre.imag) - radius,
        min(MAX_RIM_OFFSET_RATIO * radius, MAX_RIM_OFFSET),
    )
    if (
        -max_offset < rim_offset < max(max_offset, TOUCH_DISTANCE)
        and OVERSHOOT_RANGE[0] * radius - UNIT < -local_centre.real < OVERSHOOT_RANGE[1] * radius + UNIT / 2
        and abs(far_end - centre) > abs(near_end - centre)
    ):
        residual = abs(rim_offset) + OVERSHOOT_WEIGHT * abs(local_centre.real)
        return Tangent(end, wheel, hub_index, radius, 1 if local_centre.imag > 0 else -1, residual)
    return None
