"""The scene at a glance: the map of nodes and the order of initiative."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from dantian.engine import (
    ANYONE,
    Block,
    Fact,
    Gauge,
    Line,
    Link,
    Network,
    Panel,
    Panels,
    Place,
    Sheet,
    Token,
    Tone,
    action,
    knows,
    roll_call,
    scene_lines,
)
from dantian.games.flamepunk.rounds import next_up, precedence, whose_turn
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets import Entity, Flame, Node, Pathway, Round, space
from dantian.games.flamepunk.terms import some
from dantian.games.flamepunk.travel import blocked_exits

_MOST_PANELS: Final = 30


def board(table: Table) -> Iterator[Block]:
    yield Line(f"Round {table.the(Round).number}. {whose_turn(table)}")
    due, order = set(next_up(table)), initiative(table)
    awake = [entity for entity in order if not entity.dormant]
    done = [entity.name for entity in awake if not entity.pool]
    yield from roll_call(done, (entity.name for entity in awake), "Done for the round")
    if table.all(Node):
        yield _map(table, due)
    if order:
        yield Panels(tuple(_panel(table, entity, due) for entity in order[:_MOST_PANELS]))
    if order[_MOST_PANELS:]:
        yield Line(f"And {len(order) - _MOST_PANELS} more, later in the order.")
    away = defaultdict[str, list[str]](list)
    for entity in table.all(Entity):
        if not entity.at and not entity.zone and knows(entity, "will"):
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
        # A blazer knows the node that covers the body, but senses nothing there from afar.
        if knows(node, "videra") or space(table).around(node.name)
    )
    links = tuple(
        Link(*way.between, _hidden(way, f"{way.going} {way.defence}" if way.defence else ""))
        for way in table.all(Pathway)
    )
    return Network(places, links)


def _hidden(sheet: Sheet, detail: str) -> str:
    return ", ".join(filter(None, (detail, "hidden" if sheet.hidden else "")))


def _panel(table: Table, entity: Entity, due: set[str]) -> Panel:
    out = knows(entity, "will") and not entity.will
    marks = {
        "out of action": out,
        "dormant": entity.dormant and not out,
        "in a roll that waits": entity.engaged,
        "hidden": entity.hidden,
    }
    tags = [*(mark for mark, holds in marks.items() if holds), *entity.conditions]
    if knows(entity, "controller") and entity.controller:
        tags.append(f"controlled by {entity.controller}")
    tags += (f"{by} blocks {exit}" for exit, by in blocked_exits(table, entity).items())
    gauges = [Gauge("Pool", entity.pool, entity.focus, boxes=entity.pool <= entity.focus)]
    facts = [Fact("Set aside", str(entity.aside))] if entity.aside else []
    if knows(entity, "max_will"):
        gauges.append(Gauge("Will", entity.will, entity.full_will(table.rules)))
    if knows(entity, "counters"):
        facts += (Fact(name, str(counter)) for name, counter in entity.counters.items())
        tags += map(str, entity.ongoing)
    tone: Tone = "first" if entity.player else "second"
    shown = tuple(tags), tuple(gauges), tuple(facts)
    return Panel(entity.name, entity.at or "", *shown, tone, entity.name in due)


class Standing(Struct, frozen=True):
    round: int
    next: tuple[str, ...]
    """Who may act now. For a player it is empty while the turn is of someone unsensed."""
    order: tuple[str, ...]
    """Those who are still to act this round, as the pools stand."""


@action(title="Flamespace", book="Order of Action", by=ANYONE, query=True)
def status(table: Table) -> Standing:
    """Draw the map and the order of initiative.

    Example:
        --note "Where do we stand?"
    """
    if table.narrating:
        table.show(*scene_lines(table), *board(table))
    order = tuple(entity.name for entity in initiative(table) if entity.pool and not entity.dormant)
    return Standing(table.the(Round).number, tuple(next_up(table)), order)
