import pytest

from tests.reading.binding.labelled_figure import get_warnings
from tests.reading.binding.test_values import add_pulled_block, add_tied_blocks


def test_sketch_without_values_has_no_warning(figure):
    add_pulled_block(figure, "F")
    assert get_warnings(figure.solve_figure()) == []


def test_uncertain_value_is_marked_at_its_label(figure):
    add_pulled_block(figure)
    figure.add_text("1 kg", 700 + 640j, ("7 kg", 0.4), probability=0.6)
    (warning,) = figure.solve_figure()["warnings"]
    assert "“1 kg”" in warning["message"]
    assert (warning["x_m"], warning["y_m"]) == pytest.approx((3.5, 2.2), abs=0.05)


def test_uncertain_name_of_a_certain_value_is_not_marked(figure):
    add_pulled_block(figure)
    figure.add_text("m = 2 kg", 700 + 640j, ("M = 2 kg", 0.45), probability=0.55)
    assert get_warnings(figure.solve_figure()) == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["2 kg", "k = 40 N/m"], "“k = 40 N/m” is not used"),
        ([], "No mass is written"),
        (["2000000000 kg"], "Mass must be between"),
    ],
)
def test_unused_missing_or_impossible_value_is_marked(figure, texts, expected):
    add_pulled_block(figure)
    for text, centre in zip(texts, (700 + 640j, 1400 + 200j), strict=False):
        figure.add_text(text, centre)
    assert any(expected in message for message in get_warnings(figure.solve_figure()))


def test_listed_mass_that_fits_two_bodies_is_marked(figure):
    add_tied_blocks(figure)
    figure.add_text("m = 3 kg", 725 + 200j)
    assert any("more than one part" in message for message in get_warnings(figure.solve_figure()))


def test_unexplained_ink_by_a_part_is_marked(figure):
    add_pulled_block(figure)
    figure.add_text("2 kg", 700 + 640j)
    figure.add_mark("unexplained", [600 + 600j, 500 + 520j, 560 + 460j, 450 + 480j])
    assert get_warnings(figure.solve_figure()) == [
        "This ink was not understood, and is left out of the answer."
    ]


def test_large_multiple_of_an_undefined_name_is_reported(figure):
    figure.add_ground(300 + 650j, 1600 + 650j)
    figure.add_box(800 + 585j, 260, 130)
    figure.add_text("20 kg", 800 + 585j)
    figure.add_arrow(930 + 585j, 1190 + 585j)
    figure.add_text("300W", 1270 + 585j)
    assert "“300W” is not used: W has no value." in get_warnings(figure.solve_figure())


def test_dimensions_that_tilt_a_level_floor_are_reported(figure):
    figure.add_ground(300 + 750j, 1650 + 750j)
    for x, radius_text in (600, "r = 0.3 m"), (1300, "r = 0.3 m"):
        figure.add_wheel(x + 600j, 150)
        figure.add_text(radius_text, x + 400j)
    figure.add_dimension(280 + 600j, 280 + 750j, "0.4 m")
    assert "This value disagrees with the other dimensions." in get_warnings(figure.solve_figure())


@pytest.mark.parametrize(("probability", "expected_count"), [(0.15, 1), (0.98, 0)])
def test_uncertain_name_that_passes_a_value_is_marked(figure, probability, expected_count):
    add_pulled_block(figure)
    figure.add_text("m = 2 kg", 1400 + 200j)
    figure.add_text("m", 700 + 640j, ("A", min(probability, 1 - probability)), probability=probability)
    expected = ["This was read as “m”, but is hard to read."] * expected_count
    assert get_warnings(figure.solve_figure()) == expected
