"""What can be tapped. The board's names are matched to the seat's offers, and no rule is known."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dantian.engine import Block, Network, Panels, Zones
from dantian.seat.offers import Listing, Offer, Opening, subject_of
from dantian.web.context import Context
from dantian.web.forms.moves import in_link
from dantian.web.html import spaced, verb

Move = Offer | Opening

_MOST_CHOICES = 8
_ASIDE = re.compile(r"\s+\([^()]*\)$")
_ELSEWHERE = ("roll", "note", "scene")


class Choice(NamedTuple):
    label: str
    url: str


@dataclass
class Verb:
    """One action, with the first thing that there is to choose about it."""

    action: str
    label: str
    url: str
    choices: list[Choice]
    more: bool
    whole: bool
    """At least one of its moves needs nothing typed."""
    urgent: bool
    """It carries on a fight or a match."""


class Hand(NamedTuple):
    own: list[Verb]
    """What the character does."""
    table: list[Verb]
    """What is no one character's move, such as ending the round."""
    done_to: list[Verb]
    """What the GM does to the character."""


def whose_turn(board: Iterable[Block]) -> Iterator[str]:
    for block in board:
        if isinstance(block, Panels):
            yield from (panel.title for panel in block.panels if panel.active)
        elif isinstance(block, Zones | Network):
            tokens = (token for place in block.places for token in place.tokens)
            yield from (token.name for token in tokens if token.tone == "accent")


class Pointer:
    """One seat's view of what a character can do. A player's character is always their own."""

    def __init__(self, context: Context, actor: str = "", turn: Iterable[str] = ()) -> None:
        self._context, self._seat = context, context.seat
        self.roster = self._seat.roster()
        characters = self._seat.game.characters
        self.cast = sorted(
            (sheet for sheet in self.roster if sheet.section in characters),
            key=lambda sheet: not sheet.player,
        )
        self._named = {sheet.name: sheet for sheet in (*self.roster, *self.cast)}
        playable = [sheet for sheet in self.cast if self._seat.is_gm or sheet.player]
        wanted = [self._seat.who.id, actor, *turn]
        found = (sheet for text in wanted for sheet in playable if text in (sheet.id, sheet.name))
        self.actor = next(found, None) or next(iter(playable), None)
        self.playable = [] if self._seat.who.id else playable

    def sheet(self, text: str) -> Listing | None:
        return self._named.get(text) or self._named.get(_ASIDE.sub("", text))

    def moves_about(self, about: str | None) -> list[Move]:
        view = self._seat.offers(about, by=self.actor and self.actor.id)
        return [*view.offers, *view.openings]

    @cached_property
    def moves(self) -> list[Move]:
        return self.moves_about(None)

    @cached_property
    def _words(self) -> set[str]:
        return {word for move in self.moves for word in move.words.values()}

    def menu(self, text: str, owner: str = "") -> str | None:
        """Where a tap on some text leads. On a character's panel, it must be the actor's own."""
        by = self.actor and self.actor.id
        if sheet := None if owner and text in self._words else self.sheet(text):
            return self._context.url("menu", about=sheet.id, by=by)
        if text in self._words and (not owner or self.sheet(owner) == self.actor):
            return self._context.url("menu", word=text, by=by)
        return None

    def hand(self, moves: Iterable[Move], tapped: str = "") -> Hand:
        """The moves by action. What was `tapped` is settled, and so is no choice."""
        by_action: dict[str, list[Move]] = {}
        for move in moves:
            if move.action not in _ELSEWHERE:
                by_action.setdefault(move.action, []).append(move)
        hand = Hand([], [], [])
        for id, action in (self._seat.game.actions | self._seat.actions).items():
            if id in by_action:
                subject = subject_of(action, self._seat.game)
                part = hand.own if action.by else hand.done_to if subject else hand.table
                part.append(self._verb(by_action[id], subject, tapped))
        for part in hand:
            part.sort(key=lambda each: (not each.whole, not each.urgent))
        return hand

    def _verb(self, moves: Sequence[Move], subject: str, tapped: str) -> Verb:
        first, action = moves[0], self._seat.action(moves[0].action)
        settled = [name for name, word in first.words.items() if name == subject or word == tapped]
        choices: dict[str, str] = {}
        for move in moves:
            open_ = (n for n in action.parameters if n in move.words and n not in settled)
            if name := next(open_, None):
                word = spaced(name) if move.args[name] is True else move.words[name]
                choices.setdefault(word, self.form(move))
        # A number, such as the dice to spend, is set on the form.
        if all(word.isdecimal() for word in choices):
            choices = {}
        # A character's move opens ready to roll. The GM's own are rarer, and presume nothing.
        base = first.args if action.by or not choices else {n: first.args[n] for n in settled}
        return Verb(
            first.action,
            verb(action.name),
            self._context.url(f"act/{first.action}", **in_link(base)),
            [Choice(*pair) for pair in choices.items()][:_MOST_CHOICES],
            more=len(choices) > _MOST_CHOICES,
            whole=isinstance(first, Offer),
            urgent=bool(action.holds),
        )

    def form(self, move: Move) -> str:
        return self._context.url(f"act/{move.action}", **in_link(move.args))
