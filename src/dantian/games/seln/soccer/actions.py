"""The commands of Floran Soccer."""

from contextlib import nullcontext
from typing import Annotated

from msgspec import Meta, Struct

from dantian.engine import ANYONE, GM, Among, Grid, Options, action
from dantian.errors import Illegal, Invalid, Way
from dantian.games.seln.challenge import require_able
from dantian.games.seln.rules import Rules, Table
from dantian.games.seln.sheets import Cultivator, Match, Player, Squad, Team
from dantian.games.seln.soccer.deciding import by_name
from dantian.games.seln.soccer.naming import NAMING, in_words
from dantian.games.seln.soccer.orders import (
    give_orders,
    leave_orders,
    likely_orders,
    overrule,
    take_orders,
)
from dantian.games.seln.soccer.picture import match_blocks, score_line
from dantian.games.seln.soccer.pitch import Pitch
from dantian.games.seln.soccer.rounds import play_round
from dantian.games.seln.terms import FORMATION, Control, Zone
from dantian.names import listed

_BOOK = "Floran Soccer"
_MOST_ROUNDS = 100
_LINE_UP = Way("line one up", action="seln.soccer.start")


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
                    raise Invalid(f"Give {team.name} just one of coach, random and manual.")
        return found


AS_USUAL = Benches()


class Standing(Struct, frozen=True):
    winner: str
    """A team's name, "draw" or "undecided"."""
    score: dict[str, int]
    rounds: int
    favor: dict[str, int]
    left: dict[str, int]


@action(name="soccer start", title="{home} and {away} line up", book=_BOOK, holds=Match)
def start(table: Table, home: Team, away: Team, *, benches: Benches = AS_USUAL) -> Standing:
    """Line up a match, to be played round by round. Teams are manual unless you say otherwise.

    Args:
        home: The first team. Name the players' team here.
        away: The second team, which declares its moves first.

    Example:
        Kingfishers Millstones --coach Millstones
    """
    _kick_off(table, home, away, benches, "manual")
    return _report(table)


@action(name="soccer order", title="Orders for {who}", book=_BOOK, by="who", holds=Match)
def order(
    table: Table,
    who: Cultivator,
    orders: Annotated[tuple[str, ...], Meta(min_length=1), Among(likely_orders), NAMING],
) -> None:
    """Give one player's orders for the next round. Only their own team hears them.

    A player with orders is asked nothing that round: they move and interfere only as ordered, and
    the coach settles the rest. The orders are: move ZONE, stay, intercept FOE, score, reinforce
    ALLY, grant ELEMENT, pass, argue, fake injury, intimidate, send ZONE, show off, pay ELEMENT,
    become POSITION, leave, and spend Bonus Ki on CHALLENGE.

    Args:
        who: The player.
        orders: What they do, added to what they were told before. "none" takes it all back.

    Example:
        Ilse "move foe field, score, spend Bonus Ki on shot"
    """
    if not (team := _running(table).team_of(who.name)):
        raise Illegal(f"{who.name} is not in this match.", field="who")
    table.confide(tuple(team))
    pitch = Pitch(table)
    told = leave_orders(pitch, by_name(pitch.roster)[who.name], in_words(table, orders))
    table.say(f"Round {pitch.round + 1}: {told}.")


@action(name="soccer round", book=_BOOK, holds=Match)
def round_(
    table: Table,
    *,
    order: Annotated[tuple[str, ...], NAMING] = (),
    outcome: Annotated[tuple[str, ...], NAMING] = (),
    benches: Benches = AS_USUAL,
) -> Standing:
    """Play the next round. A manual team is asked each decision, unless it is given orders.

    Players follow the orders that they left beforehand. A manual team that is given any order
    here is asked nothing at all.

    Args:
        order: One player's orders, as "NAME: ORDER, ORDER".
        outcome: Overrule a Challenge by its roll's label, as "NAME shoots=success".

    Example:
        --order "Wren: move foe field, score" --order "Ilse: reinforce Oren, show off"
        --coach Kingfishers
    """
    pitch = _resume(table, benches)
    table.title(f"{pitch.home.name} against {pitch.away.name}, round {pitch.round + 1}")
    give_orders(pitch, in_words(table, order))
    overrule(pitch, in_words(table, outcome))
    table.loop(lambda: play_round(pitch), cap=1)
    if pitch.overruled:
        table.say(f"Not rolled, so not overruled: {listed(pitch.overruled)}.", to=GM)
    pitch.save()
    return _report(table)


