"""Every action of a campaign: its game's, and those that all games share."""

from typing import Any

from dantian.engine import Action, Game, HouseRules
from dantian.errors import Invalid
from dantian.play.vote import VOTE, vote
from dantian.sheets import edits, knowledge, playing, rolling, scene
from dantian.sheets.importing.action import import_

COMMON: dict[str, Action[..., Any]] = {
    action.name.replace(" ", "."): action
    for action in (
        rolling.roll,
        playing.play,
        edits.note,
        scene.scene,
        scene.effect,
        knowledge.meet,
        knowledge.mask,
        edits.add,
        edits.copies,
        edits.set_,
        edits.write,
        edits.edit,
        edits.remove,
        import_,
        edits.set_rule,
    )
}

WHOLE_SHEETS = ("import", "write", "edit")
"""The shared actions that take whole sheets, and so have no script line or plain form."""

NO_GAME = Game("", "no game", "", __name__, (), HouseRules, {})
"""What a free roll plays on outside a campaign."""

GAME = NO_GAME


def rules_of(game: Game) -> dict[str, Action[..., Any]]:
    """The actions that play by rules: the game's own, and the one for the GM's moves."""
    return game.actions | {"play": playing.play}


def action_for(game: Game, id: str) -> Action[..., Any]:
    if found := COMMON.get(id) or game.actions.get(id):
        return found
    if id == VOTE:  # It only opens a voted turn, so it has no form, offer or script line.
        return vote
    raise Invalid(
        f'This is a campaign of {game.title}, which has no action "{id.replace(".", " ")}".'
    )
