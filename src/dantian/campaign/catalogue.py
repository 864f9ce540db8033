"""Every action of a campaign: its game's, and those that all games share."""

from typing import Any

from dantian.campaign import edits, rolling
from dantian.engine import Action, Game, HouseRules
from dantian.errors import Invalid

ANSWER = "answer"
CANCEL = "cancel"

COMMON: dict[str, Action[..., Any]] = {
    action.name.replace(" ", "."): action
    for action in (
        rolling.roll,
        edits.note,
        edits.add,
        edits.set_,
        edits.write,
        edits.remove,
        edits.import_,
        edits.set_rule,
    )
}

WHOLE_SHEETS = ("import", "write")
"""The shared actions that take whole sheets, and so have no script line or plain form."""

NO_GAME = Game("", "no game", "", __name__, (), HouseRules, {})
"""What a free roll plays on outside a campaign."""

GAME = NO_GAME


def action_for(game: Game, id: str) -> Action[..., Any]:
    if found := COMMON.get(id) or game.actions.get(id):
        return found
    raise Invalid(
        f'This is a campaign of {game.title}, which has no action "{id.replace(".", " ")}".'
    )
