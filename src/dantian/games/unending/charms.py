"""Using charms: a loadout, invoking, recharging and storage."""

from typing import Annotated

from msgspec import structs

from dantian.engine import From, Positive, action, entry_named, with_entry, without_entry
from dantian.errors import Illegal, Way
from dantian.games.unending.anam import pay
from dantian.games.unending.goods import Owned, put_on
from dantian.games.unending.invoking import call_on
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.belongings import Charm
from dantian.games.unending.sheets.profile import Profile, lasting_part
from dantian.games.unending.stress import check_able
from dantian.games.unending.terms import progress
from dantian.names import listed


@action(
    title="{artist} chooses a loadout", book="Charms", by="artist", private="artist", chore=True
)
def loadout(table: Table, artist: Artist, charms: tuple[Owned, ...]) -> None:
    """Wear just these charms, and stow the others.

    Args:
        artist: Their owner.
        charms: The charms to wear.

    Example:
        "Bo Shan" "Copper Bell"
    """
    names = list(dict.fromkeys(charm.name for charm in charms))
    table.say(f"Wearing: {listed(names)}.")
    put_on(table, artist, names)


@action(book="Charms", by="artist")
def invoke(
    table: Table, artist: Artist, name: Annotated[str, From("traits", "charms", "techniques")]
) -> None:
    """Call on a trait, charm or technique apart from any roll, for its words or a lasting effect.

    Args:
        artist: Whose it is.
        name: The trait, worn charm or passive technique. A use or a charge of it is spent.

    Example:
        "Bo Shan" "Reed Whistle"
    """
    check_able(table, artist)
    source = Profile(table, artist).source(name)
    if all(effect.kind for effect in source.effects) and not lasting_part(source)[1]:
        raise Illegal(f"{source.name} does nothing by itself. Invoke it on a roll.", field="name")
    table.title(f"{artist} invokes {source.name}")
    table.confide(artist.privy)
    with changing(table, artist):
        call_on(table, artist, [source.name], [])


@action(
    title="{artist} recharges {charm}",
    book="Charms",
    by="artist",
    private="artist",
    open=["charges"],
)
def recharge(
    table: Table,
    artist: Artist,
    charm: Owned,
    *,
    charges: Positive | None = None,
    free: bool = False,
) -> None:
    """Put charges back into a charm, for the anam that its sheet asks.

    Args:
        artist: Its owner.
        charm: The charm.
        charges: How many. Otherwise all that it lacks.
        free: It costs no anam, as when the story refills it.

    Example:
        "Lan Yue" "Hornet Pin" --free
    """
    if not charm.spent:
        raise Illegal(f"{charm.name} lacks no charges.", field="charm")
    gained = min(charges or charm.spent, charm.spent)
    if not free:
        check_able(table, artist)
        if not charm.recharge:
            raise Illegal(f"Anam does not recharge {charm.name}.", Way("refill it anyway", "free"))
        pay(table, artist, gained * charm.recharge, charm.name)
    now = (charm.charges or 0) + gained
    table.put(artist, Artist.charms, structs.replace(charm, charges=now))
    table.say(f"{charm.name}: charges {progress(now, charm.max_charges, gained)}")


@action(book="Charms", by="artist", private="artist", open=["off"], offer=["off"])
def store(
    table: Table,
    artist: Artist,
    item: Annotated[str, From("pills", "materials", "inventory")],
    charm: Annotated[Charm, From("charms")],
    *,
    off: bool = False,
) -> None:
    """Keep something in a charm's storage, so that it goes wherever the charm goes.

    Args:
        artist: Their owner.
        item: A kind of pill, a material or a thing in their inventory. All of it takes one place.
        charm: A charm with an effect such as "+5 storage", which is five places.
        off: Take it out.

    Example:
        "Lan Yue" "Dew Pearl" "Marsh Pouch"
    """
    if not (room := charm.storage) or charm.listing:
        raise Illegal(f"{charm.name} has no storage to hand.", field="charm")
    name, inside = (
        entry_named(artist.lots, item, "pill, material or thing").name,
        artist.inside(charm),
    )
    if off != (name in inside):
        raise Illegal(f"{name} is {'not' if off else 'already'} in {charm.name}.")
    if not off and len(inside) >= room:
        raise Illegal(f"{charm.name} is full, with {listed(inside)}.")
    kept = without_entry(inside, name) if off else with_entry(inside, name)
    others = (structs.replace(c, contents=without_entry(c.contents, name)) for c in artist.charms)
    table.update(artist, charms=with_entry(others, structs.replace(charm, contents=kept)))
    table.title(f"{artist} {'takes out' if off else 'puts away'} {name}")
    table.say(f"{charm.name}: {len(kept)}/{room}, holding {listed(kept) if kept else 'nothing'}")
