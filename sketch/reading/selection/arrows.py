"""Hypotheses for arrows: a force, a velocity, a torque, a motor, or a note."""

from collections.abc import Iterator

from sketch.mechanism.parts import Setting
from sketch.reading.kind_groups import FORCE_KINDS, TORQUE_KINDS
from sketch.reading.selection.hypothesis import SUPPORTED, Hypothesis, Shape, propose_part
from sketch.reading.selection.scene import Scene


def detect_arrows(scene: Scene) -> Iterator[Hypothesis]:
    """Yield each straight or curved arrow with the role that its label gives it."""
    for arrow in scene.get_shapes(*FORCE_KINDS, *TORQUE_KINDS):
        yield propose_part([arrow], arrow.kind, SUPPORTED, assumed=assume_arrow_role(scene, arrow))


def assume_arrow_role(scene: Scene, arrow: Shape) -> dict[str, Setting]:
    """Return the assumed settings of `arrow`, with `acts_as` if its unit decides it."""
    is_curved = arrow.kind in TORQUE_KINDS
    givens = [given for mark in arrow.marks for given in scene.figure.get_givens(mark)]
    if any(
        given.measure == ("angular_speed" if is_curved else "speed") and given.value is not None
        for given in givens
    ):
        return arrow.assumed | {"acts_as": "motor" if is_curved else "velocity"}
    return dict(arrow.assumed)
