"""A character's sheet."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Struct, structs

from dantian.engine import (
    EVERYONE,
    FULL,
    Amount,
    Audience,
    Bearing,
    Count,
    Fact,
    Figure,
    Gauge,
    Holding,
    Name,
    Positive,
    Ref,
    Sheet,
    Shown,
    Source,
    Term,
    Word,
    bearing,
    total,
)
from dantian.engine.schema.plain import defaults
from dantian.engine.sheets import Scene
from dantian.errors import Invalid
from dantian.games.seln.effects import BONUS, DAMAGE, KI, PENALTY
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets.art import Syncable
from dantian.games.seln.sheets.match import Match
from dantian.games.seln.sheets.wording import CULTIVATOR
from dantian.games.seln.sides import KNOWN_TO, Member, knowers, known_to_sides
from dantian.games.seln.terms import (
    ATTRIBUTES,
    ELEMENTS,
    INTERFERENCE,
    UPKEEP,
    ZONES,
    AnyElement,
    ArtName,
    Circle,
    Crystal,
    Element,
    ItemName,
    Ki,
    ObjectName,
    RecipeName,
    spoken,
    zone_key,
)
from dantian.names import same

_PLAIN_TO_SEE = ("side", "zone", "restraints")
_HISTORY = (
    *("next_penalty", "restraints", "following", "drew", "jury_rigged", "weak_points"),
    *("inspecting", "focused_on", "tried", "picks", "gauged", "orders"),
)
_NEW_AURA, _NEW_HEALTH, _NEW_CHARGE = 5, 2, 1


class Bond(Struct, frozen=True, kw_only=True):
    """A restraint that someone is wearing."""

    item: ItemName
    """The restraint."""
    element: Element
    """The element that it locks."""
    penalty: Count
    """Taken from every Challenge in that element."""
    difficulty: Count
    """The number to meet to remove it."""
    counter: Count = 0
    """What wearing it down was rolled to take; 0 until someone tries."""
    worn: Count = 0
    """The Actions spent so far on wearing it down."""
    outlasted: bool = False
    """It outlasted a Scene under harder restraints, so there is one try left at it."""
    stuck: bool = False
    """The one try failed, and it stays on until help is found."""

    def __str__(self) -> str:
        notes = [f"{self.element.title()} -{self.penalty}"]
        notes.append("stuck" if self.stuck else ("one try left" if self.outlasted else ""))
        notes.append(f"{self.counter - self.worn} to break" if self.counter else "")
        return f"{self.item} ({', '.join(filter(None, notes))})"


class Picks(Struct, frozen=True):
    """Topics that Analyze has earned and that are not yet chosen."""

    left: Positive
    """How many."""
    flourish: bool = False
    """History and resonance can be chosen too."""


class Order(Struct, frozen=True):
    """One decision of a match, made in advance."""

    topic: Word
    """The decision, such as move."""
    pick: Annotated[str, Ref("characters", "arts", "items", loose=True)]
    """What is chosen."""


class Try(Struct, frozen=True):
    deed: Word
    """What was tried."""
    at: Annotated[str, Ref("characters", "items", "ley_lines", "objects", loose=True)]
    """On whom, or on what."""


class Cultivator(Member, frozen=True, kw_only=True):
    bookkeeping: ClassVar = (
        *("inspecting", "drew", "jury_rigged", "picks", "weak_points", "orders", "next_penalty"),
        *("crafted", "studied", "downtime_spent"),
    )
    wording: ClassVar = CULTIVATOR

    circle: Circle = 2
    """Their Circle, the C of the rules."""
    primary: AnyElement | None = None
    """Their Primary element, whose Arts are quicker to copy."""
    secondary: AnyElement | None = None
    """Their Secondary element."""
    bane: AnyElement | None = None
    """The element that they can never draw on or copy Arts from."""
    ki: dict[Element, Ki] = {}
    """The dice and attribute of each element, such as 3d8+5."""
    charge: dict[Element, Count] = {}
    """The Charge held now. Left out, it is full."""
    charge_max: dict[Element, Count] = {}
    """The Charge that each new Scene refills to."""
    aura: Count = FULL
    """Takes damage before Health does."""
    aura_max: Count = FULL
    """Their Aura when unhurt."""
    health: Count = FULL
    """Takes the damage that Aura cannot."""
    health_max: Count = FULL
    """Their Health when unhurt."""
    zone: Name | None = None
    """Where they stand. Any name will do."""
    speed: Count = 0
    """Doubled while they follow a ley line."""
    might: Literal["weak", "strong", "strongest"] = "strong"
    """The weak fall to one restraint, and the strongest can burn one out."""
    evil: bool = False
    """A fouled ley line feeds them instead of draining them."""
    path: Word | None = None
    """Their Path, whose Arts they may copy."""
    grace: Word | None = None
    """Their Grace, whose Arts they may copy."""

    chakra: dict[Element, Count] = {}
    """How many things each element can have synced. Left out, there is no limit."""
    synced: dict[Element, tuple[Annotated[str, Ref("arts", "items")], ...]] = {}
    """The Arts and items in use, by the element of their Chakra."""
    abilities: tuple[Name, ...] = ()
    """A simplified foe's powers, which Gauge reveals one at a time."""
    hearth: dict[Element, int] = {}
    """What their Hearth adds. Its Fire bonus counts in Synthesis."""
    items: tuple[ItemName, ...] = ()
    """What they hold. Name an item twice for two copies."""
    cores: dict[Crystal, Count] = {}
    """Crystal cores in hand, by kind, such as AirFire."""
    reagents: dict[Name, Count] = {}
    """Reagents in hand, by name."""
    crafted: tuple[RecipeName, ...] = ()
    """The recipes that they have made, and so can repair."""
    studied: tuple[Annotated[Name, Ref("recipes", "items", loose=True)], ...] = ()
    """What they scrapped to learn from. It may not have a recipe yet."""
    downtime_spent: Count = 0
    """The downtime actions that repairs have taken."""
    copying: dict[ArtName, Count] = {}
    """The running total toward each Art that they are copying."""
    copied: tuple[ArtName, ...] = ()
    """Arts that they know by copying, and have still to pay for."""

    bonus_ki: Count = 0
    """Bonus Ki saved up, to be declared before a roll."""
    next_penalty: Count = 0
    """Taken from their next Challenge, and then gone."""
    restraints: tuple[Bond, ...] = ()
    """The restraints that they wear."""
    following: Annotated[str, Ref("ley_lines")] | None = None
    """The ley line that they are walking."""
    drew: bool = False
    """They have drawn on a ley line this turn."""
    tried: tuple[Try, ...] = ()
    """What their player has had them try this turn."""
    jury_rigged: bool = False
    """They have jury rigged this Scene."""
    weak_points: tuple[ObjectName, ...] = ()
    """Objects on which they roll twice this Scene."""
    inspecting: tuple[Annotated[Name, Ref("items", loose=True)], ...] = ()
    """The items whose Cores they have tried today, and so may go on trying."""
    unsynced: tuple[Annotated[Name, Ref("arts", loose=True)], ...] = ()
    """Arts that they have, and are not using."""
    focused_on: tuple[ObjectName, ...] = ()
    """Objects that have earned them a Bonus Ki this Scene."""
    picks: dict[ObjectName, Picks] = {}
    """Topics that Analyze has earned, by object."""
    gauged: dict[Word, tuple[Annotated[str, Ref("arts", "items", loose=True)], ...]] = {}
    """What each side has learned of them."""
    orders: tuple[Order, ...] = ()
    """What they have been told to do in the next round of a match."""

    @property
    def restrained(self) -> set[Element]:
        return {bond.element for bond in self.restraints}

    @property
    def in_use(self) -> list[str]:
        return [name for names in self.synced.values() for name in names]

    def reagents_held(self, name: str) -> int:
        return self.reagents.get(same(name, self.reagents) or name, 0)

    def stands_in(self, *zones: str) -> bool:
        return self.zone is not None and zone_key(self.zone) in map(zone_key, zones)

    def gear(self, table: Table) -> list[Source]:
        """Their Arts and equipment, unless a restraint has locked the Chakra."""
        names = (n for e, held in self.synced.items() if e not in self.restrained for n in held)
        sheets = (table.read(("arts", name)) or table.read(("items", name)) for name in names)
        return [sheet.source for sheet in sheets if isinstance(sheet, Syncable)]

    def counting(
        self,
        table: Table,
        element: Element,
        *deeds: str,
        invoked: Iterable[Source] = (),
        against: Sheet | None = None,
    ) -> list[Bearing]:
        """The effects that count in an element: their gear's, their own and the scene's."""
        if not (self.synced or self.ongoing or table.the(Scene).conditions):
            return []
        rolls = element, ATTRIBUTES[element], *deeds
        counted = bearing(table, self, rolls, [*self.gear(table), *invoked], against=against)
        return [each for each in counted if each.effect.unit != DAMAGE]

    def added(
        self, table: Table, element: Element, counted: Iterable[Bearing], *, rolled: bool = False
    ) -> Iterator[Term]:
        """What effects and restraints add to a roll, or else to a Standard Value."""
        for label, effect in counted:
            die = 0 if rolled else self.ki[element].sides
            halves = {BONUS: 2, PENALTY: -2, KI: die}.get(effect.unit, 0)
            # Naming a foe's Art would do Gauge's work for free.
            seen = self.player or any(label == each.name for each in table.the(Scene).conditions)
            yield Term(label if seen else "unseen", effect.amount * halves // 2)
        for bond in self.restraints:
            if bond.element == element and (rolled or table.rules.restraints_lower_standard):
                yield Term(bond.item, -bond.penalty, not rolled and Rules.restraints_lower_standard)

    def standard(
        self, table: Table, element: Element, counted: Iterable[Bearing] | None = None
    ) -> int:
        """Their Standard Value: with these effects, or else with those of their own gear."""
        if counted is None:
            gear = self.counting(table, element) if self.synced else ()
            counted = [each for each in gear if each.label in self.in_use]
        ki = self.ki[element]
        return ki.standard + total(self.added(table, element, counted)) if ki.dice else 0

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
        return Ki(2, 6 if element == self.bane else 10 if element == self.primary else 8)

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

    def followed(self, table: Table) -> Mapping[str, Iterable[Figure]]:
        return {
            "ki": [Fact(f"{element.title()} Ki", str(ki)) for element, ki in self.ki.items()],
            "standard": [],
            "speed_now": [],
            "synced": [],
            "bonus_ki": [Amount("Bonus Ki", self.bonus_ki)],
            "reagents": [Holding(name, count=count) for name, count in self.reagents.items()],
            "copied": [Holding(name, "copied Art") for name in self.copied],
            "abilities": [Holding(name, "ability") for name in self.abilities],
            "restraints": [Holding(bond.item, "restraint") for bond in self.restraints],
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {
            "aura": Gauge("Aura", self.aura, self.aura_max, boxes=True),
            "health": Gauge("Health", self.health, self.health_max, boxes=True),
            "charge": tuple(
                Gauge(f"{e.title()} Charge", self.charge[e], self.charge_max[e], boxes=True)
                for e in ELEMENTS
            ),
            "ki": ", ".join(f"{e.title()} {ki}" for e, ki in self.ki.items()),
            "standard": ", ".join(f"{e.title()} {self.standard(table, e)}" for e in ELEMENTS),
            "restraints": ", ".join(map(str, self.restraints)),
            "orders": ", ".join(self._orders_in_words(table)),
            "bonus_ki": str(self.bonus_ki) if self.bonus_ki or self.player else None,
            "might": None if self.might == "strong" else self.might,
            "speed_now": str(self.speed * 2) if self.following and self.speed else None,
            **dict.fromkeys(
                (
                    "aura_max",
                    "health_max",
                    "charge_max",
                    "gauged",
                    "inspecting",
                    "focused_on",
                    "tried",
                )
            ),
        }

    def _orders_in_words(self, table: Table) -> Iterator[str]:
        match = table.the(Match)
        zones: dict[str, str] = dict(
            zip(ZONES, match.zone_names if match.squads else ZONES, strict=True)
        )
        return (spoken(order.topic, zones.get(order.pick, order.pick)) for order in self.orders)

    def audience(self, table: Table, field: str) -> Audience:
        if field == "gauged" or field.startswith(KNOWN_TO):
            return knowers(table, field)
        if field == "orders":
            return tuple(table.the(Match).team_of(self.name))
        if field in _PLAIN_TO_SEE:
            return EVERYONE
        # A shot's Penalty counts the other team's Charge, so on the pitch it is no secret.
        if field in ("charge", "charge_max"):
            return EVERYONE if table.the(Match).on_pitch(self.name) else self.privy
        return self.privy

    def effect_sources(self, table: Table) -> Iterable[Source]:
        return self.gear(table)

    def testable_stocks(self, table: Table) -> Iterator[Gauge]:
        yield Gauge("Aura", self.aura, self.aura_max)
        yield Gauge("Health", self.health, self.health_max)
        for element, most in self.charge_max.items():
            yield Gauge(f"{element.title()} Charge", self.charge[element], most)

    def question_topics(self, table: Table) -> Mapping[str, Iterable[str] | None]:
        people = [*table.names(Cultivator), "no one"]
        return {
            **dict.fromkeys(("stealth", "reagent", "repair", "move", "send", "leap", "spend")),
            **dict.fromkeys(("draw", "grant", "pay"), ELEMENTS),
            **dict.fromkeys(("free draw", "intercept", "stop", "slip", "favor"), people),
            "strike": ["score", "pass", *people],
            "interfere": ["no", *INTERFERENCE],
            "become": [*UPKEEP, "leave"],
        }

    def as_pattern(self, table: Table) -> Self:
        """Another of their kind: unhurt, unbound and not yet seen through."""
        past = {field: defaults(type(self))[field] for field in _HISTORY}
        full = {"aura": self.aura_max, "health": self.health_max, "charge": self.charge_max}
        return structs.replace(self, **past, **full)

    def leave(self, table: Table) -> None:
        table.the(Match).withdraw(table, self.name)


def _stock(now: int, most: int, usual: int) -> tuple[int, int]:
    if now == FULL:
        now = usual if most == FULL else most
    return now, max(now, most)
