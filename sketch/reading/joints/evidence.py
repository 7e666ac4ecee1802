"""What the labels of a figure say about its structure."""

from sketch.reading.candidates import PartCandidate
from sketch.reading.figure import Measure
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import ARROW_KINDS

SMOOTH_WORDS = ("smooth", "frictionless")
LOAD_MEASURES: tuple[Measure, ...] = ("force", "torque", "load_intensity")


def states_any(interpretation: Interpretation, *measures: Measure) -> bool:
    """Return whether the figure gives a number for one of `measures`, or for any if none is listed.

    A figure with no number is a demonstration, in which every arrow acts and every bar may have mass.
    """
    return any(
        given.value is not None and (not measures or given.measure in measures)
        for given in interpretation.figure.givens
    )


def has_value(interpretation: Interpretation, candidate: PartCandidate, *measures: Measure) -> bool:
    """Return whether a label gives `candidate` a number for one of `measures`."""
    return any(given.value is not None for given in interpretation.get_givens(candidate, *measures))


def list_names(interpretation: Interpretation, candidate: PartCandidate) -> list[str]:
    """Return the names and words beside `candidate`, with or without a value."""
    given_names = [given.name for given in interpretation.get_givens(candidate) if given.name]
    return [*given_names, *interpretation.get_names(candidate)]


def has_name(interpretation: Interpretation, candidate: PartCandidate, *names: str) -> bool:
    """Return whether one of `names` is written beside `candidate`, with or without a subscript."""
    return any(name.partition("_")[0] in names for name in list_names(interpretation, candidate))


def has_mass(interpretation: Interpretation, candidate: PartCandidate) -> bool:
    """Return whether a label gives `candidate` a mass or an inertia, even as a bare `m`."""
    return bool(interpretation.get_givens(candidate, "mass", "inertia")) or (
        candidate.kind not in ARROW_KINDS and has_name(interpretation, candidate, "m")
    )


def has_extent(interpretation: Interpretation, ball: PartCandidate) -> bool:
    """Return whether the size of `ball` counts: it has hubs, a radius, an inertia or a disc's name."""
    return bool(
        ball.inner_radii or interpretation.get_givens(ball, "radius", "inertia", "gyration")
    ) or has_name(interpretation, ball, "disc", "disk", "cylinder", "wheel", "hoop", "ring")


def is_applied_load(candidate: PartCandidate) -> bool:
    """Return whether `candidate` is an arrow that applies a force, a torque or a distributed load."""
    return candidate.kind in ARROW_KINDS and candidate.get_setting("acts_as") in (None, candidate.kind)
