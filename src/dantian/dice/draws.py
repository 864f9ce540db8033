"""The kinds of draw that rules roll.

Each has two methods, `read` and `distribution`. They are the only logic written twice, and a
brute-force test holds each pair together.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar

from msgspec import Struct

from dantian.dice.budget import TooWide
from dantian.errors import Invalid, Way

if TYPE_CHECKING:
    from dantian.dice.pmf import Pmf

MOST_DICE = 10_000
MOST_SIDES = 1_000_000
_MOST_HANDS = 200_000

Dice = Callable[[int, int], Sequence[int]]
"""Rolls one wave: given a count and the sides, gives the faces."""

Value = TypeVar("Value", bound=Hashable)


class Draw(Protocol[Value]):
    @property
    def notation(self) -> str: ...

    @property
    def shift(self) -> int:
        """Added to each rolled face, which starts at 1. It is -2 for Fudge dice."""

    def __hash__(self) -> int: ...

    def read(self, dice: Dice) -> Value:
        """Roll, and give the value that the faces come to."""

    def distribution(self) -> Mapping[Value, float]:
        """The chance of each value."""

    def from_total(self, total: int) -> Value:
        """The value of a roll made elsewhere and typed in as one number."""

    def describe(self, value: Value) -> str:
        """The value as a report words it, or "" when the faces speak for themselves."""


def check_size(count: int, sides: int) -> None:
    if not 0 <= count <= MOST_DICE:
        raise Invalid(f"A roll takes 0 to {MOST_DICE:,} dice, not {count:,}.")
    if not 1 <= sides <= MOST_SIDES:
        raise Invalid(f"A die has 1 to {MOST_SIDES:,} sides, not {sides:,}.")


def possible(total: int, low: int, high: int, notation: str) -> int:
    if not low <= total <= high:
        raise Invalid(f"{notation} cannot come to {total}: it gives {low} to {high}.")
    return total


def orderings(faces: Sequence[int]) -> int:
    """In how many orders these faces can fall."""
    return math.factorial(len(faces)) // math.prod(map(math.factorial, Counter(faces).values()))


def successes_text(count: int) -> str:
    return f"{count} success{'' if count == 1 else 'es'}"


class _Alike(Struct, frozen=True):
    count: int
    sides: int
    shift: ClassVar[int] = 0

    def __post_init__(self) -> None:
        check_size(self.count, self.sides)

    @property
    def notation(self) -> str:
        return f"{self.count}d{self.sides}"


class Sum(_Alike, frozen=True):
    """The faces added up: `Sum(3, 8)` is 3d8."""

    def read(self, dice: Dice) -> int:
        return sum(dice(self.count, self.sides))

    def distribution(self) -> Mapping[int, float]:
        from dantian.dice.pmf import Pmf

        return Pmf.uniform(1, self.sides).times(self.count).chances()

    def from_total(self, total: int) -> int:
        return possible(total, self.count, self.count * self.sides, self.notation)

    def describe(self, value: int) -> str:
        return str(value)


class Hits(_Alike, frozen=True):
    """How many faces reach a target: `Hits(8, 6, 4)` is 8d6>=4."""

    target: int

    @property
    def notation(self) -> str:
        return f"{self.count}d{self.sides}>={self.target}"

    def read(self, dice: Dice) -> int:
        return sum(face >= self.target for face in dice(self.count, self.sides))

    def distribution(self) -> Mapping[int, float]:
        from dantian.dice.pmf import Pmf

        misses = min(max(self.target - 1, 0), self.sides)
        return Pmf.of({0: misses, 1: self.sides - misses}).times(self.count).chances()

    def from_total(self, total: int) -> int:
        return possible(total, 0, self.count, self.notation)

    def describe(self, value: int) -> str:
        return successes_text(value)


class Faces(_Alike, frozen=True):
    """The faces themselves, lowest first, for rules that look at sets."""

    target: int = 0
    """The least face that is shown as scoring, if any. It changes no result."""

    def read(self, dice: Dice) -> tuple[int, ...]:
        return tuple(sorted(dice(self.count, self.sides)))

    def distribution(self) -> Mapping[tuple[int, ...], float]:
        if math.comb(self.count + self.sides - 1, self.count) > _MOST_HANDS:
            raise TooWide
        rolls = self.sides**self.count
        return {
            hand: orderings(hand) / rolls
            for hand in combinations_with_replacement(range(1, self.sides + 1), self.count)
        }

    def from_total(self, total: int) -> tuple[int, ...]:
        raise Invalid(f"The faces of {self.notation} matter here.", Way("give them", "dice"))

    def describe(self, value: tuple[int, ...]) -> str:
        return ""


class Pool(Struct, frozen=True):
    """The quest pool, 6d10s7: d10s that score at the target, where a 1 takes a success away
    and a 10 adds a die.

    `added_explode` and `added_subtract` say whether the added dice follow those two rules too.
    `floor` keeps the net from falling below 0. `explode` is the lowest face that adds a die, and
    `reroll_ones` rolls each 1 again, once.
    """

    count: int
    target: int
    ones_subtract: bool = True
    added_explode: bool = True
    added_subtract: bool = True
    floor: bool = True
    explode: int = 10
    reroll_ones: bool = False
    shift: ClassVar[int] = 0

    def __post_init__(self) -> None:
        check_size(self.count, 10)
        if not 1 <= self.target <= 10:
            raise Invalid(f"A pool's target runs from 1 to 10, not {self.target}.")

    @property
    def notation(self) -> str:
        return f"{self.count}d10s{self.target}"

    @property
    def variant(self) -> tuple[tuple[str, int], ...]:
        """Each rule in which it differs from the plain pool."""
        plain = Pool(self.count, self.target)
        rules = ((name, getattr(self, name)) for name in self.__struct_fields__)
        return tuple((name, int(rule)) for name, rule in rules if rule != getattr(plain, name))

    def _score(self, face: int, *, added: bool) -> int:
        subtracts = self.ones_subtract and (self.added_subtract or not added)
        return (face >= self.target) - (face == 1 and subtracts)

    def read(self, dice: Dice) -> int:
        net, count, added = 0, self.count, False
        while True:
            faces = dice(count, 10)
            if self.reroll_ones and (ones := faces.count(1)):
                faces = [*(face for face in faces if face != 1), *dice(ones, 10)]
            net += sum(self._score(face, added=added) for face in faces)
            count = sum(map(faces.count, range(self.explode, 11)))
            if not count or (added and not self.added_explode):
                return max(net, 0) if self.floor else net
            added = True

    def pmf(self, *, exact: bool = False) -> Pmf:
        from dantian.dice.pmf import Pmf, depth_for
        from dantian.dice.series import explosions

        # Of 100 ways for a die and its reroll to fall, one ends on 1 and 11 on each other face.
        ways, scale = (11, 100) if self.reroll_ones else (1, 10)
        low, high = range(1, self.explode), range(self.explode, 11)
        explodes = len(high) * ways / scale
        depth = depth_for(explodes, self.count, exact=exact)

        def part(faces: range, *, added: bool = False, out_of: int = scale) -> Pmf:
            scores: dict[int, int] = {}
            for face in faces:
                score = self._score(face, added=added)
                scores[score] = scores.get(score, 0) + (1 if face == 1 else ways)
            return Pmf.of(scores, exact=exact, scale=out_of)

        alike = self.added_explode and self.added_subtract and self.target <= self.explode
        if alike and self.count and not exact:
            # Each die ends on one low face, and each explosion on the way is one success.
            ends = part(low, out_of=scale - len(high) * ways).times(self.count)
            most = self.count * (depth + 1)
            net = ends + Pmf.listed(*explosions(self.count, explodes, most)).whole()
        else:
            again, stop = part(high), part(low, added=True)
            added = Pmf.run(again, stop, depth) if self.added_explode else Pmf.union([again, stop])
            net = Pmf.union([part(low), again + added]).times(self.count)
        return net.at_least(0) if self.floor else net

    def distribution(self) -> Mapping[int, float]:
        return self.pmf().chances()

    def from_total(self, total: int) -> int:
        low = 0 if self.floor or not self.ones_subtract else -self.count
        return possible(total, low, MOST_DICE * 10 if self.count else 0, self.notation)

    def describe(self, value: int) -> str:
        return successes_text(value)
