"""A foe in one line."""

from dantian.engine import Name, Positive, Word, action
from dantian.errors import Illegal, Way
from dantian.games.flamepunk.rounds import end_turn
from dantian.games.flamepunk.rules import Table
from dantian.games.flamepunk.sheets import Attack, Defence, Entity, Node
from dantian.games.flamepunk.sheets.entity import ORDINARY_FOCUS
from dantian.games.flamepunk.terms import USUAL_HITS, Focus, HitTarget, Kind
from dantian.games.flamepunk.travel import glimpse


@action(book="House rule")
def npc(
    table: Table,
    name: Name,
    focus: Focus = ORDINARY_FOCUS,
    *,
    will: Positive | None = None,
    at: Node | None = None,
    kind: Kind = "other",
    attack: Name = "Strike",
    hits: HitTarget = USUAL_HITS,
    reflex: Name | None = None,
    tag: tuple[Word, ...] = (),
) -> None:
    """Put a foe into Flamespace, ready to fight.

    Args:
        name: What it is called.
        focus: Its action dice.
        will: The damage that takes it out. If left out, what its Focus gives.
        at: Its node. If left out, the one that the players are in.
        kind: Its nature.
        attack: The name of its attack.
        hits: The faces on which that hits.
        reflex: The name of its reflexive defence, if it has one.
        tag: A word that an effect can be against.

    Example:
        Watchdog 5 --will 8 --attack Bite --reflex Dodge
    """
    nodes = {e.at for e in table.all(Entity) if e.player and e.at} or set(table.names(Node))
    if not nodes:
        raise Illegal("Flamespace has no nodes yet.", Way("make one", action="add"))
    if not at and len(nodes) > 1:
        raise Illegal("The players are not in one node.", Way("place the foe", "at"), field="at")
    foe = Entity(
        name=name,
        kind=kind,
        at=at.name if at else min(nodes),
        focus=focus,
        max_will=will,
        attacks=(Attack(name=attack, hits=hits),),
        defences=(Defence(name=reflex),) if reflex else (),
        tags=tag,
    )
    foe = table.add(foe.settle(table))
    table.title(f"{name} appears", foe)
    table.say(f"{glimpse(foe)} is in {foe.at}.")
    told = f"Focus {focus}, Will {foe.will}, {foe.attacks[0].described(table.rules)}."
    table.book(told, to=foe.own(table))
    end_turn(table)
