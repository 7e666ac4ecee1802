"""The diagram of a free body: an arrow for each of its loads, their components, and its motion."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from recognizer.geometry.planar import to_y_up
from sketch import physics
from sketch.explanation.dimensions import is_axis_aligned
from sketch.explanation.expressions import ZERO, Equation, Expression
from sketch.explanation.free_bodies import FreeBody, Load
from sketch.explanation.kinematics import BodyMotion
from sketch.explanation.notation import format_factored, format_symbol
from sketch.explanation.steps import Arrow, ArrowKind, FreeBodyDiagram
from sketch.explanation.symbol_table import SymbolTable

AT_REST = BodyMotion((ZERO, ZERO, ZERO))


def get_arrow_id(load: Load) -> str:
    """Return the id of the arrow of `load`. Equal loads on one body, such as a rope's two pulls, share it."""
    return next(
        str(index)
        for index, other in enumerate(load.body.loads)
        if not other.magnitude - load.magnitude
        and abs(other.direction - load.direction) < 1e-9
        and other.couple_sign == load.couple_sign
    )


def create_sum_equation(
    body: FreeBody, terms: Sequence[Expression], right: Expression, letter: str, subscript: str
) -> Equation:
    """Return the sum of `terms`, one for each load of `body`, equal to `right`. Positive terms come first."""
    totals: dict[str, Expression] = {}
    for load, term in zip(body.loads, terms, strict=True):
        arrow_id = get_arrow_id(load)
        totals[arrow_id] = totals.get(arrow_id, ZERO) + term
    entries = [(term, arrow_id) for arrow_id, term in totals.items() if term]
    entries.sort(key=lambda entry: next(iter(entry[0].terms.values())) < 0)
    name = f"{letter}_{subscript}" if subscript else letter
    return Equation(tuple(entries), right, (rf"\Sigma {format_symbol(name, 'latex')}", f"Σ{name}"))


def prepare_diagram(
    table: SymbolTable,
    body: FreeBody,
    motion: BodyMotion = AT_REST,
    points: Mapping[str, complex] | None = None,
    part_ids: Sequence[int] = (),
    has_axes: bool = True,
) -> Callable[[], FreeBodyDiagram]:
    """Return the function that creates the diagram of `body`, to be called once the symbols have names.

    `points` are labelled too, and `part_ids` are drawn too.
    """
    arrows = list(_generate_arrows(table, body, motion))

    def create_diagram() -> FreeBodyDiagram:
        bars = [member.shape for member in body.bodies if isinstance(member.shape, physics.Bar)]
        positions = [complex(*end) for bar in bars for end in (bar.start, bar.end)] + [
            load.point for load in body.loads
        ]
        named_points = {table.find_point_name(point): point for point in positions} | dict(points or {})
        return FreeBodyDiagram(
            (*part_ids, *(member.id for member in body.bodies if isinstance(member.id, int))),
            table.to_page(body.origin),
            tuple(_create_arrow(table, *arrow) for arrow in arrows),
            (to_y_up(body.axis * motion.signs[0]), to_y_up(1j * body.axis * motion.signs[1]))
            if has_axes
            else None,
            tuple((name, table.to_page(point)) for name, point in named_points.items() if name),
        )

    return create_diagram


def _generate_arrows(
    table: SymbolTable, body: FreeBody, motion: BodyMotion
) -> Iterator[tuple[str, ArrowKind, Load]]:
    for load in body.loads:
        arrow_id = get_arrow_id(load)
        yield (
            arrow_id,
            "moment" if load.couple_sign else "distributed" if load.distribution else "force",
            load,
        )
        if body.axis != 1 and load.direction and not is_axis_aligned(load.direction / body.axis):
            components = table.dimensions.resolve_direction(load.direction, body.axis, load.name)
            for component, axis in zip(components, (body.axis, 1j * body.axis), strict=True):
                sign = 1 if component.value > 0 else -1
                yield (
                    arrow_id,
                    "component",
                    Load(body, load.magnitude * component * sign, load.point, axis * sign),
                )
    for index, (component, sign) in enumerate(zip(motion.components[:2], motion.signs, strict=False)):
        if component:
            yield (
                f"a{index}",
                "acceleration",
                Load(body, component * sign, body.origin, body.axis * 1j**index * sign),
            )


def _create_arrow(table: SymbolTable, arrow_id: str, kind: ArrowKind, load: Load) -> Arrow:
    sign = -1 if all(number < 0 for number in load.magnitude.terms.values()) else 1
    return Arrow(
        arrow_id,
        format_factored(load.magnitude * sign, "latex"),
        format_factored(load.magnitude * sign, "text"),
        table.to_page(load.point),
        to_y_up(complex(load.direction) * sign),
        kind,
        load.couple_sign * sign >= 0,
        load.is_pushing,
    )
