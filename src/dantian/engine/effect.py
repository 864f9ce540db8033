"""The effect language: WHAT [on ROLLS] [against TAG] [when CONDITION] [USES or DURATION].

A game subclasses `Effect` with its own units and periods. Text that begins with none of its units
is mere words, which stay on the sheet and are quoted when they are invoked.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Final, NamedTuple, Self

from dantian.engine.schema.marks import Notation
from dantian.engine.schema.plain import plain
from dantian.errors import Invalid, Unknown
from dantian.names import fold, listed, match, nearest, same, slip_for, tidy
from dantian.numbers import counted, parse_number

WORDS: Final = "words"
EVERY_ROLL: Final = "all"

_NUMBER = r"\d{1,9}(?:[./]\d{1,9})?|\.\d{1,9}"
_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3}
_COUNTS |= {"this": 1, "the": 1, "the rest of the": 1, "the rest of this": 1}
_USES = re.compile(
    r"[ ,(]+(?:(once|twice|thrice)|(\d{1,4}|one|two|three) ?(?:times?|uses?|x)|(\d{1,4})(?= ?/))"
    r" ?(?:(?:per|an?|each|every) |/ ?)([^\W\d]+)\)?(?!\S)",
    re.IGNORECASE,
)
_SPAN = r"(\d{1,4}|the rest of th(?:e|is)|this|the|an?|one|two|three) ([^\W\d]+)"
_DURATION = re.compile(rf"[ ,(]+for {_SPAN}\)?(?!\S)", re.IGNORECASE)
_ON, _AGAINST = ("on", "to", "for"), ("against", "vs", "vs.", "versus")
_WHEN = ("when", "while", "at", "in", "near", "during", "if")
_TOKEN = re.compile(r'"[^"]*"|[^\s"]+')
_ROLL = re.compile(r'"([^"]*)"|((?:(?! and | or )[^,"])+)(?: and | or )?')
_FILLER = re.compile(r"^(and|or) | (rolls?|checks?)$")
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}
_TEST_WORDS = {"over": "above", ">": "above", "under": "below", "<": "below"}
_TEST_WORDS |= {">=": "at least", "<=": "at most", "more than": "above", "less than": "below"}
_TEST = re.compile(
    rf"(.+?) ?(?:\bis )?(\b(?:{'|'.join(_TESTS)}|over|under|more than|less than)\b|[<>]=?) ?"
    rf"(?:({_NUMBER}) ?(%?)|(half))"
)


@dataclass(frozen=True)
class Unit:
    """One thing that an effect can do, such as adding dice.

    Each spelling has N for the number, or +N for one with a sign. The first is how it is printed,
    and the one named `one`, if any, how it is printed for 1.
    """

    key: str
    spellings: tuple[str, ...]
    one: str = ""
    rolls: bool = True
    """It bears on rolls, and so can be `on` some and `against` a tag."""
    whole: bool = True
    least: int = -10_000
    most: int = 10_000

    @cached_property
    def patterns(self) -> list[re.Pattern[str]]:
        def pattern(spelling: str) -> re.Pattern[str]:
            text = re.escape(spelling).replace(r"\+N", "N").replace(r"N\ ", "N ?")
            text = text.replace("xN", "[x×*] ?N").replace("N", rf"(?P<n>[+-]? ?(?:{_NUMBER}))")
            return re.compile(rf"{text}(?![^\s,])", re.IGNORECASE)

        return [pattern(spelling) for spelling in filter(None, (*self.spellings, self.one))]

    def spelled(self, amount: int | Fraction) -> str:
        spelling = self.one if self.one and abs(amount) == 1 else self.spellings[0]
        number = str(plain(amount, exact=True))
        return spelling.replace("+N", number if amount < 0 else "+N").replace("N", number)


class Span(NamedTuple):
    """So many periods: how long an effect lasts, or how many uses it has in one."""

    times: int
    period: str

    def __str__(self) -> str:
        return counted(self.times, self.period)


class Test(NamedTuple):
    """A condition on the bearer's sheet, such as "anam above 50%"."""

    stock: str
    sign: str
    number: Fraction
    share: bool

    def holds(self, value: int | Fraction, most: int | Fraction | None) -> bool:
        return _TESTS[self.sign](
            value, self.number * (most or 0) / 100 if self.share else self.number
        )

    def __str__(self) -> str:
        return f"{self.stock} {self.sign} {plain(self.number, exact=True)}{'%' * self.share}"


