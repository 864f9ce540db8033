"""Which tactic or loadout does best."""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb

from msgspec import Struct, structs

from dantian.chance.simulate import Workers, exact_or_simulated
from dantian.chance.spread import Odds, Outcome, Spread, Tally, outcome_of
from dantian.engine import ANYONE, Grid, Positive, action, entry_named
from dantian.engine.tape import Tape
from dantian.errors import Invalid
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.advice import keep_to_the_privy, scratch
from dantian.games.unending.combat.duel import Artists, duel, solve
from dantian.games.unending.combat.lineup import Lineup, Plan
from dantian.games.unending.combat.orders.given import owner_of, rivals_in
from dantian.games.unending.combat.orders.phrasebook import RivalTactics, TheirTactics
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.tactic import Style
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.names import fold, listed, same
from dantian.numbers import estimated, percent

_MOST_COMPARED = 24
_BEST_PLAY = "best play"
_MOST_TRIALS, _ROUNDS = 1_000, 5_000
"""What cannot be solved is played out for about so many rounds in all."""


class Entry(Struct, frozen=True):
    tactic: str
    loadout: str
    wins: float
    method: str
    error: float
    """How far `wins` may be from the truth."""


class Compared(Struct, frozen=True):
    ranking: tuple[Entry, ...]


@action(
    book="Combat",
    by=ANYONE,
    query=True,
    open=["against", "tactic", "loadout", "charms", "their_tactic", "second"],
)
def compare(
    table: Table,
    artists: Artists = (),
    *,
    against: Artists = (),
    tactic: RivalTactics = (),
    loadout: tuple[str, ...] = (),
    charms: Positive | None = None,
    their_tactic: TheirTactics = (),
    second: Style = "best",
) -> Compared:
    """Rank the first fighter's tactics or loadouts by the chance of winning, beside best play.

    Args:
        artists: The two fighters, or else all of the first side. With none, the running fight.
        against: A fighter of the second side.
        tactic: One way for the first fighter to fight, such as "Pole; take a pill at 5 anam".
            Readers' plans can be pasted whole.
        loadout: The charms that they would wear, with commas between; or "none".
        charms: Try every loadout of this many of their charms.
        their_tactic: Another fighter's orders throughout, such as "Pei: Needle; yield at 2 boxes".
        second: How the second side picks, where no tactic says.

    Example:
        "Lan Yue" "Gu Wen" --tactic "Reed" --tactic "Reed; take a pill at 5 anam" --tactic greedy
    """
    fight, _ = sides.staged(scratch(table), artists, against)
    hero = table.get(Artist, fight.first[0])
    keep_to_the_privy(table, fight)
    table.title(f"Compared: {sides.sides_text(fight)}")
    if named := [text for text in their_tactic if owner_of(table, fight, text)[0] == hero.name]:
        cause = f'Begin it with whose it is, as in "{fight.second[0]}: {named[0][:40]}".'
        raise Invalid(cause, field="their_tactic")
    loadouts = dict(_loadouts(hero, loadout, charms))
    rivals = {_BEST_PLAY: ""}
    for name, text in rivals_in(tactic):
        if name != _BEST_PLAY and rivals.setdefault(name, text) != text:
            raise Invalid(f'Two plans are called "{name}". Rename one.', field="tactic")
    trials = {
        (name, worn): _Trial(
            table,
            dressed,
            fight,
            Plan(second=second, tactic=(*filter(None, [text]), *their_tactic)),
        )
        for (name, text), (worn, dressed) in product(rivals.items(), loadouts.items())
    }
    if len(trials) > _MOST_COMPARED:
        raise Invalid(f"That makes {len(trials)} to compare, and the most is {_MOST_COMPARED}.")
    readings = {text: trial.read() for (text, _), trial in trials.items()}
    workers = Workers(steps=table.world.steps)
    found = {key: trials[key].odds(workers) for key in workers.in_turn(trials)}
    winners = listed(fight.first)
    ranking = sorted(
        (
            Entry(*key, odds["winner"].probability(winners), odds.method, _margin(odds, winners))
            for key, odds in found.items()
        ),
        key=lambda entry: -entry.wins,
    )
    verdict, to_come = _verdict(ranking, fight, dressed=len(loadouts) > 1), len(trials) - len(found)
    table.say(f"{verdict} {to_come} more to come." if to_come else verdict)
    _show(table, ranking, loadouts=len(loadouts) > 1)
    for text, read in readings.items():
        if own := read.get(hero.name):
            unnamed = structs.replace(own, remarks=tuple(r for r in own.remarks if r != text))
            if unnamed.account != text:
                table.say(f'"{text}" is read as: {unnamed.account}.')
    for name, understood in next(iter(readings.values())).items():
        table.say(f"{name}'s orders: {understood.account}.")
    if start := next(iter(found.values())).start:
        table.say(f"This is not a fresh start: {start}.")
    table.say(
        "Pills that no order names are taken as they are needed. A foe at best play knows the "
        "tactic that they face."
    )
    if fight.fighters[2:]:
        table.say("In a group it is team play, which is good, though a tactic can beat it.")
    if close := _too_close(ranking, dressed=len(loadouts) > 1):
        table.say(f"{close} are too close to call.")
    return Compared(tuple(ranking))


