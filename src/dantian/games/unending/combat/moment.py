"""A moment of a fight as one fighter sees it, and the tests that an order can make of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.terms import TRACKS
from dantian.reading.condition import Compare, Condition, Not

FOE: Final = "the foe"
"""Whoever is being faced, as the owner of a stock."""

ANAM: Final = "anam"
TAKEN: Final = "boxes taken in this fight"
STRESS: Final = "stress"
LEFT: Final = "boxes left"
STOCKS: Final[Mapping[str, tuple[str, int | None]]] = {ANAM: (ANAM, None)} | {
    f"{track} {kind}".strip(): (kind, place)
    for kind in (TAKEN, STRESS, LEFT)
    for track, place in (("", None), *((track, place) for place, track in enumerate(TRACKS)))
}
"""Each number that can be tested, with its kind and the place of its track, if it has one."""

Result = Literal["won", "lost", "tied"]


class Standing(NamedTuple):
    """How one fighter stands. The odds leave out what they do not follow."""

    name: str = ""
    anam: int | None = None
    stress: tuple[int, ...] = ()
    """The filled boxes on each track."""
    left: tuple[int, ...] = ()
    taken: tuple[int, ...] = ()
    """The boxes that blows have filled in this fight."""

    def amount(self, stock: str) -> int | None:
        kind, track = STOCKS[stock]
        if kind == ANAM:
            return self.anam
        boxes = {TAKEN: self.taken, STRESS: self.stress, LEFT: self.left}[kind]
        if not boxes:
            return None
        if track is not None:
            return boxes[track]
        if kind != LEFT:
            return sum(boxes)
        # A short track that nothing has touched brings no one near to falling.
        marked = (left for left, filled in zip(boxes, self.stress, strict=True) if filled)
        return min(marked, default=boxes[0])

    def meets(self, test: Compare) -> bool:
        return (held := self.amount(test.stock)) is not None and test.met_by(held)

    def struck(self, track: int) -> Standing:
        """With one more box filled."""

        def moved(boxes: tuple[int, ...], by: int) -> tuple[int, ...]:
            return tuple(n + by if place == track else n for place, n in enumerate(boxes))

        return self._replace(
            stress=moved(self.stress, 1), left=moved(self.left, -1), taken=moved(self.taken, 1)
        )


class Moment(NamedTuple):
    own: Standing = Standing()
    foe: Standing = Standing()
    round: int | None = None
    tempo: bool | None = None
    """Whether they hold it."""
    last: Result | None = None
    """How their last clash with this foe went."""
    against: Move | None = None
    """The foe's pick, when theirs is the answer."""
    others: Mapping[str, Standing | None] = {}
    """Those whom the orders name, with None for one who is out of the fight."""

    def picking(self, against: Move | None) -> Moment:
        """Whoever holds the tempo picks first, and the other answers."""
        return self._replace(against=against, tempo=against is None)

    def meets(self, condition: Condition | None) -> bool:
        return condition is None or condition.holds(self._judge)

    def _judge(self, test: Compare | Test) -> bool:
        if not isinstance(test, Compare):
            return test.met_at(self)
        standing = {"": self.own, FOE: self.foe}.get(test.whose) or self.others.get(test.whose)
        return standing is not None and standing.meets(test)


@dataclass(frozen=True)
class Rounds(Condition):
    first: int
    last: int | None = None

    stands_alone = True

    def met_at(self, now: Moment) -> bool:
        return now.round is not None and self.first <= now.round <= (self.last or now.round)

    def negated(self) -> Condition:
        if self.last is None and self.first > 1:
            return Rounds(1, self.first - 1)
        return Rounds(self.last + 1) if self.last and self.first == 1 else Not(self)

    def __str__(self) -> str:
        if self.last is None:
            return f"from round {self.first}"
        if self.last == self.first:
            return f"in round {self.first}"
        return f"in rounds {self.first} to {self.last}"


@dataclass(frozen=True)
class Answering(Condition):
    pick: str
    """A type, or the name of a technique."""

    stands_alone = True

    def met_at(self, now: Moment) -> bool:
        return now.against is not None and self.pick in (now.against.type, now.against.name)

    def __str__(self) -> str:
        return f"against {self.pick}"


@dataclass(frozen=True)
class Facing(Condition):
    name: str

    stands_alone = True

    def met_at(self, now: Moment) -> bool:
        return now.foe.name == self.name

    def __str__(self) -> str:
        return f"against {self.name}"


@dataclass(frozen=True)
class Tempo(Condition):
    whose: str = ""

    def met_at(self, now: Moment) -> bool:
        return now.tempo == (self.whose == "")

    def negated(self) -> Condition:
        return {"": Tempo(FOE), FOE: Tempo()}.get(self.whose) or Not(self)

    def __str__(self) -> str:
        return f"{self.whose} has the tempo" if self.whose else "we have the tempo"


@dataclass(frozen=True)
class LastRound(Condition):
    result: Result
    whose: str = ""
    """Only while it is being read: "the foe won" is kept as "we lost"."""

    def met_at(self, now: Moment) -> bool:
        return now.last == self.result

    def __str__(self) -> str:
        return f"we {self.result} the last round"


@dataclass(frozen=True)
class Out(Condition):
    name: str

    def met_at(self, now: Moment) -> bool:
        return self.name in now.others and now.others[self.name] is None

    def __str__(self) -> str:
        return f"{self.name} is out of the fight"


Test = Rounds | Answering | Facing | Tempo | LastRound | Out


def subject_of(test: Condition) -> str:
    """What a single test turns on, in the words in which the odds say that they cannot hold it."""
    if not isinstance(test, Compare):
        return _SUBJECTS[type(test)]
    stock = "anam" if test.stock == ANAM else "boxes"
    return {"": f"their {stock}", FOE: f"the foe's {stock}"}.get(test.whose, "another fighter")


_SUBJECTS: Final[Mapping[type, str]] = {
    Rounds: "the round",
    Answering: "the foe's pick",
    Facing: "who the foe is",
    Tempo: "the tempo",
    LastRound: "the last round",
    Out: "another fighter",
}


def others_in(condition: Condition | None) -> list[str]:
    """The fighters whose standing it tests by name."""
    tests = list(condition.tests()) if condition else []
    names = [test.whose for test in tests if isinstance(test, Compare)]
    names += [test.name for test in tests if isinstance(test, Out)]
    return [name for name in dict.fromkeys(names) if name not in ("", FOE)]
