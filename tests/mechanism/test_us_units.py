"""Values are displayed in US units once one is typed, while stored values and JSON stay SI."""

import pytest
from pytest import approx

from recognizer.errors import InputError
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import create_caption
from sketch.mechanism.report import report, report_text
from sketch.mechanism.unit_conversion import find_conversion_factor
from sketch.mechanism.us_units import POUND_N, US_UNITS
from tests.board_driver import BoardDriver
from tests.mechanism.examples import find_part_ids, load_example


@pytest.mark.parametrize("si_unit", sorted(US_UNITS.keys() - {"kg"}))
def test_display_unit_sizes_match_pint(si_unit):
    for symbol, size in US_UNITS[si_unit]:
        assert find_conversion_factor(symbol, si_unit) == approx(size, rel=1e-12)


def test_mass_in_pounds_is_a_weight_and_selects_us_units():
    (block,) = find_part_ids(load_example(16), "block")
    mechanism = edits.set_value(load_example(16), block, "mass_kg", "500 lb")
    analysis = analyse(mechanism)
    assert create_caption(mechanism.parts_by_id[block], mechanism).text == "500 lb"
    assert list(analysis.release.captions.values()) == ["P = 250 lb"]
    assert " N" not in report_text(mechanism, analysis)
    assert report(mechanism, analysis)["unknowns"][0]["value"] == approx(250 * POUND_N)


@pytest.mark.parametrize(("key", "text"), [("mass_kg", "2 kg"), ("mass_kg", "3"), ("name", "pin")])
def test_other_text_keeps_si(key, text):
    (block,) = find_part_ids(load_example(16), "block")
    assert edits.set_value(load_example(16), block, key, text).unit_system == "si"


def test_unknown_unit_system_is_refused():
    with pytest.raises(InputError, match="unit_system"):
        edits.set_unit_system(load_example(16), "cgs")


def test_board_shows_and_reads_us_units_until_they_are_switched_off():
    driver = BoardDriver()
    driver.workbench.change(load_example(23, 2))
    driver.advance_time()
    driver.tap_point(*driver.get_part_centre("force"))
    driver.press_buttons("Type a value", "2", "5", "0", "OK", "Close", "Play")
    assert "R = 250 lb" in driver.get_visible_text()
    driver.press_buttons("Show", "US units")
    assert "R = 1.112 kN" in driver.get_visible_text()
