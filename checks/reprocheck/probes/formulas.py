"""Exact arithmetic on a formula from a file. It is parsed and walked, never run."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

MAX_FORMULA = 200
_MOST_BITS, _HIGHEST_POWER = 400, 20


class BadFormula(Exception):
    """A lower-case clause that quotes nothing of the formula."""


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > _HIGHEST_POWER:
        raise BadFormula(f"a power in the formula must be a whole number up to {_HIGHEST_POWER}")
    return base**exponent.numerator


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as in a spreadsheet."""
    scale = _power(Fraction(10), places)
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": _round,
    "floor": math.floor,
    "ceil": math.ceil,
}
_ONLY = "the formula can hold only its number variables, numbers, + - * / // % ^ and " + ", ".join(_FUNCTIONS)


def evaluate(formula: str, values: Mapping[str, Fraction]) -> Fraction | None:
    """None where these values give no answer: a division by zero, or a number too large to mean anything."""
    if len(formula) > MAX_FORMULA:
        raise BadFormula(f"the formula is over {MAX_FORMULA} characters")
    text = " ".join(formula.split()).removeprefix("=").translate(str.maketrans("×÷−{}", "*/-()"))
    try:
        return _value(ast.parse(text.strip().replace("^", "**"), mode="eval").body, values)
    except ArithmeticError:
        return None
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise BadFormula(_ONLY) from None


def _value(node: ast.expr, values: Mapping[str, Fraction]) -> Fraction:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            result = Fraction(str(number))
        case ast.Name(id=name) if name in values:
            result = values[name]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            result = _OPERATORS[type(op)](_value(left, values), _value(right, values))
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            result = _OPERATORS[type(sign)](_value(operand, values))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name.lower() in _FUNCTIONS:
            result = _FUNCTIONS[name.lower()](*(_value(arg, values) for arg in args))
        case _:
            raise BadFormula(_ONLY)
    result = Fraction(result)
    if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MOST_BITS:
        raise OverflowError
    return result
