"""What a rolled attack does under each defence. Play, hints and advice all work from this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Final

from msgspec import Struct, structs

from dantian.dice import Faces
from dantian.engine import Bearing, Term, terms
from dantian.games.flamepunk.effects import DAMAGE, MULTIPLY, TAKEN
from dantian.games.flamepunk.hands import Reading, defended, read
from dantian.games.flamepunk.rolls import Footing
from dantian.games.flamepunk.rules import Rules
from dantian.games.flamepunk.sheets import Attack, Entity, Reflex
from dantian.games.flamepunk.terms import SIX, Hand
from dantian.numbers import rounded

MOST_WEIGHED: Final = 12
"""The most dice whose every hand is weighed: there are 6,188 hands of twelve."""
POLICY: Final = "a defence is used when it is worth its dice"


@cache
def hands(count: int) -> dict[Hand, int]:
    """Each hand, with the number of the 6**count rolls that give it."""
    chances = Faces(count, SIX).distribution() if count else {(): 1}
    return {hand: round(chance * SIX**count) for hand, chance in chances.items()}


def decimal(value: Fraction) -> str:
    """A mean, to two places."""
    whole, hundredths = divmod(rounded(value * 100), 100)
    return f"{whole}.{hundredths:02}"


class Damage(Struct, frozen=True):
    """What turns a hit's level into damage."""

    add: Sequence[Term] = ()
    multiply: Sequence[Term] = ()
    deduct: Sequence[Term] = ()

    @classmethod
    def by(cls, attack: Attack, effects: Sequence[Bearing] = ()) -> "Damage":
        add = [Term(attack.name, attack.add), *terms(effects, DAMAGE.key)]
        multiply = [Term(attack.name, attack.multiply), *terms(effects, MULTIPLY.key)]
        return cls([t for t in add if t.value], [t for t in multiply if t.value > 1])

    def steps(self, level: int, rules: Rules) -> Iterator[tuple[str, int]]:
        """Each change in turn, with the damage after it."""
        for step in rules.damage_order.split("-"):
            for term in getattr(self, step):
                change = -term.value if step == "deduct" else term.value
                sign = "x" if step == "multiply" else "-" if change < 0 else "+"
                level = level * change if step == "multiply" else level + change
                yield f"{sign} {abs(change)} {term.label}", level
            level = max(level, 0)

    def of(self, level: int, rules: Rules) -> int:
        return level and max([level, *(after for _, after in self.steps(level, rules))][-1], 0)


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
    footing: Footing
    effect: bool = False
    """It is after an improvised effect."""
    guessed: bool = False
    """The defender does not know the attacker's traits, and so supposes that there are none."""

    @cached_property
    def damage(self) -> Damage:
        resistance = self.defender.resistance if self.rules.resistance == "damage" else 0
        deduct = [
            Term("deducted", self.defender.deduct),
            Term("resistance", resistance, Rules.resistance),
            *(Term(t.label, -t.value) for t in terms(self.footing.opposing, TAKEN.key)),
        ]
        dealt = Damage.by(self.attack, self.footing.own)
        return structs.replace(dealt, deduct=[term for term in deduct if term.value])

    @property
    def harms(self) -> bool:
        return self.attack.harms(self.rules) and (self.rules.effect_damage or not self.effect)

    @cached_property
    def reflexes(self) -> list[Reflex]:
        return self.defender.answers(self.rules)

    @cached_property
    def seen(self) -> "Strike":
        """The strike as the defender knows it."""
        if not self.guessed:
            return self
        plain = Attack(name=self.attack.name, slowdown=self.attack.slowdown)
        footing = replace(self.footing, own=())
        return Strike(plain, self.defender, self.rules, footing, self.effect)

    def blow(self, reading: Reading, reflex: Reflex) -> Blow:
        damage = self.damage.of(reading.level, self.rules) * self.harms
        slowed = min(reading.sixes, self.defender.pool - reflex.cost) * self.attack.slowdown
        return Blow(reflex, reading, damage, slowed, damage >= self.defender.will)

    def blows(self, hand: Hand) -> list[Blow]:
        """How a roll falls under each answer. The last is the undefended one."""
        hits, removed = self.footing.hits, self.footing.removed
        return [
            self.blow(read(defended(hand, hits, removed(reflex), self.rules), hits), reflex)
            for reflex in self.reflexes
        ]

    def falls(self, spend: int) -> dict[tuple[Blow, ...], Fraction]:
        """Each way that the dice can fall when this many are spent, with its chance."""
        count, falls = self.footing.dice(spend), Counter[tuple[Blow, ...]]()
        for hand, ways in hands(count).items():
            falls[tuple(self.blows(hand))] += ways
        return {blows: Fraction(ways, SIX**count) for blows, ways in falls.items()}

    def best(self, blows: Iterable[Blow]) -> Blow:
        """The defender's policy: stay in the fight, and then lose the least.

        The loss is the Will that goes, plus the damage that the dice that go could have dealt. An
        improvised effect that lands counts as one more die.
        """
        return min(blows, key=lambda blow: self._regret(self.seen.blow(blow.reading, blow.reflex)))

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
            damage, levels = Damage.by(attack), _levels(count, attack.hits).items()
            dealt = sum(damage.of(level, self.rules) * ways for level, ways in levels)
            return Fraction(dealt * attack.harms(self.rules), SIX**count)

        return [
            max((mean(attack, count) for attack in self.defender.attacks), default=Fraction(0))
            for count in range(min(self.defender.pool, MOST_WEIGHED) + 1)
        ]
