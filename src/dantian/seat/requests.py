"""Everything that a seat can ask to have done."""

from typing import Any

from msgspec import Struct

from dantian.store.steps import Answer, Cancel, Given, Play, Step

__all__ = [
    "Amend", "Answer", "Cancel", "Given", "Play", "Redo", "Request", "Script", "Seal", "Step",
    "Undo",
]  # fmt: skip


class Script(Given, frozen=True):
    """Commands that are played as one turn: a text with one to a line, or the steps themselves.

    Its dice and answers go to the lines in order, and its other options hold for each line.
    """

    lines: str | tuple[Step, ...]
    rules: tuple[str, ...] = ()
    note: str = ""
    secret: bool = False


class Amend(Given, frozen=True):
    """Correct an entry, or the last, on the dice that it had. `line` picks a line of a script.

    Whatever is given replaces what was there, and `without` takes options away. If `whole`,
    nothing of the old action is kept.
    """

    entry: int | None = None
    args: dict[str, Any] = {}
    without: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    note: str = ""
    secret: bool = False
    whole: bool = False
    replay: bool = False
    """Entries that an earlier release played may be given other results."""
    because: str = ""
    """The reason, which the next post gives with the correction."""


class Undo(Struct, frozen=True):
    """Take back the last entry."""

    because: str = ""
    """The reason, which the next post gives if the entry had been posted."""


class Redo(Struct, frozen=True):
    """Restore what was last taken back."""


class Seal(Struct, frozen=True):
    """Seal the dice; or, with a phrase, enter what the players chose."""

    phrase: str | None = None


Request = Play | Answer | Cancel | Script | Amend | Undo | Redo | Seal
