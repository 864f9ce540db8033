"""Correcting a coarse solution by playing from it, on fixed dice.

A playout does not count who wins. At each round it looks one round ahead from the true state, and
adds up how far that differs from the value that the solution had given the state. The mean of
those sums is just what the solution is off by, for two who pick by it. Luck has no part in a sum
except in choosing the states, so a hundred playouts do the work of tens of thousands of trials.
"""

import statistics
from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.exchange import blow, tempo_after
from dantian.games.unending.combat.odds.solution import Solution, State, Turns
from dantian.games.unending.combat.odds.wounds import Values

_BATCH = 40
_ERRORS = 3
"""The margin is so many standard errors."""
_LONGEST_GRIND = 20
"""Once nothing is being spent, values are smooth, and further rounds would add next to nothing."""


class Correction(NamedTuple):
    by: float
    """What to add to the first fighter's chance."""
    margin: float


def correction(solution: Solution, start: State, rounds: int, close_enough: float) -> Correction:
    """From playouts of about so many rounds in all, or fewer if the margin is close enough."""
    luck, sums = np.random.default_rng(0), list[float]()
    while True:
        for _ in range(_BATCH):
            off, played = _playout(solution, start, luck)
            sums.append(off)
            rounds -= played
        margin = _ERRORS * statistics.stdev(sums) / len(sums) ** 0.5
        if rounds <= 0 or (margin < close_enough and len(sums) > _BATCH):
            return Correction(statistics.fmean(sums), margin)


def _playout(solution: Solution, state: State, luck: np.random.Generator) -> tuple[float, int]:
    """The sum of the differences along one fight, and its rounds."""
    off, given, played, grind = 0.0, None, 0, 0
    while True:
        turns = solution.turns(state.purse)
        later = solution.within_reach(state, turns)
        chances = solution.chances_from(later, state, turns)
        picks = _best(chances, solution.open_to(state, turns), state.tempo)
        value, played = float(chances[picks]), played + 1
        if given is not None:
            off += value - given
        after = _clash(solution, state, turns, picks, luck.random())
        if after is None or grind == _LONGEST_GRIND:
            return off, played
        grind = grind + 1 if after[0].purse == state.purse else 0
        state, given = after[0], float(later[picks] @ after[1])


def _best(chances: Values, allowed: Values, holder: int) -> tuple[int, int]:
    """The two picks, the first fighter's first."""
    own = np.where(allowed, -chances.T if holder else chances, np.inf)
    worst = own.min(axis=1)
    pick = int(np.where(worst < np.inf, worst, -np.inf).argmax())
    answer = int(own[pick].argmin())
    return (answer, pick) if holder else (pick, answer)


def _clash(
    solution: Solution, state: State, turns: Turns, picks: tuple[int, int], luck: float
) -> tuple[State, Values] | None:
    """The next state, with its weights among those within reach; or None if the duel is over."""
    lead, points = solution.pairing(turns, *picks).roll(luck)
    tempo = tempo_after(state.tempo, lead, solution.rules)
    loser, healths, tallies = 1 - tempo, list(state.healths), list(state.tallies)
    fighter, track = solution.fighters[loser], turns[tempo].hand.stances[picks[tempo]].move.track
    tallies[loser], box, _ = blow(tallies[loser], points, fighter.threshold, solution.rules)
    if box:
        if not (health := fighter.struck(healths[loser], track)):
            return None
        healths[loser] = health
    purse = turns[0].left[picks[0]], turns[1].left[picks[1]]
    weights = [np.zeros(solution.wounds[side].width) for side in (1, 0)]
    weights[tempo] = solution.wounds[loser].place(tallies[loser], track if box else None)
    return State(purse, tuple(healths), tuple(tallies), tempo), np.concatenate(weights)
