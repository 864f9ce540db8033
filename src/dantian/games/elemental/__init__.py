"""Elemental Powers: the common rules for elemental spells in Aegyptvs."""

from dantian.engine import Game
from dantian.games.elemental import amounts, board, casting, created, dismissal, encounters, planner
from dantian.games.elemental.house import Rules
from dantian.games.elemental.setting import Encounter
from dantian.games.elemental.sheets import Caster, Creature, Effect, Group, Matter

GAME = Game(
    id="elemental",
    title="Elemental Powers",
    credit="Unofficial. The rules are from Aegyptvs (sites.google.com/site/aegyptvs).",
    package=__name__,
    records=[Encounter, Caster, Creature, Group, Matter, Effect],
    rules=Rules,
    chapters={
        "Spells": [planner.plan, casting.cast, dismissal.dismiss, amounts.matter],
        "The encounter": [
            board.status,
            encounters.begin,
            encounters.rate,
            encounters.source,
            encounters.next_,
            encounters.end,
        ],
        "Created matter": [created.recognise, created.extend, created.effect],
    },
    board=board.board,
)
