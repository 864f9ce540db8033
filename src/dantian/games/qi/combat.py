"""Attack and defence. The game has no turn order, and the degree is the whole result."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from dantian.engine import Among, Policy, action, uses_left
from dantian.errors import Illegal, Way
from dantian.games.qi.arts import activate, draw_on, hold_back_traits, require_reach, touch
from dantian.games.qi.checks import EVEN, Opposition, Rival, require_rivals, stake
from dantian.games.qi.degrees import Outcome, begin_try, end_try, judge
from dantian.games.qi.effects import MODIFIER
from dantian.games.qi.hits import record_hit
from dantian.games.qi.limits import require_unbeaten, require_unblocked
from dantian.games.qi.modifiers import invocable, usable
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.sheets.abilities import Art
from dantian.games.qi.terms import (
    ALL,
    ATTACK,
    DEFENCE,
    DEFENCES,
    HITS,
    STAGE_ALONE,
    WEAPONS,
    covers,
    reaches,
)
from dantian.games.qi.totals import Modifier, rating_named, total_of
from dantian.names import listed
from dantian.numbers import counted


def _armed(table: Table, given: Mapping[str, Any]) -> list[str]:
    """Mystic arts, trained weapons and bare hands."""
    if (who := given.get("attacker")) is None:
        return []
    return [*who.all_arts(table), *(w for w in WEAPONS if w in who.skills or w == "fist")]


@action(book="Basic Mechanic", by="attacker", open=["onlooker", "suppress", "task", "invoke"])
def attack(
    table: Table,
    attacker: Cultivator,
    rating: Annotated[str, Among(_armed)],
    target: Rival,
    *,
    defend: Annotated[str, Among(lambda table, _: DEFENCES)] | None = None,
    onlooker: tuple[Cultivator, ...] = (),
    suppress: bool = False,
    sides: Opposition = EVEN,
) -> Outcome:
    """Attack with a weapon skill or a mystic art, against a defensive total.

    Args:
        attacker: Who attacks.
        rating: A weapon skill or a mystic art.
        target: Who is attacked.
        defend: The target's rating, usually guard or evasion. Without it the target is asked.
        onlooker: Someone else on whom the art's trait falls.
        suppress: Hold back the art's traits, if an item or an effect allows that.

    Example:
        "Warden Shi" "Cinder Volley" "Lan Yue" --defend evasion --onlooker "Bo Tiexin"
    """
    require_rivals(table, attacker, target, sides.task)
    require_unbeaten(attacker)
    rating = rating_named(table, attacker, rating)
    art = _means(table, attacker, rating)
    if (onlooker or suppress) and not art:
        raise Illegal(f"Only an art has traits, and {rating} is a skill.")
    if art and onlooker:
        _require_spread(table, attacker, art, onlooker)
    defend = defend and _defence_named(table, target, defend)
    table.title(f"{attacker} attacks {target} with {rating}", attacker, target)
    extra = (*sides.modifier, *begin_try(table, attacker, sides.task, sides))
    if suppress:
        hold_back_traits(table, attacker)
    run = art and (attacker.live(art.name) or activate(table, attacker, art, suppress=suppress))
    ours = stake(table, attacker, rating, ATTACK, target, extra, sides.invoke)
    # A count, so that cancelling one attack that waits leaves the mark of any other.
    for fighter in (attacker, target):
        table.update(fighter, open_attacks=table.fresh(fighter).open_attacks + 1)
    outcome = judge(table, ours, _defence(table, target, attacker, ours, defend, sides))
    for fighter in (attacker, target):
        table.update(fighter, open_attacks=table.fresh(fighter).open_attacks - 1, fighting=True)
    end_try(table, attacker, sides.task, outcome.degree)
    hit = reaches(outcome.degree, table.rules.hit)
    if art and run and not suppress:
        if art.needs_hit:
            table.say(f"{art.name} {'takes' if hit else 'finds no'} hold.", house=Rules.hit)
        if hit or not art.needs_hit:
            touch(table, attacker, art, run, (target, *onlooker))
    if hit and not (art and art.kind == "controller"):
        record_hit(table, target, HITS[outcome.degree], outcome.degree == "setback" and Rules.hit)
    return outcome


def _means(table: Table, attacker: Cultivator, rating: str) -> Art | None:
    """The mystic art that an attack is made with, or None for a weapon."""
    require_unblocked(attacker, rating)
    art = attacker.all_arts(table).get(rating)
    if art and art.martial:
        raise Illegal(
            f"{art.name} is a martial art, which acts only on its user.",
            Way("activate it before attacking with a weapon", action="qi.art"),
        )
    if not art and rating not in WEAPONS:
        weapons = listed([*WEAPONS, "a mystic art"], "or")
        raise Illegal(
            f"An attack is made with {weapons}.", Way(f"oppose with {rating}", action="qi.contest")
        )
    return art


def _require_spread(
    table: Table, attacker: Cultivator, art: Art, onlookers: tuple[Cultivator, ...]
) -> None:
    require_reach(table, attacker, art, onlookers)
    if not art.lays or art.needs_hit:
        raise Illegal(f"{art.name} lays nothing on onlookers.")


def _defence_named(table: Table, target: Cultivator, text: str) -> str:
    rating = rating_named(table, target, text)
    if rating not in (*DEFENCES, STAGE_ALONE, *target.all_arts(table)):
        if not table.rules.any_defence:
            raise Illegal(f"A defence is guard, evasion or an art; not {rating}.", field="defend")
        table.work(f"{target} defends with {rating}.", house=Rules.any_defence)
    return rating


def _defence(
    table: Table,
    target: Cultivator,
    attacker: Cultivator,
    attack: int,
    rating: str | None,
    sides: Opposition,
) -> int:
    invoking = [*sides.their_invoke]
    if not rating:
        rating, aid = _ask_defence(table, target, attacker, attack, sides.their_modifier)
        if aid in target.all_arts(table):
            draw_on(table, target, aid)
        elif aid:
            invoking.append(aid)
    draw_on(table, target, rating)
    return stake(table, target, rating, DEFENCE, attacker, sides.their_modifier, invoking)


def _ask_defence(
    table: Table, target: Cultivator, attacker: Cultivator, attack: int, extra: tuple[Modifier, ...]
) -> tuple[str, str]:
    """Let the target pick a skill, and an art to raise or something to invoke with it."""
    skills = [skill for skill in DEFENCES if not target.blocked(skill)] or [STAGE_ALONE]
    totals = {s: total_of(table, target, s, DEFENCE, extra, against=attacker).value for s in skills}
    ways = {skill: (skill, "") for skill in skills}
    hints = {skill: f"total {total}" for skill, total in totals.items()}
    for skill in skills:
        for aid, hint in _aids(table, target, target.scopes(skill, DEFENCE), attacker):
            ways[f"{skill} with {aid}"], hints[f"{skill} with {aid}"] = (skill, aid), hint
    best = Policy("the better of guard and evasion", lambda: max(totals, key=totals.__getitem__))
    question = f"How do you defend against a total of {attack}?"
    return ways[table.pick(target, question, hints, topic=DEFENCE, policy=best)]


def _aids(
    table: Table, target: Cultivator, scopes: tuple[str, ...], attacker: Cultivator
) -> Iterator[tuple[str, str]]:
    """What could be brought to a defence now, each with its price."""
    for art in target.all_arts(table).values():
        helps = art.endures and covers(art.aided(table.rules), [ALL, *scopes])
        barred = target.beaten or target.blocked(art.name) or target.lacks(art.qi)
        if helps and not barred and art.cost <= target.qi and not target.live(art.name):
            yield art.name, f"activate it first, for {art.cost} qi"
    for source in invocable(table, target):
        fitting = [e for e in usable(table, target, source, scopes, attacker) if e.unit == MODIFIER]
        if any(e.is_on(scopes) for e in fitting) and (left := uses_left(target, source)):
            yield source.name, f"{counted(left, 'use')} left"
