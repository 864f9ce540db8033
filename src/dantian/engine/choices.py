"""Questions that a rule asks in mid-action, and the answers that they accept."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from dantian.engine.schema.shapes import Number, Text, trusting
from dantian.errors import Invalid
from dantian.names import listed, match

T = TypeVar("T")


@dataclass(frozen=True)
class Policy(Generic[T]):
    """A named way to answer, for odds and simulations. It may use only what the asked one knows."""

    name: str
    choose: Callable[[], T]


class Question(Struct, frozen=True, kw_only=True, omit_defaults=True):
    who: str | None
    """The character who is asked; None is the GM."""
    text: str
    kind: Literal["pick", "number", "division", "text"]
    options: tuple[str, ...] = ()
    """What a pick offers, or the parts of a division."""
    hints: dict[str, str] = {}
    low: int = 0
    high: int = 10**9
    """A number's range. A division shares out exactly `high`."""
    topic: str = ""

    def repeats(self, other: "Question") -> bool:
        """Whether this asks the same thing of the same person, whatever its words and options."""
        return (self.who, self.kind, self.topic) == (other.who, other.kind, other.topic)

    def accept(self, answer: str) -> Any:
        """The value that an answer stands for, or `Invalid`."""
        if self.kind == "pick":
            return match(answer, self.options, "option")
        if self.kind == "number":
            return Number(True, Meta(ge=self.low, le=self.high)).read(answer, trusting)
        if self.kind == "division":
            return self._divide(answer)
        if not (text := Text().read(answer, trusting)):
            raise Invalid("The answer is empty.")
        return text

    def _divide(self, answer: str) -> dict[str, int]:
        shares = dict.fromkeys(self.options, 0)
        pieces = re.sub(r"\s*=\s*", "=", answer).replace(",", " ").split()
        if not any("=" in piece for piece in pieces) and len(pieces) == len(shares):
            pieces = [f"{part}={piece}" for part, piece in zip(shares, pieces, strict=True)]
        for piece in pieces:
            part, equals, amount = piece.partition("=")
            if not equals:
                raise Invalid(f"Answer with {self.wanted}.")
            share = Number(True, Meta(ge=0)).read(amount, trusting)
            shares[match(part, shares, "part")] += int(share)
        if sum(shares.values()) != self.high:
            raise Invalid(f"That shares out {sum(shares.values())}, and there are {self.high}.")
        return shares

    @property
    def wanted(self) -> str:
        """What an answer looks like."""
        if self.kind == "pick":
            return listed(self.options, "or")
        if self.kind == "number":
            limit = f"to {self.high}" if self.high < 10**9 else "up"
            return f"a whole number from {self.low} {limit}"
        if self.kind == "division":
            return f"{','.join(f'{part}=N' for part in self.options)}, adding up to {self.high}"
        return "a few words"


def spell_answer(value: object) -> str:
    """An answer's value as the text that `accept` reads back."""
    if isinstance(value, dict):
        return ",".join(f"{part}={share}" for part, share in value.items())
    return str(value)


class Pause(Exception):
    """The tape has no answer, so the action stops here and waits."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question
