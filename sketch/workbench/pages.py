"""Insertion, deletion and restoration of pages, and truncation of a page to its first drawing steps."""

from collections.abc import Sequence
from dataclasses import replace

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.lesson.deleted_pages import DeletedPageEntry
from sketch.lesson.limits import MAX_PAGES
from sketch.lesson.page import Page, generate_id
from sketch.mechanism.references import remove_dangling_references
from sketch.workbench.workbench import Workbench


def insert_pages(workbench: Workbench, index: int, *pages: Page, replaced_count: int = 0) -> None:
    """Insert copies of `pages` at `index`, replacing `replaced_count` pages, and open the first copy."""
    old_pages = workbench.lesson.pages
    if len(old_pages) + len(pages) - replaced_count > MAX_PAGES:
        raise InputError(f"A lesson holds at most {MAX_PAGES:,} pages. Start another lesson.")
    copies = (replace(page, id=generate_id()) for page in pages)
    workbench.change_lesson(
        replace(workbench.lesson, pages=(*old_pages[:index], *copies, *old_pages[index + replaced_count :]))
    )
    workbench.select_page(index)


def import_pages(workbench: Workbench, pages: Sequence[Page]) -> None:
    """Replace the open page with `pages` if it is blank; otherwise append them to the lesson."""
    if workbench.page.is_blank:
        insert_pages(workbench, workbench.page_index, *pages, replaced_count=1)
    else:
        insert_pages(workbench, len(workbench.lesson.pages), *pages)


def delete_page(workbench: Workbench, index: int) -> None:
    """Delete the page at `index`. Unless it is the open page, the open page stays open."""
    old_pages, open_index = workbench.lesson.pages, workbench.page_index
    new_lesson = replace(workbench.lesson, pages=old_pages[:index] + old_pages[index + 1 :])
    workbench.deletions.record_deletion(workbench.lesson, new_lesson, index, "deleted")
    workbench.change_lesson(new_lesson)
    workbench.select_page(open_index - (index < open_index))


def restore_page(workbench: Workbench, entry: DeletedPageEntry, page: Page) -> None:
    """Insert the deleted `page` into the open lesson and open it, as one undo step.

    It replaces the page that it was cleared from only if nothing was added to that. Otherwise it goes to
    `entry.page_index`, or through `import_pages` if it is from another lesson.
    """
    old_lesson = workbench.lesson
    cleared_page = old_lesson.find_page(entry.page_id)
    if entry.lesson_id != old_lesson.id:
        import_pages(workbench, [page])
    elif (
        cleared_page
        and not cleared_page.has_foreground
        and cleared_page.backgrounds in ((), page.backgrounds)
    ):
        insert_pages(workbench, old_lesson.pages.index(cleared_page), page, replaced_count=1)
    else:
        insert_pages(workbench, min(entry.page_index, len(old_lesson.pages)), page)
    workbench.deletions.record_restoration(old_lesson, workbench.lesson, entry, page)


def count_steps(page: Page) -> int:
    """Return the number of drawing steps on `page`, as `truncate_to_steps` defines them."""
    return len(_split_into_steps(page))


def truncate_to_steps(page: Page, step_count: int) -> Page:
    """Return `page` as it was after its first `step_count` drawing steps.

    A step is one symbol, or the consecutive note and pending strokes between two symbols.
    """
    visible_entries = {entry for step in _split_into_steps(page)[:step_count] for entry in step}
    mechanism = page.mechanism
    parts = tuple(part for part in mechanism.parts if (part.source or part.id) in visible_entries)
    part_ids, visible_source_ids = {part.id for part in parts}, {None, *visible_entries}
    joints = (
        replace(joint, parts=tuple(part_id for part_id in joint.parts if part_id in part_ids))
        for joint in mechanism.joints
    )
    mechanism = replace(
        mechanism,
        parts=parts,
        joints=tuple(joint for joint in joints if len(joint.parts) > 1),
        sources=tuple(source for source in mechanism.sources if source.id in visible_entries),
        labels=tuple(label for label in mechanism.labels if label.source in visible_source_ids),
        dimensions=tuple(entry for entry in mechanism.dimensions if entry.source in visible_source_ids),
    )
    notes = tuple(note for note in page.notes if note.stroke in visible_entries)
    return replace(
        page,
        mechanism=remove_dangling_references(mechanism),
        notes=notes,
        pending=tuple(stroke for stroke in page.pending if stroke in visible_entries),
    )


def _split_into_steps(page: Page) -> list[list[int | Stroke]]:
    """Return the steps of `page` in drawing order.

    Each is a source id, the id of a part that has no source, or consecutive strokes.
    """
    mechanism = page.mechanism
    timed_entries: list[tuple[float, int | Stroke]] = [
        (-1.0, part.id) for part in mechanism.parts if part.source is None
    ]
    timed_entries += [
        (min(map(_get_start_time_ms, source.strokes), default=0.0), source.id) for source in mechanism.sources
    ]
    timed_entries += [
        (_get_start_time_ms(stroke), stroke)
        for stroke in (*(note.stroke for note in page.notes), *page.pending)
    ]
    steps: list[list[int | Stroke]] = []
    for _, entry in sorted(timed_entries, key=lambda timed_entry: timed_entry[0]):
        if isinstance(entry, Stroke) and steps and isinstance(steps[-1][0], Stroke):
            steps[-1].append(entry)
        else:
            steps.append([entry])
    return steps


def _get_start_time_ms(stroke: Stroke) -> float:
    return 0.0 if stroke.t_ms is None else float(stroke.t_ms[0])
