"""Sides: whatever one character learns, all their allies know."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from dantian import engine
from dantian.engine import GM, Audience, Name
from dantian.engine.audience import either
from dantian.games.seln.rules import Table
from dantian.names import fold

KNOWN_TO = "known_to_"
PARTY_SIDE = "party"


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
        return fold(self.side or "")

    @property
    def privy(self) -> Audience:
        """The storyteller's characters know their own sheets too."""
        return super().privy or (self.name,)

    def in_party(self, players: Sequence["Member"]) -> bool:
        """The party is the side of that name, or else the first player's. A rival is not in it."""
        camps = [player.camp for player in players]
        return self.player and self.camp == (PARTY_SIDE if PARTY_SIDE in camps else camps[0])

    def allies(self, table: Table) -> Audience:
        return members(table, self.camp)

    def confidants(self, table: Table) -> Audience:
        """Who hears of their own business: their side, and whoever may read their sheet."""
        return either(self.privy, self.allies(table))


def members(table: Table, *sides: str) -> Audience:
    """Everyone on these sides."""
    camps = table.survey(_camps) if sides else {}
    return company(table, [name for side in dict.fromkeys(sides) for name in camps.get(side, ())])


def company(table: Table, names: Collection[str]) -> Audience:
    """These characters. If all the players are among them, so is any who joins their side."""
    group, *players = table.survey(_party)
    return (group, *names) if players and set(players) <= set(names) else tuple(names)


def _party(table: Table) -> Audience:
    return table.party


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
