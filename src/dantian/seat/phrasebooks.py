"""The languages in which a seat can write, each with only the names that the seat knows."""

from collections.abc import Mapping
from typing import Any

from dantian.engine import Action, Table
from dantian.engine.binding import THE_PARTY
from dantian.engine.world import World
from dantian.errors import Invalid
from dantian.reading.picking import Phrasebook
from dantian.seat.offers.probing import sections_of


class Phrasebooks:
    def __init__(self, known: World) -> None:
        self._known = known

    def argument(self, action: Action[..., Any], name: str, args: Mapping[str, Any]) -> Phrasebook:
        """For one argument of an action, given the sheets that the others name."""
        parameter = action.parameters.get(name)
        if parameter is None or parameter.worded is None:
            raise Invalid(f'"{name[:40]}" is not written in words.')
        world, sheets = self._known, {}
        for key, given in args.items():
            if sections := sections_of(action.parameters[key].item):
                names = given if isinstance(given, list | tuple) else [given]
                names = [each for each in names if each != THE_PARTY]
                sheets[key] = [world.get(world.locate(sections, each)) for each in names]
        book: Phrasebook = parameter.worded.phrasebook(Table(world), sheets)
        return book
