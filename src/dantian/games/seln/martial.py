"""Martial arts: gauging a foe, and copying the Arts that one suffers."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Struct

from dantian.dice import Sum
from dantian.engine import Among, action, with_entry
from dantian.errors import Illegal, Way
from dantian.games.seln.belongings import reveal
from dantian.games.seln.challenge import Attempt, Challenge, difficulty_of, try_once
from dantian.games.seln.rules import Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Art, Cultivator, Item
from dantian.names import listed


class Gauged(Attempt, frozen=True):
    learned: str | None
    assessed: bool


class Copied(Struct, frozen=True):
    target: int
    progress: int
    copied: bool


def _foes(table: Table, given: Mapping[str, Any]) -> list[Cultivator]:
    return [f for f in table.all(Cultivator) if "who" not in given or f.camp != given["who"].camp]


@action(title="{who} gauges {foe}", book="Gauge skill", by="who", open=OWN_EDGE)
def gauge(
    table: Table,
    who: Cultivator,
    foe: Annotated[Cultivator, Among(_foes)],
    *,
    difficulty: int | None = None,
    assessment: str = "",
    ruling: Ruling = PLAIN,
) -> Gauged:
    """Watch a foe's martial arts, to learn one synced Art, item or ability.

    Args:
        who: Who watches.
        foe: Who is watched.
        difficulty: In place of the foe's Fire Standard Value.
        assessment: What the Assess (Water) of a Flourish finds, to be recorded.

    Example:
        Ilse "Toll Captain"
    """
    challenge = Challenge(table, who, ruling, "gauge", at=foe)
    if foe.name == who.name:
        raise Illegal(f"{who.name} must gauge someone else.", field="foe")
    try_once(table, who, "gauge", foe)
    went = challenge.against(
        difficulty_of(table, difficulty, foe if difficulty is None else None, "fire", who)
    )
    learned = _learn_one(table, who, foe) if went.succeeded else None
    if went.outcome == "disaster":
        table.say(f"It is {foe} who gains the insight.")
        _learn_one(table, foe, who)
    elif went.outcome == "failure":
        table.say("No insight is gained.")
    elif went.outcome == "flourish":
        found = assessment or "the storyteller says what it finds"
        _record(table, who, foe, f"Assessed: {assessment}" if assessment else "Assessed")
        table.say(f"It is also a successful Assess (Water): {found}.", to=who.allies(table))
    table.conceal("learned", to=who.allies(table))
    return Gauged(*went.parts, learned, went.outcome == "flourish")


def _learn_one(table: Table, who: Cultivator, of: Cultivator) -> str | None:
    strengths = [*of.in_use, *of.abilities]
    new = next((name for name in strengths if name not in of.gauged.get(who.camp, ())), None)
    told = f"{of.name} has {new}." if new else f"{of.name} shows nothing new."
    table.say(told, to=who.allies(table))
    if new:
        _record(table, who, of, new)
        if item := table.maybe(Item, new):
            reveal(table, item, who)
    return new


def _record(table: Table, who: Cultivator, of: Cultivator, fact: str) -> None:
    gauged = table.fresh(of).gauged
    table.update(of, gauged=gauged | {who.camp: with_entry(gauged.get(who.camp, ()), fact)})


@action(title="{who} studies {art} the hard way", book="Copy Art", by="who")
def copy_art(table: Table, who: Cultivator, art: Art) -> Copied:
    """After being hit by an Art, add 2d6 toward copying it.

    When a player asks for this, the storyteller is asked whether the Art hit.

    Args:
        who: Who was hit.
        art: The Art.

    Example:
        Ilse "Falling Embers"
    """
    table.confide(who.confidants(table))
    _require_copyable(who, art)
    target = 15 * art.circle - (10 if art.element == who.primary else 0)
    was = who.copying.get(art.name, 0)
    if (
        table.by_player
        and table.pick(None, f"Was {who.name} hit by {art.name}?", ("yes", "no")) == "no"
    ):
        table.say("The storyteller rules that it did not hit.")
        return Copied(target, was, False)
    progress = was + table.roll(Sum(2, 6), "Exposure")
    primary = " - 10 for the Primary element" if art.element == who.primary else ""
    table.say(f"Progress {was} -> {progress} of {target} (15 x Circle {art.circle}{primary}).")
    if progress >= target:
        table.update(who, copying=_others(who, art), copied=(*who.copied, art.name))
        table.say("Copied. This is only the knowledge: the Art is still to be paid for.")
    else:
        table.update(who, copying=who.copying | {art.name: progress})
    return Copied(target, progress, progress >= target)


def _require_copyable(who: Cultivator, art: Art) -> None:
    bars = {
        "it is already copied": art.name in who.copied,
        f"it is of Circle {art.circle}, above their {who.circle}": art.circle > who.circle,
        "it is of their Bane element": art.element == who.bane,
        "it belongs to another Path": art.path and art.path != who.path,
        "it belongs to another Grace": art.grace and art.grace != who.grace,
        "it is a foe-only power": art.foe_only,
    }
    if why := [reason for reason, holds in bars.items() if holds]:
        raise Illegal(f"{who.name} cannot copy {art.name}: {listed(why)}.")
    if len(_others(who, art)) > who.circle:
        raise Illegal(
            f"{who.name} can copy at most {who.circle + 1} Arts at once (Circle + 1).",
            Way("give one up", action="seln.drop-art"),
        )


def _others(who: Cultivator, art: Art) -> dict[str, int]:
    return {name: progress for name, progress in who.copying.items() if name != art.name}


@action(title="{who} gives up on {art}", book="Copy Art", by="who")
def drop_art(table: Table, who: Cultivator, art: Art) -> None:
    """Give up copying an Art, to make room for another.

    Args:
        who: Who was copying it.
        art: The Art.

    Example:
        Ilse "Falling Embers"
    """
    table.confide(who.confidants(table))
    if art.name not in who.copying:
        raise Illegal(f"{who.name} is not copying {art.name}.")
    table.update(who, copying=_others(who, art))
    table.say(f"Progress of {who.copying[art.name]} is lost.")
