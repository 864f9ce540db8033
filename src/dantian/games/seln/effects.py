"""What an effect can do in this game, and the rolls that it can be on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from dantian import engine
from dantian.engine import Unit
from dantian.engine.effects.units import Periods
from dantian.errors import Invalid
from dantian.games.seln.rules import Table
from dantian.games.seln.terms import ATTRIBUTES, DEEDS, ELEMENTS
from dantian.names import fold
from dantian.numbers import signed

BONUS, PENALTY, KI, TWICE, DAMAGE = "bonus", "penalty", "ki", "twice", "damage"
SYNTHESIS, DEFENSE = "synthesis", "defense"

_CHALLENGES = (
    *("jury rig", "deconstruct", "identify cores", "identify ley", "deploy", "detect", "disarm"),
    *("remove restraint", "analyze", "destroy", "sabotage", "gauge", "exposure", "exhaustion"),
)


@dataclass(frozen=True)
class Effect(engine.Effect):
    example: ClassVar[str] = '"+2 on fire at night"'
    units: ClassVar[tuple[Unit, ...]] = (
        Unit(BONUS, ("+N bonus",), in_moves="total"),
        Unit(PENALTY, ("Penalty N",), least=0, harms=True),
        Unit(
            KI, ("+N Ki", "+N Bonus Ki", "+N dice", "+N die"), least=-99, most=99, in_moves="dice"
        ),
        Unit(TWICE, ("roll twice", "Challenge twice")),
        Unit(DAMAGE, ("+N damage taken",), rolls=False, harms=True),
    )
    periods: ClassVar[tuple[str, ...]] = ("turn", "scene", "day", "season")

    @classmethod
    def left(cls, lasts: Periods, ended: str) -> Periods | None:
        """Days are counted straight through the turn of a season."""
        return super().left(lasts, "day" if (lasts.period, ended) == ("day", "season") else ended)

    @property
    def worth(self) -> str:
        return signed(self.amount) if self.unit == BONUS else super().worth

    def check(self) -> None:
        super().check()
        on = set(map(fold, self.on))
        if self.unit == TWICE and on & {SYNTHESIS, DEFENSE}:
            raise Invalid(f'"{self}" could never count: a Standard Value is not rolled.')
        if self.uses and DEFENSE in on:
            raise Invalid(f'"{self}" could never count: no one is asked when they defend.')


def rolls(table: Table) -> Iterable[str]:
    return *ELEMENTS, *ATTRIBUTES.values(), *_CHALLENGES, SYNTHESIS, DEFENSE, "soccer", *DEEDS
