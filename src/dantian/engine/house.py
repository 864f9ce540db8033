"""House rules: our rulings where a game's text is silent, which a campaign can change."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, get_args

from msgspec import Struct, structs

from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.plain import plain
from dantian.engine.sheets import State

if TYPE_CHECKING:
    from dantian.engine.table import Table


class House(Struct, frozen=True):
    """Marks a field of a game's `HouseRules`.

    `says` is how a report cites it, with `{}` for the value. A flag gives `otherwise` as well,
    for when it is off. `why` is the gap in the rule text that it fills.
    """

    says: str
    why: str
    otherwise: str = ""


class HouseRules(State, frozen=True, kw_only=True):
    section: ClassVar[str] = "rules"

    def audience(self, table: Table[Any], field: str) -> Audience:
        return EVERYONE

    def cite(self, key: str) -> str:
        """The rule as it stands, in words."""
        mark, value = house_marks(type(self))[key], plain(getattr(self, key))
        if value is False:
            return mark.otherwise or f"not: {mark.says}"
        return mark.says.format(value)


@cache
def house_marks(rules: type[HouseRules]) -> dict[str, House]:
    return {
        field.name: next(mark for mark in get_args(field.type) if isinstance(mark, House))
        for field in structs.fields(rules)
    }
