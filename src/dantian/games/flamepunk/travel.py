"""Entering Flamespace, sensing, moving along pathways, and leaving."""

from typing import Final

from msgspec import Struct

from dantian.engine import action, knows
from dantian.errors import Illegal
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.rolls import Effort, Rolled, Term, attempt
from dantian.games.flamepunk.rounds import end_turn, pay, require_present, some, take_turn
from dantian.games.flamepunk.sheets import Entity, Node, Pathway, space
from dantian.games.flamepunk.traits import dice
from dantian.names import listed

RETURN_COST: Final = 1


def require_coterminous(table: Table, who: Entity, other: Entity, deed: str) -> None:
    if other.name == who.name:
        raise Illegal(f"{who.name} cannot {deed} themself. Name someone else.")
    require_present(other)
    if (range := space(table).range(who.at, other.at)) != "coterminous":
        raise Illegal(
            f"{other.name} is {range}, and {who.name} can {deed} only what is coterminous. "
            "Move to the same node first."
        )


def require_exit(table: Table, node: str, to: Node) -> Pathway:
    exits = space(table).exits[node]
    if to.name not in exits:
        ways = f"Its pathways lead to {some(list(exits))}." if exits else "It has none at all."
        raise Illegal(f"No pathway leads from {node} to {to.name}. {ways}")
    return exits[to.name]


def blocked_exits(table: Table, who: Entity) -> dict[str, str]:
    """Each exit that someone cannot use, with who stands in the way. That is plain to see."""
    truth = table.unveiled() if table.veiled else table
    return {
        block.exit: blocker.name
        for blocker in space(truth).present[who.at or ""]
        for block in blocker.blocks
        if block.foe == who.name
    }


def glimpse(entity: Entity) -> str:
    """All that can be sensed from the next node."""
    return f"{entity.name} ({', '.join(filter(None, (entity.kind, entity.avatar)))})"


def relocate(table: Table, who: Entity, to: str | None) -> None:
    """Put someone in a node, or out of Flamespace. Each onlooker learns the end that they sense."""
    who = table.fresh(who)
    before = who.seen_by(table) if who.at else ()
    if knows(who, "blocks") and who.blocks:
        table.say(f"{who.name} no longer blocks the way.", house="brief_blocks")
    moved = table.update(who, at=to, blocks=())
    after = moved.seen_by(table) if to else ()
    lost, gained = set(before) - set(after), set(after) - set(before)
    news = {
        f"{who.name} moves from {who.at} to {to}.": tuple(n for n in before if n not in lost),
        f"{who.name} is gone from {who.at}.": tuple(n for n in before if n in lost),
        f"{glimpse(who)} appears in {to}.": tuple(n for n in after if n in gained),
    }
    for text, audience in news.items():
        if audience:
            table.announce(text, to=audience)


class Sensed(Struct, frozen=True):
    at: str
    coterminous: tuple[str, ...]
    proximal: tuple[str, ...]
    exits: tuple[str, ...]


@action(by="who", query=True)
def sense(table: Table, who: Entity) -> Sensed:
    """Show what someone senses: their node, its pathways, and who is here or one node away.

    Args:
        who: Who looks around.

    Example:
        Tinder
    """
    node = table.get(Node, require_present(who))
    table.title(f"{who.name} senses from {node.name}")
    table.confide(who.witnesses(table))
    return look_around(table, who, node)


def look_around(table: Table, who: Entity, node: Node) -> Sensed:
    def others(place: str) -> list[Entity]:
        return [e for e in space(table).present[place] if e.name != who.name and not e.hidden]

    exits, blocked, here = (
        space(table).exits[node.name],
        blocked_exits(table, who),
        others(node.name),
    )
    if knows(node, "videra") and node.videra:
        table.say(f"Videra: {node.videra}")
    table.say(f"Coterminous: {some([*map(glimpse, here)]) if here else 'no one'}.")
    for exit, pathway in exits.items():
        barred = f", blocked by {blocked[exit]}" if exit in blocked else ""
        there = some([*map(glimpse, others(exit))]) if others(exit) else "no one"
        table.say(f"Proximal, in {exit} ({pathway.going} pathway{barred}): {there}.")
    proximal = tuple(entity.name for exit in exits for entity in others(exit))
    return Sensed(node.name, tuple(entity.name for entity in here), proximal, tuple(exits))


