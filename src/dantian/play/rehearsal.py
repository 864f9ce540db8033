"""Finding out what an action might do, before any real die is drawn."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

from dantian.chance.sample import Rehearsal
from dantian.engine.world import World
from dantian.errors import Field, Invalid, Refused, Unknown
from dantian.names import slip_for
from dantian.play.run import Run, run
from dantian.store.steps import Play

_TRIES = 24


def rehearse(play: Play, world: World, number: int) -> Run:
    """Play on dice that count for nothing."""
    tape = Rehearsal(str(number))
    tape.advance = list(play.choose)
    return run(play, world, tape)


class _Settled(Exception):
    """The answers that were given in advance have been used up or turned down."""


class _UntilAnswered(Rehearsal):
    def answer(self, *asked: Any) -> Any:
        value = super().answer(*asked)
        if not self.advance:
            raise _Settled
        return value


def check_answers(play: Play, world: World, *, strictly: bool = False) -> None:
    """Refuse a misspelt answer that was given in advance.

    One that some rolls allow and others do not is let through, to become a waiting choice. With
    no one there to ask, as for odds, it is checked `strictly`: some roll must allow it.
    """
    misfits: list[tuple[str, Invalid]] = []
    for number in range(_TRIES * (10 if strictly else 1)):
        tape = _UntilAnswered(str(number))
        tape.advance = list(play.choose)
        with contextlib.suppress(_Settled, Refused):
            run(play, world, tape)
        if tape.misfits:
            misfits += tape.misfits
        elif not tape.advance or not tape.work:
            return
    for given, error in misfits:
        if strictly or _misspelt(given, error):
            raise error.within(Field("choose"))


def _misspelt(given: str, error: Invalid) -> bool:
    if not isinstance(error, Unknown) or not error.nearest:
        return "is not a number" in error.cause
    words: Sequence[str] = [re.sub(r"\d+", "", text) for text in (given, error.nearest)]
    return bool(slip_for(words[0], words[1:]))
