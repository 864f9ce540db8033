"""Created matter, and who can tell that it is."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, structs

from dantian.engine import EVERYONE, GM, Audience, Ref, Sheet, Shown
from dantian.errors import Invalid
from dantian.games.elemental.forms import Form, Substance
from dantian.games.elemental.rules import Rules, Table
from dantian.games.elemental.shapes import Shape
from dantian.games.elemental.sheets.encounter import Encounter
from dantian.games.elemental.terms import ELEMENTS, Element, Someone, Time, duration, supply_text


def _adepts(table: Table) -> dict[Element, list[str]]:
    casters: list[Any] = table.all(table.world.game.sheets["casters"])
    return {each: [one.name for one in casters if each in one.creates] for each in ELEMENTS}


class Matter(Sheet, frozen=True, kw_only=True):
    """Created matter that has not yet vanished."""

    section: ClassVar[str] = "matter"
    element: Element
    """What it is made of."""
    forms: tuple[Form, ...] = ()
    """The changes made to the element, such as stone or ice."""
    combined: Element | None = None
    """A second element, which lends its properties."""
    dispersed: bool = False
    """It is dust, thin air, mist or heat, and harmless."""
    shape: Shape | None = None
    """Its shape, with measures in metres. Without one it covers a zone."""
    dismissed: Annotated[Fraction, Meta(ge=0)] = Fraction(0)
    """The cubic metres that have been taken out of it."""
    by: Annotated[str, Ref("casters")] | None = None
    """Who cast it."""
    encloses: tuple[Someone, ...] = ()
    """Those whom it holds."""
    seconds_left: Time | None = None
    """The time until it vanishes. Without it, the matter lasts while the encounter does."""
    extended: Time = 0
    """The minutes that other magic has added."""
    permanent: bool = False
    """Other magic keeps it for good."""
    witnessed: bool = False
    """The players saw it cast, so they know what it is."""
    recognised_by: tuple[Someone, ...] = ()
    """Those who have seen by a perception roll that it was created."""

    @property
    def substance(self) -> Substance:
        return Substance(self.element, self.forms, self.combined, self.dispersed)

    @property
    def volume(self) -> Fraction | None:
        return self.shape.volume - self.dismissed if self.shape else None

    def _afterlife(self, rules: Rules) -> int:
        """The seconds by which it can outlast the encounter."""
        return (rules.fading_minutes + self.extended) * 60

    def time_left(self, rules: Rules) -> str:
        if self.permanent:
            return "permanent"
        if self.seconds_left:
            return duration(self.seconds_left)
        return f"the encounter + {duration(self._afterlife(rules))}"

    def fading(self, rules: Rules) -> Self:
        """As it stands once the encounter is over."""
        most = self._afterlife(rules)
        left = None if self.permanent else min(self.seconds_left or most, most)
        return structs.replace(self, seconds_left=left)

    def obvious_to(self, table: Table) -> list[str]:
        """Whoever can create an element knows its created matter on sight."""
        adepts = table.survey(_adepts)
        return [name for element in self.substance.elements for name in adepts[element]]

    def settle(self, table: Table) -> Self:
        self.substance.check()
        if self.volume is not None and self.volume <= 0:
            raise Invalid("All of it has been dismissed. Remove it, or lower dismissed.")
        if self.seconds_left == 0:
            raise Invalid("With no seconds left it has vanished. Remove it.")
        if self.permanent or (table.the(Encounter).over and not self.seconds_left):
            return self.fading(table.rules)
        return self

    def derived(self, table: Table) -> Mapping[str, object]:
        return {
            "volume": self.volume,
            "nature": self.substance.nature,
            "time_left": self.time_left(table.rules),
        }

    def card(self, table: Table) -> Mapping[str, Shown]:
        return {"volume": supply_text(self.volume) if self.shape else "a zone"}

    def as_pattern(self, table: Table) -> Self:
        return structs.replace(self, dismissed=Fraction(0), encloses=(), recognised_by=())

    def seen_by(self, table: Table) -> Audience:
        # To know of the sheet is to know that it was created. A player's view holds no others.
        if self.hidden or self.witnessed or table.veiled:
            return super().seen_by(table)
        return tuple(dict.fromkeys([*self.obvious_to(table), *self.recognised_by]))

    def audience(self, table: Table, field: str) -> Audience:
        if field == "by" and not self.witnessed:
            return (self.by,) if self.by else GM
        return GM if field == "recognised_by" else EVERYONE
