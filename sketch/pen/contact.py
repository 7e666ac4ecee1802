"""One contact with the board, and outlier rejection for its samples.

A sample is accepted immediately unless its step is much longer than the preceding steps. It is then buffered
until later samples show whether the pointer returned (an outlier), continued at the same speed (a fast
stroke), or continued slowly from the new position (a discontinuity, which starts another stroke).
"""

from dataclasses import dataclass, field
from itertools import pairwise, starmap
from math import hypot

from sketch.pen.actions import Sample
from sketch.pen.events import PRIMARY_BUTTON, Device, PointerEvent

MIN_JUMP_DISTANCE = 20.0  # page units; a shorter step is always accepted
JUMP_RATIO = 3.0  # multiple of the adjacent step lengths
STEP_DECAY = 0.7  # factor applied to the recent step length per sample
MIN_JUMP_SPEED = 1.0  # page units per ms; a slower step is real motion across a sampling gap
MAX_PLAUSIBLE_SPEED = 4.0  # page units per ms, starting from zero speed
MIN_DISCONTINUITY_DISTANCE = 120.0  # page units
# Page units; on a low-rate device, a fast straight stroke can have steps this long.
MIN_COLLINEAR_DISCONTINUITY_DISTANCE = 200.0
HEADING_LENGTH = 6.0  # page units over which the direction of motion is estimated
MAX_FIRST_MOVE_DISTANCE = 60.0  # page units that a hand can travel before a slow board's first move event
DISCONTINUITY_RATIO = 6.0  # multiple of the adjacent step lengths
MAX_OUTLIER_COUNT = 3  # consecutive samples
PENDING_TIMEOUT_MS = 60.0  # more than two sample periods of the slowest devices
MIN_COLLINEAR_COSINE = 0.9
LATERAL_JUMP_RATIO = 1.5  # a real stroke does not change direction one sample after its start


def compute_distance(a: Sample, b: Sample) -> float:
    """Return the distance between samples `a` and `b`, in page units."""
    return hypot(a[0] - b[0], a[1] - b[1])


def _compute_speed(a: Sample, b: Sample) -> float:
    return compute_distance(a, b) / max(b[2] - a[2], 1.0)


def _are_collinear(a: Sample, b: Sample, c: Sample) -> bool:
    dot_product = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1])
    return dot_product > MIN_COLLINEAR_COSINE * compute_distance(a, b) * compute_distance(b, c)


