"""The ways in which a fighter's technique gets picked."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final, Literal

from dantian.dice import Pool, Sum, TooWide
from dantian.engine import GM, Policy
from dantian.errors import Illegal
from dantian.games.unending.combat.exchange import ADVANTAGE, BARE, Move
from dantian.games.unending.combat.position import ONLY_TWO, Position, solution, worth
from dantian.games.unending.combat.ring import Choice, Ring, Tactic
from dantian.games.unending.sheets.fight import Fight
from dantian.names import fold, listed, match, same

Style = Literal["best", "greedy", "random", "person"]

BEST: Final = "best play"
_GREEDY = "greedy (the most successes this round)"
_STAND_IN = "greedy picks in place of best play"
_ALIKE = 12
"""Chances that agree to this many places are equal, and the first technique listed is taken."""


@lru_cache(maxsize=1024)
def _mean(pool: Pool) -> float:
    return sum(net * chance for net, chance in pool.distribution().items())


def promise(move: Move, against: Move | None) -> float:
    """About how many successes a move brings, less those of the move that it answers."""
    own = _mean(move.throw.pool) * move.throw.multiplier + move.throw.bonus
    if against is None:
        return own
    own *= ADVANTAGE if move.beats(against) else 1
    return own - promise(against, None) * (ADVANTAGE if against.beats(move) else 1)


def greedy(choice: Choice) -> Move:
    if len(choice.options) == 1:
        return choice.options[0]
    choice.ring.table.assume(_GREEDY)
    return _most_promising(choice)


def _most_promising(choice: Choice) -> Move:
    return max(choice.options, key=lambda move: promise(move, choice.against))


def at_random(choice: Choice) -> Move:
    if len(choice.options) == 1:
        return choice.options[0]
    table, name = choice.ring.table, choice.bout.pair[choice.side]
    table.assume("random picks")
    known = choice.ring.artist(name).privy
    return choice.options[table.roll(Sum(1, len(choice.options)), f"{name}'s pick", to=known) - 1]


def best(choice: Choice) -> Move:
    if len(choice.options) == 1:
        return choice.options[0]
    ring, fight = choice.ring, choice.ring.table.the(Fight)
    if not (ring.solved or ring.unsolved):
        _solve(choice, fight)
    if not ring.solved:
        ring.table.assume(_STAND_IN)
        return _most_promising(choice)
    ring.table.assume(BEST)
    chances = ring.solved.chances(_position(choice, fight))
    if choice.against:
        answers = chances[choice.against.name]
        return min(choice.options, key=lambda move: round(answers[move.name], _ALIKE))
    return max(choice.options, key=lambda move: round(worth(chances[move.name]), _ALIKE))


def _position(choice: Choice, fight: Fight) -> Position:
    """The solution has the first side first, whichever of the two this clash named first."""
    return choice.ring.position(choice.bout.facing(fight.first[0]))


def _solve(choice: Choice, fight: Fight) -> None:
    try:
        if len(fight.fighters) > 2:
            raise TooWide(ONLY_TWO)
        choice.ring.solved = solution(_position(choice, fight))
    except TooWide as wide:
        choice.ring.unsolved = str(wide)


def admit_greed(ring: Ring) -> None:
    """Say so if best play was asked for and not had. The reason can give a sheet away."""
    if ring.unsolved:
        ring.table.say("Greedy picks stood in for best play.")
        ring.table.say(f"That is because {ring.unsolved}.", to=GM)


def person(choice: Choice) -> Move:
    if len(choice.options) == 1:
        return choice.options[0]
    bout, side, ring = choice.bout, choice.side, choice.ring
    artist, foe = ring.artist(bout.pair[side]), bout.pair[1 - side]
    standing = (
        f"You hold {artist.held} anam; tallies {bout.tallies[side]} to {bout.tallies[1 - side]}."
    )
    question = f"Which technique against {foe}?"
    if against := choice.against:
        what = f"{against.name} ({against.type})" if against.type else "no technique"
        question = f"{foe} uses {what}. What is the answer?"
    moves = {move.name: move for move in choice.options}
    hints = {name: describe(move) for name, move in moves.items()}
    auto = Policy(_GREEDY, lambda: greedy(choice).name)
    asked = f"{standing} {question}"
    return moves[ring.table.pick(artist, asked, hints, topic="technique", policy=auto)]


def describe(move: Move) -> str:
    return f"{move.type or 'no type'}, {move.throw.pool.notation}, {move.cost} anam"


STYLES: Final[Mapping[str, Tactic]] = {
    "best": best,
    "greedy": greedy,
    "random": at_random,
    "person": person,
}


def move_named(ring: Ring, name: str, text: str, anam: int) -> Move:
    """The move that someone's typing means, if the fighter may use it with this much anam."""
    fighter, artist = ring.fighter(name), ring.artist(name)
    skill = [artist.fights_with] if artist.fights_with else []
    wanted = match(
        text, dict.fromkeys([*artist.techniques, BARE, *skill]), f"technique of {name}'s"
    )
    move = next((move for move in fighter.techniques if move.name == wanted), fighter.bare)
    if move is fighter.bare and wanted in artist.techniques:
        raise Illegal(f"{name} has not learned {wanted} yet. Cycle its first phase to use it.")
    if move not in (options := fighter.options(anam, ring.table.rules)):
        why = (
            f"{move.name} costs {move.cost} anam, and {name} holds {anam}"
            if move.cost
            else f"{name} can pay for a technique, and so must use one"
        )
        raise Illegal(f"{why}. Pick {listed((each.name for each in options), 'or')}.")
    return move


def style_named(ring: Ring, name: str, text: str) -> Tactic | None:
    return None if same(text, ring.artist(name).techniques) else STYLES.get(fold(text))


def stated(move: Move) -> Tactic:
    """A pick made in advance. If the anam for it has gone since, greed picks."""

    def pick(choice: Choice) -> Move:
        if still := next((m for m in choice.options if m.name == move.name), None):
            return still
        fighter = choice.ring.artist(choice.bout.pair[choice.side])
        told = f"{fighter.name} can no longer pay for {move.name}, and picks greedily."
        choice.ring.table.say(told, to=fighter.privy)
        return greedy(choice)

    return pick


def tactic_named(ring: Ring, name: str, text: str | None) -> Tactic:
    """A technique, "bare" or a style. With none, the fighter is asked."""
    if text is None:
        return person
    return style_named(ring, name, text) or stated(
        move_named(ring, name, text, ring.artist(name).held)
    )
