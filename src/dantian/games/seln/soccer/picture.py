"""The pitch, drawn from the saved match."""

from collections.abc import Iterator

from dantian.engine import (
    Block,
    Fact,
    Line,
    Panel,
    Panels,
    Place,
    Token,
    Tone,
    Zones,
    knows,
    roll_call,
)
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Match, Player, Squad
from dantian.games.seln.terms import POINTS_TO_WIN, ZONES, Zone
from dantian.names import listed

# The way that a team attacks tells its players apart where there is no colour.
_COLOURS: tuple[tuple[str, Tone], ...] = (("→", "first"), ("←", "second"))
_BOONS = {"no costs": "no upkeep or movement cost", "bonus ki": "a Bonus Ki on every Challenge"}


def match_blocks(table: Table) -> Iterator[Block]:
    match = table.the(Match)
    yield score_line(match)
    yield Zones(tuple(_place(match, number) for number in range(len(ZONES))))
    if match.claim and match.claim.called_to:
        yield Line(f"The referee is called to {_zone_name(match, match.claim.called_to)}.")
    if match.claim and match.claim.barred_by:
        yield Line(f"The referee must keep away from {listed(match.claim.barred_by)}.")
    teams = zip(match.squads, _COLOURS, strict=True)
    yield Panels(tuple(_panel(table, squad, arrow, tone) for squad, (arrow, tone) in teams))


def orders_in(table: Table, match: Match) -> Iterator[Block]:
    """Of the players' characters whose orders the viewer may know."""
    playing = (p.name for squad in match.squads for p in squad.players if not p.out)
    sheets = filter(None, (table.maybe(Cultivator, name) for name in playing))
    known = [who for who in sheets if who.player and knows(who, "orders")]
    ordered = [who.name for who in known if who.orders]
    return roll_call(ordered, (who.name for who in known), "Orders in")


def score_line(match: Match) -> Line:
    home, away = match.squads
    when = f"After round {match.rounds}" if match.rounds else "Kick-off"
    if match.step:
        when = f"Round {match.rounds + 1}, {match.step}"
    waits = f" {match.deciding} decides." if match.deciding else ""
    return Line(
        f"{when}: {home.team} {home.score}, {away.team} {away.score}.{_ending(match)}{waits}"
    )


def _ending(match: Match) -> str:
    if match.winner in (None, "draw"):
        return " It is a draw." if match.winner else ""
    winners, losers = match.squads[:: 1 if match.winner == "home" else -1]
    gone = sum(bool(player.out) for player in losers.players)
    how = "on points" if winners.score >= POINTS_TO_WIN else f"with {gone} foes off the field"
    return f" {winners.team} win {how}."


def _zone_name(match: Match, zone: Zone) -> str:
    return match.zone_names[ZONES.index(zone)]


def _place(match: Match, number: int) -> Place:
    zone = ZONES[number]
    tokens = [Token("Referee", tone="accent")] if match.referee == zone else []
    for squad, (arrow, tone) in zip(match.squads, _COLOURS, strict=True):
        tokens += [
            Token(f"{arrow} {player.name}", player.position.title(), tone)
            for player in squad.players
            if player.zone == zone and not player.out
        ]
    closed = zone in match.destroyed
    return Place(match.zone_names[number], tuple(tokens), "destroyed" if closed else "", closed)


def _panel(table: Table, squad: Squad, arrow: str, tone: Tone) -> Panel:
    deciding = table.the(Match).deciding
    return Panel(
        f"{arrow} {squad.team}",
        f"score {squad.score} of {POINTS_TO_WIN}, Favor {squad.favor}",
        tags=(_BOONS[squad.boon],) if squad.boon else (),
        facts=tuple(Fact(player.name, _condition(table, player)) for player in squad.players),
        tone=tone,
        active=any(player.name == deciding for player in squad.players),
    )


def _condition(table: Table, player: Player) -> str:
    sheet = table.maybe(Cultivator, player.name)
    if player.out or not (sheet and knows(sheet, "charge")):
        return player.out or player.position.title()
    charge = ", ".join(f"{element.title()} {held}" for element, held in sheet.charge.items())
    heading = player.heading and _zone_name(table.the(Match), player.heading)
    notes = {
        "may not move": player.pinned,
        f"making for {heading}": heading,
        "watched": player.watched,
        "has orders": knows(sheet, "orders") and sheet.orders,
        **dict.fromkeys(map(str, sheet.ongoing if knows(sheet, "ongoing") else ()), True),
    }
    return "; ".join([charge, *(note for note, holds in notes.items() if holds)])
