"""The ways in which a fighter's technique, and their target, get picked."""

from collections.abc import Sequence
from typing import Final

from dantian.dice import Sum
from dantian.engine import Policy
from dantian.errors import Illegal
from dantian.games.unending.combat import sides
from dantian.games.unending.combat.exchange import Move
from dantian.games.unending.combat.guide import BEST, TEAM_PLAY, Matrix
from dantian.games.unending.combat.lineup import Lineup
from dantian.games.unending.combat.moment import Moment
from dantian.games.unending.combat.ring import Picker, Ring, TurnToPick
from dantian.games.unending.combat.tactic import Moves, Tactic
from dantian.games.unending.rolls import BARE
from dantian.games.unending.rules import Rules
from dantian.games.unending.sheets.fight import Fight
from dantian.names import listed, match

GREEDY: Final = "greedy (the most successes this round)"
_TARGETS = "the most rewarding targets"
_ALIKE = 12
"""Worths that agree to this many places are equal, and the first technique listed is taken."""


def by_tactic(choice: TurnToPick) -> Move:
    """What the fighter's orders leave open, their style settles."""
    ring, tactic = choice.ring, choice.ring.lineup.tactic(choice.name)
    if tactic.style == "person":
        return person(choice)
    while True:
        move = _automatic(choice, tactic)
        ordered = tactic.named("use", "invoke")
        if all(name in ordered or _may_spend(ring, choice.name, name) for name in move.spends):
            return move


def _open(choice: TurnToPick, side: int, against: Move | None) -> Moves:
    """The moves that one of the pair has not ruled out."""
    ring, name = choice.ring, choice.bout.pair[side]
    now = ring.lineup.moment(name, choice.bout.pair[1 - side], choice.bout).picking(against)
    allowed = tuple(
        move
        for move in choice.hands[side]
        if all(ring.may_spend.get((name, thing), True) for thing in move.spends)
    )
    return ring.lineup.tactic(name).picks(allowed, now, ring.table.rules)


def _automatic(choice: TurnToPick, tactic: Tactic) -> Move:
    ring, table = choice.ring, choice.ring.table
    if len(choice.options) == 1:
        return choice.options[0]
    moves, artist = _open(choice, choice.side, choice.against), ring.lineup.artist(choice.name)
    if tactic.style == "random":
        table.assume("random picks")
        least = min(len(move.spends) for move in moves)
        moves = tuple(move for move in moves if len(move.spends) == least)
        return moves[table.roll(Sum(1, len(moves)), f"{choice.name}'s pick", to=artist.privy) - 1]
    if tactic.style == "greedy":
        policy = Policy(GREEDY, lambda: moves[0].label)
    else:
        policy = _best(choice, moves)
    # An amendment keeps a pick for as long as it can be paid for.
    options = {move.label: move for move in (choice.options if tactic.style == "greedy" else moves)}
    return options[table.decide(artist, options, policy)]


def _best(choice: TurnToPick, moves: Moves) -> Policy[str]:
    def choose() -> str:
        worths = _worths(choice) if moves[1:] else {moves[0]: 0.0}
        return max(moves, key=lambda move: round(worths[move], _ALIKE)).label

    return Policy(BEST if choice.ring.guide.is_duel else TEAM_PLAY, choose)


def _worths(choice: TurnToPick) -> dict[Move, float]:
    """What each option is worth against the foe's pick, or else against their best answer."""
    side, theirs = choice.side, choice.hands[1 - choice.side]
    order = slice(None, None, -1 if side else 1)
    bout = choice.bout.facing(choice.name)
    matrix: Matrix = choice.ring.guide.worths(bout, choice.hands[order], choice.guards[order])
    worths = {}
    for move, row in zip(choice.options, matrix, strict=True):
        answers = [choice.against] if choice.against else _open(choice, 1 - side, move)
        worths[move] = min(row[theirs.index(answer)] for answer in answers)
    return worths


def _may_spend(ring: Ring, name: str, thing: str) -> bool:
    if name in ring.lineup.spenders:
        return True
    if (name, thing) not in ring.may_spend:
        answer = ring.table.pick(
            ring.lineup.artist(name),
            f"{name} would do best to use {thing} now, and its uses are limited. May it be spent "
            "whenever that is best?",
            ("yes", "no"),
            topic="spend",
            policy=Policy("limited uses are spent when that is best", lambda: "yes"),
        )
        ring.may_spend[name, thing] = answer == "yes"
    return ring.may_spend[name, thing]


