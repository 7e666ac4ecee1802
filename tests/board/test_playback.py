"""Tests of playback, value editing and overlays."""

import math

import pytest

from sketch.render.box import Box
from sketch.render.shapes import Ink, Layer, Path
from sketch.workbench import pages
from sketch.workbench.opening import load_example_lessons
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_loaded_beam, draw_pendulum, draw_spring_mass


def open_spring_tray(board):
    board.tap_point(*board.get_part_centre("spring"))


def test_quadrupled_stiffness_halves_plotted_period(spring_board):
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Plot", "Travel up", "Play")
    spring_board.advance_time(4000)
    assert "period 0.8886 s" in spring_board.get_visible_text()
    spring_board.press_buttons("Reset")
    open_spring_tray(spring_board)
    spring_board.press_buttons("Type a value")
    spring_board.type_text("200")
    spring_board.press_buttons("OK", "Play")
    spring_board.advance_time(3000)
    assert "period 0.4443 s before 0.8886 s" in " ".join(spring_board.get_visible_text().split())


def test_tap_on_caption_inside_block_only_opens_values_tray(spring_board):
    original_lesson, (x, y) = spring_board.workbench.lesson, spring_board.get_part_centre("block")
    spring_board.tap_point(x, y + 18)
    assert spring_board.find_control("Mass").on_slide
    assert spring_board.workbench.lesson is original_lesson


def test_tap_on_assumption_caption_changes_assumption(board):
    board.draw_symbols(draw_pendulum())
    pose = board.workbench.mechanism
    *_, assumption_text = board.board.whiteboard.page_scene.captions.build_texts(board.find_part("rod"), pose)
    board.tap_point(*assumption_text.position)
    assert assumption_text.text == "string"
    assert board.find_part("rod").typed.get("acts_as") not in (None, "string")


def test_captions_avoid_handwriting(spring_board):
    letter = SimulatedHand().draw_polyline((870, 550), (875, 510), (900, 535), (925, 510), (930, 550))
    spring_board.press_buttons("Note")
    spring_board.draw_strokes(letter)
    texts = spring_board.board.whiteboard.page_scene.captions.build_texts(
        spring_board.find_part("block"), spring_board.workbench.mechanism
    )
    assert texts[0].text == "1 kg"
    assert not any(text.box.intersects_box(Box.from_strokes([letter])) for text in texts)


def test_label_inside_block_moves_with_block(spring_board):
    spring_board.draw_symbols(
        [
            [
                SimulatedHand().draw_polyline(
                    (880, 545), (883, 518), (893, 518), (897, 545), (903, 518), (913, 520), (917, 545)
                )
            ]
        ]
    )
    assert spring_board.get_part_kinds() == ["ground", "spring", "block"]
    (label,) = spring_board.workbench.mechanism.labels
    spring_board.tap_point(*label.at)
    spring_board.press_buttons("Keep as ink")
    start_y = spring_board.get_part_centre("block")[1]
    spring_board.press_buttons("Play")
    spring_board.advance_time(200)
    (letter,) = (
        shape
        for shape in spring_board.board.whiteboard.page_scene.get_export_shapes()
        if isinstance(shape, Ink | Layer)
    )
    assert letter.view.y == pytest.approx(spring_board.get_part_centre("block")[1] - start_y)
    assert letter.view.y > 30


def test_rough_incline_shows_normal_force_and_friction(board):
    pages.import_pages(board.workbench, load_example_lessons()[9].pages)
    board.advance_time()
    board.press_buttons("Show", "Forces")
    assert "N = 8.496 N" in board.get_visible_text()
    assert "f = 2.549 N" in board.get_visible_text()


def test_view_zooms_out_when_length_edit_moves_part_off_screen(spring_board):
    spring_board.draw_symbols(draw_spring_mass(x=400))
    for x, length_text in ((400, "1"), (900, "4")):  # the first length only sets the scale
        spring_board.tap_point(x, 335)
        spring_board.press_buttons("Length", "Type a value", length_text, "OK")
    assert spring_board.find_part("block").points[0][1] > 1080
    assert spring_board.get_part_centre("block")[1] < spring_board.find_control("Done").box.top
    assert spring_board.whiteboard.view.scale < 1


def test_unit_key_submits_value_in_that_unit(spring_board):
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Type a value", "5", "0", "0", "g")
    assert spring_board.find_part("block").typed["mass_kg"] == 0.5


