"""The amplitude and phase of the steady response of a linear system to its harmonic excitation."""

import cmath
import math
from collections.abc import Callable, Sequence

import numpy as np

from sketch.explanation.expressions import (
    ONE,
    ZERO,
    DerivationError,
    Equation,
    Expression,
    Factor,
    Symbol,
    add_all,
)
from sketch.explanation.formulas import reduce_fraction
from sketch.explanation.harmonic_response import HarmonicResponse
from sketch.explanation.linearization import Forcing, LinearSystem
from sketch.explanation.modes import create_dynamic_stiffness
from sketch.explanation.notation import Notation, convert_to_latex, format_expression
from sketch.explanation.working import (
    DraftStep,
    Result,
    Working,
    check_agreement,
    list_undetermined,
    list_unknowns,
)

HEADING = "Steady response"
RESONANCE_TOLERANCE = 1e-6  # relative
RESONANCE_SENTENCE = (
    "It is driven at a natural frequency with no damping, so its amplitude grows without limit."
)


def derive_forced_response(
    system: LinearSystem, forcing: Forcing, single_mode: Sequence[Expression], working: Working
) -> None:
    """Add the steady response of `system` to `working`. `single_mode` is ω_n and ζ, if it has just those."""
    phasors = _measure_phasors(system)
    base_row = [matrix[0][-1] + matrix[0][0] for matrix in (system.damping, system.stiffness)]
    is_standard = not (any(base_row) or system.mass[0][-1]) if forcing.base else system.forces[0].value > 0
    if single_mode and is_standard:
        _derive_single_response(system, forcing, single_mode, phasors[0], working)
    else:
        _derive_coupled_response(system, forcing, phasors, working)


def _measure_phasors(system: LinearSystem) -> list[complex]:
    """Return the solver's phasor of each coordinate of `system`."""
    partition = system.displacements.partition
    if not (response := HarmonicResponse.from_model(partition.compiled_model.model)):
        raise DerivationError("A steady response is derived only for one harmonic load and no dry friction.")
    motions, phasors = response.compute_motions(np.array([response.frequency_rad_s])), dict[Symbol, complex]()
    for body, motion in system.displacements.motions.items():
        member = body.bodies[0]
        x, y, rotation = motions[member.id][0].tolist()
        arm = body.origin - partition.locate(member.id, member.centre)
        x, y = x - rotation * arm.imag, y + rotation * arm.real
        axis = complex(body.axis)
        values = x * axis.real + y * axis.imag, y * axis.real - x * axis.imag, rotation
        for component, sign, value in zip(motion.components, motion.signs, values, strict=True):
            if component:
                phasors[component.symbol] = value * sign
    return [phasors[symbol] for symbol in system.coordinates]


def _create_amplitude(system: LinearSystem, coordinate: Symbol, phasor: complex) -> Expression:
    stem = "X" if coordinate.unit == "m" else "Φ"
    amplitude = system.displacements.table.create_unknown(
        stem, coordinate.unit, t"amplitude of {coordinate}", abs(phasor)
    )
    amplitude.symbol.subscript = coordinate.subscript
    return amplitude


def _derive_lag(
    system: LinearSystem,
    coordinate: Symbol,
    sine: Expression,
    cosine: Expression,
    phasor: complex,
    working: Working,
) -> Result:
    """Return the phase lag of `coordinate`, whose tangent is `sine` / `cosine`, checked against `phasor`."""
    lag = system.displacements.table.create_unknown("ψ", "rad", t"phase lag of {coordinate}").symbol
    lag.value, lag.subscript = math.atan2(sine.value, cosine.value) % math.tau, coordinate.subscript
    check_agreement(abs(cmath.rect(abs(phasor), -lag.value) - phasor), 0.0, abs(phasor))
    left, right = (Expression.from_factor(Factor(lag, name)) for name in ("sin", "cos"))
    working.equations.append(Equation.from_sides(left * cosine, right * sine))

    def format_formula(notation: Notation) -> str:
        function = r"\text{atan2}" if notation == "latex" else "atan2"
        return f"{function}({format_expression(sine, notation)}, {format_expression(cosine, notation)})"

    return Result(lag, format_formula)


