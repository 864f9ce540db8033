"""Tokens, other sites, limits, and what a player's link can reach."""

import json
import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Event
from time import sleep

import httpx2
import pytest
from openapi_spec_validator import validate

from dantian.errors import Invalid
from dantian.games import BUILT_IN
from dantian.seat.workers import Workers
from tests.sheets import QUEST
from tests.web.pages import Page

CYCLE = {"args": {"artist": "Mei", "at": "Spring"}}
FORM = {"f.artist": "Mei", "f.at": "Spring"}


def test_it_listens_on_loopback_and_every_route_needs_a_token(quest, serve, seats):
    assert serve(quest)["GM"].startswith("http://127.0.0.1:")
    client = seats(quest)["GM"].client
    for mount in client.app.routes[1:3]:
        for route in mount.routes:
            path = re.sub("{.*?}", "x", mount.path + route.path)
            method = "POST" if "POST" in route.methods else "GET"
            assert client.request(method, path).status_code == 401, path
    assert client.get("/").status_code == 401


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}],
)
def test_another_site_cannot_act(quest, seats, headers):
    assert seats(quest)["GM"].post("act/unending.cycle", FORM, headers=headers).status_code == 403
    assert quest("log")["entries"] == []


def test_bodies_have_a_limit(quest, seats):
    table = seats(quest)
    assert table["Mei"].post("act/note", {"f.text": "x" * 300_000}).status_code == 413
    assert table["GM"].post("run", {"script": "x" * 11_000_000}).status_code == 413


def test_a_link_can_be_revoked(quest, seats):
    table = seats(quest)
    assert table["Mei"].get("").status_code == 200
    table["GM"].post("revoke", {"seat": table["GM"].id("Mei")})
    assert table["Mei"].get("").status_code == 401
    assert seats(quest)["Mei"].get("").status_code == 200


def test_a_player_is_kept_to_their_own_hand(quest, seats):
    mei = seats(quest)["Mei"]
    for path in (
        "undo",
        "redo",
        "cancel",
        "run",
        "nudge",
        "new",
        "start",
        "open",
        "ballot",
        "vote",
        "edit",
        "remove",
        "import",
        "seal",
        "reveal",
        "revoke",
    ):
        assert mei.post(path).status_code == 403, path
    for path in ("desk", "edit", "post", "sheets.toml", "backup.dantian", "proof.json"):
        assert mei.get(path).status_code == 403, path
    for more in (
        {"dice": "9,9,9,9"},
        {"seed": "1"},
        {"f.artist": "Ruan"},
        {"f.modifier": "luck=+9"},
        {"amend": "1"},
    ):
        assert mei.post("act/unending.cycle", FORM | more).status_code == 403, more
    assert mei.api("actions/unending.week", {}).status_code == 403
    assert mei.api("actions/unending.cycle", CYCLE).json()["entry"] == 1


def test_a_ticket_rolls_once_and_a_stale_page_not_at_all(quest, seats):
    gm = seats(quest)["GM"]
    seen = gm.api("campaign").json()["revision"]
    first, second = (
        gm.api("actions/unending.cycle", CYCLE | {"ticket": "a", "seen": seen, "totals": [2]})
        for _ in "12"
    )
    assert first.json() == second.json()
    assert (
        gm.api("actions/unending.cycle", CYCLE | {"ticket": "b", "seen": seen}).status_code == 409
    )
    assert gm.api("undo", {"seen": seen}).status_code == 409
    assert len(quest("log")["entries"]) == 1


def test_a_reader_looks_and_asks_and_never_acts(quest, seats):
    reader = seats(quest)["Readers"]
    form = reader.open(Page(reader.get("").text).link("Cycle: Spring")).form
    assert "about" in reader.post(form.attrs["data-preview"], form.values).text
    assert "Plan A" in reader.post("plan", {"A": "unending cycle Mei --at Spring"}).text
    for path, sent in ((form.action, form.values), ("dice", {"expression": "d6"}), ("answer", {})):
        assert reader.post(path, sent).status_code == 403, path
    assert reader.api("actions/unending.cycle", CYCLE).status_code == 403
    assert reader.api("offers").json()["offers"] == quest("log")["entries"] == []


def test_offers_are_posted_as_they_are(quest, seats):
    mei = seats(quest)["Mei"]
    offer = next(o for o in mei.api("offers").json()["offers"] if o["action"] == "unending.cycle")
    asked = {"field": "at", "args": {"artist": "Mei"}}
    values = mei.api("actions/unending.cycle/values", asked).json()["values"]
    assert {"label": offer["words"]["at"], "value": offer["args"]["at"]} in values
    assert mei.api(f"actions/{offer['action']}", offer).json()["entry"] == 1


def test_a_refusal_is_data_too(quest, seats):
    refusal = seats(quest)["GM"].api("actions/unending.cycle", {"args": {"artist": "Mei"}}).json()
    assert refusal["error"].startswith(refusal["cause"])
    assert (refusal["field"], refusal["ways"][0]["option"]) == ("at", "at")


def test_the_api_plays_waits_and_gives_odds(vault, seats):
    table = seats(vault)
    odds = table["GM"].api("actions/flamepunk.check/odds", {"args": {"count": 1}}).json()
    assert odds["odds"]["hits"]["mean"] == pytest.approx(1 / 3)
    script = {"script": "flamepunk attack Ash Brand Dart --spend 2 --dice 5,5"}
    assert table["GM"].api("run", script).status_code == 202
    assert table["Brand"].api("campaign").json()["waiting"][0]["options"] == ["Ward", "none"]
    assert table["Brand"].api("answer", {"value": "none"}).json()["result"]["damage"] == 4
    assert "sed" in table["GM"].api("answer", {"value": "x", "sed": 1}).json()["error"]


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_openapi_document_is_valid(start, seats, game):
    gm, player, *_ = (seat.api("openapi.json").json() for seat in seats(start(game)).values())
    validate(gm)
    assert {"/answer"} < set(player["paths"]) < set(gm["paths"])


