"""Martial arts, mystic arts and bloodline abilities: activating, maintaining and ending them."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import Cited, From, action, holding, uses_left, with_entry
from dantian.errors import Illegal, Way
from dantian.games.qi.effects import SUPPRESS
from dantian.games.qi.limits import in_play, require_in_play, require_unbeaten, require_unblocked
from dantian.games.qi.modifiers import call_on, invocable, lay
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Art, Running
from dantian.games.qi.sheets.cultivator import ArtName
from dantian.games.qi.totals import in_force, make, power_of, tell, use_up
from dantian.names import listed
from dantian.numbers import counted, rounded

RunningArt = Annotated[Running, From("running")]


class Activated(Struct, frozen=True):
    power: int
    rounds: int
    cost: int


def require_usable(cultivator: Cultivator, art: Art) -> None:
    require_unbeaten(cultivator)
    require_unblocked(cultivator, art.name)
    if lacking := cultivator.lacks(art.qi):
        raise Illegal(
            f"{art.name} uses {listed(lacking)} qi, which {cultivator.name} does not have.",
            Way("gain it at an Aura", action="qi.cultivate"),
        )


def _timing(art: Art) -> Cited:
    return () if art.rounds else (Rules.duration, Rules.rounding)


def _span(table: Table, art: Art, power: int) -> int:
    """The rounds that one payment buys."""
    return art.rounds or max(rounded(power * table.rules.duration, table.rules.rounding), 1)


def activate(table: Table, user: Cultivator, art: Art, *, suppress: bool = False) -> Running:
    """Pay for an art, show its traits, and set it running if it endures."""
    require_usable(user, art)
    if not suppress and (art.qi or art.traits):
        shows = f"{art.name} shows {listed(art.qi)} qi" if art.qi else art.name
        table.say(f"{shows}: {art.traits}" if art.traits else f"{shows}.")
    table.spend(user, Cultivator.qi, art.cost, most=user.capacity(table))
    total = power_of(table, user, art.name)
    tell(table, "Power", total, house=bool(total.stacks) and Rules.modified_power)
    power = max(total.value, 0)
    run = Running(name=art.name, power=power, rounds=_span(table, art, power))
    if earlier := table.fresh(user).live(art.name):
        run = structs.replace(earlier, power=power, rounds=max(run.rounds, earlier.rounds))
    if art.endures:
        table.put(user, Cultivator.running, run)
        aided = art.aided(table.rules)
        gives = f"gives +{power} on {listed(aided)}" if aided else f"runs at power {power}"
        usual = art.kind == "movement" and not art.aids and Rules.movement_aids
        told = f"{art.name} {gives} for {counted(run.rounds, 'round')}."
        table.say(told, to=user.privy, house=(_timing(art), usual))
    return run


def hold_back_traits(table: Table, user: Cultivator) -> None:
    """A standing leave serves before one with limited uses."""
    if free := [each for each in in_force(table, user) if each.effect.unit == SUPPRESS]:
        name = min(free, key=lambda each: each.effect.once).label
        use_up(table, user, [each for each in free if each.label == name])
    else:
        limited = (s for s in invocable(table, user) if any(e.unit == SUPPRESS for e in s.effects))
        if not (name := next((each.name for each in limited if uses_left(user, each)), "")):
            cause = "An art's traits cannot be suppressed without an item or effect that may."
            raise Illegal(cause, Way("let them show", "suppress", without=True))
        call_on(table, user, [name], (), unit=SUPPRESS)
    table.say(f"{name} holds back the traits.", to=user.privy)


def draw_on(table: Table, user: Cultivator, rating: str) -> None:
    """Make ready to use a rating in a total. An art must be running, or be paid for now."""
    require_unblocked(user, rating)
    art = user.all_arts(table).get(rating)
    if art and not table.fresh(user).live(art.name):
        table.say(f"{user} activates {art.name}.")
        activate(table, user, art)


def require_reach(table: Table, user: Cultivator, art: Art, targets: Sequence[Cultivator]) -> None:
    """Refuse those whom an art cannot touch."""
    require_in_play(table, *targets)
    if targets and art.martial:
        raise Illegal(f"{art.name} is a martial art, which acts only on its user.")
    if any(target.name == user.name for target in targets):
        raise Illegal(f"{art.name} is a mystic art, which acts on others and spares its user.")


def touch(
    table: Table, user: Cultivator, art: Art, run: Running, targets: Sequence[Cultivator]
) -> None:
    """Lay an art's trait on others. One that endures remembers them, to hold them if maintained."""
    if trait := art.trait(table.rules):
        house = not trait.rounds and _timing(art), not art.lays and Rules.controller_lays
        for target in {target.name: target for target in targets}.values():
            lay(table, target, trait.laid(run.rounds), house)
    if art.endures:
        held = with_entry(run.targets, *(target.name for target in targets))
        table.put(user, Cultivator.running, structs.replace(run, targets=held))


