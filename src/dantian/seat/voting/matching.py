"""Which option a voter's line means. It is one only if every word of the line is accounted for."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from dantian.names import nearest
from dantian.reading.words import Token, tokens_of
from dantian.store.ballot import BLANK

_MOST_WAYS_TO_FILL = 60
_TAIL = 80
_LEAST_QUOTED = 12
"""How many letters must come before the "..." of a quotation."""

_WRITE_IN = re.compile(r"\(?write[ -]?in\b\)?[\s:–—-]*", re.IGNORECASE)
_TIMES = re.compile(
    r"""(?:[\s,]|(?=[(\[×]))[(\[]?\s?
        (?:[x×]\s?(\d{1,9})|(\d{1,9})\s?(?:[x×]|times)|(twice|thrice))\s?[)\]]?[\s.!*_]*$
        | ^[(\[]?(?:[x×](\d{1,9})|(\d{1,9})\s?[x×])[)\]]?\s""",
    re.IGNORECASE | re.VERBOSE,
)
# Progress, and whatever else a voter may have copied from the ballot along with the label.
_TRAILING = re.compile(
    r"""[(\[]\s?(?: (?:\w+:?\ ){0,2}\d+\s?/\s?\d+(?:\ \w+)? | about\ [+-]?[\d.]+\ \w+(?:;[^()]*)?
        | (?:(?:under|over|about)\ )?\d+%\ [^()]*
        | (?:(?:once|free|up\ to\ \d+\ times|\d+\ picks)(?:,\ )?)+ )\s?[)\]][\s.!*_]*$""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""[.!?]["”'’)]?\s|[\u3002\uff01\uff1f]|:\s|\s[–—-]\s""")
_CUT_SHORT = re.compile(r"\[?(?:\.\.\.|…)\]?$")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")


class Meant(NamedTuple):
    words: str
    """The line, less its repeats and its progress."""
    times: int = 1
    places: tuple[int, ...] = ()
    """The options that it could be."""
    fills: dict[int, list[tuple[str, ...]]] = {}
    """For each of those that has blanks, the ways in which the line's words could fill them."""
    trailing: str = ""
    """Progress or terms, which change nothing."""


def _words(text: str) -> list[Token]:
    words = []
    for token in tokens_of(text):
        if _UNSPACED.fullmatch(token.key):
            words += [Token(text[at], at, at + 1) for at in range(token.start, token.end)]
        elif token.key[-1:].isalnum():
            words.append(token._replace(key=token.key.replace("'", "")))
    return words


@lru_cache(maxsize=4096)
def spelling(text: str) -> str:
    """What is compared of a label: its words, without case, spaces, punctuation or progress.

    >>> spelling("Take *tea* with Bo Shan! (0/144)")
    'taketeawithboshan'
    """
    return _letters(_untrailed(text)) or text


@lru_cache(maxsize=1024)
def _letters(text: str) -> str:
    return "".join(word.key for word in _words(text))


def _untrailed(text: str) -> str:
    while (trailing := _TRAILING.search(text, max(len(text) - _TAIL, 0))) and trailing.start():
        text = text[: trailing.start()].rstrip(" *")
    return text


def openings(label: str) -> list[str]:
    """A label up to the end of each of its sentences, shortest first."""
    return [*(label[: end.start() + 1] for end in _SENTENCE_END.finditer(label)), label]


class Matcher:
    def __init__(self, labels: Sequence[Sequence[str]]) -> None:
        """`labels` has every way in which each option has been written."""
        self._whole: dict[str, list[int]] = {}
        self._opening: dict[str, list[int]] = {}
        self._patterns: dict[tuple[int, tuple[str, ...]], None] = {}
        self._quotable: dict[str, int] = {}
        self._meant: dict[str, Meant] = {}
        for place, ways in enumerate(labels):
            for way in filter(None, dict.fromkeys(ways)):
                self._learn(place, way)

    def _learn(self, place: int, label: str) -> None:
        blanks = len(BLANK.findall(label))
        for part in openings(label):
            self._quotable.setdefault(part, place)
            pieces = tuple(map(_letters, BLANK.split(_untrailed(part))[::2]))
            if blanks and len(pieces) == blanks + 1 and any(pieces):
                self._patterns[place, pieces] = None
            known = (self._whole if part == label else self._opening).setdefault(spelling(part), [])
            known += [] if place in known else [place]

    def knows(self, line: str) -> bool:
        return bool(self.meant(line).places)

    def meant(self, line: str) -> Meant:
        if line not in self._meant:
            self._meant[line] = self._read(line)
        return self._meant[line]

    def _read(self, line: str) -> Meant:
        words = _untrailed(line)
        trailing = line[len(words) :].strip()
        if places := self._places(words):
            return Meant(words, 1, places, trailing=trailing)
        if (write_in := _WRITE_IN.match(words)) and not self._fills(words):
            words = words[write_in.end() :]
        times = 1
        if repeat := _TIMES.match(words) or _TIMES.search(words, max(len(words) - _TAIL, 0)):
            said = repeat[repeat.lastindex or 0].lower()
            times = int(said) if said.isdecimal() else {"twice": 2, "thrice": 3}[said]
            words = (words[: repeat.start()] + words[repeat.end() :]).strip()
        if places := self._places(words):
            return Meant(words, times, places, trailing=trailing)
        fills = self._fills(_untrailed(words))
        if not fills:  # A write-in keeps all its words.
            words, trailing = f"{words} {trailing}".strip(), ""
        return Meant(words, times, tuple(fills), fills, trailing)

    def _places(self, words: str) -> tuple[int, ...]:
        spelled = spelling(words)
        places = self._whole.get(spelled) or self._opening.get(spelled, [])
        if not places and _CUT_SHORT.search(words) and len(spelled) >= _LEAST_QUOTED:
            begun = (some for label, some in self._whole.items() if label.startswith(spelled))
            places = [*dict.fromkeys(place for some in begun for place in some)]
        return tuple(places)

    def _fills(self, line: str) -> dict[int, list[tuple[str, ...]]]:
        """By the options whose own words account for the most of the line."""
        spelled = spelling(line)
        likely = [each for each in self._patterns if spelled.startswith(each[1][0])]
        words, found, best = _words(line) if likely else [], dict[int, list[tuple[str, ...]]](), 0
        for place, pieces in sorted(likely, key=lambda each: -len("".join(each[1]))):
            if (size := len("".join(pieces))) < best or place in found:
                continue
            if all(piece in spelled for piece in pieces) and (
                ways := [*islice(_filled(line, words, pieces), _MOST_WAYS_TO_FILL)]
            ):
                found[place], best = ways, size
        return found

    def nearest(self, words: str) -> int | None:
        """The option that a line is most likely a slip for. Voters quote a long one in part."""
        slips = {label[: len(words) + 10]: place for label, place in self._quotable.items()}
        if slip := nearest(words, slips):
            return slips[slip]
        spelled = spelling(words)
        begun = (
            place for place, pieces in self._patterns if pieces[0] and spelled.startswith(pieces[0])
        )
        return next(begun, None)


def _filled(line: str, words: Sequence[Token], pieces: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each way to read some words as these pieces of a label, with a blank between each two."""
    spelled, at = "", 0
    while len(spelled) < len(pieces[0]) and at < len(words):
        spelled, at = spelled + words[at].key, at + 1
    if spelled != pieces[0]:
        return
    if len(pieces) == 1:
        yield from [()] if at == len(words) else []
        return
    for end in range(at, min(len(words), at + _MOST_WAYS_TO_FILL) + 1):
        fill = line[words[at].start : words[end - 1].end] if end > at else ""
        fill += ")" if fill.count("(") > fill.count(")") else ""
        yield from ((fill, *rest) for rest in _filled(line, words[end:], pieces[1:]))
