"""Questions as buttons, menus and modals.

A control carries all that its press needs, so it works after any wait and any restart. Its id
ends in its campaign's identity, since questions are numbered alike in every campaign.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord
from discord import ui

from dantian.bot.reply import clipped, messages
from dantian.engine import Block, Fact, Facts, Heading, Line
from dantian.engine.tape import AUTO
from dantian.errors import Stale
from dantian.seat.chat.room import whom
from dantian.seat.log.entries import QuestionView
from dantian.seat.overview import WaitingView

WORKINGS, OPEN, PICK, TYPE, LEAVE = "workings", "open", "pick", "type", "leave"

_MOST_BUTTONS, _BUTTON_LABEL = 10, 80
_MENU, _MOST_MENUS, _MENU_LABEL = 25, 4, 100
_MOST_FIELDS, _FIELD_LABEL = 5, 45
_UNBOUNDED = 10**9


def _view(*items: ui.Item[Any]) -> ui.View:
    view = ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # The library keeps no finished view, and presses are told apart by their ids.
    return view


def _button(label: str, *id: object, main: bool = True) -> ui.Button[Any]:
    style = discord.ButtonStyle.primary if main else discord.ButtonStyle.secondary
    return ui.Button(label=label, custom_id=" ".join(map(str, id)), style=style)


def workings() -> ui.View:
    return _view(_button("Workings", WORKINGS, main=False))


def _range(question: QuestionView) -> range:
    return range(question.low or 0, (question.high or 0) + 1)


def _choices(question: QuestionView) -> Sequence[str]:
    """The answers to pick from, or none if the answer has to be typed."""
    if question.kind == "number" and len(_range(question)) <= _MENU:
        return [*map(str, _range(question))]
    few = question.kind == "pick" and len(question.options) <= _MENU * _MOST_MENUS
    return question.options if few else ()


def _as_buttons(choices: Sequence[str]) -> bool:
    fit = all(choice == clipped(choice, _BUTTON_LABEL) for choice in choices)
    return fit and len(choices) <= _MOST_BUTTONS


def _controls(question: QuestionView, campaign: str) -> Iterator[ui.Item[Any]]:
    choices, id = _choices(question), question.id
    if not question.question:
        yield _button("Answer", OPEN, id, campaign)
        return
    if not choices:
        yield _button("Answer", TYPE, id, campaign)
    elif _as_buttons(choices):
        yield from (
            _button(choice, PICK, id, place, campaign) for place, choice in enumerate(choices)
        )
    else:
        options = [
            discord.SelectOption(
                label=clipped(choice, _MENU_LABEL),
                value=str(place),
                description=clipped(question.hints.get(choice, ""), _MENU_LABEL) or None,
            )
            for place, choice in enumerate(choices)
        ]
        for start in range(0, len(options), _MENU):
            yield ui.Select(
                custom_id=f"{PICK} {id} {start} {campaign}",
                options=options[start : start + _MENU],
                placeholder="More" if start else "Choose",
            )
    if question.kind != "text":
        yield _button("Let the game choose", LEAVE, id, campaign, main=False)


def put(waiting: WaitingView, campaign: str, member: int | None = None) -> list[dict[str, Any]]:
    """A question as the parts of its messages. The last has the controls, and pings the member."""
    question, choices = waiting.question, _choices(waiting.question)
    text = question.question
    asks = f"For {whom(question)}: {text}" if text else f"Waiting for {whom(question)}."
    blocks: list[Block] = [Heading(waiting.title), Line(asks)]
    if question.hints and choices and _as_buttons(choices):
        blocks.append(Facts(tuple(Fact(*hint) for hint in question.hints.items() if hint[1])))
    if question.kind == "pick" and not choices:
        blocks.append(Line(f"One of: {', '.join(question.options)}."))
    *first, last = messages(blocks, reserve=len(f"\n<@{2**64}>"))
    final: dict[str, Any] = {"content": last, "view": _view(*_controls(question, campaign))}
    if member:
        only = discord.AllowedMentions(users=[discord.Object(member)])
        final |= {"content": f"{last}\n<@{member}>", "allowed_mentions": only}
    return [*({"content": text} for text in first), final]


def _by_parts(question: QuestionView) -> bool:
    return question.kind == "division" and len(question.options) <= _MOST_FIELDS


def modal(waiting: WaitingView, campaign: str) -> ui.Modal:
    question = waiting.question
    form = ui.Modal(
        title=clipped(waiting.title, _FIELD_LABEL), custom_id=f"{TYPE} {question.id} {campaign}"
    )
    most = f" to {question.high}" if (question.high or 0) < _UNBOUNDED else " up"
    wanted = {
        "number": f"A whole number from {question.low}{most}",
        "division": f"Share out {question.high}"
        + ("" if _by_parts(question) else f" among {', '.join(question.options)}, as PART=N"),
    }.get(question.kind, question.question)
    for place, label in enumerate(question.options if _by_parts(question) else ["Your answer"]):
        field: ui.TextInput[Any] = ui.TextInput(
            custom_id=str(place), required=not _by_parts(question)
        )
        text, description = clipped(label, _FIELD_LABEL), clipped(wanted, _MENU_LABEL)
        form.add_item(ui.Label(text=text, description=description, component=field))
    form.stop()
    return form


def check_campaign(data: Mapping[str, Any], campaign: str) -> None:
    """Refuse a press on a control that was sent for any other campaign."""
    if data["custom_id"].split()[-1] != campaign:
        raise Stale("That is not a question of this campaign as it now is. /board shows yours.")


def answer_in(data: Mapping[str, Any], question: QuestionView) -> str:
    """What a press, a pick from a menu or a filled modal says."""
    kind, _, *place = data["custom_id"].split()
    if kind == LEAVE:
        return AUTO
    if kind == PICK:
        # By its place, since the option may have been renamed since it was shown.
        choices, picked = _choices(question), int((data.get("values") or place)[0])
        if picked >= len(choices):
            raise Stale("That is no longer one of the answers.")
        return choices[picked]
    typed = [row["component"].get("value") or "" for row in data["components"]]
    if not _by_parts(question):
        return str(typed[0])
    shares = zip(question.options, typed, strict=False)
    return ",".join(f"{part}={share.strip() or 0}" for part, share in shares)
