"""A seat's part in play by post: the update, and the dice that readers can check."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from dantian.engine import Block
from dantian.engine.sheets import Record, key_of
from dantian.errors import Illegal, Way
from dantian.play import sealing
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.play.vote import VOTE
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.chapters import Chapter, keep
from dantian.seat.posts.choices import Fate, choices_of, choose
from dantian.seat.posts.front_page import front_page
from dantian.seat.posts.marks import Mark, mark_posted, marks_of
from dantian.seat.posts.reasons import give_reason
from dantian.seat.posts.spoilers import Spoiler, let_pass, refusal, spoilers_in
from dantian.seat.posts.update import PostView, gather
from dantian.seat.seals import sealed
from dantian.seat.seals.proof import Proof
from dantian.seat.view import View
from dantian.sheets.layout import Sight
from dantian.store.ballot import written_after

if TYPE_CHECKING:
    from dantian.seat.posts.as_pasted import AsPasted
    from dantian.seat.posts.site import Site

Parts = tuple[list[Block], list[Block | str], list[Block]]


class Posting(Struct, frozen=True):
    _chronicle: Chronicle
    _who: Who
    _narrator: Callable[[], Narrator]
    _ballot: Callable[[], View | None]

    def post(self, *, again: bool = False, sheets: bool = True) -> PostView:
        """What is new since the last post, as this seat knows it. It is not marked as posted."""
        with self._chronicle.store.reading():
            chronicle, choices = self._chronicle, choices_of(self._chronicle)
            return gather(chronicle, self._narrator(), again=again, sheets=sheets, choices=choices)

    def choose(self, wanted: Iterable[tuple[str, Fate]]) -> None:
        """Show, fold or drop entries such as "12" or "12.3", or kinds such as "scene", in this
        post and from now on."""
        self._who.require_gm("choose what is posted")
        choose(self._chronicle, wanted)

    def give_reason(self, entry: int, reason: str, *, again: bool = False) -> None:
        """Say why an entry was amended or undone, in place of any reason given so far."""
        self._who.require_gm("give a reason")
        with self._chronicle.store.writing(counted=False):
            corrected = self._chronicle.history.entry(entry)
            give_reason(self._chronicle, [corrected], reason, adding=False, again=again)

    def has_posted(self) -> bool:
        with self._chronicle.store.reading():
            return bool(marks_of(self._chronicle))

    def parts(self, update: PostView, places: Collection[str], format: str) -> Parts:
        """What fills a chapter's places: the update, the sheets, and the ballot unless its vote
        has been played."""
        ballot = self._ballot() if "ballot" in places and not self._has_voted() else None
        sight = update.sight if "sheets" in places else None
        sheets = _sheets(sight, format) if sight else []
        return update.update, sheets, ballot.blocks() if ballot else []

    def as_pasted(self, name: str) -> tuple[AsPasted, list[Spoiler]]:
        """The page that a character was imported from, as readers may have it today, and the
        secret names that are still on it."""
        from dantian.seat.posts.as_pasted import as_pasted, opened

        self._who.require_gm("see a page as it was pasted")
        with self._chronicle.store.reading():
            world = self._chronicle.world()
            world = opened(world, key := world.locate([Record.section], name))
            page = as_pasted(world, key)
            return page, spoilers_in(self._chronicle, page.text, world)

    def checked_page(self, name: str, *, sure: bool = False) -> AsPasted:
        """The same page, refused like any post if it has a secret name in it."""
        page, found = self.as_pasted(name)
        self._let_out(found, sure=sure)
        return page

    def _has_voted(self) -> bool:
        with self._chronicle.store.reading():
            written = written_after(self._chronicle.store)
            since = takewhile(lambda e: e.id > written, self._chronicle.history.newest_first())
            live = (entry for entry in since if entry.status == "live" and entry.origin > written)
            return any(report.action == VOTE for entry in live for report in entry.reports)

    def mark_posted(self, mark: Mark, chapter: Chapter | None = None) -> None:
        """The next update starts from the mark. The chapter is kept for the readers' site."""
        self._who.require_gm("mark a post")
        chronicle = self._chronicle
        with chronicle.store.writing(counted=False):
            before = len(marks_of(chronicle))
            mark_posted(chronicle, mark)
            kinds = choices_of(chronicle).kinds
            left_out = tuple(kind for kind, fate in kinds.items() if fate == "drop")
            chapter = structs.replace(chapter or Chapter(), left_out=left_out)
            post = len(marks_of(chronicle))
            keep(chronicle, post, chapter, first=post > before, again=False)

    def revise(self, chapter: Chapter) -> None:
        """Keep this chapter, or only this title, in place of the last that was posted."""
        self._who.require_gm("revise a chapter")
        with self._chronicle.store.writing(counted=False):
            keep(self._chronicle, len(marks_of(self._chronicle)), chapter, first=False, again=True)

    def spoilers(self, *content: object) -> list[Spoiler]:
        """The secret names that are still in some blocks, or in a chapter's text."""
        self._who.require_gm("look for secret names")
        with self._chronicle.store.reading():
            return spoilers_in(self._chronicle, content)

    def check_secrets(self, *content: object, sure: bool = False) -> None:
        """Refuse what has a secret name in it. If the GM is `sure`, do not ask of it again."""
        self._let_out(self.spoilers(*content), sure=sure)

    def _let_out(self, found: Sequence[Spoiler], *, sure: bool) -> None:
        if found:
            if not sure:
                raise refusal(found)
            let_pass(self._chronicle, found)

    def site(self) -> Site:
        """What has been posted, for a site of their own. It is the same from any seat."""
        from dantian.seat.posts.site import gather_site

        with self._chronicle.store.reading():
            return gather_site(self._chronicle)

    def known(self) -> str:
        """What readers knew at the last post, as a file from which their site works out odds."""
        from dantian.seat.posts.site import gather_known

        with self._chronicle.store.reading():
            return gather_known(self._chronicle)

    def seals(self) -> list[sealed.SealView]:
        with self._chronicle.store.reading():
            return sealed.seal_views(self._chronicle)

    def still_secret(self) -> list[str]:
        """The secret rolls whose dice a reveal would make known."""
        self._who.require_gm("list secret rolls")
        with self._chronicle.store.reading():
            return sealed.still_secret(self._chronicle)

    def reveal(self, *, sure: bool = False) -> Proof:
        """End the seal and give its proof. Asked again, it gives the same proof."""
        if (secret := self.still_secret()) and not sure:
            cause = "The proof shows the dice of these secret rolls, though not their purpose:"
            raise Illegal("\n  ".join([cause, *secret]) + "\n", Way("go on", "yes"), field="yes")
        sealing.reveal(self._chronicle)
        return self.proof()

    def proof(self, seal: int | None = None) -> Proof:
        """The proof of a seal that has been opened; the last, if no number is given."""
        with self._chronicle.store.reading():
            return sealed.proof(self._chronicle, seal)


def _sheets(sight: Sight, format: str) -> list[Block | str]:
    """Each player's sheet: on the GM's own page, if it has one that this format can hold."""
    written, done = list[Block | str](), set[str]()
    for sheet in sight.world.players():
        page = None
        if sheet.pasted_page and sheet.known_as not in done:
            from dantian.seat.posts.as_pasted import page_in

            page = page_in(sight, key_of(sheet), format)
        if page:
            written.append(page.text.replace("\r\n", "\n").strip("\n"))
            done.update(page.sheets)
        elif sheet.known_as not in done:
            written += front_page(sight, key_of(sheet))
    return written
