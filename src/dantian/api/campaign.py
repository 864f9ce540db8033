"""A campaign, for programs."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import dantian.seat as door
from dantian.api.seat import Seat, Turn
from dantian.commands.correction import read_amendment
from dantian.commands.script import split
from dantian.render.chapter import filled, places_in
from dantian.render.posts import as_posts
from dantian.render.site import site_files
from dantian.render.site.folder import write_site
from dantian.seat import Amend, Redo, Script, Seal, Undo
from dantian.seat.posts.chapters import Chapter
from dantian.seat.transfer import ExportForm, exported, importing
from dantian.sheets.importing.action import Imported

if TYPE_CHECKING:
    from dantian.seat.voting.preview import VoteView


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

    def undo(self, because: str = "") -> None:
        self._seat.request(Undo(because))

    def redo(self) -> None:
        self._seat.request(Redo())

    def amend(
        self,
        corrections: str = "",
        *,
        entry: int | None = None,
        line: int = 0,
        without: tuple[str, ...] = (),
        because: str = "",
        what_if: bool = False,
    ) -> Turn[Any]:
        """Correct an entry, or the last, with options as a command spells them."""
        entry, old = self._seat.asked_for(entry, line)
        args, options = read_amendment(self._seat.action(old.action), split(corrections))
        amend = Amend(entry, args, without, line=line, because=because, **options)
        return self._turn(self._seat.request(amend, what_if=what_if))

    def ballot(
        self, text: str | None = None, *, picks: int | None = None, format: str = "bbcode"
    ) -> list[str]:
        """Remember the next vote's options, and give them as posts. With no text they are drafted
        from what the players' characters can do."""
        voting = self._seat.voting
        return as_posts(voting.open(text or voting.draft(), picks).blocks(), format)

    def preview_vote(
        self, paste: str, *, plan: str | None = None, changes: Mapping[int, str] | None = None
    ) -> VoteView:
        """Each pick of a tally as it would be played, and each line that would not be."""
        return self._seat.voting.preview(paste, plan, changes=changes)

    def vote(
        self,
        paste: str,
        *,
        plan: str | None = None,
        changes: Mapping[int, str] | None = None,
        overrule: bool = False,
        phrase: bool = False,
        seed: int | None = None,
        what_if: bool = False,
    ) -> Turn[Any]:
        """Play a tally's winner as one turn. A tie or a write-in is a question, before any die.

        `changes` has, by the number of a line in `preview_vote`, other words for it, or "skip",
        "narrate" or "command: ...". With `overrule` the ballot's limits do not hold.
        """
        given = Script((), seed=seed)
        turn = self._seat.voting.vote(
            paste,
            plan,
            changes=changes,
            overrule=overrule,
            given=given,
            phrase=phrase,
            what_if=what_if,
        )
        return self._request(turn, what_if)

    def post(
        self,
        format: str = "bbcode",
        *,
        draft: bool = False,
        sheets: bool = True,
        full: bool = False,
        into: str | None = None,
        title: str = "",
        yes: bool = False,
    ) -> list[str]:
        """Everything since the last post, as the players know it, in parts that fit the format;
        or in one part, set `into` the text of a chapter.

        Unless it is a `draft`, it is marked as posted, and the site gives it this `title`. If a
        secret name is left in it, it is refused unless you say `yes`.
        """
        seat = self._seat.looking_as()
        update = seat.posting.post(sheets=sheets)
        if into is None:
            seat.posting.check_secrets(update.blocks(), title, sure=yes)
            posts = as_posts(update.blocks(), format, full=full)
        else:
            parts = seat.posting.parts(update, places_in(into), format)
            seat.posting.check_secrets(into, title, parts, sure=yes)
            posts = [filled(into, format, *parts, full=full)]
        if not draft:
            seat.posting.mark_posted(update.mark, Chapter(into or "", format, title))
        return posts

    def as_pasted(self, name: str, *, yes: bool = False) -> str:
        """The page that a character was imported from, with today's values and no secrets.

        If a secret name is left in it, it is refused unless you say `yes`.
        """
        return self._seat.posting.checked_page(name, sure=yes).text

    def publish(self, folder: str | Path, *, yes: bool = False) -> None:
        """Write the readers' site into a folder."""
        self._seat.posting.check_secrets(site := self._seat.posting.site(), sure=yes)
        write_site(Path(folder), site_files(site))

    def seal(self, phrase: str | None = None) -> Turn[Any]:
        """Seal the dice; or, with a phrase, enter what the players chose."""
        return self._turn(self._seat.request(Seal(phrase)))

    def reveal(self, *, sure: bool = False) -> str:
        """End the seal and give its proof. Unless `sure`, secret rolls are a reason to refuse."""
        return str(self._seat.posting.reveal(sure=sure))
