"""Keeps garbage collection pauses short, and returns large freed blocks to the system."""

import ctypes
import gc
import sys

GENERATION_1_THRESHOLD, GENERATION_2_THRESHOLD = 10, 1  # in collections of the previous generation
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # parameters of glibc's mallopt
MAX_FREE_HEAP_BYTES, MIN_MAPPED_BYTES = 16_000_000, 4_000_000


def limit_retained_memory() -> None:
    """Make glibc unmap each freed raster. By default, it keeps blocks of up to 32 MB for reuse."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, MIN_MAPPED_BYTES)
        mallopt(M_TRIM_THRESHOLD, MAX_FREE_HEAP_BYTES)


def enable_incremental_collection() -> None:
    """Freeze the survivors of each full collection, so that the next one scans only newer objects."""
    gc.set_threshold(gc.get_threshold()[0], GENERATION_1_THRESHOLD, GENERATION_2_THRESHOLD)
    gc.callbacks.append(_freeze_survivors)


def run_full_collection() -> None:
    """Unfreeze all objects and collect, to free cycles among frozen objects.

    This takes tens of milliseconds.
    """
    gc.unfreeze()
    gc.collect()


def _freeze_survivors(phase: str, info: dict[str, int]) -> None:
    if phase == "stop" and info["generation"] == 2:
        gc.freeze()
