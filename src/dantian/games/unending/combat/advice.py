"""Which technique to pick, and how to answer each."""

from msgspec import Struct

from dantian.dice import TooWide
from dantian.engine import ANYONE, Grid, action
from dantian.errors import Invalid
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.position import Chances, Position, outlook, worth
from dantian.games.unending.combat.ring import Ring
from dantian.games.unending.combat.tactics import promise
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.fight import Fight
from dantian.numbers import percent


class Advice(Struct, frozen=True):
    """Both rankings run from the best. They give chances of winning, unless `method` is "greedy",
    when they give the successes by which the round should be won."""

    method: str
    tempo: str
    best: str
    picks: dict[str, float]
    answers: dict[str, dict[str, float]]


@action(by=ANYONE, query=True)
def advise(table: Table, artists: tuple[Artist, ...] = ()) -> Advice:
    """Rank the tempo holder's techniques by the chance of winning, and the answers to each.

    Args:
        artists: Two fighters, in a fight or not. With none, the two of the running fight.

    Example:
        "Lan Yue" "Gu Wen"
    """
    position = _position(Table(table.world, rules=table.rules), artists)
    names = [corner.fighter.name for corner in position.corners]
    holder, other = names[position.tempo], names[1 - position.tempo]
    table.title(f"Advice: {holder} has the tempo against {other}")
    # The chances come from both sheets, and would give them away.
    for name in names:
        table.confide(table.get(Artist, name).privy)
    try:
        values, exact = outlook(position), True
        table.say("The chance of winning one against one, if both play their best from then on.")
    except TooWide as wide:
        values, exact = _margins(position), False
        table.say(f"No exact chances: {wide}. These are the mean margins of this round alone.")
    picks = _ranked({pick: worth(answers) for pick, answers in values.items()})
    answers = {
        pick: _ranked({answer: exact - value for answer, value in values[pick].items()})
        for pick in picks
    }
    text, unit = (percent, "Wins") if exact else ("{:+.1f}".format, "Margin")
    rows = [
        (*((pick, text(value)) if rank == 0 else ("", "")), answer, text(theirs))
        for pick, value in picks.items()
        for rank, (answer, theirs) in enumerate(answers[pick].items())
    ]
    table.show(Grid((f"{holder} picks", unit, f"{other} answers", unit), tuple(rows)))
    return Advice("exact" if exact else "greedy", holder, next(iter(picks)), picks, answers)


def _position(table: Table, artists: tuple[Artist, ...]) -> Position:
    """Where two stand in the running fight, or else would stand at the start of one."""
    names = tuple(artist.name for artist in artists) or sides.running(table).fighters
    if len(set(names)) != 2 or len(names) != 2:
        raise Invalid("Advice is for one against one. Name the two fighters.")
    fight = table.the(Fight)
    if not set(names) <= set(fight.fighters):
        table.save(Fight())
        sides.enter(table, artists[:1], artists[1:])
    return Ring(table).position(sides.bout_between(table, (names[0], names[1])))


def _margins(position: Position) -> Chances:
    holder, other = position.corners[position.tempo], position.corners[1 - position.tempo]
    answers = other.fighter.options(other.anam, position.rules)
    return {
        pick.name: {answer.name: promise(pick, answer) for answer in answers}
        for pick in holder.fighter.options(holder.anam, position.rules)
    }


def _ranked(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))
