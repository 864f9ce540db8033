"""Sides: whatever one character learns, all their allies know."""

from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar

from dantian import engine
from dantian.engine import GM, Audience, Name
from dantian.games.seln.house import Table
from dantian.names import fold

KNOWN_TO = "known_to_"
_folded = lru_cache(maxsize=256)(fold)


class Member(engine.Character, frozen=True, kw_only=True):
    """A character, as one of a side."""

    section: ClassVar[str] = "characters"
    side: Name | None = None
    """Allies share what they learn. Left blank, it is party for a player and foes for others."""

    @classmethod
    def noun(cls) -> str:
        return "character"

    @property
    def camp(self) -> str:
        """Their side, spelled as knowledge is filed."""
        return _folded(self.side or "")

    @property
    def privy(self) -> Audience:
        """The storyteller's characters know their own sheets too."""
        return super().privy or (self.name,)


def members(table: Table, *sides: str) -> Audience:
    """Everyone on these sides."""
    camps = table.survey(_camps) if sides else {}
    return tuple(name for side in dict.fromkeys(sides) for name in camps.get(side, ()))


def _camps(table: Table) -> dict[str, list[str]]:
    camps: dict[str, list[str]] = {}
    for who in table.all(Member):
        camps.setdefault(who.camp, []).append(who.name)
    return camps


def known_to_sides(knowledge: Mapping[str, object]) -> dict[str, object]:
    """Each side's knowledge as a derived value of its own, so that each has its own audience."""
    return {KNOWN_TO + side: known for side, known in knowledge.items()}


def knowers(table: Table, field: str) -> Audience:
    """The side that one of `known_to_sides` belongs to. Any other field is the GM's."""
    return members(table, field.removeprefix(KNOWN_TO)) if field.startswith(KNOWN_TO) else GM