def person(choice: TurnToPick) -> Move:
    bout, side, ring = choice.bout, choice.side, choice.ring
    options = _open(choice, side, choice.against)
    if len(options) == 1:
        return options[0]
    artist, foe = ring.lineup.artist(choice.name), ring.lineup.artist(bout.pair[1 - side])
    standing = (
        f"You hold {artist.held} anam; tallies {bout.tallies[side]} to {bout.tallies[1 - side]}."
    )
    question = f"Which technique against {foe.name}?"
    if against := choice.against:
        what = f"{against.name} ({against.type or 'no type'})"
        question = (
            f"{foe.name} uses {'no technique' if against.bare else what}. What is the answer?"
        )
    moves = {move.label: move for move in options}
    least = min(len(move.spends) for move in options)
    thrifty = tuple(move for move in options if len(move.spends) == least)
    # Best play reads every sheet, so it can stand in only for one who may.
    fighters = sides.artists_named(ring.table, ring.guide.fight.fighters)
    if artist.player and not all(each.privy for each in fighters):
        greedy = Tactic(style="greedy").picks(thrifty, Moment(against=against), ring.table.rules)[0]
        auto = Policy(GREEDY, lambda: greedy.label)
    else:
        auto = _best(choice, thrifty)
    hints = {label: str(move) for label, move in moves.items()}
    asked = f"{standing} {question}"
    return moves[ring.table.pick(artist, asked, hints, topic="technique", policy=auto)]


def move_named(lineup: Lineup, pair: sides.Pair, text: str, anam: int, field: str = "") -> Move:
    """The move that someone's typing means, if the first of a pair may use it with this anam."""
    # A player's offers cannot go by a foe's tags, which they may not know.
    name, foe = pair[0], None if lineup.table.veiled else pair[1]
    artist, form = lineup.artist(name), lineup.form(name, foe)
    charms = [charm.name for charm in artist.charms if charm.attack]
    names = [*artist.techniques, *charms, BARE, *filter(None, [artist.fights_with])]
    wanted = match(text, dict.fromkeys(names), f"technique of {name}'s")
    plain = {move.name: move for move in form.moves if not move.invokes}
    if wanted not in plain and wanted in (*artist.techniques, *charms):
        why = f"{wanted} is stowed or has no charges left."
        if study := artist.techniques.get(wanted):
            why = f"{wanted} is no move: its effects hold without it being used."
            why = why if study.phase else f"{name} has not learned {wanted} yet."
        raise Illegal(why, field=field)
    move = plain.get(wanted, plain[BARE])
    if move not in (options := form.options(anam, lineup.table.rules)):
        why = (
            f"{move.name} costs {move.cost} anam, and {name} holds {anam}"
            if move.cost
            else f"{name} can pay for a technique, and so must use one"
        )
        others = listed(dict.fromkeys(each.name for each in options), "or")
        raise Illegal(f"{why}. Pick {others}.", field=field)
    return move


def stated(move: Move) -> Picker:
    """A pick made in advance. If the anam for it has gone since, their style picks."""

    def pick(choice: TurnToPick) -> Move:
        lineup, named = choice.ring.lineup, tuple(m for m in choice.options if m.name == move.name)
        artist, ordered = lineup.artist(choice.name), lineup.tactic(choice.name).named("invoke")
        if named:
            return next((each for each in named if each.invokes in ordered), named[0])
        lineup.table.work(f"{artist} can no longer pay for {move.name}.", to=artist.privy)
        return by_tactic(choice)

    return pick


def aimed(ring: Ring, name: str, usual: str) -> str:
    """Whom a fighter faces, when they may turn on another foe than their usual one."""
    table, lineup = ring.table, ring.lineup
    fight, tactic, artist = table.the(Fight), lineup.tactic(name), lineup.artist(name)
    foes = sides.open_to_clash(fight.foes(name), fight.clashed)
    target = tactic.target(lineup.moment(name, usual), foes)
    if not target and tactic.style == "best":
        policy = Policy(_TARGETS, lambda: _most_rewarding(ring, name, foes))
        target = table.decide(artist, foes, policy) if foes[1:] else foes[0]
    if target not in ("", usual):
        table.work(f"{name} turns on {target}.", house=Rules.sides_pick_targets)
    return target or usual


def _most_rewarding(ring: Ring, name: str, foes: Sequence[str]) -> str:
    def reward(foe: str) -> float:
        bout = sides.bout_between(ring.table, (name, foe))
        holder, (hands, guards) = bout.pair.index(bout.tempo), ring.lineup.facing(bout.pair)
        choice = TurnToPick(ring, bout, holder, hands, guards, None)
        worths = _worths(choice)
        return max(worths[move] for move in _open(choice, holder, None)) * (-1 if holder else 1)

    return max(foes, key=reward)
