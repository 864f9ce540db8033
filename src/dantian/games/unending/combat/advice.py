"""Which technique to pick and how to answer each; and which tactic or loadout does best."""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb

from msgspec import Struct, structs

from dantian.chance.odds_text import method_of
from dantian.chance.simulate import HERE, simulate
from dantian.chance.spread import Odds, Outcome, Spread, outcome_of
from dantian.dice import TooWide
from dantian.engine import ANYONE, Grid, Positive, action, entry_named
from dantian.engine.tape import Tape
from dantian.errors import Invalid
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.duel import Artists, duel, solve
from dantian.games.unending.combat.guide import Guide
from dantian.games.unending.combat.lineup import Lineup, Plan
from dantian.games.unending.combat.orders.given import owner_of
from dantian.games.unending.combat.orders.phrasebook import RivalTactics, TheirTactics
from dantian.games.unending.combat.orders.understood import Understood
from dantian.games.unending.combat.tactic import Style
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.names import fold, listed, same
from dantian.numbers import percent

_MOST_COMPARED = 24
_PILOT, _MOST_TRIALS, _ROUNDS = 10, 1_000, 5_000
"""What cannot be solved is played out for about so many rounds in all."""


class Advice(Struct, frozen=True):
    """Both rankings run from the best, and give chances of winning."""

    method: str
    tempo: str
    best: str
    picks: dict[str, float]
    answers: dict[str, dict[str, float]]
    error: float = 0.0


@action(book="Combat", by=ANYONE, query=True)
def advise(table: Table, artists: Artists = ()) -> Advice:
    """Rank the tempo holder's techniques by the chance of winning, and the answers to each.

    Args:
        artists: Two fighters, in a fight or not. With none, the two of the running fight.

    Example:
        "Lan Yue" "Gu Wen"
    """
    from dantian.games.unending.combat.odds.outlook import outlook

    guide = guide_for(scratch(table), artists)
    holder, other = guide.fight.fighters[:: -1 if guide.start.tempo else 1]
    table.title(f"Advice: {holder} has the tempo against {other}")
    _keep_to_the_privy(table, guide.fight)
    try:
        seen = outlook(guide.start)
    except TooWide as wide:
        raise Invalid(f"There is no advice, because {wide}.") from None
    table.say("The chance of winning one against one, if both play their best from then on.")
    method = "approximate" if seen.error or guide.gaps else "exact"
    if guide.gaps:
        table.say(f"These are only a guide, because {listed(guide.gaps)}.")
    elif seen.others_error > seen.error:
        best, others = (f"{100 * each:.1f}" for each in (seen.error, seen.others_error))
        table.say(
            f"Approximate. The best line is within {best} points, and the rest within {others}."
        )
    elif seen.error:
        table.say(method_of(Odds({}, error=seen.error)))
    if assumed := list(filter(None, (*guide.used, guide.unused))):
        table.say(f"They assume {listed(assumed)}.")
    picks = _ranked({pick: min(answers.values()) for pick, answers in seen.answers.items()})
    answers = {
        pick: _ranked({answer: 1 - chance for answer, chance in seen.answers[pick].items()})
        for pick in picks
    }
    rows = [
        (*((pick, percent(chance)) if rank == 0 else ("", "")), answer, percent(theirs))
        for pick, chance in picks.items()
        for rank, (answer, theirs) in enumerate(answers[pick].items())
    ]
    table.show(Grid((f"{holder} picks", "Wins", f"{other} answers", "Wins"), tuple(rows)))
    return Advice(method, holder, next(iter(picks)), picks, answers, seen.error)


def scratch(table: Table, tape: Tape | None = None) -> Table:
    return Table(table.world, tape, table.rules)


def _keep_to_the_privy(table: Table, fight: Fight) -> None:
    """Chances come from every sheet, and would give them away."""
    for artist in sides.artists_named(table, fight.fighters):
        table.confide(artist.privy)


