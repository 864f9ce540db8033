"""Reading an effect as people write it, into the fields of an `Effect`."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, NamedTuple

from dantian.engine.effect_words import (
    AGAINST,
    NUMBER,
    ON,
    SIGNS,
    WHEN,
    WORDS,
    Span,
    Test,
    Unit,
    scene_word,
)
from dantian.errors import Invalid, Unknown
from dantian.names import fold, listed, match, nearest
from dantian.numbers import parse_number

Fields = dict[str, Any]

_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3}
_COUNTS |= {"this": 1, "the": 1, "the rest of the": 1, "the rest of this": 1}
_USES = re.compile(
    r"[ ,(]+(?:(once|twice|thrice)|(\d{1,4}|one|two|three) ?(?:times?|uses?|x)|(\d{1,4})(?= ?/))"
    r" ?(?:(?:per|an?|each|every) |/ ?)([^\W\d]+)\)?(?!\S)",
    re.IGNORECASE,
)
_SPAN = r"(\d{1,4}|the rest of th(?:e|is)|this|the|an?|one|two|three) ([^\W\d]+)"
_DURATION = re.compile(rf"[ ,(]+for {_SPAN}\)?(?!\S)", re.IGNORECASE)
_TOKEN = re.compile(r'"[^"]*"|[^\s"]+')
_NAME = re.compile(r'"([^"]*)"|((?:(?! and | or )[^,"])+)(?: and | or )?')
_FILLER = re.compile(r"^(and|or) | (rolls?|checks?)$")
_SIGN_WORDS = {"over": "above", ">": "above", "under": "below", "<": "below"}
_SIGN_WORDS |= {">=": "at least", "<=": "at most", "more than": "above", "less than": "below"}
_TEST = re.compile(
    rf"(.+?) ?(?:\bis )?(\b(?:{'|'.join(SIGNS)}|over|under|more than|less than)\b|[<>]=?) ?"
    rf"(?:({NUMBER}) ?(%?)|(half))"
)
_NEXT_CONDITION = re.compile(
    r",? (?:and )?(?=(?:while|when|if) )|,? and |(?<=[\d%]),? (?=\w)|(?<=half) "
)


class Reader(NamedTuple):
    """Reads the effects of one game."""

    units: tuple[Unit, ...]
    periods: tuple[str, ...]

    def effect(self, text: str) -> Fields:
        if len(text) > 2 and text[0] == text[-1] == '"':
            return {"unit": WORDS, "words": text[1:-1]}
        if not (start := self._unit(text.rstrip("."))):
            return self._words(text)
        hit, unit = start
        rest, limits = self._limits(text.rstrip(".")[hit.end() :])
        clauses = _clauses(rest)
        # "2 dice were lost" and "No ones cross him" only begin like effects.
        if "" in clauses and text[0] not in "+-" and not _has_figure(hit):
            return self._words(text)
        return {"unit": unit.key, "amount": _amount(unit, hit), **limits, **self._scope(clauses)}

    def span(self, text: str) -> Span:
        if not (parts := re.fullmatch(rf"(?:for )?{_SPAN}", fold(text))):
            such = f"2 {self.periods[-1]}s" if self.periods else "2 rounds"
            raise Invalid(f'Write how long it lasts like "{such}"; not "{text[:40]}".')
        return self._span(parts[1], parts[2])

    def period(self, text: str) -> str:
        word = fold(text)
        ends = (word, word.removesuffix("s"), word.removesuffix("es"))
        word = next((each for each in ends if each in self.periods), ends[1])
        return match(word, self.periods, "stretch of time", prefix=False)

    @property
    def nouns(self) -> list[str]:
        """What follows the number in each unit that takes one."""
        spellings = (s for unit in self.units for s in (*unit.spellings, unit.one))
        return [s.partition(" ")[2] for s in spellings if s.startswith("+N") and " " in s]

    def _unit(self, text: str) -> tuple[re.Match[str], Unit] | None:
        """The longest spelling that the text begins with, or else a bare number."""
        hits = [(hit, u) for u in self.units for p in u.patterns if (hit := p.match(text))]
        if not hits and self.units and (bare := re.match(r"(?P<n>[+-]\d{1,9})(?!\S)", text)):
            return bare, self.units[0]
        return max(hits, key=lambda pair: pair[0].end(), default=None)

    def _words(self, text: str) -> Fields:
        """Words that are almost an effect are refused, since they would silently do nothing."""
        start = _pattern_of(text).split()
        spellings = [s for unit in self.units for s in (*unit.spellings, unit.one) if s]
        patterns = {_pattern_of(spelling.replace("N", "1")): spelling for spelling in spellings}
        for wanted, spelling in patterns.items():
            typed = " ".join(start[: len(wanted.split())])
            if typed not in patterns and nearest(typed, [wanted], 0.85):
                cause = f'"{text[:60]}" is almost an effect. Did you mean "{spelling}"?'
                raise Unknown(f"{cause} Mere words can go in double quotes.", spelling)
        if self.units and re.match(r"[+-] ?[\d.]", text):
            known = listed((f'"{unit.spellings[0]}"' for unit in self.units), "or")
            raise Invalid(f'"{text[:60]}" is no effect of this game. It has {known}.')
        try:
            words, limits = self._limits(text)
        except Invalid:
            words, limits = text, {}
        return {"unit": WORDS, "words": words.strip(), **limits}

    def _span(self, count: str, period: str) -> Span:
        if not (times := _COUNTS.get(count.lower()) or int(count)):
            raise Invalid("An effect that has no uses or no time could never count.")
        return Span(times, self.period(period))

    def _limits(self, text: str) -> tuple[str, Fields]:
        """The text without its uses and its duration, and those."""
        limits = {}
        if uses := _USES.search(text):
            limits["uses"] = self._span(uses[1] or uses[2] or uses[3], uses[4])
            text = text[: uses.start()] + text[uses.end() :]
        for lasts in _DURATION.finditer(text):
            # "for the Hunt" names a roll; "for 2 weks" is a slip.
            if fold(lasts[1]) not in ("the", "a", "an") or nearest(lasts[2], self.periods, 0.8):
                limits["lasts"] = self._span(lasts[1], lasts[2])
                return text[: lasts.start()] + text[lasts.end() :], limits
        return text, limits

    def _scope(self, clauses: dict[str, list[str]]) -> Fields:
        texts = {part: " ".join(words).strip(" ,") for part, words in clauses.items()}
        if "" in texts and "on" in texts:
            match(texts[""], self.nouns, "kind of effect", prefix=False)
            raise Invalid(f'"{texts[""]}" is out of place. An effect does one thing.')
        if empty := next((p for p, words in clauses.items() if not words[p == "when" :]), None):
            raise Invalid(f'The effect stops short after "{empty}".')
        on = _names(texts.get("on") or texts.get("", ""))
        if second := next((name for name in on if re.match(r"[+-]\d", name)), None):
            raise Invalid(f'An effect does one thing. Give "{second}" as an effect of its own.')
        tags = (fold(tag).removeprefix("the ") for tag in _names(texts.get("against", "")))
        return {"on": on, "against": ", ".join(tags), **_conditions(fold(texts.get("when", "")))}


def _pattern_of(text: str) -> str:
    return re.sub(rf"[+-]?(?:{NUMBER})", "#", fold(text))


def _has_figure(hit: re.Match[str]) -> bool:
    """Whether it holds a figure that is no mere count at the start of a sentence."""
    return bool(re.search(r"\d", re.sub(rf"^(?:{NUMBER}) ", "", hit[0])))


def _amount(unit: Unit, hit: re.Match[str]) -> int | Fraction:
    if not (number := hit.groupdict().get("n")):
        return 0
    amount = parse_number(number.replace(" ", ""))
    if unit.whole and amount.denominator != 1:
        raise Invalid(f'"{hit[0]}" needs a whole number.')
    if not unit.least <= amount <= unit.most:
        raise Invalid(f'In "{hit[0]}" the number runs from {unit.least:,} to {unit.most:,}.')
    return int(amount) if amount.denominator == 1 else amount


def _clauses(text: str) -> dict[str, list[str]]:
    """The words after each keyword. Those before any are under ""."""
    clauses: dict[str, list[str]] = {}
    part = ""
    words = _TOKEN.findall(text.strip(" ,"))
    for word, following in zip(words, [*words[1:], ""], strict=False):
        low = word.lower()
        new = "on" if low in ON else "against" if low in AGAINST else "when" * (low in WHEN)
        if new and new != part and not (low == "at" and following.lower() in ("least", "most")):
            if new in clauses:
                raise Invalid(f'"{word}" comes twice. Join the two with a comma, or quote a name.')
            part = new
            clauses[part] = [low] if part == "when" else []
        else:
            clauses.setdefault(part, []).append(word)
    return clauses


def _names(text: str) -> tuple[str, ...]:
    names = (quoted or _FILLER.sub("", bare.strip()) for quoted, bare in _NAME.findall(text))
    return tuple(name for name in names if name not in ("", "and", "or"))


def _conditions(text: str) -> Fields:
    """Words of the scene, and at most one test of the sheet."""
    parts = {part: _TEST.fullmatch(scene_word(part)) for part in _NEXT_CONDITION.split(text)}
    if not (tests := [test for test in parts.values() if test]):
        return {"when": text}
    if tests[1:]:
        raise Invalid("An effect can test only one stock.")
    stock, sign, number, share, half = tests[0].groups()
    test = Test(
        stock, _SIGN_WORDS.get(sign, sign), parse_number(number or "50"), bool(share or half)
    )
    when = " and ".join(part for part, test in parts.items() if not test)
    return {"test": test, "when": when if not when or when.split()[0] in WHEN else f"when {when}"}
