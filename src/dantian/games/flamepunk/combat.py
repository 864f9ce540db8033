"""Attacks, the defender's answer, damage, and being taken out of action."""

from typing import Annotated

from msgspec import structs

from dantian.engine import GM, From, Name, Policy, action, knows
from dantian.errors import Illegal
from dantian.games.flamepunk.blows import POLICY, Blow, Strike, damage_steps, decimal
from dantian.games.flamepunk.effects import Trick, check_trick, land_trick, try_trick
from dantian.games.flamepunk.house import Table
from dantian.games.flamepunk.reading import Hand
from dantian.games.flamepunk.rolls import Effort, Rolled, Term, remember, resolve, retry, roll
from dantian.games.flamepunk.rounds import end_turn, pay, take_turn
from dantian.games.flamepunk.sheets import Entity
from dantian.games.flamepunk.traits import UNDEFENDED, Attack, Reflex, dice
from dantian.games.flamepunk.travel import glimpse, relocate, require_coterminous
from dantian.names import match
from dantian.numbers import counted


class Attacked(Rolled, frozen=True, kw_only=True):
    defence: str
    damage: int
    slowed: int
    out: bool


def trained(attacker: Entity) -> dict[str, Attack]:
    if not attacker.attacks:
        raise Illegal(
            f"There is no untrained attack, and {attacker.name} has no attack trait. "
            "The GM can add one to the sheet's attacks."
        )
    return {trait.name: trait for trait in attacker.attacks}


def attack_trait(attacker: Entity, name: str) -> Attack:
    traits = trained(attacker)
    return traits[match(name, traits, "attack trait")]


def attack_task(trait: Attack, target: Entity) -> str:
    return f"{trait.name} on {target.name}"


@action(by="attacker", open=["spend", "effect", "block"])
def attack(
    table: Table,
    attacker: Entity,
    target: Entity,
    trait: Annotated[str, From("attacks")],
    *,
    effort: Effort,
    trick: Trick,
) -> Attacked:
    """Attack a coterminous foe, who chooses a defence after seeing the roll.

    Args:
        attacker: Whose turn it is.
        target: The foe.
        trait: One of the attacker's attack traits.

    Example:
        Tinder Bailiff "Ember Dart" --spend 4
        Tinder Bailiff "Ember Dart" --spend 5 --block "Tally Hall" --cinematic
    """
    _unmask(table, attacker, target)
    node = take_turn(table, table.fresh(attacker), effort.spend)
    require_coterminous(table, attacker, target, "attack")
    used, rules = attack_trait(attacker, trait), table.rules
    used, task = structs.replace(used, hits=effort.hits or used.hits), attack_task(used, target)
    check_trick(table, trick, attacker, target, node)
    table.title(f"{attacker.name} attacks {target.name} with {used.name}")

    terms = [*try_trick(table, trick, attacker), retry(attacker, task), *effort.modifier]
    strike = Strike(used, target, rules, sum(term.value for term in terms), bool(trick.name))
    hand = roll(table, attacker, effort.spend, used.name)
    reflex = _react(table, strike, hand)
    own = [
        Term(reflex.name, reflex.removes),
        Term("resistance", strike.resistance, ("resistance",)),
    ]
    pick = effort.pick_dice or target.picks_dice
    reading = resolve(table, hand, used.hits, own + terms, pick=pick, defender=target)
    if rules.retry_attacks:
        remember(table, attacker, task, reading)

    blow = strike.blow(reading, reflex)
    if used.slowdown:
        reason = f"loses {dice(blow.slowed)} to {counted(reading.sixes, 'six', 'sixes')}"
        pay(table, target, blow.slowed, reason)
    if reading.hits:
        land_trick(table, trick, attacker, target, node)
        _wound(table, strike, blow)
    end_turn(table)
    return Attacked.of(
        reading, rules, defence=reflex.name, damage=blow.damage, slowed=blow.slowed, out=blow.out
    )


def _unmask(table: Table, *fighters: Entity) -> None:
    """No one stays hidden through a fight."""
    for entity in fighters:
        if entity.hidden:
            seen = table.update(entity, hidden=False)
            table.announce(f"{glimpse(seen)} appears in {seen.at}.", to=seen.seen_by(table))


def _react(table: Table, strike: Strike, hand: Hand) -> Reflex:
    """Ask for one reflexive defence, and pay for it."""
    defender, reflexes = strike.defender, {reflex.name: reflex for reflex in strike.reflexes}
    if len(reflexes) == 1:
        return UNDEFENDED
    answer = table.pick(
        defender,
        f"Defend against {strike.attack.name}?",
        _hints(strike, hand) if table.narrating else list(reflexes),
        topic="defence",
        policy=Policy(POLICY, lambda: strike.best(strike.blows(hand)).reflex.name),
    )
    reflex = reflexes[answer]
    if reflex is UNDEFENDED:
        table.say(f"{defender.name} does not defend.")
    else:
        pay(table, defender, reflex.cost, f"defends with {reflex.name}", reflex.house)
    return reflex


def _hints(strike: Strike, hand: Hand) -> dict[str, str]:
    blows = strike.blows(hand)
    best, bare = strike.best(blows), blows[-1]

    def hint(blow: Blow) -> str:
        cost = blow.reflex.cost
        parts = {
            f"{blow.damage} damage": True,
            f"saves {bare.damage - blow.damage}": blow.damage < bare.damage,
            "out of action": blow.out,
            f"{dice(blow.slowed)} lost to Slowdown": blow.slowed,
            "the effect lands": strike.effect and blow.reading.hits,
            f"costs {dice(cost)}, worth {decimal(strike.price(cost))} in attack": cost,
        }
        told = ", ".join(part for part, holds in parts.items() if holds)
        return f"{told} (advised)" if blow is best else told

    return {blow.reflex.name: hint(blow) for blow in blows}


def _wound(table: Table, strike: Strike, blow: Blow) -> None:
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
