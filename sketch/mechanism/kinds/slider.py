"""The slider kind: a block that moves in a guide or along a rod."""

from sketch.mechanism.kinds.block import Block


class Slider(Block):
    """A block whose axis of motion is given by its `slide` joint."""

    name, label = "slider", "Slider"
    is_slider = True


KIND = Slider()
