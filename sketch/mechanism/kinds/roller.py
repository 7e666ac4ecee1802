"""The roller kind: a support that slides along its base."""

from sketch.mechanism.kinds.pivot import APPEARANCE, PIN_OPTION, ROLLER_OPTION, Pivot
from sketch.mechanism.settings import Choice


class Roller(Pivot):
    """A pivot whose "holds" choice defaults to "roller"."""

    name, label = "roller", "Roller"
    choices = (Choice("holds", "Support", (ROLLER_OPTION, PIN_OPTION)), APPEARANCE)


KIND = Roller()
