"""Specifications of numeric and enumerated settings, and the instances that several kinds share."""

from dataclasses import dataclass

from recognizer.errors import InputError

# A setting applies only while the choice with this key is set to one of these options.
Condition = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Quantity:
    """The specification of a numeric setting, in `unit`."""

    key: str
    label: str
    symbol: str
    unit: str
    default: float | None  # None: derived from the geometry
    allowed_range: tuple[float, float]
    slider_range: tuple[float, float]
    condition: Condition | None = None
    is_advanced: bool = False  # the editor lists it under "More"
    equivalent_key: str = ""  # another way to specify the same property; typing either clears the other


@dataclass(frozen=True)
class Text:
    """The specification of a free-text setting."""

    key: str
    label: str
    max_length: int
    default: str = ""
    condition: Condition | None = None

    def validate_value(self, value: object) -> str:
        """Return `value`. Raise InputError unless it is printable text of at most `max_length` characters."""
        if not isinstance(value, str) or not value.isprintable() or len(value) > self.max_length:
            raise InputError(f"{self.label} must be one line of at most {self.max_length} characters")
        return value


@dataclass(frozen=True)
class Option:
    """One value of a `Choice`."""

    key: str
    label: str
    assumption: str = ""  # displayed on the part when this option is inferred from context


@dataclass(frozen=True)
class Choice:
    """The specification of an enumerated setting."""

    key: str
    label: str
    options: tuple[Option, ...]  # the first is the default
    condition: Condition | None = None
    is_advanced: bool = False  # as for `Quantity`

    @property
    def default(self) -> str:
        """The key of the first option."""
        return self.options[0].key

    def get_option(self, key: object) -> Option:
        """Return the option named `key`. Raise InputError if there is none."""
        for option in self.options:
            if option.key == key:
                return option
        valid_keys = ", ".join(option.key for option in self.options)
        raise InputError(f"{self.label} cannot be {key!r}: choose from {valid_keys}")


NAME = Text("name", "Name", 24)  # as a figure writes it: P, m_1, A

LENGTH = Quantity("length_m", "Length", "L", "m", None, (1e-3, 1e3), (0.1, 6))
ANGLE = Quantity("angle_deg", "Angle", "θ", "°", None, (-360, 360), (-180, 180))

MASS = Quantity("mass_kg", "Mass", "m", "kg", 1.0, (1e-4, 1e6), (0.1, 10), equivalent_key="weight_n")
FRICTION = Quantity("friction", "Friction", "μ", "", 0.0, (0, 10), (0, 1))
STATIC_FRICTION = Quantity(
    "static_friction", "Static friction", "μs", "", 0.0, (0, 10), (0, 1), is_advanced=True
)
BOUNCE = Quantity("bounce", "Restitution", "e", "", 0.0, (0, 1), (0, 1), is_advanced=True)
START_VX = Quantity("vx_m_s", "Starting velocity, right", "vx", "m/s", 0.0, (-1e3, 1e3), (-5, 5))
START_VY = Quantity(
    "vy_m_s", "Starting velocity, up", "vy", "m/s", 0.0, (-1e3, 1e3), (-5, 5), is_advanced=True
)
START_SPIN = Quantity(
    "spin_rad_s", "Starting spin", "ω", "rad/s", 0.0, (-1e3, 1e3), (-10, 10), is_advanced=True
)
FORCE = Quantity("force_n", "Force", "F", "N", 10.0, (-1e9, 1e9), (0, 100))
DAMPING = Quantity("damping_n_s_m", "Damping", "c", "N·s/m", 1.0, (0, 1e8), (0, 20))
FREQUENCY = Quantity(
    "frequency_rad_s", "Frequency", "ω", "rad/s", 5.0, (1e-3, 1e3), (0.5, 20), ("varies", ("sine",))
)

MOTION = Choice(
    "motion",
    "Motion",
    (
        Option("free", "Free"),
        Option("level", "No rotation", "no rotation"),
        Option("guided", "Guided", "guided"),
        Option("particle", "Particle", "particle"),
    ),
)
IMPACT = Choice(
    "impact",
    "On impact",
    (Option("contact", "Only pushes"), Option("embed", "Embeds", "embeds")),
    is_advanced=True,
)
VARIES = Choice("varies", "Over time", (Option("steady", "Constant"), Option("sine", "Sine wave")))
MAGNITUDE = Choice("magnitude", "Magnitude", (Option("given", "Given"), Option("unknown", "Find it")))
HAS_GIVEN_MAGNITUDE: Condition = (MAGNITUDE.key, ("given",))
