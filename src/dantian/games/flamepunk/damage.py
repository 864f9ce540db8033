"""What an attack costs its target: dice, Will, and being taken out of action."""

from dantian.engine import GM, Name, action, knows
from dantian.errors import Illegal
from dantian.games.flamepunk.blows import Blow, Strike, damage_steps
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.rounds import pay
from dantian.games.flamepunk.sheets import Entity
from dantian.games.flamepunk.traits import dice
from dantian.games.flamepunk.travel import relocate
from dantian.numbers import counted


def slow(table: Table, target: Entity, blow: Blow) -> None:
    if sixes := blow.reading.sixes:
        reason = f"loses {dice(blow.slowed)} to {counted(sixes, 'six', 'sixes')}"
        pay(table, target, blow.slowed, reason)
    else:
        table.say("No six is left, so Slowdown takes no dice.")


def wound(table: Table, strike: Strike, blow: Blow) -> None:
    target, rules = strike.defender, table.rules
    if not strike.harms:
        harmless = not strike.attack.harms(rules)
        ruled = "slowdown_damage" * (strike.attack.damage is None) if harmless else "effect_damage"
        table.say("No damage.", house=ruled)
        return
    steps = list(damage_steps(blow.reading.level, strike.attack, strike.deduct, rules))
    working = "".join(f", {step} = {after}" for step, after in steps)
    table.say(
        f"Damage {blow.damage}" + f": level {blow.reading.level}{working}" * bool(steps) + ".",
        house=[
            "damage_order" * (len(steps) > 1),
            "resistance" * (strike.deduct > target.deduct),
            "effect_damage" * strike.effect,
        ],
    )
    if not blow.damage:
        return
    hurt = table.update(target, will=max(target.will - blow.damage, 0))
    table.say(
        f"{target.name}: Will {target.will} -> {hurt.will} of {hurt.full_will(rules)}.",
        to=hurt.audience(table, "max_will"),
    )
    if blow.out:
        _take_out(table, hurt)


def _take_out(table: Table, entity: Entity) -> None:
    if entity.kind == "blazer":
        table.say(f"{entity.name} is banished from Flamespace, back to the body.")
        relocate(table, entity, None)
    elif knows(entity, "fate") and entity.fate:
        table.say(f"{entity.name} is out of action: {entity.fate}")
    else:
        table.say(f"{entity.name} is out of action.")
        table.say("Say what becomes of it with `fate`.", to=GM)
    table.update(entity, pool=0, aside=0, blocks=())


@action()
def fate(table: Table, who: Entity, effect: Name) -> None:
    """Name what becomes of a ghost, an elemental or another being that is out of action.

    Args:
        who: Who has run out of Will.
        effect: What happens to it.

    Example:
        "Slag Hound" "It cools to a heap of clinker."
    """
    if who.kind == "blazer":
        raise Illegal(f"{who.name} is a blazer, whose fate at 0 Will is to be banished.")
    if who.will:
        raise Illegal(
            f"{who.name} still has {who.will} Will. "
            f'To name its fate in advance: dantian set "{who.name}" fate TEXT.'
        )
    table.title(f"The fate of {who.name}")
    table.confide(who.witnesses(table))
    table.update(who, fate=effect)
    table.say(effect)