def test_a_question_past_the_budget_is_stopped():
    with pytest.raises(Invalid, match="seconds"):
        Workers(Event(), 0.2).ask("GM", partial(sleep, 600))


SECRETS = ("Owl Court", "Cave of Bats", "Ambush", "73519", "Adder Style")
HIDDEN = (
    '\n[[wonders]]\nname = "Cave of Bats"\naspects = ["shadow"]\nrating = 73519\nhidden = true\n'
)


def test_nothing_that_a_player_can_reach_holds_a_secret(start, serve):
    gm = start(QUEST + HIDDEN)
    gm("set Ruan money=73519 'skills.Adder Style={ level = 1, attribute = \"wits\" }'")
    gm("unending fight Mei Ruan")
    gm("seal")
    gm("seal --phrase vote")
    link = serve(gm)["Mei"]
    root, token = link.split("/t/")[0], link.split("/")[-2]
    web = httpx2.Client(
        base_url=root, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False
    )
    with web, web.stream("GET", link + "events") as events:
        lines = (line for line in events.iter_lines() if line.startswith("data: "))
        revision, before = int(next(lines)[6:]), web.get(link).text
        gm("roll 73519 --secret --note Ambush")
        gm("unending cycle Ruan --at Cave --secret")
        assert web.get(link).text == before
        gm("note Dawn")
        assert next(lines) == f"data: {revision + 1}"
        paths = "campaign", "log", "rules", "offers", "openapi.json", "sheets/Ruan", "sheets/C"
        todo = [link, f"{link}search?q=a", *(f"/api/{path}" for path in paths)]
        todo += [
            f"{link}{path}={n}"
            for n in range(1, 8)
            for path in ("post?gm=1&entry", "again?entry", "amend?entry")
        ]
        todo += [f"{link}{page}=Cav&gm=1" for page in ("sheet?id", "post?id", "menu?about")]
        heard, asked = [], set()
        for url in todo:
            heard.append((response := web.get(url, headers={"X-Fragment": "1"})).text)
            assert response.status_code < 500, url
            page = Page(response.text if "html" in response.headers["content-type"] else "")
            for found in page.links:
                # Every sheet is read, and one form of each action.
                kind = found.partition("?")[0] if "/act/" in found else found
                todo += [found] * (found[0] == "/" and kind not in asked)
                asked.add(kind)
            for form in page.forms:
                if (odds := form.attrs.get("data-preview")) and odds not in asked:
                    asked.add(odds)
                    probe = form.values | {"f.at": "Cav", "what_if": "1"}
                    heard.append(web.post(form.action, data=probe).text)
                    heard.append(web.post(odds, data=form.values).text)
    secret = json.loads(gm.text("reveal --yes"))["secret"]
    assert len(todo) > 50
    assert [word for word in (*SECRETS, secret) if any(word in text for text in heard)] == []


def test_twenty_viewers_and_five_actors(quest, serve):
    links = serve(quest)
    web = httpx2.Client(timeout=60, trust_env=False)

    def viewer():
        with web.stream("GET", links["Mei"] + "events") as events:
            for line in events.iter_lines():
                if line.startswith("data") and "The End" in (
                    page := web.get(links["Mei"] + "log").text
                ):
                    return page
        return ""

    def actor(number):
        sent = ({"f.text": f"act-{number}-{n}", "ticket": f"{number}.{n}"} for n in range(4))
        return [
            web.post(links["Mei"] + "act/note", data=data, headers={"X-Fragment": "1"}).status_code
            for data in sent
        ]

    with web, ThreadPoolExecutor(25) as threads:
        viewers = [threads.submit(viewer) for _ in range(20)]
        assert list(threads.map(actor, range(5))) == [[200] * 4] * 5
        quest("note The End")
        assert [len(set(re.findall(r"act-\d-\d", v.result()))) for v in viewers] == [20] * 20
    assert len(quest("log --all")["entries"]) == 21


def test_a_backup_of_any_size_is_restored_beside_other_campaigns(quest, serve, bare):
    quest("note Long ago")
    with closing(sqlite3.connect(quest.path)) as db, db:
        db.execute("INSERT INTO meta VALUES ('ballast', zeroblob(11000000))")
    for name in ("north", "south"):
        bare.text(f"new {name}.dantian --game qi")
    link = serve()["GM"]
    with httpx2.Client(trust_env=False, timeout=60) as web:
        assert "south" in web.get(link).text
        assert web.post(link + "start", files={"file": b"SQLite, or so it says"}).status_code == 400
        backup = {"file": quest.path.read_bytes()}
        assert "Long ago" in web.post(link + "start", files=backup, follow_redirects=True).text
        north = web.post(link + "open", data={"name": "north.dantian"}, follow_redirects=True)
        assert (north.status_code, "Long ago" in north.text) == (200, False)
    assert bare("show -c plum-hill.dantian")["title"] == "Plum Hill"


def test_a_stalled_request_does_not_keep_the_table_open(quest, serve):
    link = httpx2.URL(serve(quest)["GM"])
    with socket.create_connection((link.host, link.port)) as stalled:
        head = f"POST {link.path}dice HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n"
        stalled.sendall(f"{head}Content-Type: application/x-www-form-urlencoded\r\n\r\n".encode())
        assert httpx2.get(link, trust_env=False, timeout=60).status_code == 200
        serve.process.terminate()
        serve.process.communicate(timeout=60)
