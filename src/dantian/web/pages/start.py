"""Starting a campaign, choosing one of the folder's, or restoring a backup."""

import re
import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from dantian.errors import Invalid, Refused, StorageFault, Unknown
from dantian.games import game_ids, load_game
from dantian.names import fold
from dantian.seat import Campaign
from dantian.web.context import Context, token_of
from dantian.web.forms.imports import ImportForm
from dantian.web.pages.review import reviewed
from dantian.web.routing import route


def page(context: Context) -> Response:
    games, current = [*map(load_game, game_ids())], context.host.path
    return context.page(
        "start.html",
        games=games,
        paths=[
            (path, bool(current and path.samefile(current))) for path in context.host.campaigns()
        ],
        open=bool(current),
    )


def start(context: Context) -> Response:
    if context["sheets"] == "blank":
        made = Campaign.blank(None, load_game(context["game"]))
    elif context["sheets"] == "starter":
        made = Campaign.create(None, load_game(context["game"]).starter())
    elif context.has_backup and not context["paste"]:
        return _restore(context)
    else:
        form = ImportForm.sent(context)
        with Campaign.blank(None, form.game(context["game"])) as blank:
            if shown := reviewed(context, blank.seat(), form, starting=True):
                return shown
        made = form.founded(blank.game)
    with made:
        return _keep(context, made)


def _restore(context: Context) -> Response:
    with TemporaryDirectory() as folder:
        with (copy := Path(folder) / "upload").open("wb") as file:
            shutil.copyfileobj(context.upload.file, file)
        try:
            backup = Campaign.open(copy)
        except (Refused, StorageFault) as error:
            raise Invalid(str(error).replace(str(copy), "The file"), field="file") from None
        with backup:
            return _keep(context, backup)


def _keep(context: Context, campaign: Campaign) -> Response:
    """Save a campaign under a name that no file has, and open it."""
    host, token = context.host, token_of(context.request)
    stem = re.sub(r"\W+", "-", fold(campaign.seat().title))[:40].strip("-") or "campaign"
    paths = (Path(f"{stem}-{n}.dantian" if n > 1 else f"{stem}.dantian") for n in count(1))
    path = host.wanted or next(path for path in paths if not path.exists())
    if host.path is None:
        campaign.relink(campaign.links()[0].seat, token)
    campaign.backup(path)
    host.switch(path, token)
    return context.go()


def choose(context: Context) -> Response:
    path = next((path for path in context.host.campaigns() if path.name == context["name"]), None)
    if path is None:
        raise Unknown("That campaign is no longer in the folder.")
    try:
        with Campaign.open(path):
            context.host.switch(path, token_of(context.request))
    except StorageFault as error:
        raise Invalid(str(error)) from None
    return context.go()


ROUTES = [
    route("/start", page, gm=True, starts=True),
    route("/start", start, "POST", gm=True, starts=True),
    route("/open", choose, "POST", gm=True, starts=True),
]
