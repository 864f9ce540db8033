"""A battle plan: what a fighter does, and when. Whatever it leaves open, a style settles."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal, NamedTuple

from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.rules import Rules

Style = Literal["best", "greedy", "random", "person"]
Verb = Literal["use", "avoid", "invoke", "negate", "take", "yield", "target"]
Moves = tuple[Move, ...]

ANY: Final = range(10**9)


class When(NamedTuple):
    """A condition on the fighter's own anam and filled boxes, and on the pick that they answer."""

    anam: range = ANY
    boxes: range = ANY
    against: str = ""
    """A type, or the name of a technique."""

    def holds(self, anam: int, boxes: int, against: Move | None = None) -> bool:
        answers = not self.against or (against and self.against in (against.type, against.name))
        return anam in self.anam and boxes in self.boxes and bool(answers)


class Order(NamedTuple):
    verb: Verb
    what: str
    when: When = When()


@dataclass(frozen=True)
class Tactic:
    orders: tuple[Order, ...] = ()
    style: Style = "best"

    def named(self, *verbs: Verb) -> list[str]:
        return list(dict.fromkeys(order.what for order in self.orders if order.verb in verbs))

    def _due(self, verb: Verb, anam: int, boxes: int, against: Move | None = None) -> Iterator[str]:
        due = (o for o in self._ranked if o.verb == verb and o.when.holds(anam, boxes, against))
        return (order.what for order in due)

    @cached_property
    def _ranked(self) -> list[Order]:
        """An order with a condition comes before one without. Otherwise the first comes first."""
        return sorted(self.orders, key=lambda order: order.when == When())

    @cached_property
    def narrows(self) -> bool:
        """Whether it ever rules out a move."""
        return self.style == "greedy" or bool(self.named("use", "avoid", "invoke"))

    @property
    def watches_anam(self) -> bool:
        return any(order.when.anam != ANY for order in self.orders)

    @property
    def watches_boxes(self) -> bool:
        return any(order.when.boxes != ANY for order in self.orders)

    def refills_with(self, pill: str) -> int | None:
        """The most anam at which it takes this pill. Without such a limit, it takes only one."""
        limits = (o.when.anam.stop for o in self.orders if o[:2] == ("take", pill))
        return max((limit - 1 for limit in limits if limit < ANY.stop), default=None)

    def picks(
        self, moves: Moves, anam: int, boxes: int, against: Move | None, rules: Rules
    ) -> Moves:
        """The moves that it leaves to choose from."""
        if not self.narrows:
            return moves
        for verb, name, when in self._ranked:
            if verb in ("use", "avoid") and when.holds(anam, boxes, against):
                left = tuple(move for move in moves if (move.name == name) == (verb == "use"))
                moves = left or moves
        for name in self._due("invoke", anam, boxes, against):
            if invoking := tuple(move for move in moves if move.invokes == name):
                moves = invoking
                break
        else:
            # What has an order of its own waits for it.
            waiting = self.named("invoke")
            moves = tuple(move for move in moves if move.invokes not in waiting)
        if self.style != "greedy":
            return moves
        least = min(len(move.spends) for move in moves)
        thrifty = (move for move in moves if len(move.spends) == least)
        return (max(thrifty, key=lambda move: move.promise(against, rules)),)

    def pill(
        self, anam: int, boxes: int, stocked: Collection[str], working: Collection[str]
    ) -> str:
        """The pill to take before a clash, if any. One that is still working is not taken again."""
        due = (name for name in self._due("take", anam, boxes) if name not in working)
        return next((name for name in due if name in stocked), "")

    def negates(self, ward: str, anam: int, boxes: int, *, last: bool) -> bool:
        """Whether to negate a box. Without an order it is saved for the `last`, which loses."""
        return last or ward in self._due("negate", anam, boxes)

    def yields(self, anam: int, boxes: int) -> bool:
        return any(True for _ in self._due("yield", anam, boxes))

    def target(self, anam: int, boxes: int, foes: Collection[str]) -> str:
        return next((name for name in self._due("target", anam, boxes) if name in foes), "")
