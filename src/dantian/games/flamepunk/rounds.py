"""Initiative and rounds.

No order is stored. The next to act is read off the pools each time, so whoever joins, leaves or
falls in mid-round cannot make another's turn be skipped or repeated.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

from msgspec import Struct

from dantian.engine import (
    GM,
    Among,
    Line,
    Positive,
    Term,
    action,
    arithmetic,
    elapse,
    knows,
    terms,
    total,
)
from dantian.errors import Illegal, Way
from dantian.games.flamepunk.effects import RECHARGE
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Entity, Round
from dantian.games.flamepunk.terms import dice, some
from dantian.games.flamepunk.traits import effects_on
from dantian.numbers import rounded

_ANSWER = (Way("go on with it", action="answer"), Way("drop it", action="cancel"))


def precedence(entity: Entity) -> tuple[int, bool]:
    """The lowest goes first: most dice, then players."""
    return -entity.pool, not entity.player


def _due(table: Table) -> list[str]:
    """Who may act now. A player may not know them all, but waits for them all the same.

    Those who are engaged in a roll that waits hold up only their own node.
    """
    unsensed = table.unveiled().all(Entity) if table.veiled else []
    known = [entity for entity in table.all(Entity) if knows(entity, "pool")]
    everyone = {entity.name: entity for entity in (*unsensed, *known)}.values()
    # Those who are out of action hold no dice.
    awake = [entity for entity in everyone if entity.at and entity.pool and not entity.dormant]
    engaged = [entity for entity in awake if entity.engaged]
    free = [
        entity
        for entity in awake
        if not entity.engaged
        and all(precedence(entity) <= precedence(e) for e in engaged if e.at == entity.at)
    ]
    first = min(map(precedence, free), default=None)
    return [entity.name for entity in free if precedence(entity) == first]


def next_up(table: Table) -> list[str]:
    """Those who may act now, less any that the viewer does not sense."""
    return [name for name in table.survey(_due) if table.maybe(Entity, name)]


def whose_turn(table: Table) -> str:
    if names := next_up(table):
        chooser = "they choose" if table.get(Entity, names[0]).player else "the GM chooses"
        return f"{some(names, 'or')} acts next{f', as {chooser}' if len(names) > 1 else ''}."
    if any(knows(entity, "engaged") and entity.engaged for entity in table.all(Entity)):
        return "A roll waits for an answer."
    return "Waiting for the GM." if table.veiled else "No one has dice to act with."


def require_present(entity: Entity) -> str:
    """The node that someone is in, if they can do anything there."""
    if knows(entity, "will") and not entity.will:
        cause = f"{entity.name} is {entity.status}, with no Will left."
        raise Illegal(cause, Way("restore some", action="flamepunk.heal"))
    if not entity.at:
        ways = [Way("go in", action="flamepunk.enter")] if entity.kind == "blazer" else []
        raise Illegal(f"{entity.name} is not in Flamespace.", *ways)
    return entity.at


def require_free(entity: Entity) -> None:
    if entity.engaged:
        raise Illegal(f"{entity.name} is in the middle of a roll that waits.", *_ANSWER)


def take_turn(table: Table, entity: Entity) -> str:
    """Refuse an action out of turn. Gives the node where it happens."""
    node = require_present(entity)
    require_free(entity)
    if entity.dormant:
        cause = f"{entity.name} is dormant, and passes."
        raise Illegal(cause, Way("wake it", action="flamepunk.wake"))
    if not entity.pool:
        cause = f"{entity.name} has no dice left this round. {whose_turn(table)}"
        raise Illegal(cause, Way("end the round early", action="flamepunk.next"))
    # Once an action has begun, whoever joins while it waits comes after it.
    if not table.resumed and entity.name not in next_up(table):
        raise Illegal(
            f"It is not {entity.name}'s turn: the most dice go first, and players on a tie. "
            f"{whose_turn(table)}"
        )
    table.confide(entity.witnesses(table))
    return node


def actor(given: Mapping[str, Any]) -> Entity | None:
    """Who acts, among the arguments that have been given so far."""
    return given.get("who") or given.get("attacker")


def in_hand(table: Table, given: Mapping[str, Any]) -> range:
    """Each number of dice that whoever acts could take from the pool."""
    return range(who.pool if (who := actor(given)) else 0, 0, -1)


def pay(table: Table, who: Entity, cost: int, why: str, **telling: Any) -> None:
    if cost > who.pool:
        raise Illegal(f"{who.name} has only {dice(who.pool)} in the pool, not {cost}.")
    table.gain(who, Entity.pool, -cost, why=why, **telling)


def engage(table: Table, who: Entity, spend: int, foe: Entity | None) -> None:
    """Take a roll's dice from the pool, and tie up both sides until `end_turn`."""
    if foe:
        require_free(foe)
    pay(table, who, spend, f"{spend} spent")
    for entity in filter(None, (who, foe)):
        table.update(entity, engaged=True)


def end_turn(table: Table, *engaged: Entity) -> None:
    """Carry play on, and call whoever is next."""
    for entity in engaged:
        table.update(entity, engaged=False)
    if table.veiled:
        return  # Both depend on things that a player cannot see.
    _carry_on(table)
    due = [table.get(Entity, name) for name in next_up(table)] if table.narrating else []
    if due and not due[0].player:
        table.book(whose_turn(table), to=GM)
    # One line each, so that no one learns of a tie with someone whom they do not sense.
    for player in (entity for entity in due if entity.player):
        table.book(f"{player} may act next.", to=player.seen_by(table))


