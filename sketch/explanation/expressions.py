"""Named quantities, and polynomials in them and in the sines and cosines of named angles.

Terms keep the order in which they were added, and every expression has a numeric value. An equation is
therefore printed in a textbook's order and checked without a computer algebra system.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from string.templatelib import Template
from typing import Literal, NamedTuple

type Operand = Expression | Fraction | int
type Monomial = frozenset[tuple[Factor, int]]  # factors and their nonzero powers


class DerivationError(Exception):
    """A derivation cannot be given. The message is a sentence for the user."""


@dataclass(eq=False)
class Symbol:
    """A given or unknown quantity, in SI units and radians."""

    stem: str  # the default name, which is numbered if several symbols share it
    unit: str
    meaning: str | Template
    index: int  # in order of creation
    value: float = math.nan  # NaN until an unknown is solved
    is_unknown: bool = False
    expected: float | None = None  # the numeric solver's value of an unknown
    name: str = ""  # the figure's own name if it has one; final after `assign_names`
    subscript: str = ""  # of its part; preferred to a number if several symbols share `stem`
    is_assumed: bool = False  # a default, which the figure does not give


class Factor(NamedTuple):
    """A symbol, or a function of it. Its time derivatives, and sin ωt of a frequency ω, have no value."""

    symbol: Symbol
    function: Literal["", "sin", "cos", "dot", "ddot", "wave"] = ""

    @property
    def value(self) -> float:
        """The numeric value."""
        if self.function in ("sin", "cos"):
            return float(getattr(math, self.function)(self.symbol.value))
        return math.nan if self.function else self.symbol.value


class Expression:
    """A sum of monomials with rational coefficients. Powers may be negative."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Monomial, Fraction] | None = None) -> None:
        self.terms = {monomial: number for monomial, number in (terms or {}).items() if number}

    @staticmethod
    def from_factor(factor: Factor) -> Expression:
        """Return `factor` as an expression."""
        return Expression({frozenset({(factor, 1)}): Fraction(1)})

    @staticmethod
    def from_symbol(symbol: Symbol) -> Expression:
        """Return `symbol` as an expression."""
        return Expression.from_factor(Factor(symbol))

    @property
    def symbols(self) -> list[Symbol]:
        """The symbols that occur, in order of creation."""
        symbols = {factor.symbol for monomial in self.terms for factor, _ in monomial}
        return sorted(symbols, key=lambda symbol: symbol.index)

    @property
    def symbol(self) -> Symbol:
        """The only symbol that occurs."""
        (symbol,) = self.symbols
        return symbol

    @property
    def value(self) -> float:
        """The numeric value; NaN if an unknown is unsolved."""
        return math.fsum(
            number * math.prod(factor.value**power for factor, power in monomial)
            for monomial, number in self.terms.items()
        )

    def list_terms(self) -> list[Expression]:
        """Return each term as an expression."""
        return [Expression({monomial: number}) for monomial, number in self.terms.items()]

    def get_coefficient(self, symbol: Symbol) -> Expression:
        """Return the factor of the first power of `symbol`."""
        key = (Factor(symbol), 1)
        return Expression({monomial - {key}: n for monomial, n in self.terms.items() if key in monomial})

    def substitute(self, symbol: Symbol, replacement: Expression) -> Expression:
        """Return this expression, which is linear in `symbol`, with `replacement` for `symbol`."""
        return self + self.get_coefficient(symbol) * (replacement - Expression.from_symbol(symbol))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Operand) -> Expression:
        terms = dict(self.terms)
        for monomial, number in to_expression(other).terms.items():
            terms[monomial] = terms.get(monomial, 0) + number
        return Expression(terms)

    def __neg__(self) -> Expression:
        return Expression({monomial: -number for monomial, number in self.terms.items()})

    def __sub__(self, other: Operand) -> Expression:
        return self + -to_expression(other)

    def __mul__(self, other: Operand) -> Expression:
        terms: dict[Monomial, Fraction] = {}
        for first, first_number in self.terms.items():
            for second, second_number in to_expression(other).terms.items():
                powers = dict(first)
                for factor, power in second:
                    powers[factor] = powers.get(factor, 0) + power
                monomial = frozenset(entry for entry in powers.items() if entry[1])
                terms[monomial] = terms.get(monomial, 0) + first_number * second_number
        return Expression(terms)

    def __truediv__(self, divisor: Operand) -> Expression:
        ((monomial, number),) = to_expression(divisor).terms.items()
        return self * Expression({frozenset((factor, -power) for factor, power in monomial): 1 / number})

    def __pow__(self, exponent: int) -> Expression:
        return self * self ** (exponent - 1) if exponent else ONE


def to_expression(operand: Operand) -> Expression:
    """Return `operand` as an expression."""
    return operand if isinstance(operand, Expression) else Expression({frozenset(): Fraction(operand)})


def add_all(expressions: Iterable[Expression]) -> Expression:
    """Return the sum of `expressions`."""
    return sum(expressions, ZERO)


ZERO, ONE = to_expression(0), to_expression(1)


@dataclass(frozen=True, eq=False)
class Equation:
    """The sum of `terms` equals `right`. Each term has the id of its arrow, if any."""

    terms: tuple[tuple[Expression, str | None], ...]
    right: Expression = ZERO
    label: tuple[str, str] | None = None  # as LaTeX and as text, such as ΣFx

    @staticmethod
    def from_sides(left: Expression, right: Expression = ZERO) -> Equation:
        """Return the equation `left` = `right`."""
        return Equation(((left, None),), right)

    @staticmethod
    def from_residual(residual: Expression) -> Equation:
        """Return `residual` = 0, with the negative terms moved to the right side."""
        left = Expression({monomial: n for monomial, n in residual.terms.items() if n > 0})
        sides = sorted((left, left - residual), key=lambda side: len(side.terms) or math.inf)
        return Equation.from_sides(*sides)

    @property
    def residual(self) -> Expression:
        """The left side minus the right side."""
        return add_all(term for term, _ in self.terms) - self.right
