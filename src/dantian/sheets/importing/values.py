"""One value, read off a cursor by the shape that it has to fit. It comes out as plain data."""

import re
from functools import cache
from typing import Any, NamedTuple

from dantian.engine.schema.shapes import (
    Choice,
    Either,
    Fields,
    Flag,
    Keyed,
    Many,
    Maybe,
    Number,
    Shape,
    Spelled,
    Text,
    bare,
    trusting,
)
from dantian.errors import Refused
from dantian.names import fold
from dantian.reading.names import GRAMMAR
from dantian.reading.numbers import read_count
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases
from dantian.sheets.importing import cells

VALUE = "value"
OPENING, CLOSING = ("(", "["), (")", "]")
_STOPS = (",", ";", "|", "·", "•", ":", "!", "?", "…", *OPENING, *CLOSING)
_FIGURE = re.compile(r"[+-]?(\d[\d,]*|\d*\.\d+)")
_GAUGE = re.compile(r"([+-]?\d+)/(\d+)")
_OF = phrases("/ | on | out? of (a possible|a maximum of|max)?")
_FILLED, _EMPTY = "■☒☑●◼⬛▣✖✗✘█", "□☐○◻⬜▢░"
_JOINT = phrases(", and? | and | & | / | +")
_TO = phrases(": | = | -")
_ON = phrases("to | on | of | m 3? | m³")
_FLAGS = Phrases({"yes|y|true|✓|✔": True, "no|n|false": False})
_DENIAL = phrases("not|no|none|never|unknown|tbd|tba|n / a|nil|or|maybe|probably")
_MINUS = str.maketrans("−–", "--")
_LONGEST_NAME = 12


class Gauge(NamedTuple):
    """So much out of so much. For a table, each is a table."""

    value: Any
    most: Any


def at_stop(words: Words, ahead: int = 0) -> bool:
    """Whether a phrase ends here: at the end, at punctuation, or at a dash between spaces."""
    at = words.at + ahead
    if at >= len(words.tokens):
        return True
    key, start, end = words.tokens[at]
    if key in ("-", "."):
        return not words.text[end : end + 1].strip() or words.text[start] == "—"
    return key in _STOPS


def read_value(words: Words, shape: Shape, labels: Phrases[Any]) -> Any:
    """The value that comes next, or None with nothing used. A new word is none of the `labels`."""
    return words.attempt(lambda words: _value(words, shape, labels))


def _value(words: Words, shape: Shape, labels: Phrases[Any]) -> Any:
    shape = shape.shape if isinstance(shape, Maybe) else shape
    match inner := bare(shape):
        case Number():
            figure = read_figure(words, whole=inner.whole)
            return _notation(words, shape, 2) if figure is None and shape is not inner else figure
        case Flag():
            return words.take(_FLAGS, VALUE)
        case Choice():
            return words.take(choices(inner), VALUE)
        case Spelled() | Fields():
            return _notation(words, shape)
        case Either():
            found = (read_value(words, each, labels) for each in inner.shapes)
            return next((value for value in found if value is not None), None)
        case Keyed():
            rated = _rated(words, inner, labels)
            return read_figure(words) if rated is None and shape is not inner else rated
        case Many() if isinstance(inner.item, Number):
            return _notation(words, shape, past=(",",))
        case Many():
            return _listed(words, shape, inner, labels)
        case Text():
            return _name(words)
    return None


@cache
def choices(shape: Choice) -> Phrases[str]:
    """Its words, and their starts where those tell them apart."""
    words = [str(word) for word in shape.words]
    starts = {word[:n]: word for word in words for n in (3, 4) if len(word) > n}
    own = {s: word for s, word in starts.items() if sum(w.startswith(s) for w in words) == 1}
    spelled = {re.sub("re$", "er", word): word for word in words}
    return Phrases(names=own | spelled | {word.replace("_", " "): word for word in words})


def read_figure(words: Words, *, whole: bool = True) -> str | Gauge | None:
    """A number in figures, so many of so many, or a row of boxes."""
    if (boxes := _boxes(words)) and not (_GAUGE.fullmatch(key := words.key()) or key.isdigit()):
        return boxes
    if whole and (gauge := _GAUGE.fullmatch(words.key())):
        words.use(1, VALUE)
        return _agreed(Gauge(gauge[1], gauge[2]), boxes)
    if not _FIGURE.fullmatch(words.key()):
        return (
            None
            if boxes or (spelled := read_count(words, VALUE)) is None
            else _out_of(words, str(spelled))
        )
    decimal_comma = not whole and words.key(1) == "," and words.key(2).isdigit()
    length = 3 if decimal_comma and " " not in words.source(words.at, words.at + 3) else 1
    try:
        figure = cells.number(
            words.use(length, VALUE).replace(" ", "").lstrip("+").translate(_MINUS), [], whole=whole
        )
    except Refused:
        return None
    found = _out_of(words, figure)
    return _agreed(found, boxes) if isinstance(found, Gauge) else None if boxes else found


