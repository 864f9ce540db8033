"""The browser's host, run here without a browser: addresses, and questions that are sent away."""

import asyncio
import html
import re
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from starlette.responses import PlainTextResponse

from dantian.games import BUILT_IN
from dantian.seat import Play
from dantian.seat.workers import answer
from dantian.web import site_map
from dantian.web.in_browser import Table
from dantian.web.routing import route
from tests.kit import GM, ROOT

UNDER = "/any/path/table/"
FORM = [("content-type", "application/x-www-form-urlencoded"), ("x-fragment", "1")]


def attempt(exchange):
    # Playwright may have left an event loop running on this thread.
    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, exchange.attempt()).result()


def reply_to(exchange):
    while "question" in (reply := attempt(exchange)):
        exchange.learn(answer(reply["question"]))
    return reply


@pytest.fixture
def seated(start):
    """A table with a campaign, the GM's first address in it, and the GM at a keyboard."""

    def seat(sheets):
        gm = GM(shutil.copy(start(sheets).path, "quest.dantian"))
        table = Table(f"https://example.org{UNDER[:-1]}", lambda name: None)
        return table, table.page_of("quest.dantian")[0], gm

    return seat


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_address_on_every_page_is_under_the_path(seated, game):
    table, home, gm = seated(game)
    gm("roll 2d6")
    plain = [each.path[1:] for each in site_map.ROUTES if "GET" in each.methods]
    waiting, seen = [home + path for path in plain if "{" not in path], set()
    for address in waiting:
        if (path := address.partition("?")[0]) in seen:
            continue
        seen.add(path)
        reply = reply_to(table.exchange("GET", address, [], b""))
        assert reply["headers"].get("location", UNDER).startswith(UNDER), address
        assert b"dantian has a fault" not in reply["body"], address
        if "html" not in reply["headers"].get("content-type", ""):
            continue
        found = re.findall(r"""([\w-]+)=["'](/[^"']+)""", reply["body"].decode())
        assert [each for each in found if not each[1].startswith(UNDER)] == [], address
        links = (html.unescape(to).removeprefix(UNDER) for name, to in found if name == "href")
        waiting += (link for link in links if link.startswith(home))
    assert any("/act/" in path for path in seen)


NOT_FOR_A_PATH = {
    "*.html": r"""(href|src|action|data-[\w-]+)=["']/|<a [^>]*\sdownload\b""",
    "*.js": r"""(fetch|ask|open|assign|URL|EventSource|from|href =)[ (]["'`]/|location\.origin""",
    "*.css": r"""url\(["']?/""",
    "*.py": r"""(redirect|RedirectResponse)\(f?"/""",
}
"""Root-relative addresses; and links marked `download`, which Chromium keeps from the worker."""


@pytest.mark.parametrize("kind", NOT_FOR_A_PATH)
def test_no_source_has_an_address_that_a_path_would_break(kind):
    paths = [*(ROOT / "src/dantian/web").rglob(kind), *(ROOT / "app/site").rglob(kind)]
    pattern = re.compile(NOT_FOR_A_PATH[kind])
    assert paths
    assert [path.name for path in paths if pattern.search(path.read_text("utf-8"))] == []


def odds_of(table, home, expression):
    body = urlencode({"expression": expression}).encode()
    return table.exchange("POST", f"{home}dice/odds", FORM, body)


def test_each_question_of_a_request_is_sent_away_once(seated):
    table, home, _ = seated("qi")
    exchange = odds_of(table, home, "1d8; 1d20")
    exchange.learn(answer(attempt(exchange)["question"]))
    page = attempt(exchange)["body"].decode()
    assert "4.5" in page
    assert "10.5" in page


def test_an_answer_is_refined_to_its_end(seated):
    table, home, gm = seated("unending")
    for name in ("Lan Yue", "Gu Wen"):
        gm("set", name, "anam=0", "attack=20d10s7", "stress.physical=2", "standing.spend=no")
    asked = urlencode({"f.hero": "Lan Yue", "f.foe": "Gu Wen", "f.chance": 20}).encode()
    exchange, pages = table.exchange("POST", f"{home}act/unending.match", FORM, asked), []
    while exchange:
        # Each step asks one question. One that asked again would never end.
        exchange.learn(answer(attempt(exchange)["question"]))
        pages.append(attempt(exchange)["body"].decode())
        more = re.search(r'data-more="([^"]+)"', pages[-1])
        exchange = more and table.exchange("GET", more[1].removeprefix(UNDER), FORM[1:], b"")
    assert ["Make this change" in page for page in (pages[0], pages[-1])] == [False, True]


def test_an_answer_from_before_a_change_is_not_used(seated):
    table, home, gm = seated("qi")
    exchange = odds_of(table, home, "1d8")
    exchange.learn(answer(attempt(exchange)["question"]))
    gm("roll 1d6")
    assert "question" in attempt(exchange)


def test_a_handler_that_saves_and_then_asks_runs_once(seated, monkeypatch):
    def both(context):
        context.seat.request(roll := Play("roll", {"expression": ["1d8"]}))
        return PlainTextResponse(str(context.seat.studies.odds(roll)["total"].mean))

    monkeypatch.setattr(site_map, "ROUTES", [route("/both", both, "POST")])
    table, home, gm = seated("qi")
    assert float(reply_to(table.exchange("POST", f"{home}both", FORM, b""))["body"]) == 4.5
    assert len(gm("log --all")["entries"]) == 1


def test_the_edition_carries_every_library_that_dantian_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"]}
    pinned = re.findall(r"^([\w-]+)==", (ROOT / "app/libraries.txt").read_text("utf-8"), re.M)
    assert needed - {*pinned} == {"uvicorn"}, "Pin it in app/libraries.txt."
