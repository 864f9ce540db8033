"""The size of a duel, worked out before any of it is solved."""

from collections import defaultdict
from itertools import product

from dantian.dice import TooWide
from dantian.games.unending.combat.position import MOST_HELD, MOST_ROUNDS, MOST_WORK, Position
from dantian.games.unending.combat.tables import Pairing, Wounds

Purse = tuple[int, int]
"""The anam that the two fighters hold."""

_OVERHEAD = 4_000
"""However few the states, a pass over them costs about this many weighings."""
_USUAL_TALLIES = 40
_USUAL_SWEEPS = 60
_MOST_TALLIES = 500
_UNLIKELY = 1e-9


class Survey:
    """Every purse that the duel can reach, in an order in which it can be solved.

    Raises `TooWide`, with the reason, if solving it would take more than `work` weighings or
    `MOST_HELD` states in memory, or if it might end undecided.
    """

    def __init__(self, position: Position, work: int = MOST_WORK) -> None:
        self.rules = rules = position.rules
        if rules.answer_sees_roll or not rules.injury_waits:
            rule = "answer_sees_roll" if rules.answer_sees_roll else "injury_waits"
            raise TooWide(f"the solver does not cover the house rule that {rules.cite(rule)}")
        self.fighters = [corner.fighter for corner in position.corners]
        self._options: list[dict[int, list[int]]] = [{}, {}]
        self._cheapest = [
            min((move.cost for move in fighter.moves if move.cost), default=None)
            for fighter in self.fighters
        ]
        attacks = [
            [move for move in corner.fighter.moves if move.cost <= corner.anam]
            for corner in position.corners
        ]
        self.wounds = [Wounds(position.corners[s], attacks[1 - s], rules) for s in (0, 1)]
        if max(wounds.tallies for wounds in self.wounds) > _MOST_TALLIES:
            raise TooWide(f"a damage threshold is past the solver's limit of {_MOST_TALLIES}")
        self.per_purse = 2 * self.wounds[0].states * self.wounds[1].states
        self.pairings: dict[tuple[int, int], Pairing] = {}
        self.start = self.purse(position.corners[0].anam, position.corners[1].anam)
        self.needed_until = self._explore(work)
        """Each purse, with the last one whose solution needs it."""
        self.states = len(self.needed_until) * self.per_purse
        self._check_memory()

    def purse(self, *anam: int) -> Purse:
        """Anam that can buy nothing is as good as none."""
        first, second = (
            held if least is not None and held >= least else 0
            for held, least in zip(anam, self._cheapest, strict=True)
        )
        return first, second

    def options(self, side: int, anam: int) -> list[int]:
        """The numbers of the moves that are open to one side."""
        if anam not in self._options[side]:
            fighter = self.fighters[side]
            open_ = {move.name for move in fighter.options(anam, self.rules)}
            self._options[side][anam] = [n for n, m in enumerate(fighter.moves) if m.name in open_]
        return self._options[side][anam]

    def exchanges(self, purse: Purse) -> list[tuple[Pairing, Purse]]:
        """Each pairing that a purse allows, row by row, with the purse that it leaves."""
        found, (ours, theirs) = [], (fighter.moves for fighter in self.fighters)
        for i, j in product(self.options(0, purse[0]), self.options(1, purse[1])):
            if (i, j) not in self.pairings:
                self.pairings[i, j] = Pairing((ours[i], theirs[j]), self.wounds, self.rules)
            left = self.purse(purse[0] - ours[i].cost, purse[1] - theirs[j].cost)
            found.append((self.pairings[i, j], left))
        return found

    def _explore(self, budget: int) -> dict[Purse, Purse]:
        # A weighing sums over the tallies in reach, so long ones cost more.
        tallies = sum(wounds.tallies for wounds in self.wounds)
        each = self.per_purse * max(tallies / _USUAL_TALLIES, 1) + _OVERHEAD
        needed_until, waiting, work = {self.start: self.start}, [self.start], 0.0
        sweeps: dict[Pairing, float] = {}
        while waiting:
            purse = waiting.pop()
            for pairing, left in self.exchanges(purse):
                if pairing not in sweeps:
                    sweeps[pairing] = self._sweeps(pairing)
                work += each * sweeps[pairing]
                if left not in needed_until:
                    waiting.append(left)
                needed_until[left] = max(needed_until.get(left, purse), purse)
            if work > budget:
                raise TooWide(
                    f"the duel has {len(needed_until) * self.per_purse:,} states or more, past "
                    f"the solver's budget of {budget:,} weighings"
                )
        return dict(sorted(needed_until.items()))

    def _sweeps(self, pairing: Pairing) -> float:
        """How often a pairing is weighed in one purse."""
        if not pairing.free:
            return 1
        stall = min(float(pairing.harmless[0].sum()), 1) ** self.rules.stalemate
        if stall * sum(w.endurance for w in self.wounds) > _UNLIKELY or (
            pairing.rounds > MOST_ROUNDS / 2
        ):
            raise TooWide("the two can barely hurt each other, so the duel may end undecided")
        sweeps = 1 + 2 * pairing.rounds * (1 - float(pairing.harmless.diagonal().min()))
        # Unless the tempo can pass back and forth for nothing, every sweep settles more states.
        circles = pairing.harmless[0, 1] and pairing.harmless[1, 0]
        return sweeps if circles else min(sweeps, _USUAL_SWEEPS)

    def expiring(self) -> dict[Purse, list[Purse]]:
        """The purses that can be forgotten once each one is solved."""
        expiring = defaultdict(list)
        for purse, until in self.needed_until.items():
            if until != self.start:
                expiring[until].append(purse)
        return expiring

    def _check_memory(self) -> None:
        expiring, held, most = self.expiring(), 0, 0
        for purse in self.needed_until:
            most = max(most, held + 1)
            held += 1 - len(expiring[purse])
        # Solving a purse takes an array for each of its pairings, and a few more.
        if (most + len(self.exchanges(self.start)) + 4) * self.per_purse > MOST_HELD:
            raise TooWide(
                f"the duel's {self.states:,} states would not fit in the solver's memory, "
                f"which holds {MOST_HELD:,}"
            )
