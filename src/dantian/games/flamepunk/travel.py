"""Entering Flamespace, sensing, moving along pathways, and leaving."""

from collections.abc import Mapping
from typing import Annotated, Any, Final

from msgspec import Struct

from dantian.engine import Among, Term, action, knows
from dantian.errors import Illegal, Way
from dantian.games.flamepunk.rolls import Effort, Rolled, Task, attempt, commit
from dantian.games.flamepunk.rounds import actor, end_turn, pay, require_present, take_turn
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Entity, Node, Pathway, Retry, space
from dantian.games.flamepunk.terms import dice, some
from dantian.names import listed

RETURN_COST: Final = 1


def _exits(table: Table, given: Mapping[str, Any]) -> list[str]:
    return [*space(table).exits[who.at]] if (who := actor(given)) and who.at else []


def _nearby(table: Table, given: Mapping[str, Any]) -> list[Entity]:
    """Those in the same node, with the other side first."""
    if not (who := actor(given)) or not who.at:
        return []
    present = (table.get(Entity, name) for name in space(table).present[who.at])
    return sorted(present, key=lambda each: each.player == who.player)


Exit = Annotated[Node, Among(_exits)]
Pathstone = Annotated[Node, Among(lambda _, given: given["who"].body or ())]
Nearby = Annotated[Entity, Among(_nearby)]


def require_coterminous(table: Table, who: Entity, other: Entity, deed: str) -> None:
    if other.name == who.name:
        raise Illegal(f"{who.name} cannot {deed} themself. Name someone else.")
    range = space(table).range(require_present(who), require_present(other))
    if range != "coterminous":
        cause = f"{other.name} is {range}, and {who.name} can {deed} only what is coterminous."
        raise Illegal(cause, Way("reach the same node", action="flamepunk.move"))


def require_exit(table: Table, node: str, to: Node) -> Pathway:
    exits = space(table).exits[node]
    if to.name not in exits:
        ways = f"Its pathways lead to {some(list(exits))}." if exits else "It has none at all."
        way = f'To make one, use: add pathway NAME "between={node},{to.name}"'
        cause = f"No pathway leads from {node} to {to.name}. {ways}"
        raise Illegal(cause if table.by_player else f"{cause} {way}")
    return table.get(Pathway, exits[to.name])


def _blockades(table: Table) -> dict[str, dict[str, str]]:
    # A block is plain to see, though it is written on the blocker's own sheet.
    blocked: dict[str, dict[str, str]] = {}
    for blocker in (table.unveiled() if table.veiled else table).all(Entity):
        for block in blocker.blocks:
            foe = table.maybe(Entity, block.foe)
            if foe and foe.at == block.at and block.exit in space(table).exits[block.at]:
                by = blocker.name if table.maybe(Entity, blocker.name) else "someone"
                blocked.setdefault(foe.name, {})[block.exit] = "someone" if blocker.hidden else by
    return blocked


def blocked_exits(table: Table, who: Entity) -> dict[str, str]:
    """Each exit that someone is kept from, with who stands in the way."""
    return table.survey(_blockades).get(who.name, {})


def unmask(table: Table, *entities: Entity) -> None:
    """No one stays hidden through a fight."""
    for entity in entities:
        if entity.hidden:
            seen = table.update(entity, hidden=False)
            table.announce(f"{glimpse(seen)} appears in {seen.at}.", to=seen.seen_by(table))


def glimpse(entity: Entity) -> str:
    """All that can be sensed from the next node."""
    return f"{entity.name} ({', '.join(filter(None, (entity.kind, entity.avatar)))})"


def relocate(table: Table, who: Entity, to: str | None) -> None:
    """Put someone in a node, or out of Flamespace. Each onlooker learns the end that they sense."""
    who = table.fresh(who)
    before = who.seen_by(table) if who.at else ()
    if knows(who, "blocks") and who.blocks:
        table.book(f"{who} no longer blocks the way.", to=who.witnesses(table))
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


@action(book="Movement and Range", by="who", query=True)
def sense(table: Table, who: Entity) -> Sensed:
    """Show what someone senses: their node, its pathways, and who is here or one node away.

    Args:
        who: Who looks around.

    Example:
        Tinder
    """
    node = table.get(Node, require_present(who))
    table.title(f"{who} senses from {node.name}")
    table.confide(who.witnesses(table))
    return look_around(table, who, node)


