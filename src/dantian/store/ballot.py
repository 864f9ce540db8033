"""The next vote's options. They are a row that no entry touches, so undo leaves them alone."""

from typing import Final

from msgspec import Struct, json

from dantian.engine.world import Row, Rows
from dantian.store.file import Store
from dantian.store.steps import Play

BALLOT: Final = "ballot"


class Option(Struct, frozen=True, kw_only=True, omit_defaults=True):
    label: str
    steps: tuple[Play, ...] = ()
    """What it plays. Sheets are ids."""
    picks: int = 1
    """How many of a plan's picks it takes."""
    repeats: int | None = None
    """The most times that one plan may take it."""
    under: int | None = None
    """The place on the ballot of the option that this is a kind of."""
    blind: bool = False
    """Readers are not told its prospects."""
    posted: str = ""
    """Its label as readers were given it."""


class Ballot(Struct, frozen=True, kw_only=True, omit_defaults=True):
    options: tuple[Option, ...]
    picks: int | None = None
    """The most that a plan may pick."""
    preface: str = ""
    names: dict[str, str] = {}
    """The id behind each sheet's name in its text."""
    typed: str = ""
    """For the GM alone: the whole of it as it was written, to start the next from."""

    def is_heading(self, place: int) -> bool:
        """Whether an option only gathers others."""
        return not self.options[place].steps and any(o.under == place for o in self.options)

    def row(self) -> Row:
        return Row(BALLOT, "", json.encode(self).decode())


def ballot_in(rows: Rows) -> Ballot | None:
    return json.decode(rows[BALLOT].body, type=Ballot) if BALLOT in rows else None


def remember(store: Store, ballot: Ballot) -> None:
    # Position 0 is one that no redo can claim.
    row = BALLOT, BALLOT, ballot.row().body, store["revision"]
    store.db.execute("INSERT OR REPLACE INTO records VALUES (0, ?, ?, '', ?, ?)", row)
