"""What a campaign is made of: frozen records that a game subclasses.

Their hooks take the game's own `Table`, which is built on these, and so is `Any` here.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Final, Self

from msgspec import Struct

from dantian.engine.audience import EVERYONE, GM, Audience, both
from dantian.engine.blocks import Gauge, Grid
from dantian.engine.figures import Figure
from dantian.engine.homebrew import Counter, Ongoing, Spent, Thing
from dantian.engine.schema.marks import Name, Word
from dantian.mentions import named
from dantian.reading.wording import Wording

FULL: Final = -1
"""The default of a stock that starts full when a sheet leaves it out; `settle` fills it."""

Shown = str | Gauge | tuple[Gauge, ...] | Grid | None
"""How a field appears on a printed sheet. None leaves it off."""


class OnDemand(Mapping[str, object]):
    """Derived values, each worked out only when it is read. A plan's goal reads just one."""

    def __init__(self, **ways: Callable[[], object]) -> None:
        self._ways = ways

    def __getitem__(self, field: str) -> object:
        return self._ways[field]()

    def __contains__(self, field: object) -> bool:
        return field in self._ways

    def __iter__(self) -> Iterator[str]:
        return iter(self._ways)

    def __len__(self) -> int:
        return len(self._ways)


class Record(Struct, frozen=True, kw_only=True):
    """Anything that the campaign saves.

    A field's name is its key in sheets and in saved campaigns, so renaming one needs a migration.
    """

    section: ClassVar[str] = "*records"
    """The record's table in a sheets file, such as "artists". A star stands for several."""
    bookkeeping: ClassVar[tuple[str, ...]] = ()
    """The fields in which the rules keep their place. No post prints them."""

    def settle(self, table: Any) -> Self:
        """After the GM has loaded or edited this: fill in what was left out, or refuse it.

        Settling a settled record changes nothing.
        """
        return self

    def revised(self, table: Any, old: Self) -> Self:
        """Before `settle`, when the GM has changed this from `old`: carry over what follows."""
        return self

    def refit(self, table: Any) -> Self:
        """After the GM has changed something else, such as a house rule: fit within new limits."""
        return self

    def derived(self, table: Any) -> Mapping[str, object]:
        """Values worked out from the record, which `show` lays over its fields."""
        return {}

    def card(self, table: Any) -> Mapping[str, Shown]:
        """The fields and derived values that deserve better than the default layout."""
        return {}

    def followed(self, table: Any) -> Mapping[str, Iterable[Figure]]:
        """What posts and charts follow of a field, where its plain value does not say it."""
        return {}

    def seen_by(self, table: Any) -> Audience:
        """Who knows that this exists."""
        return EVERYONE

    def audience(self, table: Any, field: str) -> Audience:
        """Of those, who knows this field or derived value."""
        return GM


class State(Record, frozen=True, kw_only=True):
    """A record of which a campaign has exactly one, such as its clock. All fields have defaults."""

    def unmindful_of(self, name: str) -> Self:
        """Without what it only remembers of a character, such as a fight that has ended."""
        return self


class Sheet(Record, frozen=True, kw_only=True):
    """A record with a name."""

    section: ClassVar[str] = "*sheets"
    wording: ClassVar[Mapping[str, Wording]] = {}
    """How players word it on a page: under "" the sheet itself, and under a field its entries."""
    name: Name
    hidden: bool = False
    """Players do not know that it exists."""
    unmet: bool = False
    """Players do not know of it until a public action shows it."""
    notes: str = ""
    """The GM's own; no player ever sees them."""
    alias: Name | None = None
    """What players and readers know it as, until you remove this."""
    name_known: bool = False
    """Players knew its name before it had an alias, so their own sheets keep that."""
    unseen: tuple[Name, ...] = ()
    """The names of effects and other entries on it that players do not know of."""
    about: dict[Name, int | str] = {}
    """Anything else worth writing down, such as an age or a description."""
    counters: dict[Name, Counter] = {}
    """Numbers that the rules never mention, each with a maximum and a refill if you like."""
    inventory: tuple[Thing, ...] = ()
    """Things that have no rule."""
    tags: tuple[Word, ...] = ()
    """Words that an effect's "against" can name, such as spirit."""

    def __format__(self, spec: str) -> str:
        """In a report's text, `f"{sheet}"` is a mention, which follows renames and aliases."""
        return named(self.name)

    @property
    def known_as(self) -> str:
        """What players call it just now."""
        return self.alias or self.name

    @classmethod
    def noun(cls) -> str:
        """What one is called in messages."""
        return "".join(f" {c.lower()}" if c.isupper() else c for c in cls.__name__).strip()

    @classmethod
    def unnamed(cls, raw: Mapping[str, Any]) -> str | None:
        """The name of a sheet that is given without one, if its other keys supply it."""
        return None

    @classmethod
    def read_card(cls, label: str, text: str, within: str = "") -> Mapping[str, Any] | None:
        """The keys that a line of `card` stands for, where it is not plain "field: value". For a
        cell of a table, `within` is the table's field and the keys are those of the row's entry."""
        return None

    def seen_by(self, table: Any) -> Audience:
        return GM if self.hidden else EVERYONE

    def homebrew_audience(self, table: Any, field: str) -> Audience:
        """Of those, who knows the fields that all sheets have, such as counters."""
        return EVERYONE

    def leave(self, table: Any) -> None:
        """Before the GM removes this: take it out of whatever it is part of."""

    def as_pattern(self, table: Any) -> Self:
        """This as the pattern for another: without whatever only one sheet can have."""
        return self


