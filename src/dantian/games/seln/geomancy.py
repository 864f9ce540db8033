"""Geomancy: finding ley lines, following them and drawing on them."""

from typing import Annotated, Any, ClassVar, Self, cast

from msgspec import Meta, Struct, structs

from dantian import engine
from dantian.dice import Sum
from dantian.engine import EVERYONE, GM, Audience, Count, Name, Word, action, knows
from dantian.errors import Illegal, Invalid
from dantian.games.seln import stocks
from dantian.games.seln.acting import announce, require_able
from dantian.games.seln.challenge import Attempt, Difficulty, attempt, named_difficulty
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.elements import Element, Term
from dantian.games.seln.house import Table
from dantian.games.seln.rulings import PLAIN, Ruling
from dantian.games.seln.sides import members
from dantian.games.seln.tuples import adding
from dantian.names import listed

_NO_ONE = "no one"


class Fouling(Struct, frozen=True):
    stealth: int
    """A result must exceed this to notice the fouling."""

    @classmethod
    def shorthand(cls, stealth: Any) -> object:
        return {"stealth": stealth}


class LeyLine(engine.Sheet, frozen=True, kw_only=True):
    section: ClassVar[str] = "ley_lines"
    elements: Annotated[tuple[Element, ...], Meta(min_length=1)]
    """The Charge that it gives. No one draws on a line that holds their Bane."""
    zone: Name
    """Its strong point."""
    surfaces: tuple[Name, ...] = ()
    """Other zones where it can be drawn on."""
    difficulty: int | None = None
    """The number to meet to identify it. Left blank, the storyteller is asked."""
    reserve: Count
    """The Charge that it can give before it runs dry."""
    dry: bool = False
    """It has run dry. This follows the reserve, and is all that players learn of it."""
    fouled: Fouling | None = None
    """Fill this in, and it drains whoever draws on it, unless they are evil."""
    identified_by: tuple[Word, ...] = ()
    """The sides that have identified it."""
    fouling_known_to: tuple[Word, ...] = ()
    """The sides that know that it is fouled."""
    known_fouled: bool = False
    """Some side knows of the fouling. This follows the list of those sides."""
    occluded_for: tuple[Word, ...] = ()
    """The sides that take a Penalty to identify it, after a Disaster."""

    @property
    def places(self) -> tuple[str, ...]:
        """Where it can be drawn on."""
        return adding([self.zone], *self.surfaces)

    def known_by(self, who: Cultivator) -> bool:
        # A player's view holds the strong point exactly when their side has identified it.
        return (
            who.camp in self.identified_by if knows(self, "identified_by") else knows(self, "zone")
        )

    def called_by(self, who: Cultivator) -> str:
        """A hidden line has no name for those who have not identified it."""
        return "a ley line" if self.hidden and not self.known_by(who) else self.name

    def settle(self, table: Table) -> Self:
        known = self.fouling_known_to if self.fouled else ()
        return structs.replace(
            self, dry=not self.reserve, fouling_known_to=known, known_fouled=bool(known)
        )

    def seen_by(self, table: Table) -> Audience:
        return members(table, *self.identified_by) if self.hidden else EVERYONE

    def audience(self, table: Table, field: str) -> Audience:
        if field in ("elements", "zone", "surfaces", "dry"):
            return members(table, *self.identified_by)
        return members(table, *self.fouling_known_to) if field == "known_fouled" else GM


class Drawn(Struct, frozen=True):
    gained: int = 0
    drained: int = 0
    damage: int = 0
    dry: bool = False


class Surveyed(Attempt, frozen=True):
    fouling_noticed: bool = False
    free_draw: str | None = None


@action(by="who", open=["bonus_ki"])
def identify_ley(
    table: Table,
    who: Cultivator,
    line: LeyLine,
    *,
    difficulty: int | None = None,
    ruling: Ruling = PLAIN,
) -> Surveyed:
    """Find a ley line's strong point, for one's whole side.

    Args:
        who: The geomancer.
        line: The ley line.
        difficulty: In place of the one on its sheet.

    Example:
        Ilse "Kiln Run"
    """
    announce(table, who, f"seeks {line.called_by(who)}", among_allies=True)
    require_able(table, who, ruling)
    occluded = Term(-table.rules.penalty * (who.camp in line.occluded_for), "occluded", "penalty")
    base = named_difficulty(table, line.difficulty if difficulty is None else difficulty)
    went = attempt(table, who, Difficulty([Term(base)], GM), ruling, [occluded])
    if went.outcome == "disaster":
        table.update(line, occluded_for=adding(line.occluded_for, who.camp))
        table.say(f"The line is occluded: {who.name}'s side takes a Penalty to identify it.")
    if not went.succeeded:
        table.say("Nothing is learned.")
        return Surveyed(*went.parts)
    line = table.update(line, identified_by=adding(line.identified_by, who.camp))
    kinds = listed(map(str.title, line.elements))
    surfaces = f", and surfaces at {listed(line.surfaces)}" if line.surfaces else ""
    table.say(f"{line.name} is a line of {kinds}. It is strongest at {line.zone}{surfaces}.")
    noticed = bool(line.fouled and went.total > line.fouled.stealth)
    if noticed:
        line = _learn_fouling(table, who, line)
    elif line.fouled:
        table.say(f"Its fouling is not noticed: that takes over {line.fouled.stealth}.", to=GM)
    if line.dry:
        table.say("It has run dry.")
    drawer = _free_draw(table, who, line) if went.outcome == "flourish" and not line.dry else None
    return Surveyed(*went.parts, noticed, drawer)


