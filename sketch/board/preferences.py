"""The user's board preferences."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import msgspec

ThemeName = Literal["light", "dark", "contrast"]
DockSide = Literal["left", "right"]


@dataclass(frozen=True)
class Preferences:
    """The board settings."""

    theme: ThemeName = "light"
    dock: DockSide = "left"
    monitor: int = 0
    hands_free: bool = False  # a pause in drawing triggers Done
    toured: bool = False
    sagging_positive: bool = True  # the sign convention of moment diagrams
    calibration: Any = None

    @classmethod
    def from_data(cls, data: object) -> Preferences:
        """Return the preferences in `data`, or silently the defaults if `data` is invalid."""
        try:
            return msgspec.convert(data, StoredPreferences).to_runtime()
        except msgspec.ValidationError, UnicodeEncodeError:
            return cls()

    def to_data(self) -> dict[str, Any]:
        """Return the preferences as JSON-compatible data, for the store and for recordings."""
        return msgspec.structs.asdict(StoredPreferences.from_runtime(self))


class StoredPreferences(msgspec.Struct, kw_only=True):
    """The stored form of `Preferences`, in every version of the store. The field names are JSON keys."""

    theme: ThemeName = "light"
    dock: DockSide = "left"
    monitor: int = 0
    hands_free: bool = False
    toured: bool = False
    sagging_positive: bool = True
    calibration: Any = None

    @classmethod
    def from_runtime(cls, preferences: Preferences) -> Self:
        """Return the stored form of `preferences`."""
        return cls(
            theme=preferences.theme,
            dock=preferences.dock,
            monitor=preferences.monitor,
            hands_free=preferences.hands_free,
            toured=preferences.toured,
            sagging_positive=preferences.sagging_positive,
            calibration=preferences.calibration,
        )

    def to_runtime(self) -> Preferences:
        """Return the equivalent `Preferences`."""
        return Preferences(
            theme=self.theme,
            dock=self.dock,
            monitor=self.monitor,
            hands_free=self.hands_free,
            toured=self.toured,
            sagging_positive=self.sagging_positive,
            calibration=self.calibration,
        )
