"""Keeps the store's deleted pages consistent with the open lesson through undo and redo."""

import time
from dataclasses import dataclass

from sketch.lesson.deleted_pages import DeletedPageEntry, DeletionReason
from sketch.lesson.page import Lesson, Page, generate_id
from sketch.lesson.store import Store


@dataclass(frozen=True)
class Deletion:
    """Two adjacent states of the undo history, which differ by the deletion of `page`."""

    entry: DeletedPageEntry
    page: Page
    lesson_with_page: Lesson
    lesson_without_page: Lesson


class DeletionTracker:
    """The deletions and restorations in one undo history. With no `store`, it saves nothing."""

    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._deletions: dict[frozenset[int], Deletion] = {}  # by id() of both lessons

    def record_deletion(
        self, old_lesson: Lesson, new_lesson: Lesson, page_index: int, reason: DeletionReason
    ) -> None:
        """Make page `page_index` of `old_lesson` restorable, unless it is blank.

        Call this before `new_lesson` is saved.
        """
        page = old_lesson.pages[page_index]
        if not page.is_blank:
            entry = DeletedPageEntry(
                generate_id(), old_lesson.id, old_lesson.title, page.id, page_index, reason, time.time()
            )
            self._record_deletion(Deletion(entry, page, old_lesson, new_lesson), old_lesson, new_lesson)

    def record_restoration(
        self, old_lesson: Lesson, new_lesson: Lesson, entry: DeletedPageEntry, page: Page
    ) -> None:
        """Remove `entry` from the deleted pages, because `new_lesson` contains its `page`."""
        self._record_deletion(Deletion(entry, page, new_lesson, old_lesson), old_lesson, new_lesson)

    def apply_transition(self, old_lesson: Lesson, new_lesson: Lesson) -> None:
        """Add or remove a deleted page if `old_lesson` and `new_lesson` differ by a recorded deletion."""
        deletion = self._deletions.get(frozenset((id(old_lesson), id(new_lesson))))
        if deletion and self._store:
            if new_lesson is deletion.lesson_without_page:
                self._store.add_deleted_page(deletion.entry, deletion.page)
            else:
                self._store.remove_deleted_page(deletion.entry.id, new_lesson)

    def replace_lesson(self, old_lesson: Lesson, new_lesson: Lesson) -> None:
        """Track `new_lesson`, which has replaced `old_lesson` in the undo history."""
        for key in [key for key in self._deletions if id(old_lesson) in key]:
            deletion = self._deletions.pop(key)
            lessons = [
                new_lesson if lesson is old_lesson else lesson
                for lesson in (deletion.lesson_with_page, deletion.lesson_without_page)
            ]
            self._deletions[frozenset(map(id, lessons))] = Deletion(deletion.entry, deletion.page, *lessons)

    def _record_deletion(self, deletion: Deletion, old_lesson: Lesson, new_lesson: Lesson) -> None:
        self._deletions[frozenset((id(old_lesson), id(new_lesson)))] = deletion
        self.apply_transition(old_lesson, new_lesson)