@action(
    name="art",
    book="Martial Arts and Mystic Arts",
    by="cultivator",
    open=["at", "keep", "suppress"],
    offer=["at"],
)
def use_art(
    table: Table,
    cultivator: Cultivator,
    art: ArtName,
    *,
    at: tuple[Cultivator, ...] = (),
    keep: bool = False,
    suppress: bool = False,
) -> Activated:
    """Activate an art or a bloodline ability, with or without a target.

    Args:
        cultivator: Who uses it.
        art: The art.
        at: Someone on whom a mystic art's trait falls.
        keep: Maintain it each time it runs out, while qi lasts.
        suppress: Hold back its traits, if an item or an effect allows that.

    Example:
        "Lan Yue" "Heron Mantle" --keep
    """
    require_in_play(table, cultivator)
    used = cultivator.art(table, art)
    require_reach(table, cultivator, used, at)
    if at and used.needs_hit:
        raise Illegal(f"{used.name} must get past a defence.", Way("try", action="qi.attack"))
    if at and suppress:
        raise Illegal(
            "A suppressed trait falls on no one.", Way("lay it", "suppress", without=True)
        )
    if keep and not used.endures:
        raise Illegal(f"{used.name} strikes once, so there is nothing to keep up.")
    table.title(f"{cultivator} uses {used.name}", cultivator)
    table.conceal(*Activated.__struct_fields__, to=cultivator.privy)
    if suppress:
        hold_back_traits(table, cultivator)
    run = activate(table, cultivator, used, suppress=suppress)
    use_up(table, cultivator, power_of(table, cultivator, used.name).effects)
    if not used.endures and not at:
        table.say(f"It strikes with power {run.power}.", to=cultivator.privy)
    touch(table, cultivator, used, structs.replace(run, keep=keep or run.keep), at)
    return Activated(run.power, run.rounds, used.cost)


def prolong(table: Table, user: Cultivator, run: Running) -> Running:
    """Pay an art's upkeep for another span of rounds."""
    art = user.art(table, run.name)
    require_usable(user, art)
    table.spend(user, Cultivator.qi, art.upkeep, most=user.capacity(table))
    power = max(make(table, f"Power of {art.name}", power_of(table, user, art.name)), 0)
    longer = structs.replace(run, power=power, rounds=run.rounds + _span(table, art, power))
    told = f"{user.name}'s {art.name} now runs for {counted(longer.rounds, 'round')}."
    table.say(told, to=user.privy, house=_timing(art))
    targets = [table.get(Cultivator, name) for name in run.targets]
    touch(table, user, art, longer, [target for target in targets if in_play(table, target)])
    return longer


@action(title="{cultivator} maintains {art}", book="Martial Arts and Mystic Arts", by="cultivator")
def maintain(table: Table, cultivator: Cultivator, art: RunningArt) -> Activated:
    """Pay an art's upkeep, while it runs or in the round after it has run out.

    Args:
        cultivator: Whose art it is.
        art: The art.

    Example:
        "Lan Yue" "Heron Mantle"
    """
    require_in_play(table, cultivator)
    table.conceal(*Activated.__struct_fields__, to=cultivator.privy)
    longer = prolong(table, cultivator, art)
    return Activated(longer.power, longer.rounds, cultivator.art(table, art.name).upkeep)


def end_art(table: Table, user: Cultivator, run: Running) -> None:
    """Stop an art, and free those whom no one else holds in the same way."""
    table.drop(user, Cultivator.running, run)
    if trait := user.art(table, run.name).trait(table.rules):
        for target in (table.get(Cultivator, name) for name in run.targets):
            if holding(target.ongoing, trait.name) and not _still_held(table, target, trait.name):
                table.drop(target, Cultivator.ongoing, trait.name)
                table.say(f"{target} is rid of {trait.name}.", to=target.seen_by(table))


def _still_held(table: Table, target: Cultivator, name: str) -> bool:
    traits = (
        who.art(table, run.name).trait(table.rules)
        for who in table.all(Cultivator)
        for run in who.running
        if run.rounds and target.name in run.targets
    )
    return holding(filter(None, traits), name) is not None


@action(title="{cultivator} releases {art}", book="Martial Arts and Mystic Arts", by="cultivator")
def release(table: Table, cultivator: Cultivator, art: RunningArt) -> None:
    """End a running art.

    Args:
        cultivator: Whose art it is.
        art: The art.

    Example:
        "Lan Yue" "Heron Mantle"
    """
    table.say(f"{art.name} ends.")
    end_art(table, cultivator, art)
