"""Writes the reference pages from the code. Run: python docs/reference/generate.py"""

import re
import sys
from pathlib import Path

import click

from dantian.cli.root import root
from dantian.commands.grammar import spelling
from dantian.engine import Character, Sheet
from dantian.engine.move import Move
from dantian.engine.schema import shapes
from dantian.engine.schema.docs import field_docs
from dantian.engine.schema.plain import defaults, plain
from dantian.engine.sheets import FULL
from dantian.games import BUILT_IN, load_game
from dantian.sheets.layout import value_text

NOTICE = "This page is made from the code by `docs/reference/generate.py`."


def table(header, rows):
    cells = ([cell.replace("|", "\\|").replace("<", "&lt;") for cell in row] for row in rows)
    lines = [header, ["---"] * len(header), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def holds(shape, parts):
    """What a key holds, in words. `parts` gathers the kinds of table that it mentions."""
    match shape := shapes.bare(shape):
        case shapes.Number():
            low, high = shape.bounds.ge, shape.bounds.le
            return "a number" + (f", {low} to {high}" if None not in (low, high) else "")
        case shapes.Flag():
            return "true or false"
        case shapes.Choice():
            return ", ".join(map(str, shape.words))
        case shapes.Spelled():
            return f"such as `{shape.notation.example}`"
        case shapes.Many():
            return f"a list: {holds(shape.item, parts)}"
        case shapes.Keyed():
            return f"by name: {holds(shape.value, parts)}"
        case shapes.Either():
            return "; or ".join(dict.fromkeys(holds(each, parts) for each in shape.shapes))
        case shapes.Fields():
            parts.setdefault(shape.struct)
            return f"[{noun(shape.struct)}](#{noun(shape.struct).replace(' ', '-')})"
        case shapes.Text() if shape.ref:
            return f"a name from `{'` or `'.join(shape.ref.sections)}`"
    return "text"


def noun(struct):
    return re.sub(r"(?<!^)(?=[A-Z])", " ", struct.__name__.strip("_")).lower()


def keys(struct, parts, skipping=()):
    usual, docs, rows = defaults(struct), field_docs(struct), []
    for key, shape in shapes.fields_of(struct).shapes.items():
        value = plain(usual.get(key))
        default = "full" if value == FULL else value_text(value) if value else ""
        if key not in skipping:
            default = default if key in usual else "needed"
            rows.append([f"`{key}`", holds(shape, parts), default[:60], docs.get(key, "")])
    return table(["Key", "Holds", "If left out", "Meaning"], rows) if rows else "It has no keys."


def nested(parts):
    done = set()
    while struct := next((part for part in parts if part not in done), None):
        done.add(struct)
        yield from (f"### {noun(struct).capitalize()}", keys(struct, parts))


def action_text(lead, action):
    words = " ".join(spelling(p.field) for p in action.parameters.values() if p.positional)
    yield f"### `{' '.join(filter(None, [lead, action.name, words]))}`"
    who = "A player may use it." if action.by else ""
    book = f'From "{action.book}".' if action.book else ""
    yield " ".join(filter(None, [" ".join(action.description.split()), book, who]))
    rows = []
    for name, parameter in action.parameters.items():
        choices = f"One of: {holds(parameter.item, {})}." * isinstance(
            parameter.item, shapes.Choice
        )
        gms = action.by and not parameter.positional and name not in (*action.open, action.by)
        notes = [parameter.help, choices, "The GM's." if gms else ""]
        rows.append([f"`{spelling(parameter.field)}`", " ".join(filter(None, notes))])
    if rows:
        yield table(["", "Meaning"], rows)
    yield "\n".join(f"    dantian {lead} {action.name} {each}".rstrip() for each in action.examples)


def game_page(game):
    guide = "moves" if game.id == "plain" else f"games/{game.id}"
    yield from (f"# {game.title}: reference", f"{NOTICE} [How to play](../{guide}.md).")
    for title, actions in game.chapters.items():
        yield f"## {title}"
        yield from (text for action in actions for text in action_text(game.id, action))
    yield "## Sheets\n\nEach sheet also takes [the keys of every sheet](shared.md#every-sheet)."
    parts = {}
    for kind in game.records:
        shared = Character if issubclass(kind, Character) else Sheet
        skipping = shared.__struct_fields__ if issubclass(kind, Sheet) else ()
        yield from (f"### `{kind.section}`", keys(kind, parts, skipping))
    yield from nested(parts)
    yield "## Effects"
    yield f"Its stretches of time, shortest first: {', '.join(game.effect.periods)}."
    units = [
        [f"`{unit.spellings[0]}`", "rolls" if unit.rolls else "the sheet"]
        for unit in game.effect.units
    ]
    yield table(["Effect", "Bears on"], units)
    yield "## House rules\n\nThese are our rulings where the text is silent, not the game's own."
    rules = game.rules()
    rows = [[f"`{key}`", rules.cite(key), rules.why(key)] for key in rules.__struct_fields__]
    yield table(["Key", "By default", "Why"], rows)


def shared_page():
    yield from ("# Commands and keys that all games share", NOTICE, "## Commands")
    context = click.Context(root)
    for name in (name for name in root.list_commands(context) if name not in BUILT_IN):
        command = root.get_command(context, name)
        if isinstance(command, click.Group):
            continue
        common = [p for params in getattr(command, "sections", {}).values() for p in params]
        own = [p for p in command.params if isinstance(p, click.Option) and p not in common]
        words = [
            p.human_readable_name.upper() for p in command.params if isinstance(p, click.Argument)
        ]
        yield from (f"### `{' '.join([name, *words])}`", " ".join(command.help.split()))
        rows = [
            *getattr(command, "words", ()),
            *(option.get_help_record(context) for option in own),
        ]
        if rows:
            yield table(["", "Meaning"], [[f"`{word}`", meaning] for word, meaning in rows])
    parts = {}
    yield from ("## Every sheet", keys(Sheet, parts), "## Every character")
    yield keys(Character, parts, Sheet.__struct_fields__)
    yield from ("## Every move", keys(Move, parts, Sheet.__struct_fields__), *nested(parts))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    texts = {id: game_page(load_game(id)) for id in BUILT_IN} | {"shared": shared_page()}
    for name, text in texts.items():
        (folder / f"{name}.md").write_text("\n\n".join(text) + "\n", encoding="utf-8", newline="\n")
