"""House rules: our rulings where a game's text is silent, which a campaign can change."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar, get_args

from msgspec import Struct, structs

from dantian.engine.audience import EVERYONE, Audience
from dantian.engine.schema.docs import field_docs
from dantian.engine.schema.fields import edited
from dantian.engine.schema.plain import plain
from dantian.engine.sheets import State
from dantian.errors import Field, Refused

Cited = object
"""A house rule, as `Rules.rounding` or "rounding", or several. Whatever is false cites nothing."""


class House(Struct, frozen=True):
    """A house rule's words, in their long form.

    `says` is how a report cites it, with `{}` for the value. A flag gives `otherwise` as well,
    for when it is off. `why` is the gap in the rule text that it fills.
    """

    says: str
    why: str
    otherwise: str = ""


class HouseRules(State, frozen=True, kw_only=True):
    """Each field is annotated with the words that cite it, and a flag also with the words for when
    it is off. Its docstring is the gap in the rule text that it fills."""

    section: ClassVar[str] = "rules"

    def audience(self, table: Any, field: str) -> Audience:
        return EVERYONE

    def cite(self, key: str) -> str:
        """The rule as it stands, in words."""
        mark, value = _marks(type(self))[key], plain(getattr(self, key))
        if value is False:
            return mark.otherwise or f"not: {mark.says}"
        return mark.says.format(value)

    @classmethod
    def why(cls, key: str) -> str:
        return _marks(cls)[key].why or field_docs(cls)[key]

    def overridden(self, assignments: tuple[str, ...]) -> HouseRules:
        """These rules with some, each given as KEY=VALUE, changed for one action."""
        try:
            changed: HouseRules = edited(self, assignments) if assignments else self
        except Refused as error:
            raise error.within(Field("rule")) from None
        return changed


def field_name(field: object) -> str:
    """The name of a field that is given as `Artist.money` or as "money"."""
    return field if isinstance(field, str) else str(getattr(field, "__name__"))  # noqa: B009


def cited_keys(house: Cited) -> list[str]:
    if isinstance(house, Iterable) and not isinstance(house, str):
        return list(dict.fromkeys(key for each in house for key in cited_keys(each)))
    return [field_name(house)] if house else []


@cache
def _marks(rules: type[HouseRules]) -> dict[str, House]:
    marks = {}
    for field in structs.fields(rules):
        notes = get_args(field.type)[1:]
        says, otherwise, *_ = [*(note for note in notes if isinstance(note, str)), "", ""]
        long = (note for note in notes if isinstance(note, House))
        marks[field.name] = next(long, House(says, "", otherwise))
    return marks
