"""Those who cast nothing."""

from typing import ClassVar

from dantian.games.elemental.sheets.being import Being


class Creature(Being, frozen=True, kw_only=True):
    """A person or a beast who knows no spell."""

    section: ClassVar[str] = "creatures"
