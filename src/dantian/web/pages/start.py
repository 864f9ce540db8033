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
from dantian.web.context import Context
from dantian.web.forms.imports import ImportForm
from dantian.web.host import Host
from dantian.web.pages.review import reviewed
from dantian.web.routing import route


def page(context: Context) -> Response:
    games, current = [*map(load_game, game_ids())], context.campaign.path
    return context.page(
        "start.html",
        games=games,
        paths=[(path, path == current) for path in context.host.folder.paths()],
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
    with made, context.host.folder.lock:
        made.backup(path := _free_path(context.host, made))
    return _enter(context, path, is_new=True)


def _restore(context: Context) -> Response:
    with TemporaryDirectory() as folder:
        with (copy := Path(folder) / "upload").open("wb") as file:
            shutil.copyfileobj(context.upload.file, file)
        try:
            backup = Campaign.open(copy)
        except (Refused, StorageFault) as error:
            raise Invalid(str(error).replace(str(copy), "The file"), field="file") from None
        with backup, context.host.folder.lock:
            context.host.folder.restore(backup, path := _free_path(context.host, backup))
    return _enter(context, path)


def stem_of(title: str) -> str:
    """A campaign's title as the name of a file."""
    return re.sub(r"\W+", "-", fold(title))[:40].strip("-") or "campaign"


def _free_path(host: Host, campaign: Campaign) -> Path:
    """A name for a campaign that no file has."""
    if host.named and not host.named.exists():
        return host.named
    stem = stem_of(campaign.seat().title)
    paths = (Path(f"{stem}-{n}.dantian" if n > 1 else f"{stem}.dantian") for n in count(1))
    return next(path for path in paths if not path.exists())


def _enter(context: Context, path: Path, *, is_new: bool = False) -> Response:
    """Send the GM to a campaign's own link. Pages that are open stay with theirs."""
    with context.host.folder.open(path) as campaign:
        if is_new and context.campaign.path is None:
            context.host.give_start_token(campaign)
        return context.redirect(context.host.address(token=campaign.links()[0].token))


def choose(context: Context) -> Response:
    paths = context.host.folder.paths()
    if (path := next((path for path in paths if str(path) == context["name"]), None)) is None:
        raise Unknown("That campaign is no longer in the folder.")
    try:
        return _enter(context, path)
    except StorageFault as error:
        raise Invalid(str(error)) from None


ROUTES = [
    route("/start", page, gm=True, starts=True),
    route("/start", start, "POST", gm=True, starts=True),
    route("/open", choose, "POST", gm=True, starts=True),
]
