import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketch.mechanism.kinds import KINDS
from sketch.mechanism.settings import ANGLE, FORCE, FREQUENCY, FRICTION, LENGTH, MASS, Quantity
from sketch.mechanism.units import format_value, parse_quantity

STIFFNESS, TORQUE = (
    KINDS["spring"].get_setting_spec("stiffness_n_m"),
    KINDS["torque"].get_setting_spec("torque_n_m"),
)
QUANTITIES = [LENGTH, ANGLE, *(quantity for kind in KINDS.values() for quantity in kind.quantities)]


@pytest.mark.parametrize(
    ("text", "quantity", "value"),
    [
        ("2,5", MASS, 2.5),
        ("0,125", MASS, 0.125),
        (" .5kg ", MASS, 0.5),
        ("2.", MASS, 2),
        ("500 g", MASS, 0.5),
        ("2 KG", MASS, 2),
        ("１２ kg", MASS, 12),
        ("1/4", FRICTION, 0.25),
        ("½", FRICTION, 0.5),
        ("1½ m", LENGTH, 1.5),
        ("12 kN", FORCE, 12e3),
        ("12k", FORCE, 12e3),
        ("−3 N", FORCE, -3),
        ("12\u202f000", FORCE, 12e3),
        ("1,234.5", FORCE, 1234.5),
        ("1.234,5", FORCE, 1234.5),
        ("1,000,000", FORCE, 1e6),
        ("2e3", FORCE, 2e3),
        ("2×10³ N", FORCE, 2e3),
        ("2 x 10^-3", FORCE, 2e-3),
        ("2 x 10", FORCE, 20),
        ("2*100", FORCE, 200),
        ("10³", FORCE, 1e3),
        ("30°", ANGLE, 30),
        ("30º", ANGLE, 30),
        ("1 rad", ANGLE, math.degrees(1)),
        ("25 cm", LENGTH, 0.25),
        ("5'6", LENGTH, 1.6764),
        ("5' 6\"", LENGTH, 1.6764),
        ("5′-6″", LENGTH, 1.6764),
        ("5 ft 6 in", LENGTH, 1.6764),
        ("5’", LENGTH, 1.524),
        ("6''", LENGTH, 0.1524),
        ("1 ½", LENGTH, 1.5),
        ("12'000", FORCE, 12e3),
        ("2 N/mm", STIFFNESS, 2e3),
        ("3 kN m", TORQUE, 3e3),
        ("1 ft·lb", TORQUE, 1.355818),
        ("1 kip-ft", TORQUE, 1355.818),
        ("1 lb/in", STIFFNESS, 175.1268),
        ("1 lb", FORCE, 4.448222),
        ("1 lb", MASS, 0.4535924),
        ("5%", FRICTION, 0.05),
        ("2 Hz", FREQUENCY, 2 * math.tau),
        ("60 rpm", FREQUENCY, math.tau),
    ],
)
def test_parse_quantity_accepts_common_formats(text, quantity, value):
    assert parse_quantity(text, quantity) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "quantity", "reason"),
    [
        ("", MASS, "Type a number"),
        ("heavy", MASS, "not a number"),
        ("nan", MASS, "not a number"),
        ("1.2.3", MASS, "not a number"),
        ("2 5", MASS, "more than one number"),
        ("1,500", FORCE, "type 1500 or 1.5"),
        ("2. 5", MASS, "more than one number"),
        ("2 .5", MASS, "more than one number"),
        ("1234 567", FORCE, "more than one number"),
        ("5'6", MASS, "measured in kg"),
        ("30'", ANGLE, "does not fit"),
        ("2x", MASS, "does not fit"),
        ("2^", MASS, "does not fit"),
        ("2 k*g^", MASS, "does not fit"),
        ("1₂", MASS, "not a number"),
        ("2²3", MASS, "not a number"),
        ("½5", MASS, "not a number"),
        ("2·5", MASS, "type 2.5 or 2×5"),
        ("1/0", MASS, "zero"),
        ("-1", MASS, "between"),
        ("1e999", FORCE, "between"),
        ("3 N", MASS, "measured in kg"),
        ("3 mn", FORCE, "does not fit"),
        ("3 kg", FRICTION, "no unit"),
        ("3 rad", FRICTION, "no unit"),
        ("3 kg/", MASS, "does not fit"),
        ("3 km", TORQUE, "does not fit"),
        ("1" * 100, MASS, "at most"),
    ],
)
def test_parse_error_states_cause(text, quantity, reason):
    with pytest.raises(ValueError, match=reason):
        parse_quantity(text, quantity)


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (999.99, "N", "1 kN"),
        (-0.0, "N", "0 N"),
        (100, "N/m", "100 N/m"),
        (1500, "kg", "1500 kg"),
        (2e6, "N·m", "2 MN·m"),
        (2.8e-8, "m", "2.8×10⁻⁸ m"),
        (0.00012345678, "", "0.0001235"),
    ],
)
def test_format_value_uses_conventional_notation(value, unit, text):
    assert format_value(value, unit) == text


@given(st.sampled_from(QUANTITIES), st.floats(0, 1))
def test_format_and_parse_round_trip(quantity, fraction):
    minimum, maximum = quantity.allowed_range
    value = minimum + (maximum - minimum) * fraction**4
    assert parse_quantity(format_value(value, quantity.unit), quantity) == pytest.approx(value, rel=1e-3)


@given(st.text("0123456789.,-+e×x*^/ ³½kNgm°", max_size=12), st.sampled_from(QUANTITIES))
def test_arbitrary_text_parses_in_range_or_raises_value_error(text, quantity):
    try:
        value = parse_quantity(text, quantity)
    except ValueError as error:
        assert "float" not in str(error) and "literal" not in str(error)
    else:
        assert quantity.allowed_range[0] <= value <= quantity.allowed_range[1]


@pytest.mark.parametrize("typed", ["2,5", "2.5 N·m/rad", "2.5 Nm/rad"])
def test_parse_quantity_accepts_custom_unit(typed):
    assert parse_quantity(typed, Quantity("twist", "Stiffness", "κ", "N·m/rad", 1, (0, 9), (0, 9))) == 2.5


@pytest.mark.parametrize("sign", "'\"*^x×/_~;:!?#()")
@pytest.mark.parametrize("template", ["{}56", "5{}6", "56{}", "56 kg{}"])
def test_typed_sign_is_never_dropped(sign, template):
    try:
        outcome = parse_quantity(template.format(sign), MASS)
    except ValueError as error:
        outcome = str(error)
    assert outcome != 56
