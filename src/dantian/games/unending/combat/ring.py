"""One clash, from the picks to the stress."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from dantian.engine import Policy, holding
from dantian.errors import Illegal
from dantian.games.unending.anam import pay
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.exchange import ADVANTAGE, Guard, Move, blow, tempo_after
from dantian.games.unending.combat.forms import guard_of
from dantian.games.unending.combat.guide import Guide
from dantian.games.unending.combat.lineup import Lineup
from dantian.games.unending.combat.sides import Pair
from dantian.games.unending.combat.tactic import Moves
from dantian.games.unending.effects import Effect
from dantian.games.unending.invoking import (
    call_on,
    negated,
    roll,
    spend_charge,
    standing_wards,
    wards,
)
from dantian.games.unending.rolls import cost_changes
from dantian.games.unending.rules import Rules
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.stress import mark
from dantian.games.unending.terms import NEGATE, NOTHING, TRACKS, Track, moved
from dantian.names import listed
from dantian.numbers import figure

_INJURIES: Mapping[Track, str] = {"physical": "Wound", "mental": "Trauma", "social": "Disgrace"}


class Clashed(Struct, frozen=True):
    """Each pair of values is in the order in which the two were named."""

    techniques: tuple[str, str]
    successes: tuple[int, int]
    winner: str | None
    tallies: tuple[int, int]
    tempo: str
    stress: Track | None = None
    injury: bool = False
    defeated: str | None = None


class Event(NamedTuple):
    """A turning point, as onlookers see it."""

    round: int
    name: str
    kinds: tuple[str, ...]
    """Any of "box", "injury" and "fall"."""
    told: str


class TurnToPick(Struct):
    """A fighter's turn to pick. `against` is the tempo holder's move, when this is the answer."""

    ring: Ring
    bout: Bout
    side: int
    hands: Sequence[Moves]
    """What each of the pair may use."""
    guards: Sequence[Guard]
    against: Move | None

    @property
    def name(self) -> str:
        return self.bout.pair[self.side]

    @property
    def options(self) -> Moves:
        return self.hands[self.side]


Picker = Callable[[TurnToPick], Move]


class Ring:
    """The fight as one action plays it."""

    def __init__(self, lineup: Lineup, fight: Fight, *, briefly: bool = True) -> None:
        self.lineup, self.table, self.guide = lineup, lineup.table, Guide(lineup, fight)
        self.briefly = briefly
        """Whether the action is one clash, so that its rolls stand without a heading."""
        self.events: list[Event] = []
        self.clashes: list[tuple[int, str]] = []
        """Each clash's round, and how it went in a few words."""
        self.spent = self.hits = 0
        self.round = fight.round
        self.may_spend: dict[tuple[str, str], bool] = {}
        """Whether a fighter lets best play spend a limited thing, once they have been asked."""
        self.unskilled: dict[str, str] = {}
        """Those who have had to fight with no skill, with why they used no technique."""
        self.taken: set[tuple[str, str]] = set()
        """Who has taken which pill."""
        self.bonuses: dict[str, dict[str, None]] = {}
        """What has tipped each fighter's rolls, in words."""
        self._announced: set[tuple[str, Move]] = set()
        self._invoked: set[str] = set()

    def note(self, name: str, told: str, *kinds: str) -> None:
        self.events.append(Event(self.round, name, kinds, told))

    def clash(self, pair: Pair, pickers: Sequence[Picker]) -> Clashed:
        table, rules, lineup = self.table, self.table.rules, self.lineup
        bout = sides.bout_between(table, pair, [lineup.extras(name).trait for name in pair])
        holder, (hands, guards) = pair.index(bout.tempo), lineup.facing(pair)
        if not self.briefly:
            table.work(f"Round {self.round}: {pair[0]} against {pair[1]}.")
        moves: dict[int, Move] = {}
        nets: dict[int, int] = {}
        for side in (holder, 1 - holder):
            moves[side] = pickers[side](
                TurnToPick(self, bout, side, hands, guards, moves.get(holder))
            )
            if rules.answer_sees_roll:
                guards[side] = self._use(pair, side, moves[side], guards[side], side == holder)
                nets[side] = self._roll(pair[side], moves[side])
        if not rules.answer_sees_roll:
            for side, move in moves.items():
                guards[side] = self._use(pair, side, move, guards[side], side == holder)
            nets = {side: self._roll(pair[side], moves[side]) for side in (0, 1)}
        first, second = (self._score(pair[s], nets[s], moves[s], moves[1 - s]) for s in (0, 1))
        return self._settle(bout, (moves[0], moves[1]), (first, second), guards)

    def _roll(self, name: str, move: Move) -> int:
        return roll(self.table, self.lineup.artist(name), move.throw, name)

    def grind(self, pair: Pair, most: int) -> tuple[int, Clashed] | None:
        """If neither has a choice or anything to spend, play up to `most` rounds until one is won,
        and give the ties and that. This is for trials: bare hands tie five rounds in six."""
        table, rules = self.table, self.table.rules
        hands, guards = self.lineup.facing(pair)
        if any(hand[1:] or hand[0].cost or hand[0].spends for hand in hands):
            return None
        if any(m.effect.by_the_roll for hand in hands for m in hand[0].throw.modifiers):
            return None
        (ours,), (theirs,) = hands
        bout = sides.bout_between(table, pair)
        holder, ties = pair.index(bout.tempo), 0
        while True:
            first = ours.score(table.roll(ours.throw.pool, pair[0]), theirs, rules)
            second = theirs.score(table.roll(theirs.throw.pool, pair[1]), ours, rules)
            if first != second or ties + 1 == most:
                break
            holder, ties = tempo_after(holder, 0, rules), ties + 1
        fight = table.the(Fight)
        table.update(fight, rounds=fight.rounds + ties, whole_rounds=fight.whole_rounds + ties)
        bout = Bout(pair=pair, tempo=pair[holder], tallies=bout.tallies)
        return ties, self._settle(bout, (ours, theirs), (first, second), guards)

    def _use(self, pair: Pair, side: int, move: Move, guard: Guard, leading: bool) -> Guard:
        """Pay for a move, and give the guard that its maker has in this clash."""
        table, name, extras = self.table, pair[side], self.lineup.extras(pair[side])
        artist = self.lineup.artist(name)
        what = self.lineup.word_for(name, move) + (f" ({move.type})" if move.type else "")
        table.work(f"{name} {'has the tempo and uses' if leading else 'answers with'} {what}.")
        why = self._cost_changes(pair, side, move) if table.narrating else ""
        if move.invokes:
            guard = guard_of(self.lineup.profile(name).invoking([*extras.trait, move.invokes]))
        for text in (
            *(() if name in self._invoked else extras.trait),
            *filter(None, [move.invokes]),
        ):
            # What would count for nothing on the move that was picked is not spent.
            with suppress(Illegal):
                call_on(table, artist, [text], [move.throw])
        self._invoked.add(name)
        if move.charged:
            spend_charge(table, artist, move.name)
        if move.cost:
            pay(table, artist, move.cost, why)
        if move.bare and not (artist.fights_with or artist.attack):
            self.unskilled[name] = _why_bare(self.lineup, artist)
        self.spent += move.cost + len(move.spends)
        if table.narrating and (name, move) not in self._announced:
            self._announced.add((name, move))
            for each in move.throw.modifiers:
                self.bonuses.setdefault(name, {})[f"{each.effect.worth} ({each.label})"] = None
            if move.throw.modifiers or move.throw.house:
                move.throw.announce(table, artist.privy)
        return guard

    def _cost_changes(self, pair: Pair, side: int, move: Move) -> str:
        if move.bare:
            return ""
        profile = self.lineup.profile(pair[side], pair[1 - side])
        profile = profile.invoking([move.invokes] if move.invokes else [])
        changes = cost_changes(profile, move.name, self.lineup.extras(pair[side]))
        told = ", ".join(f"{each.effect.worth} from {each.label}" for each in changes)
        return told and f"{move.name} ({told})"

    def _score(self, name: str, net: int, move: Move, against: Move) -> int:
        table = self.table
        score = move.score(net, against, table.rules)
        if table.narrating:
            total = move.throw.reckon(table, net, to=self.lineup.artist(name).privy, who=name)
            if score != total:
                table.work(
                    f"{move.type.title()} beats {against.type}: {total} x {figure(ADVANTAGE)} = "
                    f"{score} for {name}.",
                    house=total % 2 and Rules.advantage_rounding,
                )
        return score

    def _settle(
        self, bout: Bout, moves: tuple[Move, Move], scores: tuple[int, int], guards: Sequence[Guard]
    ) -> Clashed:
        table, pair, lead = self.table, bout.pair, scores[0] - scores[1]
        names, side = (moves[0].name, moves[1].name), int(lead < 0)
        tempo = pair[tempo_after(pair.index(bout.tempo), lead, table.rules)]
        points, before = guards[1 - side].taken(abs(lead)), bout.tallies[side]
        threshold = self.lineup.form(pair[1 - side], pair[side]).threshold
        struck = blow(before, points, threshold, table.rules)
        if table.narrating:
            self._tell(bout, moves, scores, guards[1 - side], threshold)
        # They may be asked about a ward, and the board should show the blow meanwhile.
        sides.record(table, bout.won(tempo, side, before + points, tied=not lead))
        box = struck.box and not self._negates(pair[1 - side], moves[side].track, tempo)
        sides.record(table, after := bout.won(tempo, side, struck.tally, tied=not lead))
        fight = table.the(Fight)
        clashed = tuple(dict.fromkeys((*fight.clashed, *pair)))
        pills = {name: count for name, count in fight.pills_taken.items() if name not in pair}
        table.update(fight, rounds=fight.rounds + 1, clashed=clashed, pills_taken=pills)
        self.hits += bool(points)
        grave = before + points if struck.injury else 0
        if not box:
            if grave:  # A ward stops the box, and no more.
                self._injure(pair[1 - side], tempo, moves[side], grave)
                self.note(pair[1 - side], f"takes an injury from {tempo}", "injury")
            winner = tempo if lead else None
            return Clashed(names, scores, winner, after.tallies, tempo, injury=struck.injury)
        fell = self._wound(tempo, pair[1 - side], moves[side], grave)
        track, defeated = moves[side].track, pair[1 - side] if fell else None
        return Clashed(names, scores, tempo, after.tallies, tempo, track, struck.injury, defeated)

    def _profile(self, name: str) -> Profile:
        return self.lineup.profile(name).invoking(self.lineup.extras(name).trait)

    def _tell(
        self, bout: Bout, moves: Sequence[Move], scores: Sequence[int], guard: Guard, threshold: int
    ) -> None:
        table, side, margin = self.table, int(scores[0] < scores[1]), abs(scores[0] - scores[1])
        winner, loser = bout.pair[side], bout.pair[1 - side]
        ours, theirs = (self.lineup.word_for(bout.pair[s], moves[s]) for s in (side, 1 - side))
        if not margin:
            self.clashes.append((self.round, f"{winner} and {loser} tie at {scores[0]}"))
            told = f"{winner} and {loser} tie at {scores[0]}, {ours} against {theirs}."
            table.say(told, house=Rules.tie_passes_tempo)
            return
        self.clashes.append((self.round, f"{winner} wins {max(scores)} to {min(scores)}"))
        tempo = "keeps" if winner == bout.tempo else "takes"
        told = f"{winner} wins {max(scores)} to {min(scores)}, {ours} against {theirs}, and"
        told += f" {tempo} the tempo."
        known, before, points = (
            self.lineup.artist(loser).privy,
            bout.tallies[side],
            guard.taken(margin),
        )
        if points != margin:
            unit = "hardness" if margin <= guard.hardness else "damage"
            causes = [label for label, e in self._profile(loser).bearing() if e.unit == unit]
            how = (
                f"is not above hardness {guard.hardness}"
                if unit == "hardness"
                else f"deals {points}"
            )
            named = f" ({', '.join(causes)})" if causes else ""
            table.work(f"A margin of {margin} {how}{named}.", to=known)
        tally = f"Tally {moved(before, before + points, threshold if known else None)}."
        table.say(f"{told} {tally if points else 'The blow glances off.'}")

    def _negates(self, name: str, track: Track, winner: str) -> bool:
        """A person is asked at each box. Others are asked only at the one that would lose."""
        profile, tactic = self.lineup.profile(name), self.lineup.tactic(name)
        ready = [ward.name for ward in wards(profile, track)]
        if not ready and not standing_wards(profile, track):
            return False
        now, place = self.lineup.moment(name, winner), list(TRACKS).index(track)
        struck = now._replace(own=now.own.struck(place))
        last = profile.boxes_left(track) == 1 or tactic.yields(struck)
        ordered = (ward for ward in ready if any(o[:2] == ("negate", ward) for o in tactic.orders))
        ward = next((w for w in ordered if tactic.negates(w, now, last=last)), NOTHING)
        if (
            ward == NOTHING
            and name in self.lineup.spenders
            and NEGATE not in profile.artist.standing
        ):
            ward = next((w for w in ready if tactic.negates(w, now, last=last)), NOTHING)
        barred = ready and not any(tactic.negates(each, now, last=True) for each in ready)
        asked = ward == NOTHING and not barred and (last or tactic.style == "person")
        policy = None if asked else Policy("a ward is saved for the last box", lambda: ward)
        artist = self.table.get(Artist, profile.artist.name)
        if turned := negated(self.table, artist, track, 1, policy):
            self.note(name, f"negates a box from {winner}")
        return bool(turned)

    def _wound(self, winner: str, name: str, move: Move, grave: int) -> bool:
        """Fill a box, and say whether it was the last. `grave` is a tally that injures, or 0."""
        table, artist, fight = self.table, self.lineup.artist(name), self.table.the(Fight)
        taken = fight.boxes_taken | {name: fight.boxes_taken.get(name, 0) + 1}
        tracks = fight.tracks_struck | {name: (*fight.tracks_struck.get(name, ()), move.track)}
        table.update(fight, boxes_taken=taken, tracks_struck=tracks)
        table.say(
            f"That reaches the threshold: {name} takes a box of {move.track} stress.",
            house=[
                Rules.tally_carries,
                move.type in table.rules.mental_types and Rules.mental_types,
            ],
        )
        if grave:
            self._injure(name, winner, move, grave)
        fell = mark(table, artist, move.track, 1)
        told = f"takes a {move.track} box{' and an injury' if grave else ''} from {winner}"
        if not move.bare:
            told += f"'s {move.name}"
        if fell:
            told += ", and is beaten"
        self.note(name, told, "box", *(["injury"] if grave else []), *(["fall"] if fell else []))
        if fell:
            table.say(f"{name} is defeated, and {winner} may name a consequence.")
            sides.put_out(table, name, winner)
        return fell

    def _injure(self, name: str, winner: str, move: Move, tally: int) -> None:
        track, cause = move.track, winner if move.bare else move.name
        table, rules, artist = self.table, self.table.rules, self.lineup.artist(name)
        # A trait's name is mere text, which no alias could cover.
        known_as = (other := table.maybe(type(artist), cause)) and other.known_as
        stem = f"{_INJURIES[track]} from {known_as or cause}"
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        called = next(each for each in names if not holding(artist.traits, each))
        effects = (
            [Effect("dice", -rules.injury_dice, (rules.injury_on,))] if rules.injury_dice else []
        )
        injury = Trait(
            name=called, effects=tuple(effects), injury=track, dormant=rules.injury_waits
        )
        table.update(artist, traits=(*artist.traits, injury))
        table.say(
            f"A tally of {tally} also leaves an injury: {called}.",
            house=[Rules.injury_at, Rules.injury_dice, Rules.injury_on, Rules.injury_waits],
        )


def _why_bare(lineup: Lineup, artist: Artist) -> str:
    costs = [move.cost for move in lineup.form(artist.name, None).moves if not move.bare]
    if costs:
        return (
            "too little anam for a technique" if min(costs) > artist.held else "no technique used"
        )
    begun = [name for name, study in artist.techniques.items() if not study.phase]
    return f"{listed(begun)} still at phase 0" if begun else "no technique for a fight"
