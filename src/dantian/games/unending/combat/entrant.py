"""All that a sheet could come to in a fight, for the odds; and what of it they cannot follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Final

from dantian.engine import Bearing, holding
from dantian.engine.sheets import Scene
from dantian.games.unending.combat.fighter import CLOCK, Band, Corner, Dose, Fighter, Health, Means
from dantian.games.unending.combat.forms import boxes_taken, for_one_roll, form_of, remembered
from dantian.games.unending.combat.moment import Moment, subject_of
from dantian.games.unending.combat.tactic import VERBS, Tactic, Verb
from dantian.games.unending.effects import COMBAT, Effect
from dantian.games.unending.invoking import wards
from dantian.games.unending.pills import take
from dantian.games.unending.rolls import BARE, Extras
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.belongings import Pill
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import GROUP_OF, TRACKS, WARDS

_PEACEFUL = ("drive", "storage", "no wonder", "from materials")
_MOST_CHANGES = 4


@dataclass(frozen=True)
class Entrant:
    fighters: tuple[Fighter, ...]
    """One for each foe, since effects can be against some."""
    gaps: tuple[str, ...]
    """What would happen in play that the fighters leave out."""
    unused: tuple[str, ...]
    """What could help, but is not spent unless a tactic says so."""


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
            pill = holding(artist.pills, name)
            return max(dose.stock - dose.held + (pill.count if pill else 0), 0)
        if name in dict(fighter.upkeep):
            return artist.techniques[name].sustained
        if (charm := holding(artist.worn, name)) and charm.attack and charm.charges is not None:
            return charm.charges
        source = holding(profile.sources, name)
        return (source and profile.uses_left(source)) or 0

    health = Health(fighter.boxes_left(artist.stress), tuple(map(left, fighter.wards)))
    filled = fighter.standing(health).stress
    earlier = tuple(n - taken for n, taken in zip(filled, boxes_taken(fight, artist), strict=True))
    if earlier != fighter.earlier:
        fighter = replace(fighter, earlier=earlier)
    return Corner(fighter, Means(tuple(map(left, fighter.limited)), artist.held), health, tally)


class _Sizing:
    def __init__(self, profile: Profile, tactic: Tactic, extras: Extras) -> None:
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

    def entrant(self, foes: Sequence[Artist]) -> Entrant:
        profile = self.profile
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
            tuple(band for item in stages.items() for band in self._bands(*item, foe))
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
        )
        idle = (
            label
            for label, _ in filter(self._bears_on_fights, profile.every_effect())
            if (source := holding(profile.sources, label)) and profile.uses_left(source)
        )
        pills = (p.name for p in profile.artist.pills if p.aspect or p.heals or p.effects)
        known = (*spent, *limited, *fighter.wards)
        return Entrant(
            tuple(replace(fighter, bands=each) for each in bands),
            tuple(dict.fromkeys(self.gaps)),
            tuple(name for name in dict.fromkeys((*idle, *pills)) if name not in known),
        )

    def _runs_out(self, name: str) -> bool:
        source = holding(self.profile.sources, name)
        if source is None or name in self.profile.attacks:
            return True
        each_round = any(e.uses and e.uses.period == "round" for e in source.effects)
        return self.profile.uses_left(source) is not None and (source.limited or not each_round)

    def _swallowed(self, artist: ArtistFields, pill: Pill) -> ArtistFields:
        table = Table(self.profile.table.world, rules=self.profile.rules)
        take(table, table.get(Artist, table.save(artist).name), [pill])
        return table.fresh(artist)

    def _dose(self, pill: Pill) -> Dose:
        low = self.tactic.refills_with(pill.name)
        before = self.profile.at(low or 0).artist
        after = self._swallowed(before, pill)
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
            artist = (
                self._swallowed(artist, pill) if pill else artist.studying(name, sustained=False)
            )
        return replace(self.profile, artist=artist)

    def _bands(self, changed: frozenset[str], profile: Profile, foe: Artist) -> list[Band]:
        """A new band begins wherever a condition on anam makes a difference."""
        most = replace(profile, tested=False).anam_threshold
        tests = (t for _, e in profile.every_effect() for t in e.comparisons if t.stock == "anam")
        edges = (int(test.number * most / 100 if test.share else test.number) for test in tests)
        bands: list[Band] = []
        for anam in sorted({0, *(edge + more for edge in edges for more in (0, 1))}):
            now = replace(profile.at(anam), foe=foe)
            if _frame(now.invoking(self.extras.trait)) != _frame(self.profile):
                self.gaps.append("has a damage threshold or boxes that change in the fight")
            form = form_of(now, self.extras, self.tactic.named("invoke"))
            if not bands or form != bands[-1].form:
                bands.append(Band(anam, changed, form))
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
        effect, artist = borne.effect, self.profile.artist
        attacks = {**self.profile.attacks, **({BARE: artist.attack} if artist.attack else {})}
        words = [COMBAT, BARE, artist.fights_with or "fighting", *attacks]
        words += [word for a in attacks.values() for word in (a.type, *a.aspects) if word]
        if skill := artist.skills.get(artist.fights_with or ""):
            words += [skill.attribute, skill.talent or GROUP_OF[skill.attribute]]
        counts = (
            effect.kind
            and effect.unit not in _PEACEFUL
            and not effect.when.endswith("when cycling")
        )
        return bool(counts and (not effect.on or effect.is_on(words)))


def _frame(profile: Profile) -> tuple[int, ...]:
    return profile.damage_threshold, *map(profile.boxes, TRACKS)


def _varies(ward: Effect) -> bool:
    return bool(ward.comparisons or ward.lasts or (ward.uses and ward.uses.period == "round"))


def _changes_in_a_fight(artist: ArtistFields, stock: str) -> bool:
    """Anam does too, but bands follow that."""
    refilled = any(counter.refills == "round" for counter in artist.counters.values())
    return "stress" in stock or (stock != "anam" and refilled)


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
            if subject not in followed[order.verb]:
                deed = f"{VERBS[order.verb]} {order.what}".strip()
                yield f"would {deed} by {subject}"
    if duel and fighter.tactic.yields(Moment(fighter.standing(corner.health, corner.means.anam))):
        yield "yields at once"
