"""How finely a duel can be solved within a budget of work.

Work is counted from a duel's size, and never by the clock, so a duel is solved in the same way on
every machine. Its unit is about a second of the machine that the benchmarks name.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Final, NamedTuple

from dantian.games.unending.combat.fighter import MOST_THRESHOLD, Corner, Position
from dantian.games.unending.combat.odds.solution import EXACT, Resolution, Solution
from dantian.games.unending.combat.odds.spending import Turns, cheapest

_WORTH_MORE = 1.7
"""So many more points are worth it if then no move can stay within a step, which takes sweeps."""
_MOST_COUNTED = 40
_MOST_BYTES = 340e6
_PER_PURSE, _PER_PAIRING, _PER_SWEEP = 45e-6, 2.2e-6, 40e-6
_PER_VALUE = 1.5e-9
_USUAL_SWEEPS, _ROUGH_SWEEPS = 60, 12


class Rung(NamedTuple):
    levels: int | None
    """Of each tally, if not all."""
    points: int | None
    """About how many amounts of each fighter's anam are kept, if not all."""
    budget: float
    """The most work that is worth doing for it."""
    error: float = 0.0
    """How far off it is claimed to be in an even duel. The benchmark checks this."""
    playouts: int = 0
    """The fights that are played to correct it."""
    slack: float = 0.0
    """How far off it is then claimed to be, beyond the playouts' own margin. Their picks are only
    as good as the solution."""


LADDER: Final = (
    Rung(None, None, 1.5),
    Rung(5, None, 1.0, 0.02, 600, 0.002),
    Rung(4, None, 1.5, 0.03, 800, 0.004),
    Rung(3, None, 6.0, 0.05, 1_200, 0.008),
    Rung(3, 40, 3.0, 0.12, 1_000, 0.02),
    Rung(3, 20, 5.0, 0.18, 1_600, 0.02),
    Rung(3, 14, 8.0, 0.18, 1_000, 0.04),
    Rung(2, 7, 8.0, 0.35, 1_000, 0.08),
)
"""From the finest. Every point of anam matters more than a tally's levels do: a fighter plans what
they will have left for their last moves."""


class Attempt(NamedTuple):
    """A solution that is yet to be solved."""

    solution: Solution
    rung: Rung
    work: float


def finest(
    position: Position, most: float = math.inf, *, to_play: bool, rungs: Sequence[Rung] = ()
) -> Attempt | None:
    """The finest solution that is worth its work.

    One `to_play` from has good picks, but its values need the playouts.
    """
    if _too_many(position):
        return None
    rungs = rungs or LADDER
    resolutions = [resolution_of(position, rung, to_play=to_play) for rung in rungs]
    for rung, resolution in zip(rungs, resolutions, strict=True):
        solution = Solution.of(position, resolution)
        if (work := work_of(solution, position, min(rung.budget, most))) < math.inf:
            # With little anam, a coarser rung comes to the same resolution as a finer one.
            return Attempt(solution, rungs[resolutions.index(resolution)], work)
    return None


def resolution_of(position: Position, rung: Rung, *, to_play: bool = False) -> Resolution:
    first, second = (_step(corner, rung.points) for corner in position.corners)
    if first == second == 1:
        return Resolution(rung.levels)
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


def _too_many(position: Position) -> bool:
    healths = [corner.health for corner in position.corners]
    counted = max(max(*health.left, sum(health.wards)) for health in healths)
    threshold = max(corner.fighter.threshold for corner in position.corners)
    return threshold > MOST_THRESHOLD or counted > _MOST_COUNTED


def work_of(
    solution: Solution, position: Position, budget: float, memory: float = _MOST_BYTES
) -> float:
    """The work of solving the duel, or infinity if that is past the budget or the memory."""
    damage, (ours, theirs) = solution.damage, solution.opening(position)
    # Solving a purse takes several arrays for each of its pairings.
    held, work = 6 * len(ours.left) * len(theirs.left) * damage.size * damage.type().itemsize, 0.0
    works = dict[tuple[object, ...], float]()
    for purse in solution.unsolved(product(ours.after, theirs.after)):
        turns = solution.turns(purse)
        if (kinds := (turns[0].kind, turns[1].kind)) not in works:
            works[kinds] = _purse_work(solution, turns)
        held, work = held + damage.bytes, work + works[kinds]
        if held > memory or work > budget:
            return math.inf
    return work


def _purse_work(solution: Solution, turns: Turns) -> float:
    (ours, theirs), damage = turns, solution.damage
    pairings, values = len(ours.left) * len(theirs.left), damage.size * damage.tempos / 2
    # A value sums over the levels in reach, so many levels cost more.
    weighing = _PER_PAIRING + values * _PER_VALUE * (1 + sum(damage.levels) / 10)
    reading = damage.rows * damage.healths * _PER_VALUE * 0.6
    work = _PER_PURSE + pairings * weighing
    if not (ours.whole and theirs.whole):
        work += _PER_PURSE + pairings * reading
    if not (ours.loops and theirs.loops):
        return work
    loops = len(ours.loops) * len(theirs.loops)
    i, j = int(ours.stays.argmax()), int(theirs.stays.argmax())
    if (stay := ours.stays[i] * theirs.stays[j]) < 1:
        sweeps = min(-4 / math.log(max(stay, 0.01)), _USUAL_SWEEPS)
    else:
        sweeps = damage.pairing(ours.hand.stances[i], theirs.hand.stances[j]).sweeps
        # With a choice, sweeps begin from what the other moves are worth, and settle sooner.
        usual = _USUAL_SWEEPS if solution.resolution == EXACT else _ROUGH_SWEEPS
        sweeps = min(sweeps, usual) if pairings > 1 else sweeps
    choosing = pairings * values * _PER_VALUE / 4 if loops > 1 else 0
    return float(work + sweeps * (_PER_SWEEP + reading + loops * weighing + choosing))
