"""The campaigns that one table serves, and which of them each link belongs to."""

import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from dantian.errors import Refused, StorageFault
from dantian.seat.campaign import Campaign
from dantian.store.file import Store
from dantian.store.links import Links, LinkSet


class Folder:
    """A file that was copied by hand has its original's links, perhaps with some that have since
    been revoked. They count only in the original, and the copy gets its own when it is opened."""

    def __init__(self, paths: Callable[[], list[Path]]) -> None:
        self.paths = paths
        self.lock = threading.RLock()
        """Held while files are added, or links move between them."""

    def holder(self, token: str) -> Path | None:
        """The campaign in which a token is a link. None is migrated in order to find out."""
        with self.lock:
            originals, _, fault = self._survey()
        path = next((path for path, links in originals.items() if links.holds(token)), None)
        if path is None and fault:
            raise fault
        return path

    def open(self, path: Path) -> Campaign:
        """Open a campaign in order to hand out its links."""
        with self.lock:
            if path in self._survey()[1]:
                with closing((store := Store.open(path)).db), store.writing():
                    Links(store).start_afresh()
                    store.forget_identity()
            return Campaign.open(path)

    def restore(self, backup: Campaign, path: Path) -> None:
        """Save a backup as `path`. If its campaign is here, that one's present links move to it."""
        with self.lock:
            assert backup.path
            old, originals = _links_in(backup.path), self._survey()[0]
            source = next((p for p, links in originals.items() if links.is_version_of(old)), None)
            seats = [link.seat for link in backup.links()]
            backup.backup(path)
            if source is None:
                return
            giver, taker = Store.open(source), Store.open(path)
            with closing(giver.db), closing(taker.db), giver.writing(), taker.writing():
                Links(giver).hand_over(Links(taker), seats)

    def revoke_all(self) -> None:
        with self.lock:
            originals, copies, _ = self._survey()
            for path in (*originals, *copies):
                with closing((store := Store.open(path)).db), store.writing():
                    Links(store).revoke_all()

    def _survey(self) -> tuple[dict[Path, LinkSet], list[Path], StorageFault | None]:
        """The originals, the copies, and the fault if no file at all could be read."""
        found, fault = {}, None
        for path in self.paths():
            try:
                found[path] = _links_in(path)
            except (Refused, StorageFault):
                # Whoever asked has shown no link yet, so is not told the file's name.
                fault = StorageFault("The campaign file cannot be read just now.")
        originals: dict[Path, LinkSet] = {}
        for path in sorted(found, key=lambda path: found[path].seniority, reverse=True):
            if not any(map(found[path].is_version_of, originals.values())):
                originals[path] = found[path]
        return originals, [p for p in found if p not in originals], None if found else fault


def _links_in(path: Path) -> LinkSet:
    with closing((store := Store.open(path)).db), store.reading():
        return Links(store).as_set()
