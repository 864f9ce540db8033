"""Building a ballot by pointing. An option's words follow its moves as the GM changes those."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from dantian.commands.script import read_play
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.seat.voting.moves import OPEN, Part, blank_number, changed, parts_of, verb_of
from dantian.seat.voting.outline import Item, items_of
from dantian.store.ballot import BLANK


class Move(NamedTuple):
    verb: str
    parts: list[Part]
    secret: bool = False


@dataclass(frozen=True)
class Editor:
    _world: World

    def items(self, text: str) -> list[Item]:
        return items_of(text, self._world.game)

    def move(self, command: str) -> Move:
        """A command that cannot be read has only its own text to show."""
        with suppress(Refused):
            step = read_play(command, self._world.game, whole=False)
            return Move(verb_of(self._world, step), [*parts_of(self._world, step)], step.secret)
        return Move(command, [])

    def add(self, item: Item, command: str) -> None:
        """An option that has no words yet is given some."""
        item.commands.append(command)
        if item.label:
            return
        verb, parts, _ = self.move(command)
        actors = {sheet.name for sheet in self._world.players()}
        given = [part for part in parts if part.value]
        actor = given.pop(0).value if given and given[0].value in actors else ""
        words = " ".join([verb, *(_worded(part, part.value) for part in given)])
        item.label = f"{actor}: {words}" if actor and len(actors) > 1 else words

    def change(self, item: Item, number: int, part: Part, value: str) -> None:
        """Give one part of a move another value, none, or with "___" leave it to the voter."""
        label, was = item.label or "", blank_number(part.value)
        blanks = [*BLANK.finditer(label)]
        found = blanks[was - 1] if 0 < was <= len(blanks) else None
        if part.value and not was:
            found = re.search(rf"(?<!\w){re.escape(part.value)}(?!\w)", label, re.IGNORECASE)
        start = found.start() if found else len(label)
        if found:
            before = label[:start] if value else label[:start].removesuffix(f"{part.title} ")
            label = before + value + label[found.end() :]
        elif value == OPEN:
            label = f"{label.rstrip('. ')} {_worded(part, value)}"
        item.label = " ".join(label.split())
        if was:
            _renumber(item, lambda n: n - 1 if n > was else n)
        if value == OPEN:
            place = 1 + sum(blank.start() < start for blank in blanks)
            _renumber(item, lambda n: n + 1 if n >= place else n)
            value = f"{OPEN}{place}"
        item.commands[number] = changed(self._world, item.commands[number], part, value)


def _worded(part: Part, value: str) -> str:
    return value if part.required and not part.prefix else f"{part.title} {value}"


def _renumber(item: Item, new: Callable[[int], int]) -> None:
    item.commands = [
        BLANK.sub(lambda blank: f"{OPEN}{new(int(blank[1] or 0))}", each) for each in item.commands
    ]
