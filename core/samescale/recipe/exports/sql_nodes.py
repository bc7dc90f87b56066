"""Pieces of a query as SQLGlot's nodes, so that nothing of the user's is ever parsed."""

import math

from sqlglot import exp

Sql = exp.Expr


def text(value: str) -> Sql:
    return exp.Literal.string(value)


def number(value: float) -> Sql:
    """With an exponent it is a double; without, most engines would take it as a decimal."""
    if math.isnan(value):
        return exp.Null()
    digits = repr(abs(float(value)))
    size = exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
    return exp.Paren(this=exp.Neg(this=size)) if value < 0 else size


def whole(value: int) -> Sql:
    return exp.Literal.number(value)


def function(name: str, *arguments: Sql) -> Sql:
    """One that SQLGlot translates for each database."""
    return exp.func(name, *arguments, copy=False)


def native(name: str, *arguments: Sql) -> Sql:
    """A database's own function, which is written as it is."""
    return exp.Anonymous(this=name, expressions=list(arguments))


def cast(value: Sql, kind: str) -> Sql:
    return exp.Cast(this=value, to=exp.DataType.build(kind))


def binary(kind: type[Sql], left: Sql, right: Sql) -> Sql:
    return kind(this=left, expression=right)


def joined(left: Sql, right: Sql) -> Sql:
    return exp.DPipe(this=left, expression=right, safe=True)


def is_in(value: Sql, listed: list[Sql]) -> Sql:
    return exp.In(this=value, expressions=listed) if listed else exp.false()


def is_null(value: Sql) -> Sql:
    return binary(exp.Is, value, exp.Null())


def negated(test: Sql) -> Sql:
    return exp.Not(this=exp.Paren(this=test))


def case(*branches: tuple[Sql, Sql], otherwise: Sql | None = None, of: Sql | None = None) -> Sql:
    return exp.Case(this=of, ifs=[exp.If(this=test, true=then) for test, then in branches], default=otherwise)