def after_edit(table: Table) -> None:
    """This is not called while a roll waits, so a sheet that says so was copied from elsewhere."""
    for entity in table.all(Entity):
        if entity.engaged:
            table.update(entity, engaged=False)
    _carry_on(table)


def _carry_on(table: Table) -> None:
    everyone = table.all(Entity)
    for elemental in everyone:
        master = table.get(Entity, elemental.controller) if elemental.controller else None
        if master and not (master.at and master.will and elemental.will):
            table.update(elemental, controller=None, orders="")
            table.book(f"{master} no longer controls {elemental}.", to=GM)
    # With no one awake there are no rounds to count. The last roll that waits ends the round.
    awake = [entity for entity in everyone if entity.at and entity.will and not entity.dormant]
    if awake and not any(e.pool for e in awake) and not any(e.engaged for e in everyone):
        _end_round(table)


def _end_round(table: Table) -> None:
    number = table.update(table.the(Round), number=table.the(Round).number + 1).number
    table.announce(f"Round {number} begins.")
    _come_round(table, "round")
    for entity, witnesses in [(entity, entity.witnesses(table)) for entity in table.all(Entity)]:
        if entity.will and (entity.pool < entity.focus or entity.aside):
            table.show(Line(_recharge(table, entity), aloud=True, to=witnesses, role="bookkeeping"))
        if entity.blocks and table.rules.brief_blocks:
            table.update(entity, blocks=())
            table.announce(f"{entity}'s block ends.", to=witnesses, house=Rules.brief_blocks)
    elapse(table, "round")


def _recharge(table: Table, entity: Entity) -> str:
    held, half = entity.pool + entity.aside, rounded(Fraction(entity.focus, 2), "up")
    recharge = [Term("recharged", half), *terms(effects_on(table, entity, ()), RECHARGE.key)]
    pool = max(held, min(held + total(recharge), entity.focus))
    table.update(entity, pool=pool, aside=0)
    parts = [term for term in (Term("set aside", entity.aside), *recharge) if term.value]
    why = arithmetic(parts) + (", up to Focus" if held + total(recharge) > entity.focus else "")
    return f"{entity.name}: pool {entity.pool} -> {pool} ({why})."


def _come_round(table: Table, *ended: str) -> None:
    for entity in table.all(Entity) if table.rules.banishment_ends in ended else ():
        if entity.status == "banished":
            table.update(
                entity, will=min(table.rules.returning_will, entity.full_will(table.rules))
            )
            house = [Rules.banishment_ends, Rules.returning_will]
            table.announce(f"{entity} comes round.", to=entity.witnesses(table), house=house)


class Passed(Struct, frozen=True):
    set_aside: int


@action(book="Order of Action", by="who", offer=["count"])
def set_aside(
    table: Table, who: Entity, count: Annotated[Positive, Among(in_hand)] | None = None
) -> Passed:
    """Pass a turn by setting dice aside. They cannot act or defend until the round ends.

    Args:
        who: Whose turn it is.
        count: How many dice. All of them, if left out.

    Example:
        Tinder 2
    """
    take_turn(table, who)
    count = count or who.pool
    table.title(f"{who} sets {dice(count)} aside")
    pay(table, who, count, f"{count} set aside")
    table.update(who, aside=who.aside + count)
    table.say(f"{who} passes, with {dice(who.pool - count)} still in hand.")
    end_turn(table)
    return Passed(count)


@action(title="{who} goes dormant", book="House rule")
def dormant(table: Table, who: Entity) -> None:
    """Let an entity pass by itself until it is woken. It keeps its dice, and can still defend.

    Args:
        who: Who sits the turns out.

    Example:
        Bailiff
    """
    _rouse(table, who, dormant=True)


@action(title="{who} wakes", book="House rule")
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
    if dormant:
        require_free(who)
    table.confide(who.witnesses(table))
    table.update(who, dormant=dormant)
    table.say(f"{who} {'takes no more turns' if dormant else 'joins the order'}.")
    end_turn(table)


class Began(Struct, frozen=True):
    round: int


@action(book="Ending the Round")
def next_(table: Table, unit: Literal["round", "fight"]) -> Began:
    """End the round now, or start a new fight. A round also ends by itself when its dice are gone.

    A new fight fills every pool and forgets tricks, failures, conditions and blocks. Will stays.

    Args:
        unit: What begins.

    Example:
        round
    """
    for entity in table.all(Entity):
        require_free(entity)
    if unit == "round":
        table.title("The round ends")
        _end_round(table)
    else:
        table.title("A new fight")
        table.save(Round())
        table.say("Round 1 begins, with full pools.")
        _come_round(table, "round", "fight")
        for entity in table.all(Entity):
            table.update(entity, pool=entity.focus if entity.will else 0, aside=0)
            table.update(entity, tricks={}, retries=(), conditions=(), blocks=())
        elapse(table, "fight")
    end_turn(table)
    return Began(table.the(Round).number)
