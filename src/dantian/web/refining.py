"""Long answers, shown at once and then refined. The page asks for each next step, or stops."""

import secrets
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from starlette.responses import Response

from dantian.engine import Block, Drawing
from dantian.engine.steps import Steps
from dantian.errors import Invalid
from dantian.seat import Play, Seat
from dantian.seat.studies import Studies
from dantian.web.context import Context, token_of
from dantian.web.routing import route

Drawn = tuple[str, dict[str, Any]]
"""A template and its values."""

_MOST_KEPT = 32


@dataclass(frozen=True)
class _Question:
    studies: Studies
    """As things stood when it was asked."""
    steps: Steps
    answer: Callable[[Seat, Studies], Drawn]


_unfinished: dict[tuple[str, str], _Question] = {}
"""By the link of the seat that asked, and an id."""


def report(blocks: list[Block]) -> Drawn:
    return "report.html", {"blocks": blocks}


def refined(context: Context, answer: Callable[[Studies], Drawn]) -> Response:
    """The first step of an answer."""
    return _step(context, _Question(context.seat.studies, Steps(), lambda _, each: answer(each)))


def refined_query(context: Context, play: Play) -> Response:
    def answer(seat: Seat, studies: Studies) -> Drawn:
        told = seat.told(studies.query(play)).blocks()
        # A picture goes last, since only the top of a long answer is in sight.
        return report(sorted(told, key=lambda block: isinstance(block, Drawing)))

    return _step(context, _Question(context.seat.studies, Steps(), answer))


def _step(context: Context, question: _Question) -> Response:
    studies = context.seat.studies.as_of(question.studies).in_steps(question.steps)
    template, values = question.answer(context.seat, studies)
    if question.steps.done:
        return context.fragment(template, **values)
    id = secrets.token_urlsafe(12)
    _unfinished[token_of(context.request), id] = question
    for stale in list(_unfinished)[:-_MOST_KEPT]:
        _unfinished.pop(stale, None)
    more = context.url("refine", id=id)
    return context.fragment("refining.html", so_far=template, more=more, **values)


def refine(context: Context) -> Response:
    # Nothing changes until the step is taken: the browser edition runs a handler more than once.
    if not (question := _unfinished.get(key := (token_of(context.request), context["id"]))):
        raise Invalid("That answer is no longer being worked on. Ask again.")
    response = _step(context, replace(question, steps=deepcopy(question.steps)))
    _unfinished.pop(key, None)
    return response


ROUTES = [route("/refine", refine)]
