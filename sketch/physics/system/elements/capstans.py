"""Capstan friction, as Coulomb friction on the spans either side of a rough peg.

T₂ ≤ T₁ e^μβ and T₁ ≤ T₂ e^μβ together are |T₂ − T₁| ≤ tanh(μβ/2) (T₁ + T₂). Each span therefore resists the
rope's slip over the peg with up to tanh(μβ/2) times its own tension.
"""

import math
from typing import NamedTuple

from sketch.physics.model import PegFriction
from sketch.physics.system.constraints import AxisRow, DistanceRow, UnilateralConstraint

MAX_WRAP_DRIFT_RAD = 0.005  # a constraint is rebuilt when its wrapped angle has changed by this much


class Capstan(NamedTuple):
    """A rough peg with `wrap_rad` of rope on it."""

    peg: PegFriction
    wrap_rad: float

    def compute_coefficients(self) -> tuple[float, float]:
        """Return the kinetic and static Coulomb coefficients of each adjacent span."""
        kinetic, static = self.peg.friction, max(self.peg.friction, self.peg.static_friction)
        half_wrap_rad = max(self.wrap_rad, 0.0) / 2
        return math.tanh(kinetic * half_wrap_rad), math.tanh(static * half_wrap_rad)


def build_span_constraint(
    span: DistanceRow, start: Capstan | None, end: Capstan | None
) -> UnilateralConstraint:
    """Return the constraint of `span`, with the friction of the capstans at its `start` and `end`."""
    (kinetic_a, static_a), (kinetic_b, static_b) = (
        capstan.compute_coefficients() if capstan else (0.0, 0.0) for capstan in (start, end)
    )
    kinetic, static = kinetic_a + kinetic_b, static_a + static_b
    if not static:
        return UnilateralConstraint(span)
    # slip = the mean of ra θa and rb θb, weighted by each peg's share of the friction
    share_a = kinetic_a / kinetic if kinetic else static_a / static
    slip = AxisRow(
        span.element_id,
        "friction",
        span.body_a,
        span.arm_a,
        span.body_b,
        span.arm_b,
        angle_coefficient_a=share_a * span.angle_coefficient_a,
        angle_coefficient_b=(share_a - 1) * span.angle_coefficient_b,
        rate=0.0,
    )
    return UnilateralConstraint(span, slip, kinetic, static_friction=static)
