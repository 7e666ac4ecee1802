"""The force kind: a straight arrow for a force, an initial velocity, a shaker, or a computed force."""

from dataclasses import replace

from recognizer.geometry.planar import (
    compute_dot_product,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
    to_y_up,
)
from sketch import physics
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS, get_joint_parts
from sketch.mechanism.kind import CAPTION_MARGIN, CaptionAnchor, Kind, Port
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part, UnitSystem
from sketch.mechanism.schematic_geometry import Shape, create_arrow
from sketch.mechanism.setting_table import SettingOwner, SettingSpec
from sketch.mechanism.settings import (
    FORCE,
    FREQUENCY,
    HAS_GIVEN_MAGNITUDE,
    MAGNITUDE,
    VARIES,
    Choice,
    Option,
    Quantity,
)
from sketch.mechanism.units import format_name, format_number

MIN_ROPE_ALIGNMENT_COS = 0.96  # an arrow within 16° of the rope that it acts on is aligned with it
_IS_APPLIED = ("acts_as", ("force",))
_ACTS_AS_OPTIONS = (
    Option("force", "Force"),
    Option("velocity", "Starting velocity"),
    Option("shaker", "Shaker"),
    Option("weight", "Shows mg", "shows the weight"),
    Option("normal", "Shows N", "shows the normal force"),
    Option("reaction", "Shows R", "shows the reaction"),
    Option("note", "Note"),
)


class Force(Kind):
    """A straight arrow from tail to tip."""

    name, label, layer = "force", "Arrow", 5
    family = "load"
    shape = PartShape.ARROW
    ports = (Port("tail", "the arrow's tail"), Port("tip", "its tip"))
    quantities = (
        replace(FORCE, condition=HAS_GIVEN_MAGNITUDE),
        Quantity("speed_m_s", "Speed", "v", "m/s", 5.0, (-1e3, 1e3), (0, 10), ("acts_as", ("velocity",))),
        Quantity("amplitude_m", "Amplitude", "Y", "m", 0.05, (0, 1e3), (0, 0.5), ("acts_as", ("shaker",))),
        FREQUENCY,
    )
    choices = (
        Choice("acts_as", "Acts as", _ACTS_AS_OPTIONS),
        replace(MAGNITUDE, condition=_IS_APPLIED),
        replace(VARIES, condition=HAS_GIVEN_MAGNITUDE),
        Choice(
            "start",
            "Starts",
            (Option("kick", "By an impulse"), Option("steady", "Ropes taut")),
            ("acts_as", ("velocity",)),
        ),
    )

    def is_applicable(self, owner: SettingOwner, setting_spec: SettingSpec) -> bool:
        """Return whether `setting_spec` has any effect on `owner`. A shaker always has a frequency."""
        is_shaker_frequency = setting_spec is FREQUENCY and self.get_setting(owner, "acts_as") == "shaker"
        return is_shaker_frequency or super().is_applicable(owner, setting_spec)

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the force or initial velocity of `part` to `builder`. A label arrow adds no element."""
        acts_as = self.get_setting(part, "acts_as")
        if acts_as == "shaker":  # `add_shakers` adds it, after everything that it shakes
            return
        anchor = builder.attach_load(part, is_required=acts_as in ("force", "velocity"))
        if anchor is None or anchor.body is None:
            return
        tail, tip = to_complex_list(part.points)
        direction = normalize_vector(tip - tail)
        connector_axis = builder.find_common_axis(anchor.body)
        if connector_axis and abs(compute_dot_product(connector_axis, direction)) > MIN_ROPE_ALIGNMENT_COS:
            direction = (
                connector_axis if compute_dot_product(connector_axis, direction) > 0 else -connector_axis
            )
        body = builder.bodies[anchor.body]
        position = body.centre if _is_on_wheel(part, body, builder) else anchor.at
        builder.translation_anchors[part.id] = physics.Anchor(body.id, position)
        if acts_as == "force":
            force_n, offset_m = (
                to_y_up(direction * self.get_load_size(part, "force_n")),
                to_point(to_complex(anchor.at) - to_complex(position)),
            )
            builder.add_load(
                part,
                physics.Force(part.id, body.id, position, force_n, get_frequency_rad_s(self, part), offset_m),
            )
        elif acts_as == "velocity":
            # An initial condition, so the arrow stays at its initial position.
            del builder.translation_anchors[part.id]
            position = body.centre if _is_launched_at_centre(body, builder) else anchor.at
            velocity_m_s = to_y_up(direction * self.get_number(part, "speed_m_s"))
            is_steady = self.has_option(part, "start", "steady")
            builder.add_element(physics.Launch(part.id, body.id, position, velocity_m_s, is_steady=is_steady))

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return an arrow, styled as a label unless it applies a force. A shaker has two heads."""
        if self.get_setting(part, "acts_as") == "shaker":
            tail, tip = to_complex_list(part.points)
            return [*create_arrow([(tail + tip) / 2, tip]), *create_arrow([(tail + tip) / 2, tail])]
        return create_arrow(
            to_complex_list(part.points), "arrow" if self.get_setting(part, "acts_as") == "force" else "label"
        )

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the force, initial speed or motion, or "" for a label or annotation."""
        if self.get_setting(part, "acts_as") == "shaker":
            frequency = format_number(self.get_number(part, FREQUENCY.key))
            return f"{self.format_quantity(part, 'amplitude_m', mechanism.unit_system)} × sin {frequency}t"
        if self.get_setting(part, "acts_as") == "velocity":
            return f"v₀ = {self.format_quantity(part, 'speed_m_s', mechanism.unit_system)}"
        return (
            format_load(self, part, "force_n", mechanism.unit_system)
            if self.get_setting(part, "acts_as") == "force"
            else ""
        )

    def has_force_caption(self, part: Part, mechanism: Mechanism) -> bool:
        """Return whether `part` labels a weight, normal force or reaction."""
        return self.get_setting(part, "acts_as") in ("weight", "normal", "reaction")

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors beside the shaft, then beyond the tail and the tip."""
        tail, tip = to_complex_list(part.points)
        direction = normalize_vector(tip - tail)
        return [
            *super().compute_caption_anchors(part, mechanism),
            (tail - direction * CAPTION_MARGIN, -direction),
            (tip + direction * CAPTION_MARGIN, direction),
        ]