def guide_for(table: Table, artists: Artists) -> Guide:
    """Where two stand in the running fight, or else would stand at the start of one."""
    names = tuple(artist.name for artist in artists) or sides.running(table).fighters
    if len(set(names)) != 2 or len(names) != 2:
        raise Invalid("Advice is for one against one. Name the two fighters.", field="artists")
    if not set(names) <= set(table.the(Fight).fighters):
        table.save(Fight().after(table.the(Fight)))
        sides.enter(table, artists[:1], artists[1:])
    fight = structs.replace(table.the(Fight), first=names[:1], second=names[1:])
    return Guide(Lineup.of(table, fight), fight)


def _ranked(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))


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
        loadout: The charms that they would wear, with commas between; or "none".
        charms: Try every loadout of this many of their charms.
        their_tactic: Another fighter's orders throughout, such as "Pei: Needle; yield at 2 boxes".
        second: How the second side picks, where no tactic says.

    Example:
        "Lan Yue" "Gu Wen" --tactic "Reed" --tactic "Reed; take a pill at 5 anam" --tactic greedy
    """
    fight, _ = sides.staged(scratch(table), artists, against)
    hero = table.get(Artist, fight.first[0])
    _keep_to_the_privy(table, fight)
    table.title(f"Compared: {sides.sides_text(fight)}")
    if named := [text for text in their_tactic if owner_of(table, fight, text)[0] == hero.name]:
        cause = f'Begin it with whose it is, as in "{fight.second[0]}: {named[0][:40]}".'
        raise Invalid(cause, field="their_tactic")
    loadouts = dict(_loadouts(hero, loadout, charms))
    trials = {
        (text or "best play", worn): _Trial(
            table,
            dressed,
            fight,
            Plan(second=second, tactic=(*filter(None, [text]), *their_tactic)),
        )
        for text, (worn, dressed) in product(dict.fromkeys(("", *tactic)), loadouts.items())
    }
    if len(trials) > _MOST_COMPARED:
        raise Invalid(f"That makes {len(trials)} to compare, and the most is {_MOST_COMPARED}.")
    readings = {text: trial.read() for (text, _), trial in trials.items()}
    for text, read in readings.items():
        if hero.name in read and read[hero.name].account != text:
            table.say(f'"{text}" is read as: {read[hero.name].account}.')
    for name, understood in next(iter(readings.values())).items():
        table.say(f"{name}'s orders: {understood.account}.")
    found = {key: trial.odds() for key, trial in trials.items()}
    ranking = sorted(
        (
            Entry(*key, odds["winner"].probability(listed(fight.first)), odds.method, _margin(odds))
            for key, odds in found.items()
        ),
        key=lambda entry: -entry.wins,
    )
    _show(table, ranking, loadouts=len(loadouts) > 1)
    if start := next(iter(found.values())).start:
        table.say(f"This is not a fresh start: {start}.")
    table.say(
        "Pills that no order names are taken as they are needed. A foe at best play knows the "
        "tactic that they face."
    )
    if fight.fighters[2:]:
        table.say("In a group it is team play, which is good, though a tactic can beat it.")
    first, *others = ranking
    level = [e for e in others if first.error and first.wins - e.wins < first.error + e.error]
    if level:
        table.say(f"The first {len(level) + 1} are too close to call.")
    return Compared(tuple(ranking))


def _margin(odds: Odds) -> float:
    return 0.98 / odds.trials**0.5 if odds.trials else odds.error


def _show(table: Table, ranking: list[Entry], *, loadouts: bool) -> None:
    rows = (
        (
            entry.tactic,
            *([entry.loadout] if loadouts else []),
            percent(entry.wins),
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

    def odds(self) -> Odds:
        table, first, second = self._set()
        try:
            solved = solve(table, artists=first, against=second, plan=self.plan)
        except TooWide:
            rounds = simulate(self, _PILOT, 0, HERE)["rounds"].mean
            return simulate(self, int(min(max(_ROUNDS / rounds, _PILOT), _MOST_TRIALS)), 0, HERE)
        assert solved
        winner = {"winner": Spread(solved.odds["winner"])}
        return Odds(winner, trials=solved.trials, error=solved.error, start=solved.start)
