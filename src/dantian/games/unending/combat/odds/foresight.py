"""One round ahead of true states of a duel, by the rules and then by a solution's values."""

from itertools import product
from typing import NamedTuple

import numpy as np

from dantian.games.unending.combat.fighter import Position
from dantian.games.unending.combat.odds.choice import Barred, at_healths, open_pairs
from dantian.games.unending.combat.odds.solution import Solution
from dantian.games.unending.combat.odds.spending import Hands, Turns
from dantian.games.unending.combat.odds.wounds import Values, Whole


class States(NamedTuple):
    """Moments of the duel that share a purse, one in each column."""

    tempo: Whole
    tallies: Whole
    """Against each of the two."""
    healths: Whole
    """The number of each one's."""

    def among(self, columns: Whole) -> "States":
        return States(*(each.take(columns, axis=-1) for each in self))


class Foresight:
    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self._steps: dict[Hands, list[Values]] = {}

    def states(self, position: Position, count: int = 1) -> States:
        """So many that are all at this position."""
        sides = zip(position.corners, self.solution.wounds, strict=True)
        healths = [[wounds.healths[corner.health]] for corner, wounds in sides]
        tallies = [[min(each.tally, each.fighter.threshold - 1)] for each in position.corners]
        tempo = np.full(count, position.tempo)
        return States(tempo, np.tile(tallies, count), np.tile(healths, count))

    def _healths(self, states: States) -> Whole:
        both: Whole = states.healths[0] * len(self.solution.wounds[1].healths) + states.healths[1]
        return both

    def within_reach(self, states: States, turns: Turns) -> Values:
        """For each pair of moves, the value of each state that the first's blow could lead to,
        and then of each that the second's could."""
        solution, damage, (ours, theirs) = self.solution, self.solution.damage, turns
        purses, count = list(product(ours.after, theirs.after)), len(states.tempo)
        solution.reach(purses)
        places = damage.layout.take(self._healths(states), axis=1)
        rows = damage.unpacked(np.array([solution.solved[purse].take(places) for purse in purses]))
        halves = []
        for side, half in enumerate((rows[:, : damage.split], rows[:, damage.split :])):
            # The striker's own tally stays as it is.
            shares = solution.wounds[side].all_shares.T.take(states.tallies[side], axis=1)
            half = half.reshape(len(purses), -1, len(shares), count)
            halves.append(np.einsum("pwln,ln->pwn", half, shares.astype(damage.type)))
        later = np.concatenate(halves, axis=1).reshape(len(ours.after), -1)
        later = ours.shares.astype(damage.type) @ later
        later = later.reshape(len(ours.left), len(theirs.after), -1)
        reached: Values = theirs.shares.astype(damage.type) @ later
        return reached.reshape(len(ours.left), len(theirs.left), -1, count)

    def chances_from(self, later: Values, states: States, turns: Turns) -> Values:
        """The first fighter's chance after each pair of moves."""
        damage = self.solution.damage
        if (hands := (turns[0].hand, turns[1].hand)) not in self._steps:
            each = [pairing.from_any_tally for pairing in damage.pairings(hands)]
            self._steps[hands] = [
                np.stack(steps, axis=2, dtype=damage.type) for steps in zip(*each, strict=True)
            ]
        won, lost = self._steps[hands]
        steps = won[states.tempo, states.tallies[1]], lost[states.tempo, states.tallies[0]]
        flat = later.reshape(-1, *later.shape[2:])
        chances: Values = np.einsum("npw,pwn->pn", np.concatenate(steps, axis=2), flat)
        return chances.reshape(*later.shape[:2], -1)

    def chances(self, position: Position, turns: Turns) -> Values:
        """The first fighter's chance after each pair of moves, foreseen or not. A curve can
        take it a little past 0 or 1."""
        states = self.states(position)
        return self.chances_from(self.within_reach(states, turns), states, turns)[..., 0]

    def barred(self, states: States, turns: Turns) -> Barred:
        return at_healths(self.solution.barring.of(turns), self._healths(states))

    def open_to(self, position: Position, turns: Turns) -> Values:
        """Which pairs of moves their stress and their tactics allow, by pick and answer."""
        holder = position.tempo
        shape = len(turns[holder].left), len(turns[1 - holder].left)
        return open_pairs(self.barred(self.states(position), turns), holder, shape)
