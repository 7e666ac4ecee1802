"""Textbook mechanisms with exact geometry."""

import math

from scipy.optimize import brentq

from sketch.physics import (
    Anchor,
    Bar,
    Body,
    Contact,
    Disc,
    Force,
    Ground,
    Guide,
    Launch,
    Load,
    Model,
    Motor,
    Pin,
    Polygon,
    Rope,
    Simulation,
    Slider,
    Spring,
    Weld,
    Wrap,
)

G = 9.81
VERTICAL_RAD = math.pi / 2
FLOOR = Ground("floor", ((-50, 0), (50, 0)))


def create_bar(body_id, start, end, mass=0.0, **stiffness):
    midpoint = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    return Body(body_id, midpoint, mass, mass * math.dist(start, end) ** 2 / 12, Bar(start, end, **stiffness))


def create_disc(body_id, centre, radius, mass=1.0, **motion):
    return Body(body_id, centre, mass, mass * radius**2 / 2, Disc(centre, radius), **motion)


def create_box(body_id, centre, width=0.4, height=0.4, mass=1.0, angle_rad=0.0, **motion):
    rotation = complex(math.cos(angle_rad), math.sin(angle_rad))
    corners = [
        complex(*centre) + complex(x * width, y * height) / 2 * rotation
        for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    shape = Polygon(tuple((corner.real, corner.imag) for corner in corners))
    return Body(body_id, centre, mass, mass * (width**2 + height**2) / 12, shape, **motion)


def create_spring(spring_id, body_a, point_a, body_b, point_b, stiffness=100.0, damping=0.0):
    return Spring(spring_id, Anchor(body_a, point_a), Anchor(body_b, point_b), stiffness, damping)


def add_elements(model, *elements):
    return Model(model.bodies, model.elements + elements, model.gravity_m_s2)


def simulate_model(model, duration_s):
    simulation = Simulation(model)
    assert simulation.advance(duration_s) == duration_s, simulation.fault
    return simulation.measure()


def find_zero_crossing_time(model, quantity, start_s, end_s):
    """Return the time between `start_s` and `end_s` at which `quantity` of the snapshot is zero."""
    return brentq(lambda time: quantity(simulate_model(model, time)), start_s, end_s, xtol=1e-10)


def build_pendulum(angle=VERTICAL_RAD):
    tip = (math.sin(angle), -math.cos(angle))
    return Model(
        (create_bar("rod", (0, 0), tip), Body("bob", tip, 1.0)),
        (Pin("pivot", "rod", None, (0, 0)), Pin("tip", "bob", "rod", tip)),
    )


def build_pinned_rod():
    return Model((create_bar("rod", (0, 0), (1, 0), 1.0),), (Pin("pivot", "rod", None, (0, 0)),))


def build_atwood_machine(wheel_mass=1.0, heavy_mass=2.0, hanging_length=5.0):
    left, right = (-0.2, -hanging_length), (0.2, -hanging_length)
    return Model(
        (
            Body("heavy", left, heavy_mass),
            Body("light", right, 1.0),
            create_disc("wheel", (0, 0), 0.2, wheel_mass),
        ),
        (
            Pin("axle", "wheel", None, (0, 0)),
            Rope("rope", Anchor("heavy", left), Anchor("light", right), (Wrap("wheel", (0, 0), 0.2, False),)),
            Guide("heavy", "heavy", VERTICAL_RAD),
            Guide("light", "light", VERTICAL_RAD),
        ),
    )


def build_movable_pulley(wheel_mass):
    wraps = (Wrap("moving", (0.2, -3), 0.2, True), Wrap("fixed", (0.6, 0), 0.2, False))
    return Model(
        (
            create_disc("moving", (0.2, -3), 0.2, wheel_mass),
            create_disc("fixed", (0.6, 0), 0.2, wheel_mass),
            Body("load", (0.2, -3), 4 - wheel_mass),
            Body("counterweight", (0.8, -2), 3.0),
        ),
        (
            Pin("axle", "fixed", None, (0.6, 0)),
            Pin("hook", "load", "moving", (0.2, -3)),
            Rope("rope", Anchor(None, (0, 0)), Anchor("counterweight", (0.8, -2)), wraps),
            Guide("load", "load", VERTICAL_RAD),
            Guide("counterweight", "counterweight", VERTICAL_RAD),
        ),
    )


def build_launched_atwood_machine():
    return add_elements(build_atwood_machine(), Launch("kick", "light", (0.2, -5), (0, 2)))


def build_rope_pendulum():
    bob = Body("bob", (0, -1), 1.0, velocity_m_s=(math.sqrt(3 * G), 0))
    return Model((bob,), (Rope("rope", Anchor(None, (0, 0)), Anchor("bob", (0, -1))),))


def build_oscillator(stiffness=100.0, damping=0.0):
    return Model(
        (Body("mass", (0, -1), 1.0),),
        (
            create_spring("spring", None, (0, 0), "mass", (0, -1), stiffness, damping),
            Guide("guide", "mass", VERTICAL_RAD),
        ),
    )


def build_two_mass_oscillator():
    return Model(
        (Body("first", (1, 0), 1.0, velocity_m_s=(1, 0)), Body("second", (2, 0), 1.0)),
        (
            create_spring("inner", None, (0, 0), "first", (1, 0)),
            create_spring("outer", "first", (1, 0), "second", (2, 0)),
            Slider("first", "first", None, (1, 0), 0.0),
            Slider("second", "second", None, (2, 0), 0.0),
        ),
    )


def build_double_pendulum(knee=(0.6, -0.8), tip=(1.4, -1.4)):
    return Model(
        (
            create_bar("upper", (0, 0), knee),
            create_bar("lower", knee, tip),
            Body("knee", knee, 1.0),
            Body("tip", tip, 1.0),
        ),
        (
            Pin("pivot", "upper", None, (0, 0)),
            Pin("above", "knee", "upper", knee),
            Pin("below", "lower", "knee", knee),
            Pin("end", "tip", "lower", tip),
        ),
    )


def build_incline(friction, rolling=False):
    slope = math.radians(30)
    centre = (0.2 * math.sin(slope), 0.2 * math.cos(slope))
    body = create_disc("body", centre, 0.2) if rolling else create_box("body", centre, angle_rad=-slope)
    ground = Ground("slope", ((-math.cos(slope), math.sin(slope)), (300 * math.cos(slope), -150)))
    return Model((body,), (ground, Contact("contact", "body", "slope", friction)))


def create_roller(roller_id, body, point):
    return Slider(roller_id, body, None, point, 0.0, turns=True)


def build_simply_supported_beam():
    supports = (Pin("left", "beam", None, (0, 0)), create_roller("right", "beam", (6, 0)))
    return Model(
        (create_bar("beam", (0, 0), (6, 0)),), (*supports, Force("load", "beam", (2, 0), (0, -12e3)))
    )


def build_propped_cantilever():
    supports = (Weld("wall", "beam", None, (0, 0)), create_roller("prop", "beam", (4, 0)))
    return Model(
        (create_bar("beam", (0, 0), (4, 0)),), (*supports, Load("load", "beam", (0, 0), (4, 0), (0, -2e3)))
    )


def build_truss():
    left, right, apex = (0, 0), (4, 0), (2, 1.5)
    return Model(
        (create_bar("tie", left, right), create_bar("left", left, apex), create_bar("right", right, apex)),
        (
            Pin("support", "tie", None, left),
            create_roller("roller", "tie", right),
            Pin("left", "left", "tie", left),
            Pin("right", "right", "tie", right),
            Pin("apex", "left", "right", apex),
            Force("load", "left", apex, (0, -12e3)),
        ),
    )


def build_four_bar(crank_length=1.0):
    diagonal_length = 3 - crank_length
    pin_offset = (diagonal_length**2 + 5) / (2 * diagonal_length)
    pin = (crank_length + pin_offset, math.sqrt(9 - pin_offset**2))
    return Model(
        (
            create_bar("crank", (0, 0), (crank_length, 0), 1.0),
            create_bar("coupler", (crank_length, 0), pin, 1.0),
            create_bar("rocker", (3, 0), pin, 1.0),
        ),
        (
            Pin("a", "crank", None, (0, 0)),
            Pin("b", "coupler", "crank", (crank_length, 0)),
            Pin("c", "rocker", "coupler", pin),
            Pin("d", "rocker", None, (3, 0)),
            Motor("motor", "crank", None, 1.0),
        ),
    )


def build_double_four_bar():
    cranks = [create_bar(f"crank {x}", (x, 0), (x, 1), 1.0) for x in range(3)]
    couplers = [create_bar(f"coupler {x}", (x, 1), (x + 1, 1), 1.0) for x in range(2)]
    pins = [Pin(x, f"crank {x}", None, (x, 0)) for x in range(3)]
    pins += [
        Pin((x, end), f"coupler {x}", f"crank {x + end}", (x + end, 1)) for x in range(2) for end in (0, 1)
    ]
    return Model((*cranks, *couplers), (*pins, Launch("push", "crank 0", (0, 1), (1, 0))))


def build_chain(link_count, link_length=0.1):
    bars = tuple(
        create_bar(i, (i * link_length, 0), ((i + 1) * link_length, 0), 1.0) for i in range(link_count)
    )
    return Model(
        bars, tuple(Pin(i, i, i - 1 if i else None, (i * link_length, 0)) for i in range(link_count))
    )
