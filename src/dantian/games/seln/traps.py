"""Traps: setting them, walking into them and disarming them."""

from msgspec import Struct, structs

from dantian.engine import EVERYONE, Count, Policy, Term, action, knows, with_entry
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import (
    Held,
    gain_item,
    lose_item,
    require_spare,
    reveal,
    spare_copy,
)
from dantian.games.seln.challenge import Attempt, Challenge, Difficulty
from dantian.games.seln.harm import hurt, rolled_damage
from dantian.games.seln.restraints import bind, restraint_of
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Edge, Ruling
from dantian.games.seln.sheets import Cultivator, Item, Payload, Trap
from dantian.games.seln.sides import members
from dantian.games.seln.terms import Element
from dantian.games.seln.zones import ZoneName, zone_meant


class Deployed(Struct, frozen=True):
    stealth: int
    defense: int


class Sprung(Struct, frozen=True):
    triggered: bool
    damage: int = 0


class Disarmed(Attempt, frozen=True):
    disarmed: bool
    recovered: bool
    damage: int


@action(
    title="{who} deploys {item}",
    book="Traps",
    by="who",
    open=[*OWN_EDGE, "zone", "new", "restraint", "element", "condition", "delay"],
)
def deploy(
    table: Table,
    who: Cultivator,
    item: Held,
    *,
    zone: ZoneName | None = None,
    new: bool = False,
    restraint: Held | None = None,
    element: Element | None = None,
    condition: str | None = None,
    delay: Count | None = None,
    edge: Edge = PLAIN,
) -> Deployed:
    """Set a trap: roll Fire twice, then choose which result is its Stealth and which its Defense.

    Args:
        who: Who holds the trap.
        item: The trap, which is used up.
        zone: Where it goes, if not where they stand.
        new: It is a new zone, though its name is much like another's.
        restraint: A restraint that they hold, which is built in and binds the victim.
        element: The element that its restraint locks, if that is left open.
        condition: What must be so for it to go off. The storyteller then springs it by hand.
        delay: The turns between triggering and going off.
        bonus_ki: How many Bonus Ki to spend on the first roll.

    Example:
        Oren "Bramble Snare" --zone Ford
    """
    table.confide(who.allies(table))
    challenge = Challenge(table, who, edge, "deploy")
    require_spare(who, item)
    if not item.trap:
        raise Illegal(f"{item.name} is no trap.", Way("mark it as one", action="set"))
    if not (zone := zone or who.zone):
        raise Illegal(f"{who.name} is in no zone.", Way("place the trap", "zone"), field="zone")
    zone = zone_meant(table, who, zone, new=new)
    effect = structs.replace(
        _armed(table, who, item, restraint, element),
        condition=item.effect.condition if condition is None else condition,
        delay=item.effect.delay if delay is None else delay,
    )
    lose_item(table, who, item)
    totals = [table.sum("Result", challenge.roll(label)) for label in ("Fire", "Second Fire")]
    higher = Policy("the higher result is Stealth", lambda: str(max(totals)))
    question = "Which result is its Stealth? The other is its Defense."
    stealth = int(table.pick(who, question, map(str, totals), topic="stealth", policy=higher))
    trap = Trap(
        name=table.unused_name(Trap, f"{item.alias or item.name} at {zone}"),
        zone=zone,
        stealth=stealth,
        defense=sum(totals) - stealth,
        item=item.name,
        effect=effect,
        set_by=(who.camp,),
        hidden=item.hidden,
    )
    table.add(trap)
    table.say(f"{item.name} waits at {zone}: Stealth {trap.stealth}, Defense {trap.defense}.")
    return Deployed(trap.stealth, trap.defense)


def _armed(
    table: Table, who: Cultivator, item: Item, restraint: Item | None, element: Element | None
) -> Payload:
    """What the trap will do. A restraint that is built in leaves its owner's hands."""
    binds = item.effect.restraint or (item.name if item.restraint else None)
    if restraint and restraint.name != item.name:
        require_spare(who, restraint)
        lose_item(table, who, restraint)
        binds = restraint.name
    if restraint or element:
        restraint_of(table.get(Item, binds or item.name), element)
    return structs.replace(item.effect, restraint=binds, element=element or item.effect.element)


def meet(table: Table, trap: Trap, challenge: Challenge) -> tuple[Attempt, int]:
    """Someone is in a trap's way. Gives their Challenge to detect it, and the damage taken."""
    who, challenge.at = challenge.who, trap
    with table.aside(members(table, who.camp, *trap.set_by)):
        stealth = Difficulty([Term("(Stealth)", trap.stealth)], members(table, *trap.set_by))
        went = challenge.against(stealth)
        if went.outcome == "flourish":
            _spot(table, trap, who)
            table.say(f"{who} spots {trap.called} without triggering it.")
            return went, 0
    if went.outcome == "success":
        table.say(f"{who} triggers {trap.called} and dodges clear.")
        table.remove(trap)
        return went, 0
    if not trap.effect.delay:
        return went, _go_off(table, trap, who)
    _spot(table, trap, who)
    table.update(trap, fuse=trap.effect.delay, victim=who.name)
    table.say(f"{who} triggers {trap.called}. Nothing happens yet.")
    table.book(f"Turns until it goes off: {trap.effect.delay}.", to=members(table, *trap.set_by))
    return went, 0


