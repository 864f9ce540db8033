"""Numbers under labels of the GM's own, such as "Iron +2, Supply 3/5"."""

import re
from typing import NamedTuple

from dantian.reading.markup import Plain

_FILLED, _EMPTY = "■☒☑●◼⬛▣█", "□☐○◻⬜▢░"
_NUMBER = (
    r"(?P<value>[+\-−–]?(?:\d{1,3}(?:,\d{3})+|\d{1,9}))(?: ?(?:/|(?:out )?of) ?(?P<most>\d{1,9}))?"
    rf"|(?P<boxes>(?:[{_FILLED}{_EMPTY}] ?|\[[ xX]\] ?)+(?<! ))"
)
_WORD = r"[^\W\d_][\w'’]*(?:-[^\W\d_]+)?"
_ONE = re.compile(_NUMBER)
_TALLY = re.compile(
    rf"(?P<label>{_WORD}(?: {_WORD}){{0,2}}?)(?: ?[:=] *| [-–—] | +| ?(?P<open>\()|(?=[+−]))"
    rf"(?:{_NUMBER})(?(open)\))(?:\.?$| *[,;|•·/] +| +(?=[A-Z]))"
)


class Tally(NamedTuple):
    label: str
    counter: dict[str, str]
    words: Plain


def counter_of(text: str) -> dict[str, str] | None:
    """A counter's value and maximum, if the text is a number and no more."""
    found = _ONE.fullmatch(text)
    return found and _counter(found)


def _counter(found: re.Match[str]) -> dict[str, str]:
    if found["boxes"]:
        boxes = re.findall(r"\[.\]|\S", found["boxes"])
        filled = sum(box in _FILLED or box.lower() == "[x]" for box in boxes)
        return {"value": str(filled), "max": str(len(boxes))}
    value = re.sub("[−–]", "-", found["value"]).replace(",", "").lstrip("+")
    return {"value": value} | ({"max": found["most"]} if found["most"] else {})


def tallies_in(words: Plain) -> list[Tally]:
    """All of them, or none if the line says anything else."""
    found, at = list[Tally](), 0
    while at < len(words.text):
        if not (each := _TALLY.match(words.text, at)):
            return []
        end = max(each.end(group) for group in ("value", "most", "boxes")) + bool(each["open"])
        found.append(Tally(each["label"], _counter(each), words[at:end]))
        at = each.end()
    return found