def _derive_single_response(
    system: LinearSystem,
    forcing: Forcing,
    single_mode: Sequence[Expression],
    phasor: complex,
    working: Working,
) -> None:
    """Add the textbook's formulas in the frequency ratio to `working`."""
    table, (coordinate,), (natural, zeta) = system.displacements.table, system.coordinates, single_mode
    ratio = table.create_unknown("r", "", "frequency ratio")
    working.solve_equations([Equation.from_sides(ratio * natural, forcing.frequency)])
    results = [Result(ratio.symbol, (forcing.frequency, natural))]
    if not zeta and abs(ratio.value - 1) < RESONANCE_TOLERANCE:
        working.steps.append(DraftStep(HEADING, RESONANCE_SENTENCE, results))
        return
    scale, real, imaginary = forcing.amplitude, ONE - ratio**2, zeta * ratio * 2
    if not forcing.base:
        scale = table.create_unknown("δ_st", coordinate.unit, "static deflection under the load's amplitude")
        working.solve_equations([Equation.from_sides(scale * system.stiffness[0][0], system.forces[0])])
        results.append(Result(scale.symbol, reduce_fraction(system.forces[0], system.stiffness[0][0])))
    gain = ONE + imaginary**2 if forcing.base else ONE
    amplitude = _create_amplitude(system, coordinate, phasor)
    amplitude.symbol.value = scale.value * math.sqrt(gain.value / (real.value**2 + imaginary.value**2))
    equation = Equation.from_sides(amplitude**2 * (real**2 + imaginary**2), scale**2 * gain)
    working.record_equations([equation], [amplitude.symbol])
    results.append(
        Result(amplitude.symbol, _create_amplitude_formula(scale, real, imaginary, bool(forcing.base)))
    )
    if zeta:
        sine, cosine = (imaginary * ratio**2, real + imaginary**2) if forcing.base else (imaginary, real)
        results.append(_derive_lag(system, coordinate, sine, cosine, phasor, working))
        sentence = t"Once the free motion has died away, {coordinate} = {amplitude.symbol} "
        sentence += t"sin({forcing.frequency.symbol}t − {results[-1].symbol})."
    else:
        sentence = t"The motion is in phase with the excitation if {ratio.symbol} < 1, and opposite if more."
    working.steps.append(DraftStep(HEADING, sentence, results))


def _create_amplitude_formula(
    scale: Expression, real: Expression, imaginary: Expression, is_transmitted: bool
) -> Callable[[Notation], str]:
    def format_formula(notation: Notation) -> str:
        top, first, second = (format_expression(e, notation) for e in (scale, real, imaginary))
        root = r"\sqrt{{{}}}" if notation == "latex" else "√({})"
        bottom = root.format(f"({first})² + ({second})²") if imaginary else f"|{first}|"
        top += " " + root.format(f"1 + ({second})²") if is_transmitted and imaginary else ""
        return convert_to_latex(rf"\frac{{{top}}}{{{bottom}}}") if notation == "latex" else f"{top}/{bottom}"

    return format_formula


def _derive_coupled_response(
    system: LinearSystem, forcing: Forcing, phasors: Sequence[complex], working: Working
) -> None:
    """Add to `working` the linear equations in the sine and cosine parts of each coordinate."""
    table, frequency, is_damped = system.displacements.table, forcing.frequency, any(map(any, system.damping))
    sines, cosines = list[Expression](), list[Expression]()
    for number, (symbol, phasor) in enumerate(zip(system.coordinates, phasors, strict=True), 1):
        suffix = f"_{number}" * (len(phasors) > 1)
        meaning = t"part of {symbol} in phase with the excitation"
        sines.append(table.create_unknown(f"A{suffix}", symbol.unit, meaning, phasor.real))
        meaning = t"part of {symbol} a quarter cycle behind"
        cosines.append(
            table.create_unknown(f"B{suffix}", symbol.unit, meaning, -phasor.imag) if is_damped else ZERO
        )
    columns = (
        [*sines, forcing.amplitude] if forcing.base else sines,
        [*cosines, ZERO] if forcing.base else cosines,
    )
    equations = []
    dynamic_stiffness = create_dynamic_stiffness(system.mass, system.stiffness, frequency)
    for elastic, viscous, force in zip(dynamic_stiffness, system.damping, system.forces, strict=True):
        entries = list(zip(elastic, viscous, *columns, strict=True))
        equations.append(
            Equation.from_sides(add_all(z * a + c * frequency * b for z, c, a, b in entries), force)
        )
        if is_damped:
            equations.append(
                Equation.from_sides(add_all(z * b - c * frequency * a for z, c, a, b in entries))
            )
    if list_undetermined(equations, list_unknowns(equations)):
        working.steps.append(DraftStep(HEADING, RESONANCE_SENTENCE))
        return
    results = [Result(symbol) for symbol in working.solve_equations(equations)]
    for symbol, phasor, sine, cosine in zip(system.coordinates, phasors, sines, cosines, strict=True):
        if is_damped and (sine.value or cosine.value):
            amplitude = _create_amplitude(system, symbol, phasor)
            amplitude.symbol.value = math.hypot(sine.value, cosine.value)
            working.record_equations(
                [Equation.from_sides(amplitude**2, sine**2 + cosine**2)], [amplitude.symbol]
            )
            results.append(Result(amplitude.symbol, (sine**2 + cosine**2, ONE), is_root=True))
            results.append(_derive_lag(system, symbol, cosine, sine, phasor, working))
    trial = (
        t"A sin {frequency.symbol}t − B cos {frequency.symbol}t"
        if is_damped
        else t"A sin {frequency.symbol}t"
    )
    sentence = t"Try " + trial + t" for each coordinate, and match the terms."
    working.steps.append(DraftStep(HEADING, sentence, [*equations, *results]))
