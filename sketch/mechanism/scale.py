"""Conversion between page units, with y down, and metres, with y up from the page's bottom left corner."""

from dataclasses import dataclass

from sketch.mechanism.parts import PAGE_SIZE
from sketch.physics import Vec


@dataclass(frozen=True)
class Scale:
    """The transform between page coordinates and world coordinates."""

    units_per_m: float

    def to_world(self, page_position: complex) -> Vec:
        """Return `page_position` in metres, with y up."""
        return page_position.real / self.units_per_m, (PAGE_SIZE[1] - page_position.imag) / self.units_per_m

    def to_page(self, world_position: Vec) -> complex:
        """Return `world_position` in page units, with y down."""
        return complex(
            world_position[0] * self.units_per_m, PAGE_SIZE[1] - world_position[1] * self.units_per_m
        )
