"""Rounds of combat: one clash, one fighter's attack, or a clash for everyone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, cast, get_args

from msgspec import Struct

from dantian.engine import Among, action, second_move
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.combat.lineup import BEST_PLAY, Lineup, Plan, Traits
from dantian.games.unending.combat.orders.pairs import read_clash
from dantian.games.unending.combat.orders.pinning import Clashes
from dantian.games.unending.combat.picking import by_tactic, move_named, stated
from dantian.games.unending.combat.ring import Clashed, Picker, Ring, TurnToPick
from dantian.games.unending.combat.rounds import Pairing, admit_gaps, play_round
from dantian.games.unending.combat.sides import Fighting, Pair
from dantian.games.unending.combat.tactic import Style, Tactic
from dantian.games.unending.effects import Modifier
from dantian.games.unending.rolls import BARE, NO_EXTRAS, Extras
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.names import fold, listed, same


class Fought(Struct, frozen=True):
    clashes: int
    boxes: int
    defeated: tuple[str, ...]
    over: bool


def _own_moves(table: Table, given: Mapping[str, Any]) -> list[str]:
    return [*Profile(table, given["artist"]).attacks, BARE] if "artist" in given else []


def _picks_of(side: int) -> Among:
    def picks(table: Table, given: Mapping[str, Any]) -> list[str]:
        fight, named = table.the(Fight), given.get(("by", "at")[side])
        artists = (
            [named] if named else sides.artists_named(table, (fight.first, fight.second)[side])
        )
        moves = (name for artist in artists for name in Profile(table, artist).attacks)
        return [*moves, BARE, "best", "greedy", "random"]

    return Among(picks)


def _pair_named(fight: Fight, by: Artist | None, at: Artist | None) -> Pair:
    """The two who clash. Either can be left out where there is only one that it could be."""
    sides.check_fighting(fight, *filter(None, (by, at)))
    first = by.name if by else _only(fight.foes(at.name) if at else fight.first, "by")
    second = at.name if at else _only(fight.foes(first), "at")
    _check_foes(fight, first, second)
    return first, second


def _only(names: tuple[str, ...], option: str) -> str:
    if len(names) > 1:
        raise Invalid(f"That could be {listed(names, 'or')}.", Way("say who", option), field=option)
    return names[0]


def _check_foes(fight: Fight, first: str, second: str) -> None:
    if second not in fight.foes(first):
        raise Illegal(f"{first} and {second} are on the same side: {sides.sides_text(fight)}.")


def _style_named(artist: Artist, text: str) -> Style | None:
    is_style = fold(text) in get_args(Style) and not same(text, artist.techniques)
    return cast(Style, fold(text)) if is_style else None


def _one_clash(
    table: Table, pair: Pair, picks: Sequence[str | None], extras: Sequence[Extras]
) -> Clashed:
    """A pick is a technique or a style. Whoever has none is asked."""
    lineup, pickers = Lineup(table, given=dict(zip(pair, extras, strict=True))), []
    for (name, foe), pick, given in zip((pair, pair[::-1]), picks, extras, strict=True):
        artist, move = lineup.artist(name), None
        if style := pick and _style_named(artist, pick):
            lineup.tactics[name] = Tactic(style=style)
        elif pick:
            move = move_named(lineup, (name, foe), pick, artist.held)
        lineup.check_counts(name, (foe,), given, move.name if move else None)
        pickers.append(stated(move) if move else by_tactic)
    table.title(f"Round {table.the(Fight).round}: {pair[0]} against {pair[1]}")
    clashed = (ring := Ring(lineup, table.the(Fight))).clash(pair, pickers)
    if not table.the(Fight).awaited:
        sides.end_round(table)
    admit_gaps(ring)
    return clashed


@action(book="Combat", holds=Fight)
def clash(
    table: Table,
    first: Annotated[str | None, _picks_of(0)] = None,
    second: Annotated[str | None, _picks_of(1)] = None,
    *,
    by: Fighting | None = None,
    at: Fighting | None = None,
    trait: Traits = (),
    modifier: tuple[Modifier, ...] = (),
    their_trait: Traits = (),
    their_modifier: tuple[Modifier, ...] = (),
) -> Clashed:
    """Play one round between two fighters. Picks and dice go in the order they were named.

    Args:
        first: The first fighter's technique or charm; "bare"; or best, greedy or random. Left
            out, they are asked.
        second: The same for the second fighter.
        by: The first fighter, in a fight of more than two.
        at: The second fighter.
        trait: A trait or charm that the first fighter invokes.
        modifier: A labelled extra for the first fighter, such as "high ground=+2".
        their_trait: A trait or charm that the second fighter invokes.
        their_modifier: A labelled extra for the second fighter.

    Example:
        "Reed-Splitting Arrow" best --modifier "high ground=+2"
    """
    pair = _pair_named(sides.running(table), by, at)
    extras = (
        Extras(trait=trait, modifier=modifier),
        Extras(trait=their_trait, modifier=their_modifier),
    )
    return _one_clash(table, pair, (first, second), extras)


@action(book="Combat", by="artist", open=["at", "trait"], offer=["technique"], holds=Fight)
def attack(
    table: Table,
    artist: Fighting,
    technique: Annotated[str | None, Among(_own_moves)] = None,
    *,
    at: Fighting | None = None,
    extras: Extras = NO_EXTRAS,
) -> Clashed:
    """Play one round for one fighter. The foe's pick is asked of whoever plays the foe.

    Args:
        artist: The fighter.
        technique: Their technique or charm, or "bare". Leave it out to see a faster foe's pick
            first.
        at: The foe, if there are several.

    Example:
        "Lan Yue" "Reed-Splitting Arrow"
    """
    pair = _pair_named(sides.running(table), artist, at)
    if technique:
        # A style would read the foe's sheet, so only a move will do.
        technique = move_named(
            Lineup(table, given={pair[0]: extras}), pair, technique, artist.held
        ).name
    if _is_extra(fight := table.the(Fight), pair) and table.narrating:
        table.title(f"Round {fight.round}: {pair[0]} against {pair[1]}")
        second_move(table, artist, "round")
    return _one_clash(table, pair, (technique, None), (extras, NO_EXTRAS))


def _is_extra(fight: Fight, pair: Pair) -> bool:
    """The outnumbered clash again to face each foe who is left, and no more."""
    name, foe = pair
    ally_waits = any(other in fight.awaited for other in fight.foes(foe))
    return name in fight.clashed and (foe in fight.clashed or ally_waits)


@action(name="round", book="Combat", holds=Fight)
def whole_round(table: Table, clashes: Clashes = (), *, plan: Plan = BEST_PLAY) -> Fought:
    """Play a clash for each of several pairs, in one step.

    Args:
        clashes: Each as "A vs B", where either name may go on "with TECHNIQUE". With none,
            the round is played out: everyone on the larger side clashes once in it.

    Example:
        "Lan Yue with Reed-Splitting Arrow vs Mire Boar" "Bo Shan vs Mire Boar"
    """
    fight = sides.running(table)
    # The same tactic is given round after round, so its sequence counts from the fight's start.
    ring = Ring(Lineup.to_play(table, fight, plan, opening=1), fight)
    pairings = list(_pairings(ring.lineup, fight, clashes))
    table.title(f"Round {fight.round}: {sides.sides_text(fight)}")
    ring.lineup.read_back()
    results = play_round(ring, fight, pairings)
    admit_gaps(ring)
    return Fought(
        len(results),
        sum(each.stress is not None for each in results),
        tuple(each.defeated for each in results if each.defeated),
        not table.the(Fight).running,
    )


def _pairings(lineup: Lineup, fight: Fight, clashes: Sequence[str]) -> Iterator[Pairing]:
    """Read the clashes, and see that everyone can pay for all that is named for them."""
    anam = {name: lineup.artist(name).held for name in fight.fighters}
    for text in clashes:
        (first, _), (second, _) = halves = read_clash(lineup.table, fight, text)
        _check_foes(fight, first, second)
        pickers = []
        for (name, pick), foe in zip(halves, (second, first), strict=True):
            if style := pick and _style_named(lineup.artist(name), pick):
                pickers.append(_in_style(style))
            elif pick:
                move = move_named(lineup, (name, foe), pick, anam[name])
                anam[name] -= move.cost
                pickers.append(stated(move))
            else:
                pickers.append(by_tactic)
        yield (first, second), pickers


def _in_style(style: Style) -> Picker:
    def pick(choice: TurnToPick) -> Move:
        tactics = choice.ring.lineup.tactics
        usual = tactics[choice.name]
        tactics[choice.name] = replace(usual, style=style)
        move, tactics[choice.name] = by_tactic(choice), usual
        return move

    return pick
