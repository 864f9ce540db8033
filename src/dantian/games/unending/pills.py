"""Pills, elixirs and other medicines."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from dantian.engine import From, Positive, action, lay
from dantian.errors import Forbidden, Illegal
from dantian.games.unending.cycling import Absorbed, Into, boxes_since, receive
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.belongings import Pill, check_stocked, recounted
from dantian.games.unending.sheets.fight import Fight
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import check_able, helpless, mend, suffer
from dantian.games.unending.vessels import Vessel, vessel_named
from dantian.names import listed
from dantian.numbers import counted, rounded

Pills = Annotated[tuple[Annotated[Pill, From("pills")], ...], Meta(min_length=1)]

_ANAM_PER_GRADE = 5


@action(
    book="Pills, Elixirs, and other medicines",
    by="artist",
    private="artist",
    open=["count", "into"],
    offer=["into"],
)
def pill(
    table: Table, artist: Artist, pills: Pills, *, count: Positive = 1, into: Into = None
) -> Absorbed:
    """Take pills or other medicines, up to Constitution of them in one action.

    Args:
        artist: Who takes them. One who has collapsed can be given only medicine that heals.
        pills: Which ones.
        count: How many of each.
        into: A technique, an unfinished charm, the next step or "healing". Otherwise it is held.

    Example:
        "Lan Yue" "Dew Pearl" --count 2
    """
    if any(dose.aspect or not dose.heals for dose in pills):
        check_able(table, artist)
    constitution = Profile(table, artist).attribute("constitution")
    if len(pills) * count > constitution:
        raise Illegal(
            f"With Constitution {constitution}, {artist.name} can take "
            f"{counted(constitution, 'pill')} in one action, not {len(pills) * count}."
        )
    doses = pills * count
    check_stocked(artist.name, doses)
    if artist.player and table.rules.pills_a_clash:
        # Whoever may not know of the fight is told nothing by their odds or their offers.
        with suppress(Forbidden):
            _count_in_fight(table, artist, len(doses), constitution)
    vessel = vessel_named(table, artist, into) if into else None
    aspects = [dose.aspect for dose in doses if dose.aspect]
    if vessel and not aspects:
        raise Illegal(f"{doses[0].name} gives no anam to put into {vessel.name}.")
    for aspect in aspects:
        if vessel:
            vessel.check_takes(aspect)
    taken = (f"{n} x {dose.name}" if n > 1 else dose.name for dose, n in Counter(doses).items())
    table.title(f"{artist} takes {listed(taken)}")
    anam = take(table, artist, doses, vessel)
    return Absorbed(anam, boxes_since(table, artist), vessel.completed if vessel else None)


def _count_in_fight(table: Table, artist: Artist, count: int, constitution: int) -> None:
    """The time between two of a fighter's clashes is one action."""
    if artist.name not in (fight := table.the(Fight)).fighters:
        return
    if (taken := fight.pills_taken.get(artist.name, 0)) + count > constitution:
        raise Illegal(
            f"With Constitution {constitution}, {artist.name} can take "
            f"{counted(constitution, 'pill')} between clashes, and has taken {taken}. "
            "That is the house rule pills_a_clash."
        )
    table.update(fight, pills_taken=fight.pills_taken | {artist.name: taken + count})


def take(table: Table, artist: Artist, doses: Sequence[Pill], vessel: Vessel | None = None) -> int:
    """Swallow pills, with no dice or questions, and give their anam. A collapse spares the rest."""
    constitution = Profile(table, table.fresh(artist)).attribute("constitution")
    anam, able = 0, not helpless(table, artist)
    with table.aside(artist.privy):
        for dose in doses:
            anam += _swallow(table, table.fresh(artist), dose, vessel)
            if (over := dose.grade - 2 * constitution) > 0:
                told = f"Grade {dose.grade} is {over} over twice Constitution."
                table.work(told, house=Rules.grades_per_box)
                boxes = rounded(Fraction(over, table.rules.grades_per_box), "up")
                suffer(table, artist, "physical", boxes)
            if able and helpless(table, artist):
                break
    return anam


def _swallow(table: Table, artist: Artist, dose: Pill, vessel: Vessel | None) -> int:
    table.update(artist, pills=recounted(artist.pills, dose, -1))
    pairs = [set(pair) for pair in table.rules.opposed.items()]
    opposed = next((own for own in artist.attuned if {own, dose.aspect} in pairs), None)
    share = Fraction(1, 2) if opposed else Fraction(1)
    if effects := [effect.scaled(share, table.rules.halves) for effect in dose.effects]:
        with changing(table, artist):
            lay(table, artist, dose.name, effects)
    anam = table.round(dose.grade * _ANAM_PER_GRADE * share, Rules.halves) if dose.aspect else 0
    if dose.aspect:
        halved = f", halved for one attuned to {opposed}" if opposed else ""
        told = f"grade {dose.grade} x {_ANAM_PER_GRADE}{halved} = {anam} {dose.aspect} anam"
        table.work(f"{dose.name}: {told}.", house=opposed and Rules.opposed)
        receive(table, artist, dose.aspect, anam, vessel)
    if dose.heals:
        mend(table, artist, table.round(dose.heals * share, Rules.halves))
    if dose.benefit:
        table.say(f"{dose.name}: {dose.benefit}")
    return anam
