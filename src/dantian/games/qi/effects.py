"""What an effect can do in Qi."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self

from dantian import engine
from dantian.engine import Unit
from dantian.engine.effects.rule import Rule
from dantian.engine.effects.units import WORDS
from dantian.engine.effects.vocabulary import Vocabulary
from dantian.games.qi.terms import (
    ALL,
    COMBAT,
    PERIODS,
    SCOPES,
    TRIBULATION,
    covers,
    read_size,
    scope_word,
)

if TYPE_CHECKING:
    from dantian.engine.effects.sentences import Sentence

MODIFIER: Final = "modifier"
CYCLED: Final = "cycled"
SUPPRESS: Final = "suppress"

# With a sign, or as "minor bonus". A "minor wound" is mere words.
_SIZE = re.compile(
    r"(?<!\w)([+−-])?(minor|major|overwhelming)\b(?: (bonus|penalty)\b|(?(1)|(?=,|$| on | to )))",
    re.IGNORECASE,
)
_SOURCE = re.compile(r"(?: ?[,(] ?source:?| source:) (.+?)\)?$", re.IGNORECASE)
_ONCE = re.compile(r"[ ,(]+once\)?$")


def _in_figures(size: re.Match[str]) -> str:
    penalty = size[1] in ("-", "−") or (size[3] or "").lower() == "penalty"
    return f"{'-' if penalty else '+'}{read_size(size[2])}"


def _without_own_parts(text: str) -> tuple[str, dict[str, Any]]:
    rest, *source = _SOURCE.split(text)
    rest, once = _ONCE.subn("", rest)
    return rest, {"once": bool(once), "source": "".join(source)}


@dataclass(frozen=True)
class Effect(engine.Effect):
    """Two things can follow the usual parts: "-2 on attack, once, source: poison"."""

    example: ClassVar[str] = '"+2 on sword against spirits"'
    units: ClassVar[tuple[Unit, ...]] = (
        Unit(MODIFIER, ("+N",), in_moves="total"),
        Unit(CYCLED, ("+N qi per cycle", "+N qi when cycling"), rolls=False),
        Unit(SUPPRESS, ("can suppress traits", "suppresses traits"), rolls=False),
    )
    periods: ClassVar[tuple[str, ...]] = PERIODS
    doings: ClassVar[tuple[str, ...]] = (COMBAT, TRIBULATION)

    once: bool = False
    """The first total that it bears on uses it up."""
    source: str = ""
    """What it does not stack with, if that is not simply whatever carries it."""

    @classmethod
    def spelled(cls, text: str) -> Self | None:
        rest, own = _without_own_parts(text)
        effect = super().spelled(rest)
        return effect and replace(effect, **own)

    @classmethod
    def sentences(cls, text: str, vocabulary: Vocabulary) -> list["Sentence"]:
        rest, own = _without_own_parts(_SIZE.sub(_in_figures, text))

        def whole(rule: Rule) -> Rule:
            return replace(rule, on=tuple(map(scope_word, rule.on)), **own)

        return [sentence.with_rules(whole) for sentence in super().sentences(rest, vocabulary)]

    def check(self) -> None:
        super().check()
        if self.unit == MODIFIER:
            read_size(self.amount)

    def names(self, scopes: Iterable[str]) -> bool:
        """Whether it singles out one of these. "On sword" is the skill, and not Sword Dance."""
        arts = tuple(word for word in self.on if word not in SCOPES)
        scopes = list(scopes)
        named = covers(self.on, scopes) or engine.Effect.is_on(replace(self, on=arts), scopes)
        return named and not self.spares(scopes)

    def is_on(self, rolls: Iterable[str]) -> bool:
        return not self.on or self.names([ALL, *rolls])

    @property
    def fleeting(self) -> bool:
        """It would run out by itself, and nothing would renew it."""
        return bool(self.once or self.lasts) and not self.uses

    def of_source(self, source: str) -> Self:
        return replace(self, source=self.source or source) if self.unit == MODIFIER else self

    def single_use(self) -> Self:
        return self if self.unit == WORDS else replace(self, once=True)

    def __str__(self) -> str:
        once = "once" if self.once else ""
        parts = super().__str__(), once, self.source and f"source: {self.source}"
        return ", ".join(filter(None, parts))


def spelled_out(
    modifier: int | None, on: tuple[str, ...], *, suppresses: bool = False
) -> list[Effect]:
    """The effects that a sheet gives by these keys."""
    effects = [Effect(MODIFIER, modifier, () if ALL in on else on)] if modifier else []
    return effects + ([Effect(SUPPRESS)] if suppresses else [])
