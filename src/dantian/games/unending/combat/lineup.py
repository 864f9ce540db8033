"""The fighters as one action has them: how each picks, and what the GM has given them."""

from dataclasses import dataclass, field, replace
from typing import Annotated

from dantian.engine import Among, Options, holding, knows
from dantian.engine.sheets import Scene
from dantian.errors import Refused
from dantian.games.unending.combat.exchange import Guard, Move
from dantian.games.unending.combat.fighter import Form
from dantian.games.unending.combat.forms import boxes_taken, form_of, rested
from dantian.games.unending.combat.medicine import Kit, kit_of
from dantian.games.unending.combat.moment import Moment, Result, Standing
from dantian.games.unending.combat.orders.given import owner_of, read_tactic
from dantian.games.unending.combat.orders.phrasebook import Tactics
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.sides import Pair, artists_named, bout_between
from dantian.games.unending.combat.tactic import Moves, Order, Spared, Style, Tactic
from dantian.games.unending.effects import Modifier
from dantian.games.unending.invoking import call_on, wards
from dantian.games.unending.rolls import NO_EXTRAS, Extras
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.terms import TRACKS
from dantian.names import fold, listed, match


def traits_in_the_fight(table: Table, given: object) -> list[str]:
    fighters = artists_named(table, table.the(Fight).fighters)
    return [source.name for artist in fighters for source in Profile(table, artist).sources]


Traits = Annotated[tuple[str, ...], Among(traits_in_the_fight)]


class Plan(Options, frozen=True, kw_only=True):
    """How two sides fight.

    Args:
        first: How the first side picks, where no tactic says.
        second: The same for the second side.
        tactic: One fighter's orders, such as "Shen: Moth if anam is at least 20; Pole; take a
            pill at 5 anam; yield at 3 boxes; go for Fen".
        trait: A trait or charm that the first side invokes, for as long as its uses last.
        modifier: A labelled extra on every roll of the first side, such as "high ground=+2".
        their_trait: A trait or charm that the second side invokes.
        their_modifier: A labelled extra on every roll of the second side.
        spend: Let everyone spend pills, charges and limited uses unasked, as the odds assume.
        spare: Leave out "pills", or charges and limited "uses", unless an order names them.
    """

    first: Style = "best"
    second: Style = "best"
    tactic: Tactics = ()
    trait: Traits = ()
    modifier: tuple[Modifier, ...] = ()
    their_trait: Traits = ()
    their_modifier: tuple[Modifier, ...] = ()
    spend: bool = False
    spare: tuple[Spared, ...] = ()


BEST_PLAY = Plan()
_ASKED = Tactic(style="person", spares=frozenset(["pills"]))