def _is_on_wheel(arrow: Part, body: physics.Body, builder: ModelBuilder) -> bool:
    """Return whether `arrow` acts on the disc `body` and shares no pin with another part.

    Such an arrow does not rotate with the disc.
    """
    mechanism = builder.mechanism
    joined_parts = [
        part for joint in mechanism.get_joints(arrow.id) for part in get_joint_parts(joint, mechanism)
    ]
    return isinstance(body.shape, physics.Disc) and all(
        p.id == body.id or p.kind == arrow.kind for p in joined_parts
    )


def _is_launched_at_centre(body: physics.Body, builder: ModelBuilder) -> bool:
    """Return whether `body` is an unhinged box or ball, whose initial velocity applies at its centre."""
    part = builder.mechanism.parts_by_id[builder.owner_part_ids[body.id]]
    pins = [joint for joint in builder.mechanism.get_joints(part.id) if joint.kind in COINCIDENT_JOINT_KINDS]
    is_hinged = any(
        builder.filter_joint_parts(pin, "fixed") or len(builder.filter_joint_parts(pin, "body")) > 1
        for pin in pins
    )
    kind = builder.get_kind(part)
    return (kind.is_block or kind.is_ball) and not is_hinged


def get_frequency_rad_s(kind: Kind, part: Part) -> float:
    """Return the angular frequency of the load `part`, or 0 if it is constant."""
    return kind.get_number(part, "frequency_rad_s") if kind.has_option(part, "varies", "sine") else 0.0


def format_load(kind: Kind, part: Part, key: str, unit_system: UnitSystem) -> str:
    """Return the magnitude `key` of the load `part` as text, with its frequency if it is sinusoidal."""
    if kind.is_unknown_load(part):
        return f"{format_name(kind.get_load_name(part))} = ?"
    if kind.get_setting(part, "varies") == "sine":
        frequency = format_number(get_frequency_rad_s(kind, part))
        return f"{kind.format_quantity(part, key, unit_system)} × sin {frequency}t"
    return kind.format_quantity(part, key, unit_system)


KIND = Force()