def _arrive(table: Table, who: Entity, node: Node) -> None:
    relocate(table, who, node.name)
    # A what-if cannot scout ahead, and only a player needs the view described.
    if who.player and table.narrating and not table.veiled:
        with table.aside(who.own(table)):
            look_around(table, table.fresh(who), node)


class Moved(Rolled, frozen=True, kw_only=True):
    moved: bool


@action(by="who", open=["spend"])
def move(table: Table, who: Entity, to: Node, *, effort: Effort) -> Moved:
    """Travel one pathway, against its defence. A failure stays put.

    Args:
        who: Whose turn it is.
        to: A proximal node.

    Example:
        Tinder "Tally Hall" --spend 3
    """
    start = take_turn(table, who, effort.spend)
    if to.name == start:
        raise Illegal(f"{who.name} is already in {start}.")
    pathway = require_exit(table, start, to)
    if blocker := blocked_exits(table, who).get(to.name):
        raise Illegal(
            f"{blocker} blocks {who.name}'s way to {to.name}. "
            f"Take another pathway, or take {blocker} out of action."
        )
    table.title(f"{who.name} takes the pathway from {start} to {to.name}")
    defence = Term(f"{pathway.going} pathway", pathway.defence)
    reading = attempt(table, who, effort, "Move", f"move from {start} to {to.name}", defence)
    if reading.hits:
        _arrive(table, who, to)
    else:
        table.say(f"{who.name} stays in {start}.")
    end_turn(table)
    return Moved.of(reading, table.rules, moved=bool(reading.hits))


class Entered(Struct, frozen=True):
    at: str


@action(by="who", open=["at"])
def enter(table: Table, who: Entity, *, at: Node | None = None) -> Entered:
    """Project a blazer into Flamespace, through a Pathstone whose aura zone covers the body.

    It needs no turn. The blazer joins the round with the dice that they hold.

    Args:
        who: A blazer who is in their body.
        at: The node, if several cover the body.

    Example:
        Wick
    """
    _require_blazer(who)
    if who.at:
        raise Illegal(f"{who.name} is already in Flamespace, at {who.at}.")
    if not who.will:
        require_present(who)
    if not who.body or (at and at.name not in who.body):
        raise Illegal(f"A blazer enters only from within an aura zone. {_whereabouts(who)}")
    if (cost := table.rules.entry_cost) > who.pool:
        raise Illegal(f"Entering costs {dice(cost)}, and {who.name} has {who.pool}.")
    table.title(f"{who.name} enters Flamespace")
    table.confide(who.own(table))
    node = at or table.get(Node, table.pick(who, "Through which Pathstone?", who.body))
    if cost:
        pay(table, who, cost, f"spends {dice(cost)}", ["entry_cost"])
    _arrive(table, who, node)
    end_turn(table)
    return Entered(node.name)


@action(by="who")
def return_(table: Table, who: Entity) -> None:
    """Go back to the body for 1 die, with no roll, from a node whose Pathstone covers it.

    Args:
        who: A blazer whose turn it is.

    Example:
        Tinder
    """
    _require_blazer(who)
    node = take_turn(table, who, RETURN_COST)
    if node not in (who.body or ()):
        raise Illegal(f"The Pathstone of {node} does not cover the body. {_whereabouts(who)}")
    table.title(f"{who.name} returns to the body")
    pay(table, who, RETURN_COST, f"spends {dice(RETURN_COST)}")
    relocate(table, who, None)
    end_turn(table)


def _require_blazer(who: Entity) -> None:
    if who.kind != "blazer":
        raise Illegal(f"Only a blazer has a body to leave or return to, and {who.name} is not one.")


def _whereabouts(who: Entity) -> str:
    zones = f"the aura zone of {listed(who.body)}" if who.body else "no aura zone"
    return f'{who.name}\'s body is in {zones}; the GM moves it: dantian set "{who.name}" body NODE.'
