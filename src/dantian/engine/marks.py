"""Annotations that say how a field or an option is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, Struct

from dantian.names import fold, tidy


class Spelling(Struct, frozen=True):
    """Text that is not blank, put into one spelling."""

    spell: Callable[[str], str]


class Ref:
    """The name of a sheet in one of these sections. A dangling one is refused."""

    def __init__(self, *sections: str) -> None:
        self.sections = sections


class Shorthand(Struct, frozen=True):
    """A short way to write a value: `expand` turns anything but a table into the long form."""

    expand: Callable[[Any], object]


class From:
    """An option that names something in these fields of the action's first sheet.

    Forms offer those names; the rule still matches the text itself.
    """

    def __init__(self, *fields: str) -> None:
        self.fields = fields


class Notation(ABC):
    """A value with its own spelling, such as "3d8+5". Subclass it as a frozen dataclass."""

    example: ClassVar[str]

    @classmethod
    @abstractmethod
    def parse(cls, text: str) -> Self:
        """Read the spelling, or raise `Invalid`."""

    @abstractmethod
    def __str__(self) -> str:
        """The spelling that `parse` reads back."""


Name = Annotated[str, Spelling(tidy)]
"""A proper name. It keeps its capitals."""

Word = Annotated[str, Spelling(fold)]
"""A word of an open vocabulary, such as an aspect. It is kept in lower case."""

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
