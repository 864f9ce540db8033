"""A parsed expression. Each node knows its value, its words and how far it can reach."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import Struct, structs

from dantian.dice.draws import MOST_DICE, Draw, Pool
from dantian.dice.handful_draw import HandfulDraw
from dantian.dice.modifiers import Counting, Explode, Keep, Reroll
from dantian.errors import Invalid
from dantian.names import listed
from dantian.numbers import figure, rounded

Number = int | Fraction
Throw = Callable[[Draw[int], str], int]
"""Makes one roll, given the draw and the label that was written after it."""

LARGEST = 10**15

OPERATORS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "+": (operator.add, "plus"),
    "-": (operator.sub, "minus"),
    "*": (operator.mul, "times"),
    "/": (Fraction, "divided exactly by"),
    "//": (operator.floordiv, "divided, rounding down, by"),
}
_COMPARISONS = {
    ">=": (operator.ge, "to meet or beat"),
    ">": (operator.gt, "to beat"),
    "<=": (operator.le, "to come to at most"),
    "<": (operator.lt, "to come under"),
    "=": (operator.eq, "to come to exactly"),
}
FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "floor": (math.floor, "{} rounded down"),
    "ceil": (math.ceil, "{} rounded up"),
    "round": (rounded, "{} rounded, halves up"),
    "abs": (abs, "the size of {}"),
    "min": (min, "the least of {}"),
    "max": (max, "the greatest of {}"),
}


class Span(Struct, frozen=True):
    """Bounds on a node, so that whatever could go wrong is refused before any die is rolled."""

    low: Number
    high: Number
    whole: bool = True
    dice: int = 0
    """The most dice that it rolls before any explosion or reroll."""
    work: float = 0
    """The dice that it takes on average, added ones included."""

    @staticmethod
    def over(values: list[Number], whole: bool, *parts: Span) -> Span:
        dice, work = sum(part.dice for part in parts), sum(part.work for part in parts)
        return Span(min(values), max(values), whole, dice, work).checked()

    def checked(self) -> Span:
        if self.low < -LARGEST or self.high > LARGEST:
            raise Invalid(f"This could pass {LARGEST:,}, the largest value that is handled.")
        if self.dice > MOST_DICE:
            raise Invalid(f"That is {self.dice:,} dice. The limit is {MOST_DICE:,} in a roll.")
        if self.work > 10 * MOST_DICE:
            raise Invalid(f"With its added dice, this would pass {10 * MOST_DICE:,} on average.")
        return self


class Constant(Struct, frozen=True, dict=True):
    number: Number
    label: str = ""

    def value(self, throw: Throw) -> Number:
        return self.number

    @cached_property
    def span(self) -> Span:
        return Span.over([self.number], self.number.denominator == 1)

    def __str__(self) -> str:
        return _labelled(figure(self.number), self.label)


class Thrown(Struct, frozen=True, dict=True):
    """Dice whose count and sides may themselves be rolled, as in (1d4)d6."""

    count: Node
    sides: Node
    make: Callable[[int, int], HandfulDraw | Pool]
    multiplier: Fraction | None = None
    """Multiplies a quest pool's successes. The product is rounded."""
    label: str = ""

    @cached_property
    def fixed(self) -> HandfulDraw | Pool | None:
        match self.count, self.sides:
            case Constant(int(dice)), Constant(int(faces)):
                return self.make(dice, faces)
        return None

    def value(self, throw: Throw) -> Number:
        draw = self.fixed or self.make(int(self.count.value(throw)), int(self.sides.value(throw)))
        return self.multiplied(throw(draw, self.label))

    def multiplied(self, total: int) -> int:
        return total if self.multiplier is None else rounded(total * self.multiplier)

    @cached_property
    def span(self) -> Span:
        if self.fixed:
            return self._span_of(self.fixed)
        count, sides = self.count.span, self.sides.span
        if not (count.whole and sides.whole):
            raise Invalid("Dice and sides come in whole numbers. Use floor(), ceil() or round().")
        corners = [
            self._span_of(self.make(int(dice), int(faces)))
            for dice in {count.low, count.high}
            for faces in {sides.low, sides.high}
        ]
        ends = [end for span in corners for end in (span.low, span.high)]
        most = Span(0, 0, True, int(count.high), max(span.work for span in corners))
        return Span.over(ends, True, count, sides, most)

    def _span_of(self, draw: HandfulDraw | Pool) -> Span:
        if isinstance(draw, Pool):
            low, high, work = 0, self.multiplied(draw.count * 19), draw.count / 0.9
        else:
            low, high, work = draw.reach.low, draw.reach.high, draw.reach.dice
        return Span(low, high, True, draw.count, work).checked()

    def __str__(self) -> str:
        draw = self.fixed or self.make(int(self.count.span.high), int(self.sides.span.high))
        count, sides = (
            n if isinstance(n, Constant) else f"({n})" for n in (self.count, self.sides)
        )
        if isinstance(draw, Pool):
            told = f"successes on {count}d10 at {draw.target} or more"
            told += " (a 1 takes one away, a 10 adds a die)"
            if self.multiplier is not None:
                told += f", times {figure(self.multiplier)} and rounded to the nearest"
            return _labelled(told, self.label)
        dice = f"{count} Fudge dice" if draw.shift else f"{count}d{sides}"
        steps = [
            step.worded(*draw.faces) if isinstance(step, Explode | Reroll) else step
            for step in (*draw.modifiers, *filter(None, [draw.counting]))
        ]
        return _labelled(
            f"{dice} ({'; then '.join(map(str, steps))})" if steps else dice, self.label
        )


