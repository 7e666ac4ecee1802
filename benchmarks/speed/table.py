"""A table of results: its aligned Markdown, and its replacement in docs/figures.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

END_MARKER = "<!-- /speed -->"


@dataclass(frozen=True)
class Table:
    """A table of results. `name`, such as "commands", identifies its marker in docs/figures.md."""

    name: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def marker(self) -> str:
        return f"<!-- speed: {self.name} -->"

    def to_markdown(self) -> str:
        widths = [max(3, *map(len, column)) for column in zip(self.headings, *self.rows, strict=True)]
        separator_cells = ["-" * width for width in widths]
        return "\n".join(
            f"| {' | '.join(map(str.ljust, cells, widths, strict=True))} |"
            for cells in (self.headings, separator_cells, *self.rows)
        )

    def replace_in_file(self, path: Path) -> bool:
        """Replace the text between this table's marker and the end marker in `path`.

        Return False if either is missing.
        """
        prefix, _, remainder = path.read_text("utf-8").partition(self.marker)
        old_table, end_marker, suffix = remainder.partition(END_MARKER)
        if not end_marker or "<!--" in old_table:
            return False
        path.write_text(f"{prefix}{self.marker}\n\n{self.to_markdown()}\n\n{end_marker}{suffix}", "utf-8")
        return True


def format_measurement(value: float) -> str:
    """Return `value` formatted to approximately the precision of a timing.

    >>> format_measurement(1234.5), format_measurement(12.34), format_measurement(0.012345)
    ('1,234', '12.3', '0.012')
    """
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def format_growth_headings(unit: str) -> tuple[str, str, str]:
    return unit, f"{unit} at 10×", "Growth"


def format_growth_cells(typical_value: float, tenfold_value: float) -> tuple[str, str, str]:
    return (
        format_measurement(typical_value),
        format_measurement(tenfold_value),
        f"{tenfold_value / typical_value:.1f}×" if typical_value else "",
    )