def _free_draw(table: Table, who: Cultivator, line: LeyLine) -> str | None:
    allies = [table.get(Cultivator, name) for name in adding([who.name], *members(table, who.camp))]
    offered = [
        a.name for a in allies if a.bane not in line.elements and (a is allies[0] or not a.hidden)
    ]
    if not offered or who.camp in line.fouling_known_to:
        offered.insert(0, _NO_ONE)
    chosen = table.pick(who, "Who takes the free draw?", offered, topic="free draw")
    if drawer := table.maybe(Cultivator, chosen):
        table.say(f"{drawer.name} draws from it at once.")
        _tap(table, drawer, line, _element(table, drawer, line, None), 1)
    return drawer.name if drawer else None


@action(by="who", open=["stop"])
def follow(table: Table, who: Cultivator, line: LeyLine, *, stop: bool = False) -> None:
    """Follow an identified ley line: double Speed, and +Circle against exhaustion or exposure.

    Args:
        who: The traveller.
        line: The ley line.
        stop: Leave it instead.

    Example:
        Ilse "Kiln Run"
    """
    announce(table, who, f"{'leaves' if stop else 'follows'} {line.name}", among_allies=True)
    if stop:
        if who.following != line.name:
            raise Illegal(f"{who.name} is not following {line.name}. Leave out --stop to begin.")
        stray(table, who, "by choice")
        return
    _require_identified(who, line)
    table.update(who, following=line.name)
    speed = f"{who.speed} -> {who.speed * 2}" if who.speed else "is doubled"
    table.say(f"Speed {speed}, and +{who.circle} on Challenges against exhaustion or exposure.")


def stray(table: Table, who: Cultivator, how: str) -> None:
    table.update(who, following=None)
    table.say(f"{who.name} leaves {who.following} {how}, and loses its benefits.", to=who.privy)


@action(by="who", open=["element"])
def draw(table: Table, who: Cultivator, line: LeyLine, *, element: Element | None = None) -> Drawn:
    """Draw 1 Charge from an identified ley line, once a turn, with no roll and no Action.

    Args:
        who: Who draws.
        line: The ley line.
        element: Which Charge, from a line of several elements.

    Example:
        Ilse "Kiln Run"
    """
    announce(table, who, f"draws from {line.name}", among_allies=True)
    _require_identified(who, line)
    _require_in_reach(who, line)
    if who.drew:
        raise Illegal(f"{who.name} has drawn once this turn. Wait for `seln next turn`.")
    table.update(who, drew=True)
    return _tap(table, who, line, _element(table, who, line, element), 1)


@action()
def surge(table: Table, who: Cultivator, line: LeyLine, *, element: Element | None = None) -> Drawn:
    """A ley line surges: someone on it must draw their Circle in Charge, and any excess burns.

    Args:
        who: Who is caught in it.
        line: The ley line.
        element: Which Charge, from a line of several elements.

    Example:
        Ilse "Kiln Run"
    """
    announce(table, who, f"is caught in a surge of {line.called_by(who)}", among_allies=True)
    _require_in_reach(who, line)
    return _tap(table, who, line, _element(table, who, line, element), who.circle, forced=True)


def _require_identified(who: Cultivator, line: LeyLine) -> None:
    if not line.known_by(who):
        raise Illegal(f"{who.name}'s side has not identified {line.name}. Use `seln identify-ley`.")


def _require_in_reach(who: Cultivator, line: LeyLine) -> None:
    if who.bane in line.elements:
        raise Illegal(f"{line.name} holds {who.name}'s Bane, and so can never be drawn on by them.")
    if not who.stands_in(*line.places):
        raise Illegal(
            f"{who.name} must be in the zone of its strong point or where it surfaces: "
            f"{listed(line.places, 'or')}. Use `seln move`."
        )
    if line.dry:
        raise Illegal(f"{line.name} is exhausted: it has run dry. Find another line.")


def _element(table: Table, who: Cultivator, line: LeyLine, wanted: Element | None) -> Element:
    if wanted and wanted not in line.elements:
        raise Invalid(f"{line.name} gives only {listed(line.elements, 'or')} Charge.")
    return wanted or cast(Element, table.pick(who, "Which Charge?", line.elements, topic="draw"))


def _tap(
    table: Table,
    who: Cultivator,
    line: LeyLine,
    element: Element,
    amount: int,
    forced: bool = False,
) -> Drawn:
    # A draw at full Charge is let through: refusing it would show that the line is clean.
    if line.fouled:
        _learn_fouling(table, who, line)
        if not who.evil:
            unpaid = stocks.shift_charge(table, who, element, -amount)
            return Drawn(drained=amount - unpaid, damage=_burn(table, who, unpaid, "Unpaid Charge"))
        amount *= table.rules.evil_draw
        table.say(f"{who.name} thrives on it.", to=who.privy, house="evil_draw")
    flows = min(amount, line.reserve)
    excess = stocks.shift_charge(table, who, element, flows)
    left = line.reserve - (flows if forced else flows - excess)
    table.update(line, reserve=left, dry=not left)
    table.say(f"Reserve {line.reserve} -> {left}.", to=GM)
    damage = _burn(table, who, excess, "Excess Charge") if forced else 0
    if not left:
        table.announce(f"{line.name} runs dry.", to=members(table, *line.identified_by))
    if not line.known_by(who):
        table.conceal("dry")
    return Drawn(gained=flows - excess, damage=damage, dry=not left)


def _burn(table: Table, who: Cultivator, charges: int, label: str) -> int:
    if not charges:
        return 0
    damage = table.roll(Sum(charges, 4), label)
    stocks.hurt(table, who, damage)
    return damage


def _learn_fouling(table: Table, who: Cultivator, line: LeyLine) -> LeyLine:
    table.say("The line is fouled.")
    sides = adding(line.fouling_known_to, who.camp)
    return table.update(line, fouling_known_to=sides, known_fouled=True)
