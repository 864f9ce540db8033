"""Matching the names that people type."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from dantian.errors import Ambiguous, Unknown

ID = re.compile(r"id:[0-9a-z]+")
"""How a sheet's id is spelled. No name may be spelled so."""

CITED = re.compile(r"@\{([^{}]*)\}")
"""How a roll cites a value of a sheet."""

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_ACCENT = re.compile("[\u0300-\u036f]")
_MOST_LISTED = 12
_SLIP = 0.75


def tidy(name: str) -> str:
    """The spelling that is kept: straight quotes and single spaces."""
    plain = name if name.isascii() else unicodedata.normalize("NFC", name).translate(_STRAIGHT)
    return " ".join(plain.split())


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The spelling that is compared: tidy, without case or accents."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", tidy(name))).casefold()


def capitalised(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def listed(words: Iterable[str], last: str = "and") -> str:
    """Join words as prose: "a, b and c"."""
    *others, final = [*words] or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def same(text: str, names: Iterable[str]) -> str | None:
    """The name that `text` spells in full, if any."""
    wanted = fold(text)
    return next((name for name in names if fold(name) == wanted), None)


def nearest(text: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    """The name that `text` is most likely a slip for, if any is alike enough."""
    from difflib import get_close_matches

    folded = {fold(name): name for name in names}
    close = get_close_matches(fold(text)[:200], folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else None


def slip_for(text: str, names: Iterable[str]) -> str | None:
    """In an open vocabulary, the known word that `text` is too like to be a new one.

    >>> slip_for("Survivl", ["Survival"]), slip_for("Swimming", ["Survival"])
    ('Survival', None)
    """
    names = list(names)
    return None if same(text, names) else nearest(text, names, _SLIP)


def match(text: str, names: Iterable[str], what: str, *, prefix: bool = True) -> str:
    """Find the one name that `text` means: in full, by its start, or by a later word's start.

    >>> match("zi", ["Zi Chen", "Teng Zi"], "artist"), match("huan", ["Teng Huan"], "artist")
    ('Zi Chen', 'Teng Huan')
    """
    names = list(names)
    if text in names:
        return text
    if (whole := same(text, names)) is not None:
        return whole
    start = fold(text)
    begun = [name for name in names if start and fold(name).startswith(start)] or [
        name for name in names if start and f" {start}" in fold(name)
    ]
    # Once "Guard" is gone, his name does not come to mean "Guard 2".
    if prefix and len(begun) == 1 and not re.fullmatch(rf"{re.escape(start)} \d+", fold(begun[0])):
        return begun[0]
    if prefix and len(begun) > 1:
        raise Ambiguous(f'"{text}" could be {_some(begun, "or")}. Type more of the name.')
    if guess := nearest(text, names) or next(iter(begun), None):
        raise Unknown(f'There is no {what} "{text[:80]}". Did you mean "{guess}"?', guess)
    choices = f"Choose from {_some(names, 'or')}." if names else "There are none yet."
    raise Unknown(f'There is no {what} "{text[:80]}". {choices}')


def _some(names: list[str], last: str) -> str:
    extra = len(names) - _MOST_LISTED
    return listed([*names[:_MOST_LISTED], f"{extra} more"] if extra > 0 else names, last)
