"""Dice of one size, changed by each modifier in turn, and then summed or counted."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from dantian.dice.draws import Dice, check_size
from dantian.dice.modifiers import Clamp, Counting, Explode, Keep, Modifier, Reroll, Test
from dantian.errors import Invalid

_UNHEARD_OF = 1e-18


class Kept(int):
    """A total that remembers which dice it kept, for the report."""

    dice: Sequence[int]


class Reach(Struct, frozen=True):
    """A handful's lowest and highest results. Explosions rarer than 1e-18 are ignored."""

    low: int
    high: int
    dice: float
    """How many dice it takes on average, added ones included."""


class Handful(Struct, frozen=True, dict=True):
    count: int
    sides: int
    modifiers: tuple[Modifier, ...] = ()
    counting: Counting | None = None
    shift: int = 0
    """Added to each face: -2 makes a d3 a Fudge die."""
    suffix: str = ""
    """The modifiers as they were written."""

    def __post_init__(self) -> None:
        check_size(self.count, self.sides)
        _ = self.reach

    @property
    def notation(self) -> str:
        return f"{self.count}d{'F' if self.shift else self.sides}{self.suffix}"

    @property
    def faces(self) -> tuple[int, int]:
        return 1 + self.shift, self.sides + self.shift

    def read(self, dice: Dice) -> int:
        if not (self.modifiers or self.counting):
            return sum(dice(self.count, self.sides)) + self.count * self.shift

        def roll(count: int) -> Sequence[int]:
            faces = dice(count, self.sides)
            return [face + self.shift for face in faces] if self.shift else faces

        values = list(roll(self.count))
        for modifier in self.modifiers:
            values = modifier.apply(values, roll)
        total: int = sum(map(self.counting.score, values) if self.counting else values)
        if self._keeps:
            total = Kept(total)
            total.dice = values
        return total

    @cached_property
    def _keeps(self) -> bool:
        return any(isinstance(modifier, Keep) for modifier in self.modifiers)

    @cached_property
    def reach(self) -> Reach:
        """The bounds of the result. Raises if a modifier could never apply, or never stop."""
        (low, high), fewest, most, dice = self.faces, self.count, self.count, float(self.count)
        for modifier in self.modifiers:
            if isinstance(modifier, Keep):
                fewest, most = (len(range(n)[modifier.window(n)]) for n in (fewest, most))
            elif isinstance(modifier, Clamp):
                low, high = modifier.apply([low, high])
            else:
                _meetable(modifier.test, low, high, "")
                chance = modifier.test.within(*self.faces) / self.sides
                once = modifier.once if isinstance(modifier, Reroll) else modifier.kind == "once"
                if chance == 1 and not once:
                    raise Invalid(f"Every face is {modifier.test}, so this could never stop.")
                dice *= 1 + chance if once else 1 / (1 - chance)
                low, high = min(low, self.faces[0]), max(high, self.faces[1])
                if isinstance(modifier, Explode):
                    depth = 1 if once or not chance else math.ceil(math.log(_UNHEARD_OF, chance))
                    if modifier.compounds:
                        low += depth * min(self.faces[0] - (modifier.kind == "pierce"), 0)
                        high += depth * self.faces[1]
                    else:
                        low = min(low, self.faces[0] - (modifier.kind == "penetrate"))
                        most = min(most * (1 + depth), 10**9)
        if self.counting:
            _meetable(self.counting.success, low, high, " To compare the total, use `vs`.")
            if self.counting.failure:
                _meetable(self.counting.failure, low, high, "")
            return Reach(-most if self.counting.failure else 0, most, dice)
        return Reach(min(fewest * low, most * low), max(fewest * high, most * high), dice)


def _meetable(test: Test, low: int, high: int, advice: str) -> None:
    if not test.within(low, high):
        raise Invalid(f"No one die here can be {test}.{advice}")
