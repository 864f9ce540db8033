"""What a campaign is made of: frozen records that a game subclasses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self

from msgspec import Struct

from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.blocks import Gauge, Grid
from dantian.engine.marks import Name, Word

if TYPE_CHECKING:
    from dantian.engine.table import Table

FULL: Final = -1
"""The default of a stock that starts full when a sheet leaves it out; `settle` fills it."""

Shown = str | Gauge | tuple[Gauge, ...] | Grid | None
"""How a field appears on a printed sheet. None leaves it off."""


class Record(Struct, frozen=True, kw_only=True):
    """Anything that the campaign saves.

    A field's name is its key in sheets and in saved campaigns, so renaming one needs a migration.
    """

    section: ClassVar[str]
    """The record's table in a sheets file, such as "artists"."""

    def settle(self, table: Table[Any]) -> Self:
        """After the GM has loaded or edited this: fill in what was left out, or refuse it.

        Settling a settled record changes nothing.
        """
        return self

    def refit(self, table: Table[Any]) -> Self:
        """After the GM has changed something else, such as a house rule: fit within new limits."""
        return self

    def derived(self, table: Table[Any]) -> Mapping[str, object]:
        """Values worked out from the record, which `show` lays over its fields."""
        return {}

    def card(self, table: Table[Any]) -> Mapping[str, Shown]:
        """The fields and derived values that deserve better than the default layout."""
        return {}

    def seen_by(self, table: Table[Any]) -> Audience:
        """Who knows that this exists."""
        return EVERYONE

    def audience(self, table: Table[Any], field: str) -> Audience:
        """Of those, who knows this field or derived value."""
        return GM


class State(Record, frozen=True, kw_only=True):
    """A record of which a campaign has exactly one, such as its clock. All fields have defaults."""


class Sheet(Record, frozen=True, kw_only=True):
    """A record with a name."""

    name: Name
    hidden: bool = False
    """Players do not know that it exists."""
    notes: str = ""
    """The GM's own; no player ever sees them."""

    @classmethod
    def noun(cls) -> str:
        """What one is called in messages."""
        return "".join(f" {c.lower()}" if c.isupper() else c for c in cls.__name__).strip()

    @classmethod
    def unnamed(cls, raw: Mapping[str, Any]) -> str | None:
        """The name of a sheet that a file gives without one, if its other keys supply it."""
        return None

    def seen_by(self, table: Table[Any]) -> Audience:
        return GM if self.hidden else EVERYONE

    def leave(self, table: Table[Any]) -> None:
        """Before the GM removes this: take it out of whatever it is part of."""


class Character(Sheet, frozen=True, kw_only=True):
    """Someone who can act, be asked and know things. Only a player's sheet is open to players."""

    player: bool = False
    """A player's character has a link at the web table, and its sheet is open to the players."""
    revealed: bool = False
    """Players may read this sheet, though it is the GM's."""
    standing: dict[Word, str] = {}
    """Answers given once and for all, by the topic of the question."""
    formerly: tuple[Name, ...] = ()
    """Earlier names, so that what this character was told stays theirs."""

    @property
    def privy(self) -> Audience:
        """Who may read this sheet, and hear what changes on it."""
        return EVERYONE if (self.player or self.revealed) and not self.hidden else GM

    def audience(self, table: Table[Any], field: str) -> Audience:
        return self.privy


Key = tuple[str, str]
"""A record's section and name. A state's name is ""."""


def key_of(record: Record) -> Key:
    return record.section, record.name if isinstance(record, Sheet) else ""
