"""A builder of figures from exact marks and bound labels, for testing part selection without recognition."""

from collections import Counter
from itertools import pairwise

from sketch.reading.figure import Figure, Given
from sketch.reading.marks import Mark
from sketch.reading.selection import select_parts

LABEL = Mark("text", (0j,), 15.0)


class FigureBuilder:
    """Each `add_` method takes a `name` and values by measure, such as `mass=2`, for its mark."""

    def __init__(self):
        self.marks, self.givens, self.names = [], [], {}

    def add_mark(self, kind, points, radius=0.0, name="", symbol="", ports=(), **values):
        ports = {port: (point.real, point.imag) for port, point in dict(ports).items()}
        mark = Mark(kind, tuple(map(complex, points)), radius, name=symbol, ports=ports)
        self.marks.append(mark)
        self.givens += [Given(measure, value, LABEL, mark, 0j) for measure, value in values.items()]
        self.names[mark] = (name,) if name else ()
        return mark

    def add_line(self, *points, **labels):
        marks = [self.add_mark("line", edge, **labels) for edge in pairwise(points)]
        return marks[0]

    def add_ground(self, *points, **labels):
        return self.add_mark("ground", points, **labels)

    def add_polygon(self, *points, **labels):
        return self.add_mark("polygon", points, **labels)

    def add_box(self, centre, width, height, **labels):
        signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
        return self.add_polygon(*(centre + complex(x * width, y * height) / 2 for x, y in signs), **labels)

    def add_circle(self, centre, radius, **labels):
        return self.add_mark("circle", [centre], radius, **labels)

    def add_wheel(self, centre, *radii, **labels):
        self.add_mark("dot", [centre], 3.0)
        for radius in radii[1:]:
            self.add_circle(centre, radius)
        return self.add_circle(centre, radii[0], **labels)

    def add_arrow(self, tail, tip, **labels):
        return self.add_mark("arrow", [tail, tip], **labels)

    def add_support(self, pin, symbol="pivot", direction=1j):
        return self.add_mark("symbol", [], symbol=symbol, ports={"pin": pin, "foot": pin + 55 * direction})

    def add_spring(self, start, end):
        return self.add_mark("symbol", [], symbol="spring", ports={"start": start, "end": end})

    def build_figure(self):
        return Figure(tuple(self.marks), (), tuple(self.givens), self.names)

    def select_parts(self, kind=None):
        return [part for part in select_parts(self.build_figure()) if kind in (None, part.kind)]

    def count_kinds(self):
        return Counter(part.kind for part in self.select_parts())

    def get_kinds(self, mark):
        return [part.kind for part in self.select_parts() if mark in part.marks]
