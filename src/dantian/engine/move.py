"""A rule of the GM's own, as data. Every game's campaign can hold these."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.schema.marks import Name, Ref, Word
from dantian.engine.sheets import Sheet


class Outcome(Struct, frozen=True, kw_only=True):
    on: str = ""
    """The totals that give it, such as "7-9", "10+" or "6 or less"; or "otherwise"."""
    name: str = ""
    """What it is called, such as "weak hit"."""
    say: str = ""
    """What happens, for readers."""
    do: tuple[str, ...] = ()
    """What it changes, as `set` would: "supply += 3", "target.health -= 1d6", "inventory += Rope"
    or "effects += Shaken: -1 for this scene"."""
    then: Annotated[Name, Ref("moves")] | None = None
    """A move or a table that follows."""

    @property
    def called(self) -> str:
        return self.name or self.say or self.on


class Move(Sheet, frozen=True, kw_only=True):
    """A roll with outcomes. One that needs no character is a table."""

    section: ClassVar[str] = "moves"

    roll: str = ""
    """In the dice language. @{wits} is the actor's, @{target.armour} the target's, and @{stat} a
    blank. With "vs", outcomes go by the margin. A table's follows from its rows."""
    beats: Annotated[tuple[str, ...], Meta(max_length=5)] = ()
    """Rolls to beat, such as two of "1d10". Outcomes then go by how many the total beats."""
    blanks: dict[Word, tuple[str, ...]] = {}
    """What is chosen each time, with the choices. One with none takes a number from the GM."""
    when: str = ""
    """What must hold, such as "supply at least 1" or "at night"."""
    cost: tuple[str, ...] = ()
    """What it takes first, such as "supply -= 1". Whoever cannot pay cannot play it."""
    outcomes: Annotated[tuple[Outcome, ...], Meta(max_length=10_000)] = ()
    open: bool | None = None
    """Players may read and play it. By default a move is open, and a table is yours alone."""

    def audience(self, table: Any, field: str) -> Audience:
        return EVERYONE if self.open or field == "open" else GM


class Played(Struct, frozen=True):
    total: int
    outcome: str
    leads_to: str | None = None
    """The last outcome, if other moves followed."""
