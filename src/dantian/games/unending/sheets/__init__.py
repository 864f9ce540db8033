"""The kinds of record that a quest keeps."""

from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.calendar import Calendar
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.step import Step
from dantian.games.unending.sheets.technique import Technique
from dantian.games.unending.sheets.wonder import Wonder

__all__ = ["Artist", "Calendar", "Fight", "Step", "Technique", "Wonder"]
