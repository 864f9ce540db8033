"""The next vote's options. They are a row that no entry touches, so undo leaves them alone."""

from __future__ import annotations

import re
from typing import Final

from msgspec import Struct, json

from dantian.engine.world import Row, Rows
from dantian.store.file import Store
from dantian.store.steps import Play

BALLOT: Final = "ballot"
BLANK: Final = re.compile(r"_{3,}(\d?)")
"""What a voter fills in. In an option's steps each has the number of its place in the label."""


class Fill(Struct, frozen=True, omit_defaults=True):
    """What is put in a blank."""

    words: str = ""
    value: str = ""
    """As a step takes it; "" until the words are known to fit."""
    legal: tuple[Fill, ...] | None = None
    """What could be put there, if that can be listed."""
    argument: str = ""
    """If it is for no blank, the further argument that the rules ask for once those are filled."""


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
    task: str = ""
    """Options with the same task compete."""
    text: str = ""
    """Its description."""
    before: str = ""
    """The GM's paragraph above it."""
    legal: tuple[tuple[Fill, ...] | None, ...] = ()
    """In a vote that is being played, what each blank could hold when the vote closed."""

    @property
    def blanks(self) -> int:
        return len(BLANK.findall(self.label))


class Ballot(Struct, frozen=True, kw_only=True, omit_defaults=True):
    options: tuple[Option, ...]
    picks: int | None = None
    """The most that a plan may pick."""
    preface: str = ""
    closing: str = ""
    names: dict[str, str] = {}
    """The id behind each sheet's name in its text."""
    typed: str = ""
    """For the GM alone: the whole of it as it was written, to start the next from."""

    def is_heading(self, place: int | None) -> bool:
        """Whether an option only gathers others."""
        if place is None or self.options[place].steps:
            return False
        return any(option.under == place for option in self.options)

    def lineage(self, place: int | None) -> list[int]:
        """An option, and then each that it is a kind of."""
        return [] if place is None else [place, *self.lineage(self.options[place].under)]

    def row(self) -> Row:
        return Row(BALLOT, "", json.encode(self).decode())


def ballot_in(rows: Rows) -> Ballot | None:
    return json.decode(rows[BALLOT].body, type=Ballot) if BALLOT in rows else None


def remember(store: Store, ballot: Ballot) -> None:
    # Position 0 is one that no redo can claim.
    row = BALLOT, BALLOT, ballot.row().body, store["revision"]
    store.db.execute("INSERT OR REPLACE INTO records VALUES (0, ?, ?, '', ?, ?)", row)
    store["ballot after"] = store.one("SELECT max(id) FROM log") or 0


def written_after(store: Store) -> int:
    """The last entry that had been logged when the ballot was written."""
    return int(store["ballot after"])
