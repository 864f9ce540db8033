"""A foe in one line."""

from typing import Annotated

from msgspec import Meta, structs

from dantian.engine import GM, Count, Name, Positive, Word, action
from dantian.games.unending.rules import Table
from dantian.games.unending.sheets import Artist
from dantian.games.unending.sheets.belongings import Attack
from dantian.games.unending.sheets.profile import Profile
from dantian.games.unending.sheets.qualities import Attributes, Derived, Override, Score
from dantian.games.unending.terms import TRACKS

_WHY = "as given"


@action(title="A new foe: {name}", book="Combat")
def npc(
    table: Table,
    name: Name,
    pool: Attack,
    *,
    threshold: Positive | None = None,
    boxes: Annotated[int, Meta(ge=1, le=100)] | None = None,
    type: Word | None = None,
    hardness: Count = 0,
    dexterity: Score = 1,
    tag: tuple[Word, ...] = (),
    hidden: bool = False,
) -> None:
    """Add a foe who has only a pool, which they roll for free in combat and in opposed checks.

    Args:
        name: What to call them.
        pool: Their dice, as the quest writes them: 25d10s7.
        threshold: Their damage threshold. Otherwise 4, as with attributes of 1.
        boxes: The length of each stress track. Otherwise 2.
        type: The type that their attack counts as, such as warrior.
        hardness: A round lost by no more than this deals them nothing.
        dexterity: For the first tempo.
        tag: A word that an effect's "against" can name, such as spirit.
        hidden: Players do not know of them yet.

    Example:
        Thug 25d10s7 --threshold 9 --boxes 3
    """
    attack = structs.replace(pool, type=type or pool.type, cost=0)
    table.rules.check_type(attack.type)
    stated: dict[Derived, int | None] = {
        "damage_threshold": threshold,
        "physical_boxes": boxes,
        "mental_boxes": boxes,
        "social_boxes": boxes,
    }
    foe = Artist(
        name=name,
        attack=attack,
        overrides={key: Override(value=n, why=_WHY) for key, n in stated.items() if n},
        attributes=Attributes(dexterity=dexterity),
        hardness=hardness,
        tags=tag,
        hidden=hidden,
    )
    profile = Profile(table, table.add(foe))
    table.confide(GM)
    tracks = "/".join(str(profile.boxes(track)) for track in TRACKS)
    table.book(f"{attack}, damage threshold {profile.damage_threshold}, boxes {tracks}.")
