"""Elemental Powers: the common rules for elemental spells in Aegyptvs."""

from dantian.engine import Acted, Game, Rounds
from dantian.games.elemental import (
    amounts,
    board,
    casting,
    checks,
    created,
    dismissal,
    encounters,
    planner,
)
from dantian.games.elemental.effects import ROLLS, ElementalEffect
from dantian.games.elemental.rules import Rules
from dantian.games.elemental.sheets import Caster, Creature, Encounter, Group, Lasting, Matter
from dantian.games.elemental.upgrade import upgrade

GAME = Game(
    id="elemental",
    title="Elemental Powers",
    credit="Unofficial. The rules are from Aegyptvs (sites.google.com/site/aegyptvs).",
    package=__name__,
    records=[Encounter, Acted, Caster, Creature, Group, Matter, Lasting],
    rules=Rules,
    chapters={
        "Spells": [planner.plan, casting.cast, dismissal.dismiss, amounts.matter],
        "Foes and plain rolls": [checks.npc, checks.attack, checks.check],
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
    rounds=Rounds(
        "action",
        lambda table, action, _: action in (casting.cast, dismissal.dismiss),
        lambda table, _: 0 if table.the(Encounter).over else table.rules.spells_an_action,
    ),
    effect=ElementalEffect,
    rolls=lambda table: ROLLS,
    upgrade=upgrade,
)
