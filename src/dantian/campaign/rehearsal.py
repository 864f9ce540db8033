"""Finding out what an action might do, before any real die is drawn."""

from dantian.campaign import waiting
from dantian.campaign.catalogue import action_for
from dantian.campaign.paths import house_rules
from dantian.chance.simulate import Rehearsal
from dantian.engine import HouseRules
from dantian.engine.play import Played, play
from dantian.engine.report import Call
from dantian.engine.world import World
from dantian.errors import Refused

_REHEARSALS = 6


def rehearse(call: Call, world: World, number: int, rules: HouseRules | None = None) -> Played:
    """Play a call on dice that count for nothing."""
    tape = Rehearsal(str(number))
    tape.advance = list(call.choose)
    rules = rules or house_rules(world, call.rules)
    return play(action_for(world.game, call.action), call, world, tape, rules)


def rehearse_for_holds(call: Call, world: World, rules: HouseRules) -> None:
    """Refuse before the dice what would otherwise be refused on only some of them."""
    for number in range(_REHEARSALS):
        try:
            after = rehearse(call, world, number, rules).world
        except Refused:
            return
        waiting.check_not_held(world, after, after.changed_from(world))
