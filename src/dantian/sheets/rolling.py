"""The dice language as an action, so that a free roll is logged like any other."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from dantian.engine import ANYONE, Table, action
from dantian.engine.schema.fields import steps, value_at
from dantian.engine.schema.marks import Citing
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import Key, known_to
from dantian.engine.veil import VeiledWorld
from dantian.engine.world import World
from dantian.errors import Invalid
from dantian.names import CITED, match
from dantian.numbers import figure
from dantian.sheets.layout import Sight


def _number(world: World, cited: str) -> tuple[Key, str, int | float]:
    """The record, path and number that `@{NAME.FIELD}` means to whoever knows this world."""
    key, path = world.locate_field(cited)
    sight = Sight(world.real, world.viewer) if isinstance(world, VeiledWorld) else Sight(world)
    values = sight.values(key)
    first, *rest = steps(path)
    field = match(spelled_key(first), values, "value that you can read", prefix=False)
    value = (
        value_at(values[field], ".".join(f'"{step}"' for step in rest)) if rest else values[field]
    )
    if isinstance(value, dict):
        value = next((value[part] for part in ("value", "level") if part in value), value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Invalid(f'"{cited}" is not a number.')
    return key, ".".join([field, *rest]), value


def _pinned(world: World, text: str) -> str:
    def pin(cited: re.Match[str]) -> str:
        key = _number(world, cited[1])[0]
        return f"@{{{world.id_of(key) or key[1]}.{world.locate_field(cited[1])[1]}}}"

    return CITED.sub(pin, text)


def expression_of(table: Table[Any], words: Sequence[str]) -> str:
    """The expression with each number from a sheet filled in. Only those who know them hear it."""

    def fill(cited: re.Match[str]) -> str:
        key, path, value = _number(table.world, cited[1])
        record = table.read(key)
        if record and not table.veiled:
            table.confide(known_to(table, record, path.partition(".")[0]))
        who = getattr(record, "alias", None) or key[1] or key[0]
        table.work(f"{who}, {path.replace('.', ' ')}: {figure(value)}")
        return figure(value) if value >= 0 else f"({figure(value)})"

    return CITED.sub(fill, " ".join(words))


@action(by=ANYONE, standalone=True)
def roll(
    table: Table[Any], expression: Annotated[tuple[str, ...], Meta(min_length=1), Citing(_pinned)]
) -> dict[str, object]:
    """Roll an expression of the dice language.

    Args:
        expression: The dice, such as 4d6kh3, 6d10s7 or "2d8+3 vs 14". A number from a sheet is
            written @{NAME.FIELD}.

    Example:
        4d6kh3
        "6d10s6*0.7 # Cycling" --format bbcode
    """
    from dantian.dice.language import parse
    from dantian.dice.language.tree import Thrown

    parsed = parse(expression_of(table, expression))
    table.title(f"{parsed.comment}: {parsed.text}" if parsed.comment else parsed.text)
    table.work(f"Read as: {parsed.reading}")
    bare = isinstance(parsed.root, Thrown) and parsed.root.multiplier is None
    totals, successes = [], []
    for _ in range(parsed.repeat or 1):
        total, success = parsed.once(table.roll)
        totals.append(total)
        successes.append(success)
        if success is not None:
            table.say(f"Total {figure(total)}: {'success' if success else 'failure'}")
        elif not (bare and parsed.repeat):
            # Bare dice have given their own total.
            (table.work if bare else table.say)(f"Total {figure(total)}")
    if not parsed.repeat:
        return {"total": totals[0]} | ({"success": successes[0]} if parsed.target else {})
    table.say(f"Totals: {', '.join(map(figure, totals))}")
    return {"totals": totals} | ({"successes": successes} if parsed.target else {})
