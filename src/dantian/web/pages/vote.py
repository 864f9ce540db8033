"""A quest's vote: writing the ballot, and playing the plan that won."""

from contextlib import suppress
from typing import Any

from starlette.responses import Response

from dantian.chance.odds_text import odds_blocks
from dantian.errors import Illegal, Refused
from dantian.seat.voting.choosing import THE_FIGHT, Change
from dantian.seat.voting.outline import Item, text_of
from dantian.web.context import Context
from dantian.web.forms import ballot as forms
from dantian.web.forms.moves import in_link
from dantian.web.pages.actions import played
from dantian.web.refining import refined, report
from dantian.web.routing import route


def _writing(context: Context, items: list[Item]) -> dict[str, Any]:
    return {"items": items, "editor": context.seat.voting.editor(), "forms": forms}


def writing(context: Context) -> Response:
    """The last ballot is the start of the next, unless a draft or an empty one is asked for."""
    voting, start = context.seat.voting, context["start"]
    text = last = voting.typed()
    with suppress(Illegal):  # No player has a move to draft.
        if start or not last:
            text = ""
            text = "" if start == "empty" else voting.draft()
    items = voting.editor().items(text)
    if not items or items[0].label is not None:
        items.insert(0, Item())
    return context.page(
        "ballot_writing.html",
        last=bool(last) and not start,
        origin=forms.fingerprint(f"{start} {last}"),
        ballot=voting.ballot(),
        **_writing(context, items),
    )


def edited(context: Context) -> Response:
    items = forms.items_in(context.form, context.seat.voting.editor())
    return context.fragment("ballot_items.html", **_writing(context, items))


def opened(context: Context) -> Response:
    voting, trying = context.seat.voting, bool(context["what_if"])
    items = forms.items_in(context.form, editor := voting.editor())
    items = [item for item in items if item.label or item.text or item.commands]
    if all(item.label is None for item in items):
        raise Illegal("Add at least one option.")
    try:
        view = voting.open(text := text_of(items), context.number("picks"), what_if=trying)
    except Refused as error:
        options = (item for item in editor.items(text) if item.label is not None)
        names = {
            f"line {line}": f"Option {number}"
            for number, item in enumerate(options, 1)
            for line in (item.line, *item.lines)
        }
        error.place = [names.get(str(place), place) for place in error.place]
        raise
    return context.fragment("ballot.html", ballot=view) if trying else context.go("post", ballot=1)


def page(context: Context) -> Response:
    if (ballot := context.seat.voting.ballot()) is None:
        return context.go("ballot")
    return context.page("vote.html", ballot=ballot)


def _read(context: Context) -> str:
    """What the GM's rulings were made on: this paste, against this ballot."""
    return forms.fingerprint(f"{context.seat.voting.typed()} {context['paste']}")


def _rulings(context: Context) -> tuple[list[str], dict[int, Change]]:
    """The entries that the GM has made win, and their changes."""
    if context["read"] != _read(context) or context["do"] == "reset":
        return [], {}
    won = [title for title in context.form.getlist("won") if isinstance(title, str)]
    return [*dict.fromkeys(reversed(won))][::-1], forms.changes_in(context.form)


def reviewed(context: Context) -> Response:
    """Each pick of a paste as it will be played, for the GM to change."""
    (won, changes), paste = _rulings(context), context["paste"]
    if context["do"].startswith("win "):
        # The changes were to the lines of what had won.
        won, changes = [*won, context["do"].removeprefix("win ")], {}
    vote = context.seat.voting.preview(paste, won, changes=changes) if paste else None
    return context.fragment(
        "vote_review.html",
        vote=vote,
        won=won,
        changes=changes,
        read=_read(context),
        overrule=bool(context["overrule"]),
        forms=forms,
        fight=changes[THE_FIGHT].command if THE_FIGHT in changes else "",
        in_link=in_link,
    )


def compare(context: Context) -> Response:
    plans = {plan.title: plan.steps for plan in context.seat.voting.plans(context["paste"])}
    return refined(context, lambda studies: report([*odds_blocks(*studies.plans(plans))]))


def play(context: Context) -> Response:
    voting, paste, (won, changes) = context.seat.voting, context["paste"], _rulings(context)
    vote, overrule = voting.preview(paste, won, changes=changes), bool(context["overrule"])
    if context["read"] != _read(context):
        raise Illegal("The tally or the ballot has changed. Check its picks first.")
    if not vote.settled:
        raise Illegal("Settle what is marked above first.")
    if vote.excesses and not overrule:
        raise Illegal(f"{vote.excesses[0]} Change the picks, or overrule the ballot.")
    trying = bool(context["what_if"])
    script = voting.vote(paste, won, changes=changes, overrule=overrule, what_if=trying)
    return played(context, script)


ROUTES = [
    route("/ballot", writing, gm=True),
    route("/ballot", opened, "POST", gm=True),
    route("/ballot/edit", edited, "POST", gm=True),
    route("/vote", page, gm=True),
    route("/vote", play, "POST", gm=True),
    route("/vote/review", reviewed, "POST", gm=True),
    route("/vote/odds", compare, "POST", gm=True),
]
