"""Traits. The chapter leaves the lists to other pages, so sheets define them."""

import re
from typing import Annotated, Any, Final, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.engine import Cited, Count, Name, Positive, Shorthand
from dantian.games.flamepunk.effects import FlameEffect
from dantian.games.flamepunk.rules import Rules
from dantian.games.flamepunk.terms import NO_DEFENCE, USUAL_HITS, HitTarget, faces
from dantian.names import fold


class _Named(Struct, frozen=True, kw_only=True):
    name: Name

    @classmethod
    def shorthand(cls, raw: object) -> dict[str, object]:
        entries = in_words(raw) if isinstance(raw, str) and "(" in raw else None
        return entries[0] if entries and len(entries) == 1 else {"name": raw}


class Trait(engine.Trait, frozen=True, kw_only=True):
    """Anything else that an entity is good or bad at. Its short form is "NAME: EFFECT; EFFECT"."""

    effects: tuple[FlameEffect, ...] = ()
    """What it does. One with uses or a duration counts only when it is invoked."""


class Attack(_Named, frozen=True, kw_only=True):
    """The training that an attack needs."""

    hits: HitTarget = USUAL_HITS
    """The Hit Target: the faces that count as hits."""
    add: Count = 0
    """Added to the damage of a hit."""
    multiply: Positive = 1
    """Multiplies the damage of a hit."""
    slowdown: bool = False
    """Each six left after the defence takes a die from the target's pool. An attack that
    is named Inflict Slowdown always has this."""
    damage: bool | None = None
    """Whether it deals damage. If left out, all attacks but Slowdown do."""

    def settled(self) -> Self:
        named = fold(self.name) == "inflict slowdown"
        return structs.replace(self, slowdown=self.slowdown or named)

    def harms(self, rules: Rules) -> bool:
        if self.damage is None:
            return not self.slowdown or rules.slowdown_damage
        return self.damage

    def described(self, rules: Rules) -> str:
        parts = {
            f"hits on {faces(self.hits)}": True,
            f"+{self.add}": self.add,
            f"x{self.multiply}": self.multiply > 1,
            "slowdown": self.slowdown,
            "no damage": not self.harms(rules),
            "damage too": self.slowdown and self.harms(rules),
        }
        return f"{self.name} ({', '.join(part for part, has in parts.items() if has)})"


class Reflex(Struct, frozen=True):
    """An answer to a roll, with the numbers that its trait leaves out filled in."""

    name: str = NO_DEFENCE
    cost: int = 0
    removes: int = 0
    house: Cited = ()

    def __str__(self) -> str:
        return f"{self.name} (costs {self.cost}, removes {self.removes})"


UNDEFENDED: Final = Reflex()


class Defence(_Named, frozen=True, kw_only=True):
    """A reflexive defence."""

    cost: Count | None = None
    """The dice that it takes from the defender's pool."""
    removes: Count | None = None
    """The dice that it removes from the roll."""

    def reflex(self, rules: Rules) -> Reflex:
        cost = rules.defence_cost if self.cost is None else self.cost
        removes = rules.defence_removes if self.removes is None else self.removes
        house = (
            self.cost is None and Rules.defence_cost,
            self.removes is None and Rules.defence_removes,
        )
        return Reflex(self.name, cost, removes, house)


_ENTRY: Final = re.compile(r"\s*([^;,()]+?)\s*(?:\(([^()]*)\)\s*)?(?:[;,\n]|$)")
_DETAIL: Final = re.compile(
    r"[\s,;]*(?:(?:hits?:? (?:on )?)?"
    r"(?P<hits>[1-6](?: ?\+(?!\d)|(?:(?:,? or |, ?| ?[-–] ?| )[1-6])*))"
    r"|(?:\+|add:? )(?P<add>\d+)(?: damage)?|(?:[x×]|multiply:? )(?P<multiply>\d+)(?: damage)?"
    r"|costs?:? (?P<cost>\d+)|removes?:? (?P<removes>\d+)"
    r"|(?P<slowdown>slowdown)|(?P<damage>no damage|damage too))(?!\w)"
)


def in_words(text: str) -> list[dict[str, Any]] | None:
    """Attacks or defences as a sheet prints them or a GM jots them: "Dart (4-6, +1); Jab"."""
    entries = []
    for name, words in _ENTRY.findall(text):
        details = [found.groupdict().items() for found in _DETAIL.finditer(words.lower())]
        entry = {key: value for each in details for key, value in each if value}
        if len(entry) < len(details) or _DETAIL.sub("", words.lower()).strip():
            return None
        harm = entry.pop("damage", None)
        if "slowdown" in entry:
            entry["slowdown"] = True
        # Slowdown's lack of damage is the house rule's, and not the trait's own.
        if harm and (harm == "damage too" or "slowdown" not in entry):
            entry["damage"] = harm == "damage too"
        entries.append({"name": name, **entry})
    return None if _ENTRY.sub("", text).strip() else entries


def _listed(raw: object) -> object:
    return (isinstance(raw, str) and "(" in raw and in_words(raw)) or raw


Attacks = Annotated[tuple[Attack, ...], Shorthand(_listed)]
Defences = Annotated[tuple[Defence, ...], Shorthand(_listed)]
