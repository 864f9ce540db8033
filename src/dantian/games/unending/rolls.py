"""From a skill or a technique, with all that bears on it, to a number of successes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from dantian.dice import Pool
from dantian.engine import EVERYONE, Audience, From, Options
from dantian.errors import Unknown
from dantian.games.unending.effects import COMBAT, EVERY_ROLL, Effect, Modifier
from dantian.games.unending.house import Rules, Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.parts import entry
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import BEST_GRADE, BEST_TALENT, CYCLING, GROUP_OF
from dantian.names import fold, nearest, same, tidy
from dantian.numbers import Rounding, counted, figure, rounded

_TYPO = 0.75


class Extras(Options, frozen=True, kw_only=True):
    """What the GM brings to bear on one roll.

    Args:
        trait: A trait to invoke.
        modifier: A labelled extra. VALUE is like +2 (dice), "+1 talent", "+3 successes", x1.5
            or "no ones".
    """

    trait: Annotated[tuple[str, ...], From("traits")] = ()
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

    @cached_property
    def multiplier(self) -> Fraction | int:
        return math.prod(m.effect.amount for m in _of_kind(self.modifiers, "multiplier"))

    @cached_property
    def bonus(self) -> int:
        return _sum(self.modifiers, "successes")

    def total(self, net: int) -> int:
        """What the dice come to: multiplied first, then with the bonuses."""
        scaled = net if self.multiplier == 1 else rounded(net * self.multiplier, self.rounding)
        return max(scaled + self.bonus, 0) if self.pool.floor else scaled + self.bonus

    def announce(self, table: Table, to: Audience = EVERYONE) -> None:
        shaping = _of_kind(self.modifiers, "dice", "talent", "no ones")
        parts = [self.basis, *(f"{m.effect.worth} ({m.label})" for m in shaping)]
        held = f" The target stops at {self.pool.target}." * self.held
        table.say(f"{', '.join(parts)}.{held}", to=to, house=self.house)

    def reckon(
        self, table: Table, net: int, unit: str = "", *, who: str = "", to: Audience = EVERYONE
    ) -> int:
        """The total, with its arithmetic shown if there is any."""
        total = self.total(net)
        if table.narrating and (arithmetic := self._arithmetic()):
            unit = unit or ("success" if total == 1 else "successes")
            inexact = (net * self.multiplier).denominator != 1
            told = f"{net}{arithmetic} = {total} {unit}{f' for {who}' if who else ''}."
            table.say(told, to=to, house="rounding" * inexact)
        return total

    def _arithmetic(self) -> str:
        times = _of_kind(self.modifiers, "multiplier")
        plus = _of_kind(self.modifiers, "successes")
        return "".join(f" x {figure(m.effect.amount)} {m.label}" for m in times) + "".join(
            f" {'-' if m.effect.amount < 0 else '+'} {abs(m.effect.amount)} {m.label}" for m in plus
        )

    def citing(self, rule: str) -> "Throw":
        return replace(self, house=(*self.house, rule))

    def driven(self, artist: Artist) -> "Throw":
        if artist.drive == 1:
            return self
        drive = Modifier("drive", Effect("multiplier", artist.drive))
        return replace(self, modifiers=(drive, *self.modifiers))


def skill_named(artist: Artist, text: str, *, unskilled: bool) -> str:
    """The skill that was typed. A slip of the pen must never roll the unskilled die."""
    if held := same(text, artist.skills):
        return held
    begun = (name for name in artist.skills if fold(name).startswith(fold(text)))
    guess = next(begun, None) or nearest(text, artist.skills, _TYPO)
    if guess and not unskilled:
        raise Unknown(
            f'{artist.name} has no skill "{text}". Did you mean "{guess}"? '
            "To roll without the skill, add --unskilled.",
            guess,
        )
    return tidy(text)


def skill_throw(
    profile: Profile, name: str, extras: Extras = NO_EXTRAS, about: Iterable[str] = ()
) -> Throw:
    """`about` is whatever else an effect may name to count here, such as an aspect."""
    rules, skills = profile.rules, profile.artist.skills
    skill = skills.get(same(name, skills) or name)
    if skill is None or not skill.level:
        modifiers = _modifiers(profile, [name, *about], extras)
        basis = f"Unskilled in {name}: one die, and only a 10 scores"
        span = range(BEST_TALENT + 1 if rules.talent_helps_unskilled else 1)
        throw = _throw(rules, basis, 1, span, 0, modifiers)
        return throw.citing("talent_helps_unskilled") if _sum(modifiers, "talent") > 0 else throw
    usual = rules.cycling_talent if fold(name) == fold(CYCLING) else GROUP_OF[skill.attribute]
    talent = profile.talent(skill.talent or usual)
    basis = f"{name} {skill.level}, {skill.talent or usual} talent {talent}"
    modifiers = _modifiers(profile, [name, skill.attribute, *about], extras)
    return _throw(rules, basis, skill.level, range(1, BEST_TALENT + 1), talent, modifiers)


def check_throw(profile: Profile, name: str, extras: Extras) -> Throw:
    """A skill roll that the rules do not multiply by drive, though a house rule can."""
    throw = skill_throw(profile, name, extras)
    if profile.rules.drive_on_checks and profile.artist.drive != 1:
        return throw.driven(profile.artist).citing("drive_on_checks")
    return throw


def technique_throw(profile: Profile, name: str, extras: Extras) -> Throw:
    technique, figures = profile.techniques[name]
    modifiers = _modifiers(profile, [COMBAT, name, technique.type, *figures.aspects], extras)
    basis = f"{name}: {counted(figures.dice, 'die', 'dice')} at grade {figures.grade}"
    grades = range(1, BEST_GRADE + 1)
    return _throw(profile.rules, basis, figures.dice, grades, figures.grade, modifiers)


def _modifiers(profile: Profile, about: list[str], extras: Extras) -> tuple[Modifier, ...]:
    traits, words = profile.artist.traits, {EVERY_ROLL, *map(fold, about)}
    invoked = {entry(traits, text, "trait").name for text in extras.trait}
    found = [m for m in profile.passives if fold(m.effect.on or EVERY_ROLL) in words]
    for trait in traits:
        awake = not (trait.dormant and COMBAT in about)
        found += [
            Modifier(trait.name, effect)
            for effect in trait.effects
            if trait.name in invoked or (awake and fold(effect.on) in words)
        ]
    return (*(m for m in found if m.effect.alters_rolls), *extras.modifier)


def _throw(
    rules: Rules, basis: str, dice: int, span: range, talent: int, modifiers: tuple[Modifier, ...]
) -> Throw:
    """`span` is the range that modifiers cannot take the talent or grade out of."""
    dice += _sum(modifiers, "dice")
    wanted = talent + _sum(modifiers, "talent")
    talent = min(max(wanted, span[0]), span[-1])
    pool = Pool(
        max(dice, rules.least_dice),
        10 - talent,
        ones_subtract=not _of_kind(modifiers, "no ones"),
        added_explode=rules.added_dice_explode,
        added_subtract=rules.added_dice_subtract,
        floor=rules.floor_at_zero,
    )
    # The notation stands for the usual pool, so a report names any rule that departs from it.
    usual = ("added_dice_explode", "added_dice_subtract", "floor_at_zero")
    house = [key for key in usual if not getattr(rules, key)] + ["least_dice"] * (dice < pool.count)
    return Throw(pool, basis, modifiers, rules.rounding, tuple(house), talent != wanted)


def _of_kind(modifiers: Iterable[Modifier], *kinds: str) -> list[Modifier]:
    return [modifier for modifier in modifiers if modifier.effect.kind in kinds]


def _sum(modifiers: Iterable[Modifier], kind: str) -> int:
    return sum(int(modifier.effect.amount) for modifier in _of_kind(modifiers, kind))
