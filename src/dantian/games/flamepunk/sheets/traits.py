"""Traits. The chapter leaves the lists to other pages, so sheets define them."""

import re
from typing import Any, Final

from msgspec import Struct

from dantian.engine import Cited, Count, Name, Positive
from dantian.games.flamepunk.effects import FlameEffect
from dantian.games.flamepunk.rules import Rules
from dantian.games.flamepunk.terms import NO_DEFENCE, USUAL_HITS, HitTarget, faces


class _Named(Struct, frozen=True, kw_only=True):
    name: Name

    @classmethod
    def shorthand(cls, raw: object) -> dict[str, object]:
        return {"name": raw}


class Trait(_Named, frozen=True, kw_only=True):
    """Anything else that an entity is good or bad at. Its short form is "NAME: EFFECT; EFFECT"."""

    effects: tuple[FlameEffect, ...] = ()
    """What it does. One with uses or a duration counts only when it is invoked."""

    @classmethod
    def shorthand(cls, raw: object) -> dict[str, object]:
        name, _, effects = str(raw).partition(":")
        return {"name": name, "effects": [each for each in effects.split(";") if each.strip()]}


class Attack(_Named, frozen=True, kw_only=True):
    """The training that an attack needs."""

    hits: HitTarget = USUAL_HITS
    """The Hit Target: the faces that count as hits."""
    add: Count = 0
    """Added to the damage of a hit."""
    multiply: Positive = 1
    """Multiplies the damage of a hit."""
    slowdown: bool = False
    """Each six left after the defence takes a die from the target's pool."""
    damage: bool | None = None
    """Whether it deals damage. If left out, all attacks but Slowdown do."""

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


_ENTRY: Final = re.compile(r"\s*([^;]+?) \(([^()]*)\)(?:;|$)")
_NUMBERS: Final = {"add": r"\+", "multiply": "x", "cost": "costs ", "removes": "removes "}


def read_printed(text: str) -> list[dict[str, Any]] | None:
    """The attacks or defences of a printed sheet, if they are in its own words."""
    if _ENTRY.sub("", text).strip():
        return None
    entries = []
    for name, detail in _ENTRY.findall(text):
        entry: dict[str, Any] = {"name": name}
        if hits := re.match(r"hits on ([\d, or]+)", detail):
            entry["hits"] = re.findall(r"\d", hits[1])
        for key, lead in _NUMBERS.items():
            entry[key] = next(iter(re.findall(rf"{lead}(\d+)", detail)), None)
        entry["slowdown"] = "slowdown" in detail or None
        # Slowdown's lack of damage is the house rule's, and not the trait's own.
        harmless = "no damage" in detail and not entry["slowdown"]
        entry["damage"] = False if harmless else "damage too" in detail or None
        entries.append({key: value for key, value in entry.items() if value is not None})
    return entries
