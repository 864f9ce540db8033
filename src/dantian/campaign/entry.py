"""One entry of the log."""

from typing import Literal

from msgspec import Struct

from dantian.engine.report import Call, Report

Status = Literal["live", "undone", "amended", "aside"]
"""An entry that is "aside" changed nothing that undo restores: void dice, a seal, a phrase."""


class Fact(Struct, frozen=True, array_like=True):
    """One record before and after an entry, as saved. Undo and redo need nothing else."""

    section: str
    name: str
    position: int
    before: str | None
    after: str | None


class Stretch(Struct, frozen=True):
    """The sealed dice that an entry used."""

    seal: int
    first: int
    last: int


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int = 0
    """0 for what was never saved."""
    at: str = ""
    status: Status = "live"
    calls: tuple[Call, ...] = ()
    reports: tuple[Report, ...] = ()
    by: str = ""
    """The player who asked for it; "" is the GM."""
    answered: str = ""
    """The id of the choice that this entry resumed."""
    amends: int = 0
    """The entry that this one replaces."""
    rerun: bool = False
    """It was replaced only because an earlier entry was amended."""
    what_if: bool = False
    stretch: Stretch | None = None

    @property
    def waits(self) -> bool:
        return bool(self.reports and self.reports[-1].question)
