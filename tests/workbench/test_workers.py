"""Tests of asynchronous jobs: interprocess pickling, races with user edits, and worker crashes."""

import multiprocessing

import pytest

from sketch.lesson.page import Lesson, Page
from sketch.mechanism.parts import Mechanism, Part, Source
from sketch.reading.symbols import symbol_sheet
from sketch.workbench import Workbench, pages
from sketch.workbench.ipc_pickler import IpcPickler
from sketch.workbench.worker_state import WorkerState
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_spring_mass


@pytest.fixture
def workbench():
    workbench = Workbench(processes=True)
    yield workbench
    workbench.close()


def get_part_kinds(workbench):
    return [part.kind for part in workbench.mechanism.parts]


def test_stroke_is_transferred_once_and_keeps_identity():
    parent_pickler, child_pickler, stroke = (
        IpcPickler(),
        IpcPickler(),
        SimulatedHand().draw_box(0, 0, 100, 100),
    )
    first_message, second_message = parent_pickler.dumps([stroke]), parent_pickler.dumps([stroke])
    assert len(second_message) < 100 < len(first_message)
    assert parent_pickler.loads(child_pickler.dumps(child_pickler.loads(first_message))) == [stroke]


def test_source_is_transferred_once_and_keeps_identity():
    parent_pickler, child_pickler = IpcPickler(), IpcPickler()
    source = Source(1, (SimulatedHand().draw_box(0, 0, 100, 100),), "block")
    child_pickler.loads(parent_pickler.dumps(source))
    second_message = parent_pickler.dumps(Mechanism(sources=(source,)))
    assert parent_pickler.loads(child_pickler.dumps(child_pickler.loads(second_message))).sources[0] is source


def test_strokes_are_resent_after_page_change(workbench):
    ceiling, spring, box = draw_spring_mass()
    for strokes in (ceiling, spring, box):
        workbench.draw(*strokes)
        workbench.read_pending_strokes()
        workbench.wait_until_idle()
        pages.insert_pages(workbench, 1, Page())
        workbench.submit_job(WorkerState.segment_strokes, strokes)
        workbench.select_page(0)
    assert get_part_kinds(workbench) == ["ground", "spring", "block"]
    assert workbench.page.strokes == [*ceiling, *spring, *box]


def test_unpicklable_job_is_reported_and_next_job_runs(workbench):
    workbench.submit_job(lambda worker_state: None)
    workbench.draw(SimulatedHand().draw_box(0, 0, 100, 100))
    workbench.read_pending_strokes()
    workbench.wait_until_idle()
    assert "Something went wrong" in workbench.notices[0]
    assert get_part_kinds(workbench) == ["block"]


def test_stroke_drawn_during_recognition_stays_pending(workbench):
    *symbols, (box,) = draw_spring_mass()
    for strokes in symbols:
        workbench.draw(*strokes)
        workbench.read_pending_strokes()
    workbench.draw(box)
    workbench.wait_until_idle()
    assert get_part_kinds(workbench) == ["ground", "spring"]
    assert workbench.page.pending == (box,)


def test_prefetch_leaves_page_unchanged_and_done_includes_later_strokes(workbench):
    ceiling, spring, _ = draw_spring_mass()
    workbench.draw(*ceiling)
    workbench.prefetch_reading()
    workbench.wait_until_idle()
    assert get_part_kinds(workbench) == []
    workbench.draw(*spring)
    workbench.read_pending_strokes()
    workbench.wait_until_idle()
    assert get_part_kinds(workbench) == ["ground", "spring"]


def test_undo_cancels_queued_recognition():
    workbench = Workbench()
    workbench.draw(SimulatedHand().draw_box(0, 0, 100, 100))
    workbench.read_pending_strokes()
    workbench.undo()
    workbench.wait_until_idle()
    assert workbench.page.is_blank


def test_crashed_worker_is_reported_and_restarted(workbench):
    workbench.draw(SimulatedHand().draw_box(0, 0, 100, 100))
    workbench.warm_up_workers()
    workbench.wait_until_idle()
    for worker in multiprocessing.active_children():
        worker.kill()
    workbench.submit_job(WorkerState.warm_up_caches)
    workbench.read_pending_strokes()
    workbench.wait_until_idle()
    assert "Something went wrong" in workbench.notices[0]
    assert get_part_kinds(workbench) == ["block"]


@pytest.mark.parametrize("name", [symbol.name for symbol in symbol_sheet()])
def test_any_source_can_be_reread_as_any_symbol(name):
    workbench = Workbench()
    for symbol in symbol_sheet():
        workbench.open_lesson(Lesson())
        workbench.draw(*symbol.examples[0].strokes)
        workbench.read_pending_strokes()
        workbench.wait_until_idle()
        workbench.reread_source(workbench.mechanism.sources[0].id, name)
        workbench.wait_until_idle()
        assert not workbench.notices, symbol.name
        assert workbench.mechanism.sources[0].picked


def test_invalid_recognition_result_leaves_strokes_pending(monkeypatch):
    invalid_mechanism = Mechanism((Part(1, "load", ((0, 0), (90, 0))),), next_id=2)
    monkeypatch.setattr("sketch.reading.read", lambda *_: invalid_mechanism)
    workbench, box = Workbench(), SimulatedHand().draw_box(0, 0, 100, 100)
    workbench.draw(box)
    workbench.read_pending_strokes()
    workbench.wait_until_idle()
    assert workbench.page.pending == (box,)
    assert "left as it was" in workbench.notices[0]


def test_prefetch_starts_when_busy_worker_becomes_idle(workbench):
    for strokes in draw_spring_mass():
        workbench.draw(*strokes)
        workbench.prefetch_reading()
    assert len(workbench.worker.jobs) == 1
    workbench.wait_until_idle()
    workbench.poll_results()
    (job,) = workbench.worker.jobs
    assert job.args == (workbench.mechanism, workbench.page.pending)
