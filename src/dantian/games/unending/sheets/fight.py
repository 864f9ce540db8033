"""The fight that is running, if one is, and what is left of earlier ones."""

from typing import Annotated, ClassVar, Literal, Self

from msgspec import Struct, structs

from dantian.engine import EVERYONE, GM, Audience, Count, Ref, Sheet, State
from dantian.errors import Invalid
from dantian.games.unending.rules import Table
from dantian.games.unending.terms import Track

ArtistName = Annotated[str, Ref("artists")]
Exit = Literal["beaten", "yielded", "left"]


class Bout(Struct, frozen=True, kw_only=True):
    """What stands between two who have faced each other."""

    pair: tuple[ArtistName, ArtistName]
    tempo: ArtistName
    """Which of the pair picks first."""
    tallies: tuple[Count, Count] = (0, 0)
    """What each of the pair has scored toward the other's next box."""
    last: Literal["won", "tied"] | None = None
    """How their last clash ended: won by whoever holds the tempo, or tied."""

    def facing(self, name: str) -> "Bout":
        """The same bout, with this fighter named first."""
        if name == self.pair[0]:
            return self
        return structs.replace(self, pair=self.pair[::-1], tallies=self.tallies[::-1])

    def won(self, tempo: str, side: int, tally: int, *, tied: bool) -> "Bout":
        """With the tempo here, and one side's tally at this."""
        tallies = (self.tallies[0], tally) if side else (tally, self.tallies[1])
        return Bout(pair=self.pair, tempo=tempo, tallies=tallies, last="tied" if tied else "won")

    def is_between(self, first: str, second: str) -> bool:
        return self.pair in ((first, second), (second, first))


class Ending(Struct, frozen=True, kw_only=True):
    """How a fight ended."""

    winners: tuple[ArtistName, ...]
    """Those left standing on the winning side."""
    out: dict[ArtistName, Exit]
    """Those who went out of it, and how."""
    week: Count


class Fight(State, frozen=True, kw_only=True):
    section: ClassVar[str] = "fight"

    first: tuple[ArtistName, ...] = ()
    """The fighters of one side."""
    second: tuple[ArtistName, ...] = ()
    """The fighters of the other side."""
    rounds: Count = 0
    """The clashes played so far."""
    whole_rounds: Count = 0
    """The rounds that have ended. One ends when everyone has clashed."""
    clashed: tuple[ArtistName, ...] = ()
    """Those who have clashed in this round."""
    bouts: tuple[Bout, ...] = ()
    """The tempo and tallies of each pair who have met."""
    boxes_taken: dict[ArtistName, Count] = {}
    """The boxes that onlookers have seen each fighter take."""
    tracks_struck: dict[ArtistName, tuple[Track, ...]] = {}
    """The track of each of those boxes."""
    pills_taken: dict[ArtistName, Count] = {}
    """The pills that each player's character has taken since their last clash."""
    out: dict[ArtistName, Exit] = {}
    """Those who have gone out of this fight, and how."""
    beaten_by: dict[ArtistName, ArtistName] = {}
    """Each loser whose victor may name a consequence, until the loser's next fight."""
    unsettled: tuple[Bout, ...] = ()
    """Tallies from earlier fights, if the house rule keeps them."""
    last: Ending | None = None
    """The latest fight that the players saw won."""

    @property
    def fighters(self) -> tuple[str, ...]:
        return self.first + self.second

    @property
    def running(self) -> bool:
        return bool(self.first and self.second)

    @property
    def round(self) -> int:
        """The number of the round that is being played. Between two, each clash is one."""
        return (self.rounds if len(self.fighters) + len(self.out) == 2 else self.whole_rounds) + 1

    @property
    def awaited(self) -> list[str]:
        """Those who have yet to clash in this round."""
        return [name for name in self.fighters if name not in self.clashed]

    def foes(self, name: str) -> tuple[str, ...]:
        return self.second if name in self.first else self.first

    def without(self, name: str) -> Self:
        return structs.replace(
            self,
            first=tuple(other for other in self.first if other != name),
            second=tuple(other for other in self.second if other != name),
            clashed=tuple(other for other in self.clashed if other != name),
            bouts=tuple(bout for bout in self.bouts if name not in bout.pair),
            boxes_taken={other: n for other, n in self.boxes_taken.items() if other != name},
            tracks_struck={other: t for other, t in self.tracks_struck.items() if other != name},
            pills_taken={other: n for other, n in self.pills_taken.items() if other != name},
        )

    def unmindful_of(self, name: str) -> Self:
        in_it = self.running and name in (*self.fighters, *self.out)
        return self if in_it else self.forgetting(name)

    def forgetting(self, name: str) -> Self:
        """With no trace of someone whose sheet is removed."""
        last = self.last and name not in (*self.last.winners, *self.last.out)
        return structs.replace(
            self.without(name),
            out={other: how for other, how in self.out.items() if other != name},
            beaten_by={a: b for a, b in self.beaten_by.items() if name not in (a, b)},
            unsettled=tuple(bout for bout in self.unsettled if name not in bout.pair),
            last=self.last if last else None,
        )

    def after(self, other: "Fight") -> Self:
        """This fight, with all that outlasts the other."""
        return structs.replace(
            self, beaten_by=other.beaten_by, unsettled=other.unsettled, last=other.last
        )

    def settle(self, table: Table) -> Self:
        if len(set(self.fighters)) < len(self.fighters):
            raise Invalid("A fighter is named twice. Each stands once, on one side.")
        for bout in (*self.bouts, *self.unsettled):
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
        out = {name: how for name, how in self.out.items() if name not in self.fighters}
        return structs.replace(self, bouts=tuple(facing), out=out)

    def audience(self, table: Table, field: str) -> Audience:
        named = {
            "beaten_by": [*self.beaten_by, *self.beaten_by.values()],
            "unsettled": [name for bout in self.unsettled for name in bout.pair],
            "last": [*self.last.winners, *self.last.out] if self.last else [],
        }
        sheets = (table.read(("artists", name)) for name in named.get(field, self.fighters))
        return GM if any(isinstance(s, Sheet) and s.hidden for s in sheets) else EVERYONE
