"""Reading plans as voters write them and as a forum's count prints them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import structs

from dantian.errors import Invalid
from dantian.names import fold
from dantian.play.vote import Choice
from dantian.store.ballot import Ballot

MOST_TIMES = 100
_MOST_CHARACTERS, _LONGEST_LINE = 500_000, 1_000

_UNCOUNTED = re.compile(r"\[(/?)(?:quote|s|strike)(?:[= ][^\]\n]*)?\]", re.IGNORECASE)
_STRUCK = re.compile("~~.+?~~|(?:.\u0336)+")
_MARKUP = re.compile(
    r"\[/?(?:b|i|u|color|size|font|url|user|plain|spoiler|ispoiler|list|indent|left|center|code|\*)"
    r"(?:[= ][^\]\n]*)?\]|\*\*|__|`|\\(?=\W)|[\u200b\ufeff\ufe0e\ufe0f]",
    re.IGNORECASE,
)
_LINE = re.compile(
    r"""(?P<lead>[\s•◦▪‣*_\u2010-\u2015−-]*)
        (?: (?P<ticked>\[\s*(?:[x×✓✔✗✘✕✖☒☑+]|\d{1,3}%?)\s*\]|[☒☑])
          | (?P<against>\[\s*-\s*\]) | (?P<empty>\[\s*\]|☐) )?
        \s*(?P<text>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_DASH = re.compile("[\u2010-\u2015−-]")
_TASK = re.compile(r"\[[^\]]{1,40}\]\s*(?=\S)")
_PLAN = re.compile(r"[\W_]*(?:(?:base|proposed) )?plan(?:\s*[:–—-]\s*|\s+)(.*\w.*)", re.IGNORECASE)
_WRITE_IN = re.compile(r"\(?write[ -]?in\b\)?[\s:–—-]*", re.IGNORECASE)
_TIMES = re.compile(
    r"""(?:[\s,]|(?=[(\[×]))[(\[]?\s*(?:[x×]\s?(\d{1,9})|(\d{1,9})\s?(?:[x×]|times))\s*[)\]]?[\s.!*_]*$
        | ^[(\[]?(?:[x×](\d{1,9})|(\d{1,9})\s?[x×])[)\]]?\s""",
    re.IGNORECASE | re.VERBOSE,
)
# Progress, and whatever else a voter may have copied from the ballot along with the label.
_TRAILING = re.compile(
    r"""[(\[]\s*(?: [\w ]{0,30}?\d+\s*/\s*\d+[^()]{0,30} | (?:about\ [+-]?\d|\d+%\ |[+-]\d)[^()]*
        | (?:(?:once|free|up\ to\ \d+\ times|\d+\ picks)(?:,\ )?)+ )\s*[)\]][\s.!*_]*$""",
    re.IGNORECASE | re.VERBOSE,
)


class _Line(NamedTuple):
    depth: int
    text: str
    ticked: bool


@dataclass
class _Pasted:
    name: str
    ticked: bool = False
    lines: list[_Line] = field(default_factory=list)


def spelling(text: str) -> str:
    """What is compared of a label: its words, without case, punctuation or progress.

    >>> spelling("Take *tea* with Bo Shan! (0/144)")
    'take tea with bo shan'
    """
    text = re.sub("['’]", "", fold(_untrailed(text)))
    return " ".join(re.findall(r"(?:(?<!\w)[+-](?=\d))?[^\W_]+", text)) or text


def _untrailed(text: str) -> str:
    while (trailing := _TRAILING.search(text)) and trailing.start():
        text = text[: trailing.start()].rstrip(" *_")
    return text


def _counted(text: str) -> str:
    """The paste without what is quoted or struck out. Both may nest, and run over lines."""
    kept, depth, start = [], 0, 0
    for tag in _UNCOUNTED.finditer(text):
        stretch = text[start : tag.start()]
        kept.append("\n" * stretch.count("\n") if depth else stretch)
        depth, start = max(depth + (-1 if tag[1] else 1), 0), tag.end()
    if depth:
        raise Invalid("A quote or a strike-out is opened and never closed. Paste all of it.")
    return "".join([*kept, text[start:]])


class Reader:
    def __init__(self, ballot: Ballot, labels: Sequence[Sequence[str]]) -> None:
        """`labels` has every way in which each option has been written."""
        self._ballot = ballot
        self._places: dict[str, list[int]] = {}
        for place, ways in enumerate(labels):
            for each in {*map(spelling, ways)}:
                self._places.setdefault(each, []).append(place)

    def plans(self, text: str) -> Mapping[str, tuple[Choice, ...]]:
        """Each plan of a paste by its name. Lines under no name are the plan ""."""
        if len(text) > _MOST_CHARACTERS:
            raise Invalid("That is too long for a vote. Paste only the plans.")
        loose, *named = self._grouped(text)
        plans: dict[str, tuple[Choice, ...]] = {}
        written = [pasted for pasted in named if pasted.lines]
        if named and not written:
            raise Invalid(f'"Plan {named[0].name}" has no lines. Paste it with what it picks.')
        if len({spelling(pasted.name) for pasted in written}) == 1:
            for pasted in written:
                pasted.lines[:0] = loose.lines
        elif loose.lines:
            written.insert(0, loose)
        for pasted in written:
            choices, name = tuple(self._choices(pasted.lines)), pasted.name
            namesakes = [n for n in plans if spelling(n).startswith(spelling(name))]
            if not any(_picked(plans[other]) == _picked(choices) for other in namesakes):
                taken = spelling(name) in map(spelling, plans)
                plans[f"{name} ({len(namesakes) + 1})" if taken else name] = choices
        if not any(plans.values()):
            raise Invalid("There is no vote in that. A vote's line starts with [X].")
        return plans

    def _grouped(self, text: str) -> list[_Pasted]:
        plans = [_Pasted("")]
        for raw in _counted(text).splitlines():
            line = _MARKUP.sub("", _STRUCK.sub("", raw[:_LONGEST_LINE])).strip()
            parts = _LINE.fullmatch(line)
            assert parts
            depth, words = len(_DASH.findall(parts["lead"])), parts["text"].strip(" *_")
            if line.startswith(">") or parts["against"] or not words:
                continue
            if not self._known(words) and (task := _TASK.match(words)):
                words = words[task.end() :]
            ticked = bool(parts["ticked"])
            opening = _PLAN.fullmatch(words) if not self._known(words) else None
            # Where plans are ticked, a bare line that starts with the word is only talk.
            if opening and not (depth and plans[-1].name) and (ticked or not plans[-1].ticked):
                plans.append(_Pasted(" ".join(opening[1].split()).strip(' .*_"“”'), ticked))
            elif ticked or (plans[-1].name and (depth or self._known(words))):
                # Within a plan, a line whose tick was forgotten is asked about, not dropped.
                plans[-1].lines.append(_Line(depth, words, ticked))
        return plans

    def _known(self, text: str) -> bool:
        return spelling(self._repeated(text)[0]) in self._places

    def _repeated(self, text: str) -> tuple[str, int]:
        """A line without its "x2", and how many times it is meant."""
        if spelling(text) in self._places or not (times := _TIMES.search(bare := _untrailed(text))):
            return text, 1
        count = int(times[times.lastindex or 0])
        if not 1 <= count <= MOST_TIMES:
            raise Invalid(f'"{text}": a line can be taken 1 to {MOST_TIMES} times.')
        return (bare[: times.start()] + bare[times.end() :]).strip(), count

    def _choices(self, lines: Sequence[_Line]) -> Iterator[Choice]:
        options, read = self._ballot.options, list[tuple[int, Choice]]()
        for depth, words, ticked in lines:
            if (write_in := _WRITE_IN.match(words)) and not self._known(words):
                words = words[write_in.end() :]
            if not words:
                continue
            text, times = self._repeated(words)
            above = next((choice for level, choice in reversed(read) if level < depth), None)
            places = self._places.get(spelling(text), []) if ticked else []
            places = [p for p in places if above and options[p].under == above.option] or places
            heading = above and above.option is not None and self._ballot.is_heading(above.option)
            detail = above is not None and not heading
            read.append(
                (depth, Choice(text, times, places[0] if len(places) == 1 else None, detail))
            )
        for number, (_, choice) in enumerate(read):
            if choice.option is None or not self._ballot.is_heading(choice.option):
                yield choice
            elif (unsaid := choice.times - self._taken_under(read, number)) > 0:
                yield structs.replace(choice, option=None, times=unsaid)

    def _taken_under(self, read: Sequence[tuple[int, Choice]], number: int) -> int:
        """How many picks follow a heading as kinds of it."""
        (depth, heading), taken = read[number], 0
        for level, choice in read[number + 1 :]:
            under = None if choice.option is None else self._ballot.options[choice.option].under
            if level <= depth and under != heading.option:
                break
            taken += choice.times
        return taken


def _picked(choices: Sequence[Choice]) -> list[tuple[object, int]]:
    return [(spelling(c.text) if c.option is None else c.option, c.times) for c in choices]
