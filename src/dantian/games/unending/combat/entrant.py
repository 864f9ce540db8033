"""All that a sheet could come to in a fight, for the odds; and what of it they cannot follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from math import prod
from typing import Final, cast

from msgspec import structs

from dantian.engine import Bearing, holding
from dantian.engine.effects_in_play.counting import stocks_of
from dantian.engine.schema.shapes import spelled_key
from dantian.engine.sheets import Scene
from dantian.games.unending.combat.fighter import CLOCK, Band, Corner, Dose, Fighter, Health, Means
from dantian.games.unending.combat.forms import (
    bears_on_fights,
    boxes_taken,
    for_one_roll,
    form_of,
    remembered,
)
from dantian.games.unending.combat.medicine import count_of, cures_left, kit_of, swallowed
from dantian.games.unending.combat.moment import Moment, subject_of
from dantian.games.unending.combat.tactic import VERBS, Tactic, Verb
from dantian.games.unending.effects import Effect
from dantian.games.unending.invoking import wards
from dantian.games.unending.rolls import Extras
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.belongings import Pill
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Stress
from dantian.games.unending.terms import TRACKS, WARDS

_MOST_CHANGES = 4
_MOST_STRESSES = 2_000


@dataclass(frozen=True)
class Entrant:
    fighters: tuple[Fighter, ...]
    """One for each foe, since effects can be against some."""
    gaps: tuple[str, ...]
    """What would happen in play that the fighters leave out."""
    unused: tuple[str, ...]
    """What could help, but is not spent unless a tactic says so."""
    used: tuple[str, ...]
    """The pills, charges and limited uses that they spend as they need them."""


def entrant(profile: Profile, foes: Sequence[Artist], tactic: Tactic, extras: Extras) -> Entrant:
    tactic = tactic if tactic.style == "greedy" else replace(tactic, style="best")
    about = tuple(foe.tags for foe in foes), tactic, extras
    return remembered(profile, about, lambda: _Sizing(profile, tactic, extras).entrant(foes))


def corner_of(fighter: Fighter, profile: Profile, fight: Fight, tally: int = 0) -> Corner:
    """Where a fighter stands now, by their sheet."""
    artist = profile.artist

    def left(name: str) -> int:
        if name == CLOCK:
            return max(fighter.tactic.horizon - fight.round, 0)
        if dose := holding(fighter.doses, name):
            return max(dose.stock - dose.held + count_of(artist, name), 0)
        if name in dict(fighter.upkeep):
            return artist.techniques[name].sustained
        if (charm := holding(artist.worn, name)) and charm.attack and charm.charges is not None:
            return charm.charges
        source = holding(profile.sources, name)
        return (source and profile.uses_left(source)) or 0

    wards = tuple(map(left, fighter.wards))
    health = Health(fighter.boxes_left(artist.stress), wards, cures_left(fighter.cures, artist))
    counted = zip(fighter.standing(health).taken, boxes_taken(fight, artist), strict=True)
    earlier = tuple(e + n - taken for e, (n, taken) in zip(fighter.earlier, counted, strict=True))
    if earlier != fighter.earlier:
        fighter = replace(fighter, earlier=earlier)
    means = Means(tuple(map(left, fighter.limited)), anam_of(fighter, artist))
    return Corner(fighter, means, health, tally)


def anam_of(fighter: Fighter, artist: ArtistFields) -> int:
    """What they hold, and what is in the pills that they would take."""
    return artist.held + sum(each.anam * count_of(artist, each.name) for each in fighter.refills)


class _Sizing:
    def __init__(self, profile: Profile, tactic: Tactic, extras: Extras) -> None:
        self.kit = kit_of(profile, tactic)
        tactic = self.kit.added_to(tactic)
        self.profile, self.tactic, self.extras = profile, tactic, extras
        self.gaps: list[str] = []
        artist = profile.artist
        ordered = (holding(artist.pills, name) for name in tactic.named("take"))
        self.doses = [self._dose(p) for p in ordered if p and not holding(artist.ongoing, p.name)]
        self.upkeep = tuple(
            (name, technique.upkeep)
            for name, (technique, _) in profile.techniques.items()
            if artist.techniques[name].sustained and technique.upkeep_per == "round"
        )
        self.strains, self.stresses = self._strains()
        refills = [refill.name for refill in self.kit.refills]
        if healing := [p.name for p in artist.pills if p.heals and p.name in refills]:
            self.gaps.append(f"takes {healing[0]}, which both heals and gives anam")
        if refills and (both := [dose.name for dose in self.doses if dose.anam]):
            self.gaps.append(f"takes {both[0]} as well as other pills of anam")

    def _strains(self) -> tuple[dict[tuple[int, ...], int], list[Stress]]:
        """The strain at each count of boxes left, and some stress that has each strain."""
        profile = self.profile
        bearing = filter(self._bears_on_fights, profile.every_effect())
        tests = [test for _, e in bearing for test in e.comparisons if "stress" in test.stock]
        boxes = tuple(map(profile.boxes, TRACKS))
        if tests and prod(boxes) > _MOST_STRESSES:
            self.gaps.append("has too many boxes to follow an effect that turns on stress")
        if not tests or prod(boxes) > _MOST_STRESSES:
            return {}, [profile.artist.stress]
        strains, found = {}, dict[tuple[bool, ...], Stress]()
        for filled in product(*map(range, boxes)):
            stress = profile.artist.stress
            for track, count in zip(TRACKS, filled, strict=True):
                stress = stress.at(track, count)
            artist = cast(Artist, structs.replace(profile.artist, stress=stress))
            stocks = stocks_of(profile.table, artist)
            held = ((test, stocks.get(spelled_key(test.stock))) for test in tests)
            met = tuple(bool(stock and test.met_by(*stock)) for test, stock in held)
            found.setdefault(met, stress)
            left = tuple(most - count for most, count in zip(boxes, filled, strict=True))
            strains[left] = list(found).index(met)
        return strains, list(found.values())

    def entrant(self, foes: Sequence[Artist]) -> Entrant:
        profile, kit = self.profile, self.kit
        changes = [dose.name for dose in self.doses if dose.lasting] + [n for n, _ in self.upkeep]
        if len(changes) > _MOST_CHANGES:
            self.gaps.append("has too many pills and sustained techniques")
            self.doses, self.upkeep, changes = [], (), []
        stages = {
            frozenset(changed): self._after(changed)
            for count in range(len(changes) + 1)
            for changed in combinations(changes, count)
        }
        for stage in stages.values():
            self.gaps += self._unfollowed(stage)
        bands = [
            tuple(
                band
                for (changed, stage), strain in product(stages.items(), range(len(self.stresses)))
                for band in self._bands(changed, stage, strain, foe)
            )
            for foe in foes
        ]
        moves = (move for each in bands for band in each for move in band.form.moves)
        spent = dict.fromkeys(name for move in moves for name in move.spends)
        pills_taken = (dose.name for dose in self.doses)
        limited = (*filter(self._runs_out, spent), *pills_taken, *dict(self.upkeep))
        if self.tactic.horizon > 1:
            limited += (CLOCK,)
        fighter = Fighter(
            (),
            profile.damage_threshold,
            tuple(map(profile.boxes, TRACKS)),
            self.tactic,
            limited,
            tuple(self.doses),
            self.upkeep,
            tuple(ward.name for ward in wards(profile)),
            profile.artist.name,
            guarded=tuple(tuple(ward.name for ward in wards(profile, t)) for t in TRACKS),
            refills=kit.refills,
            cures=kit.cures,
            strains=tuple(self.strains.items()),
        )
        idle = (
            label
            for label, _ in filter(self._bears_on_fights, profile.every_effect())
            if (source := holding(profile.sources, label)) and profile.uses_left(source)
        )
        pills = (p.name for p in profile.artist.pills if p.aspect or p.heals or p.effects)
        taken = [dose.name for dose in self.doses] + [refill.name for refill in kit.refills]
        taken += [name for cure in kit.cures for name in cure.pills]
        spared = "uses" in self.tactic.spares
        warding = [w for w in fighter.wards if not spared or w in self.tactic.named("negate")]
        used = tuple(dict.fromkeys((*spent, *warding, *taken)))
        charged = (c.name for c in profile.artist.worn if c.attack and c.charges)
        return Entrant(
            tuple(replace(fighter, bands=each) for each in bands),
            tuple(dict.fromkeys(self.gaps)),
            tuple(name for name in dict.fromkeys((*idle, *charged, *pills)) if name not in used),
            used,
        )

    def _runs_out(self, name: str) -> bool:
        source = holding(self.profile.sources, name)
        if source is None or name in self.profile.attacks:
            return True
        each_round = any(e.uses and e.uses.period == "round" for e in source.effects)
        return self.profile.uses_left(source) is not None and (source.limited or not each_round)

    def _dose(self, pill: Pill) -> Dose:
        low = self.tactic.refills_with(pill.name)
        before = self.profile.at(low or 0).artist
        after = swallowed(self.profile, before, pill)
        anam = after.held - before.held
        if pill.heals or after.stress != before.stress or (anam and low is None):
            self.gaps.append(f"takes {pill.name}, which can change their stress")
        stock = 1 if low is None or pill.effects else pill.count
        return Dose(pill.name, pill.count, stock, anam, bool(pill.effects))

    def _after(self, changed: Sequence[str]) -> Profile:
        """With these pills taken, and these techniques lapsed."""
        artist = self.profile.at(0).artist
        for name in changed:
            pill = holding(artist.pills, name)
            if pill:
                artist = swallowed(self.profile, artist, pill)
            else:
                artist = artist.studying(name, sustained=False)
        return replace(self.profile, artist=artist)

    def _bands(
        self, changed: frozenset[str], profile: Profile, strain: int, foe: Artist
    ) -> list[Band]:
        """A new band begins wherever a condition on anam makes a difference."""
        stressed = structs.replace(profile.artist, stress=self.stresses[strain])
        profile = replace(profile, artist=stressed)
        most = replace(profile, tested=False).anam_threshold
        tests = (t for _, e in profile.every_effect() for t in e.comparisons if t.stock == "anam")
        edges = (int(test.number * most / 100 if test.share else test.number) for test in tests)
        bands: list[Band] = []
        for anam in sorted({0, *(edge + more for edge in edges for more in (0, 1))}):
            now = replace(profile.at(anam), foe=foe)
            if _frame(now.invoking(self.extras.trait)) != _frame(self.profile):
                self.gaps.append("has a damage threshold or boxes that change in the fight")
            form = form_of(now, self.extras, self.tactic.named("invoke"))
            form = replace(form, moves=self.tactic.unspared(form.moves))
            if not bands or form != bands[-1].form:
                bands.append(Band(anam, changed, form, strain))
        return bands[::-1]

    def _unfollowed(self, profile: Profile) -> Iterator[str]:
        ordered = (*self.tactic.named("invoke"), *self.extras.trait)
        for label, effect in filter(self._bears_on_fights, profile.every_effect()):
            source = holding(profile.sources, label)
            limited = effect.uses or (source and source.limited)
            if effect.unit in WARDS and (not limited or _varies(effect)):
                yield f"negates boxes with {label}, which has no plain count of uses"
            elif (
                source
                and label in ordered
                and effect.unit not in WARDS
                and not for_one_roll(source)
            ):
                yield f"invokes {label}, which does more than change one roll"
            elif stocks := [
                t.stock for t in effect.comparisons if _changes_in_a_fight(profile.artist, t.stock)
            ]:
                yield f"has {label}, which turns on {stocks[0]}"
            elif effect.lasts and effect.lasts.period in ("round", "roll") and not limited:
                yield f"has {label}, which lasts {effect.lasts}"
        for each in (*profile.artist.ongoing, *profile.table.the(Scene).conditions):
            if each.lasts and Effect.span(each.lasts).period == "round":
                yield f"is under {each.name}, which lasts {each.lasts}"

    def _bears_on_fights(self, borne: Bearing) -> bool:
        return bears_on_fights(self.profile, borne.effect)


def _frame(profile: Profile) -> tuple[int, ...]:
    return profile.damage_threshold, *map(profile.boxes, TRACKS)


def _varies(ward: Effect) -> bool:
    return bool(ward.comparisons or ward.lasts or (ward.uses and ward.uses.period == "round"))


def _changes_in_a_fight(artist: ArtistFields, stock: str) -> bool:
    """Anam and stress do too, but bands follow them."""
    refilled = any(counter.refills == "round" for counter in artist.counters.values())
    return refilled and stock != "anam" and "stress" not in stock


_OWN = ("their anam", "their boxes")
_PICKING = (*_OWN, "the round", "the tempo", "the foe's pick", "who the foe is")
_WATCHING = (*_PICKING, "the foe's anam", "the foe's boxes")
_IN_A_DUEL: Final[Mapping[Verb, Sequence[str]]] = {
    "use": _WATCHING,
    "invoke": _WATCHING,
    "take": ("their anam", "the round"),
    "negate": ("their boxes",),
    "yield": ("their boxes",),
    "target": _WATCHING,
}
"""What the solver can follow, for each kind of order."""
_IN_A_GROUP: Final[Mapping[Verb, Sequence[str]]] = {
    "use": _PICKING,
    "invoke": _PICKING,
    "take": (*_OWN, "the round"),
    "negate": _OWN,
    "yield": _OWN,
    "target": _OWN,
}


def unfollowed_orders(corner: Corner, *, duel: bool) -> Iterator[str]:
    """The orders that can be followed only by playing the fight out, each as a reason."""
    fighter, followed = corner.fighter, _IN_A_DUEL if duel else _IN_A_GROUP
    for order in fighter.tactic.orders:
        for subject in dict.fromkeys(map(subject_of, order.tests())):
            # A blow lands before the next pill is taken, and the means count it as taken.
            early = fighter.refills and order.verb in ("negate", "yield") and "anam" in subject
            if early or subject not in followed[order.verb]:
                deed = f"{VERBS[order.verb]} {order.what}".strip()
                yield f"would {deed} by {subject}"
    if duel and fighter.tactic.yields(Moment(fighter.standing(corner.health, corner.means.anam))):
        yield "yields at once"
