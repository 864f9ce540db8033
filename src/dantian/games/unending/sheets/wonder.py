"""A natural wonder."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from dantian.engine import (
    EVERYONE,
    Audience,
    Count,
    Gauge,
    Sheet,
    Shown,
    Word,
)
from dantian.engine.schema.marks import ONE_WORD_EACH
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.wording import WONDER

_LEFT = "Left this week"


class Wonder(Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "wonders"
    wording: ClassVar = WONDER

    aspects: Annotated[tuple[Word, ...], Meta(min_length=1), ONE_WORD_EACH]
    """The kinds of anam that can be cycled there."""
    rating: Count
    """The most anam that it gives in a week."""
    drawn: Count = 0
    """Anam taken from it this week."""
    strains: Count = 0
    """How often it was drawn on when empty. The GM may turn these into lost rating."""

    @property
    def left(self) -> int:
        return max(self.rating - self.drawn, 0)

    def derived(self, table: Table) -> dict[str, object]:
        return {"left": self.left}

    def card(self, table: Table) -> dict[str, Shown]:
        return {
            "left": Gauge(_LEFT, self.left, self.rating),
            "rating": None,
            "drawn": None,
        }

    @classmethod
    def read_card(cls, label: str, text: str, within: str = "") -> Mapping[str, Any] | None:
        gauge = label == _LEFT and re.fullmatch(r"(\d{1,9}) of (\d{1,9})", text)
        return {"rating": gauge[2], "drawn": int(gauge[2]) - int(gauge[1])} if gauge else None

    def audience(self, table: Table, field: str) -> Audience:
        return EVERYONE
