"""Tracks every pointer, and converts its events into actions."""

from collections import deque
from itertools import chain, count, permutations
from math import isfinite

import numpy as np

from recognizer import Stroke
from sketch.pen.actions import Action, Began, Cancelled, Ended, Moved, Sample
from sketch.pen.calibration import Calibration
from sketch.pen.contact import PENDING_TIMEOUT_MS, Contact, compute_distance
from sketch.pen.dequantization import dequantize_samples
from sketch.pen.events import ERASER_BUTTONS, PRIMARY_BUTTON, PointerEvent
from sketch.pen.false_touches import (
    BOUNCE_MS,
    DUPLICATE_DISTANCE,
    EMULATED_CLICK_WINDOW_MS,
    MIN_STATIONARY_MS,
    STATIONARY_RADIUS,
    compute_palm_threshold,
    is_bounce,
    is_bounced_press,
    is_duplicate_press,
)
from sketch.pen.gap_repair import repair_stalls

POSITION_TOLERANCE = 1.5  # page units
MAX_CONTACT_COUNT = 20  # above this, the oldest contact is assumed to have lost its up event
MAX_SAMPLE_COUNT = 120_000  # two minutes at 1000 Hz; a longer stroke continues as a new contact
CONTACT_HISTORY_LENGTH = 8


