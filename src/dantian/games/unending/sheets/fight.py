"""The fight that is running, if one is."""

from typing import Annotated, ClassVar, Self

from msgspec import Struct, structs

from dantian.engine import EVERYONE, GM, Audience, Count, Ref, Sheet, State
from dantian.errors import Invalid
from dantian.games.unending.rules import Table

ArtistName = Annotated[str, Ref("artists")]


class Bout(Struct, frozen=True, kw_only=True):
    """What stands between two who have faced each other."""

    pair: tuple[ArtistName, ArtistName]
    tempo: ArtistName
    """Which of the pair picks first."""
    tallies: tuple[Count, Count] = (0, 0)
    """What each of the pair has scored toward the other's next box."""

    def facing(self, name: str) -> "Bout":
        """The same bout, with this fighter named first."""
        if name == self.pair[0]:
            return self
        return Bout(pair=self.pair[::-1], tempo=self.tempo, tallies=self.tallies[::-1])


class Fight(State, frozen=True, kw_only=True):
    section: ClassVar[str] = "fight"

    first: tuple[ArtistName, ...] = ()
    """The fighters of one side."""
    second: tuple[ArtistName, ...] = ()
    """The fighters of the other side."""
    rounds: Count = 0
    """The clashes played so far."""
    bouts: tuple[Bout, ...] = ()
    """The tempo and tallies of each pair who have met."""
    boxes_taken: dict[ArtistName, Count] = {}
    """The boxes that onlookers have seen each fighter take."""
    beaten_by: dict[ArtistName, ArtistName] = {}
    """Each loser whose victor has yet to name a consequence. It outlasts the fight."""

    @property
    def fighters(self) -> tuple[str, ...]:
        return self.first + self.second

    @property
    def running(self) -> bool:
        return bool(self.first and self.second)

    def foes(self, name: str) -> tuple[str, ...]:
        return self.second if name in self.first else self.first

    def without(self, name: str) -> Self:
        return structs.replace(
            self,
            first=tuple(other for other in self.first if other != name),
            second=tuple(other for other in self.second if other != name),
            bouts=tuple(bout for bout in self.bouts if name not in bout.pair),
            boxes_taken={other: n for other, n in self.boxes_taken.items() if other != name},
        )

    def settle(self, table: Table) -> Self:
        if len(set(self.fighters)) < len(self.fighters):
            raise Invalid("A fighter is named twice. Each stands once, on one side.")
        for bout in self.bouts:
            if bout.tempo not in bout.pair:
                raise Invalid(f"The tempo of a bout is with one of its pair, not {bout.tempo}.")
        if len({frozenset(bout.pair) for bout in self.bouts}) < len(self.bouts):
            raise Invalid("A pair has two bouts. Give each pair one.")
        # An edit of the sides ends the bouts of those who no longer face each other.
        facing = (
            b
            for b in self.bouts
            if b.pair[0] in self.fighters and b.pair[1] in self.foes(b.pair[0])
        )
        return structs.replace(self, bouts=tuple(facing))

    def audience(self, table: Table, field: str) -> Audience:
        names = (
            [*self.beaten_by, *self.beaten_by.values()] if field == "beaten_by" else self.fighters
        )
        sheets = (table.read(("artists", name)) for name in names)
        return GM if any(isinstance(s, Sheet) and s.hidden for s in sheets) else EVERYONE
