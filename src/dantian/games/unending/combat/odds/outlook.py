"""A duel's chances, from the finest solution that is worth its work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock

from dantian.dice import TooWide
from dantian.games.unending.combat.exchange import Guard
from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.foresight import Foresight
from dantian.games.unending.combat.odds.playouts import correction
from dantian.games.unending.combat.odds.resolution import (
    LADDER,
    Attempt,
    Rung,
    finest,
    resolution_of,
)
from dantian.games.unending.combat.odds.solution import Solution
from dantian.games.unending.combat.tactic import Moves

_TOO_MANY = "there are too many boxes, charges or points of threshold to solve for"
_UNDECIDED = "the two can barely hurt each other, so the duel may end undecided"
_QUICK_WORK, _GLANCE_WORK = 0.4, 0.2
_SETTING_UP = 0.04
_FOREGONE, _FOREGONE_WORK = 0.06, 1.5
"""A duel that looks so lopsided needs no more work than this."""
_LEAST_ERROR = 0.3
"""The share of a rung's error that is still claimed for a duel that is a foregone conclusion."""
_IN_USE = Lock()
"""A solution works in memory of its own, so threads take turns with those that are remembered."""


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
    work: float = 0.0


@lru_cache(maxsize=1)
def _usual(position: Position) -> tuple[Foresight, Attempt] | None:
    """The solution that the odds, the advice and best play all go by."""
    # The last solution goes before the next is built, so that two are never in memory.
    _usual.cache_clear()
    found = finest(position, to_play=True)
    if found and found.work > _FOREGONE_WORK and _looks_foregone(position.thrifty()):
        found = finest(position, _FOREGONE_WORK, to_play=True) or found
    return found and (Foresight(found.solution), found)


def _looks_foregone(position: Position) -> bool:
    found = finest(position, _GLANCE_WORK, to_play=False, rungs=LADDER[-1:])
    chance = outlook_by(position, found.solution, found.rung).chance if found else 0.5
    return min(chance, 1 - chance) < _FOREGONE


@lru_cache(maxsize=256)
def outlook(position: Position) -> Outlook:
    """The chances of this position, or `TooWide`."""
    with _IN_USE:
        if not (usual := _usual(position)):
            raise TooWide(_TOO_MANY)
        return outlook_of(position, usual[1], corrected=True)


@lru_cache(maxsize=256)
def quick_outlook(position: Position) -> Outlook:
    """The same in a fraction of a second, and so more roughly."""
    if not (found := finest(position, _QUICK_WORK, to_play=False)):
        raise TooWide(_TOO_MANY)
    return outlook_of(position, found, corrected=False)


def glance_at(position: Position, work: float) -> Outlook:
    """For a search, which asks many times: with about so much work, and no playouts."""
    return outlook_of(position, attempt_within(position, work, to_play=False), corrected=False)


def attempt_within(position: Position, work: float, *, to_play: bool) -> Attempt:
    """The finest for so much work, or else the roughest that there is."""
    found = finest(position, work, to_play=to_play)
    if not (found := found or finest(position, to_play=to_play, rungs=LADDER[-1:])):
        raise TooWide(_TOO_MANY)
    return found


def outlook_of(position: Position, attempt: Attempt, *, corrected: bool) -> Outlook:
    seen = outlook_by(position, attempt.solution, attempt.rung, corrected=corrected)
    if attempt.solution.may_stall:
        raise TooWide(_UNDECIDED)
    return replace(seen, work=_SETTING_UP + attempt.work + seen.work)


def outlook_by(
    position: Position, solution: Solution, rung: Rung, *, corrected: bool = False
) -> Outlook:
    foresight, turns, holder = Foresight(solution), solution.opening(position), position.tempo
    chances, allowed = foresight.chances(position, turns), foresight.open_to(position, turns)
    own = 1 - chances.T if holder else chances
    worst = own.min(axis=1, where=allowed, initial=math.inf)
    best = float(worst.max(where=allowed.any(axis=1), initial=-math.inf))
    error = rough = rung.error * _evenness(best)
    work = 0.0
    if rung.playouts and corrected and not solution.may_stall:
        by, margin, work = correction(foresight, position, rung.playouts)
        by = -by if holder else by
        own, best = own + by, best + by
        error = margin + rung.slack * _evenness(best) + _doubted(solution) * abs(by)
    own, best = own.clip(0, 1), min(max(best, 0), 1)
    picks, replies = ([m.label for m, _ in turns[s].hand.stances] for s in (holder, 1 - holder))
    answers = {
        pick: {reply: float(own[i, j]) for j, reply in enumerate(replies) if allowed[i, j]}
        for i, pick in enumerate(picks)
        if allowed[i].any()
    }
    error, rough = (math.ceil(1000 * each) / 1000 for each in (error, max(error, rough)))
    return Outlook(1 - best if holder else best, error, answers, rough, work)


def _doubted(solution: Solution) -> float:
    """The share of a correction that is itself in doubt, since picks suffer more the further off
    the solution was. They suffer most where they turn on amounts of anam that it does not keep."""
    if solution.resolution.steps == (1, 1):
        return 0.25
    heroic = any(each.refills or each.limited or each.bands[1:] for each in solution.fighters)
    return 0.5 if heroic else 0.0


def _evenness(chance: float) -> float:
    """An error moves the odds most where they are even."""
    return max(2 * math.sqrt(max(chance * (1 - chance), 0)), _LEAST_ERROR)


def look_ahead(
    start: Position,
    now: Position,
    hands: Sequence[Moves],
    guards: Sequence[Guard],
    *,
    hurried: bool,
) -> list[list[float]] | None:
    """The first fighter's chance after each pair of these moves, by the solution of `start`.

    None if the two have come to a state that it does not cover.
    """
    with _IN_USE:
        if not hurried and (usual := _usual(start)):
            foresight = usual[0]
        else:
            foresight, now = _roughly(start.simplified()), now.simplified()
        if not foresight.solution.covers(now):
            return None
        sides = zip(foresight.solution.spending, now.corners, hands, guards, strict=True)
        first, second = (each.turn_with(c.means, [hand], [guard]) for each, c, hand, guard in sides)
        chances: list[list[float]] = foresight.chances(now, (first, second)).clip(0, 1).tolist()
    return chances


@lru_cache(maxsize=1)
def _roughly(position: Position) -> Foresight:
    if found := finest(position, _QUICK_WORK, to_play=False):
        return Foresight(found.solution)
    return Foresight(Solution.of(position, resolution_of(position, LADDER[-1])))
