"""What a game hands to the core."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, ClassVar

from dantian.engine.action import Action
from dantian.engine.audience import EVERYONE, GM, Audience
from dantian.engine.blocks import Block
from dantian.engine.house import HouseRules
from dantian.engine.sheets import Character, Record, Sheet, State
from dantian.engine.table import Table


class About(State, frozen=True):
    """The campaign's own particulars."""

    section: ClassVar[str] = "campaign"
    title: str = ""

    def audience(self, table: Table[Any], field: str) -> Audience:
        return EVERYONE


class Waiting(Sheet, frozen=True, kw_only=True):
    """An action that has stopped at a question. Its name is the id that answers it."""

    section: ClassVar[str] = "waiting"
    saved: object
    """A `Suspended` as JSON text."""

    def seen_by(self, table: Table[Any]) -> Audience:
        return GM


@dataclass(frozen=True, eq=False)
class Game:
    id: str
    title: str
    credit: str
    """Who made the game, and where it is found."""
    package: str
    """The package that holds this as `GAME`, and the starter sheets as `starter.toml`."""
    records: Sequence[type[Record]]
    rules: type[HouseRules]
    chapters: Mapping[str, Sequence[Action[..., Any]]]
    board: Callable[[Table[Any]], Iterable[Block]] = lambda table: ()
    """The state of play at a glance. For a player it is drawn from the veiled world."""
    after_edit: Callable[[Table[Any]], None] = lambda table: None
    """Carries play on after the GM's hand, such as ending a round that no one is left in."""
    risks: Sequence[str] = ()
    """The paths in a character's shown values that a plan always reports, such as stress."""

    @cached_property
    def kinds(self) -> dict[str, type[Record]]:
        kinds: list[type[Record]] = [About, self.rules, *self.records, Waiting]
        kinds.sort(key=lambda kind: issubclass(kind, Sheet))
        return {kind.section: kind for kind in kinds}

    @cached_property
    def sheets(self) -> dict[str, type[Sheet]]:
        """The kinds of sheet that a GM can add."""
        return {kind.section: kind for kind in self.records if issubclass(kind, Sheet)}

    @cached_property
    def characters(self) -> list[str]:
        return [section for section, kind in self.sheets.items() if issubclass(kind, Character)]

    @cached_property
    def actions(self) -> dict[str, Action[..., Any]]:
        """Each action by its id, such as "seln.soccer.play"."""
        return {
            f"{self.id}.{action.name.replace(' ', '.')}": action
            for chapter in self.chapters.values()
            for action in chapter
        }

    def noun(self, section: str) -> str:
        return self.sheets[section].noun() if section in self.sheets else section

    def starter(self) -> str:
        from importlib.resources import files

        return files(self.package).joinpath("starter.toml").read_text(encoding="utf-8")

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        # Worker processes import the game; its functions are not sent to them.
        return _imported, (self.package,)


def _imported(package: str) -> Game:
    game: Game = import_module(package).GAME
    return game