@dataclass(eq=False, slots=True)
class Contact:
    """The state of one pointer from its down event until its stroke ends."""

    device: Device
    pointer: int
    samples: list[Sample]
    button: int = PRIMARY_BUTTON
    is_eraser: bool = False
    has_suspect_start: bool = False  # it began at the end of a previous stroke, so the position may be stale
    id: int | None = None  # set from its Began action until it is cancelled
    emitted_count: int = 0  # number of samples already emitted in actions
    pending_samples: list[Sample] = field(default_factory=list)
    recent_step_length: float = 0.0  # decaying maximum of the recent step lengths
    max_displacement: float = 0.0  # maximum distance from the first sample
    lifted_ms: float | None = None
    skips_debounce: bool = False  # it ends at its up event, without debouncing
    palm_threshold: float = -1.0  # it is a palm while max_displacement does not exceed this

    @property
    def is_palm(self) -> bool:
        """Whether the contact is currently classified as a palm."""
        return self.max_displacement <= self.palm_threshold

    def matches_pointer(self, event: PointerEvent) -> bool:
        """Return whether `event` has the same device and pointer as this contact."""
        return self.pointer == event.pointer and self.device == event.device

    def add_sample(self, sample: Sample) -> list[Sample]:
        """Accept or buffer `sample`.

        Return the first samples of a new stroke after a discontinuity, else [].
        """
        if not self.pending_samples:
            if self._is_jump(sample):
                self.pending_samples.append(sample)
            else:
                self.accept_samples([sample])
            return []
        last_sample = self.samples[-1]
        jump_distance = compute_distance(last_sample, self.pending_samples[0])
        following_step = compute_distance(self.pending_samples[-1], sample)
        if compute_distance(last_sample, sample) < jump_distance / 2 < following_step:
            self.pending_samples.clear()
            return self.add_sample(sample)
        self.pending_samples.append(sample)
        if following_step > jump_distance / JUMP_RATIO or len(self.pending_samples) > MAX_OUTLIER_COUNT:
            return self.resolve_pending_samples()
        return []

    def resolve_pending_samples(self, is_lifting: bool = False) -> list[Sample]:
        """Accept or discard the pending samples. Return them if they start a new stroke, else [].

        If `is_lifting`, samples after a mid-stroke discontinuity are discarded.
        """
        pending_samples, self.pending_samples = self.pending_samples, []
        # Drivers send (0, 0) for "no position".
        pending_samples = [sample for sample in pending_samples if sample[:2] != (0, 0)]
        if not pending_samples:
            return []
        following_step = max(starmap(compute_distance, pairwise(pending_samples)), default=0.0)
        if self.max_displacement == 0:
            if self._has_spurious_start(pending_samples, following_step):
                return pending_samples
        elif self._is_discontinuity(pending_samples, max(following_step, self.recent_step_length)):
            return [] if is_lifting else pending_samples
        self.accept_samples(pending_samples)
        return []

    def _is_jump(self, sample: Sample) -> bool:
        last_sample = self.samples[-1]
        if compute_distance(last_sample, sample) <= MIN_JUMP_DISTANCE + JUMP_RATIO * self.recent_step_length:
            return False
        if self.max_displacement == 0:
            return self.has_suspect_start or _compute_speed(last_sample, sample) > MAX_PLAUSIBLE_SPEED
        return _compute_speed(last_sample, sample) > MIN_JUMP_SPEED or sample[:2] == (0, 0)

    def _is_discontinuity(self, pending_samples: list[Sample], step_length: float) -> bool:
        last_sample, first_pending = self.samples[-1], pending_samples[0]
        earlier_sample = next(
            (s for s in reversed(self.samples) if compute_distance(s, last_sample) >= HEADING_LENGTH),
            last_sample,
        )
        is_collinear = _are_collinear(earlier_sample, last_sample, first_pending) or _are_collinear(
            last_sample, first_pending, pending_samples[-1]
        )
        min_distance = MIN_COLLINEAR_DISCONTINUITY_DISTANCE if is_collinear else MIN_DISCONTINUITY_DISTANCE
        is_distant = compute_distance(last_sample, first_pending) > max(
            min_distance, DISCONTINUITY_RATIO * step_length
        )
        return is_distant and _compute_speed(last_sample, first_pending) > MAX_PLAUSIBLE_SPEED

    def _has_spurious_start(self, pending_samples: list[Sample], following_step: float) -> bool:
        start_sample, first_pending, last_pending = self.samples[-1], pending_samples[0], pending_samples[-1]
        if not self.has_suspect_start:
            return (following_step > 0 or start_sample[:2] == (0, 0)) and self._is_discontinuity(
                pending_samples, following_step
            )
        jump_distance = compute_distance(start_sample, first_pending)
        if following_step == 0:
            return _compute_speed(start_sample, first_pending) > MAX_PLAUSIBLE_SPEED
        is_collinear = _are_collinear(start_sample, first_pending, last_pending)
        is_delayed_start = (
            is_collinear
            and jump_distance < MAX_FIRST_MOVE_DISTANCE
            and _compute_speed(start_sample, first_pending) < MIN_JUMP_SPEED
        )
        return (
            jump_distance > (JUMP_RATIO if is_collinear else LATERAL_JUMP_RATIO) * following_step
            and not is_delayed_start
        )

    def accept_samples(self, samples: list[Sample]) -> None:
        """Append `samples` without filtering, and update `recent_step_length` and `max_displacement`."""
        for sample in samples:
            if step_length := compute_distance(self.samples[-1], sample):
                self.recent_step_length = max(step_length, STEP_DECAY * self.recent_step_length)
                self.max_displacement = max(self.max_displacement, compute_distance(self.samples[0], sample))
            self.samples.append(sample)
