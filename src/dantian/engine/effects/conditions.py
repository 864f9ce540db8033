"""What an effect's condition can speak of: the scene, the foe, and its bearer's stocks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from dantian.names import fold
from dantian.reading.condition import Condition
from dantian.reading.conditions import Stock, Topics, read_condition
from dantian.reading.names import is_plain_name, read_list, read_quoted, singular
from dantian.reading.scenes import InScene, scene_word
from dantian.reading.spans import FILLER
from dantian.reading.words import Phrases, Words, phrases

AGAINST: Final = phrases("against | vs .? | versus")
PLACES: Final = Phrases(
    {
        "at": "at",
        "in | in case of | inside | within | amid | beneath | under cover of": "in",
        "near | beside | by": "near",
        "during": "during",
    }
)
ARTICLES: Final = phrases("a|an|the|any|all")


@dataclass(frozen=True)
class Against(Condition):
    """The foe has one of these tags."""

    tags: tuple[str, ...]

    def met_by(self, tags: Iterable[str]) -> bool:
        return not {*map(singular, self.tags)}.isdisjoint(map(singular, tags))

    @property
    def stands_alone(self) -> bool:
        return True

    def __str__(self) -> str:
        return "against " + ", ".join(t if is_plain_name(t) else f'"{t}"' for t in self.tags)


class _Saved(Topics):
    """A saved rule was checked when it was written, so any run of words in it is a name."""

    _ENDS = phrases(
        "and|or|not|when|while|if|unless|against|at|in|near|during|above|below|exactly|other than"
    )
    _SIGNS = phrases("(at least|at most|above|below|exactly|other than) #")

    def _name(self, words: Words) -> str | None:
        count = 0
        while words.key(count) not in ("", ",", "(", ")") and not words.length(self._ENDS, count):
            count += 1
        return read_quoted(words, "name") or words.use(count, "name") or None

    def stock(self, words: Words) -> Stock | None:
        name = self._name(words)
        return Stock(name) if name and words.length(self._SIGNS) else None

    def whose(self, words: Words) -> str | None:
        return None

    def test(self, words: Words) -> Condition | None:
        if words.take(AGAINST, FILLER):
            return Against(tuple(tags)) if (tags := read_list(words, self._name)) else None
        place = words.take(PLACES, FILLER) or ""
        name = self._name(words)
        return InScene(scene_word(name), place) if name else None


@lru_cache(maxsize=1024)
def saved_condition(text: str) -> Condition:
    """The condition that a saved rule spells. What is no condition is taken for one scene."""
    words = Words(fold(text))
    condition = read_condition(words, _Saved())
    return condition if condition and words.done else InScene(scene_word(text))
