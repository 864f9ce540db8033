"""What a reader gives: a value, and an account of the words that it came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Final, Generic, NamedTuple, TypeVar

from dantian.errors import Refused, Unknown
from dantian.names import listed

T = TypeVar("T", covariant=True)

FILLER: Final = "filler"
"""The field of words that are known to add nothing, such as "the"."""
_MOST_MENDS: Final = 6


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


Spare = Callable[[str, Span], bool]
"""Whether a text can do without one of its unread spans."""


def mended(passage: str, read: Callable[[str], object], spare: Spare = lambda *_: True) -> str:
    """The passage with each unread word respelled or left out; or "" if that is not enough."""
    respelled = _mended(passage, read, spare, respell=True)
    return respelled or _mended(passage, read, spare, respell=False)


def _mended(passage: str, read: Callable[[str], object], spare: Spare, *, respell: bool) -> str:
    for _ in range(_MOST_MENDS):
        try:
            return passage if passage and read(passage) else ""
        except Unread as error:
            line = error.source
            for span in sorted(error.spans, reverse=True):
                meant = span.nearest if respell and span.nearest else ""
                if not (meant or spare(error.source, span)):
                    return ""
                line = line[: span.start] + meant + line[span.end :]
            passage = passage.replace(error.source, " ".join(line.split()), 1)
        except Refused:
            break
    return ""


def quoted(spans: Iterable[Span]) -> str:
    return listed(f'"{span.text[:80]}"' for span in spans)
