"""The GM's own chapter, with places left in it for the update, the ballot and the sheets."""

import re
from collections.abc import Sequence

from dantian.engine.blocks import Block
from dantian.errors import Illegal, Invalid, Way
from dantian.render.posts import as_markup

_PLACE = re.compile(r"\{\{ *(update|ballot|sheets) *\}\}", re.IGNORECASE)


def places_in(chapter: str) -> list[str]:
    """What the chapter leaves a place for, as with `{{update}}`."""
    places = [place.lower() for place in _PLACE.findall(chapter)]
    if twice := next((place for place in places if places.count(place) > 1), None):
        raise Invalid(f"The chapter has {{{{{twice}}}}} twice. Leave one.", field="into")
    return places


def filled(
    chapter: str,
    format: str,
    update: Sequence[Block],
    sheets: Sequence[Block] = (),
    ballot: Sequence[Block] = (),
    *,
    full: bool = False,
) -> str:
    r"""The chapter, untouched but for its places. Without one, the update goes at the end.

    >>> from dantian.engine import Line
    >>> filled("[I]Rain.[/I]\r\n{{update}}\r\nEnd", "bbcode", [Line("a\nb")])
    '[I]Rain.[/I]\r\na\r\nb\r\nEnd'
    """
    places, newline = places_in(chapter), "\r\n" if "\r\n" in chapter else "\n"
    if "ballot" in places and not ballot:
        cause = "The chapter has a place for the ballot, and there is none."
        raise Illegal(cause, Way("write one", action="ballot"), field="into")
    if "update" not in places:
        chapter += newline * (1 if chapter.endswith("\n") else 2) + "{{update}}" + newline
    parts = {"update": update, "sheets": sheets, "ballot": ballot}

    def markup(place: re.Match[str]) -> str:
        return as_markup(parts[place[1].lower()], format, full=full).replace("\n", newline)

    return _PLACE.sub(markup, chapter)