def look_around(table: Table, who: Entity, node: Node) -> Sensed:
    def others(place: str) -> list[Entity]:
        present = (table.get(Entity, name) for name in space(table).present[place])
        return [entity for entity in present if entity.name != who.name and not entity.hidden]

    exits, here = space(table).exits[node.name], others(node.name)
    blocked = blocked_exits(table, who)
    if knows(node, "videra") and node.videra:
        table.say(f"Videra: {node.videra}")
    table.say(f"Coterminous: {some([*map(glimpse, here)]) if here else 'no one'}.")
    for exit, pathway in exits.items():
        barred = f", blocked by {blocked[exit]}" if exit in blocked else ""
        there = some([*map(glimpse, others(exit))]) if others(exit) else "no one"
        going = table.get(Pathway, pathway).going
        table.say(f"Proximal, in {exit} ({going} pathway{barred}): {there}.")
    proximal = tuple(entity.name for exit in exits for entity in others(exit))
    return Sensed(node.name, tuple(entity.name for entity in here), proximal, tuple(exits))


def _arrive(table: Table, who: Entity, node: Node) -> None:
    relocate(table, who, node.name)
    # A what-if cannot scout ahead, and only a player needs the view described.
    if who.player and table.narrating and not table.veiled:
        with table.aside(who.own(table)), table.working():
            look_around(table, table.fresh(who), node)


class Moved(Rolled, frozen=True, kw_only=True):
    moved: bool


@action(book="Movement and Range", by="who", open=["spend", "invoke"])
def move(table: Table, who: Entity, to: Exit, *, effort: Effort) -> Moved:
    """Travel one pathway, against its defence. A failure stays put.

    Args:
        who: Whose turn it is.
        to: A proximal node.

    Example:
        Tinder "Tally Hall" --spend 3
    """
    start = take_turn(table, who)
    if to.name == start:
        raise Illegal(f"{who.name} is already in {start}.")
    pathway = require_exit(table, start, to)
    defence = [Term(f"{pathway.going} pathway", pathway.defence)]
    if blocker := blocked_exits(table, who).get(to.name):
        if table.rules.blocks_hold:
            raise Illegal(
                f"{blocker} blocks {who.name}'s way to {to.name}, and a block allows no roll "
                f"(house rule). Take another pathway, or take {blocker} out of action."
            )
        defence.append(Term("blocked", table.rules.block_defence, Rules.block_defence))
    table.title(f"{who} takes the pathway from {start} to {to.name}")
    called = commit(table, who, effort, ["move"])
    task = Task(("move",), Retry("move from", (start, to.name)), defence)
    reading = attempt(table, who, task, effort, called, "Move")
    if reading.hits:
        _arrive(table, who, to)
    else:
        table.say(f"{who} stays in {start}.")
    end_turn(table, who)
    return Moved.of(reading, table.rules, moved=bool(reading.hits))


class Entered(Struct, frozen=True):
    at: str


@action(
    title="{who} enters Flamespace",
    book="Blazers and entering Flamespace",
    by="who",
    open=["at"],
)
def enter(table: Table, who: Entity, *, at: Pathstone | None = None) -> Entered:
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
        raise _away("A blazer enters only from within an aura zone.", who)
    if (cost := table.rules.entry_cost) > who.pool:
        raise Illegal(f"Entering costs {dice(cost)}, and {who.name} has {who.pool}.")
    table.confide(who.own(table))
    node = at or table.get(Node, table.pick(who, "Through which Pathstone?", who.body))
    pay(table, who, cost, "entering", house=Rules.entry_cost)
    _arrive(table, who, node)
    end_turn(table)
    return Entered(node.name)


@action(title="{who} returns to the body", book="Blazers and entering Flamespace", by="who")
def return_(table: Table, who: Entity) -> None:
    """Go back to the body for 1 die, with no roll, from a node whose Pathstone covers it.

    Args:
        who: A blazer whose turn it is.

    Example:
        Tinder
    """
    _require_blazer(who)
    node = take_turn(table, who)
    if node not in (who.body or ()):
        raise _away(f"The Pathstone of {node} does not cover the body.", who)
    pay(table, who, RETURN_COST, "returning")
    relocate(table, who, None)
    end_turn(table)


def _require_blazer(who: Entity) -> None:
    if who.kind != "blazer":
        raise Illegal(f"Only a blazer has a body to leave or return to, and {who.name} is not one.")


def _away(cause: str, who: Entity) -> Illegal:
    zones = f"the aura zone of {listed(who.body)}" if who.body else "no aura zone"
    return Illegal(f"{cause} {who.name}'s body is in {zones}.", Way("move the body", action="set"))
