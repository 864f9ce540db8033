"""Initiative and rounds.

No order is stored. The next to act is read off the pools each time, so whoever joins, leaves or
falls in mid-round cannot make another's turn be skipped or repeated.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from dantian.engine import GM, Positive, action, knows
from dantian.errors import Illegal
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.sheets import Entity, Round
from dantian.games.flamepunk.traits import dice
from dantian.names import listed
from dantian.numbers import rounded

_MOST_NAMED = 12


def precedence(entity: Entity) -> tuple[int, bool]:
    """The lowest goes first: most dice, then players."""
    return -entity.pool, not entity.player


def contenders(table: Table) -> list[Entity]:
    """Everyone who takes turns. A player may not know them all, but waits for them all the same."""
    unsensed = table.unveiled().all(Entity) if table.veiled else []
    known = [entity for entity in table.all(Entity) if knows(entity, "pool")]
    everyone = {entity.name: entity for entity in (*unsensed, *known)}.values()
    # Those who are out of action hold no dice.
    return [entity for entity in everyone if entity.at and entity.pool and not entity.dormant]


def next_up(table: Table) -> list[str]:
    """Those who may act now, less any that the viewer does not sense."""
    waiting = contenders(table)
    first = min(map(precedence, waiting), default=None)
    return [e.name for e in waiting if precedence(e) == first and table.maybe(Entity, e.name)]


def whose_turn(table: Table) -> str:
    if not (names := next_up(table)):
        return "Waiting for the GM." if table.veiled else "No one has dice to act with."
    if len(names) == 1:
        return f"{names[0]} acts next."
    chooser = "they choose" if table.get(Entity, names[0]).player else "the GM chooses"
    return f"{some(names, 'or')} acts next, as {chooser}."


def some(names: list[str], last: str = "and") -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 0 else names, last)


def require_present(entity: Entity) -> str:
    """The node that someone is in, if they can do anything there."""
    if knows(entity, "will") and not entity.will:
        raise Illegal(
            f"{entity.name} is {entity.status}, with no Will left. "
            f'The GM can restore some: dantian set "{entity.name}" will N.'
        )
    if not entity.at:
        way = " A blazer must `enter` first." if entity.kind == "blazer" else ""
        raise Illegal(f"{entity.name} is not in Flamespace.{way}")
    return entity.at


def take_turn(table: Table, entity: Entity, cost: int) -> str:
    """Refuse an action out of turn or beyond the pool. Gives the node where it happens."""
    node = require_present(entity)
    if entity.dormant:
        raise Illegal(f"{entity.name} is dormant, and passes. The GM can `wake` it.")
    if not entity.pool:
        raise Illegal(
            f"{entity.name} has no dice left this round. {whose_turn(table)} "
            "The GM can end the round early with `next round`."
        )
    if entity.name not in next_up(table):
        raise Illegal(
            f"It is not {entity.name}'s turn: the most dice go first, and players on a tie. "
            f"{whose_turn(table)}"
        )
    if cost > entity.pool:
        raise Illegal(f"{entity.name} has only {dice(entity.pool)} in the pool, not {cost}.")
    table.confide(entity.witnesses(table))
    return node


def pay(table: Table, entity: Entity, cost: int, reason: str, house: Iterable[str] = ()) -> Entity:
    """Take dice from a pool, and say so."""
    before = table.fresh(entity).pool
    after = table.update(entity, pool=before - cost)
    table.say(f"{entity.name} {reason}: pool {before} -> {after.pool}.", house=house)
    return after


def end_turn(table: Table) -> None:
    """Carry play on, and call whoever is next."""
    if table.veiled:
        return  # Both depend on things that a player cannot see.
    carry_on(table)
    due = [table.get(Entity, name) for name in next_up(table)] if table.narrating else []
    if due and not due[0].player:
        table.say(whose_turn(table), to=GM)
        return
    # One line each, so that no one learns of a tie with someone whom they do not sense.
    for player in due[:_MOST_NAMED]:
        table.say(f"{player.name} may act next.", to=player.seen_by(table))


def carry_on(table: Table) -> None:
    """What follows by itself from any action, or from the GM's edit."""
    everyone = table.all(Entity)
    for elemental in everyone:
        master = table.get(Entity, elemental.controller) if elemental.controller else None
        if master and not (master.at and master.will and elemental.will):
            table.update(elemental, controller=None, orders="")
            table.say(f"{master.name} no longer controls {elemental.name}.", to=GM)
    # With no one awake in Flamespace there are no rounds to count.
    if not contenders(table) and any(e.at and e.will and not e.dormant for e in everyone):
        end_round(table)


