"""Flamerunning, the chapter of Flamepunk about raids through the Realm of Flame."""

from dantian.engine import Game
from dantian.games.flamepunk import (
    advice,
    board,
    combat,
    damage,
    foes,
    obsidian,
    rolls,
    rounds,
    travel,
)
from dantian.games.flamepunk.effects import FlameEffect
from dantian.games.flamepunk.rules import Rules
from dantian.games.flamepunk.sheets import Entity, Flame, Node, Pathway, Round
from dantian.games.flamepunk.upgrade import upgrade

GAME = Game(
    id="flamepunk",
    title="Flamepunk: Flamerunning",
    credit="Flamepunk is by Asklepios, on the RPGnet wiki. This is an unofficial aid.",
    package=__name__,
    records=[Round, Entity, Node, Pathway, Flame],
    rules=Rules,
    chapters={
        "Rolls": [rolls.check, obsidian.act],
        "Rounds": [board.status, rounds.set_aside, rounds.dormant, rounds.wake, rounds.next_],
        "Flamespace": [travel.enter, travel.sense, travel.move, travel.return_],
        "Ghosts, elementals and flames": [obsidian.read, obsidian.control, obsidian.spy],
        "Combat": [foes.npc, combat.attack, advice.advise, damage.damage, damage.heal, damage.fate],
    },
    board=board.board,
    after_edit=rounds.after_edit,
    places=[Node],
    preparations=[rounds.set_aside],
    risks=["will"],
    effect=FlameEffect,
    rolls=rolls.roll_names,
    upgrade=upgrade,
)
