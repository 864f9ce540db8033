"""The scene at a glance."""

from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from dantian.engine import (
    ANYONE,
    EVERYONE,
    Acted,
    Block,
    Fact,
    Gauge,
    Grid,
    Heading,
    Line,
    Panel,
    Panels,
    action,
    knows,
    roll_call,
    scene_lines,
)
from dantian.errors import Illegal
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.pools import spell_pool
from dantian.games.elemental.rules import Table
from dantian.games.elemental.sheets import (
    Being,
    Caster,
    Creature,
    Encounter,
    Lasting,
    Matter,
    being,
)
from dantian.games.elemental.sources import source_of
from dantian.games.elemental.terms import ELEMENTS, Element, duration, supply_text
from dantian.names import listed
from dantian.numbers import signed

_MOST_SHOWN: Final = 20
_NO_SOURCE: Final = "no source"


def board(table: Table) -> Iterator[Block]:
    encounter = table.the(Encounter)
    marks = [
        duration(encounter.seconds),
        *(["wind"] if encounter.wind else []),
        *(["over"] if encounter.over else []),
    ]
    yield Heading(encounter.name or "The encounter", tuple(marks))
    if not encounter.over:
        yield from roll_call(
            table.the(Acted).moves, (c.name for c in table.all(Caster) if c.player)
        )
    yield elements_grid(encounter)
    for medium, ruling in encounter.rulings.items():
        yield Line(f"The GM's ruling on matter inside {medium}: {ruling}.")
    yield from _casters(table)
    beings: list[Being] = [*table.all(Caster), *table.all(Creature)]
    yield from _others(beings)
    yield from _matter(table)
    if effects := [_marked(effect) for effect in table.all(Lasting)]:
        yield Line(f"Real and lasting: {'; '.join(effects)}.")


def elements_grid(encounter: Encounter) -> Grid:
    rows = []
    for element in ELEMENTS:
        rating, dice = encounter.rating(element)
        rows.append(
            (element.title(), rating, signed(dice), supply_text(encounter.sources.get(element)))
        )
    return Grid(("Element", "Rating", "Dice", "Source in sight"), tuple(rows))


def _marked(sheet: Being | Lasting) -> str:
    return f"{sheet.name} (hidden)" if sheet.hidden else sheet.name


def _casters(table: Table) -> Iterator[Block]:
    """What each caster would roll here, with the players first."""
    casters = [caster for caster in table.all(Caster) if knows(caster, "creates")]
    casters.sort(key=lambda caster: not caster.player)
    shown, more = casters[:_MOST_SHOWN], len(casters[_MOST_SHOWN:])
    rows = tuple((_marked(c), *(_readiness(table, c, each) for each in ELEMENTS)) for c in shown)
    if rows:
        header = ("Caster", *map(str.title, ELEMENTS))
        yield Grid(header, rows, f"{more} more are not shown." if more else "")
    usable = [cell for row in rows for cell in row[1:] if cell != "-"]
    if usable and all(cell.endswith(_NO_SOURCE) for cell in usable):
        yield Line("Nothing can be created until the GM says what source is in sight.")


def _others(beings: list[Being]) -> Iterator[Block]:
    """Whoever has no row among the casters, or has more to show than the row holds."""
    panels = [
        _panel(who)
        for who in beings
        if not (isinstance(who, Caster) and knows(who, "creates"))
        or (knows(who, "counters") and (who.counters or who.ongoing))
    ]
    # Those with something to keep track of must not be the ones left out.
    panels.sort(key=lambda panel: not (panel.gauges or panel.facts or panel.tags))
    if panels:
        yield Panels(tuple(panels[:_MOST_SHOWN]))
    if more := len(panels[_MOST_SHOWN:]):
        yield Line(f"And {more} more, each on their own sheet.")


def _panel(who: Being) -> Panel:
    known = knows(who, "counters")
    counters = who.counters.items() if known else ()
    rolls = {roll: getattr(who, roll) for roll in ("attack", "defence") if knows(who, roll)}
    told = [f"Size {who.size}"] if who.size else []
    told += (f"{roll} {dice}d" for roll, dice in rolls.items() if dice is not None)
    return Panel(
        _marked(who),
        ", ".join(told),
        tags=tuple(map(str, who.ongoing if known else ())),
        gauges=tuple(Gauge(name, each.value, each.max) for name, each in counters if each.max),
        facts=tuple(Fact(name, str(each)) for name, each in counters if not each.max),
        tone="first" if who.player else "second",
    )


def _readiness(table: Table, caster: Caster, element: Element) -> str:
    if element not in caster.creates:
        return "-"
    dice = spell_pool(table, caster, "Create", element).dice
    if dice <= 0:
        return "no dice"
    try:
        source = source_of(table, caster, element)
    except Illegal:
        return f"{dice}d, {_NO_SOURCE}"
    return f"{dice}d" if source.volume is None else f"{dice}d, {supply_text(source.supply)}"


def _matter(table: Table) -> Iterator[Block]:
    if listing := table.all(Matter):
        rows = tuple(_row(table, matter) for matter in listing)
        yield Grid(("Created matter", "Of", "Time left", "Nature"), rows)
        yield from (drawing(matter.name, matter.shape) for matter in listing)


def _row(table: Table, matter: Matter) -> tuple[str, ...]:
    now: list[str] = [matter.substance.nature]
    if matter.dismissed:
        now.append(f"{supply_text(matter.dismissed)} dismissed")
    if matter.encloses:
        now.append(f"holds {listed(matter.encloses)}")
    if matter.hidden:
        now.append("hidden")
    elif (aware := matter.seen_by(table)) != EVERYONE:
        players = [name for name in aware if being(table, name).player]
        now.append(
            f"passes for real, except to {listed(players)}" if players else "passes for real"
        )
    return matter.name, str(matter.substance), matter.time_left(table.rules), "; ".join(now)


class Status(Struct, frozen=True):
    seconds: int
    over: bool


@action(title="The scene", book="Dominance", by=ANYONE, query=True)
def status(table: Table) -> Status:
    """Show the encounter, each caster's dice in it, and the created matter with its time left.

    Example:
        --note "Where do we stand?"
    """
    encounter = table.the(Encounter)
    table.show(*scene_lines(table), *board(table))
    return Status(encounter.seconds, encounter.over)
