"""Martial arts, mystic arts and bloodline abilities: activating, maintaining and ending them."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, action
from dantian.errors import Illegal
from dantian.games.qi.cultivator import ArtName, Cultivator
from dantian.games.qi.effects import lay
from dantian.games.qi.house import Table
from dantian.games.qi.limits import in_play, require_in_play, require_unblocked
from dantian.games.qi.parts import Art, Running, bearing, named, put, without
from dantian.games.qi.telling import change_qi, openly
from dantian.games.qi.totals import Total, power_of, use_up
from dantian.names import listed
from dantian.numbers import counted, rounded

RunningName = Annotated[str, From("running")]


class Activated(Struct, frozen=True):
    power: int
    rounds: int
    cost: int


def require_usable(cultivator: Cultivator, art: Art) -> None:
    require_unblocked(cultivator, art.name)
    if lacking := cultivator.lacks(art.qi):
        raise Illegal(
            f"{art.name} uses {listed(lacking)} qi, which {cultivator.name} does not have. "
            "Cultivate it at an Aura, or change the art's qi."
        )


def _span(table: Table, art: Art, total: Total) -> Running:
    """What one payment buys: an art's power, for as many rounds as that gives."""
    power = max(total.value, 0)
    rounds = art.rounds or max(rounded(power * table.rules.duration, table.rules.rounding), 1)
    return Running(name=art.name, power=power, rounds=rounds)


def running(table: Table, cultivator: Cultivator, art: Art) -> Running | None:
    live = (run for run in table.fresh(cultivator).running if run.rounds)
    return next((run for run in live if run.name == art.name), None)


def activate(table: Table, user: Cultivator, art: Art, *, suppress: bool = False) -> Running:
    """Pay for an art, show its traits, and set it running if it endures."""
    require_usable(user, art)
    if not suppress and (art.qi or art.traits):
        shows = f"{art.name} shows {listed(art.qi)} qi" if art.qi else art.name
        table.say(f"{shows}: {art.traits}" if art.traits else f"{shows}.")
    if art.cost:
        change_qi(table, user, -art.cost)
    power = power_of(table, user, art.name)
    run = _span(table, art, power)
    if earlier := running(table, user, art):
        run = structs.replace(run, targets=earlier.targets, keep=earlier.keep)
    with table.aside(user.privy):
        table.say(f"Power: {power}", house="modified_power" if power.modifiers else ())
        if art.endures:
            _set_running(table, user, run)
            gives = bearing(run.power, art.aided) if art.aided else "It runs"
            table.say(f"{gives} for {counted(run.rounds, 'round')}.", house=_timing(art))
    return run


def _timing(art: Art) -> tuple[str, ...]:
    return () if art.rounds else ("duration", "rounding")


def _set_running(table: Table, user: Cultivator, run: Running) -> None:
    table.update(user, running=put(table.fresh(user).running, run))


def hold_back_traits(table: Table, user: Cultivator) -> None:
    allowing = [item.name for item in user.gear(table) if item.suppresses]
    allowing += [effect.name for effect in user.effects if effect.suppresses]
    if not allowing:
        raise Illegal("An art's traits cannot be suppressed without an item or effect that may.")
    table.say(f"{allowing[0]} holds back the traits.", to=user.privy)


def draw_on(table: Table, user: Cultivator, rating: str) -> None:
    """Make ready to use a rating in a total. An art must be running, or be paid for now."""
    require_unblocked(user, rating)
    art = user.all_arts(table).get(rating)
    if art and not running(table, user, art):
        table.say(f"{user.name} activates {art.name}.")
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
    if art.lays:
        laid = structs.replace(art.lays, rounds=art.lays.rounds or run.rounds)
        for target in {target.name: target for target in targets}.values():
            lay(table, target, laid, house=() if art.lays.rounds else _timing(art))
    if art.endures:
        # A hidden name must not reach a sheet that players read.
        names = [target.name for target in targets if not (target.hidden and user.privy)]
        held = tuple(dict.fromkeys([*run.targets, *names]))
        _set_running(table, user, structs.replace(run, targets=held))


@action(name="art", by="cultivator", open=["at", "keep", "suppress"])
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
        raise Illegal(f"{used.name} must get past a defence. Use attack.")
    if at and suppress:
        raise Illegal("A suppressed trait falls on no one. Leave out --at or --suppress.")
    if keep and not used.endures:
        raise Illegal(f"{used.name} strikes once, so there is nothing to keep up.")
    openly(table, f"{cultivator.name} uses {used.name}", cultivator)
    table.conceal(*Activated.__struct_fields__, to=cultivator.privy)
    if suppress:
        hold_back_traits(table, cultivator)
    run = activate(table, cultivator, used, suppress=suppress)
    use_up(table, power_of(table, cultivator, used.name))
    touch(table, cultivator, used, structs.replace(run, keep=keep or run.keep), at)
    return Activated(run.power, run.rounds, used.cost)


def prolong(table: Table, user: Cultivator, run: Running) -> Running:
    """Pay an art's upkeep for another span of rounds."""
    art = user.art(table, run.name)
    require_usable(user, art)
    if art.upkeep:
        change_qi(table, user, -art.upkeep)
    span = _span(table, art, power_of(table, user, art.name))
    longer = structs.replace(run, power=span.power, rounds=run.rounds + span.rounds)
    told = f"{user.name} maintains {art.name}: rounds {run.rounds} -> {longer.rounds}."
    table.say(told, to=user.privy, house=_timing(art))
    targets = [table.get(Cultivator, name) for name in run.targets]
    touch(table, user, art, longer, [target for target in targets if in_play(table, target)])
    return longer


@action(by="cultivator")
def maintain(table: Table, cultivator: Cultivator, art: RunningName) -> Activated:
    """Pay an art's upkeep, while it runs or in the round after it has run out.

    Args:
        cultivator: Whose art it is.
        art: The art.

    Example:
        "Lan Yue" "Heron Mantle"
    """
    require_in_play(table, cultivator)
    run = named(cultivator.running, art, "running art")
    openly(table, f"{cultivator.name} maintains {run.name}", cultivator)
    table.conceal(*Activated.__struct_fields__, to=cultivator.privy)
    longer = prolong(table, cultivator, run)
    return Activated(longer.power, longer.rounds, cultivator.art(table, run.name).upkeep)


def end_art(table: Table, user: Cultivator, run: Running) -> None:
    """Stop an art, and free those whom it holds."""
    table.update(user, running=without(table.fresh(user).running, run.name))
    if laid := user.art(table, run.name).lays:
        for name in run.targets:
            target = table.get(Cultivator, name)
            if (effects := without(target.effects, laid.name)) != target.effects:
                table.update(target, effects=effects)
                table.say(f"{name} is rid of {laid.name}.", to=target.seen_by(table))


@action(by="cultivator")
def release(table: Table, cultivator: Cultivator, art: RunningName) -> None:
    """End a running art.

    Args:
        cultivator: Whose art it is.
        art: The art.

    Example:
        "Lan Yue" "Heron Mantle"
    """
    run = named(cultivator.running, art, "running art")
    openly(table, f"{cultivator.name} releases {run.name}", cultivator)
    end_art(table, cultivator, run)
