"""Attacks, and the defender's answer to them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

from msgspec import structs

from dantian.engine import From, Policy, Solved, Source, Term, action, knows
from dantian.errors import Forbidden, Way
from dantian.games.flamepunk.blows import MOST_WEIGHED, POLICY, Blow, Strike, decimal
from dantian.games.flamepunk.damage import slow, wound
from dantian.games.flamepunk.rolls import (
    REMOVALS,
    Circumstances,
    Effort,
    Rolled,
    Task,
    commit,
    footing,
    react,
    remember,
    resolve,
    roll,
)
from dantian.games.flamepunk.rounds import end_turn, take_turn
from dantian.games.flamepunk.rules import Rules, Table
from dantian.games.flamepunk.sheets import Attack, Entity, Retry
from dantian.games.flamepunk.terms import Hand, dice
from dantian.games.flamepunk.travel import Nearby, require_coterminous, unmask
from dantian.games.flamepunk.tricks import NO_TRICK, Trick, check_trick, land_trick, try_trick
from dantian.names import fold


class Attacked(Rolled, frozen=True, kw_only=True):
    defence: str
    damage: int
    slowed: int
    out: bool


@action(
    book="Attack Rolls, Defences, Damage",
    by="attacker",
    open=["spend", "invoke", "effect", "block"],
)
def attack(
    table: Table,
    attacker: Entity,
    trait: Annotated[Attack, From("attacks")],
    target: Nearby,
    *,
    effort: Effort,
    trick: Trick = NO_TRICK,
) -> Attacked:
    """Attack a coterminous foe, who chooses a defence after seeing the roll.

    Args:
        attacker: Whose turn it is.
        trait: One of the attacker's attack traits. There is no untrained attack.
        target: The foe.

    Example:
        Tinder "Ember Dart" Bailiff --spend 4
        Tinder "Ember Dart" Bailiff --spend 5 --block "Tally Hall" --cinematic
        Tinder "Ember Dart" Bailiff --spend 5 --effect "Dazzled: -1 die for 2 rounds"
    """
    strike = _declare(table, attacker, trait, target, effort, trick)
    hand = roll(table, attacker, strike.footing, effort.spend, trait.name)
    policy = Policy(POLICY, lambda: strike.best(strike.blows(hand)).reflex.name)
    hints = _hints(strike, hand) if table.narrating else {}
    reflex = react(table, target, trait.name, hints, policy)
    pick = effort.pick_dice
    reading = resolve(table, hand, strike.footing, pick=pick, defender=target, reflex=reflex)
    if table.rules.retry_attacks:
        remember(table, attacker, _retry(trait, target), reading)

    blow = strike.blow(reading, reflex)
    if trait.slowdown:
        slow(table, target, blow)
    if reading.hits:
        land_trick(table, trick, attacker, target)
        wound(table, attacker, strike, blow)
    end_turn(table, attacker, target)
    return _attacked(blow, table.rules)


@attack.solver
def _solve(
    table: Table, attacker: Entity, trait: Attack, target: Entity, *, effort: Effort, trick: Trick
) -> Solved | None:
    """Weigh each hand against the one strike, without playing on to the end of the turn."""
    _require_known(target)
    rules = table.rules
    picks = effort.pick_dice or target.picks_dice or rules.removal == "ask"
    if picks or trick.unjudged or fold(target.standing.get("defence", "auto")) != "auto":
        return None
    strike = _declare(table, attacker, trait, target, effort, trick)
    if (count := strike.footing.dice(effort.spend)) > MOST_WEIGHED:
        return None
    odds = defaultdict[str, defaultdict[object, float]](lambda: defaultdict(float))
    removes = False
    for blows, chance in strike.falls(effort.spend).items():
        blow = strike.best(blows)
        removes |= 0 < blow.reading.dice < count
        for field, value in structs.asdict(_attacked(blow, rules)).items():
            odds[field][value] += chance
    assumed = [POLICY] if len(strike.reflexes) > 1 else []
    if removes:
        assumed.append(REMOVALS[rules.removal])
    return Solved(odds, "; ".join(assumed))


def _declare(
    table: Table, attacker: Entity, trait: Attack, target: Entity, effort: Effort, trick: Trick
) -> Strike:
    """Refuse an attack that cannot be made. Else pay for it, and give it."""
    unmask(table, attacker)
    node = take_turn(table, table.fresh(attacker))
    require_coterminous(table, attacker, target, "attack")
    check_trick(table, trick, attacker, target, node)
    unmask(table, target)
    table.title(f"{attacker} attacks {target} with {trait.name}")
    called = commit(table, attacker, effort, ["attack", trait.name], target)
    _require_known(target)
    raised = try_trick(table, trick, attacker)
    return strike_at(table, attacker, trait, target, effort, called, raised)


def _require_known(target: Entity) -> None:
    if not knows(target, "defences"):
        way = Way("weigh an attack on what you know or guess", action="flamepunk.advise")
        raise Forbidden(f"Only the GM knows {target.name}'s traits.", way)


def _retry(trait: Attack, target: Entity) -> Retry:
    return Retry(f"{trait.name} on", (target.name,))


def strike_at(
    table: Table,
    attacker: Entity,
    trait: Attack,
    target: Entity,
    given: Circumstances,
    called: Iterable[Source] = (),
    raised: list[Term] | None = None,
) -> Strike:
    """`raised` is the defence that an improvised effect adds, if the attack is after one."""
    task = Task(("attack", trait.name), _retry(trait, target), raised or (), target, trait.hits)
    guessed = target.player and not (attacker.player or attacker.revealed)
    stance = footing(table, attacker, task, given, called)
    return Strike(trait, target, table.rules, stance, bool(raised), guessed)


def _attacked(blow: Blow, rules: Rules) -> Attacked:
    more = {"damage": blow.damage, "slowed": blow.slowed, "out": blow.out}
    return Attacked.of(blow.reading, rules, defence=blow.reflex.name, **more)


def _hints(strike: Strike, hand: Hand) -> dict[str, str]:
    blows = strike.seen.blows(hand)
    best, bare = strike.best(blows), blows[-1]

    def hint(blow: Blow) -> str:
        cost = blow.reflex.cost
        parts = {
            f"{blow.damage} damage{' before any traits' if strike.guessed else ''}": True,
            f"saves {bare.damage - blow.damage}": blow.damage < bare.damage,
            "out of action": blow.out,
            f"{dice(blow.slowed)} lost to Slowdown": blow.slowed,
            "the effect lands": strike.effect and blow.reading.hits,
            f"costs {dice(cost)}, worth {decimal(strike.price(cost))} in attack": cost,
        }
        told = ", ".join(part for part, holds in parts.items() if holds)
        return f"{told} (advised)" if blow is best else told

    return {blow.reflex.name: hint(blow) for blow in blows}
