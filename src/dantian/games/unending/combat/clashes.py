"""Rounds of combat: one clash, one fighter's attack, or a clash for everyone."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Struct

from dantian.engine import From, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.exchange import Fighter
from dantian.games.unending.combat.ring import Clashed, Ring, Tactic
from dantian.games.unending.combat.sides import Pair
from dantian.games.unending.combat.tactics import (
    STYLES,
    Style,
    admit_greed,
    move_named,
    person,
    stated,
    style_named,
    tactic_named,
)
from dantian.games.unending.effects import Modifier
from dantian.games.unending.rolls import NO_EXTRAS, Extras
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.names import listed, match

Order = tuple[Pair, list[Tactic]]


class Fought(Struct, frozen=True):
    clashes: int
    boxes: int
    defeated: tuple[str, ...]
    over: bool


def pair_named(fight: Fight, by: Artist | None, at: Artist | None) -> Pair:
    """The two who clash. Either can be left out where there is only one that it could be."""
    sides.check_fighting(fight, *filter(None, (by, at)))
    first = by.name if by else _only(fight.foes(at.name) if at else fight.first, "--by")
    second = at.name if at else _only(fight.foes(first), "--at")
    _check_foes(fight, first, second)
    return first, second


def _only(names: tuple[str, ...], option: str) -> str:
    if len(names) > 1:
        raise Invalid(f"Say who with {option}: {listed(names, 'or')}.")
    return names[0]


def _check_foes(fight: Fight, first: str, second: str) -> None:
    if second not in fight.foes(first):
        raise Illegal(f"{first} and {second} are on the same side: {sides.sides_text(fight)}.")


def _title(table: Table, fight: Fight, pair: Pair) -> None:
    unit = "Round" if len(fight.fighters) == 2 else "Clash"
    table.title(f"{unit} {fight.rounds + 1}: {pair[0]} against {pair[1]}")


@action()
def clash(
    table: Table,
    first: str | None = None,
    second: str | None = None,
    *,
    by: Artist | None = None,
    at: Artist | None = None,
    extras: Extras = NO_EXTRAS,
    their_trait: tuple[str, ...] = (),
    their_modifier: tuple[Modifier, ...] = (),
) -> Clashed:
    """Play one round between two fighters. Picks and dice go in the order they were named.

    Args:
        first: The first fighter's technique; "bare"; or best, greedy or random. Left out, they
            are asked.
        second: The same for the second fighter.
        by: The first fighter, in a fight of more than two.
        at: The second fighter.
        trait: A trait that the first fighter invokes.
        their_trait: A trait that the second fighter invokes.
        their_modifier: A labelled extra for the second fighter.

    Example:
        "Reed-Splitting Arrow" best --modifier "high ground=+2"
    """
    fight, ring = sides.running(table), Ring(table)
    pair = pair_named(fight, by, at)
    tactics = [tactic_named(ring, pair[0], first), tactic_named(ring, pair[1], second)]
    both = extras, Extras(trait=their_trait, modifier=their_modifier)
    fighters = [Fighter.of(Profile(table, ring.artist(pair[s])), both[s]) for s in (0, 1)]
    _title(table, fight, pair)
    clashed = ring.clash(pair, tactics, fighters)
    admit_greed(ring)
    return clashed


@action(by="artist", open=["at"])
def attack(
    table: Table,
    artist: Artist,
    technique: Annotated[str | None, From("techniques")] = None,
    *,
    at: Artist | None = None,
) -> Clashed:
    """Play one round for one fighter. The foe's pick is asked of whoever plays the foe.

    Args:
        artist: The fighter.
        technique: Their technique, or "bare". Leave it out to see a faster foe's pick first.
        at: The foe, if there are several.

    Example:
        "Lan Yue" "Reed-Splitting Arrow"
    """
    fight, ring = sides.running(table), Ring(table)
    pair = pair_named(fight, artist, at)
    own = stated(move_named(ring, artist.name, technique, artist.held)) if technique else person
    _title(table, fight, pair)
    return ring.clash(pair, [own, person])


@action(name="round")
def whole_round(
    table: Table,
    clashes: tuple[str, ...] = (),
    *,
    first: Style = "greedy",
    second: Style = "greedy",
) -> Fought:
    """Play a clash for each of several pairs, in one step.

    Args:
        clashes: Each as "A vs B", where either name may go on "with TECHNIQUE". With none,
            everyone on the larger side clashes once, and the smaller side takes them in turn.
        first: How the first side picks, where no technique is named.
        second: The same for the second side.

    Example:
        "Lan Yue with Reed-Splitting Arrow vs Mire Boar" "Bo Shan vs Mire Boar"
    """
    fight, ring = sides.running(table), Ring(table)
    usual = styles(fight, first, second)
    orders = list(_orders(ring, fight, clashes, usual))
    table.title(f"A round of {sides.sides_text(fight)}")
    results = play_round(ring, orders or pair_off(fight, usual))
    admit_greed(ring)
    return Fought(
        len(results),
        sum(each.stress is not None for each in results),
        tuple(each.defeated for each in results if each.defeated),
        not table.the(Fight).running,
    )


def styles(fight: Fight, first: Style, second: Style) -> dict[str, Tactic]:
    return dict.fromkeys(fight.first, STYLES[first]) | dict.fromkeys(fight.second, STYLES[second])


def pair_off(fight: Fight, tactics: Mapping[str, Tactic]) -> list[Order]:
    first, second = fight.first, fight.second
    turns = range(max(len(first), len(second)))
    pairs = [(first[turn % len(first)], second[turn % len(second)]) for turn in turns]
    return [(pair, [tactics[name] for name in pair]) for pair in pairs]


def play_round(ring: Ring, orders: list[Order], heading: str = "") -> list[Clashed]:
    """A clash is passed over if one of its pair has fallen by then."""
    table, results = ring.table, []
    for pair, tactics in orders:
        standing = table.the(Fight).fighters
        if pair[0] in standing and pair[1] in standing:
            ring.lead_in = heading + f"{pair[0]} against {pair[1]}: " * (len(standing) > 2)
            results.append(ring.clash(pair, tactics))
    return results


def _orders(
    ring: Ring, fight: Fight, clashes: tuple[str, ...], usual: Mapping[str, Tactic]
) -> Iterator[Order]:
    """Read the clashes, and see that everyone can pay for all that is named for them."""
    anam = {name: ring.artist(name).held for name in fight.fighters}
    for text in clashes:
        halves = re.split(r"\s+vs\.?\s+", text, flags=re.IGNORECASE)
        if len(halves) != 2:
            raise Invalid(
                f'Write a clash as "A vs B" or "A with TECHNIQUE vs B", not "{text[:60]}".'
            )
        names, tactics = [], []
        for half in halves:
            who, *pick = re.split(r"\s+with\s+", half, maxsplit=1, flags=re.IGNORECASE)
            names.append(name := match(who, fight.fighters, "fighter"))
            tactic = style_named(ring, name, pick[0]) if pick else usual[name]
            if not tactic:
                move = move_named(ring, name, pick[0], anam[name])
                anam[name] -= move.cost
                tactic = stated(move)
            tactics.append(tactic)
        _check_foes(fight, *names)
        yield (names[0], names[1]), tactics
