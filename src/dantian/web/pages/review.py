"""Bringing in sheets: the source beside the sheets that it would make, to correct and then save."""

from collections.abc import Callable
from functools import cache, partial
from itertools import groupby

from msgspec import json, structs
from starlette.responses import Response

from dantian.engine.effects_in_play.holding import is_effect
from dantian.engine.schema.shapes import Choice, Flag, Many, bare
from dantian.engine.sheets import Key
from dantian.errors import Invalid
from dantian.reading.picking import Phrasebook
from dantian.seat import Campaign, Seat
from dantian.sheets.importing.corrections import NOTHING, is_lines
from dantian.sheets.importing.review import Preview, Value, meanings
from dantian.web.context import Context
from dantian.web.forms.imports import ImportForm, removal_box, token, value_box
from dantian.web.forms.picker import Picker
from dantian.web.pages.words import picked
from dantian.web.routing import route

_MOST_OPEN = 40
_MOST_UNREAD = 150
_MOST_ROWS = 300

Part = tuple[str, list[tuple[str, list[Value]]]]
"""A field, with the values of each of its entries."""


def import_(context: Context) -> Response:
    form = ImportForm.sent(context)
    if shown := reviewed(context, context.seat, form):
        return shown
    context.seat.request(form.play(), ticket=context["ticket"] or None)
    return context.go("sheets")


def reviewed(
    context: Context, seat: Seat, form: ImportForm, *, starting: bool = False
) -> Response | None:
    """The review; or None if the GM has seen this source's and pressed Save."""
    review, saving = seat.review(form.play()), bool(context["save"])
    if saving and context["reviewed"] == form.digest and not review.lapsed:
        return None
    if not (review.sheets or review.unread or review.title):
        raise Invalid("There are no sheets in that.", field="paste")
    sheets = review.sheets
    opened = {*form.opened, *(each.key for each in sheets[:_MOST_OPEN])}
    unread = [u for n, u in enumerate(review.unread) if n < _MOST_UNREAD or u.meaning]
    return context.fragment(
        "review.html",
        game=seat.game,
        form=form,
        review=review,
        starting=starting,
        unsaved=saving,
        unread=unread,
        opened=opened | {each.key for each in sheets if _has_corrected_values(each)},
        workbook=json.encode(form.source).decode() if form.workbook else "",
        most_rows=_MOST_ROWS,
        meanings=cache(partial(meanings, seat.game)),
        nothing=NOTHING,
        parts=_parts,
        choices=_choices,
        is_lines=is_lines,
        picker_for=partial(_picker, cache(review.effects)),
        token=token,
        box=value_box,
        removal_box=removal_box,
    )


def effects(context: Context) -> Response:
    """A box of effects as it is typed. Other boxes may be half typed, and so are left as read."""
    form = ImportForm.sent(context)
    form.corrections = structs.replace(form.corrections, changes=())
    sheet = context["section"], context["sheet"]
    if not context["starting"]:
        return picked(context, context.seat.review(form.play()).effects(sheet))
    with Campaign.blank(None, form.game(context["game"])) as blank:
        return picked(context, blank.seat().review(form.play()).effects(sheet))


def _picker(book: Callable[[Key], Phrasebook], value: Value, text: str) -> Picker | None:
    shape = bare(value.shape)
    listed = isinstance(shape, Many) and is_effect(bare(shape.item))
    return Picker(book(value.sheet), text) if listed else None


def _has_corrected_values(sheet: Preview) -> bool:
    return (
        bool(sheet.changes.keys() - {mark.path for mark in sheet.marks}) if sheet.record else False
    )


def _parts(sheet: Preview) -> list[Part]:
    """The single values first, under no heading, and then each list or table."""
    fields: dict[str, list[Value]] = {"": [sheet.name] if sheet.key[1] and not sheet.old else []}
    for value in sheet.values:
        apart = value.path[1:] or value.path == ("notes",)
        fields.setdefault(value.path[0] if apart else "", []).append(value)

    def entry(value: Value) -> str:
        return value.path[1] if value.path[2:] else ""

    return [
        (field, [(name, [*held]) for name, held in groupby(values, entry)])
        for field, values in fields.items()
        if values
    ]


def _choices(value: Value) -> list[str]:
    if isinstance(shape := bare(value.shape), Choice):
        return [*map(str, shape.words)]
    return ["yes", "no"] if isinstance(shape, Flag) else []


ROUTES = [
    route("/import", import_, "POST", gm=True),
    route("/import/effects", effects, "POST", gm=True, starts=True),
]
