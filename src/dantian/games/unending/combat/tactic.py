"""A battle plan: what a fighter does, and when. Whatever it leaves open, a style settles."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal, NamedTuple

from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.combat.moment import (
    ANAM,
    STRESS,
    Moment,
    Rounds,
    Standing,
    others_in,
    subject_of,
)
from dantian.games.unending.rules import Rules
from dantian.reading.condition import Compare, Condition, Joined, Not, parts_of

Style = Literal["best", "greedy", "random", "person"]
Verb = Literal["use", "invoke", "negate", "take", "yield", "target"]
Spared = Literal["pills", "uses"]
Moves = tuple[Move, ...]

VERBS: Final[dict[Verb, str]] = {
    "use": "use",
    "invoke": "invoke",
    "negate": "negate a box with",
    "take": "take",
    "yield": "yield",
    "target": "go for",
}
"""Each as it is written."""


class Order(NamedTuple):
    verb: Verb
    what: str = ""
    when: Condition | None = None
    never: bool = False
    """It forbids the deed."""

    @property
    def rank(self) -> int:
        """The more particular an order is, the sooner it is heeded."""
        if self.when is None:
            return 2 if self.never else 3
        timed = any(isinstance(part, Rounds) and part.last for part in parts_of(self.when))
        return 0 if timed or self.never else 1

    def tests(self) -> Iterator[Condition]:
        return self.when.tests() if self.when else iter(())

    def __str__(self) -> str:
        words = ["never" if self.never else "", VERBS[self.verb], self.what]
        if isinstance(self.when, Not):
            words += ["unless", told(self.when.part)]
        elif self.when:
            words += ["" if self.when.stands_alone else "if", told(self.when)]
        return " ".join(filter(None, words))


def told(condition: Condition) -> str:
    """A condition as a sentence: "the foe's anam is below 5 and we have the tempo"."""

    def bracketed(part: Condition) -> str:
        return f"({told(part)})" if isinstance(part, Joined) else told(part)

    if isinstance(condition, Joined):
        return f" {condition.joint} ".join(map(bracketed, condition.parts))
    if isinstance(condition, Not):
        return f"not {bracketed(condition.part)}"
    if not isinstance(condition, Compare):
        return str(condition)
    verb = "is" if condition.stock.endswith((ANAM, STRESS)) else "are"
    return str(condition).replace(f"{condition.stock} ", f"{condition.stock} {verb} ")


@dataclass(frozen=True)
class Tactic:
    orders: tuple[Order, ...] = ()
    """In the order in which they are heeded: by rank, and then as they were given."""
    style: Style = "best"
    spares: frozenset[Spared] = frozenset()
    """What is not spent unless an order names it."""

    def __post_init__(self) -> None:
        ranked = sorted(dict.fromkeys(self.orders), key=lambda order: order.rank)
        object.__setattr__(self, "orders", tuple(ranked))

    def __str__(self) -> str:
        """The words that read back to this tactic."""
        style = ["greedy"] if self.style == "greedy" else []
        return "; ".join([*map(str, self.orders), *style]) or self.style

    def named(self, *verbs: Verb) -> list[str]:
        """What it orders to be done in these ways, under any condition."""
        orders = (order for order in self.orders if order.verb in verbs and not order.never)
        return list(dict.fromkeys(order.what for order in orders))

    def _due(self, verb: Verb, now: Moment) -> dict[str, bool]:
        """Whether each thing that an order now speaks of is wanted, by the first such order."""
        due: dict[str, bool] = {}
        for order in self.orders:
            if order.verb == verb and now.meets(order.when):
                due.setdefault(order.what, not order.never)
        return due

    def _first(self, verb: Verb, now: Moment, among: Collection[str]) -> str:
        due = self._due(verb, now)
        return next((name for name, wanted in due.items() if wanted and name in among), "")

    @cached_property
    def narrows(self) -> bool:
        """Whether it ever rules out a move."""
        return self.style == "greedy" or any(o.verb in ("use", "invoke") for o in self.orders)

    @cached_property
    def tests(self) -> tuple[Condition, ...]:
        return tuple(dict.fromkeys(test for order in self.orders for test in order.tests()))

    @cached_property
    def watches(self) -> frozenset[str]:
        """All that its conditions turn on, as `subject_of` words it."""
        return frozenset(map(subject_of, self.tests))

    @cached_property
    def others(self) -> list[str]:
        return [name for order in self.orders for name in others_in(order.when)]

    @cached_property
    def horizon(self) -> int:
        """The first round that it cannot tell from any later one."""
        spans = (test for test in self.tests if isinstance(test, Rounds))
        return max((span.last + 1 if span.last else span.first for span in spans), default=1)

    def glance(self, standing: Standing, whose: str) -> tuple[bool, ...]:
        """All that it can tell of its own fighter's standing, or of the foe's."""
        tests = (test for test in self.tests if isinstance(test, Compare) and test.whose == whose)
        return tuple(map(standing.meets, tests))

    def refills_with(self, pill: str) -> int | None:
        """The most anam at which it takes this pill. Without such a limit, it takes only one."""
        orders = (o for o in self.orders if o[:2] == ("take", pill) and not o.never)
        limits = (_most_anam(order.when) for order in orders)
        return max((limit for limit in limits if limit is not None), default=None)

    def unspared(self, moves: Moves) -> Moves:
        if "uses" not in self.spares:
            return moves
        ordered = set(self.named("use", "invoke"))
        return tuple(move for move in moves if ordered.issuperset(move.spends))

    def picks(self, moves: Moves, now: Moment, rules: Rules) -> Moves:
        """The moves that it leaves to choose from."""
        moves = self.unspared(moves)
        if not self.narrows:
            return moves
        for name, wanted in self._due("use", now).items():
            moves = tuple(move for move in moves if (move.name == name) == wanted) or moves
        if name := self._first("invoke", now, [move.invokes for move in moves]):
            moves = tuple(move for move in moves if move.invokes == name)
        else:
            # What has an order of its own waits for it.
            waiting = [*self.named("invoke"), *self._due("invoke", now)]
            moves = tuple(move for move in moves if move.invokes not in waiting)
        if self.style != "greedy":
            return moves
        least = min(len(move.spends) for move in moves)
        thrifty = (move for move in moves if len(move.spends) == least)
        return (max(thrifty, key=lambda move: move.promise(now.against, rules)),)

    def pill(self, now: Moment, stocked: Collection[str], working: Collection[str]) -> str:
        """The pill to take before a clash, if any. One that is still working is not taken again."""
        return self._first("take", now, [name for name in stocked if name not in working])

    def negates(self, ward: str, now: Moment, *, last: bool) -> bool:
        """Whether to negate a box. Without an order it is saved for the `last`, which loses."""
        return self._due("negate", now).get(ward, last and "uses" not in self.spares)

    def yields(self, now: Moment) -> bool:
        return self._due("yield", now).get("", False)

    def target(self, now: Moment, foes: Collection[str]) -> str:
        return self._first("target", now, foes)


def _most_anam(condition: Condition | None) -> int | None:
    """The most anam at which a condition can hold, if it sets a limit."""
    if isinstance(condition, Joined):
        limits = [limit for limit in map(_most_anam, condition.parts) if limit is not None]
        return (min if condition.joint == "and" else max)(limits, default=None)
    if not isinstance(condition, Compare) or (condition.stock, condition.whose) != (ANAM, ""):
        return None
    number = int(condition.number)
    return {"at most": number, "exactly": number, "below": number - 1}.get(condition.sign)
