"""A duel's chances, from the finest solution that is worth its work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dantian.dice import TooWide
from dantian.games.unending.combat.exchange import Guard
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.playouts import correction
from dantian.games.unending.combat.odds.resolution import (
    LADDER,
    QUICK_WORK,
    Rung,
    at_rung,
    finest,
    resolution_of,
)
from dantian.games.unending.combat.odds.solution import Solution, State
from dantian.games.unending.combat.tactic import Moves

_TOO_MANY = "there are too many boxes, charges or points of threshold to solve for"
_UNDECIDED = "the two can barely hurt each other, so the duel may end undecided"
_GLANCE_WORK, _ESTIMATE_WORK, _MOST_ESTIMATE_WORK = 40e6, 250e6, 800e6
_FEW_PLAYOUTS = 3_000
_CLOSE_ENOUGH = 0.003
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
    others_error: float = 0.0
    """How far off those may be, since only the best line is played out."""


@lru_cache(maxsize=1)
def _solution(position: Position) -> tuple[Solution, Rung | None] | None:
    # The last solution goes before the next is built, so that two are never in memory.
    _solution.cache_clear()
    return finest(position, to_play=True)


@lru_cache(maxsize=256)
def outlook(position: Position, *, quick: bool = False) -> Outlook:
    """The chances of this position, or `TooWide`. A `quick` answer takes a fraction of a second."""
    if not (found := finest(position, QUICK_WORK) if quick else _solution(position)):
        raise TooWide(_TOO_MANY)
    seen = outlook_by(position, *found, corrected=not quick)
    if found[0].may_stall:
        raise TooWide(_UNDECIDED)
    return seen


@lru_cache(maxsize=256)
def estimate(position: Position, *, corrected: bool) -> Outlook:
    """A rough `outlook` for a search, which must ask many times."""
    found = finest(position, _ESTIMATE_WORK if corrected else _GLANCE_WORK, to_play=corrected)
    if corrected and not (found and found[1] != LADDER[-1]):
        # The last rung serves a search, but is too rough to quote if the next can be had.
        found = at_rung(position, LADDER[-2], _MOST_ESTIMATE_WORK, to_play=True) or found
    found = found or at_rung(position, LADDER[-1], LADDER[-1].budget, to_play=corrected)
    if not found:
        raise TooWide(_TOO_MANY)
    solution, rung = found
    if rung and rung.playouts:
        rung = rung._replace(playouts=_FEW_PLAYOUTS)
    seen = outlook_by(position, solution, rung, corrected=corrected)
    if solution.may_stall:
        raise TooWide(_UNDECIDED)
    return seen


def outlook_by(
    position: Position, solution: Solution, rung: Rung | None, *, corrected: bool = False
) -> Outlook:
    state, turns, holder = State.of(position), solution.opening(position), position.tempo
    chances, allowed = solution.chances(state, turns), solution.open_to(state, turns)
    own = 1 - chances.T if holder else chances
    best = float(
        own.min(axis=1, where=allowed, initial=1).max(where=allowed.any(axis=1), initial=0)
    )
    error = rough = rung.error * _evenness(best) if rung else 0
    if rung and rung.playouts and corrected and not solution.may_stall:
        by, margin = correction(solution, state, rung.playouts, max(rung.slack / 4, _CLOSE_ENOUGH))
        by = -by if holder else by
        own, best = (own + by).clip(0, 1), min(max(best + by, 0), 1)
        error = margin + rung.slack * _evenness(best)
        if any(each.refills or each.limited or each.bands[1:] for each in solution.fighters):
            # Their picks turn on exact amounts, and suffer more the further off the solution was.
            error += abs(by) / 2
    picks, replies = ([m.label for m, _ in turns[s].hand.stances] for s in (holder, 1 - holder))
    answers = {
        pick: {reply: float(own[i, j]) for j, reply in enumerate(replies) if allowed[i, j]}
        for i, pick in enumerate(picks)
        if allowed[i].any()
    }
    error, rough = (math.ceil(1000 * each) / 1000 for each in (error, max(error, rough)))
    return Outlook(1 - best if holder else best, error, answers, rough)


def _evenness(chance: float) -> float:
    """An error moves the odds most where they are even."""
    return max(2 * math.sqrt(chance * (1 - chance)), _LEAST_ERROR)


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
        spending.turn_with(corner.means, [hand], [guard])
        for spending, corner, hand, guard in zip(
            solution.spending, now.corners, hands, guards, strict=True
        )
    )
    chances: list[list[float]] = solution.chances(State.of(now), (first, second)).tolist()
    return chances


@lru_cache(maxsize=1)
def _roughly(position: Position) -> Solution:
    found = finest(position, QUICK_WORK)
    return found[0] if found else Solution.of(position, resolution_of(position, LADDER[-1]))
