"""Foes, and a tally of the hits that they take. The game itself has no wounds."""

from collections.abc import Mapping
from typing import Annotated, Any

from dantian.engine import GM, Among, Cited, Name, Positive, Word, action
from dantian.games.qi.arts import end_art
from dantian.games.qi.limits import require_in_play
from dantian.games.qi.rules import Rules, Table
from dantian.games.qi.sheets import Cultivator
from dantian.games.qi.terms import DEFENCE, Hit, Rating, Skill, Stage


def record_hit(table: Table, who: Cultivator, hit: Hit, house: Cited = ()) -> None:
    who = table.update(who, hits=(*table.fresh(who).hits, hit))
    lesser = hit == "glancing" and who.toughness and Rules.glancing
    so_far = f" So far: {who.hits_taken}." if who.hits[1:] else ""
    table.say(f"{who} takes a {hit} hit.{so_far}", house=(house, lesser, Rules.hits_last))
    if who.overcome(table.rules) and not who.beaten:
        table.update(who, beaten=True)
        table.say(f"{who} is beaten.")
        for run in who.running:
            end_art(table, who, run)


@action(title="{cultivator} is hit", book="House rule")
def hit(table: Table, cultivator: Cultivator, kind: Hit = "solid") -> None:
    """Record a hit that came from no attack, such as a fall or a trap.

    Args:
        cultivator: Who is hit.
        kind: How hard.

    Example:
        "Warden Shi" critical
    """
    require_in_play(table, cultivator)
    record_hit(table, cultivator, kind)


def _hurt(table: Table, given: Mapping[str, Any]) -> list[Cultivator]:
    return [who for who in table.all(Cultivator) if who.hits or who.beaten]


@action(title="{cultivator} recovers", book="House rule", party="cultivator")
def heal(
    table: Table, cultivator: Annotated[Cultivator, Among(_hurt)], *, hits: Positive | None = None
) -> None:
    """Strike out hits, the oldest first, and put someone who was beaten back on their feet.

    Args:
        cultivator: Who recovers, or "party".
        hits: How many, if not all.

    Example:
        party
    """
    who = table.update(cultivator, hits=cultivator.hits[hits:] if hits else ())
    table.update(who, beaten=who.beaten and who.overcome(table.rules))
    table.say(f"Hits on {who}: {who.hits_taken or 'none'}.")


@action(book="House rule")
def npc(
    table: Table,
    name: Name,
    stage: Stage = "foundation",
    rating: Rating = 0,
    *,
    toughness: Positive | None = None,
    weapon: Skill | None = None,
    tag: tuple[Word, ...] = (),
    hidden: bool = False,
) -> None:
    """Add a foe who has one rating in every skill, and who defends without being asked.

    Args:
        name: What they are called.
        stage: Their stage.
        rating: Their rating in every skill.
        toughness: The number of hits that beats them. Without it, hits are only tallied.
        weapon: The weapon skill that their attacks are offered with, besides fist.
        tag: A word that an effect can be against, such as spirit.
        hidden: Players do not know of them yet.

    Example:
        Bandit copper 2 --toughness 3 --weapon sabre
    """
    foe = Cultivator(
        name=name,
        stage=stage,
        skills={weapon: rating} if weapon else {},
        other_skills=rating,
        toughness=toughness,
        tags=tag,
        hidden=hidden,
        standing={DEFENCE: "auto", "contest": "auto"},
    )
    table.title(f"{name} enters", table.add(foe.settle(table)))
    table.book(f"{stage.capitalize()} stage, with {rating} in every skill.", to=GM)
