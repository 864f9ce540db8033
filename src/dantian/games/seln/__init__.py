"""Seln Alora: the Fire challenges, and Floran Soccer."""

from dantian.engine import Acted, Game, Rounds
from dantian.games.seln import (
    alchemy,
    basics,
    board,
    chakra,
    clock,
    cores,
    effects,
    engineering,
    foes,
    geomancy,
    martial,
    moving,
    repairs,
    restraints,
    supplies,
    traps,
)
from dantian.games.seln.rules import Rules
from dantian.games.seln.sheets import (
    Art,
    Clock,
    Construct,
    Cultivator,
    Item,
    LeyLine,
    Match,
    Recipe,
    Team,
    Trap,
)
from dantian.games.seln.soccer import actions as soccer
from dantian.games.seln.upgrade import upgrade

_ACTIONS = (
    *(basics.challenge, alchemy.jury_rig, alchemy.deconstruct, cores.identify_cores),
    *(geomancy.identify_ley, traps.deploy, traps.disarm, martial.gauge),
    *(restraints.remove_restraint, restraints.wear_down),
    *(engineering.analyze, engineering.destroy, engineering.sabotage),
)
"""What takes a character's Action. Moving, drawing Charge and downtime do not."""

GAME = Game(
    id="seln",
    title="Seln Alora",
    credit="Unofficial. The Fire challenges of Seln Alora (selnalora.com).",
    package=__name__,
    records=[Clock, Acted, Match, Cultivator, Item, Recipe, Art, LeyLine, Trap, Construct, Team],
    rules=Rules,
    chapters={
        "The basics": [
            basics.challenge,
            basics.standard,
            board.status,
            moving.move,
            clock.next_,
            foes.npc,
            supplies.spend,
            supplies.damage,
            supplies.damage_item,
            supplies.give,
            chakra.sync,
            chakra.unsync,
        ],
        "Alchemy": [
            alchemy.jury_rig,
            alchemy.harvest,
            alchemy.synthesize,
            alchemy.deconstruct,
            cores.identify_cores,
        ],
        "Geomancy": [geomancy.identify_ley, geomancy.follow, geomancy.draw, geomancy.surge],
        "Traps and restraints": [
            traps.deploy,
            traps.spring,
            traps.disarm,
            restraints.restrain,
            restraints.remove_restraint,
            restraints.wear_down,
            restraints.burn_out,
            restraints.release,
        ],
        "Engineering": [
            engineering.analyze,
            engineering.inquire,
            engineering.destroy,
            engineering.sabotage,
            repairs.repair,
            repairs.scrap,
        ],
        "Martial arts": [martial.gauge, martial.copy_art, martial.drop_art],
        "Floran Soccer": [
            soccer.start,
            soccer.order,
            soccer.round_,
            soccer.play,
            soccer.status,
            soccer.abandon,
        ],
    },
    board=board.board,
    rounds=Rounds(
        "turn",
        lambda table, action, _: action in _ACTIONS,
        lambda table, _: table.rules.moves_a_turn,
    ),
    effect=effects.Effect,
    rolls=effects.rolls,
    upgrade=upgrade,
    calendar=(Clock, "day"),
    places=[LeyLine],
    preparations=[chakra.sync, chakra.unsync, supplies.spend],
    risks=("aura", "health"),
)
