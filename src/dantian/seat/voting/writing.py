"""A ballot from the GM's text: each option checked, with ids for the sheets in its moves."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.commands.script import read_play, read_script
from dantian.engine import Table
from dantian.engine.binding import bind
from dantian.engine.prose import names_in
from dantian.engine.world import World
from dantian.errors import Invalid, Refused
from dantian.names import ID
from dantian.play.catalogue import action_for
from dantian.play.linking import names_the_gm_may_mean
from dantian.play.script_check import check_script
from dantian.reading import markup
from dantian.seat.voting.blanks import fight_in, given_in, has_blank
from dantian.seat.voting.matching import spelling
from dantian.seat.voting.outline import Item, items_of
from dantian.store.ballot import BLANK, Ballot, Option
from dantian.store.steps import Play

_MOST_OPTIONS, _MOST_BLANKS = 200, 4


def read_ballot(text: str, world: World, picks: int | None) -> Ballot:
    if picks is not None and picks < 1:
        raise Invalid("A plan must be allowed at least one pick.", field="picks")
    items = items_of(text, world.game)
    if not 1 <= sum(item.label is not None for item in items) <= _MOST_OPTIONS:
        raise Invalid(
            f"A ballot has 1 to {_MOST_OPTIONS} options, each on a line such as "
            '"[ ] Scout the marsh", with its commands on the lines under it.'
        )
    options, depths, paragraph = list[Option](), list[int](), ""
    for item in items:
        if item.label is None:
            paragraph = _prose(item.text)
            continue
        under = next((n for n in reversed(range(len(depths))) if depths[n] < item.depth), None)
        option = _option(item, None if under is None else options[under], world)
        if any(o.under == under and spelling(o.label) == spelling(option.label) for o in options):
            cause = f'"{option.label}" is on the ballot twice. Word each its own way.'
            raise Invalid(cause).within(f"line {item.line}")
        options.append(structs.replace(option, under=under, before=paragraph))
        depths.append(item.depth)
        paragraph = ""
    preface, options[0] = options[0].before, structs.replace(options[0], before="")
    ballot = Ballot(options=tuple(options), picks=picks, preface=preface, closing=paragraph)
    prose = [text, preface, paragraph, *((o.label, o.text, o.before) for o in options)]
    return structs.replace(ballot, names=names_in(prose, _nameable(world, options)), typed=text)


def with_fight(ballot: Ballot, command: str, world: World) -> Ballot:
    """The ballot with one option more, which costs no pick: a fight for a plan's orders."""
    option = Option(label="Follow the battle plan", steps=(pinned(_step(command, world), world),))
    if fight_in(world, option) is None:
        raise Invalid("That move takes no orders. Pick a fight.", field="change")
    return structs.replace(ballot, options=(*ballot.options, structs.replace(option, picks=0)))


def _prose(text: str) -> str:
    """What readers are shown: no markup, and no line that starts with #."""
    shown = "\n".join(line for line in text.splitlines() if not line.startswith("#"))
    lines = (line for line in markup.lines_of(shown) if line.text)
    return "\n".join(f"{line.lead} {line.text}".strip() for line in lines)


def _option(item: Item, above: Option | None, world: World) -> Option:
    """A kind has the terms of the option above it, unless it has its own."""
    label = " ".join(line.text for line in markup.lines_of(item.label or ""))
    if not label:
        raise Invalid("This option has no words.").within(f"line {item.line}")
    above = above or Option(label="")
    option = Option(
        label=label,
        text=_prose(item.text),
        steps=_steps(item, world),
        picks=item.picks if item.picks is not None else 1 if above.steps else above.picks,
        repeats=item.repeats,
        blind=item.blind or above.blind,
        task=item.task or above.task,
    )
    wanted = {int(n) for command in item.commands for n in BLANK.findall(command)}
    if above.blanks or option.blanks > _MOST_BLANKS or not wanted <= {*range(1, option.blanks + 1)}:
        cause = f'"{label}" needs a ___ in its words for each blank in its moves.'
        if above.blanks or option.blanks > _MOST_BLANKS:
            cause = f"An option can have up to {_MOST_BLANKS} blanks, and then no kinds under it."
        raise Invalid(cause).within(f"line {item.line}")
    return option


def _steps(item: Item, world: World) -> tuple[Play, ...]:
    steps = []
    for line, command in zip(item.lines, item.commands, strict=True):
        try:
            steps.append(structs.replace(_step(command, world), line=line))
        except Refused as error:
            error.place = [place for place in error.place if place != "line 1"]
            raise error.within(f"line {line}") from None
    whole = steps[: next((n for n, step in enumerate(steps) if has_blank(step.args)), len(steps))]
    if whole:
        check_script(whole, world)
    return tuple(pinned(step, world) for step in steps)


def _step(command: str, world: World) -> Play:
    if not has_blank(command):
        if not isinstance(step := read_script(command, world.game)[0], Play):
            raise Invalid("An option plays actions, not answers.")
        return step
    step = read_play(command, world.game, whole=False)
    action = action_for(world.game, step.action)
    bind(action, given_in(step), Table(world), whole=False)
    for name, parameter in action.parameters.items():
        if parameter.required and name not in step.args:
            raise Invalid(f"{action.name} needs its {parameter.field}.")
    return step


def pinned(play: Play, world: World) -> Play:
    """With ids for its sheets, unless an earlier line has yet to make one of them."""
    table: Table[Any] = Table(world)
    with suppress(Refused):
        given = given_in(play)
        bound = bind(action_for(world.game, play.action), given, table, whole=given == play.args)
        blanks = {name: value for name, value in play.args.items() if name not in given}
        play = structs.replace(play, args=bound.logged(table) | blanks)
    return structs.replace(play, line=0)


def _nameable(world: World, options: Sequence[Option]) -> dict[str, str]:
    """As in the log: the sheets that players know, and those that the commands concern."""
    concerned = (id for option in options for id in ID.findall(str(option.steps)))
    named = {world.rows[id].name: id for id in concerned if id in world.rows}
    return names_the_gm_may_mean(world.rows) | named
