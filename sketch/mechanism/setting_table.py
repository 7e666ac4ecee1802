"""Lookup of the settings of a part, a joint or a contact: typed, else assumed, else the default."""

from collections.abc import Mapping
from functools import cached_property

from recognizer.errors import InputError
from sketch.mechanism.parts import ContactSettings, Joint, Part, Setting, UnitSystem
from sketch.mechanism.settings import Choice, Quantity, Text
from sketch.mechanism.units import format_value

type SettingOwner = Part | Joint | ContactSettings
type SettingSpec = Quantity | Choice | Text


class SettingTable:
    """The settings that one kind of part, joint or contact has."""

    label: str
    quantities: tuple[Quantity, ...] = ()
    choices: tuple[Choice, ...] = ()
    texts: tuple[Text, ...] = ()

    @cached_property
    def setting_specs(self) -> Mapping[str, SettingSpec]:
        """The quantities, choices and texts, indexed by key."""
        return {
            **{quantity.key: quantity for quantity in self.quantities},
            **{choice.key: choice for choice in self.choices},
            **{text.key: text for text in self.texts},
        }

    def get_setting_spec(self, key: str) -> SettingSpec:
        """Return the quantity, choice or text named `key`. Raise InputError if there is none."""
        if key not in self.setting_specs:
            raise InputError(f"{self.label} has no setting called {key!r}")
        return self.setting_specs[key]

    def get_setting(self, owner: SettingOwner, key: str) -> Setting | None:
        """Return the setting `key` of `owner`: its typed value, else its assumed value, else the default."""
        if key in owner.typed:
            return owner.typed[key]
        return owner.assumed[key] if key in owner.assumed else self.get_setting_spec(key).default

    def get_number(self, owner: SettingOwner, key: str) -> float:
        """Return the quantity `key` of `owner`, or 0 if its value is derived from the geometry."""
        return float(self.get_setting(owner, key) or 0.0)

    def is_applicable(self, owner: SettingOwner, setting_spec: SettingSpec) -> bool:
        """Return whether `setting_spec` has any effect, given the choices of `owner`."""
        if setting_spec.condition is None:
            return True
        key, options = setting_spec.condition
        return self.get_setting(owner, key) in options and self.is_applicable(
            owner, self.get_setting_spec(key)
        )

    def format_quantity(self, owner: SettingOwner, key: str, unit_system: UnitSystem = "si") -> str:
        """Return the quantity `key` of `owner` as text with its unit in `unit_system`."""
        quantity = self.get_setting_spec(key)
        assert isinstance(quantity, Quantity)
        return format_value(self.get_number(owner, key), quantity.unit, unit_system)

    def list_assumptions(self, owner: SettingOwner) -> list[tuple[str, str]]:
        """Return the key and description of each choice of `owner` that is assumed and not typed."""
        assumed_choices = [
            choice
            for choice in self.choices
            if choice.key in owner.assumed
            and choice.key not in owner.typed
            and self.is_applicable(owner, choice)
        ]
        descriptions = [
            (choice.key, choice.get_option(owner.assumed[choice.key]).assumption)
            for choice in assumed_choices
        ]
        return [(key, description) for key, description in descriptions if description]

    def has_option(self, owner: SettingOwner, key: str, option: str) -> bool:
        """Return whether the choice `key` applies to `owner` and is set to `option`."""
        return (
            key in self.setting_specs
            and self.get_setting(owner, key) == option
            and self.is_applicable(owner, self.setting_specs[key])
        )
