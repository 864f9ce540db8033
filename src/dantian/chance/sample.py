"""Tapes of seeded dice, for trials and rehearsals."""

import random
from collections.abc import Callable
from typing import Any

from dantian.dice import Draw
from dantian.dice.sources import seeded_dice
from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.choices import Pause, Policy, Question
from dantian.engine.tape import Tape

_DRAW_WORK, _PICK_WORK = 20, 60


class Sample(Tape):
    """A tape of seeded dice, on which policies answer."""

    def __init__(self, seed: str) -> None:
        super().__init__()
        self._source = seeded_dice(seed)
        self.work = 0

    def draw(self, draw: Draw[Any], label: str, to: Audience = EVERYONE) -> tuple[Any, None]:
        self.work += _DRAW_WORK
        return draw.read(self._dice), None

    def decide(self, who: str | None, policy: Policy[Any], accept: Callable[[str], Any]) -> Any:
        self.work += _PICK_WORK
        return super().decide(who, policy, accept)

    def _dice(self, count: int, sides: int) -> Any:
        self.work += count
        return self._source(count, sides)


class Rehearsal(Sample):
    """A tape for finding out what an action might do, on dice that count for nothing."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._random = random.Random(seed)

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        if question.kind == "pick":
            return self._random.choice(question.options)
        if policy:
            return policy.choose()
        if question.kind == "division":
            return question.accept(f"{question.options[0]}={question.high}")
        if question.kind == "number":
            return question.low
        raise Pause(question)
