"""The routing of pointer events and keys to gestures, controls and the top screen."""

from collections import deque

from sketch.board.compositor import Compositor
from sketch.board.recording import SessionRecording
from sketch.board.state import BoardState
from sketch.board.toolkit.gesture import Gesture, TapOrDragGesture
from sketch.board.toolkit.press_gesture import PressGesture
from sketch.board.toolkit.ui import Ui
from sketch.pen import Action, Began, Ended, Moved, PointerEvent


class InputDispatcher:
    """Creates a gesture for each contact, and passes the pen's actions to it."""

    def __init__(self, state: BoardState, compositor: Compositor, recording: SessionRecording) -> None:
        self._state, self._compositor, self._recording = state, compositor, recording
        self._action_queue: deque[Action] = deque()

    def dispatch_event(self, event: PointerEvent) -> None:
        """Record and handle `event`: a key, or a pointer event in board units."""
        if event.type == "key":
            self._recording.record_event(event)
            self._handle_key(event.key or "", event.text)
        else:
            self.dispatch_actions(self._convert_to_actions(event))

    def dispatch_move_event(self, event: PointerEvent) -> bool:
        """Apply the move `event` to the active gestures, and return whether any of them moved.

        This is safe to call during other work, because all other actions stay queued until the next poll.
        """
        actions = self._action_queue
        actions += self._convert_to_actions(event)
        queued_count = len(actions)
        while actions and isinstance(actions[0], Moved) and actions[0].contact in self._state.gestures:
            self._handle_action(actions.popleft())
        return len(actions) < queued_count

    def dispatch_actions(self, actions: list[Action]) -> None:
        """Append the pen `actions` to the queue, and handle all queued actions."""
        # Queued, so that an exception in one gesture does not drop the actions of another.
        self._action_queue += actions
        while self._action_queue:
            with self._state.report_input_errors():
                self._handle_action(self._action_queue.popleft())

    def flush_contacts(self) -> None:
        """End every active contact, when no up event can follow."""
        self.dispatch_actions(self._state.pen.flush())

    def _convert_to_actions(self, event: PointerEvent) -> list[Action]:
        self._recording.record_event(event)
        for observer in self._state.event_observers:
            observer(event)
        return self._state.pen.feed(event)

    def _handle_action(self, action: Action) -> None:
        if isinstance(action, Began):
            self._state.gestures[action.contact] = gesture = self._create_gesture(action)
            gesture.handle_move([(action.x, action.y, action.t_ms)])
        elif action.contact not in self._state.gestures:
            return
        elif isinstance(action, Moved):
            gesture = self._state.gestures[action.contact]
            gesture.handle_move(list(action.samples))
            self._state.needs_layout |= (
                isinstance(gesture, PressGesture) and gesture.control.on_slide is not None
            )
            return
        elif isinstance(action, Ended):
            self._state.gestures.pop(action.contact).handle_end(action.stroke)
        else:
            self._state.gestures.pop(action.contact).handle_cancel()
        self._state.invalidate_layout()

    def _create_gesture(self, begin_action: Began) -> Gesture:
        ui, screen = self._get_current_ui(), self._state.screens[-1]
        position = begin_action.x, begin_action.y
        if begin_action.is_eraser:
            return Gesture() if ui.has_panel_at(position) else screen.create_eraser_gesture(position)
        control = ui.find_control(position)
        if control is None:
            return Gesture() if ui.has_panel_at(position) else screen.create_gesture(position)
        if control.passes_drags and control.action:
            return TapOrDragGesture(control.action, screen.create_gesture(position))
        self._state.pen.disable_debounce(begin_action.contact)
        # Finish just-lifted strokes before this press.
        self._action_queue += self._state.pen.end_lifted_contacts()
        return PressGesture(control)

    def _handle_key(self, name: str, text: str) -> None:
        if name == "return":  # Done includes just-lifted strokes
            self.dispatch_actions(self._state.pen.feed(PointerEvent(self._state.now_ms, "done")))
        controls = self._get_current_ui().controls
        control = next((control for control in reversed(controls) if control.key == name), None)
        with self._state.report_input_errors():
            if name == "ctrl+q":
                self._state.request_quit()
            elif control is None:
                self._state.screens[-1].handle_key(name, text)
            elif control.action:
                control.action()
        self._state.invalidate_layout()

    def _get_current_ui(self) -> Ui:
        if self._state.needs_layout:
            self._compositor.update_layout()
        return self._compositor.ui
