"""Holding anam, and what holding too much does, whether it grows or the threshold shrinks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from dantian.games.unending.rules import Rules, Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import ArtistFields
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.stress import carry_on, collapse, mark
from dantian.games.unending.terms import TRACKS, added, progress
from dantian.numbers import figure


def limits_passed(held: int, threshold: int) -> int:
    """One for holding more than the threshold, and one for reaching each further half of it.

    >>> [limits_passed(held, 36) for held in (36, 37, 53, 54, 72)]
    [0, 1, 1, 2, 3]
    """
    return 0 if held <= threshold else 1 + 2 * (held - threshold) // threshold


def hold(table: Table, artist: Artist, aspect: str, amount: int, passing: int = 0) -> None:
    """Take anam into the body. `passing` is more that only goes through it."""
    before = table.fresh(artist)
    after = table.update(before, anam=added(before.anam, {aspect: amount}))
    threshold = Profile(table, after).anam_threshold
    if amount:
        table.say(f"Anam: {progress(after.held, threshold, amount, aspect)}", to=after.privy)
    if not (passed := limits_passed(after.held + passing, threshold)):
        return
    crossing = table.rules.overload_on == "crossing" or not amount + passing
    paid_for = limits_passed(before.held, Profile(table, before).anam_threshold) * crossing
    if _overload(table, after, passed, paid_for):
        carry_on(table)


def _overload(table: Table, artist: ArtistFields, passed: int, paid_for: int) -> bool:
    if passed <= paid_for:
        return False
    reached = "more than" if passed == 1 else f"at least {figure(Fraction(passed + 1, 2))} x"
    told = f"Overload: {artist.name} holds {reached} the threshold."
    table.say(told, to=artist.privy, house=Rules.overload_on)
    mark(table, artist, "physical", passed - paid_for)
    mark(table, artist, "mental", passed - paid_for)
    return True


def adjust(table: Table, before: Profile) -> None:
    """After an artist's effects have changed: filled boxes stay filled, and an overload counts."""
    now = Profile(table, table.save(table.fresh(before.artist).refit(table)))
    for track in TRACKS:
        if now.is_full(track) and not before.is_full(track):
            collapse(table, now.artist, track)
    held = now.artist.held
    paid_for = limits_passed(held, before.anam_threshold)
    _overload(table, now.artist, limits_passed(held, now.anam_threshold), paid_for)


@contextmanager
def shifting(table: Table, artists: Iterable[Artist]) -> Iterator[None]:
    """Wraps a change of scene, or an effect that the GM lays or ends."""
    before = [Profile(table, artist).frozen() for artist in artists]
    yield
    for profile in before:
        with table.aside(profile.artist.privy):
            adjust(table, profile)


@contextmanager
def changing(table: Table, artist: Artist) -> Iterator[None]:
    """Wraps whatever changes an artist's effects."""
    before = Profile(table, table.fresh(artist)).frozen()
    yield
    adjust(table, before)
    carry_on(table)
