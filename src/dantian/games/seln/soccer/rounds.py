"""A round from start to finish, and the endings."""

from dantian.engine import Step
from dantian.games.seln.rules import Rules
from dantian.games.seln.soccer import movement, plays, referee
from dantian.games.seln.soccer.picture import match_blocks
from dantian.games.seln.soccer.pitch import Pitch, Side

_POINTS_TO_WIN, _LOSSES_TO_LOSE = 5, 3


def play_round(pitch: Pitch) -> Step:
    pitch.round += 1
    pitch.scored = False
    before = len(pitch.playing), len(pitch.destroyed)
    for step in _STEPS:
        step(pitch)
        if pitch.rules.sudden_end and _decided(pitch):
            break
    for side in pitch.sides:
        side.ordered = False
    for who in pitch.roster:
        who.orders = {}
    if winners := _decided(pitch):
        _finish(pitch, winners)
        return Step.DONE
    quiet = not pitch.scored and before == (len(pitch.playing), len(pitch.destroyed))
    return Step.QUIET if quiet else Step.NOTABLE


def _look_up(pitch: Pitch) -> None:
    """Draw the pitch for whoever is about to be asked."""
    asked = any(side.control == "manual" and not side.ordered for side in pitch.sides)
    if asked and pitch.table.narrating:
        pitch.save()
        pitch.table.show(*match_blocks(pitch.table, in_play=True))


def _line_up_again(pitch: Pitch) -> None:
    if pitch.scored:
        for who in pitch.playing:
            pitch.place(who, who.side.start_of(who.position))
        pitch.table.say("After the scoring, everyone returns to their starting zone.")


_STEPS = (
    movement.upkeep,
    _look_up,
    movement.movement,
    referee.watch,
    plays.pummel,
    plays.strike,
    referee.interfere,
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
        if side.score >= _POINTS_TO_WIN
        or _losses(pitch, side.foes) >= _LOSSES_TO_LOSE
        or not side.foes.playing
    ]


def _finish(pitch: Pitch, winners: list[Side]) -> None:
    if len(winners) > 1:
        pitch.table.say("Both teams qualify to win.", house=Rules.double_win)
        by_points = pitch.rules.double_win == "points"
        winners = [side for side in winners if by_points and side.score > side.foes.score]
    if not winners:
        pitch.winner = "draw"
        pitch.table.say("The match is a draw.")
        return
    (side,) = winners
    pitch.winner = "home" if side is pitch.home else "away"
    gone = len(side.foes.roster) - len(side.foes.playing)
    how = "on points" if side.score >= _POINTS_TO_WIN else f"with {gone} foes off the field"
    pitch.table.say(f"{side.name} win {how}, {side.score} to {side.foes.score}.")