def _verdict(ranking: list[Entry], fight: Fight, *, dressed: bool) -> str:
    """The best of those that were asked about, beside best play or the worst loadout."""

    def told(entry: Entry) -> str:
        how = entry.tactic if entry.tactic == _BEST_PLAY else f'"{entry.tactic}"'
        worn = f" and {entry.loadout}" if dressed else ""
        return f"{_chance(entry, 0)} with {how}{worn}"

    if dressed:
        shown = [ranking[0], *ranking[1:][-1:]]
    else:
        shown = [each for each in ranking if each.tactic != _BEST_PLAY][:1]
        shown += [each for each in ranking if each.tactic == _BEST_PLAY]
    if not dressed and ranking[2:]:
        best = f'"{shown[0].tactic}" does best of the {len(ranking) - 1}'
        winners = f"the chance of winning for {listed(fight.first)} is {_chance(shown[0], 0)}"
        return f"{best}: {winners}, against {told(shown[1])}."
    chances = ", against ".join(map(told, shown))
    return f"The chance of winning for {listed(fight.first)} is {chances}."


def _too_close(ranking: list[Entry], *, dressed: bool) -> str:
    """Among tactics, best play is the yardstick and not one of the choices."""
    first, *others = [each for each in ranking if dressed or each.tactic != _BEST_PLAY] or ranking
    level = [e for e in others if first.error and first.wins - e.wins < first.error + e.error]
    if not level:
        return ""
    names = listed(f'"{each.tactic}"' for each in (first, *level))
    return f"The first {len(level) + 1}" if dressed else names


def _chance(entry: Entry, places: int) -> str:
    return (estimated if entry.error else percent)(entry.wins, places)


def _margin(odds: Odds, winners: str) -> float:
    if not odds.trials:
        return odds.error
    wins = odds["winner"].probability(winners)
    return float(max(abs(end - wins) for end in odds["winner"].interval(winners)))


def _show(table: Table, ranking: list[Entry], *, loadouts: bool) -> None:
    rows = (
        (
            entry.tactic,
            *([entry.loadout] if loadouts else []),
            _chance(entry, 0 if entry.error else 2),
            entry.method + (f", within {entry.error * 100:.1f} points" if entry.error else ""),
        )
        for entry in ranking
    )
    table.show(Grid(("Tactic", *(["Loadout"] if loadouts else []), "Wins", "Method"), tuple(rows)))


def _loadouts(
    hero: Artist, texts: tuple[str, ...], size: int | None
) -> Iterator[tuple[str, Artist]]:
    """Each loadout by name, and the artist in it. The first is what they wear now."""
    owned = {charm.name: charm for charm in hero.charms if not charm.listing}
    if size and (size > len(owned) or comb(len(owned), size) > _MOST_COMPARED):
        cause = f"{hero.name}'s {len(owned)} charms make {comb(len(owned), size)} such loadouts."
        raise Invalid(f"{cause} From 1 to {_MOST_COMPARED} can be compared.", field="charms")
    sets = [*combinations(owned, size)] if size else [tuple(charm.name for charm in hero.worn)]
    for text in texts:
        parts = [] if fold(text) == "none" else [text] if same(text, owned) else text.split(",")
        named = {entry_named(owned.values(), part.strip(), "charm").name for part in parts}
        sets.append(tuple(name for name in owned if name in named))
    return ((", ".join(names) or "no charms", hero.wearing(names)) for names in sets)


class _Trial(Struct, frozen=True):
    """The fight with one tactic and one loadout."""

    table: Table
    hero: Artist
    fight: Fight
    plan: Plan

    def _set(self, tape: Tape | None = None) -> tuple[Table, Artists, Artists]:
        (table := scratch(self.table, tape)).save(self.hero)
        first, second = (
            sides.artists_named(table, s) for s in (self.fight.first, self.fight.second)
        )
        return table, tuple(first), tuple(second)

    def read(self) -> dict[str, Understood]:
        return Lineup.of(self._set()[0], self.fight, self.plan).read

    def __call__(self, tape: Tape) -> Outcome:
        table, first, second = self._set(tape)
        return outcome_of(duel(table, first, against=second, plan=self.plan))

    def _solved(self) -> Odds:
        table, first, second = self._set()
        solved = solve(table, artists=first, against=second, plan=self.plan)
        assert solved
        winner = {"winner": Spread(solved.odds["winner"], solved.trials)}
        return Odds(winner, trials=solved.trials, error=solved.error, start=solved.start)

    def odds(self, workers: Workers) -> Odds:
        found = exact_or_simulated(self._solved, self, None, 0, workers, needs=_needs, rough=self)
        return found if isinstance(found, Odds) else found.odds(tuple)


def _needs(tally: Tally[Outcome]) -> int:
    return int(min(_ROUNDS / tally.odds(tuple)["rounds"].mean, _MOST_TRIALS))
