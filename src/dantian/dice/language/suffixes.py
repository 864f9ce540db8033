"""Reads the modifiers that follow dice. A spelling that rollers disagree on is refused."""

import re
from typing import Literal

from msgspec import Struct

from dantian.dice.language.scanner import Scanner
from dantian.dice.modifiers import Clamp, Counting, Explode, Keep, Modifier, Reroll, Test

MOST_MODIFIERS = 12

_KEEPS = {
    **dict.fromkeys(("k", "kh"), (True, False)),
    **dict.fromkeys(("d", "dl", "pl"), (False, True)),
    **dict.fromkeys(("dh", "ph"), (True, True)),
    "kl": (False, False),
}
_EXPLOSIONS: dict[str, Literal["repeat", "once", "compound", "penetrate", "pierce"]] = {
    "!": "repeat", "e": "repeat", "x": "repeat",
    "!o": "once", "xo": "once", "!!": "compound", "!p": "penetrate", "!!p": "pierce",
}  # fmt: skip
_CLAMPS = {"min": True, "mi": True, "max": False, "ma": False}
_WORDS = "|".join([*_KEEPS, *_CLAMPS, "ro", "rr", "r", "p", "cs", "t", "f", "df", "s"])
_SIGN = "(>=|<=|≥|≤|>|<|=)"
_NUMBER = "([0-9]{1,9})(?![0-9.])"
# A word counts only when it stands whole, so that "dex" is never read as d, e and x.
_WHOLE = f"(?:{_WORDS})(?![a-z])"
_ATTACHED = re.compile(f"{_WHOLE}|(?:!!p|![op]|xo|e|x)(?:(?![a-z])|(?={_WHOLE}))|!!|!")
_SPACED = re.compile(rf"\s+(?=!|d1(?![0-9])|(?!d[0-9])(?:{_WORDS}|xo|e|x)(?:{_SIGN}|[0-9]))")
COMPARISON = re.compile(rf"\s*{_SIGN}\s*")
REMARK = re.compile(rf"\s+!\s+(?!vs\b|(?:{_WORDS})(?:{_SIGN}|[0-9]))[^\W\d_]")
"""Dice Maiden's comment."""
_DIGITS = re.compile(_NUMBER)
_SIGNED_DIGITS = re.compile(f"-?{_NUMBER}")
_ATTACHED_SIGN = re.compile(_SIGN)
_TRIGGER = re.compile(f"{_SIGN}|[0-9]")
_WITH_FAILURES = re.compile(rf"\s*{_SIGN}\s*[0-9]+d?f[0-9<=]")


def sign_of(comparison: re.Match[str]) -> str:
    return {"≥": ">=", "≤": "<="}.get(comparison[1], comparison[1])


class Suffixes(Struct):
    """What followed one set of dice, whose faces run from `lowest` to `top` (None if rolled)."""

    scanner: Scanner
    lowest: int = 1
    top: int | None = None
    modifiers: list[Modifier] = []
    success: Test | None = None
    failure: Test | None = None
    bare_drop: int = 0
    counted_by: str = ""
    """The word before the count's comparison, if any."""
    ends_with_count: bool = False

    @property
    def counting(self) -> Counting | None:
        return Counting(self.success, self.failure) if self.success else None

    def read(self, *, comparisons: bool = True) -> None:
        """Read the modifiers. Unless `comparisons`, a bare `>=7` is left to test the total."""
        scan = self.scanner
        while True:
            if scan.peek(REMARK):
                told = "To explode, put it straight after the dice; for a comment, write #."
                raise scan.error(f"Rollers disagree on a lone !. {told}")
            scan.take(_SPACED)
            start = scan.at
            if word := scan.take(_ATTACHED):
                self._modifier(word[0], start)
                self.ends_with_count = False
            elif scan.peek(COMPARISON) and (comparisons or scan.peek(_WITH_FAILURES)):
                self._count(self._test(None), start)
                self.ends_with_count = True
            else:
                break
            if len(self.modifiers) > MOST_MODIFIERS:
                raise scan.error(f"Dice take at most {MOST_MODIFIERS} modifiers.", start)
        if self.failure and not self.success:
            raise scan.error("Failures come off a count of successes. Add one, as in >=7f1.")

    def _modifier(self, word: str, start: int) -> None:
        scan = self.scanner
        if word in _KEEPS:
            number = scan.take(_DIGITS)
            if not number and scan.peek(_ATTACHED_SIGN):
                raise scan.error(f"Say how many dice {word} takes, as in {word}1.")
            self.modifiers.append(Keep(count := int(number[1]) if number else 1, *_KEEPS[word]))
            self.bare_drop = count if word == "d" else self.bare_drop
        elif word in _EXPLOSIONS:
            self.modifiers.append(Explode(self._trigger(word, start), _EXPLOSIONS[word]))
        elif word in _CLAMPS:
            bound = scan.expect(_DIGITS, f"{word} needs a number, as in {word}2.")
            self.modifiers.append(Clamp(int(bound[1]), _CLAMPS[word]))
        elif word in ("ro", "rr"):
            self.modifiers.append(Reroll(self._test("="), word == "ro"))
        elif word in ("cs", "t"):
            self._count(self._test("=" if word == "cs" else ">="), start)
            self.counted_by = word
        elif word in ("f", "df"):
            self._failure(start)
        else:
            raise scan.error(_UNCLEAR[word], start)

    def _test(self, bare: str | None) -> Test:
        """Read a comparison. A number with no sign gets the sign `bare`."""
        if sign := self.scanner.take(COMPARISON):
            number = self.scanner.expect(_SIGNED_DIGITS, f"{sign[1]} needs a whole number.")
            return Test(sign_of(sign), int(number[0]))
        return Test(
            bare or "=",
            int(self.scanner.expect(_DIGITS, "Give a face, or a comparison such as <3.")[1]),
        )

    def _trigger(self, word: str, start: int) -> Test:
        scan = self.scanner
        if not scan.peek(_TRIGGER):
            return TOP_FACE
        alone = not scan.peek(_ATTACHED_SIGN)
        test = self._test("=")
        if alone and not word.startswith("!") and (test.number != self.top or word == "x"):
            n = test.number
            times = f", or *{n} to multiply" if word == "x" else ""
            raise scan.error(
                f"Rollers disagree on {word}{n}. Write !={n} to explode on exactly {n}, "
                f"!>={n} on {n} or more{times}.",
                start,
            )
        return test

    def _count(self, test: Test, start: int) -> None:
        if self.success:
            raise self.scanner.error("Successes are counted once. For a target, use `vs`.", start)
        self.success = test

    def _failure(self, start: int) -> None:
        alone = not self.scanner.peek(_ATTACHED_SIGN)
        test = self._test("=")
        if self.failure:
            raise self.scanner.error("Failures are counted once.", start)
        if alone and test.number > self.lowest:
            n = test.number
            told = (
                f"Rollers disagree on f{n}. Write f={n} for exactly {n}, or f<={n} for {n} or less."
            )
            raise self.scanner.error(told, start)
        self.failure = test


TOP_FACE = Test("=", 10**18)
"""Stands for the top face until the sides are known."""

_UNCLEAR = {
    "r": "Rollers disagree on r. Write ro to reroll once, or rr to reroll until it stops.",
    "p": "Rollers disagree on p. Write pl or ph to drop the lowest or highest, or !p to penetrate.",
    "s": "s sorts in some rollers. Here it is only the quest pool, as in 6d10s7, with nothing "
    "between the d10 and the s. To count successes, write >=7.",
}