class Group(Struct, frozen=True, dict=True):
    items: tuple[Node, ...]
    keeps: tuple[Keep, ...] = ()
    counting: Counting | None = None
    label: str = ""

    def value(self, throw: Throw) -> Number:
        return self.total([item.value(throw) for item in self.items])

    def total(self, values: list[Number]) -> Number:
        for keep in self.keeps:
            values = keep.apply(values)
        return sum(map(self.counting.score, values) if self.counting else values)

    @cached_property
    def span(self) -> Span:
        spans = [item.span for item in self.items]
        if self.counting:
            low, high = min(s.low for s in spans), max(s.high for s in spans)
            if not self.counting.success.within(math.floor(low), math.ceil(high)):
                raise Invalid(
                    f"No one of these can be {self.counting.success}. For the total, use `vs`."
                )
            return Span.over(
                [-len(spans) if self.counting.failure else 0, len(spans)], True, *spans
            )
        ends = [self.total([s.low for s in spans]), self.total([s.high for s in spans])]
        return Span.over(ends, all(span.whole for span in spans), *spans)

    def __str__(self) -> str:
        steps = "; then ".join(map(str, [*self.keeps, *filter(None, [self.counting])]))
        told = f"each of {listed(map(_enclosed, self.items))} ({steps or 'added up'})"
        return _labelled(told, self.label)


class Chain(Struct, frozen=True, dict=True):
    """Operators of one rank, applied from the left. It is flat, so a long sum needs no depth."""

    first: Node
    rest: tuple[tuple[str, Node], ...]
    label: str = ""

    def value(self, throw: Throw) -> Number:
        total = self.first.value(throw)
        for sign, node in self.rest:
            total = OPERATORS[sign][0](total, node.value(throw))
        return total

    @cached_property
    def span(self) -> Span:
        left = self.first.span
        for sign, node in self.rest:
            right = node.span
            if sign in ("/", "//") and right.low <= 0 <= right.high:
                raise Invalid("This could divide by zero. Use max(1, ...) on the divisor.")
            operate = OPERATORS[sign][0]
            corners = [
                operate(a, b) for a in (left.low, left.high) for b in (right.low, right.high)
            ]
            fixed = min(corners) == max(corners) and corners[0].denominator == 1
            whole = fixed or sign == "//" or (sign != "/" and left.whole and right.whole)
            left = Span.over(corners, whole, left, right)
        return left

    def __str__(self) -> str:
        rest = "".join(f" {OPERATORS[sign][1]} {_enclosed(node)}" for sign, node in self.rest)
        negated = self.first == Constant(0) and self.rest[0][0] == "-"
        return _labelled(rest.strip() if negated else _enclosed(self.first) + rest, self.label)


class Applied(Struct, frozen=True, dict=True):
    name: str
    arguments: tuple[Node, ...]
    label: str = ""

    def value(self, throw: Throw) -> Number:
        result: Number = FUNCTIONS[self.name][0](*(node.value(throw) for node in self.arguments))
        return result

    @cached_property
    def span(self) -> Span:
        spans, apply = [node.span for node in self.arguments], FUNCTIONS[self.name][0]
        ends = [apply(*(span.low for span in spans)), apply(*(span.high for span in spans))]
        if self.name == "abs" and spans[0].low < 0 < spans[0].high:
            ends.append(0)
        whole = self.name in ("floor", "ceil", "round") or all(span.whole for span in spans)
        return Span.over(ends, whole, *spans)

    def __str__(self) -> str:
        told = FUNCTIONS[self.name][1].format(listed(map(_enclosed, self.arguments)))
        return _labelled(told, self.label)


Node = Constant | Thrown | Group | Chain | Applied


def _enclosed(node: Node) -> str:
    return str(node) if isinstance(node, Constant | Thrown) else f"({node})"


def _labelled(told: str, label: str) -> str:
    return f"{told} [{label}]" if label else told


def with_label(node: Node, label: str) -> Node:
    return structs.replace(node, label=f"{node.label}, {label}" if node.label else label)


class Expression(Struct, frozen=True, dict=True):
    text: str
    root: Node
    target: Node | None = None
    repeat: int | None = None
    comment: str = ""
    sign: str = ">="
    """How the total is compared with the target."""

    def meets(self, margin: Number) -> bool:
        return bool(_COMPARISONS[self.sign][0](margin, 0))

    def once(self, throw: Throw) -> tuple[Number, bool | None]:
        """The total, and whether it meets the target if there is one."""
        total = self.root.value(throw)
        return total, None if self.target is None else self.meets(total - self.target.value(throw))

    @cached_property
    def reading(self) -> str:
        """How the text was understood, in words."""
        told = f"{self.repeat} times over: {self.root}" if self.repeat else str(self.root)
        return (
            told if self.target is None else f"{told}, {_COMPARISONS[self.sign][1]} {self.target}"
        )
