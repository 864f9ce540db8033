"""The commands of Floran Soccer."""

from typing import Annotated

from msgspec import Meta, Struct

from dantian.engine import ANYONE, GM, Options, action
from dantian.errors import Illegal, Invalid
from dantian.games.seln.challenge import require_able
from dantian.games.seln.rules import Table
from dantian.games.seln.sheets import Cultivator, Match, Player, Squad, Team
from dantian.games.seln.soccer.orders import give_orders, overrule
from dantian.games.seln.soccer.picture import match_blocks
from dantian.games.seln.soccer.pitch import Pitch
from dantian.games.seln.soccer.rounds import play_round
from dantian.games.seln.terms import FORMATION, Control, Zone
from dantian.names import listed

_MOST_ROUNDS = 100


class Benches(Options, frozen=True, kw_only=True):
    """Who makes each team's decisions.

    Args:
        coach: A team that the built-in coach runs.
        random: A team that picks at random among its legal options.
        manual: A team that is asked for each decision.
    """

    coach: tuple[Team, ...] = ()
    random: tuple[Team, ...] = ()
    manual: tuple[Team, ...] = ()

    def controls(self, teams: list[str]) -> dict[str, Control]:
        ways: dict[Control, tuple[Team, ...]] = {
            "coach": self.coach,
            "random": self.random,
            "manual": self.manual,
        }
        found: dict[str, Control] = {}
        for control, named in ways.items():
            for team in named:
                if team.name not in teams:
                    raise Invalid(f"{team.name} are not in this match. Name {listed(teams, 'or')}.")
                if found.setdefault(team.name, control) != control:
                    raise Invalid(f"Give {team.name} one of --coach, --random and --manual.")
        return found


AS_USUAL = Benches()


class Standing(Struct, frozen=True):
    winner: str
    """A team's name, "draw" or "undecided"."""
    score: dict[str, int]
    rounds: int
    favor: dict[str, int]
    left: dict[str, int]


@action(name="soccer start")
def start(table: Table, home: Team, away: Team, *, benches: Benches = AS_USUAL) -> Standing:
    """Line up a match, to be played round by round. Teams are manual unless you say otherwise.

    Args:
        home: The first team. Name the players' team here.
        away: The second team, which declares its moves first.

    Example:
        Kingfishers Millstones --coach Millstones
    """
    table.title(f"{home.name} and {away.name} line up")
    _kick_off(table, home, away, benches, "manual")
    return _report(table)


@action(name="soccer round")
def round_(
    table: Table,
    *,
    order: tuple[str, ...] = (),
    outcome: tuple[str, ...] = (),
    benches: Benches = AS_USUAL,
) -> Standing:
    """Play the next round. A manual team is asked each decision, unless it is given orders.

    A team with any order is asked nothing: its players move and interfere only as ordered, and
    the coach settles the rest. The orders are: move ZONE, stay, intercept FOE, score, reinforce
    ALLY, grant ELEMENT, pass, argue, fake injury, intimidate, send ZONE, show off, pay ELEMENT,
    become POSITION and leave.

    Args:
        order: One player's orders, as "NAME: ORDER, ORDER".
        outcome: Overrule a Challenge by its roll's label, as "NAME shoots=success".

    Example:
        --order "Wren: move foe field, score" --order "Ilse: reinforce Oren, show off"
        --coach Kingfishers
    """
    pitch = _resume(table, benches)
    table.title(f"{pitch.home.name} against {pitch.away.name}, round {pitch.round + 1}")
    give_orders(pitch, order)
    overrule(pitch, outcome)
    table.loop(lambda: play_round(pitch), cap=1)
    if pitch.overruled:
        table.say(f"Not rolled, so not overruled: {listed(pitch.overruled)}.", to=GM)
    pitch.save()
    return _report(table)


