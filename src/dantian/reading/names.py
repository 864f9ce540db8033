"""Names within a sentence: known ones, quoted ones, and new ones; and lists of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from dantian.names import fold, tidy
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, keys_of, phrases

T = TypeVar("T")

GRAMMAR = phrases(
    """a|an|the|all|any|every|each|other|no|not|never|none|only|and|or|but|nor|of|on|to|for|in|at|by
    |with|without|from|into|as|than|per|if|when|whenever|while|unless|until|till|except|against|vs
    |versus|near|during|after|before|next|this|that|these|those|which|who|it|its|is|are|was|were|be
    |been|has|have|had|can|cannot|can't|may|must|do|does|don't|doesn't|isn't|he|she|they|we|you|i
    |his|her|their|our|your|my|him|them|us|up|down|above|below|over|under|more|less|fewer|most|least
    |once|twice|then|instead|also|roll|rolls|check|checks|some|one|two|three|half|first|last"""
)
"""Words that hold a sentence together, and so are no part of a name that nobody knows yet."""

_JOINT = phrases(", (and|or)? | and | or | & | / | and / or | as well as")


def known_names(names: Iterable[str], *, parts: bool = False) -> Phrases[str]:
    """Names to look for. With `parts`, one is also found by any run of its words that no other has.

    >>> Words("the Bolt").length(known_names(["Ninefold Bolt", "Paper Wall"], parts=True), 1)
    1
    """
    names = list(dict.fromkeys(names))
    runs = [(run, name) for name in names if parts for run in _runs(name)]
    shared = Counter(run for run, _ in runs)
    short = {run: name for run, name in runs if shared[run] == 1}
    return Phrases(names=short | {name: name for name in names})


def _runs(name: str) -> set[str]:
    keys = keys_of(name)
    ends = [n for n, key in enumerate(keys) if key.isalpha() and key not in GRAMMAR]
    return {" ".join(keys[first : last + 1]) for first in ends for last in ends if first <= last}


def read_quoted(words: Words, field: str) -> str | None:
    """The name that comes next, if it is in double quotes."""
    if words.key() != '"':
        return None
    end = 1
    while words.key(end) not in ('"', ""):
        end += 1
    if end == 1 or not words.key(end):
        return None
    return tidy(words.use(end + 1, field)[1:-1])


def read_new_name(words: Words, field: str, most: int = 2) -> str | None:
    """A name that nobody knows yet: a word or two, with no grammar and no number in it."""
    count = 0
    while (key := words.key(count)).isalpha() and key not in GRAMMAR:
        count += 1
    return tidy(words.use(count, field)) if 0 < count <= most else None


def is_plain_name(name: str, most: int = 2) -> bool:
    """Whether `read_new_name` would read all of it."""
    return read_new_name(words := Words(name), "name", most) is not None and words.done


def read_list(words: Words, read: Callable[[Words], T | None]) -> list[T]:
    """Items with commas, "and" or "or" between them. It stops before a joint that leads nowhere."""
    items: list[T] = []
    end = words.at
    while (item := words.attempt(read)) is not None:
        items.append(item)
        end = words.at
        if not words.take(_JOINT, FILLER):
            break
    words.back(end)
    return items


def singular(word: str) -> str:
    """What a word and its plural have in common.

    >>> singular("Wolves") == singular("wolf"), singular("fairies") == singular("fairy")
    (True, True)
    """
    return re.sub(r"(ie|y|e)?s?$", "", re.sub(r"ves$", "f", fold(word)), count=1)


def single_words(raw: object) -> object:
    """Part a list of one-word names, such as aspects, however it is joined.

    >>> single_words(["earth and fire", "Sound/Wood; air"])
    ['earth', 'fire', 'Sound', 'Wood', 'air']
    """
    items = raw if isinstance(raw, list | tuple) else [raw]
    if not all(isinstance(item, str) for item in items):
        return raw
    parts = (
        part for item in items for part in re.split(r"(?i)[,;/&+]|(?<!\S)and(?!\S)", str(item))
    )
    return [part.strip() for part in parts if part.strip()]
