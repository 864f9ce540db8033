"""The sheets, each read and changed in place."""

from typing import Any

from msgspec import DecodeError, json
from starlette.responses import Response

from dantian.engine import Character, HouseRules, Sheet
from dantian.engine.move import Move
from dantian.engine.schema.docs import field_docs
from dantian.engine.schema.plain import defaults, listed_value
from dantian.engine.schema.shapes import Keyed, Many, Named, Shape, bare, fields_of
from dantian.errors import Invalid, Unknown
from dantian.names import match
from dantian.seat import Play
from dantian.seat.overview import SheetView
from dantian.web.context import Context
from dantian.web.forms import filled
from dantian.web.forms.controls import PREFIX, Builder, Control
from dantian.web.pages import moves
from dantian.web.pages.actions import played
from dantian.web.pointing import Pointer
from dantian.web.routing import route
from dantian.web.sheet_card import MARKS, card_of, entries_in


def sheets(context: Context) -> Response:
    sections: dict[str, list[SheetView]] = {section: [] for section in context.seat.game.kinds}
    for view in context.seat.sheets(*sections):
        sections[view.section].append(view)
    ruleless = len(context.seat.wording.ruleless().texts) if context.seat.is_gm else 0
    return context.page(
        "sheets.html",
        sections=sections,
        ruleless=ruleless,
        kept_back=context.seat.kept_back(),
    )


def sheet(context: Context) -> Response:
    seat = context.seat
    view = seat.sheet(context["id"])
    pointer = Pointer(context, view.id)
    if view.section == Move.section and seat.game.kinds[view.section] is Move:
        return moves.sheet(context, view, pointer)
    acts = pointer.actor is not None and pointer.actor.id == view.id
    return context.page(
        "sheet.html",
        view=view,
        card=card_of(seat, view),
        remarks=view.sight.remarks((view.section, view.name)),
        marks={mark: view.values[mark] for mark in MARKS if mark in view.values},
        unseen=seat.stated(view.id).get("unseen", ()) if seat.is_gm else (),
        pointer=pointer,
        hand=pointer.hand(pointer.moves) if acts else None,
    )


def rules(context: Context) -> Response:
    return context.page("rules.html", rules=context.seat.rules().rules)


def _builder(context: Context) -> Builder:
    return Builder(context.seat.game, context.seat.roster(), context["id"])


def _field(context: Context) -> tuple[SheetView, str, Shape]:
    view = context.seat.sheet(context["id"])
    shape = fields_of(context.seat.game.kinds[view.section])
    return view, (key := shape.field(context["field"])), shape.shapes[key]


def _listing(context: Context, shape: Shape) -> Many | Keyed | None:
    """The list, if one of its entries is being added or changed and not the whole field."""
    by_entry = context["entry"] or context["add"]
    return inner if by_entry and isinstance(inner := bare(shape), Many | Keyed) else None


def _place(value: Any, entry: str) -> int:
    if entry not in (names := list(entries_in(value))):
        raise Unknown(f"{entry} is no longer on the sheet.")
    return names.index(entry)


def _items(value: Any) -> list[Any]:
    return list(value.items()) if isinstance(value, dict) else listed_value(value)


def editor(context: Context) -> Response:
    view, key, shape = _field(context)
    kind, name = context.seat.game.kinds[view.section], f"{PREFIX}.{key}"
    value, entry = context.seat.stated(view.id)[key], context["entry"]
    if listing := _listing(context, shape):
        held = _items(value)[_place(value, entry)] if entry else None
        control = _builder(context).row(listing, name, key, held)
    else:
        control = _builder(context).control(shape, name, key, value, defaults(kind).get(key))
    return context.fragment(
        "edit.html",
        view=view,
        key=key,
        entry=entry,
        adding=bool(context["add"]),
        help=kind.why(key) if issubclass(kind, HouseRules) else field_docs(kind).get(key, ""),
        controls=control.children if control.kind == "group" else [control],
        before=json.encode(value).decode(),
    )


def _with_entry(context: Context, listing: Many | Keyed, before: Any, given: Any) -> Any:
    """A list with one entry added, changed or dropped."""
    items = _items(before)
    place = _place(before, context["entry"]) if context["entry"] else len(items)
    if isinstance(listing, Many):
        items[place : place + 1] = [] if context["drop"] else [filled.read(listing.item, given)]
        return items
    name, value = filled.pair(listing, given if isinstance(given, dict) else {})
    if name is None and not context["drop"]:
        if items[:place] or items[place + 1 :]:
            raise Invalid("Give it a name.", field="name")
        return value
    items[place : place + 1] = [] if context["drop"] else [(name, "" if value is None else value)]
    if len(dict(items)) < len(items):
        raise Invalid(f"{name} is already there.", field="name")
    return dict(items)


