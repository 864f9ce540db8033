"""A character's sheet, and the sides that share what they learn."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, Self, cast

from msgspec import Meta, Struct, structs

from dantian import engine
from dantian.engine import (
    EVERYONE,
    FULL,
    GM,
    Audience,
    Count,
    Gauge,
    Name,
    Positive,
    Ref,
    Shown,
    Word,
)
from dantian.errors import Invalid
from dantian.games.seln.elements import ELEMENTS, Crystal, Element, Ki, Term
from dantian.games.seln.rules import Table
from dantian.games.seln.soccer.match import Match
from dantian.names import fold

Circle = Annotated[int, Meta(ge=1, le=99)]
ArtName = Annotated[str, Ref("arts")]
ItemName = Annotated[str, Ref("items")]
ObjectName = Annotated[str, Ref("objects")]

_KNOWN_TO = "known_to_"
_PLAIN_TO_SEE = ("side", "zone", "restraints")
_NEW_AURA, _NEW_HEALTH, _NEW_CHARGE = 5, 2, 1
_folded = lru_cache(maxsize=256)(fold)


class Syncable(engine.Sheet, frozen=True, kw_only=True):
    """An Art or a piece of equipment. Its bonus counts while it is synced to an open Chakra."""

    circle: Circle = 1
    bonus: dict[Element, int] = {}


class Bond(Struct, frozen=True, kw_only=True):
    """A restraint that someone is wearing."""

    item: ItemName
    element: Element
    penalty: Count
    difficulty: Count
    counter: Count = 0
    """What wearing it down was rolled to take; 0 until someone tries."""
    worn: Count = 0
    stuck: bool = False


class Picks(Struct, frozen=True):
    """Topics that Analyze has earned and that are not yet chosen."""

    left: Positive
    flourish: bool = False


class Cultivator(engine.Character, frozen=True, kw_only=True):
    section: ClassVar[str] = "characters"

    side: Name | None = None
    circle: Circle = 2
    primary: Element | None = None
    secondary: Element | None = None
    bane: Element | None = None
    ki: dict[Element, Ki] = {}
    charge: dict[Element, Count] = {}
    charge_max: dict[Element, Count] = {}
    aura: Count = FULL
    aura_max: Count = FULL
    health: Count = FULL
    health_max: Count = FULL
    zone: Name | None = None
    speed: Count = 0
    might: Literal["weak", "strong", "strongest"] = "strong"
    evil: bool = False
    path: Word | None = None
    grace: Word | None = None

    chakra: dict[Element, Count] = {}
    synced: dict[Element, tuple[Annotated[str, Ref("arts", "items")], ...]] = {}
    abilities: tuple[Name, ...] = ()
    hearth: dict[Element, int] = {}
    items: tuple[ItemName, ...] = ()
    cores: dict[Crystal, Count] = {}
    reagents: dict[Name, Count] = {}
    crafted: tuple[Annotated[str, Ref("recipes")], ...] = ()
    studied: tuple[Name, ...] = ()
    """What they scrapped to learn from. It may not have a recipe yet."""
    downtime_spent: Count = 0
    copying: dict[ArtName, Count] = {}
    copied: tuple[ArtName, ...] = ()

    bonus_ki: Count = 0
    next_penalty: Count = 0
    restraints: tuple[Bond, ...] = ()
    following: Annotated[str, Ref("ley_lines")] | None = None
    drew: bool = False
    jury_rigged: bool = False
    weak_points: tuple[ObjectName, ...] = ()
    picks: dict[ObjectName, Picks] = {}
    gauged: dict[Word, tuple[str, ...]] = {}
    """What each side has learned of them."""

    @classmethod
    def noun(cls) -> str:
        return "character"

    @property
    def camp(self) -> str:
        """Their side, spelled as knowledge is filed."""
        return _folded(self.side or "")

    @property
    def private(self) -> Audience:
        """Who may read their sheet."""
        return EVERYONE if self.player else (self.name,)

    @property
    def restrained(self) -> set[Element]:
        return {bond.element for bond in self.restraints}

    def boosts(self, table: Table, element: Element) -> Iterator[Term]:
        """What their Arts and equipment add to an element."""
        for chakra, names in self.synced.items():
            for name in () if chakra in self.restrained else names:
                sheet = cast(
                    Syncable | None, table.read(("arts", name)) or table.read(("items", name))
                )
                if sheet and (bonus := sheet.bonus.get(element)):
                    # Naming a foe's Art would do Gauge's work for free.
                    yield Term(bonus, name if self.player else "synced")

    def standard(self, table: Table, element: Element) -> int:
        ki = self.ki[element]
        if not (ki.dice and self.synced):
            return ki.standard
        return ki.standard + sum(term.value for term in self.boosts(table, element))

    def why_helpless(self, table: Table) -> str:
        """Why they can take no Actions, or "" if they can."""
        if len(self.restrained) == len(ELEMENTS):
            return "is restrained in all four elements"
        if self.restraints and self.might == "weak":
            return "is weak and restrained"
        return "has no Health" if table.rules.down_at_no_health and not self.health else ""

    def settle(self, table: Table) -> Self:
        affinities = [e for e in (self.primary, self.secondary, self.bane) if e]
        if len(set(affinities)) < len(affinities):
            raise Invalid("The primary, secondary and bane elements must all differ.")
        self._check_chakra(table)
        most = {e: self.charge_max.get(e, self.charge.get(e) or _NEW_CHARGE) for e in ELEMENTS}
        charge = {e: self.charge.get(e, most[e]) for e in ELEMENTS}
        for e in ELEMENTS:
            if charge[e] > most[e] and not table.rules.reinforce_past_maximum:
                raise Invalid(f"charge.{e} is {charge[e]}, above charge_max.{e} of {most[e]}.")
        aura, aura_max = _stock(self.aura, self.aura_max, _NEW_AURA)
        health, health_max = _stock(self.health, self.health_max, _NEW_HEALTH)
        return structs.replace(
            self,
            side=self.side or ("party" if self.player else "foes"),
            ki={e: self.ki.get(e) or self._new_ki(e) for e in ELEMENTS},
            charge=charge,
            charge_max=most,
            aura=aura,
            aura_max=aura_max,
            health=health,
            health_max=health_max,
        )

    def refit(self, table: Table) -> Self:
        if table.rules.reinforce_past_maximum:
            return self
        charge = {e: min(held, self.charge_max.get(e, held)) for e, held in self.charge.items()}
        return structs.replace(self, charge=charge)

    def _new_ki(self, element: Element) -> Ki:
        return Ki(2, {self.bane: 6, self.primary: 10}.get(element, 8))

    def _check_chakra(self, table: Table) -> None:
        for element, names in self.synced.items():
            if len(names) > self.chakra.get(element, len(names)):
                raise Invalid(f"More is synced to {element} than chakra.{element} allows.")
            for name in names:
                if name not in self.items and not table.read(("arts", name)):
                    raise Invalid(f'"{name}" is synced, so it must be among the items too.')

    def derived(self, table: Table) -> Mapping[str, object]:
        return {
            "standard": {element: self.standard(table, element) for element in ELEMENTS},
            "speed_now": self.speed * (2 if self.following else 1),
            **known_to_sides(self.gauged),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "aura": Gauge("Aura", self.aura, self.aura_max, boxes=True),
            "health": Gauge("Health", self.health, self.health_max, boxes=True),
            "charge": tuple(
                Gauge(f"{e.title()} Charge", self.charge[e], self.charge_max[e], boxes=True)
                for e in ELEMENTS
                if self.charge_max[e]
            ),
            "ki": ", ".join(f"{e.title()} {ki}" for e, ki in self.ki.items()),
            "standard": ", ".join(f"{e.title()} {self.standard(table, e)}" for e in ELEMENTS),
            "restraints": ", ".join(map(bond_text, self.restraints)),
            "might": None if self.might == "strong" else self.might,
            "speed_now": str(self.speed * 2) if self.following and self.speed else None,
            **dict.fromkeys(("aura_max", "health_max", "charge_max", "gauged")),
        }

    def audience(self, table: Table, field: str) -> Audience:
        if field == "gauged" or field.startswith(_KNOWN_TO):
            return knowers(table, field)
        if field in _PLAIN_TO_SEE:
            return EVERYONE
        # A shot's Penalty counts the other team's Charge, so on the pitch it is no secret.
        if field in ("charge", "charge_max"):
            match = table.the(Match)
            return EVERYONE if match.running and match.fields(self.name) else self.private
        return self.private

    def leave(self, table: Table) -> None:
        table.the(Match).withdraw(table, self.name)


def _stock(now: int, most: int, usual: int) -> tuple[int, int]:
    if now == FULL:
        now = usual if most == FULL else most
    return now, max(now, most)


def bond_text(bond: Bond) -> str:
    notes = [f"{bond.element.title()} -{bond.penalty}", "stuck" * bond.stuck]
    notes.append(f"{bond.counter - bond.worn} to break" if bond.counter else "")
    return f"{bond.item} ({', '.join(filter(None, notes))})"


def members(table: Table, *sides: str) -> Audience:
    """Everyone on these sides."""
    camps = table.survey(_camps) if sides else {}
    return tuple(name for side in dict.fromkeys(sides) for name in camps.get(side, ()))


def _camps(table: Table) -> dict[str, list[str]]:
    camps: dict[str, list[str]] = {}
    for who in table.all(Cultivator):
        camps.setdefault(who.camp, []).append(who.name)
    return camps


def known_to_sides(knowledge: Mapping[str, object]) -> dict[str, object]:
    """Each side's knowledge as a derived value of its own, so that each has its own audience."""
    return {_KNOWN_TO + side: known for side, known in knowledge.items()}


def knowers(table: Table, field: str) -> Audience:
    """The side that one of `known_to_sides` belongs to. Any other field is the GM's."""
    return members(table, field.removeprefix(_KNOWN_TO)) if field.startswith(_KNOWN_TO) else GM


def adding(held: Iterable[str], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*held, *more)))


def without(held: tuple[str, ...], name: str) -> tuple[str, ...]:
    """The names with one copy of this one taken out, if it is there."""
    at = held.index(name) if name in held else len(held)
    return held[:at] + held[at + 1 :]
