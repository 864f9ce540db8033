"""Which technique to pick, and how to answer each."""

from msgspec import Struct, structs

from dantian.chance.odds_text import method_of
from dantian.chance.spread import Odds
from dantian.dice import TooWide
from dantian.engine import ANYONE, Grid, action
from dantian.engine.tape import Tape
from dantian.errors import Invalid
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.duel import Artists
from dantian.games.unending.combat.guide import Guide
from dantian.games.unending.combat.lineup import BEST_PLAY, Lineup, Plan
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed
from dantian.numbers import percent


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
    keep_to_the_privy(table, guide.fight)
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


def keep_to_the_privy(table: Table, fight: Fight) -> None:
    """Chances come from every sheet, and would give them away."""
    for artist in sides.artists_named(table, fight.fighters):
        table.confide(artist.privy)


def guide_for(table: Table, artists: Artists, plan: Plan = BEST_PLAY) -> Guide:
    """Where two stand in the running fight, or else would stand at the start of one."""
    names = tuple(artist.name for artist in artists) or sides.running(table).fighters
    if len(set(names)) != 2 or len(names) != 2:
        raise Invalid("Advice is for one against one. Name the two fighters.", field="artists")
    if not set(names) <= set(table.the(Fight).fighters):
        table.save(Fight().after(table.the(Fight)))
        sides.enter(table, artists[:1], artists[1:])
    fight = structs.replace(table.the(Fight), first=names[:1], second=names[1:])
    return Guide(Lineup.of(table, fight, plan), fight)


def _ranked(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))
