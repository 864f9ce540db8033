"""The sheet of a ley line."""

from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct, structs

from dantian import engine
from dantian.engine import GM, Audience, Count, Name, Word, knows, with_entry
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets.cultivator import Cultivator
from dantian.games.seln.sides import members
from dantian.games.seln.terms import Element


class Fouling(Struct, frozen=True):
    stealth: int
    """A result must exceed this to notice the fouling."""

    @classmethod
    def shorthand(cls, stealth: Any) -> object:
        return {"stealth": stealth}


class LeyLine(engine.Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "ley_lines"
    elements: Annotated[tuple[Element, ...], Meta(min_length=1)]
    """The Charge that it gives. No one draws on a line that holds their Bane."""
    zone: Name
    """Its strong point."""
    surfaces: tuple[Name, ...] = ()
    """Other zones where it can be drawn on."""
    difficulty: int | None = None
    """The number to meet to identify it. Left blank, the storyteller is asked."""
    reserve: Count
    """The Charge that it can give before it runs dry."""
    dry: bool = False
    """It has run dry. This follows the reserve, and is all that players learn of it."""
    fouled: Fouling | None = None
    """Fill this in, and it drains whoever draws on it, unless they are evil."""
    identified_by: tuple[Word, ...] = ()
    """The sides that have identified it."""
    fouling_known_to: tuple[Word, ...] = ()
    """The sides that know that it is fouled."""
    known_fouled: bool = False
    """Some side knows of the fouling. This follows the list of those sides."""
    occluded_for: tuple[Word, ...] = ()
    """The sides that take a Penalty to identify it, after a Disaster."""

    @property
    def places(self) -> tuple[str, ...]:
        """Where it can be drawn on."""
        return with_entry([self.zone], *self.surfaces)

    def known_by(self, who: Cultivator) -> bool:
        # A player's view holds the strong point exactly when their side has identified it.
        return (
            who.camp in self.identified_by if knows(self, "identified_by") else knows(self, "zone")
        )

    def settle(self, table: Table) -> Self:
        known = self.fouling_known_to if self.fouled else ()
        return structs.replace(
            self, dry=not self.reserve, fouling_known_to=known, known_fouled=bool(known)
        )

    def as_pattern(self, table: Table) -> Self:
        return structs.replace(self, identified_by=(), fouling_known_to=(), occluded_for=())

    def audience(self, table: Table, field: str) -> Audience:
        if field in ("elements", "zone", "surfaces", "dry"):
            return members(table, *self.identified_by)
        return members(table, *self.fouling_known_to) if field == "known_fouled" else GM
