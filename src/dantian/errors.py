"""Why a request was turned down. A refusal changes nothing."""

from typing import Self


class Refused(Exception):
    """The request was not carried out. The message names the cause and the way out."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.place: list[str] = []

    def within(self, place: str) -> Self:
        """Say where the fault lies; callers add the outer places as the error unwinds."""
        self.place.insert(0, place)
        return self

    def __str__(self) -> str:
        return ": ".join([*self.place, self.message])


class Invalid(Refused):
    """The input cannot be understood, or is out of range."""


class Unknown(Invalid):
    """A name matches nothing."""

    def __init__(self, message: str, nearest: str | None = None) -> None:
        super().__init__(message)
        self.nearest = nearest


class Ambiguous(Invalid):
    """A name matches several things."""


class Illegal(Refused):
    """The input is understood, and the rules forbid it."""


class Forbidden(Refused):
    """A player asked for something that is the GM's to do or to know."""


class Stale(Refused):
    """The request was made against a state that has since changed."""


class StorageFault(Exception):
    """The campaign file could not be read or written; it is as it was before."""
