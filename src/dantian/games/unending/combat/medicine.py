"""When a fighter who uses what they have takes each pill, where no order says.

A pill costs no action, so the only questions are overload and waste. Each is taken at the last
moment at which it loses nothing: anam once they could not afford their best, and healing once a
single physical box is left. Only one that lays effects is taken at the start.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from msgspec import structs

from dantian.engine import holding
from dantian.games.unending.combat.fighter import Cure, Refill
from dantian.games.unending.combat.forms import bears_on_fights, remembered
from dantian.games.unending.combat.moment import ANAM
from dantian.games.unending.combat.tactic import Order, Tactic
from dantian.games.unending.effects import Effect
from dantian.games.unending.pills import take
from dantian.games.unending.rolls import NO_EXTRAS, attack_cost
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.belongings import Pill
from dantian.games.unending.sheets.profile import Profile
from dantian.reading.condition import Compare

_MOST_CURES = 12


class Kit(NamedTuple):
    refills: tuple[Refill, ...] = ()
    """In the order in which they are taken."""
    cures: tuple[Cure, ...] = ()
    tonics: tuple[Order, ...] = ()
    """An order to take each pill whose effects help."""

    def added_to(self, tactic: Tactic) -> Tactic:
        return replace(tactic, orders=(*tactic.orders, *self.tonics)) if self.tonics else tactic

    def due(self, profile: Profile) -> list[str]:
        """The pills for anam and healing to take just now, each as often as it is taken."""
        artist, held, due = profile.artist, profile.artist.held, list[str]()
        for refill in self.refills:
            count = refill.taken_at(held, count_of(artist, refill.name))
            due += [refill.name] * count
            held += count * refill.anam
        if (left := cures_left(self.cures, artist)) and profile.boxes_left("physical") == 1:
            due += self.cures[-left].pills
        return due


def count_of(artist: ArtistFields, name: str) -> int:
    pill = holding(artist.pills, name)
    return pill.count if pill else 0


def cures_left(cures: Sequence[Cure], artist: ArtistFields) -> int:
    """How many of the last cures they still have the pills for."""
    wanted: list[str] = []
    for left, cure in enumerate(reversed(cures)):
        wanted += cure.pills
        if any(wanted.count(name) > count_of(artist, name) for name in cure.pills):
            return left
    return len(cures)


def swallowed(profile: Profile, artist: ArtistFields, pill: Pill) -> ArtistFields:
    """The sheet after one of these pills, by the rule itself."""
    table = Table(profile.table.world, rules=profile.rules)
    take(table, table.get(Artist, table.save(artist).name), [pill])
    return table.fresh(artist)


def kit_of(profile: Profile, tactic: Tactic) -> Kit:
    if "pills" in tactic.spares or not profile.artist.pills:
        return Kit()
    return remembered(profile, ("kit", tactic), lambda: _kit(profile, tactic))


def _kit(profile: Profile, tactic: Tactic) -> Kit:
    at_once, artist = profile.attribute("constitution"), profile.artist
    ordered = {order.what for order in tactic.orders if order.verb == "take"}
    free = [p for p in artist.pills if p.name not in ordered and p.grade <= 2 * at_once]
    empty = profile.at(0).artist
    anam = {pill.name: swallowed(profile, empty, pill).held for pill in artist.pills}
    free = [pill for pill in free if anam[pill.name] <= profile.anam_threshold]
    bearing = {p.name: [e for e in p.effects if bears_on_fights(profile, e)] for p in free}
    tonics = tuple(
        Order("take", name, _room_for(anam[name], profile) if anam[name] else None)
        for name, effects in bearing.items()
        if effects and all(map(_helps, effects))
    )
    plain = [pill for pill in free if not bearing[pill.name]]
    # An order about one pill of anam is the fighter's whole plan for anam.
    planned = any(anam.get(name) for name in tactic.named("take"))
    giving = [] if planned else [pill for pill in plain if anam[pill.name]]
    if tonics or tactic.named("take"):
        at_once -= 1
    salves = [pill for pill in plain if pill.heals and not anam[pill.name]]
    cures = tuple(_cures(profile, salves, at_once - 1 if giving else at_once))
    at_once = max(at_once - max((len(cure.pills) for cure in cures), default=0), 1)
    giving.sort(key=lambda pill: anam[pill.name])
    # No more is wanted than one action's pills can always give.
    wanted = min(_wanted(profile), at_once * anam[giving[0].name]) if giving else 0
    refills = (
        Refill(
            p.name, p.count, anam[p.name], min(wanted - 1, profile.anam_threshold - anam[p.name])
        )
        for p in giving
    )
    return Kit(tuple(refills) if wanted else (), cures, tonics)


def _room_for(anam: int, profile: Profile) -> Compare:
    return Compare(ANAM, "at most", Fraction(profile.anam_threshold - anam))


def _helps(effect: Effect) -> bool:
    return effect.kind is not None and not effect.kind.is_penalty(effect.amount)


def _wanted(profile: Profile) -> int:
    """The least anam that pays for any move, and keeps each effect that is better when full."""
    artist, most = profile.artist, replace(profile, tested=False).anam_threshold
    costs = [attack_cost(profile.at(0), name, NO_EXTRAS) for name in profile.attacks]
    upkeep = sum(
        technique.upkeep
        for name, (technique, _) in profile.techniques.items()
        if artist.techniques[name].sustained and technique.upkeep_per == "round"
    )
    wanted = [max(costs, default=0) + upkeep]
    for _, effect in profile.every_effect():
        for test in effect.comparisons if bears_on_fights(profile, effect) else ():
            if test.stock == ANAM and (full := test.met_by(most, most)) == _helps(effect):
                edge = int(test.number * most / 100 if test.share else test.number)
                wanted.append(min(edge if test.met_by(edge, most) == full else edge + 1, most))
    return max(wanted)


def _cures(profile: Profile, salves: Sequence[Pill], at_once: int) -> Iterator[Cure]:
    """Each handful of salves that clears a box, for one who has a single box left."""
    artist, filled = profile.at(0).artist, profile.boxes("physical") - 1
    strongest = sorted(salves, key=lambda pill: -pill.heals)
    for _ in range(_MOST_CURES if filled else 0):
        artist = structs.replace(artist, stress=artist.stress.at("physical", filled))
        taken: list[str] = []
        while not (cleared := filled - artist.stress.filled("physical")):
            pill = next((each for each in strongest if count_of(artist, each.name)), None)
            if pill is None or len(taken) >= at_once:
                return
            artist = swallowed(profile, artist, pill)
            taken.append(pill.name)
        yield Cure(tuple(taken), cleared)
