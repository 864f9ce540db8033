"""The scene at a glance."""

from collections.abc import Iterator
from typing import Final

from msgspec import structs

from dantian.engine import EVERYONE, GM, Audience, Block, Grid, Heading, Line, knows
from dantian.errors import Illegal
from dantian.games.elemental.drawing import drawing
from dantian.games.elemental.forms import ELEMENTS, Element
from dantian.games.elemental.house import Table
from dantian.games.elemental.pools import creating
from dantian.games.elemental.setting import Encounter, duration, supply_text
from dantian.games.elemental.sheets import Caster, Effect, Matter, being
from dantian.games.elemental.sources import source_of
from dantian.names import listed
from dantian.numbers import signed

_MOST_CASTERS: Final = 20


def board(table: Table) -> Iterator[Block]:
    encounter = table.the(Encounter)
    marks = [duration(encounter.seconds), *["wind"] * encounter.wind, *["over"] * encounter.over]
    yield Heading(encounter.name or "The encounter", tuple(marks))
    yield elements_grid(encounter)
    for medium, ruling in encounter.rulings.items():
        yield Line(f"The GM's ruling on matter inside {medium}: {ruling}.")
    yield from _casters(table)
    yield from _matter(table)
    if effects := [effect.name for effect in table.all(Effect) if not effect.hidden]:
        yield Line(f"Real and lasting: {'; '.join(effects)}.")


def elements_grid(encounter: Encounter) -> Grid:
    rows = []
    for element in ELEMENTS:
        rating, dice = encounter.rating(element)
        rows.append(
            (element.title(), rating, signed(dice), supply_text(encounter.sources.get(element)))
        )
    return Grid(("Element", "Rating", "Dice", "Source in sight"), tuple(rows))


def _casters(table: Table) -> Iterator[Grid]:
    """What each caster would roll here. Those whom only the GM knows are listed apart."""
    by_audience: dict[Audience, list[Caster]] = {EVERYONE: [], GM: []}
    for caster in table.all(Caster):
        if knows(caster, "creates"):
            by_audience[GM if caster.hidden else caster.open_to].append(caster)
    for to, casters in by_audience.items():
        shown, more = casters[:_MOST_CASTERS], len(casters[_MOST_CASTERS:])
        rows = tuple((c.name, *(_readiness(table, c, each) for each in ELEMENTS)) for c in shown)
        if rows:
            header = ("Caster" if to else "GM's caster", *map(str.title, ELEMENTS))
            yield Grid(header, rows, f"{more} more are not shown." if more else "", to=to)


def _readiness(table: Table, caster: Caster, element: Element) -> str:
    if element not in caster.creates:
        return "-"
    dice = creating(table, caster, element).dice
    if dice <= 0:
        return "no dice"
    try:
        source = source_of(table, caster, element)
    except Illegal:
        return f"{dice}d, no source"
    return f"{dice}d" if source.volume is None else f"{dice}d, {supply_text(source.supply)}"


def _matter(table: Table) -> Iterator[Block]:
    by_audience: dict[Audience, list[Matter]] = {}
    for matter in table.all(Matter):
        by_audience.setdefault(matter.known_to(table), []).append(matter)
    for to, listing in by_audience.items():
        caption = "" if to == EVERYONE else "Passing for real"
        rows = tuple(_row(table, matter) for matter in listing)
        yield Grid(("Created matter", "Of", "Time left", "Nature"), rows, caption, to=to)
        if to != EVERYONE:
            players = [name for name in to if being(table, name).player]
            yield Line(f"Players who can tell: {listed(players)}.", to=GM)
        for matter in listing:
            yield structs.replace(drawing(matter.name, matter.shape), to=to)


def _row(table: Table, matter: Matter) -> tuple[str, ...]:
    now: list[str] = [matter.substance.nature]
    if matter.dismissed:
        now.append(f"{supply_text(matter.dismissed)} dismissed")
    if knows(matter, "encloses") and matter.encloses:
        now.append(f"holds {listed(matter.encloses)}")
    return matter.name, str(matter.substance), matter.time_left(table.rules), "; ".join(now)
