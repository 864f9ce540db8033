"""Which qi is refined from which, as recipes and treasures say between them."""

from graphlib import CycleError, TopologicalSorter
from typing import Final

from msgspec import Struct

from dantian.errors import Illegal
from dantian.games.qi.rules import Table
from dantian.games.qi.terms import PRINCIPAL
from dantian.names import listed, same


class Refinement(Struct, frozen=True):
    """One way to a complex qi."""

    qi: frozenset[str]
    into: str
    treasure: str | None = None


_WOOD: Final = Refinement(frozenset({"earth", "water"}), "wood")


def refinements(table: Table) -> list[Refinement]:
    ways = [way for sheet in table.world.records("recipes", "items") for way in sheet.ways()]
    # The GM's own recipe for wood takes the place of the game's.
    return ways if same(_WOOD.into, table.world.names("recipes")) else [_WOOD, *ways]


def refuse_reversal(table: Table) -> None:
    lineage = TopologicalSorter[str]()
    for way in refinements(table):
        if way.into in (*PRINCIPAL, "air"):
            raise Illegal(f"Refining makes complex qi, never the reverse; {way.into} is principal.")
        lineage.add(way.into, *way.qi)
    try:
        lineage.prepare()
    except CycleError as error:
        circle = listed(sorted(set(error.args[1])))
        raise Illegal(f"Refining never runs in reverse, but {circle} would go round.") from None