@dataclass
class Lineup:
    table: Table
    tactics: dict[str, Tactic] = field(default_factory=dict)
    given: dict[str, Extras] = field(default_factory=dict)
    read: dict[str, Understood] = field(default_factory=dict)
    """The orders that were written for each fighter, as they were understood."""
    spenders: set[str] = field(default_factory=set)
    """Those who have been told to spend what they have, and are not asked."""
    untold: list[str] = field(default_factory=list)
    """Those who keep their pills only because no one has said that they may take them."""
    _kits: dict[str, Kit] = field(default_factory=dict)
    _forms: dict[tuple[str, str | None], tuple[object, Form]] = field(default_factory=dict)

    @staticmethod
    def of(table: Table, fight: Fight, plan: Plan = BEST_PLAY, opening: int = 0) -> "Lineup":
        """A sequence of orders begins in the `opening` round, or else in the one to be played."""
        styles = dict.fromkeys(fight.first, plan.first) | dict.fromkeys(fight.second, plan.second)
        lineup = Lineup(table, {name: Tactic(style=style) for name, style in styles.items()})
        texts: dict[str, list[str]] = {}
        try:
            for text in plan.tactic:
                name, orders = owner_of(table, fight, text)
                texts.setdefault(name, []).append(orders)
            for name, lines in texts.items():
                read = read_tactic(table, fight, name, lines, styles[name], opening or fight.round)
                lineup.read[name], lineup.tactics[name] = read, read.tactic
        except Refused as error:
            error.field = "tactic"
            raise
        for name in fight.fighters:
            artist = lineup.artist(name)
            standing = artist.standing.get("spend") if knows(artist, "standing") else None
            answer = "yes" if plan.spend else fold(standing or "")
            if answer == "yes":
                lineup.spenders.add(name)
            lineup._spare(name, *(("pills", "uses") if answer == "no" else plan.spare))
            if styles[name] == "person":
                lineup._spare(name, "pills")
        lineup._give(fight, fight.first, plan.trait, plan.modifier)
        lineup._give(fight, fight.second, plan.their_trait, plan.their_modifier)
        return lineup

    @staticmethod
    def to_play(table: Table, fight: Fight, plan: Plan, opening: int = 0) -> "Lineup":
        """A trial spends pills as the odds do. A real fight spends them only when told to."""
        lineup = Lineup.of(table, fight, plan, opening)
        for name in fight.fighters if table.narrating else ():
            if name not in lineup.spenders:
                if any(kit_of(lineup.profile(name), lineup.tactic(name))):
                    lineup.untold.append(name)
                lineup._spare(name, "pills")
        return lineup

    def _spare(self, name: str, *what: Spared) -> None:
        if what:
            tactic = self.tactics[name]
            self.tactics[name] = replace(tactic, spares=tactic.spares.union(what))

    def kit(self, name: str) -> Kit:
        """Their pills, as they had them when first asked."""
        if name not in self._kits:
            self._kits[name] = kit_of(self.profile(name), self.tactic(name))
        return self._kits[name]

    def _give(
        self, fight: Fight, side: tuple[str, ...], traits: Traits, modifiers: tuple[Modifier, ...]
    ) -> None:
        """A trait goes to those of the side who have it. One with limited uses becomes an order."""
        if not traits and not modifiers:
            return
        profiles = [self.profile(name) for name in side]
        held = {source.name for profile in profiles for source in profile.sources}
        named = [match(text, held, "trait, worn charm or passive technique") for text in traits]
        for name, profile in zip(side, profiles, strict=True):
            own = [source for each in named if (source := holding(profile.sources, each))]
            warding = [source for source in own if source in wards(profile)]
            boosts = [source for source in own if source not in warding]
            self.check_counts(name, fight.foes(name), Extras(trait=tuple(s.name for s in boosts)))
            limited = [source for source in boosts if profile.uses_left(source) is not None]
            orders = [Order("negate", source.name) for source in warding]
            orders += [Order("invoke", source.name) for source in limited]
            tactic = self.tactics[name]
            self.tactics[name] = replace(tactic, orders=(*tactic.orders, *orders))
            steady = tuple(source.name for source in boosts if source not in limited)
            self.given[name] = Extras(trait=steady, modifier=modifiers)

    def check_counts(
        self, name: str, foes: tuple[str, ...], extras: Extras, only: str | None = None
    ) -> None:
        """Refuse, before any die, to invoke what is used up or would count on no move."""
        if extras.trait:
            forms = (form_of(self.profile(name, foe), extras) for foe in foes)
            moves = (move for form in forms for move in form.moves if only in (None, move.name))
            rehearsal = Table(self.table.world, rules=self.table.rules)
            call_on(rehearsal, self.artist(name), extras.trait, [move.throw for move in moves])

    def artist(self, name: str) -> Artist:
        return self.table.get(Artist, name)

    def profile(self, name: str, foe: str | None = None) -> Profile:
        return Profile(self.table, self.artist(name), self.artist(foe) if foe else None)

    def tactic(self, name: str) -> Tactic:
        return self.tactics.get(name, _ASKED)

    @property
    def orders(self) -> list[str]:
        """The orders that were written, as odds name them."""
        return [f"{name}'s orders ({read.account})" for name, read in self.read.items()]

    @property
    def favours(self) -> list[str]:
        """Who has each extra. It goes to a side, and the sides follow the order of naming."""
        given = ((name, [*e.trait, *map(str, e.modifier)]) for name, e in self.given.items())
        return [f"{listed(extras)} for {name}" for name, extras in given if extras]

    def read_back(self) -> None:
        """Tell how the orders were understood, before they are played."""
        for name, read in self.read.items():
            read.tell(self.table, name)
        for assumed in (*self.orders, *self.favours):
            self.table.assume(assumed)

    def standing(self, name: str, *, boxes: bool = True) -> Standing:
        artist = self.artist(name)
        if not boxes:
            return Standing(name, artist.held)
        stress = tuple(map(artist.stress.filled, TRACKS))
        left = tuple(map(self.profile(name).boxes_left, TRACKS))
        return Standing(name, artist.held, stress, left, boxes_taken(self.table.the(Fight), artist))

    def moment(self, name: str, foe: str, bout: Bout | None = None) -> Moment:
        """All that a fighter's orders could ask just now. Only what they do ask is worked out."""
        tactic, fight = self.tactic(name), self.table.the(Fight)
        if not tactic.tests:
            return Moment()
        now = Moment(
            self.standing(name, boxes="their boxes" in tactic.watches),
            self.standing(foe, boxes="the foe's boxes" in tactic.watches),
            fight.round,
            others={n: self.standing(n) if n in fight.fighters else None for n in tactic.others},
        )
        if tactic.watches.isdisjoint(("the tempo", "the last round")):
            return now
        pair = (name, foe) if name in fight.first else (foe, name)
        bout = bout or bout_between(self.table, pair, [self.extras(each).trait for each in pair])
        lost = bout.last == "won" and bout.tempo != name
        last: Result | None = "lost" if lost else bout.last
        return now._replace(tempo=bout.tempo == name, last=last)

    def extras(self, name: str) -> Extras:
        return self.given.get(name, NO_EXTRAS)

    def form(self, name: str, foe: str | None) -> Form:
        """It is worked out again only once something that it follows from has changed."""
        artist, known = self.artist(name), self._forms.get((name, foe))
        basis = self.table.the(Scene), artist if known and known[1].tested else rested(artist)
        if not known or known[0] != basis:
            ordered = self.tactic(name).named("invoke")
            known = basis, form_of(self.profile(name, foe), self.extras(name), ordered)
            self._forms[name, foe] = known
        return known[1]

    def facing(self, pair: Pair) -> tuple[list[Moves], list[Guard]]:
        """What each of a pair may use against the other, and their guards."""
        forms = {name: self.form(name, foe) for name, foe in (pair, pair[::-1])}
        hands = [f.options(self.artist(name).held, self.table.rules) for name, f in forms.items()]
        return hands, [form.guard for form in forms.values()]

    def word_for(self, name: str, move: Move) -> str:
        if not move.bare:
            return move.name
        artist = self.artist(name)
        return artist.fights_with or ("a plain attack" if artist.attack else "bare hands")
