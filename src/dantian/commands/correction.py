"""Reads an amendment's words as changes to an earlier call."""

from collections.abc import Sequence

from msgspec import structs

from dantian.campaign.catalogue import ANSWER, CANCEL, action_for
from dantian.commands.grammar import action_command, call_from
from dantian.commands.script import parse
from dantian.engine import Game
from dantian.engine.report import Call
from dantian.errors import Invalid
from dantian.names import listed, match


def corrected(
    calls: Sequence[Call],
    game: Game,
    words: Sequence[str],
    line: int | None,
    without: Sequence[str],
) -> tuple[Call, ...]:
    """The calls of an entry with one corrected."""
    lines = [call.line for call in calls]
    if line not in lines and (line is not None or len(calls) > 1):
        numbers = listed(map(str, lines), "or")
        raise Invalid(
            f"Say which line of the script with --line: {numbers}."
            if any(lines)
            else "That entry is not a script."
        )
    if not words and not without:
        raise Invalid("Give the options as they should have been.")
    index = lines.index(line) if line is not None else 0
    return (*calls[:index], _corrected(calls[index], game, words, without), *calls[index + 1 :])


def _corrected(old: Call, game: Game, words: Sequence[str], without: Sequence[str]) -> Call:
    if old.action in (ANSWER, CANCEL):
        raise Invalid("An answer is corrected with undo. Amend the action that asked instead.")
    action = action_for(game, old.action)
    new = call_from(old.action, parse(action_command(action, lenient=True), words))
    args, blank = (
        dict(old.args),
        {"rule": ("rules", ()), "note": ("note", ""), "secret": ("secret", False)},
    )
    for word in without:
        options = {action.parameters[name].word: name for name in args}
        found = match(word.lstrip("-"), [*options, *blank], "option of that entry")
        if found in options:
            del args[options[found]]
        else:
            old = structs.replace(old, **dict([blank[found]]))
    return structs.replace(
        new,
        args=args | new.args,
        choose=new.choose or old.choose,
        rules=old.rules + new.rules,
        note=new.note or old.note,
        secret=new.secret or old.secret,
        line=old.line,
    )
