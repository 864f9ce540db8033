"""Effects, orders and goals as they are typed or picked, and the words that make no rule."""

from functools import cache

from starlette.responses import Response

from dantian.engine.schema.shapes import MOST_CHARACTERS
from dantian.errors import Invalid
from dantian.reading.picking import Phrasebook
from dantian.web.context import Context
from dantian.web.forms import filled
from dantian.web.forms.moves import arguments
from dantian.web.forms.picker import Picker
from dantian.web.pages.actions import played
from dantian.web.routing import route

_MOST_LISTED = 40
_MOST_BOXES = 500


def picked(context: Context, book: Phrasebook) -> Response:
    """What stands under a box, once its text or its pick-lists have changed."""
    boxes = sum(name.startswith("p.") for name, _ in context.form.multi_items())
    if len(context["text"]) > MOST_CHARACTERS or boxes > _MOST_BOXES:
        raise Invalid("That is too long to be read back as you type.")
    picker = Picker(book, context["text"])
    if (shown := context.number("show")) is not None:
        if "edit" in context.form:
            picker.pick(shown, context.form.multi_items(), context["edit"])
        else:
            picker.show(shown)
    return context.fragment("picker.html", picker=picker)


def argument(context: Context) -> Response:
    action = context.seat.action(context["action"])
    args = arguments(action, filled.submitted(context.form.multi_items()))
    return picked(context, context.seat.phrasebooks.argument(action, context["argument"], args))


def effects(context: Context) -> Response:
    return picked(context, context.seat.phrasebooks.effects(context["id"]))


def goal(context: Context) -> Response:
    return picked(context, context.seat.phrasebooks.goals())


def ruleless(context: Context) -> Response:
    """One sheet's come first, if it is named."""
    wording, book = context.seat.wording, cache(context.seat.phrasebooks.effects)
    texts = sorted(wording.ruleless().texts, key=lambda text: text.id != context["id"])
    shown = [
        (text, Picker(book(text.id), wording.as_saved(text.id, text.words)))
        for text in texts[:_MOST_LISTED]
    ]
    return context.page("words.html", texts=shown, more=len(texts) - len(shown))


def reword(context: Context) -> Response:
    play = context.seat.wording.reworded(context["id"], context["words"], context.lines("effects"))
    if not play.args["after"]:
        raise Invalid("Nothing is changed. Reword it, or pick a rule.")
    return played(context, play, fresh=False)


ROUTES = [
    route("/pick/{action}/{argument}", argument, "POST"),
    route("/goal", goal, "POST"),
    route("/effects", effects, "POST", gm=True),
    route("/words", ruleless, gm=True),
    route("/words", reword, "POST", gm=True),
]
