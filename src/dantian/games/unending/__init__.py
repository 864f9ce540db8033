"""The Path Unending: a cultivation quest of dice pools, anam and techniques."""

from dantian.engine import Game
from dantian.games.unending import (
    anam,
    ascension,
    ballot,
    board,
    character,
    charms,
    checks,
    crafting,
    cycling,
    foes,
    goods,
    learning,
    market,
    missions,
    overload,
    pills,
    skills,
    stress,
    weeks,
    wonders,
)
from dantian.games.unending.combat import (
    advice,
    briefing,
    clashes,
    comparing,
    duel,
    fighting,
    matching,
    sides,
)
from dantian.games.unending.effects import Effect
from dantian.games.unending.rolls import roll_words
from dantian.games.unending.rules import Rules
from dantian.games.unending.sheets import Calendar, Step, Wonder
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.technique import Technique
from dantian.games.unending.terms import TRACKS
from dantian.games.unending.upgrade import upgrade

GAME = Game(
    id="unending",
    title="The Path Unending",
    credit="A forum quest by Vesvius on Sufficient Velocity.",
    package=__name__,
    records=[Artist, Technique, Wonder, Step, Calendar, Fight],
    rules=Rules,
    chapters={
        "The week": [board.status, checks.check, weeks.week],
        "Anam": [cycling.cycle, pills.pill, cycling.channel, wonders.damage, ascension.ascend],
        "Techniques": [
            learning.technique,
            learning.learn,
            learning.sustain,
            learning.insight,
            learning.evolve,
        ],
        "Combat": [
            fighting.fight,
            clashes.clash,
            clashes.attack,
            clashes.whole_round,
            duel.duel,
            advice.advise,
            comparing.compare,
            matching.match_foe,
            briefing.orders,
            fighting.steady,
            fighting.join,
            fighting.leave,
            fighting.yield_,
            fighting.stop,
            fighting.consequence,
            fighting.copies,
        ],
        "Foes": [foes.npc],
        "Stress": [stress.stress, cycling.heal, stress.recover],
        "The artist": [
            skills.train,
            checks.goal,
            character.gain_trait,
            character.change_trait,
            character.lose_trait,
            character.drive,
            character.relationship,
        ],
        "Charms": [goods.wear, charms.loadout, charms.invoke, charms.recharge, charms.store],
        "Charmcrafting": [crafting.refine, crafting.design, crafting.construct, crafting.infuse],
        "Goods": [market.sell, market.sold, goods.acquire, goods.give],
        "Missions": [missions.mission, missions.requisition, missions.debrief],
    },
    upgrade=upgrade,
    effect=Effect,
    rolls=roll_words,
    board=board.board,
    after_edit=sides.carry_on,
    shifting=overload.shifting,
    totals={"anam": anam.changed_by},
    proposals=ballot.proposals,
    battle_plan=ballot.BATTLE_PLAN,
    provisos={"ready_to_ascend": ascension.conditions_left},
    calendar=(Calendar, "week"),
    places=[Wonder],
    needs={Wonder: "Cycling needs a wonder or a Teacher, and there is no wonder yet."},
    preparations=[goods.wear, charms.loadout, charms.invoke, charms.store, learning.sustain],
    paperwork=[fighting.copies],
    risks=tuple(f"stress.{track}.filled" for track in TRACKS),
)
