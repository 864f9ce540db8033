"""What events do to an artist: traits, drive and relationships."""

from fractions import Fraction
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import EVERYONE, From, Name, Ref, action, holding
from dantian.errors import Illegal, Invalid, Unknown, Way
from dantian.games.unending.effects import Effects
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.artist_fields import MOST_DRIVE
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.terms import RELATIONSHIPS
from dantian.names import fold, match, nearest, same
from dantian.numbers import figure, signed

Held = Annotated[Trait, From("traits")]

_TYPO = 0.8


class Driven(Struct, frozen=True):
    drive: Fraction


class Related(Struct, frozen=True):
    rank: int
    name: str


@action(
    name="trait gain",
    title="{artist} gains a trait",
    book="Traits",
    private="artist",
    party="artist",
)
def gain_trait(
    table: Table, artist: Artist, name: Name, effects: Effects = (), *, description: str = ""
) -> None:
    """Give an artist a trait.

    An effect that names its rolls, a foe or a condition counts by itself. Any other effect on
    rolls, and any with uses, counts when the trait is invoked.

    Args:
        artist: Who gains it, or "party".
        name: What it is called.
        effects: What it does, each like "+2 dice at night" or "reroll 1s once per fight".
        description: What it means in the story.

    Example:
        "Lan Yue" "Marsh-Born" "+2 dice on Survival"
    """
    _check_free(artist, name)
    with changing(table, artist):
        trait = Trait(name=name, effects=effects, description=description)
        table.put(artist, Artist.traits, trait)
        table.say(f"{artist}: {trait}")


@action(name="trait change", book="Traits", private="artist")
def change_trait(
    table: Table,
    artist: Artist,
    name: Held,
    *,
    by: int = 0,
    effect: Effects = (),
    rename: Name | None = None,
) -> None:
    """Grow, reduce, rewrite or rename a trait or an injury. One reduced to nothing is lost.

    Args:
        artist: Whose it is.
        name: The trait.
        by: How much stronger its numbers get, for good or ill. A negative number reduces them.
        effect: An effect, in place of those that it has.
        rename: Its new name.

    Example:
        "Lan Yue" "Afraid of Heights" --by -1
    """
    old = name
    if not (by or effect or rename):
        ways = Way("grow it", "by"), Way("rewrite it", "effect"), Way("rename it", "rename")
        raise Invalid("Say what changes.", *ways, field="by")
    if rename and not same(rename, [old.name]):
        _check_free(artist, rename)
    stated = effect or old.effects
    effects = tuple(grown for each in stated if (grown := each.grown(by))) if by else stated
    if stated and not effects:
        return lose_trait(table, artist, old)
    table.title(f"{artist} changes a trait")
    new = structs.replace(old, name=rename or old.name, effects=effects)
    with changing(table, artist):
        spent = (
            structs.replace(s, name=new.name) if s.name == old.name else s for s in artist.spent
        )
        traits = tuple(new if trait is old else trait for trait in artist.traits)
        table.update(artist, traits=traits, spent=tuple(spent))
        table.say(f"{old} becomes {new}.")
    return None


@action(name="trait lose", title="{artist} loses a trait", book="Traits", private="artist")
def lose_trait(table: Table, artist: Artist, name: Held) -> None:
    """Take a trait away, or heal an injury.

    Args:
        artist: Whose it is.
        name: The trait.

    Example:
        "Lan Yue" "Afraid of Heights"
    """
    with changing(table, artist):
        table.drop(artist, Artist.traits, name)
        table.drop(artist, Artist.spent, name)
        table.say(f"{name.name} is gone.")


def _check_free(artist: Artist, name: str) -> None:
    if holding(artist.traits, name):
        raise Illegal(f'{artist.name} already has the trait "{name}". Change that one instead.')


@action(book="Drive", private="artist", party="artist")
def drive(table: Table, artist: Artist, change: Fraction) -> Driven:
    """Raise or lower an artist's drive after a great event.

    Args:
        artist: Whose drive, or "party".
        change: How much it moves, such as 0.1 or -0.2.

    Example:
        "Lan Yue" 0.1
    """
    after = artist.drive + change
    if not 0 <= after <= MOST_DRIVE:
        raise Illegal(f"Drive runs from 0 to {MOST_DRIVE}, and that would make it {figure(after)}.")
    table.title(f"{artist} {'loses' if change < 0 else 'gains'} drive")
    table.update(artist, drive=after)
    table.say(f"{artist}: drive {figure(after)} ({signed(change)})")
    return Driven(after)


@action(book="Relationships", private="artist")
def relationship(
    table: Table,
    artist: Artist,
    other: Annotated[Name, Ref("artists", loose=True), From("relationships")],
    change: int = 0,
    *,
    new: bool = False,
) -> Related:
    """Form a relationship at 0, or move one along its scale from -5 to 5.

    Args:
        artist: Whose sheet it is on.
        other: The other person, who needs no sheet.
        change: How many ranks it moves.
        new: This is someone else, though the name is near a known one or begins it.

    Example:
        "Lan Yue" "Bo Shan" 1
    """
    known = list(dict.fromkeys([*artist.relationships, *table.names(Artist)]))
    other = same(other, known) or (other if new else _person(table, other, known))
    if other == artist.name:
        raise Illegal("A relationship takes two. Name someone else.", field="other")
    sheet = table.maybe(Artist, other)
    table.title(f"{artist} and {other}", *filter(None, [sheet]))
    if sheet and (sheet.mask or sheet.name_known) and artist.privy == EVERYONE:
        # The players take them for someone else, so it is another relationship.
        other = sheet.known_as
    before = artist.relationships.get(other, 0)
    after = min(max(before + change, min(RELATIONSHIPS)), max(RELATIONSHIPS))
    table.update(artist, relationships=artist.relationships | {other: after})
    moved = f" ({signed(after - before)})" if after != before else ""
    ends = ", where the scale ends" if after != before + change else ""
    table.say(f"Relationship: {RELATIONSHIPS[after]}, {after}{moved}{ends}")
    return Related(after, RELATIONSHIPS[after])


def _person(table: Table, text: str, known: list[str]) -> str:
    """Someone known, by the start of a name that they have or had, or else a stranger."""
    former = {name: artist.name for artist in table.all(Artist) for name in artist.formerly}
    for people in (dict(zip(known, known, strict=True)), former):
        if any(f" {fold(text)}" in f" {fold(name)}" for name in people):
            return people[match(text, people, "person")]
    if guess := nearest(text, known, _TYPO):
        cause = f'There is no one called "{text}". Did you mean "{guess}"?'
        raise Unknown(cause, guess, Way("meet someone new", "new"), field="other")
    return text
