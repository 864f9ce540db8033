"""One clash, from the picks to the stress."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from msgspec import Struct

from dantian.games.unending.anam import payment, spend
from dantian.games.unending.combat.exchange import ADVANTAGE, Fighter, Move, blow, tempo_after
from dantian.games.unending.combat.position import Corner, Position
from dantian.games.unending.combat.sides import Pair, bout_between, put_out
from dantian.games.unending.effects import COMBAT, Effect
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Bout, Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.stress import mark
from dantian.games.unending.terms import TRACKS, UNASPECTED, Track, by_aspect, moved
from dantian.names import same
from dantian.numbers import figure

if TYPE_CHECKING:
    from dantian.games.unending.combat.solver import Solution

_INJURIES = {"physical": "Wound", "mental": "Trauma", "social": "Disgrace"}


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


@dataclass
class Choice:
    """A fighter's turn to pick. `against` is the tempo holder's move, when this is the answer."""

    ring: Ring
    bout: Bout
    side: int
    options: list[Move]
    against: Move | None


Tactic = Callable[[Choice], Move]


class Ring:
    """The fight as one action plays it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.fighters: dict[str, Fighter] = {}
        self.solved: Solution | None = None
        self.unsolved = ""
        """Why there is no solution, once someone has asked for best play."""
        self.spent = 0
        self.hits = 0
        self.lead_in = ""
        """Words that open the next clash in the report, such as its round."""
        self._announced: set[tuple[str, Move]] = set()

    def artist(self, name: str) -> Artist:
        return self.table.get(Artist, name)

    def fighter(self, name: str) -> Fighter:
        if name not in self.fighters:
            self.fighters[name] = Fighter.of(Profile(self.table, self.artist(name)))
        return self.fighters[name]

    def position(self, bout: Bout) -> Position:
        first, second = (self._corner(bout.pair[s], bout.tallies[1 - s]) for s in (0, 1))
        return Position((first, second), bout.pair.index(bout.tempo), self.table.rules)

    def _corner(self, name: str, tally: int) -> Corner:
        artist, fighter = self.artist(name), self.fighter(name)
        left = (n - artist.stress.filled(t) for t, n in zip(TRACKS, fighter.boxes, strict=True))
        return Corner(fighter, artist.held, tuple(left), tally)

    def clash(
        self, pair: Pair, tactics: Sequence[Tactic], fighters: Sequence[Fighter] | None = None
    ) -> Clashed:
        """`fighters` stand in for the pair where this clash has modifiers of its own."""
        table, rules = self.table, self.table.rules
        fighters = fighters or [self.fighter(name) for name in pair]
        bout = bout_between(table, pair)
        holder = pair.index(bout.tempo)
        moves: dict[int, Move] = {}
        nets: dict[int, int] = {}
        for side in (holder, 1 - holder):
            options = fighters[side].options(self.artist(pair[side]).held, rules)
            moves[side] = tactics[side](Choice(self, bout, side, options, moves.get(holder)))
            if rules.answer_sees_roll:
                self._use(pair[side], moves[side], leading=side == holder)
                nets[side] = table.roll(moves[side].throw.pool, pair[side])
        if not rules.answer_sees_roll:
            for side, move in moves.items():
                self._use(pair[side], move, leading=side == holder)
            nets = {side: table.roll(moves[side].throw.pool, pair[side]) for side in (0, 1)}
        first, second = (self._score(pair[s], nets[s], moves[s], moves[1 - s]) for s in (0, 1))
        return self._settle(bout, (moves[0], moves[1]), (first, second))

    def forced(self, pair: Pair) -> tuple[Move, Move] | None:
        """The pair's moves, if neither has a choice or spends anything."""
        first, second = (
            self.fighter(name).options(self.artist(name).held, self.table.rules) for name in pair
        )
        if first[1:] or second[1:] or first[0].cost or second[0].cost:
            return None
        return first[0], second[0]

    def grind(self, pair: Pair, moves: tuple[Move, Move], most: int) -> tuple[int, Clashed]:
        """Repeat forced moves for up to `most` rounds, until one is won; give the ties and that.

        This is for trials, which no one reads. Bare hands tie five rounds in six.
        """
        roll, rules, (ours, theirs) = self.table.roll, self.table.rules, moves
        bout = bout_between(self.table, pair)
        holder, ties = pair.index(bout.tempo), 0
        while True:
            first = ours.score(roll(ours.throw.pool, pair[0]), theirs, rules)
            second = theirs.score(roll(theirs.throw.pool, pair[1]), ours, rules)
            if first != second or ties + 1 == most:
                break
            holder, ties = tempo_after(holder, 0, rules), ties + 1
        bout = Bout(pair=pair, tempo=pair[holder], tallies=bout.tallies)
        self._record(bout, ties)
        return ties, self._settle(bout, moves, (first, second))

    def _use(self, name: str, move: Move, *, leading: bool) -> None:
        table, artist, paid, house = self.table, self.artist(name), "", ""
        if move.cost:
            taken = payment(artist, move.cost, table.rules)
            paid = spend(table, artist, taken)
            if len(artist.anam) > 1 and set(taken) != {UNASPECTED}:
                paid, house = f"{paid} Paid in {by_aspect(taken)}.", "spend_first"
            self.spent += move.cost
        if not table.narrating:
            return
        what = f"{move.name} ({move.type})" if move.type else artist.fights_with or "bare hands"
        told = f"{name} answers with {what}."
        if leading:
            told = f"{self.lead_in}{name} has the tempo and uses {what}."
        if artist.privy:
            table.say(f"{told} {paid}".strip(), house=house)
        else:
            table.say(told)
            if paid:
                table.say(f"{name}: {paid}", to=artist.privy, house=house)
        if (move.throw.modifiers or move.throw.house) and (name, move) not in self._announced:
            self._announced.add((name, move))
            move.throw.announce(table, artist.privy)

    def _score(self, name: str, net: int, move: Move, against: Move) -> int:
        table = self.table
        score = move.score(net, against, table.rules)
        if table.narrating:
            total = move.throw.reckon(table, net, to=self.artist(name).privy, who=name)
            if score != total:
                table.say(
                    f"{move.type.title()} beats {against.type}: {total} x {figure(ADVANTAGE)} = "
                    f"{score} for {name}.",
                    house="advantage_rounding" * (total % 2),
                )
        return score

    def _settle(self, bout: Bout, moves: tuple[Move, Move], scores: tuple[int, int]) -> Clashed:
        table, pair, lead = self.table, bout.pair, scores[0] - scores[1]
        names = moves[0].name, moves[1].name
        tempo = pair[tempo_after(pair.index(bout.tempo), lead, table.rules)]
        if not lead:
            table.say(f"A tie at {scores[0]}.", house="tie_passes_tempo")
            self._record(Bout(pair=pair, tempo=tempo, tallies=bout.tallies))
            return Clashed(names, scores, None, bout.tallies, tempo)
        side, margin = int(lead < 0), abs(lead)
        loser, before = self.fighter(pair[1 - side]), bout.tallies[side]
        struck = blow(before, margin, loser, table.rules)
        tallies = (bout.tallies[0], struck.tally) if side else (struck.tally, bout.tallies[1])
        self._record(Bout(pair=pair, tempo=tempo, tallies=tallies))
        self.hits += loser.feels(margin)
        if table.narrating:
            self._tell(bout, side, scores, loser)
        if not struck.box:
            return Clashed(names, scores, tempo, tallies, tempo)
        fell = self._wound(tempo, loser, moves[side], before + margin if struck.injury else 0)
        track, defeated = moves[side].track, loser.name if fell else None
        return Clashed(names, scores, tempo, tallies, tempo, track, struck.injury, defeated)

    def _record(self, bout: Bout, rounds: int = 1) -> None:
        fight = self.table.the(Fight)
        others = [old for old in fight.bouts if old.pair not in (bout.pair, bout.pair[::-1])]
        self.table.update(fight, rounds=fight.rounds + rounds, bouts=(*others, bout))

    def _tell(self, bout: Bout, side: int, scores: tuple[int, int], loser: Fighter) -> None:
        winner, margin = bout.pair[side], abs(scores[0] - scores[1])
        tempo = "keeps" if winner == bout.tempo else "takes"
        told = f"{winner} wins {max(scores)} to {min(scores)} and {tempo} the tempo."
        known = self.artist(loser.name).privy
        if loser.feels(margin):
            before = bout.tallies[side]
            tally = moved(before, before + margin, loser.threshold if known else None)
            self.table.say(f"{told} Tally {tally}.")
        else:
            self.table.say(f"{told} The blow glances off.")
            self.table.say(
                f"A margin of {margin} is not above hardness {loser.hardness}.", to=known
            )

    def _wound(self, winner: str, loser: Fighter, move: Move, grave: int) -> bool:
        """Fill a box, and say whether it was the last. `grave` is a tally that injures, or 0."""
        table, artist, fight = self.table, self.artist(loser.name), self.table.the(Fight)
        taken = fight.boxes_taken.get(loser.name, 0) + 1
        table.update(fight, boxes_taken=fight.boxes_taken | {loser.name: taken})
        table.say(
            f"That reaches the threshold: {loser.name} takes a box of {move.track} stress.",
            house=["tally_carries", "mental_types" * (move.type in table.rules.mental_types)],
        )
        if grave:
            self._injure(artist, move, move.name if move.type else winner, grave)
        if fell := mark(table, artist, move.track, 1):
            table.say(f"{loser.name} is defeated, and {winner} may name a consequence.")
            put_out(table, loser.name, winner)
        return fell

    def _injure(self, artist: Artist, move: Move, cause: str, tally: int) -> None:
        rules, stem = self.table.rules, f"{_INJURIES[move.track]} from {cause}"
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        name = next(n for n in names if not same(n, (trait.name for trait in artist.traits)))
        effects = (Effect("dice", -rules.injury_dice, (COMBAT,)),) if rules.injury_dice else ()
        injury = Trait(name=name, effects=effects, injury=move.track, dormant=rules.injury_waits)
        self.table.update(artist, traits=(*artist.traits, injury))
        self.table.say(
            f"A tally of {tally} also leaves an injury: {name}.",
            house=["injury_at", "injury_dice", "injury_waits"],
        )
        del self.fighters[artist.name]
