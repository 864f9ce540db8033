"""A vote before any die: each pick as it will be played, and each line that will not be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from dantian.engine import Block, Grid, Heading, Line
from dantian.engine.world import World
from dantian.errors import Refused
from dantian.numbers import counted
from dantian.play.vote import (
    LEFT_OUT,
    VOTER,
    Choice,
    Unplayed,
    as_played,
    clipped,
    excesses,
    labels_of,
    picks_in,
)
from dantian.seat.view import View
from dantian.seat.voting.blanks import fight_in, given_in
from dantian.seat.voting.choosing import Change
from dantian.seat.voting.closing import Closing
from dantian.seat.voting.matching import spelling
from dantian.seat.voting.moves import move_text
from dantian.seat.voting.playing import Foresight, orders_for, steps_of
from dantian.seat.voting.winners import Result
from dantian.store.ballot import Ballot


class StandingView(Struct):
    title: str
    standing: str
    """Its count, rank or score as the forum printed it, if it did."""
    lines: list[str]
    fate: str
    """ "won", "tied" or "lost"."""
    why: str = ""


class BlankView(Struct):
    words: str
    fits: bool
    legal: list[str] | None
    """None if anything may be typed."""


class PickView(Struct):
    number: int
    """Of its line, by which it is changed. 0 is a fight that the plan's orders imply."""
    written: str
    """The voter's words."""
    played: str
    kind: str
    """ "option", "order", "narrate", "command", or "" while it is unclear."""
    option: int | None
    times: int
    blanks: list[BlankView]
    command: str
    moves: list[str]
    """What the rules are asked to play, in words."""
    orders: str
    """For a fight, its tactic as it was understood."""
    doubt: str
    """What the GM must settle first."""
    guess: int | None
    warning: str
    fight: bool
    """It takes orders."""

    @property
    def reworded(self) -> bool:
        return self.kind == "option" and spelling(self.written) != spelling(self.played)


class FightOffer(Struct):
    """A fight that the plan's write-ins could be orders for, as far as its picks tell."""

    action: str
    args: dict[str, Any]


class VoteView(View, kw_only=True):
    title: str
    entries: list[StandingView]
    picks: list[PickView]
    left_out: list[tuple[int, str]]
    """The lines that the GM has left out, each with its number."""
    asides: list[Unplayed]
    """The lines of the paste that are no votes."""
    voters: list[str]
    """The names that stand under the counts."""
    options: dict[int, str]
    """What a line can be changed to, by place on the ballot."""
    spent: int
    limit: int | None
    excesses: list[str]
    """The ballot's limits that the plan breaks."""
    next_line: int
    """The number by which a pick is added."""
    offer: FightOffer | None = None

    @property
    def settled(self) -> bool:
        tied = any(entry.fate == "tied" for entry in self.entries)
        return not tied and not any(pick.doubt for pick in self.picks)


