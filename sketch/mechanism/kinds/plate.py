"""The plate kind: a rigid body of any outline, such as a movable wedge, a bracket or a cam."""

from sketch.mechanism.kind import Port
from sketch.mechanism.kinds.polygon_body import PolygonBody


class Plate(PolygonBody):
    """A uniform body whose points are three or more corners, in order. Its ports define a triangle."""

    name, label = "plate", "Plate"
    ports = (Port("corner_1", "a corner"), *(Port(f"corner_{n}", "the next corner round") for n in (2, 3)))


KIND = Plate()
