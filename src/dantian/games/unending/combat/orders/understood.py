"""A tactic as it was read, and how that is told."""

from __future__ import annotations

from msgspec import Struct

from dantian.engine import EVERYONE, GM, Line
from dantian.games.unending.combat.moment import Answering, Facing
from dantian.games.unending.combat.tactic import Tactic
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Technique
from dantian.names import capitalised, listed


class Understood(Struct, frozen=True):
    tactic: Tactic
    remarks: tuple[str, ...] = ()
    """Reasons and chatter, which were not taken as orders."""
    overruled: tuple[str, ...] = ()
    """Why each order that can never apply cannot."""

    @property
    def account(self) -> str:
        """The tactic from its value, and whatever was passed over."""
        return "; ".join([str(self.tactic), *self._caveats])

    @property
    def notices(self) -> list[str]:
        """What is overruled or was passed over, as sentences."""
        return [f"{capitalised(each)}." for each in self._caveats]

    @property
    def _caveats(self) -> list[str]:
        if not self.remarks:
            return [*self.overruled]
        passed = listed(f'"{remark[:60]}"' for remark in self.remarks)
        return [*self.overruled, f"not taken as orders: {passed}"]

    def tell(self, table: Table, name: str) -> None:
        """Readers hear their own character's orders, unless those name something hidden."""
        if not table.narrating:
            return
        tests, artist = self.tactic.tests, table.get(Artist, name)
        named = [table.maybe(Technique, t.pick) for t in tests if isinstance(t, Answering)]
        others = [table.maybe(Artist, t.name) for t in tests if isinstance(t, Facing)]
        hidden = any(sheet and sheet.hidden for sheet in (artist, *named, *others))
        to = EVERYONE if artist.player and not hidden else GM
        table.show(Line(f"{name}'s orders: {self.tactic}.", echo=True, to=to))
        for notice in self.notices:
            table.book(notice, to=GM)
