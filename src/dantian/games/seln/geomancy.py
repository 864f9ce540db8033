"""Geomancy: finding ley lines, following them and drawing on them."""

from typing import cast

from msgspec import Struct

from dantian.dice import Sum
from dantian.engine import GM, Term, action, with_entry
from dantian.errors import Illegal, Invalid, Way
from dantian.games.seln.challenge import Attempt, Challenge, Difficulty, named_difficulty, try_once
from dantian.games.seln.harm import hurt
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.rulings import OWN_EDGE, PLAIN, Ruling
from dantian.games.seln.sheets import Cultivator, LeyLine
from dantian.games.seln.sides import members
from dantian.games.seln.terms import Element
from dantian.games.seln.zones import require_off_pitch
from dantian.names import listed

_NO_ONE = "no one"


class Drawn(Struct, frozen=True):
    gained: int = 0
    drained: int = 0
    damage: int = 0
    dry: bool = False


class Surveyed(Attempt, frozen=True):
    fouling_noticed: bool = False
    free_draw: str | None = None


@action(book="Identify", by="who", open=OWN_EDGE)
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
    table.title(f"{who} seeks {line.name}", who)
    table.confide(who.allies(table))
    challenge = Challenge(table, who, ruling, "identify ley", at=line)
    try_once(table, who, "identify", line)
    base = named_difficulty(table, line.difficulty if difficulty is None else difficulty)
    occluded = -table.rules.penalty if who.camp in line.occluded_for else 0
    went = challenge.against(
        Difficulty([Term("", base)], GM), Term("occluded", occluded, Rules.penalty)
    )
    if went.outcome == "disaster":
        table.put(line, LeyLine.occluded_for, who.camp)
        table.say(
            f"The line is occluded: {who}'s side takes a Penalty to identify it.",
            house=Rules.occlusion_lasts,
        )
    if not went.succeeded:
        table.say("Nothing is learned.")
        return Surveyed(*went.parts)
    rewarded = table.rules.repeats_pay or not line.known_by(who)
    line = table.put(line, LeyLine.identified_by, who.camp)
    if line.hidden and set(table.party[1:]) & set(who.allies(table)):
        line = table.update(line, hidden=False)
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
    flowing = went.outcome == "flourish" and not line.dry
    if flowing and not rewarded:
        table.say("The line was known already, and gives no free draw.", house=Rules.repeats_pay)
    drawer = _free_draw(table, who, line) if flowing and rewarded else None
    return Surveyed(*went.parts, noticed, drawer)


def _free_draw(table: Table, who: Cultivator, line: LeyLine) -> str | None:
    allies = [a for a in table.all(Cultivator) if a.camp == who.camp and a.name != who.name]
    able = (who, *(ally for ally in allies if not ally.hidden))
    offered = [ally.name for ally in able if ally.bane not in line.elements]
    if not offered or who.camp in line.fouling_known_to:
        offered.insert(0, _NO_ONE)
    chosen = table.pick(who, "Who takes the free draw?", offered, topic="free draw")
    if drawer := table.maybe(Cultivator, chosen):
        table.say(f"{drawer} draws from it at once.")
        _tap(table, drawer, line, _element(table, drawer, line, None), 1)
    return drawer.name if drawer else None


@action(book="Follow", by="who", open=["stop"], offer=["stop"])
def follow(table: Table, who: Cultivator, line: LeyLine, *, stop: bool = False) -> None:
    """Follow an identified ley line: double Speed, and +Circle against exhaustion or exposure.

    Args:
        who: The traveller.
        line: The ley line.
        stop: Leave it instead.

    Example:
        Ilse "Kiln Run"
    """
    table.title(f"{who} {'leaves' if stop else 'follows'} {line.name}", who, line)
    table.confide(who.allies(table))
    if stop:
        if who.following != line.name:
            raise Illegal(f"{who.name} is not following {line.name}.")
        stray(table, who, "by choice")
        return
    _require_identified(who, line)
    if who.following == line.name:
        raise Illegal(f"{who.name} is already following {line.name}.")
    table.update(who, following=line.name)
    speed = f"{who.speed} -> {who.speed * 2}" if who.speed else "is doubled"
    table.say(f"Speed {speed}, and +{who.circle} on Challenges against exhaustion or exposure.")


