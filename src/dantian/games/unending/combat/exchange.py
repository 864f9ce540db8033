"""The rules of one exchange, on bare numbers. Play and the odds both call these."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

from dantian.dice import Pool
from dantian.games.unending.rolls import BARE, Throw
from dantian.games.unending.rules import Rules
from dantian.games.unending.terms import Track
from dantian.numbers import rounded

ADVANTAGE: Final = Fraction(3, 2)


@dataclass(frozen=True)
class Move:
    """A technique or a charm's attack as one fighter rolls it, or their bare hands."""

    name: str
    type: str
    track: Track
    cost: int
    throw: Throw
    charged: bool = False
    """It is a charm's, and spends a charge."""
    invokes: str = ""
    """A trait or charm with limited uses that is called on for it."""

    def __hash__(self) -> int:
        return hash((self.name, self.cost, self.invokes, self.throw.pool))

    @property
    def bare(self) -> bool:
        return self.name == BARE

    @property
    def label(self) -> str:
        return f"{self.name} with {self.invokes}" if self.invokes else self.name

    @cached_property
    def spends(self) -> tuple[str, ...]:
        """The things of which it takes a use or a charge."""
        return ((self.name,) if self.charged else ()) + ((self.invokes,) if self.invokes else ())

    def score(self, net: int, against: "Move", rules: Rules) -> int:
        """The successes that a roll of `net` counts for."""
        return self.counted(net, rules.beats(self.type, against.type), rules)

    def counted(self, net: int, advantage: bool, rules: Rules) -> int:
        total = self.throw.total(net)
        if total > 0 and advantage:
            return rounded(total * ADVANTAGE, rules.advantage_rounding)
        return total

    def promise(self, against: "Move | None", rules: Rules) -> float:
        """About how many successes it brings, less those of the move that it answers."""
        own = _mean(self.throw.pool) * self.throw.multiplier + self.throw.bonus
        if against is None:
            return own
        ours, theirs = rules.beats(self.type, against.type), rules.beats(against.type, self.type)
        return own * ADVANTAGE**ours - against.promise(None, rules) * ADVANTAGE**theirs

    def __str__(self) -> str:
        return f"{self.type or 'no type'}, {self.throw.pool.notation}, {self.cost} anam"


@lru_cache(maxsize=1024)
def _mean(pool: Pool) -> float:
    return sum(net * chance for net, chance in pool.distribution().items())


class Guard(NamedTuple):
    """What stands between a lost round and the tally."""

    hardness: int = 0
    damage: int = 0
    """Added to each margin that gets past the hardness."""

    def taken(self, margin: int) -> int:
        """A margin that is not above their hardness deals nothing."""
        return max(margin + self.damage, 0) if margin > self.hardness else 0


class Stance(NamedTuple):
    """A move, and the guard that its maker has meanwhile."""

    move: Move
    guard: Guard


class Blow(NamedTuple):
    tally: int
    box: bool = False
    injury: bool = False


def blow(tally: int, points: int, threshold: int, rules: Rules) -> Blow:
    """What so many points of damage do to the winner's tally, and to the loser."""
    reached = tally + points
    if reached < threshold or not points:
        return Blow(reached)
    # One blow fills one box, so what carries over stops short of a second.
    carried = min(reached - threshold, threshold - 1) if rules.tally_carries else 0
    return Blow(carried, True, reached >= threshold * rules.injury_at)


def tempo_after(holder: int, lead: int, rules: Rules) -> int:
    """Which of a pair, 0 or 1, holds the tempo once the first has won a round by `lead`."""
    if lead:
        return int(lead < 0)
    return 1 - holder if rules.tie_passes_tempo else holder
