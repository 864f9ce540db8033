"""The GM's own chapter, with places left in it for the update, the ballot and the sheets."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from dantian.engine.blocks import Block
from dantian.errors import Illegal, Invalid, Way
from dantian.names import fold, nearest
from dantian.render.brief import outcomes
from dantian.render.posts import as_markup

_PLACES = ("update", "ballot", "sheets")
_OTHER_WORDS = {"vote": "ballot", "votes": "ballot", "dice": "update", "rolls": "update"}
_BRACED = re.compile(r"\{\{\s*([^{}\n]{1,40}?)\s*\}\}")


def places_in(chapter: str) -> list[str]:
    """What the chapter leaves a place for, as with `{{update}}`. A slip for a place is refused."""
    for word in map(fold, strays_in(chapter)):
        if meant := _OTHER_WORDS.get(word) or nearest(word, _PLACES, 0.7):
            cause = f"The chapter has {{{{{word}}}}}. Did you mean {{{{{meant}}}}}?"
            raise Invalid(cause, field="into")
    places = [word.lower() for word in _BRACED.findall(chapter) if word.lower() in _PLACES]
    if twice := next((place for place in places if places.count(place) > 1), None):
        raise Invalid(f"The chapter has {{{{{twice}}}}} twice. Leave one.", field="into")
    return places


def strays_in(chapter: str) -> list[str]:
    """Whatever else it has in double braces."""
    return [word for word in _BRACED.findall(chapter) if word.lower() not in _PLACES]


def remarks_on(chapter: str) -> list[str]:
    strays = dict.fromkeys(strays_in(chapter))
    return [f"{{{{{word}}}}} is no place that dantian fills, so it stays." for word in strays]


def with_places(chapter: str, fill: Callable[[str], str]) -> str:
    """The chapter with each place filled. Without one for it, the update goes at the end."""
    newline = "\r\n" if "\r\n" in chapter else "\n"
    if "update" not in places_in(chapter) and fill("update"):
        gap = newline * (1 if chapter.endswith("\n") else 2)
        chapter += gap + "{{update}}" + newline

    def place(found: re.Match[str]) -> str:
        word = found[1].lower()
        return fill(word).replace("\n", newline) if word in _PLACES else found[0]

    return _BRACED.sub(place, chapter)


def filled(
    chapter: str,
    format: str,
    update: Sequence[Block],
    sheets: Sequence[Block | str] = (),
    ballot: Sequence[Block] = (),
    *,
    full: bool = False,
) -> str:
    r"""The chapter, untouched but for its places.

    >>> from dantian.engine import Line
    >>> filled("[I]Rain.[/I]\r\n{{update}}\r\nEnd", "bbcode", [Line("a\nb")])
    '[I]Rain.[/I]\r\na\r\nb\r\nEnd'
    """
    if "ballot" in places_in(chapter) and not ballot:
        cause = "The chapter has a place for the next ballot, and there is none yet."
        raise Illegal(cause, Way("write one", action="ballot"), field="into")
    parts: dict[str, Sequence[Block | str]] = {
        "update": update if full or outcomes(update) else (),
        "sheets": sheets,
        "ballot": ballot,
    }
    return with_places(chapter, cache(lambda place: _written(parts[place], format, full)))


def _written(part: Sequence[Block | str], format: str, full: bool) -> str:
    """Text among the blocks is the GM's own markup, and stands as it is."""
    texts = list[str]()
    for is_text, run in groupby(part, lambda each: isinstance(each, str)):
        pieces: list[Any] = [*run]
        texts += pieces if is_text else [as_markup(pieces, format, full=full)]
    return "\n\n".join(texts)
