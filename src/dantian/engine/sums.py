"""Labelled sums: a number, with what each part of it is for."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec import Struct

from dantian.engine.house import Cited
from dantian.numbers import figure


class Term(Struct, frozen=True):
    label: str
    value: int
    house: Cited = ()
    """The house rules that set it."""


def total(terms: Iterable[Term]) -> int:
    return sum(term.value for term in terms)


def arithmetic(terms: Iterable[Term], result: int | Fraction | None = None) -> str:
    """The sum as a GM would write it. Terms of nothing are left out, after the first.

    >>> arithmetic([Term("Stealth", 11), Term("sash", 2), Term("luck", 0), Term("fog", -3)], 10)
    '11 Stealth + 2 sash - 3 fog = 10'
    """
    first, *rest = [*terms] or [Term("", 0)]
    parts = [f"{'-' if t.value < 0 else '+'} {abs(t.value)} {t.label}" for t in rest if t.value]
    told = " ".join(part.strip() for part in [f"{first.value} {first.label}", *parts])
    return (
        told
        if result is None or (not parts and result == first.value)
        else (f"{told} = {figure(result)}")
    )
