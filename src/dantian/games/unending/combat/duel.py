"""A fight played to its end, and its exact odds."""

from msgspec import Struct, structs

from dantian.dice import TooWide
from dantian.engine import Positive, Solved, Step, action
from dantian.errors import Illegal
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.clashes import pair_off, play_round, styles
from dantian.games.unending.combat.position import MOST_ROUNDS, ONLY_TWO, winning_chances
from dantian.games.unending.combat.ring import Clashed, Ring, Tactic
from dantian.games.unending.combat.tactics import BEST, Style, admit_greed
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed
from dantian.numbers import counted

Artists = tuple[Artist, ...]


class Duelled(Struct, frozen=True):
    winner: str | None
    """The side that won, or None if it is undecided."""
    rounds: int


def staged(table: Table, artists: Artists, against: Artists) -> tuple[Fight, Fight | None]:
    """The fight to play, with its sides as they were named, and any other that must wait."""
    if not artists and not against:
        return sides.running(table), None
    first, second = sides.two_sides(artists, against)
    sides.carry_on(table)
    old = table.the(Fight)
    named = [tuple(artist.name for artist in side) for side in (first, second)]
    if {frozenset(side) for side in named} == {frozenset(old.first), frozenset(old.second)}:
        return structs.replace(sides.running(table), first=named[0], second=named[1]), None
    if busy := [artist.name for artist in (*first, *second) if artist.name in old.fighters]:
        raise Illegal(
            f"{busy[0]} is in another fight: {sides.sides_text(old)}. Name no one to go on with "
            "that one, or end it with `stop`."
        )
    table.save(Fight(beaten_by=old.beaten_by))
    return sides.enter(table, first, second), old if old.running else None


@action()
def duel(
    table: Table,
    artists: Artists = (),
    *,
    against: Artists = (),
    first: Style = "best",
    second: Style = "best",
    rounds: Positive | None = None,
) -> Duelled:
    """Play a fight to its end. With --odds, give the exact chances when both play their best.

    Best play makes the most of the chance of winning, and greedy play of this round's successes.
    A person is asked each time that there is a choice.

    Args:
        artists: The two fighters; or, with --against, the first side. With none, the running fight.
        against: A fighter of the second side.
        first: How the first side picks its techniques.
        second: The same for the second side.
        rounds: Stop after this many rounds, and leave the fight running.

    Example:
        "Lan Yue" "Gu Wen"
        "Lan Yue" "Bo Shan" --against "Mire Boar" --first greedy
    """
    fight, waiting = staged(table, artists, against)
    if waiting and rounds:
        raise Illegal("Another fight is running, so this one must be played to its end.")
    table.title(sides.sides_text(fight))
    cap = min(rounds or MOST_ROUNDS, MOST_ROUNDS)
    match = _Match(Ring(table), fight, styles(fight, first, second), cap)
    table.loop(match.step, cap=cap)
    admit_greed(match.ring)
    if match.stalled:
        table.say("The fight is going nowhere.", house="stalemate")
    elif not match.last_down:
        table.say(f"Undecided after {counted(match.rounds, 'round')}.")
    if match.stalled or not (match.last_down or rounds):
        sides.end(table, ())
    if waiting:
        table.save(structs.replace(waiting, beaten_by=table.the(Fight).beaten_by))
    return Duelled(listed(fight.foes(match.last_down)) if match.last_down else None, match.rounds)


class _Match:
    def __init__(self, ring: Ring, named: Fight, tactics: dict[str, Tactic], cap: int) -> None:
        self.ring, self.tactics, self.cap = ring, tactics, cap
        self.standing = named
        """The sides in the order that the duel named them, which is the order of the dice."""
        self.rounds = self.idle = 0
        self.last_down: str | None = None
        """Whose fall ended the fight."""

    @property
    def stalled(self) -> bool:
        return self.idle >= self.ring.table.rules.stalemate

    def step(self) -> Step:
        """A round is quiet if it spends no anam and fills no box, and idle if it hurts no one."""
        ring, spent, hits = self.ring, self.ring.spent, self.ring.hits
        played, results = self._play()
        self.rounds += played
        self.idle = self.idle + played if (spent, hits) == (ring.spent, ring.hits) else 0
        for fallen in filter(None, (each.defeated for each in results)):
            self.standing = self.standing.without(fallen)
        if not self.standing.running:
            self.last_down = results[-1].defeated
        if self.last_down or self.stalled or self.rounds == self.cap:
            return Step.DONE
        quiet = spent == ring.spent and not any(each.stress for each in results)
        return Step.QUIET if quiet else Step.NOTABLE

    def _play(self) -> tuple[int, list[Clashed]]:
        """One round; or in a trial of two who have no choices left, a run of ties and its end."""
        ring, table = self.ring, self.ring.table
        orders = pair_off(self.standing, self.tactics)
        if not table.narrating and len(orders) == 1 and (moves := ring.forced(orders[0][0])):
            most = min(self.cap - self.rounds, table.rules.stalemate - self.idle)
            ties, clashed = ring.grind(orders[0][0], moves, most)
            return ties + 1, [clashed]
        before = table.the(Fight).rounds if len(self.tactics) == 2 else self.rounds
        return 1, play_round(ring, orders, f"Round {before + 1}. ")


@duel.solver
def _solve(
    table: Table,
    artists: Artists = (),
    *,
    against: Artists = (),
    first: Style = "best",
    second: Style = "best",
    rounds: int | None = None,
) -> Solved:
    fight, _ = staged(table, artists, against)
    if len(fight.fighters) > 2:
        raise TooWide(ONLY_TWO)
    if (first, second, rounds) != ("best", "best", None):
        raise TooWide("only best play on both sides, to the end, is solved")
    bout = sides.bout_between(table, (fight.first[0], fight.second[0]))
    return Solved({"winner": winning_chances(Ring(table).position(bout))}, BEST)
