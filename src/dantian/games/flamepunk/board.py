"""The scene at a glance: the map of nodes and the order of initiative."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from dantian.engine import (
    ANYONE,
    Block,
    Grid,
    Line,
    Link,
    Network,
    Place,
    Sheet,
    Token,
    Tone,
    action,
    knows,
)
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.rounds import next_up, precedence, some, whose_turn
from dantian.games.flamepunk.sheets import Entity, Flame, Node, Pathway, Round
from dantian.games.flamepunk.travel import blocked_exits

_MOST_ROWS: Final = 30


def board(table: Table) -> Iterator[Block]:
    yield Line(f"Round {table.the(Round).number}. {whose_turn(table)}")
    due, order = set(next_up(table)), initiative(table)
    if table.all(Node):
        yield _map(table, due)
    if order:
        rows = tuple(_row(table, entity, due) for entity in order[:_MOST_ROWS])
        yield Grid(("", "Initiative", "Pool", "Aside", "Will", "Node", ""), rows)
    if order[_MOST_ROWS:]:
        yield Line(f"And {len(order) - _MOST_ROWS} more, later in the order.")
    away = defaultdict[str, list[str]](list)
    for entity in table.all(Entity):
        if not entity.at and not entity.zone:
            away[entity.status].append(entity.name)
    yield from (Line(f"{status.capitalize()}: {some(names)}.") for status, names in away.items())


def initiative(table: Table) -> list[Entity]:
    """Those in Flamespace whose pools the viewer knows, as the order stands now."""
    present = [entity for entity in table.all(Entity) if entity.at and knows(entity, "pool")]
    return sorted(present, key=lambda entity: (entity.dormant, precedence(entity)))


def _map(table: Table, due: set[str]) -> Network:
    tokens, beyond = defaultdict[str, list[Token]](list), defaultdict[str, list[str]](list)
    for entity in table.all(Entity):
        if entity.at:
            tone: Tone = "accent" if entity.name in due else "first" if entity.player else "second"
            tokens[entity.at].append(Token(entity.name, _hidden(entity, entity.kind), tone))
    things: list[Entity | Flame] = [*table.all(Entity), *table.all(Flame)]
    for thing in things:
        if thing.zone:
            beyond[thing.zone].append(thing.name)
    places = tuple(
        Place(
            node.name,
            tuple(tokens[node.name]),
            _hidden(node, f"in its aura: {some(beyond[node.name])}" if beyond[node.name] else ""),
        )
        for node in table.all(Node)
    )
    links = tuple(
        Link(*way.between, _hidden(way, f"{way.going} {way.defence}" if way.defence else ""))
        for way in table.all(Pathway)
    )
    return Network(places, links)


def _hidden(sheet: Sheet, detail: str) -> str:
    return ", ".join(filter(None, (detail, "hidden" * sheet.hidden)))


def _row(table: Table, entity: Entity, due: set[str]) -> tuple[str, ...]:
    out = knows(entity, "will") and not entity.will
    notes = ["out of action"] if out else ["dormant"] * entity.dormant
    notes += entity.conditions
    if knows(entity, "controller") and entity.controller:
        notes.append(f"controlled by {entity.controller}")
    notes += (f"{by} blocks {exit}" for exit, by in blocked_exits(table, entity).items())
    return (
        ">" * (entity.name in due),
        entity.name,
        f"{entity.pool}/{entity.focus}",
        str(entity.aside or ""),
        f"{entity.will}/{entity.full_will(table.rules)}" if knows(entity, "max_will") else "",
        entity.at or "",
        "; ".join(notes),
    )


class Standing(Struct, frozen=True):
    round: int
    next: tuple[str, ...]
    """Who may act now. For a player it is empty while the turn is of someone unsensed."""
    order: tuple[str, ...]
    """Those who are still to act this round, as the pools stand."""


@action(by=ANYONE, query=True)
def status(table: Table) -> Standing:
    """Draw the map and the order of initiative.

    Example:
        --note "Where do we stand?"
    """
    table.title("Flamespace")
    if table.narrating:
        table.show(*board(table))
    order = tuple(entity.name for entity in initiative(table) if entity.pool and not entity.dormant)
    return Standing(table.the(Round).number, tuple(next_up(table)), order)