def save(context: Context) -> Response:
    """Save what differs from the field as the form first showed it, and nothing else."""
    view, key, shape = _field(context)
    stated, given = context.seat.stated(view.id), filled.submitted(context.form.multi_items())
    try:
        before = json.decode(context["before"]) if context["before"] else stated[key]
    except (DecodeError, RecursionError):
        raise Invalid(filled.MALFORMED) from None
    if listing := _listing(context, shape):
        after = _with_entry(context, listing, before, given.get(key))
    else:
        after = filled.read(shape, given.get(key))
    others = {field: value for field, value in stated.items() if field != key}
    changed = others | ({} if after is None else {key: after})
    play = context.seat.edit(view.id, others | {key: before}, changed)
    if not play.args["after"]:
        return context.saved("report.html", blocks=[])
    return played(context, play, fresh=False)


def nudge(context: Context) -> Response:
    """A tap on a box sets a number. A step is added, so that two people's steps both count."""
    step, to = context.number("by"), context.number("to")
    change = f"{context['path']}={to}" if step is None else f"{context['path']}+={step}"
    return played(context, Play("set", {"name": context["id"], "fields": [change]}), fresh=False)


def show(context: Context) -> Response:
    """Let the players see an entry that was laid in secret."""
    view = context.seat.sheet(context["id"])
    before = context.seat.stated(view.id)
    if context["entry"] not in before.get("unseen", ()):
        raise Invalid("The players can see that already.")
    after = before | {"unseen": [name for name in before["unseen"] if name != context["entry"]]}
    return played(context, context.seat.edit(view.id, before, after), fresh=False)


def _kind(context: Context) -> type[Sheet]:
    kinds = context.seat.game.sheets
    return kinds[match(context["section"], kinds, "kind of sheet", prefix=False)]


def blank(context: Context) -> Response:
    """A new sheet is asked for only what it cannot do without."""
    kind, builder = _kind(context), _builder(context)
    if kind is Move:
        return moves.opened(context)
    controls = builder.fields(fields_of(kind), PREFIX, {})
    asked = [c for c in controls if c.required or c.key in ("player", "hidden")]
    asked.sort(key=lambda control: not control.required)
    asked[0].required = "unnamed" not in vars(kind)
    like = Control("one", "like", "start as a copy of")
    if issubclass(kind, Character) and fields_of(kind).required == ["name"]:
        like.pick(builder.options(Named((kind.section,))))
    return context.fragment(
        "new.html",
        kind=kind,
        stay=context["stay"],
        controls=asked + ([like] if like.options else []),
    )


def add(context: Context) -> Response:
    kind, seat = _kind(context), context.seat
    values = filled.read(fields_of(kind), filled.submitted(context.form.multi_items()))
    if context["like"]:
        flags = [f"{key}={values[key]}" for key in MARKS if key in values]
        args = {"kind": kind.section, "name": values.get("name", ""), "fields": flags}
        play = Play("add", args | {"like": context["like"]})
    else:
        if "name" not in values and (name := kind.unnamed(_by_name(context, values))):
            values["name"] = name
        play = Play("write", {"section": kind.section, "values": values})
    if context["stay"]:  # Another form is waiting for this sheet.
        return played(context, play, fresh=False)
    had = {sheet.id for sheet in seat.roster()}
    seat.request(play, ticket=context["ticket"] or None)
    added = [sheet.id for sheet in seat.roster() if sheet.id not in had]
    return context.go("sheet", id=added[0]) if added else context.go("sheets")


def _by_name(context: Context, values: dict[str, Any]) -> dict[str, Any]:
    return {k: [*map(context.named, v)] if isinstance(v, list) else v for k, v in values.items()}


def remove(context: Context) -> Response:
    context.seat.request(Play("remove", {"name": context["id"]}))
    return context.go("sheets")


ROUTES = [
    route("/sheets", sheets),
    route("/sheet", sheet),
    route("/rules", rules),
    route("/edit", editor, gm=True),
    route("/edit", save, "POST", gm=True),
    route("/nudge", nudge, "POST", gm=True),
    route("/show", show, "POST", gm=True),
    route("/new", blank, gm=True),
    route("/new", add, "POST", gm=True),
    route("/remove", remove, "POST", gm=True),
]
