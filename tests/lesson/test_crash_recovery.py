import sys

import pytest

from tests.lesson.kill_harness import has_whole_slides, kill_board_while_drawing
from tests.lesson.migration_kills import create_large_store, kill_during_migration
from tests.sample_backgrounds import write_slides

# benchmarks/stress/kills.py requires 250 ms; this test must also pass on an overloaded machine.
MAX_UNSAVED_AGE_S = 1.0


@pytest.mark.skipif(sys.platform == "win32", reason="kills a process group")
def test_finished_strokes_survive_process_kill(user_directory):
    saved_count = 0
    for run_index, delay_s in enumerate([1.31, 1.57, 1.2]):
        strokes, lesson = kill_board_while_drawing(user_directory, run_index, delay_s)
        assert {is_saved for age_s, is_saved in strokes if age_s > MAX_UNSAVED_AGE_S} == {True}
        saved_count += sum(is_saved for _, is_saved in strokes)
        assert len(lesson.pages[0].strokes) == saved_count


@pytest.mark.skipif(sys.platform == "win32", reason="kills a process group")
def test_kill_during_pdf_import_keeps_the_strokes_and_all_slides_or_none(user_directory, tmp_path):
    slides_path = write_slides(tmp_path / "slides.pdf", 4, (800, 600))
    strokes, lesson = kill_board_while_drawing(user_directory, 0, 0.02, slides_path=slides_path)
    assert all(is_saved for age_s, is_saved in strokes if age_s > MAX_UNSAVED_AGE_S)
    has_whole_slides(lesson, slides_path, 4)


def test_kill_at_any_time_in_a_migration_loses_no_row(tmp_path):
    original_path = create_large_store(tmp_path / "original.sqlite", 50)
    stage, duration_s = kill_during_migration(original_path, tmp_path / "complete", None)
    assert stage == "after the upgrade"
    kill_during_migration(original_path, tmp_path / "interrupted", duration_s / 2)
