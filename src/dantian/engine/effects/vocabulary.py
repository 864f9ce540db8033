"""The names that an effect can use: a game's own, and those of one campaign."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

from dantian.engine.effects.rule import Rule, begins, for_each_game
from dantian.engine.effects.units import EVERY_ROLL, ROLL, Periods
from dantian.errors import Invalid
from dantian.names import fold
from dantian.reading.conditions import Stock
from dantian.reading.numbers import read_count
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

_ONE: Final = phrases("a|an|this|that|(the? (rest|remainder|duration|end) of)? (the|this|that)")
_FOR: Final = phrases("for | (lasts|lasting) for? | for the next")


@dataclass(frozen=True)
class Names:
    """What a campaign has, as far as its effects can name it."""

    kind: type[Rule]
    rolls: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    scenes: frozenset[str] = frozenset()
    people: frozenset[str] = frozenset()

    @cached_property
    def roll_names(self) -> Phrases[str]:
        """Each roll by its name, its family and their verbs: "Craft (Charm)", "crafting"."""
        families = {name.partition(" (")[0] for name in self.rolls if " (" in name}
        # Of "Cycling" and "cycling", the skill's spelling is the one to print.
        names = sorted({*self.rolls, *families, *self.kind.doings}, reverse=True)
        forms = {form: name for name in names for form in _forms(name)}
        synonyms = {k: word for k, word in self.kind.synonyms.items() if word in names}
        return Phrases(synonyms, forms | {name: name for name in names})

    @cached_property
    def tag_names(self) -> Phrases[bool]:
        plurals = (form for tag in self.tags for form in _plurals(tag))
        return Phrases(names=dict.fromkeys([*plurals, *self.tags], True))

    @cached_property
    def scene_names(self) -> Phrases[str]:
        doings = self.kind.doings
        forms = {form: word for word in doings for form in _forms(word)}
        synonyms = {k: word for k, word in self.kind.synonyms.items() if word in doings}
        return Phrases(synonyms, forms | {word: word for word in (*self.scenes, *doings)})

    @cached_property
    def people_names(self) -> Phrases[str]:
        return Phrases(names={name: name for name in self.people})

    def has_roll(self, name: str) -> bool:
        return any(begins(roll, fold(name)) for roll in self._folded)

    @cached_property
    def _folded(self) -> set[str]:
        return {EVERY_ROLL, *map(fold, self.rolls)}


@dataclass(frozen=True)
class Vocabulary:
    """The names of a campaign, and those of whoever bears an effect."""

    names: Names
    selves: tuple[str, ...] = ()
    """The bearer's name, or the players' where that is not known yet."""
    stocks: Mapping[str, Stock] = field(default_factory=dict, hash=False)
    any_stock: bool = True
    """The bearer is not known yet, so a stock may be one that no sheet has."""

    @property
    def kind(self) -> type[Rule]:
        return self.names.kind

    @cached_property
    def self_names(self) -> Phrases[bool]:
        parts = (part for name in self.selves for part in (name, *name.split()))
        return Phrases(names=dict.fromkeys(parts, True))

    @cached_property
    def stock_names(self) -> Phrases[Stock]:
        synonyms = self.kind.synonyms.items()
        return Phrases({k: self.stocks[s] for k, s in synonyms if s in self.stocks}, self.stocks)


def _forms(name: str) -> Iterator[str]:
    if parts := re.fullmatch(r"(.+) \((.+)\)", name):
        family, kind = parts.groups()
        yield from (f"{family}{gap}{kind}" for gap in (" ", ": ", "/", " - ", " of "))
        yield from (f"{k} {f}" for k in (kind, kind.removesuffix("s")) for f in _verbs(family))
        yield from (f"{f} {k}" for k in (kind, f"a {kind}", f"{kind}s") for f in _verbs(family))
    elif name.isalpha():
        yield from _verbs(name)


def _verbs(word: str) -> list[str]:
    stem = word.removesuffix("ing").removesuffix("e")
    return [word, f"{word}s", f"{stem}ing", f"{stem}e", f"{stem}es"]


def _plurals(word: str) -> list[str]:
    return [f"{word}s", f"{word}es", re.sub("y$", "ies", word), re.sub("fe?$", "ves", word)]


@for_each_game
def period_names(kind: type[Rule]) -> Phrases[str]:
    synonyms = {k: word for k, word in kind.synonyms.items() if word in kind.periods}
    return Phrases(synonyms, {f"{p}{s}": p for p in kind.periods for s in ("", "s", "es")})


def read_duration(kind: type[Rule], words: Words) -> Periods | None:
    """So many periods, as they follow "for"."""
    if (times := read_count(words, "duration")) is None:
        words.take(_ONE, "duration")
    period = words.take(period_names(kind), "duration")
    return Periods(1 if times is None else times, period) if period else None


def read_periods(kind: type[Rule], text: str) -> Periods:
    words = Words(text)
    words.take(_FOR, FILLER)
    lasts = read_duration(kind, words)
    if lasts and lasts.times and words.done:
        return lasts
    if lasts is None and words.at == len(words.tokens) - 1 and words.at:
        kind.period(words.key())
    such = f"2 {kind.periods[-1] if kind.periods else ROLL}s"
    raise Invalid(f'Write how long it lasts like "{such}"; not "{text[:40]}".')
