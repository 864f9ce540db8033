"""Where new ids come from. None is ever given twice, since undo does not turn the counts back.

What is secret is counted apart from what is not, so that an id says nothing of what went before.
A secret sheet's id is a hash under a key of the campaign's own, and so says nothing at all.
"""

import os
import re
from collections.abc import Callable
from typing import Any

from dantian.engine.audience import EVERYONE, READERS, Audience
from dantian.engine.sheets import Key, Sheet, key_of
from dantian.engine.table import Table
from dantian.engine.world import WAITING, Rows
from dantian.store.file import Store


class IdMaker:
    def __init__(self, saved: Callable[[str], Any] = lambda key: 0) -> None:
        self._saved = saved
        self._salt: bytes = saved("salt") or os.urandom(16)
        self._counts: dict[str, int] = {}

    @staticmethod
    def past(rows: Rows) -> "IdMaker":
        """An IdMaker that starts after the ids in these rows."""
        maker = IdMaker()
        for id, row in rows.items():
            lead, number = re.findall(r"(.*?)(\d*)$", row.name if row.section == WAITING else id)[0]
            key = f"questions {lead}".strip() if row.section == WAITING else "sheets"
            if number and (row.section == WAITING or lead == "id:"):
                maker._counts[key] = max(maker._counts.get(key, 0), int(number))
        return maker

    def _next(self, key: str) -> int:
        self._counts[key] = self._counts.get(key, self._saved(key)) + 1
        return self._counts[key]

    def sheet(self, *, public: bool, key: Key = ("", "")) -> str:
        if public:
            return f"id:{self._next('sheets')}"
        from hashlib import blake2s

        def hashed(*parts: object) -> str:
            return blake2s(repr(parts).encode(), key=self._salt, digest_size=6).hexdigest()

        return f"id:x{hashed(key, self._next(f'sheets {hashed(key)}'))}"

    def for_sheet(self, sheet: Sheet, table: Table[Any]) -> str:
        return self.sheet(
            public=sheet.seen_by(table) == EVERYONE and not sheet.unmet, key=key_of(sheet)
        )

    def question(self, players: Audience) -> str:
        """The id of a question that these players know of."""
        if players == EVERYONE or READERS in players:
            return str(self._next("questions"))
        lead = f"p{'-'.join(sorted(id[3:] for id in players))}." if players else "g"
        return f"{lead}{self._next(f'questions {lead}')}"

    def save(self, store: Store) -> None:
        store["salt"] = self._salt
        for key, count in self._counts.items():
            store[key] = max(count, store[key])


def scratch_ids() -> IdMaker:
    """For what will never be saved. Its ids are past any that a campaign has given."""
    return IdMaker(lambda key: 10**9 if key == "sheets" else 0)