def preview(closing: Closing, result: Result, changes: Mapping[int, Change]) -> VoteView:
    world, ballot = closing.chooser.world, closing.chooser.ballot
    plan, labels = closing.plan(result, changes, tied=False), labels_of(ballot, world)
    tied = {n for entries, _ in result.ties for n in entries}
    entries = [
        StandingView(
            title,
            entry.standing,
            [line.words for line in entry.lines],
            "lost" if n in result.lost else "tied" if n in tied else "won",
            result.lost.get(n, ""),
        )
        for n, (title, entry) in enumerate(zip(closing.titles, closing.entries, strict=True))
    ]
    lines = [line for n in result.won for line in closing.entries[n].lines]
    written = {line.number: line.words for entry in closing.entries for line in entry.lines}
    clear, ahead = [choice for choice in plan.choices if not choice.unclear], Foresight(world)

    def pick(choice: Choice) -> PickView:
        moves, orders, doubt, warning = [], None, choice.doubt, ""
        if not choice.unclear:
            try:
                orders = orders_for(world, ballot, choice, clear)
                steps = steps_of(world, ballot, choice, clear)
                warning = refusal.cause if (refusal := ahead.refusal(steps)) else ""
                ahead.play(steps)
                once = steps_of(world, ballot, choice, ())[: len(steps) // choice.times]
                moves = [move_text(world, step) for step in once]
            except Refused as error:
                doubt = f"cannot be played. {error.cause}"
        with suppress(KeyError):
            if trailing := closing.chooser.matcher.meant(written[choice.number]).trailing:
                moves.append(f'"{trailing}" changes nothing.')
        blanks = [
            BlankView(
                f.words, bool(f.value), None if f.legal is None else [x.words for x in f.legal]
            )
            for f in choice.fills
        ]
        return PickView(
            choice.number,
            written.get(choice.number, choice.text),
            as_played(choice, labels, world),
            _kind(choice, changes.get(choice.number)),
            choice.option,
            choice.times,
            blanks,
            choice.command,
            moves,
            orders.understood if orders else "",
            doubt,
            choice.guess,
            warning and f"The rules would refuse it just now. {warning}",
            choice.option is not None
            and fight_in(world, ballot.options[choice.option]) is not None,
        )

    view = VoteView(
        title=plan.title,
        entries=entries,
        picks=[*map(pick, plan.choices)],
        left_out=[(line.number, line.words) for line in closing.skipped(lines, changes)],
        asides=[aside for aside in closing.asides if aside.why != VOTER],
        voters=[*dict.fromkeys(name for name, why in closing.asides if why == VOTER)],
        options={
            place: clipped(text, 80)
            for place, text in enumerate(labels)
            if not ballot.is_heading(place) and place != closing.chooser.battle
        },
        spent=picks_in(ballot, plan.choices),
        limit=ballot.picks,
        excesses=[excess.cause for excess in excesses(ballot, plan.choices, labels)],
        next_line=max([closing.last_line, *changes]) + 1,
    )
    unlisted = any(pick.option is None for pick in view.picks)
    if unlisted and not any(pick.fight for pick in view.picks):
        view.offer = _offer(world, ballot, plan.choices)
    return view.shown_by(lambda: _blocks(view))


def _offer(world: World, ballot: Ballot, choices: Sequence[Choice]) -> FightOffer | None:
    """A pick that has only a fight's own arguments begins one, and so names its fighters."""
    if not (plan := world.game.battle_plan):
        return None
    options = (ballot.options[choice.option] for choice in choices if choice.option is not None)
    given = (given_in(step) for option in options for step in option.steps)
    sides = (args for args in given if args and args.keys() <= plan.action.parameters.keys())
    id = next(id for id, action in world.game.actions.items() if action is plan.action)
    return FightOffer(id, next(sides, {}))


def _kind(choice: Choice, change: Change | None) -> str:
    if choice.option is not None:
        return "option"
    if choice.fight is not None:
        return "order"
    if change and change.command is not None:
        return "command"
    return "narrate" if choice.narrated else ""


def _blocks(view: VoteView) -> Iterator[Block]:
    won = [entry.standing for entry in view.entries if entry.fate == "won" and entry.standing]
    yield Heading(view.title, (*(won if len(won) == 1 else ()), "not played yet"))
    for pick in view.picks:
        order = "Order: " if pick.kind == "order" else ""
        yield Line(f"Line {pick.number}: {order}{pick.played}" if pick.number else pick.played)
        notes = [*pick.moves, pick.orders, pick.warning, pick.doubt and f"It {pick.doubt}"]
        if pick.doubt and pick.guess in view.options:
            notes[-1] += f' Did they mean "{view.options[pick.guess or 0]}"?'
        yield from (Line(note, item=True) for note in notes if note)
    yield from map(Line, view.excesses)
    rows = [(words, LEFT_OUT) for _, words in view.left_out]
    for entry in (entry for entry in view.entries if entry.fate != "won"):
        why = entry.why or "It is tied."
        rows.append((entry.title, f"{why} ({entry.standing})" if entry.standing else why))
    rows += [(clipped(text), why) for text, why in view.asides]
    if rows:
        yield Grid(("Not played", "Why"), tuple(rows))
    if view.voters:
        yield Line(f"The tally names {counted(len(view.voters), 'voter')}.")
