"""The options that every Challenge takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from dantian.engine import Modifier, Notation, Options, Term
from dantian.games.seln.invocation import Invoked
from dantian.games.seln.rules import Rules
from dantian.games.seln.terms import Outcome
from dantian.names import tidy


@dataclass(frozen=True)
class Penalty(Notation):
    """A modifier that counts against the result. A label alone is an unnumbered Penalty."""

    example: ClassVar[str] = "LABEL[=N]"
    label: str
    value: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        if "=" not in text and text[:1].isalpha():
            return cls(tidy(text))
        numbered = Modifier.parse(text)
        return cls(numbered.label, abs(numbered.value))

    def __str__(self) -> str:
        return self.label if self.value is None else f"{self.label}={self.value}"


class Edge(Options, frozen=True, kw_only=True):
    """What is brought to a roll.

    Args:
        bonus_ki: How many Bonus Ki to spend on the roll.
        modifier: Something added to the result.
        penalty: Something taken from the result. A label alone is an unnumbered Penalty.
        invoke: An Art, item or ongoing effect whose limited use is spent on this roll.
    """

    bonus_ki: Annotated[int, Meta(ge=0, le=99)] = 0
    modifier: tuple[Modifier, ...] = ()
    penalty: tuple[Penalty, ...] = ()
    invoke: Invoked = ()

    def terms(self, rules: Rules) -> Iterator[Term]:
        for modifier in self.modifier:
            yield Term(modifier.label, modifier.value)
        for penalty in self.penalty:
            if penalty.value is None:
                yield Term(penalty.label, -rules.penalty, Rules.penalty)
            else:
                yield Term(penalty.label, -penalty.value)


class Ruling(Edge, frozen=True, kw_only=True):
    """The storyteller's say over a Challenge.

    Args:
        outcome: Overrule the dice.
        hide_difficulty: Keep the Difficulty from the players.
    """

    outcome: Outcome | None = None
    hide_difficulty: bool = False


PLAIN = Ruling()
OWN_EDGE = ("bonus_ki", "invoke")
"""The options of a Challenge that a player may set."""