@dataclass(frozen=True)
class Effect(Notation):
    example: ClassVar[str] = '"+2 on Stealth at night"'
    units: ClassVar[tuple[Unit, ...]] = ()
    """The first is what a bare number means, as in "+2 Stealth"."""
    periods: ClassVar[tuple[str, ...]] = ()
    """The game's stretches of time, shortest first."""
    doings: ClassVar[tuple[str, ...]] = ()
    """Kinds of roll that are written as conditions, as "in combat" is."""

    unit: str
    amount: int | Fraction = 0
    on: tuple[str, ...] = ()
    against: str = ""
    when: str = ""
    """A word of the scene, after its preposition: "at night"."""
    test: Test | None = None
    uses: Span | None = None
    lasts: Span | None = None
    words: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        effect: Self = _parsed(cls, tidy(text).replace("−", "-"))
        return effect

    @classmethod
    def in_words(cls, text: str) -> Self:
        return cls(WORDS, words=text)

    @classmethod
    def span(cls, text: str) -> Span:
        """Read "2 weeks" or "this fight"."""
        if not (parts := re.fullmatch(rf"(?:for )?{_SPAN}", fold(text))):
            such = f"2 {cls.periods[-1]}s" if cls.periods else "2 rounds"
            raise Invalid(f'Write how long it lasts like "{such}"; not "{text[:40]}".')
        return _span(cls, parts[1], parts[2])

    @classmethod
    def period(cls, text: str) -> str:
        word = fold(text)
        word = word[:-1] if word.endswith("s") and word not in cls.periods else word
        return match(word, cls.periods, "stretch of time", prefix=False)

    @classmethod
    def left(cls, lasts: Span, ended: str) -> Span | None:
        """What is left of a duration when a period ends. A longer period ends shorter ones."""
        if cls.periods.index(lasts.period) > cls.periods.index(ended):
            return lasts
        goes_on = lasts.period == ended and lasts.times > 1
        return Span(lasts.times - 1, ended) if goes_on else None

    def after(self, period: str) -> Self | None:
        """The effect once a period has ended, or None if it has run out."""
        if self.lasts is None:
            return self
        return replace(self, lasts=left) if (left := self.left(self.lasts, period)) else None

    @property
    def kind(self) -> Unit | None:
        return next((unit for unit in self.units if unit.key == self.unit), None)

    @property
    def worth(self) -> str:
        """What it does, without what it is for."""
        return self.kind.spelled(self.amount) if self.kind else self.words

    @property
    def scene(self) -> str:
        """The word of the scene that it waits for."""
        return scene_word(self.when)

    def is_on(self, rolls: Iterable[str]) -> bool:
        """Whether it names one of these words, or the start of one, as "Craft" does."""
        rolls = [EVERY_ROLL, *map(fold, rolls)]
        return any(_starts(roll, fold(word)) for word in self.on for roll in rolls)

    def is_against(self, tags: Iterable[str]) -> bool:
        return not self.against or _singular(self.against) in map(_singular, tags)

    def check(self, rolls: Collection[str], tags: Collection[str], scenes: Collection[str]) -> None:
        """Refuse an effect that could never count, because a word is a slip for a known one."""
        spelled = (s for unit in self.units for s in unit.spellings)
        known = [EVERY_ROLL, *rolls, *(s[3:] for s in spelled if s.startswith("+N "))]
        if self.on and self.when and (whole := same(f"{self.on[-1]} {self.when}", rolls)):
            raise Invalid(f'Put "{whole}" in double quotes, or it reads as a condition.')
        slips = [(w, known) for w in self.on if not any(_starts(fold(r), fold(w)) for r in known)]
        slips += [(self.against, [*tags])] if not self.is_against(tags) else []
        for word, among in (*slips, *([(self.scene, [*scenes])] if self.when else [])):
            starts = [name.split()[0] for name in among]
            if guess := slip_for(word, among) or slip_for(word, starts):
                cause = f'"{self}" could never count: there is no "{word}". Did you mean "{guess}"?'
                raise Unknown(cause, guess)

    def __str__(self) -> str:
        if self.unit == WORDS and not (self.uses or self.lasts):
            return self.words if _reads_as_words(type(self), self.words) else f'"{self.words}"'
        often = self.uses and {1: "once", 2: "twice"}.get(self.uses.times)
        this = self.lasts and self.lasts.times == 1
        parts = [
            self.worth,
            self.on and f"on {', '.join(map(_quoted, self.on))}",
            self.against and f"against {_quoted(self.against)}",
            self.when,
            self.test and f"while {self.test}",
            self.uses and f"{often or f'{self.uses.times} times'} per {self.uses.period}",
            self.lasts and f"for {f'this {self.lasts.period}' if this else self.lasts}",
        ]
        return " ".join(str(part) for part in parts if part)


