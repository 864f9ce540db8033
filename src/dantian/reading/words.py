"""A cursor over the words of a text, which remembers what each word was used for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, product
from typing import Any, Generic, NamedTuple, TypeVar

from dantian.names import fold, nearest, same
from dantian.reading.spans import FILLER, Reading, Span

T = TypeVar("T")

_TOKEN = re.compile(
    r"""(?: (?<![^\s(\[,:;/=<>≥≤"“]) (?:\+\ ?|[-−–]) )?
        (?: \d{1,3}(?:,\d{3}){1,2}(?!\d) | \d{1,9}(?:[./]\d{1,9})? | (?<![\w.])\.\d{1,9} )
      | ['’](?:s|re|ve|m|ll)\b | [^\W\d_]+(?:['’]t\b)? | [<>!=]= | =[<>] | [-=]+> | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_KEYS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", " ": None})
_END = ""


class Token(NamedTuple):
    key: str
    """The spelling that is compared."""
    start: int
    end: int


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """Words, numbers and marks. A hyphen inside a word only parts it.

    >>> [token.key for token in tokens_of("Mei's two-die penalty: −2d10")]
    ['mei', "'s", 'two', 'die', 'penalty', ':', '-2', 'd', '10']
    """
    tokens = []
    for found in _TOKEN.finditer(text, start, len(text) if end is None else end):
        at, to = found.span()
        if found[0] != "-" or not (text[at - 1 : at].isalnum() and text[to : to + 1].isalpha()):
            # Folding would take the stroke off this sign, as it does an accent.
            key = "!=" if found[0] == "≠" else fold(found[0]).translate(_KEYS)
            tokens.append(Token(key, at, to))
    return tokens


@lru_cache(maxsize=8192)
def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokens_of(text))


def _spellings(pattern: str) -> list[tuple[str, ...]]:
    """Every run of words that a pattern stands for."""
    parts = re.findall(r"[()|?]|[^\s()|?]+", pattern)[::-1]

    def choices() -> list[tuple[str, ...]]:
        done: list[tuple[str, ...]] = []
        run: list[list[tuple[str, ...]]] = []
        while True:
            part = parts.pop() if parts else ")"
            if part in ("|", ")"):
                done += (sum(each, ()) for each in product(*run))
                run = []
                if part == ")":
                    return done
            elif part == "?":
                run[-1] = [*run[-1], ()]
            else:
                run.append(choices() if part == "(" else [keys_of(part)])

    return choices()


class Phrases(Generic[T]):
    """Phrases, each with what it means. The longest that fits is the one that is read.

    A pattern has `|` between choices, brackets round a group, and `?` after what may be left out:
    "(as|so) long as | while the?". `#` is any number in figures. `names` are taken letter for
    letter, and win over patterns.
    """

    def __init__(
        self, patterns: Mapping[str, T] | None = None, names: Mapping[str, T] | None = None
    ) -> None:
        self._patterns, self.names = patterns or {}, names or {}

    @cached_property
    def _tree(self) -> dict[str, Any]:
        tree: dict[str, Any] = {}
        spelled = [(keys, m) for text, m in self._patterns.items() for keys in _spellings(text)]
        for keys, meaning in (*spelled, *((keys_of(name), m) for name, m in self.names.items())):
            branch = tree
            for key in keys:
                branch = branch.setdefault(key, {})
            branch[_END] = meaning
        return tree

    def find(self, keys: Sequence[str | None], at: int) -> tuple[int, T] | None:
        """The end and the meaning of the longest phrase that starts here."""
        found, branch = None, self._tree
        while at < len(keys) and (key := keys[at]):
            if key not in branch and key[-1].isdigit():
                key = "#"
            if key not in branch:
                break
            branch, at = branch[key], at + 1
            if _END in branch:
                found = at, branch[_END]
        return found

    @property
    def meanings(self) -> list[T]:
        return [*self._patterns.values(), *self.names.values()]

    def __contains__(self, text: str) -> bool:
        keys = keys_of(text)
        return (found := self.find(keys, 0)) is not None and found[0] == len(keys)


def phrases(pattern: str) -> Phrases[bool]:
    """Phrases that all mean the same."""
    return Phrases({pattern: True})


def _meant(text: str, known: Sequence[str]) -> str | None:
    return None if same(text, known) else nearest(text, known, 0.8)


class Words:
    """The words of a text, or of one stretch of it.

    >>> words = Words("add the dice now")
    >>> words.take(phrases("add|gain"), "verb"), words.skip(phrases("the|a"))
    (True, True)
    >>> [span.text for span in words.reading("a value").unread]
    ['dice now']
    """

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.tokens = tokens_of(text, start, end)
        self.at = 0
        self.fields = [""] * len(self.tokens)
        """What each word was used for."""
        self._free: list[str | None] = [token.key for token in self.tokens]

    @property
    def done(self) -> bool:
        return self.at >= len(self.tokens)

    def key(self, ahead: int = 0) -> str:
        """The next word as it is compared, or "" at the end and at a word that is used."""
        at = self.at + ahead
        return (self._free[at] or "") if 0 <= at < len(self._free) else ""

    def source(self, start: int, end: int) -> str:
        """The text of the words from one place to another."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if end > start else ""

    def use(self, count: int, field: str) -> str:
        """Account for the next words, and give their text."""
        start, self.at = self.at, self.at + count
        self.fields[start : self.at] = [field] * count
        self._free[start : self.at] = [None] * count
        return self.source(start, self.at)

    def back(self, to: int) -> None:
        """Go back to an earlier place, and free the words since."""
        for at in range(to, self.at):
            self.fields[at], self._free[at] = "", self.tokens[at].key
        self.at = to

    def doubt(self, start: int, end: int) -> None:
        """Mark some words as unread after all, since they make no sense with the rest."""
        self.fields[start:end] = [""] * (end - start)

    def length(self, wanted: Phrases[Any], ahead: int = 0) -> int:
        """How many words the phrase that comes next has. 0 if none does."""
        found = wanted.find(self._free, self.at + ahead)
        return found[0] - self.at - ahead if found else 0

    def peek(self, wanted: Phrases[T], ahead: int = 0) -> T | None:
        """What `take` would give, with nothing used."""
        found = wanted.find(self._free, self.at + ahead)
        return found[1] if found else None

    def search(self, wanted: Phrases[Any]) -> Iterator[tuple[int, int]]:
        """The start and end of each of these phrases among all the words that are not used."""
        for start in range(len(self.tokens)):
            if found := wanted.find(self._free, start):
                yield start, found[0]

    def take(self, wanted: Phrases[T], field: str) -> T | None:
        """The meaning of the phrase that comes next, if it is one of these."""
        if (found := wanted.find(self._free, self.at)) is None:
            return None
        self.use(found[0] - self.at, field)
        return found[1]

    def skip(self, filler: Phrases[Any]) -> bool:
        """Pass over any run of these phrases."""
        start = self.at
        while length := self.length(filler):
            self.use(length, FILLER)
        return self.at > start

    def attempt(self, read: Callable[[Words], T | None]) -> T | None:
        """Try a reader. If it gives nothing, it has used nothing."""
        start = self.at
        if (value := read(self)) is None:
            self.back(start)
        return value

    def _runs(self) -> Iterator[tuple[str, int, int]]:
        for field, run in groupby(range(len(self.tokens)), self.fields.__getitem__):
            places = list(run)
            yield field, places[0], places[-1] + 1

    def reading(self, value: T | None, known: Iterable[str] = ()) -> Reading[T]:
        """The account of every word. `known` has the names that an unread one may be a slip for."""
        used, unread, known = [], [], list(known)
        for field, start, end in self._runs():
            text = self.source(start, end)
            span = Span(self.tokens[start].start, self.tokens[end - 1].end, text, field)
            if field:
                used.append(span)
            else:
                unread.append(span._replace(nearest=_meant(text, known)))
        return Reading(self.text, None if unread else value, tuple(used), tuple(unread))
