"""What voters fill in: an option's blanks, and a fight's orders. The rules say what is legal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.engine import Table
from dantian.engine.binding import bind
from dantian.engine.game import Orders
from dantian.engine.prose import reworded
from dantian.engine.veil import as_known
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.play.catalogue import action_for
from dantian.play.permission import THE_GM
from dantian.play.rehearsal import rehearse
from dantian.reading.names import known_names
from dantian.reading.words import Words, phrases
from dantian.seat.offers.moves import legal_values
from dantian.seat.voting.matching import spelling
from dantian.store.ballot import BLANK, Fill, Option
from dantian.store.steps import Play

_ARTICLES = phrases("the | a | an | her | his | their | our | my")


def filled(steps: Sequence[Play], fills: Sequence[Fill]) -> list[Play]:
    """The steps with these in their blanks. A blank that is still open stays as it is."""

    def fill(text: str) -> str:
        return BLANK.sub(lambda blank: value(blank[0], int(blank[1] or 0)), text)

    def value(blank: str, number: int) -> str:
        return (fills[number - 1].value if 0 < number <= len(fills) else "") or blank

    done = [structs.replace(step, args=reworded(step.args, fill)) for step in steps]
    if further := {each.argument: each.value for each in fills if each.argument and each.value}:
        at = first_open(steps)
        done[at] = structs.replace(done[at], args=done[at].args | further)
    return done


def first_open(steps: Sequence[Play]) -> int:
    """Which step is the first with a blank."""
    return next((number for number, step in enumerate(steps) if has_blank(step.args)), 0)


def has_blank(value: object) -> bool:
    return any(blank[1] for blank in BLANK.finditer(str(value)))


def given_in(step: Play) -> dict[str, Any]:
    """Its arguments that have no blank."""
    return {name: value for name, value in step.args.items() if not has_blank(value)}


def _places(steps: Sequence[Play], number: int) -> Iterator[tuple[Play, str, str, str]]:
    """Each step and argument that has a blank, with the text before and after the blank."""
    for step in steps:
        for name, value in step.args.items():
            for text in map(str, value if isinstance(value, list | tuple) else [value]):
                for blank in (each for each in BLANK.finditer(text) if each[1] == str(number)):
                    yield step, name, text[: blank.start()], text[blank.end() :]


def legal_fills(world: World, steps: Sequence[Play], number: int) -> tuple[Fill, ...] | None:
    """What a blank can hold, by the names that readers know; None if that cannot be listed."""
    for step, name, before, after in _places(steps, number):
        action, known = action_for(world.game, step.action), as_known(world, world.readers())
        with suppress(Refused):
            values = legal_values(known, THE_GM, action, given_in(step), name, now=True)
            if values is None:
                continue
            fills = tuple(
                Fill(_between(each.label, before, after), _between(str(each.value), before, after))
                for each in values
                if str(each.value).startswith(before) and str(each.value).endswith(after)
            )
            if fills or not (before or after):
                return fills
    return None


def further_fills(world: World, step: Play, name: str) -> tuple[Fill, ...]:
    """What an argument that a step lacks could be, such as which of a wonder's aspects."""
    action = action_for(world.game, step.action)
    if name in step.args or name not in action.parameters:
        return ()
    opened = structs.replace(step, args=step.args | {name: "___1"})
    return tuple(structs.replace(f, argument=name) for f in legal_fills(world, [opened], 1) or ())


def _between(text: str, before: str, after: str) -> str:
    return text.removeprefix(before).removesuffix(after)


def fill_meant(text: str, legal: Sequence[Fill]) -> Fill | None:
    """The one that some words name: in full, or by a part of its name that no other has."""
    if whole := next((fill for fill in legal if spelling(fill.words) == spelling(text)), None):
        return whole
    by_name, words = {fill.words: fill for fill in legal}, Words(text)
    names = known_names(by_name, parts=True)
    if words.length(names) < len(words.tokens):
        words.skip(_ARTICLES)
    name = words.reading(words.take(names, "name")).value
    return by_name[name] if name else None


def fight_in(world: World, option: Option) -> int | None:
    """Which of an option's steps takes a battle plan, if any does."""
    plan = world.game.battle_plan
    fights = (
        number
        for number, step in enumerate(option.steps)
        if plan and plan.argument in action_for(world.game, step.action).parameters
    )
    return next(fights, None)


def read_orders(world: World, steps: Sequence[Play], lines: Sequence[str]) -> Orders:
    """The orders of the fight that is the last of these steps, as its game reads them; or a
    refusal that names what it could not. The steps before it may begin the fight."""
    plan = world.game.battle_plan
    assert plan
    *before, step = steps
    for number, earlier in enumerate(before):
        with suppress(Refused):
            world = rehearse(earlier, world, number).table.world
    table: Table[Any] = Table(world)
    bound = bind(action_for(world.game, step.action), given_in(step), table, whole=False)
    return plan.read(table, bound.values, "\n".join(lines))
