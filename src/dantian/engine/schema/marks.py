"""Annotations that say how a field or an option is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct

from dantian.names import fold, tidy
from dantian.reading.names import single_words


class Spelling(Struct, frozen=True):
    """Text that is not blank, put into one spelling."""

    spell: Callable[[str], str]


class Ref:
    """A sheet in one of these sections. A rule reads its name, and the file holds its id.

    It follows renames and aliases, and is left out for those who do not know of the sheet. A name
    that is no sheet's is refused, unless the reference is `loose`.
    """

    def __init__(self, *sections: str, loose: bool = False) -> None:
        self.sections = sections
        self.loose = loose


class Shorthand(Struct, frozen=True):
    """A short way to write a value: `expand` turns anything but a table into the long form."""

    expand: Callable[[Any], object]


class From:
    """An argument that names something in these fields of the action's first sheet, or of the
    sheet in the argument `of`.

    On an entry's type, as in `Annotated[Charm, From("charms")]`, the rule is handed the entry.
    On text the rule matches it by itself.
    """

    def __init__(self, *fields: str, of: str = "") -> None:
        self.fields = fields
        self.of = of


class Among:
    """An argument whose values are worth trying from this list. The rule says which are legal.

    `values` takes the table and the arguments that have been given so far. With `or_new`, a name
    that is not on the list will do too, so the move is offered even if none on it is legal.
    """

    def __init__(
        self, values: Callable[[Any, Mapping[str, Any]], Iterable[object]], *, or_new: bool = False
    ) -> None:
        self.values = values
        self.or_new = or_new


class Citing:
    """Text that can speak of sheets. `pin` takes a world and the text, and gives the text with
    their ids for their names, as it is logged. Several words are one text, unless `apart`."""

    def __init__(self, pin: Callable[[Any, str], str], *, apart: bool = False) -> None:
        self.pin = pin
        self.apart = apart


class Worded:
    """An argument in a language that can also be picked from lists. `phrasebook` takes the table
    and the sheets that each other argument names, and gives a `reading.picking.Phrasebook`."""

    def __init__(self, phrasebook: Callable[[Any, Mapping[str, Any]], Any]) -> None:
        self.phrasebook = phrasebook


class Notation(ABC):
    """A value with its own spelling, such as "3d8+5". Subclass it as a frozen dataclass."""

    example: ClassVar[str]
    sample: ClassVar[str] = ""
    """What a form suggests, where the `example` is only a pattern."""

    @classmethod
    @abstractmethod
    def parse(cls, text: str) -> Self:
        """Read the spelling, or raise `Invalid`."""

    @abstractmethod
    def __str__(self) -> str:
        """How it is printed."""

    @property
    def spelling(self) -> str:
        """What is saved, which `parse` reads back. Usually that is how it is printed."""
        return str(self)


Name = Annotated[str, Spelling(tidy)]
"""A proper name. It keeps its capitals."""

Word = Annotated[str, Spelling(fold)]
"""A word of an open vocabulary, such as an aspect. It is kept in lower case."""

ONE_WORD_EACH = Shorthand(single_words)
"""For a list such as aspects, which may be typed "earth and fire" or "Sound/Wood"."""

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
