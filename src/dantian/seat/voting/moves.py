"""A ballot's moves in words, and the parts of each that can be changed or left blank."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from msgspec import structs

from dantian.commands.grammar import spelled_whole
from dantian.commands.script import read_play
from dantian.engine.action import Parameter
from dantian.engine.prose import reworded
from dantian.engine.schema.plain import listed_value
from dantian.engine.schema.shapes import Flag
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.names import ID
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM
from dantian.seat.offers.moves import legal_values
from dantian.seat.voting.blanks import given_in
from dantian.store.ballot import BLANK
from dantian.store.steps import Play

OPEN: Final = "___"


class Part(NamedTuple):
    """One argument of a move, or one of an argument's several values."""

    name: str
    item: int
    title: str
    prefix: str
    """What stays before the value, as "stat=" does."""
    value: str
    """As it is typed: a name, a blank with its number, or "" if it is not given."""
    values: list[str]
    required: bool


def with_names(world: World, step: Play) -> Play:
    def name(text: str) -> str:
        return ID.sub(lambda id: key[1] if (key := world.key_with(id[0])) else id[0], text)

    order = [*action_for(world.game, step.action).parameters]
    args = sorted(reworded(step.args, name).items(), key=lambda each: order.index(each[0]))
    return structs.replace(step, args=dict(args))


def verb_of(world: World, step: Play) -> str:
    return action_for(world.game, step.action).name.replace("-", " ").capitalize()


def move_text(world: World, step: Play) -> str:
    """Such as "Cycle: Mei, at Spring"."""
    action, parts = action_for(world.game, step.action), []
    for name, value in with_names(world, step).args.items():
        parameter, text = action.parameter(name), ", ".join(map(str, listed_value(value)))
        if isinstance(value, bool):
            parts.append(str(parameter.field) if value else f"no {parameter.field}")
        elif text:
            parts.append(text if parameter.positional else f"{parameter.field} {text}")
    told = ": ".join(filter(None, [verb_of(world, step), ", ".join(parts)]))
    return f"{told} (secret)" if step.secret else told


def parts_of(world: World, step: Play) -> Iterator[Part]:
    """What the move is given, and then what else it is usually given."""
    action = action_for(world.game, step.action)
    for name, parameter in action.parameters.items():
        items = listed_value(step.args.get(name))
        usual = parameter.among or name in action.offer
        if isinstance(parameter.item, Flag) or not (items or usual):
            continue
        values = _values(world, step, parameter)
        for number, item in enumerate(items or ([""] if values else [])):
            key, equals, value = str(item).partition("=")
            keyed = parameter.many and equals and key.replace(".", "").rstrip("+-").isidentifier()
            prefix = key + equals if keyed else ""
            listed = [each.removeprefix(prefix) for each in values if each.startswith(prefix)]
            title = key.replace(".", " ") if keyed else str(parameter.field)
            required = parameter.required or parameter.positional or bool(keyed)
            yield Part(name, number, title, prefix, value if keyed else str(item), listed, required)


def _values(world: World, step: Play, parameter: Parameter) -> list[str]:
    action = action_for(world.game, step.action)
    with suppress(Refused):
        found = legal_values(world, THE_GM, action, given_in(step), parameter.name, now=False)
        return [each.label for each in found or ()]
    return []


def changed(world: World, command: str, part: Part, value: str) -> str:
    """The command with another value for one part; or without the part, for ""."""
    step = read_play(command, world.game, whole=False)
    action = action_for(world.game, step.action)
    items = listed_value(step.args.get(part.name))
    items[part.item : part.item + 1] = [part.prefix + value] if value else []
    args = step.args | {
        part.name: items if action.parameters[part.name].many else [*items, None][0]
    }
    args = {name: args[name] for name in action.parameters if args.get(name) not in (None, [], ())}
    return spelled_whole(structs.replace(step, args=args), action)


def blank_number(value: str) -> int:
    """0 if it is no blank."""
    return int(blank[1] or 0) if (blank := BLANK.fullmatch(value)) else 0
