"""Effects, orders and goals as they are typed or picked."""

from starlette.responses import Response

from dantian.reading.picking import Phrasebook
from dantian.web.context import Context
from dantian.web.forms import filled
from dantian.web.forms.moves import arguments
from dantian.web.forms.picker import Picker
from dantian.web.routing import route


def picked(context: Context, book: Phrasebook) -> Response:
    """What stands under a box, once its text or its pick-lists have changed."""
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


ROUTES = [route("/pick/{action}/{argument}", argument, "POST")]
