"""The computed quantity that a question such as `a = ?` asks for."""

from collections.abc import Mapping

from recognizer.geometry.planar import to_points
from sketch.mechanism.annotations import CYCLE_FREQUENCY_KEY, FREQUENCY_KEY, PERIOD_KEY, LabelTarget
from sketch.mechanism.friction import read_friction
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    compute_part_distance,
    get_family,
    get_kind,
    get_shape,
    has_option,
    is_bar,
    is_support,
)
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.figure import Figure
from sketch.reading.mark_geometry import get_outline
from sketch.reading.marks import Mark

MAX_PART_DISTANCE = 3.0  # text heights from a question to the part that it stands by
# The key of the reading that each letter asks for.
_READING_KEYS: Mapping[str, str] = {
    "a": "acceleration_m_s2",
    "α": "alpha_rad_s2",
    "T": "tension_n",
    "N": "normal_n",
    "n": "normal_n",
    "f": "friction_n",
    "R": "reaction_n",
}


def find_question_targets(mechanism: Mechanism, figure: Figure, label: Mark) -> list[LabelTarget]:
    """Return the reading that the question `label` asks for, of the part by it or else of every part."""
    name = figure.choices[label].reading.name or ""
    letter, _, subscript = name.partition("_")
    key = _READING_KEYS.get(letter)
    is_driven = any(has_option(part, "acts_as", "motor") for part in mechanism.parts)
    if letter == "ω":
        key = "spin_rad_s" if is_driven else FREQUENCY_KEY
    elif letter == "v" and is_driven:  # otherwise it is a speed at some later instant
        key = "speed_m_s"
    elif letter in ("T", "τ") and not any(map(_carries_tension, mechanism.parts)):
        key = PERIOD_KEY
    elif letter == "f" and not read_friction([*mechanism.parts, *mechanism.joints, *mechanism.contacts]):
        key = CYCLE_FREQUENCY_KEY if any(get_kind(part).is_elastic for part in mechanism.parts) else key
    if key is None:
        return []
    # The name may stand by its part, and the question in a list.
    sites = [
        site
        for site, choice in figure.choices.items()
        if not choice.reading.is_question and choice.reading.text in (name, subscript)
    ]
    points = to_points(get_outline(sites[0] if sites else label).tolist())
    distances = {
        part.id: min(compute_part_distance(part, mechanism, point) for point in points)
        for part in mechanism.parts
        if _has_reading(part, key) or (key == "tension_n" and is_bar(part))
    }
    nearest_id = min(distances, key=distances.__getitem__, default=None)
    if nearest_id is not None and distances[nearest_id] < MAX_PART_DISTANCE * 2 * label.radius:
        return [
            LabelTarget(
                (nearest_id,),
                "axial_n" if is_bar(mechanism.parts_by_id[nearest_id]) and key == "tension_n" else key,
            )
        ]
    return [LabelTarget((part.id,), key) for part in mechanism.parts if _has_reading(part, key)]


def _carries_tension(part: Part) -> bool:
    """Return whether `T` can name the tension of `part`: a rope, a string or a massless rod."""
    if get_family(part) == "connector":
        return not get_kind(part).is_elastic
    return is_bar(part) and has_option(part, "mass", "light") and not get_kind(part).is_beam


def _has_reading(part: Part, key: str) -> bool:
    if key == "tension_n":
        return get_family(part) == "connector"
    if key == "reaction_n":
        return is_support(part)
    if key in ("alpha_rad_s2", "spin_rad_s"):
        return get_family(part) == "body" and get_shape(part) is not PartShape.BOX
    return (
        get_family(part) == "body" and not has_option(part, "mass", "light") and not get_kind(part).is_pulley
    )
