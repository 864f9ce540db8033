"""What a page can say of one sheet, as plain data that a path can reach."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Final

from dantian.engine import Sheet
from dantian.engine.schema.plain import plain
from dantian.engine.schema.shapes import Choice, Keyed, bare
from dantian.engine.sheets import GMS_OWN, Key
from dantian.names import same
from dantian.sheets.importing.pasted.reprint import Reprint
from dantian.sheets.importing.vocabulary import referred, vocabulary
from dantian.sheets.layout import Sight

Path = tuple[str, ...]

WORKED_OUT: Final = "="
"""Begins the path of what the rules work out: "figures", "maxima", "facts" or "values"."""
REMARK: Final = ("",)
"""The path of words that gave no value."""
COUNT: Final = "#"
"""Ends the path of the length of a list."""
_MOST_IN_A_GROUP = 9
_UNPOSTED = (*GMS_OWN, "player", "revealed", "standing", "spent")


def at(values: Any, path: Path) -> Any:
    for step in path:
        if step == COUNT:
            return len(values or ())
        if not isinstance(values, Mapping):
            return None
        values = values.get(step if step in values else same(step, values))
    return values


def leaves(values: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(values, Mapping):
        for key, held in values.items():
            yield from leaves(held, (*path, key))
    else:
        yield path, values


class Holdings:
    def __init__(self, sight: Sight, key: Key) -> None:
        self.sight, self.key = sight, key
        self.kind = vocabulary(sight.world.game, key[0])
        self._record = sight.record(key)
        self._entries: dict[str, dict[str, dict[str, Any]]] = {}

    @cached_property
    def _values(self) -> dict[str, Any]:
        return self.sight.values(self.key)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Those that the viewer knows and a post may have, with effects in the GM's words."""
        record, known = self._record, self._values if self.sight.viewer else None
        unposted = (*_UNPOSTED, *record.bookkeeping)
        names = (f for f in self.kind.shape.shapes if known is None or f in known)
        return {f: _in_words(plain(getattr(record, f))) for f in names if f not in unposted}

    @cached_property
    def _reprint(self) -> Reprint:
        assert isinstance(self._record, Sheet)
        return Reprint(self.sight, self._record)

    def is_secret(self, path: Path) -> bool:
        if path[0] == WORKED_OUT:
            return self.at(path) is None
        return path[0] not in self._values or path[0] in GMS_OWN

    def at(self, path: Path) -> Any:
        if path[0] != WORKED_OUT:
            return at(self.fields if path[0] in self.fields else self._values, path)
        if path[1] == "maxima":
            found = self._reprint.maximum(path[2])
        elif path[1] == "values":
            return at(self._values, path[2:])
        else:
            found = (self._reprint.facts if path[1] == "facts" else self._reprint.figures).get(
                path[2]
            )
        return int(found) if found and found.isdecimal() else found

    def is_list(self, field: str) -> bool:
        """Whether it holds any number of things, each with a name."""
        held = getattr(self._record, field, None)
        many = isinstance(held, tuple | dict) and field in self.kind.shape.shapes
        if not many:
            return False
        # Of a long list of set names, as Qi's skills are, a sheet has only some.
        spot = self.kind.spot(field)
        keys = bare(table.key) if isinstance(table := bare(spot.shape), Keyed) else None
        some = isinstance(keys, Choice) and len(keys.words) > _MOST_IN_A_GROUP
        return field == "about" or some or self.kind.is_list(spot)

    def section_of(self, field: str) -> str:
        return referred(self.sight.world.game, self.kind.shape.shapes[field]) or ""

    def entries(self, field: str) -> dict[str, dict[str, Any]]:
        """Each thing in a list. One that is a sheet has that sheet's values under its own."""
        if field not in self._entries:
            self._entries[field] = {
                name: self._sheet(field, name, terse=False) | own | {"name": name}
                for name, own in _named(self.fields.get(field))
            }
        return self._entries[field]

    def stated(self, field: str, name: str) -> set[str]:
        """The keys of a thing that are not at their defaults."""
        own = dict(_named(plain(getattr(self._record, field), terse=True))).get(name, {})
        return {*self._sheet(field, name, terse=True), *own}

    def _sheet(self, field: str, name: str, *, terse: bool) -> dict[str, Any]:
        key = self.section_of(field), name
        if not (key[0] and (sheet := self.sight.world.get(key))):
            return {}
        fields = Holdings(self.sight, key).fields
        kept = plain(sheet, terse=True) if terse else fields
        return {each: held for each, held in fields.items() if each in kept}


def _in_words(value: Any) -> Any:
    """An effect is saved as "words => rule", and the rule is not for readers."""
    if isinstance(value, dict):
        return {key: _in_words(held) for key, held in value.items()}
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return [*dict.fromkeys(each.partition(" => ")[0] for each in value)]
    return [*map(_in_words, value)] if isinstance(value, list) else value


def _named(held: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(held, dict):
        pairs = [(k, v if isinstance(v, dict) else {"value": v}) for k, v in held.items()]
    else:
        pairs = [(e.get("name", ""), e) if isinstance(e, dict) else (e, {}) for e in held or ()]
    for name, values in pairs:
        if name:
            yield name, {key: value for key, value in values.items() if value is not None}
