"""One table serves a folder, and each link, form and draft keeps to its own campaign."""

import re
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from dantian.cli.context import campaigns_in
from dantian.seat import Campaign
from dantian.web.host import Host
from dantian.web.server import application
from tests.sheets import QUEST
from tests.web.conftest import Seated


def table(url="http://testserver"):
    return application(Host(None, url, partial(campaigns_in, Path())))


def links(name):
    with Campaign.open(Path(name)) as campaign:
        return {link.name: link for link in campaign.links()}


def works(client, link):
    return client.get(f"/t/{link.token}/").status_code == 200


def revoke(name, link):
    with Campaign.open(Path(name)) as campaign:
        campaign.relink(link.seat)


@pytest.fixture
def north():
    with Campaign.create(Path("north.dantian"), QUEST):
        return links("north.dantian")


@pytest.fixture
def south():
    with Campaign.create(Path("south.dantian"), QUEST):
        return links("south.dantian")


def test_a_page_left_open_acts_on_its_own_campaign(north, south, bare):
    tab = Seated(TestClient(table()), north["GM"].token)
    chosen = tab.post("open", {"name": "south.dantian"})
    assert chosen.headers["location"] == f"/t/{south['GM'].token}/"
    assert tab.post("run", {"script": "note Dawn"}).status_code == 200
    assert "Dawn" in bare.text("log -c north.dantian")
    assert "Dawn" not in bare.text("log -c south.dantian")


def test_every_link_works_after_a_restart_whatever_else_is_in_the_folder(north, south):
    Path("broken.dantian").write_text("not a campaign")
    client = TestClient(table())
    for link in (*north.values(), *south.values()):
        assert client.get(f"/t/{link.token}/revision").status_code == 200
    assert client.get("/t/made-up/").status_code == 401


def test_campaigns_of_one_title_keep_their_drafts_apart(north, south):
    def key(links, page):
        text = TestClient(table()).get(f"/t/{links['GM'].token}/{page}").text
        return re.search('data-draft="(.+?)"', text)[1]

    for page in ("post", "vote"):
        assert key(north, page) == key(north, page) != key(south, page)


@pytest.mark.parametrize("made", ["as a backup", "by hand", "by an earlier release"])
def test_a_restore_revives_no_link_and_kills_no_replacement(north, bare, made):
    client = TestClient(table())
    gm = Seated(client, north["GM"].token)
    Path("copy").write_bytes(gm.get("backup.dantian").content)
    if made != "as a backup":
        shutil.copy("north.dantian", "copy")
    if made == "by an earlier release":
        with closing(sqlite3.connect("copy")) as db, db:
            db.execute("DELETE FROM meta WHERE key LIKE 'links%'")
    revoke("north.dantian", north["Mei"])
    replacement = links("north.dantian")["Mei"]
    for _ in range(2):
        gm.post("run", {"script": "note Afterwards"})
        assert "Afterwards" in Seated(client, replacement.token).get("log").text
        assert gm.post("start", files={"file": Path("copy").read_bytes()}).status_code == 204
        for each in (client, TestClient(table())):
            assert (works(each, north["Mei"]), works(each, replacement)) == (False, True)
            assert "Afterwards" not in Seated(each, replacement.token).get("log").text
    assert "Afterwards" in bare.text("log -c north.dantian")


def test_a_backup_holds_no_link(north, bare):
    bare.text("backup kept.bak")
    assert not any(link.token.encode() in Path("kept.bak").read_bytes() for link in north.values())


def test_a_copy_in_the_folder_neither_revives_nor_takes_a_link(north, bare):
    shutil.copy("north.dantian", "a-copy.dantian")
    revoke("north.dantian", north["Mei"])
    for _ in range(3):
        bare.text("note Experiment -c a-copy.dantian")
    gm = Seated(client := TestClient(table()), north["GM"].token)
    copy = gm.post("open", {"name": "a-copy.dantian"}).headers["location"]
    assert not works(client, north["Mei"])
    assert "Experiment" in gm.get(f"{copy}log").text
    assert "Experiment" not in Seated(TestClient(table()), north["Readers"].token).get("log").text


def test_new_links_revokes_those_of_every_campaign(north, south):
    app = table()
    app.state.host.folder.revoke_all()
    assert not any(works(TestClient(app), link) for link in (*north.values(), *south.values()))


def test_the_table_can_be_mounted_under_any_path(north):
    client = TestClient(Starlette(routes=[Mount("/games", table("http://testserver/games"))]))
    for page in ("", "desk", "start", "sheet?id=nobody"):
        text = client.get(f"/games/t/{north['GM'].token}/{page}").text
        found = re.findall('(?:href|src|action)="(/[^"]*)"', text)
        assert found
        assert [each for each in found if not each.startswith("/games/")] == []
    assert client.get("/games/static/icon.svg").status_code == 200
