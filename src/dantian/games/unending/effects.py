"""What a trait, charm, pill, skill or technique can do: this game's units of effect."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar, Final, Self

from dantian import engine
from dantian.engine import Notation, Unit, labelled
from dantian.errors import Invalid
from dantian.games.unending.terms import GROUP_OF, TRACKS
from dantian.numbers import Rounding, rounded

COMBAT: Final = "combat"


def _standing(key: str, *spellings: str, one: str = "", least: int = -10_000) -> Unit:
    return Unit(key, spellings, one, rolls=False, least=least)


def _share(key: str, *names: str) -> Unit:
    grows = (f"{the}{names[0]} grows by N%" for the in ("", "the "))
    return _standing(key, *(f"+N% {name}" for name in names), *grows, least=-100)


_NO_ONES = ("no ones", "no 1s", "ignore 1s", "1s stop subtracting", "1s do not subtract")
_CYCLE = ("cycle", "cycling", "can cycle")
_NO_WONDER = (
    f"{cycle} {where} at {cost}"
    for cycle in _CYCLE
    for where in ("with no wonder", "without a wonder", "anywhere")
    for cost in ("a N% penalty", "N% penalty", "-N%")
)
_FROM_MATERIALS = (
    f"{cycle} from {what}" for cycle in _CYCLE for what in ("materials", "a material")
)

UNITS: Final = (
    Unit("dice", ("+N dice", "+N d", "+N d10"), "+N die"),
    Unit("talent", ("+N talent",)),
    Unit("successes", ("+N successes",), "+N success"),
    Unit("percent", ("+N% successes", "+N% success"), least=-100),
    Unit("multiplier", ("xN", "xN successes"), whole=False, least=0, most=100),
    Unit("no ones", _NO_ONES),
    Unit("reroll", ("reroll 1s", "reroll ones", "re-roll 1s", "rerolls 1s")),
    Unit("explode", ("Ns explode",), least=5, most=10),
    Unit("cost", ("+N cost", "+N anam cost")),
    *(_standing(attribute, f"+N {attribute}", f"+N {attribute[:3]}") for attribute in GROUP_OF),
    Unit("drive", ("+N drive",), rolls=False, whole=False, least=-100, most=100),
    *(_standing(f"{t} boxes", f"+N {t} boxes", one=f"+N {t} box") for t in TRACKS),
    _standing("capacity", "+N capacity", "+N anam threshold", "+N anam capacity"),
    _share("capacity percent", "anam threshold", "capacity"),
    _standing("threshold", "+N damage threshold"),
    _share("threshold percent", "damage threshold"),
    _standing("hardness", "+N hardness"),
    _standing("damage", "+N damage taken"),
    _standing(
        "negate", "negate N boxes", "negates N boxes", "negates N box", one="negate N box", least=1
    ),
    _standing("tempo", "holds the first tempo", "hold the first tempo", "first tempo"),
    _standing("storage", "+N storage"),
    Unit("no wonder", tuple(_NO_WONDER), rolls=False, least=0, most=100),
    _standing("from materials", *_FROM_MATERIALS),
)

ON_DICE: Final = frozenset(unit.key for unit in UNITS if unit.rolls and unit.key != "cost")
"""The units that change a roll itself."""


@dataclass(frozen=True)
class Effect(engine.Effect):
    example: ClassVar[str] = '"+2 dice on Survival"'
    units: ClassVar[tuple[Unit, ...]] = UNITS
    periods: ClassVar[tuple[str, ...]] = ("round", "fight", "week")
    doings: ClassVar[tuple[str, ...]] = (COMBAT, "cycling")

    @property
    def _is_bonus(self) -> bool:
        return self.kind is not None and self.kind.whole and self.kind.spellings[0][0] == "+"

    def scaled(self, share: Fraction, rounding: Rounding) -> Self:
        """With a share of its bonus or penalty."""
        size = rounded(abs(int(self.amount)) * share, rounding)
        return replace(self, amount=-size if self.amount < 0 else size) if self._is_bonus else self

    def grown(self, steps: int) -> Self | None:
        """Stronger by some steps, for good or ill, or None once it is reduced to nothing."""
        if not self._is_bonus:
            return self
        if (size := abs(int(self.amount)) + steps) <= 0:
            return None
        return self.parse(str(replace(self, amount=-size if self.amount < 0 else size)))


@dataclass(frozen=True)
class Modifier(Notation):
    """An effect on one roll, with the name of its cause."""

    example: ClassVar[str] = "LABEL=VALUE"

    label: str
    effect: Effect

    @classmethod
    def parse(cls, text: str) -> Self:
        label, value = labelled(text, '"old map=+2" or "incense=+1 talent"')
        effect = Effect.parse(value)
        if effect.unit in ON_DICE and effect == Effect(effect.unit, effect.amount):
            return cls(label, effect)
        raise Invalid(
            'Write LABEL=VALUE, where VALUE is like +2 (dice), "+1 talent", "+3 successes", '
            'x1.5, "no ones", "reroll 1s" or "9s explode".'
        )

    def __str__(self) -> str:
        return f"{self.label}={self.effect}"


Effects = tuple[Effect, ...]


def check_timeless(owner: str, effects: Effects) -> None:
    """A skill's or a technique's effect has no day on which its duration would start."""
    if timed := next((each for each in effects if each.lasts and not each.uses), None):
        raise Invalid(f'"{timed}" on {owner} would never run out. Give it uses, or no duration.')


def effects_text(effects: Iterable[engine.Effect]) -> str:
    return "; ".join(map(str, effects))
