"""The pitch, drawn from the saved match."""

from collections.abc import Iterator

from dantian.engine import Block, Fact, Line, Panel, Panels, Place, Token, Tone, Zones, knows
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Match, Player, Squad
from dantian.games.seln.terms import ZONES

# The way that a team attacks tells its players apart where there is no colour.
_COLOURS: tuple[tuple[str, Tone], ...] = (("→", "first"), ("←", "second"))
_BOONS = {"no costs": "no upkeep or movement cost", "bonus ki": "a Bonus Ki on every Challenge"}


def match_blocks(table: Table, *, in_play: bool = False) -> Iterator[Block]:
    match = table.the(Match)
    yield score_line(match, in_play=in_play)
    yield Zones(tuple(_place(match, number) for number in range(len(ZONES))))
    if match.claim and match.claim.called_to:
        called = match.zone_names[ZONES.index(match.claim.called_to)]
        yield Line(f"The referee is called to {called}.")
    elif match.claim:
        yield Line(f"The referee is barred from {match.claim.barred_by}'s zone.")
    teams = zip(match.squads, _COLOURS, strict=True)
    yield Panels(tuple(_panel(table, squad, arrow, tone) for squad, (arrow, tone) in teams))


def score_line(match: Match, *, in_play: bool = False) -> Line:
    home, away = match.squads
    when = f"{'In' if in_play else 'After'} round {match.rounds}" if match.rounds else "Kick-off"
    over = f"; {'a draw' if match.winner == 'draw' else f'{match.victor} won'}" * bool(match.winner)
    return Line(f"{when}: {home.team} {home.score}, {away.team} {away.score}{over}.")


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
    return Place(match.zone_names[number], tuple(tokens), "destroyed" * closed, closed)


def _panel(table: Table, squad: Squad, arrow: str, tone: Tone) -> Panel:
    return Panel(
        f"{arrow} {squad.team}",
        f"score {squad.score}, Favor {squad.favor}",
        tags=(_BOONS[squad.boon],) if squad.boon else (),
        facts=tuple(Fact(player.name, _condition(table, player)) for player in squad.players),
        tone=tone,
    )


def _condition(table: Table, player: Player) -> str:
    sheet = table.maybe(Cultivator, player.name)
    if player.out or not (sheet and knows(sheet, "charge")):
        return player.out or player.position.title()
    charge = ", ".join(f"{element.title()} {held}" for element, held in sheet.charge.items())
    return charge + "; may not move" * player.pinned