def scene_word(text: str) -> str:
    """The word of the scene in a condition or a command: "night" in "during the night"."""
    words = fold(text).split()
    while words[1:] and words[0] in (*_WHEN, "the", "a", "it", "is", "it's"):
        del words[0]
    return " ".join(words)


def _starts(name: str, start: str) -> bool:
    return name.startswith(start) and not name[len(start) : len(start) + 1].isalnum()


def _singular(word: str) -> str:
    return re.sub(r"(ie|y|e)?s?$", "", fold(word), count=1)


def _quoted(name: str) -> str:
    keywords = set(name.lower().split()) & {*_ON, *_AGAINST, *_WHEN, "and", "or", "rolls"}
    return f'"{name}"' if keywords or "," in name else name


def _reads_as_words(kind: type[Effect], text: str) -> bool:
    try:
        return bool(_parsed(kind, text) == kind.in_words(text))
    except Invalid:
        return False


def _span(kind: type[Effect], count: str, period: str) -> Span:
    if not (times := _COUNTS.get(count.lower()) or int(count)):
        raise Invalid("An effect that has no uses or no time could never count.")
    return Span(times, kind.period(period))


@lru_cache(maxsize=4096)
def _parsed(kind: type[Effect], text: str) -> Any:
    if not text:
        raise Invalid(f"Write an effect like {kind.example}, or in words.")
    if len(text) > 2 and text[0] == text[-1] == '"':
        return kind.in_words(text[1:-1])
    tried = ((p.match(text.rstrip(".")), unit) for unit in kind.units for p in unit.patterns)
    found: list[tuple[Any, Unit]] = [(hit, unit) for hit, unit in tried if hit]
    bare: Any = re.match(r"(?P<n>[+-]\d{1,9})(?!\S)", text) if kind.units else None
    if not found and not bare:
        return _mere_words(kind, text)
    hit, unit = max(found or [(bare, kind.units[0])], key=lambda pair: pair[0].end())
    rest, limits = _limits(kind, text.rstrip(".")[hit.end() :])
    clauses = _clauses(rest)
    if "" in clauses and not (hit is bare or hit[0][-1].isdigit()) and text[0] not in "+-":
        return _mere_words(kind, text)
    effect = kind(unit.key, _amount(unit, hit), **limits, **_scope(kind, clauses))
    if not unit.rolls and (effect.on or effect.against or effect.scene in kind.doings):
        raise Invalid(f'"{effect.worth}" bears on no roll. Leave out what it is on or against.')
    return effect


