"""The steps that set up the equations of small motions: by free bodies, or else from the energies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Literal

from sketch import physics
from sketch.explanation.diagrams import create_sum_equation, prepare_diagram
from sketch.explanation.dimensions import is_axis_aligned
from sketch.explanation.expressions import ZERO, Expression, Factor, Symbol, add_all
from sketch.explanation.free_bodies import FreeBody, Load
from sketch.explanation.linearization import LinearSystem, Matrix
from sketch.explanation.notation import DISPLAY_NOTATIONS, Notation, format_expression, format_factor
from sketch.explanation.steps import Line
from sketch.explanation.working import DraftStep

type Derivative = Literal["", "dot", "ddot"]

DERIVATIVES: tuple[Derivative, ...] = ("ddot", "dot", "")  # that M, C and K multiply


def create_motion_steps(system: LinearSystem) -> list[DraftStep]:
    """Return the steps that lead to the equations of motion of `system`, and the step that states them."""
    steps = system.relation_steps + (_create_free_body_steps(system) or [_create_energy_step(system)])
    defined = system.columns + [symbol for step in system.relation_steps for symbol in step.symbols]
    definitions = t"Measure from equilibrium: "
    for index, symbol in enumerate(defined):
        definitions += t"{'; ' * bool(index)}{symbol} is the {symbol.meaning}"
    steps[0] = replace(
        steps[0], sentence=definitions + t". {steps[0].sentence}", symbols=[*defined, *steps[0].symbols]
    )
    matrices = dict(zip("MCK", system.get_square_matrices(), strict=True))
    lines: list[Callable[[], Line]] = [
        partial(_create_motion_line, system, row) for row in range(len(system.mass))
    ]
    if system.forcing and system.forcing.base:
        lines.append(
            partial(
                _create_named_line,
                Expression.from_symbol(system.forcing.base),
                _create_wave(system) * system.forcing.amplitude,
            )
        )
    if len(system.coordinates) > 1:
        lines += [
            partial(_create_matrix_line, *entry) for entry in matrices.items() if any(map(any, entry[1]))
        ]
    entries = [
        entry for matrix in (system.mass, system.damping, system.stiffness) for row in matrix for entry in row
    ]
    entries += [*system.forces, system.forcing.amplitude, system.forcing.frequency] if system.forcing else []
    symbols = [symbol for entry in entries for symbol in entry.symbols]
    return [*steps, DraftStep("Equations of motion", "Collect the terms.", lines, symbols=symbols)]


def _create_wave(system: LinearSystem) -> Expression:
    return Expression.from_factor(Factor(system.forcing.frequency.symbol, "wave")) if system.forcing else ZERO


def _combine_terms(
    coefficients: Sequence[Expression], symbols: Sequence[Symbol], derivative: Derivative
) -> Expression:
    return add_all(
        c * Expression.from_factor(Factor(s, derivative)) for c, s in zip(coefficients, symbols, strict=True)
    )


def _create_free_body_steps(system: LinearSystem) -> list[DraftStep]:
    """Return Newton's law for each coordinate, or no steps unless each is one body moving between springs."""
    displacements, columns, steps = system.displacements, system.columns, []
    loads, table = displacements.loads, displacements.table
    for row, symbol in enumerate(system.coordinates):
        body, index = next(
            (body, index)
            for body, motion in displacements.motions.items()
            for index, component in enumerate(motion.components)
            if symbol in component.symbols
        )
        motion = displacements.motions[body]
        if sum(map(bool, motion.components)) > 1 or index == 2:
            return []
        axis = body.axis * 1j**index * motion.signs[index]
        isolated = FreeBody(body.title, body.bodies, body.origin, axis=body.axis)
        for spring in loads.springs:
            shortening = displacements.project_interaction(spring)
            rates = [shortening.get_coefficient(column) for column in columns]
            for load, is_damping in product(spring.loads, (False, True)):
                if load.body is body and isinstance(spring.element, physics.Spring):
                    travel = _combine_terms(rates, columns, "dot" if is_damping else "")
                    force = loads.get_coefficient(spring.element, is_damping) * travel * rates[row]
                    isolated.loads += [Load(isolated, force, load.point, -axis)] * bool(force)
        if system.forcing and (drive := system.forcing.load) and drive.body is body:
            isolated.loads.append(
                Load(isolated, system.forces[row] * _create_wave(system), drive.point, axis)
            )
        terms = [load.magnitude * round((load.direction / axis).real) for load in isolated.loads]
        inertia = add_all(map(loads.get_mass, body.bodies)) * Expression.from_factor(Factor(symbol, "ddot"))
        equation = create_sum_equation(isolated, terms, inertia, "F", "")
        matrices = zip((system.mass, system.damping, system.stiffness), DERIVATIVES, strict=True)
        expected = add_all(
            _combine_terms(matrix[row], columns, derivative) for matrix, derivative in matrices
        )
        directions = [
            load.direction for spring in loads.springs for load in spring.loads if load.body is body
        ]
        if equation.residual + expected - system.forces[row] * _create_wave(system) or not all(
            is_axis_aligned(direction / axis) for direction in directions if direction
        ):
            return []
        sentence = "The forces that balance there cancel, so only their changes are shown."
        title = body.title if body.has_mass else "the junction"
        steps.append(
            DraftStep(
                f"Free body: {title}",
                sentence,
                [equation],
                prepare_diagram(table, isolated, motion, has_axes=False),
            )
        )
    return steps


