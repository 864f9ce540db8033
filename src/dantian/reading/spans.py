"""What a reader gives: a value, and an account of the words that it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Generic, NamedTuple, TypeVar

from dantian.errors import Unknown
from dantian.names import listed

T = TypeVar("T", covariant=True)

FILLER: Final = "filler"
"""The field of words that are known to add nothing, such as "the"."""


class Span(NamedTuple):
    """A stretch of the source."""

    start: int
    end: int
    text: str
    field: str = ""
    """What it filled. An unread span has none."""
    nearest: str | None = None
    """For an unread span, the known word that may have been meant."""


class Unread(Unknown):
    """A refusal that can point at the words."""

    source = ""
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Reading(Generic[T]):
    source: str
    value: T | None
    """None if any span is unread."""
    used: tuple[Span, ...] = ()
    unread: tuple[Span, ...] = ()

    def sure(self, hint: str = "") -> T:
        """The value, or a refusal that names what was not read."""
        if self.value is not None:
            return self.value
        guess = next((span.nearest for span in self.unread if span.nearest), None)
        where = f'"{self.source.strip()[:80]}"'
        cause = f"In {where}, {quoted(self.unread)}" if self.unread else where
        advice = f'Did you mean "{guess}"?' if guess else hint
        error = Unread(f"{cause} could not be read. {advice}".strip(), guess)
        error.source, error.spans = self.source, self.unread
        raise error


def quoted(spans: Iterable[Span]) -> str:
    return listed(f'"{span.text[:80]}"' for span in spans)
