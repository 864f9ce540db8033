"""A round from start to finish, and the endings."""

from dantian.engine import Step, elapse
from dantian.games.seln.rules import Rules
from dantian.games.seln.soccer import interference, movement, plays, referee
from dantian.games.seln.soccer.pitch import Pitch, Side
from dantian.games.seln.terms import POINTS_TO_WIN

_LOSSES_TO_LOSE = 3


def play_round(pitch: Pitch) -> Step:
    pitch.round += 1
    pitch.scored, pitch.highlights, ruins = False, [], len(pitch.destroyed)
    for step in _STEPS:
        step(pitch)
        if pitch.rules.sudden_end and _decided(pitch):
            break
    _close(pitch)
    if pitch.highlights:
        score = f"{pitch.home.score}–{pitch.away.score}"
        pitch.turning_points.append((str(pitch.round), score, ", ".join(pitch.highlights)))
    if winners := _decided(pitch):
        _finish(pitch, winners)
        return Step.DONE
    return Step.NOTABLE if pitch.highlights or len(pitch.destroyed) > ruins else Step.QUIET


def _close(pitch: Pitch) -> None:
    """A round is a turn for those who play in it."""
    pitch.step = ""
    for who in pitch.roster:
        who.orders, who.ordered, who.watched = {}, False, False
    elapse(pitch.table, "turn", [pitch.sheet(who) for who in pitch.roster], scene=True)


def _line_up_again(pitch: Pitch) -> None:
    if pitch.scored:
        for who in pitch.playing:
            pitch.place(who, who.side.start_of(who.position))
        pitch.table.say("After the scoring, everyone returns to their starting zone.")


_STEPS = (
    movement.upkeep,
    movement.movement,
    referee.watch,
    plays.pummel,
    plays.strike,
    interference.interfere,
    referee.play_favorites,
    _line_up_again,
    referee.hurry_things_along,
)


def _losses(pitch: Pitch, side: Side) -> int:
    counted = ("exhausted", "sent off") if pitch.rules.red_flags_count else ("exhausted",)
    return sum(who.out in counted for who in side.roster)


def _decided(pitch: Pitch) -> list[Side]:
    """The teams that qualify to win."""
    return [
        side
        for side in pitch.sides
        if side.score >= POINTS_TO_WIN
        or _losses(pitch, side.foes) >= _LOSSES_TO_LOSE
        or not side.foes.playing
    ]


def _finish(pitch: Pitch, winners: list[Side]) -> None:
    if len(winners) > 1:
        pitch.table.work("Both teams qualify to win.", house=Rules.double_win)
        by_points = pitch.rules.double_win == "points"
        winners = [side for side in winners if by_points and side.score > side.foes.score]
    pitch.winner = "draw" if not winners else "home" if winners[0] is pitch.home else "away"