class Pen:
    """Converts pointer events into actions, correcting positions with `calibration` if it is given.

    >>> pen = Pen()
    >>> pen.feed(PointerEvent(0, "down", 10, 20))
    [Began(contact=1, x=10, y=20, t_ms=0, is_eraser=False)]
    >>> pen.feed(PointerEvent(8, "up", 14, 20))
    [Moved(contact=1, samples=((14, 20, 8),))]
    >>> [type(action).__name__ for action in pen.tick(50)]
    ['Ended']
    """

    def __init__(self, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self._contacts: list[Contact] = []
        self._ended_contacts: deque[Contact] = deque(maxlen=CONTACT_HISTORY_LENGTH)
        self._id_counter = count(1)
        self._pending_actions: list[Action] = []

    @property
    def has_contacts(self) -> bool:
        """Whether any contact is down, or is lifted and still being debounced."""
        return bool(self._contacts)

    def feed(self, event: PointerEvent) -> list[Action]:
        """Process `event`, and return the resulting actions.

        A "done" event ends every stroke except those that other users are still drawing.
        """
        if isfinite(event.x + event.y + event.t_ms):
            self._process_timeouts(event.t_ms)
            if event.type == "done":
                self._handle_done(event)
            elif event.type == "down":
                self._handle_down(event)
            elif event.type in ("move", "up") and (contact := self._find_active_contact(event)):
                self._handle_move_or_up(contact, event)
        return self._collect_actions(event.t_ms)

    def tick(self, t_ms: float) -> list[Action]:
        """Advance the clock to `t_ms`, and return the resulting actions.

        Call at every poll: a stroke ends only when the debounce interval after its up event has expired.
        """
        self._process_timeouts(t_ms)
        return self._collect_actions(t_ms)

    def flush(self) -> list[Action]:
        """End every contact, as at the end of a recording or on exit, and return the resulting actions."""
        for contact in list(self._contacts):
            self._end_contact(contact)
        return self._collect_actions(0.0)

    def end_lifted_contacts(self) -> list[Action]:
        """End the lifted contacts without further debouncing, and return the resulting actions.

        Call before a button's command runs, so that it applies to every finished stroke.
        """
        for contact in [contact for contact in self._contacts if contact.lifted_ms is not None]:
            self._end_contact(contact)
        actions, self._pending_actions = self._pending_actions, []
        return actions

    def disable_debounce(self, contact_id: int) -> None:
        """Make the contact `contact_id`, a button press, end at its up event without debouncing."""
        for contact in self._contacts:
            contact.skips_debounce |= contact.id == contact_id

    def _find_active_contact(self, event: PointerEvent) -> Contact | None:
        for contact in self._contacts:
            if contact.lifted_ms is None and contact.matches_pointer(event):
                return contact
        return None

    def _handle_down(self, event: PointerEvent) -> None:
        sample = event.sample
        if active_contact := self._find_active_contact(event):
            if active_contact.is_eraser and active_contact.button != PRIMARY_BUTTON:
                return  # X11 reports the tip as well as the barrel button that is held
            if (
                event.button != PRIMARY_BUTTON
                or compute_distance(active_contact.samples[0], sample) + active_contact.max_displacement
                <= POSITION_TOLERANCE
            ):
                return
            self._end_contact(active_contact)  # its up event was lost
        for contact in self._contacts:
            if contact.device == event.device and is_bounce(contact, sample):
                contact.pointer, contact.button, contact.lifted_ms = event.pointer, event.button, None
                if contact.id is None and event.button == PRIMARY_BUTTON:
                    contact.is_eraser = False  # the eraser contact was a right click
                contact.add_sample(sample)
                return
        if event.button not in (PRIMARY_BUTTON, *ERASER_BUTTONS):
            return
        if self._is_repeated_press(event):
            self._merge_duplicate(event)
        else:
            self._begin_contact(event)

    def _merge_duplicate(self, event: PointerEvent) -> None:
        """Copy the eraser flag or the device of the duplicate press `event` to the original contact."""
        contact = next(
            (c for c in self._contacts if c.lifted_ms is None and is_duplicate_press(event, c)), None
        )
        if contact is None:
            return
        if event.button in ERASER_BUTTONS:
            # Touch events carry no buttons. A later right click is the system's press-and-hold.
            if not contact.is_eraser and event.t_ms - contact.samples[0][2] <= EMULATED_CLICK_WINDOW_MS:
                self._cancel_contact(contact)
                contact.is_eraser = True
        elif (
            event.device == "pen"
            and compute_distance(contact.samples[-1], event.sample) <= DUPLICATE_DISTANCE
        ):
            # Track the pen's pointer instead of the duplicate's, which enables palm rejection.
            contact.device, contact.pointer, contact.button = event.device, event.pointer, event.button

    def _is_repeated_press(self, event: PointerEvent) -> bool:
        return any(
            is_duplicate_press(event, other) for other in (*self._contacts, *self._ended_contacts)
        ) or any(is_bounced_press(ended_contact, event.sample) for ended_contact in self._ended_contacts)

    def _begin_contact(self, event: PointerEvent) -> None:
        if len(self._contacts) >= MAX_CONTACT_COUNT:
            self._end_contact(self._contacts[0])
        last_samples = (other.samples[-1] for other in (*self._contacts, *self._ended_contacts))
        may_be_stale = any(
            compute_distance(last_sample, event.sample) <= POSITION_TOLERANCE for last_sample in last_samples
        )
        is_eraser = event.button in ERASER_BUTTONS
        self._contacts.append(
            Contact(event.device, event.pointer, [event.sample], event.button, is_eraser, may_be_stale)
        )

    def _handle_move_or_up(self, contact: Contact, event: PointerEvent) -> None:
        sample = event.sample
        if event.type == "move":
            if event.pressed is False:
                self._lift_contact(contact, event.t_ms)  # its up event was lost
            elif len(contact.samples) >= MAX_SAMPLE_COUNT:
                self._split_contact(contact, [contact.samples[-1], sample])
            else:
                self._split_contact(contact, contact.add_sample(sample))
        elif event.button == contact.button or (event.button == PRIMARY_BUTTON and not contact.is_eraser):
            if compute_distance((contact.pending_samples or contact.samples)[-1], sample):
                contact = self._split_contact(contact, contact.add_sample(sample))
            self._lift_contact(contact, event.t_ms)

    def _lift_contact(self, contact: Contact, t_ms: float) -> None:
        contact = self._split_contact(contact, contact.resolve_pending_samples(is_lifting=True))
        contact.lifted_ms = t_ms
        self._update_palm_thresholds(t_ms)
        if contact.skips_debounce:
            self._end_contact(contact)

    def _split_contact(self, contact: Contact, samples: list[Sample]) -> Contact:
        """End `contact` and return a new one that starts with `samples`.

        Return `contact` if `samples` is empty.
        """
        if not samples:
            return contact
        if contact.max_displacement == 0:
            contact.palm_threshold = 0.0  # cancels a spurious start, so that it leaves no dot
        self._end_contact(contact)
        successor = Contact(contact.device, contact.pointer, samples[:1], contact.button, contact.is_eraser)
        successor.accept_samples(samples[1:])
        self._contacts.append(successor)
        return successor

    def _handle_done(self, event: PointerEvent) -> None:
        for contact in list(self._contacts):
            is_drawing = contact.lifted_ms is None and event.t_ms - contact.samples[-1][2] < MIN_STATIONARY_MS
            if contact.matches_pointer(event) or not is_drawing:
                self._end_contact(contact)

    def _process_timeouts(self, t_ms: float) -> None:
        for contact in list(self._contacts):
            if contact.lifted_ms is not None:
                if abs(t_ms - contact.lifted_ms) > BOUNCE_MS:
                    self._end_contact(contact)
            elif contact.pending_samples and t_ms - contact.pending_samples[-1][2] > PENDING_TIMEOUT_MS:
                self._split_contact(contact, contact.resolve_pending_samples())

    def _update_palm_thresholds(self, t_ms: float) -> None:
        for contact, other in permutations(self._contacts, 2):
            if other.lifted_ms is None or other.lifted_ms > contact.samples[0][2]:
                contact.palm_threshold = max(
                    contact.palm_threshold, compute_palm_threshold(contact, other, t_ms)
                )

    def _collect_actions(self, t_ms: float) -> list[Action]:
        if len(self._contacts) > 1:
            self._update_palm_thresholds(t_ms)
        for contact in self._contacts:
            is_unconfirmed = (
                contact.has_suspect_start and contact.max_displacement == 0 and contact.lifted_ms is None
            )
            if not (
                is_unconfirmed
                and (contact.pending_samples or t_ms - contact.samples[0][2] < PENDING_TIMEOUT_MS)
            ):
                self._emit_actions(contact)
        actions, self._pending_actions = self._pending_actions, []
        return actions

    def _emit_actions(self, contact: Contact) -> None:
        """Queue the actions for the changes in `contact` since the previous call."""
        # An eraser contact within STATIONARY_RADIUS is a right click, which must not erase.
        if contact.is_palm or (contact.is_eraser and contact.max_displacement <= STATIONARY_RADIUS):
            self._cancel_contact(contact)
            return
        new_samples = contact.samples[contact.emitted_count :]
        contact.emitted_count = len(contact.samples)
        if self.calibration:
            new_samples = [(*self.calibration.correct_position(x, y), t_ms) for x, y, t_ms in new_samples]
        if contact.id is None:
            contact.id = next(self._id_counter)
            self._pending_actions.append(Began(contact.id, *new_samples.pop(0), contact.is_eraser))
        if new_samples:
            self._pending_actions.append(Moved(contact.id, tuple(new_samples)))

    def _cancel_contact(self, contact: Contact) -> None:
        """Queue a Cancelled action if `contact` has begun, and reset its emitted samples."""
        if contact.id is not None:
            self._pending_actions.append(Cancelled(contact.id))
        contact.id, contact.emitted_count = None, 0

    def _end_contact(self, contact: Contact) -> None:
        contact.resolve_pending_samples(is_lifting=True)
        self._emit_actions(contact)
        self._contacts.remove(contact)
        if contact.id is not None:
            self._pending_actions.append(Ended(contact.id, self._build_stroke(contact), contact.is_eraser))
        if contact.lifted_ms is None:
            contact.lifted_ms = contact.samples[-1][2]
        self._ended_contacts.append(contact)

    def _build_stroke(self, contact: Contact) -> Stroke:
        """Return the repaired and calibrated stroke of `contact`, in page units.

        End hooks remain, since the segmenter ignores them.
        """
        samples = np.fromiter(chain.from_iterable(contact.samples), float).reshape(-1, 3)
        x, y, t_ms = repair_stalls(dequantize_samples(samples)).T
        if self.calibration:
            x, y = self.calibration.correct_position(x, y)
        return Stroke(np.column_stack([x, y]), t_ms)
