"""A campaign, for programs."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Self

import dantian.seat as door
from dantian.api.seat import Seat, Turn
from dantian.commands.correction import read_amendment
from dantian.commands.script import split
from dantian.render.posts import as_posts
from dantian.seat import Amend, Redo, Seal, Undo
from dantian.seat.transfer import ExportForm, exported, importing
from dantian.sheets.importing import Imported


class Campaign(Seat):
    """An open campaign, from the GM's seat."""

    def __init__(self, opened: door.Campaign) -> None:
        super().__init__(opened.seat())
        self._campaign = opened

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a campaign file, or a sheets file as a scratch campaign in memory."""
        return cls(door.Campaign.open(Path(path)))

    @classmethod
    def create(
        cls, path: str | Path | None, sheets: str | bytes, *, game: str | None = None
    ) -> Self:
        """Make a campaign from the contents of a sheets file, a roster or a pasted sheet; in
        memory if there is no path."""
        return cls(door.Campaign.create(None if path is None else Path(path), sheets, game=game))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._campaign.__exit__()

    def seat(self, character: str) -> Seat:
        """The seat of a character's player, who knows what they know and acts for them alone."""
        return Seat(self._campaign.seat(character))

    def reader(self) -> Seat:
        """The seat of a reader, who knows what all the players know, and cannot act."""
        return Seat(self._campaign.reader())

    def import_sheets(
        self,
        sheets: str | bytes,
        *,
        update: bool = False,
        kind: str | None = None,
        what_if: bool = False,
    ) -> Turn[Imported]:
        """Add the contents of a sheets file, a roster or a pasted sheet. The result tells how
        each column or line was read."""
        request = importing(sheets, update=update, kind=kind)
        return self._turn(self._seat.request(request, what_if=what_if))

    def export_file(self, format: ExportForm = "toml") -> bytes:
        """The whole present state as the contents of a TOML, CSV or xlsx file."""
        return exported(self._seat, format).data

    def undo(self) -> None:
        self._seat.request(Undo())

    def redo(self) -> None:
        self._seat.request(Redo())

    def amend(
        self,
        corrections: str = "",
        *,
        entry: int | None = None,
        line: int = 0,
        without: tuple[str, ...] = (),
        what_if: bool = False,
    ) -> Turn[Any]:
        """Correct an entry, or the last, with options as a command spells them."""
        entry, old = self._seat.asked_for(entry, line)
        args, options = read_amendment(self._seat.action(old.action), split(corrections))
        amend = Amend(entry, args, without, line=line, **options)
        return self._turn(self._seat.request(amend, what_if=what_if))

    def post(
        self, format: str = "bbcode", *, draft: bool = False, sheets: bool = True
    ) -> list[str]:
        """Everything since the last post, as the players know it, in parts that fit the format.

        Unless it is a `draft`, it is marked as posted.
        """
        posting = self._seat.looking_as().posting
        posts = as_posts((update := posting.post(sheets=sheets)).blocks(), format)
        if not draft:
            posting.mark_posted(update.mark)
        return posts

    def seal(self, phrase: str | None = None) -> Turn[Any]:
        """Seal the dice; or, with a phrase, enter what the players chose."""
        return self._turn(self._seat.request(Seal(phrase)))

    def reveal(self, *, sure: bool = False) -> str:
        """End the seal and give its proof. Unless `sure`, secret rolls are a reason to refuse."""
        return str(self._seat.posting.reveal(sure=sure))
