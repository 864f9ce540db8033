"""The anam that an artist holds, and what holding too much does."""

from fractions import Fraction

from dantian.errors import Illegal
from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets.artist import Artist
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import suffer
from dantian.games.unending.terms import UNASPECTED, added, moved
from dantian.numbers import counted, figure


def limits_passed(held: int, threshold: int) -> int:
    """One for holding more than the threshold, and one for reaching each further half of it.

    >>> [limits_passed(held, 36) for held in (36, 37, 53, 54, 72)]
    [0, 1, 1, 2, 3]
    """
    return 0 if held <= threshold else 1 + 2 * (held - threshold) // threshold


def hold(table: Table, artist: Artist, aspect: str, amount: int) -> int:
    """Take anam into the body, and give the boxes that this costs on each of two tracks."""
    if not amount:
        return 0
    before = table.fresh(artist)
    after = table.update(before, anam=added(before.anam, {aspect: amount}))
    threshold = Profile(table, after).anam_threshold
    table.say(f"{amount} {aspect} anam is held. Anam {moved(before.held, after.held, threshold)}.")
    boxes = passed = limits_passed(after.held, threshold)
    if table.rules.overload_on == "crossing":
        boxes -= limits_passed(before.held, threshold)
    if boxes:
        cost = counted(boxes, "box", "boxes")
        reached = "more than" if passed == 1 else f"at least {figure(Fraction(passed + 1, 2))} x"
        table.say(
            f"That is {reached} the threshold: {cost} each of physical and mental stress.",
            house="overload_on",
        )
        suffer(table, after, "physical", boxes)
        suffer(table, after, "mental", boxes)
    return boxes


def check_holds(artist: Artist, anam: int) -> None:
    if anam > artist.held:
        raise Illegal(f"That takes {anam} anam, and {artist.name} holds {artist.held}.")


def payment(artist: Artist, cost: int, rules: Rules) -> dict[str, int]:
    """The stocks that a cost of no particular aspect comes out of."""
    check_holds(artist, cost)
    way = -1 if rules.spend_first == "largest" else 1
    taken = {}
    for aspect in sorted(artist.anam, key=lambda a: (a != UNASPECTED, way * artist.anam[a])):
        if share := min(cost, artist.anam[aspect]):
            taken[aspect], cost = share, cost - share
    return taken


def spend(table: Table, artist: Artist, taken: dict[str, int]) -> str:
    """Take anam out of the body, and give the change in words."""
    before = table.fresh(artist)
    after = table.update(before, anam=added(before.anam, {a: -n for a, n in taken.items()}))
    if not table.narrating:
        return ""
    return f"Anam {moved(before.held, after.held, Profile(table, after).anam_threshold)}."
