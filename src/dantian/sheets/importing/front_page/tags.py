"""Cutting a stretch out of a page so that the tags round it still pair up."""

import re
from collections.abc import Iterator

from dantian.reading.markup import TAGS

Span = tuple[int, int]

TAG = re.compile(
    rf"\[(/?)({TAGS})(?:[= ][^\[\]\n]*)?\]|<(/?)(details)>(?:\s?<summary>[^<\n]*</summary>)?",
    re.IGNORECASE,
)
_MARKUP = re.compile(rf"{TAG.pattern}|\[\*\]", re.IGNORECASE)
CUT, CUT_IN_LINE = "\ufdd0", "\ufdd1"
"""Where some lines were cut out, or one of several things on a line."""

_ENDING = r"(?:\r?\n|\Z)"
_EMPHASIS = "*_~"
_FARTHEST = 400


def has_words(text: str) -> bool:
    return any(map(str.isalnum, _MARKUP.sub("", text)))


def escaped(text: str, markup: str) -> str:
    """A new value, which stays text on the page. A space of no width spoils a tag or a mention."""
    if markup == "markdown":
        text = re.sub(r"[\\`*_\[\]<>|~#]", r"\\\g<0>", text)
    return re.sub(r"@|(?<!\\)\[(?=[^\d ])", "\\g<0>\u200b", text)


def _name(tag: re.Match[str]) -> str:
    return (tag[2] or tag[4]).lower()


def closes(tag: re.Match[str]) -> bool:
    return bool(tag[1] or tag[3])


def unpaired(text: str, start: int = 0, end: int | None = None) -> list[re.Match[str]]:
    """The tags of a stretch whose partners are outside it."""
    left = list[re.Match[str]]()
    for tag in TAG.finditer(text, start, len(text) if end is None else end):
        opening = (t for t in reversed(left) if not closes(t) and _name(t) == _name(tag))
        if closes(tag) and (partner := next(opening, None)):
            left.remove(partner)
        elif _name(tag) != "hr":
            left.append(tag)
    return left


def without(text: str) -> str:
    """What must stay of a stretch that is cut out. A spoiler's title is some of its words."""
    return "".join(
        re.sub(r"(?i)(?<=spoiler)=.*(?=\])|<summary>.*", "", tag[0]) for tag in unpaired(text)
    )


def closed(text: str) -> str:
    """Some stretches of a page, mended where the rest of it opened or closed a spoiler."""
    folds = [t for t in unpaired(text) if _name(t) in ("spoiler", "details", "quote", "code")]
    for tag in reversed(folds):
        if closes(tag):
            text = text[: tag.start()] + text[tag.end() :]
        else:
            ending = f"[/{tag[2]}]" if tag[2] else "</details>"
            text = text.rstrip("\r\n") + ending + text[len(text.rstrip("\r\n")) :]
    return text


def _before(text: str, at: int, *, lines: bool) -> Iterator[re.Match[str]]:
    """The tags that stand just before a place, the nearest first."""
    for tag in reversed([*TAG.finditer(text, max(at - _FARTHEST, 0), at)]):
        if text[tag.end() : at].strip(None if lines else ""):
            return
        at = tag.start()
        yield tag


def _after(text: str, at: int, *, lines: bool) -> Iterator[re.Match[str]]:
    for tag in TAG.finditer(text, at, at + _FARTHEST):
        if text[at : tag.start()].strip(None if lines else ""):
            return
        at = tag.end()
        yield tag


def with_markup(text: str, start: int, end: int) -> Span:
    """Some words, with the tags and emphases that are theirs alone."""
    for _ in range(2):
        while start and text[start - 1] in _EMPHASIS and text[end : end + 1] == text[start - 1]:
            start, end = start - 1, end + 1
        for mark in ("**", "__"):
            if text.count(mark, start, end) % 2 and text.endswith(mark, 0, start):
                start -= 2
            elif text.count(mark, start, end) % 2 and text.startswith(mark, end):
                end += 2
        start, end = _paired(text, start, end, lines=False)
        before = next(_before(text, start, lines=False), None)
        after = next(_after(text, end, lines=False), None)
        if before and after and not unpaired(text, before.start(), after.end()):
            start, end = before.start(), after.end()
    return start, end


def _paired(text: str, start: int, end: int, *, lines: bool) -> Span:
    """Take in the partners that stand next to a stretch."""
    for tag in _before(text, start, lines=lines):
        if len(unpaired(text, tag.start(), end)) < len(unpaired(text, start, end)):
            start = tag.start()
    for tag in _after(text, end, lines=lines):
        if len(unpaired(text, start, tag.end())) < len(unpaired(text, start, end)):
            end = tag.end()
    return start, end


def line_round(text: str, start: int, end: int) -> Span:
    """The whole lines that some words stand on, without the last one's ending."""
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    last = len(text) if last < 0 else last
    return first, last - (text[last - 1 : last] == "\r" and last > end)


def own_lines(text: str, start: int, end: int) -> Span:
    """The same, less the tags at either end that are about more than these words, and with the
    rest of a table's row."""
    first, last = _paired(text, *line_round(text, start, end), lines=True)
    row = [
        next(found(text, at, lines=True), None) for found, at in ((_before, first), (_after, last))
    ]
    if row[0] and row[1] and row[0][0].lower() + row[1][0].lower() == "[tr][/tr]":
        first, last = row[0].start(), row[1].end()
    for tag in unpaired(text, first, last):
        if tag.end() <= start:
            first = tag.end()
        elif tag.start() >= end:
            return first, tag.start()
    return first, last


def healed(text: str) -> str:
    """The text without the gaps and the commas that its cuts left."""
    joint = r"(?: ?[,;|•·/]| and)"
    text = re.sub(f"(?:{CUT_IN_LINE}{joint} *)+", "", text)
    text = re.sub(f"{joint} *{CUT_IN_LINE}", "", text).replace(CUT_IN_LINE, "none")
    text = re.sub(rf"(?m)^((?:\[[^/\[\]]+\])+)(?:{CUT}+\r?\n)+", r"\1", text)
    lines = f"(?:{CUT}+{_ENDING})+"
    text = re.sub(rf"(?m)(?:(?<=\n\n)|(?<=\n\r\n)|\A)(?:{lines}(?:\r?\n|\Z))+", "", text)
    return re.sub(f"(?m)^{lines}", "", text).replace(CUT, "")
