"""What an artist owns: wearing it, coming by it and giving it away."""

from typing import Annotated, Literal

from msgspec import structs

from dantian.engine import Count, From, Name, Positive, Word, action
from dantian.errors import Illegal, Invalid
from dantian.games.unending.crafting import check_unused
from dantian.games.unending.effects import Effects
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets.artist import Artist, begin
from dantian.games.unending.sheets.belongings import (
    Charm,
    Material,
    Pill,
    Stock,
    entry,
    recounted,
    swapped,
)
from dantian.games.unending.stress import refit
from dantian.games.unending.terms import moved
from dantian.names import match, same

Owned = Annotated[str, From("charms")]
Goods = Charm | Pill | Material

_DETAILS = {
    "supplies": (),
    "money": (),
    "material": ("grade", "aspect", "score"),
    "pill": ("grade", "aspect", "heals"),
    "charm": ("effect",),
}


def swap_charm(table: Table, artist: Artist, old: Charm, new: Charm | None) -> None:
    table.update(artist, charms=swapped(artist.charms, old, new))
    refit(table, artist)


@action(by="artist", open=["off"])
def wear(table: Table, artist: Artist, charm: Owned, *, off: bool = False) -> None:
    """Put a charm on, taking it back from the broker if need be, or stow it.

    Args:
        artist: Its owner.
        charm: The charm.
        off: Stow it, so that its effects stop.

    Example:
        "Bo Shan" "Copper Bell" --off
    """
    held = entry(artist.charms, charm, "finished charm")
    begin(table, artist, f"{'stows' if off else 'wears'} {held.name}")
    if held.listing:
        table.say("It is no longer on sale.")
    table.say(f"Its effects {'stop' if off else 'apply'}.")
    swap_charm(table, artist, held, structs.replace(held, stowed=off, listing=None))


@action()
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
) -> None:
    """Add something bought, won or found to an artist's sheet.

    Args:
        artist: Who gets it.
        kind: What sort of thing it is.
        name: The name of a material, pill or charm.
        count: How many.
        price: What they pay for the lot.
        grade: The grade of a new material or pill.
        aspect: The aspect of a new material or pill.
        score: What a material adds to a design, if not its grade.
        heals: The points of physical healing that a pill gives.
        effect: What a charm does.

    Example:
        "Bo Shan" supplies --count 3 --price 15
        "Lan Yue" pill "Cinder Drop" --grade 2 --aspect fire
    """
    if price > artist.money:
        raise Illegal(f"That costs {price}, and {artist.name} has {artist.money} in money.")
    if (kind in ("supplies", "money")) != (name is None):
        raise Invalid("A material, pill or charm needs a name. Supplies and money take --count.")
    given = {"grade": grade, "aspect": aspect, "score": score, "heals": heals, "effect": effect}
    if idle := [key for key, value in given.items() if value and key not in _DETAILS[kind]]:
        raise Invalid(f"--{idle[0]} is not for {kind}. Leave it out.")
    begin(table, artist, f"{'buys' if price else 'gains'} {name or kind}")
    if price:
        table.say(f"Money {moved(artist.money, artist.money - price)}.")
        artist = table.update(artist, money=artist.money - price)
    if name is None:
        before = getattr(artist, kind)
        table.update(artist, **{kind: before + count})
        table.say(f"{kind.title()} {moved(before, before + count)}.")
    elif kind == "charm":
        _receive(table, artist, Charm(name=name, effects=effect), count)
    elif grade is None:
        held = [each for each in _goods(artist) if same(name, [each.name])]
        if not held or not isinstance(held[0], Pill if kind == "pill" else Material):
            raise Invalid(f'{artist.name} has no {kind} "{name}" yet. Give its --grade.')
        _receive(table, artist, held[0], count)
    elif kind == "material":
        _receive(
            table, artist, Material(name=name, aspects=aspect, grade=grade, score=score), count
        )
    elif len(aspect) > 1 or not (aspect or heals):
        raise Invalid("A pill has one --aspect, or none if it only --heals.")
    else:
        pill = Pill(name=name, aspect=next(iter(aspect), None), grade=grade, heals=heals)
        _receive(table, artist, pill, count)


@action(by="artist", open=["to", "count"])
def give(
    table: Table,
    artist: Artist,
    item: Annotated[str, From("charms", "pills", "materials")],
    *,
    to: Artist,
    count: Positive = 1,
) -> None:
    """Hand a charm, pills or materials to another artist.

    Args:
        artist: The giver.
        item: What they give.
        to: Who gets it.
        count: How many.

    Example:
        "Bo Shan" "Copper Bell" --to "Lan Yue"
    """
    goods = {each.name: each for each in _goods(artist)}
    gift = goods[match(item, goods, "charm, pill or material")]
    if to.name == artist.name:
        raise Illegal(f"{artist.name} has it already. Name someone else with --to.")
    if count > (has := 1 if isinstance(gift, Charm) else gift.count):
        raise Illegal(f"{artist.name} has {has} of {gift.name}, not {count}.")
    table.title(f"{artist.name} gives {gift.name} to {to.name}")
    table.confide(artist.privy or to.privy)
    for party in (artist, to):
        table.confide(party.seen_by(table))
    if isinstance(gift, Charm):
        swap_charm(table, artist, gift, None)
        gift = structs.replace(gift, listing=None)
    elif isinstance(gift, Pill):
        table.update(artist, pills=recounted(artist.pills, gift, -count))
    else:
        table.update(artist, materials=recounted(artist.materials, gift, -count))
    _receive(table, to, gift, count)


def _goods(artist: Artist) -> tuple[Goods, ...]:
    return (*artist.materials, *artist.pills, *artist.charms)


def _receive(table: Table, artist: Artist, goods: Goods, count: int) -> None:
    if isinstance(goods, Charm):
        if count > 1:
            raise Invalid("No two charms are alike. Leave out --count.")
        check_unused(artist, goods.name)
        table.update(artist, charms=(*artist.charms, goods))
        refit(table, artist)
    elif isinstance(goods, Pill):
        table.update(artist, pills=_stocked(artist.pills, goods, count))
    else:
        table.update(artist, materials=_stocked(artist.materials, goods, count))
    table.say(f"{artist.name} gains {f'{count} x ' * (count > 1)}{goods.name}.")


def _stocked(stocks: tuple[Stock, ...], new: Stock, count: int) -> tuple[Stock, ...]:
    held = next((each for each in stocks if same(new.name, [each.name])), new)
    if structs.replace(new, name=held.name, count=held.count) != held:
        raise Illegal(f'They have another kind of "{held.name}" already. Give each its own name.')
    return recounted(stocks, held, count)