@action(name="soccer play")
def play(
    table: Table,
    home: Team | None = None,
    away: Team | None = None,
    *,
    rounds: Annotated[int, Meta(ge=1, le=1000)] = _MOST_ROUNDS,
    benches: Benches = AS_USUAL,
) -> Standing:
    """Play a whole match, or the rest of one. The coach runs the teams unless you say otherwise.

    Args:
        home: The first team. Leave both out to go on with the match in progress.
        away: The second team.
        rounds: Stop after this many rounds. The match can be resumed.

    Example:
        Kingfishers Millstones
        Kingfishers Millstones --random Millstones --rounds 4
    """
    match = table.the(Match)
    if home and not away:
        raise Invalid("Name both teams, or neither to go on with the match in progress.")
    if home and away and not (match.running and match.teams == [home.name, away.name]):
        _kick_off(table, home, away, benches, "coach")
    pitch = _resume(table, benches, hands_off=True)
    table.title(f"{pitch.home.name} against {pitch.away.name}")
    table.loop(lambda: play_round(pitch), cap=rounds)
    pitch.save()
    return _report(table)


@action(name="soccer status", by=ANYONE, query=True)
def status(table: Table) -> Standing:
    """Draw the pitch, with the score and the Favor.

    Example:
        --note "Half time"
    """
    if not table.the(Match).squads:
        raise Illegal("There is no match. Line one up with `seln soccer start`.")
    table.title(" against ".join(table.the(Match).teams))
    return _report(table)


@action(name="soccer abandon")
def abandon(table: Table) -> None:
    """End the match in progress with no result. Spent Charge stays spent until the next Scene.

    Example:
        --note "A storm breaks."
    """
    table.title(f"{' against '.join(_running(table).teams)} is abandoned")
    table.save(Match())
    table.say("The pitch is cleared.")


def _running(table: Table) -> Match:
    if not (match := table.the(Match)).running:
        why = "The match is over" if match.winner else "No match is being played"
        raise Illegal(f"{why}. Line one up with `seln soccer start`.")
    return match


def _resume(table: Table, benches: Benches, *, hands_off: bool = False) -> Pitch:
    controls = benches.controls(_running(table).teams)
    pitch = Pitch(table)
    for side in pitch.sides:
        usual = "coach" if hands_off and side.control == "manual" else side.control
        side.control = controls.get(side.name, usual)
    return pitch


def _kick_off(table: Table, home: Team, away: Team, benches: Benches, usual: Control) -> None:
    if (match := table.the(Match)).running:
        raise Illegal(f"{listed(match.teams)} are still playing. Finish, or `seln soccer abandon`.")
    if shared := [name for name in home.roster if name in away.roster]:
        raise Illegal(f"A match takes two different teams, and {listed(shared)} would be on both.")
    sheets = [table.get(Cultivator, name) for name in (*home.roster, *away.roster)]
    for who in sheets:
        require_able(table, who)
        if who.hidden:
            raise Illegal(f"{who.name} is hidden, and a match is public. `set` hidden=false first.")
    controls = benches.controls([home.name, away.name])
    table.save(
        Match(
            home=_squad(home, "home field", controls.get(home.name, usual)),
            away=_squad(away, "away field", controls.get(away.name, usual)),
            referee="midfield",
        )
    )
    rulings = ("opposition", "referee_difficulty", "flourish_margin", "disaster_margin")
    table.say("The whistle blows.", house=rulings)
    if tired := [who.name for who in sheets if who.charge != who.charge_max]:
        table.say(f"Short of full Charge, which a new Scene refills: {listed(tired)}.")


def _squad(team: Team, field: Zone, control: Control) -> Squad:
    players = tuple(
        Player(name=name, position=position, zone=field if position == "breaker" else "midfield")
        for name, position in zip(team.roster, FORMATION, strict=True)
    )
    return Squad(team=team.name, players=players, control=control)


def _report(table: Table) -> Standing:
    match = table.the(Match)
    if table.narrating:
        table.show(*match_blocks(table))
    return Standing(
        winner=match.victor,
        score={squad.team: squad.score for squad in match.squads},
        rounds=match.rounds,
        favor={squad.team: squad.favor for squad in match.squads},
        left={s.team: sum(bool(player.out) for player in s.players) for s in match.squads},
    )
