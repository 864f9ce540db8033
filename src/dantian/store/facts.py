"""What an entry changed in the records. Undo and redo need nothing else."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, json

from dantian.engine.world import Row

Placed = tuple[int, Row]
"""A record with its position among the others."""

Head = tuple[int, str, str]
"""A record's position, section and name."""

Path = list[str | int]


class Patch(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One value of a record, before and after. The first `keep` items did not change."""

    path: Path
    sides: tuple[Any, Any]
    keep: int = 0


class Delta(Struct, frozen=True, array_like=True):
    """One record before and after an entry. None is a record that did not exist."""

    id: str
    heads: tuple[Head | None, Head | None]
    patches: list[Patch]

    @staticmethod
    def of(id: str, before: Placed | None, after: Placed | None) -> "Delta":
        sides = (before, after)
        was, now = (side and (side[0], side[1].section, side[1].name) for side in sides)
        old, new = (side and json.decode(side[1].body) for side in sides)
        return Delta(id, (was, now), list(_patches(old, new, [])))

    def applied(self, body: str | None, *, backwards: bool) -> Placed | None:
        """The record after this change, given it before; or the reverse."""
        if (head := self.heads[not backwards]) is None:
            return None
        root = {"": body and json.decode(body)}
        for patch in self.patches:
            holder: Any = root
            *outer, last = ["", *patch.path]
            for step in outer:
                holder = holder[step]
            new = patch.sides[not backwards]
            holder[last] = _part(holder[last], 0, patch.keep, new) if patch.keep else new
        return head[0], Row(head[1], head[2], json.encode(root[""]).decode())


def _patches(old: Any, new: Any, path: Path) -> Iterator[Patch]:
    if type(old) is not type(new) or not isinstance(old, dict | list):
        if old != new or type(old) is not type(new):
            yield Patch(path, (old, new))
        return
    if json.encode(old) == json.encode(new):  # Unlike ==, this minds the order of keys.
        return
    keys = [[*side] if isinstance(side, dict) else range(len(side)) for side in (old, new)]
    keep = next((n for n, (a, b) in enumerate(zip(*keys, strict=False)) if a != b), None)
    keep = min(map(len, keys)) if keep is None else keep
    inner = [
        patch for key in keys[0][:keep] for patch in _patches(old[key], new[key], [*path, key])
    ]
    if keep < max(map(len, keys)):
        inner.append(Patch(path, (_part(old, keep, None), _part(new, keep, None)), keep))
    if len(inner) > 2 and len(json.encode(inner)) > len(json.encode([old, new])):
        inner = [Patch(path, (old, new))]
    yield from inner


def _part(whole: Any, start: int, end: int | None, then: Any = ()) -> Any:
    """A stretch of a list or of a table, with more after it."""
    if isinstance(whole, dict):
        return dict([*whole.items()][start:end]) | dict(then)
    return [*whole[start:end], *then]
