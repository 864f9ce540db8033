"""How many dice to spend on an attack, and whether a defence is worth its die."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import Count, From, Grid, Modifier, Positive, action, knows
from dantian.errors import Illegal, Way
from dantian.games.flamepunk.blows import MOST_WEIGHED, POLICY, Blow, Strike, decimal
from dantian.games.flamepunk.combat import strike_at
from dantian.games.flamepunk.rolls import Circumstances
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets import Attack, Entity, Reflex
from dantian.games.flamepunk.terms import dice
from dantian.names import listed
from dantian.numbers import percent

_ENDLESS = 10**12


class Worth(Struct, frozen=True):
    """One defence against one number of dice."""

    name: str
    saves: Fraction
    """The mean damage that it prevents if it is always used."""
    price: Fraction
    used: Fraction
    """The chance of a roll against which it is the best answer."""


class Prospect(Struct, frozen=True, kw_only=True):
    trait: str
    spend: int
    hit: Fraction
    damage: Fraction
    banish: Fraction | None
    slowed: Fraction
    undefended_damage: Fraction
    undefended_banish: Fraction | None
    defences: tuple[Worth, ...]


class Advised(Struct, frozen=True):
    prospects: tuple[Prospect, ...]
    policy: str = POLICY


@action(book="Attack Rolls, Defences, Damage", by="attacker", open=["defence", "will"], query=True)
def advise(
    table: Table,
    attacker: Entity,
    target: Entity,
    trait: Annotated[Attack, From("attacks")] | None = None,
    *,
    defence: Count = 0,
    will: Positive | None = None,
) -> Advised:
    """For each number of dice, an attack's exact prospects, and what each defence is worth.

    It can be asked out of turn and out of range. A player is told only what follows from what
    they know.

    Args:
        attacker: Who would attack.
        target: Who would defend.
        trait: The attack. All of the attacker's, if left out.
        defence: More defence to suppose, such as the raise for an effect.
        will: The Will to suppose for the target.

    Example:
        Tinder Bailiff "Ember Dart"
    """
    if attacker.name == target.name:
        raise Illegal(f"{attacker.name} cannot attack themself. Name someone else.")
    if not attacker.attacks:
        raise Illegal(f"There is no untrained attack, and {attacker.name} has no attack trait.")
    table.title(f"{attacker} weighs an attack on {target}")
    supposed, will_known = _supposed(table, target, will), bool(will) or knows(target, "will")
    given = Circumstances(extra_defence=(Modifier("supposed", defence),))
    prospects: list[Prospect] = []
    for each in [trait] if trait else attacker.attacks:
        strike = strike_at(table, attacker, each, supposed, given)
        spends = range(1, (attacker.pool or attacker.focus) + 1)
        weighed = [spend for spend in spends if strike.footing.dice(spend) <= MOST_WEIGHED]
        if len(weighed) < len(spends):
            table.say(f"Advice stops at {dice(MOST_WEIGHED)}. For more, ask for an attack's odds.")
        if not (rows := [_prospect(strike, spend, will_known=will_known) for spend in weighed]):
            continue
        table.show(*_grids(strike, rows))
        prospects += rows
    if any(prospect.defences for prospect in prospects):
        table.say(
            f"Exact, assuming that {POLICY}: it keeps {target} in the fight, or saves more "
            f"than its price, the mean damage that those dice add to {target}'s best attack."
        )
    return Advised(tuple(prospects))


def _supposed(table: Table, target: Entity, will: int | None) -> Entity:
    """The target as far as the asker knows it."""
    if knows(target, "will") and not (will or target.will):
        raise Illegal(
            f"{target.name} is already {target.status}.", Way("suppose some Will", "will")
        )
    if not knows(target, "defences"):
        table.say(
            f"{target}'s traits and Will are not known, so this supposes no traits. "
            "You can guess at its defence and its Will."
        )
        pool = target.pool if knows(target, "pool") else MOST_WEIGHED
        return Entity(name=target.name, kind=target.kind, pool=pool, will=will or _ENDLESS)
    return structs.replace(target, will=will or target.will)


def _prospect(strike: Strike, spend: int, *, will_known: bool) -> Prospect:
    falls = strike.falls(spend)
    chosen = {blows: strike.best(blows) for blows in falls}

    def mean(value: Callable[[tuple[Blow, ...]], int]) -> Fraction:
        return sum((value(blows) * chance for blows, chance in falls.items()), Fraction(0))

    def worth(index: int, reflex: Reflex) -> Worth:
        saves = mean(lambda blows: blows[-1].damage - blows[index].damage)
        used = mean(lambda blows: chosen[blows] is blows[index])
        return Worth(reflex.name, saves, strike.price(reflex.cost), used)

    return Prospect(
        trait=strike.attack.name,
        spend=spend,
        hit=mean(lambda blows: chosen[blows].reading.hits > 0),
        damage=mean(lambda blows: chosen[blows].damage),
        banish=mean(lambda blows: chosen[blows].out) if will_known else None,
        slowed=mean(lambda blows: chosen[blows].slowed),
        undefended_damage=mean(lambda blows: blows[-1].damage),
        undefended_banish=mean(lambda blows: blows[-1].out) if will_known else None,
        defences=tuple(worth(*each) for each in enumerate(strike.reflexes[:-1])),
    )


def _grids(strike: Strike, rows: list[Prospect]) -> Iterator[Grid]:
    defends, known = bool(rows[0].defences), strike.harms and rows[0].banish is not None
    end = "Banish" if strike.defender.kind == "blazer" else "Take out"
    columns = {
        "Hit": [_chance(row.hit) for row in rows],
        "Damage": [decimal(row.damage) for row in rows if strike.harms],
        end: [_chance(row.banish) for row in rows if known],
        "Dice taken": [decimal(row.slowed) for row in rows if strike.attack.slowdown],
        "Undefended damage": [
            decimal(r.undefended_damage) for r in rows if defends and strike.harms
        ],
        f"Undefended {end.lower()}": [
            _chance(r.undefended_banish) for r in rows if defends and known
        ],
    }
    counted = (f", {label}: {effect.worth}" for label, effect in strike.footing.own)
    yield _by_dice(columns, strike.attack.described(strike.rules) + "".join(counted))
    if defends:
        columns = {}
        for worths in zip(*(row.defences for row in rows), strict=True):
            columns[f"{worths[0].name} saves"] = [decimal(w.saves) for w in worths if strike.harms]
            columns[f"{worths[0].name} is best"] = [_chance(w.used) for w in worths]
        prices = listed(f"{decimal(w.price)} for {w.name}" for w in rows[0].defences)
        yield _by_dice(columns, f"{strike.defender.name}'s defences, at a price of {prices}")


def _by_dice(columns: dict[str, list[str]], caption: str) -> Grid:
    filled = {title: cells for title, cells in columns.items() if cells}
    rows = enumerate(zip(*filled.values(), strict=True), 1)
    return Grid(("Dice", *filled), tuple((str(spend), *cells) for spend, cells in rows), caption)


def _chance(chance: Fraction | None) -> str:
    return percent(float(chance or 0))