def _spot(table: Table, trap: Trap, who: Cultivator) -> None:
    """Their side knows of it from now on, though it was marked as hidden."""
    table.update(trap, hidden=False, spotted_by=with_entry(trap.spotted_by, who.camp))
    if (item := table.maybe(Item, trap.item or "")) and item.hidden:
        reveal(table, table.update(item, hidden=False), who)


def _go_off(table: Table, trap: Trap, victim: Cultivator | None) -> int:
    """There is no roll to hit."""
    effect, damage = trap.effect, 0
    table.remove(trap)
    caught = f"on {victim.name}" if victim else "and catches no one"
    table.say(f"{trap.called} goes off {caught}. {effect.text}".strip())
    if victim and effect.damage:
        damage = hurt(table, victim, rolled_damage(table, effect.damage, f"{trap.called} damage"))
    if victim and effect.restraint:
        bind(table, victim, table.get(Item, effect.restraint), effect.element)
    return damage


def burn_fuses(table: Table, turns: int | None) -> None:
    """Let some turns pass for the delayed traps, or with None as many as they need."""
    for trap in table.all(Trap):
        if not (knows(trap, "fuse") and trap.fuse):
            continue
        if turns is not None and trap.fuse > turns:
            table.update(trap, fuse=trap.fuse - turns)
            continue
        victim = table.maybe(Cultivator, trap.victim or "")
        with table.aside(victim.seen_by(table) if victim else EVERYONE):
            _go_off(table, trap, victim if victim and victim.stands_in(trap.zone) else None)


@action(book="Triggering")
def spring(
    table: Table, trap: Trap, who: Cultivator | None = None, *, ruling: Ruling = PLAIN
) -> Sprung:
    """A trap's condition is met, or it is set off from afar.

    Args:
        trap: The trap.
        who: Who is in its way, and Challenges Fire against its Stealth. Without one it is wasted.

    Example:
        "Tripwire Bell" Oren
    """
    if who is None:
        table.title("A trap goes off")
        return Sprung(True, _go_off(table, trap, None))
    table.title(f"{who} is in a trap's way", who)
    challenge = Challenge(table, who, ruling, "detect", at=trap, passive=True)
    _require_beside(who, trap)
    if trap.fuse:
        raise Illegal(f"{trap.called} is already triggered, and goes off as the turns pass.")
    went, damage = meet(table, trap, challenge)
    if went.outcome == "flourish":
        table.confide(table.fresh(trap).seen_by(table))
    return Sprung(went.outcome != "flourish", damage)


def _require_beside(who: Cultivator, trap: Trap) -> None:
    if not who.stands_in(trap.zone):
        cause = f"{who.name} must be in the trap's zone, {trap.zone}."
        raise Illegal(cause, Way("go there", action="seln.move"))


@action(book="Disarming", by="who", open=OWN_EDGE)
def disarm(table: Table, who: Cultivator, trap: Trap, *, ruling: Ruling = PLAIN) -> Disarmed:
    """Challenge Fire against the Defense of a trap that one's side knows.

    Args:
        who: Who tries.
        trap: The trap.

    Example:
        Ilse "Tripwire Bell"
    """
    table.title(f"{who} works on {trap.called}", who, trap)
    challenge = Challenge(table, who, ruling, "disarm", at=trap)
    if not trap.known_by(who):
        raise Illegal(f"{who.name}'s side has not detected that trap. It takes a Flourish to spot.")
    _require_beside(who, trap)
    if trap.unsafe:
        cause = f"{trap.called} cannot be safely disarmed."
        raise Illegal(cause, Way("set it off", action="seln.spring"))
    defense = Difficulty([Term("(Defense)", trap.defense)], members(table, *trap.set_by))
    went = challenge.against(defense)
    damage = _go_off(table, trap, who) if went.outcome == "disaster" else 0
    if went.outcome == "failure":
        table.update(trap, unsafe=True)
        table.say("It cannot be safely disarmed.", house=Rules.unsafe_lasts)
    if went.succeeded:
        table.remove(trap)
        table.say(f"It is disarmed, {'intact' if went.outcome == 'flourish' else 'and destroyed'}.")
    if went.outcome == "flourish":
        gain_item(table, who, item := _as_item(table, trap))
        if (built_in := trap.effect.restraint) not in (None, item.effect.restraint, trap.item):
            gain_item(table, who, spare_copy(table, table.get(Item, str(built_in))))
    return Disarmed(*went.parts, went.succeeded, went.outcome == "flourish", damage)


def _as_item(table: Table, trap: Trap) -> Item:
    if trap.item:
        return spare_copy(table, table.get(Item, trap.item))
    return table.add(
        Item(
            name=table.unused_name(Item, trap.name),
            trap=True,
            effect=trap.effect,
            hidden=trap.hidden,
            alias=trap.alias,
        )
    )
