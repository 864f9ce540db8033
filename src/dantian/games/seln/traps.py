"""Traps: setting them, walking into them and disarming them."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from msgspec import Struct, structs

from dantian import engine
from dantian.dice import Sum
from dantian.engine import (
    EVERYONE,
    GM,
    Audience,
    Count,
    Name,
    Policy,
    Ref,
    Shown,
    Word,
    action,
    knows,
)
from dantian.errors import Illegal, Invalid
from dantian.games.seln import stocks
from dantian.games.seln.acting import announce, require_able, require_bonus_ki
from dantian.games.seln.belongings import (
    gain_item,
    lose_item,
    require_spare,
    spare_copy,
    unused_name,
)
from dantian.games.seln.challenge import Attempt, Difficulty, attempt, roll, tell, working
from dantian.games.seln.cultivator import Cultivator, ItemName
from dantian.games.seln.elements import Ki, Term
from dantian.games.seln.gear import Effect, Item
from dantian.games.seln.house import Table
from dantian.games.seln.restraints import bind
from dantian.games.seln.rulings import PLAIN, Edge, Ruling
from dantian.games.seln.sides import members
from dantian.games.seln.tuples import adding


class Trap(engine.Sheet, frozen=True, kw_only=True):
    """A trap that lies in wait. Only the sides that set or spotted it know that it exists."""

    section: ClassVar[str] = "traps"
    zone: Name
    stealth: int
    """The number to meet to detect it."""
    defense: int
    """The number to meet to disarm it."""
    item: ItemName | None = None
    """The item that it was, and is again if it is recovered."""
    effect: Effect = Effect()
    set_by: tuple[Word, ...] = ()
    """The sides that set it, and so know all about it."""
    spotted_by: tuple[Word, ...] = ()
    """The other sides that know that it is there."""
    unsafe: bool = False
    """An attempt failed, and it can no longer be disarmed."""
    fuse: Count = 0
    """The turns until it goes off, once a delayed trap is triggered."""
    victim: Annotated[str, Ref("characters")] | None = None
    """Who triggered it, while a delayed trap waits to go off."""

    @property
    def called(self) -> str:
        return self.item or self.name

    def known_by(self, who: Cultivator) -> bool:
        # A player's view holds only the traps that their side knows.
        return not knows(self, "spotted_by") or who.camp in (*self.set_by, *self.spotted_by)

    def settle(self, table: Table) -> Self:
        self.effect.check(table)
        if self.item and not table.get(Item, self.item).trap:
            raise Invalid(f"{self.item} must say trap = true to be deployed.")
        return self

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"effect": str(self.effect)}

    def seen_by(self, table: Table) -> Audience:
        return EVERYONE if table.veiled else members(table, *self.set_by, *self.spotted_by)

    def audience(self, table: Table, field: str) -> Audience:
        if field in ("zone", "item", "unsafe"):
            return EVERYONE
        return GM if field == "spotted_by" else members(table, *self.set_by)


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


@action(by="who", open=["bonus_ki", "zone", "condition", "delay"])
def deploy(
    table: Table,
    who: Cultivator,
    item: Item,
    *,
    zone: Name | None = None,
    condition: str | None = None,
    delay: Count | None = None,
    edge: Edge = PLAIN,
) -> Deployed:
    """Set a trap: roll Fire twice, then choose which result is its Stealth and which its Defense.

    Args:
        who: Who holds the trap.
        item: The trap, which is used up.
        zone: Where it goes, if not where they stand.
        condition: What must be so for it to go off. The storyteller then uses `seln spring`.
        delay: The turns between triggering and going off.
        bonus_ki: How many Bonus Ki to spend on the first roll.

    Example:
        Oren "Bramble Snare" --zone Ford
    """
    announce(table, who, f"deploys {item.name}", among_allies=True)
    require_able(table, who, edge)
    require_spare(who, item)
    if not item.trap:
        raise Illegal(f"{item.name} is no trap. An item is one if its sheet says trap = true.")
    if not (zone := zone or who.zone):
        raise Illegal(f"{who.name} is in no zone. Say where the trap goes with --zone.")
    totals = []
    for label, brought in (("Fire", edge), ("Second Fire", structs.replace(edge, bonus_ki=0))):
        tell(table, rolled := roll(table, who, "fire", label, brought))
        totals.append(rolled.total)
    higher = Policy("the higher result is Stealth", lambda: str(max(totals)))
    question = "Which result is its Stealth? The other is its Defense."
    stealth = int(table.pick(who, question, map(str, totals), topic="stealth", policy=higher))
    effect = structs.replace(
        item.effect,
        restraint=item.effect.restraint or (item.name if item.restraint else None),
        condition=item.effect.condition if condition is None else condition,
        delay=item.effect.delay if delay is None else delay,
    )
    lose_item(table, who, item)
    trap = Trap(
        name=unused_name(table, Trap, f"{item.name} at {zone}"),
        zone=zone,
        stealth=stealth,
        defense=sum(totals) - stealth,
        item=item.name,
        effect=effect,
        set_by=(who.camp,),
    )
    table.add(trap)
    table.say(f"{item.name} waits at {zone}: Stealth {trap.stealth}, Defense {trap.defense}.")
    return Deployed(trap.stealth, trap.defense)


def meet(table: Table, trap: Trap, who: Cultivator, ruling: Ruling) -> tuple[Attempt, int]:
    """Someone is in a trap's way. Gives their Challenge to detect it, and the damage taken."""
    with table.aside(members(table, who.camp, *trap.set_by)):
        stealth = Difficulty([Term(trap.stealth, "(Stealth)")], members(table, *trap.set_by))
        went = attempt(table, who, stealth, ruling)
        if went.outcome == "flourish":
            table.update(trap, spotted_by=adding(trap.spotted_by, who.camp))
            table.say(f"{who.name} spots {trap.called} without triggering it.")
            return went, 0
    if went.outcome == "success":
        table.say(f"{who.name} triggers {trap.called} and dodges clear.")
        table.remove(trap)
        return went, 0
    if not trap.effect.delay:
        return went, _go_off(table, trap, who)
    spotted = adding(trap.spotted_by, who.camp)
    table.update(trap, fuse=trap.effect.delay, victim=who.name, spotted_by=spotted)
    table.say(f"{who.name} triggers {trap.called}. Nothing happens yet.")
    table.say(f"Turns until it goes off: {trap.effect.delay}.", to=members(table, *trap.set_by))
    return went, 0


