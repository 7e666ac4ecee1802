"""A uniform triangular gusset."""

from sketch.mechanism.kind import Port
from sketch.mechanism.kinds.polygon_body import PolygonBody


class Gusset(PolygonBody):
    """A body defined by three vertices."""

    name, label = "gusset", "Gusset"
    ports = tuple(Port(f"corner_{number}", f"corner {number}") for number in (1, 2, 3))


KIND = Gusset()
