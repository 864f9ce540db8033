"""What a rolled attack does under each defence. Play, hints and advice all work from this."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Final

from msgspec import Struct

from dantian.dice import Faces
from dantian.games.flamepunk.house import Rules
from dantian.games.flamepunk.reading import SIX, Hand, Reading, defended, read
from dantian.games.flamepunk.sheets import Entity
from dantian.games.flamepunk.traits import UNDEFENDED, Attack, Reflex
from dantian.numbers import rounded

MOST_WEIGHED: Final = 12
"""The most dice whose every hand is weighed: there are 6,188 hands of twelve."""
POLICY: Final = "a defence is used when it is worth its dice"


@cache
def hands(count: int) -> dict[Hand, int]:
    """Each hand, with the number of the 6**count rolls that give it."""
    chances = Faces(count, SIX).distribution()
    return {hand: round(chance * SIX**count) for hand, chance in chances.items()}


def decimal(value: Fraction) -> str:
    """A mean, to two places."""
    whole, hundredths = divmod(rounded(value * 100), 100)
    return f"{whole}.{hundredths:02}"


def damage_steps(
    level: int, attack: Attack, deduct: int, rules: Rules
) -> Iterator[tuple[str, int]]:
    """Each change that traits make to a hit's damage, with the damage after it."""
    for step in rules.damage_order.split("-"):
        if step == "add" and attack.add:
            yield f"+ {attack.add}", (level := level + attack.add)
        elif step == "multiply" and attack.multiply > 1:
            yield f"x {attack.multiply}", (level := level * attack.multiply)
        elif step == "deduct" and deduct:
            yield f"- {deduct}", (level := max(level - deduct, 0))


def damage_of(level: int, attack: Attack, deduct: int, rules: Rules) -> int:
    if not level or not attack.harms(rules):
        return 0
    return [level, *(after for _, after in damage_steps(level, attack, deduct, rules))][-1]


@cache
def _levels(count: int, target: tuple[int, ...]) -> Counter[int]:
    levels = Counter[int]()
    for hand, ways in hands(count).items():
        levels[read(hand, target).level] += ways
    return levels


class Blow(Struct, frozen=True):
    """How an attack falls."""

    reflex: Reflex
    reading: Reading
    damage: int
    slowed: int
    """The dice that Slowdown takes."""
    out: bool


@dataclass(frozen=True)
class Strike:
    """One attack on one defender, before the dice."""

    attack: Attack
    defender: Entity
    rules: Rules
    defence: int = 0
    """What the circumstances add to the defender's own."""
    effect: bool = False

    @property
    def resistance(self) -> int:
        return self.defender.resistance if self.rules.resistance == "dice" else 0

    @property
    def deduct(self) -> int:
        return self.defender.deduct + self.defender.resistance - self.resistance

    @property
    def harms(self) -> bool:
        return self.attack.harms(self.rules) and (self.rules.effect_damage or not self.effect)

    @cached_property
    def reflexes(self) -> list[Reflex]:
        """The answers that the defender can pay for. Only one of them may be used."""
        trained = self.defender.reflexes(self.rules)
        return [*(reflex for reflex in trained if reflex.cost <= self.defender.pool), UNDEFENDED]

    def blow(self, reading: Reading, reflex: Reflex) -> Blow:
        damage = damage_of(reading.level, self.attack, self.deduct, self.rules) * self.harms
        slowed = min(reading.sixes, self.defender.pool - reflex.cost) * self.attack.slowdown
        return Blow(reflex, reading, damage, slowed, damage >= self.defender.will)

    def blows(self, hand: Hand) -> list[Blow]:
        """How a roll falls under each answer. The last is the undefended one."""
        blows = []
        for reflex in self.reflexes:
            defence = max(self.defence + self.resistance + reflex.removes, 0)
            left = defended(hand, self.attack.hits, defence, self.rules)
            blows.append(self.blow(read(left, self.attack.hits), reflex))
        return blows

    def falls(self, spend: int) -> Counter[tuple[Blow, ...]]:
        """Each way that this many dice can fall, with the number of rolls that give it."""
        falls = Counter[tuple[Blow, ...]]()
        for hand, ways in hands(spend).items():
            falls[tuple(self.blows(hand))] += ways
        return falls

    def best(self, blows: Iterable[Blow]) -> Blow:
        """The defender's policy: stay in the fight, and then lose the least.

        The loss is the Will that goes, plus the damage that the dice that go could have dealt. An
        improvised effect that lands counts as one more die.
        """
        return min(blows, key=self._regret)

    def _regret(self, blow: Blow) -> tuple[bool, Fraction, bool, int, int]:
        if blow.out:
            return True, Fraction(0), False, 0, blow.reflex.cost
        landed = self.effect and bool(blow.reading.hits)
        lost = blow.reflex.cost + blow.slowed
        return False, blow.damage + self.price(lost + landed), landed, lost, blow.reflex.cost

    def price(self, dice: int) -> Fraction:
        """The mean damage that the defender's best attack gives up by having fewer dice."""
        return self._punch[-1] - self._punch[max(len(self._punch) - 1 - dice, 0)]

    @cached_property
    def _punch(self) -> list[Fraction]:
        # It assumes an undefended target, so it needs nothing that the defender does not know.
        def mean(attack: Attack, count: int) -> Fraction:
            levels = _levels(count, attack.hits).items()
            dealt = sum(damage_of(level, attack, 0, self.rules) * ways for level, ways in levels)
            return Fraction(dealt, SIX**count)

        return [
            max((mean(attack, count) for attack in self.defender.attacks), default=Fraction(0))
            for count in range(min(self.defender.pool, MOST_WEIGHED) + 1)
        ]
