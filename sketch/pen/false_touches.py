"""Detects presses that are not new strokes: contact bounces, duplicate reports and palms."""

from itertools import pairwise
from math import inf

from recognizer.geometry.planar import compute_segment_distance
from sketch.pen.actions import Sample
from sketch.pen.contact import Contact, compute_distance
from sketch.pen.events import PointerEvent

BOUNCE_MS = 35.0  # shorter than the pen-up interval of the fastest hatching
BOUNCE_DISTANCE = 8.0  # page units
VELOCITY_WINDOW_MS = 25.0

DUPLICATE_DISTANCE = 6.0
LIFTED_DUPLICATE_DISTANCE = 3.0  # after an up event, a more distant press is a second tap
DUPLICATE_WINDOW_MS = 100.0
EMULATED_CLICK_WINDOW_MS = 350.0  # some systems emit the click only after their double-tap timeout
PEN_DUPLICATE_WINDOW_MS = 1000.0  # wide, since SDL distinguishes a pen from the mouse reliably

STATIONARY_RADIUS = 12.0  # page units that a stationary contact may drift
DISTANT_STATIONARY_RADIUS = 8.0  # beyond HAND_SPAN, the contact may be a second user's small stroke
MAX_PALM_DRIFT = 40.0  # page units; a contact that moves further is drawing
PALM_DRIFT_SPEED = 0.01  # page units per ms; the slowest drawing is several times as fast
MIN_STATIONARY_MS = 300.0
HAND_SPAN = 400.0


def is_bounce(lifted_contact: Contact, down_sample: Sample) -> bool:
    """Return whether `down_sample` resumes `lifted_contact` within BOUNCE_MS.

    It must be near the last position, or near the position predicted from the last velocity.
    """
    last_sample = lifted_contact.samples[-1]
    if lifted_contact.lifted_ms is None or abs(down_sample[2] - lifted_contact.lifted_ms) > BOUNCE_MS:
        return False
    earlier_sample = next(
        (s for s in reversed(lifted_contact.samples) if last_sample[2] - s[2] >= VELOCITY_WINDOW_MS),
        last_sample,
    )
    extrapolation_factor = min(down_sample[2] - last_sample[2], 2 * BOUNCE_MS) / max(
        last_sample[2] - earlier_sample[2], VELOCITY_WINDOW_MS
    )
    predicted_sample = (
        last_sample[0] + extrapolation_factor * (last_sample[0] - earlier_sample[0]),
        last_sample[1] + extrapolation_factor * (last_sample[1] - earlier_sample[1]),
        down_sample[2],
    )
    tolerance = BOUNCE_DISTANCE + compute_distance(last_sample, predicted_sample) / 2
    return (
        compute_distance(last_sample, down_sample) <= BOUNCE_DISTANCE
        or compute_distance(predicted_sample, down_sample) <= tolerance
    )


def is_bounced_press(ended_contact: Contact, down_sample: Sample) -> bool:
    """Return whether `down_sample` is a bounce of `ended_contact`, a button tap that skipped debouncing."""
    return (
        ended_contact.skips_debounce
        and ended_contact.max_displacement <= BOUNCE_DISTANCE
        and is_bounce(ended_contact, down_sample)
    )


def is_duplicate_press(event: PointerEvent, other: Contact) -> bool:
    """Return whether the down `event` reports the contact `other` again, under a different pointer."""
    if other.matches_pointer(event):
        return False
    if event.device == other.device == "finger":
        return False
    if _is_delayed_duplicate(event, other):
        return True
    down_sample, first_sample = event.sample, other.samples[0]
    if (
        other.lifted_ms is not None
        and compute_distance(other.samples[-1], down_sample) > LIFTED_DUPLICATE_DISTANCE
    ):
        return False
    if (
        abs(event.t_ms - first_sample[2]) <= DUPLICATE_WINDOW_MS
        and compute_distance(first_sample, down_sample) <= DUPLICATE_DISTANCE
    ):
        return True
    if compute_distance(other.samples[-1], down_sample) > DUPLICATE_DISTANCE:
        return False
    if other.lifted_ms is None:
        return True
    return (
        other.max_displacement <= STATIONARY_RADIUS
        and abs(event.t_ms - other.lifted_ms) <= DUPLICATE_WINDOW_MS
    )


def _is_delayed_duplicate(event: PointerEvent, other: Contact) -> bool:
    """Return whether `event` is a mouse or touch duplicate that lies on the recent path of `other`.

    Windows reports a touch as both devices, and the second press may be delayed to any point of the stroke.
    """
    devices = {event.device, other.device}
    if devices not in ({"mouse", "pen"}, {"mouse", "finger"}):
        return False
    window_start_ms = event.t_ms - (PEN_DUPLICATE_WINDOW_MS if "pen" in devices else EMULATED_CLICK_WINDOW_MS)
    if other.lifted_ms is not None and other.lifted_ms < window_start_ms:
        return False
    for later, earlier in pairwise(reversed(other.samples)):
        if later[2] < window_start_ms:
            break
        segment = complex(earlier[0], earlier[1]), complex(later[0], later[1])
        if compute_segment_distance(complex(event.x, event.y), segment) <= DUPLICATE_DISTANCE:
            return True
    return compute_distance(other.samples[-1], event.sample) <= DUPLICATE_DISTANCE


def compute_palm_threshold(contact: Contact, other: Contact, now_ms: float) -> float:
    """Return the displacement up to which `contact` is a palm, given the simultaneous contact `other`.

    The result is in page units, or -1 if `contact` is not a palm.
    """
    if contact.device in ("pen", "mouse") or other.is_palm:
        return -1.0
    is_near = compute_distance(contact.samples[-1], other.samples[-1]) <= HAND_SPAN
    if is_near and (contact.device, other.device) == ("finger", "pen"):
        # A finger that was already drawing when the pen arrived belongs to a second user.
        return inf if contact.max_displacement <= MAX_PALM_DRIFT else -1.0
    if contact.skips_debounce and not is_near:
        return -1.0
    duration_ms, is_other_drawing = now_ms - contact.samples[0][2], other.max_displacement > MAX_PALM_DRIFT
    stationary_radius = STATIONARY_RADIUS if is_near else DISTANT_STATIONARY_RADIUS
    if duration_ms >= MIN_STATIONARY_MS and contact.samples[0][2] < other.samples[0][2]:
        allowed_drift = min(STATIONARY_RADIUS + PALM_DRIFT_SPEED * duration_ms, MAX_PALM_DRIFT)
        return (
            MAX_PALM_DRIFT
            if contact.max_displacement <= (allowed_drift if is_other_drawing else stationary_radius)
            else -1.0
        )
    is_either_lifted = contact.lifted_ms is not None or other.lifted_ms is not None
    if (
        is_other_drawing
        and contact.max_displacement <= stationary_radius
        and (duration_ms >= MIN_STATIONARY_MS or (is_near and is_either_lifted))
    ):
        return MAX_PALM_DRIFT if is_near and duration_ms >= MIN_STATIONARY_MS else stationary_radius
    return -1.0