def _mere_words(kind: type[Effect], text: str) -> Effect:
    """Words that are almost an effect are refused, since they would silently do nothing."""
    start = re.sub(rf"[+-]?(?:{_NUMBER})", "N", fold(text)).split()
    for spelling in (s for unit in kind.units for s in (*unit.spellings, unit.one) if s):
        words = spelling.replace("+N", "N").split()
        typed = " ".join(start[: len(words)])
        if fold(typed) != fold(" ".join(words)) and nearest(typed, [" ".join(words)], 0.85):
            raise Unknown(
                f'"{text[:60]}" is almost an effect. Did you mean "{spelling}"?', spelling
            )
    if kind.units and re.match(r"[+-] ?[\d.]", text):
        known = listed((f'"{unit.spellings[0]}"' for unit in kind.units), "or")
        raise Invalid(f'"{text[:60]}" is no effect of this game. It has {known}.')
    try:
        words_left, limits = _limits(kind, text)
    except Invalid:
        return kind.in_words(text)
    return replace(kind.in_words(words_left.strip()), **limits)


def _amount(unit: Unit, hit: re.Match[str]) -> int | Fraction:
    if not (number := hit.groupdict().get("n")):
        return 0
    amount = parse_number(number.replace(" ", ""))
    if unit.whole and amount.denominator != 1:
        raise Invalid(f'"{hit[0]}" needs a whole number.')
    if not unit.least <= amount <= unit.most:
        raise Invalid(f'In "{hit[0]}" the number runs from {unit.least:,} to {unit.most:,}.')
    return int(amount) if amount.denominator == 1 else amount


def _limits(kind: type[Effect], text: str) -> tuple[str, dict[str, Any]]:
    """The text without its uses and its duration, and those."""
    limits = {}
    if uses := _USES.search(text):
        limits["uses"] = _span(kind, uses[1] or uses[2] or uses[3], uses[4])
        text = text[: uses.start()] + text[uses.end() :]
    for lasts in _DURATION.finditer(text):
        # "for the Hunt" names a roll; "for 2 weks" is a slip.
        if lasts[1].isdecimal() or fold(lasts[1]) == "this" or nearest(lasts[2], kind.periods, 0.8):
            limits["lasts"] = _span(kind, lasts[1], lasts[2])
            return text[: lasts.start()] + text[lasts.end() :], limits
    return text, limits


def _clauses(text: str) -> dict[str, list[str]]:
    """The words after each keyword. Those before any are under ""."""
    clauses: dict[str, list[str]] = {}
    part = ""
    words = _TOKEN.findall(text.strip(" ,"))
    for word, following in zip(words, [*words[1:], ""], strict=False):
        low = word.lower()
        new = "on" if low in _ON else "against" if low in _AGAINST else "when" * (low in _WHEN)
        if new and new != part and not (low == "at" and following.lower() in ("least", "most")):
            if new in clauses:
                raise Invalid(f'"{word}" comes twice. Join the two with a comma, or quote a name.')
            part = new
            clauses[part] = [low] if part == "when" else []
        else:
            clauses.setdefault(part, []).append(word)
    return clauses


def _scope(kind: type[Effect], clauses: dict[str, list[str]]) -> dict[str, Any]:
    texts = {part: " ".join(words).strip(" ,") for part, words in clauses.items()}
    if "" in texts and "on" in texts:
        spelled = (s for unit in kind.units for s in unit.spellings)
        match(texts[""], [s[3:] for s in spelled if s[:3] == "+N "], "kind of effect", prefix=False)
    if empty := next((p for p, words in clauses.items() if not words[p == "when" :]), None):
        raise Invalid(f'The effect stops short after "{empty}".')
    rolls = _ROLL.findall(texts.get("on") or texts.get("", ""))
    names = (quoted or _FILLER.sub("", bare.strip()) for quoted, bare in rolls)
    scope: dict[str, Any] = {"on": tuple(name for name in names if name not in ("", "and", "or"))}
    scope["against"] = fold(texts.get("against", "").strip('"'))
    when = fold(texts.get("when", ""))
    if test := _TEST.fullmatch(scene_word(when)):
        number, share = parse_number(test[3] or "50"), bool(test[4] or test[5])
        return scope | {"test": Test(test[1], _TEST_WORDS.get(test[2], test[2]), number, share)}
    return scope | {"when": when}
