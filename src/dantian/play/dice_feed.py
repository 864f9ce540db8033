"""Where the faces that are not in the ledger come from: typed in, seeded, sealed or rolled."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from dantian.dice import Dice
from dantian.dice.sources import seeded_dice, system_dice
from dantian.engine.blocks import Origin
from dantian.engine.choices import Question
from dantian.errors import Field, Illegal, Invalid, Way
from dantian.store.seals import SealedDie, Sealing
from dantian.store.steps import Given


class BadDice(Invalid):
    """Typed dice do not fit the roll."""


@dataclass
class Source:
    """Fresh dice, counted."""

    dice: Dice = system_dice
    origin: Origin = "rolled"
    drawn: int = 0

    def roll(self, count: int, sides: int) -> Sequence[int]:
        self.drawn += count
        return self.dice(count, sides)

    @staticmethod
    def seeded(seed: int | str) -> Source:
        return Source(seeded_dice(seed), "seeded")


class Stream(Source):
    """The dice of a seal."""

    def __init__(self, seal: Sealing) -> None:
        super().__init__(origin="sealed", drawn=seal.drawn)
        self.seal = seal
        self.rolled: list[SealedDie] = []

    def roll(self, count: int, sides: int) -> Sequence[int]:
        from dantian.dice.sealed import sealed_face

        secret, phrase = self.seal.secret, self.seal.phrase
        if phrase is None:
            cause = "The dice are sealed, and wait for the players' phrase."
            raise Illegal(cause, Way("give it", "phrase", action="seal"))
        counters = range(self.drawn + 1, self.drawn + count + 1)
        dice = [
            SealedDie(n, phrase, sides, sealed_face(secret, phrase, n, sides)) for n in counters
        ]
        self.rolled += dice
        self.drawn += count
        return [die.face for die in dice]


@dataclass
class DiceFeed:
    """What was typed for one step or one script, and the source of everything else."""

    source: Source
    option: str = ""
    typed: deque[int | None] = field(default_factory=deque)

    @staticmethod
    def of(given: Given, source: Source) -> DiceFeed:
        if given.dice is not None and given.totals is not None:
            raise BadDice("Give faces or totals, not both.", field="totals")
        if given.seed is not None:
            source = Source.seeded(given.seed)
        option, text = ("totals", given.totals) if given.dice is None else ("dice", given.dice)
        if text is None:
            return DiceFeed(source)
        # A report puts a plus between waves of dice, and people copy that.
        pieces = re.sub("[,+]", " ", text.replace("−", "-")).split()
        for piece in pieces:
            if not re.fullmatch(r"\?|-?\d{1,12}", piece):
                cause = f'Give whole numbers or ?, with commas; not "{piece[:20]}".'
                raise BadDice(cause).within(Field(option))
        return DiceFeed(source, option, deque(None if p == "?" else int(p) for p in pieces))

    def misfit(self, cause: str, *ways: Way) -> BadDice:
        return BadDice(cause, *ways).within(Field(self.option))

    def finish(self, question: Question | None) -> None:
        if not self.typed:
            return
        extra = ", ".join("?" if n is None else str(n) for n in list(self.typed)[:10])
        cause = f"There are too many numbers: nothing was rolled for {extra}."
        if question is None:
            raise self.misfit(cause)
        raise self.misfit(
            f'{cause} The action stops to ask "{question.text}"',
            Way("answer that in advance", "choose"),
            Way("give the later dice then", self.option, action="answer"),
        )
