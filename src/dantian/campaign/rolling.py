"""The dice language as an action, so that a free roll is logged like any other."""

from typing import Annotated, Any

from msgspec import Meta

from dantian.dice.language import parse
from dantian.dice.language.tree import Thrown
from dantian.engine import ANYONE, Table, action
from dantian.numbers import figure


@action(by=ANYONE, standalone=True)
def roll(
    table: Table[Any], expression: Annotated[tuple[str, ...], Meta(min_length=1)]
) -> dict[str, object]:
    """Roll an expression of the dice language.

    Args:
        expression: The dice, such as 4d6kh3, 6d10s7 or "2d8+3 vs 14".

    Example:
        4d6kh3
        "6d10s6*0.7 # Cycling" --format bbcode
    """
    parsed = parse(" ".join(expression))
    table.title(f"{parsed.comment}: {parsed.text}" if parsed.comment else parsed.text)
    table.say(f"Read as: {parsed.reading}")
    bare = isinstance(parsed.root, Thrown) and parsed.root.multiplier is None
    totals, successes = [], []
    for _ in range(parsed.repeat or 1):
        total, success = parsed.once(table.roll)
        totals.append(total)
        successes.append(success)
        if success is not None:
            table.say(f"Total {figure(total)}: {'success' if success else 'failure'}")
        elif not (bare and parsed.repeat):
            table.say(f"Total {figure(total)}")
    if not parsed.repeat:
        return {"total": totals[0]} | ({"success": successes[0]} if parsed.target else {})
    table.say(f"Totals: {', '.join(map(figure, totals))}")
    return {"totals": totals} | ({"successes": successes} if parsed.target else {})
