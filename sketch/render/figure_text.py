"""The labels and captions of a figure, placed together."""

from collections.abc import Mapping

from sketch.mechanism.parts import Mechanism
from sketch.render.annotations import LabelTypesetter
from sketch.render.captions import CaptionLayout
from sketch.render.ink_index import InkIndex

UPDATE_INTERVAL_FRAMES = 15


class FigureText:
    """The `typesetter` and the `captions` of `mechanism`, with room for `answers`, by label id."""

    def __init__(self, mechanism: Mechanism, handwriting: InkIndex, answers: Mapping[int, str]) -> None:
        self.typesetter, self.answers = LabelTypesetter(mechanism, answers), answers
        self.captions = CaptionLayout(mechanism, handwriting, self.typesetter.list_boxes(mechanism))
        self._placed_state: tuple[object, ...] = (mechanism.parts, {})
        self._frame_count = 0

    def place_texts(self, pose: Mechanism, computed_captions: Mapping[int, str], is_moving: bool) -> None:
        """Move each text that overlaps something in `pose`.

        While `is_moving`, only a caption that covers another text is moved, so that the rest stay steady.
        """
        if is_moving:
            self._frame_count += 1
            if self._frame_count % UPDATE_INTERVAL_FRAMES:
                return
        elif self._placed_state == (pose.parts, computed_captions):
            return
        else:
            self.typesetter.place_labels(pose)
        self._placed_state = () if is_moving else (pose.parts, computed_captions)
        self.captions.place_captions(pose, computed_captions, self.typesetter.list_boxes(pose), is_moving)
