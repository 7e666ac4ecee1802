"""The solution of a small linear system in symbols, by fraction-free elimination in sympy."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

lazy from sympy import QQ
lazy from sympy.polys.matrices import DomainMatrix
lazy from sympy.polys.rings import ring

from sketch.explanation.expressions import ZERO, Equation, Expression, Factor, Symbol

# The cost of elimination grows exponentially, so these limits are its time bound.
MAX_UNKNOWN_COUNT, MAX_FACTOR_COUNT, MAX_SYSTEM_TERM_COUNT = 8, 12, 32
MAX_FORMULA_TERM_COUNT = 4  # of a numerator or a denominator that is worth showing


def solve_in_symbols(
    equations: Sequence[Equation], unknowns: Sequence[Symbol]
) -> dict[Symbol, tuple[Expression, Expression]]:
    """Return the numerator and denominator of those of the solved `unknowns` whose formula is short."""
    residuals = [equation.residual for equation in equations]
    monomials = [monomial for residual in residuals for monomial in residual.terms]
    factors = sorted(
        {factor for monomial in monomials for factor, _ in monomial if factor.symbol not in unknowns},
        key=lambda factor: (
            factor.symbol.stem,
            factor.symbol.subscript,
            factor.symbol.index,
            factor.function,
        ),
    )
    is_small = len(unknowns) <= MAX_UNKNOWN_COUNT and len(monomials) <= MAX_SYSTEM_TERM_COUNT
    if not (is_small and 0 < len(factors) <= MAX_FACTOR_COUNT and len(equations) == len(unknowns)):
        return {}
    polynomials = ring([f"x{index}" for index in range(len(factors))], QQ)[0]
    rows = []
    for residual in residuals:
        for factor in factors:  # clears the denominators
            power = min(dict(monomial).get(factor, 0) for monomial in residual.terms)
            residual *= Expression.from_factor(factor) ** max(-power, 0)
        constant = residual
        for unknown in unknowns:
            constant = constant.substitute(unknown, ZERO)
        entries = [*map(residual.get_coefficient, unknowns), -constant]
        rows.append([polynomials.from_dict(_list_coefficients(entry, factors)) for entry in entries])
    matrix = DomainMatrix(rows, (len(rows), len(rows) + 1), polynomials.to_domain())
    reduced, determinant, _ = matrix.to_sparse().rref_den(method="FF")
    formulas = {}
    for unknown, row in zip(unknowns, reduced.to_list(), strict=True):
        if not row[-1] or len(row[-1]) > 4 * MAX_FORMULA_TERM_COUNT:
            continue
        numerator, denominator = (_apply_pythagoras(side, factors) for side in (row[-1], determinant))
        top, bottom = (_to_expression(side, factors) for side in numerator.cancel(denominator))
        top, bottom = (-top, -bottom) if bottom.value < 0 else (top, bottom)
        is_short = max(len(top.terms), len(bottom.terms)) <= MAX_FORMULA_TERM_COUNT
        if is_short and abs(top.value - unknown.value * bottom.value) < 1e-6 * abs(top.value):
            formulas[unknown] = top, bottom
    return formulas


def reduce_fraction(top: Expression, bottom: Expression) -> tuple[Expression, Expression]:
    """Return `top` and `bottom` with integer coefficients, positive powers and no common monomial."""
    terms = [*top.terms.items(), *bottom.terms.items()]
    factors = {factor for monomial, _ in terms for factor, _ in monomial}
    powers = {factor: min(dict(monomial).get(factor, 0) for monomial, _ in terms) for factor in factors}
    number = Fraction(
        math.gcd(*(n.numerator for _, n in terms)), math.lcm(*(n.denominator for _, n in terms))
    )
    common = Expression({frozenset(entry for entry in powers.items() if entry[1]): number})
    return top / common, bottom / common


def _apply_pythagoras(polynomial: Any, factors: Sequence[Factor]) -> Any:
    """Return `polynomial` reduced by sin² + cos² = 1 wherever that shortens it."""
    generators = dict(zip(factors, polynomial.ring.gens, strict=True))
    for factor, sine in generators.items():
        if factor.function == "sin" and (cosine := generators.get(Factor(factor.symbol, "cos"))):
            polynomial = min(polynomial, polynomial.rem(sine**2 + cosine**2 - 1), key=len)
    return polynomial


def _list_coefficients(expression: Expression, factors: Sequence[Factor]) -> dict[tuple[int, ...], Any]:
    return {
        tuple(dict(monomial).get(factor, 0) for factor in factors): QQ(number.numerator, number.denominator)
        for monomial, number in expression.terms.items()
    }


def _to_expression(polynomial: Any, factors: Sequence[Factor]) -> Expression:
    terms = {}
    for powers, number in polynomial.terms():
        monomial = frozenset(entry for entry in zip(factors, powers, strict=True) if entry[1])
        terms[monomial] = Fraction(int(number.numerator), int(number.denominator))
    return Expression(terms)
