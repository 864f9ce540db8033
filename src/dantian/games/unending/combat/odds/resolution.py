"""How finely a duel can be solved within a budget of work.

Work is counted in *weighings*, one pair of moves tried in one state, and never in seconds. So a
duel is solved in the same way on every machine.
"""

import math
from itertools import product
from typing import Final, NamedTuple

from dantian.games.unending.combat.fighter import MOST_THRESHOLD, Corner, Position
from dantian.games.unending.combat.odds.solution import EXACT, Purse, Resolution, Solution
from dantian.games.unending.combat.odds.spending import cheapest

_WORTH_MORE = 1.7
"""So many more points are worth it if then no move can stay within a step, which takes sweeps."""
_MOST_COUNTED = 40
_MOST_BYTES = 500e6
_PER_PURSE, _PER_ROUGH_PURSE = 40_000, 120_000
_PER_SWEEP = 20_000
"""However few the states, a pass over them costs about this many weighings."""
_USUAL_SWEEPS, _ROUGH_SWEEPS = 60, 12


class Rung(NamedTuple):
    levels: int
    """Of each tally."""
    points: int | None
    """About how many amounts of each fighter's anam are kept, if not all."""
    budget: float
    """The most work that is worth doing for it."""
    error: float
    """How far off it is claimed to be in an even duel. The benchmark checks this."""
    playouts: int = 0
    """The rounds that are played to correct it."""
    slack: float = 0.0
    """How far off it is then claimed to be, beyond the playouts' own margin. Their picks are only
    as good as the solution."""


EXACT_WORK: Final = 400e6
QUICK_WORK: Final = 150e6
LADDER: Final = (
    Rung(6, None, 300e6, 0.006),
    Rung(5, None, 400e6, 0.008),
    Rung(4, None, 400e6, 0.015, 6_000, 0.005),
    Rung(4, 40, 450e6, 0.10, 6_000, 0.015),
    Rung(3, 26, 450e6, 0.18, 8_000, 0.02),
    Rung(3, 20, 1_500e6, 0.18, 24_000, 0.02),
    Rung(3, 14, 2_000e6, 0.18, 14_000, 0.04),
    Rung(2, 7, 2_000e6, 0.35, 14_000, 0.15),
)
"""From the finest. The closer an answer already is, the less a closer one is worth waiting for."""


def finest(
    position: Position, most: float = math.inf, *, to_play: bool = False
) -> tuple[Solution, Rung | None] | None:
    """The finest solution that is worth its work, yet to be solved, with its rung unless exact.

    One `to_play` from has good picks, but its values need the playouts.
    """
    if _fits(position, EXACT, min(EXACT_WORK, most)):
        return Solution.of(position, EXACT), None
    resolutions = [resolution_of(position, rung, to_play=to_play) for rung in LADDER]
    for rung, resolution in zip(LADDER, resolutions, strict=True):
        if _fits(position, resolution, min(rung.budget, most)):
            # With little anam, a coarser rung comes to the same resolution as a finer one.
            return Solution.of(position, resolution), LADDER[resolutions.index(resolution)]
    return None


def at_rung(
    position: Position, rung: Rung, budget: float, *, to_play: bool
) -> tuple[Solution, Rung] | None:
    resolution = resolution_of(position, rung, to_play=to_play)
    fits = _fits(position, resolution, budget)
    return (Solution.of(position, resolution), rung) if fits else None


def resolution_of(position: Position, rung: Rung, *, to_play: bool = False) -> Resolution:
    first, second = (_step(corner, rung.points) for corner in position.corners)
    return Resolution(rung.levels, (first, second), 2 if to_play else 3)


def _step(corner: Corner, points: int | None) -> int:
    """A step that suits the cheapest move, which is the one that is used most."""
    fighter = corner.fighter
    refills = (dose.anam + (fighter.tactic.refills_with(dose.name) or 0) for dose in fighter.doses)
    wanted, least = max((corner.means.anam, *refills)) / (points or math.inf), cheapest(fighter)
    if wanted <= 1 or not (least or fighter.upkeep):
        return 1
    least = least or 1
    if least <= wanted < _WORTH_MORE * least:
        return least
    parts = (part for part in range(1, min(least, 1000)) if not least % part)
    steps = [*parts, least * max(int(wanted / least), 1), least * math.ceil(wanted / least)]
    return min(steps, key=lambda step: abs(math.log(step / wanted)))


def _fits(position: Position, resolution: Resolution, budget: float) -> bool:
    most_boxes = max(left for corner in position.corners for left in corner.health.left)
    most_wards = max(sum(corner.health.wards) for corner in position.corners)
    threshold = max(corner.fighter.threshold for corner in position.corners)
    if threshold > MOST_THRESHOLD or max(most_boxes, most_wards) > _MOST_COUNTED:
        return False
    return work_of(Solution.of(position, resolution), position, budget) <= budget


def work_of(solution: Solution, position: Position, budget: float) -> float:
    """The work of solving the duel, or infinity if that is past the budget or the memory."""
    # A weighing sums over the levels in reach, so many levels cost more.
    each = solution.per_purse * (0.8 + sum(len(w.levels) for w in solution.wounds) / 30)
    ours, theirs = solution.opening(position)
    # Solving a purse takes several arrays for each of its pairings.
    held, work = 6 * len(ours.shares) * len(theirs.shares) * solution.bytes_per_purse, 0.0
    for purse in solution.unsolved(product(ours.after, theirs.after)):
        held += solution.bytes_per_purse
        if held > _MOST_BYTES or (work := work + _purse_work(solution, purse, each)) > budget:
            return math.inf
    return work


def _purse_work(solution: Solution, purse: Purse, each: float) -> float:
    ours, theirs = turns = solution.turns(purse)
    pairings = len(ours.shares) * len(theirs.shares)
    work: float = _PER_PURSE if solution.resolution == EXACT else _PER_ROUGH_PURSE
    work += each * (pairings + 1) * (1 if ours.whole and theirs.whole else 1.3)
    if not (ours.loops and theirs.loops):
        return work
    loops = len(ours.loops) * len(theirs.loops)
    i, j = int(ours.stays.argmax()), int(theirs.stays.argmax())
    if (stay := ours.stays[i] * theirs.stays[j]) < 1:
        sweeps = min(-7 / math.log(max(stay, 0.01)), _USUAL_SWEEPS)
    else:
        sweeps = solution.pairing(turns, i, j).sweeps
        # With a choice, sweeps begin from what the other moves are worth, and settle sooner.
        usual = _USUAL_SWEEPS if solution.resolution == EXACT else _ROUGH_SWEEPS
        sweeps = min(sweeps, usual) if pairings > 1 else sweeps
    return float(work + sweeps * (_PER_SWEEP + each * (loops + 1 + pairings * (loops > 1) / 6)))
