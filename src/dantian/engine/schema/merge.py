"""Two people's changes to one plain value, put together."""

from collections import Counter
from typing import Any

_ABSENT: Any = object()


class Merge:
    """Lays the difference from `base` to `mine` over `theirs`. Where both changed one value in
    different ways, mine stands and `clashed` is set.

    If `adding`, two changes to one whole number both count, as two payments from a purse do.

    >>> merge = Merge(adding=True)
    >>> merge({"ki": 5, "at": "Ford"}, {"ki": 3, "at": "Ford"}, {"ki": 4, "at": "Hill"})
    {'ki': 2, 'at': 'Hill'}
    """

    def __init__(self, *, adding: bool) -> None:
        self._adding = adding
        self.clashed = False

    def __call__(self, base: Any, mine: Any, theirs: Any) -> Any:
        if mine == base:
            return theirs
        if theirs == base:
            return mine
        three = base, mine, theirs
        if self._adding and all(type(value) is int for value in three):
            return theirs + mine - base
        if all(isinstance(value, dict) for value in three):
            return self._tables(*three)
        if all(isinstance(value, list) for value in three):
            return self._lists(*three)
        self.clashed |= mine != theirs or mine is _ABSENT
        return mine

    def _tables(self, base: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]) -> Any:
        merged = {
            key: self(*(side.get(key, _ABSENT) for side in (base, mine, theirs)))
            for key in theirs | mine
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _lists(self, base: list[Any], mine: list[Any], theirs: list[Any]) -> Any:
        items = [*base, *mine, *theirs]
        if all(isinstance(item, dict) and "name" in item for item in items):
            named = [{item["name"]: item for item in side} for side in (base, mine, theirs)]
            if sum(map(len, named)) == len(items):
                return list(self._tables(*named).values())
        if all(isinstance(item, str) for item in items):
            added, taken = Counter(mine) - Counter(base), Counter(base) - Counter(mine)
            self.clashed |= bool(taken - Counter(theirs))
            if all(len(set(side)) == len(side) for side in (base, mine, theirs)):
                added -= Counter(theirs) - Counter(base)  # A list with no repeats is a set.
            return list((Counter(theirs) - taken + added).elements())
        if len(base) == len(mine) == len(theirs):
            return [*map(self, base, mine, theirs)]
        if mine[: len(base)] == base:
            return theirs + mine[len(base) :]
        self.clashed = True
        return mine
