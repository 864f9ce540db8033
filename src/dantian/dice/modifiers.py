"""What can be done to a handful of dice. Each modifier maps the dice's values to new ones."""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from dantian.names import listed

Roller = Callable[[int], Sequence[int]]
"""Rolls a wave of more dice like those in the handful."""

_SIGNS = {
    "=": (operator.eq, "{}"),
    ">=": (operator.ge, "{} or more"),
    ">": (operator.gt, "more than {}"),
    "<=": (operator.le, "{} or less"),
    "<": (operator.lt, "less than {}"),
}


class Test(Struct, frozen=True, dict=True):
    """A comparison with a number. It works on one value or on an array of them."""

    __test__ = False
    sign: str
    number: int

    def __call__(self, value: Any) -> Any:
        return _SIGNS[self.sign][0](value, self.number)

    @cached_property
    def met(self) -> range:
        """The whole numbers that meet it."""
        far, n = 10**18, self.number
        low, high = {
            "=": (n, n),
            ">=": (n, far),
            ">": (n + 1, far),
            "<=": (-far, n),
            "<": (-far, n - 1),
        }[self.sign]
        return range(low, high + 1)

    def within(self, low: int, high: int) -> int:
        """How many of the whole numbers from `low` to `high` meet it."""
        return max(min(high + 1, self.met.stop) - max(low, self.met.start), 0)

    def faces(self, low: int, high: int) -> str:
        """The faces that meet it, by name, since rollers disagree on whether < is strict."""
        met = range(max(low, self.met.start), min(high + 1, self.met.stop))
        if len(met) > 3:
            return f"{met[0]}s to {met[-1]}s"
        return listed(f"{face}s" for face in met) if met else f"dice of {self}"

    def __str__(self) -> str:
        return _SIGNS[self.sign][1].format(self.number)


class Keep(Struct, frozen=True):
    count: int
    highest: bool
    drop: bool = False

    def window(self, dice: int) -> slice:
        """The ranks that stay, counted from the lowest die."""
        cut = max(dice - self.count, 0) if self.highest else min(self.count, dice)
        return slice(cut, dice) if self.highest != self.drop else slice(0, cut)

    def apply(self, values: list[Any], roll: Roller | None = None) -> list[Any]:
        return sorted(values)[self.window(len(values))]

    def __str__(self) -> str:
        end = "highest" if self.highest else "lowest"
        return f"{'drop' if self.drop else 'keep'} the {end} {self.count}"


class Explode(Struct, frozen=True):
    test: Test
    kind: Literal["repeat", "once", "compound", "penetrate", "pierce"]
    """To pierce is to compound and penetrate at once."""

    @property
    def compounds(self) -> bool:
        return self.kind in ("compound", "pierce")

    def apply(self, values: list[int], roll: Roller) -> list[int]:
        met = self.test.met
        if self.compounds:
            live = [index for index, value in enumerate(values) if value in met]
            while live:
                wave = list(zip(live, roll(len(live)), strict=True))
                for index, face in wave:
                    values[index] += face - (self.kind == "pierce")
                live = [index for index, face in wave if face in met]
            return values
        earned = len([value for value in values if value in met])
        while earned:
            faces = roll(earned)
            values += [face - 1 for face in faces] if self.kind == "penetrate" else faces
            earned = 0 if self.kind == "once" else len([face for face in faces if face in met])
        return values

    def worded(self, low: int, high: int) -> str:
        return {
            "repeat": "{} add a die, again and again",
            "once": "{} add a die, once",
            "compound": "{} roll again and add it to that die",
            "penetrate": "{} add a die at -1, again and again",
            "pierce": "{} roll again and add it, less 1, to that die",
        }[self.kind].format(self.test.faces(low, high))


class Reroll(Struct, frozen=True):
    test: Test
    once: bool

    def apply(self, values: list[int], roll: Roller) -> list[int]:
        met = self.test.met
        live = [index for index, value in enumerate(values) if value in met]
        while live:
            for index, face in zip(live, roll(len(live)), strict=True):
                values[index] = face
            live = [] if self.once else [index for index in live if values[index] in met]
        return values

    def worded(self, low: int, high: int) -> str:
        return f"reroll {self.test.faces(low, high)} {'once' if self.once else 'until it stops'}"


class Clamp(Struct, frozen=True):
    bound: int
    floor: bool

    def apply(self, values: list[int], roll: Roller | None = None) -> list[int]:
        hold = max if self.floor else min
        return [hold(value, self.bound) for value in values]

    def __str__(self) -> str:
        return f"count each die as at {'least' if self.floor else 'most'} {self.bound}"


Modifier = Keep | Explode | Reroll | Clamp


class Counting(Struct, frozen=True):
    """Count successes, less failures, in place of adding up."""

    success: Test
    failure: Test | None = None

    def score(self, value: Any) -> Any:
        return 1 * self.success(value) - (1 * self.failure(value) if self.failure else 0)

    def __str__(self) -> str:
        less = f", less one for each of {self.failure}" if self.failure else ""
        return f"count those of {self.success}{less}"
