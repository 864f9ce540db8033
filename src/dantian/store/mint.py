"""Where new ids come from. None is ever given twice, since undo does not turn the counts back.

What is secret is counted apart from what is not, so that an id says nothing of what went before.
"""

import os
import re
from collections.abc import Callable

from dantian.engine.audience import EVERYONE, READERS, Audience
from dantian.engine.world import Rows
from dantian.store.file import Store
from dantian.store.suspended import WAITING


class Mint:
    def __init__(self, count_of: Callable[[str], int] = lambda key: 0) -> None:
        self._count_of = count_of
        self._counts: dict[str, int] = {}

    @staticmethod
    def past(rows: Rows) -> "Mint":
        """A mint that has given the ids in these rows."""
        mint = Mint()
        for id, row in rows.items():
            lead, number = re.findall(r"(.*?)(\d*)$", row.name if row.section == WAITING else id)[0]
            key = f"questions {lead}".strip() if row.section == WAITING else "sheets"
            if number and (row.section == WAITING or lead == "id:"):
                mint._counts[key] = max(mint._counts.get(key, 0), int(number))
        return mint

    def _next(self, key: str) -> int:
        self._counts[key] = self._counts.get(key, self._count_of(key)) + 1
        return self._counts[key]

    def sheet(self, *, public: bool) -> str:
        return f"id:{self._next('sheets')}" if public else f"id:x{os.urandom(6).hex()}"

    def question(self, players: Audience) -> str:
        """The id of a question that these players know of."""
        if players == EVERYONE or READERS in players:
            return str(self._next("questions"))
        lead = f"p{'-'.join(sorted(id[3:] for id in players))}." if players else "g"
        return f"{lead}{self._next(f'questions {lead}')}"

    def save(self, store: Store) -> None:
        for key, count in self._counts.items():
            store[key] = max(count, store[key])


def scratch_mint() -> Mint:
    """For what will never be saved. Its ids are past any that a campaign has given."""
    return Mint(lambda key: 10**9 * (key == "sheets"))
