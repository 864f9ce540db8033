"""A cursor over the words of a text, which remembers what each word was used for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from dantian.names import fold, nearest, same
from dantian.reading.spans import FILLER, Reading, Span

T = TypeVar("T")

_TOKEN = re.compile(
    r"""(?: (?<![^\s(\[,:;/=<>≥≤"“]) (?:\+\ ?|[-−–]) )?
        (?: \d{1,3}(?:,\d{3}){1,2}(?!\d) | \d{1,9}(?:[./]\d{1,9})? | (?<![\w.])\.\d{1,9} )
      | ['’](?:s|re|ve|m|ll|d)\b | [^\W\d_]+(?:['’]t\b)? | [<>!=]= | =[<>] | [-=]+> | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_KEYS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", " ": None})
_CHAT = {"u": "you", "ur": "your", "til": "until", "@": "at", "thru": "through", "nite": "night"}
_CHAT |= {f"{verb}t": f"{verb}'t" for verb in ("can", "don", "doesn", "isn", "aren", "hasn")}
"""How people type on a phone."""
_PART = re.compile(r"[()|?]|[^\s()|?]+")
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
            tokens.append(Token(_CHAT.get(key, key), at, to))
    return tokens


@lru_cache(maxsize=8192)
def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokens_of(text))


_State = dict[str, list[Any]]
"""Where each next word leads. Under `_END` are the ranks and meanings of phrases that end here."""
_Choices = list[list[tuple[Any, bool]]]
"""Runs of words and of inner choices, each with whether it may be left out."""


def _parsed(parts: list[str]) -> _Choices:
    """A pattern's choices, up to its closing bracket. `parts` has its last part first."""
    choices: _Choices = [[]]
    while parts and (part := parts.pop()) != ")":
        if part == "|":
            choices.append([])
        elif part == "?":
            choices[-1][-1] = choices[-1][-1][0], True
        else:
            choices[-1].append((_parsed(parts) if part == "(" else keys_of(part), False))
    return choices


def _merged(states: Iterable[_State]) -> _State:
    merged: _State = {}
    for state in states:
        for key, following in state.items():
            merged.setdefault(key, []).extend(following)
    return merged


def _leading_to(after: _State, item: _Choices | tuple[str, ...]) -> _State:
    """The state from which some words lead to another. Choices share what follows them, so a
    pattern takes room by its length and not by the number of its spellings."""
    if isinstance(item, tuple):
        for key in reversed(item):
            after = {key: [after]}
        return after
    starts = []
    for run in item:
        state = after
        for part, optional in reversed(run):
            before = _leading_to(state, part)
            state = _merged([before, state]) if optional else before
        starts.append(state)
    return _merged(starts)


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
    def _start(self) -> _State:
        items: list[tuple[_Choices | tuple[str, ...], T]]
        items = [(_parsed(_PART.findall(text)[::-1]), m) for text, m in self._patterns.items()]
        items += ((keys_of(name), m) for name, m in self.names.items())
        ranked = enumerate(items)
        return _merged(_leading_to({_END: [(rank, m)]}, item) for rank, (item, m) in ranked)

    def find(self, keys: Sequence[str | None], at: int) -> tuple[int, T] | None:
        """The end and meaning of the longest phrase that starts here. A later one wins a tie."""
        if at >= len(keys) or not self.may_start(keys[at]):
            return None
        found, states = None, [self._start]
        while at < len(keys) and (key := keys[at]):
            following = [each for state in states for each in state.get(key, ())]
            if key[-1].isdigit():
                following += (each for state in states for each in state.get("#", ()))
            if not (states := following):
                break
            at += 1
            if ends := [end for state in states for end in state.get(_END, ())]:
                found = at, max(ends, key=itemgetter(0))[1]
        return found

    def may_start(self, key: str | None) -> bool:
        return bool(key and (key in self._start or key[-1].isdigit()))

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
        for start, key in enumerate(self._free):
            if wanted.may_start(key) and (found := wanted.find(self._free, start)):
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
