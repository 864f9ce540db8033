"""What a GM can keep on any sheet of any game, besides what its rules know."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from dantian.engine.schema.marks import Count, Name, Positive, Word
from dantian.errors import Invalid
from dantian.names import capitalised


class Counter(Struct, frozen=True, kw_only=True):
    value: Annotated[int, Meta(ge=-(10**9))] = 0
    max: Count | None = None
    refills: Word | None = None
    """When it goes back to its maximum, such as "week"."""

    @staticmethod
    def shorthand(raw: Any) -> dict[str, Any]:
        value, of, most = str(raw).partition("/")
        return {"value": value} | ({"max": most} if of else {})

    def __str__(self) -> str:
        most = "" if self.max is None else f"/{self.max}"
        return f"{self.value}{most}" + (f" (refills each {self.refills})" if self.refills else "")


class Thing(Struct, frozen=True, kw_only=True):
    """Something carried that has no rule."""

    name: Name
    count: Count = 1
    note: str = ""

    @staticmethod
    def shorthand(raw: Any) -> dict[str, Any]:
        return {"name": raw}

    def __str__(self) -> str:
        count = f" x{self.count}" if self.count != 1 else ""
        return f"{self.name}{count}" + (f" ({self.note})" if self.note else "")


class Ongoing(Struct, frozen=True, kw_only=True):
    """Effects that hold for now: on someone, as a pill's do, or on the scene, as fog's do."""

    name: Name
    effects: tuple[str, ...] = ()
    """Each in the game's effect language. A duration in it is what is left."""
    lasts: str = ""
    """What is left of it as a whole, such as "2 weeks". Without it, until it is ended."""

    @staticmethod
    def shorthand(raw: Any) -> dict[str, Any]:
        if not isinstance(raw, str):
            raise Invalid('Write it as "NAME: EFFECT".')
        name, _, effects = raw.partition(":")
        return {"name": name, "effects": [each for each in effects.split(";") if each.strip()]}

    def __str__(self) -> str:
        # An effect is saved as "WORDS => RULE", where there are both.
        effects = dict.fromkeys(text.rpartition(" => ")[0] or text for text in self.effects)
        told = "; ".join(filter(None, (*effects, self.lasts and f"for {self.lasts}")))
        return f"{self.name} ({told})" if told else self.name

    def ending(self, where: str = "") -> str:
        return f"{capitalised(self.name)}{where} ends."


class Spent(Struct, frozen=True, kw_only=True):
    """The uses of a limited effect that have gone, until its period ends."""

    name: Name
    per: Word
    used: Positive = 1

    def __str__(self) -> str:
        return f"{self.name} x{self.used} this {self.per}"
