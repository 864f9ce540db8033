"""A fight played to its end, and its odds."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from dantian.dice import TooWide
from dantian.engine import GM, Block, Positive, Solved, Step, action
from dantian.engine.blocks import Folded, Roll
from dantian.engine.sheets import Scene
from dantian.errors import Illegal
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.fighter import MOST_ROUNDS
from dantian.games.unending.combat.guide import BEST, TEAM_PLAY, Guide
from dantian.games.unending.combat.lineup import BEST_PLAY, Lineup, Plan
from dantian.games.unending.combat.moment import Moment, others_in
from dantian.games.unending.combat.orders.phrasebook import Stops
from dantian.games.unending.combat.orders.stops import Stop, read_stop
from dantian.games.unending.combat.picking import GREEDY
from dantian.games.unending.combat.ring import Ring
from dantian.games.unending.combat.rounds import (
    admit_gaps,
    play_round,
    tell_bonuses,
    tell_pills_kept,
    tell_rounds,
    tell_turning_points,
    tell_unskilled,
    yield_if_due,
)
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed
from dantian.numbers import counted

if TYPE_CHECKING:
    from dantian.games.unending.combat.odds.melee import Ends

Artists = tuple[Artist, ...]

_DRY = "with neither side getting anywhere"


class Duelled(Struct, frozen=True):
    winner: str | None
    """The side that won, or None if it is undecided."""
    rounds: int


class Brawled(Duelled, frozen=True):
    """A fight of more than two also tells who was beaten or yielded, and who was injured."""

    fell: dict[str, bool]
    injured: dict[str, bool]


@action(book="Combat", holds=Fight)
def duel(
    table: Table,
    artists: Artists = (),
    *,
    against: Artists = (),
    plan: Plan = BEST_PLAY,
    rounds: Positive | None = None,
    until: Stops = (),
) -> Duelled:
    """Play a fight to its end. Its odds give each side's chance of winning.

    Best play makes the most of the chance of winning, and greedy play of this round's successes.
    A person is asked each time that there is a choice.

    Args:
        artists: The two fighters, or else all of the first side. With none, the running fight.
        against: A fighter of the second side.
        rounds: Stop after this many rounds, and leave the fight running.
        until: Stop after the round of the first "box", "injury" or "fall", or when it comes to
            something like "Shen at 2 boxes" or "Shen anam below 10".

    Example:
        "Lan Yue" "Gu Wen"
        "Lan Yue" "Gu Wen" --tactic "Lan Yue: Reed; take a pill at 5 anam" --until box
        "Lan Yue" "Bo Shan" --against "Mire Boar" --first greedy
    """
    fight, waiting = sides.staged(table, artists, against)
    if waiting and (rounds or until):
        raise Illegal("Another fight is running, so this one must be played to its end.")
    ring = Ring(Lineup.to_play(table, fight, plan), fight, briefly=False)
    stops = [read_stop(table, fight, text) for text in until]
    table.title(sides.sides_text(fight))
    ring.lineup.read_back()
    for stop in stops:
        table.book(f"It is to stop {stop}.", to=GM)
        table.assume(f"a stop {stop}")
    match = _Match(ring, fight, min(rounds or MOST_ROUNDS, MOST_ROUNDS), stops)
    # Odds are for a fight to its end, and so is one that another fight waits for.
    match.may_pause = table.narrating and not (rounds or waiting)
    with table.working():
        table.loop(match.step, cap=match.cap)
        admit_gaps(ring)
        if match.stalled or (table.the(Fight).running and not (rounds or match.stopped)):
            sides.end(table, ())
    closing = match.take_closing()
    tell_bonuses(ring)
    tell_rounds(ring)
    tell_turning_points(ring)
    match.tell_outcome()
    table.blocks += closing
    tell_unskilled(ring)
    tell_pills_kept(ring)
    if waiting:
        table.save(waiting.after(table.the(Fight)))
    return match.result()


class _Match:
    def __init__(self, ring: Ring, named: Fight, cap: int, stops: Sequence[Stop]) -> None:
        self.ring, self.table, self.cap, self.stops = ring, ring.table, cap, stops
        self.named = named
        """The sides in the order that the duel named them, which is the order of the dice."""
        self.rounds = self.idle = self.dry = 0
        self.may_pause = False
        self.stopped = ""
        self._preamble = len(self.table.blocks)
        self._quiet = self._hurries = False
        watched = {each for tactic in ring.lineup.tactics.values() for each in tactic.watches}
        self._heeds_ties = not watched.isdisjoint(("the round", "the tempo", "the last round"))

    @property
    def stalled(self) -> bool:
        return self.idle >= self.table.rules.stalemate

    def _begin(self) -> None:
        guide, lineup = self.ring.guide, self.ring.lineup
        if any(tactic.style in ("best", "person") for tactic in lineup.tactics.values()):
            guide.fix()
        if not self.table.narrating:
            for assumed in filter(
                None, (*guide.used, guide.unused, guide.spent and f"that {guide.spent}")
            ):
                self.table.assume(assumed)

    def _timeless(self, name: str) -> bool:
        """Whether a round in which they spend nothing and take nothing leaves them as they were."""
        artist, scene = self.ring.lineup.artist(name), self.table.the(Scene)
        lasts = [each.lasts for each in (*scene.conditions, *artist.ongoing)]
        lasts += [str(effect.lasts) for _, effect in self.ring.lineup.profile(name).every_effect()]
        return not (
            any("round" in span for span in lasts)
            or any(study.sustained for study in artist.techniques.values())
            or any(counter.refills == "round" for counter in artist.counters.values())
        )

    def step(self) -> Step:
        """A round that costs nothing is quiet if it fills no box, and idle if it hurts no one."""
        ring = self.ring
        if not self.rounds:
            self._begin()
        spent, hits, events = ring.spent, ring.hits, len(ring.events)
        played = self._play()
        self._quiet = (spent, events) == (ring.spent, len(ring.events))
        self.rounds += played
        self.idle = self.idle + played if (spent, hits) == (ring.spent, ring.hits) else 0
        if not self.table.the(Fight).running or self.stalled:
            return Step.DONE
        self.stopped = next((stop.reason for stop in self.stops if self._due(stop)), "")
        self.dry = self.dry + played if self._quiet else 0
        if self.may_pause and not self.stopped and self.dry == self.table.rules.dry_rounds > 0:
            self.stopped = _DRY
        if self.stopped or self.rounds == self.cap:
            return Step.DONE
        return Step.QUIET if self._quiet else Step.NOTABLE

    def _due(self, stop: Stop) -> bool:
        """Whoever a stop watches cannot come to it once they are out, so that stops it too."""
        if stop.when is None:
            return any(stop.event in event.kinds for event in self.ring.events)
        names, standing = others_in(stop.when), self.ring.lineup.standing
        if not set(names) <= set(self.table.the(Fight).fighters):
            return True
        return Moment(others={name: standing(name) for name in names}).meets(stop.when)

    def _play(self) -> int:
        """One round; or in a trial of two who have no choices left, a run of ties and its end."""
        most = min(self.cap - self.rounds, self.table.rules.stalemate - self.idle)
        pair = self.named.first[0], self.named.second[0]
        # After a quiet round no pill, yield or stop is due, and a tie makes none so.
        eligible = self._quiet and self.ring.guide.is_duel and not self.table.narrating
        eligible = eligible and not self._heeds_ties
        self._hurries = eligible and (self._hurries or all(map(self._timeless, pair)))
        if self._hurries and (ground := self.ring.grind(pair, most)):
            yield_if_due(self.ring, ground[1], pair)
            sides.end_round(self.table)
            return ground[0] + 1
        play_round(self.ring, self.named)
        return 1

    def _fell(self, name: str) -> bool:
        fell = any(event.name == name and "fall" in event.kinds for event in self.ring.events)
        return fell or name in self.table.the(Fight).beaten_by.keys() - self.named.beaten_by.keys()

    @property
    def winners(self) -> tuple[str, ...]:
        first, second = self.named.first, self.named.second
        beaten = (side for side in (first, second) if all(map(self._fell, side)))
        return next((self.named.foes(side[0]) for side in beaten), ())

    def take_closing(self) -> list[Block]:
        """Take out of the report what the fight's end announced, such as a fog that lifts."""
        blocks, closing = self.table.blocks, list[Block]()
        while len(blocks) > self._preamble and not isinstance(blocks[-1], Roll | Folded):
            closing.insert(0, blocks.pop())
        blocks += [block for block in closing if block.role != "outcome"]
        return [block for block in closing if block.role == "outcome"]

    def tell_outcome(self) -> None:
        after = f"after {counted(self.rounds, 'round')}"
        if self.named.rounds:  # It began earlier, and its turning points are numbered from then.
            after = f"after round {self.named.round + self.rounds - 1}"
        if winners := self.winners:
            self.table.say(f"{sides.verdict(winners)} {after}.")
        elif self.stalled:
            self.table.say(f"The fight is going nowhere {after}.", house=Rules.stalemate)
        elif self.stopped == _DRY:
            self.table.say(f"The fight pauses {_DRY}, {after}.", house=Rules.dry_rounds)
            ways = "Stop it, have someone yield, or give a number of rounds to play on."
            self.table.say(ways, to=GM)
        elif self.stopped:
            self.table.say(f"The fight pauses {self.stopped}, {after}.")
        else:
            self.table.say(f"Undecided {after}.")

    def result(self) -> Duelled:
        winner, names = listed(self.winners) if self.winners else None, self.named.fighters
        if self.ring.guide.is_duel:
            return Duelled(winner, self.rounds)
        injured = {event.name for event in self.ring.events if "injury" in event.kinds}
        return Brawled(
            winner,
            self.rounds,
            {name: self._fell(name) for name in names},
            {name: name in injured for name in names},
        )


