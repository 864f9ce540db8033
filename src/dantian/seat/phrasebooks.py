"""The languages in which a seat can write, each with only the names that the seat knows."""

from collections.abc import Mapping
from typing import Any

from dantian.engine import Action, Table
from dantian.engine.binding import THE_PARTY
from dantian.engine.effects_in_play.holding import is_effect
from dantian.engine.effects_in_play.phrasebook import EffectBook, argument_book
from dantian.engine.sheets import Record
from dantian.engine.world import World
from dantian.errors import Invalid
from dantian.play.permission import Who
from dantian.reading.picking import Phrasebook
from dantian.seat.offers.probing import sections_of


class Phrasebooks:
    def __init__(self, known: World, who: Who) -> None:
        self._known, self._who = known, who

    def goals(self) -> Phrasebook:
        from dantian.seat.studies.goal_phrasebook import GoalBook
        from dantian.seat.studies.lines import Stage

        return GoalBook(Stage(self._known, self._who))

    def effects(self, bearer: str = "") -> Phrasebook:
        """For the effects on one sheet, or on one that is yet to be made."""
        world = self._known
        record = world.get(world.locate([Record.section], bearer)) if bearer else None
        return (
            EffectBook.on_sheet(Table(world), record) if record else EffectBook(Table(world), None)
        )

    def argument(self, action: Action[..., Any], name: str, args: Mapping[str, Any]) -> Phrasebook:
        """For one argument of an action, given the sheets that the others name."""
        parameter = action.parameters.get(name)
        if parameter is None or not (parameter.worded or is_effect(parameter.item)):
            raise Invalid(f'"{name[:40]}" is not written in words.')
        world, sheets = self._known, {}
        for key, given in args.items():
            if sections := sections_of(action.parameters[key].item):
                names = given if isinstance(given, list | tuple) else [given]
                names = [each for each in names if each != THE_PARTY]
                sheets[key] = [world.get(world.locate(sections, each)) for each in names]
        made = parameter.worded.phrasebook if parameter.worded else argument_book
        book: Phrasebook = made(Table(world), sheets)
        return book
