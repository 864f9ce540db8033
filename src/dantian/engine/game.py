"""What a game hands to the core."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from dantian.engine.action import Action
from dantian.engine.blocks import Block
from dantian.engine.effects.effect import Effect
from dantian.engine.house import HouseRules
from dantian.engine.move import Move
from dantian.engine.rounds import Rounds
from dantian.engine.sheets import About, Character, Record, Scene, Sheet, State
from dantian.errors import Invalid


class Proposal(NamedTuple):
    """An option for a ballot, with the move that plays it."""

    label: str
    action: Action[..., Any]
    args: Mapping[str, Any]


class Orders(NamedTuple):
    text: str
    """As the fight's action takes them."""
    understood: str


class BattlePlan(NamedTuple):
    """How the lines of a vote become orders, for any action that has this argument."""

    argument: str
    read: Callable[[Any, Mapping[str, Any], str], Orders]
    """Takes the table, the action's other arguments and the lines. It refuses what is no order."""
    action: Action[..., Any]
    """The fight that is offered for orders that have none."""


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
    board: Callable[[Any], Iterable[Block]] = lambda table: ()
    """The state of play at a glance. For a player it is drawn from the veiled world."""
    after_edit: Callable[[Any], None] = lambda table: None
    """Carries play on after the GM's hand, such as ending a round that no one is left in."""
    shifting: Callable[[Any, Any], AbstractContextManager[None]] = lambda _, __: nullcontext()
    """Given the table and some characters, wraps a change in the effects that lie on them, for a
    game in which a limit that moves has consequences."""
    totals: Mapping[str, Callable[[Any, Any, int], Any]] = field(default_factory=dict)
    """The fields that are a sum of parts. Each takes the table, a character and a gain or a loss,
    and gives the sheet with that shared out among the parts."""
    proposals: Callable[[Any, Any], Iterable[Proposal]] | None = None
    """What a character might spend a vote on. Without it a drafted ballot lists their offers."""
    battle_plan: BattlePlan | None = None
    rounds: Rounds | None = None
    """For a game in which each player posts their own move."""
    risks: Sequence[str] = ()
    """The paths in a character's shown values that a plan always reports, such as stress."""
    calendar: tuple[type[State], str] | None = None
    """The record and the field that posts date things by, such as the week."""
    places: Sequence[type[Sheet]] = ()
    """The kinds of sheet that get a page of the readers' site, such as wonders."""
    preparations: Sequence[Action[..., Any]] = ()
    """Actions that make someone ready for their next, within which a post tells them."""
    paperwork: Sequence[Action[..., Any]] = ()
    """Actions that a brief post leaves out, such as making copies of a foe."""
    effect: type[Effect] = Effect
    """The game's effect language: its units and its periods."""
    rolls: Callable[[Any], Iterable[str]] = lambda table: ()
    """Every word that an effect can be on in this campaign. A near miss of one is refused."""
    upgrade: Callable[[int, str, dict[str, Any]], dict[str, Any]] = lambda _, __, values: values
    """Given the format of an old campaign, a section and a record's saved values, with its name:
    the values as they are saved today."""
    needs: Mapping[type[Sheet], str] = field(default_factory=dict)
    """The kinds of sheet that a main move needs, with what to tell a GM who has none yet."""
    provisos: Mapping[str, Callable[[Any, Any], str]] = field(default_factory=dict)
    """For a field that can be a goal: from the table and the sheet, what reaching it leaves out."""

    @cached_property
    def every_record(self) -> list[type[Record]]:
        """Its own, and the GM's moves, unless it has something else by that name."""
        taken = any(kind.section == Move.section for kind in self.records)
        return [*self.records, *([] if taken else [Move])]

    @cached_property
    def kinds(self) -> dict[str, type[Record]]:
        kinds: list[type[Record]] = [About, self.rules, Scene, *self.every_record]
        kinds.sort(key=lambda kind: issubclass(kind, Sheet))
        return {kind.section: kind for kind in kinds}

    @cached_property
    def sheets(self) -> dict[str, type[Sheet]]:
        """The kinds of sheet that a GM can add."""
        return {kind.section: kind for kind in self.every_record if issubclass(kind, Sheet)}

    @cached_property
    def characters(self) -> list[str]:
        return [section for section, kind in self.sheets.items() if issubclass(kind, Character)]

    @cached_property
    def actions(self) -> dict[str, Action[..., Any]]:
        """Each action by its id, such as "seln.soccer.play"."""
        listed = {action.function for chapter in self.chapters.values() for action in chapter}
        for action in _actions_defined_in(self.package):
            if action.function not in listed:
                raise Invalid(
                    f'The action "{action.name}" of {action.function.__module__} is in no chapter, '
                    "so no one could play it. Add it to the game's `chapters`."
                )
        return {
            f"{self.id}.{action.name.replace(' ', '.')}": action
            for chapter in self.chapters.values()
            for action in chapter
        }

    def sections(self, wanted: Sequence[str]) -> list[str]:
        """The sections that some stand for, where "*characters" is every kind of character."""
        return [section for each in wanted for section in self._groups.get(each, [each])]

    @cached_property
    def _groups(self) -> dict[str, Iterable[str]]:
        return {
            Record.section: self.kinds,
            Sheet.section: self.sheets,
            Character.section: self.characters,
        }

    def namesakes(self, section: str) -> list[str]:
        """The sections within which a name must be unique."""
        return self.characters if section in self.characters else [section]

    def noun(self, section: str) -> str:
        if section in self.sheets:
            return self.sheets[section].noun()
        return {Character.section: "character"}.get(section, "sheet" if "*" in section else section)

    def starter(self) -> str:
        from importlib.resources import files

        return files(self.package).joinpath("starter.toml").read_text(encoding="utf-8")

    def __reduce__(self) -> tuple[Callable[[str], Game], tuple[str]]:
        # Worker processes import the game; its functions are not sent to them.
        return _imported, (self.package,)


def _actions_defined_in(package: str) -> Iterator[Action[..., Any]]:
    """The actions of a package's loaded modules, less those that they import from elsewhere."""
    for name, module in sys.modules.copy().items():
        if f"{name}.".startswith(f"{package}."):
            for value in [*vars(module).values()]:
                if isinstance(value, Action) and value.function.__module__ == name:
                    yield value


def _imported(package: str) -> Game:
    game: Game = import_module(package).GAME
    return game
