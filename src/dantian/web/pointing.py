"""What can be tapped. The board's names are matched to the seat's offers, and no rule is known."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from dantian.engine import Block, Network, Panels, Zones
from dantian.names import fold
from dantian.seat.log.entries import QuestionView
from dantian.seat.offers.moves import Listing, Offer, Opening, group_of, is_contest, subject_of
from dantian.seat.own_moves import Playable
from dantian.web.context import Context
from dantian.web.forms.moves import PLAY, in_link
from dantian.web.html import spaced, verb

Move = Offer | Opening

_MOST_CHOICES = 8
_TWO_ROWS = 72
_DRESSING = re.compile(r"^\W+\s|\s+\([^()]*\)$")
"""What a board may set around a name, as in "→ Oren (hidden)"."""
_ELSEWHERE = ("roll", "note", "scene", "meet", "mask")


class MenuItem(NamedTuple):
    label: str
    url: str


@dataclass
class Verb:
    """One action, with the first thing that there is to choose about it."""

    action: str
    label: str
    url: str
    choices: list[MenuItem]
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

    @property
    def foremost(self) -> list[Verb]:
        """As many of the character's own as fit two rows on a phone."""
        ready = [each for each in self.own if each.whole] or self.own
        widths = accumulate(max(len(each.label), 7) + 3 for each in ready)
        return [each for each, width in zip(ready, widths, strict=True) if width <= _TWO_ROWS]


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
        wanted = [self._seat.who.id, actor, *(due.id for due in map(self.sheet, turn) if due)]
        found = (sheet for id in wanted for sheet in playable if sheet.id == id)
        self.actor = next(found, None) or next(iter(playable), None)
        self.kept_back = self._seat.kept_back()
        self.playable = [] if self._seat.who.id else playable

    def sheet(self, text: str) -> Listing | None:
        return self._named.get(text) or self._named.get(_DRESSING.sub("", text))

    def moves_about(self, about: str | None) -> list[Move]:
        view = self._seat.offers(about, by=self.actor and self.actor.id)
        return [*view.offers, *view.openings]

    def barred(self, about: Listing) -> dict[str, str]:
        """Why each of the actor's moves on a thing is refused, by its verb."""
        view = self._seat.offers(about.id, by=self.actor and self.actor.id)
        return {verb(self._seat.action(each.action).name): each.why for each in view.barred}

    @cached_property
    def moves(self) -> list[Move]:
        return self.moves_about(None)

    @cached_property
    def _words(self) -> dict[str, str]:
        """Those of the actor's own moves."""
        own = (move for move in self.moves if self._seat.action(move.action).by)
        return {fold(word): word for move in own for word in move.words.values()}

    def menu(self, text: str, owner: str = "") -> str | None:
        """Where a tap on some text leads. On a character's panel or sheet, it is that `owner`'s."""
        sheet, word, holder = self.sheet(text), self._words.get(fold(text)), self.sheet(owner)
        by = self.actor and self.actor.id
        if holder in self.cast and sheet not in self.cast:
            if holder == self.actor and word:
                return self._context.url("menu", word=word, by=by)
            by, word = holder.id if holder and holder in self.playable else by, None
        if sheet:
            return self._context.url("menu", about=sheet.id, by=by)
        return word and self._context.url("menu", word=word, by=by)

    def option(self, text: str, question: QuestionView | None, owner: str = "") -> str | None:
        """The answer that some text stands for, unless it is on another character's panel."""
        if question is None or question.kind != "pick":
            return None
        if self.sheet(owner) in self.cast and self.sheet(owner) != self.sheet(question.who):
            return None
        return next((t for t in (text, _DRESSING.sub("", text)) if t in question.options), None)

    def hand(self, moves: Iterable[Move], tapped: str = "") -> Hand:
        """The moves by action. What was `tapped` is settled, and so is no choice."""
        by_action: dict[str, list[Move]] = {}
        own: dict[str, list[Move]] = {}
        for move in moves:
            if move.action == PLAY:
                own.setdefault(move.args.get("move", ""), []).append(move)
            elif move.action not in _ELSEWHERE:
                by_action.setdefault(move.action, []).append(move)
        hand = Hand([], [], [])
        for id, action in (self._seat.game.actions | self._seat.actions).items():
            if id in by_action:
                subject = subject_of(action, self._seat.game)
                part = hand.own if action.by else hand.done_to if subject else hand.table
                part.append(self._verb(by_action[id], tapped))
        for id, ways in own.items():
            if (playable := self._playable.get(id)) and (playable.actor or not self._seat.is_gm):
                hand.own.append(self._verb(ways, tapped, playable.name))
        for part in hand:
            part.sort(key=lambda each: (not each.whole, not each.urgent, not each.choices))
        return hand

    @cached_property
    def _playable(self) -> dict[str, Playable]:
        return self._seat.own_moves.playable()

    def own_move(self, id: str) -> dict[str, str] | None:
        """The arguments that open one of the GM's own moves, if this seat can play it."""
        if (move := self._playable.get(id)) is None:
            return None
        needed = move.actor or not self._seat.is_gm
        return {"move": id} | ({"character": self.actor.id} if needed and self.actor else {})

    @property
    def tables(self) -> list[MenuItem]:
        """What the GM rolls on, for no character."""
        return [
            MenuItem(move.name, self._context.url(f"act/{PLAY}", **in_link({"move": id})))
            for id, move in self._playable.items()
            if self._seat.is_gm and not move.actor
        ]

    @property
    def unlisted(self) -> int:
        """How many of the GM's own moves are not among the actor's just now."""
        listed = {move.args.get("move") for move in self.moves if move.action == PLAY}
        return sum(move.actor and id not in listed for id, move in self._playable.items())

    def _verb(self, moves: Sequence[Move], tapped: str, label: str = "") -> Verb:
        first, action = moves[0], self._seat.action(moves[0].action)
        settled, label = self.settled(first, tapped), label or verb(action.name)
        bare = self.form(first, settled)
        if action.chore and not tapped:
            return Verb(first.action, label, bare, [], False, whole=False, urgent=False)
        # A number, such as the dice to spend, is set on the form.
        named = (n for n in action.parameters for m in moves if type(m.args.get(n, 0)) is not int)
        name = next((name for name in named if name not in settled), "")
        choices: dict[str, str] = {}
        for move in (move for move in moves if name in move.args):
            word = spaced(name) if move.args[name] is True else move.words[name]
            if move.action == PLAY and name == "with_":
                word = re.sub(r"[^,=]+=", " ", word).strip()
            choices.setdefault(word, self.form(move, [*self.settled(move, tapped), name]))
        return Verb(
            first.action,
            label,
            bare,
            [MenuItem(*each) for each in choices.items()][:_MOST_CHOICES],
            more=len(choices) > _MOST_CHOICES,
            whole=isinstance(first, Offer),
            urgent=bool(action.holds),
        )

    def blank_form(self, id: str) -> str:
        """An action's form, with only who acts filled in."""
        action = self._seat.action(id)
        subject = subject_of(action, self._seat.game)
        # With no one named, it carries on the fight that is running.
        if is_contest(action) and not any(m.action == id and not m.args for m in self.moves):
            subject = group_of(action)
        args = {subject: self.actor.id} if subject and self.actor else {}
        return self._context.url(f"act/{id}", **in_link(args))

    @property
    def queries(self) -> list[MenuItem]:
        """What can be asked, as against done. The board itself is the query named status."""
        asked = [
            MenuItem(verb(action.name), self.blank_form(id))
            for id, action in self._seat.game.actions.items()
            if (action.query or is_contest(action)) and not id.endswith(".status")
            if self._seat.who.may_use(action)
        ]
        if self.actor:
            asked.append(MenuItem("Luck", self._context.url("luck", name=self.actor.id)))
        return asked

    def form(self, move: Move, names: Iterable[str]) -> str:
        """A move's form, with these of its arguments filled in."""
        args = {name: move.args[name] for name in names}
        return self._context.url(f"act/{move.action}", **in_link(args))

    def settled(self, move: Move, tapped: str) -> dict[str, Any]:
        """What a tap has chosen of a move: who acts, and the thing that was tapped."""
        subject = subject_of(self._seat.action(move.action), self._seat.game)
        fixed = (subject, "move") if move.action == PLAY else (subject,)
        return {n: move.args[n] for n, word in move.words.items() if n in fixed or word == tapped}
