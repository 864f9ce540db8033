"""Reading and writing a move or a table of the GM's own."""

from typing import Any

from starlette.responses import Response

from dantian.engine.move import Move
from dantian.engine.schema.shapes import each_fault
from dantian.errors import Invalid, Refused
from dantian.moves.brief import in_words
from dantian.seat import Play
from dantian.seat.overview import SheetView
from dantian.web.context import Context
from dantian.web.forms.move_editor import ChangeRow, MoveEditor
from dantian.web.forms.moves import PLAY, in_link
from dantian.web.pages.actions import played
from dantian.web.pointing import Pointer
from dantian.web.routing import route

_UNNAMED = "This move"


def _write(context: Context, values: dict[str, Any]) -> Play:
    """What the editor does not show, such as the GM's notes, stays as it is."""
    if id := context["id"]:
        kept = {key: held for key, held in context.seat.stated(id).items() if key != "open"}
        return Play("write", {"section": Move.section, "values": kept | values, "was": id})
    return Play("write", {"section": Move.section, "values": values})


def _drawn(context: Context, editor: MoveEditor, *refused: Refused) -> Response:
    seat, faults = context.seat, list(refused)
    roster = seat.roster()
    cast = sorted(
        (sheet for sheet in roster if sheet.section in seat.game.characters),
        key=lambda sheet: not sheet.player,
    )
    actor = next((s for s in cast if s.id == context["character"]), cast[0] if cast else None)
    foes = [sheet for sheet in cast if sheet != actor]
    target = next((s for s in foes if s.id == context["against"]), foes[0] if foes else None)
    values, tryout = editor.values(faults), None
    if editor.written or editor.roll:
        tryout = seat.own_moves.try_out(
            _write(context, values | {"name": editor.name or _UNNAMED}),
            actor.id if actor else "",
            target.id if target else "",
            {row.name: row.value for row in editor.blanks.values() if row.name},
        )
        faults += tryout.faults
    places: dict[str, dict[str, None]] = {}
    for fault in faults:
        places.setdefault(editor.place_of(fault), {})[fault.cause] = None
    return context.fragment(
        "move_editor.html",
        editor=editor,
        id=context["id"],
        faults=places,
        insists=bool(refused),
        tryout=tryout,
        chances=dict(zip(editor.written, tryout.chances, strict=False)) if tryout else {},
        numbers=seat.own_moves.numbers(),
        others=[s.name for s in roster if s.section == Move.section and s.id != context["id"]],
        cast=cast,
        actor=actor,
        foes=foes,
        target=target,
        pasting=bool(context["table"]),
    )


def sheet(context: Context, view: SheetView, pointer: Pointer) -> Response:
    args = pointer.own_move(view.id)
    return context.page(
        "move_sheet.html",
        view=view,
        move=context.seat.record(Move, view.id) if args else None,
        plays=args and context.url(f"act/{PLAY}", **in_link(args)),
        pointer=pointer,
        change=ChangeRow.of,
        in_words=in_words,
    )


def opened(context: Context) -> Response:
    values = context.seat.stated(context["id"]) if context["id"] else {}
    return _drawn(context, MoveEditor.of({"outcomes": []} if context["table"] else values))


def redrawn(context: Context) -> Response:
    """Posted as it is typed in, and by the buttons that add and drop rows."""
    editor = MoveEditor.sent(context.form.multi_items())
    editor.step(context["step"])
    return _drawn(context, editor)


def save(context: Context) -> Response:
    editor, faults = MoveEditor.sent(context.form.multi_items()), list[Refused]()
    values = editor.values(faults)
    if editor.paste:
        cause = "This is not in the move yet. Press “Read the table”, or empty the box."
        faults.append(Invalid(cause).within("paste"))
    if not editor.name:
        faults.append(Invalid("Give it a name.").within("name"))
    try:
        if not faults:
            return played(context, _write(context, values), fresh=False)
    except Refused as error:
        faults += each_fault(error)
    response = _drawn(context, editor, *faults)
    response.status_code = 400
    return response


ROUTES = [
    route("/move", opened, gm=True),
    route("/move", save, "POST", gm=True),
    route("/move/form", redrawn, "POST", gm=True),
]
