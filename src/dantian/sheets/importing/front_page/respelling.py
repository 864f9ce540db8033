"""A new value, written as the page wrote the old one."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeGuard

from dantian.names import capitalised, fold, same
from dantian.sheets.importing.front_page import tags
from dantian.sheets.layout import value_text

NUMERAL = re.compile(
    r"(?<![\d.])(?:(?<![\w)])[+\-−–] ?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+(?![\d,]))?)"
)
BOXES = re.compile(
    r"(?:[■☒☑●◼⬛▣✖✗✘█□☐○◻⬜▢░]|\[[ xX✓✔#*_]?\])(?: ?(?:[■☒☑●◼⬛▣✖✗✘█□☐○◻⬜▢░]|\[[ xX✓✔#*_]?\]))*"
)

_BOX = re.compile(r"\[.?\]|\S")
_PAIRS = [*zip("■☒☑●◼⬛▣█✖✗✘", "□☐☐○◻⬜▢░☐☐☐", strict=True), ("[X]", "[ ]")]
_EMPTY = ("□", "☐", "○", "◻", "⬜", "▢", "░", "[ ]", "[]", "[_]")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_ANSWERS = (("no", "yes"), ("n", "y"), ("false", "true"))
_JOINT = re.compile(r" ?[/+&] ?|[,;] ")

Escape = Callable[[str], str]


def is_number(value: object) -> TypeGuard[Any]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def number_in(numeral: str) -> float:
    text = re.sub("[−–]", "-", numeral.replace(" ", ""))
    return float(re.sub(r",(?=\d{3}\b)", "", text).replace(",", "."))


def respelled(text: str, was: Any, now: Any, escape: Escape) -> str:
    if now in (None, "", [], {}):
        return ("None" if text[:1].isupper() else "none") + tags.without(text)
    if is_number(now):
        return _number(text, now)
    if isinstance(now, dict) and isinstance(was, dict):
        return _table(text, was, now, escape)
    if isinstance(now, list) and isinstance(was, list):
        return _list(text, was, now, escape)
    words = value_text(now)
    if not (isinstance(was, str) and was in text):
        words = cased(words, text)
    return escape(words) + tags.without(text)


def cased(words: str, like: str) -> str:
    if like.isupper() and len(like) > 1:
        return words.upper()
    if like.islower() and not words[1:].islower():
        return words
    return capitalised(words) if like[:1].isupper() else words


def answer(text: str, now: bool) -> str | None:
    """The other one of "yes" and "no", if the text is either."""
    return next((cased(pair[now], text) for pair in _ANSWERS if fold(text) in pair), None)


def boxes(text: str, filled: int, most: int) -> str:
    drawn = _BOX.findall(text)
    full, empty = next((p for p in _PAIRS if drawn[0] in p or drawn[-1] in p), _PAIRS[-1])
    full = next((box for box in drawn if box not in _EMPTY), full)
    empty = next((box for box in drawn if box in _EMPTY), empty)
    gap = " " if text.removeprefix(drawn[0]).startswith(" ") else ""
    return gap.join([full] * filled + [empty] * (most - filled))


def _number(text: str, now: float) -> str:
    if text in _ROMAN and now in range(1, len(_ROMAN) + 1):
        return _ROMAN[int(now) - 1]
    figure = f"{now:,}" if re.search(r"\d,\d{3}", text) else value_text(now).replace(",", "")
    if re.fullmatch(r"\d+,\d\d?", text):
        figure = figure.replace(".", ",")
    if text[:1] == "+" and now >= 0:
        return f"+{figure}"
    return figure.replace("-", text[0]) if text[:1] in ("−", "–") else figure


def _table(text: str, was: Mapping[str, Any], now: Mapping[str, Any], escape: Escape) -> str:
    """Such as "Fire 20, Air 5". Each pair is written as the first one was."""
    first = _JOINT.split(text)[0]
    word, numeral = re.search(r"[^\W\d_]+", first), NUMERAL.search(first)
    if not (word and numeral and all(map(is_number, now.values()))):
        return escape(value_text(now))
    short = same(word[0], was) is None

    def pair(key: str, value: float) -> str:
        figure = first[: numeral.start()] + _number(numeral[0], value) + first[numeral.end() :]
        name = cased(key[: len(word[0])] if short else key, word[0])
        return figure.replace(word[0], escape(name), 1)

    joint = _JOINT.search(text)
    return (joint[0] if joint else ", ").join(pair(*each) for each in now.items())


def _list(text: str, was: Sequence[Any], now: Sequence[Any], escape: Escape) -> str:
    olds, news = ([*map(value_text, each)] for each in (was, now))
    sentences = any(" " in each for each in news)
    if sentences:
        between = " " if all(each[-1:] in ".!?" for each in news[:-1]) else "; "
    else:
        between = joint[0] if (joint := _JOINT.search(text)) else ", "
    if olds and news[: len(olds)] == olds:
        kept, news = [text], news[len(olds) :]
    else:
        kept = []
    written = (escape(each if sentences else cased(each, text)) for each in news)
    return between.join([*kept, *written]) + ("" if kept else tags.without(text))
