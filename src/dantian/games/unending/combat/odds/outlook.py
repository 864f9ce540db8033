"""A duel's chances, from the finest solution that is worth its work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dantian.dice import TooWide
from dantian.games.unending.combat.exchange import Guard
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.grain import LADDER, QUICK_WORK, Rung, finest, grain_of
from dantian.games.unending.combat.odds.solution import Solution
from dantian.games.unending.combat.tactic import Moves

_LEAST_ERROR = 0.3
"""The share of a rung's error that is still claimed for a duel that is a foregone conclusion."""


@dataclass(frozen=True)
class Outlook:
    chance: float
    """That the first wins."""
    error: float
    """0 if it is exact."""
    answers: dict[str, dict[str, float]]
    """For each pick of the tempo holder and each answer to it, the holder's chance of winning."""


@lru_cache(maxsize=1)
def _solution(position: Position) -> tuple[Solution, Rung | None] | None:
    # The last solution goes before the next is built, so that two are never in memory.
    _solution.cache_clear()
    return finest(position)


@lru_cache(maxsize=256)
def outlook(position: Position, *, quick: bool = False) -> Outlook:
    """The chances of this position, or `TooWide`. A `quick` answer takes a fraction of a second."""
    if not (found := finest(position, QUICK_WORK) if quick else _solution(position)):
        raise TooWide("there are too many boxes, charges or points of threshold to solve for")
    seen = outlook_by(position, *found)
    if found[0].may_stall:
        raise TooWide("the two can barely hurt each other, so the duel may end undecided")
    return seen


def outlook_by(position: Position, solution: Solution, rung: Rung | None) -> Outlook:
    turns, holder = solution.opening(position), position.tempo
    chances, allowed = solution.chances(position, turns), solution.open_to(position)
    own = (1 - chances.T if holder else chances).tolist()
    picks, replies = ([move.label for move in turns[s].hand.moves] for s in (holder, 1 - holder))
    answers = {
        pick: {reply: own[i][j] for j, reply in enumerate(replies) if allowed[i, j]}
        for i, pick in enumerate(picks)
        if allowed[i].any()
    }
    best = max(min(each.values()) for each in answers.values())
    # An error moves the odds most where they are even.
    evenness = max(2 * math.sqrt(best * (1 - best)), _LEAST_ERROR)
    error = math.ceil(1000 * rung.error * evenness) / 1000 if rung else 0
    return Outlook(1 - best if holder else best, error, answers)


def look_ahead(
    start: Position, now: Position, hands: Sequence[Moves], guards: Sequence[Guard]
) -> list[list[float]] | None:
    """The first fighter's chance after each pair of these moves, by the solution of `start`.

    None if the two have come to a state that it does not cover.
    """
    if found := _solution(start):
        solution = found[0]
    else:
        solution, now = _roughly(start.simplified()), now.simplified()
    if not solution.covers(now):
        return None
    first, second = (
        spending.turn_with(corner.means, hand, guard)
        for spending, corner, hand, guard in zip(
            solution.spending, now.corners, hands, guards, strict=True
        )
    )
    chances: list[list[float]] = solution.chances(now, (first, second)).tolist()
    return chances


@lru_cache(maxsize=1)
def _roughly(position: Position) -> Solution:
    found = finest(position, QUICK_WORK)
    return found[0] if found else Solution.of(position, grain_of(position, LADDER[-1]))
