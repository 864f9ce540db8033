"""What the GM leaves out of posts, or folds away. Undo does not touch it."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal

from msgspec import Struct, json

from dantian.engine import Game
from dantian.errors import Unknown
from dantian.names import match
from dantian.play.catalogue import rules_of
from dantian.play.chronicle import Chronicle
from dantian.store.entry import Entry, Report

Fate = Literal["show", "fold", "drop"]

CHANGES: Final = "changes"
SHEETS: Final = "sheets"
CORRECTIONS: Final = "corrections"
SEALED: Final = "sealed"
UNDONE: Final = "undone"
CANCELLED: Final = "cancelled"
RULES: Final = "rules"

_DROP: Fate = "drop"
_KEY = "post choices"
_COMMON = ("note", "roll", "scene", "effect", "vote", "meanwhile", "seal", "reveal", RULES)

PARTS: Final = {
    CORRECTIONS: "Corrections",
    CHANGES: "What changed",
    SEALED: "The account of sealed dice",
    SHEETS: "The players' sheets",
}
"""The kinds that are no entry, with their titles."""


class Choices(Struct, frozen=True, omit_defaults=True):
    kinds: Mapping[str, Fate] = {}
    entries: Mapping[str, Fate] = {}
    """By `key_of`. A choice for an entry overrules that for its kind."""

    def fate(self, kind: str, key: str = "") -> Fate:
        return self.entries.get(key) or self.kinds.get(kind, "show")

    def dropping(self, kinds: Iterable[str]) -> "Choices":
        return Choices({**self.kinds, **dict.fromkeys(kinds, _DROP)}, self.entries)


def key_of(entry: Entry, report: Report) -> str:
    """Such as "12.3", for line 3 of entry 12. It holds through answers and amendments."""
    return report.deed or f"{entry.origin}.0"


def kind_of(game: Game, action: str) -> str:
    """The kind of an action is its name, such as "cycle" or "trait gain"."""
    return RULES if action == "rules.set" else action.removeprefix(f"{game.id}.").replace(".", " ")


def kinds_in(game: Game) -> list[str]:
    own = (kind_of(game, id) for id, action in rules_of(game).items() if not action.query)
    return list(dict.fromkeys((*_COMMON, *own, UNDONE, CANCELLED, *PARTS)))


def choices_of(chronicle: Chronicle) -> Choices:
    return json.decode(chronicle.store[_KEY] or "{}", type=Choices)


def choose(chronicle: Chronicle, wanted: Iterable[tuple[str, Fate]]) -> None:
    """Remember a fate for each of some entries, given by number, or kinds, given by name."""
    with chronicle.store.writing(counted=False):
        old = choices_of(chronicle)
        kinds, entries = dict(old.kinds), dict(old.entries)
        for what, fate in wanted:
            if what[:1].isdecimal():
                entries |= dict.fromkeys(keys_meant(chronicle, what), fate)
            else:
                kinds[_kind_meant(chronicle.game, what)] = fate
        kinds = {kind: fate for kind, fate in kinds.items() if fate != "show"}
        chronicle.store[_KEY] = json.encode(Choices(kinds, entries)).decode()


def _kind_meant(game: Game, text: str) -> str:
    kinds = kinds_in(game)
    singular = text.lower().removesuffix("s")
    return singular if singular in kinds else match(text, kinds, "kind of entry")


def keys_meant(chronicle: Chronicle, text: str) -> list[str]:
    """The keys of "12", which is a whole entry, or of "12.3"."""
    number, dot, line = text.partition(".")
    if not number.isdecimal() or len(number) > 18 or (dot and not line.isdecimal()):
        raise Unknown(f'"{text[:40]}" is no entry. Give one as 12, or a line of it as 12.3.')
    entry = chronicle.history.entry(int(number))
    if dot:
        # The later lines of a script that stopped for a question are in the entry of the answer.
        lines = {step.line or place for place, step in enumerate(entry.steps)} or {0}
        keys = [f"{entry.origin}.{int(line)}"]
        if int(line) in lines or keys[0] in (key_of(entry, r) for r in entry.reports):
            return keys
        raise Unknown(f"Entry {number} has no line {line}.")
    return list(dict.fromkeys(key_of(entry, report) for report in entry.reports))