@action(name="soccer play", book=_BOOK, holds=Match)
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
        raise Invalid(
            "Name both teams, or neither to go on with the match in progress.", field="away"
        )
    if not home and not match.running:
        raise Illegal("No match is being played. Name the two teams.", field="home")
    if home and away and not (match.running and match.teams == [home.name, away.name]):
        _kick_off(table, home, away, benches, "coach")
    pitch = _resume(table, benches, hands_off=True)
    table.title(f"{pitch.home.name} against {pitch.away.name}")
    # Someone who is asked for decisions needs to read each step as it comes.
    with (
        nullcontext() if any(side.control == "manual" for side in pitch.sides) else table.working()
    ):
        table.loop(lambda: play_round(pitch), cap=rounds)
    pitch.save()
    if pitch.turning_points:
        table.show(Grid(("Round", "Score", "Turning points"), tuple(pitch.turning_points)))
    return _report(table)


@action(name="soccer status", book=_BOOK, by=ANYONE, query=True)
def status(table: Table) -> Standing:
    """Draw the pitch, with the score and the Favor.

    Example:
        --note "Half time"
    """
    if not table.the(Match).squads:
        raise Illegal("There is no match.", _LINE_UP)
    table.title(" against ".join(table.the(Match).teams))
    table.show(*match_blocks(table))
    return _standing(table.the(Match))


@action(name="soccer abandon", book="House rule", holds=Match)
def abandon(table: Table) -> None:
    """End the match in progress with no result. Spent Charge stays spent until the next Scene.

    Example:
        --note "A storm breaks."
    """
    table.title(f"{' against '.join(_running(table).teams)} is abandoned")
    for player in (player for squad in table.the(Match).squads for player in squad.players):
        table.update(table.get(Cultivator, player.name), orders=())
    table.save(Match())
    table.say("The pitch is cleared.")


def _running(table: Table) -> Match:
    if not (match := table.the(Match)).running:
        why = "The match is over" if match.winner else "No match is being played"
        raise Illegal(f"{why}.", _LINE_UP)
    return match


def _resume(table: Table, benches: Benches, *, hands_off: bool = False) -> Pitch:
    controls = benches.controls(_running(table).teams)
    pitch = Pitch(table)
    for side in pitch.sides:
        usual = "coach" if hands_off and side.control == "manual" else side.control
        side.control = controls.get(side.name, usual)
    take_orders(pitch)
    return pitch


def _kick_off(table: Table, home: Team, away: Team, benches: Benches, usual: Control) -> None:
    if (match := table.the(Match)).running:
        stop = Way("end it with no result", action="seln.soccer.abandon")
        raise Illegal(f"{listed(match.teams)} are still playing.", stop)
    if shared := [name for name in home.roster if name in away.roster]:
        raise Illegal(f"A match takes two different teams, and {listed(shared)} would be on both.")
    sheets = [table.get(Cultivator, name) for name in (*home.roster, *away.roster)]
    for who in sheets:
        require_able(table, who)
    if hidden := [sheet.name for sheet in (home, away, *sheets) if sheet.hidden]:
        cause = f"A match is public, and this is hidden: {listed(hidden)}."
        raise Illegal(cause, Way("show it", action="set"))
    controls = benches.controls([home.name, away.name])
    table.save(
        Match(
            home=_squad(home, "home field", controls.get(home.name, usual)),
            away=_squad(away, "away field", controls.get(away.name, usual)),
            referee="midfield",
        )
    )
    rulings = (
        Rules.teams_act,
        Rules.opposition,
        Rules.referee_difficulty,
        Rules.flourish_margin,
        Rules.disaster_margin,
    )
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
        table.show(*([score_line(match)] if match.winner else match_blocks(table)))
    return _standing(match)


def _standing(match: Match) -> Standing:
    return Standing(
        winner=match.victor,
        score={squad.team: squad.score for squad in match.squads},
        rounds=match.rounds,
        favor={squad.team: squad.favor for squad in match.squads},
        left={s.team: sum(bool(player.out) for player in s.players) for s in match.squads},
    )