def _create_energy_step(system: LinearSystem) -> DraftStep:
    """Return the kinetic energy, the potential energy and the dissipation function, to second order."""
    lines, symbols = list[Callable[[], Line]](), list[Symbol]()
    energies: list[tuple[str, Matrix, Derivative]] = [
        ("KE", system.mass, "dot"),
        ("PE", system.stiffness, ""),
        ("D", system.damping, "dot"),
    ]
    for name, matrix, derivative in energies:
        # The terms in the base's displacement alone do not enter Lagrange's equations.
        weights = [Fraction(1, 1 + (column in system.coordinates)) for column in system.columns]
        rows = [
            _combine_terms([e * w for e, w in zip(row, weights, strict=True)], system.columns, derivative)
            for row in matrix
        ]
        if form := _combine_terms(rows, system.coordinates, derivative):
            lines.append(partial(_create_named_line, name, form))
            symbols += form.symbols
    sentence = "Write the energies to second order" + ", with the dissipation D" * any(
        map(any, system.damping)
    )
    return DraftStep("Energies", sentence + ", and apply Lagrange's equations.", lines, symbols=symbols)


def _create_named_line(name: str | Expression, value: Expression) -> Line:
    latex, text = (
        (rf"\text{{{name}}}", name)
        if isinstance(name, str)
        else (format_expression(name, "latex"), format_expression(name, "text"))
    )
    return Line(
        f"{latex} = {format_expression(value, 'latex')}", f"{text} = {format_expression(value, 'text')}"
    )


def _create_motion_line(system: LinearSystem, row: int) -> Line:
    """Return the equation of motion `row`, with the excitation on its right side."""
    matrices, count = (system.mass, system.damping, system.stiffness), len(system.coordinates)
    terms = [
        (coefficient, Expression.from_factor(Factor(symbol, derivative)), column < count)
        for matrix, derivative in zip(matrices, DERIVATIVES, strict=True)
        for column, (coefficient, symbol) in enumerate(zip(matrix[row], system.columns, strict=True))
        if coefficient
    ]
    left = [(coefficient, factor) for coefficient, factor, is_left in terms if is_left]
    right = [(-coefficient, factor) for coefficient, factor, is_left in terms if not is_left]
    right += [(system.forces[row], _create_wave(system))] * bool(system.forces[row])

    def format_side(side: Sequence[tuple[Expression, Expression]], notation: Notation) -> str:
        text = ""
        for coefficient, factor in side:
            is_negative = all(number < 0 for number in coefficient.terms.values())
            sign = ("-" if notation == "latex" else "−") if is_negative else "+" * bool(text)
            size = format_factor(-coefficient if is_negative else coefficient, notation)
            text += f" {sign}{' ' * bool(text)}{size} {format_expression(factor, notation)}"
        return text.strip() or "0"

    latex, text = (f"{format_side(left, n)} = {format_side(right, n)}" for n in DISPLAY_NOTATIONS)
    return Line(latex, text)


def _create_matrix_line(letter: str, matrix: Matrix) -> Line:
    latex = r" \\ ".join(
        r" \;\, & ".join(format_expression(entry, "latex") for entry in row) for row in matrix
    )
    text = "; ".join(", ".join(format_expression(entry, "text") for entry in row) for row in matrix)
    return Line(rf"\mathbf{{{letter}}} = \begin{{bmatrix}} {latex} \end{{bmatrix}}", f"{letter} = [{text}]")
