"""Reading the pairs of a round: "A with TECHNIQUE vs B"."""

import re
from typing import Final

from dantian.errors import Invalid
from dantian.games.unending.combat.orders.cast import fighter_named
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.fight import Fight

VERSUS: Final = re.compile(r"\s+vs\.?\s+", re.IGNORECASE)
WITH: Final = re.compile(r"\s+with\s+", re.IGNORECASE)


def read_clash(table: Table, fight: Fight, text: str) -> list[tuple[str, str | None]]:
    """Each of the two, with their pick."""
    if len(halves := VERSUS.split(text)) != 2:
        raise Invalid(f'Write a clash as "A vs B" or "A with TECHNIQUE vs B", not "{text[:60]}".')
    split = (WITH.split(half, maxsplit=1) for half in halves)
    return [(fighter_named(table, fight.fighters, who), next(iter(p), None)) for who, *p in split]
