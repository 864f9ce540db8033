"""Exact numbers: how they are read, rounded and written."""

import math
import re
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from dantian.errors import Invalid

Rounding = Literal["nearest", "down", "up"]

_NUMBER = re.compile(
    r"[+-]?(\d{1,18}(\.\d{0,20})?|\.\d{1,20})(e[+-]?\d\d?)?|[+-]?\d{1,40}/\d{1,40}"
)


def rounded(value: Fraction | int, way: Rounding = "nearest") -> int:
    """Round as games do, with halves going up.

    >>> rounded(Fraction(5, 2)), rounded(Fraction(5, 2), "down")
    (3, 2)
    """
    if way == "nearest":
        above, below = value.as_integer_ratio()
        return (2 * above + below) // (2 * below)
    return math.floor(value) if way == "down" else math.ceil(value)


@lru_cache(maxsize=1024)
def parse_number(text: str) -> Fraction:
    """Read a decimal or a fraction exactly: "0.7" is seven tenths."""
    clean = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(clean) or re.search(r"/0+$", clean):
        raise Invalid(f'"{text[:40]}" is not a number. Write it like 3, -2 or 0.7.')
    return Fraction(clean)


def figure(value: Fraction | int | float) -> str:
    """Write a number for reading, to at most four decimal places.

    >>> figure(Fraction(7, 10)), figure(Fraction(1, 3)), figure(12)
    ('0.7', '0.3333', '12')
    """
    if value == int(value):
        return str(int(value))
    return f"{float(value):.4f}".rstrip("0").rstrip(".")


def signed(value: Fraction | int) -> str:
    """Write a modifier: +2, -1, +0."""
    return figure(value) if value < 0 else f"+{figure(value)}"


def counted(count: Fraction | int, one: str, many: str = "") -> str:
    """Write a count with its noun: "1 die", "2 dice"."""
    return f"{figure(count)} {one if count == 1 else many or one + 's'}"


def percent(chance: float, places: int = 2) -> str:
    """Write a chance so that only the impossible reads 0% and only the certain 100%.

    >>> percent(0.1234), percent(0.1234, 0), percent(0.999, 0)
    ('12.34%', '12%', '>99%')
    """
    least = 10.0 ** -(places + 2)
    if chance <= 0:
        return "0%"
    if chance < least / 2:
        return f"<{least:.{places}%}"
    if chance >= 1 - 1e-11:
        return "100%"
    return f">{1 - least:.{places}%}" if chance >= 1 - least / 2 else f"{chance:.{places}%}"


def estimated(chance: float, places: int) -> str:
    """Write a chance that is not exact, and so can be neither impossible nor certain.

    >>> estimated(1.0, 0), estimated(0.0, 0), estimated(0.5, 0)
    ('>99%', '<1%', '50%')
    """
    return percent(min(max(chance, 1e-9), 1 - 1e-9), places)
