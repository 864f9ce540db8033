"""Pills, elixirs and other medicines."""

from collections import Counter
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from dantian.engine import From, Positive, action
from dantian.errors import Illegal
from dantian.games.unending.cycling import Absorbed, Into, boxes_since, receive
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import Pill, check_stocked, entry, recounted
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import mend, suffer
from dantian.games.unending.vessels import Vessel, vessel_named
from dantian.names import listed
from dantian.numbers import counted, rounded

Pills = Annotated[tuple[str, ...], From("pills")]

_ANAM_PER_GRADE = 5


@action(by="artist", open=["count", "into"])
def pill(
    table: Table,
    artist: Artist,
    pills: Annotated[Pills, Meta(min_length=1)],
    *,
    count: Positive = 1,
    into: Into = None,
) -> Absorbed:
    """Take pills or other medicines, up to Constitution of them in one action.

    Args:
        artist: Who takes them.
        pills: Which ones.
        count: How many of each.
        into: A technique, an unfinished charm, the next step or "healing". Otherwise it is held.

    Example:
        "Lan Yue" "Dew Pearl" --count 2
    """
    constitution = Profile(table, artist).attribute("constitution")
    doses = [entry(artist.pills, text, "pill") for text in pills]
    if len(doses) * count > constitution:
        raise Illegal(
            f"With Constitution {constitution}, {artist.name} can take "
            f"{counted(constitution, 'pill')} in one action, not {len(doses) * count}."
        )
    doses *= count
    vessel = vessel_named(table, artist, into) if into else None
    check_stocked(artist.name, doses)
    for dose in doses:
        if vessel and dose.aspect:
            vessel.check_takes(dose.aspect)
    taken = (f"{n} x {dose.name}" if n > 1 else dose.name for dose, n in Counter(doses).items())
    begin(table, artist, f"takes {listed(taken)}")
    anam = sum(_swallow(table, table.fresh(artist), dose, constitution, vessel) for dose in doses)
    return Absorbed(anam, boxes_since(table, artist), vessel.completed if vessel else None)


def _swallow(
    table: Table, artist: Artist, dose: Pill, constitution: int, vessel: Vessel | None
) -> int:
    rules = table.rules
    table.update(artist, pills=recounted(artist.pills, dose, -1))
    opposed = _opposed(artist, dose, rules)
    share = Fraction(1, 2) if opposed else Fraction(1)
    anam = rounded(dose.grade * _ANAM_PER_GRADE * share, rules.halves) if dose.aspect else 0
    if dose.aspect:
        halved = f", halved for one attuned to {opposed}" if opposed else ""
        table.say(
            f"{dose.name}: grade {dose.grade} x {_ANAM_PER_GRADE}{halved} = {anam} {dose.aspect} "
            "anam.",
            house=["opposed", "halves" * (dose.grade % 2)] if opposed else (),
        )
        receive(table, artist, dose.aspect, anam, vessel)
    if dose.heals:
        mend(table, artist, rounded(dose.heals * share, rules.halves))
    if dose.benefit:
        table.say(f"{dose.name}: {dose.benefit}")
    if (over := dose.grade - 2 * constitution) > 0:
        table.say(f"Grade {dose.grade} is {over} over twice Constitution.", house="grades_per_box")
        suffer(table, artist, "physical", rounded(Fraction(over, rules.grades_per_box), "up"))
    return anam


def _opposed(artist: Artist, dose: Pill, rules: Rules) -> str | None:
    pairs = [set(pair) for pair in rules.opposed.items()]
    return next((own for own in artist.attuned if {own, dose.aspect} in pairs), None)
