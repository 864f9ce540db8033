"""`post --webhook`, against a server on this machine that accepts, limits, fails and hangs."""

import json
import re
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dantian.cli import webhook
from dantian.render.posts import length

KEY = "s3cr3t-k3y"
HANG, DROP = "hang", "drop"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.paths.append(self.path)
        server.agent = self.headers["User-Agent"]
        answer = server.answers.pop(0) if server.answers else (200, {})
        if answer == HANG:
            server.released.wait()
        if answer in (HANG, DROP):
            return
        server.saved += [body] * (answer[0] == 200)
        self.send_response(answer[0])
        for header in answer[1].items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b"".join(answer[2:]))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.answers, made.saved, made.paths, made.pauses = [], [], [], []
        made.released = threading.Event()
        made.address = f"http://127.0.0.1:{made.server_port}/api/webhooks/1/{KEY}"
        monkeypatch.setenv(webhook.ADDRESS, made.address)
        monkeypatch.setattr(webhook, "sleep", made.pauses.append)
        threading.Thread(target=made.serve_forever, args=[0.01]).start()
        yield made
        made.released.set()
        made.shutdown()


@pytest.fixture
def gm(start):
    """A GM with three messages' worth to post."""
    gm = start("unending")
    for word in ("alpha", "gamma", "omega"):
        gm("note", f"@everyone {f'{word} ' * 250}")
    gm("note --secret", "The boar is a prince.")
    return gm


def test_a_post_arrives_in_order_and_is_then_marked(gm, server):
    assert gm("post --no-sheets --webhook", f"{server.address}?thread_id=7") == {"sent": 3}
    texts = [body["content"] for body in server.saved]
    assert [text.split()[-1] for text in texts] == ["alpha", "gamma", "omega"]
    assert max(map(length, texts)) <= 2000
    assert "prince" not in "".join(texts)
    assert all(body["allowed_mentions"] == {"parse": []} for body in server.saved)
    assert set(server.paths) == {f"/api/webhooks/1/{KEY}?thread_id=7&wait=true"}
    assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", server.agent)
    assert KEY.encode() not in gm.path.read_bytes()
    assert "nothing new" in gm.text("post --webhook")
    assert len(server.saved) == 3


def test_it_keeps_the_pauses_that_are_asked_for(gm, server):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}
    server.answers += [(200, spent), (429, {"Retry-After": "3"})]
    gm("post --no-sheets --webhook")
    assert [pause for pause in server.pauses if pause] == [1.5, 3]
    assert len(server.saved) == 3


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(500, {})], "error 500"),
        ([(404, {})], "no such webhook"),
        ([(400, {}, b'{"code": 220001, "message": "Needs a thread"}')], "?thread_id=NUMBER"),
        ([(404, {}, b'{"code": 10003, "message": "Unknown Channel"}')], "Check the thread_id"),
        ([(400, {}, b'{"message": "Blocked by %s"}' % KEY.encode())], "400: Blocked by"),
        ([(502, {}, b"<html>\xff")], "error 502."),
        ([(302, {"Location": "/elsewhere"})], "error 302"),
        ([(429, {"Retry-After": "3600"})], "3600 seconds"),
        ([(429, {})] * 6, "keeps asking"),
        ([HANG], "did not answer"),
        ([DROP], "connection"),
    ],
)
def test_a_post_that_is_cut_short_is_not_marked(gm, server, monkeypatch, answers, cause):
    monkeypatch.setattr(webhook, "PATIENCE", 1 if HANG in answers else 20)
    server.answers += [(200, {}), *answers]
    refusal = gm.refused("post --no-sheets --webhook")
    assert cause in refusal
    assert "1 of 3 messages" in refusal
    assert KEY not in refusal
    assert len(server.paths) == 1 + len(answers)
    assert len(gm("post")["entries"]) == 3


@pytest.mark.parametrize(
    ("meanwhile", "where", "rest"),
    [
        ("note --secret Plots.", "", ["omega"]),
        ("note Dusk.", "", ["Dusk."]),
        ("amend 2 --note Later.", "", ["gamma", "omega"]),
        ("show", "?thread_id=7", ["alpha", "gamma", "omega"]),
    ],
)
def test_the_next_post_goes_on_from_what_has_not_arrived(gm, server, meanwhile, where, rest):
    server.answers += [(200, {}), (200, {}), (500, {})]
    assert "2 of 3" in gm.refused("post --no-sheets --webhook")
    assert KEY.encode() not in gm.path.read_bytes()
    gm(meanwhile)
    assert gm("post --no-sheets --webhook", server.address + where) == {"sent": len(rest)}
    texts = [body["content"].replace("Later.", "") for body in server.saved[2:]]
    assert [text.split()[-1].strip("*") for text in texts] == rest
    assert gm("post --draft")["entries"] == []
    for _ in range(2):
        assert gm("post --no-sheets --again --webhook") == {"sent": 3}


@pytest.mark.parametrize("option", ["--gm", "--draft", "--as 'Lan Yue'", "--format bbcode"])
def test_only_the_players_update_is_sent(gm, server, option):
    assert option.split()[0] in gm.refused(f"post {option} --webhook")
    assert server.paths == []


@pytest.mark.parametrize(
    "address", [KEY, f"ftp://127.0.0.1/{KEY}", f"https://[{KEY}", f"http://127.0.0.1/{KEY} é"]
)
def test_a_bad_address_is_refused_and_not_repeated(gm, address):
    refusal = gm.refused("post --webhook", address)
    assert "not a webhook's address" in refusal
    assert KEY not in refusal


def test_a_certificate_that_fails_is_named(gm, server, monkeypatch):
    def connect(_):
        raise ssl.SSLCertVerificationError

    monkeypatch.setattr(webhook.HTTPSConnection, "connect", connect)
    assert "certificate" in gm.refused("post --webhook", server.address.replace("http", "https"))


def test_a_secret_name_is_put_to_the_gm_first(gm, server):
    gm("add artist 'Mo Yan' 'alias=A swordsman'")
    gm("note", "Old Yan smiles.")
    assert "may name Mo Yan" in gm.refused("post --webhook")
    assert server.paths == []
    gm("post --no-sheets --yes --webhook")
    assert "Old Yan smiles." in server.saved[-1]["content"]


def test_it_says_where_the_address_goes(gm, monkeypatch):
    monkeypatch.delenv(webhook.ADDRESS, raising=False)
    assert webhook.ADDRESS in gm.refused("post --webhook")
