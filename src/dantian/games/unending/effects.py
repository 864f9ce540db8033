"""Effects, as sheets and options write them: "+2 dice on Survival", "+1 strength", "x1.5"."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, Final, Self

from dantian.dice import MOST_DICE
from dantian.engine import Notation
from dantian.engine.modifier import labelled
from dantian.engine.schema.plain import plain
from dantian.errors import Invalid
from dantian.games.unending.terms import GROUP_OF
from dantian.names import fold, match, tidy
from dantian.numbers import parse_number, signed

EVERY_ROLL: Final = "all"
COMBAT: Final = "combat"

_ON_ROLLS = ("dice", "talent", "successes", "multiplier", "no ones")
_COUNTED = ("dice", "talent", "successes", "capacity", "storage", "hardness", *GROUP_OF)
_SINGULAR = {"dice": "die", "successes": "success"}
_SPELLINGS = {"": "dice", "d": "dice"} | {one: many for many, one in _SINGULAR.items()}
_MOST_MULTIPLIER = 100
_EFFECT = re.compile(
    r"(?:(?P<amount>[+-]?\d{1,9}) ?(?P<unit>[a-z]*?)|[x×*] ?(?P<factor>[\d./]+)|no ones)"
    r"(?: (?:on|for) (?P<on>.+))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Effect(Notation):
    """One thing that a trait, charm, skill or technique does. Mere words are of kind "text"."""

    example: ClassVar[str] = '"+2 dice on Survival"'

    kind: str
    amount: int | Fraction = 0
    on: str = ""
    """The rolls that it is for: a skill, attribute, aspect, technique, type, "combat" or "all"."""
    text: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        text = tidy(text).replace("−", "-")
        numeric = re.match(r"[+-]\d", text)
        if not (parts := _EFFECT.fullmatch(text)):
            if numeric or not text:
                raise Invalid(f'Write an effect like {cls.example}, "+1 wits", "x1.5" or in words.')
            return cls("text", text=text)
        on = parts["on"] or ""
        if parts["factor"]:
            return cls("multiplier", parse_number(parts["factor"]), on)._checked()
        if not parts["amount"]:
            return cls("no ones", on=on)
        unit = _SPELLINGS.get(fold(parts["unit"]), fold(parts["unit"]))
        if unit not in _COUNTED and not numeric:
            return cls("text", text=text)
        kind = match(unit, _COUNTED, "kind of effect", prefix=False)
        return cls(kind, int(parts["amount"]), on)._checked()

    def _checked(self) -> Self:
        most = _MOST_MULTIPLIER if self.kind == "multiplier" else MOST_DICE
        if not -most <= self.amount <= most:
            raise Invalid(f'"{self}" is too much: the most is {most:,}.')
        if self.on and not self.alters_rolls:
            raise Invalid(f'An effect on {self.kind} always holds. Leave out "on {self.on}".')
        return self

    def __str__(self) -> str:
        return self.worth + (f" on {self.on}" if self.on else "")

    @property
    def worth(self) -> str:
        """What it does, without what it is for."""
        if self.kind == "multiplier":
            return f"x{plain(self.amount, exact=True)}"
        if self.kind in _COUNTED:
            unit = _SINGULAR.get(self.kind, self.kind) if abs(self.amount) == 1 else self.kind
            return f"{signed(self.amount)} {unit}"
        return self.text or self.kind

    @property
    def alters_rolls(self) -> bool:
        return self.kind in _ON_ROLLS

    def grown(self, steps: int) -> Self | None:
        """Stronger by some steps, for good or ill, or None once it is reduced to nothing."""
        if self.kind not in _COUNTED:
            return self
        size = abs(int(self.amount)) + steps
        if size <= 0:
            return None
        return replace(self, amount=-size if self.amount < 0 else size)._checked()


@dataclass(frozen=True)
class Modifier(Notation):
    """An effect with the name of its cause."""

    example: ClassVar[str] = "LABEL=VALUE"

    label: str
    effect: Effect

    @classmethod
    def parse(cls, text: str) -> Self:
        label, value = labelled(text, '"old map=+2" or "incense=+1 talent"')
        if (effect := Effect.parse(value)).alters_rolls and not effect.on:
            return cls(label, effect)
        raise Invalid(
            'Write LABEL=VALUE, where VALUE is like +2 (dice), "+1 talent", "+3 successes", '
            'x1.5 or "no ones".'
        )

    def __str__(self) -> str:
        return f"{self.label}={self.effect}"


Effects = tuple[Effect, ...]


def effects_text(effects: Effects) -> str:
    return "; ".join(map(str, effects))
