"""Steps through an expression's text, and points at the place when it cannot be read."""

import re
from string import ascii_lowercase, ascii_uppercase

from dantian.errors import Invalid

# Each swap keeps the text's length, so that errors point at what was typed.
_PLAIN = str.maketrans(
    ascii_uppercase + "−–—×·÷" + "".join(map(chr, range(0xFF01, 0xFF5F))),
    ascii_lowercase + "---**/" + "".join(map(chr, range(0x21, 0x7F))).lower(),
)
_SHOWN = 60

Pattern = re.Pattern[str] | str


class Misread(Invalid):
    """An expression cannot be read. The message shows the place."""


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = text.translate(_PLAIN)
        self.at = 0

    def symbol(self, *symbols: str) -> str:
        """Take the first of these that comes next, after any spaces; "" if none does."""
        ahead = self.plain[self.at :].lstrip()
        if not ahead.startswith(symbols):
            return ""
        found = next(filter(ahead.startswith, symbols))
        self.at = len(self.plain) - len(ahead) + len(found)
        return found

    def attached(self, symbol: str) -> bool:
        """Take this symbol if it comes next with no space before it."""
        return self.plain.startswith(symbol, self.at) and bool(self.symbol(symbol))

    def peek(self, pattern: Pattern) -> re.Match[str] | None:
        compiled = re.compile(pattern) if isinstance(pattern, str) else pattern
        return compiled.match(self.plain, self.at)

    def take(self, pattern: Pattern) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def expect(self, pattern: Pattern, message: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise self.error(message)

    def error(self, message: str, at: int | None = None) -> Misread:
        at = self.at if at is None else at
        at += len(self.text[at:]) - len(self.text[at:].lstrip())
        start = max(at - _SHOWN // 2, 0)
        shown = re.sub(r"\s", " ", self.text[start : start + _SHOWN])
        return Misread(f"{message}\n  {shown}\n  {' ' * (at - start)}^")
