"""Numbers as people write them: in figures, in words, or as a share."""

import re
from fractions import Fraction
from typing import NamedTuple

from dantian.reading.words import Phrases, Words, phrases

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_IN_WORDS = Phrases(
    {word: n for n, word in enumerate(_SMALL)}
    | {
        f"{tens} {_SMALL[units] if units else ''}": 10 * n + units
        for n, tens in enumerate(_TENS, 2)
        for units in range(10)
    }
    | {"(a|one) hundred": 100, "a dozen": 12, "(a|one) single": 1, "a pair of": 2}
)
_SHARES = Phrases(
    {
        "(a|one)? half | halfway": Fraction(50),
        "(a|one) third": Fraction(100, 3),
        "two thirds": Fraction(200, 3),
        "(a|one)? quarter": Fraction(25),
        "three quarters": Fraction(75),
        "(a|one) fifth": Fraction(20),
        "(a|one) tenth": Fraction(10),
    }
)
_PERCENT = phrases("% | percent | per cent")
_FIGURES = re.compile(r"[+-]?(\d[\d,]*|\d*\.\d+|\d+/0*[1-9]\d*)")


class Number(NamedTuple):
    value: Fraction
    signed: bool = False
    """It was written with + or -."""
    percent: bool = False


def read_number(words: Words, field: str = "number") -> Number | None:
    """The number that comes next. "Half" is 50%.

    >>> read_number(Words("twenty-five percent"))
    Number(value=Fraction(25, 1), signed=False, percent=True)
    """
    if (share := words.take(_SHARES, field)) is not None:
        return Number(share, percent=True)
    if _FIGURES.fullmatch(key := words.key()):
        words.use(1, field)
        value = Fraction(key.replace(",", ""))
    elif (spelled := words.take(_IN_WORDS, field)) is not None:
        value = Fraction(spelled)
    else:
        return None
    return Number(value, key[0] in "+-", bool(words.take(_PERCENT, field)))


def read_count(words: Words, field: str = "number") -> int | None:
    """The plain whole number that comes next."""

    def count(words: Words) -> int | None:
        number = read_number(words, field)
        if number is None or number.signed or number.percent or number.value.denominator != 1:
            return None
        return int(number.value)

    return words.attempt(count)


def written(number: Fraction | int) -> str:
    """A number as `read_number` reads it back, exactly.

    >>> written(Fraction(3, 2)), written(Fraction(100, 3))
    ('1.5', '100/3')
    """
    if number.denominator == 1 or Fraction(str(float(number))) != number:
        return str(number)
    return str(float(number))
