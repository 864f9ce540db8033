"""What an attack costs its target: dice, Will, and being taken out of action."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from dantian.engine import EVERYONE, GM, Cited, Name, Positive, action, knows
from dantian.engine.audience import both
from dantian.errors import Illegal, Way
from dantian.games.flamepunk.blows import Blow, Strike
from dantian.games.flamepunk.rounds import end_turn, require_free
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Entity
from dantian.games.flamepunk.terms import dice
from dantian.games.flamepunk.travel import relocate
from dantian.numbers import counted

_OUT_OF_ACTION = '"Out of Action" in relation to Flamespace Combat'


def slow(table: Table, target: Entity, blow: Blow) -> None:
    if not (sixes := blow.reading.sixes):
        table.say("No six is left, so Slowdown takes no dice.")
        return
    table.say(f"{target} loses {dice(blow.slowed)} to {counted(sixes, 'six', 'sixes')}.")
    table.gain(target, Entity.pool, -blow.slowed, why="Slowdown")


def wound(table: Table, attacker: Entity, strike: Strike, blow: Blow) -> None:
    target, rules, damage = strike.defender, table.rules, strike.damage
    if not strike.harms:
        slowdown = strike.attack.damage is None and Rules.slowdown_damage
        table.work(
            "No damage.", house=Rules.effect_damage if strike.attack.harms(rules) else slowdown
        )
        return
    if table.narrating and (steps := list(damage.steps(blow.reading.level, rules))):
        # The working names traits, so it is for those who know them.
        dealt = attacker.audience(table, "attacks") if damage.add or damage.multiply else EVERYONE
        taken = target.audience(table, "deduct") if damage.deduct else EVERYONE
        working = ", ".join(f"{step} = {max(after, 0)}" for step, after in steps)
        house = [len(steps) > 1 and Rules.damage_order, *(term.house for term in damage.deduct)]
        table.work(
            f"Damage: level {blow.reading.level} {working}.", to=both(dealt, taken), house=house
        )
    _hurt(table, target, blow.damage, table.say, strike.effect and Rules.effect_damage)


def _hurt(
    table: Table, who: Entity, amount: int, tell: Callable[..., None], house: Cited = ()
) -> None:
    tell(f"{who.name} takes {amount or 'no'} damage.", house=house)
    table.gain(who, Entity.will, -amount, most=who.full_will(table.rules))
    if amount < who.will:
        return
    if who.kind == "blazer":
        told = f"{who.name} is banished from Flamespace, back to the body."
        tell(told, house=Rules.banishment_ends)
        relocate(table, who, None)
    elif knows(who, "fate") and who.fate:
        tell(f"{who.name} is out of action: {who.fate}")
    else:
        tell(f"{who.name} is out of action.")
        table.book("Its fate is yours to name.", to=GM)
    table.update(who, pool=0, aside=0, blocks=())


class Will(Struct, frozen=True):
    will: int


@action(title="{who} is hurt", book="Damage", party="who")
def damage(table: Table, who: Entity, amount: Positive) -> Will:
    """Take Will from someone for anything but an attack, such as a trap. No trait changes it.

    Args:
        who: Who is hurt, or "party".
        amount: The Will that is lost.

    Example:
        Bailiff 3
    """
    if not who.will:
        raise Illegal(f"{who.name} is already {who.status}.")
    require_free(who)
    table.confide(who.witnesses(table))
    # Aloud, since a party that is hurt in several places has no witness in common.
    _hurt(table, who, amount, partial(table.announce, to=who.witnesses(table)))
    end_turn(table)
    return _will(table, who)


@action(title="{who} recovers", book="House rule", party="who")
def heal(table: Table, who: Entity, amount: Positive | None = None) -> Will:
    """Give Will back. The banished can then enter again, and have dice from the next round.

    Args:
        who: Who recovers, or "party".
        amount: The Will that comes back. All of it, if left out.

    Example:
        party
        Tinder 3
    """
    full, privy = who.full_will(table.rules), who.audience(table, "max_will")
    table.confide(privy)
    gained = table.gain(who, Entity.will, amount or full, most=full)
    told = f"{who.name} regains {gained} Will." if gained else f"{who.name} is unhurt."
    table.announce(told, to=privy)
    end_turn(table)
    return _will(table, who)


def _will(table: Table, who: Entity) -> Will:
    table.conceal("will", to=who.audience(table, "max_will"))
    return Will(table.fresh(who).will)


@action(title="The fate of {who}", book=_OUT_OF_ACTION)
def fate(table: Table, who: Entity, effect: Name) -> None:
    """Name what becomes of a ghost, an elemental or another being that is out of action.

    Args:
        who: Who has run out of Will.
        effect: What happens to it.

    Example:
        "Slag Hound" "It cools to a heap of clinker."
    """
    if who.kind == "blazer":
        raise Illegal(f"{who.name} is a blazer, whose fate at 0 Will is to be banished.")
    if who.will:
        way = Way("write its fate on its sheet in advance", action="set")
        raise Illegal(f"{who.name} still has {who.will} Will.", way)
    table.confide(who.witnesses(table))
    table.update(who, fate=effect)
    table.say(effect)
