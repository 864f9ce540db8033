"""What created matter leaves behind."""

from typing import Annotated, ClassVar

from dantian.engine import EVERYONE, GM, Audience, Name, Ref, Sheet
from dantian.games.elemental.rules import Table


class Lasting(Sheet, frozen=True, kw_only=True):
    """What created matter did to real things. It stays when the matter has gone."""

    section: ClassVar[str] = "effects"
    cause: Annotated[str, Ref("matter", loose=True)] | None = None
    """The created matter that did it. Players do not see this."""
    place: Name | None = None
    """The encounter in which it happened."""

    @classmethod
    def noun(cls) -> str:
        return "effect"

    def audience(self, table: Table, field: str) -> Audience:
        return GM if field == "cause" else EVERYONE
