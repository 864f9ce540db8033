"""Attacks, and the defender's answer to them."""

from collections import defaultdict
from typing import Annotated

from msgspec import structs

from dantian.engine import From, Policy, Solved, action, knows
from dantian.errors import Forbidden, Illegal
from dantian.games.flamepunk.blows import MOST_WEIGHED, POLICY, Blow, Strike, decimal
from dantian.games.flamepunk.damage import slow, wound
from dantian.games.flamepunk.effects import NO_TRICK, Trick, check_trick, land_trick, try_trick
from dantian.games.flamepunk.house import Rules, Table
from dantian.games.flamepunk.reading import SIX, Hand
from dantian.games.flamepunk.rolls import (
    REMOVALS,
    Effort,
    Rolled,
    Term,
    remember,
    resolve,
    retry,
    roll,
)
from dantian.games.flamepunk.rounds import end_turn, pay, take_turn
from dantian.games.flamepunk.sheets import Entity
from dantian.games.flamepunk.traits import UNDEFENDED, Attack, Reflex, dice
from dantian.games.flamepunk.travel import glimpse, require_coterminous
from dantian.names import fold, match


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
    trick: Trick = NO_TRICK,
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
    strike, terms = _declare(table, attacker, target, trait, effort, trick)
    used = strike.attack
    hand = roll(table, attacker, effort.spend, used.name)
    reflex = _react(table, strike, hand)
    own = [
        Term(reflex.name, reflex.removes),
        Term("resistance", strike.resistance, ("resistance",)),
    ]
    pick = effort.pick_dice or target.picks_dice
    reading = resolve(table, hand, used.hits, own + terms, pick=pick, defender=target)
    if table.rules.retry_attacks:
        remember(table, attacker, attack_task(used, target), reading)

    blow = strike.blow(reading, reflex)
    if used.slowdown:
        slow(table, target, blow)
    if reading.hits:
        land_trick(table, trick, attacker, target)
        wound(table, strike, blow)
    end_turn(table)
    return _attacked(blow, table.rules)


@attack.solver
def _solve(
    table: Table, attacker: Entity, target: Entity, trait: str, *, effort: Effort, trick: Trick
) -> Solved | None:
    """Weigh each hand against the one strike, without playing on to the end of the turn."""
    rules = table.rules
    picks = effort.pick_dice or target.picks_dice or rules.removal == "ask"
    habit = fold(target.standing.get("defence", "auto")) != "auto"
    if picks or habit or trick.unjudged or effort.spend > MOST_WEIGHED:
        return None
    strike, _ = _declare(table, attacker, target, trait, effort, trick)
    odds = defaultdict[str, defaultdict[object, float]](lambda: defaultdict(float))
    removes = False
    for blows, ways in strike.falls(effort.spend).items():
        blow = strike.best(blows)
        removes |= 0 < blow.reading.dice < effort.spend
        for field, value in structs.asdict(_attacked(blow, rules)).items():
            odds[field][value] += ways / SIX**effort.spend
    assumed = [POLICY] * (len(strike.reflexes) > 1) + [REMOVALS[rules.removal]] * removes
    return Solved(odds, " and ".join(assumed))


def _declare(
    table: Table, attacker: Entity, target: Entity, trait: str, effort: Effort, trick: Trick
) -> tuple[Strike, list[Term]]:
    """Refuse an attack that cannot be made. Else give it, with what circumstances defend."""
    _unmask(table, attacker, target)
    node = take_turn(table, table.fresh(attacker), effort.spend)
    require_coterminous(table, attacker, target, "attack")
    used = attack_trait(attacker, trait)
    used = structs.replace(used, hits=effort.hits or used.hits)
    check_trick(table, trick, attacker, target, node)
    if not knows(target, "defences"):
        raise Forbidden(
            f"Only the GM knows {target.name}'s traits. `advise` gives an attack's prospects "
            "on what you know or guess."
        )
    table.title(f"{attacker.name} attacks {target.name} with {used.name}")
    again = retry(attacker, attack_task(used, target))
    terms = [*try_trick(table, trick, attacker), again, *effort.terms]
    defence = sum(term.value for term in terms)
    return Strike(used, target, table.rules, defence, bool(trick.name)), terms


def _attacked(blow: Blow, rules: Rules) -> Attacked:
    more = {"damage": blow.damage, "slowed": blow.slowed, "out": blow.out}
    return Attacked.of(blow.reading, rules, defence=blow.reflex.name, **more)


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
