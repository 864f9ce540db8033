"""A seat's part in play by post: the update, and the dice that readers can check."""

from collections.abc import Callable
from dataclasses import dataclass

from dantian.errors import Illegal, Way
from dantian.play import sealing
from dantian.play.chronicle import Chronicle
from dantian.play.permission import Who
from dantian.seat.log.narrator import Narrator
from dantian.seat.posts.site import Site, gather_site
from dantian.seat.posts.spoilers import Spoiler, let_pass, refusal, spoilers_in
from dantian.seat.posts.update import Mark, PostView, gather, mark_posted
from dantian.seat.seals import sealed
from dantian.seat.seals.proof import Proof


@dataclass(frozen=True)
class Posting:
    _chronicle: Chronicle
    _who: Who
    _narrator: Callable[[], Narrator]

    def post(self, *, again: bool = False, sheets: bool = True) -> PostView:
        """What is new since the last post, as this seat knows it. It is not marked as posted."""
        with self._chronicle.store.reading():
            return gather(self._chronicle, self._narrator(), again=again, sheets=sheets)

    def mark_posted(self, mark: Mark) -> None:
        self._who.require_gm("mark a post")
        mark_posted(self._chronicle, mark)

    def spoilers(self, *content: object) -> list[Spoiler]:
        """The secret names that are still in some blocks, or in a chapter's text."""
        self._who.require_gm("look for secret names")
        with self._chronicle.store.reading():
            return spoilers_in(self._chronicle, content)

    def check_secrets(self, *content: object, sure: bool = False) -> None:
        """Refuse what has a secret name in it. If the GM is `sure`, do not ask of it again."""
        if found := self.spoilers(*content):
            if not sure:
                raise refusal(found)
            let_pass(self._chronicle, found)

    def site(self) -> Site:
        """All that readers may know, for a site of their own. It is the same from any seat."""
        with self._chronicle.store.reading():
            return gather_site(self._chronicle)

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
