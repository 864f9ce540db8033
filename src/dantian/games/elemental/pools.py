"""The dice that casters and their targets roll."""

from dataclasses import dataclass
from typing import Final

from dantian.dice import Hits
from dantian.engine import Modifier
from dantian.errors import Illegal
from dantian.games.elemental.forms import Element
from dantian.games.elemental.house import Rules, Table
from dantian.games.elemental.setting import Encounter
from dantian.games.elemental.sheets import Being, Caster, Skill, skill_terms
from dantian.numbers import counted

_THE_DIE: Final = ("die_sides", "success_on")

Modifiers = tuple[Modifier, ...]


def hits(rules: Rules, dice: int) -> Hits:
    return Hits(dice, rules.die_sides, rules.success_on)


@dataclass(frozen=True)
class Pool:
    """A spell's dice, term by term."""

    spell: str
    terms: tuple[tuple[str, int], ...]

    @property
    def dice(self) -> int:
        return sum(dice for _, dice in self.terms)

    def __str__(self) -> str:
        (first, base), *rest = self.terms
        added = "".join(f" {'-' if n < 0 else '+'} {abs(n)} {label}" for label, n in rest)
        return f"{self.spell}: {base} {first}{added} = {counted(self.dice, 'die', 'dice')}"


def _pool(
    table: Table, verb: str, element: Element, skill: Skill | int, modifiers: Modifiers
) -> Pool:
    rating = table.the(Encounter).rating(element)
    extras = [(modifier.label, modifier.value) for modifier in modifiers]
    return Pool(f"{verb} {element}", (*skill_terms(skill), *[rating] * bool(rating[1]), *extras))


def creating(table: Table, caster: Caster, element: Element, modifiers: Modifiers = ()) -> Pool:
    if element not in caster.creates:
        raise Illegal(f"{caster.name} does not know Create {element.title()}.")
    return _pool(table, "Create", element, caster.creates[element], modifiers)


def dismissing(table: Table, caster: Caster, element: Element, modifiers: Modifiers) -> Pool:
    skills = (caster.creates if table.rules.create_dismisses else {}) | caster.dismisses
    if element not in skills:
        raise Illegal(f"{caster.name} knows no spell that dismisses {element}.")
    return _pool(table, "Dismiss", element, skills[element], modifiers)


def casting_dice(table: Table, caster: Caster, *pools: Pool) -> int:
    """Report the pool, or the two that are combined, and give the dice to roll."""
    choose = min if table.rules.combined_pool == "smaller" else max
    rolled = choose(pools, key=lambda pool: pool.dice)
    if rolled.dice <= 0:
        raise Illegal(f"{caster.name} has no dice to cast with here. {rolled}.")
    with table.aside(caster.privy):
        for pool in pools:
            table.say(str(pool), house=_THE_DIE if len(pools) == 1 else ())
        if len(pools) > 1:
            dice = counted(rolled.dice, "die", "dice")
            table.say(f"Combined: {dice}", house=("combined_pool", *_THE_DIE))
    return rolled.dice


def or_unlisted(rules: Rules, dice: int | None) -> int:
    return rules.unlisted_dice if dice is None else dice


def roll_listed(table: Table, who: Being, label: str, dice: int | None) -> int:
    """Roll a pool that a sheet may have left out."""
    with table.aside(who.privy):
        if dice is None:
            table.say(f"{who.name} has no {label} listed.", house="unlisted_dice")
        pool = hits(table.rules, or_unlisted(table.rules, dice))
        return table.roll(pool, f"{who.name}'s {label}")