def _foreseen(
    table: Table,
    artists: Artists = (),
    *,
    against: Artists = (),
    plan: Plan = BEST_PLAY,
    rounds: int | None = None,
    until: Stops = (),
) -> tuple[Guide, Solved]:
    """The fight's guide, and odds that so far say only what they assume; or `TooWide`."""
    fight, _ = sides.staged(table, artists, against)
    guide = Guide(Lineup.of(table, fight, plan), fight)
    styles = {tactic.style for tactic in guide.lineup.tactics.values()}
    if rounds or until:
        raise TooWide("only a fight to its end is solved")
    if styles - {"best", "greedy"}:
        raise TooWide("only best play, greedy play and tactics are solved")
    if gaps := guide.gaps:
        raise TooWide(listed(gaps))
    assumed = [BEST if guide.is_duel else TEAM_PLAY] if "best" in styles else []
    assumed += ([GREEDY] if "greedy" in styles else []) + guide.lineup.orders
    assumed += filter(None, (*guide.used, guide.unused, guide.precedence))
    favours = guide.lineup.favours
    notes = filter(None, [f"This is with {listed(favours)}." if favours else "", guide.line_up])
    return guide, Solved({}, "\n".join(assumed), start=guide.spent, notes=tuple(notes))


@duel.solver
def solve(table: Table, **arguments: Any) -> Solved:
    from dantian.games.unending.combat.odds.melee import usual_ends
    from dantian.games.unending.combat.odds.outlook import outlook

    guide, solved = _foreseen(table, **arguments)
    if not guide.is_duel:
        solved = structs.replace(solved, why="more than two are fighting")
        return _with_ends(solved, guide.fight, usual_ends(guide.field))
    seen, (first, second) = outlook(guide.start), guide.fight.fighters
    odds = {"winner": {first: seen.chance, second: 1 - seen.chance}}
    return structs.replace(solved, odds=odds, error=seen.error)


@duel.simulator
def _simulate(table: Table, trials: int, seed: int | None, **arguments: Any) -> Solved | None:
    """A group's trials are run all at once, where they can be."""
    from dantian.games.unending.combat.odds.melee import ends_of

    with suppress(TooWide):
        guide, solved = _foreseen(table, **arguments)
        if not guide.is_duel:
            return _with_ends(
                solved, guide.fight, ends_of(guide.field, trials, seed, hurried=table.hurried)
            )
    return None


def _with_ends(solved: Solved, named: Fight, ends: "Ends") -> Solved:
    winners = listed(named.first), listed(named.second), None
    odds: dict[str, dict[Any, float]] = {"winner": dict(zip(winners, ends.winners, strict=True))}
    odds["rounds"] = ends.rounds
    for field, chances in (("fell", ends.fell), ("injured", ends.injured)):
        each = zip(named.fighters, chances, strict=True)
        odds |= {f"{field}.{name}": {True: chance, False: 1 - chance} for name, chance in each}
    return structs.replace(solved, odds=odds, trials=ends.trials)
