"""Scripts: commands in a text, one a line."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import click
from msgspec import structs

from dantian.commands.grammar import (
    RESUMING,
    action_command,
    answer_command,
    cancel_command,
    step_from,
)
from dantian.engine import Game
from dantian.engine.schema.shapes import trusting
from dantian.errors import Invalid, Refused, Unknown
from dantian.names import fold, match, nearest
from dantian.play.catalogue import COMMON, WHOLE_SHEETS, action_for
from dantian.store.steps import Play, Step

MOST_LINES = 10_000

# An apostrophe inside a word is an apostrophe: only one that opens a word or a value quotes.
_PIECE = re.compile(
    r"""  "((?:\\.|[^"\\])*+)"  |  “([^”]*+)”  |  (?<![^\s="])'([^']*+)'(?![^\s"])
        | (?<![^\s=])‘(.*?)’(?!\S)  |  ([^\s"“'‘]+|['‘]) """,
    re.VERBOSE,
)
# A note that is typed without quotes is prose, in which a # is only a #.
_NOTE = re.compile(r"""\s*(dantian\s+)?note\s+[^\s"“'‘-]""", re.IGNORECASE)


def split(line: str, *, comments: bool = True) -> list[str]:
    """A line's words. Straight or curly quotes hold words together; a lone # starts a comment."""
    words: list[str] = []
    position = 0
    while position < len(line):
        if line[position].isspace():
            position += 1
            continue
        within_word = words and line[position + 1 : position + 2].strip()
        if comments and line[position] == "#" and not within_word:
            break
        parts = []
        while position < len(line) and not line[position].isspace():
            if not (piece := _PIECE.match(line, position)):
                raise Invalid("A quote is opened and not closed.")
            text = piece[piece.lastindex or 0]
            parts.append(re.sub(r'\\(["\\])', r"\1", text) if piece.lastindex == 1 else text)
            position = piece.end()
        words.append("".join(parts))
    return words


def read_play(text: str, game: Game, *, whole: bool = True) -> Play:
    """The action that one line stands for."""
    if not isinstance(step := read_command(split(text), game, whole=whole), Play):
        raise Invalid("Give an action, not an answer.")
    return step


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number. A backslash at the end carries a line on."""
    held, start = "", 0
    for number, line in enumerate(re.split(r"\r\n?|\n", text + "\n"), 1):
        held, start = held + line.rstrip(), start or number
        if held.endswith("\\") and not held.lstrip().startswith("#"):
            held = held[:-1] + " "
        else:
            yield start, held
            held, start = "", 0


def read_script(text: str, game: Game) -> list[Step]:
    calls: list[Step] = []
    for number, line in _lines(text):
        try:
            if len(line) > 50_000 or len(calls) > MOST_LINES:
                raise Invalid(
                    f"A script takes {MOST_LINES:,} commands of 50,000 characters at most."
                )
            if words := split(line, comments=not _NOTE.match(line)):
                calls.append(structs.replace(read_command(words, game), line=number))
        except Refused as error:
            raise error.within(f"line {number}") from None
    if not calls:
        raise Invalid("The script has no commands.")
    return calls


def read_command(words: Sequence[str], game: Game, *, whole: bool = True) -> Step:
    """The call that some words stand for. Unless `whole`, arguments may be left for later."""
    words = list(words[1:] if words and fold(words[0]) == "dantian" else words)
    id, rest = _named(words, game)
    if id in RESUMING:
        return step_from(id, parse(answer_command() if id == "answer" else cancel_command(), rest))
    action = action_for(game, id)
    call = step_from(id, parse(action_command(action, lenient=not whole), rest))
    if whole and isinstance(call, Play):
        action.read(call.args, trusting)
    return call


def parse(command: click.Command, words: Sequence[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {"help_option_names": [], "token_normalize_func": str.lower}
    try:
        return command.make_context(command.name, list(words), **settings).params
    except click.UsageError as error:
        raise Invalid(error.format_message().replace("\0", "")) from None


def _named(words: Sequence[str], game: Game) -> tuple[str, Sequence[str]]:
    """The id of the action that the first words name, and the words after those."""
    # A script may come from a browser, so it never reads a file: `import` is left out.
    ids = [*(id for id in COMMON if id not in WHOLE_SHEETS), *RESUMING, *game.actions]
    path: list[str] = []
    while ".".join(path) not in ids:
        lead = "".join(f"{word}." for word in path)
        choices = dict.fromkeys(id[len(lead) :].split(".")[0] for id in ids if id.startswith(lead))
        word = words[len(path)] if len(path) < len(words) else ""
        if not path and not nearest(word, choices) and f"{game.id}.{fold(word)}" in ids:
            raise Unknown(f'Start the line with the game: "{game.id} {word}".')
        path.append(match(word, choices, "command for a script", prefix=False))
    return ".".join(path), words[len(path) :]


def steps_of(
    lines: str | Sequence[Step],
    game: Game,
    rules: tuple[str, ...] = (),
    note: str = "",
    secret: bool = False,
) -> list[Step]:
    """A script's steps, with the house rules, secrecy and note that were given for all of it."""
    if isinstance(lines, str):
        lines = read_script(lines, game)
    elif not lines:
        raise Invalid("The script has no commands.")
    steps: list[Step] = []
    for number, step in enumerate(lines, 1):
        if isinstance(step, Play):
            told, note = f"{note} {step.note}".strip(), ""
            laid = {"rules": rules + step.rules, "secret": secret or step.secret, "note": told}
            step = structs.replace(step, **laid)
        steps.append(structs.replace(step, line=step.line or number))
    return steps
