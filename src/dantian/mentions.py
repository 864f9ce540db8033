"""A sheet's name in a text, kept as a reference.

A rule or a GM writes names. As the text is logged, each becomes a mention: the sheet's id, the name
as it was written, and the face that its bearer then wore. From then on no text is searched.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Final, NamedTuple

from dantian.names import fold

# Unicode keeps these characters for a program's own use, and typed text is cleared of them.
_OPEN, _PART, _CLOSE, _SURE, _SURE_END = "\ufde0\ufde1\ufde2\ufde3\ufde4"
MARKS: Final = re.compile("[\ufde0-\ufde4]")
MENTION: Final = re.compile(f"{_OPEN}(.*?){_PART}(.*?){_PART}(.*?){_CLOSE}", re.DOTALL)
_NAMED: Final = re.compile(f"{_SURE}(.*?){_SURE_END}")

AS_WRITTEN: Final = "\\"
"""Before a name, this keeps it from being taken for a sheet's."""

# In scripts that put no space between words, a name needs none round it.
_LETTER = r"[^\W_\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]"

_TITLES = {
    *("the", "lord", "lady", "master", "mistress", "elder", "sir", "old", "young", "little"),
    *("brother", "sister", "uncle", "aunt", "auntie", "prince", "princess", "king", "queen"),
    "captain",
}
_UNSPACED = "[\u3040-\u9fff\uac00-\ud7af]{3,}"


class Mention(NamedTuple):
    id: str
    """Empty for something that only the GM may know the name of."""
    written: str
    face: str = ""

    def __str__(self) -> str:
        return f"{_OPEN}{self.id}{_PART}{self.written}{_PART}{self.face}{_CLOSE}"


def named(name: str) -> str:
    """A name that is surely a sheet's, in text that has not been logged yet."""
    return f"{_SURE}{name}{_SURE_END}"


def mentions_in(text: str) -> list[Mention]:
    return [Mention(*parts) for parts in MENTION.findall(text)]


def as_written(text: str) -> str:
    """The text with each mention as its writer spelled it."""
    return text if text.isascii() else MARKS.sub("", MENTION.sub(r"\2", text))


def surely_named(text: str) -> list[str]:
    return _NAMED.findall(text)


def without_named(text: str) -> str:
    return _NAMED.sub(" ", text)


def _is_letter(letter: str) -> bool:
    return letter.isalnum() if letter.isascii() else bool(re.match(_LETTER, letter))


def _bounds(name: str) -> tuple[str, str]:
    """The patterns that keep a name from being found inside a longer word."""
    before = f"(?<!{_LETTER})" if _is_letter(name[0]) else ""
    after = f"(?!{_LETTER})" if _is_letter(name[-1]) else ""
    return before, after


@lru_cache(maxsize=256)
def _finder(names: frozenset[str]) -> re.Pattern[str]:
    # A bound takes over a millisecond to compile, so names share theirs.
    runs = groupby(sorted(names, key=len, reverse=True), _bounds)
    each = (f"{before}(?:{'|'.join(map(re.escape, run))}){after}" for (before, after), run in runs)
    return re.compile("|".join(each) or "(?!)")


def finder(names: Iterable[str]) -> re.Pattern[str]:
    """Finds whole names, letter for letter. The longest wins: "Guard captain" is never "Guard"."""
    return _finder(frozenset(filter(None, names)))


def relabelling(labels: Mapping[str, str]) -> Callable[[str], str]:
    """Gives text with each of these names replaced by its label."""
    found = finder(labels)
    return lambda text: found.sub(lambda name: labels[name[0]], text)


def spellings(text: str, names: Iterable[str], *, any_case: bool = False) -> dict[str, str]:
    """Each way in which someone's prose spells one of these names, with that name.

    Case, accents and spacing make no difference, but for one thing: unless `any_case`, a name of
    one word in small letters is taken for the ordinary word, as "will" and "rose" are.

    >>> spellings("GU  WEN will see _Will_ and 林月走", ["Gu Wen", "Will", "林月"])
    {'GU  WEN': 'Gu Wen', 'Will': 'Will', '林月': '林月'}
    """
    folded = text.lower() if text.isascii() else "".join(map(_folded_letter, text))
    found = {}
    for name in names:
        words = (
            "".join(map(_folded_letter, name)).split()
            if not name.isascii()
            else name.lower().split()
        )
        if words and words[0] in folded:
            before, after = _bounds(name)
            pattern = before + r"[\s_-]+".join(map(re.escape, words)) + after
            for written in (text[m.start() : m.end()] for m in re.finditer(pattern, folded)):
                if any_case or words[1:] or not written.islower() or name.islower():
                    found[written] = name
    return found


def telling_parts(name: str) -> list[str]:
    """The words of a name that would give its bearer away by themselves.

    >>> telling_parts("Elder Mo of the Vale")
    ['Mo', 'Vale']
    """
    parts = [part for part in name.split() if part.istitle() and part[1:]]
    parts += [run[1:] for run in re.findall(_UNSPACED, name)]
    return [part for part in parts if fold(part) not in _TITLES]


def short_forms(name: str) -> list[str]:
    """Two or more words running from a longer name.

    >>> short_forms("Elder Mo Yan")
    ['Elder Mo', 'Mo Yan']
    """
    words = name.split()
    runs = (words[a:b] for a in range(len(words)) for b in range(a + 2, len(words) + 1))
    whole = (run for run in runs if run != words and run[0].istitle() and run[-1].istitle())
    return [form for run in whole if telling_parts(form := " ".join(run))]


def _folded_letter(letter: str) -> str:
    """Always one letter, so that places in a folded text are those of the text."""
    return folded if len(folded := fold(letter)) == 1 else letter


class Linker:
    """Turns the names in a text into mentions."""

    def __init__(
        self,
        loose: Mapping[str, Mention | None],
        sure: Mapping[str, Mention] | None = None,
    ) -> None:
        """`loose` has each spelling to look for, with None for the name of a thing, which is left
        whole. `sure` has the sheets that a rule has `named`."""
        self._loose, self._sure = loose, sure or {}
        self._finder = finder(loose)

    def __call__(self, text: str) -> str:
        return "".join(self._pieces(_NAMED.split(text)))

    def _pieces(self, parts: list[str]) -> Iterator[str]:
        for at, part in enumerate(parts):
            yield str(self._sure.get(part, part)) if at % 2 else self._linked(part)

    def _linked(self, text: str) -> str:
        done, end = list[str](), 0
        for found in self._finder.finditer(text):
            before, mention = text[end : found.start()], self._loose[found[0]]
            if mention and before.endswith(AS_WRITTEN):
                before, mention = before[:-1], None
            done += before, str(mention._replace(written=found[0])) if mention else found[0]
            end = found.end()
        return "".join([*done, text[end:]])
