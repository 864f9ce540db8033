"""Reading a handful of d6: hits, magnitude, level, and which dice a defence takes away."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from dantian.games.flamepunk.rules import Rules
from dantian.games.flamepunk.terms import FAILURES, SIX, SUCCESSES, Hand, HitTarget


class Reading(Struct, frozen=True):
    """What the dice that are left come to."""

    dice: int
    hits: int
    magnitude: int
    sixes: int

    @property
    def level(self) -> int:
        return self.hits * self.magnitude

    @property
    def failure_level(self) -> int:
        return 0 if self.hits else self.magnitude * self.dice

    def step(self, rules: Rules) -> int:
        """Which of the three grades the success or the failure reaches, counting from 0."""
        return sum((self.level or self.failure_level) >= start for start in rules.grades)

    def grade(self, rules: Rules) -> str:
        if not self.dice:
            return "failure"
        return (SUCCESSES if self.hits else FAILURES)[self.step(rules)]


def read(hand: Hand, target: HitTarget) -> Reading:
    """Count a hand. The largest set gives the magnitude, whether or not its face hits.

    >>> read((1, 1, 1, 1, 5, 6), (5, 6)).level, read((1, 3, 3, 4), (5, 6)).failure_level
    (8, 8)
    """
    hits = sum(face in target for face in hand)
    return Reading(len(hand), hits, max(map(hand.count, set(hand)), default=0), hand.count(SIX))


def without(hand: Hand, removed: Iterable[int]) -> Hand:
    return tuple(sorted((Counter(hand) - Counter(removed)).elements()))


def defended(hand: Hand, target: HitTarget, defence: int, rules: Rules) -> Hand:
    """The dice that a defence leaves, when the defender does not name any."""
    if rules.removal == "highest-faces":
        return hand[: max(len(hand) - defence, 0)]
    return weakest(hand, target, defence)


def weakest(hand: Hand, target: HitTarget, defence: int) -> Hand:
    """The dice to leave an attacker: the lowest level, the fewest sixes, the worst failure.

    Taking the highest dice is not always best; here it would leave level 4 and not 2:

    >>> weakest((1, 5, 5, 6), (5, 6), 1)
    (1, 5, 6)
    """
    if not 0 < defence < len(hand):
        return () if defence else hand
    sets = Counter(hand)
    # Whatever magnitude is left, every larger set has to be cut down to it, and the rest of the
    # defence is best spent on hits, then on sixes, then on the smallest sets.
    order = sorted(sets, key=lambda face: (face not in target, face != SIX, sets[face], -face))
    largest, candidates = max(sets.values()), []
    for magnitude in range(max(largest - defence, 1), largest + 1):
        trimmed = [face for face in order for _ in range(min(sets[face], magnitude))]
        if (spare := defence - (len(hand) - len(trimmed))) >= 0:
            candidates.append(tuple(sorted(trimmed[spare:])))
    return min(candidates, key=lambda left: _strength(read(left, target)))


def _strength(reading: Reading) -> tuple[int, int, int]:
    return reading.level, reading.sixes, -reading.failure_level
