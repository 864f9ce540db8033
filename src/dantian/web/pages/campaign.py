"""The GM's desk: links, scripts, and files in and out."""

from datetime import date
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from dantian.errors import Invalid
from dantian.render.site import site_files
from dantian.render.site.engine import engine_files
from dantian.seat import Script
from dantian.seat.transfer import ExportForm, exported
from dantian.web.context import Context, download
from dantian.web.pages.actions import played
from dantian.web.pages.start import stem_of
from dantian.web.routing import route


def desk(context: Context) -> Response:
    _, *others = context.campaign.links()
    links = [(each, context.host.link(each.token)) for each in others]
    local = urlsplit(context.host.url).hostname in ("127.0.0.1", "::1", "localhost")
    return context.page("desk.html", links=links, local=local)


def revoke(context: Context) -> Response:
    if not context["seat"]:
        raise Invalid("Say whose link to revoke.", field="seat")
    context.campaign.relink(context["seat"])
    return context.go("desk")


def run(context: Context) -> Response:
    return played(context, Script(context["script"]))


def export(context: Context, form: ExportForm) -> Response:
    file = exported(context.seat, form)
    return download(file.data, file.name, file.media_type)


def site(context: Context) -> Response:
    posting, archive = context.seat.posting, BytesIO()
    site, edition = posting.site(), context.host.edition if context["odds"] else None
    known = posting.known() if edition else ""
    if context.form.get("yes"):
        posting.check_secrets(site, known, sure=True)
    elif spoilers := posting.spoilers(site, known):
        return context.page("site.html", spoilers=spoilers, odds=context["odds"])
    engine = engine_files(edition, known) if edition else {}
    with ZipFile(archive, "w", ZIP_DEFLATED) as folder:
        for name, text in site_files(site, odds=bool(engine)).items():
            folder.writestr(name, text)
        for name, data in engine.items():
            folder.writestr(name, data, ZIP_STORED)
    return download(archive.getvalue(), "site.zip", "application/zip")


def backup(context: Context) -> Response:
    folder = TemporaryDirectory()
    context.campaign.backup(copy := Path(folder.name) / "backup.dantian")
    name = f"{stem_of(context.seat.title)}-{date.today()}.dantian"
    tidy = BackgroundTask(folder.cleanup)
    return FileResponse(copy, media_type="application/vnd.sqlite3", filename=name, background=tidy)


ROUTES = [
    route("/desk", desk, gm=True),
    route("/revoke", revoke, "POST", gm=True),
    route("/run", run, "POST", gm=True),
    *(route(f"/sheets.{f}", partial(export, form=f), gm=True) for f in get_args(ExportForm)),
    route("/site.zip", site, gm=True),
    route("/site.zip", site, "POST", gm=True),
    route("/backup.dantian", backup, gm=True),
]
