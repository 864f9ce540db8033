"""Zones, which are only names: those that someone knows, and slips in typing them."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from dantian.engine import EVERYONE, GM, Among, Name, knows
from dantian.engine.sheets import known_to
from dantian.errors import Illegal, Unknown, Way
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, LeyLine, Match, Trap
from dantian.games.seln.terms import zone_key
from dantian.names import nearest, same

_LIKENESS = 0.85


def known_zones(table: Table, who: Cultivator | None) -> list[str]:
    """The zones of whatever a character knows of or, with no one named, all of them."""
    zones: dict[str, str] = {}
    placed: list[Cultivator | LeyLine | Trap] = [
        *table.all(Cultivator),
        *table.all(LeyLine),
        *table.all(Trap),
    ]
    for sheet in placed:
        if table.veiled:
            known = knows(sheet, "zone")
        else:
            to = known_to(table, sheet, "zone") if who else EVERYONE
            known = to == EVERYONE or bool(who and who.name in to)
        if known and sheet.zone:
            for zone in sheet.places if isinstance(sheet, LeyLine) else [sheet.zone]:
                zones.setdefault(zone_key(zone), zone)
    return list(zones.values())


def _worth_trying(table: Table, given: Mapping[str, Any]) -> list[str]:
    return known_zones(table, None)


ZoneName = Annotated[Name, Among(_worth_trying, or_new=True)]


def zone_meant(table: Table, who: Cultivator, typed: str, *, new: bool) -> str:
    """A known zone in its own spelling, or a new one. A near miss is refused unless `new`."""
    known = known_zones(table, who if table.by_player else None)
    if zone := same(typed, known):
        return zone
    if (guess := near_miss(typed, known)) and not new:
        cause = f'There is no zone "{typed}". Did you mean "{guess}"?'
        distinct = zone_key(guess) != zone_key(typed)
        raise Unknown(
            cause, guess, *([Way("make a new zone", "new")] if distinct else []), field="zone"
        )
    # Refusing a player over a secret zone would give it away, so the storyteller alone is told.
    every = known_zones(table, None)
    if not new and not same(typed, every) and (guess := near_miss(typed, every)):
        alike = "the same zone as" if zone_key(guess) == zone_key(typed) else "a new zone, and not"
        table.say(f"{typed} is {alike} {guess}.", to=GM)
    return typed


def near_miss(typed: str, zones: Iterable[str]) -> str | None:
    """A slip keeps the first letter and any numbers: Bridge is not Ridge, nor Room 2 Room 1."""

    def kept(zone: str) -> tuple[str, ...]:
        return zone_key(zone)[0], *re.findall(r"\d+", zone)

    key = zone_key(typed)
    alike = {zone_key(zone): zone for zone in zones if kept(zone) == kept(typed)}
    jumbled = (other for other in alike if sorted(other) == sorted(key))
    return alike.get(nearest(key, alike, _LIKENESS) or next(jumbled, ""))


def require_off_pitch(table: Table, who: Cultivator) -> None:
    if table.the(Match).on_pitch(who.name):
        cause = f"{who.name} is in a match, and goes only where its rounds allow."
        raise Illegal(cause, Way("move on the pitch", action="seln.soccer.order"))
