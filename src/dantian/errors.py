"""Why a request was turned down. A refusal changes nothing.

A refusal is data: its cause, the field at fault and the ways out. It names no flag and no button,
since each front end words those for itself.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

_NO_MARKS = dict.fromkeys(range(0xFDE0, 0xFDE5))


class Field(NamedTuple):
    """One of an action's arguments, as the place of a fault."""

    name: str
    positional: bool = False

    def __str__(self) -> str:
        return self.name.rstrip("_").replace("_", " ")


class Way(NamedTuple):
    """A way out: to achieve `to`, set an option, drop one, or use another action."""

    to: str
    option: str = ""
    value: str = ""
    action: str = ""
    """An action's id or a command's name, such as "seln.give" or "undo"."""
    without: bool = False

    def __str__(self) -> str:
        option = f'"{Field(self.option)}"' + (f" to {self.value}" if self.value else "")
        if self.action:
            use = f'use "{self.action.replace(".", " ")}"'
            return f"To {self.to}, {use}{f' and set {option}' if self.option else ''}."
        return f"To {self.to}, {'leave out' if self.without else 'set'} {option}."


class Refused(Exception):
    """The request was not carried out."""

    def __init__(self, cause: str, *ways: Way, field: str = "") -> None:
        # A rule may have formatted a sheet into it, as it would into a report.
        self.cause = cause.translate(_NO_MARKS)
        super().__init__(self.cause)
        self.ways = list(ways)
        self.field = field
        """The argument to change. Offers try each of its values."""
        self.place: list[str | Field] = []

    def within(self, place: str | Field) -> Self:
        """Say where the fault lies; callers add the outer places as the error unwinds."""
        self.place.insert(0, place)
        if isinstance(place, Field):
            self.field = place.name
        return self

    def worded(self, field: Callable[[Field], str] = str, way: Callable[[Way], str] = str) -> str:
        places = (field(place) if isinstance(place, Field) else place for place in self.place)
        gap = "\n" if "\n" in self.cause else " "
        return gap.join([": ".join([*places, self.cause.rstrip()]), *map(way, self.ways)])

    def __str__(self) -> str:
        return self.worded()


class Invalid(Refused):
    """The input cannot be understood, or is out of range."""


class Unknown(Invalid):
    """A name matches nothing."""

    def __init__(self, cause: str, nearest: str | None = None, *ways: Way, field: str = "") -> None:
        super().__init__(cause, *ways, field=field)
        self.nearest = nearest


class Ambiguous(Invalid):
    """A name matches several things."""


class Several(Invalid):
    """Every mistake in one file."""

    def __init__(self, faults: Iterable[Refused]) -> None:
        self.faults = list(faults)
        super().__init__(f"There are {len(self.faults)} mistakes.")

    def __reduce__(self) -> tuple[object, ...]:
        return Several, (self.faults,), self.__dict__

    def worded(self, field: Callable[[Field], str] = str, way: Callable[[Way], str] = str) -> str:
        told = (fault.worded(field, way) for fault in self.faults)
        return "\n  ".join([super().worded(field, way), *told])


class Illegal(Refused):
    """The input is understood, and the rules forbid it."""


class Forbidden(Refused):
    """A player asked for something that is the GM's to do or to know."""


class Stale(Refused):
    """The request was made against a state that has since changed."""


class StorageFault(Exception):
    """The campaign file could not be read or written; it is as it was before."""