def stray(table: Table, who: Cultivator, how: str) -> None:
    table.update(who, following=None)
    table.say(f"{who} leaves {who.following} {how}, and loses its benefits.", to=who.privy)


@action(title="{who} draws from {line}", book="Draw power", by="who", open=["element"])
def draw(table: Table, who: Cultivator, line: LeyLine, *, element: Element | None = None) -> Drawn:
    """Draw 1 Charge from an identified ley line, once a turn, with no roll and no Action.

    Args:
        who: Who draws.
        line: The ley line.
        element: Which Charge, from a line of several elements.

    Example:
        Ilse "Kiln Run"
    """
    table.confide(who.allies(table))
    require_off_pitch(table, who)
    _require_identified(who, line)
    _require_in_reach(who, line)
    if who.drew:
        raise Illegal(f"{who.name} has drawn once this turn.")
    table.update(who, drew=True)
    return _tap(table, who, line, _element(table, who, line, element), 1)


@action(book="Draw power")
def surge(table: Table, who: Cultivator, line: LeyLine, *, element: Element | None = None) -> Drawn:
    """A ley line surges: someone on it must draw their Circle in Charge, and any excess burns.

    Args:
        who: Who is caught in it.
        line: The ley line.
        element: Which Charge, from a line of several elements.

    Example:
        Ilse "Kiln Run"
    """
    table.title(f"{who} is caught in a surge of {line.name}", who)
    table.confide(who.allies(table))
    _require_in_reach(who, line)
    return _tap(table, who, line, _element(table, who, line, element), who.circle, forced=True)


def _require_identified(who: Cultivator, line: LeyLine) -> None:
    if not line.known_by(who):
        cause = f"{who.name}'s side has not identified {line.name}."
        raise Illegal(cause, Way("find it", action="seln.identify-ley"))


def _require_in_reach(who: Cultivator, line: LeyLine) -> None:
    if who.bane in line.elements:
        raise Illegal(f"{line.name} holds {who.name}'s Bane, and so can never be drawn on by them.")
    if not who.stands_in(*line.places):
        raise Illegal(
            f"{who.name} must be in the zone of its strong point or where it surfaces: "
            f"{listed(line.places, 'or')}.",
            Way("go there", action="seln.move"),
        )
    if line.dry:
        raise Illegal(f"{line.name} is exhausted: it has run dry.")


def _element(table: Table, who: Cultivator, line: LeyLine, wanted: Element | None) -> Element:
    if wanted and wanted not in line.elements:
        raise Invalid(
            f"{line.name} gives only {listed(line.elements, 'or')} Charge.", field="element"
        )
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
    most = who.charge_max[element]
    if line.fouled:
        _learn_fouling(table, who, line)
        if not who.evil:
            paid = -table.gain(who, Cultivator.charge, -amount, key=element, most=most)
            table.say(f"It drains {amount} {element.title()} Charge from {who}.")
            return Drawn(drained=paid, damage=_burn(table, who, amount - paid, "Unpaid Charge"))
        amount *= table.rules.evil_draw
        table.say(f"{who} thrives on it.", to=who.privy, house=Rules.evil_draw)
    flows = min(amount, table.fresh(line).reserve)
    excess = flows - table.gain(who, Cultivator.charge, flows, key=element, most=most)
    table.say(f"{who} gains {flows - excess} {element.title()} Charge.", to=who.privy)
    left = line.reserve - (flows if forced else flows - excess)
    table.update(line, reserve=left, dry=not left)
    table.book(f"Reserve {line.reserve} -> {left}.", to=GM)
    damage = _burn(table, who, excess, "Excess Charge") if forced else 0
    if not left:
        table.announce(f"{line.name} runs dry.", to=members(table, *line.identified_by))
    if not line.known_by(who):
        table.conceal("dry")
    return Drawn(gained=flows - excess, damage=damage, dry=not left)


def _burn(table: Table, who: Cultivator, charges: int, label: str) -> int:
    return hurt(table, who, table.roll(Sum(charges, 4), label)) if charges else 0


def _learn_fouling(table: Table, who: Cultivator, line: LeyLine) -> LeyLine:
    table.say("The line is fouled.")
    sides = with_entry(line.fouling_known_to, who.camp)
    return table.update(line, fouling_known_to=sides, known_fouled=True)