class PastedPage(Struct, frozen=True):
    """The page that a character was imported from."""

    template: str
    renamed: tuple[tuple[str, str], ...] = ()
    """The old and new names of the sheets on it that have been renamed since, in order."""

    def following(self, old: str, new: str) -> PastedPage:
        # The template is JSON, in which a name's quotes have been escaped.
        named = old.split('"')[0].lower() in self.template.lower()
        if named or any(old == name for _, name in self.renamed):
            return PastedPage(self.template, (*self.renamed, (old, new)))
        return self


class Character(Sheet, frozen=True, kw_only=True):
    """Someone who can act, be asked and know things. Only a player's sheet is open to players."""

    section: ClassVar[str] = "*characters"
    unlisted: ClassVar[tuple[str, ...]] = ("pasted_page",)
    player: bool = False
    """A player's character has a link at the web table, and its sheet is open to the players."""
    revealed: bool = False
    """Players may read this sheet, though it is the GM's."""
    standing: dict[Word, str] = {}
    """Answers given once and for all, by the topic of the question."""
    formerly: tuple[Name, ...] = ()
    """Earlier names, for the GM's memory."""
    mask: Name | None = None
    """The face that players see just now, and take for someone else."""
    faces: tuple[Name, ...] = ()
    """The masks that players have seen, and do not know to be this character."""
    ongoing: tuple[Ongoing, ...] = ()
    """Effects that lie on them for now, such as a blessing or a pill."""
    spent: tuple[Spent, ...] = ()
    """The uses of limited effects that have gone."""
    pasted_page: PastedPage | None = None

    @property
    def privy(self) -> Audience:
        """Who may read this sheet, and hear what changes on it."""
        is_open = self.player or (self.revealed and not self.mask)
        return EVERYONE if is_open and not self.hidden else GM

    @property
    def known_as(self) -> str:
        return self.mask or self.alias or self.name

    @property
    def masks(self) -> tuple[str, ...]:
        """Every face that they wear or have been seen in, the present one last."""
        return (*(face for face in self.faces if face != self.mask), *filter(None, [self.mask]))

    def audience(self, table: Any, field: str) -> Audience:
        return self.privy

    def homebrew_audience(self, table: Any, field: str) -> Audience:
        return both(self.privy, self.audience(table, field))

    def effect_sources(self, table: Any) -> Iterable[Any]:
        """A `Source` for each trait and the like, for a GM's own moves. What lies on them counts
        without this."""
        return ()

    def in_party(self, players: Sequence[Any]) -> bool:
        """Whether they hear what was told to the party, even before they joined it."""
        return self.player

    def testable_stocks(self, table: Any) -> Iterable[Gauge]:
        """The stocks that an effect's condition can test, as in "while anam above 50%"."""
        return ()

    def question_topics(self, table: Any) -> Mapping[str, Iterable[str] | None] | None:
        """The topics that they can be asked about, each with every answer that could ever fit, or
        None for a number or free words. A standing answer outside these is refused."""
        return None


class About(State, frozen=True):
    """The campaign's own particulars."""

    section: ClassVar[str] = "campaign"
    title: str = ""

    def audience(self, table: Any, field: str) -> Audience:
        return EVERYONE


class Scene(State, frozen=True):
    """What holds for everyone just now, such as night or fog."""

    section: ClassVar[str] = "scene"
    conditions: tuple[Ongoing, ...] = ()
    unseen: tuple[Name, ...] = ()
    """The names of the conditions that players do not know of."""

    def audience(self, table: Any, field: str) -> Audience:
        return GM if field == "unseen" else EVERYONE


Key = tuple[str, str]
"""A record's section and name. A state's name is ""."""

GMS_OWN: Final[Mapping[str, object]] = {
    **dict.fromkeys(("hidden", "unmet", "name_known"), False),
    **dict.fromkeys(("formerly", "faces", "unseen"), ()),
    "notes": "",
    "alias": None,
    "mask": None,
    "pasted_page": None,
}
"""The fields of a sheet that only the GM knows, and what stands in for each."""

_OPEN = ("name", "player", "revealed")
_HOMEBREW = ("about", "counters", "inventory", "tags", "ongoing", "spent")


def key_of(record: Record) -> Key:
    return record.section, record.name if isinstance(record, Sheet) else ""


def field_audience(table: Any, record: Record, field: str) -> Audience:
    """Of those who know of a record, who knows one field or derived value."""
    if not isinstance(record, Sheet):
        return record.audience(table, field)
    if field in GMS_OWN:
        return GM
    if field == "standing":
        return (record.name,)
    if field in _HOMEBREW:
        return record.homebrew_audience(table, field)
    return EVERYONE if field in _OPEN else record.audience(table, field)


def known_to(table: Any, record: Record, field: str) -> Audience:
    """Who knows one field or derived value of a record."""
    return both(record.seen_by(table), field_audience(table, record, field))
