"""Undo and redo. States are immutable and share unchanged objects, so each step uses little memory."""

from collections import deque
from collections.abc import Hashable

MAX_UNDO_STEPS = 2_000


class History[State]:
    """An undo history of immutable states, limited to `MAX_UNDO_STEPS`.

    >>> history = History("blank")
    >>> history.push_state("a spring")
    >>> history.undo_edit(), history.redo_edit()
    ('blank', 'a spring')
    """

    def __init__(self, initial_state: State) -> None:
        self.current_state = initial_state
        self._undo_stack: deque[State] = deque(maxlen=MAX_UNDO_STEPS)
        self._redo_stack: list[State] = []
        self._gesture: Hashable = None

    @property
    def can_undo(self) -> bool:
        """Whether there is an edit to undo."""
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        """Whether there is an edit to redo."""
        return bool(self._redo_stack)

    def push_state(self, state: State, gesture: Hashable = None) -> None:
        """Make `state` current, and clear the redo stack.

        Consecutive edits with the same `gesture`, such as one drag of a slider, form one undo step.
        """
        if state is self.current_state:
            return
        if gesture is None or gesture != self._gesture:
            self._undo_stack.append(self.current_state)
        self.current_state, self._gesture = state, gesture
        self._redo_stack.clear()

    def amend_state(self, state: State) -> None:
        """Make `state` current without an undo step, and keep the redo stack."""
        self.current_state = state

    def undo_edit(self) -> State:
        """Restore the previous state if there is one, and return the current state."""
        if self._undo_stack:
            self._redo_stack.append(self.current_state)
            self.current_state, self._gesture = self._undo_stack.pop(), None
        return self.current_state

    def redo_edit(self) -> State:
        """Restore the last undone state if there is one, and return the current state."""
        if self._redo_stack:
            self._undo_stack.append(self.current_state)
            self.current_state = self._redo_stack.pop()
        return self.current_state
