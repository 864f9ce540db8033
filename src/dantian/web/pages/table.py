"""The table: the board, what can be done on it, and what has just happened."""

from collections.abc import Iterator

from starlette.responses import Response

from dantian.engine import Block, Grid, Network, Panels, Zones
from dantian.engine.move import Move
from dantian.errors import Unknown
from dantian.seat.offers.moves import Offer
from dantian.web import feed
from dantian.web.context import Context
from dantian.web.forms.moves import PLAY
from dantian.web.pages import actions, start
from dantian.web.pointing import Pointer, whose_turn
from dantian.web.routing import route

_RECENT = 6
_MOST_OF_A_KIND = 30


def _texts_on(board: list[Block]) -> Iterator[str]:
    """Whatever on the board may be a name that can be tapped."""
    for block in board:
        if isinstance(block, Panels):
            yield from (panel.title for panel in block.panels)
            yield from (fact.label for panel in block.panels for fact in panel.facts)
        elif isinstance(block, Zones | Network):
            yield from (place.name for place in block.places)
            yield from (token.name for place in block.places for token in place.tokens)
        elif isinstance(block, Grid):
            yield from (cell for row in block.rows for cell in row)


def _toggles(context: Context, pointer: Pointer) -> list[tuple[str, str, bool]]:
    """The scene's conditions: each one's word, how it reads, and whether it holds."""
    holding = context.seat.sheet("scene")
    record = holding.sight.record((holding.section, ""))
    toggles = {c.name: (c.name, str(c), True) for c in getattr(record, "conditions", ())}
    for move in pointer.moves:
        if move.action == "scene" and isinstance(move, Offer) and "words" in move.words:
            toggles.setdefault(word := move.words["words"], (word, word, False))
    return sorted(toggles.values())


def table(context: Context) -> Response:
    if context.campaign.path is None:
        return start.page(context)
    seat = context.seat
    board = seat.board(scene=False)  # The page shows the scene as toggles.
    pointer = Pointer(context, context["by"], whose_turn(board))
    placed = {*map(pointer.sheet, _texts_on(board))}
    actor = pointer.actor
    offered = {word for move in pointer.moves for word in move.words.values()}
    around = {
        section: [
            sheet
            for sheet in pointer.roster
            if sheet.section == section
            and sheet not in placed
            and section != Move.section
            and (sheet.name in offered or section in seat.game.characters)
        ]
        for section in sorted(seat.game.sheets, key=lambda each: each not in seat.game.characters)
    }
    return context.page(
        "table.html",
        board=board,
        pointer=pointer,
        hand=pointer.hand(pointer.moves),
        scene=_toggles(context, pointer),
        around={section: sheets for section, sheets in around.items() if sheets},
        unseen=seat.sheet("scene").values.get("unseen", ()) if seat.is_gm else (),
        glance=seat.sheet(actor.id).glance() if actor and actor not in placed else "",
        most=_MOST_OF_A_KIND,
        entries=feed.newest_first(seat, seat.log(_RECENT).entries),
    )


def menu(context: Context) -> Response:
    """What can be done with the thing that was tapped. If that is one thing, its form."""
    pointer, word = Pointer(context, context["by"]), context["word"]
    sheet = next((each for each in pointer.roster if each.id == context["about"]), None)
    if context["about"] and not sheet:
        raise Unknown("That is no longer here.")
    if sheet and (args := pointer.own_move(sheet.id)):
        return actions.opened(context, PLAY, args, about=sheet)
    theirs, their_queries = None, []
    if sheet and sheet != pointer.actor:
        word, moves = sheet.name, pointer.moves_about(sheet.id)
        # An entry of the actor's own list may be named after the sheet, as a technique is.
        aimed = {move.action for move in moves}
        moves += [m for m in pointer.moves if word in m.words.values() and m.action not in aimed]
        if sheet in pointer.playable:
            other = Pointer(context, sheet.id)
            theirs, their_queries = other.hand(other.moves), other.queries
    else:
        moves = [move for move in pointer.moves if not word or word in move.words.values()]
    hand = pointer.hand(moves, word)
    verbs = [verb for part in hand for verb in part]
    barred = pointer.barred(sheet) if sheet and sheet not in pointer.cast and not hand.own else {}
    has_more = barred or (sheet and sheet.id in pointer.kept_back)
    if word and sheet not in pointer.cast and len(verbs) == 1 and not has_more:
        move = next(move for move in moves if move.action == verbs[0].action)
        return actions.opened(context, move.action, pointer.settled(move, word), about=sheet)
    return context.fragment(
        "menu.html",
        sheet=sheet,
        word=word,
        pointer=pointer,
        hand=hand,
        theirs=theirs,
        their_queries=their_queries,
        barred=barred,
    )


ROUTES = [route("/", table, starts=True), route("/menu", menu)]
