from sketch.lesson.history import History
from sketch.lesson.page import Lesson
from tests.lesson.samples import create_sample_lesson


def test_undo_restores_cleared_lesson():
    history = History(lesson := create_sample_lesson())
    history.push_state(Lesson())
    assert history.undo_edit() is lesson
    assert not history.can_undo
    assert history.undo_edit() is lesson


def test_new_edit_clears_redo_stack():
    history = History("a")
    history.push_state("b")
    history.undo_edit()
    assert history.can_redo
    history.push_state("c")
    assert history.redo_edit() == "c"


def test_edits_with_same_gesture_form_one_undo_step():
    history = History(0)
    for value, gesture in [(1, "drag"), (2, "drag"), (3, "another drag"), (4, "another drag")]:
        history.push_state(value, gesture)
    assert history.undo_edit() == 2
    history.push_state(5, "another drag")
    assert [history.undo_edit(), history.undo_edit()] == [2, 0]
