"""Qi: a diceless game of cultivation, made for play by post."""

from collections.abc import Mapping
from typing import Any

from dantian.engine import Acted, Action, Game, Rounds, knows
from dantian.games.qi import (
    arts,
    board,
    checks,
    combat,
    crafting,
    cultivation,
    death,
    hits,
    modifiers,
    refining,
    remedies,
    rounds,
    treasures,
    tribulations,
)
from dantian.games.qi.effects import Effect
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Aura, Clock, Cultivator, Item, Recipe
from dantian.games.qi.terms import SCOPES
from dantian.games.qi.upgrade import upgrade


def _scopes(table: Table) -> list[str]:
    known = (who for who in table.all(Cultivator) if knows(who, "arts"))
    return [*SCOPES, *(each.name for who in known for each in who.abilities)]


_MOVES = (
    *(combat.attack, checks.check, checks.contest, cultivation.cycle),
    *(crafting.harvest, crafting.craft, refining.cultivate, refining.refine),
)


def _is_move(table: Table, action: Action[..., Any], given: Mapping[str, Any]) -> bool:
    """An art that is aimed at no one goes with a move, as do upkeep and items."""
    return action in _MOVES or (action is arts.use_art and bool(given.get("at")))


def _moves_a_round(table: Table, who: Cultivator) -> int:
    """Outside a fight there is no limit, until the GM begins to count rounds."""
    return table.rules.moves_a_round if who.in_a_fight or table.the(Clock).round > 1 else 0


GAME = Game(
    id="qi",
    title="Qi",
    credit="A diceless play-by-post game of cultivation, posted in 2020. Its author is unknown.",
    package=__name__,
    records=[Clock, Acted, Cultivator, Aura, Item, Recipe],
    rules=Rules,
    chapters={
        "The scene": [board.status, board.totals, rounds.next_, modifiers.effect, modifiers.dispel],
        "Checks": [checks.check, checks.contest, checks.bar],
        "Fights": [hits.npc, combat.attack, hits.hit, hits.heal],
        "Arts": [arts.use_art, arts.maintain, arts.release],
        "Cultivation": [
            cultivation.cycle,
            cultivation.train,
            cultivation.learn,
            cultivation.reward,
            death.die,
        ],
        "Paths": [refining.found, refining.cultivate, refining.refine, refining.claim],
        "Treasures": [crafting.harvest, crafting.craft, treasures.use, treasures.give],
        "Tribulations": [tribulations.meet, tribulations.tribulation, remedies.remedy],
    },
    board=board.board,
    rounds=Rounds("round", _is_move, _moves_a_round),
    effect=Effect,
    places=[Aura],
    rolls=_scopes,
    upgrade=upgrade,
)
