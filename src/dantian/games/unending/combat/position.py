"""A duel at one moment, and the way to its solution. The solver and numpy load only on demand."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from dantian.dice import TooWide
from dantian.games.unending.combat.exchange import Fighter
from dantian.games.unending.rules import Rules

if TYPE_CHECKING:
    from dantian.games.unending.combat.solver import Solution

MOST_ROUNDS: Final = 10_000
"""A fight that is played out stops here."""

MOST_WORK: Final = 2_000_000_000
QUICK_WORK: Final = 100_000_000
"""Work is counted in weighings: one pair of techniques tried in one state."""

MOST_HELD: Final = 40_000_000
"""The states whose values are in memory at once."""

ONLY_TWO: Final = "only one against one is solved"

Chances = dict[str, dict[str, float]]
"""For each pick of the tempo holder and each answer to it, the holder's chance of winning."""


@dataclass(frozen=True)
class Corner:
    fighter: Fighter
    anam: int
    boxes_left: tuple[int, ...]
    tally: int
    """What the foe has scored toward this fighter's next box."""


@dataclass(frozen=True)
class Position:
    corners: tuple[Corner, Corner]
    tempo: int
    rules: Rules = field(hash=False)


def worth(answers: dict[str, float]) -> float:
    """A pick is worth what its best answer leaves of it."""
    return min(answers.values())


@lru_cache(maxsize=1)
def _solved(position: Position) -> Solution:
    from dantian.games.unending.combat.solver import Solution

    # The last solution goes before the next is built, so that two are never in memory.
    _solved.cache_clear()
    return Solution(position)


@lru_cache(maxsize=256)
def obstacle(position: Position, work: int = MOST_WORK, *, whole: bool = False) -> str:
    """Why the duel cannot be solved within this much work, or "" if it can.

    `whole` asks for every later position to be kept too, as playing it out needs.
    """
    from dantian.games.unending.combat.survey import Survey

    try:
        survey = Survey(position, work)
    except TooWide as wide:
        return str(wide)
    if whole and survey.states > MOST_HELD:
        return f"its {survey.states:,} states are past the {MOST_HELD:,} that play can keep"
    return ""


def solution(position: Position) -> Solution:
    """The values of this position and of all that can follow it, or `TooWide`."""
    if why := obstacle(position, whole=True):
        raise TooWide(why)
    return _solved(position)


@lru_cache(maxsize=256)
def outlook(position: Position, work: int = MOST_WORK) -> Chances:
    """The chances of this position alone, or `TooWide`."""
    if why := obstacle(position, work):
        raise TooWide(why)
    return _solved(position).chances(position)


def winning_chances(position: Position, work: int = MOST_WORK) -> dict[str, float]:
    """Each fighter's chance when both play their best."""
    holder = max(map(worth, outlook(position, work).values()))
    return {
        corner.fighter.name: holder if side == position.tempo else 1 - holder
        for side, corner in enumerate(position.corners)
    }
