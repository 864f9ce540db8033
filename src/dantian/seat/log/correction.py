"""An amendment as changes to an earlier action."""

from contextlib import suppress
from typing import Any

from msgspec import structs

from dantian.engine import Table
from dantian.engine.binding import bind
from dantian.engine.schema.shapes import Named
from dantian.engine.world import World
from dantian.errors import Invalid, Refused, Way
from dantian.mentions import as_written
from dantian.names import listed, match
from dantian.play.catalogue import action_for
from dantian.play.replaying import untyped
from dantian.seat.requests import Amend
from dantian.store.entry import Entry
from dantian.store.steps import Play, Step

_BLANK: dict[str, tuple[str, Any]] = {
    "rule": ("rules", ()),
    "note": ("note", ""),
    "secret": ("secret", False),
    "choose": ("choose", ()),
}


def play_at(entry: Entry, line: int) -> Play:
    """The action of an entry, or that of one line of its script."""
    lines = [step.line for step in entry.steps]
    if line not in lines and (line or len(lines) != 1):
        if not any(lines):
            raise Invalid("That entry is not a script.", field="line")
        titles = {report.line: f" ({as_written(report.title)})" for report in entry.reports[::-1]}
        named = listed(f"{line}{titles.get(line, '')}" for line in lines)
        cause = f"That entry is a script, with the lines {named}."
        raise Invalid(cause, Way("say which", "line"), field="line")
    if not isinstance(step := entry.steps[lines.index(line) if line else 0], Play):
        raise Invalid("An answer is corrected with undo. Amend the action that asked instead.")
    return step.without_dice()


def corrected(entry: Entry, amend: Amend, world: World) -> list[Step]:
    """The steps of an entry with one corrected."""
    old, amend = play_at(entry, amend.line), structs.replace(amend, because="")
    if amend == Amend(amend.entry, line=amend.line):
        raise Invalid("Give the options as they should have been.")
    if amend == Amend(amend.entry, line=amend.line, seed=amend.seed):
        raise Invalid("A seed gives only the dice that are missing.", Way("roll anew", "dice", "?"))
    action = action_for(world.game, old.action)
    new = Play(old.action, line=old.line) if amend.whole else old
    args = dict(new.args)
    for word in amend.without:
        options = {action.parameter(name).word: name for name in args}
        found = match(word.lstrip("-"), [*options, *_BLANK], "option of that entry")
        if found in options:
            del args[options[found]]
        else:
            new = structs.replace(new, **dict([_BLANK[found]]))
    for key, value in amend.args.items():
        args[name := action.parameter(key).name] = value
        # A sheet goes by its name of today, if it is still there to have one.
        with suppress(Refused):
            if isinstance(action.parameters[name].item, Named) or action.parameters[name].citing:
                table: Table[Any] = Table(world)
                args |= bind(action, {name: value}, table, whole=False).logged(table)
    new = structs.replace(
        new,
        args=args,
        dice=amend.dice,
        totals=amend.totals,
        seed=amend.seed,
        choose=amend.choose or new.choose,
        rules=tuple({r.partition("=")[0]: r for r in new.rules + amend.rules}.values()),
        note=amend.note or new.note,
        secret=amend.secret or new.secret,
        by_player=old.by_player,
        confider=old.confider,
    )
    index = [step.line for step in entry.steps].index(old.line)
    return [new if place == index else step for place, step in enumerate(untyped(entry))]