def _out_of(words: Words, figure: str) -> str | Gauge:
    start = words.at
    if words.take(_OF, FILLER) and (most := read_count(words, VALUE)) is not None:
        return Gauge(figure, str(most))
    words.back(start)
    return figure


def _agreed(gauge: Gauge, boxes: Gauge | None) -> Gauge | None:
    return gauge if boxes in (None, gauge) else None


def _boxes(words: Words) -> Gauge | None:
    filled = empty = 0
    while key := words.key():
        if key in _FILLED or key in _EMPTY:
            length, full = 1, key in _FILLED
        elif key == "[" and words.key(1) == "]":
            length, full = 2, False
        elif key == "[" and words.key(2) == "]" and words.key(1) in ("x", "✓", "✔", "#", "*", "_"):
            length, full = 3, words.key(1) != "_"
        else:
            break
        words.use(length, VALUE)
        filled, empty = filled + full, empty + (not full)
    return Gauge(str(filled), str(filled + empty)) if filled or empty else None


def _notation(words: Words, shape: Shape, most: int = 16, past: tuple[str, ...] = ()) -> Any:
    """The longest run of words that the shape itself can read."""
    count = 0
    while count < most and words.key(count):
        if at_stop(words, count) and words.key(count) not in past:
            break
        if past and re.match(r"\+\d", words.key(count)):
            break  # In "5, 6, +1" the last is a bonus.
        count += 1
    for length in range(count, 0, -1):
        text = words.source(words.at, words.at + length)
        if text[-1] not in past and _fits(shape, text):
            return words.use(length, VALUE)
    return None


def _fits(shape: Shape, raw: object) -> bool:
    try:
        shape.read(raw, trusting)
    except Refused:
        return False
    return True


def _name(words: Words) -> str | None:
    """All the words up to a stop, unless they say that there is no such name."""
    count = 0
    while not at_stop(words, count):
        count += 1
    denied = words.length(_DENIAL) or any(words.key(n) in ("not", "or") for n in range(count))
    if not 0 < count <= _LONGEST_NAME or denied or words.key(count) == "?":
        return None
    return words.use(count, VALUE)


def read_word(words: Words, labels: Phrases[Any]) -> str | None:
    """One word of an open vocabulary, such as an aspect."""
    key = words.key()
    if not key.isalpha() or len(key) < 2 or key in GRAMMAR or key in _DENIAL:
        return None
    return None if words.length(labels) else fold(words.use(1, VALUE))


def _listed(words: Words, shape: Shape, many: Many, labels: Phrases[Any]) -> list[Any] | None:
    single, items, end = cells.is_single_words(shape), list[Any](), words.at
    while not (items and words.length(labels)):
        item = read_word(words, labels) if single else read_value(words, many.item, labels)
        # After a comma, a word that goes on is the start of something else.
        ended = at_stop(words) or words.length(_JOINT) or not words.key().isalpha()
        if item is None or (items and not ended and not words.length(labels)):
            break
        items.append(item)
        end = words.at
        if not words.take(_JOINT, FILLER):
            break
    words.back(end)
    return items or None


def _rated(words: Words, shape: Keyed, labels: Phrases[Any]) -> dict[str, Any] | Gauge | None:
    """Names with numbers: "Fire 20, Heavens 5", "+1 Fire" or "Sound 14/22"."""

    def key_of() -> Any:
        open_word = isinstance(bare(shape.key), Text)
        return read_word(words, labels) if open_word else read_value(words, shape.key, labels)

    def pair(words: Words) -> tuple[str, Any] | None:
        if (key := key_of()) is not None:
            if not isinstance(bare(shape.key), Text):
                words.skip(_TO)
            bracketed = words.key() == "(" and words.key(2) == ")"
            words.use(int(bracketed), FILLER)
            value = read_value(words, shape.value, labels)
            words.use(int(bracketed and value is not None), FILLER)
        else:
            value = read_value(words, shape.value, labels)
            words.skip(_ON)
            key = key_of() if value is not None else None
        return None if key is None or value is None else (str(key), value)

    found, end = dict[str, Any](), words.at
    figure_first = not words.key().isalpha()
    while figure_first != words.key().isalpha() and (each := words.attempt(pair)):
        if each[0] in found:
            break
        found[each[0]], end = each[1], words.at
        words.take(_JOINT, FILLER)
    words.back(end)
    gauges = {key: value for key, value in found.items() if isinstance(value, Gauge)}
    if not gauges:
        return found or None
    if len(gauges) < len(found):
        return None
    return Gauge({k: g.value for k, g in gauges.items()}, {k: g.most for k, g in gauges.items()})
