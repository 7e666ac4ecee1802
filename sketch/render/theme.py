"""Colour themes, indexed by role.

Hues follow Okabe and Ito's palette for colour-blind viewers, darkened or lightened for text contrast. A role
may have an opacity in percent, as in "accent/20".
"""

from collections.abc import Mapping
from dataclasses import dataclass

# role: (light, dark, high contrast)
_ROLE_COLOURS = {
    "paper": (0xFCFCFA, 0x14181F, 0x000000),
    "ink": (0x1B2230, 0xEEF1F6, 0xFFFFFF),
    "muted": (0x5C6676, 0xA4AEBD, 0xE6E6E6),
    "faint": (0xC3C9D3, 0x465060, 0x9A9A9A),
    "body": (0xDCE9F7, 0x28405C, 0x00305C),
    "panel": (0xFFFFFF, 0x1F2530, 0x000000),
    "button": (0xEEF1F5, 0x303847, 0x2A2A2A),
    "accent": (0x0B66C2, 0x62B4F5, 0xFFE600),
    "on_accent": (0xFFFFFF, 0x0D1520, 0x000000),
    "red": (0xC44A00, 0xFF8A50, 0xFF8A50),
    "blue": (0x0072B2, 0x56B4E9, 0x66CCFF),
    "green": (0x007A5A, 0x3DD6A6, 0x3DFFC0),
    "orange": (0x996500, 0xF0C040, 0xFFD000),
    "fit_line": (0x2FA8FF, 0x1E7FE0, 0x1E7FE0),  # the two fit colours contrast with both ink and paper
    "fit_arc": (0x1FC48A, 0x00A070, 0x00A070),
    "highlight": (0xFFD400, 0xC9A800, 0xC9A800),
    "violet": (0x5B2FB5, 0xB79CFF, 0xC8B0FF),
    "trace": (0x5F86A3, 0x7FA6C2, 0x9FC6E2),
    "purple": (0xA8457E, 0xE29AC6, 0xFFA6E0),
}


@dataclass(frozen=True, eq=False)
class Theme:
    """A display name, an RGB value for each colour role, and a line width factor."""

    label: str
    rgb: Mapping[str, int]
    line_width_scale: float = 1.0  # applies to every line

    def resolve_argb(self, colour: str) -> int:
        """Return `colour`, a role with an optional "/percent" opacity, as a 32-bit ARGB value."""
        role, _, percent = colour.partition("/")
        return round(255 * int(percent or 100) / 100) << 24 | self.rgb[role]


def _build_palette(theme_index: int) -> dict[str, int]:
    return {role: values[theme_index] for role, values in _ROLE_COLOURS.items()}


LIGHT_THEME = Theme("Light", _build_palette(0))
THEMES = {
    "light": LIGHT_THEME,
    "dark": Theme("Dark", _build_palette(1)),
    "contrast": Theme("Contrast", _build_palette(2), 1.3),
}
