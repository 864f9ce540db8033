"""One box for everything that is not on the board."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from starlette.responses import Response

from dantian.dice.language import parse
from dantian.errors import Refused
from dantian.names import fold
from dantian.seat.offers.moves import is_contest
from dantian.web.context import Context
from dantian.web.forms.moves import PLAY, in_link
from dantian.web.html import spaced, verb
from dantian.web.pages.actions import usable
from dantian.web.pointing import Pointer
from dantian.web.routing import route

_MOST_FOUND = 12
_OF_LUCK = re.compile(r"\b((un)?luck(y|ier|iest)?|dice (hate|love|run)s?|unkind|cursed)\b")
_OF_A_FIGHT = re.compile(r"\b((un)?fair|odds|chances?|wins?|beats?|balanced?)\b")
_OF_TIME = re.compile(r"\b(odds|plans?|until|weeks|days|how (long|many|soon)|quickest)\b")


class Found(NamedTuple):
    label: str
    detail: str
    url: str
    page: bool = False
    """It is a page of its own, and does not open over this one."""


def _actions(context: Context, pointer: Pointer) -> Iterator[Found]:
    for id, action in usable(context).items():
        if context.seat.who.may_use(action):
            yield Found(verb(action.name), action.summary, pointer.blank_form(id))


def _things(context: Context, pointer: Pointer) -> Iterator[Found]:
    game, by = context.seat.game, pointer.actor and pointer.actor.id
    for sheet in pointer.roster:
        url = context.url("menu", about=sheet.id, by=by)
        yield Found(sheet.name, spaced(game.noun(sheet.section)), url)
    for section in game.sheets if context.seat.is_gm else ():
        yield Found(f"New {game.noun(section)}", "", context.url("new", section=section))
    if context.seat.is_gm:
        yield Found("New table", "", context.url("move", table=1))
    offered = (move for move in pointer.moves if move.words and move.action != PLAY)
    yield from (Found(move.label, "", pointer.form(move, move.args)) for move in offered)


def _answers(context: Context, pointer: Pointer, text: str) -> Iterator[Found]:
    """Where a question is answered, by the words in which people ask it."""
    if _OF_LUCK.search(text) or "luck".startswith(text):
        words = set(re.findall(r"\w+", text))
        named = [sheet for sheet in pointer.playable if words & set(fold(sheet.name).split())]
        for sheet in named or filter(None, [pointer.actor]):
            url = context.url("luck", name=sheet.id)
            yield Found("Luck", f"How {sheet.name}'s dice have run against their odds.", url)
    if _OF_A_FIGHT.search(text):
        for id, action in usable(context).items():
            weighs = is_contest(action) or (action.query and "chance" in action.summary)
            if weighs and context.seat.who.may_use(action) and not id.endswith(".status"):
                yield Found(verb(action.name), action.summary, pointer.blank_form(id))
    if _OF_TIME.search(text):
        detail = "How a run of moves may end, and how long it takes to reach a goal."
        yield Found("Plans", detail, context.url("plans"), page=True)


def _typed(context: Context, text: str) -> tuple[list[Found], list[Found]]:
    """The text itself as a roll, which comes first, and as a note, which comes last."""
    rolls, notes = [], []
    if "roll" in usable(context):
        with suppress(Refused):
            url = context.url("act/roll", **in_link({"expression": text}))
            rolls.append(Found(f"Roll {text}", parse(text).reading, url))
        notes.append(Found("Write it as a note", text, context.url("act/note", **{"f.text": text})))
    return rolls, notes


def _begins(words: list[str], text: str) -> bool:
    """Whether each word begins some word of the text."""
    return all(re.search(rf"(?<!\w){re.escape(word)}", fold(text)) for word in words)


def search(context: Context) -> Response:
    pointer, text = Pointer(context, context["by"]), context["q"]
    found, words = list(_actions(context, pointer)), fold(text).split()

    def rank(each: Found) -> tuple[bool, bool]:
        label = fold(each.label)
        return label != fold(text), not label.startswith(words[0])

    if words:
        every = (*found, *_things(context, pointer))
        matches = [f for f in every if _begins(words, f"{f.label} {f.detail}")]
        named = [f for f in matches if _begins(words, f.label)]
        answers = _answers(context, pointer, fold(text))
        ranked = dict.fromkeys([*sorted(named, key=rank), *answers, *sorted(matches, key=rank)])
        rolls, notes = _typed(context, text)
        found = [*rolls, *list(ranked)[:_MOST_FOUND], *notes]
    return context.fragment("search.html", found=found, text=text, pointer=pointer)


ROUTES = [route("/search", search)]
