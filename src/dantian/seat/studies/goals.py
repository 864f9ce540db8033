"""A goal: tests of sheets' values, and how far a world is from meeting them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from dantian.chance.bars import field_words, owned_words
from dantian.chance.spread import worded
from dantian.engine.schema.plain import by_name
from dantian.engine.world import World
from dantian.names import fold
from dantian.reading.condition import OPPOSITE, Compare, Condition, Joined, Not, Sign
from dantian.reading.numbers import written
from dantian.seat.studies.watch import Watch


@dataclass(frozen=True)
class Test(Condition):
    __test__ = False
    watch: Watch
    sign: Sign
    number: Fraction | None = None
    wanted: str = ""
    """The word that a value is, or that a list holds, where it is no number."""
    distance: float = field(default=1.0, compare=False)
    """How far the value starts from the number."""

    def negated(self) -> Condition:
        if self.wanted in ("true", "false"):
            return replace(self, wanted="false" if self.wanted == "true" else "true")
        return replace(self, sign=OPPOSITE[self.sign])

    def shortfall(self, world: World) -> float:
        """0 if it is met; else about 1, and less as a number comes nearer."""
        value = self.watch.read(world)
        if self.number is None:
            held = by_name(value) or (value if isinstance(value, list) else [value])
            holds = fold(self.wanted) in (fold(str(worded(each))) for each in held)
            return float(holds != (self.sign == "exactly"))
        if value is not None and not is_number(value):
            return 1.0
        # A stock that runs out is left off its sheet.
        amount = Fraction(str(value or 0))
        if Compare("", self.sign, self.number).met_by(amount):
            return 0.0
        return 0.1 + 0.9 * float(abs(amount - self.number)) / self.distance

    @property
    def value(self) -> str:
        """The value that is tested, as a goal names it."""
        return field_words(str(self.watch))

    def __str__(self) -> str:
        if self.number is not None:
            return f"{self.value} is {self.sign} {written(self.number)}"
        if self.wanted in ("true", "false"):
            return self.value if self.wanted == "true" else f"not ({self.value})"
        return f'{self.value} is {"" if self.sign == "exactly" else "not "}"{self.wanted}"'

    @property
    def clause(self) -> str:
        """The same for readers: "Bo Shan is ready to ascend"."""
        if self.wanted not in ("true", "false"):
            return owned_words(str(self.watch)) + str(self).removeprefix(self.value)
        holder, _, flag = str(self.watch).rpartition(".")
        verb = "is" if self.wanted == "true" else "is not"
        return f"{owned_words(holder)} {verb} {flag.replace('_', ' ')}"


@dataclass(frozen=True)
class Goal:
    condition: Condition

    @property
    def tests(self) -> list[Test]:
        return [test for test in self.condition.tests() if isinstance(test, Test)]

    def shortfall(self, world: World) -> float:
        return _shortfall(self.condition, world)

    def met(self, world: World) -> bool:
        return not self.shortfall(world)

    def __str__(self) -> str:
        """The words that read back to this goal."""
        return _told(self.condition, str)

    @property
    def clause(self) -> str:
        return _told(self.condition, lambda test: test.clause)


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def plainly(condition: Condition) -> Condition:
    """With every "not" carried down to the single tests, which alone have a distance."""
    if isinstance(condition, Not) and isinstance(both := condition.part, Joined):
        denied = tuple(plainly(part.negated()) for part in both.parts)
        return Joined("or" if both.joint == "and" else "and", denied)
    if isinstance(condition, Joined):
        return replace(condition, parts=tuple(map(plainly, condition.parts)))
    return condition


def _shortfall(condition: Condition, world: World) -> float:
    if isinstance(condition, Test):
        return condition.shortfall(world)
    assert isinstance(condition, Joined)
    each = [_shortfall(part, world) for part in condition.parts]
    return sum(each) if condition.joint == "and" else min(each)


def _told(condition: Condition, words: Callable[[Test], str]) -> str:
    if isinstance(condition, Test):
        return words(condition)
    assert isinstance(condition, Joined)
    parts = (
        f"({_told(part, words)})" if isinstance(part, Joined) else _told(part, words)
        for part in condition.parts
    )
    return f", {condition.joint} ".join(parts)
