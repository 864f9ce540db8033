"""The chances of duels that differ in one number, for little more than the work of one."""

from dataclasses import replace

from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.outlook import Outlook, attempt_within, outlook_of
from dantian.games.unending.combat.odds.resolution import Attempt, work_of
from dantian.games.unending.combat.odds.solution import Solution

_CHEAP = 0.9
_MOST_PLAYOUTS, _MOST_SCATTERED = 600, 300
"""With much anam they seldom share a purse, and so take longer."""
_DRIFT = 0.2
"""Picks that suit one duel lose about this share of the difference in another."""


class Variants:
    """The first is solved. The others are played out by its values, which pick almost as well."""

    def __init__(self, first: Position, work: float) -> None:
        solution, rung, self._work = attempt_within(first, work, to_play=True)
        self._solution = solution
        most = _MOST_SCATTERED if rung.points else _MOST_PLAYOUTS
        self._rung = rung._replace(playouts=min(rung.playouts, most))
        self.first = outlook_of(first, Attempt(solution, self._rung, self._work), corrected=True)

    def outlook(self, position: Position) -> Outlook:
        solved, solution = self._solution, Solution.of(position, self._solution.resolution)
        alike = solution.damage.levels == solved.damage.levels and all(
            ours.healths == theirs.healths
            for ours, theirs in zip(solution.wounds, solved.wounds, strict=True)
        )
        if not (alike and self._rung.playouts and self._work > _CHEAP):
            return Variants(position, max(self._work, _CHEAP) * 1.5).first
        solution.solved.update(solved.solved)
        if (work := work_of(solution, position, self._work)) > self._work:
            return Variants(position, self._work).first
        seen = outlook_of(position, Attempt(solution, self._rung, work), corrected=True)
        return replace(seen, error=self.first.error + _DRIFT * abs(seen.chance - self.first.chance))
