"""The pitch, drawn from the saved match."""

from collections.abc import Iterator

from dantian.engine import Block, Fact, Facts, Line, Place, Token, Tone, Zones, knows
from dantian.games.seln.cultivator import Cultivator
from dantian.games.seln.rules import Table
from dantian.games.seln.soccer.match import ZONES, Match, Player, Squad

_TONES: tuple[Tone, Tone] = ("first", "second")
_BOONS = {"no costs": "no upkeep or movement cost", "bonus ki": "a Bonus Ki on every Challenge"}


def match_blocks(table: Table, *, in_play: bool = False) -> Iterator[Block]:
    match = table.the(Match)
    yield score_line(match, in_play=in_play)
    yield Zones(tuple(_place(table, match, number) for number in range(len(ZONES))))
    facts = [Fact(squad.team, _squad_text(squad)) for squad in match.squads]
    if match.claim and match.claim.called_to:
        called = match.zone_names[ZONES.index(match.claim.called_to)]
        facts.append(Fact("Referee", f"called to {called}"))
    elif match.claim:
        facts.append(Fact("Referee", f"barred from {match.claim.barred_by}'s zone"))
    key = "Breaker, Interceptor or Striker, then Air/Water/Earth/Fire Charge"
    yield Facts((*facts, Fact("Key", f"{key}; * plays for {match.teams[1]}")))


def score_line(match: Match, *, in_play: bool = False) -> Line:
    home, away = match.squads
    when = f"{'In' if in_play else 'After'} round {match.rounds}" if match.rounds else "Kick-off"
    over = f"; {'a draw' if match.winner == 'draw' else f'{match.victor} won'}" * bool(match.winner)
    return Line(f"{when}: {home.team} {home.score}, {away.team} {away.score}{over}.")


def _place(table: Table, match: Match, number: int) -> Place:
    zone = ZONES[number]
    tokens = [Token("REFEREE", tone="accent")] if match.referee == zone else []
    for squad, tone in zip(match.squads, _TONES, strict=True):
        tokens += [
            # The mark tells the teams apart where there is no colour.
            Token("*" * (squad is match.away) + player.name, _player_text(table, player), tone)
            for player in squad.players
            if player.zone == zone and not player.out
        ]
    closed = zone in match.destroyed
    return Place(match.zone_names[number], tuple(tokens), "destroyed" * closed, closed)


def _player_text(table: Table, player: Player) -> str:
    sheet = table.maybe(Cultivator, player.name)
    charge = "/".join(map(str, sheet.charge.values())) if sheet and knows(sheet, "charge") else ""
    return " ".join(filter(None, (player.position[0].upper(), charge, "pinned" * player.pinned)))


def _squad_text(squad: Squad) -> str:
    parts = [f"score {squad.score}", f"Favor {squad.favor}"]
    parts += [_BOONS[squad.boon]] if squad.boon else []
    parts += [f"{player.name} {player.out}" for player in squad.players if player.out]
    return ", ".join(parts)
