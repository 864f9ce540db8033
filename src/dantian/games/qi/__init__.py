"""Qi: a diceless game of cultivation, made for play by post."""

from dantian.engine import Game
from dantian.games.qi import (
    arts,
    board,
    checks,
    combat,
    crafting,
    cultivation,
    death,
    effects,
    paths,
    remedies,
    rounds,
    treasures,
    tribulations,
)
from dantian.games.qi.cultivator import Cultivator
from dantian.games.qi.house import Rules
from dantian.games.qi.lore import Aura, Clock, Item, Recipe

GAME = Game(
    id="qi",
    title="Qi",
    credit="A diceless play-by-post game of cultivation, posted in 2020. Its author is unknown.",
    package=__name__,
    records=[Clock, Cultivator, Aura, Item, Recipe],
    rules=Rules,
    chapters={
        "The scene": [board.status, board.totals, rounds.next_, effects.effect, effects.dispel],
        "Checks": [checks.check, checks.contest, combat.attack, checks.bar],
        "Arts": [arts.use_art, arts.maintain, arts.release],
        "Cultivation": [
            cultivation.cycle,
            cultivation.train,
            cultivation.learn,
            cultivation.reward,
            death.die,
        ],
        "Paths": [paths.found, paths.cultivate, paths.refine, paths.claim],
        "Treasures": [crafting.harvest, crafting.craft, treasures.use, treasures.give],
        "Tribulations": [tribulations.meet, tribulations.tribulation, remedies.remedy],
    },
    board=board.board,
)
