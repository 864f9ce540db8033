"""What an artist owns: wearing it, coming by it and giving it away."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import structs

from dantian.engine import (
    Count,
    From,
    Name,
    Positive,
    Word,
    action,
    entry_named,
    holding,
)
from dantian.engine.homebrew import Thing
from dantian.errors import Illegal, Invalid, Way
from dantian.games.unending.effects import Effects
from dantian.games.unending.overload import changing
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist, Fight
from dantian.games.unending.sheets.belongings import Attack, Charm, Lot, Material, Pill, recounted
from dantian.games.unending.stress import check_able
from dantian.numbers import counted

Owned = Annotated[Charm, From("charms")]

_FIELDS = {Pill: "pills", Material: "materials", Thing: "inventory"}
_DETAILS = {
    "supplies": (),
    "money": (),
    "material": ("grade", "aspect", "score"),
    "pill": ("grade", "aspect", "heals", "effect"),
    "charm": ("effect", "attack", "charges"),
}


def put_on(table: Table, artist: Artist, names: Collection[str]) -> None:
    """Wear just these charms. Any that is on sale comes back from the broker."""
    check_able(table, artist)
    if slots := table.rules.charm_slots:
        if len(names) > max(slots, len(artist.worn) - 1):
            raise Illegal(f"By the house rule, no one wears more than {counted(slots, 'charm')}.")
        if artist.name in table.the(Fight).fighters:
            raise Illegal(f"{artist.name} is in a fight, and keeps the loadout until it is over.")
    with changing(table, artist):
        table.save(artist.wearing(names))


@action(book="Charms", by="artist", private="artist", open=["off"], offer=["off"], chore=True)
def wear(table: Table, artist: Artist, charm: Owned, *, off: bool = False) -> None:
    """Put a charm on, taking it back from the broker if need be, or stow it.

    Args:
        artist: Its owner.
        charm: The charm.
        off: Stow it, so that its effects stop.

    Example:
        "Bo Shan" "Copper Bell" --off
    """
    if not charm.listing and charm.stowed == off:
        raise Illegal(f"{charm.name} is {'stowed' if off else 'worn'} already.")
    table.title(f"{artist} {'stows' if off else 'wears'} {charm.name}")
    table.say(
        ("It is no longer on sale. " if charm.listing else "")
        + f"Its effects {'stop' if off else 'apply'}."
    )
    artist = table.put(
        artist, Artist.charms, structs.replace(charm, listing=None, stowed=not charm.worn)
    )
    others = [worn.name for worn in artist.worn if worn.name != charm.name]
    put_on(table, artist, others if off else [*others, charm.name])


@action(book="The Trappings of the Path", private="artist", party="artist")
def acquire(
    table: Table,
    artist: Artist,
    kind: Literal["supplies", "money", "material", "pill", "charm"],
    name: Name | None = None,
    *,
    count: Positive = 1,
    price: Count = 0,
    grade: Positive | None = None,
    aspect: tuple[Word, ...] = (),
    score: int | None = None,
    heals: Count = 0,
    effect: Effects = (),
    attack: Attack | None = None,
    charges: Positive | None = None,
) -> None:
    """Add something bought, won or found to an artist's sheet.

    Args:
        artist: Who gets it, or "party" for each of them.
        kind: What sort of thing it is.
        name: The name of a material, pill or charm.
        count: How many.
        price: What they pay for the lot.
        grade: The grade of a new material or pill.
        aspect: The aspect of a new material or pill.
        score: What a material adds to a design, if not its grade.
        heals: The points of physical healing that a pill gives.
        effect: What a charm or a pill does.
        attack: A charm's attack, such as "18d10s7 archer for 2 anam".
        charges: How often a charm can be used.

    Example:
        "Bo Shan" supplies --count 3 --price 15
        "Lan Yue" pill "Cinder Drop" --grade 2 --aspect fire
        "Lan Yue" charm "Hornet Pin" --attack "14d10s7 archer" --charges 3
    """
    if (kind in ("supplies", "money")) != (name is None):
        cause = "A material, pill or charm needs a name. Supplies and money have only a count."
        raise Invalid(cause, field="name")
    given = {"grade": grade, "aspect": aspect, "score": score, "heals": heals, "effect": effect}
    details = [
        key for key, value in {**given, "attack": attack, "charges": charges}.items() if value
    ]
    if idle := next((key for key in details if key not in _DETAILS[kind]), None):
        raise Invalid(f"The {idle} would be ignored for {kind}. Leave it out.", field=idle)
    what = kind if name is None else f"a {kind}" if count == 1 else f"{kind}s"
    table.title(f"{artist} {'buys' if price else 'gains'} {what}")
    table.spend(artist, Artist.money, price)
    if name is None:
        total = getattr(table.fresh(artist), kind) + count
        table.update(artist, **{kind: total})
        table.say(f"{artist}: {kind} {total} (+{count})")
    elif kind == "charm":
        if count > 1:
            raise Invalid("No two charms are alike, so there can be only one.", field="count")
        charm = Charm(name=name, effects=effect, attack=attack, charges=charges)
        gain_charm(table, artist, charm.settled(table.rules))
    elif grade is None:
        lots: tuple[Lot, ...] = artist.pills if kind == "pill" else artist.materials
        held = holding(lots, name)
        if details or not held:
            cause = f'A new {kind}, as "{name}" would be for {artist.name}, needs a grade.'
            raise Invalid(cause, Way("give it", "grade"), field="grade")
        _gain(table, artist, held, count)
    elif kind == "material":
        _gain(table, artist, Material(name=name, aspects=aspect, grade=grade, score=score), count)
    elif len(aspect) > 1 or not (aspect or heals or effect):
        cause = "A pill has one aspect, or none if it only heals or has effects."
        raise Invalid(cause, field="aspect")
    else:
        only = next(iter(aspect), None)
        pill = Pill(name=name, aspect=only, grade=grade, heals=heals, effects=effect)
        _gain(table, artist, pill, count)


@action(book="The Trappings of the Path", by="artist", open=["to", "count"], chore=True)
def give(
    table: Table,
    artist: Artist,
    item: Annotated[str, From("charms", "pills", "materials", "inventory")],
    *,
    to: Artist,
    count: Positive = 1,
) -> None:
    """Hand a charm with all that it holds, or pills, materials or other things, to another artist.

    Args:
        artist: The giver.
        item: What they give.
        to: Who gets it.
        count: How many.

    Example:
        "Bo Shan" "Copper Bell" --to "Lan Yue"
    """
    goods: list[Lot | Charm] = [*artist.lots, *artist.charms]
    gift = entry_named(goods, item, "charm, pill, material or thing")
    if to.name == artist.name:
        raise Illegal(f"{artist.name} has it already. Name someone else.", field="to")
    if count > (has := 1 if isinstance(gift, Charm) else gift.count):
        raise Illegal(f"{artist.name} has {has} of {gift.name}, not {count}.", field="count")
    table.title(f"{artist} gives {gift.name} to {to}", artist, to)
    table.confide(artist.privy or to.privy)
    if not isinstance(gift, Charm):
        return _hand_over(table, artist, to, gift, count)
    with changing(table, artist):
        table.drop(artist, Artist.charms, gift)
    gain_charm(table, to, structs.replace(gift, listing=None, contents=artist.inside(gift)))
    # Its uses go with it, or passing it round would refill them.
    if spent := holding(artist.spent, gift.name):
        table.drop(artist, Artist.spent, spent)
        table.put(to, Artist.spent, spent)
    for lot in artist.lots:
        if lot.name in gift.contents:
            _hand_over(table, artist, to, lot, lot.count)
    return None


def gain_charm(table: Table, artist: Artist, charm: Charm) -> None:
    """A new charm is worn, unless the house rule leaves it no place."""
    artist = table.fresh(artist)
    artist.check_unused(charm.name)
    stowed = charm.stowed or 0 < table.rules.charm_slots <= len(artist.worn)
    table.say(f"{artist} gains {charm}{', stowed' if stowed else ''}.")
    with changing(table, artist):
        table.put(artist, Artist.charms, structs.replace(charm, stowed=stowed))


def _hand_over(table: Table, giver: Artist, taker: Artist, lot: Lot, count: int) -> None:
    field = _FIELDS[type(lot)]
    table.update(giver, **{field: recounted(getattr(table.fresh(giver), field), lot, -count)})
    _gain(table, taker, lot, count)


def _gain(table: Table, artist: Artist, new: Lot, count: int) -> None:
    field = _FIELDS[type(new)]
    lots = getattr(table.fresh(artist), field)
    held = holding(lots, new.name) or new
    if structs.replace(new, name=held.name, count=held.count) != held:
        cause = f'{artist.name} has another kind of "{held.name}". Give each its own name.'
        raise Illegal(cause)
    table.update(artist, **{field: recounted(lots, held, count)})
    table.say(f"{artist} gains {f'{count} x ' if count > 1 else ''}{held.name}.")