def _go_off(table: Table, trap: Trap, victim: Cultivator | None) -> int:
    """There is no roll to hit."""
    effect, damage = trap.effect, 0
    table.remove(trap)
    caught = f"on {victim.name}" if victim else "and catches no one"
    table.say(f"{trap.called} goes off {caught}. {effect.text}".strip())
    if victim and effect.damage:
        stocks.hurt(table, victim, damage := _damage(table, effect.damage, trap.called))
    if victim and effect.restraint:
        bind(table, victim, table.get(Item, effect.restraint))
    return damage


def _damage(table: Table, amount: int | Ki, source: str) -> int:
    if isinstance(amount, int):
        return amount
    rolled = table.roll(Sum(amount.dice, amount.sides), f"{source} damage") if amount.dice else 0
    if amount.attribute:
        table.say(f"Damage {working([Term(rolled), Term(amount.attribute)])}")
    return max(rolled + amount.attribute, 0)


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


@action()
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
    announce(table, who, "is in a trap's way")
    require_bonus_ki(who, ruling)
    _require_beside(who, trap)
    if trap.fuse:
        raise Illegal(f"{trap.called} is already triggered. It goes off with `seln next turn`.")
    went, damage = meet(table, trap, who, ruling)
    if went.outcome == "flourish":
        table.confide(table.fresh(trap).seen_by(table))
    return Sprung(went.outcome != "flourish", damage)


def _require_beside(who: Cultivator, trap: Trap) -> None:
    if not who.stands_in(trap.zone):
        raise Illegal(f"{who.name} must be in the trap's zone, {trap.zone}. Use `seln move`.")


@action(by="who", open=["bonus_ki"])
def disarm(table: Table, who: Cultivator, trap: Trap, *, ruling: Ruling = PLAIN) -> Disarmed:
    """Challenge Fire against the Defense of a trap that one's side knows.

    Args:
        who: Who tries.
        trap: The trap.

    Example:
        Ilse "Tripwire Bell"
    """
    announce(table, who, f"works on {trap.called}")
    table.confide(trap.seen_by(table))
    require_able(table, who, ruling)
    if not trap.known_by(who):
        raise Illegal(f"{who.name}'s side has not detected that trap. It takes a Flourish to spot.")
    _require_beside(who, trap)
    if trap.unsafe:
        raise Illegal(f"{trap.called} cannot be safely disarmed. Avoid it, or use `seln spring`.")
    defense = Difficulty([Term(trap.defense, "(Defense)")], members(table, *trap.set_by))
    went = attempt(table, who, defense, ruling)
    damage = _go_off(table, trap, who) if went.outcome == "disaster" else 0
    if went.outcome == "failure":
        table.update(trap, unsafe=True)
        table.say("It cannot be safely disarmed.")
    if went.succeeded:
        table.remove(trap)
        table.say(f"It is disarmed, {'intact' if went.outcome == 'flourish' else 'and destroyed'}.")
    if went.outcome == "flourish":
        gain_item(table, who, _as_item(table, trap))
    return Disarmed(*went.parts, went.succeeded, went.outcome == "flourish", damage)


def _as_item(table: Table, trap: Trap) -> Item:
    if trap.item:
        return spare_copy(table, table.get(Item, trap.item))
    return table.add(Item(name=unused_name(table, Item, trap.name), trap=True, effect=trap.effect))
