"""What events do to an artist: traits, drive and relationships."""

from fractions import Fraction
from typing import Annotated

from msgspec import Struct, structs

from dantian.engine import From, Name, action
from dantian.errors import Illegal, Invalid, Unknown
from dantian.games.unending.effects import Effects, effects_text
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import MOST_DRIVE, Artist, begin
from dantian.games.unending.sheets.belongings import entry, swapped
from dantian.games.unending.sheets.qualities import Trait
from dantian.games.unending.stress import refit
from dantian.games.unending.terms import RELATIONSHIPS, moved
from dantian.names import fold, match, nearest, same
from dantian.numbers import figure

_TYPO = 0.8


class Driven(Struct, frozen=True):
    drive: Fraction


class Related(Struct, frozen=True):
    rank: int
    name: str


@action(name="trait gain")
def gain_trait(table: Table, artist: Artist, name: Name, effects: Effects = ()) -> None:
    """Give an artist a trait.

    An effect that names its rolls counts by itself. Any other counts when --trait invokes it.

    Args:
        artist: Who gains it.
        name: What it is called.
        effects: What it does, each like "+2 dice", "-1 talent on Stealth" or "no ones on Cycling".

    Example:
        "Lan Yue" "Marsh-Born" "+2 dice on Survival"
    """
    _check_free(artist, name)
    begin(table, artist, "gains a trait")
    table.update(artist, traits=(*artist.traits, Trait(name=name, effects=effects)))
    table.say(f"{name}: {effects_text(effects)}." if effects else f"{name}.")
    refit(table, artist)


@action(name="trait change")
def change_trait(
    table: Table,
    artist: Artist,
    name: Annotated[str, From("traits")],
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
    old = entry(artist.traits, name, "trait")
    if not (by or effect or rename):
        raise Invalid("Say what changes, with --by, --effect or --rename.")
    if rename and not same(rename, [old.name]):
        _check_free(artist, rename)
    stated = effect or old.effects
    effects = tuple(grown for each in stated if (grown := each.grown(by))) if by else stated
    if stated and not effects:
        return lose_trait(table, artist, old.name)
    begin(table, artist, "changes a trait")
    new = structs.replace(old, name=rename or old.name, effects=effects)
    table.update(artist, traits=swapped(artist.traits, old, new))
    table.say(moved(*(f"{t.name} ({effects_text(t.effects) or 'no effect'})" for t in (old, new))))
    return refit(table, artist)


@action(name="trait lose")
def lose_trait(table: Table, artist: Artist, name: Annotated[str, From("traits")]) -> None:
    """Take a trait away, or heal an injury.

    Args:
        artist: Whose it is.
        name: The trait.

    Example:
        "Lan Yue" "Afraid of Heights"
    """
    old = entry(artist.traits, name, "trait")
    begin(table, artist, "loses a trait")
    table.update(artist, traits=swapped(artist.traits, old, None))
    table.say(f"{old.name} is gone.")
    refit(table, artist)


def _check_free(artist: Artist, name: str) -> None:
    if same(name, (trait.name for trait in artist.traits)):
        raise Illegal(f'{artist.name} already has the trait "{name}". Use `trait change`.')


@action()
def drive(table: Table, artist: Artist, change: Fraction) -> Driven:
    """Raise or lower an artist's drive after a great event.

    Args:
        artist: Whose drive.
        change: How much it moves, such as 0.1 or -0.2.

    Example:
        "Lan Yue" 0.1
    """
    after = artist.drive + change
    if not 0 <= after <= MOST_DRIVE:
        raise Illegal(f"Drive runs from 0 to {MOST_DRIVE}, and that would make it {figure(after)}.")
    begin(table, artist, f"{'loses' if change < 0 else 'gains'} drive")
    table.update(artist, drive=after)
    table.say(f"Drive {moved(figure(artist.drive), figure(after))}.")
    return Driven(after)


@action()
def relationship(
    table: Table,
    artist: Artist,
    other: Annotated[Name, From("relationships")],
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
    known = list(dict.fromkeys([*artist.relationships, *table.world.names(Artist.section)]))
    other = same(other, known) or (other if new else _person(other, known))
    if other == artist.name:
        raise Illegal("A relationship takes two. Name someone else.")
    begin(table, artist, f"and {other}")
    before = artist.relationships.get(other, 0)
    after = min(max(before + change, min(RELATIONSHIPS)), max(RELATIONSHIPS))
    table.update(artist, relationships=artist.relationships | {other: after})
    ranks = (f"{RELATIONSHIPS[rank]} ({rank})" for rank in (before, after))
    table.say(f"{moved(*ranks)}." + " The scale ends there." * (after != before + change))
    return Related(after, RELATIONSHIPS[after])


def _person(text: str, known: list[str]) -> str:
    """Someone known, by the start of their name, or else a stranger. A slip is neither."""
    if any(fold(name).startswith(fold(text)) for name in known):
        return match(text, known, "person")
    if guess := nearest(text, known, _TYPO):
        raise Unknown(f'Did you mean "{guess}"? If "{text}" is someone else, add --new.', guess)
    return text