def test_out_of_range_value_is_rejected_with_message(spring_board):
    original_lesson = spring_board.workbench.lesson
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Type a value", "−", "2", "OK")
    assert "Mass must be between" in spring_board.get_visible_text()
    assert spring_board.workbench.lesson is original_lesson


def test_slider_drag_during_playback_is_one_undo_step(spring_board):
    spring_board.press_buttons("Play")
    spring_board.advance_time(300)
    open_spring_tray(spring_board)
    start_s = spring_board.whiteboard.playback.frame.time_s
    spring_board.drag_slider("Stiffness", 1.0)
    assert spring_board.find_part("spring").typed == {"stiffness_n_m": 500}
    assert spring_board.whiteboard.playback.frame.time_s > start_s
    spring_board.press_buttons("Undo")
    assert spring_board.find_part("spring").typed == {}


def test_drag_during_playback_pulls_part(spring_board):
    spring_board.press_buttons("Play")
    x, y = spring_board.get_part_centre("block")
    spring_board.send_event("down", x, y)
    for step in range(1, 40):
        spring_board.send_event("move", x, y + 6 * step)
        spring_board.advance_time(20)
    assert spring_board.get_part_centre("block")[1] > 530 + 130
    spring_board.send_event("up", x, y + 234)
    spring_board.advance_time(300)
    assert spring_board.get_part_centre("block")[1] < 560
    assert not spring_board.workbench.page.pending


def test_seek_and_step_follow_analytic_trajectory(spring_board):
    playback, (_, start_y) = spring_board.whiteboard.playback, spring_board.get_part_centre("block")
    spring_board.press_buttons("Play")
    spring_board.advance_time(2000)
    spring_board.drag_slider("Time", 0.25)
    seek_time_s = playback.frame.time_s
    assert 0.4 < seek_time_s < 0.65
    spring_board.press_buttons("Step")
    assert playback.frame.time_s == pytest.approx(seek_time_s + 1 / 60)
    expected_displacement = 200 * 9.81 / 50 * (1 - math.cos(50**0.5 * playback.frame.time_s))
    assert spring_board.get_part_centre("block")[1] == pytest.approx(
        start_y + expected_displacement, abs=0.01
    )
    spring_board.press_buttons("Reset")
    assert spring_board.get_part_centre("block")[1] == start_y


def test_playback_speed_scales_simulation_time(spring_board):
    spring_board.press_buttons("Play", "× 0.25")
    start_s = spring_board.whiteboard.playback.frame.time_s
    spring_board.advance_time(1000)
    assert spring_board.whiteboard.playback.frame.time_s - start_s == pytest.approx(0.25, abs=0.01)


def test_long_press_drag_moves_part_and_connected_parts(spring_board):
    x, y = spring_board.get_part_centre("block")
    spring_board.drag_pointer((x, y), (x, y + 100), hold_ms=800)
    assert spring_board.get_part_centre("block")[1] == pytest.approx(y + 100, abs=1)
    assert max(point[1] for point in spring_board.find_part("spring").points) == pytest.approx(570, abs=6)
    spring_board.press_buttons("Undo")
    assert spring_board.get_part_centre("block") == (x, y)


def test_joint_is_removed_and_recreated_manually(spring_board):
    playback, joint_position = (
        spring_board.whiteboard.playback,
        max(spring_board.find_part("spring").points, key=lambda point: point[1]),
    )
    spring_board.tap_point(*joint_position)
    spring_board.press_buttons("Take apart")
    assert not playback.analysis.modes
    open_spring_tray(spring_board)
    spring_board.press_buttons("Join")
    spring_board.tap_point(joint_position[0], joint_position[1] + 20)
    assert [mode.frequency_rad_s for mode in playback.analysis.modes] == pytest.approx([50**0.5])


def test_block_is_stationary_without_gravity(spring_board):
    initial_centre = spring_board.get_part_centre("block")
    spring_board.press_buttons("Show", "Gravity", "Play")
    spring_board.advance_time(400)
    assert spring_board.get_part_centre("block") == pytest.approx(initial_centre)


def test_free_body_diagram_labels_each_force(spring_board):
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Free body", "Show", "Equilibrium")
    assert spring_board.get_visible_text().count("= 9.81 N") == 2