def end_round(table: Table) -> None:
    number = table.the(Round).number + 1
    table.save(Round(number=number))
    table.announce(f"Round {number} begins.")
    entities = [(entity, entity.witnesses(table)) for entity in table.all(Entity)]
    for entity, witnesses in entities:
        if entity.will and entity.pool < entity.focus:
            table.announce(_recharge(table, entity), to=witnesses)
        if entity.blocks and table.rules.brief_blocks:
            table.update(entity, blocks=())
            table.announce(f"{entity.name}'s block ends.", to=witnesses, house="brief_blocks")


def _recharge(table: Table, entity: Entity) -> str:
    recharge = rounded(Fraction(entity.focus, 2), "up")
    total = entity.pool + entity.aside + recharge
    after = table.update(entity, pool=min(total, entity.focus), aside=0)
    back = f"takes back {entity.aside} and " if entity.aside else ""
    held = ", up to Focus" if total > entity.focus else ""
    return (
        f"{entity.name} {back}recharges {recharge}{held}: "
        f"pool {entity.pool} -> {after.pool} of {entity.focus}."
    )


class Passed(Struct, frozen=True):
    set_aside: int


@action(by="who")
def set_aside(table: Table, who: Entity, count: Positive | None = None) -> Passed:
    """Pass a turn by setting dice aside. They cannot act or defend until the round ends.

    Args:
        who: Whose turn it is.
        count: How many dice. All of them, if left out.

    Example:
        Tinder 2
    """
    take_turn(table, who, count or 1)
    count = count or who.pool
    table.title(f"{who.name} sets {dice(count)} aside")
    after = table.update(who, pool=who.pool - count, aside=who.aside + count)
    table.say(f"Pool {who.pool} -> {after.pool}. Set aside {who.aside} -> {after.aside}.")
    end_turn(table)
    return Passed(count)


@action()
def dormant(table: Table, who: Entity) -> None:
    """Let an entity pass by itself until it is woken. It keeps its dice, and can still defend.

    Args:
        who: Who sits the turns out.

    Example:
        Bailiff
    """
    _rouse(table, who, dormant=True)


@action()
def wake(table: Table, who: Entity) -> None:
    """Bring a dormant entity back into the order, with the dice that it holds.

    Args:
        who: Who wakes.

    Example:
        "Slag Hound"
    """
    _rouse(table, who, dormant=False)


def _rouse(table: Table, who: Entity, *, dormant: bool) -> None:
    if who.dormant == dormant:
        raise Illegal(f"{who.name} is already {'dormant' if dormant else 'awake'}.")
    table.title(f"{who.name} {'goes dormant' if dormant else 'wakes'}")
    table.confide(who.witnesses(table))
    table.update(who, dormant=dormant)
    end_turn(table)


class Began(Struct, frozen=True):
    round: int


@action()
def next_(table: Table, unit: Literal["round", "fight"]) -> Began:
    """End the round now, or start a new fight. A round also ends by itself when its dice are gone.

    A new fight fills every pool and forgets tricks, failures, conditions and blocks. Will stays.

    Args:
        unit: What begins.

    Example:
        round
    """
    if unit == "round":
        table.title("The GM ends the round")
        end_round(table)
    else:
        table.title("A new fight")
        table.save(Round())
        for entity in table.all(Entity):
            table.update(entity, pool=entity.focus if entity.will else 0, aside=0)
            table.update(entity, tricks={}, retries={}, conditions=(), blocks=())
        table.say("Round 1 begins, with full pools.")
    end_turn(table)
    return Began(table.the(Round).number)
