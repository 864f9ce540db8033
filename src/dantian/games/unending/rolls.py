"""From a skill or an attack, with all that bears on it, to a number of successes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Final

from dantian.dice import Pool
from dantian.engine import EVERYONE, Audience, From, Options
from dantian.engine.effects.units import ROLL
from dantian.errors import Unknown, Way
from dantian.games.unending.effects import COMBAT, ON_DICE, Effect, Modifier
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist, Technique, Wonder
from dantian.games.unending.sheets.belongings import Attack
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import (
    BEST_GRADE,
    BEST_TALENT,
    CHARM_CRAFT,
    CYCLING,
    GROUP_OF,
    TALENTS,
)
from dantian.names import fold, nearest, same, tidy
from dantian.numbers import Rounding, counted, figure, rounded

BARE: Final = "bare"
_TYPO = 0.75


class Extras(Options, frozen=True, kw_only=True):
    """What is brought to bear on one roll.

    Args:
        trait: A trait, charm or passive technique to invoke. It spends a use or a charge, if it
            has them.
        modifier: A labelled extra. VALUE is like +2 (dice), "+1 talent", "+3 successes", x1.5
            or "no ones".
    """

    trait: Annotated[tuple[str, ...], From("traits", "charms", "techniques")] = ()
    modifier: tuple[Modifier, ...] = ()


NO_EXTRAS = Extras()


@dataclass(frozen=True)
class Throw:
    """A roll that is ready to be made."""

    pool: Pool
    basis: str
    """Where the dice come from, in words."""
    modifiers: tuple[Modifier, ...]
    rounding: Rounding
    house: tuple[str, ...]
    """The house rules that shaped the pool."""
    held: bool
    """Whether modifiers would have taken the talent or grade out of its range."""
    plain: tuple[int, range, int]
    """The dice, the range of the talent or grade, and that itself, before any modifier."""

    def next(self, rules: Rules) -> "Throw":
        """The same throw after one roll, without whatever that used up."""
        if not any(m.effect.by_the_roll for m in self.modifiers):
            return self
        left = tuple(Modifier(m.label, e) for m in self.modifiers if (e := m.effect.after(ROLL)))
        return replace(self, modifiers=left, pool=_throw(rules, "", *self.plain, left).pool)

    @cached_property
    def factors(self) -> list[tuple[str, Fraction]]:
        return [
            (m.label, Fraction(n) if m.effect.unit == "multiplier" else Fraction(100 + n, 100))
            for m in _of(self.modifiers, "multiplier", "percent")
            for n in [m.effect.amount]
        ]

    @cached_property
    def multiplier(self) -> Fraction | int:
        return math.prod(factor for _, factor in self.factors)

    @cached_property
    def bonus(self) -> int:
        return _sum(self.modifiers, "successes")

    def total(self, net: int) -> int:
        """What the dice come to: multiplied first, then with the bonuses."""
        scaled = net if self.multiplier == 1 else rounded(net * self.multiplier, self.rounding)
        return max(scaled + self.bonus, 0) if self.pool.floor else scaled + self.bonus

    def announce(self, table: Table, to: Audience = EVERYONE) -> None:
        if table.narrating:
            shaping = _of(
                self.modifiers, "dice", "talent", "target", "no ones", "reroll", "explode"
            )
            parts = [self.basis, *(f"{m.effect.worth} ({m.label})" for m in shaping)]
            held = f" The target stops at {self.pool.target}." if self.held else ""
            show = table.say if shaping else table.work
            show(f"{', '.join(parts)}.{held}", to=to, house=self.house)

    def reckon(
        self,
        table: Table,
        net: int,
        unit: str = "",
        *,
        who: str = "",
        to: Audience = EVERYONE,
    ) -> int:
        """The total, with its arithmetic shown if there is any."""
        total = self.total(net)
        if table.narrating and (arithmetic := self._arithmetic()):
            unit = unit or ("success" if total == 1 else "successes")
            inexact = (net * self.multiplier).denominator != 1
            told = f"{net}{arithmetic} = {total} {unit}{f' for {who}' if who else ''}."
            table.say(told, to=to, house=inexact and Rules.rounding)
        return total

    def _arithmetic(self) -> str:
        plus = _of(self.modifiers, "successes")
        return "".join(f" x {figure(factor)} {label}" for label, factor in self.factors) + "".join(
            f" {'-' if m.effect.amount < 0 else '+'} {abs(m.effect.amount)} {m.label}" for m in plus
        )

    def citing(self, rule: str) -> "Throw":
        return replace(self, house=(*self.house, rule))

    def times(self, factor: Fraction, label: str) -> "Throw":
        by = Modifier(label, Effect("multiplier", factor))
        return self if factor == 1 else replace(self, modifiers=(by, *self.modifiers))

    def driven(self, profile: Profile) -> "Throw":
        causes = [label for label, effect in profile.standing if effect.unit == "drive"]
        return self.times(profile.drive, f"drive (with {', '.join(causes)})" if causes else "drive")


def skill_named(artist: Artist, text: str, *, unskilled: bool, field: str = "skill") -> str:
    """The skill that was typed. A slip of the pen must never roll the unskilled die."""
    if held := same(text, artist.skills):
        return held
    begun = (name for name in artist.skills if fold(name).startswith(fold(text)))
    guess = next(begun, None) or nearest(text, artist.skills, _TYPO)
    if guess and not unskilled:
        cause = f'{artist.name} has no skill "{text}". Did you mean "{guess}"?'
        raise Unknown(cause, guess, Way("roll without the skill", "unskilled"), field=field)
    return tidy(text)


def skill_throw(
    profile: Profile, name: str, extras: Extras = NO_EXTRAS, about: Iterable[str] = ()
) -> Throw:
    """`about` is whatever else an effect may name to count here, such as an aspect."""
    profile = profile.invoking(extras.trait)
    rules, skills = profile.rules, profile.artist.skills
    skill = skills.get(same(name, skills) or name)
    if skill is None or not skill.level:
        modifiers = _modifiers(profile, [name, *about], extras)
        basis = f"Unskilled in {name}: one die, and only a 10 scores"
        span = range(BEST_TALENT + 1 if rules.talent_helps_unskilled else 1)
        throw = _throw(rules, basis, 1, span, 0, modifiers)
        return throw.citing("talent_helps_unskilled") if _sum(modifiers, "talent") > 0 else throw
    usual = rules.cycling_talent if fold(name) == fold(CYCLING) else GROUP_OF[skill.attribute]
    talent = profile.talent(group := skill.talent or usual)
    basis = f"{name} {skill.level}, {group} talent {talent}"
    modifiers = _modifiers(profile, [name, skill.attribute, group, *about], extras)
    return _throw(rules, basis, skill.level, range(1, BEST_TALENT + 1), talent, modifiers)


def check_throw(profile: Profile, name: str, extras: Extras) -> Throw:
    """A skill roll that the rules do not multiply by drive, though a house rule can."""
    throw = skill_throw(profile, name, extras)
    if profile.rules.drive_on_checks and (called := profile.invoking(extras.trait)).drive != 1:
        return throw.driven(called).citing("drive_on_checks")
    return throw


def attack_throw(profile: Profile, name: str, extras: Extras = NO_EXTRAS) -> Throw:
    """The roll of one of `profile.attacks`."""
    attack = profile.attacks[name]
    return pool_throw(profile, name, attack, _attack_words(name, attack), extras)


def attack_cost(profile: Profile, name: str, extras: Extras = NO_EXTRAS) -> int:
    """The anam that one of `profile.attacks` takes, with its effects."""
    return max(profile.attacks[name].cost + _sum(cost_changes(profile, name, extras), "cost"), 0)


def cost_changes(profile: Profile, name: str, extras: Extras = NO_EXTRAS) -> list[Modifier]:
    found = profile.invoking(extras.trait).bearing(_attack_words(name, profile.attacks[name]))
    return [Modifier(label, effect) for label, effect in found if effect.unit == "cost"]


def bare_throw(profile: Profile, extras: Extras = NO_EXTRAS) -> Throw:
    """What they roll in combat when they use no technique or charm."""
    artist = profile.artist
    if own := artist.attack:
        name = artist.fights_with or "Attack"
        return pool_throw(profile, name, own, [BARE, *_attack_words(name, own)], extras)
    return skill_throw(profile, artist.fights_with or "fighting", extras, [COMBAT, BARE])


def pool_throw(
    profile: Profile, name: str, attack: Attack, about: list[str], extras: Extras
) -> Throw:
    modifiers = _modifiers(profile.invoking(extras.trait), about, extras)
    basis = f"{name}: {counted(attack.dice, 'die', 'dice')} at grade {attack.grade}"
    grades = range(min(attack.grade, 1), BEST_GRADE + 1)
    return _throw(profile.rules, basis, attack.dice, grades, attack.grade, modifiers)


def roll_words(table: Table) -> set[str]:
    """Every word that an effect can be on in this campaign."""
    words = {COMBAT, BARE, CYCLING, CHARM_CRAFT, *GROUP_OF, *TALENTS, *table.rules.known_types}
    words |= {*table.rules.opposed, *table.rules.opposed.values()}
    for technique in table.all(Technique):
        words |= {technique.name, technique.type, *technique.aspects}
    for wonder in table.all(Wonder):
        words |= {*wonder.aspects}
    for artist in table.all(Artist):
        if artist.privy or not table.veiled:
            words |= {*artist.skills, *artist.attuned}
            attacks = [(c.name, c.attack) for c in artist.charms] + [(BARE, artist.attack)]
            words |= {word for name, a in attacks if a for word in _attack_words(name, a)}
    return words


def _attack_words(name: str, attack: Attack) -> list[str]:
    return [COMBAT, name, *filter(None, [attack.type]), *attack.aspects]


def _modifiers(profile: Profile, about: list[str], extras: Extras) -> tuple[Modifier, ...]:
    found = (Modifier(label, effect) for label, effect in profile.bearing(about))
    return (*_of(found, *ON_DICE), *extras.modifier)


def _throw(
    rules: Rules, basis: str, dice: int, span: range, talent: int, modifiers: tuple[Modifier, ...]
) -> Throw:
    """`span` is the range that modifiers cannot take the talent or grade out of."""
    plain = dice, span, talent
    dice += _sum(modifiers, "dice")
    talent = max((10 - int(m.effect.amount) for m in _of(modifiers, "target")), default=talent)
    wanted = talent + _sum(modifiers, "talent")
    talent = min(max(wanted, span[0]), span[-1])
    pool = Pool(
        max(dice, rules.least_dice),
        10 - talent,
        ones_subtract=not _of(modifiers, "no ones"),
        added_explode=rules.added_dice_explode,
        added_subtract=rules.added_dice_subtract,
        floor=rules.floor_at_zero,
        explode=min((int(m.effect.amount) for m in _of(modifiers, "explode")), default=10),
        reroll_ones=bool(_of(modifiers, "reroll")),
    )
    # The notation stands for the usual pool, so a report names any rule that departs from it.
    usual = ("added_dice_explode", "added_dice_subtract", "floor_at_zero")
    house = [key for key in usual if not getattr(rules, key)]
    if dice < pool.count:
        house.append("least_dice")
    return Throw(pool, basis, modifiers, rules.rounding, tuple(house), talent != wanted, plain)


def _of(modifiers: Iterable[Modifier], *units: str) -> list[Modifier]:
    return [modifier for modifier in modifiers if modifier.effect.unit in units]


def _sum(modifiers: Iterable[Modifier], unit: str) -> int:
    return sum(int(modifier.effect.amount) for modifier in _of(modifiers, unit))