def test_static_beam_shows_reactions_and_shear_diagram(board):
    board.draw_symbols(draw_loaded_beam()).press_buttons("Play")
    left_reaction_n, right_reaction_n = (
        reaction.force_n[1] for reaction in board.whiteboard.playback.analysis.reactions
    )
    assert (left_reaction_n, right_reaction_n) == pytest.approx((7.5, 2.5), abs=0.15)
    assert f"= {left_reaction_n:.4g} N" in board.get_visible_text()
    board.press_buttons("Show", "Shear")
    assert f"−{right_reaction_n:.4g} N" in board.get_visible_text()
    board.press_buttons("Show", "Hogging +")
    assert f"−{left_reaction_n:.4g} N" in board.get_visible_text()


def test_moment_diagram_updates_with_rod_angle(board):
    pages.import_pages(board.workbench, load_example_lessons()[1].pages)
    board.advance_time()
    board.press_buttons("Show", "Moment")
    assert f"{9.81 / 27:.4g} N·m" in board.get_visible_text()  # mgL/27, at one third of the length
    board.press_buttons("Play", "Pause")
    angle_rad = math.radians(
        board.whiteboard.playback.frame.readings[board.find_part("link").id]["angle_deg"].value
    )
    assert abs(angle_rad) > 0.02
    assert f"{9.81 / 27 * math.cos(angle_rad):.4g} N·m" in board.get_visible_text()


def test_bob_trace_is_circular(board):
    board.draw_symbols(draw_pendulum())
    x, y = board.get_part_centre("ball")
    board.tap_point(x + 22, y)
    board.press_buttons("Trace", "Play")
    board.advance_time(1500)
    (trace,) = board.whiteboard.overlay_builder.traces.values()
    points = [point for chunk in trace.chunks for point in chunk.points]
    pin = board.find_part("pivot").points[0]
    assert min(x for x, _ in points) < pin[0] - 100
    assert [math.dist(point, pin) for point in points] == pytest.approx(
        [math.dist((x, y), pin)] * len(points)
    )


def test_unconstrained_body_diagnostic_appears_only_after_play(board):
    board.draw_symbols([[draw_pendulum()[2][0]]])
    assert "Nothing holds" not in board.get_visible_text()
    board.press_buttons("Play")
    assert "Nothing holds" in board.get_visible_text()


def test_first_tap_on_bob_opens_values_and_second_opens_joint(board):
    board.draw_symbols(draw_pendulum()).tap_point(*board.get_part_centre("ball"))
    assert "Mass" in board.get_visible_text()
    board.tap_point(*board.get_part_centre("ball"))
    assert "Take apart" in board.get_visible_text()


def test_energy_rounding_error_is_displayed_as_zero(board):
    pages.import_pages(board.workbench, load_example_lessons()[9].pages)
    board.advance_time()
    board.press_buttons("Show", "Energy")
    assert board.get_visible_text().count("0 J") == 5
    assert "×10" not in board.get_visible_text()


def test_plot_window_includes_recent_samples(spring_board):
    spring_board.tap_point(*spring_board.get_part_centre("block"))
    spring_board.press_buttons("Plot", "Travel up", "Play")
    spring_board.advance_time(10_200)
    assert "5 s 10 s 15 s" in spring_board.get_visible_text()


def test_arrows_enabled_after_pause_use_peak_scale_of_run(spring_board):
    spring_board.press_buttons("Play")
    spring_board.advance_time(1000)
    spring_board.whiteboard.playback.seek_to_time(0.02)  # at about 1/7 of the peak speed
    spring_board.press_buttons("Show", "Velocity")
    shaft = next(
        s
        for s in spring_board.board.whiteboard.page_scene.get_export_shapes()
        if isinstance(s, Path) and s.colour == "green"
    )
    assert math.dist(*shaft.points) < 50


def test_second_example_is_inserted_after_all_pages_of_first(board):
    incline, truss = load_example_lessons()[9], load_example_lessons()[12]
    for example in (incline, truss):
        pages.import_pages(board.workbench, example.pages)
    assert [page.caption for page in board.workbench.lesson.pages] == [
        page.caption for page in (*incline.pages, *truss.pages)
    ]


@pytest.mark.parametrize(("x", "expects_corner_position"), [(900, True), (1600, False)])
def test_plot_card_does_not_cover_mechanism(board, x, expects_corner_position):
    board.draw_symbols(draw_spring_mass(x=x))
    board.tap_point(*board.get_part_centre("block"))
    board.press_buttons("Plot", "Travel up", "Play")
    card_bounds = board.board.whiteboard.page_scene.get_layers()[-1].bounds
    assert (card_bounds.right > 1890) == expects_corner_position
    assert not any(
        card_bounds.contains_point(position)
        for part in board.workbench.mechanism.parts
        for position in part.points
    )
