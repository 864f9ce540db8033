"""A whole round, and the brief account of one or many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from dantian.engine import GM, Grid, Line, holding
from dantian.engine.blocks import Folded
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.picking import aimed, by_tactic
from dantian.games.unending.combat.ring import Clashed, Event, Picker, Ring
from dantian.games.unending.combat.sides import Pair
from dantian.games.unending.pills import take
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed

Pairing = tuple[Pair, Sequence[Picker]]

_MOST_ROWS, _MOST_CLASHES = 12, 30


def play_round(ring: Ring, named: Fight, pairings: Sequence[Pairing] = ()) -> list[Clashed]:
    """Play these clashes, or else the rest of the round. `named` has the sides in the dice's order.

    A clash is passed over if one of its pair is out by then.
    """
    table, results = ring.table, []
    ring.round = table.the(Fight).round
    _take_as_needed(ring)
    for name in named.fighters:
        has_orders = ring.lineup.tactic(name).orders or ring.lineup.kit(name).tonics
        if has_orders and name in table.the(Fight).awaited:
            _take_pill(ring, name)
            _yield(ring, name)
    for pair, pickers in pairings or _pairings(ring, named):
        if set(pair) <= set(table.the(Fight).fighters):
            results.append(clashed := ring.clash(pair, pickers))
            yield_if_due(ring, clashed, pair)
            if not (ring.guide.is_duel or pairings):
                _take_as_needed(ring)
    fight = table.the(Fight)
    if not fight.awaited:
        sides.end_round(table)
    return results


def _pairings(ring: Ring, named: Fight) -> Iterator[Pairing]:
    """Each on the larger side clashes once, so whoever has done so already is passed over."""
    for turn in count():
        fight = ring.table.the(Fight)
        if not (fight.running and fight.awaited):
            return
        both = [[n for n in side if n in fight.fighters] for side in (named.first, named.second)]
        pair = [sides.next_to_clash(side, fight.clashed, turn) for side in both]
        side = sides.side_that_aims(fight.whole_rounds, turn, ring.table.rules)
        if side is not None and not ring.guide.is_duel:
            pair[1 - side] = aimed(ring, pair[side], pair[1 - side])
        yield (pair[0], pair[1]), (by_tactic, by_tactic)


def _usual_foe(fight: Fight, name: str) -> str:
    pair = next(pair for pair in sides.pair_off(fight.first, fight.second) if name in pair)
    return pair[1] if pair[0] == name else pair[0]


def _take_pill(ring: Ring, name: str) -> None:
    tactic, artist = (
        ring.lineup.kit(name).added_to(ring.lineup.tactic(name)),
        ring.lineup.artist(name),
    )
    now = ring.lineup.moment(name, _usual_foe(ring.table.the(Fight), name))
    now = now._replace(own=now.own._replace(anam=artist.held))
    taken = (pill for who, pill in ring.taken if who == name and tactic.refills_with(pill) is None)
    working = [*taken, *(each.name for each in artist.ongoing)]
    stocked = [pill.name for pill in artist.pills]
    if due := tactic.pill(now, stocked, working):
        ring.taken.add((name, due))
        _swallow(ring, name, due)


def _take_as_needed(ring: Ring) -> None:
    for name in ring.table.the(Fight).fighters:
        if any(kit := ring.lineup.kit(name)):
            for pill in kit.due(ring.lineup.profile(name)):
                _swallow(ring, name, pill)


def _swallow(ring: Ring, name: str, called: str) -> None:
    artist = ring.lineup.artist(name)
    if pill := holding(artist.pills, called):
        ring.spent += 1
        ring.note(name, f"takes {called}")
        ring.table.say(f"{name} takes {called}.")
        take(ring.table, artist, [pill])


def yield_if_due(ring: Ring, clashed: Clashed, pair: Pair) -> None:
    if clashed.stress:
        _yield(ring, pair[pair[0] == clashed.winner], clashed.winner)


def _yield(ring: Ring, name: str, victor: str | None = None) -> None:
    if name not in (fight := ring.table.the(Fight)).fighters:
        return
    if ring.lineup.tactic(name).yields(ring.lineup.moment(name, victor or _usual_foe(fight, name))):
        victor = victor or fight.foes(name)[0]
        ring.note(name, f"yields to {victor}", "fall")
        ring.table.say(f"{name} yields to {victor}.")
        sides.put_out(ring.table, name, victor, "yielded")


def tell_bonuses(ring: Ring) -> None:
    for name, bonuses in ring.bonuses.items():
        to = ring.lineup.artist(name).privy
        ring.table.say(f"Counting for {name}: {listed(bonuses)}.", to=to)


def tell_rounds(ring: Ring) -> None:
    """Who won each round of a duel, a click away. A long one has only its last."""
    if len(ring.clashes) > 1 and ring.guide.is_duel:
        lines = (Line(f"Round {number}: {told}.") for number, told in ring.clashes[-_MOST_CLASHES:])
        summary = "The last rounds" if len(ring.clashes) > _MOST_CLASHES else "Round by round"
        ring.table.show(Folded(summary, tuple(lines)))


def tell_turning_points(ring: Ring) -> None:
    """As many as fit of the falls, the first box, pills and wards, injuries and other boxes."""
    if not ring.table.narrating or not ring.events:
        return
    # Each pill or ward has one row, however often it was used.
    rows: dict[object, list[Event]] = {}
    for number, event in enumerate(ring.events):
        rows.setdefault(number if event.kinds else (event.name, event.told), []).append(event)
    first_box = next((key for key, (event, *_) in rows.items() if "box" in event.kinds), None)

    def rank(key: object) -> tuple[bool, ...]:
        kinds = rows[key][0].kinds
        return "fall" not in kinds, key != first_box, bool(kinds), "injury" not in kinds

    kept = sorted(rows, key=rank)[:_MOST_ROWS]
    told = (
        (", ".join(str(each.round) for each in alike), f"{alike[0].name} {alike[0].told}")
        for key, alike in rows.items()
        if key in kept
    )
    ring.table.show(Grid(("Round", "Turning point"), tuple(told)))
    if len(kept) < len(rows):
        boxes = Counter(event.name for event in ring.events if "box" in event.kinds)
        taken = ", ".join(f"{number} by {name}" for name, number in boxes.items())
        ring.table.say(f"Boxes taken in these rounds: {taken}.")


def tell_unskilled(ring: Ring) -> None:
    for why in dict.fromkeys(ring.unskilled.values()):
        names = listed(name for name, own in ring.unskilled.items() if own == why)
        told = f"With {why}, and no skill to fight with, {names} rolled a single die."
        ring.table.book(f'{told} A sheet names that skill as "fights_with".', to=GM)


def tell_pills_kept(ring: Ring) -> None:
    if names := ring.lineup.untold:
        told = f"The odds assume that {listed(names)} would take pills as needed, and here only"
        ring.table.book(f'{told} orders did. "spend" allows it, for a fight or on a sheet.', to=GM)


def admit_gaps(ring: Ring) -> None:
    """Tell the GM if best play could not foresee everything. The reason can give a sheet away."""
    if ring.table.narrating and ring.guide.consulted and (gaps := ring.guide.gaps):
        ring.table.work(
            f"These picks are close to best play, and no more, because {listed(gaps)}.", to=GM
        )
