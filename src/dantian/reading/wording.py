"""How a game's players word the parts of a sheet, where that is not "key: value"."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Facts = dict[str, Any]
"""What was said of one thing, by key. A key with dots lies inside another, as "attack.dice"."""


class Assumed(NamedTuple):
    value: Any
    why: str
    """A sentence for the account."""


@dataclass(frozen=True, eq=False)
class Wording:
    """For a sheet, or for the entries of one of its lists. Patterns are those of `Phrases`."""

    labels: Mapping[str, str] = field(default_factory=dict)
    """Other names for keys: {"spirit stones": "money"}. On a sheet, "techniques kind=refining"
    also says something of each entry."""
    forms: Mapping[str, Facts] = field(default_factory=dict)
    """Turns of phrase, each with any facts that it states outright: "{type} technique {grade}".
    `{left/most}` takes "2/6", and only `{+bonus}` and `{-penalty}` take a sign. A key that the
    sheet lacks takes a whole number, for `finish`."""
    words: Mapping[str, str] = field(default_factory=dict)
    """The usual values of a key that takes any word. They need no label."""
    bare: tuple[str, ...] = ()
    """The keys whose values may stand with no label, besides those that are required."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The types of any keys that only `finish` knows, if they are not whole numbers."""
    maxima: Mapping[str, str] = field(default_factory=dict)
    """The key that takes the 6 of "2/6", if it is not named for the first with "max"."""
    filler: str = ""
    """Words that add nothing, such as units."""
    prose: str = ""
    """The key for sentences, if it is not `effects`, `description` or `note`."""
    rather: tuple[str, ...] = ()
    """Other lists that an entry belongs in, if it has the details of one of theirs."""
    maximum_from: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a stock, the keys that settle its maximum. With none of them given it is assumed."""
    figures_win: bool = False
    """A figure is taken, and listed, though a word beside it stands for another."""
    in_name: Callable[[str], Facts] | None = None
    """What an entry's name says of it, as "Grade 2 Water Pill" does. Its details come first."""
    assumes: Mapping[str, Callable[[Facts], Assumed | None]] = field(default_factory=dict)
    """For a table's entry that is new to its holder: what a key is if nothing gives it."""
    finish: Callable[[Facts], Facts] | None = None
    """Works out facts from the others. It has the "name" too. A key that begins "own." is the
    holder's own figure, and one that begins "holder." is a key of the holder's sheet."""
